//! Steps that only a cluster of shards has: failing nodes together, moving slots by hand, and sending requests.

use super::key_set::{Column, KeySet};
use super::layout::Layout;
use super::servers::read_name;
use super::state::State;
use crate::error::{Result, fail};
use crate::json::Field;
use crate::models::cluster::Cluster;
use crate::models::migration::{Migration, Phase};
use crate::models::requests::{Front, Node};
use crate::models::settings::{CLUSTER_MODE, FULL_COVERAGE};
use crate::pace::Pace;
use crate::placement::slots::{SLOT_HASH, SLOTS, SlotSet, slot};
use crate::placement::systems::services::{ELASTICACHE, REDIS};
use crate::placement::{NOBODY, Seat};
use crate::words::{counted, quoted};
use std::rc::Rc;

pub const NAMES: [&str; 6] = ["fail", "takeover", "move", "migrate", "request", "snapshot"];

#[derive(Clone)]
pub enum ClusterAction {
    /// Nodes that fail at the same moment, before any failover.
    Fail(Vec<Rc<str>>),
    Takeover(Rc<str>),
    Move {
        slots: SlotSet,
        to: Rc<str>,
    },
    Migrate {
        slot: u16,
        to: Rc<str>,
        phase: Phase,
        keys: usize,
    },
    /// With no node, the client picks one from its own map.
    Request {
        node: Option<Rc<str>>,
        command: Vec<String>,
    },
    Snapshot,
}

pub fn read_command(field: Field) -> Result<Vec<String>> {
    let words = field.list()?.map(|word| Field { name: "each word of the command", ..word }.text().map(String::from));
    Some(words.collect::<Result<Vec<String>>>()?)
        .filter(|words| !words.is_empty())
        .ok_or_else(|| field.wrong("like [\"GET\", \"foo\"]"))
}

impl ClusterAction {
    pub(crate) fn read(field: Field) -> Result<ClusterAction> {
        Ok(match field.name {
            "fail" if field.value.is_string() => ClusterAction::Fail(vec![read_name(field)?]),
            "fail" => ClusterAction::Fail(field.list()?.map(read_name).collect::<Result<_>>()?),
            "takeover" => ClusterAction::Takeover(read_name(field)?),
            "move" => {
                let object = field.object(&["slots", "to"])?;
                ClusterAction::Move {
                    slots: SlotSet::parse(object.need("slots")?.text()?)?,
                    to: read_name(object.need("to")?)?,
                }
            }
            "migrate" => {
                let object = field.object(&["slot", "to", "phase", "keys"])?;
                ClusterAction::Migrate {
                    slot: object.need("slot")?.count(0, SLOTS - 1)? as u16,
                    to: read_name(object.need("to")?)?,
                    phase: Phase::ALL[object.need("phase")?.choice(&Phase::NAMES)?],
                    keys: object.read("keys", |keys| keys.count(0, super::limits::KEYS))?.unwrap_or(0),
                }
            }
            "request" => {
                let object = field.object(&["node", "command"])?;
                ClusterAction::Request {
                    node: object.read("node", read_name)?,
                    command: read_command(object.need("command")?)?,
                }
            }
            _ if *field.value == true => ClusterAction::Snapshot,
            _ => return Err(field.wrong("true")),
        })
    }
}

impl State {
    /// The node that a name means: `A` is node 0 of shard A, and `A/1` its first replica.
    pub fn cluster_node(&self, cluster: &Cluster, name: &str) -> Result<Node> {
        let (position, node) = self.node(name)?;
        let (server, node) = (&self.servers[position], node.unwrap_or(0));
        if node >= cluster.shards[server.seat].nodes {
            fail!(
                "there is no node {}; {} has {}",
                quoted(name),
                server.name,
                counted(u64::from(cluster.shards[server.seat].nodes) - 1, "replica")
            );
        }
        Ok((server.seat, node))
    }

    pub fn requires_full_coverage(&self) -> bool {
        self.settings
            .model
            .given(&FULL_COVERAGE)
            .and_then(|given| given.as_bool())
            .unwrap_or(!self.settings.is(&ELASTICACHE))
    }

