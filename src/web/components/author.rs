//! Writing a lesson: act in the playground, then put words to the timeline's steps.

use super::Sheet;
use super::widgets::{enter, group, press, tag, text};
use crate::error::fail;
use crate::scene::step_words::label;
use crate::simulation::look::View;
use crate::simulation::script::Ask;
use crate::web::figure::Figure;
use crate::web::requests::{Motion, Request};
use crate::web::shown::Shown;
use crate::{Result, Scenario, Step, json};
use serde_json::Value;
use std::rc::Rc;
use yew::prelude::*;

const PLACEHOLDERS: &str = "{moved}, {ideal}, {imbalance}, {fullest}, {server:A} and {owner:some-key} in a caption are filled from the simulation.";

/// An ask's choices, one a line, with a star before the right one.
fn choice_lines(ask: &Ask) -> String {
    let line = |(index, choice): (usize, &crate::simulation::script::Choice)| {
        format!("{}{}", if ask.answer == Some(index) { "*" } else { "" }, choice.text)
    };
    ask.choices.iter().enumerate().map(line).collect::<Vec<_>>().join("\n")
}

fn with_question(step: &Step, question: &str) -> Result<Step> {
    let ask = match step.to_json().remove("ask") {
        _ if question.is_empty() => Value::Null,
        Some(Value::Object(mut ask)) => {
            json::put(&mut ask, "question", question.into());
            ask.into()
        }
        _ => question.into(),
    };
    step.with("ask", ask)
}

/// A computed question keeps its measure, and a choice its bound, even if it is reworded in place.
fn with_choices(step: &Step, text: &str) -> Result<Step> {
    let Some(old) = &step.script.ask else { fail!("choices need a question, so write that first") };
    let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let choice = |(index, line): (usize, &&str)| {
        let text = Value::from(line.trim_start_matches(['*', '＊']).trim_start());
        let in_place = old.choices.get(index).filter(|_| lines.len() == old.choices.len());
        match old.choices.iter().find(|choice| text == *choice.text).or(in_place).and_then(|choice| choice.below) {
            Some(below) => json::of([("text", text), ("below", json::number(below))]),
            None => text,
        }
    };
    let measure = step.to_json().get("ask").and_then(|ask| ask.get("measure")).filter(|_| !lines.is_empty()).cloned();
    let fields = [
        ("question", (*old.question).into()),
        ("measure", measure.into()),
        ("choices", lines.iter().enumerate().map(choice).collect()),
        ("answer", lines.iter().position(|line| line.starts_with(['*', '＊'])).into()),
    ];
    step.with("ask", fields.into_iter().filter(|field: &(&str, Value)| !field.1.is_null()).collect())
}

impl Figure {
    pub fn start_authoring(&mut self) {
        let lesson = self.lesson.take().map(|lesson| lesson.as_opened());
        self.authoring = true;
        self.request(Request::new(Motion::Keep, |_, scenario| match lesson {
            Some(lesson) => Ok(lesson),
            None if scenario.look().view() == View::Lessons => scenario.deciding("view", "both".into()),
            None => Ok(scenario.clone()),
        }));
        self.open_sheet(Sheet::Author);
    }

    fn stop_authoring(&mut self) {
        (self.authoring, self.sheet) = (false, None);
        self.focus_next = Some(".lesson .main, .toolbar button");
        self.request(Request::new(Motion::Keep, |_, scenario| {
            Ok(if scenario.is_lesson() { scenario.at(0) } else { scenario.clone() })
        }));
    }

    /// The buttons that stay in the timeline while a lesson is being written.
    pub fn author_buttons(&self) -> Html {
        group(
            "row",
            vec![
                self.sheet_button("Captions", Sheet::Author).some(),
                self.button("Finish", press(Figure::stop_authoring)).some(),
            ],
        )
    }

