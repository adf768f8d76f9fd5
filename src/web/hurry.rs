//! A click must show within a frame, also on a slow machine. What wouldn't fit in that frame is left for the next.

use super::figure::Figure;
use super::host::now;
use crate::FULL;
use std::cell::Cell;
use yew::Html;

/// Milliseconds into a click. Filling a new picture can take four times as long as everything before it.
const LAST_FILL: f64 = 3.0;
/// Painting a canvas takes a few more, and then as many again in the browser.
const LAST_PAINT: f64 = 6.0;

/// The times after which a click's first frame leaves work undone.
#[derive(Clone, Copy)]
pub struct Hurry {
    /// A picture that is new to the page stays empty.
    pub fill_by: f64,
    /// A canvas keeps what it showed.
    pub paint_by: f64,
}

impl Hurry {
    /// For a step, whose canvases are the very thing to show.
    pub fn step(started: f64) -> Hurry {
        Hurry { paint_by: f64::INFINITY, ..Hurry::tab(started) }
    }

    pub fn tab(started: f64) -> Hurry {
        Hurry { fill_by: started + LAST_FILL, paint_by: started + LAST_PAINT }
    }

    /// A sheet's fields take far longer than its opening would suggest.
    pub fn sheet() -> Hurry {
        Hurry { fill_by: 0.0, ..Hurry::tab(now()) }
    }
}

/// A part of the page as it was last rendered, unless it was moving.
#[derive(Default)]
pub struct Held(Cell<Option<Html>>);

impl Held {
    pub fn forget(&self) {
        self.0.take();
    }
}

impl Figure {
    /// For a table, which is slow to lay out: in a hurry, it stays as it was.
    pub fn holding(&self, held: &Held, render: &dyn Fn() -> Html) -> Html {
        if !FULL {
            return render();
        }
        let earlier = held.0.take().filter(|_| self.hurry().is_some());
        let is_still = earlier.is_some() || !self.playback.is_midway();
        let part = earlier.inspect(|_| self.pictures.is_unfinished.set(true)).unwrap_or_else(render);
        // A part that is shared is slower to apply, which an animation would feel.
        held.0.set(is_still.then(|| part.clone()));
        part
    }

    pub fn hasten(&mut self, hurry: Hurry) {
        (self.is_unseen, self.hurry) = (true, FULL.then_some(hurry));
    }

    /// None if this render must be whole: for a script that waits for its answer, or in a stream of typing or dragging.
    pub fn hurry(&self) -> Option<Hurry> {
        self.hurry.filter(|_| FULL && self.answers.is_empty() && self.draft.is_none())
    }
}
