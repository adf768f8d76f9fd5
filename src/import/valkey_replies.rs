//! `CLUSTER SLOTS` and `CLUSTER SHARDS`. A pipe gets them with no nesting at all, so the terminal's form and JSON are
//! flattened to the same list of values, and one reader serves all three.

use super::valkey_nodes::{DumpedShard, dump};
use super::{Dump, at_line, is_node_id, is_prompt, numbered_lines};
use crate::error::{Result, fail};
use crate::placement::slots::SlotSet;
use crate::simulation::limits;
use crate::words::quoted;
use serde_json::Value;

/// A value that isn't empty, and its line.
type Item = (usize, String);

pub fn read_text(text: &str) -> Result<Dump> {
    let mut items = Vec::new();
    for (number, line) in numbered_lines(text).filter(|line| !is_prompt(line.1)) {
        for mut part in line.split(" => ") {
            while let Some((_, rest)) =
                part.split_once([')', '#']).filter(|(count, _)| count.trim().parse::<u32>().is_ok())
            {
                part = rest;
            }
            let part = part.trim().trim_start_matches("(integer)").trim();
            if part.is_empty() || part.starts_with('"') && (part.len() < 2 || !part.ends_with('"')) {
                fail!("line {number} is cut short");
            }
            items.push((number, if part.starts_with('(') { "" } else { part.trim_matches('"') }.to_owned()));
        }
    }
    // Whatever stands above the reply is a title.
    let start = items.iter().position(|item| item.1 == "slots" || item.1.parse::<u16>().is_ok()).unwrap_or(0);
    read(items.split_off(start), text)
}

pub fn read_json(value: &Value, text: &str) -> Result<Dump> {
    fn flatten(value: &Value, items: &mut Vec<Item>) {
        match value {
            Value::Array(values) => values.iter().for_each(|value| flatten(value, items)),
            Value::Object(map) => map.iter().for_each(|(name, value)| {
                items.push((1, name.clone()));
                flatten(value, items);
            }),
            Value::Null => {}
            _ => items.push((1, value.as_str().map_or_else(|| value.to_string(), String::from))),
        }
    }
    if !value.is_array() {
        fail!(
            "this JSON isn't CLUSTER SLOTS or SHARDS, ElastiCache's describe-replication-groups or Kinesis's list-shards"
        );
    }
    let mut items = Vec::new();
    flatten(value, &mut items);
    read(items, text)
}

fn read(mut items: Vec<Item>, text: &str) -> Result<Dump> {
    items.retain(|item| !item.1.is_empty());
    match items.iter().any(|item| item.1 == "nodes") || items.first().is_some_and(|item| item.1 == "slots") {
        true => dump("CLUSTER SHARDS", text, &shards(&items)?, Vec::new()),
        false => dump("CLUSTER SLOTS", text, &slots(&items)?, Vec::new()),
    }
}

fn run(first: &Item, last: &Item) -> Result<(u16, u16)> {
    Ok(SlotSet::parse(&format!("{}-{}", first.1, last.1)).map_err(at_line(last.0))?.runs()[0])
}

fn is_number(item: &Item) -> bool {
    item.1.bytes().all(|byte| byte.is_ascii_digit()) && !is_node_id(&item.1)
}

/// Each entry is two slots, the primary and its replicas. A node is an endpoint, a port, an id and extra pairs.
fn slots(mut items: &[Item]) -> Result<Vec<DumpedShard>> {
    let mut shards: Vec<(&str, DumpedShard)> = Vec::new();
    while !items.is_empty() {
        let [first, last, rest @ ..] = items else { fail!("the dump is cut short at line {}", items[0].0) };
        let (run, mut nodes) = (run(first, last)?, Vec::<(&str, &str, &str)>::new());
        items = rest;
        loop {
            items = match items {
                [port, id, rest @ ..] if is_number(port) && is_node_id(&id.1) => {
                    (nodes.push(("", &port.1, &id.1)), rest).1
                }
                [host, port, id, rest @ ..] if is_number(port) && is_node_id(&id.1) => {
                    (nodes.push((&host.1, &port.1, &id.1)), rest).1
                }
                [name, value, rest @ ..] if !is_number(name) && !is_number(value) && !nodes.is_empty() => {
                    // Where hostnames are preferred the address comes as an extra, and it is what CLUSTER NODES gives.
                    nodes.last_mut().filter(|_| name.1 == "ip").into_iter().for_each(|node| node.0 = &value.1);
                    rest
                }
                [next, ..] if !is_number(next) => {
                    fail!("the dump is cut short, or isn't CLUSTER SLOTS, at line {}: {}", next.0, quoted(&next.1))
                }
                _ => break,
            };
        }
        let Some(&(host, port, id)) = nodes.first() else {
            fail!("the dump is cut short after line {}: those slots have no node", last.0)
        };
        match shards.iter_mut().find(|shard| shard.0 == id) {
            Some((_, shard)) => shard.runs.push(run),
            None => shards.push((
                id,
                DumpedShard {
                    name: format!("{host}:{port}"),
                    runs: vec![run],
                    replicas: nodes.len() as u32 - 1,
                    ..DumpedShard::default()
                },
            )),
        }
        limits::check(shards.len() as u64, limits::SERVERS, "servers")?;
    }
    Ok(shards.into_iter().map(|shard| shard.1).collect())
}

/// Each shard is `slots` and pairs of numbers, then `nodes` and their fields.
fn shards(items: &[Item]) -> Result<Vec<DumpedShard>> {
    let mut shards = Vec::new();
    for group in items.chunk_by(|_, next| next.1 != "slots") {
        let end = group[group.len() - 1].0;
        let Some(split) = group.iter().position(|item| item.1 == "nodes").filter(|split| split % 2 == 1) else {
            fail!("the dump is cut short at line {end}")
        };
        let runs = group[1..split].chunks(2).map(|pair| run(&pair[0], &pair[1])).collect::<Result<_>>()?;
        // A node starts at its id. Valkey ends the shard with an id of its own, which has no fields.
        let mut nodes = Vec::new();
        for node in group[split + 1..]
            .chunk_by(|_, next| next.1 != "id")
            .filter(|node| node.len() != 2 || !is_node_id(&node[1].1))
        {
            let field =
                |name: &str| node.array_windows().find(|[label, _]| label.1 == name).map(|[_, value]| value.1.as_str());
            match (
                field("ip").or(field("endpoint")),
                field("port").or(field("tls-port")),
                field("role"),
                field("health"),
            ) {
                (Some(host), Some(port), Some(role), Some(health @ ("online" | "loading" | "fail" | "failed"))) => {
                    nodes.push((
                        format!("{host}:{port}"),
                        matches!(role, "master" | "primary"),
                        health.starts_with("fail"),
                    ));
                }
                _ => fail!(
                    "the dump is cut short at line {}: a node lacks its address, role or health",
                    node[node.len() - 1].0
                ),
            }
        }
        // After a failover a shard lists its failed primary too.
        let Some((name, _, down)) = nodes.iter().filter(|node| node.1).min_by_key(|node| node.2).cloned() else {
            fail!("the dump is cut short at line {end}: a shard has no primary");
        };
        shards.push(DumpedShard {
            name,
            runs,
            replicas: nodes.iter().filter(|node| !node.1 && !node.2).count() as u32,
            down,
            epoch: 0,
        });
    }
    Ok(shards)
}
