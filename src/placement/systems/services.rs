//! Systems that keep a map of slots or ranges, and change it when told to.

use super::valkey_cli::Cli;
use super::{Basis, Effect, Preset, System};
use crate::placement::Algorithm;
use crate::placement::hash::{Hash, MD5, XXH3};
use crate::placement::slots::SLOT_HASH;

const LIKE_VALKEY: System = System {
    name: "valkey",
    title: "Valkey",
    algorithm: Algorithm::Slots,
    hash: &SLOT_HASH,
    preset: Preset::Cli(Cli::Valkey),
    takes: &["weight", "replicas", "slots", "rebalance"],
    basis: Basis::Checked("Valkey 9.1.0"),
    effect: Effect::Migrates,
    rule: "A key hashes to one of 16,384 slots, a shard owns the slot, and the shard's primary takes the writes.",
    assumes: "Where shards tie, a real rebalance may pick other slots.",
};

pub static VALKEY: System = LIKE_VALKEY;

pub static REDIS: System = System {
    name: "redis",
    title: "Redis",
    preset: Preset::Cli(Cli::Redis),
    basis: Basis::Checked("Redis 8.8.0"),
    ..LIKE_VALKEY
};

pub static ELASTICACHE: System = System {
    name: "elasticache",
    title: "ElastiCache",
    preset: Preset::Plain,
    takes: &["replicas", "slots", "rebalance"],
    basis: Basis::Model,
    assumes: "Keys' slots are exact, but AWS doesn't say which slots it moves: this moves the fewest.",
    ..LIKE_VALKEY
};

const LIKE_KINESIS: System = System {
    name: "kinesis",
    title: "Kinesis",
    algorithm: Algorithm::Ranges,
    hash: &MD5,
    preset: Preset::Plain,
    takes: &["tokens", "rebalance"],
    basis: Basis::Documented,
    effect: Effect::Diverts,
    rule: "A record's partition key is hashed with MD5, and each shard takes one unbroken range of the results.",
    assumes: "Assumes UTF-8 keys and a big-endian MD5.",
};

pub static KINESIS: System = LIKE_KINESIS;

const fn stand_in(hash: &'static Hash) -> Hash {
    Hash { title: "Stand-in hash", ..*hash }
}

pub static DYNAMODB: System = System {
    name: "dynamodb",
    title: "DynamoDB",
    hash: &stand_in(&XXH3),
    takes: &[],
    basis: Basis::Model,
    effect: Effect::Migrates,
    rule: "Each partition holds one unbroken range of hashed partition keys, and splits when it grows large or hot.",
    assumes: "Its hash and its trigger to split aren't public: XXH3 stands in, and a split is a step. No burst credit.",
    ..LIKE_KINESIS
};

pub static MONGODB: System = System {
    name: "mongodb",
    title: "MongoDB",
    hash: &stand_in(&MD5),
    takes: &["hash", "rebalance"],
    basis: Basis::Model,
    effect: Effect::Migrates,
    rule: "Shard key values, or their hashes, are cut into chunks, and a balancer moves chunks until the shards hold like amounts.",
    assumes: "MD5 stands in for its hash, and the choice of range to move is this model's.",
    ..LIKE_KINESIS
};
