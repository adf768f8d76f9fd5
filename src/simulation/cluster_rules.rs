//! What Valkey, Redis and ElastiCache do with a step, and what they refuse.

use super::layout::Event;
use super::state::State;
use super::traffic::Demand;
use crate::error::{Result, fail};
use crate::models::cluster::Cluster;
use crate::models::elasticache;
use crate::models::requests::Client;
use crate::models::settings::CLUSTER_MODE;
use crate::pace::Pace;
use crate::placement::slots::{SlotSet, SlotTable, slot};
use crate::placement::systems::services::ELASTICACHE;
use crate::placement::systems::valkey_cli::{self, Cli, THRESHOLD};
use crate::placement::{BySeat, NOBODY, Seat, Server};
use crate::words::{bytes, counted, plain, quoted};

impl State {
    /// The table after a step, as the system would leave it, if it changes.
    pub(super) async fn system_table(
        &mut self,
        cluster: &Cluster,
        event: &Event<'_>,
        pace: &Pace,
    ) -> Result<Option<SlotTable>> {
        match self.settings.cli() {
            Some(client) => self.cli_table(client, cluster, event),
            None if event.asks_for_balance() => self.elasticache_table(cluster, event, pace).await.map(Some),
            None => Ok(None),
        }
    }

    fn cli_table(&mut self, client: Cli, cluster: &Cluster, event: &Event) -> Result<Option<SlotTable>> {
        let (table, program) = (&*cluster.table, client.program());
        let mut nodes = self.servers.clone();
        let earlier = self.layout.cluster().unwrap_or(cluster);
        let (mut use_empty, threshold) = match event {
            Event::Rebalanced { use_empty, threshold } => (*use_empty, *threshold),
            Event::Joined { .. } if table.counts()[NOBODY] == crate::placement::slots::SLOTS as u16 => {
                return Ok(Some(valkey_cli::create(&nodes)));
            }
            Event::Joined { .. } => (true, THRESHOLD),
            Event::Replaced => return Ok(self.cli_table_for_new_list(client, cluster)),
            Event::Left { server, .. } if table.counts()[server.seat] == 0 => return Ok(None),
            Event::Left { server, .. } if nodes.is_empty() || !earlier.shards[server.seat].serves() => {
                self.remark =
                    Some(format!("{} could hand nothing over, so its slots are now unassigned.", server.name).into());
                return Ok(Some(table.handed(table.held_by(server.seat), NOBODY)));
            }
            Event::Left { server, position, .. } => {
                nodes.insert(*position, Server { weight: 0.0, ..server.clone() });
                (false, THRESHOLD)
            }
            Event::Updated { reweighted: true, .. } => {
                self.remark = Some("Weights count at the next rebalance.".into());
                return Ok(None);
            }
            _ => return Ok(None),
        };
        let leaving = if let Event::Left { server, .. } = event { Some(server) } else { None };
        if !table.runs().all(|run| {
            run.2 != NOBODY && (cluster.shards[run.2].serves() || leaving.is_some_and(|it| it.seat == run.2))
        }) {
            let problem = format!("{program} won't rebalance while slots are unassigned or on a shard that is down");
            if let Some(server) = leaving {
                fail!("{} can't be drained: {problem}", quoted(&server.name));
            }
            self.remark = Some((problem + ".").into());
            return Ok(None);
        }
        // If only empty nodes are left to drain into, they must take part.
        let held = table.counts();
        use_empty |= leaving.is_some() && !nodes.iter().any(|node| node.weight > 0.0 && held[node.seat] > 0);
        nodes.retain(|node| held[node.seat] > 0 || cluster.shards[node.seat].serves());
        let next = valkey_cli::rebalance(client, table, &nodes, use_empty, threshold);
        match leaving {
            Some(server) if next.as_ref().is_none_or(|next| next.counts()[server.seat] > 0) => {
                fail!("{} can't be drained: no other shard has weight", quoted(&server.name))
            }
            None if next.is_none() => {
                self.remark =
                    Some(format!("{program} found every node within its threshold of {}%.", plain(threshold)).into())
            }
            _ => {}
        }
        Ok(next)
    }

    /// One rebalance fills the shards that came and drains those that went. With none in common, it is a new cluster.
    fn cli_table_for_new_list(&self, client: Cli, cluster: &Cluster) -> Option<SlotTable> {
        let (mut nodes, mut held) = (self.servers.clone(), cluster.table.counts());
        if nodes.iter().all(|node| held[node.seat] == 0) {
            return Some(valkey_cli::create(&nodes));
        }
        if held[NOBODY] > 0 || nodes.iter().any(|node| !cluster.shards[node.seat].serves()) {
            return Some(self.evened(cluster));
        }
        nodes.iter().for_each(|node| held[node.seat] = 0);
        let gone: Vec<Seat> = (0..NOBODY).filter(|&seat| held[seat] > 0).collect();
        nodes.extend(gone.iter().map(|&seat| Server { seat, weight: 0.0, ..Server::named("") }));
        let next = valkey_cli::rebalance(client, &cluster.table, &nodes, true, THRESHOLD);
        let left = next.as_ref().unwrap_or(&cluster.table).counts();
        if gone.iter().any(|&seat| left[seat] > 0) { Some(self.evened(cluster)) } else { next }
    }

