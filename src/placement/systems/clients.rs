//! Clients that use modulo or rendezvous.

use super::{Basis, Effect, Preset, System};
use crate::placement::Algorithm;
use crate::placement::hash::{CRC32, Hash, MURMUR3};
use crate::placement::rendezvous::Scoring;
use crate::placement::slots::hashed_part;
use xxhash_rust::xxh64::xxh64;

static MURMUR2: Hash = Hash::new("kafka", "Murmur2, top bit cleared", 31, |key| {
    u64::from(murmur2::murmur2(key, murmur2::KAFKA_SEED) & 0x7fff_ffff)
});

const LIKE_KAFKA: System = System {
    name: "kafka",
    title: "Kafka",
    algorithm: Algorithm::Modulo,
    hash: &MURMUR2,
    preset: Preset::Plain,
    takes: &[],
    basis: Basis::Checked("kafka-python 3.0.13, librdkafka 2.16.0 and KafkaJS 2.2.4, not the Java client"),
    effect: Effect::Diverts,
    rule: "A record's key is hashed with Murmur2, and the remainder by the number of partitions picks one.",
    assumes: "Servers stand for partitions, in order.",
};

pub static KAFKA: System = LIKE_KAFKA;

pub static LIBRDKAFKA: System = System {
    name: "librdkafka",
    title: "librdkafka",
    hash: &CRC32,
    basis: Basis::Checked("librdkafka 2.16.0"),
    rule: "By default a record's key is hashed with CRC-32, and the remainder by the number of partitions picks one.",
    assumes: "Servers stand for partitions, in order. librdkafka sends an empty key anywhere.",
    ..LIKE_KAFKA
};

/// `name-key`, with one byte for each code point: its low eight bits.
fn spell_for_pymemcache(key: &[u8], name: &str, text: &mut Vec<u8>) {
    text.extend(name.chars().chain(['-']).chain(String::from_utf8_lossy(key).chars()).map(|letter| letter as u8));
}

pub static PYMEMCACHE: System = System {
    name: "pymemcache",
    title: "pymemcache",
    algorithm: Algorithm::Rendezvous,
    hash: &MURMUR3,
    preset: Preset::Scored(Scoring::Spelled(spell_for_pymemcache)),
    takes: &[],
    basis: Basis::Checked("pymemcache 4.0.0"),
    effect: Effect::Misses,
    rule: "Every server scores the key with Murmur3 of host:port-key, and the highest score wins.",
    assumes: "Assumes keys passed as str; it places bytes keys differently.",
};

/// go-redis shifts the xor of two hashes. Shifts spread over xor, so each hash can be shifted once, beforehand.
#[inline(always)]
fn shifted_hash(bytes: &[u8]) -> u64 {
    let mut hash = xxh64(bytes, 0);
    hash ^= hash >> 12;
    hash ^= hash << 25;
    hash ^ hash >> 27
}

static SHIFTED: Hash = Hash::new("go-redis", "XXH64", 64, |key| shifted_hash(hashed_part(key)));

pub static GO_REDIS: System = System {
    name: "go-redis",
    title: "go-redis Ring",
    algorithm: Algorithm::Rendezvous,
    hash: &SHIFTED,
    preset: Preset::Scored(Scoring::Mixed {
        name: |name| shifted_hash(name.as_bytes()),
        multiplier: 2_685_821_657_736_338_717,
    }),
    takes: &[],
    basis: Basis::Checked("go-redis 9.22.0"),
    effect: Effect::Misses,
    rule: "The XXH64 of the key, or of its hash tag, is mixed with each shard name's, and the highest result wins.",
    assumes: "Names must be the shard names, not the addresses.",
};
