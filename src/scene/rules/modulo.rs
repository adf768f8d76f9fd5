//! Modulo: each key's hash, and its remainder before and after.

use super::{Explainer, Help, Picture};
use crate::placement::modulo::Modulo;
use crate::placement::{Lookup, Rule};
use crate::scene::Frame;
use crate::scene::data::{Table, owner_name};
use crate::scene::key_table::{Cell, Column, KeyTable, Row, Standing, Window};
use crate::scene::trace::{Stage, hashed};
use crate::simulation::placed::Placed;

static HELP: Help = Help {
    code: "def owner(key):
    return servers[hash(key) % len(servers)]",
    legend: &[
        ("Hash", "The key's hash, in decimal. It never changes."),
        ("Remainder", "A place in the list of servers, counted from 0, in that server's colour."),
        ("Outline", "A remainder that now picks another server."),
    ],
};

pub static EXPLAINER: Explainer = Explainer {
    rule: "Divide the key's hash by the number of servers, and the remainder picks one from the list.",
    help: if crate::FULL { Some(&HELP) } else { None },
    picture: Picture::Table(table),
    trace,
    data,
};

fn rule_of(placed: &Placed) -> Option<&Modulo> {
    if let Rule::Modulo(rule) = &placed.rule { Some(rule) } else { None }
}

fn trace(placed: &Placed, key: &str) -> Vec<Stage> {
    let mut stages = vec![hashed(placed, key).1];
    if let Some((rule, (hash, retries))) = rule_of(placed).and_then(|rule| Some((rule, rule.last_try(key.as_bytes())?)))
    {
        stages.extend((retries > 0).then(|| format!("down, so hashed again {retries}×").into()));
        stages.extend(
            rule.remainder(hash).map(|remainder| format!("{hash} mod {} = {remainder}", rule.cells().len()).into()),
        );
    }
    stages
}

fn data(placed: &Placed, first: usize) -> Option<Table> {
    let cells = rule_of(placed)?.cells();
    let row = |cell: usize| vec![cell.to_string(), owner_name(placed.name(cells[cell]))];
    Some(Table::page("Remainders", &["Remainder", "Server"], (first, cells.len()), &row))
}

fn table(frame: &Frame, window: &Window) -> KeyTable {
    let (before, after) = (&*frame.simulation.before, &*frame.simulation.after);
    let earlier = frame.simulation.change().and(rule_of(before));
    let rules: Vec<&Modulo> = earlier.into_iter().chain(rule_of(after)).collect();
    let column = |title: String, widths| Column { title, seat: None, widths };
    let hash_width = if window.width > 300.0 { 2.2 } else { 1.3 };
    let mut columns = vec![column(after.rule.hash().title.into(), [hash_width; 2])];
    for (index, rule) in rules.iter().enumerate() {
        let when = if rules.len() == 1 || window.width <= 300.0 { "" } else { ["was ", "now "][index] };
        columns.push(column(format!("{when}mod {}", rule.cells().len()), [f32::from(index == 0), 1.0]));
    }
    // A hash that is too long for its column shows its last digits.
    let digits = (window.width * hash_width / (hash_width + 2.0) / 7.4) as usize;
    let row = |&key: &usize| {
        let (bytes, owners) = (after.keys.list.get(key), [before.tally.owners[key], after.tally.owners[key]]);
        let hash = after.rule.hash().of(bytes).to_string();
        let mut cells = vec![Cell::Text(if hash.len() < digits {
            hash
        } else {
            format!("…{}", &hash[(hash.len() + 2).saturating_sub(digits).min(hash.len())..])
        })];
        for (index, rule) in rules.iter().enumerate() {
            let (is_now, seat) = (index + 1 == rules.len(), rule.owner(bytes));
            let remainder = rule.last_try(bytes).and_then(|(hash, _)| rule.remainder(hash));
            let arrow = if window.width < 200.0 { "→" } else { " → " };
            let text =
                remainder.map_or("–".into(), |remainder| format!("{remainder}{arrow}{}", frame.cast.tag(seat)));
            let standing = if is_now && owners[0] != owners[1] { Standing::Winner } else { Standing::Other };
            cells.push(Cell::Bar { text, seat, lengths: [1.0; 2], standings: [Standing::Other, standing] });
        }
        Row { key, cells, owners }
    };
    KeyTable { caption: "Each key's hash and remainder".into(), rows: window.keys.iter().map(row).collect(), columns }
}
