//! Controls for traffic and for the models' settings. The settings sheet and the labs share them.

use super::widgets::{enter, group, press, text, typed_number};
use crate::json;
use crate::models::settings::{self, Kind, Setting};
use crate::placement::Algorithm;
use crate::placement::systems::services::{DYNAMODB, ELASTICACHE, KINESIS, MONGODB};
use crate::simulation::look::Quantity;
use crate::web::figure::Figure;
use crate::web::shown::Shown;
use crate::words::{bytes, clipped, plain};
use serde_json::Value;
use yew::prelude::*;

/// A typed size, such as `4 GiB` or `300MB`, as bytes. The vendors' MB and GB are binary too.
pub fn typed_size(text: &str) -> Value {
    let unit = text.trim().trim_start_matches(|letter: char| !letter.is_alphabetic());
    let power = ["", "k", "m", "g", "t"]
        .iter()
        .position(|prefix| ["", "b", "ib"].iter().any(|end| unit.eq_ignore_ascii_case(&format!("{prefix}{end}"))));
    let number = typed_number(&text.trim()[..text.trim().len() - unit.len()]).as_f64();
    number
        .zip(power)
        .map_or_else(|| text.into(), |(number, power)| json::number((number * (1u64 << (10 * power)) as f64).round()))
}

impl Figure {
    pub fn set_model(&mut self, setting: &str, value: Value) {
        self.set("model", json::one(setting, value));
    }

    pub fn setting(&self, setting: &'static Setting, shown: &Shown) -> Option<Html> {
        let state = &shown.simulation.after.state;
        let model = &state.settings.model;
        let input = |value: &str, read: fn(&str) -> Value| {
            self.input(setting.label, value, enter(move |figure, text| figure.set_model(setting.name, read(&text))))
        };
        Some(match setting.kind {
            Kind::Flag(_) => {
                let on = if setting.name == settings::FULL_COVERAGE.name {
                    state.requires_full_coverage()
                } else {
                    model.flag(setting)
                };
                self.checkbox(setting.label, on, press(move |figure| figure.set_model(setting.name, (!on).into())))
            }
            Kind::Number { .. } => input(&plain(model.number(setting)), typed_number).class("number").line(),
            Kind::Size { .. } => {
                // A bare number is in the unit on show.
                let size = bytes(model.number(setting));
                let unit = size.rsplit(' ').next().unwrap_or("").to_owned();
                let set = enter(move |figure, text| {
                    let unit = if typed_number(&text).is_number() { &unit } else { "" };
                    figure.set_model(setting.name, typed_size(&(text + unit)))
                });
                self.input(setting.label, &size, set).class("number").line()
            }
            Kind::Text(_) => input(model.text(setting), |text| text.trim().into()).line(),
            Kind::Choice(choices) => input(model.text(setting), |text| text.into())
                .menu(&choices.iter().map(|&it| (it, it)).collect::<Vec<_>>()),
            Kind::Sizes => return None,
        })
    }

    /// The settings of the system in use.
    pub fn system_settings(&self, shown: &Shown) -> Html {
        let given = &shown.simulation.after.state.settings;
        let (is_cluster, field) = (given.algorithm == Algorithm::Slots, |wanted: bool, setting| {
            self.setting(setting, shown).filter(|_| wanted)
        });
        let parts = vec![
            field(is_cluster, &settings::CLUSTER_MODE),
            field(is_cluster, &settings::FULL_COVERAGE),
            field(is_cluster, &settings::NODE_MEMORY),
            field(given.is(&ELASTICACHE), &settings::ENGINE_VERSION),
            given.is(&ELASTICACHE).then(|| self.large_item_button(shown)),
            field(given.is(&DYNAMODB), &settings::CONSISTENT_READS),
            field(given.is(&MONGODB), &settings::RANGE_SIZE),
        ];
        group("stack", parts)
    }

    fn large_item_button(&self, shown: &Shown) -> Html {
        let key = self.traced(shown).unwrap_or("large");
        let (label, items) = match shown.simulation.after.state.settings.model.large_items().next() {
            Some(_) => ("Delete the large items".into(), json::of([])),
            None => (format!("Grow {} to 300 MiB", clipped(key, 20)), json::one(key, (300 << 20).into())),
        };
        self.button(&label, press(move |figure| figure.set_model(settings::LARGE_ITEMS.name, items.clone()))).html()
    }

