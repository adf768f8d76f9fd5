//! The result of a change, in computed sentences. Balance always stands beside movement.

use super::rules;
use super::step_words::{event, name};
use crate::FULL;
use crate::models::requests::{Hop, Kind};
use crate::placement::{NOBODY, Seat, Server};
use crate::simulation::cluster_steps::ClusterAction;
use crate::simulation::placed::Placed;
use crate::simulation::step::{Action, Step};
use crate::simulation::{Report, Simulation};
use crate::words::{counted, grouped, listed, percent, share, times};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Headline {
    pub title: String,
    pub detail: String,
}

/// The words for each [`Effect`](crate::placement::systems::Effect).
const EFFECTS: [&str; 4] = ["migrate", "will miss", "send their new records elsewhere", "go to another backend"];

impl Headline {
    /// `star` is the one server that the change is about.
    pub fn new(simulation: &Simulation, star: Option<Seat>) -> Headline {
        let (report, after) = (simulation.change_report(), &simulation.after);
        let Some((_, step)) = simulation.change() else {
            let title = census(&report);
            let sentences = [
                Some(rules::of(after).sentence(after).into()),
                after.state.remark.as_deref().map(String::from),
                stranded(simulation, &report),
            ];
            return Headline { title, detail: joined(sentences) };
        };
        if let Some(account) = FULL.then(|| account(simulation, step)).flatten() {
            return account;
        }
        let title = stranded_title(simulation, &report)
            .or_else(|| FULL.then(|| new_keys_title(simulation, step, &report))?)
            .unwrap_or_else(|| {
                let effect = after.state.settings.system.map_or("moved", |system| EFFECTS[system.effect as usize]);
                format!("{} of keys {effect}", share(report.share(report.moved)))
            });
        let balance = report.imbalance.filter(|_| report.servers.len() > 1);
        let sentences = [
            Some(outcome(simulation, step, star, &report)),
            weight_moved(simulation),
            after.state.remark.as_deref().map(String::from).or_else(|| cause(simulation, star, &report)),
            stranded(simulation, &report),
            balance.map(|ratio| match FULL.then(|| imbalance_of_bytes(after)).flatten() {
                Some(ratio) => format!("The fullest server holds {} its even share of the bytes.", times(ratio)),
                None => format!(
                    "The fullest server holds {} its even share{}.",
                    times(ratio),
                    FULL.then(|| former_balance(simulation, step)).flatten().unwrap_or_default()
                ),
            }),
        ];
        Headline { title, detail: joined(sentences) }
    }
}

fn census(report: &Report) -> String {
    format!("{} on {}", counted(report.keys as u64, "key"), counted(report.servers.len() as u64, "server"))
}

/// Other keys are no move, so the title says where they landed.
fn new_keys_title(simulation: &Simulation, step: &Step, report: &Report) -> Option<String> {
    matches!(&step.action, Action::Set(fields) if fields.keys.is_some() && report.moved == 0).then_some(())?;
    let hoarder = report.servers.iter().find(|server| server.keys == report.keys && report.keys > 1);
    Some(match hoarder.filter(|_| simulation.after.members.len() > 1) {
        Some(server) => format!("{} holds all {}", name(&server.name), counted(report.keys as u64, "key")),
        None => census(report),
    })
}

/// A new setting is usually tried for its balance, so that is given on both sides.
fn former_balance(simulation: &Simulation, step: &Step) -> Option<String> {
    let before = Some(&simulation.before).filter(|it| {
        matches!(step.action, Action::Set(_)) && simulation.after.tally.changed > 0 && it.members.len() > 1
    })?;
    Some(format!("; before, it was {}", times(before.imbalance(&before.state.fair_shares())?)))
}

/// The title of a change that is about keys left without a server, rather than keys moved.
fn stranded_title(simulation: &Simulation, report: &Report) -> Option<String> {
    let went_down = |it: &Server| it.down && simulation.before.server(it.seat).is_some_and(|was| !was.down);
    let (keys, fate) = match simulation.after.tally.counts[NOBODY] as usize {
        unowned if unowned > 0 && unowned == report.keys => (unowned, "have no owner"),
        _ if report.moved > 0 || report.unavailable == 0 || !simulation.after.members.iter().any(went_down) => {
            return None;
        }
        _ if report.lost > 0 => (report.lost, "are lost"),
        _ => (report.unavailable, "are unavailable"),
    };
    Some(format!("{} of keys {fate}", percent(report.share(keys))))
}

