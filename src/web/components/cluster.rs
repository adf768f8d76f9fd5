//! The cluster lab's controls: the console, failures, and resharding. Every action is a step.

use super::widgets::{enter, group, press, tag, text};
use crate::json;
use crate::models::cluster::{Cluster, node_name};
use crate::models::elasticache::node_groups;
use crate::models::migration::Phase;
use crate::placement::slots::slot;
use crate::placement::systems::services::{ELASTICACHE, REDIS};
use crate::web::figure::Figure;
use crate::web::shown::Shown;
use crate::words::clipped;
use serde_json::Value;
use yew::prelude::*;

/// The most nodes that a menu lists.
const MOST_LISTED: usize = 120;

/// What has been typed and chosen, but not yet acted on.
pub struct Console {
    command: String,
    node: String,
    slots: String,
    /// The shard that is to leave, or to take those slots.
    shard: String,
}

impl Default for Console {
    fn default() -> Console {
        Console { command: "GET user:0".into(), node: String::new(), slots: "0-99".into(), shard: String::new() }
    }
}

impl Figure {
    pub fn cluster_controls(&self, shown: &Shown) -> Vec<Option<Html>> {
        let placed = &shown.simulation.after;
        let Some(cluster) = placed.state.layout.cluster() else {
            return vec![self.button("Use Valkey", press(|figure| figure.look("system", "valkey".into()))).some()];
        };
        let nodes = placed.members.iter().flat_map(|server| {
            let shard = cluster.shards[server.seat];
            (0..shard.nodes).map(move |node| (node_name(&server.name, node), shard.is_up(node), node == shard.primary))
        });
        let nodes: Vec<(String, bool, bool)> = nodes.take(MOST_LISTED).collect();
        vec![
            Some(self.console(shown, cluster, &nodes)),
            self.section("Replicas and failure", self.failures(shown, &nodes)),
            self.section("Resharding", self.resharding(shown, cluster)),
            self.section("Traffic", self.traffic_settings(shown)),
            self.section(
                "Cluster settings",
                group("stack", vec![Some(self.system_settings(shown)), Some(self.exports(shown, cluster))]),
            ),
        ]
    }

    fn send(&mut self) {
        let Some(command) = shlex::split(&self.console.command) else {
            return self.error = Some("the command has a quote that is never closed".into());
        };
        let mut request = json::one("command", command.into());
        let state = self.shown.as_ref().map(|shown| &shown.simulation.after.state);
        if state.is_some_and(|it| {
            it.layout.cluster().is_some_and(|cluster| it.cluster_node(cluster, &self.console.node).is_ok())
        }) {
            request["node"] = self.console.node.as_str().into();
        }
        self.step("request", request);
    }

    fn console(&self, shown: &Shown, cluster: &Cluster, nodes: &[(String, bool, bool)]) -> Html {
        let choices: Vec<(&str, &str)> =
            [("", "any node")].into_iter().chain(nodes.iter().map(|node| (&*node.0, &*node.0))).collect();
        let onsubmit = self.on_event(|event: &SubmitEvent| event.prevent_default(), |figure, ()| figure.send());
        let command = self
            .input("Command", &self.console.command, enter(|figure, command| figure.console.command = command))
            .live()
            .class("bare code")
            .line();
        let log = cluster.exchange.iter().flat_map(|exchange| &exchange.hops).map(|hop| {
            let node = node_name(shown.cast.name(hop.node.0), hop.node.1);
            format!("{node}> {}\n", clipped(&hop.reply.text, 400))
        });
        html! {
            <form class="stack console" aria-label="Console" {onsubmit}>
                <div class="row">{command}<button>{"Send"}</button></div>
                {self.input("Send to", &self.console.node, enter(|figure, node| figure.console.node = node)).menu(&choices)}
                {if cluster.exchange.is_some() { text("pre", "", &log.collect::<String>()) } else { text("p", "hint", "GET, SET or MGET. Try MGET a b, then MGET {x}a {x}b.") }}
            </form>
        }
    }

    /// Fails a node, or brings it back.
    pub fn toggle_node(&mut self, name: &str, is_up: bool) {
        if is_up {
            self.step("fail", vec![name].into())
        } else {
            self.step("update", json::of([("name", name.into()), ("down", false.into())]))
        }
    }

