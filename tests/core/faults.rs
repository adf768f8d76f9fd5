//! Faults that other implementations have shipped.

use crate::{apply, assert_near, counts, open};
use serde_json::json;
use shardscope::placement::{Rule, slots::slot};
use shardscope::scene::{headline::Headline, notices};

fn says(simulation: &shardscope::Simulation, words: &str) -> bool {
    notices::of(&simulation.after).iter().any(|notice| notice.contains(words))
}

#[test]
fn an_unmixed_hash_skews_rendezvous_and_the_page_says_so() {
    for (hash, expected) in
        [("fnv1a-64", [5000, 2500, 2500]), ("fnv1a-32", [4979, 2505, 2516]), ("crc32", [5000, 2481, 2519])]
    {
        let simulation = open(
            json!({"algorithm": "rendezvous", "hash": hash, "servers": ["node-1", "node-2", "node-3"], "keys": 10_000}),
        );
        assert_eq!(counts(&simulation.report()), expected);
        assert!(says(&simulation, "The hash causes this skew"));
    }
    let fair = open(
        json!({"algorithm": "rendezvous", "hash": "md5", "servers": ["node-1", "node-2", "node-3"], "keys": 10_000}),
    );
    assert_eq!(counts(&fair.report()), [3348, 3360, 3292]);
    assert!(!says(&fair, "skew"));
}

#[test]
fn an_unmixed_hash_skews_a_ring() {
    let simulation = open(json!({"hash": "fnv1a-32", "vnodes": 100, "servers": ["NodeA", "NodeB", "NodeC"]}));
    simulation
        .report()
        .servers
        .iter()
        .zip([0.724, 0.159, 0.117])
        .for_each(|(server, share)| assert_near(server.share.unwrap(), share, 0.0005));
    assert!(says(&simulation, "The hash causes this skew"));
}

#[test]
fn labels_have_a_separator() {
    let simulation = open(json!({"servers": ["n", "n1"], "vnodes": 11}));
    let Rule::Ring(ring) = &simulation.after.rule else { panic!() };
    assert_eq!((ring.points().len(), ring.collisions), (22, 0));
}

#[test]
fn colliding_points_are_not_decided_by_list_order() {
    for servers in [["plumless", "buckeroo"], ["buckeroo", "plumless"]] {
        let simulation = open(json!({"hash": "crc32", "servers": servers, "replicas": 1}));
        assert!((0..100).all(|key| simulation.owner(format!("user:{key}")) == Some("buckeroo")));
        assert!(says(&simulation, "8 ring points collided"));
        assert_eq!(simulation.copies("user:1"), ["buckeroo", "plumless"]);
    }
}

#[test]
fn a_ring_stays_uneven_however_many_keys_it_has() {
    let variance = |ring: usize| {
        let servers: Vec<String> = (0..6).map(|server| format!("{ring}-{server}")).collect();
        let report = open(json!({"servers": servers, "vnodes": 100, "keys": 50_000})).report();
        report.servers.iter().map(|server| (server.keys as f64 * 6.0 / 50_000.0 - 1.0).powi(2)).sum::<f64>() / 6.0
    };
    assert_near(((0..60).map(variance).sum::<f64>() / 60.0).sqrt(), (5.0f64 / 601.0).sqrt(), 0.012);
}

#[test]
fn holding_the_ring_size_fixed_moves_keys_between_old_servers() {
    let mut simulation = open(json!({"servers": 2, "vnodes": 6, "keys": 10_000}));
    apply(&mut simulation, json!({"set": {"servers": 3, "vnodes": 4}}));
    assert!(simulation.moves().any(|change| change.to != Some("C")));
    assert!(Headline::new(&simulation, None).detail.contains("between servers that didn't change"));
}

#[test]
fn slots_follow_braces_and_bytes() {
    for (key, expected) in [
        ("A}B{C", 7939),
        ("a}b{c}", 7365),
        ("{", 4092),
        ("foo{}{bar}", 8363),
        ("\u{1f480}", 9284),
        ("\u{304c}", 460),
        ("\u{304b}\u{3099}", 6261),
        ("", 0),
    ] {
        assert_eq!(slot(key.as_bytes()), expected, "{key}");
    }
}

#[test]
fn owners_are_compared_by_identity_and_not_by_position() {
    let mut simulation = open(json!({"servers": 5, "keys": 5_000}));
    let held = simulation.report().servers[0].keys;
    assert_eq!(apply(&mut simulation, json!({"remove": "A"})).moved, held);
}
