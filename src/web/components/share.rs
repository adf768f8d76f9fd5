//! Share: the link, snippets with a live preview, and downloads.

use super::Sheet;
use super::widgets::{enter, group, press, text};
use crate::pace::Pace;
use crate::paint::{
    snippets::{self, Options},
    svg,
};
use crate::scene::export::Subject;
use crate::web::figure::Figure;
use crate::web::requests::{Motion, Request};
use crate::web::shown::Shown;
use crate::{Result, Scenario, json};
use std::rc::Rc;
use yew::prelude::*;

const WIDTH: f32 = 880.0;
const LOCAL: &str =
    "That address works only on this computer. Copy the files to your site, and give their folder there.";

#[derive(Clone, Default, PartialEq)]
pub struct Sharing {
    options: Options,
    /// Where the embeds find the files, if not on this site.
    folder: Option<String>,
    copied: Option<&'static str>,
}

impl Figure {
    /// What is saved and shared: what is on show or, for a lesson that is being written, all of it from the start.
    pub fn shared_scenario(&self) -> Option<Rc<Scenario>> {
        let scenario = self.shown.as_ref()?.scenario();
        Some(if self.authoring && scenario.is_lesson() { scenario.at(0).into() } else { scenario.clone() })
    }

    pub fn save(&mut self) {
        let Some(scenario) = self.shared_scenario() else { return };
        let host = self.host.clone();
        let make = async move |pace: &Pace| host.take(scenario.write(pace).await.as_bytes(), pace).await;
        self.start_chore("save", make, |figure, file| {
            figure.host.download("scenario.json", &file);
            figure.set_unsaved(false);
        });
    }

    /// Makes a file as a long job, and then downloads it.
    pub fn download(&mut self, name: &'static str, make: impl AsyncFnOnce(&Pace) -> Result<Vec<u8>> + 'static) {
        let host = self.host.clone();
        let make = async move |pace: &Pace| -> Result<_> { Ok(host.take(&make(pace).await?, pace).await) };
        self.start_chore(name, make, move |figure, made| match made {
            Ok(file) => figure.host.download(name, &file),
            Err(error) => figure.error = Some(error.0),
        });
    }

    pub fn share(&self, shown: &Rc<Shown>, sharing: &Sharing) -> Html {
        let scenario = &self.shared_scenario().unwrap_or_default();
        let link = if self.authoring { scenario.to_link() } else { shown.link.clone() };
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
                    let theme = figure.theme.clone();
                    figure.download(name, async move |pace| {
                        Ok(svg::of(&subject, WIDTH, &theme, animated, pace).await.into())
                    })
                } else if let Some(canvas) =
                    crate::web::canvas::detached(&subject.draw(WIDTH, &figure.theme, 1.0), &figure.pictures.font)
                {
                    figure.host.download_png(name, &canvas)
                }
            })
        };
        let page = press(|figure| {
            let Some(scenario) = figure.shared_scenario() else { return };
            let host = figure.host.clone();
            let make = async move |pace: &Pace| host.take(snippets::page(&scenario, pace).await.as_bytes(), pace).await;
            figure.start_chore("page", make, |figure, page| figure.host.download_page("shardscope.html", &page));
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
        let preview = link
            .as_ref()
            .map(|_| group("stack", vec![Some(text("h3", "", "Preview")), Some(self.preview(scenario, sharing))]));
        let site = self.host.site();
        let left = vec![
            match &link {
                Some(link) => {
                    (!site.is_empty()).then(|| self.snippet(sharing, "Link", format!("{site}index.html#{link}"), "2"))
                }
                None => Some(no_link()),
            },
            Some(text("h3", "", "Download")),
            Some(group("row", downloads)),
            link.map(|link| self.embeds(scenario, &link, sharing)),
        ];
        group("share", vec![Some(group("stack", left)), preview])
    }

    fn embeds(&self, scenario: &Scenario, link: &str, sharing: &Sharing) -> Html {
        let input = |label: &str, value: &str, set: fn(&mut Sharing, String)| {
            let change = enter(move |figure, text| {
                if let Some(Sheet::Share(sharing)) = &mut figure.sheet {
                    set(sharing, text);
                    sharing.copied = None;
                }
            });
            self.input(label, value, change)
        };
        let site = self.host.site();
        let typed = sharing.folder.as_deref().unwrap_or(if site.is_empty() { "shardscope/" } else { &site });
        let folder = if typed.is_empty() || typed.ends_with('/') { typed.into() } else { format!("{typed}/") };
        let is_local = ["file:", "//localhost", "//127.", "//[::1]"].iter().any(|mark| folder.contains(mark));
        let controls = [
            ("", "Compact"),
            ("none", "None"),
            ("add,remove,undo,algorithm,trace,timeline,open", "With tracing and a timeline"),
        ];
        let themes = [("", "Automatic"), ("light", "Light"), ("dark", "Dark")];
        let parts = vec![
            Some(text("h3", "", "Embed")),
            Some(
                input("Controls in the embed", &sharing.options.controls, |it, text| it.options.controls = text)
                    .menu(&controls),
            ),
            Some(input("Theme of the embed", &sharing.options.theme, |it, text| it.options.theme = text).menu(&themes)),
            Some(
                input("Folder of Shardscope's files", typed, |it, text| it.folder = Some(text.trim().into()))
                    .live()
                    .line(),
            ),
            is_local.then(|| text("p", "notice", LOCAL)),
            Some(self.snippet(sharing, "Element", snippets::element(&folder, scenario, &sharing.options), "3")),
            Some(self.snippet(sharing, "Iframe", snippets::iframe(&folder, link, scenario, &sharing.options), "2")),
        ];
        group("stack", parts)
    }

    /// The very element that the snippet writes.
    fn preview(&self, scenario: &Scenario, sharing: &Sharing) -> Html {
        let attributes = snippets::attributes(scenario, &sharing.options);
        // Built by hand, since Yew takes `controls` for a video's true-or-false attribute.
        let mut element = yew::virtual_dom::VTag::new("shard-scope");
        element.key = Some(format!("{attributes:?}").into());
        element.add_attribute("theme", if self.theme.dark { "dark" } else { "light" });
        element.add_attribute("playground", self.host.site());
        attributes.into_iter().for_each(|(name, value)| element.add_attribute(name, value));
        element.into()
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
