//! The servers as bins of dots, the same under every algorithm. Moved keys fly from bin to bin and leave hollows behind.

use super::bin_grid::{BinGrid, Packing};
use super::cast::Role;
use super::frame::Tones;
use super::motion::{Flight, phase, scatter};
use super::shape::Dot;
use super::{Color, Font, Frame, Path, Point, Rect, Scene, Shape, Stroke, lerp};
use crate::placement::{BySeat, NOBODY, Seat};
use crate::simulation::look::Quantity;
use crate::words::{counted, grouped};
use std::rc::Rc;

struct Bins<'a> {
    frame: &'a Frame<'a>,
    grid: BinGrid,
    packing: Packing,
    tones: Tones,
    /// The top left of each bin's dots, and how many dots stay in it.
    wells: Vec<(Point, usize)>,
}

/// The flights of a change, and what they were worked out for. They are the same in each of its frames.
pub struct FlightPlan {
    packing: Packing,
    wells: Vec<(Point, usize)>,
    colors: BySeat<Color>,
    flights: Rc<[Flight]>,
}

/// `buttons` leaves room in each bin for a button that the page lays over it.
pub fn draw(scene: &mut Scene, frame: &Frame, area: Rect, buttons: bool) {
    let (simulation, cast) = (frame.simulation, frame.cast);
    let keys = simulation.after.key_count();
    let grid = grid(frame, area, buttons);
    if cast.roles.is_empty() {
        return scene.label(area, "No servers", Font::new(frame.theme.muted()).centred());
    }
    if crate::FULL && frame.quantity != Quantity::Keys {
        return super::gauges::draw(scene, frame, &grid);
    }
    let fair = simulation.after.state.fair_shares();
    let dots = |keys: u32| dots_for(keys, cast.scale);
    let extent = |role: &Role| {
        let held = simulation.before.tally.counts[role.seat].max(simulation.after.tally.counts[role.seat]);
        dots(held.max(frame.bin_room).max((fair[role.seat] * keys as f64 * 1.3) as u32))
    };
    let packing = grid.packing(cast.roles.iter().map(extent).max().unwrap_or(0) + 1);
    let kept = |seat: Seat| dots(simulation.after.tally.counts[seat] - simulation.movement().arrived[seat]);
    let wells =
        cast.roles.iter().enumerate().map(|(place, role)| (grid.well(place).at(0.0, 0.0), kept(role.seat))).collect();
    let tones = if grid.label == 0.0 { frame.grey_tones(frame.focus.or(cast.star)) } else { frame.tones() };
    let bins = Bins { frame, grid, packing, tones, wells };
    bins.boxes(scene, &fair);
    bins.dots(scene);
    bins.even_share(scene, &fair);
    bins.labels(scene);
    bins.legend(scene);
    bins.pick_out(scene);
}

pub fn grid(frame: &Frame, area: Rect, buttons: bool) -> BinGrid {
    BinGrid::new(
        area,
        frame.cast,
        (frame.quantity == Quantity::Keys).then(|| frame.simulation.after.key_count()),
        buttons,
    )
}

fn dots_for(keys: u32, scale: usize) -> usize {
    (keys as usize + scale / 2) / scale
}

