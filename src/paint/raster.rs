//! Dense marks, written straight into pixels. A canvas call for each of 100,000 dots would take several frames.

use crate::scene::Within;
use crate::scene::shape::Dot;
use crate::scene::{Color, Rect, Shape};

/// Stamps are made for this many offsets within a pixel, each way, so that moving dots glide.
const OFFSETS: usize = 4;

/// RGBA pixels with plain alpha, as a canvas takes them. It is reused from frame to frame.
#[derive(Default)]
pub struct Raster {
    pixels: Vec<[u8; 4]>,
    width: usize,
    height: usize,
    /// Device pixels to a CSS pixel.
    scale: f32,
    /// The rows that have been drawn on.
    dirty: (usize, usize),
}

impl Raster {
    /// Starts a batch on a clear picture of this size in device pixels.
    pub fn begin(&mut self, width: usize, height: usize, scale: f32) {
        if self.dirty.0 < self.dirty.1 {
            self.pixels[self.dirty.0 * self.width..self.dirty.1 * self.width].as_flattened_mut().fill(0);
        }
        self.pixels.resize(self.pixels.len().max(width * height), [0; 4]);
        (self.width, self.height, self.scale, self.dirty) = (width, height, scale, (height, 0));
    }

    /// The first row that was drawn on, and the bytes from there to the last.
    pub fn drawn(&self) -> Option<(usize, &[u8])> {
        let (top, bottom) = self.dirty;
        (top < bottom).then(|| (top, self.pixels[top * self.width..bottom * self.width].as_flattened()))
    }

    pub fn takes(shape: &Shape) -> bool {
        !matches!(shape, Shape::Path { .. } | Shape::Text { .. })
    }

    pub fn draw(&mut self, shape: &Shape) {
        match shape {
            Shape::Dots { radius, hollow, dots } => self.dots(*radius, *hollow, dots),
            Shape::Flights { radius, time, flights } => {
                // A few dots get tails, which would only smear a crowd.
                for step in (1..=if flights.len() <= 1_000 { 4u8 } else { 0 }).rev() {
                    let (behind, strength) = (f32::from(step) * 0.006, 1.0 - f32::from(step) * 0.17);
                    let flying = flights.iter().filter(|flight| (flight.start..flight.end).contains(time));
                    let tail = flying.map(|flight| Dot {
                        at: flight.at(time - behind).at,
                        color: flight.at(*time).color.faded(strength * 0.45),
                    });
                    self.dots(radius * strength, false, &tail.collect::<Vec<_>>());
                }
                self.dots(*radius, false, &flights.iter().map(|flight| flight.at(*time)).collect::<Vec<_>>());
            }
            Shape::Cells { rect, columns, colors } => self.cells(*rect, *columns, colors),
            Shape::Blocks(blocks) if crate::FULL => blocks.iter().for_each(|&(rect, color)| self.block(rect, color)),
            _ => {}
        }
    }

    fn touch(&mut self, top: usize, bottom: usize) {
        self.dirty = (self.dirty.0.min(top), self.dirty.1.max(bottom));
    }

    fn dots(&mut self, radius: f32, hollow: bool, dots: &[Dot]) {
        let radius = radius * self.scale;
        if radius > 1.3 && dots.len() <= 20_000 {
            let side = (radius * 2.0).ceil() as usize + 2;
            let stamps = stamps(radius, hollow.then_some(self.scale.max(radius * 0.3)), side);
            return self.place(dots, side, 0.0, |pixels, color, offset, row| {
                let stamp = &stamps[(offset * side + row) * side..];
                pixels.iter_mut().zip(stamp).for_each(|(pixel, &cover)| blend(pixel, color, cover));
            });
        }
        // A dot this small is a square of whole pixels. With its side known, the loops over it are compiled away.
        let fill = |pixels: &mut [[u8; 4]], color: Color, _, _| pixels.fill(color.0);
        match (radius * 2.0 - 0.05).ceil() as usize {
            0 | 1 if crate::FULL => self.place(dots, 1, 0.5, fill),
            2 if crate::FULL => self.place(dots, 2, 0.5, fill),
            3 if crate::FULL => self.place(dots, 3, 0.5, fill),
            side => self.place(dots, side.max(1), 0.5, fill),
        }
    }

