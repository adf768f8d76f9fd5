//! The clock of the change on show, and playing on through the steps.

use super::figure::Figure;
use super::requests::{Motion, Request};
use crate::FULL;
use crate::scene::motion::SECONDS;

/// How long a tour rests on each step, in seconds.
const DWELL: f32 = 1.4;
/// Milliseconds between renders of a job's progress. One in each frame would take as long as the job itself.
const PROGRESS_EVERY: f64 = 125.0;

pub struct Playback {
    /// From 0 to 1 through the latest change.
    pub time: f32,
    pub paused: bool,
    pub speed: f32,
    /// How long the change takes at normal speed.
    pub seconds: f32,
    /// While playing on through the steps, how long this one has been at rest.
    pub tour: Option<f32>,
    /// The reader prefers no animation.
    pub reduced: bool,
    pub visible: bool,
    last_frame: Option<f64>,
}

impl Default for Playback {
    fn default() -> Playback {
        Playback {
            time: 1.0,
            paused: false,
            speed: 1.0,
            seconds: SECONDS,
            tour: None,
            reduced: false,
            visible: true,
            last_frame: None,
        }
    }
}

impl Playback {
    pub fn start(&mut self) {
        // A little way in, so that the very first frame already shows the change.
        self.time = if self.reduced || !self.visible { 1.0 } else { 0.02 };
        (self.paused, self.last_frame) = (false, None);
    }

    pub fn hold(&mut self, time: f32) {
        (self.time, self.paused, self.tour) = (time, time < 1.0, None);
    }

    pub fn is_playing(&self) -> bool {
        !self.paused && (self.time < 1.0 || self.tour.is_some())
    }

    pub fn wants_frames(&self) -> bool {
        self.visible && self.is_playing()
    }

    /// Whether a change is being animated at this moment.
    pub fn is_midway(&self) -> bool {
        self.time < 1.0 && self.wants_frames()
    }

    /// Moves on to the frame at `now`, in milliseconds. Returns whether the tour is due to take its next step.
    pub fn advance(&mut self, now: f64) -> bool {
        // After a stall the animation carries on from where it was.
        let seconds = (self.last_frame.map_or(16.0, |last| (now - last).min(100.0)) / 1000.0) as f32 * self.speed;
        self.last_frame = self.wants_frames().then_some(now);
        match &mut self.tour {
            _ if self.last_frame.is_none() => {}
            Some(rested) if self.time >= 1.0 => *rested += seconds,
            _ => self.time = (self.time + seconds / self.seconds).min(1.0),
        }
        self.tour.as_mut().filter(|rested| **rested >= DWELL).map(|rested| *rested = 0.0).is_some()
    }
}

impl Figure {
    /// Plays the steps that are ahead or, if there are none, all of them.
    pub fn begin_tour(&mut self) {
        if !self.playback.reduced && !self.opened.steps.is_empty() {
            if self.opened.at == self.opened.steps.len() {
                self.queue.push_front(Request::new(Motion::Forwards, |_, scenario| Ok(scenario.at(0))));
            }
            self.playback.tour = Some(0.6);
        }
    }

    /// What the one Play button does: pause, carry on, play the steps ahead, or play the last change again.
    pub fn toggle_play(&mut self) {
        let ahead = self.shown.as_ref().is_some_and(|shown| shown.scenario().has_future());
        if self.playback.is_playing() {
            self.playback.paused = true;
        } else if self.playback.time < 1.0 || self.playback.tour.is_some() {
            self.playback.paused = false;
        } else if ahead {
            self.playback.tour = Some(0.0);
            self.walk(1);
        } else {
            self.playback.start();
        }
    }

    /// One frame of the clock.
    pub fn tick(&mut self, now: f64) {
        if self.haste.skips_frame() {
            return self.quiet = true;
        }
        let before = self.playback.time;
        self.has_outcome = false;
        let ahead = self.shown.as_ref().is_some_and(|shown| shown.scenario().has_future());
        let due = self.playback.advance(now);
        let ended =
            !ahead && self.playback.time >= 1.0 && self.running.is_none() && self.playback.tour.take().is_some();
        if due && ahead && self.running.is_none() {
            self.walk(1);
        } else {
            self.work();
        }
        self.haste.end_frame();
        let has_news = std::mem::take(&mut self.study.has_news);
        self.only_time_passed = !(self.has_outcome || due || FULL && (has_news || self.pictures.is_unfinished.get()));
        let shows_progress = self.is_busy() && now > self.progress_shown + PROGRESS_EVERY;
        if shows_progress {
            self.progress_shown = now;
        }
        self.quiet = self.only_time_passed && !ended && !shows_progress && before == self.playback.time;
        if self.quiet && self.must_catch_up() {
            self.paint(false);
        }
    }
}
