//! Traffic and the data models, against arithmetic done on paper.

use crate::{apply, assert_near, assert_refused, open, try_apply, try_open};
use serde_json::{Value, json};
use shardscope::Simulation;
use shardscope::scene::views::items;

const MIB: u64 = 1 << 20;

fn bytes(simulation: &Simulation) -> Vec<u64> {
    simulation.after.members.iter().map(|server| simulation.after.load(server.seat).bytes as u64 / MIB).collect()
}

#[test]
fn zipf_traffic_follows_list_order() {
    // Weights 1, 1/2 and 1/3 of 1,100 requests: foo is on C, and bar and hello are on A.
    let report = open(json!({"algorithm": "slots", "servers": 3, "keys": ["foo", "bar", "hello"], "traffic": {"writes": 100, "reads": 1_000, "skew": 1}})).report();
    report.servers.iter().zip([500.0, 0.0, 600.0]).for_each(|(server, rate)| assert_near(server.traffic, rate, 1e-9));
    assert_near(report.throttled, 0.0, 0.0);
}

#[test]
fn more_servers_do_not_help_one_hot_key() {
    let simulation =
        &mut open(json!({"keys": ["celebrity"], "traffic": {"reads": 5_000}, "model": {"capacity": 1_000}}));
    assert_near(apply(simulation, json!({"set": {"servers": 100}})).throttled, 4_000.0, 1e-9);
}

#[test]
fn replicas_add_reads_and_not_writes() {
    for (replicas, writes, reads, throttled) in [(0, 500, 2_500, 2_000.0), (2, 500, 2_500, 0.0), (5, 1_500, 0, 500.0)] {
        let scenario = json!({"algorithm": "slots", "servers": 1, "replicas": replicas, "traffic": {"writes": writes, "reads": reads}, "model": {"capacity": 1_000}});
        assert_near(open(scenario).report().throttled, throttled, 1e-9);
    }
}

#[test]
fn a_partition_and_a_shard_throttle_at_their_published_limits() {
    for (system, traffic, throttled) in [
        ("dynamodb", json!({"writes": 1_000, "reads": 3_000}), 0.0),
        ("dynamodb", json!({"writes": 5_000, "reads": 3_100}), 4_100.0),
        ("dynamodb", json!({"writes": 1_000, "itemBytes": 1_025}), 500.0),
        ("dynamodb", json!({"reads": 3_000, "itemBytes": 4_097}), 1_500.0),
        ("kinesis", json!({"writes": 1_500, "itemBytes": 100}), 500.0),
        ("kinesis", json!({"writes": 1_000, "reads": 1_000, "itemBytes": 4_096}), 744.0 + 488.0),
    ] {
        assert_near(
            open(json!({"system": system, "keys": ["one"], "traffic": traffic})).report().throttled,
            throttled,
            1e-9,
        );
    }
    let eventual = json!({"system": "dynamodb", "keys": ["one"], "traffic": {"reads": 7_000}, "model": {"consistentReads": false}});
    assert_near(open(eventual).report().throttled, 1_000.0, 1e-9);
    assert_refused(try_open(json!({"system": "dynamodb", "traffic": {"itemBytes": 409_601}})), "limit of 400 KiB");
}

#[test]
fn ten_suffixes_are_not_ten_partitions() {
    let simulation = &mut open(
        json!({"system": "kinesis", "servers": 10, "keys": ["CANDIDATE_A"], "suffixes": 10, "traffic": {"writes": 5_000, "reads": 10}}),
    );
    let report = simulation.report();
    // Under MD5 they cover seven, and one of those holds three.
    assert_eq!((simulation.after.covered(), report.servers.iter().map(|server| server.keys).max()), (7, Some(3)));
    assert_near(simulation.after.expected_cover(), 6.513, 0.001);
    assert_near(report.throttled, 500.0, 1e-6);
    let random = apply(simulation, json!({"set": {"traffic": {"suffix": "random"}}}));
    assert_near(random.servers.iter().map(|server| server.traffic).sum(), 5_100.0, 1e-6);
}

#[test]
fn splitting_for_heat_halves_the_load_unless_it_is_one_item() {
    for (celebrity, throttled) in [(0.0, 0.0), (1.0, 900.0)] {
        let simulation = &mut open(
            json!({"system": "dynamodb", "servers": 1, "keys": 1_000, "traffic": {"writes": 1_900, "celebrity": celebrity}}),
        );
        assert_near(
            apply(simulation, json!({"split": {"from": "A", "to": "B", "by": "heat"}})).throttled,
            throttled,
            1e-6,
        );
        assert_eq!(
            simulation.after.state.remark.as_ref().is_some_and(|remark| remark.contains("no split can divide")),
            celebrity > 0.0
        );
    }
}

#[test]
fn the_balancer_waits_for_three_range_sizes() {
    // With 383 MiB on one shard nothing moves. At 384 one range does, which leaves them 128 apart.
    for (keys, expected) in [(383, [383, 0]), (384, [256, 128])] {
        assert_eq!(
            bytes(&open(
                json!({"system": "mongodb", "hash": "none", "servers": 2, "keys": keys, "traffic": {"itemBytes": MIB}})
            )),
            expected
        );
    }
}

