//! How steps size shards, fail nodes over and move slots.

use super::layout::{Event, Layout};
use super::state::State;
use crate::FULL;
use crate::error::{Result, fail};
use crate::models::cluster::{Cluster, MOST_REPLICAS, Shard};
use crate::pace::{Pace, apart};
use crate::placement::slots::SlotTable;
use crate::placement::{NOBODY, Server};
use crate::words::{counted, quoted};
use std::rc::Rc;

impl State {
    pub(super) async fn lay_out_slots(&mut self, event: &Event<'_>, pace: &Pace) -> Result<()> {
        let mut cluster = match self.layout.cluster().filter(|_| !matches!(event, Event::Began)) {
            Some(cluster) => cluster.clone(),
            None => Cluster::new(self.first_table()?),
        };
        self.size_shards(&mut cluster, event)?;
        match event {
            Event::Updated { seat, fields, .. } => match (&mut cluster.shards[*seat], fields.down) {
                (shard, Some(true)) => shard.set_failed(shard.primary, true),
                (shard, Some(false)) => shard.recover(),
                (_, None) => {}
            },
            Event::NodeChanged { seat, node, .. } if *node >= cluster.shards[*seat].nodes => {
                fail!(
                    "that shard has no node {node}; it has {}",
                    counted(u64::from(cluster.shards[*seat].nodes) - 1, "replica")
                )
            }
            Event::NodeChanged { seat, node, down } => cluster.shards[*seat].set_failed(*node, *down),
            _ => {}
        }
        if !self.settings.needs_majority() || cluster.has_majority(&self.servers) {
            self.servers.iter().for_each(|server| cluster.shards[server.seat].promote());
        }
        let table = match if FULL { self.given_table(&cluster, event)? } else { None } {
            Some(table) => Some(table),
            None if FULL && self.settings.system.is_some() => apart(self.system_table(&cluster, event, pace)).await?,
            None => event.asks_for_balance().then(|| self.evened(&cluster)),
        };
        cluster.table = table.map_or(cluster.table, Rc::new);
        if FULL {
            self.audit(&mut cluster, event)?;
        }
        // Another algorithm may take over, and it knows nothing of shards.
        self.servers.iter_mut().for_each(|server| server.down = !cluster.shards[server.seat].serves());
        self.layout = Layout::Slots(cluster.into());
        Ok(())
    }

    /// Gives every shard its nodes. A new shard that is described as down starts with its primary failed.
    fn size_shards(&self, cluster: &mut Cluster, event: &Event) -> Result<()> {
        let old = std::mem::take(&mut cluster.shards);
        for server in &self.servers {
            let replicas = server.replicas.unwrap_or(self.settings.replicas);
            if replicas > MOST_REPLICAS {
                fail!(
                    "shard {} would have {replicas} replicas, past the limit of {MOST_REPLICAS}",
                    quoted(&server.name)
                );
            }
            let shard = &mut cluster.shards[server.seat];
            *shard = if matches!(event, Event::Replaced) { Shard::default() } else { old[server.seat] };
            if shard.nodes == 0 {
                shard.set_failed(0, server.down);
            }
            shard.resize(replicas);
        }
        Ok(())
    }

    /// The table, if the step says which slots a server has.
    fn given_table(&self, cluster: &Cluster, event: &Event) -> Result<Option<SlotTable>> {
        let table = &*cluster.table;
        let given =
            |seat| self.servers.iter().find(|server| server.seat == seat).and_then(|server| server.slots.as_ref());
        Ok(match event {
            Event::Joined { seat, .. } => given(*seat).map(|slots| table.handed(slots.slots(), *seat)),
            Event::Updated { seat, fields, .. } => fields
                .slots
                .as_ref()
                .map(|slots| table.handed(table.held_by(*seat), NOBODY).handed(slots.slots(), *seat)),
            Event::Replaced if self.servers.iter().any(|server| server.slots.is_some()) => {
                Some(SlotTable::dealt(&self.servers)?)
            }
            _ => None,
        })
    }

    /// The table after the fewest moves that even it out.
    pub(super) fn evened(&self, cluster: &Cluster) -> SlotTable {
        let member = |server: Server| Server { down: !cluster.shards[server.seat].serves(), ..server };
        cluster.table.rebalanced(&self.members().into_iter().map(member).collect::<Vec<_>>())
    }

    fn first_table(&self) -> Result<SlotTable> {
        match self.settings.cli().filter(|_| self.servers.iter().all(|server| server.slots.is_none())) {
            Some(_) if FULL => Ok(crate::placement::systems::valkey_cli::create(&self.servers)),
            _ => SlotTable::dealt(&self.members()),
        }
    }
}
