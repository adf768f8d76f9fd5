//! Giving a scenario back to JavaScript. Its long lists of keys stay in WASM, where `static/views.ts` reads them.

use crate::json::number;
use crate::simulation::key_list::KeyList;
use crate::simulation::keys::attaching;
use crate::{FULL, Scenario};
use serde_json::Value;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

pub fn json_of(scenario: &Scenario) -> String {
    Value::from(scenario.to_json()).to_string()
}

/// A scenario that stays in WASM. Only the full build has any.
#[wasm_bindgen]
pub struct Kept(pub(super) Rc<Scenario>);

#[wasm_bindgen]
impl Kept {
    /// Its JSON, and then each [`Listed`] that this refers to as an attachment.
    pub fn parts(&self) -> Vec<JsValue> {
        if !FULL {
            return Vec::new();
        }
        let mut lists = Vec::new();
        let json = Value::from(self.0.json_with(&mut attaching(&mut lists))).to_string();
        [json.into()].into_iter().chain(lists.into_iter().map(|list| Listed(list).into())).collect()
    }
}

/// A list of keys that stays in WASM.
#[wasm_bindgen]
pub struct Listed(pub(super) Rc<KeyList>);

#[wasm_bindgen]
impl Listed {
    pub fn count(&self) -> usize {
        self.0.count()
    }

    pub fn bytes(&self) -> usize {
        self.0.byte_count()
    }

    /// `list`, and then the names of the amounts that its keys have.
    pub fn columns(&self) -> Vec<String> {
        let names = ["list"].into_iter().chain(self.0.columns().map(|column| column.0));
        if FULL { names.map(Into::into).collect() } else { Vec::new() }
    }

    /// As JSON, up to `count` items of a column.
    pub fn json(&self, column: &str, first: usize, count: usize) -> String {
        let indices = (first..self.count()).take(count);
        let json = match self.0.columns().find(|it| it.0 == column) {
            _ if !FULL => return String::new(),
            Some((_, amounts)) => serde_json::to_string(&indices.map(|it| number(amounts[it])).collect::<Vec<_>>()),
            None => serde_json::to_string(&indices.map(|it| self.0.text(it)).collect::<Vec<_>>()),
        };
        json.unwrap_or_default()
    }

    /// Another handle on the list, for Rust to take while JavaScript keeps this one.
    pub fn share(&self) -> Listed {
        Listed(self.0.clone())
    }
}
