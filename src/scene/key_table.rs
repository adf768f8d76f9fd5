//! A table with a row for each key, of which only the rows and columns in view are ever worked out. The page lays it out
//! as a real table; exports and Compare draw it.

use super::motion::phase;
use super::{Color, Font, Frame, Rect, Scene, Stroke, Theme, lerp};
use crate::placement::Seat;
use crate::scene::Within;
use std::ops::Range;

pub const ROW_HEIGHT: f32 = 28.0;
const LEAST_CELL_WIDTH: f32 = 36.0;

/// The part of the table in view.
#[derive(Clone, Debug, PartialEq)]
pub struct Window {
    pub keys: Vec<usize>,
    /// Places in the cast, for a table with a column for each server.
    pub columns: Range<usize>,
    /// The room between the key and its owner.
    pub width: f32,
}

pub fn key_width(table_width: f32) -> f32 {
    (table_width * 0.19).within(60.0, 150.0)
}

pub fn owner_width(table_width: f32) -> f32 {
    (table_width * 0.15).within(52.0, 84.0)
}

impl Window {
    /// How many rows and server columns fit, and the width that the columns share.
    pub fn capacity(area: Rect) -> (usize, usize, f32) {
        let width = area.width - key_width(area.width) - owner_width(area.width);
        (
            ((area.height / ROW_HEIGHT) as usize).saturating_sub(1).max(1),
            ((width / LEAST_CELL_WIDTH) as usize).max(1),
            width,
        )
    }

    /// The first of `fitting` places that shows `wanted`, moving as little as it can from `first`.
    pub fn reveal(wanted: usize, first: usize, fitting: usize) -> usize {
        first.clamp((wanted + 1).saturating_sub(fitting), wanted)
    }

    /// The first rows, and the columns that include the server that changed.
    pub fn opening(frame: &Frame, area: Rect) -> Window {
        let (rows, columns, width) = Window::capacity(area);
        let first = frame.cast.star.map_or(0, |star| Window::reveal(frame.cast.place(star), 0, columns));
        Window {
            keys: (0..rows.min(frame.simulation.after.key_count())).collect(),
            columns: first..first + columns,
            width,
        }
    }
}

pub struct Column {
    pub title: String,
    pub seat: Option<Seat>,
    /// Its width relative to the others', before and after the change.
    pub widths: [f32; 2],
}

impl Column {
    pub fn width(&self, time: f32) -> f32 {
        lerp(self.widths[0], self.widths[1], phase(time, 0.0, 0.3))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    Winner,
    /// Holds a replica.
    Copy,
    RunnerUp,
    Other,
    /// Not in the contest.
    Absent,
}

pub enum Cell {
    Text(String),
    /// A bar in a server's colour, with its length and standing before and after the change.
    Bar {
        text: String,
        seat: Seat,
        lengths: [f32; 2],
        standings: [Standing; 2],
    },
}

/// How a bar looks at one moment.
pub struct BarLook {
    pub length: f32,
    pub fill: Color,
    pub edge: Stroke,
    pub ink: Color,
    pub standing: Standing,
}

pub struct Row {
    pub key: usize,
    pub cells: Vec<Cell>,
    pub owners: [Seat; 2],
}

pub struct KeyTable {
    pub caption: String,
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
}

/// How far a row has changed. Rows change one after another, from the top.
pub fn row_time(time: f32, row: usize, rows: usize) -> f32 {
    let start = 0.3 + 0.35 * row as f32 / rows.max(1) as f32;
    phase(time, start, start + 0.2)
}

impl Cell {
    pub fn text(&self) -> &str {
        let (Cell::Text(text) | Cell::Bar { text, .. }) = self;
        text
    }