impl Bins<'_> {
    fn roles(&self) -> impl Iterator<Item = (usize, &Role)> {
        self.frame.cast.roles.iter().enumerate()
    }

    /// The bins, and in each the band that luck alone would put a count in 19 times out of 20.
    fn boxes(&self, scene: &mut Scene, fair: &BySeat<f64>) {
        let (theme, keys) = (self.frame.theme, self.frame.simulation.after.key_count() as f64);
        let (mut boxes, mut gone, mut bands) = (Path::default(), Path::default(), Path::default());
        for (place, role) in self.roles() {
            let bin = self.grid.bin(place);
            if role.left || role.seat == NOBODY { &mut gone } else { &mut boxes }
                .rect(bin, if bin.height > 16.0 { 6.0 } else { 0.0 });
            let share = fair[role.seat];
            let (even, luck) = (keys * share, 1.96 * (keys * share * (1.0 - share)).max(0.0).sqrt());
            if share > 0.0 && self.grid.label > 0.0 {
                let (low, high) = (self.along(place, (even - luck).max(0.0)), self.along(place, even + luck));
                bands.rect(Rect::new(low, bin.y, high - low, bin.height), 0.0);
            }
        }
        scene.fill(boxes, theme.surface());
        scene.stroke(gone, Stroke::dashed(theme.shade(0.25), 1.0));
        scene.fill(bands, theme.shade(0.095));
    }

    /// Where so many keys reach in a bin.
    fn along(&self, place: usize, keys: f64) -> f32 {
        let well = self.grid.well(place);
        well.x + self.packing.reach(keys as f32 / self.frame.cast.scale as f32).min(well.width)
    }

    fn dots(&self, scene: &mut Scene) {
        let (frame, packing) = (self.frame, self.packing);
        let (before, after) = (&frame.simulation.before.tally, &frame.simulation.after.tally);
        let resting = frame.time >= 1.0;
        let (mut solid, mut hollow, mut blocks) = (Vec::new(), Vec::new(), Vec::new());
        for (role, &(well, kept)) in frame.cast.roles.iter().zip(&self.wells) {
            let (lit, quiet) = (self.tones.lit[role.seat], self.tones.quiet[role.seat]);
            let [had, has] = [before, after].map(|tally| dots_for(tally.counts[role.seat], frame.cast.scale));
            let arrived = if resting { has } else { kept };
            let gone = if packing.is_distinct() { lit } else { lit.mix(frame.theme.background, 0.82) };
            for (run, color, is_hollow) in
                [(0..kept, quiet, false), (arrived..had, gone, packing.is_distinct()), (kept..arrived, lit, false)]
            {
                if crate::FULL && packing.is_solid() {
                    blocks.extend(packing.blocks(well, run).map(|rect| (rect, color)));
                } else {
                    let dots = if is_hollow { &mut hollow } else { &mut solid };
                    dots.extend(run.map(|index| Dot { at: packing.dot(well, index), color }));
                }
            }
        }
        scene.shapes.extend((!blocks.is_empty()).then_some(Shape::Blocks(blocks)));
        scene.dots(packing.radius(), true, hollow);
        scene.dots(packing.radius(), false, solid);
        if !resting {
            scene.shapes.push(Shape::Flights {
                radius: packing.radius(),
                time: frame.time,
                flights: self.kept_flights(),
            });
        }
    }

    fn kept_flights(&self) -> Rc<[Flight]> {
        let is_current = |plan: &&FlightPlan| {
            (plan.packing, &plan.wells, &plan.colors) == (self.packing, &self.wells, &self.tones.lit)
        };
        if let Some(plan) = self.frame.cast.flight_plan.borrow().as_ref().filter(|_| crate::FULL).filter(is_current) {
            return plan.flights.clone();
        }
        let flights: Rc<[Flight]> = self.flights().into();
        if crate::FULL {
            let (wells, colors) = (self.wells.clone(), self.tones.lit.clone());
            self.frame.cast.flight_plan.replace(Some(FlightPlan {
                packing: self.packing,
                wells,
                colors,
                flights: flights.clone(),
            }));
        }
        flights
    }

    fn flights(&self) -> Vec<Flight> {
        let (simulation, cast) = (self.frame.simulation, self.frame.cast);
        let moved = simulation.movement().keys.iter().step_by(cast.scale);
        let count = moved.len();
        let (mut departed, mut landed) = (vec![0; self.wells.len()], vec![0; self.wells.len()]);
        let room = self.grid.bin(0).width * 0.22;
        let mut flights = Vec::with_capacity(count);
        for (rank, &key) in moved.enumerate() {
            let seats = [simulation.before.tally.owners[key as usize], simulation.after.tally.owners[key as usize]];
            let next = |seat: Seat, used: &mut [usize]| {
                let place = cast.place(seat);
                used[place] += 1;
                self.packing.dot(self.wells[place].0, self.wells[place].1 + used[place] - 1)
            };
            let (from, to) = (next(seats[0], &mut departed), next(seats[1], &mut landed));
            let (start, end) = Flight::schedule(rank, count);
            let bow = ((from.y - to.y).abs() * 0.4).min(room) * (0.45 + 0.55 * scatter(rank));
            flights.push(Flight {
                from,
                to,
                bow,
                start,
                end,
                colors: [self.tones.lit[seats[0]], self.tones.lit[seats[1]]],
            });
        }
        flights
    }

    fn even_share(&self, scene: &mut Scene, fair: &BySeat<f64>) {
        let (theme, keys) = (self.frame.theme, self.frame.simulation.after.key_count() as f64);
        let font = Font::new(theme.muted());
        let mut header = self.grid.header;
        if self.frame.cast.scale > 1 {
            let scale = format!("1 dot = {}", counted(self.frame.cast.scale as u64, "key"));
            scene.label(header.cut_right(font.width(&scale) + 14.0), &scale, font.right());
        }
        let mut ticks = Path::default();
        for (place, role) in self.roles().filter(|(_, role)| fair[role.seat] > 0.0 && keys > 0.0) {
            let (x, bin) = (self.along(place, keys * fair[role.seat]), self.grid.bin(place));
            if ticks.0.is_empty() && self.grid.label > 0.0 {
                let words = if header.width > 250.0 { "even share ± luck" } else { "even share" };
                let half = font.width(words) / 2.0;
                scene.text(
                    Point::new(x.min(header.right() - half).max(header.x + half), header.y + 8.0),
                    words,
                    font.centred(),
                );
            }
            ticks.start(Point::new(x, bin.y)).line(Point::new(x, bin.bottom()));
        }
        if self.grid.label == 0.0 {
            scene.label(header, "A bar for each server; ticks mark the even share", font);
        }
        scene.stroke(ticks, Stroke { color: theme.shade(0.6), width: 1.0, dashed: self.grid.bin(0).height > 16.0 });
    }

    fn labels(&self, scene: &mut Scene) {
        let (frame, grid) = (self.frame, &self.grid);
        for (place, role) in self.roles() {
            let mut bin = grid.bin(place);
            if frame.pointer_in(bin).is_some() {
                scene.hover = Some(frame.server_hover(role.seat));
            }
            grid.label(scene, frame, place, role);
            bin.cut_right(grid.button);
            if grid.count > 0.0 {
                self.count(
                    scene,
                    bin.cut_right(grid.count).inset(if grid.button > 0.0 { 4.0 } else { 7.0 }, 0.0),
                    role,
                );
            }
        }
    }

    fn count(&self, scene: &mut Scene, rect: Rect, role: &Role) {
        let (simulation, theme) = (self.frame.simulation, self.frame.theme);
        let (had, has) = (simulation.before.tally.counts[role.seat], simulation.after.tally.counts[role.seat]);
        let now = lerp(had as f32, has as f32, phase(self.frame.time, 0.2, 0.98)).round() as u64;
        let note = match has.cmp(&had) {
            _ if role.down => "down".into(),
            _ if simulation.movement().keys.is_empty() => String::new(),
            std::cmp::Ordering::Greater => format!("+{}", grouped((has - had).into())),
            std::cmp::Ordering::Less => format!("−{}", grouped((had - has).into())),
            std::cmp::Ordering::Equal => "±0".into(),
        };
        let two_lines = rect.height >= 30.0 && !note.is_empty();
        let at = rect.at(1.0, 0.5).plus(0.0, if two_lines { -7.0 } else { 0.0 });
        scene.text(at, &grouped(now), Font::new(theme.ink).mono().right().sized(if two_lines { 13.0 } else { 12.0 }));
        if two_lines {
            scene.text(
                at.plus(0.0, 15.0),
                &note,
                Font::new(if role.down { theme.danger() } else { theme.muted() }).mono().right(),
            );
        }
    }

    fn legend(&self, scene: &mut Scene) {
        let (theme, mut row) = (self.frame.theme, self.grid.legend);
        let (font, ink) = (Font::new(theme.muted()), theme.shade(0.75));
        let left = if self.packing.is_distinct() {
            (Color::NONE, Stroke::solid(ink, 1.0))
        } else {
            (theme.shade(0.14), Stroke::default())
        };
        let entries: &[_] = match self.frame.simulation.movement().keys.is_empty() {
            true if self.frame.cast.scale > 1 || !self.packing.is_distinct() => &[("keys", (ink, Stroke::default()))],
            true => &[("one key", (ink, Stroke::default()))],
            false => &[
                ("stayed", (theme.dim(ink), Stroke::default())),
                ("moved in", (ink, Stroke::default())),
                ("moved out", left),
            ],
        };
        for (words, (fill, stroke)) in entries {
            scene.circle(row.cut_left(14.0).at(0.4, 0.5), 3.6, *fill, *stroke);
            scene.label(row.cut_left(font.width(words) + 12.0), words, font);
        }
    }

    /// The keys of a bin in the order of its dots: those that stayed, then those that came.
    fn keys_in(&self, seat: Seat) -> impl Iterator<Item = usize> {
        let (before, after) = (&self.frame.simulation.before.tally.owners, &self.frame.simulation.after.tally.owners);
        let part = move |stayed: bool| {
            (0..after.len()).filter(move |&key| after[key] == seat && (before[key] == seat) == stayed)
        };
        part(true).chain(part(false))
    }

    /// Marks the traced key, the key under the pointer and, in a wall of bars, the server that changed.
    fn pick_out(&self, scene: &mut Scene) {
        let (frame, placed) = (self.frame, &self.frame.simulation.after);
        if let Some(seat) =
            frame.focus.or(frame.cast.star).filter(|&seat| self.grid.label == 0.0 && frame.cast.role(seat).is_some())
        {
            let bin = self.grid.bin(frame.cast.place(seat));
            scene.outline(bin.inset(-1.5, -1.5), 2.0, Stroke::solid(frame.theme.ink, 1.5));
            let side = if bin.x > self.grid.header.centre().x {
                bin.x - frame.cast.badge_width(seat) / 2.0 - 4.0
            } else {
                bin.right() + frame.cast.badge_width(seat) / 2.0 + 4.0
            };
            frame.badge(scene, Point::new(side, bin.centre().y), seat, 1.0);
        }
        if !self.packing.is_distinct() || frame.cast.scale > 1 || frame.time < 1.0 {
            return;
        }
        let mark = |scene: &mut Scene, place: usize, index| {
            frame.mark(scene, self.packing.dot(self.wells[place].0, index), self.packing.radius() + 2.0)
        };
        if let Some(key) = frame.trace.map(str::as_bytes) {
            let seat = placed.rule.owner(key);
            if let Some(index) = self.keys_in(seat).position(|other| placed.keys.list.get(other) == key) {
                mark(scene, frame.cast.place(seat), index);
            }
        }
        for (place, role) in self.roles() {
            let well = self.grid.well(place);
            let index = frame.pointer_in(well).map(|pointer| self.packing.index_at(well, pointer));
            if let Some((index, key)) = index.and_then(|index| Some((index, self.keys_in(role.seat).nth(index)?))) {
                mark(scene, place, index);
                scene.hover = Some(frame.key_hover(key));
            }
        }
    }
}
