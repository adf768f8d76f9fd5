//! "Your cluster": paste, drop or choose a dump and a file of keys, and see what was understood before using it.

use super::Sheet;
use super::widgets::{enter, group, press, table, text};
use crate::import::keys::{self, Choice};
use crate::import::table::{Columns, read_rows};
use crate::import::{Dump, read_cluster};
use crate::pace::{Pace, finish};
use crate::scene::data::Table;
use crate::simulation::key_list::KeyList;
use crate::simulation::keys::ATTACHMENT;
use crate::simulation::long_lists;
use crate::web::figure::Figure;
use crate::web::given;
use crate::web::requests::{Motion, Request};
use crate::words::{clipped, counted};
use crate::{Error, Result, Scenario, Step, json};
use js_sys::Uint8Array;
use serde_json::Value;
use std::rc::Rc;
use yew::prelude::*;

/// The rows that a preview shows.
const PREVIEW: usize = 6;
/// The keys that stand in when only servers are imported.
const SAMPLE_KEYS: usize = 20_000;

/// A dropped file of more bytes than this is not taken for a dump.
const LARGEST_GUESSED: usize = 8 << 20;

/// What the file that is being chosen is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Scenario,
    Servers,
    Keys,
    Table,
}

struct KeyFile {
    text: Rc<String>,
    /// The header that the file would have as a table.
    columns: Vec<String>,
    choice: Choice,
}

/// What has been read so far. None of it reaches the scenario until it is used.
#[derive(Default)]
pub struct Import {
    target: Option<Target>,
    pasted: [String; 2],
    dump: Option<Result<Dump>>,
    file: Option<KeyFile>,
    /// The keys, and a sentence about them.
    keys: Option<Result<(Rc<KeyList>, String)>>,
}

async fn read_scenario(bytes: &Uint8Array, pace: &Pace) -> Result<Scenario> {
    let mut lists = Vec::new();
    let value = long_lists::parse(&given::text(bytes, pace).await?, "the scenario", &mut lists, pace).await?;
    let scenario = Scenario::default().with(&value, &lists)?;
    // A file's own list of keys is as private as an imported one.
    let is_private = scenario.imported || scenario.listed_bytes() > 0 && !scenario.is_lesson();
    scenario.with(&json::one("imported", is_private.into()), &[])
}

impl Figure {
    pub fn choose_file(&mut self, target: Target) {
        self.import.target = Some(target);
        self.host.choose_file();
    }

    /// Takes a file. One that was dropped is used for whatever it turns out to be.
    pub fn receive(&mut self, name: String, bytes: Uint8Array, dropped: bool) {
        let size = bytes.length() as usize;
        let at_once = || finish(given::text(&bytes, &Pace::default())).map_err(|error| error.within(&name));
        let guess = || {
            if size < LARGEST_GUESSED && at_once().is_ok_and(|text| crate::import::looks_like_dump(&text)) {
                Target::Servers
            } else if name.ends_with(".json") {
                Target::Scenario
            } else {
                Target::Keys
            }
        };
        match self.import.target.take().filter(|_| !dropped).unwrap_or_else(guess) {
            Target::Scenario => {
                let read =
                    async move |pace: &Pace| read_scenario(&bytes, pace).await.map_err(|error| error.within(&name));
                return self.request(match size < long_lists::LONG {
                    true => Request::replacing(finish(read(&Pace::default()))),
                    false => Request::replacing(Ok(Scenario::default()))
                        .then_slowly(async move |_, _, pace| read(pace).await),
                });
            }
            Target::Table => {
                let model = at_once()
                    .and_then(|text| read_rows(&text))
                    .map(|rows| json::of([("table", rows), ("shardKey", "".into())]));
                let edit = move |figure: &Figure, scenario: &Scenario| {
                    let step = Step::read(&json::one("set", json::one("model", model?)), &[])?;
                    figure.extended(scenario, step)?.with(&json::one("imported", true.into()), &[])
                };
                return self.request(Request::new(Motion::Play, edit).importing());
            }
            Target::Servers => {
                let text = at_once();
                self.import.pasted[0] = text.as_ref().map_or(String::new(), |text| clipped(text, 200_000));
                self.import.dump = Some(text.and_then(|text| read_cluster(&text)));
            }
            Target::Keys => {
                (self.import.pasted[1], self.import.file, self.import.keys) = Default::default();
                let read = async move |pace: &Pace| given::text(&bytes, pace).await;
                self.start_chore("keys", read, move |figure, text| match text {
                    Ok(text) => figure.take_keys(text, name.to_ascii_lowercase().ends_with("sv")),
                    Err(error) => figure.import.keys = Some(Err(error)),
                });
            }
        }
        self.open_sheet(Sheet::Import);
    }

