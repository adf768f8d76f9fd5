//! Every key's owner in one state. A placement never changes once made, so a cancelled job loses nothing. It is derived
//! from an earlier one by looking only at the keys that can differ.

use super::contest;
use super::key_set::{Column, KeySet};
use super::state::State;
use super::traffic::{self, Demand, Sums};
use crate::FULL;
use crate::pace::{Pace, apart};
use crate::placement::{BySeat, NOBODY, Rule, Seat, Server, Setup};
use std::rc::Rc;

pub struct Placed {
    pub state: State,
    /// See [`State::members`].
    pub members: Vec<Server>,
    pub rule: Rule,
    pub keys: Rc<KeySet>,
    /// The keys' hashes, where the rule hashes keys by themselves.
    pub column: Option<Rc<Column>>,
    pub tally: Tally,
    /// Under rendezvous, each key's winning score.
    pub(super) scores: Vec<u64>,
    pub demand: Demand,
    pub(super) sums: Option<Sums>,
    pub(super) large_items: Option<BySeat<f64>>,
    positions: BySeat<u16>,
    /// By seat, so that naming an owner is one read.
    names: Vec<Option<Box<str>>>,
}

/// Who owns each key, kept in step with how many each server has.
pub struct Tally {
    pub owners: Vec<Seat>,
    pub counts: BySeat<u32>,
    /// How many owners differ from those of the placement that this was derived from.
    pub changed: usize,
}

impl Tally {
    #[inline(always)]
    pub(super) fn give(&mut self, key: usize, seat: Seat) {
        let owner = std::mem::replace(&mut self.owners[key], seat);
        self.counts[owner] -= 1;
        self.counts[seat] += 1;
        self.changed += usize::from(owner != seat);
    }
}

impl Placed {
    /// Places `keys` under `state`, building on `earlier` as far as that helps.
    pub async fn new(state: State, keys: Rc<KeySet>, earlier: Option<&Placed>, pace: &Pace) -> Placed {
        let members = state.members();
        let settings = &state.settings;
        let setup = Setup {
            servers: &members,
            hash: settings.hash(),
            preset: settings.preset(),
            vnodes: settings.vnodes,
            table_size: settings.table_size as usize,
            kept: state.layout.kept(),
            earlier: earlier.map(|placed| &placed.rule),
        };
        let rule = Rule::new(settings.algorithm, &setup, pace).await;
        let earlier = earlier.filter(|placed| Rc::ptr_eq(&placed.keys, &keys));
        let hashes_keys = rule.by_hash() || matches!(&rule, Rule::Rendezvous(rule) if rule.mixer().is_some());
        let column = if hashes_keys { Some(keys.column(rule.hash(), pace).await) } else { None };
        let count = keys.list.count();
        let mut tally = match earlier {
            Some(placed) => {
                Tally { owners: placed.tally.owners.clone(), counts: placed.tally.counts.clone(), changed: 0 }
            }
            None => {
                let mut counts = BySeat::default();
                counts[NOBODY] = count as u32;
                Tally { owners: vec![NOBODY; count], counts, changed: 0 }
            }
        };
        let mut scores = Vec::new();
        match (&rule, &column) {
            (Rule::Rendezvous(rule), _) => {
                scores = contest::run(rule, &keys.list, column.as_deref(), earlier, &mut tally, pace).await
            }
            (_, Some(column)) => place_hashes(&rule, column, earlier, &mut tally, pace).await,
            (_, None) => {
                pace.each("Placing keys", count, keys.list.cost() * 4, &mut |batch| {
                    batch.for_each(|key| tally.give(key, rule.owner(keys.list.get(key))));
                })
                .await;
            }
        }
        let positions = BySeat::positions(&mut members.iter().map(|it| it.seat));
        let mut names = vec![None; members.iter().map(|server| usize::from(server.seat) + 1).max().unwrap_or(0)];
        members.iter().for_each(|server| names[usize::from(server.seat)] = Some(Box::from(&*server.name)));
        let demand = if FULL { apart(Demand::new(&keys, &state.settings, pace)).await } else { Demand::none(&keys) };
        let sums =
            if FULL && !demand.is_even() { Some(apart(Sums::new(&demand, &tally.owners, pace)).await) } else { None };
        let large_items = if FULL { traffic::large_items(&state) } else { None };
        Placed { state, members, rule, keys, column, tally, scores, demand, sums, large_items, positions, names }
    }

    /// A server's place in the list, or 65535.
    #[inline(always)]
    pub fn position(&self, seat: Seat) -> u16 {
        self.positions[seat]
    }

    pub fn server(&self, seat: Seat) -> Option<&Server> {
        self.members.get(usize::from(self.positions[seat]))
    }

    #[inline]
    pub fn name(&self, seat: Seat) -> Option<&str> {
        self.names.get(usize::from(seat))?.as_deref()
    }

    pub fn key_count(&self) -> usize {
        self.tally.owners.len()
    }

    /// The servers that hold a key, its owner first. Under slots, replicas are nodes of the owner and not in this list.
    pub fn copies(&self, key: &[u8]) -> Vec<Seat> {
        let settings = &self.state.settings;
        self.rule.copies(key, if settings.uses("replicas") { settings.replicas as usize } else { 0 })
    }
}

async fn place_hashes(rule: &Rule, column: &Column, earlier: Option<&Placed>, tally: &mut Tally, pace: &Pace) {
    if let Some(spans) = rule.spans() {
        // Made even when unused now, so that the first step is as quick as the rest.
        let buckets = column.buckets(pace).await;
        if let Some(old) =
            earlier.filter(|placed| placed.rule.hash() == rule.hash()).and_then(|placed| placed.rule.spans())
        {
            // The keys of each run that changed hands. Runs that share a bucket share its keys, which count once.
            let mut reached = 0;
            let runs = spans.differences(old, pace).await;
            let suspects: Vec<_> = (runs.iter().map(|&(first, last)| buckets.covering(first, last)))
                .map(|near| near.start.max(std::mem::replace(&mut reached, near.end))..near.end)
                .collect();
            // Past a quarter of the keys, reading them in order is quicker than jumping about.
            if suspects.iter().map(ExactSizeIterator::len).sum::<usize>() <= column.values.len() / 4 {
                let keys: Vec<u32> = suspects.into_iter().flat_map(|near| &buckets.members()[near]).copied().collect();
                let (mut hashes, mut seats) = (Vec::new(), Vec::new());
                pace.each("Placing keys", keys.len(), 4, &mut |batch| {
                    let keys = &keys[batch];
                    hashes.clear();
                    hashes.extend(keys.iter().map(|&key| column.values[key as usize]));
                    seats.clear();
                    seats.extend(hashes.iter().map(|&hash| spans.search(hash)));
                    keys.iter().zip(&seats).for_each(|(&key, &seat)| tally.give(key as usize, seat));
                })
                .await;
                return;
            }
        }
    }
    let mut seats = Vec::new();
    let mut counts = BySeat::default();
    pace.each("Placing keys", column.values.len(), rule.cost().steps.0 as usize, &mut |batch| {
        seats.resize(batch.len(), NOBODY);
        rule.at_each(&column.values[batch.clone()], &mut seats);
        let mut changed = 0;
        for (owner, &seat) in tally.owners[batch].iter_mut().zip(&seats) {
            changed += usize::from(std::mem::replace(owner, seat) != seat);
            counts[seat] += 1;
        }
        tally.changed += changed;
    })
    .await;
    tally.counts = counts;
}
