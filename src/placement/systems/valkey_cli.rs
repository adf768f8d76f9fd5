//! `--cluster create` and `--cluster rebalance`, down to their single-precision rounding.

use crate::order;
use crate::placement::slots::{SLOTS, SlotTable};
use crate::placement::{NOBODY, Server};

/// The percentage of imbalance that a rebalance tolerates by default.
pub const THRESHOLD: f64 = 2.0;

/// Whose command-line client it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cli {
    Valkey,
    Redis,
}

impl Cli {
    pub fn program(self) -> &'static str {
        if self == Cli::Valkey { "valkey-cli" } else { "redis-cli" }
    }

    /// How many slots really move, when `count` are announced from a donor that began with `held`.
    fn transfer(self, count: usize, held: u16) -> usize {
        match self {
            Cli::Redis => count,
            Cli::Valkey => (count as f32 / f32::from(held) * f32::from(held)).ceil() as usize,
        }
    }
}

pub fn create(servers: &[Server]) -> SlotTable {
    let mut owners = vec![NOBODY; SLOTS];
    let (step, mut total, mut first) = (SLOTS as f32 / servers.len() as f32, 0.0f32, 0);
    for (index, server) in servers.iter().enumerate() {
        total += step;
        let end = if index + 1 == servers.len() { SLOTS } else { ((total - 1.0).round() as usize + 1).min(SLOTS) };
        owners[first..end].fill(server.seat);
        first = end;
    }
    SlotTable::new(owners)
}

/// Every slot must have an owner among `servers`, whose order is the client's node order. Returns nothing if the client
/// would move nothing.
pub fn rebalance(
    client: Cli,
    table: &SlotTable,
    servers: &[Server],
    use_empty: bool,
    threshold: f64,
) -> Option<SlotTable> {
    let held = table.counts();
    let nodes: Vec<&Server> = servers.iter().filter(|server| use_empty || held[server.seat] > 0).collect();
    let total: f32 = nodes.iter().map(|node| node.weight as f32).sum();
    let target = |node: &Server| ((SLOTS as f32 / total * node.weight as f32) as i32).min(SLOTS as i32);
    let is_off = |node: &&Server| match held[node.seat] {
        0 => target(node) > 1,
        held => (100.0 - 100.0 * f64::from(target(node)) / f64::from(held)).abs() as f32 > threshold as f32,
    };
    if !total.is_normal() || threshold == 0.0 || !nodes.iter().any(is_off) {
        return None;
    }
    let mut surplus: Vec<i32> = nodes.iter().map(|node| i32::from(held[node.seat]) - target(node)).collect();
    // Rounding down leaves slots over, which go to the receivers in turn.
    let takers: Vec<usize> = (0..nodes.len()).filter(|&index| surplus[index] <= 0).collect();
    let spare = usize::try_from(surplus.iter().sum::<i32>()).unwrap_or(0);
    takers.iter().cycle().take(spare).for_each(|&index| surplus[index] -= 1);

    let order = order::sorted(nodes.len(), &|a, b| surplus[a].cmp(&surplus[b]));
    let mut owners = table.owners().to_vec();
    let (mut low, mut high) = (0, order.len() - 1);
    // Each donor gives its lowest slots, so its search goes on from where it stopped.
    let mut cursors = vec![0; nodes.len()];
    while low < high {
        let (receiver, donor) = (order[low] as usize, order[high] as usize);
        let count = surplus[receiver].abs().min(surplus[donor].abs());
        let mut wanted = if count > 0 { client.transfer(count as usize, held[nodes[donor].seat]) } else { 0 };
        while wanted > 0 && cursors[donor] < SLOTS {
            if owners[cursors[donor]] == nodes[donor].seat {
                (owners[cursors[donor]], wanted) = (nodes[receiver].seat, wanted - 1);
            }
            cursors[donor] += 1;
        }
        surplus[receiver] += count;
        surplus[donor] -= count;
        low += usize::from(surplus[receiver] == 0);
        high -= usize::from(surplus[donor] == 0);
    }
    Some(SlotTable::new(owners))
}
