//! The settings sheet. Each change is a step.

use super::toolbar::keys_field;
use super::widgets::{Enter, enter, group, press, text, typed_number};
use crate::json;
use crate::placement::{Algorithm, Hash, hash, systems};
use crate::simulation::keys::{DEFAULT_PATTERN, KeySpec};
use crate::simulation::settings::Settings;
use crate::web::figure::Figure;
use crate::web::shown::Shown;
use crate::words::grouped;
use serde_json::Value;
use std::rc::Rc;
use yew::prelude::*;

const KEY_STOPS: [u32; 16] =
    [0, 10, 30, 60, 100, 200, 600, 1_000, 2_000, 5_000, 10_000, 20_000, 50_000, 100_000, 300_000, 1_000_000];
const VNODE_STOPS: [u32; 16] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 100, 160, 256, 500, 1_000];
/// A longer list of keys is not put in a text box.
const MOST_EDITED: usize = 2_000;

/// The hash to show as chosen, and those on offer.
pub fn hash_choices(settings: &Settings) -> (&'static str, Vec<(&'static str, &'static str)>) {
    let entry = |hash: &'static Hash| (hash.name, hash.title);
    let (chosen, choices) = match settings.system {
        Some(system) if settings.is(&systems::TWEMPROXY) => {
            (settings.chosen_hash, vec![entry(system.hash), entry(&hash::MD5)])
        }
        Some(system) if settings.uses("hash") => (settings.hash(), vec![entry(system.hash), entry(&hash::NONE)]),
        Some(system) => (system.hash, vec![entry(system.hash)]),
        None => {
            let unhashed = (settings.algorithm == Algorithm::Ranges).then_some(&hash::NONE);
            (settings.hash(), hash::GENERAL.into_iter().chain(unhashed).map(entry).collect())
        }
    };
    (choices.iter().find(|choice| choice.0 == chosen.name).unwrap_or(&choices[0]).0, choices)
}

impl Figure {
    pub fn settings(&self, shown: &Rc<Shown>) -> Html {
        let settings = &shown.simulation.after.state.settings;
        let for_keys = shown.clone();
        let keys = Rc::new(move |count: u32| json::one("keys", keys_field(&for_keys, count.into())));
        let vnodes = Rc::new(|count: u32| json::one("vnodes", count.into()));
        let (chosen, hashes) = hash_choices(settings);
        let hash = self.input("Hash", chosen, enter(|figure, name| figure.set("hash", name.into())));
        let choose_system = enter(|figure, name| {
            figure.last_system = None;
            figure.look("system", Some(name).filter(|name| !name.is_empty()).into())
        });
        let rebalance = press(|figure| figure.step("rebalance", json::one("useEmpty", true.into())));
        let parts = vec![
            Some(text("h3", "", "Placement")),
            Some(self.system_menu(
                "System",
                settings.system.map_or("", |system| system.name),
                "Plain algorithm",
                choose_system,
            )),
            settings.system.map(|_| {
                self.system_menu(
                    "What if I switch to",
                    "",
                    "choose…",
                    enter(|figure, name| figure.set("system", name.into())),
                )
            }),
            Some(hash.enabled(settings.uses("hash")).menu(&hashes)),
            Some(group(
                "pair",
                vec![
                    Some(self.number("Virtual nodes per server", "vnodes", settings.vnodes, shown)),
                    Some(self.stops(
                        "Virtual nodes slider",
                        (&VNODE_STOPS, settings.vnodes),
                        settings.uses("vnodes"),
                        vnodes,
                    )),
                ],
            )),
            Some(self.number("Replicas", "replicas", settings.replicas, shown)),
            Some(self.number("Maglev table size", "tableSize", settings.table_size, shown)),
            Some(text(
                "p",
                "hint",
                &format!("Greyed settings are kept, but are fixed or unused under {}.", settings.title()),
            )),
            settings.uses("rebalance").then(|| self.button("Rebalance", rebalance).html()),
            Some(self.system_settings(shown)),
            self.split_buttons(shown),
            Some(text("h3", "", "Keys")),
            Some(group(
                "pair",
                vec![
                    Some(self.key_count("Number of keys", shown)),
                    Some(self.stops("Keys slider", (&KEY_STOPS, settings.keys.count() as u32), true, keys)),
                ],
            )),
            Some(self.key_source(&settings.keys.spec, settings.keys.count())),
            Some(text("h3", "", "Servers")),
            Some(self.server_list(shown)),
            Some(text("h3", "", "Traffic")),
            Some(self.quantity_menu("Bins show", shown)),
            Some(self.traffic_settings(shown)),
        ];
        group("stack", parts)
    }

    /// `none` labels the choice of no system.
    pub fn system_menu(&self, label: &str, chosen: &str, none: &str, choose: Enter) -> Html {
        let choices: Vec<(&str, &str)> =
            [("", none)].into_iter().chain(systems::ALL.map(|system| (system.name, system.title))).collect();
        self.input(label, chosen, choose).menu(&choices)
    }

    /// A slider over round numbers. `fields` gives what to set for one.
    pub fn stops(
        &self,
        label: &str,
        (stops, value): (&'static [u32], u32),
        enabled: bool,
        fields: Rc<dyn Fn(u32) -> Value>,
    ) -> Html {
        let drag = enter(move |figure, place| {
            let stop = typed_number(&place).as_u64().and_then(|place| stops.get(place as usize));
            stop.into_iter().for_each(|&stop| figure.drag(json::one("set", fields(stop))));
        });
        let place = stops.partition_point(|&stop| stop < value).min(stops.len() - 1);
        self.input(label, &place.to_string(), drag).class("bare").enabled(enabled).slider(
            stops.len() - 1,
            "1",
            grouped(value.into()),
        )
    }

    fn key_source(&self, spec: &KeySpec, count: usize) -> Html {
        let (pattern, list) = match spec {
            KeySpec::Pattern { pattern, .. } => (pattern.as_str(), String::new()),
            KeySpec::List(list) if count <= MOST_EDITED => {
                ("", (0..count).map(|index| list.text(index)).collect::<Vec<_>>().join("\n"))
            }
            KeySpec::List(_) => ("", String::new()),
        };
        let set_pattern = enter(move |figure, pattern| {
            let pattern = if pattern.is_empty() { DEFAULT_PATTERN.into() } else { pattern };
            figure.set("keys", json::of([("pattern", pattern.into()), ("count", count.into())]));
        });
        let known = match spec {
            KeySpec::List(list) if count <= MOST_EDITED => Some(list.clone()),
            _ => None,
        };
        let set_list = enter(move |figure, text| {
            let keys: Vec<&str> = text.lines().filter(|key| !key.is_empty()).collect();
            figure.set("keys", known.as_ref().map_or_else(|| keys.clone().into(), |known| known.edited(&keys)))
        });
        let parts = vec![
            Some(self.input("Pattern (%d counts from 0)", pattern, set_pattern).line()),
            Some(self.input("Or your own keys, one a line", &list, set_list).class("tall").lines("2")),
        ];
        group("stack", parts)
    }
}
