//! Each server's load along the timeline.

use super::{Scenario, Simulation};
use crate::pace::Pace;
use crate::placement::Seat;
use std::rc::Rc;

/// The most states whose load is charted.
const MOST_MOMENTS: usize = 16;

/// Each server's requests a second at one point of the timeline.
#[derive(Clone)]
pub struct Moment {
    pub scenario: Rc<Scenario>,
    pub rates: Vec<(Seat, Rc<str>, f64)>,
    /// The rate at which the hottest server would be full, with that mix of reads and writes.
    pub limit: Option<f64>,
}

/// The start and each change since, as far back as is charted. Those that `earlier` has aren't worked out again.
pub async fn moments(main: &Simulation, earlier: &[Moment], pace: &Pace) -> Vec<Moment> {
    let scenario = main.scenario();
    let changes: Vec<usize> = (0..=scenario.at).filter(|&at| at == 0 || scenario.steps[at - 1].is_change()).collect();
    let (mut moments, mut last) = (Vec::new(), main.clone());
    for &at in &changes[changes.len().saturating_sub(MOST_MOMENTS)..] {
        let then = Rc::new(scenario.at(at).without_future());
        if let Some(known) = earlier.iter().find(|moment| moment.scenario.has_history_of(&then)) {
            moments.push(known.clone());
        } else if let Ok(simulation) = Simulation::open(
            then.clone(),
            Rc::default(),
            Some(if changes.last() == Some(&at) { main } else { &last }),
            pace,
        )
        .await
        {
            let rates = simulation
                .after
                .members
                .iter()
                .map(|server| (server.seat, server.name.clone(), simulation.after.load(server.seat).rate()));
            let hottest = simulation.after.hottest().map(|seat| simulation.after.load(seat));
            let limit = hottest.and_then(|load| Some(load.rate() / load.usage().filter(|&usage| usage > 0.0)?));
            moments.push(Moment { scenario: then, rates: rates.collect(), limit });
            last = simulation;
        }
    }
    moments
}
