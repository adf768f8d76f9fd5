//! Inside a cluster: key, slot, shard and nodes, with requests travelling and one slot migrating.

use crate::models::cluster::{Cluster, Shard, node_name};
use crate::models::migration::Phase;
use crate::models::requests::{Exchange, Kind, Node, keys_of};
use crate::models::settings::CLUSTER_MODE;
use crate::placement::slots::{SLOTS, slot};
use crate::placement::{BySeat, NOBODY, Seat};
use crate::scene::cast::Cast;
use crate::scene::data::Table;
use crate::scene::headline::{Headline, is_routine};
use crate::scene::motion::{handover, phase, scatter};
use crate::scene::shape::{Batches, Dot};
use crate::scene::{Color, Font, Frame, Hover, Path, Pick, Point, Rect, Scene, Shape, Stroke, gauges};
use crate::simulation::Simulation;
use crate::simulation::placed::Placed;
use crate::simulation::step::Action;
use crate::words::{bytes, clipped, counted, grouped, rate, share};

const LINE: f32 = 17.0;

struct Inside<'a> {
    frame: &'a Frame<'a>,
    cluster: &'a Cluster,
    client: Rect,
    strip: Rect,
    floor: Rect,
    columns: usize,
    /// The most nodes in any shard, and the lines of text above them.
    tallest: u8,
    head: f32,
    /// With cluster mode disabled there are no slots to show.
    has_slots: bool,
    slot_counts: BySeat<u16>,
    is_down: bool,
}

/// The writes and reads that one node takes. Reads go where there is room, so replicas take them first.
fn node_load(placed: &Placed, seat: Seat, shard: Shard, node: u8) -> (f64, f64) {
    let (load, replicas) = (placed.load(seat), shard.live_replicas().count() as f64);
    let on_primary = (load.rate() / (replicas + 1.0) - load.writes).max(0.0);
    match () {
        () if !shard.is_up(node) || !shard.serves() => (0.0, 0.0),
        () if node == shard.primary => (load.writes, on_primary),
        () => (0.0, (load.reads - on_primary) / replicas),
    }
}

fn role(shard: Shard, node: u8) -> &'static str {
    match () {
        () if !shard.is_up(node) => "failed",
        () if node == shard.primary => "primary",
        () => "replica",
    }
}

/// Most steps here move no keys, and then the headline is what they do instead.
pub fn headline(simulation: &Simulation, cast: &Cast) -> Headline {
    let (usual, placed, report) = (Headline::new(simulation, cast.star), &simulation.after, simulation.change_report());
    let title = match placed.demand.rate() {
        _ if !is_routine(simulation, &report) => usual.title,
        _ if placed.state.outage().is_some() => "100.0% of requests are refused".into(),
        _ if report.moved > 0 || report.unavailable > 0 => usual.title,
        rate if report.throttled > 0.0 => format!("{} of requests are throttled", share(report.throttled / rate)),
        rate if rate > 0.0 => "Every request is served, and no key moved".into(),
        _ => "Every key is served, and none moved".into(),
    };
    Headline { title, ..usual }
}

pub fn data(simulation: &Simulation, first: usize) -> Option<Table> {
    let placed = &simulation.after;
    let cluster = placed.state.layout.cluster()?;
    let nodes: Vec<Node> =
        placed.members.iter().flat_map(|it| (0..cluster.shards[it.seat].nodes).map(|node| (it.seat, node))).collect();
    Some(Table::page(
        "Nodes",
        &["Node", "Role", "Writes", "Reads", "Shard's data and .rdb"],
        (first, nodes.len()),
        &|index| {
            let (seat, node) = nodes[index];
            let (writes, reads) = node_load(placed, seat, cluster.shards[seat], node);
            vec![
                node_name(placed.name(seat).unwrap_or(""), node),
                role(cluster.shards[seat], node).into(),
                rate(writes),
                rate(reads),
                bytes(placed.load(seat).bytes),
            ]
        },
    ))
}

