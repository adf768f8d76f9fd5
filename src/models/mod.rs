//! Small, deterministic models of what systems do beyond placing keys. They know nothing of scenarios or steps.

pub mod capacity;
pub mod cluster;
pub mod elasticache;
pub mod items;
pub mod migration;
pub mod mongodb;
pub mod network_split;
pub mod orders;
pub mod requests;
pub mod settings;
pub mod shard_keys;

const KIB: f64 = 1_024.0;
const MIB: f64 = KIB * KIB;
