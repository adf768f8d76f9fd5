//! The stated limits. Past one, input is refused before anything is allocated for it.

use crate::error::{Result, fail};
use crate::words::grouped;

pub const KEYS: usize = 10_000_000;
pub const KEY_BYTES: usize = 512 << 20;
pub const SERVERS: usize = 2_000;
pub const POINTS: usize = 4_000_000;
/// Keys times servers, under rendezvous.
pub const SCORES: usize = 2_000_000_000;
/// The mean length of a key times servers, under rendezvous. One key is placed without a pause.
pub const SCORED_BYTES: usize = 4_000_000;
pub const STEPS: usize = 1_000;
pub const NAME_BYTES: usize = 255;
pub const TABLE_SIZE: usize = 1_000_003;
pub const PANELS: usize = 4;
/// Keys times (servers + 20), past which the lean build, compiled for size, hands over to the full one.
pub const LEAN_WORK: u64 = 600_000;
/// The longest URL fragment that is written.
pub const LINK: usize = 32_000;

/// `what` is plural, as in "that makes 2,001 servers".
pub fn check(count: u64, limit: usize, what: &str) -> Result<()> {
    if count > limit as u64 {
        fail!("that makes {} {what}, past the limit of {}", grouped(count), grouped(limit as u64));
    }
    Ok(())
}

pub fn check_key_bytes(bytes: u64) -> Result<()> {
    if bytes > KEY_BYTES as u64 {
        fail!("the keys take {} bytes, past the limit of 512 MiB", grouped(bytes));
    }
    Ok(())
}
