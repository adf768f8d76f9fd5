//! The ring: owned arcs, labelled points, keys at their true positions, and the traced key's walk.

use super::ring_window::RingWindow;
use super::stretch::{self, Stretch};
use super::{Explainer, Help, Picture, dot_radius};
use crate::placement::ring::{Point as RingPoint, Ring};
use crate::placement::{Lookup, NOBODY, Rule, Seat};
use crate::scene::Within;
use crate::scene::data::{Table, owner_name};
use crate::scene::frame::Tones;
use crate::scene::motion::{handover, phase, scatter};
use crate::scene::shape::Batches;
use crate::scene::trace::{Stage, hashed};
use crate::scene::{Color, Font, Frame, Hover, Path, Pick, Point, Rect, Scene, Stroke, lerp};
use crate::simulation::placed::Placed;
use crate::words::{clipped, counted, fixed, percent};
use std::f32::consts::TAU;

static HELP: Help = Help {
    code: r#"points = sorted((hash(f"{server}#{i}"), server)
                for server in servers
                for i in range(round(vnodes * server.capacity)))

def owner(key):
    i = bisect_left(points, (hash(key),))
    return points[i % len(points)][1]"#,
    legend: &[
        ("Labelled point", "One of a server's virtual nodes. It owns the arc that ends at it."),
        ("Thick arc", "Changed hands in the last step."),
        ("Dot", "A key, at its hash's angle. Its distance from the centre means nothing."),
        ("Lane", "With many points, each server's arcs are drawn again on a lane of their own."),
        ("Arrow", "The traced key's walk. Dashes go on to its replicas."),
    ],
};

pub static EXPLAINER: Explainer = Explainer {
    rule: "Keys and servers are hashed onto one circle, and each key belongs to the next server point clockwise.",
    help: if crate::FULL { Some(&HELP) } else { None },
    picture: Picture::Drawing(draw),
    trace,
    data,
};

/// Past this many servers, only one gets a lane.
const MOST_LANES: usize = 12;

fn ring_of(placed: &Placed) -> Option<&Ring> {
    if let Rule::Ring(ring) = &placed.rule { Some(ring) } else { None }
}

fn trace(placed: &Placed, key: &str) -> Vec<Stage> {
    let (hash, first) = hashed(placed, key);
    let mut stages = vec![first, format!("{} of the way round", percent(placed.rule.hash().unit(hash))).into()];
    if let Some((ring, stop)) = ring_of(placed).and_then(|ring| Some((ring, *ring.stops(hash, 0).first()?))) {
        let passed = ring.walk(hash).take_while(|point| **point != stop).count();
        stages.extend((passed > 0).then(|| format!("past {} down", counted(passed as u64, "point")).into()));
        stages.push(format!("next point {}", clipped(&ring.label(&stop), 40)).into());
    }
    stages
}

fn data(placed: &Placed, first: usize) -> Option<Table> {
    let ring = ring_of(placed)?;
    Some(Table::page(
        "Ring points",
        &["Point", "Hash", "Way round", "Server"],
        (first, ring.points().len()),
        &|index| {
            let point = &ring.points()[index];
            vec![
                ring.label(point),
                ring.hash().text(point.position),
                percent(ring.hash().unit(point.position)),
                owner_name(placed.name(point.seat)),
            ]
        },
    ))
}

struct Dial<'a> {
    frame: &'a Frame<'a>,
    rings: [&'a Ring; 2],
    window: RingWindow,
    centre: Point,
    radius: f32,
    thickness: f32,
    tones: Tones,
    stretches: Vec<Stretch>,
}

