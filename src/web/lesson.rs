//! Where a reader is in a lesson, and how its pages turn. The reader can leave the script, and return.

use super::controls::{Control, Controls};
use super::figure::Figure;
use super::host::now;
use super::hurry::Hurry;
use super::requests::{Motion, Request};
use super::shown::Shown;
use crate::Scenario;
use crate::simulation::catalogue::LESSONS;
use crate::simulation::script::{Ask, Task};
use std::rc::Rc;

pub struct Lesson {
    /// The lesson as it was opened.
    pub script: Rc<Scenario>,
    /// How many of its steps have happened.
    pub place: usize,
    /// The state at that place, which captions speak of whatever the reader does next.
    pub page: Rc<Shown>,
    /// Whether the next step's question is on show.
    pub asking: bool,
    /// Whether it will be, on the page that is being turned to.
    arriving: Option<bool>,
    /// For each place, the percentage or the choice that was guessed.
    pub guesses: Vec<Option<f64>>,
    pub achieved: Vec<bool>,
    pub presenting: bool,
    /// The lesson that follows, if this is one of the course's and the playground is here to play it.
    pub sequel: Option<Scenario>,
}

/// Where a lesson's progress is kept, as `place/steps`.
pub fn progress_key(lesson: &Scenario) -> Option<String> {
    lesson.title.as_ref().map(|title| format!("lesson:{title}"))
}

impl Lesson {
    fn new(shown: &Rc<Shown>, presenting: bool, controls: Controls) -> Lesson {
        let (script, places) = (shown.scenario().clone(), shown.scenario().steps.len() + 1);
        let mut course =
            LESSONS.iter().filter(|_| controls.has(Control::Full)).filter_map(|text| Scenario::parse(text).ok());
        // A rewritten lesson keeps its title, and must not be left by one press too many.
        let is_this = |it: &Scenario| it.title == script.title && it.to_json() == script.at(0).to_json();
        Lesson {
            sequel: course.find(is_this).and(course.next()),
            place: script.at,
            script,
            page: shown.clone(),
            asking: false,
            arriving: None,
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

    pub fn next_ask(&self) -> Option<&Ask> {
        self.script.steps.get(self.place)?.script.ask.as_ref()
    }

    pub fn has_strayed(&self, shown: &Shown) -> bool {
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
            self.lesson =
                (scenario.is_lesson() && !self.authoring).then(|| Lesson::new(&shown, presenting, self.controls));
        }
        let Some(lesson) = &mut self.lesson else { return };
        if on_script && (scenario.at != lesson.place || !lesson.has_strayed(&shown)) {
            lesson.asking = lesson.arriving.take().unwrap_or(lesson.asking && scenario.at == lesson.place);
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

    /// Goes to a place or, with `asking`, to the question that follows it.
    pub fn turn_to(&mut self, place: usize, asking: bool) {
        let Some(lesson) = &mut self.lesson else { return };
        let (page, motion) =
            (lesson.script.at(place), if place > lesson.place { Motion::Onwards } else { Motion::Hold(1.0) });
        // A question's controls go with it, as a presenter's do with their task, and would take the focus along.
        if lesson.asking || lesson.presenting && lesson.task().is_some() {
            self.focus_next = Some(if lesson.presenting { ".scope" } else { ".lesson .main" });
        }
        self.last_system = None;
        (lesson.arriving, self.zoom, self.sheet, self.playback.tour) = (Some(asking), Default::default(), None, None);
        self.request(Request::new(motion, |_, _| Ok(page)).in_series("page"));
    }

    pub fn start_again(&mut self) {
        if let Some(lesson) = &mut self.lesson {
            lesson.guesses.fill(None);
            lesson.achieved.fill(false);
        }
        self.focus_next = Some(".lesson .main");
        self.turn_to(0, false);
    }

    /// A question is a page of its own, before its step. Past the last page is the next lesson.
    pub fn next_page(&mut self) {
        let Some(lesson) = &self.lesson else { return };
        if lesson.place == lesson.script.steps.len() {
            return lesson.sequel.clone().into_iter().for_each(|next| self.request(Request::replacing(Ok(next))));
        }
        // The question is about the lesson's own state, so it too is turned to, past any experiment of the reader's.
        let asks = !lesson.asking && lesson.next_ask().is_some();
        self.turn_to(lesson.place + usize::from(!asks), asks);
    }

    pub fn previous_page(&mut self) {
        let Some(lesson) = &self.lesson else { return };
        let was_asked = !lesson.asking && lesson.script.script(lesson.place).ask.is_some();
        self.turn_to(lesson.place.saturating_sub((!lesson.asking).into()), was_asked);
    }

    /// Answers the question on show with a percentage, or with the position of a choice.
    pub fn guess(&mut self, guess: Option<f64>) {
        let Some(lesson) = self.lesson.as_mut().filter(|lesson| lesson.asking) else { return };
        let choices = lesson.next_ask().map_or(0, |ask| ask.choices.len());
        if choices == 0 || guess < Some(choices as f64) {
            lesson.guesses[lesson.place + 1] = guess;
        }
    }

    /// A digit picks that choice, or guesses so many tens percent.
    pub fn guess_by_digit(&mut self, digit: u8) {
        let slides = self.lesson.as_ref().and_then(Lesson::next_ask).is_some_and(|ask| ask.choices.is_empty());
        self.guess(Some(f64::from(if slides { digit * 10 } else { digit - 1 })));
    }

    pub fn present(&mut self, on: bool) {
        self.lesson.iter_mut().for_each(|lesson| lesson.presenting = on);
        self.host.set_fullscreen(on);
        self.haste.begin(Hurry::tab(now()));
        self.focus_next = Some(if on { ".scope" } else { ".lesson .main" });
    }
}
