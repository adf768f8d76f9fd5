//! A new scenario that starts where another has got to.

use super::keys::attaching;
use super::layout::Layout;
use super::step::Action;
use super::{Scenario, Simulation};
use crate::error::Result;
use crate::json::{self, Map};
use crate::placement::{Server, ranges::Start};
use serde_json::Value;

impl Simulation {
    /// The steps ahead, starting from the servers and settings on show. Failed replicas recover, and ranges are cut
    /// afresh unless the system takes tokens.
    pub fn as_start(&self) -> Result<Scenario> {
        let (scenario, placed) = (self.scenario(), &self.after);
        let mut lists = Vec::new();
        let mut start = scenario.json_with(&mut attaching(&mut lists));
        for step in scenario.past().iter().filter(|step| matches!(step.action, Action::Set(_) | Action::Show(..))) {
            let mut step = step.json_with(&mut attaching(&mut lists));
            if let Some(Value::Object(fields)) = step.remove("set").or_else(|| step.remove("show")) {
                merge(&mut start, fields);
            }
        }
        let mut slots = placed.state.layout.cluster().map(|cluster| cluster.table.sets(&placed.members).into_iter());
        let cuts = if let Layout::Ranges(cuts) = &placed.state.layout { &cuts.0[..] } else { &[] };
        let tokens = |server: &Server| match cuts.iter().find(|cut| cut.1 == server.seat) {
            Some((Start::Hash(place), _)) if placed.state.settings.uses("tokens") => Some(vec![place.to_string()]),
            _ => server.tokens.as_ref().map(|tokens| tokens.iter().map(|it| it.to_string()).collect()),
        };
        // A lost shard with a fresh replica would recover at once.
        let is_lost =
            |server: &Server| placed.state.layout.cluster().is_some_and(|it| it.shards[server.seat].is_lost());
        let server = |server: &Server| {
            let fields = [
                ("name", (*server.name).into()),
                ("weight", (server.weight != 1.0).then(|| json::number(server.weight)).into()),
                ("down", server.down.then_some(true).into()),
                ("replicas", if is_lost(server) { Some(0) } else { server.replicas }.into()),
                ("slots", slots.as_mut().and_then(Iterator::next).map(|set| set.to_string()).into()),
                ("tokens", tokens(server).into()),
            ];
            match fields[1..].iter().all(|field: &(&str, Value)| field.1.is_null()) {
                true => Value::from(&*server.name),
                false => fields.into_iter().filter(|field| !field.1.is_null()).collect(),
            }
        };
        json::put(&mut start, "servers", placed.state.servers.iter().map(server).collect());
        let ahead = scenario.steps[scenario.at..].iter().map(|step| step.json_with(&mut attaching(&mut lists)));
        json::put(&mut start, "steps", ahead.collect());
        json::put(&mut start, "at", 0.into());
        Scenario::default().with(&start.into(), &lists)
    }
}

/// As a `set` does: `traffic` and `model` setting by setting, and an algorithm alone leaves the system.
fn merge(start: &mut Map, fields: Map) {
    if fields.contains_key("algorithm") {
        start.remove("system");
    }
    for (name, value) in fields {
        match (start.get_mut(&name), value) {
            (Some(Value::Object(old)), Value::Object(new)) if name != "keys" => old.extend(new),
            (_, value) => json::put(start, &name, value),
        }
    }
}
