//! The lesson player: one change and a sentence or two at a time. The reader can leave the script, and return.

use super::widgets::{enter, group, press, tag, text, typed_number};
use crate::simulation::script::{Ask, Task};
use crate::simulation::{
    caption::{self, Piece},
    measure::Reading,
};
use crate::web::controls::Control;
use crate::web::figure::Figure;
use crate::web::requests::{Motion, Request};
use crate::web::shown::Shown;
use crate::words::percent;
use crate::{Scenario, Simulation};
use std::rc::Rc;
use yew::prelude::*;

pub struct Lesson {
    /// The lesson as it was opened.
    script: Rc<Scenario>,
    /// How many of its steps have happened.
    pub place: usize,
    /// The state at that place, which captions speak of whatever the reader does next.
    page: Rc<Shown>,
    /// The guess so far, while the next step's question is being asked.
    asking: Option<f64>,
    /// For each place, the percentage or the choice that was guessed.
    guesses: Vec<Option<f64>>,
    achieved: Vec<bool>,
    pub presenting: bool,
}

/// Where a lesson's progress is kept, as `place/steps`.
pub fn progress_key(lesson: &Scenario) -> Option<String> {
    lesson.title.as_ref().map(|title| format!("lesson:{title}"))
}

impl Lesson {
    fn new(shown: &Rc<Shown>, presenting: bool) -> Lesson {
        let (script, places) = (shown.scenario().clone(), shown.scenario().steps.len() + 1);
        Lesson {
            place: script.at,
            script,
            page: shown.clone(),
            asking: None,
            guesses: vec![None; places],
            achieved: vec![false; places],
            presenting,
        }
    }

    pub fn as_opened(&self) -> Scenario {
        self.script.at(self.place)
    }

    pub fn task(&self) -> Option<&Task> {
        self.script.script(self.place).task.as_ref()
    }

    fn next_ask(&self) -> Option<&Ask> {
        self.script.steps.get(self.place)?.script.ask.as_ref()
    }

    fn has_strayed(&self, shown: &Shown) -> bool {
        let facts =
            |shown: &Shown| (shown.scenario().at, shown.simulation.after.state.settings.title(), shown.look.view());
        facts(shown) != facts(&self.page)
    }
}

impl Figure {
    /// Keeps the player in step with what has just come on show.
    pub fn follow_lesson(&mut self, opened: bool) {
        let Some(shown) = self.shown.clone() else { return };
        let (scenario, presenting) = (shown.scenario(), self.lesson.as_ref().is_some_and(|lesson| lesson.presenting));
        let on_script = self.lesson.as_ref().is_some_and(|lesson| lesson.script.has_history_of(scenario));
        // A script can take a captioned step of its own.
        let speaks = self
            .lesson
            .as_ref()
            .is_none_or(|lesson| scenario.at > lesson.place && !scenario.script(scenario.at).is_empty());
        if opened || self.authoring || !on_script && speaks {
            self.lesson = (scenario.is_lesson() && !self.authoring).then(|| Lesson::new(&shown, presenting));
        }
        let Some(lesson) = &mut self.lesson else { return };
        if on_script && (scenario.at != lesson.place || !lesson.has_strayed(&shown)) {
            lesson.asking.take_if(|_| scenario.at != lesson.place);
            (lesson.place, lesson.page) = (scenario.at, shown.clone());
            if let Some(key) = progress_key(scenario).filter(|_| scenario.at > 0) {
                let finished = format!("{0}/{0}", scenario.steps.len());
                if self.host.recall(&key) != Some(finished) {
                    self.host.remember(&key, &format!("{}/{}", scenario.at, scenario.steps.len()));
                }
            }
        }
        lesson.achieved[lesson.place] |= lesson.task().is_some_and(|task| task.is_done(&shown.simulation));
    }

    fn turn_to(&mut self, place: usize) {
        let Some(lesson) = &mut self.lesson else { return };
        let (page, motion) =
            (lesson.script.at(place), if place > lesson.place { Motion::Onwards } else { Motion::Hold(1.0) });
        (lesson.asking, self.zoom, self.sheet, self.playback.tour) = (None, Default::default(), None, None);
        self.request(Request::new(motion, |_, _| Ok(page)).in_series("page"));
    }

