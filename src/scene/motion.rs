//! How a change plays out as its time runs from 0 to 1.

use super::shape::Dot;
use super::{Color, Point};
use crate::scene::Within;

/// The length of a change at normal speed.
pub const SECONDS: f32 = 1.5;

/// How far `time` is through the stretch `from..to`, eased at both ends.
#[inline(always)]
pub fn phase(time: f32, from: f32, to: f32) -> f32 {
    let linear = ((time - from) / (to - from)).within(0.0, 1.0);
    linear * linear * (3.0 - 2.0 * linear)
}

/// How far the rule's picture has changed. It leads the keys, since it is why they move.
pub fn handover(time: f32) -> f32 {
    phase(time, 0.05, 0.65)
}

/// One dot's way from bin to bin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flight {
    pub from: Point,
    pub to: Point,
    /// How far the way bows to the right.
    pub bow: f32,
    pub start: f32,
    pub end: f32,
    pub colors: [Color; 2],
}

impl Flight {
    /// When the dot of a given rank flies: the first few alone and slowly, the rest in a rush.
    #[inline(always)]
    pub fn schedule(rank: usize, count: usize) -> (f32, f32) {
        let late = (rank as f32 / count as f32).sqrt();
        let start = 0.06 + 0.6 * late;
        (start, start + 0.5 - 0.17 * late)
    }

    #[inline(always)]
    pub fn at(&self, time: f32) -> Dot {
        let gone = phase(time, self.start, self.end);
        Dot {
            at: self.from.towards(self.to, gone).plus(self.bow * 4.0 * gone * (1.0 - gone), 0.0),
            // Most dots of a crowd need no mixing, which is the slow part.
            color: match gone * 4.0 - 2.5 {
                turned @ 0.0..1.0 => self.colors[0].mix(self.colors[1], turned),
                turned => self.colors[usize::from(turned > 0.0)],
            },
        }
    }
}

/// A fixed fraction for each number, for scattering dots. It stands for nothing.
#[inline(always)]
pub fn scatter(number: usize) -> f32 {
    let mixed = (number as u32).wrapping_add(1).wrapping_mul(0x9e37_79b1);
    ((mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) >> 8) as f32 / 16_777_216.0
}
