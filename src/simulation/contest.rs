//! Rendezvous for all keys. Each key's winning score is kept, so a new server costs one score a key, and a departure
//! costs a full contest only for the keys that it held.

use super::key_set::{Column, KeySet};
use super::placed::{Placed, Tally};
use crate::pace::Pace;
use crate::placement::rendezvous::{Contestant, Leads, Rendezvous};
use crate::placement::{BySeat, NOBODY, Rule, Seat};
use std::ops::RangeInclusive;
use wide::u16x8;

/// Small enough that a batch's text stays in the processor's nearest cache.
const BATCH: usize = 512;

/// Brings `tally` up to date. Returns the winning scores, unless they can be had again from `column`.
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
    let column = column.filter(|_| crate::FULL);
    let mut scores = Vec::with_capacity(if column.is_some() { 0 } else { keys.list.count() });
    // An unchanged server that held a key has already beaten every other unchanged one.
    let mut stands = BySeat::default();
    for contestant in &rule.contestants {
        stands[contestant.seat] = earlier.is_some_and(|(old, _)| old.contestant(contestant.seat) == Some(contestant));
    }
    let everyone: Vec<&Contestant> = rule.contestants.iter().collect();
    let newcomers: Vec<&Contestant> = everyone.iter().copied().filter(|it| !stands[it.seat]).collect();
    let count = keys.list.count();
    let is_fallen = |&seat: &Seat| tally.counts[seat] > 0 && !stands[seat];
    let fallen =
        (0..=NOBODY).find(is_fallen).zip((0..=NOBODY).rfind(is_fallen)).map(|(lowest, highest)| lowest..=highest);
    let any_stands = everyone.iter().any(|it| stands[it.seat] && tally.counts[it.seat] > 0);
    let cost = if column.is_some() { 1 } else { keys.list.cost() };
    let (mut texts, mut seats, mut orphans) = (Vec::new(), Vec::<Seat>::new(), Vec::new());
    let (mut rescored, mut won) = (Vec::new(), Vec::new());
    for start in (0..count).step_by(BATCH) {
        let batch = start..count.min(start + BATCH);
        if column.is_none() {
            // Copied a batch at a time, so that they are still in the cache when they are challenged.
            scores.extend_from_slice(earlier.map_or(&[0; BATCH][..batch.len()], |(_, scores)| &scores[batch.clone()]));
        }
        if let Some(fallen) = &fallen {
            find_orphans(&tally.owners[batch.clone()], start, fallen, &stands, &mut orphans);
        }
        if any_stands && !newcomers.is_empty() {
            texts.clear();
            texts.extend(keys.list.range(if column.is_some() { 0..0 } else { batch.clone() }));
            seats.clear();
            seats.extend_from_slice(&tally.owners[batch.clone()]);
            let hashes = column.map_or(&[][..], |column| &column.values[batch.clone()]);
            rescored.clear();
            rule.rescore(hashes, &seats, &mut rescored);
            let best = if column.is_some() { &mut rescored[..] } else { &mut scores[batch.clone()] };
            challenge(rule, (&texts, hashes), &newcomers, (best, &mut seats), &mut |index| won.push(index), cost, pace)
                .await;
            for index in won.drain(..) {
                // Orphans are left for the full contest below.
                if stands[tally.owners[start + index]] {
                    tally.give(start + index, seats[index]);
                }
            }
        }
        if orphans.len() >= BATCH / 2 || batch.end == count {
            texts.clear();
            texts.extend(orphans.iter().filter(|_| column.is_none()).map(|&key| keys.list.get(key)));
            let hashes: Vec<u64> =
                column.map_or(Vec::new(), |column| orphans.iter().map(|&key| column.values[key]).collect());
            let (mut best, mut winners) = (vec![0; orphans.len()], vec![NOBODY; orphans.len()]);
            challenge(rule, (&texts, &hashes), &everyone, (&mut best, &mut winners), &mut |_| {}, cost, pace).await;
            for (key, (score, seat)) in orphans.drain(..).zip(best.into_iter().zip(winners)) {
                scores.get_mut(key).into_iter().for_each(|kept| *kept = score);
                tally.give(key, seat);
            }
        }
        pace.tell("Scoring keys", batch.end, count);
        pace.spend(BATCH / 8).await;
    }
    scores
}

/// Adds the keys, counted from `first`, whose owners no longer stand. All such owners are in `fallen`.
#[inline(never)]
fn find_orphans(
    owners: &[Seat],
    first: usize,
    fallen: &RangeInclusive<Seat>,
    stands: &BySeat<bool>,
    orphans: &mut Vec<usize>,
) {
    let (lowest, width) = (*fallen.start(), fallen.end() - fallen.start());
    let mut check = |owners: &[Seat], first: usize| {
        orphans.extend(owners.iter().zip(first..).filter(|(seat, _)| !stands[**seat]).map(|(_, key)| key));
    };
    let (blocks, rest) = owners.as_chunks::<8>();
    for (block, first) in blocks.iter().zip((first..).step_by(8)) {
        let mut suspects = (u16x8::from(*block) - u16x8::splat(lowest))
            .saturating_sub(u16x8::splat(width))
            .simd_eq(u16x8::splat(0))
            .to_bitmask();
        while suspects != 0 {
            let lane = suspects.trailing_zeros() as usize;
            check(&block[lane..=lane], first + lane);
            suspects &= suspects - 1;
        }
    }
    check(rest, first + owners.len() - rest.len());
}

/// [`Rendezvous::challenge`], with pauses between challengers. `cost` is that of one score.
async fn challenge(
    rule: &Rendezvous,
    (texts, hashes): (&[&[u8]], &[u64]),
    challengers: &[&Contestant],
    (scores, seats): Leads<'_>,
    won: &mut dyn FnMut(usize),
    cost: usize,
    pace: &Pace,
) {
    let each = scores.len().max(1) * cost;
    for some in challengers.chunks(200_000usize.div_ceil(each)) {
        rule.challenge(texts, hashes, some, (scores, seats), won);
        pace.spend(some.len() * each).await;
    }
}
