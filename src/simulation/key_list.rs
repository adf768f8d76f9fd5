//! Keys in one byte arena.

use super::keys::COLUMNS;
use super::limits;
use crate::error::{Result, fail};
use crate::json::number;
use crate::pace::Pace;
use crate::placement::scan::Lines;
use hashbrown::hash_table::{Entry, HashTable};
use serde_json::Value;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::rc::Rc;
use xxhash_rust::xxh3::xxh3_64;

/// Keys, all valid UTF-8.
#[derive(Debug, PartialEq)]
pub struct KeyList {
    bytes: Vec<u8>,
    /// Key `i` is `bytes[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<u32>,
    /// Each key's size in bytes, and its count of requests. Each is empty if it wasn't given.
    pub sizes: Rc<[f64]>,
    pub requests: Rc<[f64]>,
}

impl KeyList {
    pub fn with_capacity(keys: usize, bytes: usize) -> KeyList {
        let mut bounds = Vec::with_capacity(keys + 1);
        bounds.push(0);
        KeyList { bytes: Vec::with_capacity(bytes), bounds, sizes: Rc::default(), requests: Rc::default() }
    }

    #[inline(always)]
    pub fn push(&mut self, key: &[u8]) {
        self.bytes.extend_from_slice(key);
        self.bounds.push(self.bytes.len() as u32);
    }

    pub fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn byte_count(&self) -> usize {
        self.bytes.len()
    }

    /// What hashing one key costs, in the units of [`crate::pace`].
    pub fn cost(&self) -> usize {
        2 + self.bytes.len() / self.count().max(1) / 16
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> &[u8] {
        &self.bytes[self.bounds[index] as usize..self.bounds[index + 1] as usize]
    }

    pub fn text(&self, index: usize) -> &str {
        std::str::from_utf8(self.get(index)).unwrap_or_default()
    }

    #[inline(always)]
    pub fn range(&self, range: std::ops::Range<usize>) -> impl Iterator<Item = &[u8]> {
        self.bounds[range.start..=range.end]
            .array_windows()
            .map(|&[start, end]| &self.bytes[start as usize..end as usize])
    }

    pub fn to_json(&self) -> Value {
        self.json_of((0..self.count()).map(|index| self.text(index)).collect(), &|amounts| {
            amounts.iter().map(|&it| number(it)).collect()
        })
    }

    /// As JSON, another list of keys. Those that are here keep their sizes and requests, and new ones have none.
    pub fn edited(&self, keys: &[&str]) -> Value {
        let places: BTreeMap<&str, usize> = (0..self.count()).map(|index| (self.text(index), index)).collect();
        self.json_of(keys.into(), &|amounts| {
            keys.iter().map(|key| number(places.get(key).map_or(0.0, |&index| amounts[index]))).collect()
        })
    }

    /// The sizes and the requests, if they were given, each with its name in JSON.
    pub fn columns(&self) -> impl Iterator<Item = (&'static str, &[f64])> {
        COLUMNS.into_iter().zip([&*self.sizes, &*self.requests]).filter(|column| !column.1.is_empty())
    }

    fn json_of(&self, list: Value, column: &dyn Fn(&[f64]) -> Value) -> Value {
        match self.columns().next() {
            None => list,
            Some(_) => [("list", list)]
                .into_iter()
                .chain(self.columns().map(|(name, amounts)| (name, column(amounts))))
                .collect(),
        }
    }

    /// Appends the text of [`KeyList::to_json`], as a long job.
    pub async fn write(&self, text: &mut String, pace: &Pace) {
        let write_list = async |text: &mut String, item: &dyn Fn(usize) -> Value| {
            text.push('[');
            pace.each("Writing keys", self.count(), self.cost() * 8, &mut |batch| {
                batch.for_each(|index| _ = write!(text, "{}\n{}", if index > 0 { "," } else { "" }, item(index)));
            })
            .await;
            text.push(']');
        };
        let is_measured = self.columns().next().is_some();
        text.reserve(self.byte_count() + self.count() * 4 + 64);
        text.push_str(if is_measured { "{\"list\": " } else { "" });
        write_list(text, &|index| self.text(index).into()).await;
        for (name, amounts) in self.columns() {
            _ = write!(text, ", \"{name}\": ");
            write_list(text, &|index| number(amounts[index])).await;
        }
        text.push_str(if is_measured { "}" } else { "" });
    }

    /// One key a line, with blank lines skipped and repeats counted once.
    pub async fn from_lines(bytes: &[u8], pace: &Pace) -> Result<KeyList> {
        let (mut keys, mut lines, mut number) = (Distinct::for_lines(bytes, pace).await, Lines::new(bytes), 0u64);
        while let Some(batch) = lines.next_batch() {
            for line in batch {
                number += 1;
                match std::str::from_utf8(line) {
                    Ok("") => {}
                    Ok(key) => _ = keys.insert(key)?,
                    Err(_) => fail!("line {number} of the keys is not valid UTF-8 text"),
                }
            }
            pace.tell("Reading keys", keys.list.byte_count() + number as usize, bytes.len());
            pace.spend(500 + batch.len() * keys.cost()).await;
        }
        Ok(keys.finish())
    }
}

/// Builds a list in which repeats count once.
pub struct Distinct {
    list: KeyList,
    /// Sizes, and counts of requests.
    amounts: [Vec<f64>; 2],
    seen: HashTable<u32>,
}

impl Distinct {
    pub fn with_capacity(keys: usize, bytes: usize) -> Distinct {
        let keys = keys.min(limits::KEYS);
        Distinct {
            list: KeyList::with_capacity(keys, bytes.min(limits::KEY_BYTES)),
            amounts: Default::default(),
            seen: HashTable::with_capacity(keys),
        }
    }

