//! Hash values grouped by their top bits: one counting sort, which finds the keys of an arc or a slot.

use crate::pace::Pace;

pub struct Buckets {
    shift: u32,
    /// Bucket `b` is `members[starts[b]..starts[b + 1]]`.
    starts: Vec<u32>,
    members: Vec<u32>,
}

impl Buckets {
    /// Groups the positions in `values`, each of `bits` bits, by their top `kept` bits.
    pub async fn new(values: &[u64], bits: u32, kept: u32, pace: &Pace) -> Buckets {
        let shift = bits - kept.clamp(1, bits);
        // Counted two places up, so that filling the buckets walks each entry to its final value.
        let mut starts = vec![0u32; (1 << (bits - shift)) + 2];
        pace.each("Indexing", values.len(), 1, &mut |batch| {
            values[batch].iter().for_each(|value| starts[(value >> shift) as usize + 2] += 1);
        })
        .await;
        (2..starts.len()).for_each(|bucket| starts[bucket] += starts[bucket - 1]);
        let mut members = vec![0u32; values.len()];
        pace.each("Indexing", values.len(), 2, &mut |batch| {
            for index in batch {
                let next = &mut starts[(values[index] >> shift) as usize + 1];
                members[*next as usize] = index as u32;
                *next += 1;
            }
        })
        .await;
        Buckets { shift, starts, members }
    }

    /// Where in [`Buckets::members`] the values `first..=last` lie, along with their buckets' other values.
    pub fn covering(&self, first: u64, last: u64) -> std::ops::Range<usize> {
        self.starts[(first >> self.shift) as usize] as usize..self.starts[(last >> self.shift) as usize + 1] as usize
    }

    pub fn members(&self) -> &[u32] {
        &self.members
    }

    /// All positions, in order of their values.
    pub async fn into_sorted(mut self, values: &[u64], pace: &Pace) -> Vec<u32> {
        for &[start, end] in self.starts.array_windows() {
            let members = &mut self.members[start as usize..end as usize];
            crate::order::sort(members, &|a, b| values[a].cmp(&values[b]));
            pace.tell("Sorting", end as usize, values.len());
            pace.spend(members.len() * 4).await;
        }
        self.members
    }
}
