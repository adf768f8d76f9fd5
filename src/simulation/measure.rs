//! The figures that a lesson can quote in a caption, ask about, or set as a goal. All are computed.

use super::Simulation;
use crate::models::items::{Fetch, fetch};
use crate::placement::{Seat, slots};
use crate::words::{bytes, fixed, grouped, percent, times};
use std::rc::Rc;

/// A figure's name, and for some a server or key: `moved`, `share:A`, `owner:user:42`.
#[derive(Clone, Debug)]
pub struct Measure {
    figure: &'static Figure,
    subject: Option<Rc<str>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reading {
    /// From 0 to 1, and compared as 0 to 100.
    Fraction(f64),
    Count(f64),
    Ratio(f64),
    Server(Seat, String),
    Text(String),
}

#[derive(Debug)]
struct Figure {
    name: &'static str,
    is_percentage: bool,
    read: fn(&Simulation, Option<&str>) -> Option<Reading>,
}

const fn figure(name: &'static str, read: fn(&Simulation, Option<&str>) -> Option<Reading>) -> Figure {
    Figure { name, is_percentage: false, read }
}

const fn percentage(name: &'static str, read: fn(&Simulation, Option<&str>) -> Option<Reading>) -> Figure {
    Figure { name, is_percentage: true, read }
}

fn of_keys(simulation: &Simulation, keys: usize) -> Option<Reading> {
    let total = simulation.after.key_count();
    (total > 0).then(|| Reading::Fraction(keys as f64 / total as f64))
}

fn count(count: usize) -> Option<Reading> {
    Some(Reading::Count(count as f64))
}

fn server(simulation: &Simulation, seat: Seat) -> Option<Reading> {
    Some(Reading::Server(seat, simulation.name(seat)?.into()))
}

fn seat(simulation: &Simulation, name: Option<&str>) -> Option<Seat> {
    let everyone = simulation.after.members.iter().chain(&simulation.before.members);
    everyone.filter(|server| Some(&*server.name) == name).map(|server| server.seat).next()
}

fn held(simulation: &Simulation, name: Option<&str>) -> Option<usize> {
    Some(simulation.after.tally.counts[seat(simulation, name)?] as usize)
}

/// The server with the highest, or lowest, ratio of keys to fair share.
fn extreme(simulation: &Simulation, fullest: bool) -> Option<Seat> {
    let (fair, counts) = (simulation.after.state.fair_shares(), &simulation.after.tally.counts);
    let load = |seat: Seat| f64::from(counts[seat]) / fair[seat] * if fullest { -1.0 } else { 1.0 };
    let seats = simulation.after.members.iter().map(|server| server.seat).filter(|&seat| fair[seat] > 0.0);
    seats.min_by(|&a, &b| load(a).total_cmp(&load(b)))
}

/// The mean share of a hash's bits that differ between one key and the next, over the first thousand.
fn flipped(simulation: &Simulation) -> Option<Reading> {
    let (hash, keys) = (simulation.after.rule.hash(), &simulation.after.keys.list);
    let pairs = keys.count().min(1_000).checked_sub(1).filter(|&pairs| pairs > 0)?;
    let bits: u32 = (0..pairs).map(|key| (hash.of(keys.get(key)) ^ hash.of(keys.get(key + 1))).count_ones()).sum();
    Some(Reading::Fraction(f64::from(bits) / (pairs as f64 * f64::from(hash.bits))))
}

fn fetched(simulation: &Simulation) -> Fetch {
    let settings = &simulation.after.state.settings;
    fetch(&settings.model, settings.traffic.item_bytes())
}

static FIGURES: &[Figure] = &[
    percentage("moved", |it, _| of_keys(it, it.movement().keys.len())),
    percentage("stayed", |it, _| of_keys(it, it.after.key_count() - it.movement().keys.len())),
    percentage("ideal", |it, _| it.change_report().ideal.map(Reading::Fraction)),
    percentage("needless", |it, _| of_keys(it, it.movement().needless)),
    percentage("unavailable", |it, _| of_keys(it, it.report().unavailable)),
    percentage("lost", |it, _| of_keys(it, it.report().lost)),
    percentage("held", |it, name| of_keys(it, held(it, name)?)),
    percentage("share", |it, name| Some(Reading::Fraction(it.after.rule.shares()?[seat(it, name)?]))),
    percentage("flipped", |it, _| flipped(it)),
    percentage("throttled", |it, _| {
        Some(Reading::Fraction(it.report().throttled / it.after.demand.rate().max(f64::MIN_POSITIVE)))
    }),
    percentage("usage", |it, _| {
        it.after
            .members
            .iter()
            .filter_map(|server| it.after.load(server.seat).usage())
            .reduce(f64::max)
            .map(Reading::Fraction)
    }),
    percentage("newWrites", |it, _| Some(Reading::Fraction(it.ranking()?.trial()?.busiest()))),
    percentage("topValue", |it, _| Some(Reading::Fraction(it.ranking()?.trial()?.hottest.1))),
    percentage("document", |it, _| fetched(it).document.map(Reading::Fraction)),
    percentage("refused", |it, side| {
        Some(Reading::Fraction(1.0 - it.after.network_split().accepted[usize::from(side != Some("main"))]))
    }),
    percentage("conflicts", |it, _| Some(Reading::Fraction(it.after.network_split().conflicts))),
    figure("traffic", |it, name| {
        Some(Reading::Count(
            if name.is_some() { it.after.load(seat(it, name)?).rate() } else { it.after.demand.rate() }.round(),
        ))
    }),
    figure("bytes", |it, name| Some(Reading::Text(bytes(it.after.load(seat(it, name)?).bytes)))),
    figure("covered", |it, _| count(it.after.covered())),
    figure("expectedCover", |it, _| Some(Reading::Count(it.after.expected_cover()))),
    figure("suffixes", |it, _| count(it.after.keys.suffixes)),
    figure("nodes", |it, _| count(it.after.state.layout.cluster()?.node_count(&it.after.members))),
    figure("reply", |it, _| {
        Some(Reading::Text(it.after.state.layout.cluster()?.exchange.as_ref()?.hops.first()?.reply.text.clone()))
    }),
    figure("hops", |it, _| count(it.after.state.layout.cluster()?.exchange.as_ref()?.hops.len())),
    figure("cardinality", |it, _| count(it.ranking()?.trial()?.cardinality)),
    figure("pointQuery", |it, _| Some(Reading::Count(it.ranking()?.trial()?.point_shards))),
    figure("rangeQuery", |it, _| Some(Reading::Count(it.ranking()?.trial()?.range_shards))),
    figure("roundTrips", |it, _| count(fetched(it).round_trips)),
    figure("readUnits", |it, _| fetched(it).read_units.map(Reading::Count)),
    figure("imbalance", |it, _| it.report().imbalance.map(Reading::Ratio)),
    figure("keys", |it, name| count(if name.is_some() { held(it, name)? } else { it.after.key_count() })),
    figure("movedKeys", |it, _| count(it.movement().keys.len())),
    figure("servers", |it, _| count(it.after.members.len())),
    figure("vnodes", |it, _| count(it.after.state.settings.vnodes as usize)),
    figure("givers", |it, _| {
        count(it.before.members.iter().filter(|server| it.movement().left[server.seat] > 0).count())
    }),
    figure("takers", |it, _| {
        count(it.after.members.iter().filter(|server| it.movement().arrived[server.seat] > 0).count())
    }),
    figure("fullest", |it, _| server(it, extreme(it, true)?)),
    figure("emptiest", |it, _| server(it, extreme(it, false)?)),
    figure("server", |it, name| server(it, seat(it, name)?)),
    figure("owner", |it, key| server(it, it.after.rule.owner(key?.as_bytes()))),
    figure("formerOwner", |it, key| server(it, it.before.rule.owner(key?.as_bytes()))),
    figure("runnerUp", |it, key| server(it, *it.after.rule.copies(key?.as_bytes(), 1).get(1)?)),
    figure("hash", |it, key| Some(Reading::Text(it.after.rule.hash().text(it.after.rule.hash().of(key?.as_bytes()))))),
    figure("slot", |_, key| Some(Reading::Text(slots::slot(key?.as_bytes()).to_string()))),
    figure("slots", |it, name| count(it.after.state.layout.cluster()?.table.counts()[seat(it, name)?].into())),
];

impl Measure {
    pub fn parse(text: &str) -> Option<Measure> {
        let (name, subject) = text.split_once(':').map_or((text, None), |(name, subject)| (name, Some(subject.into())));
        Some(Measure { figure: FIGURES.iter().find(|figure| figure.name == name)?, subject })
    }

    pub fn names() -> Vec<&'static str> {
        FIGURES.iter().map(|figure| figure.name).collect()
    }

    pub fn is_percentage(&self) -> bool {
        self.figure.is_percentage
    }

    /// Nothing, if the figure is undefined in this state.
    pub fn read(&self, simulation: &Simulation) -> Option<Reading> {
        (self.figure.read)(simulation, self.subject.as_deref())
    }
}

impl Reading {
    /// The number that bounds are compared with.
    pub fn number(&self) -> Option<f64> {
        match self {
            Reading::Fraction(fraction) => Some(fraction * 100.0),
            Reading::Count(number) | Reading::Ratio(number) => Some(*number),
            Reading::Server(..) | Reading::Text(_) => None,
        }
    }

    pub fn text(&self) -> String {
        match self {
            Reading::Fraction(fraction) => percent(*fraction),
            Reading::Count(count) if count.fract() == 0.0 || *count >= 100.0 => grouped(count.round() as u64),
            Reading::Count(count) => fixed(*count, 1),
            Reading::Ratio(ratio) => times(*ratio),
            Reading::Server(_, text) | Reading::Text(text) => text.clone(),
        }
    }
}
