//! A hash's bits, and which of them flip when the key changes a little.

use crate::placement::Hash;
use crate::scene::Within;
use crate::scene::data::Table;
use crate::scene::headline::Headline;
use crate::scene::motion::phase;
use crate::scene::shape::Batches;
use crate::scene::{Font, Frame, Rect, Scene};
use crate::simulation::Simulation;

pub fn headline(simulation: &Simulation) -> Headline {
    let hash = simulation.after.rule.hash();
    Headline {
        title: format!("{} turns any key into {} bits", hash.title, hash.bits),
        detail: "Below it are keys that differ in the last character. Coloured bits differ from the first key's."
            .into(),
    }
}

/// The key with other last characters.
fn neighbours(key: &str) -> impl Iterator<Item = String> {
    let mut letters = key.chars();
    let last = letters.next_back().unwrap_or('0');
    let alphabet = if last.is_ascii_digit() { "01234567890123456789" } else { "abcdefghijklmnopqrstuvwxyzabcde" };
    let from = alphabet.find(last).map_or(0, |index| index + 1);
    alphabet[from..].chars().take(5).map(move |letter| format!("{}{letter}", letters.as_str()))
}

fn subject<'a>(frame: &Frame<'a>) -> (&'static Hash, &'a str) {
    (frame.simulation.after.rule.hash(), frame.trace.unwrap_or("user:0"))
}

pub fn data(frame: &Frame) -> Table {
    let (hash, key) = subject(frame);
    let keys: Vec<String> = [key.into()].into_iter().chain(neighbours(key)).collect();
    Table::page("Bits", &["Key", "Hash", "Bits that differ"], (0, keys.len()), &|index| {
        let value = hash.of(keys[index].as_bytes());
        vec![keys[index].clone(), hash.text(value), (value ^ hash.of(key.as_bytes())).count_ones().to_string()]
    })
}

/// The bits of the key that was on show before are seen flipping into this one's.
pub fn draw(scene: &mut Scene, frame: &Frame, mut area: Rect) {
    let (theme, (hash, key)) = (frame.theme, subject(frame));
    let (value, bits) = (hash.of(key.as_bytes()), hash.bits as usize);
    let flipping = frame.former_trace.map_or(0, |former| hash.of(former.as_bytes()) ^ value);
    let is_set = |value: u64, bit: usize| value >> (bits - 1 - bit) & 1 == 1;
    let (mono, accent) = (Font::new(theme.ink).mono(), theme.server(6));

    let mut title = area.cut_top(30.0);
    let hex = hash.text(value);
    scene.label(
        title.cut_right(mono.sized(14.0).width(&hex) + 2.0),
        &hex,
        Font { color: theme.muted(), ..mono.sized(14.0).right() },
    );
    scene.label(title, key, mono.bold().sized(18.0));
    let columns = if area.width > 560.0 { 32 } else { 16 };
    let rows = bits.div_ceil(columns);
    let block = area.cut_top((rows as f32 * area.width / columns as f32).min(area.height * 0.4));
    for bit in 0..bits {
        let cell = block.cell((bit % columns, columns), (bit / columns, rows)).inset(1.5, 1.5);
        let start = 0.15 * bit as f32 / bits as f32;
        let turned = if is_set(flipping, bit) { phase(frame.time, start, start + 0.2) } else { 1.0 };
        let on = is_set(value, bit) == (turned >= 0.5);
        let fill = if on { theme.ink } else { theme.shade(0.08) };
        let fill = if is_set(flipping, bit) { accent.mix(fill, phase(frame.time, 0.45, 1.0)) } else { fill };
        let height = cell.height * (2.0 * turned - 1.0).abs();
        scene.rect(Rect::centred(cell.centre(), cell.width, height), 4.0, fill);
        if height > 12.0 {
            scene.text(cell.centre(), if on { "1" } else { "0" }, Font { color: fill.ink(), ..mono.centred() });
        }
    }
    area.cut_top(10.0);
    let height = (area.height / 5.0).within(22.0, 38.0);
    for other in neighbours(key).take((area.height / height + 0.01) as usize) {
        let (mut row, theirs) = (area.cut_top(height), hash.of(other.as_bytes()));
        scene.label(row.cut_left((row.width * 0.16).max(76.0)), &other, mono);
        scene.label(
            row.cut_right(72.0),
            &format!("{} differ", (theirs ^ value).count_ones()),
            Font::new(theme.ink).right(),
        );
        let mut cells = Batches::default();
        for bit in 0..bits {
            let color = if is_set(theirs ^ value, bit) {
                accent
            } else {
                theme.shade(if is_set(theirs, bit) { 0.24 } else { 0.08 })
            };
            cells.of(color).rect(row.cell((bit, bits), (0, 1)).inset((row.width / 500.0).min(1.0), height * 0.22), 0.0);
        }
        cells.fill(scene);
    }
}
