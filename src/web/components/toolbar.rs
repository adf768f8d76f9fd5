//! The row of controls under the pictures.

use super::Sheet;
use super::widgets::{enter, group, press, typed_number};
use crate::placement::Algorithm;
use crate::simulation::keys::{DEFAULT_PATTERN, KeySpec};
use crate::web::controls::Control;
use crate::web::figure::Figure;
use crate::web::shown::Shown;
use crate::words::grouped;
use crate::{FULL, json};
use serde_json::Value;
use yew::prelude::*;

/// The `keys` field for so many keys of the pattern in use.
pub fn keys_field(shown: &Shown, count: Value) -> Value {
    match &*shown.simulation.after.state.settings.keys.spec {
        KeySpec::Pattern { pattern, .. } if pattern != DEFAULT_PATTERN => {
            json::of([("pattern", pattern.as_str().into()), ("count", count)])
        }
        _ if count.is_number() => count,
        _ => json::one("count", count),
    }
}

impl Figure {
    pub fn toolbar(&self, shown: &Shown) -> Option<Html> {
        let (has, scenario) = (|control| self.offers(control), shown.scenario());
        let settings = &shown.simulation.after.state.settings;
        let plain = shown.look.view().is_plain();
        let first = self.lesson.as_ref().map_or(0, |lesson| lesson.place);
        let plays = (has(Control::Replay) || self.autoplay)
            && !has(Control::Timeline)
            && !scenario.steps.is_empty()
            && self.lesson.is_none();
        let parts = vec![
            has(Control::Add).then(|| self.button("Add server", press(Figure::add_server)).class("main add").html()),
            has(Control::Undo).then(|| self.button("Undo", press(|figure| figure.step_through(-1))).enabled(scenario.at > first).html()),
                        plays.then(|| self.play_button(shown)),
            // A real node has its address already.
            (FULL && has(Control::Full) && scenario.imported).then(|| self.input("Add by name", "", enter(|figure, name| figure.step("add", name.trim().into()))).class("name").line()),
            FULL.then(|| self.add_panel_button(shown)).flatten(),
            (FULL && has(Control::Algorithm) && plain).then(|| self.algorithm_menu(settings.algorithm)),
            (FULL && has(Control::Keys) && settings.keys.listed().is_none() && !(scenario.imported && has(Control::Full))).then(|| self.key_count("Keys", shown)),
            (FULL && has(Control::Vnodes) && plain && settings.uses("vnodes")).then(|| self.number("Virtual nodes", "vnodes", settings.vnodes, shown)),
            has(Control::Settings).then(|| self.sheet_button("Settings", Sheet::Settings).html()),
            (has(Control::Help) && !has(Control::Trace)).then(|| self.sheet_button("How it works", Sheet::Help).class("plain").html()),
            (has(Control::Data) && !(has(Control::Trace) && plain)).then(|| self.sheet_button("Data", Sheet::data()).class("plain").html()),
            shown.link.as_ref().filter(|_| has(Control::Open) && !self.host.site().is_empty()).map(|link| {
                html! { <a class="open" href={format!("{}index.html#{link}", self.host.site())} target="_blank" rel="noopener" title="Open in the playground">{"Open"}</a> }
            }),
        ];
        parts.iter().any(Option::is_some).then(|| group("toolbar", parts))
    }

    pub fn set(&mut self, field: &str, value: Value) {
        self.step("set", json::one(field, value));
    }

    fn algorithm_menu(&self, algorithm: Algorithm) -> Html {
        let choose = enter(|figure, name| figure.look("algorithm", name.into()));
        self.input("Algorithm", algorithm.name(), choose)
            .class("bare")
            .menu(&Algorithm::ALL.map(|it| (it.name(), it.title())))
    }

    pub fn key_count(&self, label: &str, shown: &Shown) -> Html {
        let set = enter(|figure, count| {
            if let Some(shown) = figure.shown.clone() {
                figure.set("keys", keys_field(&shown, typed_number(&count)));
            }
        });
        self.input(label, &grouped(shown.simulation.after.state.settings.keys.count() as u64), set)
            .class(if shown.report.keys < 10_000 { "number" } else { "number wide" })
            .line()
    }

    /// A field for one of the scenario's numbers.
    pub fn number(&self, label: &str, field: &'static str, value: u32, shown: &Shown) -> Html {
        let set = enter(move |figure, text| figure.set(field, typed_number(&text)));
        self.input(label, &grouped(value.into()), set)
            .class("number")
            .enabled(shown.simulation.after.state.settings.uses(field))
            .line()
    }
}
