//! Files of keys: one a line, the output of `KEYS`, or a column of a table. Keys are never trimmed, retyped or normalised.

use super::table::{self, Columns};
use super::{at_line, is_fence, is_prompt};
use crate::error::{Error, Result, fail};
use crate::pace::Pace;
use crate::simulation::key_list::{Distinct, KeyList};
use crate::words::quoted;

/// Which columns of a table to read. With no `key`, the file isn't a table.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choice {
    pub key: Option<String>,
    pub size: Option<String>,
    pub requests: Option<String>,
}

impl Choice {
    /// What the header suggests. `is_table` says that the file's name has promised one.
    pub fn suggested(text: &str, is_table: bool) -> Choice {
        // One column that starts with the likes of user:1 has no header.
        let is_bare = |it: &Columns| matches!(&it.names[..], [name] if name.contains(|letter: char| letter == ':' || letter.is_ascii_digit()));
        let named = ["key", "keys", "key name", "key_name"].iter().find_map(|name| Columns::with(text, name).ok());
        let Some(columns) = named
            .filter(|it| is_table || it.names.len() > 1)
            .or_else(|| Columns::guess(text).filter(|it| is_table && !is_bare(it)))
        else {
            return Choice::default();
        };
        let name = |names: &[&str]| columns.find_any(names).map(|column| columns.names[column].clone());
        Choice {
            key: Some(columns.names[columns.key].clone()),
            size: name(&["size", "bytes", "size_in_bytes", "memory"]),
            requests: name(&["requests", "count", "hits", "ops"]),
        }
    }
}

pub struct Keys {
    pub list: KeyList,
    /// How many entries repeated an earlier key.
    pub repeats: usize,
    pub format: &'static str,
}

pub async fn read(text: &str, choice: &Choice, pace: &Pace) -> Result<Keys> {
    let mut keys = Distinct::for_lines(text.as_bytes(), pace).await;
    let (entries, format) = match &choice.key {
        Some(column) => (read_table(text, (column, choice), &mut keys, pace).await?, "a table"),
        None => read_lines(text, &mut keys, pace).await?,
    };
    let list = keys.finish();
    Ok(Keys { repeats: entries - list.count(), list, format })
}

/// A line of `KEYS` output as its number and what follows it.
fn numbered(line: &str) -> Option<(usize, &str)> {
    let (number, rest) = line.trim().split_once(") ")?;
    rest.starts_with('"').then_some((number.parse().ok()?, rest))
}

