//! Reading what operators have: dumps of a cluster, and files of keys.

mod aws;
pub mod keys;
mod nginx;
mod nodetool;
mod server_list;
pub mod table;
mod text;
mod valkey_nodes;
mod valkey_replies;

use crate::error::{Error, Result, fail};
use crate::json::{self, Map};
use crate::simulation::limits;
use crate::{Scenario, Simulation};
use serde_json::Value;

pub use text::{decode, decode_pieces};

/// No cluster within the limits takes more text than this.
const LONGEST_DUMP: usize = 64 << 20;

/// A cluster, as it was understood.
#[derive(Debug)]
pub struct Dump {
    /// What kind of text it was.
    pub format: &'static str,
    /// Fields of a scenario.
    pub fields: Map,
    pub warnings: Vec<String>,
}

impl Dump {
    fn new(format: &'static str, system: Option<&str>, servers: Vec<Value>, warnings: Vec<String>) -> Result<Dump> {
        if servers.is_empty() {
            fail!("this looks like {format}, but it lists no servers");
        }
        let system = system.map(|system| ("system", system.into()));
        let fields = system.into_iter().chain([("servers", servers.into()), ("imported", true.into())]);
        Ok(Dump { format, fields: fields.map(|(name, value): (&str, Value)| (name.into(), value)).collect(), warnings })
    }
}

/// The lines that aren't blank, trimmed, each with its number.
fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let lines = text.split(if text.contains('\n') { '\n' } else { '\r' });
    (1..).zip(lines.map(str::trim)).filter(|line| !line.1.is_empty() && !is_fence(line.1))
}

/// Whether a line opens or closes a Markdown code block, as in text copied from a chat or a ticket.
fn is_fence(line: &str) -> bool {
    line.strip_prefix("```").is_some_and(|language| language.trim_end().bytes().all(|byte| byte.is_ascii_lowercase()))
}

fn at_line(number: usize) -> impl Fn(Error) -> Error {
    move |error| error.within(&format!("line {number}"))
}

/// Whether a line is a shell's or a client's prompt, with or without a command after it.
fn is_prompt(line: &str) -> bool {
    let first = line.split(' ').next().unwrap_or("");
    let runs = |program: &str| line.split([' ', '/']).any(|word| word == program);
    matches!(first, "$" | "%" | ">" | "❯" | "➜" | "PS")
        || first.ends_with('>') && first.contains(':')
        || first.contains('@')
            && (first.ends_with(['$', '#']) || ["]$", "]#", " %", " $"].iter().any(|end| line.contains(end)))
        || ["valkey-cli", "redis-cli", "nodetool"].into_iter().any(runs)
}

fn is_node_id(word: &str) -> bool {
    word.len() == 40 && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Whether a text is one of the dumps. A plain list of servers doesn't count, since a list of keys looks the same.
pub fn looks_like_dump(text: &str) -> bool {
    read_any(text).is_ok_and(|dump| dump.fields.contains_key("system"))
}

/// Reads any of the formats that it knows, and checks that the result runs.
pub fn read_cluster(text: &str) -> Result<Dump> {
    limits::check(text.len() as u64, LONGEST_DUMP, "bytes of cluster dump")?;
    let dump = read_any(text.trim_start_matches('\u{feff}'))?;
    let mut trial = dump.fields.clone();
    json::put(&mut trial, "keys", 0.into());
    Simulation::new(&Scenario::default().with(&trial.into(), &[])?)?;
    Ok(dump)
}

fn read_any(text: &str) -> Result<Dump> {
    let mut lines = numbered_lines(text).filter(|line| !is_prompt(line.1));
    let Some((_, first)) = lines.clone().next() else { fail!("there is nothing to read") };
    let words = |line: &'_ str| line.split_whitespace().map(String::from).collect::<Vec<_>>();
    let opens_json = |line: &str| {
        line.starts_with('{')
            || line
                .strip_prefix('[')
                .is_some_and(|rest| rest.is_empty() || rest.trim_start().starts_with(['[', '{', ']']))
    };
    if lines.clone().any(|line| matches!(&words(line.1)[..], [id, _, ..] if is_node_id(id.trim_start_matches("txt:"))))
    {
        valkey_nodes::read(text)
    } else if lines.clone().any(|line| {
        line.1.split([' ', '\t', '{']).any(|word| word == "upstream") && !line.1.starts_with('#')
            || line.1.starts_with("server ") && line.1.contains(';')
    }) {
        nginx::read(text)
    } else if let Some((number, _)) = lines.clone().take(3).find(|line| opens_json(line.1)) {
        // Blanking the lines above keeps the line numbers in an error true. A prompt below is never reached.
        let json: String =
            text.split_inclusive('\n').zip(1..).map(|(line, at)| if at < number { "\n" } else { line }).collect();
        let value = serde_json::Deserializer::from_str(&json).into_iter::<Value>().next().unwrap_or(Ok(Value::Null));
        let value = value.map_err(|cause| Error(format!("the JSON is cut short or damaged: {cause}")))?;
        aws::read(&value).unwrap_or_else(|| valkey_replies::read_json(&value, text))
    } else if lines
        .clone()
        .any(|line| line.1.starts_with("Address") && line.1.ends_with("Token") || line.1.starts_with("Datacenter:"))
    {
        nodetool::read(text)
    } else if first.starts_with("1)")
        || first == "slots"
        || first.parse::<u16>().is_ok()
        || lines.any(|line| is_node_id(line.1.rsplit(' ').next().unwrap_or("").trim_matches('"')))
    {
        valkey_replies::read_text(text)
    } else if first.starts_with("NodeGroupId=") || first.starts_with("Slots=") || first.starts_with("ReplicaCount=") {
        fail!("give NodeGroupConfiguration as JSON, like [{{\"Slots\": \"0-8191\", \"ReplicaCount\": 1}}]")
    } else {
        server_list::read(text)
    }
}