    fn failures(&self, shown: &Shown, nodes: &[(String, bool, bool)]) -> Html {
        let placed = &shown.simulation.after;
        let toggles = nodes.iter().cloned().map(|(name, is_up, _)| {
            let (label, spoken) = (clipped(&name, 24), format!("{} {name}", if is_up { "Fail" } else { "Recover" }));
            self.button(&label, press(move |figure| figure.toggle_node(&name, is_up)))
                .named(spoken)
                .class(if is_up { "" } else { "failed" })
                .html()
        });
        let primaries = nodes.iter().filter(|node| node.1 && node.2).map(|node| node.0.as_str());
        let most: Value = primaries.take(placed.members.len() / 2 + 1).collect();
        let heir = placed.members.iter().filter(|it| it.down).find_map(|it| {
            Some(node_name(&it.name, placed.state.layout.cluster()?.shards[it.seat].live_replicas().next()?))
        });
        let parts = vec![
            Some(self.number("Replicas in each shard", "replicas", placed.state.settings.replicas, shown)),
            Some(text("p", "hint", "Fail or recover a node, here or in the picture:")),
            Some(tag("div", "row", toggles.collect())),
            placed.state.settings.needs_majority().then(|| {
                self.button("Fail most primaries at once", press(move |figure| figure.step("fail", most.clone())))
                    .html()
            }),
            heir.map(|heir| {
                self.button(
                    &format!("FAILOVER TAKEOVER on {}", clipped(&heir, 16)),
                    press(move |figure| figure.step("takeover", heir.as_str().into())),
                )
                .html()
            }),
        ];
        group("stack", parts)
    }

    fn resharding(&self, shown: &Shown, cluster: &Cluster) -> Html {
        let placed = &shown.simulation.after;
        let settings = &placed.state.settings;
        let migrate = |label: &str, slot: u16, to: &str, phase: Phase, keys: usize| {
            let mut step = json::of([("slot", slot.into()), ("to", to.into()), ("phase", phase.name().into())]);
            if keys > 0 {
                step["keys"] = keys.into();
            }
            self.button(
                label,
                press(move |figure| {
                    figure.focus_next = Some(".phases button");
                    figure.step("migrate", step.clone())
                }),
            )
            .some()
        };
        // The slot of the command in the console, so that it can be asked for all the way through.
        let key =
            shlex::split(&self.console.command).and_then(|words| words.into_iter().nth(1)).unwrap_or("user:0".into());
        let chosen = slot(key.as_bytes());
        let target =
            placed.members.iter().rev().find(|server| server.seat != placed.rule.at(chosen.into()) && !server.down);
        let phases = match (cluster.migration, target) {
            (Some(open), _) => {
                let (to, count) = (
                    shown.cast.name(open.to),
                    placed.column.as_ref().map_or(0, |column| column.keys_at(open.slot.into()).count()),
                );
                let crossing = (open.phase == Phase::Migrating && open.crossed < count).then(|| {
                    migrate("Cross keys", open.slot, to, open.phase, count.min(open.crossed + count.div_ceil(4)))
                });
                vec![
                    crossing.flatten(),
                    migrate(&format!("Next: {}", open.phase.next().name()), open.slot, to, open.phase.next(), 0),
                ]
            }
            (None, Some(to)) => vec![
                migrate("Key by key", chosen, &to.name, Phase::Importing, 0),
                migrate("Atomic (Valkey 9)", chosen, &to.name, Phase::Snapshot, 0).filter(|_| !settings.is(&REDIS)),
            ],
            (None, None) => Vec::new(),
        };
        let shards: Vec<(&str, &str)> =
            placed.members.iter().take(MOST_LISTED).map(|it| (&*it.name, &*it.name)).collect();
        let shard = shards.iter().find(|it| it.0 == self.console.shard).or(shards.last()).map_or("", |it| it.0);
        let (leaving, taker) = (Value::from(shard), Value::from(shard));
        let by_hand = press(move |figure| {
            figure.step("move", json::of([("slots", figure.console.slots.as_str().into()), ("to", taker.clone())]))
        });
        let self_managed = !settings.is(&ELASTICACHE);
        let parts = vec![
            Some(text(
                "p",
                "hint",
                &format!(
                    "Slow down to slot {}, a phase at a time:",
                    cluster.migration.map_or(chosen, |open| open.slot)
                ),
            )),
            Some(group("row phases", phases)),
            Some(self.input("Shard", shard, enter(|figure, name| figure.console.shard = name)).menu(&shards)),
            self.button("Scale in: remove it", press(move |figure| figure.step("remove", leaving.clone()))).some(),
            self_managed.then(|| {
                self.input(
                    "Slots to move by hand",
                    &self.console.slots,
                    enter(|figure, slots| figure.console.slots = slots),
                )
                .live()
                .class("number")
                .line()
            }),
            self_managed.then(|| self.button("Move them to it", by_hand).html()),
            self.button("Rebalance", press(|figure| figure.step("rebalance", json::one("useEmpty", true.into()))))
                .some(),
        ];
        group("stack", parts)
    }

    fn exports(&self, shown: &Shown, cluster: &Cluster) -> Html {
        let groups = press({
            let (placed, cluster) = (shown.simulation.after.clone(), (cluster.table.clone(), cluster.shards.clone()));
            move |figure| {
                let groups = node_groups(&placed.members, &cluster.0, &|server| cluster.1[server.seat].nodes - 1);
                figure.host.download_small("node-group-configuration.json", format!("{groups:#}\n").as_bytes());
            }
        });
        let buttons = vec![
            self.button("Snapshot", press(|figure| figure.step("snapshot", true.into()))).some(),
            shown
                .simulation
                .after
                .state
                .settings
                .is(&ELASTICACHE)
                .then(|| self.button("Save NodeGroupConfiguration", groups).html()),
        ];
        group("row", buttons)
    }
}
