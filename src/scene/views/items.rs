//! Keeping related data together: the requests that it takes to fetch one user, their address and their orders.

use crate::models::items::{Fetch, Group, fetch};
use crate::models::mongodb::DOCUMENT_BYTES;
use crate::models::settings::{DESIGN, ORDERS};
use crate::placement::Seat;
use crate::scene::data::{Table, owner_name};
use crate::scene::headline::Headline;
use crate::scene::motion::phase;
use crate::scene::{Font, Frame, Point, Rect, Scene, Stroke, gauges};
use crate::simulation::Simulation;
use crate::simulation::placed::Placed;
use crate::words::{bytes, counted, grouped, percent, plain};

pub fn of(placed: &Placed) -> Fetch {
    fetch(&placed.state.settings.model, placed.state.settings.traffic.item_bytes())
}

fn owner(placed: &Placed, group: &Group) -> Seat {
    placed.rule.owner(format!("{}/{}", group.table, group.key).as_bytes())
}

pub fn headline(simulation: &Simulation) -> Headline {
    let (model, fetch) = (&simulation.after.state.settings.model, of(&simulation.after));
    let how = match model.text(&DESIGN) {
        "single-table" => {
            "In one table they share a partition key, so they lie together in sort-key order, and a Query returns up to 1 MB of them."
        }
        "separate-tables" => "In separate tables each is placed by itself, and takes a request of its own.",
        "referenced" => "Referenced from separate collections, each takes a read of its own.",
        _ => "Embedded in one document, they come in one read.",
    };
    let what = format!("A user, an address and {}.", counted(model.number(&ORDERS) as u64, "order"));
    match (fetch.document, fetch.read_units) {
        (Some(size), _) if size > 1.0 => Headline {
            title: "The document is too large to write".into(),
            detail: format!(
                "{what} Embedded, they take {}, past MongoDB's limit of 16 MB.",
                bytes(size * DOCUMENT_BYTES)
            ),
        },
        (_, units) => Headline {
            title: counted(fetch.round_trips as u64, "round trip"),
            detail: format!(
                "{what} {how}{}",
                units.map_or(String::new(), |units| format!(
                    " Read units: {}.",
                    if units < 100.0 { plain(units) } else { grouped(units.ceil() as u64) }
                ))
            ),
        },
    }
}

pub fn data(simulation: &Simulation) -> Table {
    let groups = of(&simulation.after).groups;
    Table::page("Requests", &["Request", "Key", "Server", "Items", "Size"], (0, groups.len()), &|index| {
        let it = &groups[index];
        vec![
            format!("{} {}", it.request, it.table),
            it.key.into(),
            owner_name(simulation.name(owner(&simulation.after, it))),
            it.items.join(", "),
            bytes(it.bytes),
        ]
    })
}

pub fn draw(scene: &mut Scene, frame: &Frame, area: Rect) {
    let (theme, placed) = (frame.theme, &frame.simulation.after);
    let (fetch, mut area) = (of(placed), Rect::centred(area.centre(), area.width.min(720.0), area.height));
    if let Some(size) = fetch.document {
        let mut foot = area.cut_bottom(40.0);
        scene.label(
            foot.cut_top(22.0),
            &format!("{}: {} of the 16 MB limit", bytes(size * DOCUMENT_BYTES), percent(size)),
            Font::new(theme.ink),
        );
        scene.rect(foot.inset(0.0, 3.0), 3.0, theme.surface());
        gauges::bar(
            scene,
            frame,
            foot.inset(0.0, 3.0),
            owner(placed, &fetch.groups[0]),
            (size as f32 * 0.8 * phase(frame.time, -0.1, 0.4), Some(0.8)),
        );
    }
    let lines: usize = fetch.groups.iter().map(|group| group.items.len() + 2).sum();
    let line = (area.height / lines as f32).min(26.0);
    area = Rect::centred(area.centre(), area.width, line * lines as f32);
    let client = Rect::centred(area.cut_left(area.width * 0.42).at(0.0, 0.5).plus(32.0, 0.0), 64.0, 30.0);
    scene.rect(client, 6.0, theme.ink);
    scene.label(client, "Client", Font::new(theme.background).bold().centred());
    for (index, group) in fetch.groups.iter().enumerate() {
        let (seat, card) =
            (owner(placed, group), area.cut_top(line * (group.items.len() + 2) as f32).inset(0.0, line * 0.2));
        let progress = frame.time * fetch.groups.len() as f32 - index as f32;
        scene.rect(card, 8.0, theme.surface());
        let mut inside = card.inset(8.0, line * 0.2);
        let mut title = inside.cut_top(line * 1.1);
        frame.badge(scene, title.cut_left(frame.cast.badge_width(seat)).centre(), seat, 1.0);
        scene.label(
            title.inset(6.0, 0.0),
            &format!("{}: {}", group.table, group.key),
            Font::new(theme.ink).bold().sized(13.0),
        );
        for item in &group.items {
            let row = inside.cut_top(line).inset(0.0, 1.0);
            scene.rect(row, 4.0, theme.background.mix(theme.server(seat), 0.25 * phase(progress, 0.4, 0.55)));
            scene.label(row.inset(8.0, 0.0), item, Font::new(theme.ink).mono());
        }
        let (from, to) = (client.at(1.0, 0.5), Point::new(card.x - 4.0, card.centre().y));
        scene.line(from, from.towards(to, phase(progress, 0.0, 0.45)), Stroke::solid(theme.shade(0.5), 1.5));
        if progress > 0.0 {
            let along = phase(progress, 0.0, 0.45) - phase(progress, 0.55, 1.0);
            scene.circle(
                from.towards(to, along),
                if progress < 1.0 { 5.0 } else { 0.0 },
                theme.server(seat),
                Stroke::default(),
            );
            let (words, font) = (
                format!(
                    "{}{}",
                    group.request,
                    if group.trips > 1 { format!(" ×{}", group.trips) } else { String::new() }
                ),
                Font::new(theme.ink).mono().centred(),
            );
            scene.rect(Rect::centred(from.towards(to, 0.55), font.width(&words) + 8.0, 18.0), 4.0, theme.background);
            scene.text(from.towards(to, 0.55), &words, font);
        }
        scene.arrowhead(from, to, theme.shade(0.5).faded(phase(progress, 0.4, 0.45)));
    }
}
