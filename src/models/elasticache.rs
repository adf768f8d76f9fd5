//! The checks that ElastiCache makes before it changes a cluster.

use super::MIB;
use super::settings::{ENGINE_VERSION, Model, NODE_MEMORY};
use crate::error::{Result, fail};
use crate::json;
use crate::placement::slots::{SlotTable, slot};
use crate::placement::{BySeat, NOBODY, Seat, Server};
use crate::words::{bytes, quoted};
use serde_json::Value;

/// A slot that holds a larger item isn't migrated.
pub const LARGEST_MOVABLE_ITEM: f64 = 256.0 * MIB;
/// The nodes that an account may have in one cluster without asking for more.
pub const DEFAULT_QUOTA: usize = 90;

pub fn check_nodes(nodes: usize, model: &Model) -> Result<()> {
    let version = model.text(&ENGINE_VERSION);
    let Ok(parts) =
        version.trim_end_matches(".x").split('.').map(str::parse).collect::<std::result::Result<Vec<u32>, _>>()
    else {
        fail!("engineVersion must be like \"7.1\" or \"5.0.6\", not {}", quoted(version));
    };
    let (limit, when) = if parts[..] < [5, 0, 6][..] { (250, " before version 5.0.6") } else { (500, "") };
    if nodes > limit {
        fail!("that makes {nodes} nodes, counting replicas, past ElastiCache's limit of {limit}{when}");
    }
    Ok(())
}

/// The items that pin their slots, each with its slot and size.
pub fn pins(model: &Model) -> impl Iterator<Item = (&str, usize, f64)> {
    model
        .large_items()
        .filter(|item| item.1 > LARGEST_MOVABLE_ITEM)
        .map(|(key, size)| (key, slot(key.as_bytes()).into(), size))
}

/// `stays` says which shards are left after a step, and `leaving` names those that aren't.
pub fn check_unpinned(leaving: &str, stays: &BySeat<bool>, table: &SlotTable, model: &Model) -> Result<()> {
    let is_stranded = |owner: Seat| owner != NOBODY && !stays[owner];
    if let Some((key, slot, size)) = pins(model).find(|pin| is_stranded(table.owners()[pin.1])) {
        let (key, size, most) = (quoted(key), bytes(size), bytes(LARGEST_MOVABLE_ITEM));
        fail!(
            "{leaving} can't be removed: {key} in its slot {slot} takes {size}, and items over {most} aren't migrated"
        );
    }
    Ok(())
}

/// `held` is the bytes that each shard would hold after a scale-in.
pub fn check_fit(servers: &[Server], held: &BySeat<f64>, model: &Model) -> Result<()> {
    let memory = model.number(&NODE_MEMORY);
    let excess: f64 = servers.iter().map(|server| (held[server.seat] - memory).max(0.0)).sum();
    if excess > 0.0 {
        fail!(
            "the scale-in stopped: the data would not fit the remaining shards, by {} (each node holds {})",
            bytes(excess),
            bytes(memory)
        );
    }
    Ok(())
}

/// The shards as `--node-group-configuration` takes them. `replicas` gives each one's count.
pub fn node_groups(servers: &[Server], table: &SlotTable, replicas: &dyn Fn(&Server) -> u8) -> Value {
    let is_id = |server: &Server| server.name.len() <= 4 && server.name.bytes().all(|byte| byte.is_ascii_digit());
    let named = servers.iter().all(is_id);
    let groups =
        servers.iter().zip(table.sets(servers)).zip(1..).map(|((server, slots), number): ((&Server, _), u32)| {
            let id = if named { server.name.to_string() } else { format!("{number:04}") };
            json::of([
                ("NodeGroupId", id.into()),
                ("Slots", slots.to_string().into()),
                ("ReplicaCount", replicas(server).into()),
            ])
        });
    groups.collect()
}
