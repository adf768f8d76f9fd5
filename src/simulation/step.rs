//! One step of a scenario's timeline.

use super::cluster_steps::{self, ClusterAction};
use super::fields::{self, Fields};
use super::key_list::KeyList;
use super::keys::{WriteList, attaching, whole};
use super::look::{self, Look};
use super::script::{self, Script};
use super::servers::{ServerFields, read_name, read_server};
use super::settings::Settings;
use crate::error::{Result, fail};
use crate::json::{self, Field, Map};
use crate::placement::{Server, systems::valkey_cli::THRESHOLD};
use serde_json::Value;
use std::rc::Rc;

const ACTIONS: [&str; 9] = ["add", "remove", "rename", "update", "set", "show", "rebalance", "split", "merge"];

#[derive(Clone)]
pub enum Action {
    /// Only a caption, question or task.
    Tell,
    Add(Server),
    Remove(Rc<str>),
    Rename {
        from: Rc<str>,
        to: Rc<str>,
    },
    Update(ServerFields),
    Set(Fields),
    /// The fields hold the algorithm under which history is replayed, if that changes.
    Show(Fields, Look),
    Rebalance {
        use_empty: bool,
        threshold: f64,
    },
    /// Adds `to`. Under ranges it takes half of `from`.
    Split {
        from: Rc<str>,
        to: Rc<str>,
        by: SplitBy,
    },
    Cluster(ClusterAction),
    /// Removes `from`. Under ranges its neighbour `to` takes its keys.
    Merge {
        from: Rc<str>,
        to: Rc<str>,
    },
}

/// What a split halves.
#[derive(Clone, Copy, PartialEq)]
pub enum SplitBy {
    Width,
    Heat,
    Size,
}

#[derive(Clone)]
pub struct Step {
    pub action: Action,
    pub script: Script,
    /// Whether a refusal is part of the story, rather than an error.
    pub attempt: bool,
    /// As written, but for `set`, whose fields write themselves.
    written: Map,
}

impl Step {
    /// Reads a step from JSON text, such as `{"add": "E"}`.
    pub fn parse(text: &str) -> Result<Step> {
        Step::read(&json::parse(text, "the step")?, &[])
    }

    /// `attachments` are lists of keys that the JSON refers to rather than holds.
    pub fn read(value: &Value, attachments: &[Rc<KeyList>]) -> Result<Step> {
        let actions = [&ACTIONS[..], &cluster_steps::NAMES].concat();
        let object = Field { name: "a step", value }.object(&[&actions[..], &script::NAMES, &["attempt"]].concat())?;
        let mut given = actions.iter().filter_map(|name| object.get(name));
        let script = Script::read(object)?;
        let action = match (given.next(), given.next()) {
            (Some(first), Some(second)) => {
                fail!("a step does one thing, but this has both {} and {}", first.name, second.name)
            }
            (Some(field), None) => read_action(field, attachments)?,
            (None, _) if script.is_empty() => {
                fail!("a step is empty; it needs a caption or one of {}", actions.join(", "))
            }
            (None, _) => Action::Tell,
        };
        let mut written = Map::new();
        for (name, value) in object.map {
            json::put(&mut written, name, if name == "set" { Value::Null } else { value.clone() });
        }
        Ok(Step { action, script, attempt: object.read("attempt", Field::flag)?.unwrap_or(false), written })
    }

    pub fn to_json(&self) -> Map {
        self.json_with(&mut whole)
    }

    pub(super) fn json_with(&self, write: WriteList) -> Map {
        let mut map = self.written.clone();
        if let Action::Set(fields) = &self.action {
            json::put(&mut map, "set", fields.json_with(write).into());
        }
        map
    }

    /// This step with one field replaced, or removed if the value is null.
    pub fn with(&self, name: &str, value: Value) -> Result<Step> {
        self.edited(&|map| {
            json::put(map, name, value.clone());
            map.retain(|_, value| !value.is_null());
        })
    }

    /// This step with its JSON changed.
    pub(super) fn edited(&self, edit: &dyn Fn(&mut Map)) -> Result<Step> {
        let mut lists = Vec::new();
        let mut map = self.json_with(&mut attaching(&mut lists));
        edit(&mut map);
        Step::read(&map.into(), &lists)
    }

    /// Whether it has any effect under these settings.
    pub fn applies(&self, settings: &Settings) -> bool {
        let given = |action: &str| self.written.get(action).and_then(Value::as_object);
        match &self.action {
            Action::Set(fields) => fields.written().keys().any(|field| settings.uses(field)),
            Action::Update(_) => {
                given("update").is_some_and(|it| it.keys().any(|field| field != "name" && settings.uses(field)))
            }
            _ => self.written.keys().all(|action| settings.uses(action)),
        }
    }

    /// Whether it shows the last change again in another way.
    pub fn changes_picture(&self) -> bool {
        matches!(&self.action, Action::Show(fields, look) if !fields.written().is_empty() || look.view.is_some() || look.bins.is_some() || look.panels.is_some())
    }

    /// Whether it can change who owns a key, rather than only what is looked at or said.
    pub fn is_change(&self) -> bool {
        !matches!(self.action, Action::Tell | Action::Show(..))
    }
}

fn read_action(field: Field, attachments: &[Rc<KeyList>]) -> Result<Action> {
    let pair = || {
        let object = field.object(&["from", "to", "by"][..if field.name == "split" { 3 } else { 2 }])?;
        Ok((read_name(object.need("from")?)?, read_name(object.need("to")?)?))
    };
    match field.name {
        "add" => read_server(field).map(Action::Add),
        "remove" => read_name(field).map(Action::Remove),
        "update" => ServerFields::read(field).map(Action::Update),
        _ if !crate::FULL => Err(crate::Error(crate::NEEDS_FULL.into())),
        "rename" => pair().map(|(from, to)| Action::Rename { from, to }),
        "split" => {
            let by = field
                .value
                .get("by")
                .map_or(Ok(0), |value| Field { name: "by", value }.choice(&["width", "heat", "size"]))?;
            pair().map(|(from, to)| Action::Split { from, to, by: [SplitBy::Width, SplitBy::Heat, SplitBy::Size][by] })
        }
        "merge" => pair().map(|(from, to)| Action::Merge { from, to }),
        "set" => Fields::from(field, &fields::NAMES, attachments).map(Action::Set),
        "show" => {
            let known = [&["algorithm", "system"][..], &look::NAMES].concat();
            let mut look = Look::default();
            look.read(field.object(&known)?)?;
            Ok(Action::Show(Fields::from(field, &known, &[])?, look))
        }
        "rebalance" => {
            let object = field.object(&["useEmpty", "threshold"])?;
            Ok(Action::Rebalance {
                use_empty: object.read("useEmpty", Field::flag)?.unwrap_or(false),
                threshold: object.read("threshold", Field::amount)?.unwrap_or(THRESHOLD),
            })
        }
        _ => ClusterAction::read(field).map(Action::Cluster),
    }
}
