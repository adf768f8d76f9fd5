//! Bins that hold bytes or requests rather than keys: a bar for each server, which runs hot at its limit.

use super::bin_grid::BinGrid;
use super::motion::phase;
use super::{Font, Frame, Hover, Path, Point, Rect, Scene, Stroke, Within, lerp};
use crate::models::capacity::DYNAMODB_PARTITION_BYTES;
use crate::models::settings::NODE_MEMORY;
use crate::placement::Seat;
use crate::placement::systems::services::{DYNAMODB, ELASTICACHE};
use crate::simulation::look::Quantity;
use crate::simulation::placed::Placed;
use crate::words::{bytes, grouped, percent, rate};

pub fn text(amount: f64, quantity: Quantity) -> String {
    match quantity {
        Quantity::Keys => grouped(amount as u64),
        Quantity::Bytes => bytes(amount),
        Quantity::Traffic => rate(amount),
    }
}

/// The most bytes that a server holds, where there is such a limit.
pub fn room(placed: &Placed) -> Option<f64> {
    let settings = &placed.state.settings;
    let has_memory = settings.is(&ELASTICACHE)
        || placed.state.layout.cluster().is_some() && settings.model.given(&NODE_MEMORY).is_some();
    has_memory
        .then(|| settings.model.number(&NODE_MEMORY))
        .or(settings.is(&DYNAMODB).then_some(DYNAMODB_PARTITION_BYTES))
}

/// A server's amount, and the amount at which it would be full.
fn reading(placed: &Placed, seat: Seat, quantity: Quantity) -> (f64, Option<f64>) {
    let (load, demand) = (placed.load(seat), &placed.demand);
    match quantity {
        Quantity::Traffic => (
            load.rate(),
            load.capacity
                .usage(demand.writes, demand.reads)
                .filter(|&usage| usage > 0.0)
                .map(|usage| demand.rate() / usage),
        ),
        _ => (load.bytes, room(placed).filter(|_| placed.server(seat).is_some())),
    }
}

/// A bar that turns to the colour of danger as it nears its limit, and stays so past it.
pub fn bar(scene: &mut Scene, frame: &Frame, rect: Rect, seat: Seat, (amount, limit): (f32, Option<f32>)) {
    let (theme, radius) = (frame.theme, if rect.height > 8.0 { 3.0 } else { 0.0 });
    let heat = limit.map_or(0.0, |limit| ((amount / limit - 0.8) * 5.0).within(0.0, 1.0));
    let served = limit.map_or(amount, |limit| limit.min(amount));
    scene.rect(Rect { width: rect.width * amount.min(1.0), ..rect }, radius, theme.danger().faded(0.3));
    scene.rect(
        Rect { width: rect.width * served.min(1.0), ..rect },
        radius,
        theme.server(seat).mix(theme.danger(), heat),
    );
    if let Some(limit) = limit.filter(|&limit| limit <= 1.0) {
        scene.line(rect.at(limit, -0.15), rect.at(limit, 1.15), Stroke::solid(theme.ink, 1.5));
    }
}

pub fn draw(scene: &mut Scene, frame: &Frame, grid: &BinGrid) {
    let (simulation, theme, quantity) = (frame.simulation, frame.theme, frame.quantity);
    let readings: Vec<_> = frame
        .cast
        .roles
        .iter()
        .map(|role| [&simulation.before, &simulation.after].map(|side| reading(side, role.seat, quantity)))
        .collect();
    let most = readings
        .iter()
        .flatten()
        .fold(0.0, |most: f64, &(amount, limit)| most.max(amount).max(limit.unwrap_or(0.0) * 1.1))
        .max(1e-9);
    let (mut boxes, changed) = (Path::default(), phase(frame.time, 0.05, 0.4));
    (0..readings.len()).for_each(|place| _ = boxes.rect(grid.bin(place), if grid.label > 0.0 { 6.0 } else { 0.0 }));
    scene.fill(boxes, theme.surface());
    for ((place, role), [(had, _), (has, limit)]) in frame.cast.roles.iter().enumerate().zip(&readings) {
        let (well, mut bin, load) = (grid.well(place), grid.bin(place), simulation.after.load(role.seat));
        let (rect, now) = (
            well.inset(0.0, (well.height - 22.0).max(0.0) / 2.0),
            lerp((had / most) as f32, (has / most) as f32, changed),
        );
        bar(scene, frame, rect, role.seat, (now, limit.map(|limit| (limit / most) as f32)));
        let hottest = load
            .hottest
            .filter(|_| quantity == Quantity::Traffic)
            .map(|key| (key, simulation.after.amount(key, quantity)));
        if let Some((key, amount)) = hottest.filter(|_| rect.height >= 14.0 && changed >= 1.0) {
            let part = Rect { width: rect.width * (amount.min(limit.unwrap_or(amount)) / most) as f32, ..rect };
            let ink =
                if limit.is_some_and(|limit| *has > limit * 0.9) { theme.danger() } else { theme.server(role.seat) }
                    .ink();
            if part.width > 60.0 {
                scene.label(part.inset(5.0, 0.0), simulation.after.keys.list.text(key), Font::new(ink).mono());
            }
        }
        let excess = if quantity == Quantity::Traffic {
            load.throttled()
        } else {
            limit.map_or(0.0, |limit| (has - limit).max(0.0))
        };
        if frame.pointer_in(bin).is_some() {
            let mut lines = vec![role.name.to_string(), text(*has, quantity)];
            lines.extend(limit.map(|limit| format!("{} of its limit", percent(has / limit))));
            lines.extend((excess > 0.0).then(|| format!("{} too much", text(excess, quantity))));
            scene.hover = Some(Hover { lines, ..frame.server_hover(role.seat) });
        }
        grid.label(scene, frame, place, role);
        bin.cut_right(grid.button);
        if grid.count > 0.0 {
            let two_lines = excess > 0.0 && bin.height >= 30.0;
            let at = Point::new(bin.right() - 4.0, bin.centre().y - if two_lines { 7.0 } else { 0.0 });
            let color = if excess > 0.0 && !two_lines { theme.danger() } else { theme.ink };
            scene.text(at, &text(*has, quantity), Font::new(color).right());
            scene.text(
                at.plus(0.0, 15.0),
                &if two_lines { format!("{} over", text(excess, quantity).replace("/s", "")) } else { String::new() },
                Font::new(theme.danger()).right(),
            );
        }
    }
    let limited = readings.iter().any(|sides| sides[1].1.is_some());
    let (title, past) =
        if quantity == Quantity::Traffic { ("Requests a second", "throttled") } else { ("Bytes", "too much") };
    scene.label(grid.header, title, Font::new(theme.muted()));
    scene.label(
        grid.legend,
        if limited {
            Font::new(theme.muted())
                .choose(
                    &[&format!("The line is the limit; past it is {past}."), "The line is the limit."],
                    grid.legend.width,
                )
                .to_owned()
        } else {
            "No limit is set.".into()
        }
        .as_str(),
        Font::new(theme.muted()),
    );
}