    fn start_again(&mut self) {
        if let Some(lesson) = &mut self.lesson {
            lesson.guesses.fill(None);
            lesson.achieved.fill(false);
        }
        self.turn_to(0);
    }

    /// Asks the next step's question if it has one, and otherwise reveals the step.
    pub fn next_page(&mut self) {
        let Some(lesson) = &mut self.lesson else { return };
        let (next, slides) = (lesson.place + 1, lesson.next_ask().map(|ask| ask.choices.is_empty()));
        match (slides, lesson.asking) {
            _ if next > lesson.script.steps.len() => return,
            (Some(_), None) if lesson.guesses[next].is_none() => {
                // The question is about the lesson's own state, not the reader's experiment.
                self.turn_to(next - 1);
                self.lesson.iter_mut().for_each(|lesson| lesson.asking = Some(50.0));
                return;
            }
            (Some(true), Some(guess)) => lesson.guesses[next] = Some(guess),
            _ => {}
        }
        self.turn_to(next);
    }

    pub fn previous_page(&mut self) {
        if let Some(place) =
            self.lesson.as_ref().map(|lesson| lesson.place.saturating_sub(lesson.asking.is_none().into()))
        {
            self.turn_to(place);
        }
    }

    pub fn present(&mut self, on: bool) {
        self.lesson.iter_mut().for_each(|lesson| lesson.presenting = on);
        self.host.set_fullscreen(on);
        self.focus_next = Some(if on { ".scope" } else { ".lesson .main" });
    }

    pub fn lesson_bar(&self, lesson: &Lesson, shown: &Shown) -> Html {
        let (script, count) = (lesson.script.script(lesson.place), lesson.script.steps.len());
        let simulation = &lesson.page.simulation;
        let words = match lesson.next_ask().zip(lesson.asking) {
            Some((ask, guess)) => vec![Some(self.question(ask, guess, simulation))],
            None => vec![
                script.ask.as_ref().and_then(|ask| self.verdict(ask, lesson.guesses[lesson.place], simulation)),
                script.caption.as_ref().map(|caption| tag("p", "caption", self.caption(caption, simulation))),
                lesson.task().map(|task| self.task(task, lesson.achieved[lesson.place], shown)),
            ],
        };
        let next = match lesson.asking {
            Some(_) if lesson.next_ask().is_some_and(|ask| !ask.choices.is_empty()) => {
                self.button("Skip", press(Figure::next_page))
            }
            Some(_) => self.button("Reveal", press(Figure::next_page)),
            None if lesson.place < count => self.button("Next", press(Figure::next_page)),
            None if self.controls.has(Control::Full) => self.button(
                "More lessons",
                press(|figure| {
                    figure.present(false);
                    figure.open_course();
                }),
            ),
            None => self.button("Start again", press(Figure::start_again)),
        };
        let (place, presenting) = (lesson.place, lesson.presenting);
        let title = lesson.script.title.as_ref().map_or(String::new(), |title| format!("{title} · "));
        let head = vec![
            Some(text("span", "", &format!("{title}{} of {}", place + 1, count + 1))),
            lesson.has_strayed(shown).then(|| {
                self.button("Return to the lesson", press(move |figure| figure.turn_to(place)))
                    .class("plain return")
                    .html()
            }),
            (shown.simulation.change().is_some()).then(|| self.replay_button()),
            self.button(
                if presenting { "Stop presenting" } else { "Present" },
                press(move |figure| figure.present(!presenting)),
            )
            .class("plain")
            .some(),
        ];
        let buttons = vec![
            self.button("Back", press(Figure::previous_page)).enabled(place > 0 || lesson.asking.is_some()).some(),
            next.class(if lesson.asking.is_some() && lesson.next_ask().is_some_and(|ask| !ask.choices.is_empty()) {
                "main skip"
            } else {
                "main"
            })
            .some(),
        ];
        html! {
            <section class="lesson" aria-label="Lesson" ~style={format!("--done:{}", percent((place + 1) as f64 / (count + 1) as f64))}>
                {group("head", head)}
                <div class="says" aria-live="polite" tabindex="0">{for words.into_iter().flatten()}</div>
                {group("turn", buttons)}
            </section>
        }
    }

