//! Two clients that never talk. The second has missed the last change to the list of servers.

use crate::scene::headline::Headline;
use crate::scene::key_table::row_time;
use crate::scene::motion::phase;
use crate::scene::step_words::event;
use crate::scene::{Font, Frame, Rect, Scene, Stroke};
use crate::simulation::Simulation;
use crate::words::{counted, percent};

const ROW_HEIGHT: f32 = 27.0;

pub fn headline(simulation: &Simulation) -> Headline {
    let report = simulation.change_report();
    match simulation.change() {
        None => Headline {
            title: format!("Two clients agree on all {}", counted(report.keys as u64, "key")),
            detail: "They never talk. Each works the answer out from the same list of servers and the same hash."
                .into(),
        },
        Some((_, step)) => Headline {
            title: format!("{} of keys get two different answers", percent(report.share(report.moved))),
            detail: format!("{}, and only the first client has heard.", event(step)),
        },
    }
}

pub fn draw(scene: &mut Scene, frame: &Frame, area: Rect) {
    let (simulation, theme) = (frame.simulation, frame.theme);
    let mut area = Rect::centred(area.centre(), area.width.min(760.0), area.height);
    let cards = area.cut_top(62.0);
    let titles = if simulation.change().is_some() {
        ["Client 1: up to date", "Client 2: stale"]
    } else {
        ["Client 1", "Client 2"]
    };
    for (side, placed) in [&simulation.after, &simulation.before].into_iter().enumerate() {
        let card = cards.cell((side, 2), (0, 1)).inset(4.0, 2.0);
        scene.rect(card, 8.0, theme.surface());
        let mut list = card.inset(10.0, 4.0);
        scene.label(list.cut_top(22.0), titles[side], Font::new(theme.ink).bold().sized(13.0));
        for server in &placed.members {
            let width = frame.cast.badge_width(server.seat) + 4.0;
            if list.width < width + 14.0 {
                scene.label(list, "…", Font::new(theme.muted()));
                break;
            }
            let opacity =
                if simulation.before.server(server.seat).is_none() { phase(frame.time, 0.0, 0.25) } else { 1.0 };
            Frame { time: 0.0, ..*frame }.badge(scene, list.cut_left(width).centre(), server.seat, opacity);
        }
    }
    area.cut_top(6.0);
    let rows = ((area.height / ROW_HEIGHT) as usize).min(simulation.after.key_count());
    for key in 0..rows {
        let row = area.cut_top(ROW_HEIGHT);
        let stale = simulation.before.tally.owners[key];
        let fresh = if row_time(frame.time, key, rows) >= 0.5 { simulation.after.tally.owners[key] } else { stale };
        let (name, split) = (Rect::centred(row.centre(), (row.width * 0.26).min(130.0), ROW_HEIGHT), fresh != stale);
        if split {
            scene.rect(row.inset(4.0, 1.5), 6.0, theme.danger().faded(0.1));
            scene.label(
                row.inset(12.0, 0.0),
                if row.width > 480.0 { "disagree" } else { "≠" },
                Font::new(theme.danger()).bold().right(),
            );
        }
        scene.label(
            name,
            simulation.after.keys.list.text(key),
            Font { bold: split, ..Font::new(theme.ink).mono().centred() },
        );
        for (seat, from, to) in
            [(fresh, name.at(0.0, 0.5), row.at(0.22, 0.5)), (stale, name.at(1.0, 0.5), row.at(0.78, 0.5))]
        {
            scene.line(from, to, Stroke::solid(theme.server(seat), 1.5));
            Frame { time: 0.0, ..*frame }.badge(scene, to, seat, 1.0);
        }
        if frame.pointer_in(row).is_some() {
            scene.hover = Some(frame.key_hover(key));
        }
    }
}
