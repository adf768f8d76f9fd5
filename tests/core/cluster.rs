//! A cluster of shards. The expected replies were observed on Valkey 9.1.0.

use crate::{apply, assert_refused, counts, laws, open, try_apply, try_open};
use serde_json::json;
use shardscope::Simulation;
use shardscope::placement::{NOBODY, slots::SlotSet};

const DOWN: &str = "CLUSTERDOWN The cluster is down";
const TRY_AGAIN: &str = "TRYAGAIN Multiple keys request during rehashing of slot";

fn ask(simulation: &mut Simulation, node: &str, command: &str) -> String {
    simulation.request(node, &command.split(' ').map(String::from).collect::<Vec<_>>()).unwrap()
}

#[test]
fn nodes_redirect_in_the_servers_own_words() {
    let cluster = &mut open(json!({"system": "valkey", "servers": 3, "replicas": 1}));
    for (node, command, reply) in [
        ("A", "GET foo", "MOVED 12182 C"),
        ("C", "GET foo", "(nil)"),
        ("C", "set foo 1", "OK"),
        ("C", "MGET foo {foo}x", "1) 1\n2) (nil)"),
        ("A", "MGET bar hello", "CROSSSLOT Keys in request don't hash to the same slot"),
        ("C/1", "GET foo", "MOVED 12182 C"),
        ("C/1", "READONLY", "OK"),
        ("C/1", "GET foo", "1"),
        ("C/1", "SET foo 2", "MOVED 12182 C"),
        ("A", "GET", "ERR wrong number of arguments for 'get' command"),
    ] {
        assert_eq!(ask(cluster, node, command), reply, "{command} to {node}");
    }
    assert_refused(cluster.request("A/2", &["GET".into(), "foo".into()]), "no node \"A/2\"");
    assert_refused(open(json!({})).request("A", &[]), "slots");
}

#[test]
fn requests_are_served_all_through_a_classic_migration() {
    let cluster = &mut open(json!({"system": "valkey", "servers": 3, "keys": ["{foo}1", "{foo}2"]}));
    assert_eq!(
        apply(cluster, json!({"migrate": {"slot": 12182, "to": "A", "phase": "migrating", "keys": 1}})).moved,
        0
    );
    for (node, command, reply) in [
        ("C", "GET {foo}2", "value of {foo}2"),
        ("C", "GET {foo}1", "ASK 12182 A"),
        ("C", "SET {foo}new x", "ASK 12182 A"),
        ("C", "MGET {foo}2 {foo}nowhere", TRY_AGAIN),
        ("B", "GET {foo}1", "MOVED 12182 C"),
        ("A", "ASKING", "OK"),
        ("A", "GET {foo}1", "value of {foo}1"),
        ("A", "GET {foo}1", "MOVED 12182 C"),
        ("A", "ASKING", "OK"),
        ("A", "MGET {foo}1 {foo}2", TRY_AGAIN),
    ] {
        assert_eq!(ask(cluster, node, command), reply, "{command} to {node}");
    }
    assert_refused(try_apply(cluster, json!({"add": "D"})), "in the middle of a migration");
    assert_eq!(apply(cluster, json!({"migrate": {"slot": 12182, "to": "A", "phase": "done"}})).moved, 2);
    assert_eq!(
        [ask(cluster, "C", "GET {foo}2"), ask(cluster, "A", "GET {foo}2")],
        ["MOVED 12182 A", "value of {foo}2"]
    );
}

#[test]
fn an_atomic_migration_never_answers_ask() {
    let cluster = &mut open(json!({"system": "valkey", "servers": 3}));
    for phase in ["snapshot", "streaming", "paused"] {
        apply(cluster, json!({"migrate": {"slot": 12182, "to": "A", "phase": phase}}));
        assert_eq!([ask(cluster, "C", "GET foo"), ask(cluster, "A", "GET foo")], ["(nil)", "MOVED 12182 C"]);
    }
}

#[test]
fn the_client_learns_from_moved_and_not_from_ask() {
    let hops = |cluster: &mut Simulation| {
        apply(cluster, json!({"request": {"command": ["GET", "foo"]}}));
        cluster
            .after
            .state
            .layout
            .cluster()
            .unwrap()
            .exchange
            .as_ref()
            .unwrap()
            .hops
            .iter()
            .map(|hop| hop.reply.text.clone())
            .collect::<Vec<_>>()
    };
    let cluster = &mut open(
        json!({"system": "valkey", "servers": 3, "steps": [{"migrate": {"slot": 12182, "to": "A", "phase": "migrating"}}]}),
    );
    assert_eq!([hops(cluster), hops(cluster)], [["ASK 12182 A", "(nil)"], ["ASK 12182 A", "(nil)"]]);
    apply(cluster, json!({"migrate": {"slot": 12182, "to": "A", "phase": "done"}}));
    assert_eq!([hops(cluster), hops(cluster)], [vec!["MOVED 12182 A", "(nil)"], vec!["(nil)"]]);
}

