//! The slots as a heat map of keys, bytes or traffic.

use crate::placement::slots::SLOTS;
use crate::scene::data::{Table, owner_name};
use crate::scene::slot_grid::{SIDE, SlotGrid};
use crate::scene::{Font, Frame, Hover, Pick, Rect, Scene, Shape, gauges};
use crate::simulation::heat::Heat;

/// The slots that have anything, heaviest first.
pub fn heaviest(heat: &Heat) -> Vec<u32> {
    let mut order = crate::order::sorted(heat.slots.len(), &|a, b| heat.slots[b].total_cmp(&heat.slots[a]));
    order.retain(|&slot| heat.slots[slot as usize] > 0.0);
    order
}

pub fn data(frame: &Frame, heat: &Heat, first: usize) -> Table {
    let (placed, order) = (&frame.simulation.after, heaviest(heat));
    Table::page("Heaviest slots", &["Slot", "Owner", "Amount"], (first, order.len()), &|index| {
        let slot = order[index];
        vec![
            slot.to_string(),
            owner_name(placed.name(placed.rule.at(slot.into()))),
            gauges::text(heat.slots[slot as usize], frame.quantity),
        ]
    })
}

pub fn draw(scene: &mut Scene, frame: &Frame, mut area: Rect, heat: &Heat) {
    let (theme, placed, font) = (frame.theme, &frame.simulation.after, Font::new(frame.theme.muted()));
    let Some(cluster) = placed.state.layout.cluster().filter(|_| heat.slots.len() == SLOTS) else {
        return scene.label(area, "This view needs the slots algorithm.", font.centred());
    };
    let most = heat.slots.iter().fold(0.0, |most: f64, &amount| most.max(amount));
    // A square root, so that one hot slot doesn't blank the rest.
    let color = |amount: f64| {
        if amount > 0.0 {
            theme.surface().mix(theme.danger(), 0.06 + 0.94 * (amount / most).sqrt() as f32)
        } else {
            theme.surface()
        }
    };
    let mut legend = area.cut_bottom(24.0);
    area.cut_left(44.0);
    let (owners, grid) = (area.cut_right(16.0), SlotGrid(area.inset(0.0, 6.0)));
    grid.fill(scene, heat.slots.iter().map(|&amount| color(amount)).collect());
    let rows = (0..SIDE).map(|row| theme.server(cluster.table.owners()[row * SIDE + SIDE / 2]));
    scene.shapes.push(Shape::Cells { rect: owners.inset(4.0, 6.0), columns: 1, colors: rows.collect() });
    legend.cut_left(44.0);
    scene.label(legend.cut_left(14.0), "0", font);
    scene.shapes.push(Shape::Cells {
        rect: legend.cut_left(96.0).inset(0.0, 7.0),
        columns: 96,
        colors: (0..96).map(|step| color(most * f64::from(step) / 95.0)).collect(),
    });
    scene.label(
        legend.inset(6.0, 0.0),
        &format!("{} in a slot; owners at the right", gauges::text(most, frame.quantity)),
        font,
    );
    grid.axis(scene, frame);
    let marked = heat.slots.iter().position(|&amount| amount == most && most > 0.0);
    marked.into_iter().for_each(|slot| frame.mark(scene, grid.cell(slot).centre(), 6.0));
    if let Some(slot) = frame.pointer.and_then(|pointer| grid.slot_at(pointer)) {
        let lines = vec![
            format!("Slot {slot}"),
            format!("on {}", frame.cast.name(cluster.table.owners()[slot])),
            gauges::text(heat.slots[slot], frame.quantity),
        ];
        scene.hover = Some(Hover { lines, pick: Some(Pick::Slot(slot as u16)) });
    }
}
