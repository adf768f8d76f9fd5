//! A scenario's keys, as it describes them.

use super::key_list::{Distinct, KeyList};
use super::key_set::KeySet;
use super::limits;
use crate::error::{Result, fail};
use crate::json::{self, Field};
use crate::pace::Pace;
use crate::words::quoted;
use serde_json::Value;
use std::cell::RefCell;
use std::rc::{Rc, Weak};

pub const DEFAULT_COUNT: usize = 600;
pub const DEFAULT_PATTERN: &str = "user:%d";

/// The one field of an object that stands, in JSON, for keys that were passed beside it as bytes.
pub const ATTACHMENT: &str = "\0attachment";

/// Gives the JSON that stands for a list of keys.
pub type WriteList<'a> = &'a mut dyn FnMut(&Rc<KeyList>) -> Value;

/// Writes a list whole.
pub(super) fn whole(list: &Rc<KeyList>) -> Value {
    if crate::FULL { list.to_json() } else { Value::Null }
}

/// Adds each list to `attachments` and writes only its number, which is quick however long the list is.
pub fn attaching(attachments: &mut Vec<Rc<KeyList>>) -> impl FnMut(&Rc<KeyList>) -> Value {
    |list| {
        attachments.push(list.clone());
        json::one(ATTACHMENT, (attachments.len() - 1).into())
    }
}

/// What JSON calls the keys' sizes and their counts of requests.
pub(super) const COLUMNS: [&str; 2] = ["bytes", "requests"];

#[derive(Debug, PartialEq)]
pub enum KeySpec {
    Pattern { pattern: String, count: usize },
    List(Rc<KeyList>),
}

/// Clones share the keys once they are made, for as long as anything uses them.
#[derive(Clone)]
pub struct KeySource {
    pub spec: Rc<KeySpec>,
    made: Rc<RefCell<Weak<KeySet>>>,
}

impl KeySource {
    pub fn new(spec: KeySpec) -> KeySource {
        KeySource { spec: Rc::new(spec), made: Rc::default() }
    }

    pub fn numbered(count: usize) -> KeySource {
        KeySource::new(KeySpec::Pattern { pattern: DEFAULT_PATTERN.into(), count })
    }

    pub(crate) fn read(field: Field, attachments: &[Rc<KeyList>]) -> Result<KeySource> {
        let attached = field.value.get(ATTACHMENT).and_then(Value::as_u64);
        if let Some(list) = attached.and_then(|index| attachments.get(index as usize)) {
            return Ok(KeySource::new(KeySpec::List(list.clone())));
        }
        match field.value {
            Value::Number(_) => Ok(KeySource::numbered(field.count(0, limits::KEYS)?)),
            given if given.is_array() || given.get("list").is_some() => {
                crate::only_in_full!();
                let mut keys =
                    Distinct::with_capacity(given.get("list").unwrap_or(given).as_array().map_or(0, Vec::len), 0);
                read_list(field, &mut keys)?;
                Ok(KeySource::new(KeySpec::List(Rc::new(keys.finish()))))
            }
            Value::Object(_) => {
                let object = field.object(&["pattern", "count"])?;
                let pattern = object.read("pattern", Field::text)?.unwrap_or(DEFAULT_PATTERN);
                let count = object
                    .read("count", |count| Field { name: "the count of keys", ..count }.count(0, limits::KEYS))?;
                let count = count.unwrap_or(DEFAULT_COUNT);
                if count > 1 && !pattern.contains("%d") {
                    fail!("the key pattern {} needs a %d, where the number goes", quoted(pattern));
                }
                Ok(KeySource::new(KeySpec::Pattern { pattern: pattern.into(), count }))
            }
            _ => Err(field.wrong("a count, {pattern, count} or a list of keys")),
        }
    }

    /// The keys themselves, if they came as a list.
    pub fn listed(&self) -> Option<&Rc<KeyList>> {
        if let KeySpec::List(list) = &*self.spec { Some(list) } else { None }
    }

