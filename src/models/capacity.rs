//! How many requests a second one server takes before it throttles. These are steady rates, without burst credit.

use super::{KIB, MIB};

pub const DYNAMODB_ITEM_BYTES: f64 = 400.0 * KIB;
/// A partition splits near this size.
pub const DYNAMODB_PARTITION_BYTES: f64 = 10.0 * KIB * MIB;
pub const KINESIS_RECORD_BYTES: f64 = 10.0 * MIB;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Capacity {
    Unlimited,
    /// So many requests of either kind for each node. Only the primary takes writes, and any node takes reads.
    Nodes {
        each: f64,
        nodes: f64,
    },
    /// Writes and reads are counted apart.
    Apart {
        writes: f64,
        reads: f64,
    },
}

fn dynamodb_write_units(bytes: f64) -> f64 {
    (bytes / KIB).ceil().max(1.0)
}

pub fn dynamodb_read_units(bytes: f64, consistent: bool) -> f64 {
    (bytes / (4.0 * KIB)).ceil().max(1.0) * if consistent { 1.0 } else { 0.5 }
}

impl Capacity {
    /// 1,000 write units and 3,000 read units.
    pub fn dynamodb(item_bytes: f64, consistent: bool) -> Capacity {
        Capacity::Apart {
            writes: 1_000.0 / dynamodb_write_units(item_bytes),
            reads: 3_000.0 / dynamodb_read_units(item_bytes, consistent),
        }
    }

    /// 1,000 records or 1 MiB in, and 2 MiB out. A read stands for one record.
    pub fn kinesis(record_bytes: f64) -> Capacity {
        Capacity::Apart { writes: (MIB / record_bytes.max(1.0)).min(1_000.0), reads: 2.0 * MIB / record_bytes.max(1.0) }
    }

    /// The most writes, and the most reads beside so many writes.
    pub fn limits(self, writes: f64) -> Option<(f64, f64)> {
        match self {
            Capacity::Unlimited => None,
            Capacity::Nodes { each, nodes } => Some((each, each * nodes - writes.min(each))),
            Capacity::Apart { writes, reads } => Some((writes, reads)),
        }
    }

    pub fn throttled(self, writes: f64, reads: f64) -> f64 {
        // The margin keeps a load that is exactly at the limit on paper from throttling by a rounding.
        let excess = |asked: f64, most: f64| if asked > most * (1.0 + 1e-12) { asked - most } else { 0.0 };
        self.limits(writes)
            .map_or(0.0, |(most_writes, most_reads)| excess(writes, most_writes) + excess(reads, most_reads))
    }

    /// The load as a fraction of the limit that it is nearest to.
    pub fn usage(self, writes: f64, reads: f64) -> Option<f64> {
        match self {
            Capacity::Unlimited => None,
            // A server of weight 0 has no capacity, but is not hot until it is asked for something.
            Capacity::Nodes { .. } if writes + reads == 0.0 => Some(0.0),
            Capacity::Nodes { each, nodes } => Some((writes / each).max((writes + reads) / (each * nodes)).min(1e6)),
            Capacity::Apart { writes: most_writes, reads: most_reads } => {
                Some((writes / most_writes).max(reads / most_reads))
            }
        }
    }
}
