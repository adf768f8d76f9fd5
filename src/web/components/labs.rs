//! The views that take the whole stage: their pictures, and the controls beside them.

use super::import::Target;
use super::widgets::{group, press, table, tag, text};
use crate::json;
use crate::models::settings::{self, Setting};
use crate::placement::slots::hash_tag;
use crate::scene::gauges;
use crate::scene::views::{cache, heat, shard_keys};
use crate::simulation::heat::Heat;
use crate::simulation::look::View;
use crate::web::controls::Control;
use crate::web::figure::Figure;
use crate::web::shown::Shown;
use crate::words::clipped;
use std::rc::Rc;
use yew::prelude::*;

impl Figure {
    pub fn wide_stage(&self, shown: &Rc<Shown>) -> Html {
        let (view, workings) = (shown.look.view(), shown.workings.clone());
        let label = format!("{}. Data has the numbers.", shown.headline.title);
        let picture = || {
            Some(tag(
                "div",
                "picture",
                self.picture(
                    "view",
                    label,
                    true,
                    Rc::new(move |scene, frame| workings.draw(scene, frame, scene.area())),
                ),
            ))
        };
        let chart = || shown.workings.chart().map(|chart| self.chart(Rc::new(chart)));
        let (class, parts) = match view {
            View::Compare => (
                "pane scrolls",
                vec![
                    Some(self.panels(shown)),
                    self.contrast(shown),
                    self.pictures.is_measured("panel0").then(|| self.scoreboard()),
                    Some(self.charts()),
                ],
            ),
            View::Charts => ("pane scrolls", vec![Some(self.charts())]),
            View::Moves => ("pane scrolls", vec![Some(self.moves(shown))]),
            View::Cache => {
                let caches = shown.workings.panels.iter().cloned().enumerate().map(|(index, panel)| {
                    let label = format!("{}: requests that miss the cache fall into the database.", panel.title);
                    let draw = Rc::new(move |scene: &mut crate::scene::Scene, frame: &crate::scene::Frame| {
                        cache::draw(scene, frame, scene.area(), &panel)
                    });
                    Some(tag("div", "picture", self.picture(&format!("cache{index}"), label, true, draw)))
                });
                ("pane across", caches.chain([chart()]).collect())
            }
            View::Traffic => ("pane across lopsided", vec![picture(), chart()]),
            View::ShardKeys => ("pane across lopsided", vec![Some(self.ranking(shown)), picture()]),
            _ => ("pane", vec![picture()]),
        };
        let pane = html! { <div {class} tabindex="0" role="group" aria-label="Pictures">{for parts.into_iter().flatten()}</div> };
        // A lesson keeps the stage clear until it sets a task.
        let acts = self.offers(Control::Add)
            && self.sheet.is_none()
            && self.lesson.as_ref().is_none_or(|lesson| lesson.task().is_some());
        let controls = Some(self.lab_controls(shown)).filter(|controls| acts && !controls.is_empty()).map(|controls| {
            html! { <div class="controls form" tabindex="0" role="group" aria-label="Lab controls">{group("stack", controls)}</div> }
        });
        group(
            if controls.is_some() { "stage wide lab" } else { "stage wide" },
            vec![Some(pane), controls, self.toolbar(shown)],
        )
    }

    fn lab_controls(&self, shown: &Shown) -> Vec<Option<Html>> {
        let fields = |settings: &[&'static Setting]| {
            settings.iter().map(|setting| self.setting(setting, shown)).collect::<Vec<_>>()
        };
        let given = &shown.simulation.after.state.settings;
        match shown.look.view() {
            View::Cluster => self.cluster_controls(shown),
            View::Traffic => vec![Some(self.traffic_settings(shown)), self.split_buttons(shown)],
            View::Items => [
                fields(&[&settings::DESIGN, &settings::ORDERS, &settings::CONSISTENT_READS]),
                vec![Some(self.item_size(shown))],
            ]
            .concat(),
            View::NetworkSplit => [
                fields(&[&settings::PREFER, &settings::CUT_OFF]),
                vec![Some(self.number("Replicas", "replicas", given.replicas, shown))],
            ]
            .concat(),
            View::Heat => self.drill_down(shown),
            _ => Vec::new(),
        }
    }

    /// Every candidate key, each a button that tries it.
    fn ranking(&self, shown: &Shown) -> Html {
        let (ranking, lab) = (shard_keys::ranking(&shown.simulation), shown.simulation.ranking());
        let rows = ranking.rows.iter().zip(lab.iter().flat_map(|lab| &lab.trials)).enumerate().map(|(index, (row, trial))| {
            let choice = json::of([("shardKey", trial.key.as_str().into()), ("placement", if trial.hashed { "hashed" } else { "ranged" }.into())]);
            let chosen = lab.is_some_and(|lab| lab.chosen == index);
            let button = self.button(&row[0], press(move |figure| figure.set("model", choice.clone()))).class("plain").pressed(chosen);
            html! { <tr class={chosen.then_some("traced")}><th scope="row">{button.html()}</th>{for row[1..].iter().map(|cell| text("td", "", cell))}</tr> }
        });
        let own = self
            .controls
            .has(Control::Full)
            .then(|| self.button("Use your own table…", press(|figure| figure.choose_file(Target::Table))).html());
        html! {
            <div class="ranking" tabindex="0" role="group" aria-label="Candidate keys">
                <table class="data">
                    <caption>{&ranking.title}</caption>
                    <thead><tr>{for ranking.header.iter().map(|name| html! { <th scope="col">{name}</th> })}</tr></thead>
                    <tbody>{for rows}</tbody>
                </table>
                {group("row", vec![self.setting(&settings::SHARD_KEY, shown), own, Some(text("span", "hint", "Join columns with + for a compound key."))])}
            </div>
        }
    }

    /// The heaviest slots, the keys of the chosen one, and the heaviest hash tags.
    fn drill_down(&self, shown: &Shown) -> Vec<Option<Html>> {
        let (placed, heat, quantity) = (&shown.simulation.after, &shown.workings.heat, shown.look.quantity());
        let heaviest = heat::heaviest(heat);
        let Some(slot) = self.slot.or(heaviest.first().map(|&slot| slot as u16)) else { return Vec::new() };
        let button = |&other: &u32| {
            self.button(&other.to_string(), press(move |figure| figure.slot = Some(other as u16)))
                .pressed(other == u32::from(slot))
                .html()
        };
        let list = |title: &str, name: &str, items: &[(usize, f64)], show: &dyn Fn(&str) -> &str| {
            let row = |index: usize| {
                vec![clipped(show(placed.keys.list.text(items[index].0)), 60), gauges::text(items[index].1, quantity)]
            };
            Some(table(&crate::scene::data::Table::page(title, &[name, quantity.name()], (0, items.len()), &row)))
        };
        vec![
            Some(self.quantity_menu("Heat by", shown)),
            Some(text("p", "hint", "The heaviest slots. Pick one here, or any in the map:")),
            Some(tag("div", "row", heaviest.iter().take(8).map(button).collect())),
            list(
                &format!("Slot {slot}, on {}", shown.cast.name(placed.rule.at(slot.into()))),
                "Key",
                &Heat::keys_in(placed, slot, quantity, 10),
                &|key| key,
            ),
            list("Heaviest hash tags", "Tag", &heat.tags, &|key| hash_tag(key.as_bytes()).map_or(key, |tag| &key[tag]))
                .filter(|_| !heat.tags.is_empty()),
        ]
    }
}
