//! Two CRC-32 rings from Go. They differ only in their labels, which is enough to make them disagree.

use super::{Basis, Effect, Preset, System};
use crate::placement::Algorithm;
use crate::placement::hash::CRC32;
use crate::placement::ring::{self, Style, Tie};
use std::fmt::Write;

static NAME_FIRST: Style = Style { tie: Tie::LastListed, ..ring::PLAIN };

static NUMBER_FIRST: Style =
    Style { label: |server, index, label| _ = write!(label, "{index}{}", server.name), ..NAME_FIRST };

pub static CRC32_RING: System = System {
    name: "crc32-ring",
    title: "The common CRC-32 ring",
    preset: Preset::Ring(&NAME_FIRST),
    basis: Basis::Checked("the widely copied Go ring"),
    rule: "Point i of a server is the CRC-32 of name#i, and a key goes to the next point clockwise.",
    ..LIKE_GROUPCACHE
};

pub static GROUPCACHE: System = LIKE_GROUPCACHE;

const LIKE_GROUPCACHE: System = System {
    name: "groupcache",
    title: "groupcache",
    algorithm: Algorithm::Ring,
    hash: &CRC32,
    preset: Preset::Ring(&NUMBER_FIRST),
    takes: &["vnodes"],
    basis: Basis::Checked("groupcache's consistenthash"),
    effect: Effect::Misses,
    rule: "Point i of a peer is the CRC-32 of i followed by its name, and a key goes to the next point clockwise.",
    assumes: "Set virtual nodes to what your program uses.",
};
