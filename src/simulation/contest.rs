//! Rendezvous for all keys. A new server costs one score a key, and a departure costs a full contest only for the keys
//! that it held.

use super::key_list::KeyList;
use super::key_set::Column;
use super::placed::{Placed, Tally};
use crate::pace::{Pace, apart};
use crate::placement::mixer::Mixer;
use crate::placement::rendezvous::{Contestant, Leads, Rendezvous};
use crate::placement::{BySeat, NOBODY, Rule, Seat};
use std::ops::Range;
use wide::u16x8;

/// Small enough that a batch's text stays in the processor's nearest cache.
const BATCH: usize = 512;

/// Brings `tally` up to date. Returns the winning scores, unless they are quicker to make again than to keep.
pub async fn run(
    rule: &Rendezvous,
    keys: &KeyList,
    column: Option<&Column>,
    earlier: Option<&Placed>,
    tally: &mut Tally,
    pace: &Pace,
) -> Vec<u64> {
    let earlier = earlier.and_then(|placed| match &placed.rule {
        Rule::Rendezvous(old) if old.scores_like(rule) => Some((&**old, &placed.scores[..])),
        _ => None,
    });
    let field = Field::new(rule, earlier.map(|(old, _)| old), tally);
    match rule.mixer().zip(column) {
        Some((mixer, column)) => {
            apart(of_hashes(mixer, &field, &column.values, tally, pace)).await;
            Vec::new()
        }
        None => of_texts(rule, &field, keys, earlier.map(|(_, scores)| scores), tally, pace).await,
    }
}

/// How the contestants have changed.
struct Field<'a> {
    everyone: Vec<&'a Contestant>,
    /// An unchanged server that held a key has already beaten every other unchanged one.
    stands: BySeat<bool>,
    /// Those that must challenge the standing owners, if there are any such owners.
    newcomers: Vec<&'a Contestant>,
    /// The lowest and the highest seat that holds keys and doesn't stand. Their keys are orphans.
    fallen: Option<(Seat, Seat)>,
}

impl<'a> Field<'a> {
    fn new(rule: &'a Rendezvous, old: Option<&Rendezvous>, tally: &Tally) -> Field<'a> {
        let everyone: Vec<&Contestant> = rule.contestants.iter().collect();
        let mut stands = BySeat::default();
        everyone.iter().for_each(|&it| stands[it.seat] = old.is_some_and(|old| old.contestant(it.seat) == Some(it)));
        let any_stands = everyone.iter().any(|it| stands[it.seat] && tally.counts[it.seat] > 0);
        let newcomers = everyone.iter().copied().filter(|it| any_stands && !stands[it.seat]).collect();
        let is_fallen = |&seat: &Seat| tally.counts[seat] > 0 && !stands[seat];
        let fallen = (0..=NOBODY).find(is_fallen).zip((0..=NOBODY).rfind(is_fallen));
        Field { everyone, stands, newcomers, fallen }
    }

    /// Appends the orphans in a batch, passing over the other keys eight at a time.
    #[inline(never)]
    fn find_orphans(&self, tally: &Tally, batch: Range<usize>, orphans: &mut Vec<usize>) {
        let Some((lowest, highest)) = self.fallen else { return };
        let mut check = |key: usize| orphans.extend((!self.stands[tally.owners[key]]).then_some(key));
        let blocks = if crate::FULL { tally.owners[batch.clone()].as_chunks::<8>().0 } else { &[] };
        for (block, first) in blocks.iter().zip((batch.start..).step_by(8)) {
            let beyond = (u16x8::from(*block) - u16x8::splat(lowest)).saturating_sub(u16x8::splat(highest - lowest));
            ones(beyond.simd_eq(u16x8::splat(0)).to_bitmask().into()).for_each(|lane| check(first + lane));
        }
        batch.skip(blocks.len() * 8).for_each(check);
    }

    /// Hands a key to the newcomer that won it. An orphan is left for its full contest.
    fn award(&self, tally: &mut Tally, key: usize, winner: Seat) {
        if self.stands[tally.owners[key]] {
            tally.give(key, winner);
        }
    }
}

/// The positions of the bits that are set.
#[inline(always)]
fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

fn batches(count: usize, size: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).step_by(size).map(move |start| start..count.min(start + size))
}

