//! The servers and settings after some steps. No key is placed here, so replaying a long timeline stays cheap.

use super::checks::check_scores;
use super::fields::Fields;
use super::key_set::{Column, KeySet};
use super::layout::{Event, Layout};
use super::scenario::Scenario;
use super::servers::lettered;
use super::settings::Settings;
use super::step::{Action, SplitBy};
use crate::FULL;
use crate::error::{Error, Result, fail};
use crate::pace::{Pace, apart};
use crate::placement::{Algorithm, BySeat, NOBODY, Seat, Server, weight_shares};
use crate::words::{listed, quoted};
use std::rc::Rc;

/// The seats with colours of their own, which are handed out with most care.
const FIRST_SEATS: usize = 10;

#[derive(Clone)]
pub struct State {
    pub settings: Settings,
    /// As the scenario describes them. [`State::members`] is how the algorithm sees them.
    pub servers: Vec<Server>,
    pub layout: Layout,
    /// What the system has to say about the latest step.
    pub remark: Option<Rc<str>>,
    /// Whether the latest step was an attempt that failed. The remark says why.
    pub refused: bool,
    /// Keys that a step has needed, kept so that later steps don't make them again.
    pub(super) held: Option<(Rc<KeySet>, Option<Rc<Column>>)>,
    /// Who last held each of the first seats, so that a server that returns gets its colour back.
    holders: [Option<Rc<str>>; FIRST_SEATS],
}

impl State {
    /// The state before any step. `overrides` win over the scenario's fields.
    pub async fn start(scenario: &Scenario, overrides: &[&Fields], pace: &Pace) -> Result<State> {
        let mut settings = Settings::new(scenario.default_keys.clone());
        [&*scenario.fields].iter().chain(overrides).for_each(|fields| settings.take(fields));
        let mut state = State {
            settings,
            servers: Vec::new(),
            layout: Layout::None,
            remark: None,
            refused: false,
            held: None,
            holders: Default::default(),
        };
        let given = overrides.iter().rev().chain([&&*scenario.fields]).find_map(|fields| fields.servers.clone());
        state.replace_servers(&given.unwrap_or_else(|| lettered(4)));
        // Judged at the start alone: a reader's own click can't move a figure to the other build.
        if state.settings.key_count() * (state.servers.len() as u64 + 20) > super::limits::LEAN_WORK {
            crate::only_in_full!();
        }
        state.settle(Event::Began, pace).await?;
        Ok(state)
    }

    /// On an error the state may be half changed, so callers work on a copy.
    pub async fn apply(&mut self, action: &Action, overrides: &[&Fields], pace: &Pace) -> Result<()> {
        if !matches!(action, Action::Tell | Action::Show(..)) {
            (self.remark, self.refused) = (None, false);
        }
        let event = match action {
            Action::Cluster(action) if FULL => {
                apart(self.act_on_cluster(action, pace)).await.map(|()| Event::ClusterActed)?
            }
            Action::Tell | Action::Show(..) | Action::Cluster(_) => return Ok(()),
            Action::Add(server) => Event::Joined { seat: self.add(server.clone())?, beside: None, by: SplitBy::Width },
            Action::Remove(name) => {
                let position = self.position(name)?;
                Event::Left { server: self.servers.remove(position), position, heir: None }
            }
            Action::Update(fields) => match self.node(&fields.name)? {
                (position, None) => {
                    let reweighted = fields.weight.is_some_and(|weight| weight != self.servers[position].weight);
                    fields.write_to(&mut self.servers[position]);
                    Event::Updated { seat: self.servers[position].seat, fields, reweighted }
                }
                (position, Some(node)) => {
                    let Some(down) = fields.down.filter(|_| fields.gives_only_down()) else {
                        fail!("{} is a replica, which takes only down", quoted(&fields.name))
                    };
                    Event::NodeChanged { seat: self.servers[position].seat, node, down }
                }
            },
            _ if !FULL => return Ok(()),
            Action::Split { from, to, by } => {
                let beside = Some(self.find(from)?.seat);
                Event::Joined { seat: self.add(Server::named(to))?, beside, by: *by }
            }
            Action::Merge { from, to } => {
                let position = self.position(from)?;
                Event::Left { server: self.servers.remove(position), position, heir: Some(self.find(to)?.seat) }
            }
            Action::Rename { from, to } => {
                let position = self.position(from)?;
                if from != to {
                    self.refuse_taken(to)?;
                }
                self.servers[position].name = to.clone();
                Event::Untouched
            }
            Action::Set(fields) => self.set(fields, overrides)?,
            Action::Rebalance { .. } if !self.settings.uses("rebalance") => Event::Untouched,
            Action::Rebalance { use_empty, threshold } => {
                Event::Rebalanced { use_empty: *use_empty, threshold: *threshold }
            }
        };
        self.settle(event, pace).await
    }

