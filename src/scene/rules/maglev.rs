//! Maglev: the lookup table, seen being claimed in turns.

use super::{Explainer, Help, Picture};
use crate::placement::maglev::Maglev;
use crate::placement::{Lookup, NOBODY, Rule};
use crate::scene::Within;
use crate::scene::data::{Table, owner_name};
use crate::scene::motion::phase;
use crate::scene::shape::Batches;
use crate::scene::trace::{Stage, hashed};
use crate::scene::{Font, Frame, Hover, Pick, Rect, Scene, Stroke};
use crate::simulation::placed::Placed;
use crate::words::{counted, grouped};

static HELP: Help = Help {
    code: "table = [None] * size                      # a prime
while None in table:
    for server in sorted(servers):
        cell = next((c for c in wishes(server) if not table[c]), None)
        if cell is not None:
            table[cell] = server

def wishes(server):                        # offset and skip hash its name
    return ((offset(server) + i * skip(server)) % size for i in range(size))

def owner(key):
    return table[hash(key) % size]",
    legend: &[
        (
            "Cell",
            "One entry of the table, labelled with the server that claimed it. Any change fills the whole table again.",
        ),
        ("Bright cell", "Changed hands in the last step."),
        ("Outlined cell", "An extra move: it passed between two servers that didn't change."),
    ],
};

pub static EXPLAINER: Explainer = Explainer {
    rule: "Servers take turns claiming cells of one table, each in its own order, and a key's hash picks a cell.",
    help: if crate::FULL { Some(&HELP) } else { None },
    picture: Picture::Drawing(draw),
    trace,
    data,
};

fn rule_of(placed: &Placed) -> Option<&Maglev> {
    if let Rule::Maglev(rule) = &placed.rule { Some(rule) } else { None }
}

fn trace(placed: &Placed, key: &str) -> Vec<Stage> {
    let (hash, first) = hashed(placed, key);
    let mut stages = vec![first];
    if let Some(rule) = rule_of(placed) {
        let cell = rule.cell(hash);
        stages.push(format!("mod {} = cell {cell}", rule.cells().len()).into());
        stages.extend(
            (rule.cells()[cell] != NOBODY)
                .then(|| format!("claimed on turn {}", grouped(u64::from(rule.turns[cell]) + 1)).into()),
        );
    }
    stages
}

fn data(placed: &Placed, first: usize) -> Option<Table> {
    let rule = rule_of(placed)?;
    let row = |cell: usize| {
        vec![cell.to_string(), owner_name(placed.name(rule.cells()[cell])), (rule.turns[cell] + 1).to_string()]
    };
    Some(Table::page("Table", &["Cell", "Server", "Claimed on turn"], (first, rule.cells().len()), &row))
}

