//! Rendezvous, or highest random weight (HRW), hashing: every server scores the key, and the highest score wins.

use super::mixer::Mixer;
use super::systems::Preset;
use super::{BySeat, Cost, Hash, Lookup, NOBODY, Seat, Server, Setup, Traits};
use crate::pace::Pace;
use std::cell::RefCell;
use std::cmp::Ordering;
use std::rc::Rc;

pub const TRAITS: Traits = Traits { takes: &["hash", "weight", "replicas"], passes_over: true, is_lean: true };

pub async fn build(setup: &Setup<'_>, _: &Pace) -> Rc<Rendezvous> {
    let scoring = if let Preset::Scored(scoring) = setup.preset { *scoring } else { Scoring::Joined };
    Rc::new(Rendezvous::new(setup.servers, setup.hash, scoring))
}

/// How a key and a server make a score.
#[derive(Clone, Copy, Debug)]
pub enum Scoring {
    /// hash(`key:name`). A tie goes to the name that sorts first.
    Joined,
    /// The hash of what the function writes for a key and a name. A tie goes to the name that sorts last.
    Spelled(fn(&[u8], &str, &mut Vec<u8>)),
    /// (hash(key) xor `name`(name)) times a constant, so that keys are hashed only once.
    Mixed { name: fn(&str) -> u64, multiplier: u64 },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Contestant {
    pub seat: Seat,
    pub name: Rc<str>,
    pub weight: f64,
    /// `:name` in zero-padded blocks, which copy faster than a slice of any length.
    suffix: Vec<[u8; BLOCK]>,
}

const BLOCK: usize = 16;

/// A key's best score so far, and who made it.
#[derive(Clone, Copy, Debug)]
pub struct Lead {
    pub score: u64,
    pub seat: Seat,
}

/// The leads of a batch of keys, as two columns.
pub type Leads<'a> = (&'a mut [u64], &'a mut [Seat]);

pub struct Rendezvous {
    hash: &'static Hash,
    pub scoring: Scoring,
    /// The servers that can win, with those that win ties first.
    pub contestants: Vec<Contestant>,
    ranks: BySeat<u16>,
    mixer: Option<Mixer>,
    /// Whether weights differ. If not, scores compare as they are, with no logarithm.
    pub weighted: bool,
    scratch: RefCell<Scratch>,
}

#[derive(Default)]
struct Scratch {
    text: Vec<u8>,
    /// Where each key starts and ends in `text`.
    places: Vec<(usize, usize)>,
    waits: Vec<f64>,
    zeros: Vec<u64>,
    /// The bids that may win, each with its key's place in the batch.
    hopeful: Vec<(u64, usize)>,
}

impl Rendezvous {
    pub fn new(servers: &[Server], hash: &'static Hash, scoring: Scoring) -> Rendezvous {
        let mut by_name = super::by_name(servers);
        if matches!(scoring, Scoring::Spelled(_)) {
            by_name.reverse();
        }
        let able = by_name.iter().map(|&index| &servers[index as usize]).filter(|it| !it.down && it.weight > 0.0);
        let contestants: Vec<Contestant> = able.map(Contestant::new).collect();
        let ranks = BySeat::positions(&mut contestants.iter().map(|it| it.seat));
        let weighted = contestants.array_windows().any(|[a, b]| a.weight != b.weight);
        let mixer = match scoring {
            Scoring::Mixed { name, multiplier } if crate::FULL => {
                Some(Mixer::new(multiplier, contestants.iter().map(|it| (name(&it.name), it.seat)).collect()))
            }
            _ => None,
        };
        Rendezvous { hash, scoring, contestants, ranks, mixer, weighted, scratch: RefCell::default() }
    }

    pub fn contestant(&self, seat: Seat) -> Option<&Contestant> {
        self.contestants.get(usize::from(self.ranks[seat]))
    }

    /// Whether scores made under `other` hold here.
    pub fn scores_like(&self, other: &Rendezvous) -> bool {
        self.hash == other.hash && std::mem::discriminant(&self.scoring) == std::mem::discriminant(&other.scoring)
    }

    /// The text that is hashed for a key and a server, unless the two are hashed apart.
    pub fn spelling(&self, key: &[u8], name: &str) -> Option<Vec<u8>> {
        let mut text = Vec::new();
        match self.scoring {
            Scoring::Joined => text = [key, b":", name.as_bytes()].concat(),
            Scoring::Spelled(spell) => spell(key, name, &mut text),
            Scoring::Mixed { .. } => return None,
        }
        Some(text)
    }

