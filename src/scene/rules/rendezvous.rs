//! The HRW weight table: every server's weight for every key.

use super::{Explainer, Help, Picture};
use crate::placement::rendezvous::Rendezvous;
use crate::placement::{Lookup, NOBODY, Rule, Seat, Server};
use crate::scene::Frame;
use crate::scene::key_table::{Cell, Column, KeyTable, Row, Standing, Window};
use crate::scene::trace::Stage;
use crate::simulation::placed::Placed;
use crate::words::{clipped, fixed, plain};

static HELP: Help = Help {
    code: r#"def weight(key, server):
    u = (hash(f"{key}:{server}") + 0.5) / 2**64   # between 0 and 1
    return u ** (1 / server.capacity)

def owner(key):
    return max(servers, key=lambda server: weight(key, server))"#,
    legend: &[
        (
            "Bar",
            "The server's weight for the key, from 0 to 1. With unequal capacities w it is u^(1/w), which has the same winner as -w / ln u.",
        ),
        ("Solid outline", "The winner, and in a lighter fill the servers that hold replicas."),
        ("Dashed outline", "The runner-up, which gets the key if the winner leaves."),
    ],
};

pub static EXPLAINER: Explainer = Explainer {
    rule: "Every server gives the key a random-looking weight, hash(key:server), and the highest weight wins.",
    help: if crate::FULL { Some(&HELP) } else { None },
    picture: Picture::Table(table),
    trace,
    data: |_, _| None,
};

fn rule_of(placed: &Placed) -> Option<&Rendezvous> {
    if let Rule::Rendezvous(rule) = &placed.rule { Some(rule) } else { None }
}

/// u, and u^(1/w) if capacities differ.
fn weights(rule: &Rendezvous, key: &[u8], server: &Server) -> (f64, f64) {
    let score = rule.score(key, server);
    let unit = rule.hash().unit(score);
    (unit, if rule.weighted { libm::exp(-rule.wait(score, server.weight)) } else { unit })
}

/// Three decimals, or as many as fit when the leaders of a large field all start 0.99.
fn decimals(weight: f64) -> String {
    let digits = |places: u32| {
        fixed(
            (weight * 10u32.pow(places) as f64).floor().min(10u32.pow(places) as f64 - 1.0) / 10u32.pow(places) as f64,
            places,
        )
    };
    if weight >= 0.995 { digits(4)[1..].into() } else { digits(3) }
}

fn trace(placed: &Placed, key: &str) -> Vec<Stage> {
    let Some(rule) = rule_of(placed) else { return Vec::new() };
    let leaders = rule.leaders(key.as_bytes(), 2);
    let Some(winner) = leaders.first().and_then(|lead| placed.server(lead.seat)) else { return Vec::new() };
    let (unit, weight) = weights(rule, key.as_bytes(), winner);
    let input = match rule.spelling(key.as_bytes(), &winner.name) {
        Some(text) => format!("{}(\"{}\")", rule.hash().title, clipped(&String::from_utf8_lossy(&text), 48)),
        None => format!("mix({} of key, of \"{}\")", rule.hash().title, clipped(&winner.name, 24)),
    };
    let mut stages = vec![
        format!("{input} = {}", rule.hash().text(leaders[0].score)).into(),
        format!("u = {}", decimals(unit)).into(),
    ];
    stages.extend(rule.weighted.then(|| format!("u^(1/{}) = {}", plain(winner.weight), decimals(weight)).into()));
    stages.push(format!("highest of {}", rule.contestants.len()).into());
    stages.extend(
        leaders
            .get(1)
            .and_then(|lead| placed.name(lead.seat))
            .map(|name| format!("runner-up {}", clipped(name, 24)).into()),
    );
    stages
}

fn table(frame: &Frame, window: &Window) -> KeyTable {
    let (before, after) = (&*frame.simulation.before, &*frame.simulation.after);
    let sides = [if rule_of(before).is_some() { before } else { after }, after];
    let roles = frame
        .cast
        .roles
        .iter()
        .skip(window.columns.start)
        .take(window.columns.len())
        .filter(|role| role.seat != NOBODY);
    let columns: Vec<Column> = (roles.map(|role| Column {
        title: role.name.to_string(),
        seat: Some(role.seat),
        widths: [f32::from(!role.joined), 1.0],
    }))
    .collect();
    let is_tight = window.width < 48.0 * columns.len() as f32;
    let replicas = after.state.settings.replicas as usize;
    let row = |&key: &usize| {
        let bytes = after.keys.list.get(key);
        let leaders = sides.map(|side| side.rule.copies(bytes, replicas + 1));
        let cell = |seat: Seat| {
            let weight = sides.map(|side| Some(weights(rule_of(side)?, bytes, side.server(seat)?).1));
            let standing = |side: usize| match leaders[side].iter().position(|&leader| leader == seat) {
                Some(0) => Standing::Winner,
                Some(place) if place <= replicas => Standing::Copy,
                Some(_) => Standing::RunnerUp,
                None if side == 1 && rule_of(after).is_none_or(|rule| rule.contestant(seat).is_none()) => {
                    Standing::Absent
                }
                None => Standing::Other,
            };
            let now = weight[1].or(weight[0]).unwrap_or(0.0);
            Cell::Bar {
                text: if is_tight {
                    decimals(now).trim_start_matches('0').chars().take(4).collect()
                } else {
                    decimals(now)
                },
                seat,
                lengths: [weight[0].unwrap_or(0.0) as f32, now as f32],
                standings: [standing(0), standing(1)],
            }
        };
        let cells = columns.iter().filter_map(|column| column.seat).map(cell).collect();
        Row { key, cells, owners: [before.tally.owners[key], after.tally.owners[key]] }
    };
    let weighted = rule_of(after).is_some_and(|rule| rule.weighted);
    let caption = match (weighted, window.width < 340.0) {
        (_, true) => "HRW weights",
        (true, _) => "HRW weights u^(1/w), for capacity w",
        (false, _) => "HRW weights: the highest in each row wins",
    };
    KeyTable { caption: caption.into(), rows: window.keys.iter().map(row).collect(), columns }
}
