//! What is looked at, as opposed to what happens. A scenario starts with one look, and `show` steps change it.

use super::fields::Fields;
use super::limits;
use crate::error::{Result, fail};
use crate::json::Object;
use std::rc::Rc;

pub const NAMES: [&str; 5] = ["view", "bins", "trace", "highlight", "panels"];
const PANEL_FIELDS: [&str; 6] = ["algorithm", "system", "hash", "vnodes", "tableSize", "replicas"];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum View {
    /// The rule beside the servers' bins.
    #[default]
    Both,
    Rule,
    Bins,
    Compare,
    Charts,
    /// A hash's bits, and which flip when the key changes.
    Bits,
    /// A cache's hit rate through the last change.
    Cache,
    /// Two clients, one of which has missed the last change.
    Clients,
    /// The list of lessons.
    Lessons,
    /// The shards and nodes of a cluster, with its console.
    Cluster,
    Traffic,
    ShardKeys,
    /// One user's related items, and the requests that fetch them.
    Items,
    NetworkSplit,
    /// The keys that moved, as a table.
    Moves,
    Heat,
}

pub const VIEWS: [(View, &str); 16] = [
    (View::Both, "both"),
    (View::Rule, "rule"),
    (View::Bins, "bins"),
    (View::Compare, "compare"),
    (View::Charts, "charts"),
    (View::Bits, "bits"),
    (View::Cache, "cache"),
    (View::Clients, "clients"),
    (View::Lessons, "lessons"),
    (View::Cluster, "cluster"),
    (View::Traffic, "traffic"),
    (View::ShardKeys, "shard-keys"),
    (View::Items, "items"),
    (View::NetworkSplit, "network-split"),
    (View::Moves, "moves"),
    (View::Heat, "heat"),
];

/// What bins and the heat map add up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Quantity {
    #[default]
    Keys,
    Bytes,
    Traffic,
}

impl Quantity {
    pub const ALL: [Quantity; 3] = [Self::Keys, Self::Bytes, Self::Traffic];

    pub fn name(self) -> &'static str {
        ["keys", "bytes", "traffic"][self as usize]
    }
}

impl View {
    pub fn name(self) -> &'static str {
        VIEWS[self as usize].1
    }

    /// Whether it is about where the scenario's own rule puts its keys.
    pub fn shows_placement(self) -> bool {
        self.is_plain() || matches!(self, View::Charts | View::Cluster | View::Traffic | View::Moves | View::Heat)
    }

    /// Whether it has something to play even before any change.
    pub fn always_plays(self) -> bool {
        matches!(self, View::Bits | View::Cluster | View::Traffic | View::ShardKeys | View::Items | View::NetworkSplit)
    }

    /// Whether it shows one algorithm's rule, its bins or both.
    pub fn is_plain(self) -> bool {
        matches!(self, View::Both | View::Rule | View::Bins)
    }
}

#[derive(Clone, Default)]
pub struct Look {
    pub view: Option<View>,
    pub bins: Option<Quantity>,
    pub trace: Option<Rc<str>>,
    /// The name of a server to pick out; empty for none.
    pub highlight: Option<Rc<str>>,
    pub panels: Option<Rc<[Fields]>>,
}

impl Look {
    /// Reads whichever of [`NAMES`] the object has, over the ones already here.
    pub(crate) fn read(&mut self, object: Object) -> Result<()> {
        let view = object.read("view", |view| view.choice(&VIEWS.map(|view| view.1)))?.map(|index| VIEWS[index].0);
        let bins = object.read("bins", |bins| {
            crate::only_in_full!();
            Ok(Quantity::ALL[bins.choice(&Quantity::ALL.map(Quantity::name))?])
        })?;
        let panels = object.read("panels", |panels| {
            crate::only_in_full!();
            let panels = panels.list()?;
            if !(2..=limits::PANELS).contains(&panels.len()) {
                fail!("panels must be a list of 2 to {}, not of {}", limits::PANELS, panels.len());
            }
            panels
                .map(|panel| Fields::from(crate::json::Field { name: "a panel", ..panel }, &PANEL_FIELDS, &[]))
                .collect()
        })?;
        self.take(&Look { view, bins, trace: object.text("trace")?, highlight: object.text("highlight")?, panels });
        Ok(())
    }

    pub fn take(&mut self, later: &Look) {
        self.view = later.view.or(self.view);
        self.bins = later.bins.or(self.bins);
        self.trace = later.trace.clone().or(self.trace.take());
        self.highlight = later.highlight.clone().or(self.highlight.take());
        self.panels = later.panels.clone().or(self.panels.take());
    }

    pub fn quantity(&self) -> Quantity {
        self.bins.unwrap_or_default()
    }

    pub fn view(&self) -> View {
        self.view.unwrap_or_default()
    }
}
