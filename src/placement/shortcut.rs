//! A table that settles about 49 lookups in 50 among [`super::spans::Spans`] with one read and no branch.

use super::{NOBODY, Seat};

/// A cell holds, from its lowest bit: which 256th of it a span ends in, the owner below that, and the owner above.
const CUT_BITS: u32 = 8;
const SEAT_BITS: u32 = NOBODY.count_ones();
const MOST_CELLS: usize = 1 << 22;

pub struct Shortcut {
    /// One for each value of a hash's top bits.
    cells: Vec<u32>,
    shift: u32,
}

impl Shortcut {
    pub fn new(ends: &[u64], owners: &[Seat], hash_bits: u32) -> Shortcut {
        // With three cells a span, few cells have two ends in them.
        let count = (ends.len() * 3).next_power_of_two().clamp(256, MOST_CELLS);
        let shift = hash_bits.saturating_sub(count.ilog2() + CUT_BITS);
        let place = |end: u64| (end >> shift >> CUT_BITS) as usize;
        let cell = |cut: u8, below: Seat, above: Seat| {
            u32::from(cut) | (u32::from(below) | u32::from(above) << SEAT_BITS) << CUT_BITS
        };
        let mut cells = Vec::with_capacity(count);
        for (index, (&end, &owner)) in ends.iter().zip(owners).enumerate() {
            if place(end) >= cells.len() {
                cells.resize(place(end), cell(0, owner, owner));
                let is_alone = ends.get(index + 1).is_some_and(|&next| place(next) > place(end));
                cells.push(cell((end >> shift) as u8, owner, if is_alone { owners[index + 1] } else { NOBODY }));
            }
        }
        Shortcut { cells, shift }
    }

    /// The owner of a hash, unless it takes a search to tell.
    #[inline(always)]
    pub fn at(&self, hash: u64) -> Option<Seat> {
        let top = (hash >> self.shift) as u32;
        let cell = self.cells.get((top >> CUT_BITS) as usize)?;
        let (place, cut) = (top & 0xff, cell & 0xff);
        // Arithmetic, since in a caller's loop the compiler may turn a choice back into a branch.
        let owner = cell >> CUT_BITS >> (cut.wrapping_sub(place) >> CUT_BITS & SEAT_BITS);
        Some(owner as Seat & NOBODY).filter(|&owner| place != cut && owner != NOBODY)
    }
}
