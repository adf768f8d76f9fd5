//! Maglev hashing (Eisenbud and others, 2016), with the table filled as Envoy fills it.

use super::modulo::Modulo;
use super::{BySeat, Cost, Hash, Lookup, NOBODY, Seat, Server, Setup, Traits, weight_shares};
use crate::pace::Pace;
use std::rc::Rc;
use xxhash_rust::xxh64::xxh64;

pub const TRAITS: Traits = Traits { takes: &["hash", "tableSize", "weight"], passes_over: true, is_lean: false };

pub async fn build(setup: &Setup<'_>, pace: &Pace) -> Rc<Maglev> {
    Rc::new(Maglev::new(setup.servers, setup.hash, setup.table_size, pace).await)
}

/// One server's order of preference for the cells: `offset`, then every `skip`th, wrapping.
#[derive(Clone, Copy, Debug)]
pub struct Claimant {
    pub seat: Seat,
    pub offset: usize,
    pub skip: usize,
    /// Its fraction of the total weight.
    pub share: f64,
}

pub struct Maglev {
    table: Modulo,
    /// In the order in which they take turns.
    pub claimants: Vec<Claimant>,
    /// For each cell, how many were claimed before it.
    pub turns: Vec<u32>,
}

impl Maglev {
    /// `size` must be prime, so that every skip visits every cell.
    pub async fn new(servers: &[Server], hash: &'static Hash, size: usize, pace: &Pace) -> Maglev {
        let shares = weight_shares(servers.iter().map(|server| if server.down { 0.0 } else { server.weight }));
        let by_name = super::by_name(servers);
        let claimants = by_name.iter().map(|&index| (&servers[index as usize], shares[index as usize]));
        let claimants = claimants.filter(|(_, share)| *share > 0.0).map(|(server, share)| Claimant {
            seat: server.seat,
            offset: (xxh64(server.name.as_bytes(), 0) % size as u64) as usize,
            skip: (xxh64(server.name.as_bytes(), 1) % (size as u64 - 1)) as usize + 1,
            share,
        });
        Maglev::fill(claimants.collect(), hash, size, pace).await
    }

    pub async fn fill(claimants: Vec<Claimant>, hash: &'static Hash, size: usize, pace: &Pace) -> Maglev {
        let (mut cells, mut turns) = (vec![NOBODY; size], vec![0; size]);
        let heaviest = claimants.iter().fold(0.0, |most, claimant| claimant.share.max(most));
        let mut cursors: Vec<(usize, f64)> = claimants.iter().map(|claimant| (claimant.offset, 0.0)).collect();
        let (mut claimed, mut round) = (0, 0.0);
        while claimed < size && !claimants.is_empty() {
            round += 1.0;
            let mut work = claimants.len();
            for (claimant, (cell, threshold)) in claimants.iter().zip(&mut cursors) {
                // A lighter server sits some rounds out.
                if round * claimant.share < *threshold || claimed == size {
                    continue;
                }
                *threshold += heaviest;
                while cells[*cell] != NOBODY {
                    *cell += claimant.skip;
                    *cell -= if *cell >= size { size } else { 0 };
                    work += 1;
                }
                (cells[*cell], turns[*cell]) = (claimant.seat, claimed as u32);
                claimed += 1;
            }
            pace.tell("Filling the table", claimed, size);
            pace.spend(work).await;
        }
        Maglev { table: Modulo::over(cells, hash), claimants, turns }
    }

    pub fn cells(&self) -> &[Seat] {
        self.table.cells()
    }

    pub fn cell(&self, hash: u64) -> usize {
        self.table.remainder(hash).unwrap_or(0)
    }
}

impl Lookup for Maglev {
    fn hash(&self) -> &'static Hash {
        self.table.hash()
    }

    fn cost(&self) -> Cost {
        Cost { hashes: 1, steps: (1.0, "table read"), entries: (self.turns.len(), "cell") }
    }

    #[inline(always)]
    fn at(&self, hash: u64) -> Seat {
        self.table.at(hash)
    }

    fn shares(&self) -> Option<BySeat<f64>> {
        self.table.shares()
    }
}

pub fn is_prime(number: u32) -> bool {
    number >= 2 && (2..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor))
}
