//! The figure's canvases: declared while rendering, then measured and painted outside the virtual DOM.

use super::canvas;
use super::components::Sheet;
use super::controls::Control;
use super::figure::Figure;
use super::host::now;
use super::hurry::Hurry;
use crate::scene::{Frame, Pick, Point, Rect, Scene};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

/// Milliseconds after which Yew ends its task, and goes on in another.
const YEW_TASK: f64 = 16.0;
/// After this many milliseconds of painting, other pictures wait for the next frame.
const LONGEST_PAINT: f64 = 10.0;

/// Draws a picture into a scene of its size. The frame is the main simulation's.
pub type Draw = Rc<dyn Fn(&mut Scene, &Frame)>;

struct Declared {
    name: String,
    draw: Option<Draw>,
    /// Whether it changes as time passes.
    moves: bool,
}

pub struct Pictures {
    root: Element,
    declared: RefCell<Vec<Declared>>,
    sizes: Vec<(String, Rect)>,
    pointer: Option<(String, Point)>,
    pub font: String,
    /// How much larger than usual the pictures are drawn, for the back of a room.
    pub magnification: f32,
    /// Whether more than the time has changed since they were painted.
    pub stale: bool,
    /// The time that they were last painted for.
    painted_time: f32,
    /// The pictures that were left out of date, so that a change would keep its frames.
    owed: Vec<String>,
    /// Whether the last render left a picture for the next frame to fill.
    pub is_unfinished: Cell<bool>,
    /// Whether one has been drawn yet.
    is_warm: bool,
}

impl Pictures {
    pub fn new(root: Element) -> Pictures {
        Pictures {
            root,
            declared: RefCell::default(),
            sizes: Vec::new(),
            pointer: None,
            font: crate::paint::SANS.into(),
            stale: true,
            painted_time: 1.0,
            owed: Vec::new(),
            is_unfinished: Cell::new(false),
            is_warm: false,
            magnification: 1.0,
        }
    }

    pub fn clear(&self) {
        self.declared.borrow_mut().clear();
        self.is_unfinished.set(false);
    }

    /// Whether the last render put any of them off.
    pub fn is_behind(&self) -> bool {
        self.is_unfinished.get() || !self.owed.is_empty()
    }

    pub fn element(&self, name: &str) -> Option<Element> {
        self.root.query_selector(&format!("[data-picture=\"{name}\"]")).ok().flatten()
    }

    /// On a small screen the whole figure scrolls.
    pub fn scroll_to_top(&self) {
        self.root.query_selector(".scope").ok().flatten().into_iter().for_each(|scope| scope.set_scroll_top(0));
    }

    /// The size of the element with this `data-picture`, as of the last render.
    pub fn size(&self, name: &str) -> Rect {
        self.declared.borrow_mut().push(Declared { name: name.into(), draw: None, moves: false });
        self.known_size(name)
    }

    /// Whether the element has been laid out, so that what was to wait for that can be rendered.
    pub fn is_measured(&self, name: &str) -> bool {
        self.size(name).width > 0.0
    }

    fn is_below_sight(&self, name: &str) -> bool {
        let bottom = self.root.get_bounding_client_rect().bottom();
        self.element(name).is_some_and(|element| element.get_bounding_client_rect().top() > bottom)
    }

    fn known_size(&self, name: &str) -> Rect {
        self.sizes.iter().find(|size| size.0 == name).map(|size| size.1).unwrap_or_default()
    }

    /// Returns whether a size that the render asked for has changed. In a hurry, a new picture may get no size yet.
    pub fn measure(&mut self, presenting: bool, hurry: Option<Hurry>) -> bool {
        if !self.stale {
            return false;
        }
        let room = (self.root.client_width() as f32 / 1_024.0).min(self.root.client_height() as f32 / 576.0);
        let magnification = if crate::FULL && presenting { room.max(1.0) } else { 1.0 };
        let is_new = std::mem::replace(&mut self.magnification, magnification) != magnification;
        let size = |declared: &Declared| {
            let element = self.element(&declared.name)?;
            // Tables are magnified by their styles, and measure in their own pixels already.
            let scale = if element.matches("canvas").ok()? { magnification } else { 1.0 };
            let [width, height] = [element.client_width(), element.client_height()].map(|length| length as f32 / scale);
            Some((declared.name.clone(), Rect::new(0.0, 0.0, width, height)))
        };
        let declared = self.declared.borrow();
        let mut sizes: Vec<(String, Rect)> = declared.iter().filter_map(size).collect();
        let count = sizes.len();
        if crate::FULL && hurry.is_some_and(|hurry| now() > hurry.fill_by) {
            sizes.retain(|(name, _)| self.sizes.iter().any(|known| known.0 == *name));
        }
        let was_asked = |name: &str| declared.iter().any(|it| it.name == name && it.draw.is_none());
        let changed = sizes.iter().any(|(name, size)| self.known_size(name) != *size && was_asked(name));
        *self.is_unfinished.get_mut() |= sizes.len() < count;
        self.sizes = sizes;
        changed || is_new
    }
}

/// In the canvas's own pixels, even where the host scales the page.
fn offset(event: &MouseEvent) -> Option<Point> {
    Some(Point::new(event.offset_x() as f32, event.offset_y() as f32))
}