    /// The score that any server, contestant or not, makes for a key.
    pub fn score(&self, key: &[u8], server: &Server) -> u64 {
        self.bid(key, &Contestant::new(server))
    }

    fn bid(&self, key: &[u8], contestant: &Contestant) -> u64 {
        if let (Some(mixer), Scoring::Mixed { name, .. }) = (self.mixer(), self.scoring) {
            return mixer.score(self.hash.of(key), name(&contestant.name));
        }
        let mut score = [0];
        self.challenge(&[key], &[contestant], (&mut score, &mut [NOBODY]), &mut |_| {});
        score[0]
    }

    /// -ln(u) / weight. The shortest wait wins, which is the highest -weight / ln(u).
    #[inline(always)]
    pub fn wait(&self, score: u64, weight: f64) -> f64 {
        -libm::log(self.hash.unit(score)) / weight
    }

    fn winners(&self, keys: &[&[u8]]) -> Vec<Seat> {
        let (mut scores, mut seats) = (vec![0; keys.len()], vec![NOBODY; keys.len()]);
        self.challenge(keys, &self.contestants.iter().collect::<Vec<_>>(), (&mut scores, &mut seats), &mut |_| {});
        seats
    }

    /// What scores keys that are hashed by themselves, once for all servers.
    #[inline(always)]
    pub fn mixer(&self) -> Option<&Mixer> {
        self.mixer.as_ref().filter(|_| crate::FULL)
    }

    /// The best `count` contestants with their scores, best first.
    pub fn leaders(&self, key: &[u8], count: usize) -> Vec<Lead> {
        let mut best: Vec<(f64, Lead)> = Vec::new();
        for contestant in &self.contestants {
            let lead = Lead { score: self.bid(key, contestant), seat: contestant.seat };
            let wait = if self.weighted { self.wait(lead.score, contestant.weight) } else { 0.0 };
            let ahead = |other: &(f64, Lead)| other.0.total_cmp(&wait).then(self.precedence(other.1, lead)).is_lt();
            best.insert(best.partition_point(ahead), (wait, lead));
            best.truncate(count);
        }
        best.into_iter().map(|(_, lead)| lead).collect()
    }

    #[inline(always)]
    fn precedence(&self, a: Lead, b: Lead) -> Ordering {
        b.score.cmp(&a.score).then_with(|| self.ranks[a.seat].cmp(&self.ranks[b.seat]))
    }

    /// Lets each challenger try to take the lead for a batch of keys. `won` hears of each lead that changes hands. Where
    /// there is a [`Rendezvous::mixer`], that does this instead.
    pub fn challenge(
        &self,
        keys: &[&[u8]],
        challengers: &[&Contestant],
        (scores, seats): Leads,
        won: &mut dyn FnMut(usize),
    ) {
        let Scratch { text, places, waits, zeros, hopeful } = &mut *self.scratch.borrow_mut();
        if let Scoring::Joined = self.scoring {
            let room = challengers.iter().map(|it| it.suffix.len() * BLOCK).max().unwrap_or(0);
            lay_out(keys, room, text, places);
        }
        waits.clear();
        if self.weighted {
            let wait = |(&score, &seat): (&u64, &Seat)| {
                self.contestant(seat).map_or(f64::INFINITY, |holder| self.wait(score, holder.weight))
            };
            waits.extend(scores.iter().zip(&*seats).map(wait));
            zeros.resize(scores.len(), 0);
        }
        hopeful.resize(scores.len().max(hopeful.len()), (0, 0));
        for challenger in challengers {
            // With weights, a lower score can win too.
            let sieve = Sieve { bars: if self.weighted { zeros } else { scores }, hopeful };
            let count = match self.scoring {
                Scoring::Joined => {
                    // Writing every name before hashing any keeps the hash from waiting on the write.
                    append(&challenger.suffix, places, text);
                    let (extra, hash, text) = (challenger.name.len() + 1, self.hash, &text[..]);
                    sieve.sift(
                        places,
                        #[inline(always)]
                        move |&(start, end)| hash.of_inlined(&text[start..end + extra]),
                    )
                }
                Scoring::Spelled(spell) if crate::FULL => sieve.sift(keys, |key| {
                    text.clear();
                    spell(key, &challenger.name, text);
                    self.hash.of(text)
                }),
                _ => 0,
            };
            for &(score, index) in &hopeful[..count] {
                let (bid, lead) =
                    (Lead { score, seat: challenger.seat }, Lead { score: scores[index], seat: seats[index] });
                if self.beats(bid, challenger.weight, lead, waits.get_mut(index)) {
                    (scores[index], seats[index]) = (score, challenger.seat);
                    won(index);
                }
            }
        }
    }

