//! Rendezvous for all keys. Each key's winning score is kept, so a new server costs one score a key, and a departure
//! costs a full contest only for the keys that it held.

use super::key_set::{Column, KeySet};
use super::placed::{Placed, Tally};
use crate::pace::Pace;
use crate::placement::rendezvous::{Contestant, Leads, Rendezvous};
use crate::placement::{BySeat, NOBODY, Rule, Seat};

/// Small enough that a batch's text stays in the processor's nearest cache.
const BATCH: usize = 512;

/// Brings `tally` up to date, and returns the winning scores.
pub async fn run(
    rule: &Rendezvous,
    keys: &KeySet,
    column: Option<&Column>,
    earlier: Option<&Placed>,
    tally: &mut Tally,
    pace: &Pace,
) -> Vec<u64> {
    let earlier = earlier.and_then(|placed| match &placed.rule {
        Rule::Rendezvous(old) if old.scores_like(rule) => Some((old, &placed.scores)),
        _ => None,
    });
    let mut scores = Vec::with_capacity(keys.list.count());
    // An unchanged server that held a key has already beaten every other unchanged one.
    let mut stands = BySeat::default();
    for contestant in &rule.contestants {
        stands[contestant.seat] = earlier.is_some_and(|(old, _)| old.contestant(contestant.seat) == Some(contestant));
    }
    let everyone: Vec<&Contestant> = rule.contestants.iter().collect();
    let newcomers: Vec<&Contestant> = everyone.iter().copied().filter(|it| !stands[it.seat]).collect();
    let count = keys.list.count();
    let standing: usize = everyone.iter().filter(|it| stands[it.seat]).map(|it| tally.counts[it.seat] as usize).sum();
    let cost = if column.is_some() { 1 } else { keys.list.cost() };
    let (mut texts, mut seats, mut orphans) = (Vec::new(), Vec::<Seat>::new(), Vec::new());
    for start in (0..count).step_by(BATCH) {
        let batch = start..count.min(start + BATCH);

        // Copied a batch at a time, so that they are still in the cache when they are challenged.
        scores.extend_from_slice(earlier.map_or(&[0; BATCH][..batch.len()], |(_, scores)| &scores[batch.clone()]));
        if standing < count {
            orphans.extend(
                tally.owners[batch.clone()].iter().zip(start..).filter(|(seat, _)| !stands[**seat]).map(|(_, key)| key),
            );
        }
        if standing > 0 && !newcomers.is_empty() {
            texts.clear();
            texts.extend(keys.list.range(if column.is_some() { 0..0 } else { batch.clone() }));
            seats.clear();
            seats.extend_from_slice(&tally.owners[batch.clone()]);
            let hashes = column.map_or(&[][..], |column| &column.values[batch.clone()]);
            if challenge(rule, (&texts, hashes), &newcomers, (&mut scores[batch.clone()], &mut seats), cost, pace).await
            {
                // Orphans are left for the full contest below.
                for (eight, first) in seats.chunks(8).zip((start..).step_by(8)) {
                    if eight.first_chunk::<8>().is_none_or(|eight| Some(eight) != tally.owners[first..].first_chunk()) {
                        for (&seat, key) in eight.iter().zip(first..) {
                            if seat != tally.owners[key] && stands[tally.owners[key]] {
                                tally.give(key, seat);
                            }
                        }
                    }
                }
            }
        }
        if orphans.len() >= BATCH / 2 || batch.end == count {
            texts.clear();
            texts.extend(orphans.iter().filter(|_| column.is_none()).map(|&key| keys.list.get(key)));
            let hashes: Vec<u64> =
                column.map_or(Vec::new(), |column| orphans.iter().map(|&key| column.values[key]).collect());
            let (mut best, mut winners) = (vec![0; orphans.len()], vec![NOBODY; orphans.len()]);
            challenge(rule, (&texts, &hashes), &everyone, (&mut best, &mut winners), cost, pace).await;
            for (key, (score, seat)) in orphans.drain(..).zip(best.into_iter().zip(winners)) {
                scores[key] = score;
                tally.give(key, seat);
            }
        }
        pace.tell("Scoring keys", batch.end, count);
        pace.spend(BATCH / 8).await;
    }
    scores
}

/// [`Rendezvous::challenge`], with pauses between challengers. `cost` is that of one score.
async fn challenge(
    rule: &Rendezvous,
    (texts, hashes): (&[&[u8]], &[u64]),
    challengers: &[&Contestant],
    (scores, seats): Leads<'_>,
    cost: usize,
    pace: &Pace,
) -> bool {
    let (each, mut changed) = (scores.len().max(1) * cost, false);
    for some in challengers.chunks(200_000usize.div_ceil(each)) {
        changed |= rule.challenge(texts, hashes, some, (scores, seats));
        pace.spend(some.len() * each).await;
    }
    changed
}
