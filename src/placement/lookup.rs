//! What every algorithm is given, and what it offers.

use super::ranges::Cuts;
use super::slots::SlotTable;
use super::spans::Spans;
use super::systems::Preset;
use super::{BySeat, Hash, NOBODY, Rule, Seat, Server};
use std::rc::Rc;

/// What holds of an algorithm, whatever its servers.
pub struct Traits {
    /// Which of the optional fields and steps have an effect under it, as [`super::systems::System::takes`] does.
    pub takes: &'static [&'static str],
    /// Whether the keys of a server that is down go to another, rather than being unavailable.
    pub passes_over: bool,
    /// Whether the lean build has it.
    pub is_lean: bool,
}

impl Traits {
    /// Whether this build has the algorithm. A scenario that asks for one that it lacks is refused long before a lookup.
    pub const fn is_built(&self) -> bool {
        crate::FULL || self.is_lean
    }
}

/// All that an algorithm can be built from.
pub struct Setup<'a> {
    pub servers: &'a [Server],
    pub hash: &'static Hash,
    pub preset: &'static Preset,
    pub vnodes: u32,
    pub table_size: usize,
    pub kept: Kept<'a>,
    /// A rule whose work may be used again.
    pub earlier: Option<&'a Rule>,
}

/// The map that history has left, for the algorithms that keep one rather than compute it.
pub enum Kept<'a> {
    Nothing,
    Slots(&'a Rc<SlotTable>),
    Cuts(&'a Cuts),
}

/// What the textbook form of an algorithm costs a client.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cost {
    pub hashes: usize,
    /// The mean number of further steps in a lookup, and what one is called.
    pub steps: (f64, &'static str),
    /// The entries that a client holds, and what one is called.
    pub entries: (usize, &'static str),
}

/// An algorithm, set up for one list of servers.
pub trait Lookup {
    fn hash(&self) -> &'static Hash;

    fn cost(&self) -> Cost;

    /// Whether a key's hash alone decides its owner. If not, [`Lookup::at`] is never asked.
    fn by_hash(&self) -> bool {
        true
    }

    /// The owner of a hash value.
    fn at(&self, _hash: u64) -> Seat {
        NOBODY
    }

    #[inline(always)]
    fn owner(&self, key: &[u8]) -> Seat {
        self.at(self.hash().of_inlined(key))
    }

    /// Appends the owner of each key.
    fn owner_each(&self, keys: &[&[u8]], owners: &mut Vec<Seat>) {
        if crate::FULL {
            super::batch::map(
                keys,
                owners,
                #[inline(always)]
                |key| self.owner(key),
            );
        }
    }

    /// [`Lookup::at`] for a column, which pays for one dynamic call instead of millions.
    fn at_each(&self, hashes: &[u64], owners: &mut [Seat]) {
        owners.iter_mut().zip(hashes).for_each(|(owner, &hash)| *owner = self.at(hash));
    }

    /// The owner, then up to `replicas` more servers.
    fn copies(&self, key: &[u8], _replicas: usize) -> Vec<Seat> {
        Some(self.owner(key)).filter(|&seat| seat != NOBODY).into_iter().collect()
    }

    /// The hash space cut into runs with one owner each, if that is how the algorithm works. A step then looks only
    /// at the keys in runs that changed hands.
    fn spans(&self) -> Option<&Spans> {
        None
    }

    /// Each server's exact fraction of the hash space, where one is defined.
    fn shares(&self) -> Option<BySeat<f64>> {
        self.spans().map(Spans::shares)
    }
}
