//! CSV and TSV as people save them: any usual separator, a title above the header, and empty rows.

use super::is_fence;
use crate::error::{Error, Result, fail};
use crate::models::orders::{MOST_COLUMNS, MOST_ROWS};
use crate::simulation::limits;
use crate::words::{listed, quoted};
use csv::{ReaderBuilder, StringRecord};
use serde_json::Value;

/// The first stands for none, so that a table of one column may have commas in it.
const SEPARATORS: [u8; 5] = [0x1f, b',', b'\t', b';', b'|'];
/// How far down a header is looked for.
const TOP_ROWS: usize = 30;

/// A table's header.
#[derive(Clone, Debug, PartialEq)]
pub struct Columns {
    pub names: Vec<String>,
    /// The column that was asked for.
    pub key: usize,
    separator: u8,
    /// How many records come before the first row.
    skipped: usize,
}

fn records(text: &str, separator: u8) -> csv::StringRecordsIntoIter<&[u8]> {
    ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes())
        .into_records()
}

fn same(cell: &str, name: &str) -> bool {
    cell.trim().to_lowercase() == name.trim().to_lowercase()
}

impl Columns {
    /// Every way to read one of the top rows as the header, with the most columns first, then the highest.
    fn candidates(text: &str) -> Vec<Columns> {
        let top = &text[..text.floor_char_boundary(1 << 16)];
        let all: Vec<Columns> = (SEPARATORS.iter().flat_map(|&separator| {
            records(top, separator).take(TOP_ROWS).flatten().zip(1..).map(move |(record, skipped)| {
                let count = record.len() - record.iter().rev().take_while(|cell| cell.trim().is_empty()).count();
                Columns {
                    names: record.iter().take(count).map(|cell| cell.trim().into()).collect(),
                    key: 0,
                    separator,
                    skipped,
                }
            })
        }))
        .collect();
        let filled = |index: usize| match &all[index].names[..] {
            // pandas and R leave the header of their row numbers empty.
            [_, rest @ ..] if rest.len() > 1 && !rest.contains(&String::new()) => 1 + rest.len(),
            names => names.iter().filter(|name| !name.is_empty()).count(),
        };
        let order = crate::order::sorted(all.len(), &|a, b| {
            filled(b).cmp(&filled(a)).then(all[a].skipped.cmp(&all[b].skipped))
        });
        order.iter().map(|&index| all[index as usize].clone()).filter(|columns| !columns.names.is_empty()).collect()
    }

    /// The likeliest header, when no column is known.
    pub fn guess(text: &str) -> Option<Columns> {
        let best = Columns::candidates(text).into_iter().next()?;
        Some(Columns { key: best.names.iter().position(|name| !name.is_empty())?, ..best })
    }

    /// The header that has a column of this name, in any letter case.
    pub fn with(text: &str, column: &str) -> Result<Columns> {
        let candidates = Columns::candidates(text);
        let mut named = candidates.iter().filter(|columns| columns.names.iter().any(|name| same(name, column)));
        // A key such as api|key is no header, since the rows under it don't split as it does.
        let Some(found) = named.clone().find(|columns| columns.splits_what_follows(text)).or(named.next()) else {
            let names: Vec<String> =
                candidates.first().iter().flat_map(|columns| &columns.names).map(|name| quoted(name)).collect();
            let names: Vec<&str> = names.iter().map(String::as_str).collect();
            fail!(
                "there is no column {}{}",
                quoted(column),
                if names.is_empty() {
                    String::new()
                } else {
                    format!("; the header has {}", listed(&names, "and", 12))
                }
            );
        };
        Ok(Columns { key: found.find(column)?, ..found.clone() })
    }

    fn splits_what_follows(&self, text: &str) -> bool {
        let mut below = records(text, self.separator).skip(self.skipped).take(TOP_ROWS).flatten();
        self.names.len() == 1
            || below.all(|row| row.len() > 1 || row.iter().all(|it| it.trim().is_empty() || is_fence(it)))
    }

    pub fn find(&self, column: &str) -> Result<usize> {
        let mut found = (0..self.names.len()).filter(|&index| same(&self.names[index], column));
        match (found.next(), found.next()) {
            (Some(index), None) => Ok(index),
            (None, _) => fail!("there is no column {}", quoted(column)),
            _ => fail!("two columns are named {}; rename one", quoted(column)),
        }
    }

    pub fn find_any(&self, columns: &[&str]) -> Option<usize> {
        columns.iter().find_map(|column| self.find(column).ok())
    }