#[test]
fn a_jumbo_chunk_stays_until_its_key_is_refined() {
    let keys = json!({"list": ["free", "plus"], "bytes": [1_024 * MIB, 100 * MIB]});
    let simulation = &mut open(json!({"system": "mongodb", "hash": "none", "servers": 2, "keys": keys}));
    assert_eq!(bytes(simulation), [1_024, 100]);
    assert_refused(try_apply(simulation, json!({"remove": "A"})), "\"free\" is a jumbo chunk");
    apply(simulation, json!({"set": {"suffixes": 8}}));
    assert_eq!(bytes(simulation), [640, 484]);
    apply(simulation, json!({"remove": "A"}));
    assert_eq!(bytes(simulation), [1_124]);
}

#[test]
fn a_rising_key_overloads_the_last_range_and_hashing_scatters_queries() {
    let simulation = open(json!({"keys": 20_000}));
    let lab = simulation.ranking().unwrap();
    let trial =
        |key: &str, hashed: bool| lab.trials.iter().find(|trial| trial.key == key && trial.hashed == hashed).unwrap();
    assert_eq!(
        (&trial("order_id", false).old[..], &trial("order_id", false).new[..]),
        (&[4_500; 4][..], &[0, 0, 0, 2_000][..])
    );
    // A run of 1,000 rows crosses one of three cuts from 3 x 999 of its 19,001 places.
    assert_near(trial("order_id", false).range_shards, 1.0 + 3.0 * 999.0 / 19_001.0, 1e-9);
    assert_near(trial("order_id", true).busiest(), 0.25, 0.03);
    assert_eq!(
        (trial("order_id", true).range_shards, trial("date", true).busiest(), trial("user_type", true).cardinality),
        (4.0, 1.0, 3)
    );
    assert!(lab.trials[0].key.starts_with("user_id"));
}

#[test]
fn the_lab_takes_a_table_of_ones_own() {
    let rows = (1..=10).map(|row| json!([row.to_string(), if row < 8 { "EU" } else { "US" }]));
    let table: Value = [json!(["id", "Region"])].into_iter().chain(rows).collect();
    let simulation = open(json!({"servers": 2, "model": {"table": table, "shardKey": "region"}}));
    let trial = simulation.ranking().unwrap().trial().unwrap();
    assert_eq!((trial.cardinality, &trial.hottest, &trial.old[..]), (2, &("EU".to_owned(), 0.7), &[7, 2][..]));
}

#[test]
fn related_items_take_fewer_requests_when_kept_together() {
    let fetch = |design: &str, orders: u32| {
        items::of(&open(json!({"model": {"design": design, "orders": orders}, "traffic": {"itemBytes": 1_024}})).after)
    };
    let summary = |design, orders| (fetch(design, orders).round_trips, fetch(design, orders).read_units);
    assert_eq!(
        [summary("separate-tables", 3), summary("single-table", 3), summary("single-table", 1_023)],
        [(3, Some(3.0)), (1, Some(2.0)), (2, Some(257.0))]
    );
    assert_eq!(fetch("single-table", 1).groups[0].items, ["ADDRESS#home", "METADATA", "ORDER#2023-10-01"]);
    assert_eq!((summary("referenced", 3), fetch("embedded", 16_382).document), ((3, None), Some(1.0)));
}

#[test]
fn a_split_forces_a_choice_between_refusing_and_diverging() {
    // Of the ten ways to put three copies on five servers, three have two on the cut-off pair, and nine have one or more.
    let outcome = |prefer: &str| {
        open(json!({"algorithm": "rendezvous", "servers": 5, "replicas": 2, "keys": 20_000, "model": {"cutOff": 2, "prefer": prefer}})).after.network_split()
    };
    let (consistent, available) = (outcome("consistency"), outcome("availability"));
    assert_near(consistent.accepted[1], 0.3, 0.015);
    assert_near(available.conflicts, 0.9, 0.015);
    assert_eq!((consistent.conflicts, available.accepted[0]), (0.0, 1.0));
}

#[test]
fn a_system_holds_to_what_it_fixes_in_later_steps_too() {
    assert_eq!(open(json!({ "system": "dynamodb", "steps": [{ "add": "E" }, { "rebalance": {} }] })).report().moved, 0);
    let step = shardscope::Step::parse(r#"{ "set": { "hash": "crc32" } }"#).unwrap();
    crate::assert_refused(open(json!({ "system": "twemproxy" })).apply(step), "fnv1a_64 or md5");
}

#[test]
fn a_kinesis_shard_starts_at_the_token_that_a_step_gives() {
    let quarter = |count: u128| json!({"name": "B", "tokens": [(count << 126).to_string()]});
    let stream = &mut open(json!({"system": "kinesis", "servers": 1}));
    assert_eq!(apply(stream, json!({"add": quarter(3)})).servers[1].share, Some(0.25));
    assert_eq!(apply(stream, json!({"update": quarter(1)})).servers[1].share, Some(0.75));
    assert_eq!(apply(stream, json!({"update": {"name": "A", "tokens": ["0"]}})).moved, 0);
    assert_refused(crate::try_apply(stream, json!({"update": {"name": "A", "tokens": ["5"]}})), "lowest hash keys");
    assert_refused(crate::try_apply(stream, json!({"add": {"name": "C", "tokens": ["0"]}})), "already starts");
    apply(stream, json!({"add": "C"}));
    assert_eq!(
        shardscope::Simulation::new(&stream.as_start().unwrap()).unwrap().report().servers,
        stream.report().servers
    );
}

#[test]
fn a_server_that_is_asked_for_nothing_is_not_the_hottest() {
    let servers = json!(["A", {"name": "B", "weight": 0}]);
    let simulation = open(json!({"servers": servers, "traffic": {"reads": 100}, "model": {"capacity": 1_000}}));
    assert_eq!(simulation.name(simulation.after.hottest().unwrap()), Some("A"));
}
