//! Giving a scenario back to JavaScript. A million strings take it longer to make than a page may block, so a long list
//! of keys is handed over apart from the rest, and only when it is asked for.

use crate::simulation::key_list::KeyList;
use crate::simulation::keys::attaching;
use crate::{FULL, Scenario};
use js_sys::{Object, WeakRef};
use serde_json::Value;
use std::cell::RefCell;
use std::rc::{Rc, Weak};
use wasm_bindgen::prelude::*;

thread_local! {
    /// Lists of keys, each with the JavaScript value that it was read from. Neither is kept alive by this.
    static ORIGINALS: RefCell<Vec<(Weak<KeyList>, WeakRef)>> = RefCell::default();
}

/// Notes that `original` holds just what `list` does.
pub fn note_original(list: &Rc<KeyList>, original: &Object) {
    ORIGINALS.with_borrow_mut(|originals| {
        originals.retain(|(list, _)| list.strong_count() > 0);
        originals.push((Rc::downgrade(list), WeakRef::new(original)));
    });
}

pub fn json_of(scenario: &Scenario) -> String {
    Value::from(scenario.to_json()).to_string()
}

/// A scenario that stays in WASM. Only the full build has any.
#[wasm_bindgen]
pub struct Kept(pub(super) Rc<Scenario>);

#[wasm_bindgen]
impl Kept {
    /// Its JSON, and then the lists of keys that this refers to as attachments. Each is what it was read from, if
    /// JavaScript still has that, and otherwise [`Listed`].
    pub fn parts(&self) -> Vec<JsValue> {
        if !FULL {
            return Vec::new();
        }
        let mut lists = Vec::new();
        let json = Value::from(self.0.json_with(&mut attaching(&mut lists))).to_string();
        let attachment = |list: Rc<KeyList>| {
            let original =
                ORIGINALS.with_borrow(|all| all.iter().find(|it| it.0.as_ptr() == Rc::as_ptr(&list))?.1.deref());
            original.map_or_else(|| Listed(list).into(), Into::into)
        };
        [json.into()].into_iter().chain(lists.into_iter().map(attachment)).collect()
    }
}

/// A list of keys that stays in WASM.
#[wasm_bindgen]
pub struct Listed(Rc<KeyList>);

#[wasm_bindgen]
impl Listed {
    pub fn json(&self) -> String {
        if FULL { self.0.to_json().to_string() } else { String::new() }
    }
}
