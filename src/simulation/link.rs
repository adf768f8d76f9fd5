//! A scenario as `name=value` text: in a URL's fragment, or as an element's attributes.

use super::limits;
use super::scenario::{Scenario, field_names};
use crate::error::{Error, Result, fail};
use crate::json::{self, Map};
use crate::words::quoted;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use serde_json::Value;

/// What would end a value, or a link that is pasted into HTML, Markdown or a message.
const ESCAPED: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'\'')
    .add(b'`')
    .add(b'<')
    .add(b'>')
    .add(b'(')
    .add(b')')
    .add(b'%')
    .add(b'&')
    .add(b'+')
    .add(b'#')
    .add(b'\\')
    .add(b'|');

/// Reads one value: a number, a word, a comma list or JSON.
fn read_value(name: &str, text: &str) -> Result<Value> {
    // These take any text, and a key such as {user}:1 only looks like JSON.
    if matches!(name, "trace" | "highlight" | "title" | "summary" | "caption") {
        return Ok(text.into());
    }
    let is_list = matches!(name, "servers" | "keys");
    let trimmed = text.trim();
    let opens_object =
        trimmed.strip_prefix('{').is_some_and(|rest| !is_list || rest.trim_start().starts_with('"') || rest == "}");
    if trimmed.starts_with('[') || opens_object {
        return json::parse(trimmed, name);
    }
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let in_thousands = |(first, rest): (&str, &str)| {
        is_digits(first) && first.len() <= 3 && rest.split(',').all(|group| is_digits(group) && group.len() == 3)
    };
    if name == "keys" && trimmed.split_once(',').is_some_and(in_thousands) {
        fail!("keys={trimmed} could be a count or a list; write {} or a JSON list", trimmed.replace(',', ""));
    }
    Ok(match serde_json::from_str::<Value>(trimmed) {
        Ok(number @ Value::Number(_)) => number,
        Ok(word @ (Value::Bool(_) | Value::Null)) if !is_list => word,
        Ok(Value::String(word)) if !is_list => word.into(),
        _ if is_list && trimmed.is_empty() => fail!("{name} is empty; give a count, a comma list or JSON"),
        // Spaces after commas are only for the eye, but a key is never trimmed.
        _ if name == "servers" => trimmed.split(',').map(str::trim).collect(),
        _ if is_list => text.split(',').collect(),
        _ => trimmed.into(),
    })
}

/// Reads `name=value` pairs as a scenario's JSON. Names may be in any letter case, as HTML makes them.
pub fn read_pairs(pairs: &mut dyn Iterator<Item = (&str, &str)>) -> Result<Value> {
    let known = field_names();
    let mut map = Map::new();
    for (name, text) in pairs {
        let name = known.iter().find(|known| known.eq_ignore_ascii_case(name)).unwrap_or(&name);
        if map.insert((*name).into(), read_value(name, text)?).is_some() {
            fail!("{} is given twice", quoted(name));
        }
    }
    Ok(map.into())
}

/// Reads a URL's fragment as a scenario's JSON.
pub fn read(fragment: &str) -> Result<Value> {
    let decode = |text: &str| match percent_decode_str(&text.replace('+', " ")).decode_utf8() {
        Ok(text) => Ok(text.into_owned()),
        Err(_) => Err(Error(format!("the link is cut short or damaged at {}", quoted(text)))),
    };
    let pairs = fragment.trim_start_matches('#').split('&').filter(|pair| !pair.is_empty());
    let read = |pair: &str| match pair.split_once('=') {
        Some((name, value)) => Ok((decode(name)?, decode(value)?)),
        None => fail!("{} in the link has no value; write name=value, as in algorithm=ring", quoted(pair)),
    };
    let pairs = pairs.map(read).collect::<Result<Vec<(String, String)>>>()?;
    read_pairs(&mut pairs.iter().map(|(name, value)| (&**name, &**value)))
}

impl Scenario {
    /// Reads a URL's fragment, such as `algorithm=slots&servers=3`.
    pub fn from_link(fragment: &str) -> Result<Scenario> {
        Scenario::default().with(&read(fragment)?, &[])
    }

    /// Each field in the shortest text that reads back the same, or nothing if it is imported or too long for a link.
    pub fn to_pairs(&self) -> Option<Vec<(String, String)>> {
        if self.imported || self.listed_bytes() > limits::LINK {
            return None;
        }
        let write = |(name, value): (String, Value)| {
            let words = value.as_array().and_then(|items| items.iter().map(Value::as_str).collect::<Option<Vec<_>>>());
            let short = value.as_str().map(String::from).or(words.map(|words| words.join(",")));
            let short = short.filter(|text| read_value(&name, text).is_ok_and(|read| read == value));
            (name, short.unwrap_or_else(|| value.to_string()))
        };
        let mut pairs: Vec<(String, String)> = self.to_json().into_iter().map(write).collect();
        // With the version last, a link never ends in a bracket, which chat programs take for punctuation.
        pairs.rotate_left(1);
        Some(pairs)
    }

    /// The URL fragment, without its `#`, or nothing if the scenario is imported or too long for a link.
    pub fn to_link(&self) -> Option<String> {
        let write = |(name, value): &(String, String)| format!("{name}={}", utf8_percent_encode(value, ESCAPED));
        let link = self.to_pairs()?.iter().map(write).collect::<Vec<_>>().join("&");
        (link.len() <= limits::LINK).then_some(link)
    }
}
