//! The few shapes that every picture is made of.

use super::motion::Flight;
use super::{Color, Path, Point, Rect, Theme};
use crate::placement::Seat;
use hashbrown::HashTable;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stroke {
    pub color: Color,
    pub width: f32,
    pub dashed: bool,
}

impl Stroke {
    pub fn solid(color: Color, width: f32) -> Stroke {
        Stroke { color, width, dashed: false }
    }

    pub fn dashed(color: Color, width: f32) -> Stroke {
        Stroke { color, width, dashed: true }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Align {
    Left,
    Centre,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Font {
    pub size: f32,
    pub color: Color,
    pub align: Align,
    pub bold: bool,
    pub mono: bool,
}

impl Font {
    /// The smallest text that is drawn.
    pub fn new(color: Color) -> Font {
        Font { size: 12.0, color, align: Align::Left, bold: false, mono: false }
    }

    pub fn sized(self, size: f32) -> Font {
        Font { size, ..self }
    }

    pub fn centred(self) -> Font {
        Font { align: Align::Centre, ..self }
    }

    pub fn right(self) -> Font {
        Font { align: Align::Right, ..self }
    }

    pub fn bold(self) -> Font {
        Font { bold: true, ..self }
    }

    pub fn mono(self) -> Font {
        Font { mono: true, ..self }
    }

    /// A generous estimate, since no font is at hand to measure with.
    fn advance(self, letter: char) -> f32 {
        let ems = match letter {
            '\u{2e80}'.. => 1.0,
            _ if self.mono => 0.61,
            ' ' | '.' | ',' | ':' | 'i' | 'l' | 'j' | '\'' | '|' => 0.3,
            'f' | 't' | 'r' | '(' | ')' | '-' | 'I' => 0.4,
            'm' | 'w' | 'M' | 'W' | '%' | '→' | '…' => 0.92,
            'A'..='Z' => 0.7,
            '0'..='9' => 0.63,
            _ => 0.59,
        };
        ems * self.size * if self.bold && !self.mono { 1.05 } else { 1.0 }
    }

    pub fn width(self, text: &str) -> f32 {
        text.chars().map(|letter| self.advance(letter)).sum()
    }

    /// The text, cut short with an ellipsis if it is wider than `width`.
    pub fn fit(self, text: &str, width: f32) -> String {
        let mut used = 0.0;
        let fitting = text.chars().take_while(|&letter| {
            used += self.advance(letter);
            used <= width + 0.01
        });
        crate::words::clipped(text, fitting.count())
    }

    /// The first wording that fits in `width`, or else the last.
    pub fn choose<'a>(self, wordings: &[&'a str], width: f32) -> &'a str {
        wordings.iter().find(|text| self.width(text) <= width).or(wordings.last()).copied().unwrap_or("")
    }

    /// The text broken into lines no wider than `width`.
    pub fn wrap(self, text: &str, width: f32) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split(' ') {
            match lines.last_mut() {
                Some(line) if self.width(line) + self.advance(' ') + self.width(word) <= width => {
                    line.extend([" ", word])
                }
                _ => lines.push(self.fit(word, width)),
            }
        }
        lines
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dot {
    pub at: Point,
    pub color: Color,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Path {
        path: Path,
        fill: Color,
        stroke: Stroke,
    },
    /// `at` is on the text's middle line.
    Text {
        at: Point,
        text: String,
        font: Font,
    },
    /// Dense marks, which are painted as a batch.
    Dots {
        radius: f32,
        hollow: bool,
        dots: Vec<Dot>,
    },
    /// Dots on their way, kept as flights so that an SVG can animate them.
    Flights {
        radius: f32,
        time: f32,
        flights: Rc<[Flight]>,
    },
    /// Runs of dots that are too small to tell apart, as rectangles of whole pixels.
    Blocks(Vec<(Rect, Color)>),
    /// A grid of flat colours, row by row.
    Cells {
        rect: Rect,
        columns: usize,
        colors: Vec<Color>,
    },
}

/// What a click chooses.
#[derive(Clone, Debug, PartialEq)]
pub enum Pick {
    Key(String),
    Server(Seat),
    Slot(u16),
    Node { name: String, is_up: bool },
}

/// What the pointer is on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hover {
    pub lines: Vec<String>,
    pub pick: Option<Pick>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub width: f32,
    pub height: f32,
    pub shapes: Vec<Shape>,
    pub hover: Option<Hover>,
}

impl Scene {
    pub fn new(width: f32, height: f32) -> Scene {
        Scene { width, height, ..Scene::default() }
    }

    pub fn area(&self) -> Rect {
        Rect::new(0.0, 0.0, self.width, self.height)
    }

    pub fn path(&mut self, path: Path, fill: Color, stroke: Stroke) {
        if !path.0.is_empty() && (fill.is_visible() || stroke.color.is_visible()) {
            self.shapes.push(Shape::Path { path, fill, stroke });
        }
    }

