//! A change as files for an operator: the moves, the slot plan, and the commands that carry it out.

use super::csv::Writer;
use crate::error::{Result, fail};
use crate::json;
use crate::pace::Pace;
use crate::placement::{NOBODY, Seat};
use crate::simulation::Simulation;
use crate::words::quoted;
use std::fmt::Write;

pub async fn moves_csv(simulation: &Simulation, pace: &Pace) -> Vec<u8> {
    let (keys, mut writer) = (&simulation.movement().keys, Writer::default());
    writer.row(&mut ["key", "from", "to"].into_iter());
    pace.each("Writing moves", keys.len(), 20, &mut |batch| {
        for change in keys[batch].iter().map(|&key| simulation.move_of(key as usize)) {
            writer.row(&mut [change.key, change.from.unwrap_or(""), change.to.unwrap_or("")].into_iter());
        }
    })
    .await;
    writer.finish()
}

pub async fn moves_json_lines(simulation: &Simulation, pace: &Pace) -> Vec<u8> {
    let (keys, mut text) = (&simulation.movement().keys, String::new());
    pace.each("Writing moves", keys.len(), 60, &mut |batch| {
        for change in keys[batch].iter().map(|&key| simulation.move_of(key as usize)) {
            _ = writeln!(
                text,
                "{}",
                json::of([("key", change.key.into()), ("from", change.from.into()), ("to", change.to.into())])
            );
        }
    })
    .await;
    text.into()
}

/// The runs of slots that the latest change hands over: first, last, from and to.
pub fn slot_moves(simulation: &Simulation) -> Vec<(u16, u16, Seat, Seat)> {
    let [Some(old), Some(new)] = [&simulation.before, &simulation.after].map(|placed| placed.state.layout.cluster())
    else {
        return Vec::new();
    };
    let mut runs: Vec<(u16, u16, Seat, Seat)> = Vec::new();
    for ((&from, &to), slot) in
        old.table.owners().iter().zip(new.table.owners()).zip(0..).filter(|((from, to), _)| from != to)
    {
        match runs.last_mut() {
            Some(run) if (run.1 + 1, run.2, run.3) == (slot, from, to) => run.1 = slot,
            _ => runs.push((slot, slot, from, to)),
        }
    }
    runs
}

pub fn slots_csv(simulation: &Simulation) -> Vec<u8> {
    let mut writer = Writer::default();
    writer.row(&mut ["first slot", "last slot", "from", "to"].into_iter());
    for (first, last, from, to) in slot_moves(simulation) {
        let [from, to] = [from, to].map(|seat| simulation.name(seat).unwrap_or(""));
        writer.row(&mut [&first.to_string(), &last.to_string(), from, to].into_iter());
    }
    writer.finish()
}

/// A shell script for the latest change. It moves named slots, so the result doesn't rest on any client's node order.
pub fn commands(simulation: &Simulation) -> Result<String> {
    let (before, after) = (&simulation.before, &simulation.after);
    let address = |seat: Seat| {
        let name = simulation.name(seat).unwrap_or("");
        let is_address = name
            .rsplit_once(':')
            .is_some_and(|(host, port)| port.parse::<u16>().is_ok() && !host.is_empty() && !host.starts_with('-'));
        match shlex::try_quote(name) {
            Ok(quoted) if is_address && !name.contains(char::is_control) => Ok(quoted.into_owned()),
            _ if seat == NOBODY => fail!("the commands can't move slots from or to no owner"),
            _ => fail!("the commands need servers named host:port, and one is named {}", quoted(name)),
        }
    };
    let Some(entry) = before.members.iter().find(|server| after.server(server.seat).is_some() && !server.down) else {
        fail!("the commands need a live node that stays in the cluster");
    };
    let program = after.state.settings.cli().map_or("valkey-cli", |client| client.program());
    let (entry, mut script) = (address(entry.seat)?, include_str!("reshard.sh").replace("PROGRAM", program) + "\n");
    let runs = slot_moves(simulation)
        .into_iter()
        .map(|(first, last, from, to)| Ok(format!("{} {} {first} {last}", address(from)?, address(to)?)))
        .collect::<Result<Vec<String>>>()?;
    _ = writeln!(script, "healthy {entry}");
    runs.iter().for_each(|run| _ = writeln!(script, "expect {run}"));
    for server in after.members.iter().filter(|server| before.server(server.seat).is_none()) {
        _ = writeln!(script, "admit {} {entry}", address(server.seat)?);
    }
    runs.iter().for_each(|run| _ = writeln!(script, "move {run}"));
    for server in before.members.iter().filter(|server| after.server(server.seat).is_none()) {
        _ = writeln!(script, "retire {} {entry}", address(server.seat)?);
    }
    _ = writeln!(script, "await agreed {entry}");
    Ok(script)
}
