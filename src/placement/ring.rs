//! The consistent-hashing ring: a key belongs to the first point at or after its hash.

use super::buckets::Buckets;
use super::spans::Spans;
use super::{BySeat, Cost, Hash, Lookup, NOBODY, Rule, Seat, Server, Setup, Traits};
use crate::{order, pace::Pace};
use std::fmt::Write;
use std::rc::Rc;

pub const TRAITS: Traits =
    Traits { takes: &["hash", "vnodes", "weight", "replicas"], passes_over: true, is_lean: true };

pub async fn build(setup: &Setup<'_>, pace: &Pace) -> Rc<Ring> {
    let earlier = if let Some(Rule::Ring(ring)) = setup.earlier { Some(&**ring) } else { None };
    Rc::new(Ring::new(setup.servers, (setup.hash, setup.preset.ring_style(), setup.vnodes), earlier, pace).await)
}

/// Who gets a position that several servers have a point on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tie {
    FirstName,
    FirstListed,
    LastListed,
}

impl Tie {
    pub fn words(self) -> &'static str {
        match self {
            Tie::FirstName => "The name that sorts first wins a tie.",
            Tie::FirstListed => "The server listed first wins a tie.",
            Tie::LastListed => "The server listed last wins a tie.",
        }
    }
}

/// The small functions that tell one kind of ring from another.
#[derive(Debug)]
pub struct Style {
    /// How many points each server has, given the points per unit of weight.
    pub counts: fn(&[Server], u32) -> Vec<u64>,
    /// Writes the label of a server's point.
    pub label: fn(&Server, u32, &mut String),
    pub position: fn(&Draft) -> u64,
    pub tie: Tie,
    /// Whether the points that lose a tie are thrown away, rather than waiting behind the winner.
    pub drops_ties: bool,
}

/// A point that is being placed.
pub struct Draft<'a> {
    pub server: &'a Server,
    pub index: u32,
    pub label: &'a str,
    /// The position of the server's previous point, or 0.
    pub previous: u64,
    pub hash: &'static Hash,
}

pub static PLAIN: Style = Style {
    counts: |servers, vnodes| servers.iter().map(|server| (f64::from(vnodes) * server.weight).round() as u64).collect(),
    label: |server, index, label| _ = write!(label, "{}#{index}", server.name),
    position: |point| point.hash.of(point.label.as_bytes()),
    tie: Tie::FirstName,
    drops_ties: false,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub position: u64,
    /// Which of its server's points this is.
    pub index: u32,
    pub seat: Seat,
}

pub struct Ring {
    hash: &'static Hash,
    style: &'static Style,
    servers: Vec<Server>,
    counts: Vec<u64>,
    /// In ring order, those of down servers included. Span `i` ends at point `i`; one more span wraps round.
    points: Vec<Point>,
    spans: Spans,
    /// How many points lost their position to another server's.
    pub collisions: usize,
}

impl Ring {
    /// Points that `earlier` has already placed are not hashed again.
    pub async fn new(
        servers: &[Server],
        (hash, style, vnodes): (&'static Hash, &'static Style, u32),
        earlier: Option<&Ring>,
        pace: &Pace,
    ) -> Ring {
        let counts = (style.counts)(servers, vnodes);
        let earlier = earlier.filter(|ring| ring.hash == hash && std::ptr::eq(ring.style, style));
        let kept = earlier.map_or_else(BySeat::default, |ring| ring.unchanged(servers, &counts));
        let mut fresh = Vec::new();
        let mut label = String::new();
        for (server, &count) in servers.iter().zip(&counts).filter(|(server, _)| !kept[server.seat]) {
            let mut previous = 0;
            pace.each("Placing points", count as usize, 8, &mut |batch| {
                for index in batch.start as u32..batch.end as u32 {
                    label.clear();
                    (style.label)(server, index, &mut label);
                    previous = (style.position)(&Draft { server, index, label: &label, previous, hash });
                    fresh.push(Point { position: previous, index, seat: server.seat });
                }
            })
            .await;
        }
        let mut points = merge(earlier.map_or(&[], |ring| &ring.points), &kept, &fresh, hash, pace).await;
        let (owners, collisions) = settle(&mut points, servers, style, pace).await;
        let ends = points.iter().map(|point| point.position).chain([hash.max()]).collect();
        let spans = Spans::new(ends, owners, hash, pace).await;
        Ring { hash, style, servers: servers.to_vec(), counts, points, spans, collisions }
    }

    /// Which of `servers` have the very points that they have here.
    fn unchanged(&self, servers: &[Server], counts: &[u64]) -> BySeat<bool> {
        let places = BySeat::positions(&mut self.servers.iter().map(|it| it.seat));
        let mut kept = BySeat::default();
        for (server, &count) in servers.iter().zip(counts) {
            let place = usize::from(places[server.seat]);
            kept[server.seat] = (self.servers.get(place)).is_some_and(|old| {
                old.name == server.name && old.tokens == server.tokens && self.counts[place] == count
            });
        }
        kept
    }

    pub fn points(&self) -> &[Point] {
        &self.points
    }

