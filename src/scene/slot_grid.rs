//! The slots as a square, row by row, which the slot map and the heat map both colour.

use super::{Color, Font, Frame, Point, Rect, Scene, Shape};
use crate::placement::slots::SLOTS;

pub const SIDE: usize = SLOTS.isqrt();

#[derive(Clone, Copy)]
pub struct SlotGrid(pub Rect);

impl SlotGrid {
    pub fn cell(self, slot: usize) -> Rect {
        self.0.cell((slot % SIDE, SIDE), (slot / SIDE, SIDE))
    }

    pub fn slot_at(self, point: Point) -> Option<usize> {
        let step = |offset: f32, length: f32| ((offset / length * SIDE as f32) as usize).min(SIDE - 1);
        let rect = self.0;
        rect.contains(point).then(|| step(point.y - rect.y, rect.height) * SIDE + step(point.x - rect.x, rect.width))
    }

    pub fn fill(self, scene: &mut Scene, colors: Vec<Color>) {
        scene.shapes.push(Shape::Cells { rect: self.0, columns: SIDE, colors });
    }

    /// Numbers the first slot of each quarter, to the left of the square.
    pub fn axis(self, scene: &mut Scene, frame: &Frame) {
        for quarter in 0..4u8 {
            let at = self.0.at(0.0, f32::from(quarter) / 4.0).plus(-6.0, 3.0);
            scene.text(
                at,
                &(usize::from(quarter) * SLOTS / 4).to_string(),
                Font::new(frame.theme.muted()).mono().right(),
            );
        }
    }
}
