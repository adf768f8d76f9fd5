//! Requests flowing from keys to servers, whose gauges run hot and throttle.

use crate::placement::Seat;
use crate::placement::systems::services::{DYNAMODB, KINESIS};
use crate::scene::bin_grid::BinGrid;
use crate::scene::charts::{Axis, Chart, Mark, Series, Unit};
use crate::scene::data::Table;
use crate::scene::headline::Headline;
use crate::scene::motion::{phase, scatter};
use crate::scene::shape::Dot;
use crate::scene::step_words::{event, label};
use crate::scene::{Color, Font, Frame, Point, Rect, Scene, gauges};
use crate::simulation::Simulation;
use crate::simulation::history::Moment;
use crate::simulation::look::Quantity;
use crate::words::{self, bytes, clipped, counted, fixed, grouped, percent, rate};

pub const MOST_HOT_KEYS: usize = 10;
/// The dots that stand for all the requests.
const DOTS: f64 = 260.0;

pub fn headline(simulation: &Simulation) -> Headline {
    let (placed, throttled) = (&simulation.after, simulation.report().throttled);
    let (total, settings) = (placed.demand.rate(), &placed.state.settings);
    let Some(seat) = placed.hottest().filter(|_| total > 0.0) else {
        return Headline {
            title: "No traffic".into(),
            detail: "Give the keys some writes or reads a second, and servers to take them.".into(),
        };
    };
    let (load, suffixes) = (placed.load(seat), placed.keys.suffixes);
    let limit = load.usage().map_or(String::new(), |usage| format!(", {} of its limit", percent(usage)));
    let sentences = [
        simulation.change().map(|(_, step)| event(step) + "."),
        placed.state.remark.as_deref().map(String::from),
        Some(format!("The hottest server, {}, gets {}{limit}.", clipped(placed.name(seat).unwrap_or(""), 32), rate(load.rate()))),
        (throttled > 0.0 && (settings.is(&DYNAMODB) || settings.is(&KINESIS))).then(|| "Clients see ProvisionedThroughputExceededException.".into()),
        (suffixes > 1).then(|| {
            let (cover, reads) = (format!("{} of {}", placed.covered(), counted(placed.members.len() as u64, "server")), grouped(suffixes as u64));
            let what = if settings.traffic.random_suffix() { "Every read" } else { "Reading its total" };
            format!("The first key's suffixes cover {cover} ({} on average). {what} fans out to {reads} keys and sums them.", fixed(placed.expected_cover(), 1))
        }),
    ];
    Headline {
        title: format!("{} of requests are throttled", words::share(throttled / total)),
        detail: sentences.into_iter().flatten().collect::<Vec<_>>().join(" "),
    }
}

/// Dots that run along a curve while time passes. A fraction of them is `refused`, and falls back red.
pub fn stream(
    dots: &mut Vec<Dot>,
    frame: &Frame,
    (from, to): (Point, Point),
    (count, refused): (f64, f64),
    color: Color,
) {
    for _ in 0..(count + f64::from(scatter(dots.len()))) as usize {
        let seed = dots.len() * 3;
        let along = (scatter(seed) + frame.time * 3.0).fract() * 1.2;
        let sway = (scatter(seed + 1) - 0.5) * (count as f32).sqrt().min(12.0) * 1.6;
        let level = from.towards(to, phase(along, 0.0, 1.0));
        dots.push(match along - 1.0 {
            ..0.0 => Dot { at: Point::new(from.towards(to, along).x, level.y + sway), color },
            since if f64::from(scatter(seed + 2)) < refused => {
                Dot { at: to.plus(since * -130.0, sway + since * since * 700.0), color: frame.theme.danger() }
            }
            _ => Dot { at: to, color: Color::NONE },
        });
    }
}