    fn take_keys(&mut self, text: String, is_table: bool) {
        // Whole lines from the top are enough to find a header.
        let top = &text[..text.floor_char_boundary(1 << 16)];
        let choice = Choice::suggested(top, is_table);
        let header = choice.key.as_ref().and_then(|key| Columns::with(top, key).ok()).or_else(|| Columns::guess(top));
        self.import.file =
            Some(KeyFile { columns: header.map_or(Vec::new(), |header| header.names), choice, text: Rc::new(text) });
        self.read_keys();
    }

    fn read_keys(&mut self) {
        let Some((text, choice)) = self.import.file.as_ref().map(|file| (file.text.clone(), file.choice.clone()))
        else {
            return;
        };
        self.import.keys = None;
        let is_given = !text.is_empty();
        let read = async move |pace: &Pace| {
            let keys = keys::read(&text, &choice, pace).await?;
            if keys.list.count() == 0 {
                return Err(Error("there are no keys in it".into()));
            }
            let repeats =
                (keys.repeats > 0).then(|| format!("; {}, counted once", counted(keys.repeats as u64, "repeat")));
            let count = counted(keys.list.count() as u64, "key");
            Ok((Rc::new(keys.list), format!("{count}, read as {}{}", keys.format, repeats.unwrap_or_default())))
        };
        self.start_chore("keys", read, move |figure, read| figure.import.keys = is_given.then_some(read));
    }

    fn use_import(&mut self) {
        let (dump, keys) = (
            self.import.dump.as_ref().and_then(|it| it.as_ref().ok()),
            self.import.keys.as_ref().and_then(|it| it.as_ref().ok()),
        );
        let Some(current) = self.shown.as_ref().map(|shown| shown.scenario().clone()) else { return };
        // New servers start a new history, and keep any keys of the user's own. New keys alone keep the history.
        let list =
            keys.map(|keys| keys.0.clone()).or_else(|| current.fields.key_list().cloned().filter(|_| current.imported));
        let mut fields = dump.map_or_else(json::Map::new, |dump| dump.fields.clone());
        json::put(
            &mut fields,
            "keys",
            if list.is_some() { json::one(ATTACHMENT, 0.into()) } else { SAMPLE_KEYS.into() },
        );
        json::put(&mut fields, "imported", true.into());
        let keeps_history =
            dump.is_none() && !current.is_lesson() && current.look().view() != crate::simulation::look::View::Lessons;
        let base = if keeps_history { current.without_later_keys() } else { Ok(Scenario::default()) };
        let scenario = base.and_then(|base| base.with(&fields.into(), list.as_slice()));
        // The file is let go first: for ten million keys, its room is needed.
        self.import.file = None;
        self.request(Request::opening(scenario).importing());
    }