pub fn draw(scene: &mut Scene, frame: &Frame, mut area: Rect) {
    let placed = &frame.simulation.after;
    let Some(cluster) = placed.state.layout.cluster() else {
        return scene.label(area, "This view needs the slots algorithm.", Font::new(frame.theme.muted()).centred());
    };
    let client = area.cut_top(30.0);
    area.cut_top(cluster.exchange.as_ref().map_or(12.0, |exchange| exchange.hops.len().min(3) as f32 * LINE + 8.0));
    let strip = area.cut_top(14.0);
    area.cut_top((area.height * 0.08).min(30.0));
    let count = placed.members.len().max(1);
    let tallest = placed.members.iter().map(|server| cluster.shards[server.seat].nodes).max().unwrap_or(1);
    let columns = count.min(
        ((area.width / 96.0) as usize)
            .max((count as f32 * area.width / area.height.max(1.0) * 0.8).sqrt().ceil() as usize),
    );
    let head = 26.0 + LINE * if cluster.migration.is_some() { 4.2 } else { 2.4 };
    let floor =
        Rect { height: area.height.min(count.div_ceil(columns) as f32 * (head + 84.0 * f32::from(tallest))), ..area };
    let (has_slots, is_down) = (placed.state.settings.model.flag(&CLUSTER_MODE), placed.state.outage().is_some());
    let inside = Inside {
        frame,
        cluster,
        client,
        strip,
        floor,
        columns,
        tallest,
        head,
        has_slots,
        slot_counts: cluster.table.counts(),
        is_down,
    };
    let first = scene.shapes.len();
    if has_slots {
        inside.strip(scene);
    }
    placed.members.iter().for_each(|server| inside.shard(scene, server.seat));
    inside.migration(scene);
    inside.key(scene);
    match &cluster.exchange {
        Some(exchange) => inside.exchange(scene, exchange),
        None => {
            // Requests fall behind the figures, not over them.
            let texts: Vec<Shape> =
                scene.shapes.extract_if(first.., |shape| matches!(shape, Shape::Text { .. })).collect();
            inside.traffic(scene);
            scene.shapes.extend(texts);
        }
    }
}

