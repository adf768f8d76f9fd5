//! The part of a placement that depends on history: who holds which slots, or where the ranges are cut.

use super::servers::ServerFields;
use super::step::SplitBy;
use crate::models::cluster::Cluster;
use crate::placement::ranges::Cuts;
use crate::placement::{Kept, Seat, Server};
use std::rc::Rc;

/// What a step did to the servers.
pub enum Event<'a> {
    /// There is no earlier layout to build on.
    Began,
    Joined {
        seat: Seat,
        beside: Option<Seat>,
        by: SplitBy,
    },
    Left {
        server: Server,
        position: usize,
        heir: Option<Seat>,
    },
    Updated {
        seat: Seat,
        fields: &'a ServerFields,
        reweighted: bool,
    },
    NodeChanged {
        seat: Seat,
        node: u8,
        down: bool,
    },
    /// The whole list of servers was given anew.
    Replaced,
    Rebalanced {
        use_empty: bool,
        threshold: f64,
    },
    /// One of a cluster's own steps has been carried out.
    ClusterActed,
    Untouched,
}

impl Event<'_> {
    pub fn asks_for_balance(&self) -> bool {
        matches!(
            self,
            Self::Joined { .. }
                | Self::Left { .. }
                | Self::Replaced
                | Self::Rebalanced { .. }
                | Self::Updated { reweighted: true, .. }
        )
    }
}

#[derive(Clone)]
pub enum Layout {
    None,
    Slots(Rc<Cluster>),
    Ranges(Cuts),
}

impl Layout {
    pub fn kept(&self) -> Kept<'_> {
        match self {
            Layout::None => Kept::Nothing,
            Layout::Slots(cluster) => Kept::Slots(&cluster.table),
            Layout::Ranges(cuts) => Kept::Cuts(cuts),
        }
    }

    pub fn cluster(&self) -> Option<&Cluster> {
        if let Layout::Slots(cluster) = self { Some(cluster) } else { None }
    }
}
