//! A scenario: servers, keys, a rule and a list of steps. A link, an element's attributes, a file, a lesson and undo are
//! all this one value. It keeps its JSON as written, so what is saved is what was read.

use super::fields::{self, Fields};
use super::key_list::KeyList;
use super::keys::{ATTACHMENT, DEFAULT_COUNT, KeySource, WriteList, whole};
use super::limits;
use super::look::{self, Look};
use super::script::Script;
use super::step::{Action, Step};
use crate::error::{Result, fail};
use crate::json::{self, Field, Map};
use crate::pace::{Pace, finish};
use serde_json::Value;
use std::rc::Rc;

pub const VERSION: usize = 1;

/// Every field of a scenario.
pub fn field_names() -> Vec<&'static str> {
    [
        &["version", "title", "summary", "caption"][..],
        &fields::NAMES,
        &["steps", "at"],
        &look::NAMES,
        &["imported", "$schema"],
    ]
    .concat()
}

#[derive(Clone)]
pub struct Scenario {
    pub fields: Rc<Fields>,
    pub steps: Vec<Rc<Step>>,
    /// How many steps have happened in the state on show.
    pub at: usize,
    pub title: Option<Rc<str>>,
    /// One line for a list of lessons.
    pub summary: Option<Rc<str>>,
    /// What is said before the first step.
    pub opening: Script,
    /// Whether it holds someone's own names or keys, which stay out of links.
    pub imported: bool,
    look: Look,
    /// The title, caption and look, as written.
    written: Map,
    /// Kept here so that every replay shares them.
    pub(super) default_keys: KeySource,
}

impl Default for Scenario {
    fn default() -> Scenario {
        Scenario {
            fields: Rc::default(),
            steps: Vec::new(),
            at: 0,
            title: None,
            summary: None,
            opening: Script::default(),
            imported: false,
            look: Look::default(),
            written: Map::new(),
            default_keys: KeySource::numbered(DEFAULT_COUNT),
        }
    }
}

impl Scenario {
    /// Reads a scenario from JSON text.
    pub fn parse(text: &str) -> Result<Scenario> {
        Scenario::default().with(&json::parse(text, "the scenario")?, &[])
    }

    /// This scenario with the fields of `value` in place of its own. `attachments` are lists of keys that the JSON
    /// refers to rather than holds.
    pub fn with(&self, value: &Value, attachments: &[Rc<KeyList>]) -> Result<Scenario> {
        // The version comes first, since a newer one explains any unknown fields.
        if let Some(value) = value.get("version") {
            let version = Field { name: "version", value }.count(1, u32::MAX as usize)?;
            if version > VERSION {
                fail!(
                    "this scenario is version {version}, from a newer Shardscope; this one reads up to version {VERSION}"
                );
            }
        }
        let object = Field { name: "a scenario", value }.object(&field_names())?;
        let mut next = self.clone();
        if fields::NAMES.iter().any(|name| object.get(name).is_some()) {
            Rc::make_mut(&mut next.fields).read(object, attachments)?;
        }
        if let Some(steps) = object.read("steps", Field::list)? {
            limits::check(steps.len() as u64, limits::STEPS, "steps")?;
            let read = |(step, number): (Field, usize)| {
                Step::read(step.value, attachments)
                    .map(Rc::new)
                    .map_err(|error| error.within(&format!("step {number}")))
            };
            next.steps = steps.zip(1..).map(read).collect::<Result<_>>()?;
            next.at = next.steps.len();
        }
        if let Some(at) = object.read("at", |at| at.count(0, limits::STEPS))? {
            if at > next.steps.len() {
                fail!("at is {at}, but the number of steps is {}", next.steps.len());
            }
            next.at = at;
        }
        next.look.read(object)?;
        next.imported = object.read("imported", Field::flag)?.unwrap_or(next.imported);
        next.title = object.text("title")?.or(next.title).filter(|title| !title.is_empty());
        next.summary = object.text("summary")?.or(next.summary);
        next.opening.caption = object.text("caption")?.or(next.opening.caption).filter(|caption| !caption.is_empty());
        for field in ["title", "summary", "caption"].iter().chain(&look::NAMES).filter_map(|name| object.get(name)) {
            json::put(&mut next.written, field.name, field.value.clone());
        }
        next.written.retain(|name, value| name == "trace" || *value != "");
        Ok(next)
    }

    pub fn to_json(&self) -> Map {
        self.json_with(&mut whole)
    }

    /// `write` is given the lists of keys in order: the scenario's own, and then those of its steps.
    pub fn json_with(&self, write: WriteList) -> Map {
        let mut given = self.fields.json_with(write);
        given.extend(self.written.clone());
        json::put(&mut given, "version", VERSION.into());
        if !self.steps.is_empty() {
            json::put(&mut given, "steps", self.steps.iter().map(|step| step.json_with(write)).collect());
        }
        if self.imported {
            json::put(&mut given, "imported", true.into());
        }
        if self.has_future() {
            json::put(&mut given, "at", self.at.into());
        }
        field_names().into_iter().filter_map(|name| given.remove_entry(name)).collect()
    }

    /// The text of a scenario file.
    pub fn to_text(&self) -> String {
        finish(self.write(&Pace::default()))
    }