#[test]
fn a_replica_is_promoted_and_no_slot_moves() {
    let cluster = &mut open(json!({"system": "valkey", "servers": 3, "replicas": 1}));
    let (before, fail) = (cluster.report(), json!({"update": {"name": "C", "down": true}}));
    assert_eq!(cluster.copies("foo"), ["C", "C/1"]);
    assert_eq!(apply(cluster, fail.clone()), before);
    assert_eq!((cluster.copies("foo"), ask(cluster, "A", "GET foo")), (vec!["C/1".into()], "MOVED 12182 C/1".into()));
    let report = apply(cluster, fail);
    assert_eq!(
        (report.moved, report.lost, report.unavailable, &report.servers),
        (0, before.servers[2].keys, before.servers[2].keys, &before.servers)
    );
}

#[test]
fn full_coverage_decides_whether_one_lost_shard_stops_the_rest() {
    for (system, model, reply) in [
        ("valkey", json!({}), DOWN),
        ("valkey", json!({"requireFullCoverage": false}), "(nil)"),
        ("elasticache", json!({}), "(nil)"),
    ] {
        let cluster = &mut open(json!({"system": system, "servers": 3, "model": model, "steps": [{"fail": "C"}]}));
        assert_eq!(ask(cluster, "A", "GET bar"), reply);
        assert_eq!(ask(cluster, "A", "GET foo"), if reply == DOWN { DOWN } else { "MOVED 12182 C" });
    }
    let gaps = &mut open(json!({"system": "valkey", "servers": [{"name": "A", "slots": "0-99"}]}));
    assert_eq!(ask(gaps, "A", "GET foo"), "CLUSTERDOWN Hash slot not served");
}

#[test]
fn without_a_majority_nobody_is_promoted_until_a_takeover() {
    let cluster =
        &mut open(json!({"system": "valkey", "servers": 3, "replicas": 1, "model": {"requireFullCoverage": false}}));
    let report = apply(cluster, json!({"fail": ["B", "C"]}));
    assert_eq!((report.unavailable, report.lost), (600 - report.servers[0].keys, 0));
    assert_eq!(ask(cluster, "A", "GET bar"), DOWN);
    assert_eq!(apply(cluster, json!({"takeover": "B/1"})).unavailable, 0);
    assert_eq!(ask(cluster, "A", "GET foo"), "MOVED 12182 C/1");
}

#[test]
fn a_lost_shard_comes_back_empty() {
    let cluster = &mut open(
        json!({"algorithm": "slots", "servers": 3, "keys": ["foo", "bar"], "steps": [{"fail": "C"}, {"update": {"name": "C", "down": false}}]}),
    );
    assert_eq!([ask(cluster, "C", "GET foo"), ask(cluster, "A", "GET bar")], ["(nil)", "value of bar"]);
}

#[test]
fn with_cluster_mode_disabled_there_is_one_shard() {
    let cluster =
        &mut open(json!({"system": "elasticache", "servers": 1, "replicas": 1, "model": {"clusterMode": false}}));
    assert_eq!(
        [ask(cluster, "A", "MGET a b"), ask(cluster, "A/1", "SET a 1")],
        ["1) (nil)\n2) (nil)", "READONLY You can't write against a read only replica."]
    );
    assert_refused(try_apply(cluster, json!({"add": "B"})), "exactly one shard");
    apply(cluster, json!({"set": {"model": {"clusterMode": true}}}));
    assert_eq!(apply(cluster, json!({"add": "B"})).servers[1].share, Some(0.5));
}

#[test]
fn elasticache_counts_nodes_not_shards() {
    for (shards, replicas, version, limit) in
        [(83, 5, "7.1", "500"), (500, 0, "5.0.6", "500"), (250, 0, "5.0.5", "250")]
    {
        let cluster = &mut open(
            json!({"system": "elasticache", "servers": shards, "replicas": replicas, "model": {"engineVersion": version}}),
        );
        assert!(shardscope::scene::notices::of(&cluster.after)[0].contains("quota of 90"));
        assert_refused(try_apply(cluster, json!({"add": "one more"})), &format!("limit of {limit}"));
    }
    assert_refused(
        try_open(json!({"system": "elasticache", "steps": [{"move": {"slots": "1", "to": "B"}}]})),
        "chooses the slots itself",
    );
}

#[test]
fn a_scale_in_that_does_not_fit_says_by_how_much_and_changes_nothing() {
    // 3,000 keys of 1 MiB on one node of 2,000 MiB.
    let scenario = json!({"system": "elasticache", "servers": 2, "keys": 3_000, "traffic": {"itemBytes": 1 << 20}, "model": {"nodeMemory": 2_000u64 << 20}});
    let cluster = &mut open(scenario);
    let before = cluster.report();
    assert_refused(try_apply(cluster, json!({"remove": "B"})), "by 1000 MiB");
    assert_eq!(apply(cluster, json!({"remove": "B", "attempt": true})), before);
    apply(cluster, json!({"set": {"model": {"nodeMemory": 3_000u64 << 20}}}));
    assert_eq!(counts(&apply(cluster, json!({"remove": "B"}))), [3_000]);
}

