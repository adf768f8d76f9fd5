//! The servers of a change as a picture needs them: those on both sides of it, each with a short label.

use super::bins::FlightPlan;
use super::data::NO_OWNER;
use super::{Color, Font};
use crate::order;
use crate::placement::{BySeat, NOBODY, Seat};
use crate::simulation::Simulation;
use std::cell::RefCell;
use std::rc::Rc;

/// Past this many keys, each dot stands for several.
const MOST_DOTS: usize = 100_000;

pub struct Role {
    pub seat: Seat,
    pub name: Rc<str>,
    /// At most four characters, for a badge.
    pub tag: String,
    /// The name without the words that all long names start or end with, for where it doesn't fit.
    pub stem: String,
    pub joined: bool,
    pub left: bool,
    pub down: bool,
}

pub struct Cast {
    /// In list order. A server that has just left keeps its place, and keys with no owner come last.
    pub roles: Vec<Role>,
    places: BySeat<u16>,
    /// The one server that the change is about, if it is about one.
    pub star: Option<Seat>,
    /// How many keys a dot stands for.
    pub scale: usize,
    pub(super) flight_plan: RefCell<Option<FlightPlan>>,
}

impl Cast {
    pub fn new(simulation: &Simulation) -> Cast {
        let (before, after) = (&simulation.before, &simulation.after);
        let mut servers: Vec<_> = after.members.iter().collect();
        for (place, gone) in before.members.iter().enumerate().filter(|(_, it)| after.server(it.seat).is_none()) {
            servers.insert(place.min(servers.len()), gone);
        }
        let names: Vec<&str> = servers.iter().map(|server| &*server.name).collect();
        let ends = shared_ends(&names);
        let tags = tags(&names, ends);
        let role = |(server, tag): (&&crate::placement::Server, String)| Role {
            seat: server.seat,
            name: server.name.clone(),
            tag,
            stem: stem(&server.name, ends),
            joined: before.server(server.seat).is_none(),
            left: after.server(server.seat).is_none(),
            down: server.down,
        };
        let mut roles: Vec<Role> = servers.iter().zip(tags).map(role).collect();
        if before.tally.counts[NOBODY] + after.tally.counts[NOBODY] > 0 {
            roles.push(Role {
                seat: NOBODY,
                name: NO_OWNER.into(),
                tag: "–".into(),
                stem: NO_OWNER.into(),
                joined: false,
                left: false,
                down: false,
            });
        }
        let places = BySeat::positions(&mut roles.iter().map(|it| it.seat));
        let mut touched = servers.iter().map(|it| it.seat).filter(|&seat| before.server(seat) != after.server(seat));
        let star = touched.next().filter(|_| touched.next().is_none());
        let scale =
            [1, 2, 5, 10, 20, 50].into_iter().find(|scale| after.key_count() <= scale * MOST_DOTS).unwrap_or(100);
        Cast { roles, places, star, scale, flight_plan: RefCell::default() }
    }

    #[inline(always)]
    pub fn place(&self, seat: Seat) -> usize {
        self.places[seat].into()
    }

    pub fn role(&self, seat: Seat) -> Option<&Role> {
        self.roles.get(self.place(seat))
    }

    pub fn name(&self, seat: Seat) -> &str {
        self.role(seat).map_or(NO_OWNER, |role| &role.name)
    }

    pub fn tag(&self, seat: Seat) -> &str {
        self.role(seat).map_or("–", |role| &role.tag)
    }

    pub fn badge_width(&self, seat: Seat) -> f32 {
        (Font::new(Color::NONE).bold().width(self.tag(seat)) + 7.0).max(19.0)
    }

    /// Judged on the first few hundred, after which a picture has no room for badges anyway.
    pub fn widest_badge(&self) -> f32 {
        self.roles.iter().take(400).map(|role| self.badge_width(role.seat)).fold(19.0, f32::max)
    }

    pub fn named(&self, name: &str) -> Option<Seat> {
        self.roles.iter().find(|role| &*role.name == name).map(|role| role.seat)
    }
}

fn is_short(name: &str) -> bool {
    name.chars().count() <= 3
}

/// How many characters all the long names share at their start, and at their end.
fn shared_ends(names: &[&str]) -> (usize, usize) {
    let long: Vec<Vec<char>> = names.iter().filter(|name| !is_short(name)).map(|name| name.chars().collect()).collect();
    let shared = |letter: &dyn Fn(&[char], usize) -> Option<char>| {
        let agree = |&index: &usize| {
            long.iter().all(|name| index + 1 < name.len() && letter(name, index) == letter(&long[0], index))
        };
        if long.len() > 1 { (0..).take_while(agree).count() } else { 0 }
    };
    (shared(&|name, index| name.get(index).copied()), shared(&|name, index| name.iter().nth_back(index).copied()))
}

fn stem(name: &str, (head, tail): (usize, usize)) -> String {
    let letters: Vec<char> = name.chars().collect();
    let is_break = |&index: &usize| letters.get(index).is_some_and(|letter| letter.is_ascii_punctuation());
    let start = (0..head).rfind(is_break).map_or(0, |index| index + 1);
    let end = (letters.len().saturating_sub(tail).max(start)..letters.len()).find(is_break).unwrap_or(letters.len());
    let mark = |is_cut: bool| is_cut.then_some('…');
    mark(start > 0).into_iter().chain(letters[start..end].iter().copied()).chain(mark(end < letters.len())).collect()
}

/// Short names as they are, and for long ones the part that differs. Failing that, their places in the list.
fn tags(names: &[&str], (head, tail): (usize, usize)) -> Vec<String> {
    let differing = |name: &str| name.chars().count().saturating_sub(head + tail).max(1);
    let tags_of = |most: usize| {
        let tag = |name: &&str| match differing(name) {
            _ if is_short(name) => name.to_string(),
            count => name.chars().skip(head).take(if count > most { 2 } else { count }).collect(),
        };
        let tags: Vec<String> = names.iter().map(tag).collect();
        let order = order::sorted(tags.len(), &|a, b| tags[a].cmp(&tags[b]));
        order.array_windows().all(|&[a, b]| tags[a as usize] != tags[b as usize]).then_some(tags)
    };
    // If any name must be cut to two letters, all are, so that they look alike.
    let alike = names.iter().any(|name| differing(name) > 4).then(|| tags_of(2)).flatten();
    alike.or_else(|| tags_of(4)).unwrap_or_else(|| (1..=names.len()).map(|place| place.to_string()).collect())
}