impl Inside<'_> {
    fn card(&self, seat: Seat) -> Rect {
        let (place, count) =
            (usize::from(self.frame.simulation.after.position(seat)), self.frame.simulation.after.members.len());
        let cell =
            self.floor.cell((place % self.columns, self.columns), (place / self.columns, count.div_ceil(self.columns)));
        cell.inset((cell.width * 0.03).min(5.0), (cell.height * 0.03).min(3.0))
    }

    /// Whether cards are large enough for text.
    fn is_roomy(&self) -> bool {
        let card = self.frame.simulation.after.members.first().map(|server| self.card(server.seat)).unwrap_or_default();
        card.width >= 80.0 && card.height >= self.head + 15.0 * f32::from(self.tallest)
    }

    fn node(&self, (seat, node): Node) -> Rect {
        let mut card = self.card(seat);
        card = card.inset((card.width * 0.08).min(6.0), (card.height * 0.04).min(4.0));
        card.cut_top(if self.is_roomy() {
            self.head - 4.0
        } else if card.height > 44.0 && card.width > 24.0 {
            22.0
        } else {
            0.0
        });
        let cell = card.cell((0, 1), (node.into(), self.tallest.into()));
        cell.inset(0.0, (cell.height * 0.08).min(2.0))
    }

    fn slot_at(&self, slot: u16) -> Point {
        self.strip.at((f32::from(slot) + 0.5) / SLOTS as f32, 0.5)
    }

    /// All slots in a line, each run tied to its shard.
    fn strip(&self, scene: &mut Scene) {
        let (frame, tones) = (self.frame, self.frame.tones());
        let old = frame.simulation.before.state.layout.cluster().unwrap_or(self.cluster).table.owners();
        let (mut runs, mut ties) = (Batches::default(), Batches::default());
        let tied = self.cluster.table.runs().nth(40).is_none() && self.columns >= frame.simulation.after.members.len();
        for (first, last, seat) in self.cluster.table.runs() {
            let (from, to, was) = (self.slot_at(first).x, self.slot_at(last).x, old[usize::from(first)]);
            let color =
                if was == seat { tones.quiet[seat] } else { tones.lit[was].mix(tones.lit[seat], handover(frame.time)) };
            runs.of(if seat == NOBODY { frame.theme.surface() } else { color })
                .rect(Rect::new(from, self.strip.y, (to - from).max(1.0), self.strip.height), 0.0);
            if tied && seat != NOBODY {
                ties.of(frame.theme.server(seat))
                    .start(Point::new(from.midpoint(to), self.strip.bottom()))
                    .line(self.card(seat).at(0.5, 0.0));
            }
        }
        runs.fill(scene);
        ties.stroke(scene, 1.0);
    }

    fn shard(&self, scene: &mut Scene, seat: Seat) {
        let (frame, theme, placed) = (self.frame, self.frame.theme, &self.frame.simulation.after);
        let (card, shard, load) = (self.card(seat), self.cluster.shards[seat], placed.load(seat));
        scene.rect(
            card,
            (card.width / 8.0).min(8.0),
            if shard.serves() { theme.surface() } else { theme.danger().faded(0.12) },
        );
        let mut inside = card.inset(6.0, 3.0);
        if self.is_roomy() {
            let mut title = inside.cut_top(23.0);
            frame.badge(scene, title.cut_left(frame.cast.badge_width(seat)).centre(), seat, 1.0);
            title.cut_left(6.0);
            let (font, count) = (
                Font::new(if shard.is_lost() { theme.danger() } else { theme.ink }).right(),
                self.slot_counts[seat].into(),
            );
            let wordings = match () {
                () if shard.is_lost() => ["data lost".into(), "lost".into()],
                () if self.has_slots => [counted(count, "slot"), grouped(count)],
                () => ["all keys".into(), "all".into()],
            };
            scene.label(title, font.choose(&[&wordings[0], &wordings[1]], title.width), font);
            let is_snapshot = frame.simulation.change().is_some_and(|(_, step)| {
                matches!(step.action, Action::Cluster(crate::simulation::cluster_steps::ClusterAction::Snapshot))
            });
            let (size, room) = (bytes(load.bytes), gauges::room(placed));
            // Sizes that nobody gave would be invented, so their line goes to the shard's full name.
            let is_sized = placed.demand.is_given() || placed.state.settings.model.large_items().next().is_some();
            let role = frame.cast.role(seat).filter(|role| *role.name != role.tag);
            let words = match room {
                _ if is_snapshot => format!("{}.rdb {size}", frame.cast.tag(seat)),
                Some(room) if inside.width > 130.0 => format!("{size} of {}", bytes(room)),
                None if role.is_some() || !is_sized => {
                    role.map_or("", |it| Font::new(theme.ink).choose(&[&it.name, &it.stem], inside.width)).into()
                }
                _ => size,
            };
            scene.label(
                inside.cut_top(LINE),
                &words,
                if is_snapshot { Font::new(theme.ink).bold() } else { Font::new(theme.muted()) },
            );
            if let Some(room) = room {
                let gauge = inside.cut_top(LINE).inset(0.0, 6.0);
                scene.rect(gauge, 0.0, theme.line());
                gauges::bar(scene, frame, gauge, seat, ((load.bytes / room) as f32, Some(1.0)));
            } else {
                scene.label(
                    inside.cut_top(LINE),
                    &counted(placed.tally.counts[seat].into(), "key"),
                    Font::new(theme.muted()),
                );
            }
        } else if card.height > 48.0 && card.width > 30.0 {
            frame.badge(scene, card.at(0.5, 0.0).plus(0.0, 13.0), seat, 1.0);
        }
        (0..shard.nodes).for_each(|node| self.one_node(scene, (seat, node)));
    }

    fn one_node(&self, scene: &mut Scene, (seat, node): Node) {
        let (frame, theme, placed) = (self.frame, self.frame.theme, &self.frame.simulation.after);
        // A failure shows at once, and the promotion a moment later.
        let was = frame
            .simulation
            .before
            .state
            .layout
            .cluster()
            .map(|it| it.shards[seat])
            .filter(|was| was.nodes > 0 && frame.time < 0.35);
        let (mut shard, mut rect, color) = (self.cluster.shards[seat], self.node((seat, node)), theme.server(seat));
        shard.primary = was.map_or(shard.primary, |was| was.primary.min(shard.nodes - 1));
        let (fill, edge) = match role(shard, node) {
            "failed" => (theme.background, Stroke::dashed(theme.danger(), 1.3)),
            "primary" => (
                color.mix(theme.background, if self.is_roomy() { 0.72 } else { 0.0 }),
                Stroke::solid(color, if self.is_roomy() { 2.0 } else { 0.5 }),
            ),
            _ => (theme.background, Stroke::solid(color, 1.0)),
        };
        scene.path(Path::of_rect(rect, (rect.height / 4.0).min(6.0)), fill, edge);
        let (name, (writes, reads)) =
            (node_name(frame.cast.name(seat), node), node_load(placed, seat, self.cluster.shards[seat], node));
        if frame.pointer_in(rect).is_some() {
            let lines = vec![
                format!("{name}: {}", role(shard, node)),
                format!("writes {}, reads {}", rate(writes), rate(reads)),
            ];
            scene.hover = Some(Hover { lines, pick: Some(Pick::Node { name, is_up: shard.is_up(node) }) });
        }
        if !self.is_roomy() {
            return;
        }
        let serving = placed.demand.rate() > 0.0 && shard.is_up(node) && !self.is_down;
        let busy = serving && rect.height >= 34.0;
        let loads = |show: fn(f64) -> String| match node == shard.primary {
            true => format!("W {} R {}", show(writes), show(reads)),
            false => format!("R {}", show(reads)),
        };
        let (whole, short) = (loads(|rate| grouped(rate as u64)), loads(crate::words::abridged));
        let words = Font::new(theme.ink).choose(&[&whole, &short], rect.width - 12.0);
        let title = if busy { rect.cut_top(rect.height * 0.42) } else { rect }.inset(6.0, 0.0);
        scene.label(title, &node_name(frame.cast.tag(seat), node), Font::new(theme.ink).bold());
        // A short row has no second line, so its figures stand in for its role.
        scene.label(
            title,
            if serving && !busy && title.width > 170.0 { words } else { role(shard, node) },
            Font::new(if shard.is_up(node) { theme.shade(0.8) } else { theme.danger() }).right(),
        );
        if busy {
            let load = placed.load(seat);
            if let Some((each, _)) = load.capacity.limits(0.0) {
                let gauge = rect.cut_bottom(9.0).inset(6.0, 2.5);
                scene.rect(gauge, 0.0, theme.line());
                gauges::bar(scene, frame, gauge, seat, (((writes + reads) / each) as f32, Some(1.0)));
            }
            scene.label(rect.inset(6.0, 0.0), words, Font::new(theme.shade(0.8)));
        }
    }

    /// The slot's keys as dots, on whichever shard holds them.
    fn migration(&self, scene: &mut Scene) {
        let (frame, theme) = (self.frame, self.frame.theme);
        let Some(migration) = self.cluster.migration.filter(|_| self.is_roomy()) else { return };
        let earlier = frame.simulation.before.state.layout.cluster().and_then(|cluster| cluster.migration);
        let count =
            frame.simulation.after.column.as_ref().map_or(0, |column| column.keys_at(migration.slot.into()).count());
        let words = match migration.phase {
            Phase::Importing => ["owns", "IMPORTING"],
            Phase::Migrating => ["MIGRATING", "IMPORTING"],
            Phase::Paused => ["paused", "catching up"],
            _ => ["serving", "copying"],
        };
        let trays = [migration.from, migration.to].map(|seat| Rect {
            y: self.card(seat).y + 26.0 + LINE * 2.0,
            height: LINE * 2.0,
            ..self.card(seat).inset(6.0, 0.0)
        });
        for (tray, word) in trays.iter().zip(words) {
            let (font, with_slot) = (Font::new(theme.ink).bold(), format!("{word} {}", migration.slot));
            scene.label(tray.cell((0, 1), (0, 2)), font.choose(&[&with_slot, word], tray.width), font);
        }
        let shown = count.min((trays[0].width / 11.0) as usize);
        let (mut solid, mut hollow) = (Vec::new(), Vec::new());
        for index in 0..shown {
            let [from, to] = trays.map(|tray| tray.at(0.0, 0.72).plus(5.0 + index as f32 * 11.0, 0.0));
            let rank = index * count / shown;
            let has_crossed = |it: crate::models::migration::Migration| rank < it.crossed || it.phase.is_atomic();
            let start = 0.4 * index as f32 / shown as f32;
            let gone = if earlier.is_some_and(has_crossed) {
                1.0
            } else {
                f32::from(has_crossed(migration)) * phase(frame.time, start, start + 0.4)
            };
            let flying = Dot {
                at: from.towards(to, gone).plus(0.0, -160.0 * gone * (1.0 - gone)),
                color: theme.server(migration.from).mix(theme.server(migration.to), gone),
            };
            let home = Dot { at: from, color: theme.server(migration.from) };
            // An atomic migration copies, so the source keeps its keys to the end.
            let (real, ghost) = if migration.phase.is_atomic() { (home, flying) } else { (flying, home) };
            solid.push(real);
            hollow.push(ghost);
        }
        scene.dots(4.0, true, hollow);
        scene.dots(4.0, false, solid);
    }

    /// The client, and its key's way to a slot and a shard.
    fn key(&self, scene: &mut Scene) {
        let (frame, theme) = (self.frame, self.frame.theme);
        let mut row = self.client;
        let client = row.cut_left(64.0);
        scene.rect(client, 6.0, theme.ink);
        scene.label(client, "Client", Font::new(theme.background).bold().centred());
        let command = self.cluster.exchange.as_ref().map(|exchange| &exchange.command);
        let keys: Vec<&str> = command
            .and_then(|command| keys_of(command).ok())
            .map_or(frame.trace.into_iter().collect(), |keys| keys.iter().map(String::as_str).collect());
        let ways = keys.iter().take(if self.has_slots { 8 } else { 0 }).map(|key| {
            let slot = slot(key.as_bytes());
            frame.mark(scene, self.slot_at(slot), 5.0);
            format!(
                "{} → slot {slot} → {}",
                clipped(key, 28),
                frame.cast.name(self.cluster.table.owners()[usize::from(slot)])
            )
        });
        let words = command
            .map(|command| command[0].to_ascii_uppercase())
            .into_iter()
            .chain(ways)
            .collect::<Vec<_>>()
            .join("  ·  ");
        if self.cluster.client.as_ref().is_some_and(|client| client.table.owners() != self.cluster.table.owners()) {
            let font = Font::new(theme.danger()).right();
            let words = font.choose(&["its slot map is stale", "stale map"], row.width * 0.3);
            scene.label(row.cut_right(font.width(words) + 1.0), words, font);
        }
        scene.label(row.inset(10.0, 0.0), &words, Font::new(theme.ink).mono());
    }

    fn origin(&self) -> Point {
        Point::new(self.client.x + 32.0, self.client.bottom())
    }

    /// Each hop in turn: the request goes out, and its reply comes back and is written down.
    fn exchange(&self, scene: &mut Scene, exchange: &Exchange) {
        let (frame, theme, count) = (self.frame, self.frame.theme, exchange.hops.len());
        for (index, hop) in exchange.hops.iter().enumerate() {
            let progress = frame.time * count as f32 - index as f32;
            let color = match hop.reply.kind {
                Kind::Served => theme.good(),
                Kind::Moved(_) | Kind::Ask(_) => theme.ink,
                Kind::Error | Kind::Silence => theme.danger(),
            };
            let (from, to) = (self.origin(), self.node(hop.node).at(0.5, 0.0));
            // Down past the replies, then across.
            let at = |along: f32| match along {
                ..0.25 => from.towards(Point::new(from.x, self.strip.bottom()), along * 4.0),
                _ => Point::new(from.x, self.strip.bottom()).towards(
                    Point::new(to.x, self.strip.bottom() + 6.0).towards(to, (along - 0.25) / 0.75),
                    (along - 0.25) / 0.75,
                ),
            };
            if progress > 0.0 {
                let way: Vec<Point> =
                    (0..=20u8).map(|step| at(f32::from(step) / 20.0 * phase(progress, 0.0, 0.45))).collect();
                scene.stroke(
                    Path::through(&way),
                    Stroke { color: color.faded(0.8), width: 1.5, dashed: index + 1 < count },
                );
                let head =
                    at(phase(progress, 0.0, 0.45) - if progress < 1.0 { phase(progress, 0.55, 1.0) } else { 0.0 });
                scene.circle(head, 8.5, color, Stroke::solid(theme.background, 1.5));
                scene.text(head, &(index + 1).to_string(), Font::new(theme.background).bold().centred());
            }
            if progress > 0.5 && index + 3 >= count {
                let line = Rect::new(
                    self.client.x + 74.0,
                    self.client.bottom() + (index + count.min(3) - count) as f32 * LINE,
                    self.client.width - 74.0,
                    LINE,
                );
                let asked = format!(
                    "{}. {}{}: ",
                    index + 1,
                    node_name(frame.cast.name(hop.node.0), hop.node.1),
                    if hop.asking { ", after ASKING" } else { "" }
                );
                let (words, font) = (asked + &hop.reply.text.replace('\n', " "), Font::new(color).mono());
                scene.rect(
                    Rect { width: font.width(&words).min(line.width), ..line },
                    3.0,
                    theme.background.faded(0.85),
                );
                scene.label(line, &words, font);
            }
        }
    }

    /// While time runs, writes (solid) fall on primaries, and reads (hollow) on any node.
    fn traffic(&self, scene: &mut Scene) {
        let (frame, placed) = (self.frame, &self.frame.simulation.after);
        let fading = 1.0 - phase(frame.time, 0.85, 1.0);
        let mut dots = [Vec::new(), Vec::new()];
        for server in placed.members.iter().filter(|_| fading > 0.0 && !self.is_down && placed.demand.rate() > 0.0) {
            for node in 0..self.cluster.shards[server.seat].nodes {
                let (writes, reads) = node_load(placed, server.seat, self.cluster.shards[server.seat], node);
                for (dots, (amount, color)) in
                    dots.iter_mut().zip([(writes, frame.theme.ink), (reads, frame.theme.server(server.seat))])
                {
                    for _ in 0..(amount / placed.demand.rate() * 120.0).round() as usize {
                        let (along, to) = (
                            (scatter(dots.len() * 2) + frame.time * 2.5).fract(),
                            self.node((server.seat, node)).at(0.1 + 0.8 * scatter(dots.len() * 2 + 1), 0.1),
                        );
                        let at = self
                            .origin()
                            .towards(Point::new(to.x, self.strip.y), along.sqrt())
                            .towards(to, along * along);
                        dots.push(Dot { at, color: Color::faded(color, fading) });
                    }
                }
            }
        }
        let [writes, reads] = dots;
        scene.dots(2.8, true, reads);
        scene.dots(2.4, false, writes);
    }
}
