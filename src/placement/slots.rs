//! 16,384 hash slots between the keys and the servers, as in Valkey and Redis Cluster.

use super::hash::crc16;
use super::scan;
use super::spans::Spans;
use super::{BySeat, Cost, Hash, Kept, Lookup, NOBODY, Seat, Server, Setup, Traits, weight_shares};
use crate::error::{Result, fail};
use crate::pace::Pace;
use crate::{order, words::quoted};
use std::fmt;
use std::ops::Range;
use std::rc::Rc;

pub const TRAITS: Traits =
    Traits { takes: &["weight", "replicas", "slots", "rebalance"], passes_over: false, is_lean: true };

pub async fn build(setup: &Setup<'_>, _: &Pace) -> Rc<SlotTable> {
    match setup.kept {
        Kept::Slots(table) => table.clone(),
        _ => Rc::new(SlotTable::new(vec![NOBODY; SLOTS])),
    }
}

pub const SLOTS: usize = 16_384;

pub static SLOT_HASH: Hash = Hash::new("slot", "CRC-16", 14, |key| slot(key).into());

/// The bytes between a key's first `{` and the next `}`, if there are any.
#[inline(always)]
pub fn hash_tag(key: &[u8]) -> Option<Range<usize>> {
    let start = scan::find_from(key, 0, b'{')? + 1;
    let length = scan::find_from(key, start, b'}')? - start;
    (length > 0).then_some(start..start + length)
}

/// The part of a key that is hashed: its hash tag, or else all of it.
#[inline(always)]
pub fn hashed_part(key: &[u8]) -> &[u8] {
    hash_tag(key).map_or(key, |tag| &key[tag])
}

#[inline(always)]
pub fn slot(key: &[u8]) -> u16 {
    crc16(hashed_part(key)) % SLOTS as u16
}

/// Slots as sorted, merged runs `first..=last`, written like `0-99,200`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SlotSet(Rc<[(u16, u16)]>);

impl SlotSet {
    pub fn parse(text: &str) -> Result<SlotSet> {
        let mut runs = Vec::new();
        let tidy = text.replace('–', "-").split('-').map(str::trim).collect::<Vec<_>>().join("-");
        for item in tidy.split([',', ';', ' ', '\n', '\r', '\t']).filter(|item| !item.is_empty()) {
            let (first, last) = item.split_once('-').unwrap_or((item, item));
            match (first.parse::<u64>(), last.parse::<u64>()) {
                (Ok(first), Ok(last)) if first.max(last) >= SLOTS as u64 => {
                    fail!("{} is past the last slot, 16383", quoted(item))
                }
                (Ok(first), Ok(last)) if first > last => fail!("the slot range {} runs backwards", quoted(item)),
                (Ok(first), Ok(last)) => runs.push((first as u16, last as u16)),
                _ => fail!("{} is not a slot or a range of slots; write them like \"0-99,200\"", quoted(item)),
            }
        }
        Ok(SlotSet::from_runs(&runs))
    }

    pub fn from_runs(runs: &[(u16, u16)]) -> SlotSet {
        let mut merged: Vec<(u16, u16)> = Vec::new();
        for index in order::sorted(runs.len(), &|a, b| runs[a].cmp(&runs[b])) {
            let (first, last) = runs[index as usize];
            match merged.last_mut() {
                Some(run) if first <= run.1 + 1 => run.1 = run.1.max(last),
                _ => merged.push((first, last)),
            }
        }
        SlotSet(merged.into())
    }

    pub fn runs(&self) -> &[(u16, u16)] {
        &self.0
    }

    pub fn contains(&self, slot: u16) -> bool {
        self.0.get(self.0.partition_point(|run| run.1 < slot)).is_some_and(|run| run.0 <= slot)
    }

    pub fn slots(&self) -> impl Iterator<Item = usize> {
        self.0.iter().flat_map(|&(first, last)| usize::from(first)..usize::from(last) + 1)
    }
}

impl fmt::Display for SlotSet {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (index, &(first, last)) in self.0.iter().enumerate() {
            write!(out, "{}{first}", if index > 0 { "," } else { "" })?;
            if last > first {
                write!(out, "-{last}")?;
            }
        }
        Ok(())
    }
}

/// The owner of every slot.
pub struct SlotTable {
    owners: Vec<Seat>,
    spans: Spans,
}

impl SlotTable {
    pub fn new(owners: Vec<Seat>) -> SlotTable {
        let mut ends = Vec::new();
        for first in (0..SLOTS).step_by(16) {
            // Most runs are long, and sixteen slots with the same owners as their successors hold no end.
            if !crate::FULL || owners[first..].first_chunk::<16>() != owners[first + 1..].first_chunk() {
                let is_last = |&slot: &usize| owners.get(slot + 1) != Some(&owners[slot]);
                ends.extend((first..first + 16).filter(is_last).map(|slot| slot as u64));
            }
        }
        let run_owners = ends.iter().map(|&end| owners[end as usize]).collect();
        SlotTable { spans: Spans::few(ends, run_owners, &SLOT_HASH), owners }
    }

    pub fn owners(&self) -> &[Seat] {
        &self.owners
    }

    /// Runs `(first, last, owner)` in slot order, the unassigned ones included.
    pub fn runs(&self) -> impl Iterator<Item = (u16, u16, Seat)> {
        let mut next = 0;
        let runs = self.spans.ends().iter().zip(self.spans.owners());
        runs.map(move |(&last, &seat)| (std::mem::replace(&mut next, last as u16 + 1), last as u16, seat))
    }

