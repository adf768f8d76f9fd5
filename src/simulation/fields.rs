//! The fields that say how keys are placed. A scenario starts from them, `set` changes them and a panel overrides them.

use super::key_list::KeyList;
use super::keys::{KeySource, WriteList, whole};
use super::limits;
use super::servers::{read_replicas, read_servers};
use super::traffic::Traffic;
use crate::error::{Result, fail};
use crate::json::{self, Field, Map, Object};
use crate::models::settings::Model;
use crate::placement::systems::{self, System, TWEMPROXY_FNV};
use crate::placement::{Algorithm, Hash, Server, hash, maglev::is_prime};
use serde_json::Value;
use std::rc::Rc;

pub const NAMES: [&str; 11] = [
    "algorithm",
    "system",
    "hash",
    "vnodes",
    "tableSize",
    "replicas",
    "servers",
    "keys",
    "suffixes",
    "traffic",
    "model",
];

#[derive(Clone, Default)]
pub struct Fields {
    pub algorithm: Option<Algorithm>,
    /// The inner none is a `null`, which goes back to the plain algorithm.
    pub system: Option<Option<&'static System>>,
    pub hash: Option<&'static Hash>,
    pub vnodes: Option<u32>,
    pub table_size: Option<u32>,
    pub replicas: Option<u32>,
    pub servers: Option<Rc<[Server]>>,
    pub keys: Option<KeySource>,
    pub suffixes: Option<u32>,
    pub traffic: Option<Traffic>,
    pub model: Option<Model>,
    /// As written, but for a list of keys, which would be held twice.
    written: Map,
}

impl Fields {
    /// Reads whichever of [`NAMES`] the object has, over the ones already here.
    pub(crate) fn read(&mut self, object: Object, attachments: &[Rc<KeyList>]) -> Result<()> {
        for field in NAMES.iter().filter_map(|name| object.get(name)) {
            match field.name {
                "algorithm" => {
                    self.algorithm = Some(Algorithm::ALL[field.choice(&Algorithm::ALL.map(Algorithm::name))?])
                }
                "hash" => self.hash = Some(read_hash(field)?),
                "vnodes" => self.vnodes = Some(field.count(1, limits::POINTS)? as u32),
                "tableSize" => self.table_size = Some(read_table_size(field)?),
                "replicas" => self.replicas = Some(read_replicas(field)?),
                "servers" => self.servers = Some(read_servers(field)?),
                "keys" => self.keys = Some(KeySource::read(field, attachments)?),
                _ => self.read_advanced(field)?,
            }
            let listed = field.name == "keys" && self.key_list().is_some();
            json::put(&mut self.written, field.name, if listed { Value::Null } else { field.value.clone() });
        }
        Ok(())
    }

    fn read_advanced(&mut self, field: Field) -> Result<()> {
        crate::only_in_full!();
        match field.name {
            "system" if field.value.is_null() => self.system = Some(None),
            "system" => self.system = Some(Some(systems::ALL[field.choice(&systems::ALL.map(|system| system.name))?])),
            "suffixes" => self.suffixes = Some(field.count(1, limits::KEYS)? as u32),
            "traffic" => self.traffic = Some(Traffic::read(field)?),
            _ => self.model = Some(Model::read(field)?),
        }
        Ok(())
    }

    pub(crate) fn from(field: Field, known: &[&str], attachments: &[Rc<KeyList>]) -> Result<Fields> {
        let mut fields = Fields::default();
        fields.read(field.object(known)?, attachments)?;
        Ok(fields)
    }

    /// Just the algorithm.
    pub fn under(algorithm: Algorithm) -> Fields {
        let mut fields = Fields { algorithm: Some(algorithm), ..Fields::default() };
        json::put(&mut fields.written, "algorithm", algorithm.name().into());
        fields
    }

    pub fn key_list(&self) -> Option<&Rc<KeyList>> {
        self.keys.as_ref().and_then(KeySource::listed)
    }

    /// The fields that were given.
    pub fn written(&self) -> &Map {
        &self.written
    }

    pub fn to_json(&self) -> Map {
        self.json_with(&mut whole)
    }

    pub(super) fn json_with(&self, write: WriteList) -> Map {
        let mut map = self.written.clone();
        if let Some(list) = self.key_list().filter(|_| crate::FULL) {
            json::put(&mut map, "keys", write(list));
        }
        map
    }

    /// Whether these are the same fields, without comparing lists of keys one by one.
    pub fn same(&self, other: &Fields) -> bool {
        self.written == other.written && self.key_list().map(Rc::as_ptr) == other.key_list().map(Rc::as_ptr)
    }
}

/// Every hash that a scenario can name.
pub fn hashes() -> Vec<&'static Hash> {
    hash::GENERAL.into_iter().chain([&hash::NONE, &TWEMPROXY_FNV]).collect()
}

fn read_hash(field: Field) -> Result<&'static Hash> {
    if *field.value == hash::XXH3.name {
        return Ok(&hash::XXH3);
    }
    crate::only_in_full!();
    let hashes = hashes();
    Ok(hashes[field.choice(&hashes.iter().map(|hash| hash.name).collect::<Vec<_>>())?])
}

fn read_table_size(field: Field) -> Result<u32> {
    crate::only_in_full!();
    let size = field.count(2, limits::TABLE_SIZE)? as u32;
    if !is_prime(size) {
        let next = (size..).find(|&size| is_prime(size)).unwrap_or(size);
        fail!("tableSize must be a prime, and {size} is not; the next one is {next}");
    }
    Ok(size)
}
