//! Keys, bytes or requests, summed by slot and by hash tag.

use super::look::Quantity;
use super::placed::Placed;
use super::survey::keep_heaviest;
use crate::pace::Pace;
use crate::placement::slots::{SLOTS, hash_tag};
use hashbrown::HashTable;
use xxhash_rust::xxh3::xxh3_64;

#[derive(Clone, Default)]
pub struct Heat {
    pub slots: Vec<f64>,
    /// The heaviest tags, each as one of its keys.
    pub tags: Vec<(usize, f64)>,
}

impl Heat {
    pub async fn new(placed: &Placed, quantity: Quantity, pace: &Pace) -> Heat {
        let Some(column) = placed.column.as_ref().filter(|_| placed.state.layout.cluster().is_some()) else {
            return Heat::default();
        };
        let tag = |key: usize| hash_tag(placed.keys.list.get(key)).map(|tag| &placed.keys.list.get(key)[tag]);
        let (mut slots, mut sums, mut places) = (vec![0.0; SLOTS], Vec::<(usize, f64)>::new(), HashTable::<u32>::new());
        pace.each("Weighing slots", placed.key_count(), 6, &mut |batch| {
            for key in batch {
                let amount = placed.amount(key, quantity);
                slots[column.values[key] as usize] += amount;
                let Some(text) = tag(key) else { continue };
                let of = |&place: &u32| tag(sums[place as usize].0).unwrap_or_default();
                let place = *places
                    .entry(xxh3_64(text), |place| of(place) == text, |place| xxh3_64(of(place)))
                    .or_insert(sums.len() as u32)
                    .get();
                match sums.get_mut(place as usize) {
                    Some(sum) => sum.1 += amount,
                    None => sums.push((key, amount)),
                }
            }
        })
        .await;
        let mut tags = Vec::new();
        sums.into_iter().for_each(|(key, sum)| keep_heaviest(&mut tags, 10, key, sum));
        Heat { slots, tags }
    }

    /// The heaviest keys of one slot.
    pub fn keys_in(placed: &Placed, slot: u16, quantity: Quantity, most: usize) -> Vec<(usize, f64)> {
        let mut best = Vec::new();
        placed
            .column
            .iter()
            .flat_map(|column| column.keys_at(slot.into()))
            .for_each(|key| keep_heaviest(&mut best, most, key, placed.amount(key, quantity)));
        best
    }
}
