//! The lesson's bar: a sentence or two, a question or a task, and the buttons that turn its pages.

use super::widgets::{enter, group, press, tag, text, typed_number};
use crate::Simulation;
use crate::simulation::caption::{self, Piece};
use crate::simulation::measure::Reading;
use crate::simulation::script::{Ask, Choice, Task};
use crate::web::controls::Control;
use crate::web::figure::Figure;
use crate::web::lesson::Lesson;
use crate::web::shown::Shown;
use crate::words::percent;
use yew::prelude::*;

impl Figure {
    pub fn lesson_bar(&self, lesson: &Lesson, shown: &Shown) -> Html {
        let (script, count) = (lesson.script.script(lesson.place), lesson.script.steps.len());
        let simulation = &lesson.page.simulation;
        let asked = lesson.next_ask().filter(|_| lesson.asking);
        let words = match asked {
            Some(ask) => vec![Some(self.question(ask, lesson.guesses[lesson.place + 1], simulation))],
            None => vec![
                script.ask.as_ref().map(|ask| self.verdict(ask, lesson.guesses[lesson.place], simulation)),
                script.caption.as_ref().map(|caption| tag("p", "caption", self.caption(caption, simulation))),
                lesson.task().map(|task| self.task(task, lesson.achieved[lesson.place], shown)),
            ],
        };
        let (skips, is_over, full) = (
            asked.is_some_and(|ask| !ask.choices.is_empty() && lesson.guesses[lesson.place + 1].is_none()),
            lesson.place == count,
            self.controls.has(Control::Full),
        );
        let leave = press(|figure| {
            figure.present(false);
            figure.open_course();
            figure.focus_next = Some(".card");
        });
        let next = match () {
            () if skips => self.button("Skip", press(Figure::next_page)),
            () if asked.is_some() => self.button("Reveal", press(Figure::next_page)),
            () if !is_over => self.button("Next", press(Figure::next_page)),
            () if lesson.sequel.is_some() => self.button("Next lesson", press(Figure::next_page)),
            () if full => self.button("More lessons", leave),
            () => self.button("Start again", press(Figure::start_again)),
        };
        let plays = full || self.controls.has(Control::Replay) || self.controls.has(Control::Timeline);
        let (place, presenting) = (lesson.place, lesson.presenting);
        let title = lesson.script.title.as_ref().map_or(String::new(), |title| format!("{title} · "));
        let head = vec![
            Some(text("span", "", &format!("{title}{} of {}", place + 1, count + 1))),
            lesson.has_strayed(shown).then(|| {
                self.button("Return to the lesson", press(move |figure| figure.turn_to(place, false)))
                    .class("plain return")
                    .html()
            }),
            (place > 0 && (full || !is_over))
                .then(|| self.button("Start again", press(Figure::start_again)).class("plain").html()),
            (plays && shown.simulation.change().is_some()).then(|| self.replay_button()),
            self.button(
                if presenting { "Stop presenting" } else { "Present" },
                press(move |figure| figure.present(!presenting)),
            )
            .class("plain present")
            .some()
            .filter(|_| plays),
        ];
        let buttons = vec![
            self.button("Back", press(Figure::previous_page)).enabled(place > 0 || lesson.asking).some(),
            next.class(if skips { "main skip" } else { "main" }).some(),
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

    fn question(&self, ask: &Ask, guess: Option<f64>, simulation: &Simulation) -> Html {
        let slide = enter(|figure, guess| figure.guess(typed_number(&guess).as_f64()));
        let choice = |(index, choice): (usize, &Choice)| {
            let choose = press(move |figure| {
                figure.guess(Some(index as f64));
                figure.next_page();
            });
            let badge = simulation.after.state.find(&choice.text).map(|server| self.badge(server.seat, &server.name));
            self.button(&choice.text, choose)
                .content(badge.unwrap_or_else(|_| choice.text.to_string().into()))
                .class(if guess == Some(index as f64) { "chosen" } else { "" })
                .some()
        };
        let shown = guess.map_or("no guess yet".into(), |guess| format!("{}%", guess as u32));
        let answers = match ask.choices.is_empty() {
            true => vec![
                Some(self.input("Your guess", &(guess.unwrap_or(50.0) as u32).to_string(), slide).slider(
                    100,
                    "1",
                    shown.clone(),
                )),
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
    fn verdict(&self, ask: &Ask, guess: Option<f64>, simulation: &Simulation) -> Html {
        let reading = ask.measure.as_ref().and_then(|measure| measure.read(simulation));
        let right = ask.right_choice(simulation);
        let name = |choice: usize| ask.choices.get(choice).map(|choice| choice.text.to_string());
        let (guessed, result, close) = match &reading {
            Some(reading) if ask.choices.is_empty() => {
                let close = guess.zip(reading.number()).is_some_and(|(guess, number)| (number - guess).abs() <= 5.0);
                (guess.map(|guess| format!("{}%", guess as u32)), Some(reading.text()), close)
            }
            _ => {
                let figure = reading
                    .as_ref()
                    .filter(|it| it.number().is_some())
                    .map_or(String::new(), |it| format!(" ({})", it.text()));
                let guess = guess.map(|guess| guess as usize);
                (
                    guess.and_then(name),
                    right.and_then(name).map(|right| right + &figure),
                    guess.is_some() && guess == right,
                )
            }
        };
        let parts = vec![
            guessed.map(|guessed| html! { <span>{"Your guess: "}{text("b", "", &guessed)}</span> }),
            result.map(|result| html! { <span>{" Result: "}{text("b", "", &result)}</span> }),
        ];
        group(if close { "verdict right" } else { "verdict" }, parts)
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
