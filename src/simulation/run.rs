//! A scenario, run to the step on show.

use super::fields::Fields;
use super::movement::Movement;
use super::placed::Placed;
use super::ranking::Ranking;
use super::scenario::same_steps;
use super::state::State;
use super::step::Action;
use super::{Report, Scenario, Step};
use crate::error::{Error, Result, fail};
use crate::models::cluster::node_name;
use crate::models::requests::{Connection, Node, Store};
use crate::pace::{Pace, finish};
use crate::placement::Seat;
use crate::placement::scan::Lines;
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

/// A scenario with its keys placed. Clones are cheap, and share the placement.
#[derive(Clone)]
pub struct Simulation {
    scenario: Rc<Scenario>,
    /// Fields that win over the scenario's, as a Compare panel's do.
    panel: Rc<Fields>,
    /// The placements on either side of the latest change: the same one, if there has been none.
    pub before: Rc<Placed>,
    pub after: Rc<Placed>,
    movement: Rc<OnceCell<Movement>>,
    ranking: Rc<OnceCell<Result<Ranking>>>,
    /// What [`Simulation::request`] has written, and its connection to each node.
    session: Option<Rc<(Store, BTreeMap<Node, Connection>)>>,
}

/// One key's change of owner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Move<'a> {
    pub key: &'a str,
    pub from: Option<&'a str>,
    pub to: Option<&'a str>,
}

/// The latest `show` of another algorithm: how many steps it replays, and under what.
fn lens(steps: &[Rc<Step>]) -> Option<(usize, &Fields)> {
    steps.iter().enumerate().rev().find_map(|(index, step)| match &step.action {
        Action::Show(fields, _) if !fields.written().is_empty() => Some((index, fields)),
        _ => None,
    })
}

/// How many steps have happened once the latest change has.
fn changed_at(steps: &[Rc<Step>]) -> usize {
    steps.iter().rposition(|step| step.is_change()).map_or(0, |index| index + 1)
}

/// Replays `steps`, from a state that some of them have already led to if there is one.
async fn replay(
    scenario: &Scenario,
    steps: &[Rc<Step>],
    stop: usize,
    from: Option<(usize, &State)>,
    panel: &Fields,
    pace: &Pace,
) -> Result<State> {
    let lens = lens(steps);
    let overrides = |index: usize| {
        lens.filter(|lens| index <= lens.0).map(|lens| lens.1).into_iter().chain([panel]).collect::<Vec<_>>()
    };
    let (done, mut state) = match from {
        Some((done, state)) => (done, state.clone()),
        None => (0, State::start(scenario, &overrides(0), pace).await?),
    };
    for (index, step) in steps.iter().enumerate().take(stop).skip(done) {
        pace.tell("Replaying steps", index, stop);
        let within = |error: Error| error.within(&format!("step {}", index + 1));
        let untried = step.attempt.then(|| state.clone());
        match (state.apply(&step.action, &overrides(index), pace).await, untried) {
            (Err(error), Some(untried)) if error.0 != crate::NEEDS_FULL => state = untried.refusing(&error),
            (result, _) => result.map_err(within)?,
        }
    }
    Ok(state)
}

impl Simulation {
    /// Runs a scenario to the end of its steps.
    pub fn new(scenario: &Scenario) -> Result<Simulation> {
        finish(Simulation::open(scenario.at(usize::MAX).into(), Rc::default(), None, &Pace::default()))
    }

    /// Takes one more step. On an error nothing has changed.
    pub fn apply(&mut self, step: Step) -> Result<Report> {
        let (is_change, scenario) = (step.is_change(), self.scenario.then(step)?.into());
        *self = finish(Simulation::open(scenario, self.panel.clone(), Some(self), &Pace::default()))?;
        // A SET that this step sent is newer than any that `request` did.
        let exchange = self.after.state.layout.cluster().and_then(|cluster| cluster.exchange.as_ref());
        if let Some((session, key)) = self
            .session
            .as_mut()
            .zip(exchange.and_then(|it| it.written_key()).filter(|_| is_change && !self.after.state.refused))
        {
            Rc::make_mut(session).0.forget(key);
        }
        Ok(self.report())
    }

