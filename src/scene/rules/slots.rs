//! The slot map: all 16,384 slots as a grid, with each server's ranges written out.

use super::{Explainer, Help, Picture};
use crate::placement::hash::crc16;
use crate::placement::slots::{self, SLOTS, SlotTable, hash_tag, hashed_part};
use crate::placement::{NOBODY, Rule, Seat};
use crate::scene::Within;
use crate::scene::data::Table;
use crate::scene::motion::{handover, phase};
use crate::scene::slot_grid::SlotGrid;
use crate::scene::trace::Stage;
use crate::scene::{Font, Frame, Hover, Pick, Point, Rect, Scene, Stroke};
use crate::simulation::placed::Placed;
use crate::words::{clipped, counted, grouped};

static HELP: Help = Help {
    code: r#"def slot(key):
    tag = key.partition("{")[2].partition("}")
    hashed = tag[0] if tag[0] and tag[1] else key
    return crc16(hashed) % 16384

def owner(key):
    return table[slot(key)]"#,
    legend: &[
        ("Cell", "One slot, in its owner's colour: 128 to a row, from slot 0 at the top left."),
        ("Bright cells", "Changed hands in the last step."),
        ("Circle", "The traced key's slot."),
    ],
};

pub static EXPLAINER: Explainer = Explainer {
    rule: "A key hashes to one of 16,384 fixed slots, and a table says which server owns each slot.",
    help: if crate::FULL { Some(&HELP) } else { None },
    picture: Picture::Drawing(draw),
    trace,
    data,
};

const LABEL_HEIGHT: f32 = 21.0;

fn table_of(placed: &Placed) -> Option<&SlotTable> {
    if let Rule::Slots(table) = &placed.rule { Some(table) } else { None }
}

fn trace(_: &Placed, key: &str) -> Vec<Stage> {
    let tag = match hash_tag(key.as_bytes()) {
        Some(tag) => {
            let head = &key[key.ceil_char_boundary(tag.start.saturating_sub(24))..tag.start];
            let (lit, tail) = (clipped(&key[tag.clone()], 32), clipped(&key[tag.end..], 24));
            let start = "hash tag of ".len() + head.len();
            Stage { text: format!("hash tag of {head}{lit}{tail}"), lit: Some(start..start + lit.len()) }
        }
        None => String::from("no hash tag").into(),
    };
    let crc = crc16(hashed_part(key.as_bytes()));
    vec![tag, format!("CRC-16 = {crc}").into(), format!("mod 16384 = slot {}", slots::slot(key.as_bytes())).into()]
}

fn data(placed: &Placed, first: usize) -> Option<Table> {
    let sets = table_of(placed)?.sets(&placed.members);
    Some(Table::page("Slots", &["Server", "Count", "Slots"], (first, sets.len()), &|index| {
        let set = &sets[index];
        vec![
            placed.members[index].name.to_string(),
            grouped(set.slots().count() as u64),
            set.to_string().replace(',', ", "),
        ]
    }))
}

fn draw(scene: &mut Scene, frame: &Frame, mut area: Rect) {
    let Some(new) = table_of(&frame.simulation.after) else { return };
    let old = table_of(&frame.simulation.before).unwrap_or(new);
    let axis = area.cut_left(if area.width > 380.0 { 44.0 } else { 0.0 });
    let labels = area.cut_right((area.width * 0.28).within(124.0, 170.0));
    let grid = SlotGrid(area.inset(0.0, 6.0));
    if axis.width > 0.0 {
        grid.axis(scene, frame);
    }
    cells(scene, frame, grid, old.owners(), new.owners());
    ranges(scene, frame, (grid.0, labels), if frame.time > 0.4 { new } else { old }, old);
    if let Some(key) = frame.trace {
        frame.mark(scene, grid.cell(slots::slot(key.as_bytes()).into()).centre(), 6.0);
    }
    if let Some(slot) = frame.pointer.and_then(|pointer| grid.slot_at(pointer)) {
        scene.outline(grid.cell(slot).inset(-1.5, -1.5), 1.0, Stroke::solid(frame.theme.ink, 1.5));
        scene.hover = Some(hover(frame, slot, [old.owners()[slot], new.owners()[slot]]));
    }
}