    /// The first cell of each record above the header.
    pub fn titles(&self, text: &str) -> impl Iterator<Item = String> {
        records(text, self.separator).take(self.skipped - 1).flatten().filter_map(|it| Some(it.get(0)?.trim().into()))
    }

    /// The rows under the header that aren't empty, each with its line.
    pub fn rows<'a>(&self, text: &'a str) -> impl Iterator<Item = Result<(usize, StringRecord)>> + use<'a> {
        let width = self.names.len();
        let is_row = move |row: &StringRecord| {
            !(row.iter().all(|cell| cell.is_empty() || width > 1 && cell.trim().is_empty())
                || row.len() == 1 && is_fence(&row[0]))
        };
        let mut records = records(text, self.separator)
            .skip(self.skipped)
            .filter(move |row| row.as_ref().map_or(true, is_row))
            .peekable();
        std::iter::from_fn(move || {
            let record = records.next()?.map_err(|cause| Error(cause.to_string()));
            Some(record.and_then(|record| {
                // A record's position is before any blank lines, and under CRLF before the last line's LF.
                let (start, line) = record.position().map_or((0, 0), |position| (position.byte() as usize, position.line() as usize));
                let raw = text.get(start..).unwrap_or("");
                let line = line + raw.bytes().take_while(|byte| b"\r\n".contains(byte)).filter(|&byte| byte == b'\n').count();
                let is_unclosed = |last: &str| raw.matches('"').count() % 2 == 1 && raw.ends_with(&format!("\"{}", last.replace('"', "\"\"")));
                if records.peek().is_none() && record.iter().next_back().is_some_and(is_unclosed) {
                    fail!("the quote that opens on line {line} is never closed, so the file is cut short or damaged");
                }
                let first = record.get(0).unwrap_or("");
                if records.peek().is_none() && width > 1 && ["total", "totals", "grand total"].iter().any(|name| same(first, name)) {
                    fail!("line {line} looks like a row of totals; delete it or, if it is data, move it up");
                }
                if record.iter().skip(width).any(|cell| !cell.trim().is_empty()) {
                    fail!("line {line} has {} cells, and the header has {width}; a cell that holds the separator needs quotes", record.len());
                }
                Ok((line, record))
            }))
        })
    }
}

/// A number of at least 0, with or without separators for thousands. One separator before three digits could be either
/// that or a decimal mark, which is an error unless the number must be `whole`.
pub fn number(cell: &str, whole: bool) -> Result<f64> {
    let text: String = cell.trim().chars().filter(|letter| !" \u{a0}\u{202f}'’_".contains(*letter)).collect();
    let marks: Vec<char> = text.chars().filter(|letter| ".,".contains(*letter)).collect();
    let (head, tail) = text.rsplit_once(['.', ',']).unwrap_or((&text, ""));
    let may_group =
        tail.len() == 3 && tail.bytes().all(|byte| byte.is_ascii_digit()) && !head.starts_with('0') && !head.is_empty();
    let groups = match marks[..] {
        [_] if may_group && head.len() <= 3 && !whole => fail!(
            "{} could be a decimal or a number of thousands; write it without a separator for thousands, or with another number of decimals",
            quoted(cell)
        ),
        [_] => may_group && head.len() <= 3,
        [first, .., last] => first == last,
        [] => true,
    };
    let is_regular =
        head.split(['.', ',']).skip(1).all(|group| group.len() == 3) && (marks.len() < 2 || !groups || may_group);
    let digits = format!("{}{}{tail}", head.replace(['.', ','], ""), if groups { "" } else { "." });
    match digits.parse::<f64>() {
        Ok(number) if is_regular && (0.0..=1e15).contains(&number) => Ok(number),
        _ => fail!("{} isn't a number of at least 0", quoted(cell)),
    }
}

/// A whole table as the shard-key lab takes it: its header, then its rows. A column with no name is left out.
pub fn read_rows(text: &str) -> Result<Value> {
    let Some(columns) = Columns::guess(text) else { fail!("there is nothing to read") };
    limits::check(columns.names.len() as u64, MOST_COLUMNS, "columns")?;
    let named: Vec<usize> = (0..columns.names.len()).filter(|&column| !columns.names[column].is_empty()).collect();
    let mut rows: Vec<Value> = vec![named.iter().map(|&column| &*columns.names[column]).collect()];
    for row in columns.rows(text) {
        let (_, cells) = row?;
        limits::check(rows.len() as u64, MOST_ROWS, "rows")?;
        rows.push(named.iter().map(|&column| cells.get(column).unwrap_or("")).collect());
    }
    Ok(rows.into())
}
