//! Points, rectangles and paths, in CSS pixels.

use std::f32::consts::TAU;

#[inline(always)]
pub fn lerp(from: f32, to: f32, fraction: f32) -> f32 {
    from + (to - from) * fraction
}

/// The sine of so many turns, to five places. A series is enough for pixels, and quick enough for 100,000 dots a frame.
#[inline(always)]
fn sine(turn: f32) -> f32 {
    let nearest = turn - (turn + 0.5).floor();
    let angle = (0.25 - (nearest.abs() - 0.25).abs()).copysign(nearest) * TAU;
    let square = angle * angle;
    angle * (1.0 + square * (-1.0 / 6.0 + square * (1.0 / 120.0 + square * (-1.0 / 5040.0 + square / 362_880.0))))
}

pub trait Within {
    /// Like `clamp`, which can panic, and whose message brings 10 kB of float printing into the download.
    fn within(self, least: f32, most: f32) -> f32;
}

impl Within for f32 {
    #[inline(always)]
    fn within(self, least: f32, most: f32) -> f32 {
        match self {
            _ if self > most => most,
            _ if self >= least => self,
            _ => least,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

impl Point {
    #[inline(always)]
    pub const fn new(x: f32, y: f32) -> Point {
        Point { x, y }
    }

    #[inline(always)]
    pub fn plus(self, x: f32, y: f32) -> Point {
        Point::new(self.x + x, self.y + y)
    }

    #[inline(always)]
    pub fn towards(self, other: Point, fraction: f32) -> Point {
        Point::new(lerp(self.x, other.x, fraction), lerp(self.y, other.y, fraction))
    }

    /// The point `radius` away, `turn` of a full turn clockwise from the top.
    #[inline(always)]
    pub fn around(self, radius: f32, turn: f32) -> Point {
        self.plus(radius * sine(turn), -radius * sine(turn + 0.25))
    }

    #[inline(always)]
    pub fn distance(self, other: Point) -> f32 {
        ((self.x - other.x) * (self.x - other.x) + (self.y - other.y) * (self.y - other.y)).sqrt()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Rect {
    pub fn new(x: f32, y: f32, width: f32, height: f32) -> Rect {
        Rect { x, y, width: width.max(0.0), height: height.max(0.0) }
    }

    pub fn centred(centre: Point, width: f32, height: f32) -> Rect {
        Rect::new(centre.x - width / 2.0, centre.y - height / 2.0, width, height)
    }

    pub fn right(self) -> f32 {
        self.x + self.width
    }

    pub fn bottom(self) -> f32 {
        self.y + self.height
    }

    pub fn centre(self) -> Point {
        self.at(0.5, 0.5)
    }

    /// The point at fractions of the width and height.
    #[inline(always)]
    pub fn at(self, across: f32, down: f32) -> Point {
        Point::new(self.x + self.width * across, self.y + self.height * down)
    }

    pub fn contains(self, point: Point) -> bool {
        (self.x..self.right()).contains(&point.x) && (self.y..self.bottom()).contains(&point.y)
    }

    pub fn inset(self, across: f32, down: f32) -> Rect {
        Rect::new(self.x + across, self.y + down, self.width - 2.0 * across, self.height - 2.0 * down)
    }

    /// Cuts a strip off the top, and returns it.
    pub fn cut_top(&mut self, height: f32) -> Rect {
        let strip = Rect::new(self.x, self.y, self.width, height.min(self.height));
        *self = Rect::new(self.x, strip.bottom(), self.width, self.height - height);
        strip
    }

    pub fn cut_bottom(&mut self, height: f32) -> Rect {
        let rest = self.cut_top(self.height - height);
        std::mem::replace(self, rest)
    }

    pub fn cut_left(&mut self, width: f32) -> Rect {
        let strip = Rect::new(self.x, self.y, width.min(self.width), self.height);
        *self = Rect::new(strip.right(), self.y, self.width - width, self.height);
        strip
    }

    pub fn cut_right(&mut self, width: f32) -> Rect {
        let rest = self.cut_left(self.width - width);
        std::mem::replace(self, rest)
    }

    /// One cell of a grid over this rectangle.
    pub fn cell(self, (column, columns): (usize, usize), (row, rows): (usize, usize)) -> Rect {
        let (width, height) = (self.width / columns.max(1) as f32, self.height / rows.max(1) as f32);
        Rect::new(self.x + width * column as f32, self.y + height * row as f32, width, height)
    }
}

/// SVG path data, which a canvas takes as it is.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path(pub String);

impl Path {
    /// Appends a number, to a tenth of a pixel.
    pub fn number(&mut self, number: f32) -> &mut Path {
        let tenths = (number * 10.0).round() as i32;
        if self.0.ends_with(|last: char| last.is_ascii_digit()) || tenths < 0 {
            self.0.push(if tenths < 0 { '-' } else { ' ' });
        }
        let tenths = tenths.unsigned_abs();
        for power in (1..=tenths.max(10).ilog10()).rev() {
            self.0.push(char::from(b'0' + (tenths / 10u32.pow(power) % 10) as u8));
        }
        if !tenths.is_multiple_of(10) {
            self.0.extend(['.', char::from(b'0' + (tenths % 10) as u8)]);
        }
        self
    }

    fn command(&mut self, letter: char, numbers: &[f32]) -> &mut Path {
        self.0.push(letter);
        numbers.iter().for_each(|&number| _ = self.number(number));
        self
    }

    pub fn start(&mut self, at: Point) -> &mut Path {
        self.command('M', &[at.x, at.y])
    }

    pub fn line(&mut self, to: Point) -> &mut Path {
        self.command('L', &[to.x, to.y])
    }

    pub fn curve(&mut self, first: Point, second: Point, to: Point) -> &mut Path {
        self.command('C', &[first.x, first.y, second.x, second.y, to.x, to.y])
    }

    pub fn close(&mut self) -> &mut Path {
        self.command('Z', &[])
    }

    pub fn through(points: &[Point]) -> Path {
        let mut path = Path::default();
        points
            .iter()
            .enumerate()
            .for_each(|(index, &point)| _ = if index == 0 { path.start(point) } else { path.line(point) });
        path
    }

    /// A new stretch, clockwise between two turns.
    pub fn arc(&mut self, centre: Point, radius: f32, from: f32, to: f32) -> &mut Path {
        self.start(centre.around(radius, from));
        // Arcs near a half turn lose their centre to rounding, and a short one is a line anyway.
        let pieces = ((to - from) * 4.0).ceil().max(1.0);
        for piece in 1..=pieces as u32 {
            let end = centre.around(radius, lerp(from, to, piece as f32 / pieces));
            match to - from < 0.01 {
                true => self.line(end),
                false => self.command('A', &[radius, radius, 0.0, 0.0, 1.0, end.x, end.y]),
            };
        }
        self
    }

    pub fn rect(&mut self, rect: Rect, radius: f32) -> &mut Path {
        let radius = radius.min(rect.width / 2.0).min(rect.height / 2.0);
        let (left, top, right, bottom) = (rect.x, rect.y, rect.right(), rect.bottom());
        self.command('M', &[left + radius, top]);
        for (letter, edge, x, y) in [
            ('H', right - radius, right, top + radius),
            ('V', bottom - radius, right - radius, bottom),
            ('H', left + radius, left, bottom - radius),
            ('V', top + radius, left + radius, top),
        ] {
            self.command(letter, &[edge]);
            if radius > 0.0 {
                self.command('A', &[radius, radius, 0.0, 0.0, 1.0, x, y]);
            }
        }
        self.close()
    }

    pub fn of_rect(rect: Rect, radius: f32) -> Path {
        let mut path = Path::default();
        path.rect(rect, radius);
        path
    }

    pub fn of_arc(centre: Point, radius: f32, from: f32, to: f32) -> Path {
        let mut path = Path::default();
        path.arc(centre, radius, from, to);
        path
    }
}
