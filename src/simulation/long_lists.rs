//! JSON with a million keys in it, which would block a page if it were parsed in one go. Its lists of keys are read a
//! slice at a time, and become attachments. A list with any fault is left where it is, for its usual reader to refuse.

use super::key_list::{Distinct, KeyList};
use super::keys::{COLUMNS, attaching, read_amount};
use crate::error::Result;
use crate::json::{self, Field};
use crate::pace::Pace;
use serde_json::Value;
use std::rc::Rc;

/// Shorter JSON is parsed in well under a frame.
pub const LONG: usize = 100_000;

/// [`json::parse`] as a long job, which adds to `attachments`.
pub async fn parse(text: &str, what: &str, attachments: &mut Vec<Rc<KeyList>>, pace: &Pace) -> Result<Value> {
    let (mut cursor, mut shortened, mut uncopied) =
        (Cursor(if text.len() < LONG { "" } else { text }), String::new(), text);
    while let Some(word) = cursor.next_string() {
        pace.spend(10).await;
        if word == "keys"
            && cursor.take(':')
            && let Some((lists, after)) = survey(cursor, pace).await
        {
            shortened.push_str(&uncopied[..uncopied.len() - cursor.0.len()]);
            let list = Rc::new(read(lists, cursor.0.len() - after.0.len(), pace).await?);
            shortened.push_str(&attaching(attachments)(&list).to_string());
            (cursor, uncopied) = (after, after.0);
        }
    }
    if shortened.is_empty() {
        return json::parse(text, what);
    }
    // An error must give its place in the text that the user has.
    json::parse(&(shortened + uncopied), what).or_else(|_| json::parse(text, what))
}

/// The JSON that is still to be read.
#[derive(Clone, Copy)]
struct Cursor<'a>(&'a str);

impl Cursor<'_> {
    /// Passes a mark of punctuation, if it comes next.
    fn take(&mut self, mark: char) -> bool {
        let rest = self.0.trim_start_matches([' ', '\n', '\r', '\t']).strip_prefix(mark);
        rest.map(|rest| self.0 = rest).is_some()
    }

    fn value(&mut self) -> Option<Value> {
        let mut values = serde_json::Deserializer::from_str(self.0).into_iter();
        let value = values.next()?.ok()?;
        self.0 = &self.0[values.byte_offset()..];
        Some(value)
    }

    fn next_string(&mut self) -> Option<Value> {
        self.0 = &self.0[self.0.find('"')?..];
        self.value()
    }

    /// The next item of a list that is known to be sound.
    fn item(&mut self) -> Value {
        _ = self.take('[') || self.take(',');
        self.value().unwrap_or_default()
    }

    /// Passes a list of one or more items that are all sound, and counts them.
    async fn count(&mut self, is_sound: fn(&Value) -> bool, pace: &Pace) -> Option<usize> {
        let (mut count, length) = (0, self.0.len());
        while self.take(if count == 0 { '[' } else { ',' }) {
            let before = self.0.len();
            self.value().filter(is_sound)?;
            count += 1;
            pace.tell("Checking keys", length - self.0.len(), length);
            pace.spend(6 + (before - self.0.len()) / 8).await;
        }
        (count > 0 && self.take(']')).then_some(count)
    }
}

/// Where a sound list of keys starts, and its columns of amounts.
struct Lists<'a> {
    count: usize,
    keys: Cursor<'a>,
    columns: [Option<Cursor<'a>>; 2],
}

/// Checks a list of keys, or `{list, bytes, requests}`. Returns what follows it too.
async fn survey<'a>(mut cursor: Cursor<'a>, pace: &Pace) -> Option<(Lists<'a>, Cursor<'a>)> {
    let start = cursor;
    if !cursor.take('{') {
        let count = cursor.count(Value::is_string, pace).await?;
        return Some((Lists { count, keys: start, columns: [None; 2] }, cursor));
    }
    let (mut keys, mut columns, mut counts) = (None, [None; 2], Vec::new());
    while counts.is_empty() || cursor.take(',') {
        let name = cursor.value().filter(|_| cursor.take(':'))?;
        let (place, is_sound): (_, fn(&Value) -> bool) = match COLUMNS.iter().position(|column| name == *column) {
            Some(which) => (&mut columns[which], |value| read_amount(Field { name: "", value }).is_ok()),
            None if name == "list" => (&mut keys, Value::is_string),
            None => return None,
        };
        *place = Some(cursor);
        counts.push(cursor.count(is_sound, pace).await?);
    }
    let is_whole = cursor.take('}') && counts.iter().all(|&count| count == counts[0]);
    is_whole.then_some((Lists { count: counts[0], keys: keys?, columns }, cursor))
}

async fn read(mut lists: Lists<'_>, bytes: usize, pace: &Pace) -> Result<KeyList> {
    let mut keys = Distinct::with_capacity(lists.count, bytes);
    for index in 0..lists.count {
        let (key, amounts) =
            (lists.keys.item(), lists.columns.each_mut().map(|column| column.as_mut()?.item().as_f64()));
        let key = key.as_str().unwrap_or("");
        keys.insert_measured(key, amounts.map(|amount| amount.map(f64::abs)))?;
        pace.tell("Reading keys", index, lists.count);
        pace.spend(14 + keys.cost() + key.len() / 4).await;
    }
    Ok(keys.finish())
}
