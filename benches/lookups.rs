//! The Rust API beside its peers, in one process. Every ratio is the peer's time over ours.

use shardscope::{Scenario, Simulation};
use std::hint::black_box;
use std::net::SocketAddr;
use std::time::Instant;

/// Nanoseconds a key, for one pass of at least a million lookups.
fn pass<T>(keys: &[String], lookup: &impl Fn(&str) -> T) -> f64 {
    let (start, laps) = (Instant::now(), 1_000_000usize.div_ceil(keys.len()));
    (0..laps).for_each(|_| keys.iter().for_each(|key| _ = black_box(lookup(key))));
    start.elapsed().as_secs_f64() * 1e9 / (laps * keys.len()) as f64
}

/// The medians of fifteen passes each. The two sides take turns, so that a busy moment slows both.
fn race<A, B>(keys: &[String], theirs: impl Fn(&str) -> A, ours: impl Fn(&str) -> B) -> String {
    let passes = [0; 15].map(|_| [pass(keys, &theirs), pass(keys, &ours)]);
    let [theirs, ours] = [0, 1].map(|side| {
        let mut times = passes.map(|pair| pair[side]);
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    });
    format!("{theirs:.1} / {ours:.1} = {:.1}x", theirs / ours)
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
    println!("\n### Rust lookups: nanoseconds a key, the peer's and ours\n");
    println!("| Keys | Servers | Ring: `hashring` | `nginx`: `pingora-ketama` |\n| --- | --- | --- | --- |");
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
        let ring = race(&keys, |key| their_ring.get(&key).copied(), |key| ring.owner(key));
        let nginx = race(&keys, |key| their_nginx.node(key.as_bytes()), |key| nginx.owner(key));
        println!("| {count} {shape} | {servers} | {ring} | {nginx} |");
    }
}