fn draw(scene: &mut Scene, frame: &Frame, area: Rect) {
    let Some(new) = ring_of(&frame.simulation.after) else { return };
    let old = ring_of(&frame.simulation.before).filter(|old| old.hash() == new.hash()).unwrap_or(new);
    let window = RingWindow::new(frame.zoom, new.hash().bits);
    let half = area.width.min(area.height) / 2.0;
    // Labels stand side by side on a circle, so its length sets how many there can be.
    let widest = frame.cast.widest_badge();
    let room = ((half - widest / 2.0) * (window.turn(1.0) - window.turn(0.0)) * TAU / (widest + 0.5) * 0.95) as usize;
    let crowded = |ring| f32::from(window.points(ring).nth(room).is_some());
    let fanned = lerp(crowded(old), crowded(new), phase(frame.time, 0.0, 0.5));
    let thickness = (half * 0.055).within(6.0, 13.0);
    let margin = lerp(widest + thickness + (half * 0.06).min(14.0), thickness, fanned);
    let lanes = if fanned > 0.0 { lane_seats(frame) } else { Vec::new() };
    let tones = if fanned > 0.0 && frame.cast.roles.len() > MOST_LANES {
        frame.grey_tones(lanes.first().copied())
    } else {
        frame.tones()
    };
    let stretches = window.stretches(old, new);
    let dial = Dial {
        frame,
        rings: [old, new],
        window,
        centre: area.centre(),
        radius: (half - margin).max(10.0),
        thickness,
        tones,
        stretches,
    };

    let pitch = (dial.radius * 0.33 / lanes.len().max(1) as f32).min(thickness * 1.5) * fanned;
    let outer = dial.radius - thickness - 2.0 - pitch * lanes.len() as f32;
    let inner = outer - (outer * 0.3).min(dial.radius * 0.26);
    dial.arcs(scene, dial.radius, thickness, None);
    for (lane, &seat) in lanes.iter().enumerate() {
        dial.arcs(
            scene,
            dial.radius - thickness * 0.4 * fanned - pitch * (lane as f32 + 0.7),
            pitch * 0.62,
            Some(seat),
        );
    }
    dial.keys(scene, inner, outer);
    if fanned < 1.0 && (crowded(old) + crowded(new) < 2.0) {
        dial.labels(scene, half - widest / 2.0 - 1.0, 1.0 - fanned, room);
    }
    dial.middle(scene, inner);
    if let Some(key) = frame.trace {
        dial.walk(scene, key, inner - 7.0);
    }
    // Last, so that the walk can't cross out a name.
    for (lane, &seat) in lanes.iter().enumerate() {
        let radius = dial.radius - thickness * 0.4 * fanned - pitch * (lane as f32 + 0.7);
        let turn = window
            .turn(0.5 + (lane as f32 - lanes.len() as f32 / 2.0 + 0.5) * (widest + 4.0) / (TAU * outer.max(20.0)));
        frame.badge(scene, dial.centre.around(radius, turn), seat, fanned);
    }
}

fn lane_seats(frame: &Frame) -> Vec<Seat> {
    let seats = frame.cast.roles.iter().map(|role| role.seat).filter(|&seat| seat != NOBODY);
    if frame.cast.roles.len() <= MOST_LANES {
        return seats.collect();
    }
    let traced = frame.trace.map(|key| frame.simulation.after.rule.owner(key.as_bytes()));
    frame.focus.or(frame.cast.star).or(traced).into_iter().chain(seats).take(1).collect()
}