    pub fn fill(&mut self, path: Path, fill: Color) {
        self.path(path, fill, Stroke::default());
    }

    pub fn stroke(&mut self, path: Path, stroke: Stroke) {
        self.path(path, Color::NONE, stroke);
    }

    pub fn rect(&mut self, rect: Rect, radius: f32, fill: Color) {
        self.fill(Path::of_rect(rect, radius), fill);
    }

    pub fn outline(&mut self, rect: Rect, radius: f32, stroke: Stroke) {
        self.stroke(Path::of_rect(rect, radius), stroke);
    }

    pub fn circle(&mut self, centre: Point, radius: f32, fill: Color, stroke: Stroke) {
        self.path(Path::of_rect(Rect::centred(centre, radius * 2.0, radius * 2.0), radius), fill, stroke);
    }

    pub fn line(&mut self, from: Point, to: Point, stroke: Stroke) {
        self.stroke(Path::through(&[from, to]), stroke);
    }

    /// An arrowhead whose tip is at `tip`, pointing away from `tail`.
    pub fn arrowhead(&mut self, tail: Point, tip: Point, color: Color) {
        let length = tail.distance(tip).max(0.001);
        let (x, y) = ((tip.x - tail.x) / length * 3.5, (tip.y - tail.y) / length * 3.5);
        self.fill(
            Path::through(&[tip, tip.plus(-2.0 * x - y, -2.0 * y + x), tip.plus(-2.0 * x + y, -2.0 * y - x)]),
            color,
        );
    }

    pub fn text(&mut self, at: Point, text: &str, font: Font) {
        if !text.is_empty() && font.color.is_visible() {
            self.shapes.push(Shape::Text { at, text: text.into(), font });
        }
    }

    /// One line of text, aligned within a rectangle and cut short to fit it.
    pub fn label(&mut self, rect: Rect, text: &str, font: Font) {
        self.text(rect.at(font.align as u8 as f32 / 2.0, 0.5), &font.fit(text, rect.width), font);
    }

    /// Text wrapped to the top of `area`, which it cuts off.
    pub fn paragraph(&mut self, area: &mut Rect, text: &str, font: Font) {
        for line in font.wrap(text, area.width) {
            self.label(area.cut_top(font.size * 1.4), &line, font);
        }
    }

    pub fn dots(&mut self, radius: f32, hollow: bool, dots: Vec<Dot>) {
        if !dots.is_empty() {
            self.shapes.push(Shape::Dots { radius, hollow, dots });
        }
    }

    /// Draws what the pointer is on, beside it and inside the picture.
    pub fn tooltip(&mut self, pointer: Point, theme: &Theme) {
        let Some(lines) = self.hover.as_ref().map(|hover| hover.lines.clone()) else { return };
        let font = Font::new(theme.background);
        let width =
            (lines.iter().map(|line| font.bold().width(line)).fold(0.0, f32::max) + 18.0).min(self.width.min(340.0));
        let height = lines.len() as f32 * 17.0 + 10.0;
        let x = if pointer.x + 14.0 + width > self.width { pointer.x - 14.0 - width } else { pointer.x + 14.0 };
        let y = if pointer.y + 14.0 + height > self.height { pointer.y - 10.0 - height } else { pointer.y + 14.0 };
        let card = Rect::new(x.max(0.0), y.max(0.0), width, height);
        self.rect(card, 6.0, theme.ink.faded(0.94));
        let mut inside = card.inset(8.0, 5.0);
        for (index, line) in lines.iter().enumerate() {
            self.label(inside.cut_top(17.0), line, if index == 0 { font.bold() } else { font });
        }
    }
}

/// Paths gathered by colour, so that thousands of marks become a few shapes.
#[derive(Default)]
pub struct Batches {
    pub paths: Vec<(Color, Path)>,
    places: HashTable<u32>,
}

impl Batches {
    pub fn of(&mut self, color: Color) -> &mut Path {
        let paths = &mut self.paths;
        let mix =
            |color: Color| u64::from(u32::from_le_bytes(color.0)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32);
        let entry = self.places.entry(mix(color), |&it| paths[it as usize].0 == color, |&it| mix(paths[it as usize].0));
        let place = *entry.or_insert(paths.len() as u32).get() as usize;
        if place == paths.len() {
            paths.push((color, Path::default()));
        }
        &mut paths[place].1
    }

    pub fn stroke(self, scene: &mut Scene, width: f32) {
        self.paths.into_iter().for_each(|(color, path)| scene.stroke(path, Stroke::solid(color, width)));
    }

    pub fn fill(self, scene: &mut Scene) {
        self.paths.into_iter().for_each(|(color, path)| scene.fill(path, color));
    }
}
