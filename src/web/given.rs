//! Reading what JavaScript hands over, a slice at a time: files, and JSON with its keys beside it.

use super::kept::Listed;
use crate::import::decode_pieces;
use crate::json::{self, Field};
use crate::pace::Pace;
use crate::simulation::key_list::{Distinct, KeyList};
use crate::simulation::{keys::read_list, limits, long_lists};
use crate::{Error, Result};
use js_sys::{Array, JSON, Object, Reflect, Uint8Array};
use serde_json::Value;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

const PIECE: u32 = 1 << 18;
const KEYS_AT_ONCE: u32 = 512;

#[wasm_bindgen]
extern "C" {
    /// A [`Listed`] that JavaScript still needs, so Rust can't take it.
    type Borrowed;

    #[wasm_bindgen(method)]
    fn share(this: &Borrowed) -> Listed;
}

/// JSON, as text or as a file's bytes, and the lists of keys that it refers to: each a `Uint8Array`, an array,
/// `{list, bytes, requests}` with arrays of one length, or a [`Listed`].
pub struct Given {
    pub source: JsValue,
    pub attachments: Vec<JsValue>,
}

impl Given {
    /// The JSON, if reading it is no long job.
    pub fn short(&self) -> Option<String> {
        let is_short = |text: &&js_sys::JsString| (text.length() as usize) < long_lists::LONG;
        self.source.dyn_ref().filter(is_short).filter(|_| self.attachments.is_empty())?.as_string()
    }

    pub async fn read(&self, what: &str, pace: &Pace) -> Result<(Value, Vec<Rc<KeyList>>)> {
        let mut lists = Vec::new();
        for attachment in &self.attachments {
            lists.push(match attachment.dyn_ref() {
                Some(bytes) => Rc::new(lines(bytes, pace).await?),
                None if Reflect::has(attachment, &"share".into()) == Ok(true) => {
                    attachment.unchecked_ref::<Borrowed>().share().0
                }
                None => Rc::new(listed(attachment.unchecked_ref(), pace).await?),
            });
        }
        let json = match self.source.as_string() {
            Some(json) => json,
            None => text(self.source.unchecked_ref(), pace).await?,
        };
        Ok((long_lists::parse(&json, what, &mut lists, pace).await?, lists))
    }
}

/// Whoever hands bytes over must leave them alone until they are read.
fn pieces(bytes: &Uint8Array) -> impl Iterator<Item = Vec<u8>> {
    let starts = (0..bytes.length()).step_by(PIECE as usize);
    starts.map(|start| bytes.subarray(start, start.saturating_add(PIECE)).to_vec())
}

pub async fn text(bytes: &Uint8Array, pace: &Pace) -> Result<String> {
    decode_pieces(pieces(bytes), bytes.length() as usize, pace).await
}

async fn lines(bytes: &Uint8Array, pace: &Pace) -> Result<KeyList> {
    // Twice the limit leaves room for line ends, and refuses the hopeless before it is copied.
    limits::check_key_bytes(u64::from(bytes.length()) / 2)?;
    let mut copy = Vec::with_capacity(bytes.length() as usize);
    for piece in pieces(bytes) {
        copy.extend(piece);
        pace.spend(PIECE as usize / 8).await;
    }
    KeyList::from_lines(&copy, pace).await
}

async fn listed(given: &Object, pace: &Pace) -> Result<KeyList> {
    let columns: Vec<(JsValue, Array)> = match given.dyn_ref::<Array>() {
        Some(list) => vec![("list".into(), list.clone())],
        None => Object::keys(given).iter().zip(Object::values(given).iter().map(JsCast::unchecked_into)).collect(),
    };
    let count = columns.first().map_or(0, |(_, column)| column.length());
    let (mut keys, slices) = (Distinct::with_capacity(count as usize, 0), Object::new());
    for first in (0..count).step_by(KEYS_AT_ONCE as usize) {
        for (name, column) in &columns {
            _ = Reflect::set(&slices, name, &column.slice(first, first.saturating_add(KEYS_AT_ONCE)));
        }
        // One string crosses into WASM far quicker than hundreds.
        let some = String::from(JSON::stringify(&slices).map_err(|_| Error("each of the keys must be text".into()))?);
        // Nothing else can be wrong with JSON that the browser wrote.
        let broken = |_| Error("one of the keys is not valid Unicode: it holds half of a surrogate pair".into());
        keys.make_room(some.len(), pace).await;
        read_list(Field { name: "keys", value: &json::parse(&some, "").map_err(broken)? }, &mut keys)?;
        pace.tell("Reading keys", first as usize, count as usize);
        pace.spend(some.len() * 2 + KEYS_AT_ONCE as usize * keys.cost()).await;
    }
    Ok(keys.finish())
}
