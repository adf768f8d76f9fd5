//! How a figure changes: requests queue up, each becomes a job, and a job that succeeds becomes what is on show. One that
//! fails or is cancelled changes nothing.

use super::components::{Sheet, moves::SEARCH};
use super::controls::Control;
use super::figure::{Figure, Message};
use super::host::now;
use super::hurry::Hurry;
use super::job::Job;
use super::shown::Shown;
use crate::pace::Pace;
use crate::scene::motion::SECONDS;
use crate::simulation::look::View;
use crate::{Error, FULL, Result, Scenario, Step};
use std::pin::Pin;
use std::rc::Rc;

/// How long a job may run in one go, in milliseconds: while something is animated, and while not.
const SLICES: [f64; 2] = [4.0, 13.0];
/// A long job that ends later than this in a slice leaves its result to the next, since showing it is work too.
const LAST_RESULT: f64 = 2.0;

/// What the picture does on arriving.
#[derive(Clone, Copy, PartialEq)]
pub enum Motion {
    /// Plays the latest change from its start.
    Play,
    /// Plays it only if the timeline moved forwards onto it.
    Forwards,
    /// As `Forwards`, for a reader who may be coming from an experiment of their own.
    Onwards,
    Hold(f32),
    Keep,
}

type Edit = Box<dyn FnOnce(&Figure, &Scenario) -> Result<Scenario>>;

/// Takes the edited scenario, and whether a lesson is being written.
type SlowEdit = Box<dyn FnOnce(Scenario, bool, Rc<Pace>) -> Pin<Box<dyn Future<Output = Result<Scenario>>>>>;

pub struct Request {
    edit: Option<Edit>,
    /// The part of the edit that is a long job.
    slow_edit: Option<SlowEdit>,
    pub motion: Motion,
    /// A later request of the same series makes this one pointless.
    pub series: Option<&'static str>,
    /// Whether it opens a new scenario, which Reset then returns to.
    pub opens: bool,
    /// Whether it brings in the user's own data.
    pub imports: bool,
    /// Whether the user is asked first, if it would lose an unsaved import.
    pub guarded: bool,
    /// The number by which JavaScript awaits it.
    pub ticket: Option<u32>,
}

impl Request {
    pub fn new(motion: Motion, edit: impl FnOnce(&Figure, &Scenario) -> Result<Scenario> + 'static) -> Request {
        Request {
            edit: Some(Box::new(edit)),
            slow_edit: None,
            motion,
            series: None,
            opens: false,
            imports: false,
            guarded: false,
            ticket: None,
        }
    }

    pub fn opening(scenario: Result<Scenario>) -> Request {
        Request { opens: true, series: Some("open"), ..Request::new(Motion::Forwards, |_, _| scenario) }
    }

    /// An opening that the user asked for.
    pub fn replacing(scenario: Result<Scenario>) -> Request {
        Request { guarded: scenario.is_ok(), ..Request::opening(scenario) }
    }

    pub fn stepping(step: Result<Step>) -> Request {
        Request::new(Motion::Forwards, |figure, _| figure.extended(figure.scenario_to_step_in()?, step?))
    }

    /// For a step that takes long to read.
    pub fn stepping_slowly(read: impl AsyncFnOnce(&Pace) -> Result<Step> + 'static) -> Request {
        Request::new(Motion::Forwards, |figure, _| figure.scenario_to_step_in().cloned()).then_slowly(
            async |scenario, is_authoring, pace| super::edits::extended(&scenario, read(pace).await?, is_authoring),
        )
    }

    pub fn then_slowly(self, edit: impl AsyncFnOnce(Scenario, bool, &Pace) -> Result<Scenario> + 'static) -> Request {
        let edit: SlowEdit =
            Box::new(|scenario, is_authoring, pace| Box::pin(async move { edit(scenario, is_authoring, &pace).await }));
        Request { slow_edit: Some(edit), ..self }
    }

    /// Changes nothing, and is answered once all before it have been.
    pub fn waiting() -> Request {
        Request { edit: None, ..Request::new(Motion::Keep, |_, scenario| Ok(scenario.clone())) }
    }

    pub fn importing(self) -> Request {
        Request { imports: true, ..self }
    }

    pub fn ticketed(self, ticket: u32) -> Request {
        Request { ticket: Some(ticket), ..self }
    }

    pub fn in_series(self, series: &'static str) -> Request {
        Request { series: Some(series), ..self }
    }
}

