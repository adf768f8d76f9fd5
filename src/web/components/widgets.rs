//! The few controls that everything else is made of.

use crate::placement::Seat;
use crate::scene::cast::Cast;
use crate::scene::data::Table;
use crate::web::figure::{Figure, Message};
use crate::web::hurry::Hurry;
use serde_json::Value;
use std::rc::Rc;
use wasm_bindgen::JsValue;
use yew::prelude::*;

pub type Press = Rc<dyn Fn(&mut Figure)>;
pub type Enter = Rc<dyn Fn(&mut Figure, String)>;

pub fn press(action: impl Fn(&mut Figure) + 'static) -> Press {
    Rc::new(action)
}

pub fn enter(action: impl Fn(&mut Figure, String) + 'static) -> Enter {
    Rc::new(action)
}

/// A typed number as JSON. Anything else stays text, so that the field's own error quotes it.
pub fn typed_number(text: &str) -> Value {
    let groups: Vec<&str> = text.trim().split([',', ' ', '_']).collect();
    let in_thousands = groups.iter().skip(1).all(|group| group.len() == 3) && !groups[0].starts_with('0');
    let mut digits = if in_thousands { groups.concat() } else { text.trim().into() };
    if digits.starts_with('.') {
        digits.insert(0, '0');
    }
    serde_json::from_str(&digits).ok().filter(Value::is_number).unwrap_or_else(|| text.into())
}

pub fn tag(name: &'static str, class: &'static str, children: Html) -> Html {
    html! { <@{name} class={(!class.is_empty()).then_some(class)}>{children}</@> }
}

pub fn text(name: &'static str, class: &'static str, words: &str) -> Html {
    tag(name, class, words.to_owned().into())
}

/// Children that keep their places, so that one coming or going doesn't rebuild the others and drop the focus.
pub fn group(class: &'static str, children: Vec<Option<Html>>) -> Html {
    tag("div", class, children.into_iter().map(Option::unwrap_or_default).collect())
}

/// A table of data. Its first column names the rows.
pub fn table(table: &Table) -> Html {
    let cell = |(index, cell): (usize, &String)| match index {
        0 => html! { <th scope="row">{cell}</th> },
        _ => text("td", "", cell),
    };
    html! {
        <table class="data">
            <caption>{&table.title}</caption>
            <thead><tr>{for table.header.iter().map(|name| html! { <th scope="col">{name}</th> })}</tr></thead>
            <tbody>{for table.rows.iter().map(|row| tag("tr", "", row.iter().enumerate().map(cell).collect()))}</tbody>
        </table>
    }
}

fn value_of(event: &Event) -> String {
    let value = event.target().and_then(|target| js_sys::Reflect::get(&target, &JsValue::from_str("value")).ok());
    value.and_then(|value| value.as_string()).unwrap_or_default()
}

/// A button before it is turned into HTML.
pub struct Button<'a> {
    figure: &'a Figure,
    label: Html,
    class: &'static str,
    name: Option<String>,
    style: Option<String>,
    pressed: Option<bool>,
    expanded: Option<bool>,
    enabled: bool,
    tab_stop: bool,
    action: Press,
}

impl Button<'_> {
    pub fn class(self, class: &'static str) -> Self {
        Button { class, ..self }
    }

    /// The name that is spoken, for a button that shows only a symbol.
    pub fn named(self, name: impl Into<String>) -> Self {
        Button { name: Some(name.into()), ..self }
    }

    pub fn style(self, style: String) -> Self {
        Button { style: Some(style), ..self }
    }

    pub fn pressed(self, pressed: bool) -> Self {
        Button { pressed: Some(pressed), ..self }
    }

    pub fn expanded(self, expanded: bool) -> Self {
        Button { expanded: Some(expanded), ..self }
    }

    pub fn enabled(self, enabled: bool) -> Self {
        Button { enabled, ..self }
    }

    /// For one of many like buttons, whose job a field also does.
    pub fn off_tab_order(self) -> Self {
        Button { tab_stop: false, ..self }
    }

    pub fn content(self, label: Html) -> Self {
        Button { label, ..self }
    }

    /// A disabled button keeps the focus, so the keyboard isn't stranded by its last press.
    pub fn html(self) -> Html {
        let (action, enabled) = (self.action, self.enabled);
        let click = move |figure: &mut Figure, ()| {
            if enabled {
                if figure.menu.take_if(|_| self.expanded.is_none()).is_some() {
                    figure.haste.begin(Hurry::menu());
                }
                action(figure);
            }
        };
        let flag = |flag: Option<bool>| flag.map(|flag| if flag { "true" } else { "false" });
        html! {
            <button type="button" class={(!self.class.is_empty()).then_some(self.class)} aria-label={self.name.clone()} title={self.name}
                ~style={self.style.unwrap_or_default()} aria-pressed={flag(self.pressed)} aria-expanded={flag(self.expanded)}
                aria-disabled={(!enabled).then_some("true")} tabindex={(!self.tab_stop).then_some("-1")}
                onclick={self.figure.on_event(|_: &MouseEvent| (), click)}>
                {self.label}
            </button>
        }
    }

    pub fn some(self) -> Option<Html> {
        Some(self.html())
    }
}

/// A labelled input before it is turned into HTML.
pub struct Input<'a> {
    figure: &'a Figure,
    label: String,
    value: String,
    class: &'static str,
    enabled: bool,
    /// Whether each keystroke counts, rather than only Enter or leaving the field.
    live: bool,
    action: Enter,
}

