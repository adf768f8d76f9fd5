//! The shard-key lab: where one choice of key puts the rows and the new writes, and how all the choices rank.

use crate::models::shard_keys::Trial;
use crate::scene::bin_grid::BinGrid;
use crate::scene::data::Table;
use crate::scene::headline::Headline;
use crate::scene::motion::{Flight, scatter};
use crate::scene::shape::Dot;
use crate::scene::{Font, Frame, Hover, Point, Rect, Scene, Shape};
use crate::simulation::Simulation;
use crate::words::{counted, fixed, grouped, percent, quoted, times};

/// The most dots that stand for the rows.
const DOTS: u32 = 2_000;

pub fn name(trial: &Trial) -> String {
    format!("{}, {}", trial.key, if trial.hashed { "hashed" } else { "ranged" })
}

pub fn headline(simulation: &Simulation) -> Headline {
    let Some(trial) = simulation.ranking().and_then(|lab| lab.trial()) else {
        return Headline {
            title: "Nothing to shard".into(),
            detail: "The lab needs at least one row and one server.".into(),
        };
    };
    let (hottest, shards) = (&trial.hottest, trial.new.len());
    Headline {
        title: format!("{} of new writes go to one shard", percent(trial.busiest())),
        detail: format!(
            "{}: {}{}. A point query asks {} of {shards} shards, and a range query {}.",
            name(trial),
            counted(trial.cardinality as u64, "value"),
            if hottest.1 >= 0.01 {
                format!(", of which {} is {} of the rows", quoted(&hottest.0), percent(hottest.1))
            } else {
                ", none of them common".into()
            },
            fixed(trial.point_shards, 1),
            fixed(trial.range_shards, 1),
        ),
    }
}

pub fn ranking(simulation: &Simulation) -> Table {
    let trials = simulation.ranking().map_or(&[][..], |lab| &lab.trials);
    let header = ["Shard key", "Values", "Top value", "New writes on one", "Fullest", "Point query", "Range query"];
    Table::page("Best first: even load, then few shards a query", &header, (0, trials.len()), &|index| {
        let it = &trials[index];
        vec![
            name(it),
            grouped(it.cardinality as u64),
            percent(it.hottest.1),
            percent(it.busiest()),
            times(it.imbalance()),
            fixed(it.point_shards, 1),
            fixed(it.range_shards, 1),
        ]
    })
}

pub fn data(simulation: &Simulation, first: usize) -> Table {
    let (members, trial) = (&simulation.after.members, simulation.ranking().and_then(|lab| lab.trial()));
    Table::page(
        "Rows by shard",
        &["Shard", "Earlier rows", "New writes"],
        (first, trial.map_or(0, |trial| trial.old.len())),
        &|shard| {
            let counts = trial.into_iter().flat_map(|trial| [trial.old[shard], trial.new[shard]]);
            [members[shard].name.to_string()].into_iter().chain(counts.map(|count| grouped(count.into()))).collect()
        },
    )
}

pub fn draw(scene: &mut Scene, frame: &Frame, area: Rect) {
    let (theme, Some(trial)) = (frame.theme, frame.simulation.ranking().and_then(|lab| lab.trial())) else { return };
    let total: u32 = trial.old.iter().chain(&trial.new).sum();
    let (grid, scale) = (BinGrid::new(area, frame.cast, Some(total as usize), false), total.div_ceil(DOTS).max(1));
    let dots = |rows: u32| ((rows + scale / 2) / scale) as usize;
    let packing =
        grid.packing(trial.old.iter().zip(&trial.new).map(|(&old, &new)| dots(old) + dots(new)).max().unwrap_or(0) + 1);
    let (mut earlier, mut flights) = (Vec::new(), Vec::new());
    for (shard, server) in frame.simulation.after.members.iter().enumerate() {
        let (place, color) = (frame.cast.place(server.seat), theme.server(server.seat));
        let (bin, well, old) = (grid.bin(place), grid.well(place).at(0.0, 0.0), dots(trial.old[shard]));
        scene.rect(bin, 6.0, theme.surface());
        grid.label(scene, frame, place, &frame.cast.roles[place]);
        earlier.extend((0..old).map(|index| Dot { at: packing.dot(well, index), color: theme.dim(color) }));
        for index in 0..dots(trial.new[shard]) {
            let start = 0.65 * index as f32 / dots(trial.new[shard]) as f32;
            let from = Point::new(area.at(0.82 + 0.15 * scatter(flights.len()), 0.0).x, grid.header.bottom());
            flights.push(Flight {
                from,
                to: packing.dot(well, old + index),
                bow: 0.0,
                start,
                end: start + 0.3,
                colors: [theme.ink, color],
            });
        }
        if grid.count > 0.0 {
            scene.label(
                bin.inset(6.0, 0.0),
                &format!("+{}", grouped(trial.new[shard].into())),
                Font::new(theme.ink).mono().right(),
            );
        }
        if frame.pointer_in(bin).is_some() {
            let lines = vec![
                server.name.to_string(),
                counted(trial.old[shard].into(), "earlier row"),
                counted(trial.new[shard].into(), "new write"),
            ];
            scene.hover = Some(Hover { lines, pick: None });
        }
    }
    scene.dots(packing.radius(), false, earlier);
    scene.shapes.push(Shape::Flights { radius: packing.radius(), time: frame.time, flights: flights.into() });
    scene.label(
        grid.header,
        &format!("1 dot = {}. Bright: the newest tenth.", counted(scale.into(), "row")),
        Font::new(theme.muted()),
    );
    scene.label(grid.legend, "Model: XXH3 stands in for the real hash.", Font::new(theme.muted()));
}