    pub fn count(&self) -> usize {
        match &*self.spec {
            KeySpec::Pattern { count, .. } => *count,
            KeySpec::List(list) => list.count(),
        }
    }

    pub fn byte_count(&self) -> u64 {
        match &*self.spec {
            KeySpec::Pattern { pattern, count } => {
                let holes = pattern.matches("%d").count() as u64;
                *count as u64 * (pattern.len() as u64 - 2 * holes) + holes * digits_below(*count as u64)
            }
            KeySpec::List(list) => list.byte_count() as u64,
        }
    }

    pub async fn make(&self, pace: &Pace) -> Rc<KeySet> {
        if let Some(made) = self.made.borrow().upgrade() {
            return made;
        }
        let list = match &*self.spec {
            KeySpec::List(list) => list.clone(),
            KeySpec::Pattern { pattern, count } => {
                Rc::new(spell(pattern, *count, self.byte_count() as usize, pace).await)
            }
        };
        let made = Rc::new(KeySet::new(list));
        *self.made.borrow_mut() = Rc::downgrade(&made);
        made
    }
}

pub(super) fn read_amount(field: Field) -> Result<f64> {
    field.amount_to(1e15)
}

/// Adds to `keys` a list, or `{list, bytes, requests}`, which has their sizes and their counts of requests too.
pub(crate) fn read_list(field: Field, keys: &mut Distinct) -> Result<()> {
    let object = field.value.is_object().then(|| field.object(&["list", COLUMNS[0], COLUMNS[1]])).transpose()?;
    let list = object.map_or(Ok(field), |object| object.need("list"))?.list()?;
    let column = |name| {
        let read = |column: Field| match column.list()? {
            amounts if amounts.len() == list.len() => amounts.map(read_amount).collect::<Result<Vec<f64>>>(),
            amounts => fail!("{name} has {} numbers, and the list has {} keys", amounts.len(), list.len()),
        };
        object.and_then(|object| object.get(name)).map(read).transpose()
    };
    let columns = [column(COLUMNS[0])?, column(COLUMNS[1])?];
    list.enumerate().try_for_each(|(index, key)| {
        let amounts = columns.each_ref().map(|column| Some(column.as_ref()?[index]));
        keys.insert_measured(Field { name: "each of the keys", ..key }.text()?, amounts)
    })
}

/// The bytes that so many keys of so many bytes take once each has `suffixes` suffixes.
pub fn suffixed_bytes(keys: u64, bytes: u64, suffixes: u64) -> u64 {
    if suffixes == 1 {
        bytes
    } else {
        (bytes + keys).saturating_mul(suffixes).saturating_add(keys.saturating_mul(digits_below(suffixes + 1) - 1))
    }
}

/// The digits in all the numbers `0..count`.
fn digits_below(count: u64) -> u64 {
    count + (1..10).map(|power| count.saturating_sub(10u64.pow(power))).sum::<u64>()
}

async fn spell(pattern: &str, count: usize, bytes: usize, pace: &Pace) -> KeyList {
    let mut list = KeyList::with_capacity(count, bytes);
    let (mut key, mut units) = (Vec::new(), Vec::new());
    pace.each("Making keys", count, 2 + pattern.len() / 16, &mut |batch| {
        for number in batch {
            // The key is spelled afresh only when it grows by a digit. Otherwise its digits turn like an odometer's.
            if number == 0 || number == 10usize.pow(number.ilog10()) {
                (key, units) = (Vec::new(), Vec::new());
                for (index, part) in pattern.split("%d").enumerate() {
                    if index > 0 {
                        key.extend(number.to_string().bytes());
                        units.push(key.len() - 1);
                    }
                    key.extend(part.bytes());
                }
            } else {
                for mut place in units.iter().copied() {
                    while key[place] == b'9' {
                        key[place] = b'0';
                        place -= 1;
                    }
                    key[place] += 1;
                }
            }
            list.push(&key);
        }
    })
    .await;
    list
}
