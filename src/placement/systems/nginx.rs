//! nginx's `hash` directive, with and without `consistent`.

use super::{Basis, Effect, Preset, System, split_port};
use crate::placement::hash::{CRC32, Hash};
use crate::placement::modulo::Modulo;
use crate::placement::ring::{Style, Tie};
use crate::placement::{Algorithm, Server};
use crc32fast::hash as crc32;
use std::fmt::Write;

/// Each point is the CRC-32 of the host, the port and the point before.
static CHAINED: Style = Style {
    counts: |servers, _| servers.iter().map(|server| (server.weight as u64).saturating_mul(160)).collect(),
    label: |server, index, label| _ = write!(label, "{}, point {index}", server.name),
    position: |point| {
        let (host, port) =
            point.server.name.strip_prefix("unix:").map_or_else(|| split_port(&point.server.name), |path| (path, None));
        crc32(&[host.as_bytes(), &[0], port.unwrap_or("").as_bytes(), &(point.previous as u32).to_le_bytes()].concat())
            .into()
    },
    tie: Tie::FirstListed,
    drops_ties: true,
};

static FIFTEEN_BITS: Hash =
    Hash::new("nginx", "CRC-32 bits 16-30", 15, |key| u64::from(crc32(key) >> 16 & 0x7fff)).unmixed();

const LIKE_CONSISTENT: System = System {
    name: "nginx",
    title: "nginx (consistent)",
    algorithm: Algorithm::Ring,
    hash: &CRC32,
    preset: Preset::Ring(&CHAINED),
    takes: &["weight"],
    basis: Basis::Checked("nginx 1.22.1"),
    effect: Effect::Reroutes,
    rule: "Each backend gets 160 CRC-32 points for each unit of weight, and a request goes to the next point clockwise.",
    assumes: "Names must be spelled as in the configuration. nginx sends an empty key, or one that meets 20 dead backends, round-robin.",
};

pub static CONSISTENT: System = LIKE_CONSISTENT;

pub static PLAIN: System = System {
    name: "nginx-plain",
    title: "nginx (plain hash)",
    algorithm: Algorithm::Modulo,
    hash: &FIFTEEN_BITS,
    preset: Preset::Retrying,
    rule: "Fifteen bits of the key's CRC-32, modulo the total weight, pick a backend from the list.",
    assumes: "nginx sends an empty key, or one that meets 20 dead backends, round-robin.",
    ..LIKE_CONSISTENT
};

pub fn plain(servers: &[Server]) -> Modulo {
    let cells = servers.iter().flat_map(|server| std::iter::repeat_n(server.seat, server.weight as usize)).collect();
    let again = |key: &[u8], retry: u32| FIFTEEN_BITS.of(&[retry.to_string().as_bytes(), key].concat());
    Modulo::over(cells, &FIFTEEN_BITS).retrying(servers, again)
}