    /// The slots of each of `servers`.
    pub fn sets(&self, servers: &[Server]) -> Vec<SlotSet> {
        let places = BySeat::positions(&mut servers.iter().map(|it| it.seat));
        let mut sets = vec![Vec::new(); servers.len()];
        for (first, last, seat) in self.runs() {
            if let Some(set) = sets.get_mut(usize::from(places[seat])) {
                set.push((first, last));
            }
        }
        sets.into_iter().map(|runs| SlotSet(runs.into())).collect()
    }

    pub fn counts(&self) -> BySeat<u16> {
        let mut counts = BySeat::default();
        self.runs().for_each(|(first, last, seat)| counts[seat] += last - first + 1);
        counts
    }

    /// Servers keep the `slots` they were given. Those given none share what is left, in order and by weight.
    pub fn dealt(servers: &[Server]) -> Result<SlotTable> {
        let mut owners = vec![NOBODY; SLOTS];
        for server in servers {
            for slot in server.slots.iter().flat_map(SlotSet::slots) {
                if let Some(other) = servers.iter().find(|other| owners[slot] != NOBODY && other.seat == owners[slot]) {
                    fail!("slot {slot} is given to both {} and {}", quoted(&other.name), quoted(&server.name));
                }
                owners[slot] = server.seat;
            }
        }
        let shares = weight_shares(servers.iter().map(|it| if it.slots.is_none() { it.weight } else { 0.0 }));
        let free = owners.iter().filter(|&&owner| owner == NOBODY).count() as f64;
        let mut unassigned = owners.iter_mut().filter(|owner| **owner == NOBODY);
        let (mut reached, mut dealt) = (0.0, 0);
        for (server, share) in servers.iter().zip(shares) {
            reached += share;
            let end = (reached * free).round() as usize;
            unassigned.by_ref().take(end - dealt).for_each(|owner| *owner = server.seat);
            dealt = end;
        }
        Ok(SlotTable::new(owners))
    }

    /// Moves the fewest slots that leave every server within one slot of its share. Donors give their lowest slots.
    /// A server that is down can't hand anything over, so it keeps what it has.
    pub fn rebalanced(&self, servers: &[Server]) -> SlotTable {
        let held = self.counts();
        let stuck: usize = servers.iter().filter(|it| it.down).map(|it| usize::from(held[it.seat])).sum();
        let shares = weight_shares(servers.iter().map(|it| if it.down { 0.0 } else { it.weight }));
        let exact: Vec<f64> = shares.iter().map(|share| share * (SLOTS - stuck) as f64).collect();
        // The margin keeps a share that is whole on paper from rounding down.
        let mut targets: Vec<usize> = exact.iter().map(|slots| (slots + 1e-9) as usize).collect();
        let fraction: Vec<f64> = exact.iter().zip(&targets).map(|(slots, &whole)| slots - whole as f64).collect();
        // Rounding up saves a move where the server has that slot already; next best is one that gains anyway.
        let merit = |index: usize| match usize::from(held[servers[index].seat]).cmp(&targets[index]) {
            _ if fraction[index] < 1e-9 => 3,
            std::cmp::Ordering::Greater => 0,
            std::cmp::Ordering::Less => 1,
            std::cmp::Ordering::Equal => 2,
        };
        let order =
            order::sorted(servers.len(), &|a, b| merit(a).cmp(&merit(b)).then(fraction[b].total_cmp(&fraction[a])));
        let spare = (SLOTS - stuck).saturating_sub(targets.iter().sum());
        let able = order.iter().map(|&index| index as usize).filter(|&index| shares[index] > 0.0);
        able.take(spare).for_each(|index| targets[index] += 1);

        let mut surplus = held.clone();
        let mut wanted = Vec::new();
        for (server, target) in servers.iter().zip(targets) {
            let target = if server.down { held[server.seat] } else { target as u16 };
            surplus[server.seat] = held[server.seat].saturating_sub(target);
            wanted.extend(std::iter::repeat_n(server.seat, target.saturating_sub(held[server.seat]).into()));
        }
        let mut wanted = wanted.into_iter();
        let mut owners = self.owners.clone();
        for (first, last, seat) in self.runs() {
            let given = surplus[seat].min(last - first + 1);
            surplus[seat] -= given;
            owners[usize::from(first)..][..given.into()].fill_with(|| wanted.next().unwrap_or(NOBODY));
        }
        SlotTable::new(owners)
    }

    /// Gives `slots` to one server, whoever has them now.
    pub fn handed(&self, slots: impl Iterator<Item = usize>, seat: Seat) -> SlotTable {
        let mut owners = self.owners.clone();
        slots.for_each(|slot| owners[slot] = seat);
        SlotTable::new(owners)
    }

    /// The slots that one server owns, rising.
    pub fn held_by(&self, seat: Seat) -> impl Iterator<Item = usize> {
        self.runs()
            .filter(move |run| run.2 == seat)
            .flat_map(|(first, last, _)| usize::from(first)..usize::from(last) + 1)
    }
}

impl Lookup for SlotTable {
    fn hash(&self) -> &'static Hash {
        &SLOT_HASH
    }

    fn cost(&self) -> Cost {
        Cost { hashes: 1, steps: (1.0, "table read"), entries: (SLOTS, "slot") }
    }

    #[inline(always)]
    fn at(&self, slot: u64) -> Seat {
        self.owners[slot as usize]
    }

    #[inline(always)]
    fn owner(&self, key: &[u8]) -> Seat {
        self.at(slot(key).into())
    }

    fn spans(&self) -> Option<&Spans> {
        Some(&self.spans)
    }
}