    pub fn import_sheet(&self) -> Html {
        let import = &self.import;
        let failed =
            |error: &Error| html! { <p class="failure" role="alert">{format!("This can't be read: {}.", error.0)}</p> };
        let paste_dump = enter(|figure, text| {
            figure.import.dump = (!text.trim().is_empty()).then(|| read_cluster(&text));
            figure.import.pasted[0] = text;
        });
        let paste_keys = enter(|figure, text| {
            figure.take_keys(text.trim_start_matches('\u{feff}').into(), false);
            figure.import.pasted[1] = text;
        });
        let servers = vec![
            Some(
                self.input("Servers: paste a dump or a list", &import.pasted[0], paste_dump)
                    .live()
                    .class("tall code")
                    .lines("4"),
            ),
            Some(text(
                "p",
                "hint",
                "CLUSTER NODES, SLOTS or SHARDS, nodes.conf, describe-replication-groups, list-shards, an nginx upstream, nodetool ring, or names with weights.",
            )),
            Some(group(
                "row",
                vec![self.button("Choose a dump…", press(|figure| figure.choose_file(Target::Servers))).some()],
            )),
            import.dump.as_ref().map(|dump| dump.as_ref().map_or_else(failed, |dump| self.dump_preview(dump))),
        ];
        let keys = vec![
            Some(self.input("Keys: paste them", &import.pasted[1], paste_keys).live().class("tall code").lines("4")),
            Some(text(
                "p",
                "hint",
                &format!(
                    "One a line as from --scan, the output of KEYS, or a column of a CSV or TSV. With none, {} stand in.",
                    counted(SAMPLE_KEYS as u64, "sample key")
                ),
            )),
            Some(group(
                "row",
                vec![self.button("Choose a file of keys…", press(|figure| figure.choose_file(Target::Keys))).some()],
            )),
            import
                .file
                .as_ref()
                .filter(|file| file.columns.len() > 1 || file.choice.key.is_some())
                .map(|file| self.column_menus(file)),
            import.keys.as_ref().map(|keys| {
                keys.as_ref().map_or_else(failed, |(list, summary)| {
                    let count = list.count().min(PREVIEW);
                    table(&Table::page(summary, &["The first keys"], (0, count), &|key| {
                        vec![clipped(list.text(key), 200)]
                    }))
                })
            }),
        ];
        let states = [import.dump.as_ref().map(Result::is_ok), import.keys.as_ref().map(Result::is_ok)];
        let ready = states.contains(&Some(true)) && !states.contains(&Some(false)) && self.chores.is_empty();
        group(
            "stack",
            vec![
                Some(text(
                    "p",
                    "",
                    "Nothing leaves this page, and none of it goes into the URL. Files can also be dropped here.",
                )),
                Some(group("columns", vec![Some(group("stack", servers)), Some(group("stack", keys))])),
                Some(group(
                    "row submit",
                    vec![self.button("Use these", press(Figure::use_import)).class("main").enabled(ready).some()],
                )),
            ],
        )
    }

    fn dump_preview(&self, dump: &Dump) -> Html {
        let servers = dump.fields.get("servers").and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
        let detail = |(name, value): (&String, &Value)| match value {
            Value::Array(items) => Some(counted(items.len() as u64, "token")),
            Value::String(text) if text.is_empty() => Some(format!("no {name}")),
            Value::Bool(on) => on.then(|| name.clone()),
            _ => (name != "name").then(|| {
                format!("{name} {}", value.as_str().map_or_else(|| value.to_string(), |text| clipped(text, 40)))
            }),
        };
        let title = format!("{}, read as {}", counted(servers.len() as u64, "server"), dump.format);
        let preview = Table::page(&title, &["Server", "Details"], (0, servers.len().min(PREVIEW * 2)), &|index| {
            let details: Vec<String> = servers[index].as_object().into_iter().flatten().filter_map(detail).collect();
            vec![servers[index]["name"].as_str().unwrap_or("").into(), details.join(", ")]
        });
        let choose = enter(|figure, name| {
            figure.import.dump.iter_mut().flatten().for_each(|dump| {
                json::put(&mut dump.fields, "system", Some(name.as_str()).filter(|it| !it.is_empty()).into())
            });
        });
        let system = self.system_menu(
            "Placed by",
            dump.fields.get("system").and_then(Value::as_str).unwrap_or(""),
            "A plain ring",
            choose,
        );
        let warnings = dump.warnings.iter().take(8).map(|warning| text("p", "notice", warning));
        group("stack", vec![Some(system), Some(warnings.collect()), Some(table(&preview))])
    }

    fn column_menus(&self, file: &KeyFile) -> Html {
        let menu = |label: &str, none: &str, chosen: &Option<String>, field: fn(&mut Choice) -> &mut Option<String>| {
            let choices: Vec<(&str, &str)> =
                [("", none)].into_iter().chain(file.columns.iter().take(100).map(|name| (&**name, &**name))).collect();
            let choose = enter(move |figure, name| {
                figure
                    .import
                    .file
                    .iter_mut()
                    .for_each(|file| *field(&mut file.choice) = Some(name.clone()).filter(|name| !name.is_empty()));
                figure.read_keys();
            });
            Some(self.input(label, chosen.as_deref().unwrap_or(""), choose).menu(&choices))
        };
        let is_table = |_: &Html| file.choice.key.is_some();
        let menus = vec![
            menu("Key column", "Whole lines", &file.choice.key, |choice| &mut choice.key),
            menu("Size column", "None", &file.choice.size, |choice| &mut choice.size).filter(is_table),
            menu("Requests column", "None", &file.choice.requests, |choice| &mut choice.requests).filter(is_table),
        ];
        group("stack", menus)
    }
}