    pub fn quantity_menu(&self, label: &str, shown: &Shown) -> Html {
        let choices = Quantity::ALL.map(|quantity| (quantity.name(), quantity.name()));
        self.input(label, shown.look.quantity().name(), enter(|figure, name| figure.look("bins", name.into())))
            .menu(&choices)
    }

    pub fn item_size(&self, shown: &Shown) -> Html {
        let size = bytes(shown.simulation.after.state.settings.traffic.item_bytes());
        self.input(
            "Item size",
            &size,
            enter(|figure, text| figure.set("traffic", json::one("itemBytes", typed_size(&text)))),
        )
        .class("number")
        .line()
    }

    pub fn traffic_settings(&self, shown: &Shown) -> Html {
        let given = &shown.simulation.after.state.settings;
        let traffic = given.traffic;
        let number = |label: &str, field: &'static str, value: f64| {
            let set = enter(move |figure, text| figure.set("traffic", json::one(field, typed_number(&text))));
            Some(self.input(label, &plain(value), set).class("number").line())
        };
        let pattern = if traffic.celebrity() > 0.0 {
            "celebrity"
        } else if traffic.skew() > 0.0 {
            "zipf"
        } else {
            "even"
        };
        let choose = enter(|figure, pattern| {
            let (skew, celebrity) =
                (if pattern == "zipf" { 1.0 } else { 0.0 }, if pattern == "celebrity" { 0.5 } else { 0.0 });
            figure.set("traffic", json::of([("skew", json::number(skew)), ("celebrity", json::number(celebrity))]));
        });
        let suffix = enter(|figure, suffix| figure.set("traffic", json::one("suffix", suffix.into())));
        let parts = vec![
            Some(self.input("Popularity", pattern, choose).menu(&[
                ("even", "Even"),
                ("zipf", "Zipf"),
                ("celebrity", "One celebrity key"),
            ])),
            number("Zipf exponent", "skew", traffic.skew()).filter(|_| traffic.skew() > 0.0),
            number("Celebrity's share", "celebrity", traffic.celebrity()).filter(|_| traffic.celebrity() > 0.0),
            number("Writes a second", "writes", traffic.writes()),
            number("Reads a second", "reads", traffic.reads()),
            Some(self.item_size(shown)),
            self.setting(&settings::CAPACITY, shown).filter(|_| !given.is(&DYNAMODB) && !given.is(&KINESIS)),
            Some(self.number("Suffixes for each key", "suffixes", given.suffixes, shown)),
            (given.suffixes > 1).then(|| {
                let kind = if traffic.random_suffix() { "random" } else { "calculated" };
                self.input("Suffix", kind, suffix).menu(&[("calculated", "Calculated"), ("random", "Random")])
            }),
        ];
        group("stack", parts)
    }

    /// Splits the hottest range, or the largest, where its load is halved.
    pub fn split_buttons(&self, shown: &Shown) -> Option<Html> {
        let placed = &shown.simulation.after;
        let settings = &placed.state.settings;
        let largest = placed
            .members
            .iter()
            .rev()
            .map(|it| it.seat)
            .max_by(|&a, &b| placed.load(a).bytes.total_cmp(&placed.load(b).bytes));
        let button = |label: &str, by: &str, seat| {
            let step = json::of([
                ("from", placed.name(seat?)?.into()),
                ("to", shown.simulation.next_name().into()),
                ("by", by.into()),
            ]);
            self.button(label, press(move |figure| figure.step("split", step.clone()))).some()
        };
        let buttons =
            vec![button("Split for heat", "heat", placed.hottest()), button("Split for size", "size", largest)];
        (settings.algorithm == Algorithm::Ranges && !settings.is(&MONGODB)).then(|| group("row", buttons))
    }

    /// A part of a lab's controls that folds away.
    pub fn section(&self, title: &str, content: Html) -> Option<Html> {
        Some(html! { <details>{text("summary", "", title)}{content}</details> })
    }
}
