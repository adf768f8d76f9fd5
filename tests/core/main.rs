//! The core's tests, as one program so that they link once.

mod architecture;
mod cluster;
mod damage;
mod faults;
mod imports;
mod laws;
mod models;
mod scenarios;
mod scenes;
mod shortcuts;
mod theory;
mod vectors;

use serde_json::Value;
use shardscope::{Report, Result, Scenario, Simulation, Step};

fn try_open(scenario: Value) -> Result<Simulation> {
    Simulation::new(&Scenario::parse(&scenario.to_string())?)
}

#[track_caller]
fn open(scenario: Value) -> Simulation {
    try_open(scenario).unwrap()
}

fn try_apply(simulation: &mut Simulation, step: Value) -> Result<Report> {
    simulation.apply(Step::parse(&step.to_string())?)
}

#[track_caller]
fn apply(simulation: &mut Simulation, step: Value) -> Report {
    try_apply(simulation, step).unwrap()
}

fn counts(report: &Report) -> Vec<usize> {
    report.servers.iter().map(|server| server.keys).collect()
}

fn read(path: &str) -> String {
    std::fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The paths of the files under a folder of the project, in order.
fn files(folder: &str) -> Vec<String> {
    let entries =
        std::fs::read_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap().map(|entry| entry.unwrap());
    let mut paths: Vec<String> = entries
        .flat_map(|entry| {
            let path = format!("{folder}/{}", entry.file_name().display());
            if entry.path().is_dir() { files(&path) } else { vec![path] }
        })
        .collect();
    paths.sort();
    paths
}

#[track_caller]
fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value} is not within {tolerance} of {expected}");
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, words: &str) {
    let message = result.err().unwrap_or_else(|| panic!("accepted, where an error with {words:?} was due")).0;
    assert!(message.contains(words), "{message:?} doesn't say {words:?}");
}
