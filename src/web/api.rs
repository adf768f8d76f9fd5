//! The simulation for JavaScript, with no DOM. `static/simulation.ts` gives it its public shape.

use super::given::{self, Given};
use super::kept::json_of;
use crate::import::{self, keys::Choice};
use crate::json::{self, Field};
use crate::pace::{Pace, finish};
use crate::placement::{Algorithm, systems};
use crate::scene::{Theme, export};
use crate::simulation::{cluster_steps::read_command, fields, look};
use crate::{Scenario, Simulation, Step};
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Core {
    simulation: Simulation,
    /// Where JavaScript writes keys straight into memory, which is quicker than the generated glue.
    inbox: Vec<u8>,
}

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(constructor)]
    pub fn new(source: JsValue, attachments: Vec<JsValue>) -> Result<Core, JsError> {
        let (value, lists) = finish(Given { source, attachments }.read("the scenario", &Pace::default()))?;
        let scenario = Scenario::default().with(&value, &lists)?;
        Ok(Core { simulation: Simulation::new(&scenario)?, inbox: Vec::new() })
    }

    pub fn apply(&mut self, source: JsValue, attachments: Vec<JsValue>) -> Result<String, JsError> {
        let (value, lists) = finish(Given { source, attachments }.read("the step", &Pace::default()))?;
        let step = Step::read(&value, &lists)?;
        Ok(self.simulation.apply(step)?.to_json().to_string())
    }

    pub fn report(&self) -> String {
        self.simulation.report().to_json().to_string()
    }

    pub fn scenario(&self) -> String {
        json_of(self.simulation.scenario())
    }

    /// Makes room for at least so many bytes of keys, and returns their address.
    pub fn inbox(&mut self, bytes: usize) -> *mut u8 {
        self.inbox.resize(self.inbox.len().max(bytes), 0);
        self.inbox.as_mut_ptr()
    }

    /// The position of the owner of the key in the inbox.
    pub fn owner(&self, length: usize) -> u16 {
        let placed = &self.simulation.after;
        placed.position(placed.rule.quick_owner(&self.inbox[..length]))
    }

    /// The positions of the owners of the keys in the first `size` bytes of the inbox. Their `lengths` are in UTF-16
    /// units, as JavaScript counts, so unless all are ASCII each must end with a line end.
    pub fn owners(&self, lengths: &[u32], size: usize, are_ended: bool) -> Vec<u16> {
        let mut rest = &self.inbox[..size];
        let are_lines = are_ended && memchr::memchr_iter(b'\n', rest).count() == lengths.len();
        let next = |&length: &u32| {
            let mut end = length as usize;
            if are_lines {
                end += memchr::memchr(b'\n', &rest[end..]).unwrap_or(0);
            } else if are_ended {
                end = utf8_length(rest, length);
            }
            let key = &rest[..end];
            rest = &rest[end + usize::from(are_ended)..];
            key
        };
        self.simulation.owners(&lengths.iter().map(next).collect::<Vec<_>>())
    }

    #[wasm_bindgen(js_name = ownersOfLines)]
    pub fn owners_of_lines(&self, text: &[u8]) -> Vec<u16> {
        self.simulation.owners_of_lines(text)
    }

    pub fn copies(&self, key: &str) -> Vec<String> {
        self.simulation.copies(key)
    }

    /// Moves as JSON: a flat list of key, from and to.
    pub fn moves(&self, offset: usize, limit: usize) -> Result<String, JsError> {
        let moves = self.simulation.moves().skip(offset).take(limit);
        Ok(serde_json::to_string(&moves.flat_map(|it| [Some(it.key), it.from, it.to]).collect::<Vec<_>>())?)
    }

    pub fn request(&mut self, node: &str, command: &str) -> Result<String, JsError> {
        let command = read_command(Field { name: "the command", value: &json::parse(command, "the command")? })?;
        Ok(self.simulation.request(node, &command)?)
    }

    pub fn svg(&self, options: &str) -> Result<String, JsError> {
        let options = json::parse(options, "the options")?;
        let options = Field { name: "svg's options", value: &options }.object(&["width", "theme", "animated"])?;
        let width = options.read("width", |width| width.count(320, 4_000))?.unwrap_or(680);
        let dark = options.read("theme", |theme| theme.choice(&["light", "dark"]))? == Some(1);
        let animated = options.read("animated", Field::flag)?.unwrap_or(false);
        let subject = export::Subject::new(&self.simulation)?;
        Ok(finish(crate::paint::svg::of(&subject, width as f32, &Theme::new(dark), animated, &Pace::default())))
    }
}

/// How many bytes the first so many UTF-16 units of a UTF-8 text take.
fn utf8_length(text: &[u8], units: u32) -> usize {
    let (mut end, mut passed) = (0, 0);
    while passed < units {
        let bytes = text[end].leading_ones().max(1);
        (end, passed) = (end + bytes as usize, passed + 1 + bytes / 4);
    }
    end
}

/// `{scenario, warnings}` as JSON.
#[wasm_bindgen(js_name = readCluster)]
pub fn read_cluster(text: &str) -> Result<String, JsError> {
    let dump = import::read_cluster(text)?;
    Ok(json::of([("scenario", dump.fields.into()), ("warnings", dump.warnings.into())]).to_string())
}

/// The keys as JSON lists, in parts that each fit in a JavaScript string.
#[wasm_bindgen(js_name = readKeys)]
pub fn read_keys(bytes: &Uint8Array, column: Option<String>) -> Result<Vec<String>, JsError> {
    const PART: usize = 50_000;
    let (choice, pace) = (Choice { key: column, ..Choice::default() }, Pace::default());
    let list = finish(import::keys::read(&finish(given::text(bytes, &pace))?, &choice, &pace))?.list;
    let part = |first: usize| {
        serde_json::to_string(&(first..list.count().min(first + PART)).map(|key| list.text(key)).collect::<Vec<_>>())
    };
    Ok((0..list.count()).step_by(PART).map(part).collect::<Result<_, _>>()?)
}

/// As JSON, the words that each of these TypeScript types allows. `scripts/names.js` writes the types from it.
#[wasm_bindgen]
pub fn names() -> String {
    let lists = json::of([
        ("Algorithm", Algorithm::ALL.iter().map(|it| it.name()).collect()),
        ("Hash", fields::hashes().iter().map(|it| it.name).collect()),
        ("System", systems::ALL.iter().map(|it| it.name).collect()),
        ("View", look::VIEWS.iter().map(|it| it.1).collect()),
    ]);
    lists.to_string()
}