impl Dial<'_> {
    #[inline(always)]
    fn at(&self, radius: f32, along: f32) -> Point {
        self.centre.around(radius, self.window.turn(along))
    }

    /// Draws everyone's arcs, or one server's on its lane.
    fn arcs(&self, scene: &mut Scene, radius: f32, width: f32, only: Option<Seat>) {
        let (theme, window) = (self.frame.theme, self.window);
        let track = if only.is_some() { theme.surface() } else { theme.line() };
        scene
            .stroke(Path::of_arc(self.centre, radius, window.turn(0.0), window.turn(1.0)), Stroke::solid(track, width));
        let handover = handover(self.frame.time);
        let (mut quiet, mut lit) = (Vec::new(), Vec::new());
        // Neighbours of one colour are joined, since the canvas is slow to stroke a crowd of arcs.
        let add = |arcs: &mut Vec<(Color, f32, f32)>, seat: Seat, color: Color, from: f32, to: f32| {
            if to > from && seat != NOBODY && only.is_none_or(|only| only == seat) {
                match arcs.last_mut() {
                    Some(last) if (last.0, last.2) == (color, from) => last.2 = to,
                    _ => arcs.push((color, from, to)),
                }
            }
        };
        for stretch in &self.stretches {
            let (old, new) = (stretch.old, stretch.new);
            let front = if old == new { stretch.to } else { stretch.front(handover) };
            add(&mut quiet, old, self.tones.quiet[old], stretch.from, front);
            add(&mut lit, new, self.tones.lit[new], front, stretch.to);
            // On its own lane, a server keeps a ghost of what it gave up.
            if only == Some(old) {
                add(&mut quiet, old, theme.line(), front, stretch.to);
            }
        }
        for (arcs, width) in [(quiet, width), (lit, width * if only.is_some() { 1.25 } else { 1.6 })] {
            let mut batches = Batches::default();
            for (color, from, to) in arcs {
                // The arc that wraps past zero is drawn in two parts, which would leave a seam.
                let end = window.turn(to.max(from + 0.0007)) + if to >= 1.0 { 0.001 } else { 0.0 };
                batches.of(color).arc(self.centre, radius, window.turn(from), end);
            }
            batches.stroke(scene, width);
        }
    }

    fn keys(&self, scene: &mut Scene, inner: f32, outer: f32) {
        let (frame, window) = (self.frame, self.window);
        let Some(column) = &frame.simulation.after.column else { return };
        let shown = (frame.sample().len() as f64 / frame.zoom.factor) as usize;
        let band = (outer * outer - inner * inner) * TAU / 2.0;
        let radius = dot_radius(band, shown);
        // Four dots to a pixel fill a small ring's band, and any more would only cover them.
        let stride = (shown as f32 / (band * 4.0).max(1_000.0)) as usize;
        let keys = frame.sample().step_by(stride.max(1)).filter_map(|key| {
            let along = window.along(column.values[key]);
            (along <= 1.0).then(|| (key, along, self.at(lerp(inner + radius, outer - radius, scatter(key)), along)))
        });
        stretch::draw_keys(scene, frame, (&self.stretches, &self.tones), radius, keys);
    }

    /// Labels each point. Labels that would overlap slide apart, and a line ties each to its point.
    fn labels(&self, scene: &mut Scene, reach: f32, opacity: f32, room: usize) {
        let frame = self.frame;
        let [old, new] =
            self.rings.map(|ring| match self.window.points(ring).take(room + 1).copied().collect::<Vec<_>>() {
                points if points.len() > room => Vec::new(),
                points => points,
            });
        let gone = 1.0 - phase(frame.time, 0.35, 0.7);
        let mut points: Vec<(RingPoint, usize, f32)> = Vec::new();
        points
            .extend(new.iter().map(|it| (*it, 1, if old.contains(it) { 1.0 } else { phase(frame.time, -0.05, 0.2) })));
        points.extend(old.iter().filter(|it| gone > 0.0 && !new.contains(it)).map(|it| (*it, 0, gone)));
        let along = |index: usize| self.window.along(points[index].0.position);
        let order = crate::order::sorted(points.len(), &|a, b| along(a).total_cmp(&along(b)));
        let true_turns: Vec<f32> = order.iter().map(|&index| self.window.turn(along(index as usize))).collect();
        let widest = points.iter().map(|point| frame.cast.badge_width(point.0.seat)).fold(0.0, f32::max);
        let turns = spread(&true_turns, ((widest + 1.0) / (TAU * reach)).min(1.0 / points.len() as f32));
        let mut stems = Batches::default();
        for ((&index, &turn), &true_turn) in order.iter().zip(&turns).zip(&true_turns) {
            let (point, _, present) = points[index as usize];
            let at = |radius: f32| self.centre.around(radius, true_turn);
            let stem = stems.of(self.tones.lit[point.seat].faded(present * opacity));
            stem.start(at(self.radius - self.thickness * 0.5))
                .line(at(self.radius + self.thickness))
                .line(self.centre.around(reach - 7.0, turn));
        }
        stems.stroke(scene, 1.4);
        for (&index, &turn) in order.iter().zip(&turns) {
            let ((point, side, present), at) = (points[index as usize], self.centre.around(reach, turn));
            frame.badge(scene, at, point.seat, present * opacity);
            if frame.pointer.is_some_and(|pointer| pointer.distance(at) < 10.0) {
                let ring = self.rings[side];
                let lines =
                    vec![ring.label(&point), format!("{} of the way round", percent(ring.hash().unit(point.position)))];
                scene.hover = Some(Hover { lines, pick: Some(Pick::Server(point.seat)) });
            }
        }
    }

    /// What the ring holds or, zoomed in, which part of it this is.
    fn middle(&self, scene: &mut Scene, room: f32) {
        let (theme, font) = (self.frame.theme, Font::new(self.frame.theme.muted()).centred());
        let mut lines = vec![counted(self.rings[1].points().len() as u64, "point")];
        if self.window.is_whole() {
            scene.line(
                self.at(self.radius + self.thickness * 0.8, 0.0),
                self.at(self.radius - self.thickness * 0.8, 0.0),
                Stroke::solid(theme.shade(0.5), 1.0),
            );
            lines.extend(
                ["keys walk clockwise".into(), "to the next one".into()]
                    .into_iter()
                    .filter(|_| room > 76.0 && !self.frame.simulation.after.members.is_empty()),
            );
        } else {
            let (from, to) = self.window.ends();
            let places = (libm::log(self.frame.zoom.factor) / 2.3) as u32 + 1;
            for (along, end) in [(-0.012, from), (1.012, to.fract())] {
                let font = if along < 0.0 { Font::new(theme.muted()) } else { font.right() };
                scene.text(self.at(self.radius, along).plus(0.0, 6.0), &(fixed(end * 100.0, places) + "%"), font);
            }
            let overview = self.centre.plus(0.0, (room * 0.55).max(34.0));
            scene.stroke(Path::of_arc(overview, 13.0, 0.0, 1.0), Stroke::solid(theme.line(), 4.0));
            scene.stroke(
                Path::of_arc(overview, 13.0, from as f32, (to as f32).max(from as f32 + 0.02)),
                Stroke::solid(theme.ink, 6.0),
            );
            lines.push(format!("zoomed {}×", crate::words::grouped(self.frame.zoom.factor as u64)));
        }
        for (line, index) in lines.iter().zip(0u8..).filter(|_| room > 40.0) {
            let down = (f32::from(index) - (lines.len() - 1) as f32 / 2.0) * 16.0;
            scene.text(self.centre.plus(0.0, down + if self.frame.trace.is_some() { 9.0 } else { 0.0 }), line, font);
        }
        if let Some(key) = self.frame.trace.filter(|_| room > 40.0) {
            let label = Rect::centred(self.centre.plus(0.0, lines.len() as f32 * -8.0 - 3.0), room * 1.45, 16.0);
            scene.label(label, key, Font::new(theme.ink).mono().bold().centred());
        }
    }

    /// The traced key's way clockwise to its owner's point, and on to its replicas'.
    fn walk(&self, scene: &mut Scene, key: &str, radius: f32) {
        let (frame, ink) = (self.frame, self.frame.theme.ink);
        let ring = self.rings[usize::from(frame.time > 0.35)];
        let hash = ring.hash().of(key.as_bytes());
        let start = self.window.along(hash);
        if start > 1.0 {
            return;
        }
        let mut reached = start;
        for (index, stop) in
            ring.stops(hash, frame.simulation.after.copies(key.as_bytes()).len().clamp(1, 8) - 1).iter().enumerate()
        {
            let along = self.window.along(stop.position);
            let end = if along < start { along + frame.zoom.factor as f32 } else { along };
            let visible = self.window.is_whole() || end <= 1.0;
            let end = if visible { end } else { 1.0 };
            let stroke = Stroke { color: ink, width: 1.6, dashed: index > 0 };
            scene.stroke(Path::of_arc(self.centre, radius, self.window.turn(reached), self.window.turn(end)), stroke);
            if visible {
                let tip = self.radius - self.thickness * 0.8;
                scene.line(self.at(radius, end), self.at(tip - 4.0, end), stroke);
                scene.arrowhead(self.at(radius, end), self.at(tip, end), ink);
            }
            reached = end;
        }
        scene.circle(self.at(radius, start), 4.5, ink, Stroke::solid(frame.theme.background, 1.5));
    }
}

/// Rising turns, moved as little as keeps them `gap` apart all the way round.
fn spread(turns: &[f32], gap: f32) -> Vec<f32> {
    // Three laps are spread along a line and the middle one kept, which lets a crowd straddle the top.
    let laps = (0..3).flat_map(|lap| turns.iter().map(move |turn| turn + lap as f32 - 1.0));
    let mut crowds: Vec<(f32, f32)> = Vec::new();
    for (index, turn) in laps.enumerate() {
        let (mut mean, mut count) = (turn - index as f32 * gap, 1.0);
        while let Some((other, others)) = crowds.pop_if(|crowd| crowd.0 > mean) {
            (mean, count) = ((mean * count + other * others) / (count + others), count + others);
        }
        crowds.push((mean, count));
    }
    let means = crowds.into_iter().flat_map(|(mean, count)| std::iter::repeat_n(mean, count as usize));
    means.enumerate().skip(turns.len()).take(turns.len()).map(|(index, mean)| mean + index as f32 * gap).collect()
}