impl Figure {
    /// A canvas that fills its parent. `label` says what it shows.
    pub fn picture(&self, name: &str, label: String, moves: bool, draw: Draw) -> Html {
        self.pictures.declared.borrow_mut().push(Declared { name: name.into(), draw: Some(draw), moves });
        let name: Rc<str> = name.into();
        let pointing = |picks: bool| {
            let name = name.clone();
            move |figure: &mut Figure, at: Option<Point>| figure.point(&name, at, picks)
        };
        html! {
            <canvas data-picture={name.clone()} role="img" aria-label={label}
                onpointermove={self.on_event(|event: &PointerEvent| offset(event), pointing(false))}
                onpointerleave={self.on_event(|_: &PointerEvent| None, pointing(false))}
                onclick={self.on_event(offset, pointing(true))} />
        }
    }

    /// Paints what is out of date. `is_rendered` is false in a frame that only catches up.
    /// Returns false if it stopped early, and needs another render.
    pub fn paint(&mut self, is_rendered: bool) -> bool {
        let stale = is_rendered && std::mem::replace(&mut self.pictures.stale, self.pictures.is_unfinished.get());
        let (owed, hurry) = (std::mem::take(&mut self.pictures.owed), self.hurry());
        if self.sheet.as_ref().is_some_and(Sheet::is_wide) {
            return true;
        }
        let time = self.playback.time;
        let has_moved = is_rendered && std::mem::replace(&mut self.pictures.painted_time, time) != time;
        let is_due = |it: &&Declared| stale || has_moved && it.moves || crate::FULL && owed.contains(&it.name);
        // How many pictures that can't be seen there is time for. A script that waits gets them all.
        let mut spare = match self.answers.is_empty() {
            false if !self.playback.is_midway() => usize::MAX,
            _ => usize::from(!is_rendered && !self.is_pressed()),
        };
        // Drawing is several times slower at first, as the browser compiles it, and can need a second task.
        let stop_by = if is_rendered && !self.pictures.is_warm { now() + YEW_TASK } else { f64::INFINITY };
        // Pictures that move must keep in step, and a script that waits gets them all.
        let may_wait = crate::FULL && self.answers.is_empty() && (stale || !has_moved);
        let wait_after = if may_wait { now() + LONGEST_PAINT } else { f64::INFINITY };
        canvas::begin_frame();
        for declared in self.pictures.declared.borrow().iter().filter(|it| it.draw.is_some()).filter(is_due) {
            if now() > stop_by {
                return false;
            }
            // A stream of changes must not keep putting off the same picture.
            let has_waited = stale && owed.contains(&declared.name);
            let is_late = now() > wait_after && !has_waited || hurry.is_some_and(|hurry| now() > hurry.paint_by);
            let is_unseen = crate::FULL && !declared.moves && self.pictures.is_below_sight(&declared.name);
            if is_late || is_unseen && spare == 0 {
                self.pictures.owed.push(declared.name.clone());
            } else {
                spare -= usize::from(is_unseen);
                self.paint_one(declared);
                self.pictures.is_warm = true;
            }
        }
        true
    }

    fn is_pressed(&self) -> bool {
        self.playback.is_midway() || self.study.is_running() || self.is_busy()
    }

    /// Whether the next frame has pictures to draw that were put off.
    pub fn must_catch_up(&self) -> bool {
        let is_due = |name: &String| !self.is_pressed() || !self.pictures.is_below_sight(name);
        crate::FULL && (self.pictures.is_unfinished.get() || self.pictures.owed.iter().any(is_due))
    }

    /// Returns what a click would choose.
    fn paint_one(&self, declared: &Declared) -> Option<Pick> {
        let (shown, draw, size) =
            (self.shown.as_ref()?, declared.draw.as_ref()?, self.pictures.known_size(&declared.name));
        let element = self.pictures.element(&declared.name).filter(|_| size.width >= 1.0 && size.height >= 1.0)?;
        let pointer =
            self.pictures.pointer.as_ref().filter(|pointer| pointer.0 == declared.name).map(|pointer| pointer.1);
        let mut scene = Scene::new(size.width, size.height);
        draw(&mut scene, &self.frame(shown, pointer));
        if let Some(pointer) = pointer {
            scene.tooltip(pointer, &self.theme);
        }
        canvas::paint(element.unchecked_ref(), &scene, &self.pictures.font, self.pictures.magnification);
        scene.hover?.pick
    }

    fn point(&mut self, name: &str, at: Option<Point>, picks: bool) {
        self.pictures.pointer =
            at.map(|at| (name.into(), Point::default().towards(at, 1.0 / self.pictures.magnification)));
        canvas::begin_frame();
        let pick = self
            .pictures
            .declared
            .borrow()
            .iter()
            .find(|it| it.name == name && it.draw.is_some())
            .and_then(|it| self.paint_one(it));
        // Among a few servers every colour is plain to see, and dimming the rest would only flicker.
        let crowded = self.shown.as_ref().is_some_and(|shown| shown.cast.roles.len() > 12);
        let pointed = if let Some(Pick::Server(seat)) = pick.clone().filter(|_| crowded && name == "bins") {
            Some(seat)
        } else {
            None
        };
        self.quiet = std::mem::replace(&mut self.pointed, pointed) == pointed && !picks;
        match pick.filter(|_| picks) {
            Some(Pick::Key(key)) => self.look("trace", key.into()),
            Some(Pick::Server(seat)) if self.controls.has(Control::Settings) => self.open_sheet(Sheet::Server(seat)),
            Some(Pick::Slot(slot)) => self.slot = Some(slot),
            Some(Pick::Node { name, is_up }) if crate::FULL && self.offers(Control::Add) => {
                self.toggle_node(&name, is_up)
            }
            _ => {}
        }
    }
}
