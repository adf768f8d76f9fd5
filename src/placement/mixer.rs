//! Rendezvous as go-redis does it: keys and names are each hashed once, and a score is one multiplication. That
//! loses no bits, so only names with the same 64-bit hash can tie.

use super::{BySeat, NOBODY, Seat};

pub struct Mixer {
    multiplier: u64,
    /// The hash of each contestant's name.
    marks: Vec<(u64, Seat)>,
    by_seat: BySeat<u64>,
}

impl Mixer {
    pub fn new(multiplier: u64, marks: Vec<(u64, Seat)>) -> Mixer {
        let mut by_seat = BySeat::default();
        marks.iter().for_each(|&(mark, seat)| by_seat[seat] = mark);
        Mixer { multiplier, marks, by_seat }
    }

    #[inline(always)]
    pub fn score(&self, hash: u64, mark: u64) -> u64 {
        (hash ^ mark).wrapping_mul(self.multiplier)
    }

    /// The contestant that scores highest for a key's hash.
    #[inline(never)]
    pub fn winner(&self, hash: u64) -> Seat {
        let better = |best: (u64, Seat), &(mark, seat): &(u64, Seat)| {
            let score = self.score(hash, mark);
            std::hint::select_unpredictable(score >= best.0, (score, seat), best)
        };
        self.marks.iter().fold((0, NOBODY), better).1
    }

    /// The contest among some of the contestants alone.
    pub fn among(&self, seats: impl Iterator<Item = Seat>) -> Mixer {
        Mixer::new(self.multiplier, seats.map(|seat| (self.by_seat[seat], seat)).collect())
    }

    /// For up to 64 keys, a bit each: whether a challenger outscores its owner.
    #[inline(never)]
    pub fn outscored(&self, hashes: &[u64], owners: &[Seat], challenger: Seat) -> u64 {
        let (mark, mut bits) = (self.by_seat[challenger], 0u64);
        for (&hash, &owner) in hashes.iter().zip(owners) {
            bits = bits << 1 | u64::from(self.score(hash, mark) > self.score(hash, self.by_seat[owner]));
        }
        bits.reverse_bits() >> (64 - hashes.len())
    }
}
