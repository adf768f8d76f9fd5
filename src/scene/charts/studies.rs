//! The four charts that put measurement beside theory.

use super::{Axis, Chart, Mark, Ribbon, Series, Unit};
use crate::placement::Algorithm;
use crate::scene::cast::Cast;
use crate::simulation::Simulation;
use crate::simulation::study::{Spread, Study, growth_sizes, modulo_moves, ring_spread, sampling_floor};
use crate::words::counted;

pub fn all(simulation: &Simulation, cast: &Cast, study: &Study) -> [Chart; 4] {
    [growth(simulation, study), spread(simulation, study), load(simulation, cast), flows(simulation, cast)]
}

fn growth(simulation: &Simulation, study: &Study) -> Chart {
    let from = simulation.after.members.len().max(1);
    let measured =
        Algorithm::ALL.into_iter().zip([2, 0, 4, 1, 9, 5, 3, 7, 8].into_iter().cycle()).map(|(algorithm, color)| {
            let points = study.growth.iter().filter(|growth| growth.algorithm == algorithm);
            Series::new(
                algorithm.title(),
                Mark::Measured,
                Some(color),
                points.map(|growth| (growth.servers as f64, growth.moved)).collect(),
            )
        });
    let theory = |name: &str, color, moves: fn(usize, usize) -> f64| {
        Series::new(name, Mark::Dashed, color, growth_sizes(from).map(|to| (to as f64, moves(from, to))).collect())
    };
    let theories =
        [theory("Ideal", None, |from, to| 1.0 - from as f64 / to as f64), theory("1 − gcd/max", Some(6), modulo_moves)];
    Chart {
        name: "keys-moved",
        title: format!("Keys moved in growing from {}", counted(from as u64, "server")),
        note: "Measured on these keys with equal servers. Dashed lines are theory.".into(),
        x: Axis::linear(
            "Servers afterwards",
            from as f64,
            growth_sizes(from).last().unwrap_or(from) as f64,
            Unit::Number,
        ),
        y: Axis::linear("Keys moved", 0.0, 1.0, Unit::Percent),
        series: measured.chain(theories).collect(),
        ribbons: Vec::new(),
    }
}

fn spread(simulation: &Simulation, study: &Study) -> Chart {
    let (servers, keys) = (simulation.after.members.len().max(2), simulation.after.key_count().max(1));
    let series = |name: &str, mark, color, value: &dyn Fn(&Spread) -> f64| {
        Series::new(
            name,
            mark,
            color,
            study.spread.iter().map(|spread| (spread.vnodes.into(), value(spread))).collect(),
        )
    };
    let floor = sampling_floor(servers, keys);
    Chart {
        name: "load-spread",
        title: "A ring's load spread against virtual nodes".into(),
        note: format!(
            "Standard deviation over the mean, across {} of {servers} servers.",
            counted(study.rings.max(1) as u64, "ring")
        ),
        x: Axis::logarithmic("Virtual nodes per server", 1.0, 1_000.0, Unit::Number),
        y: Axis::logarithmic(
            "Spread",
            if floor < 0.01 { floor / 2.0 } else { 0.01 },
            floor.max(1.0) * 1.25,
            Unit::Percent,
        ),
        series: vec![
            series("Keys", Mark::Measured, Some(0), &|spread| spread.of_keys),
            series("Exact arcs", Mark::Measured, Some(1), &|spread| spread.of_arcs),
            series("Theory for arcs", Mark::Dashed, None, &|spread| ring_spread(servers, spread.vnodes)),
            series("Sampling floor", Mark::Dashed, Some(4), &|_| floor),
        ],
        ribbons: Vec::new(),
    }
}

fn load(simulation: &Simulation, cast: &Cast) -> Chart {
    let placed = &simulation.after;
    let (fair, keys) = (placed.state.fair_shares(), placed.key_count() as f64);
    let seats: Vec<_> = placed.members.iter().map(|server| server.seat).collect();
    let points = |value: &dyn Fn(u16) -> f64| {
        seats.iter().zip(0u16..).map(|(&seat, place)| (place.into(), value(seat))).collect()
    };
    let mut series = vec![
        Series::new("Keys", Mark::Bars(seats.clone()), None, points(&|seat| placed.tally.counts[seat].into())),
        Series::new("Even share", Mark::Ticks, None, points(&|seat| fair[seat] * keys)),
    ];
    if let Some(shares) = placed.rule.shares() {
        series.push(Series::new(
            "Expected from its share of the hash space",
            Mark::Ticks,
            Some(6),
            points(&|seat| shares[seat] * keys),
        ));
    }
    let most = series.iter().flat_map(|series| &series.points).fold(0.0, |most, point| point.1.max(most));
    let names = seats.iter().map(|&seat| (cast.name(seat).into(), cast.tag(seat).into())).collect();
    Chart {
        name: "load-by-server",
        title: format!("Load by server: {}", placed.state.settings.title()),
        note: "The keys that each server holds now.".into(),
        x: Axis::linear("Server", -0.5, seats.len() as f64 - 0.5, Unit::Names(names)),
        y: Axis::linear("Keys", 0.0, most * 1.05, Unit::Number),
        series,
        ribbons: Vec::new(),
    }
}

fn flows(simulation: &Simulation, cast: &Cast) -> Chart {
    let flows = &simulation.movement().flows;
    let ribbons = flows.iter().map(|flow| {
        let seats = [flow.from, flow.to];
        Ribbon { names: seats.map(|seat| cast.name(seat).into()), seats, keys: flow.keys }
    });
    Chart {
        name: "who-gave-to-whom",
        title: format!("Who gave keys to whom: {}", simulation.after.state.settings.title()),
        note: if flows.is_empty() {
            "No key has moved. Add or remove a server."
        } else {
            "In the last step, from left to right."
        }
        .into(),
        x: Axis::linear("", 0.0, 1.0, Unit::Number),
        y: Axis::linear("", 0.0, 1.0, Unit::Number),
        series: Vec::new(),
        ribbons: ribbons.collect(),
    }
}