    /// With room for a text that has a key on each line.
    pub async fn for_lines(text: &[u8], pace: &Pace) -> Distinct {
        let mut lines = 1;
        for piece in text.chunks(1 << 20) {
            lines += memchr::memchr_iter(b'\n', piece).count();
            pace.spend(piece.len() / 16).await;
        }
        Distinct::with_capacity(lines, text.len())
    }

    /// What inserting a key now costs. The first ones each land on a new page of the table, which the system must provide.
    pub fn cost(&self) -> usize {
        if self.list.count() < self.seen.capacity() / 128 { 400 } else { 6 }
    }

    /// Makes room for `more` bytes of keys. Left to itself, the list would move all that it holds in one go.
    pub async fn make_room(&mut self, more: usize, pace: &Pace) {
        let bytes = &mut self.list.bytes;
        let needed = (bytes.len() + more).min(limits::KEY_BYTES);
        if needed > bytes.capacity() {
            let mut roomier = Vec::with_capacity(needed.next_power_of_two());
            for piece in bytes.chunks(1 << 18) {
                roomier.extend_from_slice(piece);
                pace.spend(piece.len() / 8).await;
            }
            *bytes = roomier;
        }
    }

    /// Takes a key with its size and its count of requests. A repeat keeps the larger size, and adds its requests.
    pub fn insert_measured(&mut self, key: &str, amounts: [Option<f64>; 2]) -> Result<()> {
        let index = self.insert(key)?;
        for (which, (column, amount)) in self.amounts.iter_mut().zip(amounts).enumerate() {
            if let Some(amount) = amount {
                column.resize(column.len().max(index + 1), 0.0);
                column[index] = if which == 0 { column[index].max(amount) } else { column[index] + amount };
            }
        }
        Ok(())
    }

    pub fn finish(self) -> KeyList {
        let [sizes, requests] = self.amounts.map(Rc::from);
        KeyList { sizes, requests, ..self.list }
    }

    /// Returns the key's position.
    pub fn insert(&mut self, key: &str) -> Result<usize> {
        let (list, key) = (&mut self.list, key.as_bytes());
        let same = |&index: &u32| list.get(index as usize) == key;
        match self.seen.entry(xxh3_64(key), same, |&index| xxh3_64(list.get(index as usize))) {
            Entry::Occupied(entry) => Ok(*entry.get() as usize),
            Entry::Vacant(entry) => {
                limits::check(list.count() as u64 + 1, limits::KEYS, "keys")?;
                limits::check_key_bytes((list.byte_count() + key.len()) as u64)?;
                entry.insert(list.count() as u32);
                list.push(key);
                Ok(list.count() - 1)
            }
        }
    }
}