fn cells(scene: &mut Scene, frame: &Frame, grid: SlotGrid, old: &[Seat], new: &[Seat]) {
    let (tones, theme) = (frame.tones(), frame.theme);
    let changed = old.iter().zip(new).filter(|(old, new)| old != new).count() as f32;
    // Slots change hands in order, and those just handed over still glow.
    let (front, glow) = (handover(frame.time) * changed, changed * 0.12 * (1.0 - phase(frame.time, 0.55, 0.8)));
    let mut rank = 0.0;
    let color = |(&old, &new): (&Seat, &Seat)| {
        if old == new {
            return if new == NOBODY { theme.surface() } else { tones.quiet[new] };
        }
        rank += 1.0;
        match front - rank {
            ..0.0 => tones.lit[old],
            since if since < glow => theme.ink.mix(tones.lit[new], 0.4 + 0.6 * since / glow),
            _ => tones.lit[new],
        }
    };
    grid.fill(scene, old.iter().zip(new).map(color).collect());
}

/// Writes each run beside its rows if all fit. Otherwise each server gets a line or, with too many, one server gets them all.
fn ranges(scene: &mut Scene, frame: &Frame, (grid, mut area): (Rect, Rect), table: &SlotTable, old: &SlotTable) {
    let room = ((area.height / LABEL_HEIGHT) as usize).max(2);
    let members = &frame.simulation.after.members;
    let span = |first: u16, last: u16| if first == last { first.to_string() } else { format!("{first}-{last}") };
    let middle =
        |first: u16, last: u16| Some(grid.at(0.0, (f32::from(first) + f32::from(last)) / 2.0 / SLOTS as f32).y);
    let line = |(first, last, seat): (u16, u16, Seat)| {
        (seat, span(first, last), middle(first, last), old.owners()[usize::from(first)] != seat)
    };
    let mut lines: Vec<(Seat, String, Option<f32>, bool)> = if table.runs().nth(room).is_none() {
        table.runs().map(line).collect()
    } else if members.len() <= room && frame.focus.is_none() {
        let sets = table.sets(members).into_iter().zip(members);
        sets.map(|(set, server)| (server.seat, set.to_string(), None, frame.cast.star == Some(server.seat))).collect()
    } else {
        let traced = frame.trace.map(|key| table.owners()[usize::from(slots::slot(key.as_bytes()))]);
        let star = frame.cast.star.filter(|&seat| frame.simulation.after.server(seat).is_some());
        let seat = frame.focus.or(star).or(traced).unwrap_or(table.owners()[0]);
        table.runs().filter(|run| run.2 == seat).map(line).collect()
    };
    if lines.len() > room {
        let more = format!("and {} more", grouped((lines.len() - room + 1) as u64));
        scene.label(area.cut_bottom(LABEL_HEIGHT).inset(10.0, 0.0), &more, Font::new(frame.theme.muted()));
        lines.truncate(room - 1);
    }
    let mut top = area.y;
    for (index, (seat, text, wanted, changed)) in lines.iter().enumerate() {
        let lowest = area.bottom() - (lines.len() - index) as f32 * LABEL_HEIGHT;
        top = wanted.map_or(top, |y| y - LABEL_HEIGHT / 2.0).min(lowest).max(top);
        let mut row = Rect::new(area.x + 10.0, top, area.width - 10.0, LABEL_HEIGHT);
        if let Some(y) = wanted {
            scene.line(
                Point::new(grid.right() + 1.0, *y),
                row.at(0.0, 0.5),
                Stroke::solid(frame.theme.server(*seat), 1.0),
            );
        }
        frame.badge(scene, row.cut_left(frame.cast.badge_width(*seat)).centre(), *seat, 1.0);
        row.cut_left(3.0);
        scene.label(
            row,
            text,
            if *changed { Font::new(frame.theme.ink).bold() } else { Font::new(frame.theme.muted()) },
        );
        top += LABEL_HEIGHT;
    }
}

fn hover(frame: &Frame, slot: usize, [old, new]: [Seat; 2]) -> Hover {
    let placed = &frame.simulation.after;
    let mut lines =
        vec![format!("Slot {slot}"), placed.name(new).map_or("unassigned".into(), |name| format!("owned by {name}"))];
    lines.extend((old != new && old != NOBODY).then(|| format!("was on {}", frame.cast.name(old))));
    let keys = || placed.column.iter().flat_map(|column| column.keys_at(slot as u64));
    let count = keys().count();
    lines.push(if count == 0 { "no keys".into() } else { counted(count as u64, "key") + ":" });
    lines.extend(keys().take(4).map(|key| clipped(placed.keys.list.text(key), 60)));
    lines.extend((count > 4).then(|| "…".into()));
    Hover {
        lines,
        pick: Some(keys().next().map_or(Pick::Slot(slot as u16), |key| Pick::Key(placed.keys.list.text(key).into()))),
    }
}
