//! Where each server's bin lies, and each dot within it.

use super::cast::{Cast, Role};
use super::motion::phase;
use super::{Font, Frame, Point, Rect, Scene};
use crate::words::grouped;
use std::ops::Range;

const HEADER: f32 = 18.0;
const LEGEND: f32 = 20.0;
/// The largest distance between dots.
const WIDEST: f32 = 13.0;

pub struct BinGrid {
    pub header: Rect,
    pub legend: Rect,
    body: Rect,
    columns: usize,
    rows: usize,
    /// The room in a bin for its label, its count and its button. Each is 0 where it doesn't fit.
    pub label: f32,
    pub count: f32,
    pub button: f32,
    /// Whether labels have room for the full name beside the badge.
    named: bool,
}

impl BinGrid {
    /// `keys` is the most that a bin counts, if it counts keys.
    pub fn new(mut area: Rect, cast: &Cast, keys: Option<usize>, buttons: bool) -> BinGrid {
        let (header, legend) = (area.cut_top(HEADER), area.cut_bottom(LEGEND));
        let bins = cast.roles.len().max(1);
        let columns_of = |height: f32| bins.div_ceil(((area.height / height) as usize).max(1));
        // Labelled rows while they fit; past that, a wall of small bars.
        let labelled = area.width / columns_of(20.0) as f32 >= 62.0;
        let columns = match labelled {
            true => columns_of(20.0),
            false => (bins as f32 * area.width / area.height.max(1.0) / 4.0).sqrt().ceil().max(1.0) as usize,
        };
        let rows = bins.div_ceil(columns);
        let body = Rect { height: area.height.min(rows as f32 * 110.0), ..area };
        let (width, height) = (body.width / columns as f32, body.height / rows as f32);
        let font = Font::new(super::Color::NONE);
        let badge = cast.widest_badge() + 8.0;
        let names = cast.roles.iter().take(400).filter(|role| *role.name != role.tag);
        let name = names.map(|role| font.width(&role.name) + 8.0).fold(0.0, f32::max);
        let named = labelled && width >= 240.0 && name > 0.0;
        let count = keys.map_or(76.0, |keys| font.mono().width(&grouped(keys as u64)).max(36.0) + 10.0);
        BinGrid {
            header,
            legend,
            body,
            columns,
            rows,
            label: if labelled { badge + if named { name.min(width * 0.3) } else { 0.0 } } else { 0.0 },
            count: if labelled && width >= 150.0 { count } else { 0.0 },
            button: if buttons && width >= 220.0 && height >= 26.0 { 26.0 } else { 0.0 },
            named,
        }
    }

    pub fn bin(&self, place: usize) -> Rect {
        let cell = self.body.cell((place / self.rows, self.columns), (place % self.rows, self.rows));
        cell.inset(if self.columns > 1 { (cell.width * 0.03).min(3.0) } else { 0.0 }, (cell.height * 0.07).min(4.0))
    }

    /// The part of a bin that holds its dots.
    pub fn well(&self, place: usize) -> Rect {
        let mut bin = self.bin(place);
        bin.cut_left(self.label);
        bin.cut_right(self.count + self.button);
        bin.inset(0.0, (bin.height * 0.06).min(4.0))
    }

    /// Writes a bin's label, if there is room for one.
    pub fn label(&self, scene: &mut Scene, frame: &Frame, place: usize, role: &Role) {
        if self.label == 0.0 {
            return;
        }
        let mut label = self.bin(place).cut_left(self.label).inset(4.0, 0.0);
        let badge = label.cut_left(frame.cast.badge_width(role.seat)).centre();
        // In a crowd the bar has the colour, and a badge picks out the server that matters.
        match self.columns <= 2 || role.down || [frame.focus, frame.cast.star].contains(&Some(role.seat)) {
            true => frame.badge(scene, badge, role.seat, if role.joined { phase(frame.time, -0.1, 0.2) } else { 1.0 }),
            false => scene.text(badge, &role.tag, Font::new(frame.theme.muted()).centred()),
        }
        if self.named && *role.name != role.tag {
            label.cut_left(5.0);
            let font = Font::new(frame.theme.ink);
            scene.label(label, font.choose(&[&role.name, &role.stem], label.width), font);
        }
    }

    /// The largest dots with which a bin holds `most`.
    pub fn packing(&self, most: usize) -> Packing {
        let well = self.well(0);
        let fitted = |per_column: usize| {
            let down = well.height / per_column as f32;
            Packing { per_column, down, across: down.min(well.width / most.div_ceil(per_column).max(1) as f32) }
        };
        let fewest = ((well.height / WIDEST).ceil() as usize).max(1);
        let enough = ((most as f32 * well.height / well.width.max(1.0)).sqrt().ceil() as usize).max(fewest);
        let [fewer, more] = [fitted((enough - 1).max(fewest)), fitted(enough)];
        let mut packing = if fewer.across > more.across { fewer } else { more };
        // Dots too small to tell apart are only a bar, which may as well use the whole well.
        if packing.down < 2.5 {
            packing.across = well.width / most.div_ceil(packing.per_column).max(1) as f32;
        }
        packing
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Packing {
    pub per_column: usize,
    pub across: f32,
    pub down: f32,
}

impl Packing {
    pub fn radius(self) -> f32 {
        let pitch = self.across.min(self.down);
        if pitch < 2.5 { self.across.max(self.down).min(2.5) / 2.0 } else { pitch * 0.4 }
    }

    /// Whether a dot is large enough to point at, or to draw hollow.
    pub fn is_distinct(self) -> bool {
        self.across.min(self.down) >= 4.0
    }

    #[inline(always)]
    pub fn dot(self, well: Point, index: usize) -> Point {
        let (column, row) = (index / self.per_column, index % self.per_column);
        well.plus((column as f32 + 0.5) * self.across, (row as f32 + 0.5) * self.down)
    }

    /// Whether dots run together into a solid bar.
    pub fn is_solid(self) -> bool {
        self.across.max(self.down) < 1.5
    }

    /// What a run of dots covers: the end of one column, whole columns, and the start of another.
    pub fn blocks(self, well: Point, run: Range<usize>) -> impl Iterator<Item = Rect> {
        let first_whole = run.start.next_multiple_of(self.per_column).min(run.end);
        let last_whole = (run.end - run.end % self.per_column).max(first_whole);
        let parts = [run.start..first_whole, first_whole..last_whole, last_whole..run.end];
        parts.into_iter().filter(|part| !part.is_empty()).map(move |part| {
            let (first, last) = (self.dot(well, part.start), self.dot(well, part.end - 1));
            Rect::new(first.x, first.y, last.x - first.x, last.y - first.y).inset(self.across / -2.0, self.down / -2.0)
        })
    }

    /// How far along a bin so many dots reach.
    pub fn reach(self, dots: f32) -> f32 {
        dots / self.per_column as f32 * self.across
    }

    pub fn index_at(self, well: Rect, at: Point) -> usize {
        ((at.x - well.x) / self.across) as usize * self.per_column + ((at.y - well.y) / self.down) as usize
    }
}
