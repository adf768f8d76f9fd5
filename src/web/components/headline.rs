//! The result in words, and beside it what an even split needs and what modulo would move.

use super::widgets::{group, press, tag, text};
use crate::Scenario;
use crate::simulation::look::View;
use crate::web::controls::Control;
use crate::web::figure::Figure;
use crate::web::shown::Shown;
use crate::words::percent;
use yew::prelude::*;

pub fn why_no_link(scenario: &Scenario) -> &'static str {
    match scenario.imported {
        true => "Your imported data is kept out of the URL. Save a file to keep it.",
        false => "This scenario is too long for a link, so it is not in the URL. Save a file to keep it.",
    }
}

impl Figure {
    pub fn headline(&self, shown: &Shown) -> Html {
        let (headline, view) = (&shown.headline, shown.look.view());
        let invites = shown.simulation.change().is_none()
            && self.controls.has(Control::Add)
            && self.lesson.is_none()
            && (view.is_plain() || view == View::Compare)
            && shown.basis.is_none();
        html! {
            <div class="top">
                <div class="headline" role="status">
                    <div class={if view.is_plain() && self.lesson.is_none() { "words steady" } else { "words" }}>
                        {text(if self.controls.has(Control::Full) { "h1" } else { "strong" }, "title", &headline.title)}{" "}
                        <p>{&headline.detail}{for invites.then(|| text("b", "", " Press “Add server” and watch which keys move."))}</p>
                    </div>
                    {for self.comparison(shown)}
                </div>
                {for self.brief(shown)}
                {for shown.notices.iter().map(|notice| text("p", "notice", notice))}
                {for self.context(shown)}
            </div>
        }
    }

    /// A lab's name, and what to try in it.
    fn brief(&self, shown: &Shown) -> Option<Html> {
        let scenario = Some(shown.scenario()).filter(|it| self.controls.has(Control::Full) && !it.is_lesson())?;
        let (title, summary) = (scenario.title.as_ref()?, scenario.summary.as_ref()?);
        Some(html! { <p class="brief" dir="auto">{text("b", "", title)}{" "}{summary}</p> })
    }

    /// What the answers rest on and, for a real system, the other ways to look at them.
    fn context(&self, shown: &Shown) -> Option<Html> {
        let (scenario, view, full) = (shown.scenario(), shown.look.view(), self.controls.has(Control::Full));
        let words = [shown.basis.as_deref(), (shown.link.is_none() && full).then(|| why_no_link(scenario))];
        let words = words.into_iter().flatten().collect::<Vec<_>>().join(" ");
        let has_slots = shown.simulation.after.state.layout.cluster().is_some();
        let views = [
            (View::Both, "Picture", true),
            (View::Moves, "Moved keys", true),
            (View::Traffic, "Traffic", true),
            (View::Heat, "Heat map", has_slots),
            (View::Cluster, "Nodes", has_slots),
        ];
        let chips = views.into_iter().filter(|it| it.2).map(|(wanted, title, _)| {
            self.button(title, press(move |figure| figure.look("view", wanted.name().into())))
                .class("plain")
                .pressed(view == wanted)
                .html()
        });
        let offered = crate::FULL
            && full
            && self.lesson.is_none()
            && view.shows_placement()
            && (!words.is_empty() || !view.is_plain());
        (offered || !words.is_empty()).then(|| {
            group("context", vec![Some(text("p", "hint", &words)), offered.then(|| tag("div", "row", chips.collect()))])
        })
    }

    fn comparison(&self, shown: &Shown) -> Option<Html> {
        let (baseline, report) = (shown.baseline.as_ref().filter(|_| crate::FULL)?, &shown.report);
        shown.simulation.change()?;
        let share = |keys: usize| Some(report.share(keys));
        let bar = |label: &str, fraction: Option<f64>| {
            let fill = html! { <i ~style={format!("width:{}", percent(fraction?))} /> };
            Some(group(
                "bar",
                vec![
                    Some(text("span", "", &format!(" {label} "))),
                    Some(tag("span", "track", fill)),
                    Some(text("span", "", &percent(fraction?))),
                ],
            ))
        };
        let bars = vec![
            bar("This change", share(report.moved)),
            bar("An even split needs", report.ideal),
            bar("With modulo", share(baseline.after.tally.changed)),
        ];
        Some(group("bars", bars))
    }
}