impl Figure {
    pub fn request(&mut self, request: Request) {
        if FULL
            && request.guarded
            && self.unsaved
            && !self.host.confirm("Your imported data hasn't been saved. Leave it behind?")
        {
            return self.answer(&request, Err(Error("cancelled".into())));
        }
        // Opening a scenario makes everything before it pointless.
        let outdated = |other: &Request| request.opens || request.series.is_some() && other.series == request.series;
        while let Some(other) = self.queue.pop_back_if(|other| outdated(other)) {
            self.answer(&other, Ok(None));
        }
        if let Some((other, _)) = self.running.take_if(|(other, _)| self.queue.is_empty() && outdated(other)) {
            self.answer(&other, Ok(None));
        }
        self.queue.push_back(request);
        let began = now();
        self.work();
        // The job has used up this frame, and the pictures have nothing new to show yet.
        if FULL && self.running.is_some() && !self.playback.wants_frames() {
            self.haste.begin(Hurry::tab(began));
        }
    }

    fn scenario_to_step_in(&self) -> Result<&Scenario> {
        let scenario = self.shown.as_ref().map(|shown| &**shown.scenario());
        scenario.ok_or_else(|| Error("the figure has no scenario to take a step in".into()))
    }

    /// Gives the queue a slice of time.
    pub fn work(&mut self) {
        let began = now();
        let slice = began + SLICES[usize::from(!self.playback.wants_frames())];
        let deadline = self.hurry().map_or(slice, |hurry| slice.min(hurry.work_by));
        while let Some((request, mut job)) = self.running.take().or_else(|| self.next_job()) {
            match job.run(deadline) {
                Some(shown) if job.slices > 1 && now() > began + LAST_RESULT => {
                    job.hold(shown);
                    return self.running = Some((request, job));
                }
                Some(Ok(shown)) => {
                    match request.series {
                        _ if request.ticket.is_some() && request.motion == Motion::Keep => {}
                        Some("tab" | "view" | "panels") => self.haste.begin(Hurry::tab(job.started)),
                        _ => self.haste.begin(Hurry::step(job.started)),
                    }
                    self.show(&request, shown);
                }
                Some(Err(error)) => self.refuse(&request, error),
                None => return self.running = Some((request, job)),
            }
        }
        // What has just come on show is drawn whole before anything else is worked out.
        if FULL && !self.announce && !self.must_catch_up() {
            self.study.work(deadline, self.playback.is_midway());
            self.work_on_chore(deadline);
        }
    }

