//! Views beyond one algorithm's rule and bins.

pub mod bits;
pub mod cache;
pub mod clients;
pub mod cluster;
pub mod compare;
pub mod heat;
pub mod items;
pub mod network_split;
pub mod shard_keys;
pub mod traffic;

use super::cast::Cast;
use super::charts::Chart;
use super::data::Table;
use super::headline::Headline;
use super::{Frame, Rect, Scene};
use crate::error::Result;
use crate::models::network_split::Outcome;
use crate::pace::Pace;
use crate::simulation::Simulation;
use crate::simulation::look::View;
use crate::simulation::{
    heat::Heat,
    history::{self, Moment},
};

/// Whatever the view on show needs worked out, beyond the simulation itself.
#[derive(Clone, Default)]
pub struct Workings {
    pub view: View,
    pub panels: Vec<compare::Panel>,
    pub hot_keys: Vec<(usize, f64)>,
    pub history: Vec<Moment>,
    pub heat: Heat,
    pub split: Outcome,
}

impl Workings {
    pub async fn new(simulation: &Simulation, earlier: &Workings, pace: &Pace) -> Result<Workings> {
        let look = simulation.scenario().look();
        let mut workings = Workings { view: look.view(), ..Workings::default() };
        match workings.view {
            View::Compare | View::Cache => workings.panels = compare::open(simulation, &earlier.panels, pace).await?,
            View::Traffic => {
                workings.hot_keys = simulation.after.hot_keys(traffic::MOST_HOT_KEYS, pace).await;
                workings.history = history::moments(simulation, &earlier.history, pace).await;
            }
            View::Heat => workings.heat = Heat::new(&simulation.after, look.quantity(), pace).await,
            View::ShardKeys => _ = simulation.rank_shard_keys(pace).await.as_ref().map_err(Clone::clone)?,
            View::NetworkSplit => workings.split = simulation.after.network_split(),
            _ => {}
        }
        Ok(workings)
    }

    pub fn headline(&self, simulation: &Simulation, cast: &Cast) -> Headline {
        match self.view {
            _ if !crate::FULL => Headline::new(simulation, cast.star),
            View::Compare => compare::headline(&self.panels),
            View::Bits => bits::headline(simulation),
            View::Cache => cache::headline(&self.panels),
            View::Clients => clients::headline(simulation),
            View::Cluster => cluster::headline(simulation, cast),
            View::Traffic => traffic::headline(simulation),
            View::ShardKeys => shard_keys::headline(simulation),
            View::Items => items::headline(simulation),
            View::NetworkSplit => network_split::headline(simulation, self.split),
            _ => Headline::new(simulation, cast.star),
        }
    }

    /// Draws the view's one picture. Views of several pictures, or none, draw nothing here.
    pub fn draw(&self, scene: &mut Scene, frame: &Frame, area: Rect) {
        match self.view {
            View::Bits => bits::draw(scene, frame, area),
            View::Clients => clients::draw(scene, frame, area),
            View::Cluster => cluster::draw(scene, frame, area),
            View::Traffic => traffic::draw(scene, frame, area, &self.hot_keys),
            View::Heat => heat::draw(scene, frame, area, &self.heat),
            View::ShardKeys => shard_keys::draw(scene, frame, area),
            View::Items => items::draw(scene, frame, area),
            View::NetworkSplit => network_split::draw(scene, frame, area, self.split),
            _ => {}
        }
    }

    /// The chart that stands beside the view's pictures, if it has one.
    pub fn chart(&self) -> Option<Chart> {
        match self.view {
            View::Cache => Some(cache::chart(&self.panels)),
            View::Traffic => Some(traffic::chart(&self.history)),
            _ => None,
        }
    }

    /// The data behind the view's own pictures, from a given row.
    pub fn tables(&self, frame: &Frame, first: usize) -> Vec<Table> {
        let simulation = frame.simulation;
        let panels = self
            .panels
            .iter()
            .map(|panel| Table { title: panel.title.clone(), ..super::data::servers(&panel.simulation, first) });
        let own = match self.view {
            View::Bits => Some(bits::data(frame)),
            View::Cluster => cluster::data(simulation, first),
            View::Heat => Some(heat::data(frame, &self.heat, first)),
            View::ShardKeys => Some(shard_keys::data(simulation, first)),
            View::Items => Some(items::data(simulation)),
            View::NetworkSplit => Some(network_split::data(simulation, self.split)),
            _ => None,
        };
        let loads = (simulation.after.demand.rate() > 0.0 || frame.quantity != Default::default())
            .then(|| traffic::data(simulation, first));
        panels.chain(own).chain(loads).chain(self.chart().map(|chart| chart.table())).collect()
    }
}