    pub fn look(&self, theme: &Theme, time: f32, changed: f32) -> Option<BarLook> {
        let Cell::Bar { seat, lengths, standings, .. } = self else { return None };
        let color = theme.server(*seat);
        let between = |value: fn(Standing) -> f32| lerp(value(standings[0]), value(standings[1]), changed);
        let strength =
            between(|standing| [0.55, 0.3, 0.18, 0.14, 0.05][standing as usize]) * if theme.dark { 0.85 } else { 1.0 };
        let edge = between(|standing| [1.0, 0.7, 0.9, 0.0, 0.0][standing as usize]);
        let standing = standings[usize::from(changed >= 0.5)];
        Some(BarLook {
            length: lerp(lengths[0], lengths[1], phase(time, 0.1, 0.45)),
            fill: theme.surface().mix(color, strength),
            edge: Stroke { color: color.faded(edge), width: 1.0, dashed: standing == Standing::RunnerUp },
            ink: if standing == Standing::Winner { theme.ink } else { theme.shade(0.78) },
            standing,
        })
    }
}

impl Row {
    /// The owner at one moment, as "C" or "C → E".
    pub fn owner(&self, frame: &Frame, changed: f32) -> (String, bool) {
        let [old, new] = self.owners.map(|seat| frame.cast.tag(seat));
        if self.owners[0] != self.owners[1] && changed >= 0.5 {
            (format!("{old} → {new}"), true)
        } else {
            (old.into(), false)
        }
    }
}

impl KeyTable {
    /// Each column's fraction of the room that they share.
    pub fn fractions(&self, time: f32) -> Vec<f32> {
        let total: f32 = self.columns.iter().map(|column| column.width(time)).sum();
        self.columns.iter().map(|column| column.width(time) / total.max(0.001)).collect()
    }

    pub fn draw(&self, scene: &mut Scene, frame: &Frame, mut area: Rect) {
        let (theme, fractions) = (frame.theme, self.fractions(frame.time));
        let (muted, key_width, owner_width) =
            (Font::new(theme.muted()), key_width(area.width), owner_width(area.width));
        let split = |mut row: Rect| {
            let (key, owner, room) =
                (row.cut_left(key_width).inset(4.0, 0.0), row.cut_right(owner_width).inset(4.0, 0.0), row.width);
            (
                key,
                fractions.iter().map(|fraction| row.cut_left(room * fraction).inset(2.0, 3.0)).collect::<Vec<Rect>>(),
                owner,
            )
        };
        let (key, cells, owner) = split(area.cut_top(ROW_HEIGHT));
        scene.label(key, "Key", muted);
        scene.label(owner, "Owner", muted.right());
        for (column, cell) in self.columns.iter().zip(cells).filter(|(_, cell)| cell.width > 16.0) {
            match column.seat {
                Some(seat) => frame.badge(scene, cell.centre(), seat, 1.0),
                None => scene.label(cell, &column.title, muted.centred()),
            }
        }
        for (index, row) in self.rows.iter().enumerate() {
            let (line, changed) = (area.cut_top(ROW_HEIGHT), row_time(frame.time, index, self.rows.len()));
            let (key, cells, owner) = split(line);
            let text = frame.simulation.after.keys.list.text(row.key);
            scene.label(key, text, Font::new(theme.ink).mono());
            for (cell, rect) in row.cells.iter().zip(cells) {
                let mut font = muted.mono().centred();
                if let Some(look) = cell.look(theme, frame.time, changed) {
                    scene.rect(rect, 4.0, theme.surface());
                    scene.rect(Rect { width: rect.width * look.length, ..rect }, 4.0, look.fill);
                    scene.outline(rect, 4.0, look.edge);
                    font = Font { color: look.ink, bold: look.standing == Standing::Winner, ..font };
                }
                if rect.width > 24.0 {
                    scene.label(rect, cell.text(), font);
                }
            }
            let (words, moved) = row.owner(frame, changed);
            let font = if moved { Font::new(theme.ink).bold() } else { muted }.right();
            // Short of room, the new owner matters more than the old.
            let (old, new) = (frame.cast.tag(row.owners[0]), frame.cast.tag(row.owners[1]));
            let wordings: &[&str] = if moved { &[&words, &words[old.len() + 1..], new] } else { &[old] };
            scene.label(owner, font.choose(wordings, owner.width), font);
            if frame.trace == Some(text) {
                scene.outline(line.inset(0.5, 0.5), 6.0, Stroke::solid(theme.ink, 1.0));
            }
            if frame.pointer_in(line).is_some() {
                scene.hover = Some(frame.key_hover(row.key));
            }
        }
    }
}