    /// With weights, `shortest` is the leader's wait, which a winning bid replaces.
    fn beats(&self, bid: Lead, weight: f64, lead: Lead, shortest: Option<&mut f64>) -> bool {
        let Some(shortest) = shortest else { return lead.seat == NOBODY || self.precedence(bid, lead).is_lt() };
        // -ln(u) is at least 1 - u, which rules out most bids without a logarithm.
        if (1.0 - self.hash.unit(bid.score)) * 0.999 / weight > *shortest {
            return false;
        }
        let wait = self.wait(bid.score, weight);
        let wins = lead.seat == NOBODY || wait.total_cmp(shortest).then_with(|| self.precedence(bid, lead)).is_lt();
        *shortest = if wins { wait } else { *shortest };
        wins
    }
}

/// Picks out the few bids that reach their key's bar.
struct Sieve<'a> {
    bars: &'a [u64],
    hopeful: &'a mut [(u64, usize)],
}

impl Sieve<'_> {
    /// Returns how many are hopeful. It is kept apart so that its loop has the registers to itself.
    #[inline(never)]
    fn sift<T>(self, keys: &[T], mut bid: impl FnMut(&T) -> u64) -> usize {
        let mut count = 0;
        for (index, (key, &bar)) in keys.iter().zip(self.bars).enumerate() {
            let score = bid(key);
            if score >= bar {
                self.hopeful[count] = (score, index);
                count += 1;
            }
        }
        count
    }
}

impl Contestant {
    fn new(server: &Server) -> Contestant {
        let mut text = [b":", server.name.as_bytes()].concat();
        text.resize(text.len().next_multiple_of(BLOCK), 0);
        Contestant {
            seat: server.seat,
            name: server.name.clone(),
            weight: server.weight,
            suffix: text.as_chunks().0.to_vec(),
        }
    }
}

#[inline(always)]
fn put<const N: usize>(block: &[u8; N], text: &mut [u8], at: usize) {
    if let Some(room) = text[at..].first_chunk_mut() {
        *room = *block;
    }
}

/// Writes a suffix after each key.
#[inline(never)]
fn append(suffix: &[[u8; BLOCK]], places: &[(usize, usize)], text: &mut [u8]) {
    for (block, offset) in suffix.iter().zip((0..).step_by(BLOCK)) {
        places.iter().for_each(|(_, end)| put(block, text, end + offset));
    }
}

/// Copies the keys into `text`, each with `room` after it for a server's name.
#[inline(never)]
fn lay_out(keys: &[&[u8]], room: usize, text: &mut Vec<u8>, places: &mut Vec<(usize, usize)>) {
    let needed = keys.iter().map(|key| key.len() + room).sum();
    text.resize(text.len().max(needed), 0);
    places.clear();
    let mut start = 0;
    for key in keys {
        let end = start + key.len();
        // A call to copy any length costs more than the hash, so short keys go as two overlapping blocks.
        match (key.first_chunk::<8>(), key.last_chunk::<8>(), key.first_chunk::<16>(), key.last_chunk::<16>()) {
            (Some(head), Some(tail), None, _) => {
                put(head, text, start);
                put(tail, text, end - 8);
            }
            (_, _, Some(head), Some(tail)) if key.len() <= 32 => {
                put(head, text, start);
                put(tail, text, end - 16);
            }
            _ => text[start..end].copy_from_slice(key),
        }
        places.push((start, end));
        start = end + room;
    }
}

impl Lookup for Rendezvous {
    fn hash(&self) -> &'static Hash {
        self.hash
    }

    fn cost(&self) -> Cost {
        let count = self.contestants.len();
        let hashes = if self.mixer().is_some() { 1 } else { count };
        Cost { hashes, steps: (count.saturating_sub(1) as f64, "comparison"), entries: (count, "server") }
    }

    fn by_hash(&self) -> bool {
        false
    }

    fn owner(&self, key: &[u8]) -> Seat {
        self.mixer().map_or_else(|| self.winners(&[key])[0], |mixer| mixer.winner(self.hash.of(key)))
    }

    fn owner_each(&self, keys: &[&[u8]], owners: &mut Vec<Seat>) {
        match self.mixer() {
            Some(_) => owners.extend(keys.iter().map(|key| self.owner(key))),
            None => owners.extend(self.winners(keys)),
        }
    }

    fn copies(&self, key: &[u8], replicas: usize) -> Vec<Seat> {
        self.leaders(key, replicas + 1).iter().map(|lead| lead.seat).collect()
    }
}
