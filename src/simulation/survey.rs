//! Questions that views ask of a placement as a whole: its hot keys, the reach of suffixes, and a network split.

use super::look::Quantity;
use super::placed::Placed;
use crate::models::network_split::{self, Outcome};
use crate::models::settings::{CUT_OFF, PREFER};
use crate::pace::Pace;
use crate::placement::BySeat;

/// Keeps the `most` heaviest of some items, heaviest first.
pub(super) fn keep_heaviest<T>(best: &mut Vec<(T, f64)>, most: usize, item: T, weight: f64) {
    if best.len() < most || best.last().is_some_and(|last| weight > last.1) {
        best.insert(best.partition_point(|other| other.1 >= weight), (item, weight));
        best.truncate(most);
    }
}

impl Placed {
    #[inline(always)]
    pub fn amount(&self, key: usize, quantity: Quantity) -> f64 {
        match quantity {
            Quantity::Keys => 1.0,
            Quantity::Bytes => self.demand.bytes(key),
            Quantity::Traffic => self.demand.share(key) * self.demand.rate(),
        }
    }

    /// The keys that get more than twice an even share of the requests, and of those the `most` that get most.
    pub async fn hot_keys(&self, most: usize, pace: &Pace) -> Vec<(usize, f64)> {
        let (mut best, even) = (Vec::new(), 1.0 / self.key_count() as f64);
        pace.each("Finding hot keys", self.key_count(), 1, &mut |batch| {
            batch.for_each(|key| keep_heaviest(&mut best, most, key, self.demand.share(key)))
        })
        .await;
        best.retain(|hot| hot.1 > 2.0 * even || self.key_count() <= most);
        best
    }

    /// How many servers the suffixes of the first key land on.
    pub fn covered(&self) -> usize {
        let mut seen = BySeat::<bool>::default();
        self.tally
            .owners
            .iter()
            .take(self.keys.suffixes)
            .filter(|&&seat| !std::mem::replace(&mut seen[seat], true))
            .count()
    }

    /// How many that would be on average, on equal servers.
    pub fn expected_cover(&self) -> f64 {
        let servers = self.members.len().max(1) as f64;
        servers * (1.0 - libm::pow(1.0 - 1.0 / servers, self.keys.suffixes as f64))
    }

    /// How many servers are cut off: the last ones in the list.
    pub fn cut_off(&self) -> usize {
        (self.state.settings.model.number(&CUT_OFF) as usize).min(self.members.len())
    }

    /// What each side of a network split accepts, judged on at most 20,000 keys spread evenly through the list.
    pub fn network_split(&self) -> Outcome {
        let first_cut = self.members.len() - self.cut_off();
        let sample = (2_000_000
            / (self.rule.cost().hashes + self.members.len() / 8 + 20)
            / (self.state.settings.replicas as usize + 1))
            .clamp(20, 20_000);
        let sides = |key: usize| {
            let copies = self.copies(self.keys.list.get(key));
            let cut = copies.iter().filter(|&&seat| usize::from(self.position(seat)) >= first_cut).count();
            [copies.len() - cut, cut]
        };
        let copies: Vec<[usize; 2]> =
            (0..self.key_count()).step_by(self.key_count().div_ceil(sample).max(1)).map(sides).collect();
        network_split::outcome(&copies, self.state.settings.model.text(&PREFER) == "consistency")
    }
}