#[test]
fn an_item_over_256_mb_pins_its_slot() {
    // "hello" is in slot 866, among the first that A gives away.
    for (size, owner) in [(256 << 20, "B"), ((256 << 20) + 1, "A")] {
        let cluster = &mut open(
            json!({"system": "elasticache", "servers": 1, "model": {"largeItems": {"hello": size}}, "steps": [{"add": "B"}]}),
        );
        assert_eq!(cluster.owner("hello"), Some(owner));
        for step in [json!({"remove": "A"}), json!({"set": {"servers": ["B"]}})] {
            assert_eq!(try_apply(&mut cluster.clone(), step).is_err(), owner == "A");
        }
    }
}

#[test]
fn after_any_steps_no_slot_is_left_with_a_shard_that_has_gone_and_no_key_goes_uncounted() {
    for (system, seed) in
        ["valkey", "redis", "elasticache"].into_iter().flat_map(|system| (0..12).map(move |seed| (system, seed)))
    {
        let mut random = fastrand::Rng::with_seed(seed);
        let cluster = &mut open(json!({"system": system, "replicas": seed % 3, "keys": 500}));
        for _ in 0..30 {
            let before = cluster.report();
            let mut name = || random.choice(&before.servers).map_or("A".into(), |server| server.name.clone());
            let (first, second) = (name(), name());
            let step = match random.u8(..10) {
                0 => json!({"fail": [first, second]}),
                1 => json!({"takeover": first + "/1"}),
                2 => json!({"move": {"slots": format!("{}-16383", random.u16(..16_384)), "to": first}}),
                3 => {
                    json!({"migrate": {"slot": 7, "to": first, "phase": random.choice(["migrating", "done", "done"])}})
                }
                _ => laws::step(&mut random, &before),
            };
            let Ok(report) = try_apply(cluster, step.clone()) else { continue };
            let held =
                report.servers.iter().map(|it| SlotSet::parse(it.slots.as_ref().unwrap()).unwrap().slots().count());
            let unassigned = cluster.after.state.layout.cluster().unwrap().table.held_by(NOBODY).count();
            assert_eq!(held.sum::<usize>() + unassigned, 16_384, "{system} {seed} {step}");
            let unowned = 500 - counts(&report).iter().sum::<usize>();
            assert!(
                unowned <= report.lost,
                "{system} {seed} {step}: {unowned} keys have gone, and {} count as lost",
                report.lost
            );
        }
    }
}

#[test]
fn a_new_list_of_servers_moves_what_adding_or_removing_would() {
    for system in ["valkey", "redis"] {
        for (list, step) in [(json!(5), json!({"add": "E"})), (json!(["A", "B", "C"]), json!({"remove": "D"}))] {
            let start = json!({"system": system, "servers": 3, "steps": [{"add": "D"}]});
            let by_list = apply(&mut open(start.clone()), json!({"set": {"servers": list}}));
            assert_eq!(by_list, apply(&mut open(start), step));
        }
    }
    for system in ["valkey", "dynamodb", "kinesis"] {
        let cluster = &mut open(json!({"system": system, "servers": 3, "steps": [{"add": "D"}]}));
        assert_eq!(apply(cluster, json!({"set": {"servers": 4}})).moved, 0, "{system}");
    }
}

#[test]
fn a_shard_is_down_under_another_algorithm_only_if_it_was_not_serving() {
    for step in [json!({"fail": "C"}), json!({"update": {"name": "C", "down": true}})] {
        for replicas in [0, 1] {
            let steps = json!([step, {"set": {"algorithm": "modulo"}}]);
            let report = open(json!({"algorithm": "slots", "replicas": replicas, "steps": steps})).report();
            assert_eq!(report.unavailable, if replicas == 0 { report.servers[2].keys } else { 0 });
        }
    }
}

#[test]
fn given_slots_come_back_as_they_last_were() {
    let servers = json!([{"name": "A", "slots": "0-8191"}, {"name": "B", "slots": "8192-16383"}]);
    let steps = json!([{"update": {"name": "B", "slots": "8000-16383"}}, {"set": {"algorithm": "ring"}}, {"set": {"algorithm": "slots"}}]);
    let report = open(json!({"algorithm": "slots", "servers": servers, "steps": steps})).report();
    assert_eq!(report.servers[0].slots.as_deref(), Some("0-7999"));
}

#[test]
fn the_latest_write_wins_whether_a_step_or_a_request_sent_it() {
    let cluster = &mut open(json!({"system": "valkey", "servers": 3}));
    ask(cluster, "C", "SET foo 1");
    apply(cluster, json!({"request": {"command": ["SET", "foo", "2"]}}));
    assert_eq!(ask(cluster, "C", "GET foo"), "2");
    ask(cluster, "C", "SET foo 3");
    apply(cluster, json!({"caption": "Nothing is sent."}));
    assert_eq!(ask(cluster, "C", "GET foo"), "3");
}
