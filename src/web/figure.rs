//! The one Yew component. Its state is here; what it looks like is in `components`.

use super::components::{Sheet, key_table::TableState, navigation::Menu, study::StudyState};
use super::components::{cluster::Console, import::Import, moves::Search};
use super::controls::{Control, Controls};
use super::host::Host;
use super::hurry::Haste;
use super::job::Job;
use super::lesson::Lesson;
use super::pictures::Pictures;
use super::playback::Playback;
use super::requests::Request;
use super::shown::Shown;
use crate::placement::{Seat, systems::System};
use crate::scene::{Frame, Point, Theme, Zoom};
use crate::simulation::look::View;
use crate::{FULL, Result, Scenario};
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use yew::html::Scope;
use yew::prelude::*;

/// Every event becomes one of these. Each control carries its own, so the lean build drops those it never shows.
pub type Message = Box<dyn FnOnce(&mut Figure)>;

/// What is on show, where JavaScript can read it at any moment.
pub type Published = Rc<RefCell<Option<Rc<Shown>>>>;

#[derive(Properties)]
pub struct Setup {
    pub host: Host,
    pub root: web_sys::Element,
    pub published: Published,
}

impl PartialEq for Setup {
    fn eq(&self, other: &Setup) -> bool {
        self.root == other.root
    }
}

pub struct Figure {
    pub scope: Scope<Figure>,
    pub host: Host,
    pub published: Published,
    pub theme: Theme,
    pub controls: Controls,
    pub autoplay: bool,

    pub shown: Option<Rc<Shown>>,
    /// What Reset returns to.
    pub opened: Rc<Scenario>,
    pub queue: VecDeque<Request>,
    pub running: Option<(Request, Job<Result<Shown>>)>,
    /// Long jobs that change no scenario, such as reading a file or writing one, each with a name.
    pub chores: Vec<(&'static str, Job<Message>)>,
    /// Whether a request or a chore has ended in this frame.
    pub has_outcome: bool,
    /// When a frame last rendered for the sake of the progress bar.
    pub progress_shown: f64,
    /// The scenario before the drag that is under way.
    pub dragged_from: Option<Rc<Scenario>>,
    pub error: Option<String>,
    pub playback: Playback,

    pub pictures: Pictures,
    pub zoom: Zoom,
    /// The server under the pointer.
    pub pointed: Option<Seat>,
    pub table: TableState,
    pub sheet: Option<Sheet>,
    pub menu: Option<Menu>,
    /// What is being typed, and in which field, so that a frame doesn't overwrite it.
    pub draft: Option<(String, String)>,
    /// The key that was traced before this one.
    pub former_trace: Option<Rc<str>>,
    /// The system that a tab was last switched away from.
    pub last_system: Option<&'static System>,
    pub lesson: Option<Lesson>,
    /// Whether a lesson is being written.
    pub authoring: bool,
    pub study: StudyState,
    pub console: Console,
    pub import: Import,
    /// Whether imported data would be lost with the page.
    pub unsaved: bool,
    pub search: Search,
    /// The slot that the heat map has drilled down to.
    pub slot: Option<u16>,

    /// What to tell the host once the next render is drawn.
    pub answers: Vec<(u32, Result<Option<String>>)>,
    pub announce: bool,
    /// A selector for what takes the focus after the next render.
    pub focus_next: Option<&'static str>,
    pub haste: Haste,
    /// Set by an action that needs no render.
    pub quiet: bool,
    /// Set by a frame in which nothing changed but the time, so that still pictures aren't painted again.
    pub only_time_passed: bool,
}

impl Component for Figure {
    type Message = Message;
    type Properties = Setup;

