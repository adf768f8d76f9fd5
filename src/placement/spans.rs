//! The hash space cut into runs with one owner each. Rings, slots and ranges all come down to this.

use super::shortcut::Shortcut;
use super::{BySeat, Hash, NOBODY, Seat};
use crate::pace::{Pace, finish};
use std::cell::{Cell, OnceCell};

pub struct Spans {
    /// The last hash of each span, rising. The final one is the highest hash.
    ends: Vec<u64>,
    owners: Vec<Seat>,
    /// For each value of a hash's top bits, the first span that can hold it. This spares lookups a binary search.
    firsts: Vec<u32>,
    shift: u32,
    hash_bits: u32,
    shortcut: OnceCell<Shortcut>,
    /// How many lookups have done without the shortcut.
    searches: Cell<usize>,
    shares: BySeat<f64>,
}

impl Spans {
    /// `ends` must rise, and finish at the hash's highest value. Of spans with the same end, the first holds it.
    pub async fn new(ends: Vec<u64>, owners: Vec<Seat>, hash: &Hash, pace: &Pace) -> Spans {
        let kept = (ends.len().next_power_of_two().ilog2() + 1).clamp(8, 21).min(hash.bits);
        let shift = hash.bits - kept;
        let mut firsts = vec![0u32; (1 << kept) + 1];
        let mut widths = BySeat::filled(0u64);
        // The first span also holds hash 0, which is added below: the whole space doesn't fit in 64 bits.
        let mut previous = 0;
        pace.each("Building the table", ends.len(), 1, &mut |batch| {
            for (&end, &owner) in ends[batch.clone()].iter().zip(&owners[batch]) {
                firsts[(end >> shift) as usize + 1] += 1;
                widths[owner] += end - previous;
                previous = end;
            }
        })
        .await;
        let mut passed = 0;
        for first in &mut firsts {
            passed += *first;
            *first = passed;
        }
        let mut shares = BySeat::default();
        for seat in (0..=NOBODY).filter(|&seat| widths[seat] > 0 || seat == owners[0]) {
            shares[seat] = (widths[seat] as f64 + f64::from(seat == owners[0])) / hash.space();
        }
        let (shortcut, searches) = Default::default();
        Spans { ends, owners, firsts, shift, hash_bits: hash.bits, shortcut, searches, shares }
    }

    /// For the few thousand spans that need no pause.
    pub fn few(ends: Vec<u64>, owners: Vec<Seat>, hash: &Hash) -> Spans {
        finish(Spans::new(ends, owners, hash, &Pace::default()))
    }

    /// The position of the span that holds a hash.
    #[inline(always)]
    pub fn find(&self, hash: u64) -> usize {
        let bucket = (hash >> self.shift) as usize;
        let mut index = self.firsts[bucket] as usize;
        // Nearly every bucket has at most one end in it, which this settles without a branch.
        index += usize::from(self.ends[index] < hash);
        if self.ends[index] < hash {
            index += self.ends[index..self.firsts[bucket + 1] as usize].partition_point(|&end| end < hash);
        }
        index
    }

    /// The owner of a hash, found without the shortcut that [`Spans::at`] takes.
    #[inline(always)]
    pub fn search(&self, hash: u64) -> Seat {
        self.owners[self.find(hash)]
    }

    #[inline(always)]
    pub fn at(&self, hash: u64) -> Seat {
        self.shortcut.get().filter(|_| crate::FULL).and_then(|it| it.at(hash)).unwrap_or_else(|| self.miss(hash))
    }

    /// The shortcut is made once searches have cost as much as it does, so steps and small figures never pay for it.
    #[cold]
    #[inline(never)]
    fn miss(&self, hash: u64) -> Seat {
        if crate::FULL && self.searches.replace(self.searches.get().wrapping_add(1)) > self.ends.len() {
            self.shortcut.get_or_init(|| Shortcut::new(&self.ends, &self.owners, self.hash_bits));
        }
        self.search(hash)
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    pub fn ends(&self) -> &[u64] {
        &self.ends
    }

    pub fn owners(&self) -> &[Seat] {
        &self.owners
    }

    pub fn shares(&self) -> BySeat<f64> {
        self.shares.clone()
    }

    /// The runs `first..=last` whose owner differs in `other`, which must cut the same hash space.
    pub async fn differences(&self, other: &Spans, pace: &Pace) -> Vec<(u64, u64)> {
        let mut runs: Vec<(u64, u64)> = Vec::new();
        let (mut ours, mut theirs, mut reached) = (0, 0, None::<u64>);
        pace.each("Comparing", self.count() + other.count(), 1, &mut |batch| {
            for _ in batch {
                let (Some(&our_end), Some(&their_end)) = (self.ends.get(ours), other.ends.get(theirs)) else { break };
                let end = our_end.min(their_end);
                if self.owners[ours] != other.owners[theirs] && reached != Some(end) {
                    match runs.last_mut() {
                        Some(run) if Some(run.1) == reached => run.1 = end,
                        _ => runs.push((reached.map_or(0, |last| last + 1), end)),
                    }
                }
                reached = Some(end);
                ours += usize::from(our_end == end);
                theirs += usize::from(their_end == end);
            }
        })
        .await;
        runs
    }
}
