//! What a reader should know before trusting the picture: a hash at fault, colliding points, settings with no effect.

use crate::models::elasticache::DEFAULT_QUOTA;
use crate::placement::systems::Basis;
use crate::placement::systems::services::{DYNAMODB, ELASTICACHE};
use crate::placement::{Rule, Server, hash};
use crate::simulation::{Simulation, placed::Placed};
use crate::words::{bytes, clipped, counted};

/// The notices and the basis that the view shows. One that isn't about the scenario's own rule has neither.
pub fn for_view(simulation: &Simulation) -> (Vec<String>, Option<String>) {
    let (scenario, placed) = (simulation.scenario(), &simulation.after);
    if !scenario.look().view().shows_placement() {
        return Default::default();
    }
    let mut notices = of(placed);
    notices.extend((crate::FULL && scenario.imported).then(|| of_import(placed)).flatten());
    (notices, basis(placed))
}

fn of_import(placed: &Placed) -> Option<String> {
    if placed.state.settings.keys.listed().is_none() {
        let is_table = placed.state.settings.model.table.is_some();
        return (!is_table).then(|| "These are sample keys. Import your own to see which of them move.".into());
    }
    let shares = placed.rule.shares()?;
    let is_missed =
        |it: &&Server| placed.tally.counts[it.seat] == 0 && shares[it.seat] * placed.key_count() as f64 > 100.0;
    let missed = placed.members.iter().filter(is_missed).count() as u64;
    (missed > 0).then(|| {
        format!(
            "None of these keys is on {}. A scan lists one node's keys, so scan every primary.",
            counted(missed, "server")
        )
    })
}

pub fn of(placed: &Placed) -> Vec<String> {
    let settings = &placed.state.settings;
    let mut notices = Vec::new();
    if crate::FULL && hash_causes_skew(placed) {
        notices.push(format!(
            "The hash causes this skew, not the algorithm: {} gives related results for similar text.{}",
            placed.rule.hash().title,
            if settings.system.is_none() { " Try XXH3." } else { "" }
        ));
    }
    if let Rule::Ring(ring) = &placed.rule
        && ring.collisions > 0
    {
        let points = counted(ring.collisions as u64, "ring point");
        notices.push(format!("{points} collided with another server's and got no keys. {}", ring.tie().words()));
    }
    if !settings.uses("weight") && placed.state.servers.iter().any(|server| server.weight != 1.0) {
        notices.push(format!("{} ignores capacities: every server counts the same.", settings.title()));
    }
    if crate::FULL {
        notices.extend((!settings.is_hash_usable() && settings.uses("hash")).then(|| {
            let whose = if *settings.chosen_hash == hash::NONE {
                "Only ranges can do without a hash"
            } else {
                "fnv1a_64 is twemproxy's own; the standard one is fnv1a-64"
            };
            format!("{whose}, so this uses XXH3.")
        }));
        notices.extend(of_models(placed));
    }
    notices
}

/// Whether an unmixed hash has spread the keys more unevenly than the algorithm and luck together could explain.
fn hash_causes_skew(placed: &Placed) -> bool {
    let fair = placed.state.fair_shares();
    let shares = placed.rule.shares();
    let (keys, points) = (
        placed.key_count() as f64,
        if let Rule::Ring(ring) = &placed.rule { ring.points().len() as f64 } else { f64::INFINITY },
    );
    // Pearson's statistic, in which a good hash averages 1 for each degree of freedom.
    let (mut by_keys, mut by_arcs, mut freedom) = (0.0, 0.0, -1.0f64);
    for seat in placed.members.iter().map(|server| server.seat).filter(|&seat| fair[seat] > 0.0) {
        let share = shares.as_ref().map_or(fair[seat], |shares| shares[seat]);
        let excess = f64::from(placed.tally.counts[seat]) - keys * share;
        by_keys += if keys * share > 0.0 { excess * excess / (keys * share) } else { 0.0 };
        by_arcs += if points.is_finite() {
            (share - fair[seat]) * (share - fair[seat]) / fair[seat] * (points + 1.0)
        } else {
            0.0
        };
        freedom += 1.0;
    }
    // About the 99.5th percentile.
    let bound = freedom + 2.6 * (2.0 * freedom).sqrt() + 3.5;
    !placed.rule.hash().mixes && freedom >= 1.0 && by_keys.max(by_arcs) > bound
}

/// What a system's answers rest on.
pub fn basis(placed: &Placed) -> Option<String> {
    let system = placed.state.settings.system.filter(|_| crate::FULL)?;
    let basis = match system.basis {
        Basis::Checked(program) => format!("checked against {program}"),
        Basis::Documented => "derived from documentation, not run".into(),
        Basis::Model => "a model".into(),
    };
    Some(format!("{}: {basis}. {}", system.title, system.assumes))
}

fn of_models(placed: &Placed) -> impl Iterator<Item = String> {
    let (state, room) = (&placed.state, super::gauges::room(placed));
    let nodes = state
        .layout
        .cluster()
        .filter(|_| state.settings.is(&ELASTICACHE))
        .map_or(0, |cluster| cluster.node_count(&state.servers));
    let overfull =
        room.and_then(|room| Some((room, placed.members.iter().find(|server| placed.load(server.seat).bytes > room)?)));
    let notices = [
        state.outage().filter(|_| state.settings.system.is_some() && !state.servers.is_empty()).map(String::from),
        (nodes > DEFAULT_QUOTA).then(|| {
            format!("{nodes} nodes is past ElastiCache's default quota of {DEFAULT_QUOTA}; ask AWS for more.")
        }),
        overfull.map(|(room, server)| {
            let cure = if state.settings.is(&DYNAMODB) {
                "DynamoDB would split it"
            } else {
                "it needs a larger node, or more shards"
            };
            format!(
                "{} holds {}, past its {}: {cure}.",
                clipped(&server.name, 32),
                bytes(placed.load(server.seat).bytes),
                bytes(room)
            )
        }),
    ];
    notices.into_iter().flatten()
}