    /// [`Scenario::to_text`] as a long job. A list of keys comes last, where it hides nothing.
    pub async fn write(&self, pace: &Pace) -> String {
        let mut lists = Vec::new();
        let mut outline = self.json_with(&mut |list| {
            lists.push(list.clone());
            ATTACHMENT.into()
        });
        if self.fields.key_list().is_some() {
            outline.retain(|name, _| name != "keys");
            json::put(&mut outline, "keys", ATTACHMENT.into());
            lists.rotate_left(1);
        }
        // No other field named keys can hold text, so a user's own text is never taken for a gap.
        let (name, outline) = ("\"keys\": ", format!("{:#}\n", Value::from(outline)));
        let (gap, mut lists, mut text) = (format!("{name}{}", Value::from(ATTACHMENT)), lists.iter(), String::new());
        for part in outline.split(&gap) {
            text.push_str(part);
            if let Some(list) = lists.next() {
                text.push_str(name);
                list.write(&mut text, pace).await;
            }
        }
        text
    }

    /// Whether the two have the very same start and steps, wherever along them they are.
    pub fn has_history_of(&self, other: &Scenario) -> bool {
        Rc::ptr_eq(&self.fields, &other.fields) && same_steps(&self.steps, &other.steps)
    }

    /// Swaps two steps, and shows the first of them in its new place.
    pub fn swap_steps(&mut self, from: usize, to: usize) {
        if from.max(to) < self.steps.len() {
            self.steps.swap(from, to);
            self.at = to + 1;
        }
    }

    pub fn at(&self, at: usize) -> Scenario {
        Scenario { at: at.min(self.steps.len()), ..self.clone() }
    }

    pub fn has_future(&self) -> bool {
        self.at < self.steps.len()
    }

    /// Without the keys that steps give, and without the steps that did nothing else.
    pub fn without_later_keys(&self) -> Result<Scenario> {
        let mut next = Scenario { steps: Vec::new(), at: 0, ..self.clone() };
        for (index, step) in self.steps.iter().enumerate() {
            match &step.action {
                Action::Set(fields) if fields.keys.is_some() => {
                    let mut rest = fields.written().clone();
                    rest.remove("keys");
                    if !rest.is_empty() {
                        next.steps.push(Rc::new(step.with("set", rest.into())?));
                    }
                }
                _ => next.steps.push(step.clone()),
            }
            next.at = if index < self.at { next.steps.len() } else { next.at };
        }
        Ok(next)
    }

    pub fn without_future(mut self) -> Scenario {
        self.steps.truncate(self.at);
        self
    }

    /// The steps that have happened in the state on show.
    pub fn past(&self) -> &[Rc<Step>] {
        &self.steps[..self.at]
    }

    /// With `step` after the one on show. Acting in the past forks the timeline, so later steps are dropped.
    pub fn then(&self, step: Step) -> Result<Scenario> {
        limits::check(self.at as u64 + 1, limits::STEPS, "steps")?;
        let mut next = self.clone().without_future();
        next.steps.push(Rc::new(step));
        next.at += 1;
        Ok(next)
    }

    /// What is looked at in the state on show.
    pub fn look(&self) -> Look {
        let mut look = self.look.clone();
        for step in self.past() {
            if let Action::Show(_, later) = &step.action {
                look.take(later);
            }
        }
        look
    }

    /// Changes a field where it is decided for the state on show: in the latest step that gives it, or else at the start.
    pub fn deciding(&self, name: &str, value: Value) -> Result<Scenario> {
        for (index, step) in self.past().iter().enumerate().rev().filter(|_| crate::FULL) {
            let action = match &step.action {
                Action::Set(fields) if fields.written().contains_key(name) => "set",
                Action::Show(..) if step.to_json()["show"].get(name).is_some() => "show",
                _ => continue,
            };
            let mut next = self.clone();
            next.steps[index] = Rc::new(step.edited(&|step| step[action][name] = value.clone())?);
            return Ok(next);
        }
        self.with(&json::one(name, value), &[])
    }

    /// What is said at a point of the timeline.
    pub fn script(&self, at: usize) -> &Script {
        at.checked_sub(1).and_then(|index| self.steps.get(index)).map_or(&self.opening, |step| &step.script)
    }

    /// Whether anything is said to the reader.
    pub fn is_lesson(&self) -> bool {
        (0..=self.steps.len()).any(|at| !self.script(at).is_empty())
    }

    /// At least how many bytes its lists of keys and its tables take.
    pub fn listed_bytes(&self) -> usize {
        let sets = self
            .steps
            .iter()
            .filter_map(|step| if let Action::Set(fields) = &step.action { Some(fields) } else { None });
        let table = |fields: &Fields| Some(fields.model.as_ref()?.table.as_ref()?.count() * 4);
        sets.chain([&*self.fields])
            .map(|fields| fields.key_list().map_or(0, |list| list.byte_count()) + table(fields).unwrap_or(0))
            .sum()
    }
}

pub(super) fn same_steps(ours: &[Rc<Step>], theirs: &[Rc<Step>]) -> bool {
    ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(ours, theirs)| Rc::ptr_eq(ours, theirs))
}
