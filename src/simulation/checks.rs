//! What a state must keep to: the stated limits, and whatever the system in use would itself reject.

use super::limits;
use super::settings::Settings;
use super::state::State;
use crate::error::{Result, fail};
use crate::models::capacity::{DYNAMODB_ITEM_BYTES, KINESIS_RECORD_BYTES};
use crate::placement::systems::services::{DYNAMODB, KINESIS};
use crate::placement::systems::{Preset, TWEMPROXY, TWEMPROXY_FNV};
use crate::placement::{Algorithm, Server, hash};
use crate::words::{bytes, plain, quoted};

impl State {
    pub(super) fn check_limits(&self) -> Result<()> {
        let settings = &self.settings;
        if !settings.algorithm.traits().is_lean {
            crate::only_in_full!();
        }
        limits::check(self.servers.len() as u64, limits::SERVERS, "servers")?;
        limits::check(settings.key_count(), limits::KEYS, "keys, counting suffixes")?;
        limits::check_key_bytes(super::keys::suffixed_bytes(
            settings.keys.count() as u64,
            settings.keys.byte_count(),
            settings.suffixes.into(),
        ))?;
        match settings.algorithm {
            Algorithm::Ring => {
                let counts = (settings.preset().ring_style().counts)(&self.members(), settings.vnodes);
                limits::check(counts.into_iter().fold(0, u64::saturating_add), limits::POINTS, "ring points")
            }
            Algorithm::Rendezvous => check_scores(settings, self.servers.len()),
            _ => Ok(()),
        }
    }

    pub(super) fn check_system(&self) -> Result<()> {
        let settings = &self.settings;
        let is_whole = |server: &&Server| server.weight >= 1.0 && server.weight.fract() == 0.0;
        if let Some(server) = self
            .servers
            .iter()
            .find(|server| settings.system.is_some_and(|it| it.has_whole_weights()) && !is_whole(server))
        {
            fail!(
                "{} takes whole weights of at least 1, and {} has {}",
                settings.title(),
                quoted(&server.name),
                plain(server.weight)
            );
        }
        // The real one has more hashes than these, so quietly using its default would give a wrong answer.
        if settings.is(&TWEMPROXY) && ![&hash::XXH3, &hash::MD5, &TWEMPROXY_FNV].contains(&settings.chosen_hash) {
            fail!("under twemproxy, hash must be fnv1a_64 or md5, not {}", settings.chosen_hash.name);
        }
        if matches!(settings.preset(), Preset::Retrying) {
            limits::check(
                self.servers.iter().map(|server| server.weight).sum::<f64>() as u64,
                limits::POINTS,
                "units of weight",
            )?;
        }
        let mut tokens = self.servers.iter().flat_map(|server| server.tokens.iter().flat_map(|tokens| tokens.iter()));
        if let Some(token) = tokens.find(|token| {
            settings.uses("tokens") && settings.algorithm == Algorithm::Ring && token.parse::<i64>().is_err()
        }) {
            fail!("the token {} is outside Murmur3Partitioner's range, which is -2^63 to 2^63 - 1", quoted(token));
        }
        for (system, most) in [(&DYNAMODB, DYNAMODB_ITEM_BYTES), (&KINESIS, KINESIS_RECORD_BYTES)] {
            if settings.is(system) && settings.traffic.item_bytes() > most {
                fail!(
                    "itemBytes is {}, past {}'s limit of {}",
                    bytes(settings.traffic.item_bytes()),
                    system.title,
                    bytes(most)
                );
            }
        }
        Ok(())
    }
}

pub(super) fn check_scores(settings: &Settings, servers: usize) -> Result<()> {
    let length = settings.keys.byte_count() / settings.keys.count().max(1) as u64;
    limits::check(settings.key_count() * servers as u64, limits::SCORES, "rendezvous scores (keys x servers)")?;
    limits::check(length * servers as u64, limits::SCORED_BYTES, "bytes to hash for each key (its length x servers)")
}
