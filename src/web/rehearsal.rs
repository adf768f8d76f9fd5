//! Browsers compile WASM and load fonts on first use, which would make each kind of first click miss its frame. So the
//! playground draws a few changes where nobody sees them, once, when it has nothing else to do.

use super::canvas;
use super::shown::Shown;
use crate::pace::{Pace, finish};
use crate::scene::{Theme, export::Subject};
use crate::{Scenario, Step};
use std::rc::Rc;
use wasm_bindgen::prelude::*;

const ACTS: [&str; 5] = [
    r#"{"algorithm": "ring", "trace": "user:1"}"#,
    r#"{"algorithm": "rendezvous", "trace": "user:1"}"#,
    r#"{"algorithm": "modulo", "trace": "user:1"}"#,
    r#"{"algorithm": "slots", "trace": "user:1"}"#,
    r#"{"view": "compare"}"#,
];

/// Plays one act, and returns whether there is another.
#[wasm_bindgen]
pub fn rehearse(act: usize, font: &str) -> Result<bool, JsError> {
    let open = |scenario: Scenario, earlier| finish(Shown::open(scenario.into(), earlier, true, &Pace::default()));
    let start = Scenario::parse(ACTS[act])?;
    let shown = open(start.then(Step::parse(r#"{"add": "E"}"#)?)?, Some(Rc::new(open(start, None)?)))?;
    let subject = Subject { simulation: shown.simulation, workings: shown.workings, study: Rc::default() };
    canvas::begin_frame();
    canvas::detached(&subject.draw(880.0, &Theme::new(false), 0.5), font);
    Ok(act + 1 < ACTS.len())
}
