//! Real systems. Each is a preset that picks small functions for one of the algorithms, never a copy of it.
//! One that others are written against is also a constant, `LIKE_NAME`, since fields can't be taken out of a static.

pub mod cassandra;
mod clients;
mod ketama;
pub mod nginx;
mod rings;
pub mod services;
pub mod valkey_cli;

pub use ketama::{KETAMA_MD5, TWEMPROXY, TWEMPROXY_FNV};

use super::rendezvous::Scoring;
use super::{Algorithm, Hash, ring};

pub enum Preset {
    /// The plain algorithm, with the system's hash.
    Plain,
    Ring(&'static ring::Style),
    /// Modulo over a cell for each unit of weight, hashing again if the server is down.
    Retrying,
    Scored(Scoring),
    Cli(valkey_cli::Cli),
}

impl Preset {
    pub fn ring_style(&self) -> &'static ring::Style {
        if let Preset::Ring(style) = self { style } else { &ring::PLAIN }
    }
}

/// What the answers rest on.
#[derive(Clone, Copy, PartialEq)]
pub enum Basis {
    /// The program that they were checked against.
    Checked(&'static str),
    Documented,
    Model,
}

/// What it means for a key to change owner.
#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Migrates,
    Misses,
    /// Old records stay, and new ones go elsewhere.
    Diverts,
    Reroutes,
}

pub struct System {
    /// As a scenario spells it.
    pub name: &'static str,
    pub title: &'static str,
    pub algorithm: Algorithm,
    pub hash: &'static Hash,
    pub preset: Preset,
    /// The fields that it leaves open. It fixes the rest.
    pub takes: &'static [&'static str],
    pub basis: Basis,
    pub effect: Effect,
    /// Its rule, in one sentence.
    pub rule: &'static str,
    /// What an answer assumes, if anything.
    pub assumes: &'static str,
}

impl System {
    pub fn has_whole_weights(&self) -> bool {
        [&nginx::CONSISTENT, &nginx::PLAIN].contains(&self)
    }
}

impl PartialEq for System {
    fn eq(&self, other: &System) -> bool {
        self.name == other.name
    }
}

pub static ALL: [&System; 19] = [
    &services::VALKEY,
    &services::REDIS,
    &ketama::LIBMEMCACHED,
    &ketama::LIBKETAMA,
    &ketama::NODE_HASHRING,
    &ketama::TWEMPROXY,
    &nginx::CONSISTENT,
    &nginx::PLAIN,
    &rings::GROUPCACHE,
    &rings::CRC32_RING,
    &cassandra::CASSANDRA,
    &clients::KAFKA,
    &clients::LIBRDKAFKA,
    &clients::PYMEMCACHE,
    &clients::GO_REDIS,
    &services::KINESIS,
    &services::ELASTICACHE,
    &services::DYNAMODB,
    &services::MONGODB,
];

/// A name's host and port, if it ends in a colon and digits.
fn split_port(name: &str) -> (&str, Option<&str>) {
    match name.rsplit_once(':') {
        Some((host, port)) if !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit()) => (host, Some(port)),
        _ => (name, None),
    }
}
