//! The exact result of a step.

use super::placed::Placed;
use crate::placement::{BySeat, NOBODY};
use crate::{FULL, json};
use serde_json::Value;

#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    pub keys: usize,
    /// Keys whose owner the step changed.
    pub moved: usize,
    /// The fraction of the keys that an even split needs to move.
    pub ideal: Option<f64>,
    /// The highest ratio of a server's keys to its fair share.
    pub imbalance: Option<f64>,
    /// Keys with no live owner.
    pub unavailable: usize,
    /// The unavailable keys whose data is gone.
    pub lost: usize,
    /// Requests a second that are refused for want of capacity.
    pub throttled: f64,
    pub servers: Vec<ServerReport>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ServerReport {
    pub name: String,
    /// First copies only.
    pub keys: usize,
    /// The exact fraction of the hash space, where one is defined.
    pub share: Option<f64>,
    pub slots: Option<String>,
    /// Requests a second.
    pub traffic: f64,
}

impl Report {
    /// `before` is the placement that `after` was derived from, if the step was a change.
    pub(super) fn new(before: Option<&Placed>, after: &Placed) -> Report {
        let (counts, keys) = (&after.tally.counts, after.key_count());
        let (fair, shares) = (after.state.fair_shares(), after.rule.shares());
        let cluster = after.state.layout.cluster();
        let mut slots = cluster.map(|cluster| cluster.table.sets(&after.members).into_iter());
        let servers = after.members.iter().map(|server| ServerReport {
            name: server.name.to_string(),
            keys: counts[server.seat] as usize,
            share: shares.as_ref().map(|shares| shares[server.seat]),
            slots: slots.as_mut().and_then(Iterator::next).map(|set| set.to_string()),
            traffic: if FULL { after.load(server.seat).rate() } else { 0.0 },
        });
        let down = || after.members.iter().filter(|server| server.down).map(|server| server.seat);
        let lost = down().filter(|&seat| cluster.is_some_and(|cluster| cluster.shards[seat].is_lost()));

        Report {
            keys,
            moved: before.map_or(0, |_| after.tally.changed),
            ideal: before.map_or(Some(0.0), |before| ideal(before, after, &fair)),
            imbalance: after.imbalance(&fair),
            unavailable: down().chain([NOBODY]).map(|seat| counts[seat] as usize).sum(),
            lost: lost.map(|seat| counts[seat] as usize).sum::<usize>() + if FULL { orphaned(after) } else { 0 },
            throttled: after
                .members
                .iter()
                .filter(|_| FULL)
                .fold(0.0, |sum, server| sum + after.load(server.seat).throttled()),
            servers: servers.collect(),
        }
    }

    /// So many keys, as a fraction of them all.
    pub fn share(&self, keys: usize) -> f64 {
        keys as f64 / self.keys.max(1) as f64
    }

    pub fn to_json(&self) -> Value {
        let server = |server: &ServerReport| {
            json::of([
                ("name", server.name.as_str().into()),
                ("keys", server.keys.into()),
                ("share", server.share.into()),
                ("slots", server.slots.as_deref().into()),
                ("traffic", server.traffic.into()),
            ])
        };
        json::of([
            ("keys", self.keys.into()),
            ("moved", self.moved.into()),
            ("ideal", self.ideal.into()),
            ("imbalance", self.imbalance.into()),
            ("unavailable", self.unavailable.into()),
            ("lost", self.lost.into()),
            ("throttled", self.throttled.into()),
            ("servers", self.servers.iter().map(server).collect()),
        ])
    }
}

impl Placed {
    /// The highest ratio of a server's keys to its `fair` share.
    pub fn imbalance(&self, fair: &BySeat<f64>) -> Option<f64> {
        let (counts, keys) = (&self.tally.counts, self.key_count());
        let loads = self.members.iter().filter(|server| keys > 0 && fair[server.seat] > 0.0);
        loads
            .map(|it| f64::from(counts[it.seat]) / (keys as f64 * fair[it.seat]))
            .reduce(f64::max)
            .filter(|it| it.is_finite())
    }
}

/// Half the summed changes in fair share, which is the sum of the gains. With no shares on one side, all keys move.
fn ideal(before: &Placed, after: &Placed, fair: &BySeat<f64>) -> Option<f64> {
    let old = before.state.fair_shares();
    let shared = |placed: &Placed, fair: &BySeat<f64>| placed.members.iter().any(|server| fair[server.seat] > 0.0);
    match (shared(before, &old), shared(after, fair)) {
        (true, true) => Some(after.members.iter().fold(0.0, |sum, it| sum + (fair[it.seat] - old[it.seat]).max(0.0))),
        (false, false) => None,
        _ => Some(1.0),
    }
}

/// The keys of shards that were lost and then removed, whose slots no one has taken.
fn orphaned(placed: &Placed) -> usize {
    let (Some(cluster), Some(column)) =
        (placed.state.layout.cluster().filter(|it| !it.losses.is_empty()), &placed.column)
    else {
        return 0;
    };
    let slots =
        cluster.table.held_by(NOBODY).filter(|&slot| cluster.losses.iter().any(|lost| lost.contains(slot as u16)));
    slots.map(|slot| column.keys_at(slot as u64).count()).sum()
}
