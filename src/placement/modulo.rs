//! hash(key) mod n.

use super::systems::{Preset, nginx};
use super::{BySeat, Cost, Hash, Lookup, NOBODY, Seat, Server, Setup, Traits};
use crate::pace::Pace;
use std::rc::Rc;

pub const TRAITS: Traits = Traits { takes: &["hash"], passes_over: false, is_lean: true };

pub async fn build(setup: &Setup<'_>, _: &Pace) -> Rc<Modulo> {
    Rc::new(match setup.preset {
        Preset::Retrying if crate::FULL => nginx::plain(setup.servers),
        _ => Modulo::over(setup.servers.iter().map(|server| server.seat).collect(), setup.hash),
    })
}

pub struct Modulo {
    hash: &'static Hash,
    /// The owner of each remainder.
    cells: Vec<Seat>,
    retries: Option<Retries>,
}

/// How keys get past servers that are down.
struct Retries {
    down: BySeat<bool>,
    /// What is added to the hash on each retry.
    again: fn(&[u8], u32) -> u64,
}

const MOST_RETRIES: u32 = 20;

impl Modulo {
    pub fn over(cells: Vec<Seat>, hash: &'static Hash) -> Modulo {
        Modulo { hash, cells, retries: None }
    }

    pub fn retrying(self, servers: &[Server], again: fn(&[u8], u32) -> u64) -> Modulo {
        let mut down = BySeat::default();
        servers.iter().for_each(|server| down[server.seat] = server.down);
        Modulo { retries: servers.iter().any(|server| server.down).then_some(Retries { down, again }), ..self }
    }

    /// The hash that decides a key's owner, and how many retries it took. Nothing, if they ran out.
    pub fn last_try(&self, key: &[u8]) -> Option<(u64, u32)> {
        let (mut hash, mut tries) = (self.hash.of(key), 0);
        while let Some(retries) = self.retries.as_ref().filter(|retries| retries.down[self.at(hash)]) {
            tries = Some(tries + 1).filter(|&tries| tries <= MOST_RETRIES)?;
            hash += (retries.again)(key, tries);
        }
        Some((hash, tries))
    }

    pub fn cells(&self) -> &[Seat] {
        &self.cells
    }

    #[inline(always)]
    pub fn remainder(&self, hash: u64) -> Option<usize> {
        hash.checked_rem(self.cells.len() as u64).map(|remainder| remainder as usize)
    }
}

impl Lookup for Modulo {
    fn hash(&self) -> &'static Hash {
        self.hash
    }

    fn cost(&self) -> Cost {
        Cost { hashes: 1, steps: (1.0, "division"), entries: (self.cells.len(), "server") }
    }

    #[inline(always)]
    fn at(&self, hash: u64) -> Seat {
        self.remainder(hash).map_or(NOBODY, |cell| self.cells[cell])
    }

    fn by_hash(&self) -> bool {
        self.retries.is_none()
    }

    #[inline(always)]
    fn owner(&self, key: &[u8]) -> Seat {
        match self.retries {
            None => self.at(self.hash.of_inlined(key)),
            Some(_) => self.last_try(key).map_or(NOBODY, |(hash, _)| self.at(hash)),
        }
    }

    fn shares(&self) -> Option<BySeat<f64>> {
        self.by_hash().then_some(())?;
        let mut shares = BySeat::default();
        // The first few cells get one hash value more than the rest.
        let count = self.cells.len().max(1) as u64;
        let (each, last_larger) = (self.hash.max() / count, self.hash.max() % count);
        let [smaller, larger] = [0.0, 1.0].map(|extra| (each as f64 + extra) / self.hash.space());
        for (cell, &seat) in (0..).zip(&self.cells) {
            shares[seat] += if cell <= last_larger { larger } else { smaller };
        }
        Some(shares)
    }
}
