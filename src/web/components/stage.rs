//! The pictures: the rule on the left, and the servers' bins on the right.

use super::widgets::{group, press, tag};
use crate::FULL;
use crate::placement::{Algorithm, NOBODY};
use crate::scene::rules::{self, Picture};
use crate::scene::{Zoom, bins};
use crate::simulation::look::View;
use crate::web::controls::Control;
use crate::web::figure::Figure;
use crate::web::shown::Shown;
use crate::words::fixed;
use std::rc::Rc;
use yew::prelude::*;

const DEEPEST_ZOOM: f64 = 1_048_576.0;

impl Figure {
    pub fn stage(&self, shown: &Rc<Shown>) -> Html {
        let view = shown.look.view();
        if FULL && !view.is_plain() {
            return self.wide_stage(shown);
        }
        let parts = vec![
            (view != View::Bins).then(|| self.rule(shown)),
            (view != View::Rule).then(|| self.bins(shown)),
            self.toolbar(shown),
        ];
        group(if view == View::Both { "stage both" } else { "stage" }, parts)
    }

    fn rule(&self, shown: &Rc<Shown>) -> Html {
        let placed = &shown.simulation.after;
        let explainer = rules::of(placed);
        let draw = match explainer.picture {
            Picture::Table(table) => return self.key_table(shown, table),
            Picture::Drawing(draw) => draw,
        };
        let algorithm = placed.state.settings.algorithm;
        let label = format!("{}: {}", algorithm.title(), explainer.sentence(placed));
        let picture = self.picture("rule", label, true, Rc::new(move |scene, frame| draw(scene, frame, scene.area())));
        let zooms = algorithm == Algorithm::Ring && self.controls.has(Control::Zoom);
        group("rule picture", vec![Some(picture), zooms.then(|| self.zoom_buttons())])
    }

    fn zoom_buttons(&self) -> Html {
        let zoomed = self.zoom.factor > 1.0;
        let turn = |by: f64| press(move |figure| figure.zoom.centre += by / figure.zoom.factor);
        let buttons = vec![
            self.button("+", press(|figure| figure.zoom_by(4.0)))
                .named("Zoom in")
                .enabled(self.zoom.factor < DEEPEST_ZOOM)
                .some(),
            self.button("−", press(|figure| figure.zoom_by(0.25))).named("Zoom out").enabled(zoomed).some(),
            zoomed.then(|| self.button("‹", turn(-0.25)).named("Turn anticlockwise").html()),
            zoomed.then(|| self.button("›", turn(0.25)).named("Turn clockwise").html()),
        ];
        group("zoom", buttons)
    }

    /// Zooming in closes on the traced key, unless the reader has turned away from it.
    fn zoom_by(&mut self, by: f64) {
        let traced = self.shown.as_ref().and_then(|shown| {
            let hash = shown.simulation.after.rule.hash();
            Some(hash.unit(hash.of(self.traced(shown)?.as_bytes())))
        });
        let in_view = |place: &f64| {
            (place - self.zoom.centre - (place - self.zoom.centre).round()).abs() <= 0.5 / self.zoom.factor
        };
        self.zoom = Zoom { factor: self.zoom.factor * by, centre: traced.filter(in_view).unwrap_or(self.zoom.centre) };
    }

    fn bins(&self, shown: &Shown) -> Html {
        let removable = self.controls.has(Control::Remove);
        let grid = bins::grid(&self.frame(shown, None), self.pictures.size("bins"), removable);
        let roles = shown
            .cast
            .roles
            .iter()
            .enumerate()
            .filter(|(_, role)| grid.button > 0.0 && !role.left && role.seat != NOBODY);
        let buttons = roles.map(|(place, role)| {
            let (at, name) = (grid.bin(place).at(1.0, 0.5), role.name.clone());
            let pixels = |length: f32| fixed((length * self.pictures.magnification - 12.0).into(), 0);
            let style = format!("left:{}px;top:{}px", pixels(at.x - 15.0), pixels(at.y));
            let remove = press(move |figure| {
                figure.step("remove", (*name).into());
                figure.focus_next = Some(".toolbar button");
            });
            self.button("×", remove).class("remove plain").named(format!("Remove {}", role.name)).style(style).html()
        });
        let label = "A bin of dots for each server, with a dot for each key. The Servers table has the numbers.".into();
        let picture = self.picture(
            "bins",
            label,
            true,
            Rc::new(move |scene, frame| bins::draw(scene, frame, scene.area(), removable)),
        );
        group("bins picture", vec![Some(picture), Some(tag("div", "", buttons.collect()))])
    }
}
