//! Each algorithm's laws, over seeded random histories.

use crate::{apply, assert_near, counts, open, try_apply};
use fastrand::Rng;
use serde_json::{Value, json};
use shardscope::placement::slots::SlotSet;
use shardscope::placement::{Algorithm, Hash, hash, systems};
use shardscope::{Report, Simulation};

const KEYS: usize = 400;

fn keys() -> impl Iterator<Item = String> {
    (0..KEYS).map(|key| format!("user:{key}"))
}

fn weight(random: &mut Rng) -> f64 {
    *random.choice(&[1.0, 1.0, 1.0, 2.0, 3.0, 0.5, 0.0]).unwrap()
}

fn servers(random: &mut Rng) -> Vec<Value> {
    (0..random.usize(1..8)).map(|index| json!({"name": format!("s{index}{}", "x".repeat(random.usize(0..20))), "weight": weight(random).max(0.5)})).collect()
}

/// A step that is nearly always valid after `report`.
pub fn step(random: &mut Rng, report: &Report) -> Value {
    let fresh = format!("n{}", random.u32(..));
    let Some(name) = random.choice(&report.servers).map(|server| &server.name) else { return json!({"add": fresh}) };
    match random.u8(..12) {
        0..3 => json!({"add": {"name": fresh, "weight": weight(random)}}),
        3..5 => json!({"remove": name}),
        5 => json!({"update": {"name": name, "weight": weight(random)}}),
        6..8 => json!({"update": {"name": name, "down": random.bool()}}),
        8 => json!({"split": {"from": name, "to": fresh, "by": random.choice(["width", "heat", "size"])}}),
        9 => json!({"set": {"vnodes": random.u8(1..40), "replicas": random.u8(..3)}}),
        10 => json!({"set": {"hash": random.choice(hash::GENERAL).unwrap().name}}),
        _ => json!({"rebalance": {"useEmpty": random.bool()}}),
    }
}

fn owners(simulation: &Simulation) -> Vec<Option<String>> {
    keys().map(|key| simulation.owner(key).map(String::from)).collect()
}

/// Every algorithm and system.
fn setups() -> impl Iterator<Item = Value> {
    let plain = Algorithm::ALL.into_iter().map(|algorithm| json!({"algorithm": algorithm.name(), "tableSize": 251}));
    let unhashed = [
        json!({"algorithm": "ranges", "hash": "none"}),
        json!({"system": "mongodb", "hash": "none", "traffic": {"itemBytes": 9e6}}),
    ];
    plain.chain(unhashed).chain(systems::ALL.map(|system| json!({"system": system.name})))
}

#[test]
fn a_step_gives_exactly_what_placing_every_key_afresh_gives() {
    for (mut scenario, seed) in setups().flat_map(|setup| (0..4).map(move |seed| (setup.clone(), seed))) {
        let mut random = Rng::with_seed(seed);
        scenario["keys"] = KEYS.into();
        let mut simulation = open(scenario.clone());
        for _ in 0..20 {
            let (before, earlier) = (owners(&simulation), simulation.report());
            let step = step(&mut random, &earlier);
            let Ok(report) = try_apply(&mut simulation, step.clone()) else {
                assert_eq!(
                    (owners(&simulation), simulation.report()),
                    (before, earlier),
                    "a refused step changes nothing"
                );
                continue;
            };
            let (after, context) = (owners(&simulation), format!("{scenario}, seed {seed}, {step}"));
            let moved: Vec<_> = keys().zip(before.iter().zip(&after)).filter(|(_, (from, to))| from != to).collect();
            let listed: Vec<_> = simulation.moves().map(|it| (it.key, it.from, it.to)).collect();
            assert_eq!(
                listed,
                moved.iter().map(|(key, (from, to))| (&**key, from.as_deref(), to.as_deref())).collect::<Vec<_>>(),
                "{context}"
            );
            assert_eq!(report.moved, moved.len(), "{context}");
            let held = report
                .servers
                .iter()
                .map(|server| after.iter().filter(|owner| owner.as_ref() == Some(&server.name)).count());
            assert_eq!(counts(&report), held.collect::<Vec<_>>(), "{context}");
            assert!(
                report.lost <= report.unavailable
                    && after.iter().filter(|owner| owner.is_none()).count() <= report.unavailable,
                "{context}"
            );
            assert_eq!(Simulation::new(simulation.scenario()).unwrap().report(), report, "{context}");
        }
    }
}

