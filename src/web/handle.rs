//! What the element's loader can ask of a mounted figure.

use super::controls::Controls;
use super::figure::{Figure, Message, Published, Setup};
use super::given::Given;
use super::host::Host;
use super::kept::{Kept, json_of};
use super::requests::{Motion, Request};
use crate::json::{self, Field};
use crate::scene::{Color, Theme};
use crate::simulation::key_list::KeyList;
use crate::simulation::{link, long_lists, scenario::field_names};
use crate::{Error, FULL, NEEDS_FULL, Result, Scenario, Step};
use js_sys::Uint8Array;
use serde_json::Value;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

/// The styles of everything that this build can show.
#[wasm_bindgen]
pub fn styles() -> String {
    const FIGURE: &str = include_str!("../../static/styles/figure.css");
    const REST: [&str; 3] = [
        include_str!("../../static/styles/controls.css"),
        include_str!("../../static/styles/playground.css"),
        include_str!("../../static/styles/lesson.css"),
    ];
    if FULL { FIGURE.to_owned() + &REST.concat() } else { FIGURE.into() }
}

/// The names of a scenario's fields.
#[wasm_bindgen(js_name = fieldNames)]
pub fn scenario_field_names() -> Vec<String> {
    field_names().into_iter().map(Into::into).collect()
}

/// The error with which the lean build asks for the full one.
#[wasm_bindgen(js_name = needsFull)]
pub fn needs_full() -> String {
    NEEDS_FULL.into()
}

/// Has a panic call `report`. The instance can't go on after one, and all figures share it.
#[wasm_bindgen(js_name = onPanic)]
pub fn on_panic(report: js_sys::Function) {
    thread_local!(static REPORT: std::cell::OnceCell<js_sys::Function> = const { std::cell::OnceCell::new() });
    REPORT.with(|cell| _ = cell.set(report));
    yew::set_custom_panic_hook(Box::new(|panic| {
        REPORT.with(|cell| cell.get().map(|report| report.call1(&JsValue::NULL, &panic.to_string().into())));
    }));
}

#[wasm_bindgen]
pub struct Handle {
    app: yew::AppHandle<Figure>,
    published: Published,
}

/// Attributes arrive as a flat list of names and values.
fn pairs(flat: &[String]) -> impl Iterator<Item = (&str, &str)> {
    flat.as_chunks::<2>().0.iter().map(|[name, value]| (&**name, &**value))
}

/// The attributes that give fields of the scenario. The rest are the host page's own business.
fn fields(attributes: &[String]) -> Result<Value> {
    let known = field_names();
    // A name that is one slip away from a field's is a typo rather than the host's own.
    let is_slip = |name: &str, field: &str| {
        name.len() > 3
            && [name.trim_end_matches('s'), &name.replace('-', "")]
                .iter()
                .any(|it| it.eq_ignore_ascii_case(field.trim_end_matches('s')))
    };
    for (name, _) in pairs(attributes).filter(|(name, _)| !known.iter().any(|field| field.eq_ignore_ascii_case(name))) {
        if let Some(field) = known.iter().find(|field| is_slip(name, field)) {
            return Err(Error(format!("there is no attribute {name}; did you mean {field}?")));
        }
    }
    // On an element, `title` is a tooltip.
    link::read_pairs(
        &mut pairs(attributes)
            .filter(|(name, _)| *name != "title" && known.iter().any(|it| it.eq_ignore_ascii_case(name))),
    )
}

impl Handle {
    fn send(&self, action: impl FnOnce(&mut Figure) + 'static) {
        self.app.send_message(Box::new(action) as Message);
    }

    fn request(&self, request: Request, ticket: u32) {
        self.send(move |figure| figure.request(request.ticketed(ticket)));
    }
}

#[wasm_bindgen]
impl Handle {
    #[wasm_bindgen(constructor)]
    pub fn new(root: web_sys::Element, host: Host) -> Handle {
        let published = Published::default();
        let setup = Setup { host, root: root.clone(), published: published.clone() };
        Handle { app: yew::Renderer::<Figure>::with_root_and_props(root, setup).render(), published }
    }

    pub fn destroy(self) {
        self.app.destroy();
    }

    /// Opens a scenario: `source`, which is JSON or else a link's fragment, with the attributes' fields over it.
    pub fn open(
        &self,
        source: JsValue,
        is_link: bool,
        attachments: Vec<JsValue>,
        attributes: Vec<String>,
        ticket: u32,
    ) {
        let given = Given { source, attachments };
        let build = move |mut value: Value, lists: &[Rc<KeyList>]| {
            if let (Value::Object(map), Value::Object(over)) = (&mut value, fields(&attributes)?) {
                map.extend(over);
            }
            Scenario::default().with(&value, lists)
        };
        let request = match if is_link { given.source.as_string() } else { given.short() } {
            Some(link) if is_link => Request::replacing(link::read(&link).and_then(|value| build(value, &[]))),
            Some(text) => Request::opening(json::parse(&text, "the scenario").and_then(|value| build(value, &[]))),
            None if FULL => Request::opening(Ok(Scenario::default())).then_slowly(async move |_, _, pace| {
                given.read("the scenario", pace).await.and_then(|(value, lists)| build(value, &lists))
            }),
            None => Request::opening(Err(Error(NEEDS_FULL.into()))),
        };
        self.request(request, ticket);
    }

