//! Measurements that take many placements: every algorithm on one history, and sweeps over servers and virtual nodes.
//! Results are added as they come, so a page can show them filling in.

use super::fields::Fields;
use super::placed::Placed;
use super::state::State;
use super::step::Action;
use super::{Scenario, Simulation, limits};
use crate::error::Result;
use crate::pace::Pace;
use crate::placement::{Algorithm, Server, letter_name};
use std::cell::RefCell;
use std::rc::Rc;

const VNODES: [u32; 10] = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1_000];

#[derive(Clone, Default)]
pub struct Study {
    /// The same history under each algorithm, or why it can't run.
    pub scores: Vec<(Algorithm, Result<Simulation>)>,
    /// The number of servers that the sweeps start from.
    pub servers: usize,
    pub growth: Vec<Growth>,
    pub spread: Vec<Spread>,
    /// How many rings each spread is averaged over.
    pub rings: usize,
}

#[derive(Clone, Copy)]
pub struct Growth {
    pub algorithm: Algorithm,
    pub servers: usize,
    /// The fraction of keys whose owner differs from the start.
    pub moved: f64,
}

/// Standard deviations over the mean.
#[derive(Clone, Copy)]
pub struct Spread {
    pub vnodes: u32,
    pub of_keys: f64,
    pub of_arcs: f64,
}

/// What modulo moves from `from` to `to` servers, on a uniform hash: 1 - gcd / max.
pub fn modulo_moves(from: usize, to: usize) -> f64 {
    let (mut divisor, mut rest) = (from, to);
    while rest > 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    1.0 - divisor as f64 / from.max(to) as f64
}

/// The spread of a ring's arcs: a server's share follows Beta(v, (n - 1) v).
pub fn ring_spread(servers: usize, vnodes: u32) -> f64 {
    ((servers as f64 - 1.0) / (servers as f64 * f64::from(vnodes) + 1.0)).sqrt()
}

/// The spread that so few keys show even on perfectly even servers.
pub fn sampling_floor(servers: usize, keys: usize) -> f64 {
    ((servers as f64 - 1.0) / keys as f64).sqrt()
}

/// The sizes that a cluster of `from` is grown to: up to about three times as many, in at most twenty strides.
pub fn growth_sizes(from: usize) -> impl Iterator<Item = usize> {
    let stride = from.div_ceil(10);
    (1..=(2 * from).clamp(12, 20)).map(move |strides| from + strides * stride).take_while(|&to| to <= limits::SERVERS)
}

/// `earlier` holds simulations to build on.
pub async fn score(
    main: &Simulation,
    earlier: &[(Algorithm, Result<Simulation>)],
    study: &RefCell<Study>,
    pace: &Pace,
) {
    for (index, algorithm) in Algorithm::ALL.into_iter().enumerate() {
        let earlier = earlier.get(index).and_then(|score| score.1.as_ref().ok()).unwrap_or(main);
        let simulation =
            Simulation::open(main.scenario().clone(), Rc::new(Fields::under(algorithm)), Some(earlier), pace).await;
        if let Ok(simulation) = &simulation {
            simulation.find_movement(pace).await;
        }
        study.borrow_mut().scores.push((algorithm, simulation));
    }
}

/// Equal servers with these names, on the keys and settings of `main`.
async fn start(main: &Simulation, algorithm: Algorithm, names: &[String], vnodes: u32, pace: &Pace) -> Option<State> {
    let settings = &main.after.state.settings;
    let mut fields = Fields::under(algorithm);
    (fields.hash, fields.table_size) = (Some(settings.chosen_hash), Some(settings.table_size));
    (fields.vnodes, fields.keys) = (Some(vnodes), Some(settings.keys.clone()));
    fields.suffixes = Some(settings.suffixes);
    fields.servers = Some(names.iter().map(|name| Server::named(name)).collect());
    State::start(&Scenario::default(), &[&fields], pace).await.ok()
}

/// A sweep leaves out whatever would pass a limit.
pub async fn sweep(main: &Simulation, study: &RefCell<Study>, pace: &Pace) {
    let names: Vec<String> = main.after.members.iter().map(|server| server.name.to_string()).collect();
    study.borrow_mut().servers = names.len();
    if main.after.key_count() > 0 && !names.is_empty() {
        for algorithm in Algorithm::ALL {
            grow(main, algorithm, &names, study, pace).await;
        }
        if names.len() > 1 {
            spread(main, &names, study, pace).await;
        }
    }
}

async fn grow(
    main: &Simulation,
    algorithm: Algorithm,
    names: &[String],
    study: &RefCell<Study>,
    pace: &Pace,
) -> Option<()> {
    let keys = &main.after.keys;
    let mut state = start(main, algorithm, names, main.after.state.settings.vnodes, pace).await?;
    let first = Placed::new(state.clone(), keys.clone(), None, pace).await;
    let mut last: Option<Placed> = None;
    let mut unused = (0..).map(letter_name).filter(|name| !names.contains(name));
    for servers in growth_sizes(names.len()) {
        while state.servers.len() < servers {
            state.apply(&Action::Add(Server::named(&unused.next()?)), &[], pace).await.ok()?;
        }
        // Each size is built on the last, since under rendezvous only the newcomers then need scores.
        let grown = Placed::new(state.clone(), keys.clone(), Some(last.as_ref().unwrap_or(&first)), pace).await;
        let moved = first.tally.owners.iter().zip(grown.tally.owners.iter()).filter(|(was, now)| was != now).count();
        study.borrow_mut().growth.push(Growth { algorithm, servers, moved: moved as f64 / grown.key_count() as f64 });
        last = Some(grown);
    }
    Some(())
}

async fn spread(main: &Simulation, names: &[String], study: &RefCell<Study>, pace: &Pace) -> Option<()> {
    let (keys, count) = (&main.after.keys, names.len() as f64);
    // A few servers make a noisy sample, so further rings are made from other names.
    let rings = (160 / names.len()).min(4_000_000 / keys.list.count()).max(1);
    study.borrow_mut().rings = rings;
    let mut held: Option<Placed> = None;
    for vnodes in VNODES {
        let (mut of_keys, mut of_arcs) = (0.0, 0.0);
        for ring in 0..rings {
            let names: Vec<String> =
                names.iter().map(|name| if ring == 0 { name.clone() } else { format!("{ring}.{name}") }).collect();
            let state = start(main, Algorithm::Ring, &names, vnodes, pace).await?;
            let placed = Placed::new(state, keys.clone(), held.as_ref(), pace).await;
            let shares = placed.rule.shares()?;
            let squared = |share: f64| (share * count - 1.0) * (share * count - 1.0) / (count * rings as f64);
            for server in &placed.members {
                of_keys += squared(f64::from(placed.tally.counts[server.seat]) / placed.key_count() as f64);
                of_arcs += squared(shares[server.seat]);
            }
            held = Some(placed);
        }
        study.borrow_mut().spread.push(Spread { vnodes, of_keys: f64::sqrt(of_keys), of_arcs: f64::sqrt(of_arcs) });
    }
    Some(())
}
