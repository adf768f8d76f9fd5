//! The scoreboard and the charts, which fill in while the page stays live.

use super::widgets::{group, press, table, tag, text};
use crate::paint::{csv, svg};
use crate::placement::Algorithm;
use crate::scene::charts::{Chart, studies};
use crate::scene::export;
use crate::scene::views::compare::scoreboard;
use crate::simulation::look::View;
use crate::simulation::placed::Placed;
use crate::simulation::study::{self, Study};
use crate::web::controls::{Control, Controls};
use crate::web::figure::Figure;
use crate::web::job::Job;
use crate::web::shown::Shown;
use std::cell::RefCell;
use std::rc::Rc;
use yew::prelude::*;

#[derive(Default)]
pub struct StudyState {
    /// Whether the last slice of work gave anything new to show.
    pub has_news: bool,
    pub results: Rc<RefCell<Study>>,
    job: Option<Job<()>>,
    /// What the results are of.
    subject: Option<(Rc<Placed>, View)>,
    /// Made from the results whenever they grow, rather than on every frame.
    pub charts: Vec<Rc<Chart>>,
    shown: Option<Rc<Shown>>,
}

impl StudyState {
    /// Starts again if what is on show has changed, and lets go of everything if it needs no study.
    pub fn follow(&mut self, shown: &Rc<Shown>, controls: Controls) {
        let (view, main) = (shown.look.view(), shown.simulation.clone());
        if self.subject.as_ref().is_some_and(|(placed, studied)| Rc::ptr_eq(placed, &main.after) && *studied == view) {
            return;
        }
        let earlier = std::mem::take(self).results.take().scores;
        let (scores, sweeps) =
            (view == View::Compare, view == View::Charts || view == View::Compare && controls.has(Control::Full));
        if scores || sweeps {
            let results = self.results.clone();
            (self.subject, self.shown) = (Some((main.after.clone(), view)), sweeps.then(|| shown.clone()));
            self.job = Some(Job::new(|pace| async move {
                if scores {
                    study::score(&main, &{ earlier }, &results, &pace).await;
                }
                if sweeps {
                    study::sweep(&main, &results, &pace).await;
                }
            }));
        }
    }

    pub fn is_running(&self) -> bool {
        self.job.is_some()
    }

    /// While a change is playing, a large study waits, as do the charts below Compare's panels, so that it keeps its frames.
    pub fn work(&mut self, deadline: f64, is_playing: bool) {
        let is_large = self.subject.as_ref().is_some_and(|subject| subject.0.key_count() > 50_000);
        let waits = is_playing && (is_large || self.results.borrow().scores.len() == Algorithm::ALL.len());
        let count = |results: &Study| results.scores.len() + results.growth.len() + results.spread.len();
        let before = count(&self.results.borrow());
        let ended = !waits && self.job.take_if(|job| job.run(deadline).is_some()).is_some();
        self.has_news = ended || count(&self.results.borrow()) > before;
        if self.has_news || self.job.is_some() && self.charts.is_empty() {
            let charts = self
                .shown
                .iter()
                .flat_map(|shown| studies::all(&shown.simulation, &shown.cast, &self.results.borrow()));
            self.charts = charts.map(Rc::new).collect();
        }
    }
}

impl Figure {
    pub fn scoreboard(&self) -> Html {
        let note = "Needless moves are between two servers that the change didn't touch. Work and table size are counts for the textbook form, not timings.";
        html! {
            <div class="scoreboard" tabindex="0" role="group" aria-label="Scoreboard" aria-busy={self.study.is_running().to_string()}>
                {table(&scoreboard(&self.study.results.borrow()))}{text("p", "hint", note)}
            </div>
        }
    }

    pub fn charts(&self) -> Html {
        let charts = self.study.charts.iter().map(|chart| self.chart(chart.clone()));
        html! { <div class="charts" aria-busy={self.study.is_running().to_string()}>{for charts}</div> }
    }

    pub fn chart(&self, chart: Rc<Chart>) -> Html {
        let (drawn, pictured, tabled) = (chart.clone(), chart.clone(), chart.clone());
        let label = format!("Chart: {}. {} Data has its numbers.", chart.title, chart.note);
        let picture =
            self.picture(chart.name, label, false, Rc::new(move |scene, frame| drawn.draw(scene, frame, scene.area())));
        let as_svg = press(move |figure| {
            if let Some(shown) = &figure.shown {
                let text = svg::still(&export::chart(&pictured, &figure.frame(shown, None)), &pictured.title);
                figure.host.download_small(&format!("{}.svg", pictured.name), text.as_bytes());
            }
        });
        let as_csv =
            press(move |figure| figure.host.download_small(&format!("{}.csv", tabled.name), &csv::of(&tabled.table())));
        let button = |format: &str, action| {
            self.button(format, action).class("plain").named(format!("{format} of {}", chart.title)).some()
        };
        group(
            "chart",
            vec![
                Some(tag("div", "picture", picture)),
                Some(group("row", vec![button("SVG", as_svg), button("CSV", as_csv)])),
            ],
        )
    }
}