    pub fn author(&self, shown: &Shown) -> Html {
        let scenario = shown.scenario();
        let field = |label: &str, name: &'static str, value: &Option<Rc<str>>| {
            let set = enter(move |figure, text| {
                figure.request(Request::new(Motion::Keep, move |_, it| it.with(&json::one(name, text.into()), &[])))
            });
            self.input(label, value.as_deref().unwrap_or(""), set).class("tall")
        };
        // Steps that say something are pages, and would be lost.
        let can_fold = scenario.at > 0 && scenario.past().iter().all(|step| step.script.is_empty());
        let fold = press(|figure| {
            let start = figure.shown.as_ref().map(|shown| shown.simulation.as_start());
            start.into_iter().for_each(|start| figure.request(Request::new(Motion::Hold(1.0), |_, _| start)));
        });
        let note = press(|figure| figure.step("caption", "Say something here.".into()));
        let parts = vec![
            Some(text(
                "p",
                "hint",
                "Act in the playground: each change, and each tab you pick, becomes a step after the one on show.",
            )),
            Some(field("Title", "title", &scenario.title).line()),
            Some(field("Opening caption", "caption", &scenario.opening.caption).lines("2")),
            Some(tag(
                "ol",
                "stack steps",
                (0..scenario.steps.len()).map(|index| self.step_editor(shown, index)).collect(),
            )),
            Some(text("p", "hint", PLACEHOLDERS)),
            Some(group(
                "row",
                vec![
                    self.button("Add a step that only talks", note).some(),
                    self.button("Start from here", fold).enabled(can_fold).some(),
                    self.button("Finish and play", press(Figure::stop_authoring)).class("main").some(),
                ],
            )),
        ];
        group("stack", parts)
    }

    /// Only the step on show opens for editing, so its caption can be read against its picture.
    fn step_editor(&self, shown: &Shown, index: usize) -> Html {
        let (scenario, number) = (shown.scenario(), index + 1);
        let (step, is_open) = (&scenario.steps[index], scenario.at == number);
        let rearranging = |symbol: &str, name: &str, enabled: bool, edit: fn(&mut Scenario, usize)| {
            let action = press(move |figure| {
                figure.focus_next = Some(".steps [aria-pressed=true], .sheet");
                figure.request(Request::new(Motion::Hold(1.0), move |_, scenario| {
                    let mut next = scenario.clone();
                    (next.steps.len() == scenario.steps.len().max(number)).then(|| edit(&mut next, index));
                    Ok(next.at(next.at))
                }));
            });
            self.button(symbol, action)
                .class("plain")
                .named(name.replace('#', &number.to_string()))
                .enabled(enabled)
                .some()
        };
        let head = vec![
            self.button(
                &format!("{number}. {}", label(step)),
                press(move |figure| figure.seek(number, Motion::Forwards)),
            )
            .class("tab")
            .pressed(is_open)
            .some(),
            rearranging("↑", "Move step # earlier", index > 0, |it, index| it.swap_steps(index, index - 1)),
            rearranging("↓", "Move step # later", number < scenario.steps.len(), |it, index| {
                it.swap_steps(index, index + 1)
            }),
            rearranging("×", "Delete step #", true, |it, index| {
                it.steps.remove(index);
                it.at -= usize::from(it.at > index);
            }),
        ];
        let field = |label: &str, value: &str, edit: fn(&Step, &str) -> Result<Step>| {
            let set = enter(move |figure, text| {
                figure.request(Request::new(Motion::Keep, move |_, scenario| {
                    let mut next = scenario.clone();
                    if let Some(step) = next.steps.get_mut(index) {
                        *step = Rc::new(edit(step, &text)?);
                    }
                    Ok(next)
                }));
            });
            self.input(label, value, set).class("tall")
        };
        let (caption, ask) = (step.script.caption.as_deref().unwrap_or(""), step.script.ask.as_ref());
        let parts = vec![
            Some(group("row", head)),
            is_open.then(|| {
                field("Caption", caption, |step, text| {
                    step.with("caption", Some(text).filter(|text| !text.is_empty()).into())
                })
                .lines("3")
            }),
            Some(if is_open {
                tag("p", "hint", self.caption(caption, &shown.simulation))
            } else {
                text("p", "hint clip", caption)
            }),
            is_open.then(|| field("Question to ask first", ask.map_or("", |ask| &ask.question), with_question).line()),
            is_open.then(|| {
                field(
                    "Choices, one a line, * before the right one (or none, to guess the share moved)",
                    &ask.map(choice_lines).unwrap_or_default(),
                    with_choices,
                )
                .lines("3")
            }),
        ];
        tag("li", "", group("stack", parts))
    }
}