/// The rules as a learner would apply them by hand: an oracle with no tables and no shortcuts.
fn by_hand(algorithm: &str, hash: &Hash, servers: &[Value], key: &str) -> Vec<String> {
    let (name, weight) =
        (|it: &Value| it["name"].as_str().unwrap().to_owned(), |it: &Value| it["weight"].as_f64().unwrap());
    let of = |text: String| hash.of(text.as_bytes());
    let mut ranked: Vec<(f64, u64, String)> = match algorithm {
        "modulo" => return vec![name(&servers[(of(key.into()) % servers.len() as u64) as usize])],
        "ring" => {
            let distance = |it: &Value| {
                (0..(8.0 * weight(it)).round() as u32)
                    .map(|point| of(format!("{}#{point}", name(it))).wrapping_sub(of(key.into())))
                    .min()
            };
            servers.iter().map(|it| (0.0, distance(it).unwrap(), name(it))).collect()
        }
        _ => {
            let score = |it: &Value| of(format!("{key}:{}", name(it)));
            servers
                .iter()
                .map(|it| {
                    (weight(it) / ((score(it) as f64 + 0.5) / 2f64.powi(hash.bits as i32)).ln(), !score(it), name(it))
                })
                .collect()
        }
    };
    ranked.sort_by(|a, b| a.partial_cmp(b).unwrap());
    ranked.into_iter().take(3).map(|it| it.2).collect()
}

#[test]
fn owners_and_copies_follow_the_documented_rules() {
    let mut random = Rng::with_seed(1);
    for (algorithm, hash) in
        ["modulo", "ring", "rendezvous"].into_iter().flat_map(|algorithm| hash::GENERAL.map(|hash| (algorithm, hash)))
    {
        let servers = servers(&mut random);
        let simulation = open(json!({"algorithm": algorithm, "hash": hash.name, "servers": servers, "replicas": 2}));
        for key in (0..150).map(|length| (0..length % 50).map(|_| random.alphanumeric()).collect::<String>()) {
            let expected = by_hand(algorithm, hash, &servers, &key);
            assert_eq!(
                (simulation.owner(&key), simulation.copies(&key)),
                (Some(&*expected[0]), expected.clone()),
                "{algorithm} {}",
                hash.name
            );
        }
    }
}

#[test]
fn consistent_algorithms_move_keys_only_to_or_from_the_server_that_changed() {
    for (algorithm, seed) in
        ["ring", "rendezvous"].into_iter().flat_map(|algorithm| (0..30).map(move |seed| (algorithm, seed)))
    {
        let mut random = Rng::with_seed(seed);
        let mut simulation = open(json!({"algorithm": algorithm, "servers": servers(&mut random), "keys": KEYS}));
        let before = owners(&simulation);
        for step in [
            json!({"add": {"name": "new", "weight": weight(&mut random)}}),
            json!({"update": {"name": "new", "weight": 2.5}}),
            json!({"update": {"name": "new", "down": true}}),
            json!({"update": {"name": "new", "down": false}}),
            json!({"remove": "new"}),
        ] {
            apply(&mut simulation, step);
            assert!(simulation.moves().all(|it| it.from == Some("new") || it.to == Some("new")));
        }
        assert_eq!(owners(&simulation), before, "removing a server undoes adding it");
    }
}

#[test]
fn list_order_never_matters_to_a_ring_rendezvous_or_maglev() {
    let mut random = Rng::with_seed(2);
    for algorithm in ["ring", "rendezvous", "maglev"].repeat(10) {
        let mut servers = servers(&mut random);
        let mut simulation =
            open(json!({"algorithm": algorithm, "hash": "crc32", "tableSize": 251, "servers": servers}));
        random.shuffle(&mut servers);
        assert_eq!(apply(&mut simulation, json!({"set": {"servers": servers}})).moved, 0);
    }
}

