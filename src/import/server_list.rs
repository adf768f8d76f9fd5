//! A plain list of servers, each with an optional weight.

use super::table::{self, Columns};
use super::{Dump, at_line, is_prompt, numbered_lines};
use crate::error::{Result, fail};
use crate::json;
use crate::simulation::limits;
use crate::words::quoted;
use serde_json::Value;

const FORMAT: &str = "a list of servers";

fn server(name: &str, weight: Option<&str>) -> Result<Value> {
    let weight =
        weight.filter(|weight| !weight.trim().is_empty()).map(|weight| table::number(weight, false)).transpose()?;
    Ok(json::of([("name", name.into()), ("weight", json::number(weight.unwrap_or(1.0)))]))
}

pub fn read(text: &str) -> Result<Dump> {
    let warnings = vec!["A list doesn't say which system places the keys; choose one.".into()];
    let mut servers = Vec::new();
    if let Some(columns) =
        ["name", "server", "host", "node", "address"].iter().find_map(|name| Columns::with(text, name).ok())
    {
        let is_name = |title: &String| !title.is_empty() && !title.contains(' ') && !title.starts_with(['#', '`']);
        if let Some(title) = columns.titles(text).find(is_name).filter(|_| columns.names.len() == 1) {
            let (header, title) = (quoted(&columns.names[0]), quoted(&title));
            fail!(
                "{header} could be a header under the title {title}, or both could be servers; delete the title, or put \"name\" on the first line"
            );
        }
        let (name, weight) = (columns.key, columns.find_any(&["weight", "capacity"]));
        let port = columns.find_any(&["port"]);
        if weight.is_some()
            || columns.names.len() == 1
            || port.is_some()
            || !columns.names.iter().any(|cell| table::number(cell, false).is_ok())
        {
            for row in columns.rows(text) {
                let (line, cells) = row?;
                let cell = |column: usize| cells.get(column).map(str::trim);
                let name = cell(name)
                    .into_iter()
                    .chain(port.and_then(cell).filter(|port| !port.is_empty()))
                    .collect::<Vec<_>>()
                    .join(":");
                servers.push(server(&name, weight.and_then(cell)).map_err(at_line(line))?);
                limits::check(servers.len() as u64, limits::SERVERS, "servers")?;
            }
            return Dump::new(FORMAT, None, servers, warnings);
        }
    }
    for (number, line) in numbered_lines(text).filter(|line| !is_prompt(line.1) && !line.1.starts_with('#')) {
        let line = line.split(" #").next().unwrap_or(line).trim_start_matches("- ");
        let separators: &[char] = if line.contains([';', '\t']) { &[';', '\t'] } else { &[',', ' ', '='] };
        let words: Vec<&str> = line
            .split(separators)
            .map(|word| word.trim().trim_matches('"'))
            .filter(|word| !["", "weight"].contains(word))
            .collect();
        let is_number = |word: &str| {
            word.starts_with(|first: char| first.is_ascii_digit() || "-.".contains(first))
                && !word.contains(':')
                && word.matches('.').count() < 2
        };
        // twemproxy writes host:port:weight, and may name the server after it.
        let triple = words
            .first()
            .and_then(|first| first.rsplit_once(':'))
            .filter(|(address, _)| address.split_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok()));
        match (&words[..], triple) {
            ([], _) => {}
            ([_] | [_, _], _) if servers.is_empty() && line.to_lowercase().ends_with(" weight") => {}
            ([_], Some((name, weight))) | (&[_, name], Some((_, weight))) => {
                servers.push(server(name, Some(weight)).map_err(at_line(number))?)
            }
            ([name, weight], _) if is_number(weight) => {
                servers.push(server(name, Some(weight)).map_err(at_line(number))?)
            }
            ([name], _) => servers.push(server(name, None)?),
            (names, _) if line.split(',').count() == names.len() && !names.iter().any(|name| is_number(name)) => {
                servers.extend(names.iter().flat_map(|name| server(name, None)));
            }
            _ => fail!(
                "line {number} isn't a server with an optional weight, or part of any dump that can be read: {}",
                quoted(line)
            ),
        }
        limits::check(servers.len() as u64, limits::SERVERS, "servers")?;
    }
    Dump::new(FORMAT, None, servers, warnings)
}
