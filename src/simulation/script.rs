//! What a step says to the reader: a caption, a question to answer first, or a task to do.

use super::Simulation;
use super::measure::Measure;
use crate::error::{Result, fail};
use crate::json::{Field, Object};
use crate::words::{listed, quoted};
use std::rc::Rc;

pub const NAMES: [&str; 3] = ["caption", "ask", "task"];

#[derive(Clone, Debug, Default)]
pub struct Script {
    pub caption: Option<Rc<str>>,
    pub ask: Option<Ask>,
    pub task: Option<Task>,
}

/// A prediction, made before its step is revealed. With no choices, the reader guesses a percentage.
#[derive(Clone, Debug)]
pub struct Ask {
    pub question: Rc<str>,
    /// The computed figure that answers it.
    pub measure: Option<Measure>,
    pub choices: Vec<Choice>,
    /// The position of the right choice, for a question that no figure answers.
    pub answer: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Choice {
    pub text: Rc<str>,
    /// The first choice whose bound the figure is below is the right one.
    pub below: Option<f64>,
}

/// Done once a figure is within its bounds.
#[derive(Clone, Debug)]
pub struct Task {
    pub goal: Rc<str>,
    pub measure: Measure,
    pub above: Option<f64>,
    pub below: Option<f64>,
}

impl Script {
    pub(crate) fn read(object: Object) -> Result<Script> {
        if NAMES.iter().all(|name| object.get(name).is_none()) {
            return Ok(Script::default());
        }
        crate::only_in_full!();
        Ok(Script {
            caption: object.text("caption")?,
            ask: object.read("ask", read_ask)?,
            task: object.read("task", read_task)?,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.caption.is_none() && self.ask.is_none() && self.task.is_none()
    }
}

impl Ask {
    /// The position of the right choice, once the step has happened.
    pub fn right_choice(&self, simulation: &Simulation) -> Option<usize> {
        let computed = || {
            let reading = self.measure.as_ref()?.read(simulation)?;
            self.choices.iter().position(|choice| match reading.number() {
                Some(number) => choice.below.is_none_or(|bound| number < bound),
                None => *choice.text == reading.text(),
            })
        };
        self.answer.or_else(computed)
    }
}

impl Task {
    pub fn is_done(&self, simulation: &Simulation) -> bool {
        let within = |number: f64| {
            self.above.is_none_or(|bound| number > bound) && self.below.is_none_or(|bound| number < bound)
        };
        self.measure.read(simulation).and_then(|reading| reading.number()).is_some_and(within)
    }
}

fn read_measure(field: Field) -> Result<Measure> {
    let text = field.text()?;
    let Some(measure) = Measure::parse(text) else {
        fail!("there is no measure {}; use {}", quoted(text), listed(&Measure::names(), "or", usize::MAX));
    };
    Ok(measure)
}

fn read_ask(field: Field) -> Result<Ask> {
    let moved = Measure::parse("moved");
    if let Some(question) = field.value.as_str() {
        return Ok(Ask { question: question.into(), measure: moved, choices: Vec::new(), answer: None });
    }
    let object = field.object(&["question", "measure", "choices", "answer"])?;
    let choices: Vec<Choice> =
        object.read("choices", |choices| choices.list()?.map(read_choice).collect())?.unwrap_or_default();
    let measure = object.read("measure", read_measure)?.or(moved.filter(|_| choices.is_empty()));
    if choices.is_empty() && !measure.as_ref().is_some_and(Measure::is_percentage) {
        fail!("an ask without choices is answered on a slider, so its measure must be a percentage");
    }
    let answer = object.read("answer", |answer| answer.count(0, choices.len().saturating_sub(1)))?;
    Ok(Ask { question: object.need("question")?.text()?.into(), measure, choices, answer })
}

fn read_choice(field: Field) -> Result<Choice> {
    if let Some(text) = field.value.as_str() {
        return Ok(Choice { text: text.into(), below: None });
    }
    let object = Field { name: "a choice", ..field }.object(&["text", "below"])?;
    Ok(Choice { text: object.need("text")?.text()?.into(), below: object.read("below", Field::amount)? })
}

fn read_task(field: Field) -> Result<Task> {
    let object = field.object(&["goal", "measure", "above", "below"])?;
    let (above, below) = (object.read("above", Field::amount)?, object.read("below", Field::amount)?);
    if above.or(below).is_none() {
        fail!("a task needs a bound: \"above\", \"below\" or both");
    }
    Ok(Task {
        goal: object.need("goal")?.text()?.into(),
        measure: read_measure(object.need("measure")?)?,
        above,
        below,
    })
}
