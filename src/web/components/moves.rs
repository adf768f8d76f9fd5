//! The keys that moved: a searchable table, totals for each pair of servers, and exports.

use super::widgets::{enter, group, press, table, text};
use crate::Simulation;
use crate::pace::Pace;
use crate::paint::plan;
use crate::scene::data::{self, Table, owner_name};
use crate::web::figure::Figure;
use crate::web::shown::Shown;
use std::rc::Rc;
use yew::prelude::*;

pub const SEARCH: &str = "search";

#[derive(Default)]
pub struct Search {
    query: String,
    /// The moved keys that match, if there is a query.
    found: Option<Vec<u32>>,
    /// The first row on show, of the keys and of the pairs.
    first: [usize; 2],
}

impl Figure {
    fn search_moves(&mut self, query: String) {
        let Some(simulation) = self.shown.as_ref().map(|shown| shown.simulation.clone()) else { return };
        self.search.query.clone_from(&query);
        let search = async move |pace: &Pace| {
            let (keys, mut found) = (&simulation.movement().keys, Vec::new());
            let matches = |&key: &u32| {
                let change = simulation.move_of(key as usize);
                change.key.contains(&query) || [change.from, change.to].contains(&Some(&query))
            };
            pace.each("Searching", keys.len(), 8, &mut |batch| {
                found.extend(keys[batch].iter().copied().filter(matches))
            })
            .await;
            found
        };
        self.start_chore(SEARCH, search, |figure, found| {
            (figure.search.found, figure.search.first[0]) = (Some(found), 0)
        });
    }

    pub fn moves(&self, shown: &Shown) -> Html {
        let simulation = &shown.simulation;
        if simulation.change().is_none() {
            return text("p", "hint", "Add, remove or change a server, and the keys that move are listed here.");
        }
        let keys = self.search.found.as_ref().unwrap_or(&simulation.movement().keys);
        let moved = Table::page("Keys that move", &["Key", "From", "To"], (self.search.first[0], keys.len()), &|row| {
            let change = simulation.move_of(keys[row] as usize);
            vec![crate::words::clipped(change.key, 300), owner_name(change.from), owner_name(change.to)]
        });
        let paged = |which: usize, page: &Table| {
            let pager = self.pager(
                page,
                self.search.first[which],
                Rc::new(move |figure, first| figure.search.first[which] = first),
            );
            group("stack", vec![Some(table(page)), pager])
        };
        let search =
            self.input("Search by key or server", &self.search.query, enter(Figure::search_moves)).live().line();
        let left = group("stack", vec![Some(search), Some(paged(0, &moved))]);
        let right = paged(1, &data::pairs(simulation, self.search.first[1]));
        group(
            "stack form",
            vec![Some(self.move_exports(simulation)), Some(group("columns", vec![Some(left), Some(right)]))],
        )
    }

    fn move_exports(&self, simulation: &Simulation) -> Html {
        let export = |label: &str, name: &'static str| {
            let simulation = simulation.clone();
            let start = press(move |figure| {
                let simulation = simulation.clone();
                figure.download(name, async move |pace| match name {
                    "moves.csv" => Ok(plan::moves_csv(&simulation, pace).await),
                    "moves.jsonl" => Ok(plan::moves_json_lines(&simulation, pace).await),
                    "slot-plan.csv" => Ok(plan::slots_csv(&simulation)),
                    _ => plan::commands(&simulation).map(String::into_bytes),
                });
            });
            self.button(label, start).some()
        };
        let has_slots = !plan::slot_moves(simulation).is_empty();
        let is_managed = simulation.after.state.settings.is(&crate::placement::systems::services::ELASTICACHE);
        let buttons = vec![
            Some(text("span", "hint", "Download this step as")),
            export("CSV", "moves.csv"),
            export("JSON Lines", "moves.jsonl"),
            export("Slot plan", "slot-plan.csv").filter(|_| has_slots),
            export("Commands", "reshard.sh").filter(|_| has_slots && !is_managed),
        ];
        group("row", buttons)
    }
}
