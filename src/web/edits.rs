//! The changes that controls make to the scenario, each as a request.

use super::figure::Figure;
use super::requests::{Motion, Request};
use crate::simulation::limits;
use crate::{FULL, Result, Scenario, Step, json};
use serde_json::Value;

/// An author's step goes in before those that are ahead. Anyone else's takes their place.
pub fn extended(scenario: &Scenario, step: Step, is_authoring: bool) -> Result<Scenario> {
    let mut next = scenario.then(step)?;
    if FULL && is_authoring {
        next.steps.extend_from_slice(&scenario.steps[scenario.at..]);
        limits::check(next.steps.len() as u64, limits::STEPS, "steps")?;
    }
    Ok(next)
}

impl Figure {
    /// `scenario` with one more step. An author's later steps are kept; anyone else forks the timeline.
    pub fn extended(&self, scenario: &Scenario, step: Step) -> Result<Scenario> {
        extended(scenario, step, self.authoring)
    }

    /// Takes a step, given as its one field.
    pub fn step(&mut self, action: &str, value: Value) {
        self.playback.tour = None;
        self.request(Request::stepping(Step::read(&json::one(action, value), &[])));
    }

    pub fn add_server(&mut self) {
        self.playback.tour = None;
        self.request(Request::new(Motion::Play, |figure, scenario| {
            let name = figure.shown.as_ref().map(|shown| shown.simulation.next_name());
            figure.extended(scenario, Step::read(&json::one("add", name.into()), &[])?)
        }));
    }

    /// Takes a step that the rest of the same drag replaces, so that one drag is one step.
    pub fn drag(&mut self, step: Value) {
        let from = self.dragged_from.take().or_else(|| self.shown.as_ref().map(|shown| shown.scenario().clone()));
        self.dragged_from.clone_from(&from);
        let edit = move |figure: &Figure, scenario: &Scenario| {
            figure.extended(from.as_deref().unwrap_or(scenario), Step::read(&step, &[])?)
        };
        self.request(Request::new(Motion::Hold(1.0), edit).in_series("drag"));
    }

    /// Goes so many steps along the timeline.
    pub fn walk(&mut self, steps: isize) {
        self.request(Request::new(Motion::Forwards, move |_, scenario| {
            Ok(scenario.at(scenario.at.saturating_add_signed(steps)))
        }));
    }

    /// Undo and Redo, which stop a tour.
    pub fn step_through(&mut self, steps: isize) {
        self.playback.tour = None;
        self.walk(steps);
    }

    pub fn seek(&mut self, at: usize, motion: Motion) {
        self.request(Request::new(motion, move |_, scenario| Ok(scenario.at(at))).in_series("seek"));
    }

    /// Changes what is looked at, without adding a step.
    pub fn look(&mut self, field: &'static str, value: Value) {
        let motion = if matches!(field, "trace" | "highlight") { Motion::Keep } else { Motion::Play };
        self.request(Request::new(motion, move |_, scenario| scenario.deciding(field, value)).in_series(field));
    }
}
