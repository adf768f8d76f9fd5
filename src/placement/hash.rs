//! The hash functions, each as a plain value.

use super::scan::{padded, padded_blocks};
use crc::{Crc, Table};
use md5::{Digest, Md5};
use xxhash_rust::{xxh3, xxh32, xxh64};

#[derive(Debug)]
pub struct Hash {
    /// As a scenario spells it.
    pub name: &'static str,
    /// As people write it.
    pub title: &'static str,
    pub bits: u32,
    /// Whether similar inputs give unrelated outputs. FNV-1a and the CRCs don't.
    pub mixes: bool,
    pub function: fn(&[u8]) -> u64,
    /// How a value is written, if not in hexadecimal.
    pub show: Option<fn(u64) -> String>,
}

impl Hash {
    pub const fn new(name: &'static str, title: &'static str, bits: u32, function: fn(&[u8]) -> u64) -> Hash {
        Hash { name, title, bits, mixes: true, function, show: None }
    }

    pub const fn unmixed(self) -> Hash {
        Hash { mixes: false, ..self }
    }

    #[inline(always)]
    pub fn of(&self, bytes: &[u8]) -> u64 {
        (self.function)(bytes)
    }

    /// [`Hash::of`] for hot loops. XXH3 and CRC-32 are so quick that a call would add up to a third to their time.
    #[inline(always)]
    pub fn of_inlined(&self, bytes: &[u8]) -> u64 {
        #[inline(always)]
        fn between<const LEAST: usize, const MOST: usize>(bytes: &[u8]) -> Option<u64> {
            (LEAST..=MOST).contains(&bytes.len()).then(|| xxh3::xxh3_64(bytes))
        }
        // XXH3 is too large to inline whole. Told the length's class, the compiler takes just the part that is needed.
        if crate::FULL
            && std::ptr::eq(self, &XXH3)
            && let Some(hash) = between::<9, 16>(bytes).or_else(|| between::<17, 32>(bytes))
        {
            return hash;
        }
        if crate::FULL && std::ptr::eq(self, &CRC32) {
            return crc32fast::hash(bytes).into();
        }
        self.of(bytes)
    }

    /// Appends the hash of each key.
    pub fn of_each(&self, keys: &[&[u8]], hashes: &mut Vec<u64>) {
        super::batch::map(
            keys,
            hashes,
            #[inline(always)]
            |key| self.of_inlined(key),
        );
    }

    pub fn max(&self) -> u64 {
        u64::MAX >> (64 - self.bits)
    }

    /// The number of values that the hash can take.
    pub fn space(&self) -> f64 {
        self.max() as f64 + 1.0
    }

    /// A hash value scaled to lie strictly between 0 and 1.
    #[inline(always)]
    pub fn unit(&self, value: u64) -> f64 {
        // With 52 bits the added half is exact, so the result never rounds to 1.
        let kept = self.bits.min(52);
        ((value >> (self.bits - kept)) as i64 as f64 + 0.5) / (1i64 << kept) as f64
    }

    pub fn text(&self, value: u64) -> String {
        self.show.map_or_else(|| format!("0x{value:00$x}", self.bits.div_ceil(4) as usize), |show| show(value))
    }
}

impl PartialEq for Hash {
    fn eq(&self, other: &Hash) -> bool {
        self.name == other.name
    }
}

pub static XXH3: Hash = Hash::new("xxh3", "XXH3", 64, xxh3::xxh3_64);
static XXH32: Hash = Hash::new("xxh32", "XXH32", 32, |bytes| xxh32::xxh32(bytes, 0).into());
static XXH64: Hash = Hash::new("xxh64", "XXH64", 64, |bytes| xxh64::xxh64(bytes, 0));
pub static MURMUR3: Hash = Hash::new("murmur3", "Murmur3", 32, |bytes| mur3::murmurhash3_x86_32(bytes, 0).into());
static FNV32: Hash =
    Hash::new("fnv1a-32", "FNV-1a 32", 32, |bytes| const_fnv1a_hash::fnv1a_hash_32(bytes, None).into()).unmixed();
static FNV64: Hash =
    Hash::new("fnv1a-64", "FNV-1a 64", 64, |bytes| const_fnv1a_hash::fnv1a_hash_64(bytes, None)).unmixed();
pub static CRC32: Hash = Hash::new("crc32", "CRC-32", 32, |bytes| crc32fast::hash(bytes).into()).unmixed();
pub static MD5: Hash = Hash::new("md5", "MD5", 64, |bytes| (u128::from_be_bytes(md5(bytes)) >> 64) as u64);
/// Stands for no hash at all: ranges then hold the keys themselves, in byte order.
pub static NONE: Hash = Hash::new("none", "None (key order)", 64, |_| 0);

/// The hashes that every plain algorithm takes.
pub static GENERAL: [&Hash; 8] = [&XXH3, &XXH32, &XXH64, &MURMUR3, &FNV32, &FNV64, &CRC32, &MD5];

pub fn md5(bytes: &[u8]) -> [u8; 16] {
    Md5::digest(bytes).into()
}

/// CRC-16/XMODEM.
#[inline(always)]
pub fn crc16(bytes: &[u8]) -> u16 {
    static TABLES: Crc<u16, Table<16>> = Crc::<u16, Table<16>>::new(&crc::CRC_16_XMODEM);
    // With a table of its own for the rest, the compiler sees that those above are only ever given one block.
    static BYTEWISE: Crc<u16> = Crc::<u16>::new(&crc::CRC_16_XMODEM);
    // The tables are 8 kB that gzip can't shrink, so the lean build does without them.
    if !crate::FULL {
        return BYTEWISE.checksum(bytes);
    }
    // Leading zeros don't change this CRC, so padding lets every byte go through the sixteen-byte tables.
    if let Some(block) = padded(bytes) {
        return TABLES.checksum(&block);
    }
    let mut digest = TABLES.digest();
    if padded_blocks(bytes, |block| digest.update(block)) { digest.finalize() } else { BYTEWISE.checksum(bytes) }
}
