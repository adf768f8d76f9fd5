//! MongoDB's balancer. It looks at bytes, not traffic, and can neither split nor move one value that is too large.

use super::MIB;
use crate::pace::Pace;
use crate::placement::ranges::Start;
use crate::placement::{BySeat, Seat};
use std::ops::Range;

/// The balancer acts once two shards differ by this many range sizes.
pub const THRESHOLD: f64 = 3.0;
/// A range of more than this many range sizes can't move.
pub const JUMBO: f64 = 2.0;
pub const DOCUMENT_BYTES: f64 = 16.0 * MIB;

/// Whether one value holds too many bytes to move.
pub fn is_jumbo(bytes: f64, range_size: f64) -> bool {
    bytes > JUMBO * range_size
}

/// A run of shard key values, by their ranks.
pub struct Chunk {
    pub start: Start,
    pub values: Range<usize>,
    pub seat: Seat,
}

pub struct Balancer<'a> {
    /// The bytes in all the values before each rank.
    pub sums: &'a [f64],
    pub start_of: &'a dyn Fn(usize) -> Start,
    pub range_size: f64,
}

impl Balancer<'_> {
    fn bytes(&self, values: Range<usize>) -> f64 {
        self.sums[values.end] - self.sums[values.start]
    }

    pub fn is_jumbo(&self, rank: usize) -> bool {
        is_jumbo(self.bytes(rank..rank + 1), self.range_size)
    }

    /// Moves ranges until the `shards` are within the threshold, or nothing more can move. Chunks on any other shard are
    /// drained first. Returns the chunks in no order, and the number of migrations.
    pub async fn run(&self, chunks: Vec<Chunk>, shards: &[Seat], pace: &Pace) -> (Vec<Chunk>, usize) {
        let mut held = BySeat::<f64>::default();
        let mut donors: Vec<(Seat, Vec<Chunk>)> = shards.iter().map(|&seat| (seat, Vec::new())).collect();
        let (mut draining, mut settled, mut migrations) = (Vec::new(), Vec::new(), 0);
        let mut places = BySeat::filled(usize::MAX);
        shards.iter().enumerate().for_each(|(place, &seat)| places[seat] = place);
        for chunk in chunks {
            held[chunk.seat] += self.bytes(chunk.values.clone());
            donors.get_mut(places[chunk.seat]).map_or(&mut draining, |donor| &mut donor.1).push(chunk);
        }
        while let Some(&taker) = shards.iter().min_by(|&&a, &&b| held[a].total_cmp(&held[b])) {
            let fullest =
                donors.iter_mut().filter(|donor| !donor.1.is_empty()).max_by(|a, b| held[a.0].total_cmp(&held[b.0]));
            let stack = match fullest {
                _ if !draining.is_empty() => &mut draining,
                Some((seat, stack)) if held[*seat] - held[taker] >= THRESHOLD * self.range_size => stack,
                _ => break,
            };
            let Some(mut chunk) = stack.pop() else { break };
            // From the top of the chunk comes one range's worth, and at least one value.
            let Range { start, end } = chunk.values;
            let first = (start + self.sums[start..end].partition_point(|&sum| self.sums[end] - sum > self.range_size))
                .min(end.saturating_sub(1));
            if first > start {
                stack.push(Chunk {
                    start: std::mem::replace(&mut chunk.start, (self.start_of)(first)),
                    values: start..first,
                    seat: chunk.seat,
                });
                chunk.values.start = first;
            }
            if chunk.values.is_empty() || !self.is_jumbo(chunk.values.start) {
                held[chunk.seat] -= self.bytes(chunk.values.clone());
                held[taker] += self.bytes(chunk.values.clone());
                (chunk.seat, migrations) = (taker, migrations + 1);
            }
            settled.push(chunk);
            pace.spend(shards.len() + 20).await;
        }
        settled.extend(draining.into_iter().chain(donors.into_iter().flat_map(|donor| donor.1)));
        (settled, migrations)
    }
}
