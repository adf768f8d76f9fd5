//! A whole figure as one scene, for export: the headline over the pictures that the view asks for.

use super::cast::Cast;
use super::charts::{Chart, studies};
use super::headline::Headline;
use super::views::{Workings, cache};
use super::{Font, Frame, Path, Rect, Scene, Shape, Stroke, Theme, bins, notices, rules};
use crate::error::Result;
use crate::pace::{Pace, finish};
use crate::scene::Within;
use crate::simulation::Simulation;
use crate::simulation::caption::{self, Piece};
use crate::simulation::look::View;
use crate::simulation::study::{self, Study};
use std::cell::RefCell;
use std::rc::Rc;

/// Below this width pictures stand one over another, not side by side.
const NARROW: f32 = 520.0;

/// A simulation, and whatever else its view draws.
pub struct Subject {
    pub simulation: Simulation,
    pub workings: Rc<Workings>,
    pub study: Rc<RefCell<Study>>,
}

/// A card whose body is cut from `area`, and which is as tall as that turns out.
fn card(width: f32, theme: &Theme, body: &dyn Fn(&mut Scene, &mut Rect)) -> Scene {
    let mut scene = Scene::new(width, 0.0);
    let mut area = Rect::new(0.0, 0.0, width, 100_000.0).inset(18.0, 14.0);
    body(&mut scene, &mut area);
    scene.height = (area.y + 12.0).ceil();
    let path = Path::of_rect(scene.area().inset(0.5, 0.5), 8.0);
    scene.shapes.insert(0, Shape::Path { path, fill: theme.background, stroke: Stroke::solid(theme.line(), 1.0) });
    scene
}

pub fn chart(chart: &Chart, frame: &Frame) -> Scene {
    card(680.0, frame.theme, &|scene, area| chart.draw(scene, frame, area.cut_top(380.0)))
}

/// Cuts `count` tiles of one height from the top of `area`, as many to a row as leaves each `least` wide.
fn tiles(area: &mut Rect, count: usize, least: f32, height: f32) -> Vec<Rect> {
    let rows = count.div_ceil(((area.width / least) as usize).max(1));
    let (columns, block) = (count.div_ceil(rows.max(1)), area.cut_top(rows as f32 * height).inset(-8.0, 0.0));
    (0..count).map(|index| block.cell((index % columns, columns), (index / columns, rows)).inset(8.0, 4.0)).collect()
}

impl Subject {
    pub fn new(simulation: &Simulation) -> Result<Subject> {
        let (pace, study) = (Pace::default(), Rc::default());
        if simulation.scenario().look().view() == View::Charts {
            finish(study::sweep(simulation, &study, &pace));
        }
        Ok(Subject {
            simulation: simulation.clone(),
            workings: finish(Workings::new(simulation, &Workings::default(), &pace))?.into(),
            study,
        })
    }

    pub fn headline(&self) -> Headline {
        self.workings.headline(&self.simulation, &Cast::new(&self.simulation))
    }

    /// The figure at a time from 0 to 1 through its last change.
    pub fn draw(&self, width: f32, theme: &Theme, time: f32) -> Scene {
        let (simulation, headline) = (&self.simulation, self.headline());
        let (scenario, cast) = (simulation.scenario(), Cast::new(simulation));
        let look = scenario.look();
        let focus = look.highlight.as_deref().and_then(|name| cast.named(name));
        let frame = Frame {
            time,
            trace: look.trace.as_deref(),
            focus,
            quantity: look.quantity(),
            ..Frame::still(simulation, &cast, theme)
        };
        card(width, theme, &|scene, area| {
            scene.paragraph(area, &headline.title, Font::new(theme.ink).bold().sized(18.0));
            scene.paragraph(area, &headline.detail, Font::new(theme.muted()).sized(13.0));
            area.cut_top(8.0);
            self.pictures(scene, &frame, area, look.view());
            self.workings.chart().into_iter().for_each(|chart| chart.draw(scene, &frame, area.cut_top(240.0)));
            let (notices, basis) = notices::for_view(simulation);
            for notice in basis
                .iter()
                .chain(&notices)
                .chain(self.workings.panels.iter().flat_map(|panel| panel.notices.iter().chain(&panel.basis)))
            {
                scene.paragraph(area, notice, Font::new(theme.muted()));
            }
            if let Some(caption) = &scenario.script(scenario.at).caption {
                let caption: String = caption::fill(caption, simulation).iter().map(Piece::text).collect();
                scene.paragraph(area, &caption, Font::new(theme.ink).sized(14.0));
            }
        })
    }

    fn pictures(&self, scene: &mut Scene, frame: &Frame, area: &mut Rect, view: View) {
        let (width, height) = (area.width, (area.width * 0.5).within(280.0, 520.0).round());
        match view {
            View::Rule => rules::draw(scene, frame, area.cut_top(height)),
            View::Bins => bins::draw(scene, frame, area.cut_top(height), false),
            View::Bits
            | View::Clients
            | View::Cluster
            | View::Traffic
            | View::Heat
            | View::ShardKeys
            | View::Items
            | View::NetworkSplit => {
                self.workings.draw(scene, frame, area.cut_top(height.max(340.0)));
            }
            View::Compare => {
                for (panel, mut tile) in
                    self.workings.panels.iter().zip(tiles(area, self.workings.panels.len(), 270.0, 440.0))
                {
                    scene.label(tile.cut_top(20.0), &panel.title, Font::new(frame.theme.ink).bold().sized(14.0));
                    scene.label(tile.cut_top(22.0), &panel.result, Font::new(frame.theme.muted()));
                    panel.draw(scene, frame, tile);
                }
            }
            View::Cache => {
                self.workings
                    .panels
                    .iter()
                    .zip(tiles(area, self.workings.panels.len(), 260.0, 260.0))
                    .for_each(|(panel, tile)| cache::draw(scene, frame, tile, panel));
            }
            View::Charts => {
                let charts = studies::all(frame.simulation, frame.cast, &self.study.borrow());
                charts
                    .iter()
                    .zip(tiles(area, charts.len(), 400.0, 340.0))
                    .for_each(|(chart, tile)| chart.draw(scene, frame, tile));
            }
            _ if width < NARROW => {
                rules::draw(scene, frame, area.cut_top(width.max(300.0)).inset(0.0, 4.0));
                bins::draw(scene, frame, area.cut_top(250.0), false);
            }
            _ => {
                let mut row = area.cut_top(height);
                rules::draw(scene, frame, row.cut_left(width * 0.53));
                row.cut_left(16.0);
                bins::draw(scene, frame, row, false);
            }
        }
    }
}
