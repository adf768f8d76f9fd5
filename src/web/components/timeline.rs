//! The timeline: every step can be played, paused, scrubbed and skipped.

use super::widgets::{enter, group, press, tag, text};
use crate::scene::step_words::{event, label};
use crate::web::controls::Control;
use crate::web::figure::Figure;
use crate::web::requests::{Motion, Request};
use crate::web::shown::Shown;
use crate::words::{fixed, percent, plain};
use yew::prelude::*;

/// The least room for a step's label, in pixels.
const LABEL_WIDTH: f32 = 96.0;

impl Figure {
    pub fn timeline(&self, shown: &Shown) -> Html {
        let scenario = shown.scenario();
        let authoring = (crate::FULL && self.authoring).then(|| self.author_buttons());
        if scenario.steps.is_empty() {
            let invitation = (self.controls.has(Control::Full) && !self.authoring).then(|| {
                self.button("New to this? Take the short lessons", press(|figure| figure.open_course()))
                    .class("plain onward")
                    .html()
            });
            return group(
                "timeline empty",
                vec![
                    Some(text("span", "", "Each change becomes a step here, to undo, scrub and replay.")),
                    invitation,
                    authoring,
                ],
            );
        }
        let speed = enter(|figure, speed| {
            figure.playback.speed = super::widgets::typed_number(&speed).as_f64().unwrap_or(1.0) as f32
        });
        let reset = press(|figure| {
            figure.playback.hold(1.0);
            (figure.zoom, figure.last_system) = Default::default();
            figure.focus_next = Some(".toolbar button");
            figure.request(Request::new(Motion::Hold(1.0), |figure, _| Ok((*figure.opened).clone())));
        });
        let speeds = [("0.25", "¼×"), ("0.5", "½×"), ("1", "1×"), ("2", "2×"), ("4", "4×")];
        let parts = vec![
            Some(self.play_button(shown)),
            self.button("Redo", press(|figure| figure.step_through(1))).enabled(scenario.has_future()).some(),
            Some(self.scrubber(shown)),
            Some(self.input("Speed", &plain(self.playback.speed.into()), speed).class("bare").menu(&speeds)),
            authoring.or_else(|| self.button("Reset", reset).some()),
        ];
        group("timeline", parts)
    }

    pub fn play_button(&self, shown: &Shown) -> Html {
        let (playback, scenario) = (&self.playback, shown.scenario());
        let ahead = playback.time < 1.0 || playback.tour.is_some() || scenario.has_future();
        let (name, class) = match () {
            () if playback.is_playing() => ("Pause", "play pause"),
            () if ahead => ("Play", "play"),
            () => ("Replay", "play"),
        };
        self.button(name, press(Figure::toggle_play)).class(class).html()
    }

    fn scrubber(&self, shown: &Shown) -> Html {
        let scenario = shown.scenario();
        let (count, current) = (scenario.steps.len(), scenario.past().last());
        let place = scenario.at as f32
            - if current.is_some_and(|step| step.is_change()) { 1.0 - self.playback.time } else { 0.0 };
        let scrub = enter(|figure, place| {
            let place = super::widgets::typed_number(&place).as_f64().unwrap_or(0.0);
            let at = place.ceil() as usize;
            let changes = figure
                .shown
                .as_ref()
                .and_then(|shown| Some(shown.scenario().steps.get(at.checked_sub(1)?)?.is_change()));
            figure.seek(at, Motion::Hold(if changes == Some(true) { (place + 1.0 - at as f64) as f32 } else { 1.0 }));
        });
        let spoken =
            current.map_or("The start".into(), |step| format!("Step {} of {count}: {}", scenario.at, event(step)));
        let slider = self.input("Timeline", &fixed(place.into(), 2), scrub).class("bare").slider(count, "0.01", spoken);
        // Where steps crowd, only every so many is marked, and always the one on show.
        let stride =
            (count as f32 * LABEL_WIDTH / self.pictures.size("steps").width.max(LABEL_WIDTH)).ceil().max(1.0) as usize;
        let marked = (0..=count)
            .filter(|&at| at == scenario.at || at.is_multiple_of(stride) && at.abs_diff(scenario.at) >= stride);
        let marks = marked.map(|at| {
            let step = at.checked_sub(1).map(|index| &scenario.steps[index]);
            let idle = step.is_some_and(|step| !step.applies(&shown.simulation.after.state.settings));
            let class = classes!((at <= scenario.at).then_some("past"), (at == scenario.at).then_some("now"), idle.then_some("idle"));
            html! { <li {class} ~style={format!("left:{}", percent(at as f64 / count as f64))}>{text("bdi", "", &step.map_or("Start".into(), |step| label(step)))}</li> }
        });
        let done = format!("--done:{}", percent(f64::from(place) / count as f64));
        tag(
            "div",
            "scrub",
            html! { <><ol data-picture="steps" aria-hidden="true" ~style={done}>{for marks}</ol>{slider}</> },
        )
    }
}
