//! How steps cut and join ranges.

use super::layout::Event;
use super::servers::ServerFields;
use crate::error::{Result, fail};
use crate::placement::ranges::{Axis, Cuts, Start};
use crate::placement::{BySeat, Seat, Server, weight_shares};
use crate::words::quoted;

/// With `tokens`, a server's first token is where its range starts.
pub fn after(mut cuts: Cuts, event: &Event, servers: &[Server], axis: &Axis, tokens: bool) -> Result<Cuts> {
    let mut weights = BySeat::default();
    servers.iter().for_each(|server| weights[server.seat] = server.weight);
    match *event {
        Event::Began | Event::Replaced if tokens && servers.iter().any(|server| server.tokens.is_some()) => {
            return given(servers);
        }
        Event::Began => return Ok(Cuts::even(&servers.iter().collect::<Vec<_>>(), axis)),
        Event::Joined { seat, .. } | Event::Updated { seat, fields: ServerFields { tokens: Some(_), .. }, .. }
            if tokens && servers.iter().any(|server| server.seat == seat && server.tokens.is_some()) =>
        {
            servers.iter().filter(|server| server.seat == seat).try_for_each(|server| move_start(&mut cuts, server))?;
        }
        Event::Joined { seat, .. } if weights[seat] == 0.0 => {}
        Event::Joined { seat, beside, .. } => match beside.and_then(|other| cuts.position(other)) {
            Some(index) => cuts.split(index, 0.5, seat, axis),
            None => return Ok(split_largest(cuts, seat, &weights, servers, axis)),
        },
        Event::Left { ref server, heir, .. } => {
            let Some(index) = cuts.position(server.seat) else { return Ok(cuts) };
            let length = |index: usize| (index < cuts.0.len()).then(|| cuts.extent(index, axis).1);
            let backwards = match heir.map(|heir| cuts.position(heir)) {
                Some(Some(other)) if other.abs_diff(index) == 1 => other < index,
                Some(_) => fail!("{} can merge only into a range that is next to it", quoted(&server.name)),
                None => index > 0 && length(index + 1).is_none_or(|next| Some(next) >= length(index - 1)),
            };
            cuts.merge(index, backwards);
        }
        Event::Updated { reweighted: true, .. } | Event::Replaced | Event::Rebalanced { .. } => {
            return Ok(recut(&cuts, servers, axis));
        }
        _ => {}
    }
    Ok(cuts)
}

/// Splits the range that is largest for its server's weight, in proportion to the two weights.
fn split_largest(mut cuts: Cuts, seat: Seat, weights: &BySeat<f64>, servers: &[Server], axis: &Axis) -> Cuts {
    // As floats, ranges that differ by a rounding are equal, and the first of them is split.
    let load = |index: usize| cuts.extent(index, axis).1 as f64 / weights[cuts.0[index].1];
    let Some(index) = (0..cuts.0.len()).rev().max_by(|&a, &b| load(a).total_cmp(&load(b))) else {
        return recut(&cuts, servers, axis);
    };
    let kept = weight_shares([weights[cuts.0[index].1], weights[seat]].into_iter())[0];
    cuts.split(index, kept, seat, axis);
    cuts
}

/// Even ranges again, with the servers in the order that their ranges had.
fn recut(cuts: &Cuts, servers: &[Server], axis: &Axis) -> Cuts {
    let places = BySeat::positions(&mut cuts.0.iter().map(|cut| cut.1));
    let order = crate::order::sorted(servers.len(), &|a, b| places[servers[a].seat].cmp(&places[servers[b].seat]));
    Cuts::even(&order.iter().map(|&index| &servers[index as usize]).collect::<Vec<_>>(), axis)
}

fn given_start(server: &Server) -> Result<Start> {
    let token = if let Some([token]) = server.tokens.as_deref() { token.parse().ok() } else { None };
    let Some(start) = token else {
        fail!("{} needs one token, its starting hash key, since other shards have theirs", quoted(&server.name))
    };
    Ok(Start::Hash(start))
}

/// Starts a server's range at its token, and leaves the others' starts alone.
fn move_start(cuts: &mut Cuts, server: &Server) -> Result<()> {
    let (start, first) = (given_start(server)?, cuts.0.first().map(|cut| cut.0.clone()));
    cuts.0.retain(|cut| cut.1 != server.seat);
    let place = cuts.0.partition_point(|cut| cut.0 < start);
    if cuts.0.get(place).is_some_and(|cut| cut.0 == start) {
        fail!("another shard already starts at the token of {}", quoted(&server.name));
    }
    cuts.0.insert(place, (start, server.seat));
    if first.is_some_and(|first| cuts.0[0].0 > first) {
        fail!("{} holds the lowest hash keys, and no other shard would", quoted(&server.name));
    }
    Ok(())
}

fn given(servers: &[Server]) -> Result<Cuts> {
    let cuts = servers.iter().map(|server| Ok((given_start(server)?, server.seat))).collect::<Result<Vec<_>>>()?;
    let order = crate::order::sorted(cuts.len(), &|a, b| cuts[a].0.cmp(&cuts[b].0));
    Ok(Cuts(order.iter().map(|&index| cuts[index as usize].clone()).collect()))
}
