//! `CLUSTER NODES` and `nodes.conf`, and the shards that every Valkey dump comes down to.

use super::{Dump, at_line, is_node_id, is_prompt, numbered_lines};
use crate::error::{Result, fail};
use crate::json;
use crate::models::cluster::MOST_REPLICAS;
use crate::placement::slots::{SLOTS, SlotSet};
use crate::simulation::limits;
use crate::words::{counted, quoted};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct DumpedShard {
    /// The primary's host and port.
    pub name: String,
    pub runs: Vec<(u16, u16)>,
    pub replicas: u32,
    pub down: bool,
    /// Of two that claim a slot, the higher epoch has it.
    pub epoch: u64,
}

pub fn dump(format: &'static str, text: &str, shards: &[DumpedShard], mut warnings: Vec<String>) -> Result<Dump> {
    limits::check(shards.len() as u64, limits::SERVERS, "servers")?;
    let mut owners = vec![usize::MAX; SLOTS];
    for index in crate::order::sorted(shards.len(), &|a, b| shards[a].epoch.cmp(&shards[b].epoch)) {
        SlotSet::from_runs(&shards[index as usize].runs).slots().for_each(|slot| owners[slot] = index as usize);
    }
    let mut runs = vec![Vec::new(); shards.len() + 1];
    owners.iter().zip(0..).for_each(|(&owner, slot)| runs[owner.min(shards.len())].push((slot, slot)));
    if let Some(unassigned) = runs.last().filter(|runs| !runs.is_empty()) {
        let (count, slots) = (counted(unassigned.len() as u64, "slot"), SlotSet::from_runs(unassigned).to_string());
        warnings.push(format!(
            "No node owns {count} ({}). If the dump was cut short, paste all of it.",
            crate::words::clipped(&slots, 60)
        ));
    }
    let mut servers = Vec::new();
    for (shard, runs) in shards.iter().zip(&runs) {
        if shard.down && runs.is_empty() {
            warnings.push(format!("{} has failed and owns no slots, so it is left out.", shard.name));
            continue;
        }
        warnings.extend(shard.down.then(|| format!("{} has failed, and still owns its slots.", shard.name)));
        warnings.extend(
            (shard.replicas > MOST_REPLICAS)
                .then(|| format!("{} has {} replicas; {MOST_REPLICAS} are shown.", shard.name, shard.replicas)),
        );
        let mut server = json::of([
            ("name", shard.name.as_str().into()),
            ("slots", SlotSet::from_runs(runs).to_string().into()),
            ("replicas", shard.replicas.min(MOST_REPLICAS).into()),
        ]);
        if shard.down {
            server["down"] = true.into();
        }
        servers.push(server);
    }
    // The two servers' dumps look alike, so only the command can tell.
    Dump::new(format, Some(if text.contains("redis-cli") { "redis" } else { "valkey" }), servers, warnings)
}

pub fn read(text: &str) -> Result<Dump> {
    let (mut shards, mut followed, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    // Every node's id and, for a primary, the position of its shard.
    let mut ids = BTreeMap::new();
    let lines = numbered_lines(text).map(|(number, line)| (number, line.trim_start_matches("txt:")));
    let lines = lines.filter(|line| !is_prompt(line.1) && !line.1.starts_with("vars "));
    for (number, line) in lines.skip_while(|line| !line.1.split_whitespace().next().is_some_and(is_node_id)) {
        let words: Vec<&str> = line.split_whitespace().collect();
        let [id, address, flags, primary, _, _, epoch, "connected" | "disconnected", slots @ ..] = &words[..] else {
            fail!(
                "line {number} is cut short, or isn't a node: it needs an id, address, flags, primary, two times, an epoch and a link state"
            );
        };
        let has = |flag: &str| flags.split(',').any(|other| other == flag);
        ids.entry(*id).or_insert(None);
        if !is_node_id(id) {
            fail!("line {number} doesn't start with a node id: {}", quoted(id));
        } else if has("handshake") || has("noaddr") && slots.is_empty() {
            warnings.push(format!("The node on line {number} hasn't joined, or has no address, so it is left out."));
        } else if has("slave") || has("replica") {
            followed.push((number, *primary, !has("fail")));
        } else {
            let (moving, owned): (Vec<&str>, Vec<&str>) =
                slots.iter().partition(|item| item.starts_with('[') && item.ends_with(']'));
            let name = address.split(['@', ',']).next().unwrap_or(address);
            warnings.extend((!moving.is_empty()).then(|| {
                format!(
                    "{name} has {} mid-migration, shown with the present owner.",
                    counted(moving.len() as u64, "slot")
                )
            }));
            warnings.extend(has("fail?").then(|| format!("{name} is only suspected of failing, so it counts as up.")));
            let runs = SlotSet::parse(&owned.join(",")).map_err(at_line(number))?.runs().to_vec();
            shards.push(DumpedShard {
                name: name.into(),
                runs,
                replicas: 0,
                down: has("fail"),
                epoch: epoch.parse().unwrap_or(0),
            });
            ids.insert(*id, Some(shards.len() - 1));
            limits::check(shards.len() as u64, limits::SERVERS, "servers")?;
        }
    }
    for (number, primary, is_up) in followed {
        match ids.get(primary) {
            Some(&Some(shard)) => shards[shard].replicas += u32::from(is_up),
            None if is_up && is_node_id(primary) => {
                fail!("the replica on line {number} follows a node that isn't listed, so the dump is cut short")
            }
            _ => {}
        }
    }
    dump("CLUSTER NODES", text, &shards, warnings)
}
