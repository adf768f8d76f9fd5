//! A server, and the seat that is its identity.

use super::slots::SlotSet;
use std::ops::{Index, IndexMut};
use std::rc::Rc;

/// A server's identity, which it keeps through renames and other servers' comings and goings. Owners are compared by
/// seat, never by list position, and colours follow seats.
pub type Seat = u16;

/// Room for the most servers twice over, since one step can replace them all.
const SEATS: usize = 4096;

/// The owner of a key that has none.
pub const NOBODY: Seat = SEATS as Seat - 1;

#[derive(Clone, Debug, PartialEq)]
pub struct Server {
    pub name: Rc<str>,
    pub seat: Seat,
    pub weight: f64,
    pub down: bool,
    /// Read replicas in this shard, where it differs from the scenario's.
    pub replicas: Option<u32>,
    pub slots: Option<SlotSet>,
    /// Positions that the server was given rather than hashed to, as decimal text.
    pub tokens: Option<Rc<[Box<str>]>>,
}

impl Server {
    pub fn named(name: &str) -> Server {
        Server { name: name.into(), seat: NOBODY, weight: 1.0, down: false, replicas: None, slots: None, tokens: None }
    }
}

/// A, B, ... Z, AA, AB, ...
pub fn letter_name(index: usize) -> String {
    let last = char::from(b'A' + (index % 26) as u8);
    match index / 26 {
        0 => last.into(),
        more => format!("{}{last}", letter_name(more - 1)),
    }
}

/// The servers' positions, in order of their names.
pub fn by_name(servers: &[Server]) -> Vec<u32> {
    crate::order::sorted(servers.len(), &|a, b| servers[a].name.cmp(&servers[b].name))
}

/// Each weight as a fraction of their sum; all 0 if they all are.
pub fn weight_shares(weights: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut shares: Vec<f64> = weights.collect();
    if shares.iter().sum::<f64>().is_infinite() {
        shares.iter_mut().for_each(|weight| *weight /= SEATS as f64);
    }
    let total: f64 = shares.iter().sum();
    shares.iter_mut().filter(|weight| **weight > 0.0).for_each(|weight| *weight /= total);
    shares
}

/// A value for every seat, [`NOBODY`] included.
#[derive(Clone, Debug, PartialEq)]
pub struct BySeat<T>(Box<[T; SEATS]>);

impl<T: Copy> BySeat<T> {
    pub fn filled(value: T) -> Self {
        BySeat(Box::new([value; SEATS]))
    }
}

impl BySeat<u16> {
    /// Where each seat comes in a list, or 65535.
    pub fn positions(seats: &mut dyn Iterator<Item = Seat>) -> Self {
        let mut positions = BySeat::filled(u16::MAX);
        seats.zip(0..).for_each(|(seat, position)| positions[seat] = position);
        positions
    }
}

impl<T: Copy + Default> Default for BySeat<T> {
    fn default() -> Self {
        Self::filled(T::default())
    }
}

impl<T> Index<Seat> for BySeat<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, seat: Seat) -> &T {
        // The remainder changes nothing, and spares the hot loops a bounds check.
        &self.0[usize::from(seat) % SEATS]
    }
}

impl<T> IndexMut<Seat> for BySeat<T> {
    #[inline(always)]
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self.0[usize::from(seat) % SEATS]
    }
}
