//! Every parser, and what must hold of whatever it accepts. The fuzzer and the tests of its findings share this.

use shardscope::import::{self, keys, table};
use shardscope::pace::{Pace, finish};
use shardscope::placement::slots::SlotSet;
use shardscope::scene::{Theme, export::Subject};
use shardscope::simulation::{link, long_lists, look::View};
use shardscope::{Result, Scenario, Simulation};
use std::task::{Context, Poll, Waker};

pub fn feed(parser: &str, bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    match parser {
        "scenario" => run(Scenario::parse(&text)),
        "long" => {
            let (text, mut lists) = (text.into_owned() + &" ".repeat(long_lists::LONG), Vec::new());
            let value = finish(long_lists::parse(&text, "the scenario", &mut lists, &Pace::default()));
            let sliced = value.and_then(|value| Scenario::default().with(&value, &lists));
            assert_eq!(sliced.map(|it| it.to_json()), Scenario::parse(&text).map(|it| it.to_json()));
        }
        "link" => run(Scenario::from_link(&text)),
        "attributes" => {
            let pairs = link::read_pairs(&mut text.lines().filter_map(|line| line.split_once('=')));
            run(pairs.and_then(|fields| Scenario::default().with(&fields, &[])));
        }
        "slots" => {
            SlotSet::parse(&text).into_iter().for_each(|set| assert_eq!(SlotSet::parse(&set.to_string()), Ok(set)))
        }
        "cluster" => _ = import::read_cluster(&text),
        "keys" => {
            _ = table::read_rows(&text);
            for choice in [keys::Choice::default(), keys::Choice::suggested(&text, true)] {
                _ = import::decode(bytes).map(|text| finish(keys::read(&text, &choice, &Pace::default())));
            }
        }
        _ => panic!("there is no parser {parser}"),
    }
}

/// A scenario that is accepted saves to a link that reads back the same and, if it is small, runs and draws.
fn run(scenario: Result<Scenario>) {
    let Ok(scenario) = scenario else { return };
    if let Some(link) = scenario.to_link() {
        assert_eq!(Scenario::from_link(&link).unwrap().to_json(), scenario.to_json());
    }
    let pace = Pace::default();
    let mut job = Box::pin(Simulation::open(scenario.into(), Default::default(), None, &pace));
    for _ in 0..8 {
        if let Poll::Ready(opened) = job.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            let is_quick = |it: &Simulation| {
                it.after.key_count() < 2_000
                    && !matches!(it.scenario().look().view(), View::Charts | View::Compare | View::Cache)
            };
            if let Some(Ok(subject)) = opened.ok().filter(is_quick).map(|simulation| Subject::new(&simulation)) {
                subject.draw(500.0, &Theme::new(false), 0.5);
            }
            return;
        }
    }
}
