//! Share: the link, snippets with a live preview, and downloads.

use super::Sheet;
use super::widgets::{enter, group, press, text};
use crate::paint::{snippets, svg};
use crate::scene::export::Subject;
use crate::web::figure::Figure;
use crate::web::requests::{Motion, Request};
use crate::web::shown::Shown;
use crate::{Scenario, json};
use std::rc::Rc;
use yew::prelude::*;

const WIDTH: f32 = 880.0;

#[derive(Clone, Default, PartialEq)]
pub struct Sharing {
    /// The `controls` attribute of the snippets; empty for the default.
    controls: String,
    copied: Option<&'static str>,
}

impl Figure {
    /// What is saved and shared: what is on show or, for a lesson that is being written, all of it from the start.
    pub fn shared_scenario(&self) -> Option<Rc<Scenario>> {
        let scenario = self.shown.as_ref()?.scenario();
        Some(if self.authoring && scenario.is_lesson() { scenario.at(0).into() } else { scenario.clone() })
    }

    pub fn share(&self, shown: &Rc<Shown>, sharing: &Sharing) -> Html {
        let (scenario, site) = (&self.shared_scenario().unwrap_or_default(), self.host.site());
        let link = if self.authoring { scenario.to_link() } else { shown.link.clone() };
        let controls = Some(&*sharing.controls).filter(|controls| !controls.is_empty());
        let snippets = link.as_ref().map(|link| {
if site.is_empty() {
return text("p", "notice", "Links and embeds need the address of a Shardscope site. Give it in this element's playground attribute.");
}
            let choose =
                enter(|figure, controls| figure.sheet = Some(Sheet::Share(Sharing { controls, copied: None })));
            let choices = [
                ("", "Compact"),
                ("none", "None"),
                ("add,remove,undo,algorithm,trace,timeline,open", "With tracing and a timeline"),
            ];
            let parts = vec![
                Some(self.snippet(sharing, "Link", format!("{site}index.html#{link}"), "2")),
                Some(self.input("Controls in the embed", &sharing.controls, choose).menu(&choices)),
                Some(self.snippet(sharing, "Element", snippets::element(&site, scenario, controls), "3")),
                Some(self.snippet(sharing, "Iframe", snippets::iframe(&site, link, scenario, controls), "2")),
            ];
            group("stack", parts)
        });
        let no_link = || {
            let reveal = press(|figure| {
                figure.request(Request::new(Motion::Keep, |_, it| it.with(&json::one("imported", false.into()), &[])))
            });
            let button = (scenario.imported && scenario.listed_bytes() < crate::simulation::limits::LINK as _)
                .then(|| self.button("Put my server names and keys in a link", reveal).html());
            group("stack", vec![Some(text("p", "notice", super::headline::why_no_link(scenario))), button])
        };
        let export = |name: &'static str, animated: bool| {
            press(move |figure| {
                let Some(shown) = figure.shown.clone() else { return };
                let subject = Subject {
                    simulation: shown.simulation.clone(),
                    workings: shown.workings.clone(),
                    study: figure.study.results.clone(),
                };
                if !name.ends_with(".png") {
                    figure.host.download(name, svg::of(&subject, WIDTH, &figure.theme, animated).as_bytes())
                } else if let Some(canvas) =
                    crate::web::canvas::detached(&subject.draw(WIDTH, &figure.theme, 1.0), &figure.pictures.font)
                {
                    figure.host.download_png(name, &canvas)
                }
            })
        };
        let page = press(|figure| {
            figure
                .shared_scenario()
                .into_iter()
                .for_each(|it| figure.host.download_page("shardscope.html", &snippets::page(&it)))
        });
        let downloads = vec![
            self.button("PNG", export("shardscope.png", false)).some(),
            self.button("SVG", export("shardscope.svg", false)).some(),
            self.button("Animated SVG", export("shardscope-animated.svg", true))
                .enabled(shown.simulation.change().is_some())
                .some(),
            self.button("HTML page", page).some(),
            self.button("Scenario file", press(Figure::save)).some(),
        ];
        let preview = link.as_ref().map(|link| {
            let theme = if self.theme.dark { "dark" } else { "light" };
            // Built by hand, since Yew takes `controls` for a video's true-or-false attribute.
            let mut element = yew::virtual_dom::VTag::new("shard-scope");
            controls.into_iter().for_each(|controls| element.add_attribute("controls", controls.to_owned()));
            element.add_attribute("theme", theme);
            element.add_attribute("playground", site.clone());
            element.add_property("link", link.as_str());
            element.key = Some(format!("{link}{controls:?}").into());
            Html::from(element)
        });
        let left = vec![
            Some(snippets.unwrap_or_else(no_link)),
            Some(text("h3", "", "Download")),
            Some(group("row", downloads)),
        ];
        group(
            "share",
            vec![Some(group("stack", left)), Some(group("stack", vec![Some(text("h3", "", "Preview")), preview]))],
        )
    }

    fn snippet(&self, sharing: &Sharing, label: &'static str, snippet: String, rows: &'static str) -> Html {
        let field = self.input(label, &snippet, enter(|_, _| {})).class("tall code").enabled(false).lines(rows);
        let after = Sharing { copied: Some(label), ..sharing.clone() };
        let copy = press(move |figure| {
            figure.host.copy(&snippet);
            figure.sheet = Some(Sheet::Share(after.clone()));
        });
        let word = if sharing.copied == Some(label) { "Copied" } else { "Copy" };
        group(
            "snippet",
            vec![Some(field), self.button(word, copy).named(format!("{word} {}", label.to_lowercase())).some()],
        )
    }
}
