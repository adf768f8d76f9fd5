//! Drawing a chart with plotters.

use super::backend::{FINE, Recorder, point};
use super::{Axis, Chart, Mark, Ribbon, Series, Unit};
use crate::placement::Seat;
use crate::scene::motion::phase;
use crate::scene::{Color, Font, Frame, Hover, Point, Rect, Scene, Stroke, Theme};
use crate::words::counted;
use plotters::prelude::*;
use plotters::style::Color as _;

type Plot<'a, 'b> = ChartContext<'a, Recorder<'b>, Cartesian2d<Axis, Axis>>;

/// The most series that a legend or a tooltip names.
const MOST_NAMED: usize = 12;

fn style(Color([red, green, blue, alpha]): Color, width: f32) -> ShapeStyle {
    RGBAColor(red, green, blue, f64::from(alpha) / 255.0).stroke_width(fine(width))
}

fn fine(pixels: f32) -> u32 {
    (pixels * FINE) as u32
}

fn color(series: &Series, theme: &Theme) -> Color {
    series.color.map_or(theme.ink, |place| theme.server(place))
}

/// Sets up the axes and lets `draw` fill them. Returns the area between the axes.
fn plot(
    scene: &mut Scene,
    area: Rect,
    (x, y): (Axis, Axis),
    margins: (f32, f32),
    draw: &dyn Fn(&mut Plot) -> Option<()>,
) -> Option<Rect> {
    let root = Recorder { scene, area }.into_drawing_area();
    let mut builder = ChartBuilder::on(&root);
    builder
        .margin_top(fine(6.0))
        .margin_right(fine(20.0))
        .y_label_area_size(fine(margins.0))
        .x_label_area_size(fine(margins.1));
    let mut plot = builder.build_cartesian_2d(x, y).ok()?;
    draw(&mut plot)?;
    let (across, down) = plot.plotting_area().get_pixel_range();
    let (from, to) = (point(area, (across.start, down.start)), point(area, (across.end, down.end)));
    Some(Rect::new(from.x, from.y, to.x - from.x, to.y - from.y))
}

impl Chart {
    pub fn draw(&self, scene: &mut Scene, frame: &Frame, mut area: Rect) {
        let (theme, muted) = (frame.theme, Font::new(frame.theme.muted()));
        scene.label(area.cut_top(22.0), &self.title, Font::new(theme.ink).bold().sized(14.0));
        scene.paragraph(&mut area, &self.note, muted);
        if self.series.is_empty() {
            return self.draw_ribbons(scene, frame, area);
        }
        self.legend(scene, theme, &mut area);
        scene.label(area.cut_bottom(16.0), &self.x.title, muted.centred());
        let margin = muted.width(&self.y.tick(self.y.range.end)).max(30.0) + 12.0;
        let field = plot(scene, area, (self.x.clone(), self.y.clone()), (margin, 22.0), &|plot| {
            let [red, green, blue, _] = theme.muted().0;
            let labels = ("sans-serif", f64::from(fine(12.0))).into_font().color(&RGBColor(red, green, blue));
            let mut mesh = plot.configure_mesh();
            mesh.disable_x_mesh()
                .max_light_lines(0)
                .bold_line_style(style(theme.shade(0.08), 1.0))
                .axis_style(style(theme.shade(0.3), 1.0));
            mesh.label_style(labels)
                .set_all_tick_mark_size(fine(3.0))
                .x_labels((area.width / 44.0) as usize)
                .y_labels((area.height / 26.0) as usize);
            mesh.draw().ok()?;
            self.series.iter().try_for_each(|series| draw_series(plot, series, theme))
        });
        if let Some((field, pointer)) = field.and_then(|field| Some((field, frame.pointer_in(field)?))) {
            self.point_at(scene, theme, field, pointer);
        }
    }

