//! A click must show within a frame, also on a slow machine. What wouldn't fit in that frame is left for the next.

use super::figure::Figure;
use super::held::held;
use super::host::now;
use crate::FULL;
use yew::Html;

/// Milliseconds into a click. What a job opens can take ten times as long to lay out.
const LAST_WORK: f64 = 1.0;
/// Filling a new picture can take four times as long as everything before it.
const LAST_FILL: f64 = 3.0;
/// Painting a canvas takes a few more, and then as many again in the browser.
const LAST_PAINT: f64 = 6.0;

/// The times after which a click's first frame leaves work undone.
#[derive(Clone, Copy)]
pub struct Hurry {
    /// A job that hasn't ended waits.
    pub work_by: f64,
    /// A picture that is new to the page stays empty.
    pub fill_by: f64,
    /// A canvas keeps what it showed.
    pub paint_by: f64,
    /// Whether the click goes round by the element, so that its request looks like a script's.
    is_relayed: bool,
}

impl Hurry {
    /// For a step, whose canvases are the very thing to show.
    pub fn step(started: f64) -> Hurry {
        Hurry { paint_by: f64::INFINITY, ..Hurry::tab(started) }
    }

    pub fn tab(started: f64) -> Hurry {
        Hurry {
            work_by: f64::INFINITY,
            fill_by: started + LAST_FILL,
            paint_by: started + LAST_PAINT,
            is_relayed: false,
        }
    }

    /// A narrow sheet's fields take far longer than its opening would suggest.
    pub fn sheet() -> Hurry {
        Hurry { fill_by: 0.0, ..Hurry::tab(now()) }
    }

    /// The menu's closing is something to show, however long its item takes.
    pub fn menu() -> Hurry {
        Hurry { work_by: now() + LAST_WORK, ..Hurry::tab(now()) }
    }

    pub fn theme() -> Hurry {
        Hurry { is_relayed: true, ..Hurry::tab(now()) }
    }
}

/// Where a change is on its way to the screen.
#[derive(Default)]
pub struct Haste {
    /// Lasts until the next render is drawn.
    pub hurry: Option<Hurry>,
    /// Whether a change was drawn between frames, and the browser is yet to show it.
    is_unseen: bool,
    /// Whether the last frame did nothing, for that reason.
    has_skipped: bool,
}

impl Haste {
    /// The first hurry of a render holds, as it knows when the click came.
    pub fn begin(&mut self, hurry: Hurry) {
        (self.is_unseen, self.hurry) = (true, self.hurry.or(Some(hurry)).filter(|_| FULL));
    }

    /// Drawing again before the browser has shown anything would only hold the change back. A stream of changes must not
    /// stop the clock, though.
    pub fn skips_frame(&mut self) -> bool {
        self.has_skipped = std::mem::take(&mut self.is_unseen) && !self.has_skipped;
        self.hurry.take_if(|_| !self.has_skipped);
        self.has_skipped
    }

    /// What a frame itself draws is shown before the next one starts.
    pub fn end_frame(&mut self) {
        self.is_unseen = false;
    }
}

impl Figure {
    /// For a table, which is slow to lay out: in a hurry, it stays as it was.
    pub fn holding(&self, may_hold: bool, render: &dyn Fn() -> Html) -> Html {
        if !FULL {
            return render();
        }
        let holds = may_hold && self.hurry().is_some();
        self.pictures.is_unfinished.update(|is_unfinished| is_unfinished || holds);
        held((!holds).then(render))
    }

    /// None if this render must be whole: for a script that waits for its answer, or in a stream of typing or dragging.
    pub fn hurry(&self) -> Option<Hurry> {
        self.haste.hurry.filter(|hurry| FULL && (self.answers.is_empty() || hurry.is_relayed) && self.draft.is_none())
    }
}
