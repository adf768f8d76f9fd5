//! The Rust API beside its peers, in one process. Every ratio is the peer's time over ours.

use shardscope::{Scenario, Simulation};
use std::hint::black_box;
use std::net::SocketAddr;
use std::time::Instant;

/// Nanoseconds a key, over as many laps of `count` keys as make a million lookups.
fn pass(count: usize, lap: impl Fn()) -> f64 {
    let (start, laps) = (Instant::now(), 1_000_000usize.div_ceil(count));
    (0..laps).for_each(|_| lap());
    start.elapsed().as_secs_f64() * 1e9 / (laps * count) as f64
}

/// The peer, `owner` and `owners`, as medians of fifteen passes. They take turns, so that a busy moment slows them all.
fn race<T>(keys: &[String], theirs: impl Fn(&str) -> T, ours: &Simulation) -> String {
    let batch: Vec<&[u8]> = keys.iter().map(String::as_bytes).collect();
    let passes = [0; 15].map(|_| {
        [
            pass(keys.len(), || keys.iter().for_each(|key| _ = black_box(theirs(key)))),
            pass(keys.len(), || keys.iter().for_each(|key| _ = black_box(ours.owner(key)))),
            pass(keys.len(), || _ = black_box(ours.owners(&batch))),
        ]
    });
    let [theirs, each, all] = [0, 1, 2].map(|side| {
        let mut times = passes.map(|turn| turn[side]);
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    });
    format!("{theirs:.1} | {:.1}x | {:.1}x", theirs / each, theirs / all)
}

fn key(shape: &str, index: usize, random: &mut fastrand::Rng) -> String {
    match shape {
        "ids" => format!("{}{}", ["user:", "cart:", "session:", "order:line:"][random.usize(..4)], 10_000 + index * 7),
        "uuids" => format!(
            "{:08x}-{:04x}-{:04x}-{:04x}-{:012x}",
            random.u32(..),
            random.u16(..),
            random.u16(..),
            random.u16(..),
            random.u64(..1 << 48)
        ),
        "urls" => format!("https://shop.example/catalogue/{}/item/{index}?ref={}", index % 977, "x".repeat(index % 24)),
        "japanese" => format!("{}:注文:{index}", ["東京", "大阪", "顧客"][index % 3]),
        _ => format!("{{user:{}}}:{}", index / 4, ["cart", "name", "feed", "auth"][index % 4]),
    }
}

fn main() {
    println!("\n### Rust lookups\n");
    println!(
        "| Keys | Servers | Ring: `hashring` (ns) | `owner` | `owners` | `nginx`: `pingora-ketama` (ns) | `owner` | `owners` |"
    );
    println!("|{}", " --- |".repeat(8));
    let shapes = ["ids", "uuids", "urls", "japanese", "tagged"].map(|shape| (shape, 1_000_000, 100));
    for (shape, count, servers) in shapes.into_iter().chain([("ids", 1_000, 5), ("ids", 10_000_000, 2_000)]) {
        let mut random = fastrand::Rng::with_seed(1);
        let keys: Vec<String> = (0..count).map(|index| key(shape, index, &mut random)).collect();
        let names: Vec<String> = (0..servers).map(|index| format!("10.0.{}.{}:80", index / 256, index % 256)).collect();
        let ours = |fields: &str| {
            Simulation::new(&Scenario::parse(&format!(r#"{{{fields}, "keys": 0, "servers": {names:?}}}"#)).unwrap())
                .unwrap()
        };
        let (ring, nginx) = (ours(r#""vnodes": 160"#), ours(r#""system": "nginx""#));
        let mut their_ring = hashring::HashRing::new();
        their_ring.batch_add((0..servers).flat_map(|server| (0..160).map(move |point| (server, point))).collect());
        let buckets: Vec<_> =
            names.iter().map(|name| pingora_ketama::Bucket::new(name.parse::<SocketAddr>().unwrap(), 1)).collect();
        let their_nginx = pingora_ketama::Continuum::new(&buckets);
        let ring = race(&keys, |key| their_ring.get(&key).copied(), &ring);
        let nginx = race(&keys, |key| their_nginx.node(key.as_bytes()), &nginx);
        println!("| {count} {shape} | {servers} | {ring} | {nginx} |");
    }
}
