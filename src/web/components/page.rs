//! The whole figure, top to bottom.

use super::widgets::{press, table, tag, text};
use crate::FULL;
use crate::simulation::look::View;
use crate::web::controls::Control;
use crate::web::figure::{Figure, Message};
use crate::web::host::now;
use crate::web::shown::Shown;
use std::rc::Rc;
use yew::prelude::*;

/// A job that ends sooner than this, in milliseconds, shows no progress bar.
const PATIENCE: f64 = 120.0;

impl Figure {
    pub fn page(&self) -> Html {
        let theme = &self.theme;
        let colors = format!(
            "color-scheme:{};--paper:{};--ink:{};--muted:{};--line:{};--edge:{};--surface:{};--danger:{};--good:{};--zoom:{}",
            if theme.dark { "dark" } else { "light" },
            theme.background,
            theme.ink,
            theme.muted(),
            theme.line(),
            theme.shade(0.5),
            theme.surface(),
            theme.danger(),
            theme.good(),
            crate::words::fixed(self.pictures.magnification.into(), 2),
        );
        let presenting = FULL && self.lesson.as_ref().is_some_and(|lesson| lesson.presenting);
        let full = self.controls.has(Control::Full);
        let shown = self.shown.as_ref();
        let parts = vec![
            shown.filter(|_| full && !presenting).map(|shown| self.navigation(shown)),
            self.error.as_ref().map(|error| self.alert(error)),
            shown.map(|shown| self.body(shown, full)),
            self.progress(),
        ];
        html! {
            <div class={classes!("scope", if full { "full" } else { "compact" }, presenting.then_some("presenting"), FULL.then(|| self.lesson.as_ref().map(|_| "teaching")))}
                dir="ltr" tabindex="-1" ~style={colors} onkeydown={self.keys()}>
                {for parts.into_iter().map(Option::unwrap_or_default)}
            </div>
        }
    }

    fn body(&self, shown: &Rc<Shown>, full: bool) -> Html {
        let view = shown.look.view();
        let name = if full { "main" } else { "div" };
        if FULL && view == View::Lessons {
            return tag(name, "body", self.work_area(shown, vec![self.course()]));
        }
        let lesson = self.lesson.as_ref().filter(|_| FULL);
        let servers = self.holding(true, &|| table(&shown.servers));
        let work = vec![self.headline(shown), self.stage(shown), tag("div", "unseen", servers)];
        let parts = [
            Some(self.work_area(shown, work)),
            (view == View::Bits || view.is_plain() && (self.offers(Control::Trace) || shown.look.trace.is_some()))
                .then(|| self.trace(shown)),
            (FULL && self.controls.has(Control::Timeline) && !(full && lesson.is_some())).then(|| self.timeline(shown)),
            lesson.filter(|_| FULL).map(|lesson| self.lesson_bar(lesson, shown)),
        ];
        tag(name, "body", parts.into_iter().map(Option::unwrap_or_default).collect())
    }

    fn alert(&self, error: &str) -> Html {
        let (lead, dismiss) = match self.shown {
            Some(_) => (
                "Nothing was changed: ",
                self.button("×", press(|figure| figure.error = None)).class("plain").named("Dismiss").some(),
            ),
            None => ("This figure can't be shown: ", None),
        };
        html! {
            <div class={classes!("alert", self.shown.is_some().then_some("floating"))}>
                <p role="alert">{text("strong", "", lead)}{error}</p>{for dismiss}
            </div>
        }
    }

    fn progress(&self) -> Option<Html> {
        let jobs = [
            self.running.as_ref().map(|(_, job)| (job.started, &job.pace)),
            self.chores.last().map(|(_, job)| (job.started, &job.pace)),
        ];
        let (stage, done) = jobs.into_iter().flatten().find(|(started, _)| now() - started > PATIENCE)?.1.progress();
        Some(html! {
            <div class="progress">
                <label>{text("span", "", stage)}<progress max="100" value={((done * 100.0) as u32).to_string()} /></label>
                {self.button("Cancel", press(Figure::cancel)).html()}
            </div>
        })
    }

    /// Marks the keys that the figure uses, which the element then keeps from the host page.
    fn keys(&self) -> Callback<KeyboardEvent> {
        let (scope, has_layer) = (self.scope.clone(), self.sheet.is_some() || self.menu.is_some());
        let turning =
            self.lesson.as_ref().filter(|_| FULL).map(|lesson| lesson.presenting || self.controls.has(Control::Full));
        let asking = FULL && self.lesson.as_ref().is_some_and(|lesson| lesson.asking);
        Callback::from(move |event: KeyboardEvent| {
            let target = event.target_dyn_into::<web_sys::Element>();
            let within =
                |selector: &str| target.as_ref().is_some_and(|target| target.matches(selector).unwrap_or(false));
            // A clicker's keys mean nothing in a field of one line, so they work from there too.
            let turns = turning.is_some() && !within("textarea,select,.scroller") && !has_layer;
            let (arrows, plain) =
                (turns && !within("input"), !event.ctrl_key() && !event.meta_key() && !event.alt_key());
            if let &[digit @ b'1'..=b'9'] = event.key().as_bytes()
                && FULL
                && plain
                && turns
                && !within("[type=text]")
                && asking
            {
                event.prevent_default();
                return scope
                    .send_message(Box::new(move |figure: &mut Figure| figure.guess_by_digit(digit - b'0')) as Message);
            }
            let action: fn(&mut Figure) = match event.key().as_str() {
                _ if !plain => return,
                "Escape" if has_layer => Figure::close_layer,
                "ArrowRight" | "ArrowUp" if within(".scrub input") => |figure| figure.step_through(1),
                "ArrowLeft" | "ArrowDown" if within(".scrub input") => |figure| figure.step_through(-1),
                _ if !FULL => return,
                "Escape" if turning.is_some() && within(".presenting, .presenting *") => |figure| figure.present(false),
                "ArrowRight" if arrows => Figure::next_page,
                "ArrowLeft" if arrows => Figure::previous_page,
                "PageDown" if turns && turning == Some(true) => Figure::next_page,
                "PageUp" if turns && turning == Some(true) => Figure::previous_page,
                " " if arrows && within(".presenting") => Figure::next_page,
                _ => return,
            };
            event.prevent_default();
            scope.send_message(Box::new(action) as Message);
        })
    }
}
