//! Requests and bytes: how they are spread over the keys, and so over the servers.

use super::key_set::KeySet;
use super::placed::Placed;
use super::settings::Settings;
use super::state::State;
use crate::error::Result;
use crate::json::Field;
use crate::models::capacity::Capacity;
use crate::models::settings::{CAPACITY, CONSISTENT_READS};
use crate::pace::Pace;
use crate::placement::systems::services::{DYNAMODB, KINESIS};
use crate::placement::{BySeat, Lookup, Seat, Server};
use std::rc::Rc;

/// The `traffic` field. `set` changes the parts that it gives, and keeps the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Traffic {
    writes: Option<f64>,
    reads: Option<f64>,
    skew: Option<f64>,
    celebrity: Option<f64>,
    item_bytes: Option<f64>,
    random_suffix: Option<bool>,
}

impl Traffic {
    pub(crate) fn read(field: Field) -> Result<Traffic> {
        let object = field.object(&["writes", "reads", "skew", "celebrity", "itemBytes", "suffix"])?;
        let amount = |name, most: f64| object.read(name, |field| field.amount_to(most));
        Ok(Traffic {
            writes: amount("writes", 1e12)?,
            reads: amount("reads", 1e12)?,
            skew: amount("skew", 1e3)?,
            celebrity: amount("celebrity", 1.0)?,
            item_bytes: amount("itemBytes", 1e12)?,
            random_suffix: object
                .read("suffix", |suffix| suffix.choice(&["calculated", "random"]))?
                .map(|choice| choice == 1),
        })
    }

    pub fn take(&mut self, later: &Traffic) {
        *self = Traffic {
            writes: later.writes.or(self.writes),
            reads: later.reads.or(self.reads),
            skew: later.skew.or(self.skew),
            celebrity: later.celebrity.or(self.celebrity),
            item_bytes: later.item_bytes.or(self.item_bytes),
            random_suffix: later.random_suffix.or(self.random_suffix),
        }
    }

    pub fn writes(&self) -> f64 {
        self.writes.unwrap_or(0.0)
    }

    pub fn reads(&self) -> f64 {
        self.reads.unwrap_or(0.0)
    }

    /// The Zipf exponent over the keys in list order.
    pub fn skew(&self) -> f64 {
        self.skew.unwrap_or(0.0)
    }

    /// The share of all requests that goes to the first key, before the rest is spread.
    pub fn celebrity(&self) -> f64 {
        self.celebrity.unwrap_or(0.0)
    }

    pub fn item_bytes(&self) -> f64 {
        self.item_bytes.unwrap_or(1_000.0)
    }

    /// Whether a reader can't tell which suffix an item has, and so must ask them all.
    pub fn random_suffix(&self) -> bool {
        self.random_suffix.unwrap_or(false)
    }
}

/// Each key's share of the requests, and its size.
#[derive(Clone)]
pub struct Demand {
    keys: Rc<KeySet>,
    /// For each key before suffixes; empty if all are equally popular.
    weights: Rc<[f64]>,
    total: f64,
    celebrity: f64,
    item_bytes: f64,
    pub writes: f64,
    pub reads: f64,
}

impl Demand {
    pub async fn new(keys: &Rc<KeySet>, settings: &Settings, pace: &Pace) -> Demand {
        let (traffic, counted) = (settings.traffic, &keys.unsuffixed().list.requests);
        let (weights, total) = match counted.iter().sum::<f64>() {
            total if total > 0.0 => (counted.clone(), total),
            _ if traffic.skew() > 0.0 => keys.unsuffixed().zipf(traffic.skew(), pace).await,
            _ => (Rc::default(), keys.unsuffixed().list.count() as f64),
        };
        // Counts of requests stand as reads a second, unless rates are given.
        let reads = if traffic.reads() + traffic.writes() == 0.0 {
            counted.iter().fold(0.0, |sum, count| sum + count)
        } else {
            traffic.reads()
        };
        let fan_out = if traffic.random_suffix() { keys.suffixes as f64 } else { 1.0 };
        let (celebrity, item_bytes) = (traffic.celebrity(), traffic.item_bytes());
        Demand {
            keys: keys.clone(),
            weights,
            total,
            celebrity,
            item_bytes,
            writes: traffic.writes(),
            reads: reads * fan_out,
        }
    }

    /// For the lean build, which has no traffic.
    pub fn none(keys: &Rc<KeySet>) -> Demand {
        Demand {
            keys: keys.clone(),
            weights: Rc::default(),
            total: 1.0,
            celebrity: 0.0,
            item_bytes: 0.0,
            writes: 0.0,
            reads: 0.0,
        }
    }

    /// Whether there are sizes or requests to speak of.
    pub fn is_given(&self) -> bool {
        self.rate() > 0.0 || !self.keys.unsuffixed().list.sizes.is_empty()
    }