    fn legend(&self, scene: &mut Scene, theme: &Theme, area: &mut Rect) {
        let font = Font::new(theme.ink);
        let mut row = Rect::default();
        for series in self.series.iter().filter(|series| !matches!(series.mark, Mark::Bars(_))).take(MOST_NAMED) {
            let width = (font.width(&series.name) + 30.0).min(area.width);
            if row.width < width {
                row = area.cut_top(18.0);
            }
            let mut entry = row.cut_left(width);
            let key = entry.cut_left(20.0).inset(2.0, 0.0);
            scene.line(
                key.at(0.0, 0.5),
                key.at(1.0, 0.5),
                Stroke { color: color(series, theme), width: 2.0, dashed: series.mark == Mark::Dashed },
            );
            scene.label(entry, &series.name, font);
        }
    }

    fn point_at(&self, scene: &mut Scene, theme: &Theme, field: Rect, pointer: Point) {
        let across = |x: f64| field.at(self.x.fraction(x), 0.0).x;
        let Some(x) = self
            .xs()
            .into_iter()
            .min_by(|&a, &b| (across(a) - pointer.x).abs().total_cmp(&(across(b) - pointer.x).abs()))
        else {
            return;
        };
        scene.line(
            Point::new(across(x), field.y),
            Point::new(across(x), field.bottom()),
            Stroke::solid(theme.shade(0.4), 1.0),
        );
        let values =
            self.series.iter().filter_map(|series| Some(format!("{}: {}", series.name, self.y.text(series.at(x)?))));
        let lines = [format!("{}: {}", self.x.title, self.x.text(x))].into_iter().chain(values.take(MOST_NAMED));
        scene.hover = Some(Hover { lines: lines.collect(), pick: None });
    }

    /// Givers on the left, takers on the right, and between each pair a ribbon as thick as its keys.
    fn draw_ribbons(&self, scene: &mut Scene, frame: &Frame, area: Rect) {
        let (theme, ribbons) = (frame.theme, fewer(&self.ribbons, frame));
        let total: f64 = ribbons.iter().map(|ribbon| f64::from(ribbon.keys)).sum();
        let sides = [0, 1].map(|side| stack(&ribbons, side, total, frame));
        let top = |index: usize, along: f64| {
            sides[0].1[index] + (sides[1].1[index] - sides[0].1[index]) * f64::from(phase(along as f32, 0.0, 1.0))
        };
        let thickness = |index: usize| f64::from(ribbons[index].keys) / total * (1.0 - GAPS);
        let axes = (Axis::linear("", 0.0, 1.0, Unit::Number), Axis::linear("", 0.0, 1.0, Unit::Number));
        let field = plot(scene, area.inset(88.0, 8.0), axes, (0.0, 0.0), &|plot| {
            let polygons = (0..ribbons.len()).map(|index| {
                let edge =
                    |step: u8, below: f64| (f64::from(step) / 24.0, 1.0 - top(index, f64::from(step) / 24.0) - below);
                let outline =
                    (0..=24).map(|step| edge(step, 0.0)).chain((0..=24).rev().map(|step| edge(step, thickness(index))));
                Polygon::new(
                    outline.collect::<Vec<_>>(),
                    style(theme.server(ribbons[index].seats[0]).faded(0.5), 0.0).filled(),
                )
            });
            plot.draw_series(polygons).ok().map(drop)
        });
        let Some(field) = field else { return };
        for (side, (nodes, _)) in sides.iter().enumerate() {
            let mut labelled_to = f32::MIN;
            for &(seat, from, keys) in nodes {
                let (edge, height) = (
                    field.at(side as f32, from as f32),
                    field.height * (f64::from(keys) / total * (1.0 - GAPS)) as f32,
                );
                let (outwards, middle) = (side as f32 * 2.0 - 1.0, edge.plus(0.0, height / 2.0));
                scene.rect(
                    Rect::centred(middle.plus(outwards * 3.0, 0.0), 6.0, height.max(1.0)),
                    0.0,
                    theme.server(seat),
                );
                if middle.y >= labelled_to {
                    let width = if seat == OTHERS { 0.0 } else { frame.cast.badge_width(seat) };
                    let font = if side == 0 { Font::new(theme.muted()).right() } else { Font::new(theme.muted()) };
                    let count = crate::words::grouped(keys.into()) + if seat == OTHERS { " rest" } else { "" };
                    scene.text(middle.plus(outwards * (width + 14.0), 0.0), &count, font);
                    if seat != OTHERS {
                        frame.badge(scene, middle.plus(outwards * (width / 2.0 + 10.0), 0.0), seat, 1.0);
                    }
                    labelled_to = middle.y + 19.0;
                }
            }
        }
        let Some(pointer) = frame.pointer_in(field) else { return };
        let (along, down) =
            (f64::from((pointer.x - field.x) / field.width), f64::from((pointer.y - field.y) / field.height));
        if let Some(index) =
            (0..ribbons.len()).rfind(|&index| (0.0..thickness(index)).contains(&(down - top(index, along))))
        {
            scene.hover = Some(Hover {
                lines: vec![ribbons[index].names.join(" → "), counted(ribbons[index].keys.into(), "key")],
                pick: None,
            });
        }
    }
}