#[test]
fn a_failed_server_hands_each_key_to_its_first_replica() {
    for algorithm in ["ring", "rendezvous"] {
        let mut simulation = open(json!({"algorithm": algorithm, "servers": 6, "replicas": 1}));
        let before = simulation.clone();
        assert_eq!(
            apply(&mut simulation, json!({"update": {"name": "B", "down": true}})).moved,
            before.report().servers[1].keys
        );
        assert!(simulation.moves().all(|it| it.to == Some(&before.copies(it.key)[1])));
    }
    for algorithm in ["modulo", "jump", "ranges"] {
        let report = apply(&mut open(json!({"algorithm": algorithm})), json!({"update": {"name": "B", "down": true}}));
        assert_eq!((report.moved, report.unavailable, report.lost), (0, report.servers[1].keys, 0));
    }
}

#[test]
fn jump_moves_keys_only_to_a_new_last_server_but_not_when_a_middle_one_leaves() {
    let mut simulation = open(json!({"algorithm": "jump", "servers": 9}));
    apply(&mut simulation, json!({"add": "new"}));
    assert!(simulation.moves().all(|it| it.to == Some("new")));
    apply(&mut simulation, json!({"remove": "C"}));
    assert!(simulation.moves().any(|it| it.from != Some("C")));
}

#[test]
fn slots_end_within_one_of_every_share_by_the_fewest_moves() {
    let held = |report: &Report, name: &str| -> Vec<usize> {
        report
            .servers
            .iter()
            .filter(|it| it.name == name)
            .flat_map(|it| SlotSet::parse(it.slots.as_ref().unwrap()).unwrap().slots().collect::<Vec<_>>())
            .collect()
    };
    for seed in 0..25 {
        let mut random = Rng::with_seed(seed);
        let mut simulation = open(json!({"algorithm": "slots", "keys": 0, "servers": servers(&mut random)}));
        for turn in 0..6 {
            let before = simulation.report();
            let step = if turn % 3 == 2 {
                json!({"remove": before.servers[1].name})
            } else {
                json!({"add": {"name": format!("n{turn}"), "weight": random.f64() * 3.0 + 0.1}})
            };
            let after = apply(&mut simulation, step);
            let total: f64 = simulation.after.members.iter().map(|server| server.weight).sum();
            let (mut kept, mut most_kept, mut floors, mut roundable) = (0, 0, 0, 0);
            for server in &simulation.after.members {
                let (share, old, new) =
                    (server.weight / total * 16_384.0, held(&before, &server.name), held(&after, &server.name));
                assert!((new.len() as f64 - share).abs() < 1.0);
                kept += new.iter().filter(|slot| old.binary_search(slot).is_ok()).count();
                (most_kept, floors) = (most_kept + old.len().min(share as usize), floors + share as usize);
                roundable += usize::from(old.len() > share as usize && share.fract() > 1e-9);
            }
            assert_eq!(kept, most_kept + roundable.min(16_384 - floors), "seed {seed}");
            assert_near(after.servers.iter().map(|server| server.share.unwrap()).sum(), 1.0, 0.0);
        }
    }
}

#[test]
fn a_range_splits_in_half_and_merges_back() {
    for hash in ["xxh3", "none"] {
        let mut simulation = open(json!({"algorithm": "ranges", "hash": hash, "keys": 20_000}));
        let before = simulation.report();
        let split = apply(&mut simulation, json!({"split": {"from": "B", "to": "E"}}));
        assert!(simulation.moves().all(|it| (it.from, it.to) == (Some("B"), Some("E"))));
        assert_near(split.moved as f64, 2_500.0, 150.0);
        assert!(try_apply(&mut simulation, json!({"merge": {"from": "E", "to": "A"}})).is_err());
        assert_eq!(apply(&mut simulation, json!({"merge": {"from": "E", "to": "B"}})).servers, before.servers);
    }
    let ordered = open(json!({"algorithm": "ranges", "hash": "none", "servers": 2, "keys": ["d", "a", "c", "b"]}));
    assert_eq!(["", "b", "bz", "c", "z"].map(|key| ordered.owner(key).unwrap()), ["A", "A", "A", "B", "B"]);
}
