//! The `model` field: settings that only some model has. One table reads them, gives their defaults and labels them.

use super::MIB;
use super::orders::Rows;
use crate::error::Result;
use crate::json::{self, Field, Map};
use serde_json::Value;
use std::rc::Rc;

pub enum Kind {
    Flag(bool),
    Number {
        default: f64,
        least: f64,
        most: f64,
    },
    /// A number of bytes.
    Size {
        default: f64,
        least: f64,
        most: f64,
    },
    /// The first is the default.
    Choice(&'static [&'static str]),
    Text(&'static str),
    /// Bytes by key.
    Sizes,
}

pub struct Setting {
    pub name: &'static str,
    pub label: &'static str,
    pub kind: Kind,
}

const fn setting(name: &'static str, label: &'static str, kind: Kind) -> Setting {
    Setting { name, label, kind }
}

/// 0 is no limit.
pub static CAPACITY: Setting =
    setting("capacity", "Requests/s a node serves", Kind::Number { default: 0.0, least: 0.0, most: 1e12 });
pub static CLUSTER_MODE: Setting = setting("clusterMode", "Cluster mode enabled", Kind::Flag(true));
/// ElastiCache's default is false.
pub static FULL_COVERAGE: Setting = setting("requireFullCoverage", "cluster-require-full-coverage", Kind::Flag(true));
pub static NODE_MEMORY: Setting =
    setting("nodeMemory", "Node memory", Kind::Size { default: 16_384.0 * MIB, least: 1.0, most: 1e15 });
pub static ENGINE_VERSION: Setting = setting("engineVersion", "Engine version", Kind::Text("8.0"));
pub static LARGE_ITEMS: Setting = setting("largeItems", "Large items", Kind::Sizes);
pub static CONSISTENT_READS: Setting = setting("consistentReads", "Strongly consistent reads", Kind::Flag(true));
pub static RANGE_SIZE: Setting =
    setting("rangeSize", "Range size", Kind::Size { default: 128.0 * MIB, least: MIB, most: 1_024.0 * MIB });
pub static SHARD_KEY: Setting = setting("shardKey", "Shard key", Kind::Text(""));
pub static PLACEMENT: Setting = setting("placement", "Placement", Kind::Choice(&["ranged", "hashed"]));
pub static DESIGN: Setting =
    setting("design", "Design", Kind::Choice(&["separate-tables", "single-table", "referenced", "embedded"]));
pub static ORDERS: Setting =
    setting("orders", "Orders of this user", Kind::Number { default: 3.0, least: 0.0, most: 1e6 });
pub static PREFER: Setting = setting("prefer", "In a split, prefer", Kind::Choice(&["consistency", "availability"]));
pub static CUT_OFF: Setting =
    setting("cutOff", "Servers cut off", Kind::Number { default: 0.0, least: 0.0, most: 2_000.0 });

pub static ALL: [&Setting; 14] = [
    &CAPACITY,
    &CLUSTER_MODE,
    &FULL_COVERAGE,
    &NODE_MEMORY,
    &ENGINE_VERSION,
    &LARGE_ITEMS,
    &CONSISTENT_READS,
    &RANGE_SIZE,
    &SHARD_KEY,
    &PLACEMENT,
    &DESIGN,
    &ORDERS,
    &PREFER,
    &CUT_OFF,
];

#[derive(Clone, Default)]
pub struct Model {
    given: Rc<Map>,
    /// The user's own table, for the shard-key lab.
    pub table: Option<Rc<Rows>>,
}

impl Model {
    pub fn read(field: Field) -> Result<Model> {
        let object = field.object(&ALL.iter().map(|setting| setting.name).chain(["table"]).collect::<Vec<_>>())?;
        let mut given = Map::new();
        for (setting, field) in ALL.iter().filter_map(|setting| Some((setting, object.get(setting.name)?))) {
            match setting.kind {
                Kind::Flag(_) => _ = field.flag()?,
                Kind::Number { least, most, .. } | Kind::Size { least, most, .. } => {
                    if field.amount_to(most)? < least {
                        return Err(field.wrong(&format!("at least {}", crate::words::plain(least))));
                    }
                }
                Kind::Choice(choices) => _ = field.choice(choices)?,
                Kind::Text(_) => _ = field.text()?,
                Kind::Sizes => {
                    let sizes = field.value.as_object().ok_or_else(|| field.wrong("an object of bytes by key"))?;
                    sizes.values().try_for_each(|value| Field { value, ..field }.amount_to(1e15).map(drop))?;
                }
            }
            json::put(&mut given, setting.name, field.value.clone());
        }
        Ok(Model { given: given.into(), table: object.read("table", Rows::read)?.map(Rc::new) })
    }

    /// Takes the settings that `later` gives, and keeps the rest.
    pub fn take(&mut self, later: &Model) {
        Rc::make_mut(&mut self.given).extend((*later.given).clone());
        self.table = later.table.clone().or(self.table.take());
    }

    pub fn given(&self, setting: &Setting) -> Option<&Value> {
        self.given.get(setting.name)
    }

    pub fn flag(&self, setting: &Setting) -> bool {
        self.given(setting).and_then(Value::as_bool).unwrap_or(matches!(setting.kind, Kind::Flag(true)))
    }

    pub fn number(&self, setting: &Setting) -> f64 {
        let (Kind::Number { default, .. } | Kind::Size { default, .. }) = setting.kind else { return 0.0 };
        self.given(setting).and_then(Value::as_f64).unwrap_or(default)
    }

    pub fn text(&self, setting: &Setting) -> &str {
        let given = self.given(setting).and_then(Value::as_str);
        match setting.kind {
            Kind::Choice(choices) => choices
                .iter()
                .find(|choice| given.is_some_and(|it| it.eq_ignore_ascii_case(choice)))
                .unwrap_or(&choices[0]),
            Kind::Text(default) => given.unwrap_or(default),
            _ => "",
        }
    }

    /// The settings that are given, in words.
    pub fn summary(&self) -> String {
        let words = ALL.iter().filter(|setting| self.given(setting).is_some()).map(|setting| match setting.kind {
            Kind::Flag(_) => format!(
                "{} {}",
                setting.label.trim_end_matches(" enabled").to_lowercase(),
                if self.flag(setting) { "on" } else { "off" }
            ),
            Kind::Number { .. } => {
                format!("{} {}", crate::words::grouped(self.number(setting) as u64), setting.label.to_lowercase())
            }
            Kind::Size { .. } => {
                format!("{} {}", setting.label.to_lowercase(), crate::words::bytes(self.number(setting)))
            }
            Kind::Choice(_) | Kind::Text(_) => crate::words::clipped(self.text(setting), 40),
            Kind::Sizes => crate::words::counted(self.large_items().count() as u64, "large item"),
        });
        words.chain(self.table.as_ref().map(|_| "your table".into())).collect::<Vec<_>>().join(", ")
    }

    pub fn large_items(&self) -> impl Iterator<Item = (&str, f64)> {
        let items = self.given(&LARGE_ITEMS).and_then(Value::as_object).into_iter().flatten();
        items.filter_map(|(key, bytes)| Some((key.as_str(), bytes.as_f64()?)))
    }
}
