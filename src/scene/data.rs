//! The data behind a picture, as a plain table.

use crate::simulation::Simulation;
use crate::words::{bytes, grouped, percent, plain, rate};

/// The most rows that are laid out at once.
pub const PAGE: usize = 50;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub title: String,
    pub header: Vec<String>,
    /// The rows that were asked for, of `total`.
    pub rows: Vec<Vec<String>>,
    pub total: usize,
}

impl Table {
    /// The page of rows that starts at `first`.
    pub fn page(
        title: &str,
        header: &[&str],
        (first, total): (usize, usize),
        row: &dyn Fn(usize) -> Vec<String>,
    ) -> Table {
        let rows = (first..total.min(first + PAGE)).map(row).collect();
        Table { title: title.into(), header: header.iter().map(|&name| name.into()).collect(), rows, total }
    }
}

pub const NO_OWNER: &str = "no owner";

pub fn owner_name(name: Option<&str>) -> String {
    name.unwrap_or(NO_OWNER).into()
}

pub fn servers(simulation: &Simulation, first: usize) -> Table {
    let (report, movement) = (simulation.report(), simulation.movement());
    let header = ["Server", "Capacity", "Keys", "Moved in", "Moved out", "Share of hash space"];
    Table::page("Servers", &header, (first, report.servers.len()), &|index| {
        let (server, line) = (&simulation.after.members[index], &report.servers[index]);
        vec![
            format!("{}{}", server.name, if server.down { " (down)" } else { "" }),
            plain(server.weight),
            grouped(line.keys as u64),
            grouped(movement.arrived[server.seat].into()),
            grouped(movement.left[server.seat].into()),
            line.share.map_or("not defined".into(), percent),
        ]
    })
}

pub fn keys(simulation: &Simulation, first: usize) -> Table {
    let placed = &simulation.after;
    Table::page("Keys", &["Key", "Arithmetic", "Before", "Now"], (first, placed.key_count()), &|key| {
        let change = simulation.move_of(key);
        let stages: Vec<String> =
            (super::rules::of(placed).trace)(placed, change.key).into_iter().map(|it| it.text).collect();
        vec![change.key.into(), stages.join(" → "), owner_name(change.from), owner_name(change.to)]
    })
}

/// Totals for each pair of servers in the latest change, largest first.
pub fn pairs(simulation: &Simulation, first: usize) -> Table {
    let flows = &simulation.movement().flows;
    let header = &["From", "To", "Keys", "Bytes", "Requests"][..if simulation.after.demand.is_given() { 5 } else { 3 }];
    let order = crate::order::sorted(flows.len(), &|a, b| flows[b].keys.cmp(&flows[a].keys));
    Table::page("Totals for each pair of servers", header, (first, flows.len()), &|row| {
        let flow = flows[order[row] as usize];
        let [from, to] = [flow.from, flow.to].map(|seat| owner_name(simulation.name(seat)));
        [from, to, grouped(flow.keys.into()), bytes(flow.bytes), rate(flow.traffic)][..header.len()].to_vec()
    })
}
