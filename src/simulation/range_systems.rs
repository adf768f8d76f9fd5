//! Ranges that follow the data: splitting for heat or size, and MongoDB's chunks.

use super::layout::{Event, Layout};
use super::line::Line;
use super::range_layout;
use super::state::State;
use super::step::SplitBy;
use super::traffic::Demand;
use crate::error::{Result, fail};
use crate::models::mongodb::{Balancer, Chunk, JUMBO, THRESHOLD};
use crate::models::settings::RANGE_SIZE;
use crate::order;
use crate::pace::Pace;
use crate::placement::ranges::{Axis, Cuts};
use crate::placement::systems::services::{DYNAMODB, MONGODB};
use crate::placement::{Seat, Server};
use crate::words::{bytes, counted, percent, quoted};

/// The most ranges' worth of data that the balancer is run on.
const MOST_RANGES: usize = 20_000;

impl State {
    pub(super) async fn lay_out_ranges(&mut self, event: &Event<'_>, pace: &Pace) -> Result<()> {
        let cuts = if let Layout::Ranges(cuts) = &self.layout { cuts.clone() } else { Cuts::default() };
        let (members, settings) = (self.members(), self.settings.clone());
        if settings.is(&DYNAMODB) && matches!(event, Event::Left { .. }) {
            self.remark = Some("A real DynamoDB table never merges its partitions.".into());
        }
        let by_data = settings.is(&MONGODB) || matches!(event, Event::Joined { by: SplitBy::Heat | SplitBy::Size, .. });
        if !by_data && !settings.orders_keys() {
            self.layout =
                Layout::Ranges(range_layout::after(cuts, event, &members, &Axis::Hash, settings.uses("tokens"))?);
            return Ok(());
        }
        let keys = settings.make_keys(pace).await;
        let column = if settings.orders_keys() { None } else { Some(keys.column(settings.hash(), pace).await) };
        self.held = Some((keys.clone(), column.clone()));
        let (line, demand) =
            (Line::new(&keys, column.as_deref(), pace).await, Demand::new(&keys, &settings, pace).await);
        let key = |rank: usize| line.text(rank);
        let axis = if settings.orders_keys() { Axis::Keys(line.count(), &key) } else { Axis::Hash };
        let cuts = match event {
            _ if settings.is(&MONGODB) => self.balance(cuts, event, (&line, &axis), &demand, pace).await?,
            Event::Joined { seat, beside: Some(beside), by: by @ (SplitBy::Heat | SplitBy::Size) } => {
                let sums = line
                    .sums(&|key| if *by == SplitBy::Heat { demand.share(key) } else { demand.bytes(key) }, pace)
                    .await;
                self.split_evenly(cuts.clone(), (*beside, *seat), &line, &sums)
                    .map_or_else(|| range_layout::after(cuts, event, &members, &axis, false), Ok)?
            }
            _ => range_layout::after(cuts, event, &members, &axis, false)?,
        };
        self.layout = Layout::Ranges(cuts);
        Ok(())
    }

    /// Cuts a range between the two keys where its load is most nearly halved, if it has two.
    fn split_evenly(&mut self, mut cuts: Cuts, (from, to): (Seat, Seat), line: &Line, sums: &[f64]) -> Option<Cuts> {
        let index = cuts.position(from)?;
        let (first, end) =
            (line.rank(&cuts.0[index].0), cuts.0.get(index + 1).map_or(line.count(), |next| line.rank(&next.0)));
        let (load, middle) = (sums[end] - sums[first], sums[first].midpoint(sums[end]));
        let heaviest = (first..end).max_by(|&a, &b| (sums[a + 1] - sums[a]).total_cmp(&(sums[b + 1] - sums[b])))?;
        let share = (sums[heaviest + 1] - sums[heaviest]) / load;
        if share > 0.6 {
            self.remark = Some(
                format!(
                    "One item, {}, is {} of that load, and no split can divide an item.",
                    quoted(line.text(heaviest)),
                    percent(share)
                )
                .into(),
            );
        }
        let rank = (first + 1..end).min_by(|&a, &b| (sums[a] - middle).abs().total_cmp(&(sums[b] - middle).abs()))?;
        cuts.0.insert(index + 1, (line.start(rank), to));
        Some(cuts)
    }

    async fn balance(
        &mut self,
        mut cuts: Cuts,
        event: &Event<'_>,
        (line, axis): (&Line<'_>, &Axis<'_>),
        demand: &Demand,
        pace: &Pace,
    ) -> Result<Cuts> {
        let members = self.members();
        if matches!(event, Event::Began) || cuts.0.is_empty() || members.is_empty() {
            // An empty collection starts as one chunk if it is ranged, and as two a shard if it is hashed.
            let first: Vec<&Server> = if matches!(axis, Axis::Hash) {
                members.iter().flat_map(|it| [it, it]).collect()
            } else {
                members.iter().take(1).collect()
            };
            cuts = Cuts::even(&first, axis);
        }
        let (sums, range_size) =
            (line.sums(&|key| demand.bytes(key), pace).await, self.settings.model.number(&RANGE_SIZE));
        super::limits::check(
            ((sums[line.count()] / range_size) as u64).min(line.count() as u64),
            MOST_RANGES,
            "ranges of data",
        )?;
        let mut ends: Vec<usize> = cuts.0.iter().map(|cut| line.rank(&cut.0)).collect();
        ends.push(line.count());
        let chunks = cuts.0.into_iter().zip(ends.array_windows()).map(|((start, seat), &[first, end])| Chunk {
            start,
            values: first..end,
            seat,
        });
        let balancer = Balancer { sums: &sums, start_of: &|rank| line.start(rank), range_size };
        let shards: Vec<Seat> = members.iter().map(|server| server.seat).collect();
        let (chunks, migrations) = balancer.run(chunks.collect(), &shards, pace).await;
        if let Some(stuck) = chunks.iter().find(|chunk| !shards.contains(&chunk.seat)) {
            let size = bytes(sums[stuck.values.end] - sums[stuck.values.start]);
            fail!(
                "the shard can't be drained: {} is a jumbo chunk of {size}, which can neither split nor move",
                quoted(line.text(stuck.values.start))
            );
        }
        let jumbo = (0..line.count()).filter(|&rank| balancer.is_jumbo(rank));
        let jumbo = jumbo.clone().next().map(|rank| {
            let (count, most) = (counted(jumbo.count() as u64, "jumbo chunk"), bytes(JUMBO * range_size));
            format!(" {count}, such as {}, can't split or move: one value, over {most}.", quoted(line.text(rank)))
        });
        let threshold = bytes(THRESHOLD * range_size);
        let done = if migrations == 0 {
            "moved nothing".into()
        } else {
            format!("made {}", counted(migrations as u64, "migration"))
        };
        self.remark = Some(
            format!("The balancer {done}; it acts when shards differ by {threshold}.{}", jumbo.unwrap_or_default())
                .into(),
        );
        let order = order::sorted(chunks.len(), &|a, b| {
            chunks[a].start.cmp(&chunks[b].start).then(chunks[a].values.end.cmp(&chunks[b].values.end))
        });
        Ok(Cuts(
            order.iter().map(|&index| (chunks[index as usize].start.clone(), chunks[index as usize].seat)).collect(),
        ))
    }
}
