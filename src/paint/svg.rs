//! Scenes as SVG text. It holds no script, and the users' text in it stays text.

use super::{BASELINE, DASH, MONO, SANS};
use crate::pace::{Pace, finish};
use crate::scene::motion::{Flight, SECONDS};
use crate::scene::shape::{Batches, Dot};
use crate::scene::{Color, Font, Path, Rect, Scene, Shape, Stroke, Theme, export::Subject};
use crate::words::fixed;
use std::fmt::Write;

/// The most dots that an animation flies one by one.
const MOST_FLIGHTS: usize = 800;

/// Makes text safe in XML or HTML, between tags or in a quoted attribute.
pub fn escape(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '&' => safe.push_str("&amp;"),
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '"' => safe.push_str("&quot;"),
            // XML has no way to write these.
            '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}' => safe.push('\u{fffd}'),
            _ => safe.push(letter),
        }
    }
    safe
}

fn number(number: f32) -> String {
    let mut path = Path::default();
    path.number(number);
    path.0
}

fn document(scene: &Scene, title: &str, style: &str, body: &str) -> String {
    let (width, height, title) = (number(scene.width), number(scene.height), escape(title));
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         role=\"img\" font-family=\"{SANS}\">\n<title>{title}</title>\n{style}{body}</svg>\n"
    )
}

/// A whole figure: at rest or, if `animated` and there is one, playing its last change.
pub async fn of(subject: &Subject, width: f32, theme: &Theme, animated: bool, pace: &Pace) -> String {
    let headline = subject.headline();
    let title = format!("{}. {}", headline.title, headline.detail);
    match animated && subject.simulation.change().is_some() {
        true => looping(&|time| subject.draw(width, theme, time), &title, pace).await,
        false => {
            let scene = subject.draw(width, theme, 1.0);
            document(&scene, &title, "", &shapes(&scene.shapes, pace).await)
        }
    }
}

pub fn still(scene: &Scene, title: &str) -> String {
    document(scene, title, "", &finish(shapes(&scene.shapes, &Pace::default())))
}

/// A change that plays again and again, with CSS alone. `draw` gives its scene at a time from 0 to 1.
async fn looping(draw: &dyn Fn(f32) -> Scene, title: &str, pace: &Pace) -> String {
    // The loop holds the first picture, plays the change slowly, and holds the last.
    const HOLD: f32 = 0.15;
    const PLAY: f32 = 0.45;
    let seconds = SECONDS * 1.5 / PLAY;
    let is_flights = |shape: &Shape| matches!(shape, Shape::Flights { .. });
    let backdrop = async |time: f32| {
        let (flights, rest): (Vec<Shape>, Vec<Shape>) = draw(time).shapes.into_iter().partition(is_flights);
        pace.pause().await;
        (shapes(&rest, pace).await, flights)
    };
    let ((first, _), (middle, flying), last) = (backdrop(0.0).await, backdrop(0.66).await, draw(1.0));
    let percent = |time: f32| fixed(f64::from(HOLD + time * PLAY) * 100.0, 1) + "%";
    let fade = |name: &str, from: f32, to: f32| {
        format!("@keyframes {name}{{0%,{}{{opacity:0}}{},100%{{opacity:1}}}}\n", percent(from), percent(to))
    };
    let mut style = format!(
        "<style>\n.play{{animation:{}s linear infinite}}\n@media (prefers-reduced-motion:reduce){{.play{{animation:none!important}}}}\n{}{}",
        number(seconds),
        fade("during", 0.05, 0.5),
        fade("after", 0.95, 1.05)
    );
    let mut body = format!("{first}<g class=\"play\" style=\"animation-name:during\">\n{middle}</g>\n");
    let mut count = 0;
    for shape in &flying {
        let Shape::Flights { radius, flights, .. } = shape else { continue };
        for flight in flights.iter().step_by(flights.len().div_ceil(MOST_FLIGHTS).max(1)) {
            _ = writeln!(style, "@keyframes f{count}{{{}}}", keyframes(flight, &percent));
            _ = writeln!(
                body,
                "<circle class=\"play\" style=\"animation-name:f{count}\" r=\"{}\" fill=\"none\"/>",
                number(radius.max(1.0))
            );
            count += 1;
        }
    }
    _ = write!(body, "<g class=\"play\" style=\"animation-name:after\">\n{}</g>\n", shapes(&last.shapes, pace).await);
    document(&last, title, &(style + "</style>\n"), &body)
}