pub fn draw(scene: &mut Scene, frame: &Frame, mut area: Rect, hot_keys: &[(usize, f64)]) {
    let (placed, theme) = (&frame.simulation.after, frame.theme);
    let frame = &Frame { quantity: Quantity::Traffic, ..*frame };
    let mut sources = area.cut_left((area.width * 0.2).max(84.0)).inset(0.0, 18.0);
    area.cut_left(area.width * 0.2);
    let grid = BinGrid::new(area, frame.cast, None, false);
    gauges::draw(scene, frame, &grid);
    let hot_keys = &hot_keys[..hot_keys.len().min(((sources.height / 30.0) as usize).saturating_sub(1))];
    let height = (sources.height / (hot_keys.len() + 1) as f32).min(64.0);
    sources.cut_top((sources.height - height * (hot_keys.len() + 1) as f32) / 2.0);
    let mut source = |scene: &mut Scene, name: &str, share: f64| {
        let row = Rect::centred(sources.cut_top(height).centre(), sources.width, 28.0);
        scene.label(row.cell((0, 1), (0, 2)), name, Font::new(theme.ink).mono().right());
        scene.label(row.cell((0, 1), (1, 2)), &rate(share * placed.demand.rate()), Font::new(theme.muted()).right());
        row.at(1.0, 0.5).plus(8.0, 0.0)
    };
    let mut dots = Vec::new();
    let mut send = |from: Point, seat: Seat, share: f64| {
        let (load, to) = (placed.load(seat), grid.bin(frame.cast.place(seat)).at(0.0, 0.5).plus(-3.0, 0.0));
        let refused =
            if frame.cast.role(seat).is_some_and(|role| role.down) { 1.0 } else { load.throttled() / load.rate() };
        stream(
            &mut dots,
            frame,
            (from, to),
            (if load.rate() > 0.0 { share * DOTS } else { 0.0 }, refused),
            theme.server(seat),
        );
    };
    for &(key, share) in hot_keys {
        send(source(scene, placed.keys.list.text(key), share), placed.tally.owners[key], share);
    }
    let rest = placed.key_count() - hot_keys.len();
    if rest > 0 {
        let name =
            if hot_keys.is_empty() { counted(rest as u64, "key") } else { format!("{} more", grouped(rest as u64)) };
        let from = source(scene, &name, (1.0 - hot_keys.iter().map(|hot| hot.1).sum::<f64>()).max(0.0));
        for seat in placed.members.iter().map(|server| server.seat) {
            let named: f64 = hot_keys.iter().filter(|hot| placed.tally.owners[hot.0] == seat).map(|hot| hot.1).sum();
            send(from, seat, (placed.load(seat).rate() / placed.demand.rate() - named).max(0.0));
        }
    }
    scene.dots(2.0, false, dots);
}

pub fn chart(history: &[Moment]) -> Chart {
    // The busiest servers get a line each.
    let peak = |seat: Seat| {
        history.iter().flat_map(|moment| &moment.rates).filter(|it| it.0 == seat).fold(0.0, |most, it| it.2.max(most))
    };
    let mut everyone: Vec<(Seat, &str)> = Vec::new();
    for moment in history.iter().rev() {
        let order = crate::order::sorted(moment.rates.len(), &|a, b| moment.rates[b].2.total_cmp(&moment.rates[a].2));
        let busiest = order.iter().take(10).map(|&index| &moment.rates[index as usize]);
        everyone.extend(
            busiest
                .filter(|it| everyone.iter().all(|known| known.0 != it.0))
                .map(|it| (it.0, &*it.1))
                .collect::<Vec<_>>(),
        );
    }
    let by_peak = crate::order::sorted(everyone.len(), &|a, b| peak(everyone[b].0).total_cmp(&peak(everyone[a].0)));
    let mut drawn: Vec<(Seat, &str)> = by_peak.iter().take(11).map(|&index| everyone[index as usize]).collect();
    drawn = crate::order::sorted(drawn.len(), &|a, b| drawn[a].0.cmp(&drawn[b].0))
        .iter()
        .map(|&index| drawn[index as usize])
        .collect();
    // Before any change there is one moment, which is drawn as lasting.
    let points = |value: &dyn Fn(&Moment) -> Option<f64>| -> Vec<(f64, f64)> {
        history
            .iter()
            .cycle()
            .take(history.len().max(2))
            .zip(0u8..)
            .filter_map(|(moment, x)| Some((x.into(), value(moment)?)))
            .collect()
    };
    let line = |&(seat, name): &(Seat, &str)| {
        Series::new(
            &clipped(name, 20),
            Mark::Measured,
            Some(seat),
            points(&|moment| Some(moment.rates.iter().find(|it| it.0 == seat)?.2)),
        )
    };
    let limit = Some(Series::new("Limit", Mark::Dashed, None, points(&|moment| moment.limit)))
        .filter(|limit| !limit.points.is_empty());
    let series: Vec<Series> = drawn.iter().map(line).chain(limit).collect();
    let last = history.len().max(2) as f64 - 1.0;
    let most = series.iter().flat_map(|series| &series.points).fold(0.0, |most, point| point.1.max(most));
    let name = |moment: &Moment| {
        (moment.scenario.past().last().map_or("Start".into(), |step| label(step)), moment.scenario.at.to_string())
    };
    Chart {
        name: "load-over-time",
        title: "Load by server over time".into(),
        note: "Steady requests a second, busiest servers.".into(),
        x: Axis::linear(
            "Step",
            0.0,
            last,
            Unit::Names(history.iter().map(name).chain([("Now".into(), "now".into())]).collect()),
        ),
        y: Axis::linear("Requests a second", 0.0, most * 1.05, Unit::Number),
        series,
        ribbons: Vec::new(),
    }
}

pub fn data(simulation: &Simulation, first: usize) -> Table {
    let members = &simulation.after.members;
    Table::page("Load", &["Server", "Bytes", "Writes", "Reads", "Throttled"], (first, members.len()), &|index| {
        let load = simulation.after.load(members[index].seat);
        vec![
            members[index].name.to_string(),
            bytes(load.bytes),
            rate(load.writes),
            rate(load.reads),
            rate(load.throttled()),
        ]
    })
}