    fn replay_button(&self) -> Html {
        let playing = self.playback.is_playing();
        let action =
            press(
                move |figure| {
                    if playing || figure.playback.paused { figure.toggle_play() } else { figure.playback.start() }
                },
            );
        self.button(
            if playing {
                "Pause"
            } else if self.playback.paused {
                "Play"
            } else {
                "Replay"
            },
            action,
        )
        .class("plain")
        .html()
    }

    /// Text with its placeholders filled, and servers in their colours.
    pub fn caption(&self, caption: &str, simulation: &Simulation) -> Html {
        let piece = |piece: &Piece| match piece {
            Piece::Words(words) => (*words).to_owned().into(),
            Piece::Figure(Some(Reading::Server(seat, name))) => self.badge(*seat, name),
            figure => text("b", "", &figure.text()),
        };
        html! { <span dir="auto">{for caption::fill(caption, simulation).iter().map(piece)}</span> }
    }

    fn question(&self, ask: &Ask, guess: f64, simulation: &Simulation) -> Html {
        let slide = enter(|figure, guess| {
            figure.lesson.iter_mut().for_each(|lesson| lesson.asking = typed_number(&guess).as_f64())
        });
        let choice = |(index, choice): (usize, &crate::simulation::script::Choice)| {
            let choose = press(move |figure| {
                figure.lesson.iter_mut().for_each(|lesson| lesson.guesses[lesson.place + 1] = Some(index as f64));
                figure.focus_next = Some(".lesson .main");
                figure.next_page();
            });
            let badge = simulation.after.state.find(&choice.text).map(|server| self.badge(server.seat, &server.name));
            self.button(&choice.text, choose).content(badge.unwrap_or_else(|_| choice.text.to_string().into())).some()
        };
        let shown = format!("{}%", guess as u32);
        let answers = match ask.choices.is_empty() {
            true => vec![
                Some(self.input("Your guess", &(guess as u32).to_string(), slide).slider(100, "1", shown.clone())),
                Some(text("b", "", &shown)),
            ],
            false => ask.choices.iter().enumerate().map(choice).collect(),
        };
        group(
            "ask",
            vec![Some(tag("p", "caption", self.caption(&ask.question, simulation))), Some(group("row", answers))],
        )
    }

    /// The guess beside the computed result.
    fn verdict(&self, ask: &Ask, guess: Option<f64>, simulation: &Simulation) -> Option<Html> {
        let reading = ask.measure.as_ref().and_then(|measure| measure.read(simulation));
        let right = ask.right_choice(simulation);
        let name = |choice: usize| ask.choices.get(choice).map(|choice| choice.text.to_string());
        let (guessed, result, close) = match &reading {
            Some(reading) if ask.choices.is_empty() => {
                (format!("{}%", guess? as u32), Some(reading.text()), (reading.number()? - guess?).abs() <= 5.0)
            }
            _ => {
                let figure = reading
                    .as_ref()
                    .filter(|it| it.number().is_some())
                    .map_or(String::new(), |it| format!(" ({})", it.text()));
                (
                    name(guess? as usize)?,
                    right.and_then(name).map(|right| right + &figure),
                    right == Some(guess? as usize),
                )
            }
        };
        let parts = vec![
            Some(html! { <span>{"Your guess: "}{text("b", "", &guessed)}</span> }),
            result.map(|result| html! { <span>{" Result: "}{text("b", "", &result)}</span> }),
        ];
        Some(group(if close { "verdict right" } else { "verdict" }, parts))
    }

    fn task(&self, task: &Task, achieved: bool, shown: &Shown) -> Html {
        let now =
            task.measure.read(&shown.simulation).map_or(String::new(), |reading| format!(" Now: {}", reading.text()));
        let parts = [
            text("b", "", if achieved { "Done: " } else { "Try it: " }),
            self.caption(&task.goal, &shown.simulation),
            text("span", "hint", &now),
        ];
        tag("p", if achieved { "task done" } else { "task" }, parts.into_iter().collect())
    }
}