/// Whether the title is only a share of keys that moved or are unavailable, which a view may have better than.
pub fn is_routine(simulation: &Simulation, report: &Report) -> bool {
    let is_grave = stranded_title(simulation, report).is_some()
        && (report.lost > 0 || simulation.after.tally.counts[NOBODY] as usize == report.keys);
    simulation.change().is_some_and(|(_, step)| account(simulation, step).is_none()) && !is_grave
}

fn joined<const N: usize>(sentences: [Option<String>; N]) -> String {
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// What happened, and to how many keys.
fn outcome(simulation: &Simulation, step: &Step, star: Option<Seat>, report: &Report) -> String {
    let movement = simulation.movement();
    let (event, of_all) =
        (event(step), |keys: u32| format!("{} of {}", grouped(keys.into()), counted(report.keys as u64, "key")));
    let takers = || {
        let takers = movement
            .flows
            .iter()
            .filter(|flow| Some(flow.from) == star)
            .filter_map(|flow| simulation.after.name(flow.to));
        let takers: Vec<String> = takers.map(name).collect();
        let order = crate::order::sorted(takers.len(), &|a, b| takers[a].cmp(&takers[b]));
        match takers.len() {
            5.. => counted(takers.len() as u64, "server"),
            _ => listed(&order.iter().map(|&index| &*takers[index as usize]).collect::<Vec<_>>(), "and", 4),
        }
    };
    match star.map(|seat| (movement.arrived[seat], movement.left[seat])) {
        _ if simulation.after.members.is_empty() => format!("{event}."),
        _ if report.moved == 0 && matches!(step.action, Action::Set(_)) => format!("{event}."),
        _ if report.moved == 0 => format!("{event}, and no key changed owner."),
        Some((arrived, 0)) if arrived > 0 && !matches!(step.action, Action::Rename { .. }) => {
            format!("{event} and took {}.", of_all(arrived))
        }
        Some((0, left)) if left > 0 && !takers().is_empty() => {
            format!("{event}; {} went from it to {}.", counted(left.into(), "key"), takers())
        }
        _ => format!("{event}, which moved {}.", of_all(report.moved as u32)),
    }
}

/// Why the result differs from what an even split needs, where it differs much.
fn cause(simulation: &Simulation, star: Option<Seat>, report: &Report) -> Option<String> {
    let needless = simulation.movement().needless;
    if needless > 0 {
        // Where all of them did, the servers didn't change at all, and there is nothing to add.
        return (needless < report.moved)
            .then(|| format!("{} moved between servers that didn't change.", grouped(needless as u64)));
    }
    let needed = report.ideal? * report.keys as f64;
    let server = name(simulation.name(star?)?);
    let had = if simulation.movement().left[star?] > 0 { "had" } else { "got" };
    match report.moved as f64 / needed {
        _ if needed == 0.0 || report.moved == 0 => None,
        ..0.8 => Some(format!("That is few only because {server} {had} less than its share.")),
        1.25.. => Some(format!("{server} {had} more than its share.")),
        _ => None,
    }
}

/// Where keys were given sizes, those say more about balance than their number does.
fn imbalance_of_bytes(placed: &Placed) -> Option<f64> {
    let total: f64 = placed.keys.unsuffixed().list.sizes.iter().sum();
    let fair = (total > 0.0).then(|| placed.state.fair_shares())?;
    placed
        .members
        .iter()
        .filter(|it| fair[it.seat] > 0.0)
        .map(|it| placed.load(it.seat).bytes / total / fair[it.seat])
        .reduce(f64::max)
}

fn weight_moved(simulation: &Simulation) -> Option<String> {
    let (flows, placed) = (&simulation.movement().flows, &simulation.after);
    let (size, traffic) = flows.iter().fold((0.0, 0.0), |sums, flow| (sums.0 + flow.bytes, sums.1 + flow.traffic));
    let list = placed.state.settings.keys.listed().filter(|_| FULL && !flows.is_empty())?;
    let parts = [
        (&list.sizes, format!("hold {}", crate::words::bytes(size))),
        (&list.requests, format!("get {} of requests", crate::words::rate(traffic))),
    ];
    let parts: Vec<&str> = parts.iter().filter(|part| !part.0.is_empty()).map(|part| &*part.1).collect();
    (!parts.is_empty()).then(|| format!("The moved keys {}.", parts.join(" and ")))
}

fn stranded(simulation: &Simulation, report: &Report) -> Option<String> {
    let unowned = simulation.after.tally.counts[NOBODY] as usize;
    let keys = |count: usize, one: &str, many: &str| {
        format!("{} {}", counted(count as u64, "key"), if count == 1 { one } else { many })
    };
    match report.unavailable {
        _ if report.servers.is_empty() => Some("With no servers, the keys are unowned until one is added.".into()),
        0 => (report.throttled > 0.0).then(|| {
            format!("{} are throttled.", crate::words::rate(report.throttled).replace("/s", " requests a second"))
        }),
        _ if unowned > 0 => Some(format!("{} unowned: no live server can take them.", keys(unowned, "is", "are"))),
        _ if report.lost > 0 => Some(format!(
            "With no replica, and assuming no persistence or durability setting, {} lost.",
            keys(report.lost, "is", "are")
        )),
        unavailable => Some(format!(
            "{} unavailable: nothing stands in for a server that is down.",
            keys(unavailable, "is", "are")
        )),
    }
}

/// A model's own account of the latest step, where that says more than a share of keys would.
fn account(simulation: &Simulation, step: &Step) -> Option<Headline> {
    let state = &simulation.after.state;
    let remark = state.remark.as_deref().unwrap_or("");
    if state.refused {
        let (first, rest) = remark.split_at(remark.ceil_char_boundary(1));
        return Some(Headline {
            title: "Refused: nothing changed".into(),
            detail: format!("{}{rest}.", first.to_uppercase()),
        });
    }
    let cluster = state.layout.cluster()?;
    match (&step.action, &cluster.exchange, cluster.migration) {
        (Action::Cluster(ClusterAction::Request { .. }), Some(exchange), _) => {
            let word = |hop: &Hop| {
                match hop.reply.kind {
                    Kind::Served => "served",
                    Kind::Silence => "no answer",
                    _ => hop.reply.text.split(' ').next().unwrap_or(""),
                }
                .to_owned()
            };
            let hops: Vec<String> = exchange.hops.iter().map(word).collect();
            let why = match hops.last().map(String::as_str) {
                Some("CROSSSLOT") => "Its keys are in different slots; a shared {hash tag} would put them in one.",
                Some("TRYAGAIN") => {
                    "Some of its keys have crossed and some haven't, so the client waits and tries again."
                }
                Some("CLUSTERDOWN") => state.outage().unwrap_or("No shard owns that slot."),
                _ if hops.iter().any(|hop| hop == "ASK") => {
                    "ASK holds for this one command, so the client leaves its map alone."
                }
                _ if hops.len() > 1 => "The client refreshed its map of the slots, and tried again.",
                _ => "",
            };
            let title =
                if hops.is_empty() { "No node answered".into() } else { format!("Reply: {}", hops.join(", then ")) };
            Some(Headline { title, detail: format!("{}. {why}", event(step)) })
        }
        (Action::Cluster(ClusterAction::Migrate { slot, .. }), _, None) => {
            let moved = counted(simulation.movement().keys.len() as u64, "key");
            Some(Headline { title: format!("Slot {slot}: done"), detail: format!("Its {moved} moved. {remark}") })
        }
        (Action::Cluster(ClusterAction::Migrate { .. }), _, Some(open)) => {
            Some(Headline { title: format!("Slot {}: {}", open.slot, open.phase.name()), detail: remark.into() })
        }
        _ => None,
    }
}