fn draw_series(plot: &mut Plot, series: &Series, theme: &Theme) -> Option<()> {
    let (points, color) = (series.points.iter().copied(), color(series, theme));
    match &series.mark {
        Mark::Measured => plot.draw_series(LineSeries::new(points, style(color, 1.6).filled()).point_size(fine(2.4))),
        Mark::Line => plot.draw_series(LineSeries::new(points, style(color, 2.0))),
        Mark::Dashed => plot.draw_series(DashedLineSeries::new(points, fine(5.0), fine(4.0), style(color, 1.6))),
        Mark::Ticks => {
            plot.draw_series(points.map(|(x, y)| PathElement::new(vec![(x - 0.5, y), (x + 0.5, y)], style(color, 1.5))))
        }
        Mark::Bars(seats) => {
            let bar = |((x, y), &seat): ((f64, f64), &Seat)| {
                Rectangle::new([(x - 0.38, 0.0), (x + 0.38, y)], style(theme.server(seat), 0.0).filled())
            };
            plot.draw_series(points.zip(seats).map(bar))
        }
    }
    .ok()
    .map(drop)
}

/// The part of the height that is left between servers.
const GAPS: f64 = 0.14;
/// Stands for all the servers that aren't drawn by themselves.
const OTHERS: Seat = crate::placement::NOBODY - 1;

/// The ribbons with all but the first servers of each side gathered into one.
fn fewer(ribbons: &[Ribbon], frame: &Frame) -> Vec<Ribbon> {
    let (mut named, mut fewer) = ([Vec::new(), Vec::new()], Vec::<Ribbon>::new());
    for ribbon in ribbons {
        let seats = [0, 1].map(|side| {
            let seat = ribbon.seats[side];
            if !named[side].contains(&seat) && named[side].len() < 10 {
                named[side].push(seat);
            }
            if named[side].contains(&seat) { seat } else { OTHERS }
        });
        match fewer.iter_mut().find(|other| other.seats == seats) {
            Some(other) => other.keys += ribbon.keys,
            None => fewer.push(Ribbon {
                names: seats.map(|seat| if seat == OTHERS { "the rest" } else { frame.cast.name(seat) }.into()),
                seats,
                keys: ribbon.keys,
            }),
        }
    }
    fewer
}

/// One side's servers, each with its top and its keys, and the top of each ribbon there.
fn stack(ribbons: &[Ribbon], side: usize, total: f64, frame: &Frame) -> (Vec<(Seat, f64, u32)>, Vec<f64>) {
    let place = |index: usize| [side, 1 - side].map(|side| frame.cast.place(ribbons[index].seats[side]));
    let order = crate::order::sorted(ribbons.len(), &|a, b| place(a).cmp(&place(b)));
    let groups: Vec<&[u32]> = order.chunk_by(|&a, &b| place(a as usize)[0] == place(b as usize)[0]).collect();
    let (mut nodes, mut tops) = (Vec::new(), vec![0.0; ribbons.len()]);
    let mut top = if groups.len() == 1 { GAPS / 2.0 } else { 0.0 };
    for group in &groups {
        nodes.push((
            ribbons[group[0] as usize].seats[side],
            top,
            group.iter().map(|&index| ribbons[index as usize].keys).sum(),
        ));
        for &index in *group {
            tops[index as usize] = top;
            top += f64::from(ribbons[index as usize].keys) / total * (1.0 - GAPS);
        }
        top += GAPS / (groups.len() - 1).max(1) as f64;
    }
    (nodes, tops)
}
