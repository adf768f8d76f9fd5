//! Compare's panels.

use super::widgets::{enter, group, press, table, tag, text, typed_number};
use crate::json;
use crate::placement::Algorithm;
use crate::scene::views::compare::{self, Panel};
use crate::simulation::fields::Fields;
use crate::simulation::limits;
use crate::simulation::look::View;
use crate::web::controls::Control;
use crate::web::figure::Figure;
use crate::web::shown::Shown;
use serde_json::Value;
use std::rc::Rc;
use yew::prelude::*;

impl Figure {
    pub fn contrast(&self, shown: &Shown) -> Option<Html> {
        let contrast = compare::contrast(&shown.workings.panels)?;
        Some(
            html! { <div class="scoreboard" tabindex="0" role="group" aria-label="How the systems differ">{table(&contrast)}</div> },
        )
    }

    pub fn panels(&self, shown: &Shown) -> Html {
        let editable = self.controls.has(Control::Settings) && self.lesson.is_none();
        let panels = shown.workings.panels.iter().enumerate().map(|(index, panel)| {
            let drawn = panel.clone();
            let label = format!("{}: {}", panel.title, panel.result);
            let picture = self.picture(
                &format!("panel{index}"),
                label,
                true,
                Rc::new(move |scene, frame| drawn.draw(scene, frame, scene.area())),
            );
            let parts = vec![
                Some(if editable && panel.simulation.panel().system.is_none() {
                    self.panel_controls(panel, index, shown.workings.panels.len())
                } else {
                    text("strong", "", &panel.title)
                }),
                Some(text("p", "result", &panel.result)),
                Some(tag("div", "picture", picture)),
                Some(
                    panel
                        .notices
                        .iter()
                        .map(|notice| text("p", "notice", notice))
                        .chain(panel.basis.iter().map(|basis| text("p", "hint", basis)))
                        .collect(),
                ),
            ];
            group("panel", parts)
        });
        tag("div", if shown.workings.panels.len() == 4 { "panels four" } else { "panels" }, panels.collect())
    }

    pub fn add_panel_button(&self, shown: &Shown) -> Option<Html> {
        let unused = Algorithm::ALL.into_iter().find(|&it| {
            shown.workings.panels.iter().all(|panel| panel.simulation.after.state.settings.algorithm != it)
        })?;
        let add =
            press(move |figure| figure.edit_panels(&|panels| panels.push(Fields::under(unused).to_json().into())));
        let offered =
            shown.look.view() == View::Compare && self.controls.has(Control::Settings) && self.lesson.is_none();
        offered.then(|| self.button("Add panel", add).enabled(shown.workings.panels.len() < limits::PANELS).html())
    }

    fn panel_controls(&self, panel: &Panel, index: usize, count: usize) -> Html {
        let settings = &panel.simulation.after.state.settings;
        let input = |label: &str, field: &'static str, value: &str, read: fn(&str) -> Value| {
            let set = enter(move |figure, text| {
                figure.edit_panels(&|panels| {
                    panels
                        .get_mut(index)
                        .and_then(Value::as_object_mut)
                        .into_iter()
                        .for_each(|it| json::put(it, field, read(&text)))
                });
            });
            self.input(&format!("{label} of panel {}", index + 1), value, set).class("bare")
        };
        let number = |label, field, value: u32| {
            settings
                .uses(field)
                .then(|| input(label, field, &value.to_string(), typed_number).class("bare number").line())
        };
        let (hash, hashes) = super::settings::hash_choices(settings);
        let remove =
            press(move |figure| figure.edit_panels(&|panels| _ = (index < panels.len()).then(|| panels.remove(index))));
        let parts = vec![
            Some(
                input("Algorithm", "algorithm", settings.algorithm.name(), |name| name.into())
                    .menu(&Algorithm::ALL.map(|it| (it.name(), it.title()))),
            ),
            settings.uses("hash").then(|| input("Hash", "hash", hash, |name| name.into()).menu(&hashes)),
            number("Virtual nodes", "vnodes", settings.vnodes),
            settings.uses("vnodes").then(|| text("span", "hint", "vnodes")),
            number("Table size", "tableSize", settings.table_size),
            (count > 2).then(|| {
                self.button("×", remove).class("plain last").named(format!("Close panel {}", index + 1)).html()
            }),
        ];
        group("row", parts)
    }

    fn edit_panels(&mut self, edit: &dyn Fn(&mut Vec<Value>)) {
        let Some(shown) = &self.shown else { return };
        let mut panels = compare::fields(&shown.simulation).iter().map(|fields| fields.to_json().into()).collect();
        edit(&mut panels);
        self.look("panels", panels.into());
    }
}
