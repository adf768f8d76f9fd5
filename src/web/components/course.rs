//! The Lessons page.

use super::widgets::{group, press, tag, text};
use crate::Scenario;
use crate::simulation::catalogue::LESSONS;
use crate::web::figure::Figure;
use crate::web::lesson::progress_key;
use crate::web::requests::Request;
use yew::prelude::*;

impl Figure {
    pub fn course(&self) -> Html {
        thread_local!(static READ: Vec<Scenario> = LESSONS.iter().filter_map(|text| Scenario::parse(text).ok()).collect());
        let lessons = READ.with(Vec::clone).into_iter();
        let cards = lessons.zip(1..).map(|(lesson, number): (Scenario, u32)| {
            let progress = progress_key(&lesson).and_then(|key| self.host.recall(&key));
            let reached = progress.and_then(|progress| progress.split_once('/')?.0.parse::<usize>().ok());
            let (class, state, at) = match reached {
                Some(reached) if reached >= lesson.steps.len() => ("card done", "Done".into(), 0),
                Some(reached) => {
                    ("card", format!("Continue at {} of {}", reached + 1, lesson.steps.len() + 1), reached)
                }
                None => ("card", format!("{} steps", lesson.steps.len() + 1), 0),
            };
            let content = [
                text("span", "count", &number.to_string()),
                text("strong", "", lesson.title.as_deref().unwrap_or("")),
                text("span", "summary", lesson.summary.as_deref().unwrap_or("")),
                text("span", "state", &state),
            ];
            let open = press(move |figure| {
                figure.focus_next = Some(".lesson .main");
                figure.request(Request::replacing(Ok(lesson.at(at))));
            });
            tag("li", "", self.button("", open).content(content.into_iter().collect()).class(class).html())
        });
        let parts = vec![
            Some(text("h1", "title", "Lessons")),
            Some(text(
                "p",
                "hint",
                "Three to five minutes each, in any order; the first three are the heart of it. You predict, and the simulation answers.",
            )),
            Some(tag("ol", "cards", cards.collect())),
            Some(group("row", vec![self.button("Write your own lesson", press(Figure::start_authoring)).some()])),
        ];
        group("course", parts)
    }

    /// Leaves a lesson behind, but keeps the reader's own scenario for when they come back to a tab.
    pub fn open_course(&mut self) {
        match self.lesson {
            Some(_) => self.request(Request::replacing(Scenario::parse(r#"{"view":"lessons"}"#))),
            None => self.look("view", "lessons".into()),
        }
    }
}