fn draw(scene: &mut Scene, frame: &Frame, mut area: Rect) {
    let Some(new) = rule_of(&frame.simulation.after) else { return };
    let (theme, size) = (frame.theme, new.cells().len());
    let old = rule_of(&frame.simulation.before).filter(|old| old.cells().len() == size).unwrap_or(new);
    let star = frame.cast.star;
    let is_extra = |cell: usize| {
        let owners = [old.cells()[cell], new.cells()[cell]];
        owners[0] != owners[1] && star.is_some_and(|star| !owners.contains(&star))
    };
    wishes(scene, frame, &mut area, new);
    let footer = area.cut_bottom(20.0);
    let least = frame.cast.widest_badge().max(24.0);
    let side = ((area.width * area.height / size as f32).sqrt() * 0.85).within(least, 56.0f32.max(least));
    let (columns, rows) = (((area.width / side) as usize).max(1), ((area.height / side) as usize).max(1));
    // A large table shows the page that holds the traced key, or else the first extra move.
    let traced = frame.trace.map(|key| new.cell(new.hash().of(key.as_bytes())));
    let extras = if star.is_some() { (0..size).filter(|&cell| is_extra(cell)).count() } else { 0 };
    let wanted = traced.or((extras > 0).then(|| (0..size).find(|&cell| is_extra(cell))).flatten()).unwrap_or(0);
    let first = (wanted / (columns * rows) * columns * rows).min(size.saturating_sub(columns * rows));
    let cells = first..size.min(first + columns * rows);
    let grid = Rect { height: rows as f32 * (area.width / columns as f32).min(area.height / rows as f32), ..area };
    let rect =
        |cell: usize| grid.cell(((cell - first) % columns, columns), ((cell - first) / columns, rows)).inset(1.0, 1.0);

    let claimed = match std::ptr::eq(old, new) {
        true => size as f32,
        false => size as f32 * ((frame.time - 0.08) / 0.72).within(0.0, 1.0),
    };
    let (tones, cleared) = (frame.tones(), phase(frame.time, 0.0, 0.08));
    let look = |cell: usize| match (old.cells()[cell], new.cells()[cell]) {
        (was, _) if new.turns[cell] as f32 >= claimed => {
            (was, tones.quiet[was].mix(theme.surface(), cleared), cleared < 0.5)
        }
        (_, NOBODY) => (NOBODY, theme.surface(), false),
        (was, is) => (is, if was == is { tones.quiet[is] } else { tones.lit[is] }, true),
    };
    let mut fills = Batches::default();
    cells.clone().for_each(|cell| _ = fills.of(look(cell).1).rect(rect(cell), 0.0));
    fills.fill(scene);
    for cell in cells.clone() {
        let (seat, color, labelled) = look(cell);
        if labelled {
            scene.text(rect(cell).centre(), frame.cast.tag(seat), Font::new(color.ink()).centred());
        }
        if labelled && cleared >= 1.0 && is_extra(cell) {
            scene.outline(rect(cell), 2.0, Stroke::solid(theme.ink, 2.5));
        }
        if frame.pointer_in(rect(cell)).is_some() {
            let (was, is) = (old.cells()[cell], new.cells()[cell]);
            let mut lines = vec![
                format!("Cell {cell}"),
                format!("{} claimed it on turn {}", frame.cast.name(is), new.turns[cell] + 1),
            ];
            lines.extend((was != is).then(|| format!("was {}'s", frame.cast.name(was))));
            scene.hover = Some(Hover { lines, pick: (is != NOBODY).then_some(Pick::Server(is)) });
        }
    }
    if let Some(cell) = traced {
        frame.mark(scene, rect(cell).centre(), side * 0.56);
    }
    let mut note = match cells.len() < size {
        true => format!("Cells {}-{} of {}", cells.start, cells.end - 1, grouped(size as u64)),
        false => format!("All {size} cells"),
    };
    if star.is_some() {
        note += &format!("; {} in all", counted(extras as u64, "extra move"));
    }
    scene.label(footer, &note, Font::new(theme.muted()));
}

/// The first cells that each of the first few servers asks for.
fn wishes(scene: &mut Scene, frame: &Frame, area: &mut Rect, rule: &Maglev) {
    let columns = ((area.width / 270.0) as usize).max(1);
    let rows = rule.claimants.len().div_ceil(columns).min((area.height / 110.0) as usize);
    let block = area.cut_top(rows as f32 * 22.0);
    area.cut_top(6.0);
    for (index, claimant) in rule.claimants.iter().take(rows * columns).enumerate() {
        let mut line = block.cell((index / rows, columns), (index % rows, rows));
        frame.badge(scene, line.cut_left(frame.cast.badge_width(claimant.seat)).centre(), claimant.seat, 1.0);
        let wish = |turn: usize| ((claimant.offset + turn * claimant.skip) % rule.cells().len()).to_string();
        let wishes: Vec<String> = (0..rule.cells().len().min(12)).map(wish).collect();
        scene.label(line.inset(6.0, 0.0), &format!("wants {}, …", wishes.join(", ")), Font::new(frame.theme.muted()));
    }
}