    pub fn is_even(&self) -> bool {
        self.weights.is_empty() && self.celebrity == 0.0 && self.keys.unsuffixed().list.sizes.is_empty()
    }

    #[inline(always)]
    pub fn share(&self, key: usize) -> f64 {
        let base = key / self.keys.suffixes;
        let spread = self.weights.get(base).unwrap_or(&1.0) / self.total * (1.0 - self.celebrity);
        (spread + if base == 0 { self.celebrity } else { 0.0 }) / self.keys.suffixes as f64
    }

    /// A key that was given a size shares it among its suffixes.
    #[inline(always)]
    pub fn bytes(&self, key: usize) -> f64 {
        self.keys
            .unsuffixed()
            .list
            .sizes
            .get(key / self.keys.suffixes)
            .map_or(self.item_bytes, |size| size / self.keys.suffixes as f64)
    }

    pub fn rate(&self) -> f64 {
        self.reads + self.writes
    }
}

/// The sums of the keys' shares and sizes for each server, where those aren't just in proportion to its keys.
pub struct Sums {
    shares: BySeat<f64>,
    bytes: BySeat<f64>,
    /// The most requested key of each server.
    hottest: BySeat<u32>,
}

impl Sums {
    pub async fn new(demand: &Demand, owners: &[Seat], pace: &Pace) -> Sums {
        let mut sums = Sums { shares: BySeat::default(), bytes: BySeat::default(), hottest: BySeat::filled(u32::MAX) };
        let mut most = BySeat::filled(-1.0);
        pace.each("Adding up load", owners.len(), 2, &mut |batch| {
            for key in batch {
                let (seat, share) = (owners[key], demand.share(key));
                sums.shares[seat] += share;
                sums.bytes[seat] += demand.bytes(key);
                if share > most[seat] {
                    (most[seat], sums.hottest[seat]) = (share, key as u32);
                }
            }
        })
        .await;
        sums
    }
}

/// The bytes that large items add to each shard, if there are any.
pub(super) fn large_items(state: &State) -> Option<BySeat<f64>> {
    let (table, mut sizes) = (&state.layout.cluster()?.table, None::<BySeat<f64>>);
    for (key, size) in state.settings.model.large_items() {
        sizes.get_or_insert_default()[table.owner(key.as_bytes())] += size;
    }
    sizes
}

/// What one server is asked for.
#[derive(Clone, Copy, Debug)]
pub struct Load {
    pub writes: f64,
    pub reads: f64,
    pub bytes: f64,
    pub capacity: Capacity,
    /// Its most requested key, if keys differ in popularity.
    pub hottest: Option<usize>,
}

impl Load {
    pub fn rate(&self) -> f64 {
        self.writes + self.reads
    }

    pub fn throttled(&self) -> f64 {
        self.capacity.throttled(self.writes, self.reads)
    }

    pub fn usage(&self) -> Option<f64> {
        self.capacity.usage(self.writes, self.reads)
    }
}

impl Placed {
    pub fn load(&self, seat: Seat) -> Load {
        let (count, demand) = (f64::from(self.tally.counts[seat]), &self.demand);
        let (share, bytes) = match &self.sums {
            Some(sums) => (sums.shares[seat], sums.bytes[seat]),
            None => (count / self.key_count().max(1) as f64, count * demand.item_bytes),
        };
        Load {
            writes: share * demand.writes,
            reads: share * demand.reads,
            bytes: bytes + self.large_items.as_ref().map_or(0.0, |sizes| sizes[seat]),
            capacity: self
                .server(seat)
                .filter(|server| !server.down)
                .map_or(Capacity::Unlimited, |server| self.capacity(server)),
            hottest: self.sums.as_ref().map(|sums| sums.hottest[seat] as usize).filter(|&key| key < self.key_count()),
        }
    }

    /// The server that is nearest its limit or, with no limits, has most requests.
    pub fn hottest(&self) -> Option<Seat> {
        let heat = |seat: Seat| (seat, self.load(seat).usage().unwrap_or(self.load(seat).rate()));
        self.members
            .iter()
            .rev()
            .map(|server| heat(server.seat))
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map(|hottest| hottest.0)
    }

    fn capacity(&self, server: &Server) -> Capacity {
        let settings = &self.state.settings;
        let replicas =
            self.state.layout.cluster().map_or(0, |cluster| cluster.shards[server.seat].live_replicas().count());
        match settings.model.number(&CAPACITY) {
            _ if settings.is(&DYNAMODB) => {
                Capacity::dynamodb(self.demand.item_bytes, settings.model.flag(&CONSISTENT_READS))
            }
            _ if settings.is(&KINESIS) => Capacity::kinesis(self.demand.item_bytes),
            0.0 => Capacity::Unlimited,
            each => Capacity::Nodes { each: each * server.weight, nodes: 1.0 + replicas as f64 },
        }
    }
}
