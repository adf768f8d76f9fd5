//! Each algorithm's explanation: why a key goes where it goes.

mod ring_window;
mod stretch;

use super::data::Table;
use super::key_table::{KeyTable, Window};
use super::trace::Stage;
use super::{Frame, Rect, Scene};
use crate::placement::{Algorithm, every_algorithm};
use crate::scene::Within;
use crate::simulation::placed::Placed;

/// A rule is shown as a drawing, or as a table with a row for each key.
pub enum Picture {
    Drawing(fn(&mut Scene, &Frame, Rect)),
    Table(fn(&Frame, &Window) -> KeyTable),
}

pub struct Help {
    /// The rule in a few lines of Python.
    pub code: &'static str,
    /// Each mark of the picture, and what it means.
    pub legend: &'static [(&'static str, &'static str)],
}

pub struct Explainer {
    /// The rule in one sentence.
    pub rule: &'static str,
    /// The lean build has no help sheet, and leaves its text out.
    pub help: Option<&'static Help>,
    pub picture: Picture,
    pub trace: fn(&Placed, &str) -> Vec<Stage>,
    /// A page of the rule's own data, from a given row, if it has any beyond the keys'.
    pub data: fn(&Placed, usize) -> Option<Table>,
}

impl Explainer {
    pub fn sentence(&self, placed: &Placed) -> &'static str {
        let settings = &placed.state.settings;
        settings
            .system
            .map_or(if settings.orders_keys() { ranges::IN_KEY_ORDER } else { self.rule }, |system| system.rule)
    }
}

macro_rules! explainers {
    ($($title:ident => $file:ident::$type:ident,)*) => {
        $(mod $file;)*

        pub fn of(placed: &Placed) -> &'static Explainer {
            match placed.state.settings.algorithm {
                $(Algorithm::$title if const { crate::placement::$file::TRAITS.is_built() } => &$file::EXPLAINER,)*
                _ => unreachable!(),
            }
        }
    };
}

every_algorithm!(explainers);

pub fn draw(scene: &mut Scene, frame: &Frame, area: Rect) {
    match of(&frame.simulation.after).picture {
        Picture::Drawing(draw) => draw(scene, frame, area),
        Picture::Table(table) => table(frame, &Window::opening(frame, area)).draw(scene, frame, area),
    }
}

/// The radius of a key's dot, when so many share an area.
fn dot_radius(area: f32, dots: usize) -> f32 {
    ((area / dots.max(1) as f32).sqrt() * 0.27).within(0.5, 3.2)
}