    /// Why every node answers CLUSTERDOWN, if they do.
    pub fn outage(&self) -> Option<&'static str> {
        let cluster = self.layout.cluster().filter(|_| self.settings.model.flag(&CLUSTER_MODE))?;
        if self.settings.needs_majority() && !cluster.has_majority(&self.servers) {
            return Some(
                "Without a majority of primaries, no replica can be elected, and the whole cluster refuses requests.",
            );
        }
        (self.requires_full_coverage() && !cluster.is_covered()).then_some(
            "Some slots aren't served and cluster-require-full-coverage is on, so the whole cluster refuses requests.",
        )
    }

    /// Lets `ask` send requests to the cluster. `column` holds the slots of `keys`.
    pub(super) fn facing<T>(
        &self,
        cluster: &Cluster,
        keys: &KeySet,
        column: &Column,
        ask: impl FnOnce(&Front) -> T,
    ) -> T {
        let listed = |key: &str| {
            column.keys_at(slot(key.as_bytes()).into()).position(|other| keys.list.get(other) == key.as_bytes())
        };
        let (cluster_mode, is_down) = (self.settings.model.flag(&CLUSTER_MODE), self.outage().is_some());
        ask(&Front { cluster, servers: &self.servers, cluster_mode, is_down, listed: &listed })
    }

    /// Under any other algorithm only `fail` has an effect: it marks servers down.
    pub(super) async fn act_on_cluster(&mut self, action: &ClusterAction, pace: &Pace) -> Result<()> {
        let Some(mut cluster) = self.layout.cluster().cloned() else {
            for name in if let ClusterAction::Fail(names) = action { &names[..] } else { &[] } {
                let (position, node) = self.node(name)?;
                self.servers[position].down |= node.is_none();
            }
            return Ok(());
        };
        cluster.exchange = None;
        match action {
            ClusterAction::Fail(names) => {
                for name in names {
                    let (seat, node) = self.cluster_node(&cluster, name)?;
                    cluster.shards[seat].set_failed(node, true);
                }
            }
            ClusterAction::Takeover(name) => match self.cluster_node(&cluster, name)? {
                (seat, node) if cluster.shards[seat].is_up(node) => {
                    cluster.shards[seat].primary = node;
                    self.remark = Some("It became primary without an election, and no slot moved.".into());
                }
                _ => fail!("{} is down, so it can't take over", quoted(name)),
            },
            ClusterAction::Move { .. } if self.settings.is(&ELASTICACHE) => {
                fail!("ElastiCache chooses the slots itself; only a self-managed cluster moves them by hand")
            }
            ClusterAction::Move { slots, to } => {
                cluster.check_settled()?;
                let to = self.live_shard(&cluster, to)?;
                slots.slots().try_for_each(|slot| self.check_source(&cluster, slot))?;
                cluster.table = Rc::new(cluster.table.handed(slots.slots(), to));
            }
            ClusterAction::Migrate { slot, to, phase, keys } => {
                let in_slot = self.slot_keys(pace).await.1.keys_at((*slot).into()).count();
                self.migrate(&mut cluster, (*slot, to, *phase), (*keys).min(in_slot), in_slot)?;
            }
            ClusterAction::Request { node, command } => {
                let first = node.as_ref().map(|name| self.cluster_node(&cluster, name)).transpose()?;
                let (keys, column) = self.slot_keys(pace).await;
                let (mut store, mut client) = (cluster.store.clone(), cluster.client.clone());
                let exchange = self.facing(&cluster, &keys, &column, |front| {
                    client.as_mut().map(|client| client.send(front, &mut store, first, command))
                });
                (cluster.store, cluster.client, cluster.exchange) = (store, client, exchange.map(Rc::new));
            }
            ClusterAction::Snapshot => {
                self.remark = Some("A snapshot is one .rdb file for each shard, here as large as its data.".into())
            }
        }
        self.layout = Layout::Slots(cluster.into());
        Ok(())
    }

    /// The keys and their slots, which are kept for later steps.
    pub(super) async fn slot_keys(&mut self, pace: &Pace) -> (Rc<KeySet>, Rc<Column>) {
        let keys = self.settings.make_keys(pace).await;
        let column = keys.column(&SLOT_HASH, pace).await;
        column.buckets(pace).await;
        self.held = Some((keys.clone(), Some(column.clone())));
        (keys, column)
    }

    fn live_shard(&self, cluster: &Cluster, name: &str) -> Result<Seat> {
        match self.find(name)?.seat {
            seat if cluster.shards[seat].serves() => Ok(seat),
            _ => fail!("{} is down, so it can't take slots", quoted(name)),
        }
    }

    fn check_source(&self, cluster: &Cluster, slot: usize) -> Result<()> {
        match cluster.table.owners()[slot] {
            owner if owner == NOBODY || cluster.shards[owner].serves() => Ok(()),
            _ => fail!("slot {slot} is on a shard that is down, which can't hand it over"),
        }
    }

    fn migrate(
        &mut self,
        cluster: &mut Cluster,
        (slot, name, phase): (u16, &str, Phase),
        crossed: usize,
        in_slot: usize,
    ) -> Result<()> {
        let (from, to) = (cluster.table.owners()[usize::from(slot)], self.live_shard(cluster, name)?);
        self.check_source(cluster, slot.into())?;
        let Some(source) = self.servers.iter().find(|server| server.seat == from && from != to) else {
            fail!("slot {slot} can't migrate to {}: no other shard owns it", quoted(name));
        };
        if phase.is_atomic() && self.settings.is(&REDIS) {
            fail!(
                "the {} phase belongs to Valkey 9's atomic migration; under redis use importing, migrating and done",
                phase.name()
            );
        }
        let number = cluster.migration.map_or(cluster.migrations + 1, |open| open.number);
        let next =
            Migration { number, slot, from, to, phase, crossed: if phase == Phase::Migrating { crossed } else { 0 } };
        match cluster.migration {
            Some(open) if (open.slot, open.to) != (slot, to) => cluster.check_settled()?,
            Some(open)
                if phase != Phase::Done
                    && (phase < open.phase
                        || phase.is_atomic() != open.phase.is_atomic()
                        || next.crossed < open.crossed) =>
            {
                fail!(
                    "slot {slot} is at the {} phase, from which that step would go backwards or change method",
                    open.phase.name()
                )
            }
            _ => {}
        }
        self.remark = Some(next.describe(&source.name, name, in_slot).into());
        (cluster.migration, cluster.migrations) = ((phase != Phase::Done).then_some(next), number);
        if phase == Phase::Done {
            cluster.table = Rc::new(cluster.table.handed([slot.into()].into_iter(), to));
        }
        Ok(())
    }
}