    fn create(context: &Context<Self>) -> Figure {
        let setup = context.props();
        Figure {
            scope: context.link().clone(),
            host: setup.host.clone(),
            published: setup.published.clone(),
            theme: Theme::new(false),
            controls: Controls::default(),
            autoplay: false,
            shown: None,
            opened: Rc::default(),
            queue: VecDeque::new(),
            running: None,
            has_outcome: false,
            progress_shown: 0.0,
            dragged_from: None,
            error: None,
            playback: Playback::default(),
            pictures: Pictures::new(setup.root.clone()),
            zoom: Zoom::default(),
            pointed: None,
            table: TableState::default(),
            sheet: None,
            menu: None,
            draft: None,
            former_trace: None,
            lesson: None,
            last_system: None,
            authoring: false,
            study: StudyState::default(),
            console: Console::default(),
            import: Import::default(),
            unsaved: false,
            search: Search::default(),
            slot: None,
            chores: Vec::new(),
            answers: Vec::new(),
            announce: false,
            focus_next: None,
            haste: Haste::default(),
            quiet: false,
            only_time_passed: false,
        }
    }

    fn update(&mut self, _: &Context<Self>, action: Message) -> bool {
        (self.quiet, self.only_time_passed) = (false, false);
        action(self);
        let is_studying = FULL && self.playback.visible && self.study.is_running();
        if self.playback.wants_frames()
            || self.is_busy()
            || is_studying
            || self.haste.hurry.is_some()
            || self.must_catch_up()
        {
            self.host.request_frame();
        } else {
            self.haste = Haste::default();
        }
        self.pictures.stale |= !self.only_time_passed && !self.quiet;
        !self.quiet
    }

    fn view(&self, _: &Context<Self>) -> Html {
        self.pictures.clear();
        self.page()
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        // Tables and buttons are laid out for the pictures' sizes, which are known only now.
        let presenting = self.lesson.as_ref().is_some_and(|lesson| lesson.presenting);
        if self.pictures.measure(presenting, self.hurry()) || !self.paint(true) {
            return self.scope.send_message(Box::new(|_: &mut Figure| {}) as Message);
        }
        if FULL && self.pictures.is_behind() {
            self.host.request_frame();
        }
        self.haste.hurry = None;
        self.scroll_table();
        if let Some(selector) = self.focus_next.take() {
            self.host.focus(selector);
        }
        if std::mem::take(&mut self.announce) {
            self.host.changed();
        }
        for (ticket, answer) in self.answers.drain(..) {
            self.host.settle(ticket, answer.clone().ok().flatten(), answer.err().map(|error| error.0));
        }
    }
}

impl Figure {
    /// Whether a control is on show. A lesson's task brings those that it may need.
    #[inline(always)]
    pub fn offers(&self, control: Control) -> bool {
        let for_task = matches!(control, Control::Add | Control::Undo | Control::Vnodes | Control::Settings);
        let for_bits =
            control == Control::Trace && self.shown.as_ref().is_some_and(|shown| shown.look.view() == View::Bits);
        self.controls.has(control)
            || FULL && (for_bits || for_task && self.lesson.as_ref().is_some_and(|it| it.task().is_some()))
    }

    /// The key that is traced: the chosen one or, where the trace is on show, one that has just moved.
    pub fn traced<'a>(&self, shown: &'a Shown) -> Option<&'a str> {
        let keys = &shown.simulation.after.keys.list;
        let example = || {
            let wanted = self.offers(Control::Trace) && keys.count() > 0;
            wanted.then(|| keys.text(shown.simulation.movement().keys.first().map_or(0, |&key| key as usize)))
        };
        shown.look.trace.as_deref().or_else(example)
    }

    pub fn frame<'a>(&'a self, shown: &'a Shown, pointer: Option<Point>) -> Frame<'a> {
        let highlighted = shown.look.highlight.as_deref().and_then(|name| shown.cast.named(name));
        Frame {
            time: self.playback.time,
            trace: self.traced(shown),
            focus: self.pointed.filter(|&seat| shown.cast.role(seat).is_some()).or(highlighted),
            pointer,
            zoom: self.zoom,
            quantity: shown.look.quantity(),
            former_trace: self.former_trace.as_deref(),
            ..Frame::still(&shown.simulation, &shown.cast, &self.theme)
        }
    }
}