impl Input<'_> {
    pub fn class(self, class: &'static str) -> Self {
        Input { class, ..self }
    }

    pub fn enabled(self, enabled: bool) -> Self {
        Input { enabled, ..self }
    }

    pub fn live(self) -> Self {
        Input { live: true, ..self }
    }

    fn shown_value(&self) -> String {
        self.figure.draft.as_ref().filter(|draft| draft.0 == self.label).map_or(&self.value, |draft| &draft.1).clone()
    }

    fn listeners(&self) -> (Callback<InputEvent>, Callback<Event>) {
        let (label, live, typed, entered) = (self.label.clone(), self.live, self.action.clone(), self.action.clone());
        let oninput = self.figure.on_event(
            |event: &InputEvent| value_of(event),
            move |figure, value| {
                figure.draft = Some((label.clone(), value.clone()));
                if live {
                    typed(figure, value);
                }
            },
        );
        let onchange = self.figure.on_event(value_of, move |figure, value| {
            if figure.draft.take().is_none() || !live {
                entered(figure, value);
            }
            figure.dragged_from = None;
        });
        (oninput, onchange)
    }

    fn labelled(&self, input: Html) -> Html {
        // Text that is typed and then put back fires no change, and its draft would go on hiding the value.
        let onfocusout =
            self.figure.on_event(|_: &FocusEvent| (), |figure, ()| figure.quiet = figure.draft.take().is_none());
        html! { <label {onfocusout} class={classes!("field", self.class, (!self.enabled).then_some("off"))}>{text("span", "", &self.label)}{input}</label> }
    }

    pub fn line(self) -> Html {
        let (oninput, onchange) = self.listeners();
        self.labelled(html! { <input type="text" dir="auto" spellcheck="false" autocomplete="off" autocapitalize="off" value={self.shown_value()}
                disabled={!self.enabled} {oninput} {onchange} />
        })
    }

    pub fn lines(self, rows: &'static str) -> Html {
        let (oninput, onchange) = self.listeners();
        self.labelled(html! { <textarea dir="auto" spellcheck="false" {rows} value={self.shown_value()} readonly={!self.enabled} {oninput} {onchange} /> })
    }

    /// `spoken` is the value in words.
    pub fn slider(self, most: usize, step: &'static str, spoken: String) -> Html {
        let this = self.live();
        let (oninput, onchange) = this.listeners();
        this.labelled(html! {
            <input type="range" min="0" max={most.to_string()} {step} ~value={this.shown_value()} aria-valuetext={spoken}
                disabled={!this.enabled} {oninput} {onchange} />
        })
    }

    /// `choices` are values, each with its label.
    pub fn menu(self, choices: &[(&str, &str)]) -> Html {
        let option = |&(value, label): &(&str, &str)| html! { <option value={value.to_owned()} selected={value == self.value}>{label}</option> };
        let action = self.action.clone();
        // Going back to the marked option at once means that a choice which is refused doesn't stay on show.
        let read = |event: &Event| {
            let chosen = value_of(event);
            let marked = event
                .target_dyn_into::<web_sys::Element>()
                .and_then(|select| select.query_selector("[selected]").ok()?);
            _ = marked.map(|option| js_sys::Reflect::set(&option, &"selected".into(), &true.into()));
            chosen
        };
        let onchange = self.figure.on_event(read, move |figure, chosen| action(figure, chosen));
        self.labelled(html! {
            <select aria-label={self.label.clone()} disabled={!self.enabled} {onchange}>
                // A fresh set of options takes up the new mark, which old ones that were chosen by hand would ignore.
                <key={self.value.clone()}>{for choices.iter().map(option)}</>
            </select>
        })
    }
}

impl Figure {
    /// A listener. `read` takes what `action` needs from the event at once: by the time that the figure acts, an event
    /// from a shadow root has forgotten its target.
    pub fn on_event<E: 'static, T: 'static>(
        &self,
        read: fn(&E) -> T,
        action: impl Fn(&mut Figure, T) + 'static,
    ) -> Callback<E> {
        let (scope, action) = (self.scope.clone(), Rc::new(action));
        Callback::from(move |event: E| {
            let (action, read) = (action.clone(), read(&event));
            scope.send_message(Box::new(move |figure: &mut Figure| action(figure, read)) as Message);
        })
    }

    pub fn button(&self, label: &str, action: Press) -> Button<'_> {
        Button {
            figure: self,
            label: label.to_owned().into(),
            class: "",
            name: None,
            style: None,
            pressed: None,
            expanded: None,
            tab_stop: true,
            enabled: true,
            action,
        }
    }

    /// The label must be unique within the figure.
    pub fn input(&self, label: &str, value: &str, action: Enter) -> Input<'_> {
        Input { figure: self, label: label.into(), value: value.into(), class: "", enabled: true, live: false, action }
    }

    pub fn checkbox(&self, label: &str, checked: bool, action: Press) -> Html {
        html! {
            <label class="check"><input type="checkbox" {checked} onchange={self.on_event(|_: &Event| (), move |figure, ()| action(figure))} />{label}</label>
        }
    }

    /// A server's name in its colour. Styles are set as a property, which strict content policies allow.
    pub fn badge(&self, seat: Seat, label: &str) -> Html {
        let color = self.theme.server(seat);
        html! { <bdi class="badge" ~style={format!("background:{color};color:{}", color.ink())}>{label}</bdi> }
    }

    pub fn named_badge(&self, cast: &Cast, seat: Seat) -> Html {
        self.badge(seat, cast.name(seat))
    }
}
