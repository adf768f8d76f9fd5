//! Steps and settings in words.

use crate::FULL;
use crate::simulation::cluster_steps::ClusterAction;
use crate::simulation::fields::Fields;
use crate::simulation::keys::{DEFAULT_PATTERN, KeySpec};
use crate::simulation::step::{Action, Step};
use crate::words::{clipped, counted, grouped, listed, plain};

/// A server's name, fit to stand in a sentence.
pub fn name(name: &str) -> String {
    // Right-to-left letters and direction marks would otherwise reorder the sentence around them.
    let turns = |letter| matches!(letter, '\u{590}'..='\u{8ff}' | '\u{200f}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if name.contains(turns) { format!("\u{2068}{}\u{2069}", clipped(name, 32)) } else { clipped(name, 32) }
}

/// A step as something that happened: "E joined".
pub fn event(step: &Step) -> String {
    match &step.action {
        Action::Add(server) => format!("{} joined", name(&server.name)),
        Action::Remove(server) => format!("{} left", name(server)),
        Action::Update(fields) => match (fields.down, fields.weight, fields.replicas) {
            (Some(true), ..) => format!("{} went down", name(&fields.name)),
            (Some(false), ..) => format!("{} came back", name(&fields.name)),
            (_, Some(weight), _) => format!("{} changed to capacity {}", name(&fields.name), plain(weight)),
            (.., Some(replicas)) => format!("{} now has {}", name(&fields.name), counted(replicas.into(), "replica")),
            _ => format!("{} was changed", name(&fields.name)),
        },
        _ if !FULL => String::new(),
        Action::Rename { from, to } => format!("{} was renamed {}", name(from), name(to)),
        Action::Cluster(action) => cluster_words(action).0,
        Action::Split { from, to, .. } => format!("{} split off from {}", name(to), name(from)),
        Action::Merge { from, to } => format!("{} merged into {}", name(from), name(to)),
        Action::Set(fields) if fields.traffic.is_some() && fields.written().len() == 1 => "The traffic changed".into(),
        Action::Set(fields) => format!("The setup changed to {}", settings(fields)),
        Action::Rebalance { .. } => "The cluster was rebalanced".into(),
        Action::Show(..) => "The view changed".into(),
        Action::Tell => "Nothing changed".into(),
    }
}

/// A step in a word or two, for the timeline.
pub fn label(step: &Step) -> String {
    // Long names differ at their ends.
    let name = |name: &str| match name.char_indices().nth_back(7).filter(|_| name.chars().nth(10).is_some()) {
        Some((tail, _)) => format!("…{}", &name[tail..]),
        None => name.into(),
    };
    match &step.action {
        Action::Add(server) => format!("+ {}", name(&server.name)),
        Action::Remove(server) => format!("− {}", name(server)),
        Action::Rename { from, to } => format!("{} → {}", name(from), name(to)),
        Action::Cluster(action) => cluster_words(action).1,
        Action::Split { from, .. } => format!("Split {}", name(from)),
        Action::Merge { from, .. } => format!("Merge {}", name(from)),
        Action::Update(fields) => match (fields.down, fields.weight) {
            (Some(down), _) => format!("{} {}", name(&fields.name), if down { "down" } else { "up" }),
            (_, Some(weight)) => format!("{} × {}", name(&fields.name), plain(weight)),
            _ => format!("Edit {}", name(&fields.name)),
        },
        Action::Set(fields) => settings(fields),
        Action::Rebalance { .. } => "Rebalance".into(),
        Action::Show(fields, _) if !fields.written().is_empty() => format!("Show {}", settings(fields)),
        Action::Show(..) => "Show".into(),
        Action::Tell => "Note".into(),
    }
}

/// One of a cluster's own steps, as an event and as a label.
fn cluster_words(action: &ClusterAction) -> (String, String) {
    match action {
        ClusterAction::Fail(nodes) => {
            let nodes = listed(&nodes.iter().map(|node| &**node).collect::<Vec<_>>(), "and", 4);
            (format!("{nodes} failed"), format!("Fail {nodes}"))
        }
        ClusterAction::Takeover(node) => (format!("{} took over", name(node)), "Takeover".into()),
        ClusterAction::Move { slots, to } => (
            format!("{} went to {} by hand", counted(slots.slots().count() as u64, "slot"), name(to)),
            "Move slots".into(),
        ),
        ClusterAction::Migrate { slot, phase, .. } => {
            (format!("Slot {slot} reached the {} phase", phase.name()), phase.name().into())
        }
        ClusterAction::Request { command, .. } => {
            (format!("The client sent {}", clipped(&command.join(" "), 60)), command[0].to_ascii_uppercase())
        }
        ClusterAction::Snapshot => ("A snapshot was taken".into(), "Snapshot".into()),
    }
}

/// Fields in words: "Ring, 200 virtual nodes".
fn settings(fields: &Fields) -> String {
    let parts = [
        fields.algorithm.map(|algorithm| algorithm.title().into()),
        fields.system.map(|system| system.map_or("no system", |system| system.title).into()),
        fields.hash.map(|hash| hash.title.into()),
        fields.vnodes.map(|count| counted(count.into(), "virtual node")),
        fields.table_size.map(|size| counted(size.into(), "cell")),
        fields.replicas.map(|count| counted(count.into(), "replica")),
        fields.servers.as_ref().map(|servers| counted(servers.len() as u64, "server")),
        fields.keys.as_ref().map(|keys| match &*keys.spec {
            KeySpec::Pattern { pattern, count } if pattern != DEFAULT_PATTERN => {
                format!("{} like {}", counted(*count as u64, "key"), clipped(pattern, 32))
            }
            _ => counted(keys.count() as u64, "key"),
        }),
        fields
            .suffixes
            .map(|count| if count == 1 { "no suffixes".into() } else { format!("{} suffixes", grouped(count.into())) }),
        fields.traffic.map(|_| "new traffic".into()),
        fields.model.as_ref().filter(|_| FULL).map(|model| model.summary()),
    ];
    let words = parts.into_iter().flatten().collect::<Vec<String>>().join(", ");
    if words.is_empty() { "the same settings".into() } else { words }
}
