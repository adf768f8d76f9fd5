//! The playground's top bar.

use super::Sheet;
use super::import::Target;
use super::widgets::{Press, group, press, text};
use crate::placement::Algorithm;
use crate::simulation::catalogue::LABS;
use crate::simulation::look::View;
use crate::web::figure::Figure;
use crate::web::hurry::Hurry;
use crate::web::requests::{Motion, Request};
use crate::web::shown::Shown;
use crate::{Scenario, Step, json};
use serde_json::Value;
use yew::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Menu {
    More,
    Labs,
    File,
}

impl Figure {
    pub fn navigation(&self, shown: &Shown) -> Html {
        let (view, current) = (shown.look.view(), shown.simulation.after.state.settings.algorithm);
        let is_lab = |title: &str| LABS.iter().any(|lab| lab.contains(&format!("\"{title}\"")));
        let in_lab = self.lesson.is_none()
            && !view.is_plain()
            && view != View::Compare
            && shown.scenario().title.as_deref().is_some_and(is_lab);
        let tab = |algorithm: Algorithm| {
            let alias = (algorithm == Algorithm::Rendezvous).then(|| text("span", "alias", " (HRW)"));
            self.button("", press(move |figure| figure.switch_to("algorithm", algorithm.name())))
                .content(html! { <>{algorithm.title()}{for alias}</> })
                .class("tab")
                .pressed(view.is_plain() && algorithm == current)
                .some()
        };
        let (main, more) = Algorithm::ALL.split_at(4);
        let among_more = view.is_plain() && more.contains(&current);
        let mut tabs: Vec<Option<Html>> = main.iter().copied().map(tab).collect();
        tabs.push(Some(self.menu(Menu::More, if among_more { current.title() } else { "More" }, among_more, &|| {
            more.iter().copied().map(tab).collect()
        })));
        tabs.push(
            self.button("Compare", press(|figure| figure.switch_to("view", "compare")))
                .class("tab")
                .pressed(view == View::Compare)
                .some(),
        );
        tabs.push(Some(self.menu(Menu::Labs, "Labs", in_lab, &|| self.lab_items())));
        let other = if self.theme.dark { "light" } else { "dark" };
        let switch = press(move |figure| {
            figure.host.set_theme(other);
            figure.haste.begin(Hurry::theme());
            figure.quiet = true;
        });
        let theme = self.button("", switch).class("plain theme");
        let actions = vec![
            self.button("Lessons", press(Figure::open_course))
                .class("tab")
                .enabled(!self.authoring)
                .pressed(view == View::Lessons)
                .some(),
            self.sheet_button("Your cluster", Sheet::Import).class("tab").some(),
            Some(self.menu(Menu::File, "File", false, &|| self.file_items())),
            theme.named(format!("Use the {other} theme")).some(),
            self.sheet_button("Share", Sheet::Share(Default::default())).some(),
        ];
        html! {
            <header class="bar-top">
                {self.button("Skip to the controls", press(|figure| figure.focus_next = Some(".lesson .main, .toolbar button, .card"))).class("skip-link").html()}
                {text("span", "brand", "Shardscope")}
                <nav aria-label="Algorithms and views">{group("tabs", tabs)}</nav>
                {group("actions", actions)}
            </header>
        }
    }

    fn menu(&self, menu: Menu, title: &str, current: bool, items: &dyn Fn() -> Vec<Option<Html>>) -> Html {
        let is_open = self.menu == Some(menu);
        let toggle = press(move |figure| figure.menu = (!is_open).then_some(menu));
        let button =
            self.button(title, toggle).class(if current { "tab drop current" } else { "tab drop" }).expanded(is_open);
        let close = self.on_event(|_: &MouseEvent| (), |figure, ()| figure.menu = None);
        // Choosing an item removes it, so the focus goes back to the menu's button first.
        let host = self.host.clone();
        let refocus = Callback::from(move |_: MouseEvent| host.focus(".menu > [aria-expanded=true]"));
        let layer = is_open.then(|| html! { <><div class="backdrop" onclick={close} /><div class="items" onclick={refocus}>{for items().into_iter().flatten()}</div></> });
        group("menu", vec![button.some(), layer])
    }

    fn lab_items(&self) -> Vec<Option<Html>> {
        let item = |text: &&str| {
            let lab = Scenario::parse(text).ok()?;
            self.button(&lab.title.clone()?, press(move |figure| figure.request(Request::replacing(Ok(lab.clone())))))
                .class("tab")
                .some()
        };
        LABS.iter().map(item).collect()
    }

    fn file_items(&self) -> Vec<Option<Html>> {
        let item = |title: &str, action: Press| self.button(title, action).class("tab").some();
        vec![
            item("New scenario", press(|figure| figure.request(Request::replacing(Ok(Scenario::default()))))),
            item("Open file…", press(|figure| figure.choose_file(Target::Scenario))),
            item("Save file", press(Figure::save)),
            item("Write a lesson…", press(Figure::start_authoring)),
        ]
    }

    /// Replays the same history under another algorithm or view. For an author, that is a step of the lesson.
    fn switch_to(&mut self, field: &'static str, value: &'static str) {
        // A system fixes its algorithm, so another tab leaves the system, and its own tab comes back to it.
        let in_use = self.shown.as_ref().and_then(|shown| shown.simulation.after.state.settings.system);
        self.last_system = in_use.or(self.last_system);
        let system = self.last_system.filter(|system| system.algorithm.name() == value);
        let edit = move |figure: &Figure, scenario: &Scenario| {
            let mut fields = if system.is_some() { Vec::new() } else { vec![(field, Value::from(value))] };
            fields.extend(
                (field == "algorithm" && system != in_use).then(|| ("system", system.map(|it| it.name).into())),
            );
            fields.extend((field != "view" && !scenario.look().view().is_plain()).then_some(("view", "both".into())));
            if figure.authoring && scenario.at > 0 && !fields.is_empty() {
                return figure.extended(scenario, Step::read(&json::one("show", fields.into_iter().collect()), &[])?);
            }
            fields.into_iter().try_fold(scenario.clone(), |scenario, (field, value)| scenario.deciding(field, value))
        };
        self.request(Request::new(Motion::Play, edit).in_series("tab"));
    }
}
