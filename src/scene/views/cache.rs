//! A cache through its last change: a moved key misses, and the database has to answer for it.

use super::compare::Panel;
use crate::placement::Seat;
use crate::scene::Within;
use crate::scene::bin_grid::Packing;
use crate::scene::charts::{Axis, Chart, Mark, Series, Unit};
use crate::scene::headline::Headline;
use crate::scene::motion::{Flight, scatter};
use crate::scene::step_words::event;
use crate::scene::{Font, Frame, Point, Rect, Scene, Shape};
use crate::simulation::Simulation;
use crate::words::{grouped, listed, percent};

/// The most requests that are drawn in a panel.
const REQUESTS: usize = 1_000;

fn is_live(simulation: &Simulation, seat: Seat) -> bool {
    simulation.after.server(seat).is_some_and(|server| !server.down)
}

/// The shares of requests that miss: until the cache refills, and for as long as their keys have no live server.
fn misses(Panel { simulation, report, .. }: &Panel) -> (f64, f64) {
    let arrived = &simulation.movement().arrived;
    let live = simulation.after.members.iter().filter(|server| !server.down);
    (report.share(live.map(|server| arrived[server.seat] as usize).sum()), report.share(report.unavailable))
}

fn missed(panel: &Panel) -> f64 {
    let (passing, lasting) = misses(panel);
    passing + lasting
}

pub fn headline(panels: &[Panel]) -> Headline {
    let worst = panels.iter().map(missed).fold(0.0, f64::max);
    let step = panels.first().and_then(|panel| panel.simulation.change()).map(|(_, step)| event(step) + ". ");
    if step.is_none() && worst == 0.0 {
        return Headline {
            title: "Every request is a cache hit".into(),
            detail: "Each key is cached on its server, and the database is idle.".into(),
        };
    }
    let rates: Vec<String> =
        panels.iter().map(|it| format!("{} with {}", percent(1.0 - missed(it)), it.title)).collect();
    Headline {
        title: format!("{} of requests miss, at worst", percent(worst)),
        detail: format!(
            "{}The hit rate falls to {}.",
            step.unwrap_or_default(),
            listed(&rates.iter().map(String::as_str).collect::<Vec<_>>(), "and", 4)
        ),
    }
}

/// With requests spread evenly, a moved key is still uncached after r requests a key with chance e^-r.
pub fn chart(panels: &[Panel]) -> Chart {
    let series = panels.iter().zip([2, 0, 4, 1]).map(|(panel, color)| {
        let (passing, lasting) = misses(panel);
        let after =
            (0..=16).map(|step| f64::from(step) / 4.0).map(|time| (time, 1.0 - lasting - passing * libm::exp(-time)));
        Series::new(
            &panel.title,
            Mark::Line,
            Some(color),
            [(-1.0, 1.0), (-0.001, 1.0)].into_iter().chain(after).collect(),
        )
    });
    Chart {
        name: "hit-rate",
        title: "Hit rate".into(),
        note: "A model: all keys are equally popular, and a miss refills the cache.".into(),
        x: Axis::linear("Requests per key since the change", -1.0, 4.0, Unit::Number),
        y: Axis::linear("Hit rate", 0.0, 1.0, Unit::Percent),
        series: series.collect(),
        ribbons: Vec::new(),
    }
}

/// One request for each of a sample of keys: hits stop at their server, and misses pile up in the database.
pub fn draw(scene: &mut Scene, main: &Frame, mut area: Rect, panel: &Panel) {
    let (frame, theme) = (panel.frame(main), main.theme);
    let (before, after) = (&panel.simulation.before.tally.owners, &panel.simulation.after.tally.owners);
    let (title, missed) = (area.cut_top(24.0), missed(panel));
    scene.label(title, &panel.title, Font::new(theme.ink).bold().sized(14.0));
    scene.label(title, &format!("{} hits", percent(1.0 - missed)), Font::new(theme.ink).right().sized(14.0));
    let (caches, mut database) = (area.cut_top(area.height * 0.48), area.inset(0.0, 5.0));
    scene.rect(database, 8.0, theme.danger().mix(theme.surface(), 1.0 - 0.2 * missed as f32 * frame.time));
    let scale = after.len().div_ceil(REQUESTS).max(1);
    let words =
        if scale == 1 { "one dot for each miss".into() } else { format!("1 dot = {} misses", grouped(scale as u64)) };
    scene.label(database.cut_bottom(22.0).inset(8.0, 0.0), &format!("Database: {words}"), Font::new(theme.muted()));

    let servers = &panel.simulation.after.members;
    let cache = |place: usize| {
        caches.cell((place, servers.len()), (0, 1)).inset((caches.width / servers.len() as f32 * 0.04).min(3.0), 0.0)
    };
    let keys = (0..after.len()).step_by(scale);
    let pit = database.inset(8.0, 4.0);
    let pitch = (pit.width * pit.height / keys.len().max(1) as f32).sqrt().within(2.0, 13.0) * 0.93;
    let pile = Packing { per_column: ((pit.width / pitch) as usize).max(1), across: pitch, down: pitch };
    let (count, mut misses, mut flights) = (keys.len(), 0, Vec::new());
    for (rank, key) in keys.enumerate() {
        let place = usize::from(panel.simulation.after.position(after[key]));
        let mut shelf = if place < servers.len() { cache(place) } else { caches }.inset(4.0, 5.0);
        shelf.cut_top(24.0);
        let (from, color) = (shelf.at(scatter(key), scatter(key + after.len())), theme.server(after[key]));
        let (start, end) = Flight::schedule(rank, count);
        let mut flight = Flight { from, to: from, bow: 0.0, start, end, colors: [theme.dim(color); 2] };
        if before[key] != after[key] || !is_live(&panel.simulation, after[key]) {
            let spot = pile.dot(Point::default(), misses);
            (flight.to, flight.colors, misses) =
                (pit.at(0.0, 1.0).plus(spot.y, -spot.x), [color, theme.danger()], misses + 1);
        }
        flights.push(flight);
    }
    for (place, server) in servers.iter().enumerate() {
        scene.rect(cache(place), 6.0, theme.surface());
        if cache(place).width > 22.0 {
            frame.badge(scene, cache(place).at(0.5, 0.0).plus(0.0, 15.0), server.seat, 1.0);
        }
    }
    scene.shapes.push(Shape::Flights { radius: (pitch * 0.38).min(3.4), time: frame.time, flights: flights.into() });
}
