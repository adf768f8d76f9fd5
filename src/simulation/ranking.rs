//! The shard-key lab, run on a scenario's servers and settings.

use super::placed::Placed;
use crate::error::Result;
use crate::models::orders::Rows;
use crate::models::settings::{PLACEMENT, SHARD_KEY};
use crate::models::shard_keys::{self, Trial};
use crate::pace::Pace;
use std::rc::Rc;

/// The candidate keys, best first.
#[derive(Clone, Default)]
pub struct Ranking {
    pub trials: Vec<Trial>,
    pub chosen: usize,
}

impl Ranking {
    /// The generated table has a row for each of the scenario's keys.
    pub async fn new(placed: &Placed, pace: &Pace) -> Result<Ranking> {
        let model = &placed.state.settings.model;
        let rows = model.table.clone().unwrap_or_else(|| Rc::new(Rows::orders(placed.key_count())));
        let key = Some(model.text(&SHARD_KEY)).filter(|key| !key.is_empty()).unwrap_or(&rows.names[0]);
        let further = if model.table.is_some() { vec![key] } else { vec!["user_id+order_id", key] };
        let trials = shard_keys::rank(&rows, &further, placed.members.len(), pace).await?;
        let wanted = (shard_keys::columns_of(key, &rows.names), model.text(&PLACEMENT) == "hashed");
        let chosen =
            trials.iter().position(|trial| (shard_keys::columns_of(&trial.key, &rows.names), trial.hashed) == wanted);
        Ok(Ranking { chosen: chosen.unwrap_or(0), trials })
    }

    pub fn trial(&self) -> Option<&Trial> {
        self.trials.get(self.chosen)
    }
}