    fn set(&mut self, fields: &Fields, overrides: &[&Fields]) -> Result<Event<'static>> {
        let (before, old) = (self.settings.clone(), self.servers.clone());
        [fields].iter().chain(overrides).for_each(|fields| self.settings.take(fields));
        // New keys are placed on both sides of the step.
        if before.algorithm == Algorithm::Rendezvous {
            check_scores(&self.settings, old.len())?;
        }
        let begins = !self.settings.lays_out_like(&before);
        // Slots that servers were given may since have changed hands, and would clash if the layout came back.
        if let Some(cluster) = self.layout.cluster().filter(|_| begins) {
            for (server, held) in self.servers.iter_mut().zip(cluster.table.sets(&old)) {
                server.slots = server.slots.take().and(Some(held));
            }
        }
        fields.servers.iter().for_each(|servers| self.replace_servers(servers));
        Ok(match () {
            () if begins => Event::Began,
            // The same list again brings a cluster's failed nodes back, but is no reason to cut ranges afresh.
            () if self.servers != old || fields.servers.is_some() && self.layout.cluster().is_some() => Event::Replaced,
            () => Event::Untouched,
        })
    }

    /// This state, after a step that it refused.
    pub(super) fn refusing(self, error: &Error) -> State {
        State { remark: Some(error.0.as_str().into()), refused: true, ..self }
    }

    async fn settle(&mut self, event: Event<'_>, pace: &Pace) -> Result<()> {
        self.check_limits()?;
        if FULL {
            self.check_system()?;
        }
        match self.settings.algorithm {
            Algorithm::Slots => self.lay_out_slots(&event, pace).await?,
            Algorithm::Ranges if FULL => apart(self.lay_out_ranges(&event, pace)).await?,
            _ => self.layout = Layout::None,
        }
        pace.spend(self.servers.len() + 5_000).await;
        Ok(())
    }

    pub fn position(&self, name: &str) -> Result<usize> {
        self.servers.iter().position(|server| &*server.name == name).ok_or_else(|| {
            let names: Vec<&str> = self.servers.iter().map(|server| &*server.name).collect();
            let known = if names.is_empty() {
                "there are none".into()
            } else {
                format!("there is {}", listed(&names, "and", 8))
            };
            Error(format!("no server is named {}; {known}", quoted(name)))
        })
    }

    pub fn find(&self, name: &str) -> Result<&Server> {
        Ok(&self.servers[self.position(name)?])
    }

    /// The server that a name means and, if it is like `A/1`, which of that shard's nodes.
    pub fn node(&self, name: &str) -> Result<(usize, Option<u8>)> {
        let node = name
            .rsplit_once('/')
            .and_then(|(shard, node)| Some((self.position(shard).ok()?, Some(node.parse().ok()?))));
        self.position(name).map(|position| (position, None)).or_else(|error| node.ok_or(error))
    }

    fn refuse_taken(&self, name: &str) -> Result<()> {
        if self.servers.iter().any(|server| &*server.name == name) {
            fail!("there is already a server named {}", quoted(name));
        }
        Ok(())
    }

    pub(super) fn taken_seats(&self) -> BySeat<bool> {
        let mut taken = BySeat::default();
        self.servers.iter().for_each(|server| taken[server.seat] = true);
        taken
    }

    fn take_seat(&mut self, name: &Rc<str>, taken: &mut BySeat<bool>) -> Seat {
        let held_by = |holder: Option<&Rc<str>>| {
            (0..FIRST_SEATS as Seat).find(|&seat| !taken[seat] && self.holders[usize::from(seat)].as_ref() == holder)
        };
        let seat = held_by(Some(name)).or_else(|| held_by(None)).or_else(|| (0..NOBODY).find(|&seat| !taken[seat]));
        let seat = seat.unwrap_or(NOBODY);
        taken[seat] = true;
        if let Some(holder) = self.holders.get_mut(usize::from(seat)) {
            *holder = Some(name.clone());
        }
        seat
    }

    fn add(&mut self, mut server: Server) -> Result<Seat> {
        self.refuse_taken(&server.name)?;
        let seat = self.take_seat(&server.name, &mut self.taken_seats());
        server.seat = seat;
        server.replicas = server.replicas.or_else(|| FULL.then(|| self.replicas_of_new_shard())?);
        self.servers.push(server);
        Ok(seat)
    }

    /// Servers with the same name are the same server.
    fn replace_servers(&mut self, servers: &[Server]) {
        let mut taken = self.taken_seats();
        let old = std::mem::replace(&mut self.servers, servers.to_vec());
        let by_name = crate::placement::by_name(&old);
        for (position, server) in servers.iter().enumerate() {
            self.servers[position].seat =
                match by_name.binary_search_by(|&index| old[index as usize].name.cmp(&server.name)) {
                    Ok(found) => old[by_name[found] as usize].seat,
                    Err(_) => self.take_seat(&server.name, &mut taken),
                };
        }
    }

    /// The servers as the algorithm sees them: without weights that it ignores, and down only if nothing stands in.
    pub fn members(&self) -> Vec<Server> {
        let weighs = self.settings.uses("weight");
        let member = |server: &Server| Server {
            weight: if weighs { server.weight } else { 1.0 },
            down: self.layout.cluster().map_or(server.down, |cluster| !cluster.shards[server.seat].serves()),
            ..server.clone()
        };
        self.servers.iter().map(member).collect()
    }

    /// The fraction of the keys that each server would hold in an even split.
    pub fn fair_shares(&self) -> BySeat<f64> {
        let (members, passes_over) = (self.members(), self.settings.passes_over());
        let weights = members.iter().map(|server| if server.down && passes_over { 0.0 } else { server.weight });
        let mut shares = BySeat::default();
        members.iter().zip(weight_shares(weights)).for_each(|(server, share)| shares[server.seat] = share);
        shares
    }
}