    /// Calls `paint` for each row of each dot's square, with the dot's offset within its pixel.
    /// `nudge` moves every dot down and to the right.
    #[inline(always)]
    fn place(&mut self, dots: &[Dot], side: usize, nudge: f32, paint: impl Fn(&mut [[u8; 4]], Color, usize, usize)) {
        let (scale, width, pixels) = (self.scale, self.width, &mut self.pixels[..]);
        let (Some(last_x), Some(last_y)) = (width.checked_sub(side), self.height.checked_sub(side)) else { return };
        let corner = side as f32 / 2.0 - nudge;
        let (mut top, mut bottom) = (self.height, 0);
        for dot in dots {
            let fine = |place: f32| ((place * scale - corner) * OFFSETS as f32) as i32 as usize;
            let (fine_x, fine_y) = (fine(dot.at.x), fine(dot.at.y));
            let (x, y) = (fine_x / OFFSETS, fine_y / OFFSETS);
            if x <= last_x && y <= last_y {
                (top, bottom) = (top.min(y), bottom.max(y + side));
                let offset = fine_y % OFFSETS * OFFSETS + fine_x % OFFSETS;
                (0..side).for_each(|row| paint(&mut pixels[(y + row) * width + x..][..side], dot.color, offset, row));
            }
        }
        self.touch(top, bottom);
    }

    fn block(&mut self, rect: Rect, color: Color) {
        // However thin, a block gets a pixel.
        let span = |from: f32, to: f32, most: usize| {
            let [first, last] = [from, to].map(|edge| (edge * self.scale).round() as usize);
            first.min(most)..last.max(first + 1).min(most)
        };
        let (across, down) = (span(rect.x, rect.right(), self.width), span(rect.y, rect.bottom(), self.height));
        down.clone().for_each(|y| self.pixels[y * self.width..][across.clone()].fill(color.0));
        self.touch(down.start, down.end);
    }

    fn cells(&mut self, rect: Rect, columns: usize, colors: &[Color]) {
        let rows = colors.len().div_ceil(columns);
        let edges = |start: f32, length: f32, count: usize, most: usize| -> Vec<usize> {
            (0..=count)
                .map(|index| (((start + length * index as f32 / count as f32) * self.scale).round() as usize).min(most))
                .collect()
        };
        let (xs, ys) = (edges(rect.x, rect.width, columns, self.width), edges(rect.y, rect.height, rows, self.height));
        // Where cells are large enough, their last row and column of pixels are paler, and read as a grid.
        let ruled = (rect.width / columns as f32).min(rect.height / rows as f32) * self.scale >= 2.5;
        let (mut line, mut rule) = (Vec::new(), Vec::new());
        for (colors, &[top, bottom]) in colors.chunks(columns).zip(ys.array_windows()) {
            line.clear();
            rule.clear();
            for (color, &[left, right]) in colors.iter().zip(xs.array_windows()) {
                let pale = if ruled { color.faded(0.72) } else { *color };
                line.extend((left..right).map(|x| if x + 1 == right { pale.0 } else { color.0 }));
                rule.extend((left..right).map(|_| pale.0));
            }
            for y in top..bottom {
                self.pixels[y * self.width + xs[0]..][..line.len()].copy_from_slice(if y + 1 == bottom {
                    &rule
                } else {
                    &line
                });
            }
        }
        self.touch(ys[0], ys[rows]);
    }
}

/// How much of each pixel a disc, or a ring of some thickness, covers at each offset.
fn stamps(radius: f32, ring: Option<f32>, side: usize) -> Vec<u8> {
    let cover = |index: usize| {
        let (x, y, offset) = (index % side, index / side % side, index / side / side);
        let away =
            |pixel: usize, offset: usize| pixel as f32 + 0.5 - side as f32 / 2.0 - offset as f32 / OFFSETS as f32;
        let (x, y) = (away(x, offset % OFFSETS), away(y, offset / OFFSETS));
        let within = |radius: f32| (radius + 0.5 - (x * x + y * y).sqrt()).within(0.0, 1.0);
        ((within(radius) - ring.map_or(0.0, |thickness| within(radius - thickness))) * 255.0) as u8
    };
    (0..OFFSETS * OFFSETS * side * side).map(cover).collect()
}

#[inline(always)]
fn blend(pixel: &mut [u8; 4], color: Color, cover: u8) {
    let alpha = (u32::from(cover) * (u32::from(color.0[3]) + 1)) >> 8;
    if alpha == 0 {
        return;
    }
    let total = alpha + ((u32::from(pixel[3]) * (256 - alpha)) >> 8);
    *pixel = if total == alpha { color } else { Color(*pixel).mix(color, alpha as f32 / total as f32) }.0;
    pixel[3] = total.min(255) as u8;
}