    /// Runs a scenario to its `at` as a long job, reusing whatever `earlier` has worked out. Keys are placed only for
    /// the two states on show.
    pub async fn open(
        scenario: Rc<Scenario>,
        panel: Rc<Fields>,
        earlier: Option<&Simulation>,
        pace: &Pace,
    ) -> Result<Simulation> {
        let past = scenario.past();
        let at = changed_at(past);
        let known = earlier.and_then(|earlier| Some((earlier, earlier.leads_to(&scenario, &panel)?)));
        if scenario.has_future()
            && known.is_none_or(|(earlier, _)| !same_steps(&earlier.scenario.steps, &scenario.steps))
        {
            // A fault in a later step is reported now, not when the reader gets there.
            replay(&scenario, &scenario.steps, usize::MAX, None, &panel, pace).await?;
        }
        if let Some((earlier, _)) = known.filter(|(_, done)| *done == at) {
            return Ok(Simulation { scenario, panel, ..earlier.clone() });
        }
        let from = known.map(|(earlier, done)| (done, &earlier.after.state));
        let stop = at.saturating_sub(1);
        let old = replay(&scenario, past, stop, from, &panel, pace).await?;
        let new = replay(&scenario, past, at, Some((stop, &old)), &panel, pace).await?;
        // If the step changed the keys, the new ones are placed on both sides of it.
        let keys = new.settings.make_keys(pace).await;
        let before = match known {
            Some((earlier, done)) if done == changed_at(&past[..stop]) && Rc::ptr_eq(&earlier.after.keys, &keys) => {
                earlier.after.clone()
            }
            _ => Rc::new(Placed::new(old, keys.clone(), earlier.map(|earlier| &*earlier.after), pace).await),
        };
        let after = if at == 0 { before.clone() } else { Rc::new(Placed::new(new, keys, Some(&before), pace).await) };
        Ok(Simulation {
            scenario,
            panel,
            before,
            after,
            movement: Rc::default(),
            ranking: Rc::default(),
            session: earlier.and_then(|earlier| earlier.session.clone()),
        })
    }

    /// If this simulation's state lies on the way to the one that `scenario` shows, how many steps along.
    fn leads_to(&self, scenario: &Scenario, panel: &Fields) -> Option<usize> {
        let done = changed_at(self.scenario.past());
        let same_lens = match (lens(self.scenario.past()), lens(scenario.past())) {
            (Some(ours), Some(theirs)) => ours.0 == theirs.0 && ours.1.same(theirs.1),
            (ours, theirs) => ours.is_none() && theirs.is_none(),
        };
        let same_start = Rc::ptr_eq(&self.scenario.fields, &scenario.fields) && self.panel.same(panel);
        (same_lens && same_start && same_steps(&self.scenario.steps[..done], scenario.past().get(..done)?))
            .then_some(done)
    }

    pub fn scenario(&self) -> &Rc<Scenario> {
        &self.scenario
    }

    pub fn panel(&self) -> &Rc<Fields> {
        &self.panel
    }

    /// The latest step that could move keys, and how many steps have happened once it has.
    pub fn change(&self) -> Option<(usize, &Step)> {
        let at = changed_at(self.scenario.past());
        Some((at, self.scenario.steps.get(at.checked_sub(1)?)?))
    }

    fn just_changed(&self) -> bool {
        self.scenario.past().last().is_some_and(|step| step.is_change())
    }

    /// The Report of the latest step. One that only shows or says something moves nothing.
    pub fn report(&self) -> Report {
        Report::new(self.just_changed().then_some(&self.before), &self.after)
    }

    /// The Report of the latest change, which stays on show through the steps that only talk about it.
    pub fn change_report(&self) -> Report {
        Report::new(self.change().map(|_| &*self.before), &self.after)
    }

    pub async fn find_movement(&self, pace: &Pace) -> &Movement {
        if self.movement.get().is_none() && self.change().is_some() {
            _ = self.movement.set(Movement::between(&self.before, &self.after, pace).await);
        }
        self.movement.get_or_init(Movement::default)
    }