    async fn elasticache_table(&mut self, cluster: &Cluster, event: &Event<'_>, pace: &Pace) -> Result<SlotTable> {
        let (model, old) = (self.settings.model.clone(), &*cluster.table);
        let leaving = if let Event::Left { server, .. } = event { Some(server) } else { None };
        let stays = self.taken_seats();
        elasticache::check_unpinned(leaving.map_or("a shard", |server| &server.name), &stays, old, &model)?;
        let mut owners = self.evened(cluster).owners().to_vec();

        let pinned: Vec<usize> = elasticache::pins(&model)
            .map(|pin| pin.1)
            .filter(|&slot| owners[slot] != old.owners()[slot] && stays[old.owners()[slot]])
            .collect();
        pinned.iter().for_each(|&slot| owners[slot] = old.owners()[slot]);
        if !pinned.is_empty() {
            self.remark = Some(
                format!(
                    "{} stayed behind, pinned by an item over {}, so the shards are uneven.",
                    counted(pinned.len() as u64, "slot"),
                    bytes(elasticache::LARGEST_MOVABLE_ITEM)
                )
                .into(),
            );
        }
        let before = self.layout.cluster().map_or(0, |earlier| earlier.shard_count());
        if self.servers.len() < before && !self.servers.is_empty() {
            let (keys, column) = self.slot_keys(pace).await;
            let (demand, mut held) = (Demand::new(&keys, &self.settings, pace).await, BySeat::default());
            pace.each("Checking that the data fits", column.values.len(), 1, &mut |batch| {
                batch.for_each(|key| held[owners[column.values[key] as usize]] += demand.bytes(key));
            })
            .await;
            model.large_items().for_each(|(key, size)| held[owners[usize::from(slot(key.as_bytes()))]] += size);
            elasticache::check_fit(&self.servers, &held, &model)?;
        }
        Ok(SlotTable::new(owners))
    }

    /// ElastiCache gives a new shard as many nodes as its smallest one has.
    pub(super) fn replicas_of_new_shard(&self) -> Option<u32> {
        let cluster = self.layout.cluster().filter(|_| self.settings.is(&ELASTICACHE))?;
        let fewest = self.servers.iter().map(|server| u32::from(cluster.shards[server.seat].nodes) - 1).min();
        fewest.filter(|&replicas| replicas != self.settings.replicas)
    }

    /// Checks the cluster that a step has led to, and records what was lost and who was promoted on the way.
    pub(super) fn audit(&mut self, cluster: &mut Cluster, event: &Event) -> Result<()> {
        if !self.settings.model.flag(&CLUSTER_MODE) && self.servers.len() > 1 {
            fail!(
                "with cluster mode disabled there is exactly one shard: grow its node, add replicas, or enable cluster mode"
            );
        }
        if self.settings.is(&ELASTICACHE) {
            elasticache::check_nodes(cluster.node_count(&self.servers), &self.settings.model)?;
        }
        if cluster.client.is_none() {
            cluster.client = Some(Client::new(cluster, &self.servers));
        }
        let earlier = self.layout.cluster().filter(|_| !matches!(event, Event::Began));
        if let Some(open) = cluster.migration {
            let disturbed = earlier.is_some_and(|earlier| !std::rc::Rc::ptr_eq(&earlier.table, &cluster.table));
            if disturbed
                || [open.from, open.to]
                    .iter()
                    .any(|&seat| cluster.shards[seat].nodes == 0 || !cluster.shards[seat].serves())
            {
                cluster.check_settled()?;
            }
        }
        if !matches!(event, Event::ClusterActed) {
            cluster.exchange = None;
        }
        // A shard that leaves without handing its slots over takes their data with it.
        if let (Event::Left { server, .. }, Some(earlier), Some(_)) = (event, earlier, self.settings.system) {
            let dropped = earlier.table.held_by(server.seat).filter(|&slot| cluster.table.owners()[slot] == NOBODY);
            let dropped: Vec<(u16, u16)> = dropped.map(|slot| (slot as u16, slot as u16)).collect();
            cluster.losses.extend((!dropped.is_empty()).then(|| SlotSet::from_runs(&dropped)));
        }
        let mut promoted = Vec::new();
        for server in &self.servers {
            let (shard, was) = (
                cluster.shards[server.seat],
                earlier.map(|earlier| earlier.shards[server.seat]).filter(|was| was.nodes > 0),
            );
            cluster.shards[server.seat].mourned = shard.is_lost();
            if shard.is_lost() && !shard.mourned {
                cluster.losses.push(cluster.table.sets(std::slice::from_ref(server)).remove(0));
            } else if !shard.is_lost() && shard.mourned {
                self.remark =
                    Some(format!("With no persistence, {} comes back empty: its keys will miss.", server.name).into());
            } else if was.is_some_and(|was| was.primary != shard.primary && was.nodes == shard.nodes) {
                promoted.push(crate::models::cluster::node_name(&server.name, shard.primary));
            }
        }
        if !promoted.is_empty() {
            let names: Vec<&str> = promoted.iter().map(String::as_str).collect();
            self.remark = Some(
                format!("{} took over as primary, and no slot moved.", crate::words::listed(&names, "and", 4)).into(),
            );
        }
        Ok(())
    }
}
