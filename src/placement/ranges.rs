//! Contiguous ranges, one a server: of the hash or, with no hash, of the keys in byte order.

use super::spans::Spans;
use super::{Cost, Hash, Kept, Lookup, NOBODY, Seat, Server, Setup, Traits, hash, weight_shares};
use crate::pace::Pace;
use std::rc::Rc;

pub const TRAITS: Traits = Traits { takes: &["hash", "weight", "rebalance"], passes_over: false, is_lean: false };

pub async fn build(setup: &Setup<'_>, _: &Pace) -> Rc<Ranges> {
    let cuts = if let Kept::Cuts(cuts) = setup.kept { cuts.clone() } else { Cuts::default() };
    Rc::new(Ranges::new(cuts, setup.hash))
}

/// Where a range starts.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Start {
    /// A place in a 128-bit space, of which a shorter hash fills the top bits.
    Hash(u128),
    Key(Rc<str>),
}

/// The line that ranges are cut from. A place on it is measured by how much lies before it.
pub enum Axis<'a> {
    Hash,
    /// The number of keys, and the key of each rank.
    Keys(usize, &'a dyn Fn(usize) -> &'a str),
}

impl Axis<'_> {
    fn length(&self) -> u128 {
        match self {
            Axis::Hash => u128::MAX,
            Axis::Keys(count, _) => *count as u128,
        }
    }

    fn measure(&self, start: &Start) -> u128 {
        match (self, start) {
            (_, Start::Hash(place)) => *place,
            (Axis::Hash, _) => 0,
            (Axis::Keys(count, key), Start::Key(first)) => {
                let (mut low, mut high) = (0, *count);
                while low < high {
                    let middle = low.midpoint(high);
                    (low, high) = if key(middle) < &**first { (middle + 1, high) } else { (low, middle) };
                }
                low as u128
            }
        }
    }

    /// How far along the line a start is, from 0 to 1.
    pub fn fraction(&self, start: &Start) -> f64 {
        self.measure(start) as f64 / self.length().max(1) as f64
    }

    fn start(&self, place: u128) -> Start {
        match self {
            Axis::Hash => Start::Hash(place),
            Axis::Keys(count, _) if place == 0 || *count == 0 => Start::Key("".into()),
            Axis::Keys(count, key) => Start::Key(key((place as usize).min(count - 1)).into()),
        }
    }
}

fn part(length: u128, fraction: f64) -> u128 {
    // Rounding up makes half of an odd or all-ones length fall on the round number.
    (((length as f64) * fraction).round() as u128).min(length)
}

/// The ranges in order, each running to the next one's start.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cuts(pub Vec<(Start, Seat)>);

impl Cuts {
    /// Ranges in the servers' order and in proportion to their weights.
    pub fn even(servers: &[&Server], axis: &Axis) -> Cuts {
        let owners: Vec<&Server> = servers.iter().copied().filter(|server| server.weight > 0.0).collect();
        let count = owners.len() as u128;
        let equal = matches!(axis, Axis::Hash) && owners.iter().all(|server| server.weight == owners[0].weight);
        let mut reached = 0.0;
        let cuts =
            owners.iter().zip(weight_shares(owners.iter().map(|it| it.weight))).zip(0..).map(|((it, share), index)| {
                let place = match index {
                    0 => 0,
                    // index x floor(2^128 / count), as Kinesis cuts a new stream.
                    _ if equal => index * ((u128::MAX - count + 1) / count + 1),
                    _ => part(axis.length(), reached),
                };
                reached += share;
                (axis.start(place), it.seat)
            });
        Cuts(cuts.collect())
    }

    pub fn position(&self, seat: Seat) -> Option<usize> {
        self.0.iter().position(|cut| cut.1 == seat)
    }

    /// The place of a range's start, and its length.
    pub fn extent(&self, index: usize, axis: &Axis) -> (u128, u128) {
        let start = axis.measure(&self.0[index].0);
        (start, self.0.get(index + 1).map_or(axis.length(), |next| axis.measure(&next.0)) - start)
    }

    /// Gives the part of a range past the fraction `kept` to `seat`.
    pub fn split(&mut self, index: usize, kept: f64, seat: Seat, axis: &Axis) {
        let (start, length) = self.extent(index, axis);
        let cut = axis.start(start + part(length, kept)).max(self.0[index].0.clone());
        let cut = self.0.get(index + 1).map_or(cut.clone(), |next| cut.min(next.0.clone()));
        self.0.insert(index + 1, (cut, seat));
    }

    /// Joins a range to the one before it, or else to the one after.
    pub fn merge(&mut self, index: usize, backwards: bool) {
        let (start, _) = self.0.remove(index);
        if let Some(next) = self.0.get_mut(index).filter(|_| !backwards || index == 0) {
            next.0 = start;
        }
    }
}

pub struct Ranges {
    hash: &'static Hash,
    pub cuts: Cuts,
    spans: Option<Spans>,
}

impl Ranges {
    pub fn new(cuts: Cuts, hash: &'static Hash) -> Ranges {
        let spans = (*hash != hash::NONE).then(|| {
            let (mut ends, mut owners, mut owner) = (Vec::new(), Vec::new(), NOBODY);
            for (start, seat) in &cuts.0 {
                if let Start::Hash(place @ 1..) = start {
                    ends.push(((place - 1) >> (128 - hash.bits)) as u64);
                    owners.push(owner);
                }
                owner = *seat;
            }
            ends.push(hash.max());
            owners.push(owner);
            Spans::few(ends, owners, hash)
        });
        Ranges { hash, cuts, spans }
    }
}

impl Lookup for Ranges {
    fn hash(&self) -> &'static Hash {
        self.hash
    }

    fn cost(&self) -> Cost {
        let count = self.cuts.0.len();
        let steps = (libm::log2(count.max(1) as f64), "comparison");
        Cost { hashes: self.by_hash().into(), steps, entries: (count, "range") }
    }

    fn by_hash(&self) -> bool {
        self.spans.is_some()
    }

    #[inline(always)]
    fn at(&self, hash: u64) -> Seat {
        self.spans.as_ref().map_or(NOBODY, |spans| spans.at(hash))
    }

    fn owner(&self, key: &[u8]) -> Seat {
        if self.by_hash() {
            return self.at(self.hash.of(key));
        }
        let passed = self.cuts.0.partition_point(|cut| matches!(&cut.0, Start::Key(first) if first.as_bytes() <= key));
        passed.checked_sub(1).map_or(NOBODY, |index| self.cuts.0[index].1)
    }

    fn spans(&self) -> Option<&Spans> {
        self.spans.as_ref()
    }
}