    /// What moved in the latest change.
    pub fn movement(&self) -> &Movement {
        self.movement.get().unwrap_or_else(|| finish(self.find_movement(&Pace::default())))
    }

    pub async fn rank_shard_keys(&self, pace: &Pace) -> &Result<Ranking> {
        if self.ranking.get().is_none() {
            _ = self.ranking.set(Ranking::new(&self.after, pace).await);
        }
        self.ranking.get_or_init(|| Ok(Ranking::default()))
    }

    /// The shard-key lab's results, unless its key names no column.
    pub fn ranking(&self) -> Option<&Ranking> {
        self.ranking.get().unwrap_or_else(|| finish(self.rank_shard_keys(&Pace::default()))).as_ref().ok()
    }

    /// The name of a server on either side of the latest change.
    pub fn name(&self, seat: Seat) -> Option<&str> {
        self.after.name(seat).or_else(|| self.before.name(seat))
    }

    /// The server that owns any key, whether or not it is one of the scenario's.
    #[inline(always)]
    pub fn owner(&self, key: impl AsRef<[u8]>) -> Option<&str> {
        self.after.name(self.after.rule.quick_owner(key.as_ref()))
    }

    /// For each key, its owner's position in the Report's servers, or 65535.
    pub fn owners(&self, keys: &[&[u8]]) -> Vec<u16> {
        let mut owners = Vec::with_capacity(keys.len());
        keys.chunks(256).for_each(|keys| self.after.rule.owner_each(keys, &mut owners));
        self.positions(owners)
    }

    /// [`Simulation::owners`] for a text with one key a line.
    pub fn owners_of_lines(&self, text: &[u8]) -> Vec<u16> {
        let (mut lines, mut owners) = (Lines::new(text), Vec::new());
        while let Some(keys) = lines.next_batch() {
            self.after.rule.owner_each(keys, &mut owners);
        }
        self.positions(owners)
    }

    fn positions(&self, mut owners: Vec<Seat>) -> Vec<u16> {
        owners.iter_mut().for_each(|owner| *owner = self.after.position(*owner));
        owners
    }

    /// A key's owner, then its replicas. Under slots these are the live nodes of its shard.
    pub fn copies(&self, key: impl AsRef<[u8]>) -> Vec<String> {
        let servers = self.after.copies(key.as_ref()).into_iter().filter_map(|seat| self.after.server(seat));
        let Some(cluster) = self.after.state.layout.cluster() else {
            return servers.map(|server| server.name.to_string()).collect();
        };
        let nodes = servers.flat_map(|server| {
            let shard = cluster.shards[server.seat];
            let live = shard.serves().then_some(shard.primary).into_iter().chain(shard.live_replicas());
            live.map(|node| node_name(&server.name, node))
        });
        nodes.collect()
    }

    /// Sends one command to one node, and returns its reply as the server words it. What SET writes, later requests see;
    /// it is no step, and the Report doesn't count it.
    pub fn request(&mut self, node: &str, command: &[String]) -> Result<String> {
        let placed = self.after.clone();
        let Some((cluster, column)) = placed.state.layout.cluster().zip(placed.column.as_ref()) else {
            fail!("requests need the slots algorithm, and this is {}", placed.state.settings.algorithm.name());
        };
        let node = placed.state.cluster_node(cluster, node)?;
        let (store, connections) = Rc::make_mut(self.session.get_or_insert_default());
        Ok(placed.state.facing(cluster, &placed.keys, column, |front| {
            front.answer(store, connections.entry(node).or_default(), node, command).text
        }))
    }

    /// The keys that the latest step moved, in the order of the scenario's keys.
    pub fn moves(&self) -> impl ExactSizeIterator<Item = Move<'_>> {
        let keys = if self.just_changed() { &self.movement().keys[..] } else { &[] };
        keys.iter().map(|&key| self.move_of(key as usize))
    }

    pub fn move_of(&self, key: usize) -> Move<'_> {
        Move {
            key: self.after.keys.list.text(key),
            from: self.before.name(self.before.tally.owners[key]),
            to: self.after.name(self.after.tally.owners[key]),
        }
    }
}