    /// Starts a chore in place of any of the same name. Others wait for it. `then` takes its result.
    pub fn start_chore<T: 'static>(
        &mut self,
        name: &'static str,
        work: impl AsyncFnOnce(&Pace) -> T + 'static,
        then: impl FnOnce(&mut Figure, T) + 'static,
    ) {
        let job = Job::new(|pace| async move {
            let result = work(&pace).await;
            Box::new(move |figure: &mut Figure| then(figure, result)) as Message
        });
        self.drop_chore(name);
        self.chores.push((name, job));
        self.work();
    }

    fn work_on_chore(&mut self, deadline: f64) {
        let Some((_, job)) = self.chores.last_mut() else { return };
        match job.run(deadline) {
            // What follows a long chore may be another, so it has a frame of its own.
            Some(message) if job.slices > 1 => job.hold(message),
            Some(message) => {
                self.chores.pop();
                self.has_outcome = true;
                message(self);
            }
            None => {}
        }
    }

    fn drop_chore(&mut self, name: &str) {
        self.chores.retain(|chore| chore.0 != name);
    }

    pub fn is_busy(&self) -> bool {
        self.running.is_some() || FULL && !self.chores.is_empty()
    }

    pub fn set_unsaved(&mut self, unsaved: bool) {
        self.unsaved = unsaved;
        self.host.guard_leaving(unsaved);
    }

    fn next_job(&mut self) -> Option<(Request, Job<Result<Shown>>)> {
        while let Some(waiting) = self.queue.pop_front_if(|request| request.edit.is_none()) {
            self.answer(&waiting, Ok(None));
        }
        let mut request = self.queue.pop_front()?;
        let scenario = request.edit.take()?(self, self.shown.as_ref().map_or(&self.opened, |shown| shown.scenario()));
        let (earlier, baseline) = (self.shown.clone(), self.controls.has(Control::Baseline));
        let (slow_edit, is_authoring) = (request.slow_edit.take(), self.authoring);
        let job = Job::new(|pace| async move {
            let scenario = match slow_edit {
                Some(edit) if FULL => edit(scenario?, is_authoring, pace.clone()).await,
                _ => scenario,
            };
            Shown::open(scenario?.into(), earlier, baseline, &pace).await
        });
        Some((request, job))
    }

    pub fn cancel(&mut self) {
        (self.playback.tour, self.chores) = (None, Vec::new());
        while let Some(request) = self.running.take().map(|running| running.0).or_else(|| self.queue.pop_front()) {
            self.answer(&request, Err(Error("cancelled".into())));
        }
        if self.shown.is_none() {
            self.refuse(&Request::opening(Ok(Scenario::default())), Error("opening the scenario was cancelled".into()));
        }
    }

    fn show(&mut self, request: &Request, shown: Shown) {
        let (simulation, earlier) = (&shown.simulation, self.shown.as_ref().map(|earlier| &earlier.simulation));
        let is_new = earlier.is_some_and(|earlier| !Rc::ptr_eq(&earlier.after, &simulation.after));
        let forwards = earlier.is_some_and(|earlier| simulation.scenario().at > earlier.scenario().at);
        let is_other_view = self.shown.as_ref().is_some_and(|earlier| earlier.look.view() != shown.look.view());
        self.playback.seconds =
            if shown.look.view().always_plays() && shown.look.view() != View::Bits { 2.0 * SECONDS } else { SECONDS };
        let former = self
            .shown
            .as_ref()
            .and_then(|earlier| earlier.look.trace.clone())
            .filter(|key| Some(key) != shown.look.trace.as_ref());
        let is_fresh = shown.scenario().past().last().is_some_and(|step| step.is_change() || step.changes_picture());
        match request.motion {
            _ if FULL && shown.look.view() == View::Bits => {
                self.former_trace = former;
                self.playback.start();
            }
            _ if FULL && shown.look.view().always_plays() && (request.opens || is_other_view) => self.playback.start(),
            _ if simulation.change().is_none() && !shown.look.view().always_plays() => self.playback.time = 1.0,
            Motion::Play => self.playback.start(),
            Motion::Forwards if forwards && (is_new || is_other_view) => self.playback.start(),
            Motion::Onwards if is_fresh => self.playback.start(),
            Motion::Forwards | Motion::Onwards => (self.playback.time, self.playback.paused) = (1.0, false),
            Motion::Hold(time) => self.playback.hold(time),
            Motion::Keep => {}
        }
        if request.opens || request.imports {
            self.opened = shown.scenario().clone();
        }
        if request.opens {
            self.zoom = Default::default();
        }
        self.answer(request, Ok(Some(&shown)));
        let shown = Rc::new(shown);
        self.shown = Some(shown.clone());
        // They are of the state before, and a pointer's event can arrive ahead of the next render.
        self.pictures.clear();
        *self.published.borrow_mut() = Some(shown.clone());
        (self.error, self.announce) = (None, true);
        self.table.follow(&shown, is_new);
        if FULL {
            if request.imports {
                (self.import, self.sheet, self.focus_next) = (Default::default(), None, Some(".toolbar button"));
            }
            if request.imports || request.opens && self.unsaved {
                self.set_unsaved(request.imports);
            }
            if is_new {
                self.search = Default::default();
                self.drop_chore(SEARCH);
            }
            if request.opens {
                (self.console, self.slot, self.last_system) = Default::default();
                self.authoring &= request.imports;
            }
            let is_gone = |sheet: &Sheet| match sheet {
                Sheet::Server(seat) => shown.simulation.after.server(*seat).is_none(),
                Sheet::Author => !self.authoring,
                _ => false,
            };
            self.sheet.take_if(|sheet| request.guarded || is_gone(sheet));
            if request.opens || is_other_view || request.series == Some("page") {
                self.pictures.scroll_to_top();
            }
            self.follow_lesson(request.opens);
            self.study.follow(&shown, self.controls);
        }
        if request.opens && self.autoplay {
            self.begin_tour();
        }
    }

    fn refuse(&mut self, request: &Request, error: Error) {
        self.playback.tour = None;
        // A system that no longer fits the servers must not bar its algorithm's tab for good.
        self.last_system.take_if(|_| FULL && request.series == Some("tab"));
        self.answer(request, Err(error.clone()));
        if self.shown.is_none() && self.controls.has(Control::Full) {
            // The playground stays usable after a bad link.
            self.shown = crate::pace::finish(Shown::open(self.opened.clone(), None, true, &Default::default()))
                .ok()
                .map(Rc::new);
            self.published.borrow_mut().clone_from(&self.shown);
        }
        // A script that awaits a step hears of its error. Everyone else reads it on the page.
        if (request.opens || request.ticket.is_none()) && error.0 != crate::NEEDS_FULL {
            self.error = Some(error.0);
        }
    }

    fn answer(&mut self, request: &Request, outcome: Result<Option<&Shown>>) {
        self.has_outcome = true;
        if let Some(ticket) = request.ticket {
            let report = outcome.map(|shown| shown.map(|shown| shown.simulation.report().to_json().to_string()));
            self.answers.push((ticket, report));
        }
    }
}
