//! Reading, saving and limits.

use crate::{apply, assert_refused, counts, files, open, read, try_apply, try_open};
use serde_json::{Value, json};
use shardscope::pace::{Pace, finish};
use shardscope::simulation::{catalogue, scenario};
use shardscope::{Scenario, Simulation};
use std::rc::Rc;

#[test]
fn the_default_is_600_keys_on_a_ring_of_four() {
    let report = open(json!({})).report();
    assert_eq!((report.keys, report.moved, report.ideal), (600, 0, Some(0.0)));
    assert_eq!(report.servers.iter().map(|server| &*server.name).collect::<String>(), "ABCD");
    assert_eq!(report, open(json!({"algorithm": "ring", "hash": "xxh3", "vnodes": 8, "servers": 4, "keys": {"pattern": "user:%d", "count": 600}})).report());
    assert_eq!(
        open(json!({"servers": 703, "keys": 0})).report().servers[701..].iter().map(|it| &*it.name).collect::<Vec<_>>(),
        ["ZZ", "AAA"]
    );
}

#[test]
fn keys_come_from_a_count_a_pattern_or_a_list() {
    let listed = |scenario: Value| {
        let simulation = open(scenario);
        (0..simulation.after.key_count()).map(|key| simulation.move_of(key).key.to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(
        listed(json!({"keys": {"pattern": "{%d}9%d9", "count": 1_200}})),
        (0..1_200).map(|key| format!("{{{key}}}9{key}9")).collect::<Vec<_>>()
    );
    assert_eq!(listed(json!({"keys": ["b", " a", "b", "", "a"]})), ["b", " a", "", "a"]);
    assert_eq!(listed(json!({"keys": ["K", "L"], "suffixes": 2})), ["K#1", "K#2", "L#1", "L#2"]);
}

#[test]
fn removing_the_last_server_leaves_the_keys_unowned() {
    for algorithm in shardscope::placement::Algorithm::ALL {
        let mut simulation = open(json!({"algorithm": algorithm.name(), "servers": 1}));
        let report = apply(&mut simulation, json!({"remove": "A"}));
        assert_eq!((report.moved, report.unavailable, report.imbalance, simulation.owner("x")), (600, 600, None, None));
        assert_eq!(counts(&apply(&mut simulation, json!({"add": "B"}))), [600]);
    }
}

#[test]
fn a_rename_keeps_the_servers_identity() {
    let rename = json!({"rename": {"from": "A", "to": "Z"}});
    assert_eq!(apply(&mut open(json!({"algorithm": "slots"})), rename.clone()).moved, 0);
    let mut ring = open(json!({}));
    let report = apply(&mut ring, rename);
    assert!(
        report.moved > 0
            && report.ideal == Some(0.0)
            && ring.moves().all(|it| (it.from, it.to) != (Some("A"), Some("Z")))
    );
}

#[test]
fn set_migrates_and_show_replays() {
    let history = json!([{"add": "E"}, {"remove": "B"}]);
    let (mut set, mut shown) = (open(json!({"steps": history})), open(json!({"steps": history})));
    assert!(apply(&mut set, json!({"set": {"algorithm": "slots"}})).moved > 0);
    let (report, replayed) = (
        apply(&mut shown, json!({"show": {"algorithm": "slots"}})),
        open(json!({"algorithm": "slots", "steps": history})).report(),
    );
    assert_eq!((report.moved, report.servers, shown.change_report()), (0, replayed.servers.clone(), replayed));
}

#[test]
fn a_field_that_does_not_apply_is_kept_and_has_no_effect() {
    let weighted = json!([{"name": "A", "weight": 3, "slots": "5"}, "B"]);
    let simulation = open(
        json!({"algorithm": "modulo", "vnodes": 99, "replicas": 1, "servers": weighted, "steps": [{"rebalance": {}}]}),
    );
    assert_eq!(simulation.report(), open(json!({"algorithm": "modulo", "servers": 2})).report());
    assert_eq!(simulation.scenario().to_json()["servers"], weighted);
}

#[test]
fn given_slots_are_kept_gaps_included() {
    let report = open(json!({"algorithm": "slots", "keys": ["foo", "bar", "hello"], "servers": [{"name": "A", "slots": "5061, 0-9,10-20"}, {"name": "B", "slots": ""}]})).report();
    assert_eq!(
        (report.servers[0].slots.as_deref(), report.servers[1].slots.as_deref(), report.unavailable),
        (Some("0-20,5061"), Some(""), 2)
    );
}

#[test]
fn going_back_and_forth_along_the_timeline_gives_the_same_reports() {
    let steps = json!([{"add": "E"}, {"caption": "Look."}, {"show": {"algorithm": "slots"}}, {"remove": "A"}, {"set": {"keys": 50}}, {"set": {"algorithm": "rendezvous"}}, {"add": "A"}]);
    let scenario = Scenario::parse(&json!({"steps": steps}).to_string()).unwrap();
    let (mut random, mut simulation) = (fastrand::Rng::with_seed(3), Simulation::new(&scenario).unwrap());
    for at in std::iter::repeat_with(|| random.usize(0..=7)).take(80) {
        simulation =
            finish(Simulation::open(scenario.at(at).into(), Rc::default(), Some(&simulation), &Pace::default()))
                .unwrap();
        let fresh = open(json!({"steps": steps.as_array().unwrap()[..at]}));
        assert_eq!(
            (simulation.report(), simulation.change_report()),
            (fresh.report(), fresh.change_report()),
            "at {at}"
        );
    }
}

#[test]
fn bad_input_is_named() {
    for (scenario, words) in [
        (json!([]), "must be an object"),
        (json!({"algoritm": "ring"}), "no field \"algoritm\"; it takes version"),
        (json!({"algorithm": "rng"}), "modulo, ring, rendezvous, slots, jump, maglev or ranges, not \"rng\""),
        (json!({"version": 2, "future": 1}), "version 2, from a newer Shardscope"),
        (json!({"servers": ["A", "A"]}), "two servers are named \"A\""),
        (json!({"servers": [{"name": "A", "weight": -1}]}), "weight must be a finite number of at least 0, not -1"),
        (json!({"servers": [""]}), "can't be empty"),
        (json!({"keys": 1.5}), "whole number"),
        (json!({"keys": [1]}), "must be text, not 1"),
        (json!({"keys": {"pattern": "user"}}), "needs a %d"),
        (json!({"tableSize": 100}), "the next one is 101"),
        (json!({"at": 1}), "number of steps is 0"),
        (json!({"steps": [{"add": "E"}, {"remove": "Q"}]}), "step 2: no server is named \"Q\""),
        (json!({"steps": [{"add": "E", "remove": "A"}]}), "both add and remove"),
        (json!({"servers": [{"name": "A", "slots": "9-3"}]}), "runs backwards"),
        (json!({"servers": [{"name": "A", "slots": "16384"}]}), "past the last slot"),
        (
            json!({"algorithm": "slots", "servers": [{"name": "A", "slots": "0-5"}, {"name": "B", "slots": "5"}]}),
            "slot 5 is given to both",
        ),
        (json!({"system": "nginx", "servers": [{"name": "A", "weight": 1.5}]}), "whole weights"),
        (json!({"system": "twemproxy", "hash": "crc32"}), "fnv1a_64 or md5"),
    ] {
        assert_refused(try_open(scenario), words);
    }
}

#[test]
fn steps_and_weights_cannot_pass_a_limit() {
    let steps = |count: usize| (0..count).map(|_| json!({"rebalance": {}})).collect::<Value>();
    assert_refused(try_open(json!({"servers": [{"name": "A", "weight": 1e308}]})), "4,000,000");
    assert_refused(try_apply(&mut open(json!({"servers": 2_000})), json!({"add": "one more"})), "2,001 servers");
    assert_refused(try_apply(&mut open(json!({"steps": steps(1_000)})), json!({"add": "E"})), "1,001 steps");
}

#[test]
fn links_are_readable_and_come_back_whole() {
    let link = |scenario: Value| Scenario::parse(&scenario.to_string()).unwrap().to_link();
    assert_eq!(
        link(json!({"algorithm": "slots", "servers": ["A", "B"], "keys": 1000})).unwrap(),
        "algorithm=slots&servers=A,B&keys=1000&version=1"
    );
    for text in ["7", "1,000", "a,b", " a", "", "[", "{\"", "{a}", "a&b=c#d%+", "東京", "null", "true", "\n"] {
        let scenario = json!({"version": 1, "servers": [text.to_owned() + "."], "keys": [text], "trace": text, "steps": [{"add": "x", "caption": text}], "at": 0});
        assert_eq!(Value::from(Scenario::from_link(&link(scenario.clone()).unwrap()).unwrap().to_json()), scenario);
    }
    assert_eq!(link(json!({"keys": (0..9_000).map(|key| format!("key{key}")).collect::<Value>()})), None);
    assert_eq!(link(json!({"imported": true})), None);
    for (fragment, words) in [
        ("ring", "has no value"),
        ("steps=[{", "not valid JSON"),
        ("keys=10,000", "write 10000"),
        ("trace=%E6%9D", "cut short"),
        ("keys=1&keys=2", "twice"),
    ] {
        assert_refused(Scenario::from_link(fragment), words);
    }
}

/// JSON doesn't tell 1 from 1.0, and `Value` does.
fn in_floats(value: Value) -> Value {
    match value {
        Value::Number(number) => number.as_f64().into(),
        Value::Array(items) => items.into_iter().map(in_floats).collect(),
        Value::Object(fields) => fields.into_iter().map(|(name, value)| (name, in_floats(value))).collect(),
        other => other,
    }
}

/// Nothing in `tests/saved` may ever change: it stands for what users have kept.
#[test]
fn saved_links_and_files_open_whole_to_the_same_report() {
    let saved: Vec<String> = files("tests/saved").into_iter().filter(|path| path.ends_with(".json")).collect();
    assert!(!saved.is_empty());
    for path in saved {
        let fixture: Value = serde_json::from_str(&read(&path)).unwrap();
        for scenario in
            [Scenario::parse(&fixture["file"].to_string()), Scenario::from_link(fixture["link"].as_str().unwrap())]
        {
            let scenario = scenario.unwrap();
            assert_eq!(Value::from(scenario.to_json()), fixture["file"], "{path}");
            assert_eq!(
                in_floats(Simulation::new(&scenario).unwrap().report().to_json()),
                in_floats(fixture["report"].clone()),
                "{path}"
            );
        }
    }
}

#[test]
fn the_catalogue_has_every_lesson_and_lab() {
    for (folder, built_in) in [("static/lessons", catalogue::LESSONS), ("static/labs", catalogue::LABS)] {
        assert_eq!(files(folder).len(), built_in.len());
        files(folder).iter().for_each(|path| assert!(built_in.contains(&&*read(path)), "{path}"));
        built_in.iter().for_each(|text| {
            assert!(Simulation::new(&Scenario::parse(text).unwrap()).unwrap().scenario().title.is_some())
        });
    }
}

#[test]
fn the_reference_names_every_field() {
    let reference = read("docs/reference.md");
    let settings = shardscope::models::settings::ALL.map(|setting| setting.name);
    scenario::field_names()
        .iter()
        .chain(&settings)
        .for_each(|name| assert!(reference.contains(&format!("`{name}`")), "{name}"));
}

#[test]
fn no_step_gets_round_a_check_that_the_start_would_fail() {
    for (scenario, words) in [
        (json!({"hash": "crc32", "steps": [{"set": {"system": "twemproxy"}}]}), "fnv1a_64 or md5"),
        (
            json!({"algorithm": "rendezvous", "servers": 2_000, "keys": 1, "steps": [{"set": {"servers": 1, "keys": 1_000_001}}]}),
            "rendezvous scores",
        ),
        (
            json!({"algorithm": "slots", "replicas": 1, "steps": [{"update": {"name": "A/1", "down": true, "weight": 5}}]}),
            "takes only down",
        ),
    ] {
        assert_refused(try_open(scenario), words);
    }
}

#[test]
fn imported_keys_can_replace_those_that_steps_gave() {
    let steps = json!([{"set": {"keys": 5}}, {"add": "E"}, {"set": {"keys": 7, "vnodes": 2}}]);
    let scenario =
        Scenario::parse(&json!({"steps": steps, "at": 2}).to_string()).unwrap().without_later_keys().unwrap();
    assert_eq!(scenario.to_json()["steps"], json!([{"add": "E"}, {"set": {"vnodes": 2}}]));
    assert_eq!(scenario.at, 1);
}

#[test]
fn a_file_holds_what_the_scenario_does_however_its_keys_were_given() {
    let odd = json!(["a\"b", "", "日本\n"]);
    for keys in [json!(7), json!([]), odd.clone(), json!({"list": odd, "bytes": [1, 2.5, 0], "requests": [3, 0, 1]})] {
        // The caption is what stands for a list while the file is being written.
        let steps = json!([{"set": {"keys": ["x"]}, "caption": "\"keys\": \"\0attachment\""}, {"set": {"keys": keys}}]);
        let given = json!({"version": 1, "keys": keys, "steps": steps});
        let text = Scenario::parse(&given.to_string()).unwrap().to_text();
        assert_eq!(serde_json::from_str::<serde_json::Value>(&text).unwrap(), given);
    }
}