async fn of_hashes(mixer: &Mixer, field: &Field<'_>, hashes: &[u64], tally: &mut Tally, pace: &Pace) {
    let (newcomers, mut orphans) = (mixer.among(field.newcomers.iter().map(|it| it.seat)), Vec::new());
    for batch in batches(hashes.len(), 4 * BATCH) {
        field.find_orphans(tally, batch.clone(), &mut orphans);
        for first in batch.clone().step_by(64).take_while(|_| !field.newcomers.is_empty()) {
            let some = &hashes[first..batch.end.min(first + 64)];
            let challenge = |bits, it: &&Contestant| bits | mixer.outscored(some, &tally.owners[first..], it.seat);
            for index in ones(field.newcomers.iter().fold(0, challenge)) {
                field.award(tally, first + index, newcomers.winner(some[index]));
            }
        }
        // Fetched together, since each is a wait for memory.
        let fetched: Vec<u64> = orphans.iter().map(|&key| hashes[key]).collect();
        orphans.drain(..).zip(&fetched).for_each(|(key, &hash)| tally.give(key, mixer.winner(hash)));
        pace.tell("Scoring keys", batch.end, hashes.len());
        pace.spend((batch.len() * (1 + field.newcomers.len()) + fetched.len() * field.everyone.len()) / 8).await;
    }
}

async fn of_texts(
    rule: &Rendezvous,
    field: &Field<'_>,
    keys: &KeyList,
    earlier: Option<&[u64]>,
    tally: &mut Tally,
    pace: &Pace,
) -> Vec<u64> {
    let mut scores = Vec::with_capacity(keys.count());
    let (mut texts, mut won, mut orphans) = (Vec::new(), Vec::new(), Vec::new());
    for batch in batches(keys.count(), BATCH) {
        // Copied a batch at a time, so that they are still in the cache when they are challenged.
        scores.extend_from_slice(earlier.map_or(&[0; BATCH][..batch.len()], |scores| &scores[batch.clone()]));
        field.find_orphans(tally, batch.clone(), &mut orphans);
        if !field.newcomers.is_empty() {
            texts.clear();
            texts.extend(keys.range(batch.clone()));
            let mut leaders = tally.owners[batch.clone()].to_vec();
            let leads = (&mut scores[batch.clone()], &mut leaders[..]);
            challenge(rule, (&texts, keys.cost()), &field.newcomers, leads, &mut |index| won.push(index), pace).await;
            won.drain(..).for_each(|index| field.award(tally, batch.start + index, leaders[index]));
        }
        if orphans.len() >= BATCH / 2 || batch.end == keys.count() {
            texts.clear();
            texts.extend(orphans.iter().map(|&key| keys.get(key)));
            let (mut best, mut winners) = (vec![0; orphans.len()], vec![NOBODY; orphans.len()]);
            challenge(rule, (&texts, keys.cost()), &field.everyone, (&mut best, &mut winners), &mut |_| {}, pace).await;
            for (key, (score, seat)) in orphans.drain(..).zip(best.into_iter().zip(winners)) {
                scores[key] = score;
                tally.give(key, seat);
            }
        }
        pace.tell("Scoring keys", batch.end, keys.count());
        pace.spend(BATCH / 8).await;
    }
    scores
}

/// [`Rendezvous::challenge`], with pauses between challengers. `cost` is that of one score.
async fn challenge(
    rule: &Rendezvous,
    (texts, cost): (&[&[u8]], usize),
    challengers: &[&Contestant],
    (scores, seats): Leads<'_>,
    won: &mut dyn FnMut(usize),
    pace: &Pace,
) {
    let each = scores.len().max(1) * cost;
    for some in challengers.chunks(200_000usize.div_ceil(each)) {
        rule.challenge(texts, some, (scores, seats), won);
        pace.spend(some.len() * each).await;
    }
}
