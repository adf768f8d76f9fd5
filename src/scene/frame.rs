//! Everything that one frame of a picture is drawn from.

use super::cast::Cast;
use super::data::NO_OWNER;
use super::motion::phase;
use super::{Color, Font, Hover, Path, Pick, Point, Rect, Scene, Stroke, Theme};
use crate::placement::{BySeat, NOBODY, Seat};
use crate::simulation::Simulation;
use crate::simulation::look::Quantity;
use crate::words::counted;

/// The part of the ring on show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Zoom {
    pub factor: f64,
    /// As a fraction of the way round.
    pub centre: f64,
}

impl Default for Zoom {
    fn default() -> Zoom {
        Zoom { factor: 1.0, centre: 0.0 }
    }
}

#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub simulation: &'a Simulation,
    pub cast: &'a Cast,
    pub theme: &'a Theme,
    /// From 0 to 1 through the latest change.
    pub time: f32,
    pub trace: Option<&'a str>,
    /// A server to pick out from the rest.
    pub focus: Option<Seat>,
    pub pointer: Option<Point>,
    pub zoom: Zoom,
    pub quantity: Quantity,
    /// The key that was traced before this one.
    pub former_trace: Option<&'a str>,
    /// The fewest keys that a bin has room for, so that panels can share a scale.
    pub bin_room: u32,
}

/// Each server's colour for what moves, and for what stays.
pub struct Tones {
    pub lit: BySeat<Color>,
    pub quiet: BySeat<Color>,
}

impl<'a> Frame<'a> {
    /// The picture at rest, with nothing picked out.
    pub fn still(simulation: &'a Simulation, cast: &'a Cast, theme: &'a Theme) -> Frame<'a> {
        Frame {
            simulation,
            cast,
            theme,
            time: 1.0,
            trace: None,
            focus: None,
            pointer: None,
            zoom: Zoom::default(),
            quantity: Quantity::Keys,
            former_trace: None,
            bin_room: 0,
        }
    }

    pub fn tones(&self) -> Tones {
        let theme = self.theme;
        let anything_moves = self.simulation.change().is_some() && self.simulation.after.tally.changed > 0;
        let dimming = if anything_moves { phase(self.time, 0.0, 0.15) } else { 0.0 };
        let mut tones = Tones { lit: BySeat::default(), quiet: BySeat::default() };
        for seat in self.cast.roles.iter().map(|role| role.seat).chain([NOBODY]) {
            let color = theme.server(seat);
            let is_down = self.simulation.after.server(seat).is_some_and(|server| server.down);
            (tones.lit[seat], tones.quiet[seat]) = match self.focus {
                Some(focus) if focus == seat => (color, color),
                Some(_) => (theme.dim(color), theme.dim(theme.dim(color))),
                None if is_down => (color, color.mix(theme.shade(0.25), phase(self.time, 0.0, 0.4))),
                None => (color, color.mix(theme.dim(color), dimming)),
            };
        }
        tones
    }

    /// For a crowd, whose colours would only blur: grey for all that stays, but for one server.
    pub fn grey_tones(&self, but: Option<Seat>) -> Tones {
        let mut tones = self.tones();
        for role in &self.cast.roles {
            let grey = self.theme.shade(if role.seat % 2 == 0 { 0.2 } else { 0.28 });
            tones.quiet[role.seat] = if Some(role.seat) == but { self.theme.server(role.seat) } else { grey };
        }
        tones
    }

    pub fn pointer_in(&self, rect: Rect) -> Option<Point> {
        self.pointer.filter(|&pointer| rect.contains(pointer))
    }

    /// A server's label in its colour: hollow if it is down or has left.
    pub fn badge(&self, scene: &mut Scene, centre: Point, seat: Seat, opacity: f32) {
        let (color, rect) = (self.theme.server(seat), Rect::centred(centre, self.cast.badge_width(seat), 19.0));
        let hollow = self.cast.role(seat).is_none_or(|role| role.down || role.left && self.time > 0.3);
        let (fill, edge, ink) = match hollow {
            true => (self.theme.background, Stroke::dashed(color.faded(opacity), 1.5), self.theme.muted()),
            false => (color, Stroke::solid(self.theme.background.faded(opacity), 1.0), color.ink()),
        };
        scene.path(Path::of_rect(rect, 9.5), fill.faded(opacity), edge);
        scene.text(centre, self.cast.tag(seat), Font::new(ink.faded(opacity)).bold().centred());
        if self.pointer_in(rect.inset(-2.5, -2.5)).is_some() {
            scene.hover = Some(self.server_hover(seat));
        }
    }

    /// The ring round a traced key's mark.
    pub fn mark(&self, scene: &mut Scene, at: Point, radius: f32) {
        scene.circle(at, radius, Color::NONE, Stroke::solid(self.theme.background, 4.0));
        scene.circle(at, radius, Color::NONE, Stroke::solid(self.theme.ink, 1.8));
    }

    pub fn server_hover(&self, seat: Seat) -> Hover {
        let movement = self.simulation.movement();
        let mut lines =
            vec![self.cast.name(seat).into(), counted(self.simulation.after.tally.counts[seat].into(), "key")];
        for (count, words) in [(movement.arrived[seat], "moved in"), (movement.left[seat], "moved out")] {
            lines.extend((count > 0).then(|| format!("{} {words}", counted(count.into(), "key"))));
        }
        Hover { lines, pick: (seat != NOBODY).then_some(Pick::Server(seat)) }
    }

    pub fn key_hover(&self, key: usize) -> Hover {
        let change = self.simulation.move_of(key);
        let to = change.to.unwrap_or(NO_OWNER);
        let whereabouts = match self.simulation.before.tally.owners[key] == self.simulation.after.tally.owners[key] {
            true => change.to.map_or(NO_OWNER.into(), |to| format!("on {to}")),
            false => format!("moved from {} to {to}", change.from.unwrap_or(NO_OWNER)),
        };
        Hover { lines: vec![change.key.into(), whereabouts], pick: Some(Pick::Key(change.key.into())) }
    }

    /// The keys that get a dot.
    pub fn sample(&self) -> impl ExactSizeIterator<Item = usize> + use<> {
        (0..self.simulation.after.key_count()).step_by(self.cast.scale)
    }
}
