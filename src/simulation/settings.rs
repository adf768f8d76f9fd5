//! Every field with its value settled, servers apart.

use super::fields::Fields;
use super::key_set::KeySet;
use super::keys::KeySource;
use super::traffic::Traffic;
use crate::FULL;
use crate::models::settings::{CLUSTER_MODE, Model};
use crate::pace::{Pace, apart};
use crate::placement::systems::services::MONGODB;
use crate::placement::systems::valkey_cli::Cli;
use crate::placement::systems::{KETAMA_MD5, Preset, System, TWEMPROXY, TWEMPROXY_FNV};
use crate::placement::{Algorithm, Hash, hash};
use std::rc::Rc;

/// The fields and steps that an algorithm or a system may fix or ignore.
const OPTIONAL: [&str; 8] = ["hash", "vnodes", "tableSize", "replicas", "weight", "slots", "tokens", "rebalance"];

#[derive(Clone)]
pub struct Settings {
    /// The one in force: the system's, if there is one.
    pub algorithm: Algorithm,
    chosen_algorithm: Algorithm,
    pub system: Option<&'static System>,
    /// As chosen. [`Settings::hash`] is the one in force.
    pub chosen_hash: &'static Hash,
    pub vnodes: u32,
    pub table_size: u32,
    pub replicas: u32,
    pub keys: KeySource,
    pub suffixes: u32,
    pub traffic: Traffic,
    pub model: Model,
}

impl Settings {
    pub fn new(keys: KeySource) -> Settings {
        Settings {
            algorithm: Algorithm::Ring,
            chosen_algorithm: Algorithm::Ring,
            system: None,
            chosen_hash: &hash::XXH3,
            vnodes: 8,
            table_size: 65_537,
            replicas: 0,
            keys,
            suffixes: 1,
            traffic: Traffic::default(),
            model: Model::default(),
        }
    }

    pub fn take(&mut self, fields: &Fields) {
        self.chosen_algorithm = fields.algorithm.unwrap_or(self.chosen_algorithm);
        // Choosing an algorithm leaves the system, unless one is chosen with it.
        self.system = fields.system.unwrap_or(self.system.filter(|_| fields.algorithm.is_none()));
        self.algorithm = self.system.map_or(self.chosen_algorithm, |system| system.algorithm);
        self.chosen_hash = fields.hash.unwrap_or(self.chosen_hash);
        self.vnodes = fields.vnodes.unwrap_or(self.vnodes);
        self.table_size = fields.table_size.unwrap_or(self.table_size);
        self.replicas = fields.replicas.unwrap_or(self.replicas);
        self.keys = fields.keys.as_ref().unwrap_or(&self.keys).clone();
        if FULL {
            self.suffixes = fields.suffixes.unwrap_or(self.suffixes);
            fields.traffic.iter().for_each(|traffic| self.traffic.take(traffic));
            fields.model.iter().for_each(|model| self.model.take(model));
        }
    }

    #[inline(always)]
    pub fn is(&self, system: &System) -> bool {
        FULL && self.system == Some(system)
    }

    #[inline(always)]
    pub fn preset(&self) -> &'static Preset {
        self.system.filter(|_| FULL).map_or(&Preset::Plain, |system| &system.preset)
    }

    /// The hash in force.
    pub fn hash(&self) -> &'static Hash {
        let chosen = self.chosen_hash;
        match self.system {
            _ if !FULL => chosen,
            _ if self.is(&TWEMPROXY) && *chosen == hash::MD5 => &KETAMA_MD5,
            _ if self.is(&MONGODB) && *chosen == hash::NONE => chosen,
            Some(system) => system.hash,
            None if self.is_hash_usable() => chosen,
            None => &hash::XXH3,
        }
    }

    /// Only ranges can do without a hash, and only twemproxy has its own.
    pub fn is_hash_usable(&self) -> bool {
        !FULL
            || self.system.is_some()
            || *self.chosen_hash != TWEMPROXY_FNV
                && (*self.chosen_hash != hash::NONE || self.algorithm == Algorithm::Ranges)
    }

    /// Whether ranges hold the keys themselves rather than their hashes.
    pub fn orders_keys(&self) -> bool {
        FULL && *self.hash() == hash::NONE
    }

    /// The command-line client whose rebalancer is in use.
    #[inline(always)]
    pub fn cli(&self) -> Option<Cli> {
        if let Preset::Cli(client) = self.preset() { Some(*client) } else { None }
    }

    /// Whether a replica needs the votes of most primaries to be promoted.
    #[inline(always)]
    pub fn needs_majority(&self) -> bool {
        self.cli().is_some() && self.model.flag(&CLUSTER_MODE)
    }

    /// Whether the keys of a server that is down go to another, rather than being unavailable.
    pub fn passes_over(&self) -> bool {
        self.algorithm.traits().passes_over || matches!(self.preset(), Preset::Retrying)
    }

    /// Whether a field or step has any effect.
    pub fn uses(&self, field: &str) -> bool {
        let takes = self.system.filter(|_| FULL).map_or(self.algorithm.traits().takes, |system| system.takes);
        let field =
            if ["takeover", "move", "migrate", "request", "snapshot"].contains(&field) { "slots" } else { field };
        takes.contains(&field) || !OPTIONAL.contains(&field)
    }

    /// Whether a layout made under `other` still makes sense. A cluster's slots outlast a change of client.
    pub(super) fn lays_out_like(&self, other: &Settings) -> bool {
        self.algorithm == other.algorithm
            && (self.algorithm == Algorithm::Slots
                || self.system == other.system && self.orders_keys() == other.orders_keys())
    }

    /// What places the keys, by name.
    pub fn title(&self) -> &'static str {
        self.system.map_or(self.algorithm.title(), |system| system.title)
    }

    /// Suffixed ones included.
    pub fn key_count(&self) -> u64 {
        self.keys.count() as u64 * u64::from(self.suffixes)
    }

    pub async fn make_keys(&self, pace: &Pace) -> Rc<KeySet> {
        let keys = self.keys.make(pace).await;
        if FULL && self.suffixes > 1 { apart(keys.with_suffixes(self.suffixes as usize, pace)).await } else { keys }
    }
}