    /// The scenario on show, if it lists so much that writing its JSON would block the page.
    pub fn keep(&self) -> Option<Kept> {
        let scenario = self.published.borrow().as_ref()?.scenario().clone();
        (FULL && scenario.listed_bytes() >= long_lists::LONG).then_some(Kept(scenario))
    }

    pub fn reopen(&self, kept: &Kept, attributes: Vec<String>, ticket: u32) {
        if FULL {
            let scenario = fields(&attributes).and_then(|mut over| {
                // As in its JSON, where `at` outlasts a change of steps.
                if let Some(over) = over.as_object_mut().filter(|_| kept.0.has_future()) {
                    over.entry("at").or_insert(kept.0.at.into());
                }
                kept.0.with(&over, &[])
            });
            self.request(Request::opening(scenario), ticket);
        }
    }

    /// Shows an error that the loader met, such as a file that wasn't found.
    pub fn fail(&self, error: String, ticket: u32) {
        self.request(Request::opening(Err(Error(error))), ticket);
    }

    /// Follows attributes that change only what is looked at, which keeps the reader's own steps.
    pub fn look(&self, attributes: Vec<String>, ticket: u32) {
        let edit = move |_: &Figure, scenario: &Scenario| {
            let given = fields(&attributes)?;
            let mut given = given.as_object().into_iter().flatten();
            given.try_fold(scenario.clone(), |scenario, (name, value)| scenario.deciding(name, value.clone()))
        };
        self.request(Request::new(Motion::Keep, edit), ticket);
    }

    pub fn wait(&self, ticket: u32) {
        self.request(Request::waiting(), ticket);
    }

    pub fn apply(&self, source: JsValue, attachments: Vec<JsValue>, ticket: u32) {
        let given = Given { source, attachments };
        let request = match given.short() {
            Some(text) => Request::stepping(json::parse(&text, "the step").and_then(|value| Step::read(&value, &[]))),
            None if FULL => Request::stepping_slowly(async move |pace| {
                given.read("the step", pace).await.and_then(|(value, lists)| Step::read(&value, &lists))
            }),
            None => Request::stepping(Err(Error(NEEDS_FULL.into()))),
        };
        self.request(request, ticket);
    }

    /// Takes the element's own attributes. Returns what is wrong with them, if anything.
    pub fn configure(&self, controls: Option<String>, theme: Option<String>, autoplay: bool) -> Option<String> {
        let theme = theme
            .map_or(Ok(0), |theme| Field { name: "theme", value: &theme.into() }.choice(&["auto", "light", "dark"]));
        match theme.and(controls.as_deref().map_or(Ok(Controls::default()), Controls::parse)) {
            Ok(controls) => self.send(move |figure| (figure.controls, figure.autoplay) = (controls, autoplay)),
            Err(error) => return Some(error.0),
        }
        None
    }

    /// `colors` are the background, the text and the ten servers' as RGBA. A clear one keeps the theme's own.
    pub fn dress(&self, dark: bool, colors: &[u8], font: String, reduced_motion: bool) {
        let mut theme = Theme::new(dark);
        let slots = [&mut theme.background, &mut theme.ink].into_iter().chain(&mut theme.palette);
        for (slot, &[red, green, blue, _]) in slots.zip(colors.as_chunks::<4>().0).filter(|(_, color)| color[3] > 0) {
            *slot = Color([red, green, blue, 0xff]);
        }
        self.send(move |figure| {
            // The probes also report a change that has already been passed on.
            figure.quiet = figure.theme == theme && figure.pictures.font == font;
            (figure.theme, figure.pictures.font, figure.playback.reduced) = (theme, font, reduced_motion)
        });
    }

    #[wasm_bindgen(js_name = setVisible)]
    pub fn set_visible(&self, visible: bool) {
        self.send(move |figure| (figure.playback.visible, figure.quiet) = (visible, true));
    }

    pub fn resize(&self) {
        self.send(|_| {});
    }

    pub fn frame(&self, now: f64) {
        self.send(move |figure| figure.tick(now));
    }

    pub fn replay(&self) {
        self.send(|figure| figure.request(Request::new(Motion::Play, |_, scenario| Ok(scenario.clone()))));
    }

    /// Takes a file that the user chose or dropped.
    pub fn receive(&self, name: String, bytes: Uint8Array, dropped: bool) {
        if FULL {
            self.send(move |figure| figure.receive(name, bytes, dropped));
        }
    }

    /// Shows a message from the loader, and changes nothing.
    pub fn warn(&self, error: String) {
        self.send(|figure| figure.error = Some(error));
    }

    #[wasm_bindgen(js_name = leftFullscreen)]
    pub fn left_fullscreen(&self) {
        self.send(|figure| figure.lesson.iter_mut().for_each(|lesson| lesson.presenting = false));
    }

    pub fn scenario(&self) -> Option<String> {
        Some(json_of(self.published.borrow().as_ref()?.scenario()))
    }

    pub fn report(&self) -> Option<String> {
        Some(self.published.borrow().as_ref()?.simulation.report().to_json().to_string())
    }

    pub fn link(&self) -> Option<String> {
        self.published.borrow().as_ref()?.link.clone()
    }
}