async fn read_lines(text: &str, keys: &mut Distinct, pace: &Pace) -> Result<(usize, &'static str)> {
    let lines =
        text.split(if text.contains('\n') { '\n' } else { '\r' }).map(|line| line.strip_suffix('\r').unwrap_or(line));
    let mut lines = (1..).zip(lines).filter(|line| !line.1.trim_ascii().is_empty() && !is_fence(line.1)).peekable();
    // A key could look like a prompt, so prompts count only in text that starts with a command that lists keys.
    let lists_keys = |line: &str| {
        is_prompt(line) && line.split(' ').any(|word| word == "--scan" || word.eq_ignore_ascii_case("keys"))
    };
    let prompt = lines.next_if(|line| lists_keys(line.1)).and_then(|line| line.1.split(' ').next());
    let first = lines.peek().map_or("", |line| line.1);
    let is_numbered = numbered(first).is_some() || first == "(empty array)";
    // In a terminal, --scan quotes its keys.
    let has_quotes = |line: &str| line.len() > 1 && line.starts_with('"') && line.ends_with('"');
    let mut all_have_quotes = lines.clone().nth(1).is_some();
    let mut ahead = lines.clone();
    while let Some((_, line)) = ahead.next().filter(|_| all_have_quotes) {
        all_have_quotes = has_quotes(line);
        pace.spend(4 + line.len() / 16).await;
    }
    let is_quoted = prompt.is_some() && first.starts_with('"') || all_have_quotes;
    let (mut entries, mut expected) = (0, numbered(first).map_or(1, |first| first.0));
    for (number, line) in lines {
        // Among bare keys, only the prompt that the text began with is taken for one.
        let may_prompt = || is_quoted || is_numbered || line.split(' ').next() == prompt || lists_keys(line);
        if (prompt.is_some() || is_numbered)
            && may_prompt()
            && (is_prompt(line) && !line.contains('"') || lists_keys(line))
            || is_numbered && line.starts_with('(')
        {
            continue;
        }
        let inserted = match numbered(line).filter(|_| is_numbered) {
            Some((count, _)) if count != expected && count != 1 => {
                Err(Error(format!("key {count} follows key {}, so some lines are missing", expected - 1)))
            }
            Some((count, rest)) => {
                expected = count.saturating_add(1);
                unquote(rest).and_then(|key| keys.insert(&key))
            }
            None if is_numbered => {
                Err(Error(format!("{} is cut short, or isn't part of the output of KEYS", quoted(line))))
            }
            None if is_quoted => unquote(line).and_then(|key| keys.insert(&key)),
            None if line.starts_with('\0') && number == 2 => {
                Err(Error("this looks like UTF-16 with no byte order mark; save the file as UTF-8".into()))
            }
            None => keys.insert(line),
        };
        inserted.map_err(at_line(number))?;
        entries += 1;
        if entries % 256 == 0 {
            pace.tell("Reading keys", line.as_ptr() as usize - text.as_ptr() as usize, text.len());
            pace.spend(256 * (keys.cost() + line.len() / 16)).await;
        }
    }
    Ok((
        entries,
        if is_numbered {
            "the output of KEYS"
        } else if is_quoted {
            "one quoted key a line"
        } else {
            "one key a line"
        },
    ))
}

/// Undoes the client's quoting, in which any byte may be written as `\xHH`.
fn unquote(text: &str) -> Result<String> {
    let (mut key, mut bytes) = (Vec::new(), text.bytes().skip(1));
    let cut_short = || Error(format!("{} is cut short: its closing quote is missing", quoted(text)));
    loop {
        key.push(match bytes.next().ok_or_else(cut_short)? {
            b'"' if bytes.next().is_none() => break,
            b'"' => fail!("{} goes on after its closing quote", quoted(text)),
            b'\\' => match bytes.next().ok_or_else(cut_short)? {
                b'x' => {
                    let mut digit = || char::from(bytes.next()?).to_digit(16);
                    digit().zip(digit()).map(|(high, low)| (high * 16 + low) as u8).ok_or_else(cut_short)?
                }
                letter => {
                    b"nrtab".iter().position(|&known| known == letter).map_or(letter, |which| b"\n\r\t\x07\x08"[which])
                }
            },
            byte => byte,
        });
    }
    String::from_utf8(key).map_err(|_| {
        Error(format!("the key {text} is binary, not valid UTF-8 text", text = crate::words::clipped(text, 60)))
    })
}

async fn read_table(text: &str, (column, choice): (&str, &Choice), keys: &mut Distinct, pace: &Pace) -> Result<usize> {
    let columns = Columns::with(text, column)?;
    let find = |name: &Option<String>| name.as_ref().map(|name| columns.find(name)).transpose();
    let (measured, mut entries) = ([find(&choice.size)?, find(&choice.requests)?], 0);
    for row in columns.rows(text) {
        let (line, cells) = row?;
        let cell = |column: usize| {
            cells.get(column).ok_or_else(|| Error(format!("it is cut short before {}", quoted(&columns.names[column]))))
        };
        let amount = |which: usize| {
            measured[which]
                .map(|column| {
                    cell(column).and_then(|it| if it.trim().is_empty() { Ok(0.0) } else { table::number(it, true) })
                })
                .transpose()
        };
        let mut insert = || match cell(columns.key)? {
            "" => Ok(0),
            key => keys.insert_measured(key, [amount(0)?, amount(1)?]).map(|()| 1),
        };
        entries += insert().map_err(at_line(line))?;
        pace.tell("Reading keys", cells.position().map_or(0, |position| position.byte() as usize), text.len());
        pace.spend(24 + keys.cost()).await;
    }
    Ok(entries)
}
