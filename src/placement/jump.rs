//! Jump consistent hashing (Lamping and Veach, 2014). List positions are its buckets.

use super::{Cost, Hash, Lookup, NOBODY, Seat, Setup, Traits};
use crate::pace::Pace;
use std::rc::Rc;

pub const TRAITS: Traits = Traits { takes: &["hash"], passes_over: false, is_lean: false };

pub async fn build(setup: &Setup<'_>, _: &Pace) -> Rc<Jump> {
    Rc::new(Jump { hash: setup.hash, seats: setup.servers.iter().map(|server| server.seat).collect() })
}

/// The buckets that a key lands on as the count grows, from 0 and without end.
#[inline(always)]
pub fn hops(hash: u64) -> impl Iterator<Item = u64> {
    let first = Some((0u64, hash));
    std::iter::successors(first, |&(bucket, state)| {
        let state = state.wrapping_mul(2_862_933_555_777_941_757).wrapping_add(1);
        let stride = f64::from(1u32 << 31) / f64::from((state >> 33) as u32 + 1);
        Some((((bucket as i64 as f64 + 1.0) * stride) as i64 as u64, state))
    })
    .map(|(bucket, _)| bucket)
}

/// The last hop that lands among `buckets` buckets.
#[inline(always)]
pub fn bucket(hash: u64, buckets: u64) -> Option<u64> {
    hops(hash).take_while(|&bucket| bucket < buckets).last()
}

pub struct Jump {
    hash: &'static Hash,
    pub seats: Vec<Seat>,
}

impl Lookup for Jump {
    fn hash(&self) -> &'static Hash {
        self.hash
    }

    fn cost(&self) -> Cost {
        // A key lands on bucket i with chance 1 / (i + 1), and hops once from each.
        let hops = (1..=self.seats.len()).map(|count| 1.0 / count as f64).sum();
        Cost { hashes: 1, steps: (hops, "hop"), entries: (self.seats.len(), "server") }
    }

    #[inline(always)]
    fn at(&self, hash: u64) -> Seat {
        bucket(hash, self.seats.len() as u64).map_or(NOBODY, |bucket| self.seats[bucket as usize])
    }
}