fn keyframes(flight: &Flight, percent: &dyn Fn(f32) -> String) -> String {
    const STEPS: u8 = 6;
    let frame = |step: u8| {
        let time = crate::scene::lerp(flight.start, flight.end, f32::from(step) / f32::from(STEPS));
        let dot = flight.at(time);
        let held = if step == 0 {
            "0%,"
        } else if step == STEPS {
            "100%,"
        } else {
            ""
        };
        format!(
            "{held}{}{{transform:translate({}px,{}px);fill:{}}}",
            percent(time),
            number(dot.at.x),
            number(dot.at.y),
            dot.color
        )
    };
    (0..=STEPS).map(frame).collect()
}

async fn shapes(shapes: &[Shape], pace: &Pace) -> String {
    let mut out = String::new();
    for shape in shapes {
        pace.spend(1_000).await;
        match shape {
            Shape::Path { path, fill, stroke } => write_path(&mut out, path, *fill, *stroke, ""),
            Shape::Text { at, text, font } => write_text(&mut out, (at.x, at.y + font.size * BASELINE), text, font),
            Shape::Dots { radius, hollow, dots } => write_dots(&mut out, *radius, *hollow, dots, pace).await,
            Shape::Flights { radius, time, flights } => {
                let dots: Vec<Dot> = flights.iter().map(|flight| flight.at(*time)).collect();
                write_dots(&mut out, *radius, false, &dots, pace).await;
            }
            Shape::Cells { rect, columns, colors } => write_blocks(&mut out, &blocks_of(*rect, *columns, colors)),
            Shape::Blocks(blocks) => write_blocks(&mut out, blocks),
        }
    }
    out
}

/// Opacity is written apart, since not every SVG reader knows eight-digit colours.
fn paint(name: &str, color: Color) -> String {
    let solid = Color([color.0[0], color.0[1], color.0[2], 0xff]);
    match color.0[3] {
        0 => format!(" {name}=\"none\""),
        0xff => format!(" {name}=\"{solid}\""),
        alpha => format!(" {name}=\"{solid}\" {name}-opacity=\"{}\"", fixed(f64::from(alpha) / 255.0, 2)),
    }
}

fn write_path(out: &mut String, path: &Path, fill: Color, stroke: Stroke, more: &str) {
    _ = write!(out, "<path d=\"{}\"{}", path.0, paint("fill", fill));
    if stroke.color.is_visible() {
        _ = write!(out, "{} stroke-width=\"{}\"", paint("stroke", stroke.color), number(stroke.width));
    }
    if stroke.dashed {
        _ = write!(out, " stroke-dasharray=\"{}\"", DASH.map(number).join(" "));
    }
    _ = writeln!(out, "{more}/>");
}

fn write_text(out: &mut String, (x, y): (f32, f32), text: &str, font: &Font) {
    let anchor = ["", " text-anchor=\"middle\"", " text-anchor=\"end\""][font.align as usize];
    let weight = if font.bold { " font-weight=\"600\"" } else { "" };
    let family = if font.mono { format!(" font-family=\"{MONO}\"") } else { String::new() };
    let (x, y, size, fill) = (number(x), number(y), number(font.size), paint("fill", font.color));
    _ = writeln!(
        out,
        "<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\"{fill}{anchor}{weight}{family}>{}</text>",
        escape(text)
    );
}

async fn write_dots(out: &mut String, radius: f32, hollow: bool, dots: &[Dot], pace: &Pace) {
    let mut batches = Batches::default();
    for dot in dots {
        pace.spend(20).await;
        match hollow {
            true => {
                _ = batches.of(dot.color).rect(Rect::centred(dot.at, radius * 2.0 - 1.0, radius * 2.0 - 1.0), radius)
            }
            // A line of no length with round ends is the shortest way to write a disc.
            false => batches.of(dot.color).start(dot.at).0.push_str("h0"),
        }
    }
    for (color, path) in batches.paths {
        write_path(
            out,
            &path,
            Color::NONE,
            Stroke::solid(color, if hollow { 1.0 } else { radius * 2.0 }),
            " stroke-linecap=\"round\"",
        );
    }
}

/// A grid's runs of one colour.
fn blocks_of(rect: Rect, columns: usize, colors: &[Color]) -> Vec<(Rect, Color)> {
    let mut blocks = Vec::new();
    for (row, cells) in colors.chunks(columns).enumerate() {
        let mut column = 0;
        for run in cells.chunk_by(|a, b| a == b) {
            let first = rect.cell((column, columns), (row, colors.len().div_ceil(columns)));
            blocks.push((Rect { width: first.width * run.len() as f32, ..first }, run[0]));
            column += run.len();
        }
    }
    blocks
}

fn write_blocks(out: &mut String, blocks: &[(Rect, Color)]) {
    let mut batches = Batches::default();
    blocks.iter().for_each(|&(rect, color)| _ = batches.of(color).rect(rect, 0.0));
    for (color, path) in batches.paths {
        write_path(out, &path, color, Stroke::default(), " shape-rendering=\"crispEdges\"");
    }
}