    pub fn tie(&self) -> Tie {
        self.style.tie
    }

    pub fn arcs(&self) -> &Spans {
        &self.spans
    }

    pub fn label(&self, point: &Point) -> String {
        let mut label = String::new();
        if let Some(server) = self.servers.iter().find(|server| server.seat == point.seat) {
            (self.style.label)(server, point.index, &mut label);
        }
        label
    }

    /// The points that a key passes, once round from its hash.
    pub fn walk(&self, hash: u64) -> impl Iterator<Item = &Point> {
        let (behind, ahead) = self.points.split_at(self.spans.find(hash).min(self.points.len()));
        ahead.iter().chain(behind)
    }

    /// The point at which the walk first meets each of the key's `1 + replicas` servers.
    pub fn stops(&self, hash: u64, replicas: usize) -> Vec<Point> {
        let mut wanted = BySeat::default();
        let mut live = 0;
        for (server, _) in self.servers.iter().zip(&self.counts).filter(|(server, count)| !server.down && **count > 0) {
            wanted[server.seat] = true;
            live += 1;
        }
        let owner = self.at(hash);
        let from_owner = self.walk(hash).skip_while(|point| point.seat != owner);
        from_owner
            .filter(|point| std::mem::take(&mut wanted[point.seat]))
            .take(live.min(replicas + 1))
            .copied()
            .collect()
    }
}

/// The `kept` servers' old points and the fresh ones, by position.
async fn merge(old: &[Point], kept: &BySeat<bool>, fresh: &[Point], hash: &Hash, pace: &Pace) -> Vec<Point> {
    let positions: Vec<u64> = fresh.iter().map(|point| point.position).collect();
    let buckets = Buckets::new(&positions, hash.bits, (fresh.len() / 4 + 1).ilog2(), pace).await;
    let order = buckets.into_sorted(&positions, pace).await;
    let mut waiting = order.iter().map(|&index| fresh[index as usize]).peekable();
    let mut points = Vec::with_capacity(old.len() + fresh.len());
    let mut old = old.iter().filter(|point| kept[point.seat]).copied().peekable();
    pace.each("Placing points", points.capacity(), 1, &mut |batch| {
        for _ in batch {
            let next = old.next_if(|point| waiting.peek().is_none_or(|other| point.position <= other.position));
            let Some(point) = next.or_else(|| waiting.next()) else { break };
            points.push(point);
        }
    })
    .await;
    points
}

/// Puts tied points in order, then finds each arc's owner: the server of the next point that is up.
async fn settle(points: &mut [Point], servers: &[Server], style: &Style, pace: &Pace) -> (Vec<Seat>, usize) {
    let (mut ranks, mut up) = (BySeat::filled(0u16), BySeat::filled(false));
    let order = order::sorted(servers.len(), &|a, b| match style.tie {
        Tie::FirstName => servers[a].name.cmp(&servers[b].name),
        Tie::FirstListed => a.cmp(&b),
        Tie::LastListed => b.cmp(&a),
    });
    for (server, rank) in order.iter().map(|&index| &servers[index as usize]).zip(0..) {
        (ranks[server.seat], up[server.seat]) = (rank, !server.down);
    }
    let mut collisions = 0;
    let mut owners = vec![NOBODY; points.len() + 1];
    let mut start = 0;
    pace.each("Placing points", points.len(), 1, &mut |batch| {
        while start < batch.end {
            let position = points[start].position;
            let tied = points[start..].iter().take_while(|point| point.position == position).count();
            let run = &mut points[start..start + tied];
            if tied > 1 {
                let copy = run.to_vec();
                let order = order::sorted(tied, &|a, b| ranks[copy[a].seat].cmp(&ranks[copy[b].seat]));
                run.iter_mut().zip(order).for_each(|(point, from)| *point = copy[from as usize]);
                collisions += run.iter().filter(|point| point.seat != run[0].seat).count();
            }
            let heirs = &run[..if style.drops_ties { 1 } else { tied }];
            owners[start] = heirs.iter().find(|point| up[point.seat]).map_or(NOBODY, |point| point.seat);
            start += tied;
        }
    })
    .await;
    let mut next = owners.iter().copied().find(|&seat| seat != NOBODY).unwrap_or(NOBODY);
    for owner in owners.iter_mut().rev() {
        next = if *owner == NOBODY { next } else { *owner };
        *owner = next;
    }
    (owners, collisions)
}

impl Lookup for Ring {
    fn hash(&self) -> &'static Hash {
        self.hash
    }

    fn cost(&self) -> Cost {
        let steps = libm::log2(self.points.len().max(1) as f64);
        Cost { hashes: 1, steps: (steps, "comparison"), entries: (self.points.len(), "point") }
    }

    #[inline(always)]
    fn at(&self, hash: u64) -> Seat {
        self.spans.at(hash)
    }

    fn copies(&self, key: &[u8], replicas: usize) -> Vec<Seat> {
        self.stops(self.hash.of(key), replicas).iter().map(|point| point.seat).collect()
    }

    fn spans(&self) -> Option<&Spans> {
        Some(&self.spans)
    }
}
