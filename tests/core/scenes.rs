//! Pictures. The golden SVGs catch changes, and prove nothing: after `UPDATE_GOLDEN=1 cargo test`, look at them.

use crate::{assert_near, open, read};
use serde_json::{Value, json};
use shardscope::paint::raster::Raster;
use shardscope::paint::svg;
use shardscope::scene::bin_grid::Packing;
use shardscope::scene::cast::Cast;
use shardscope::scene::export::Subject;
use shardscope::scene::shape::Dot;
use shardscope::scene::{Color, Frame, Point, Rect, Scene, Shape, Theme, bins, rules};
use shardscope::simulation::catalogue::LABS;
use shardscope::{Simulation, placement::Algorithm};

fn scene(simulation: &Simulation, time: f32, draw: impl Fn(&mut Scene, &Frame)) -> Scene {
    let (cast, theme, mut scene) = (Cast::new(simulation), Theme::new(false), Scene::new(600.0, 400.0));
    draw(&mut scene, &Frame { time, ..Frame::still(simulation, &cast, &theme) });
    scene
}

fn dots(scene: &Scene, wanted_hollow: bool) -> Vec<Dot> {
    let of = |shape: &Shape| match shape {
        Shape::Dots { hollow, dots, .. } if *hollow == wanted_hollow => dots.clone(),
        Shape::Flights { time, flights, .. } if !wanted_hollow => {
            flights.iter().map(|flight| flight.at(*time)).collect()
        }
        _ => Vec::new(),
    };
    scene.shapes.iter().flat_map(of).collect()
}

#[test]
fn figures_match_their_golden_files() {
    let plain = Algorithm::ALL
        .map(|it| (it.name(), json!({"algorithm": it.name(), "tableSize": 61, "vnodes": 4, "trace": "user:7"}), 1.0));
    let more = [
        ("ring-midway", json!({"vnodes": 4}), 0.5),
        ("ring-lanes", json!({"vnodes": 30}), 1.0),
        ("cluster", json!({"system": "valkey", "replicas": 1, "view": "cluster"}), 1.0),
        ("traffic", json!({"view": "traffic", "traffic": {"reads": 900, "skew": 1}, "model": {"capacity": 300}}), 1.0),
    ];
    for (index, (name, mut scenario, time)) in plain.into_iter().chain(more).enumerate() {
        (scenario["keys"], scenario["servers"], scenario["steps"]) = (json!(90), json!(3), json!([{"add": "D"}]));
        let drawn =
            svg::still(&Subject::new(&open(scenario)).unwrap().draw(680.0, &Theme::new(index % 2 == 1), time), name);
        let path = format!("tests/golden/{name}.svg");
        if std::env::var_os("UPDATE_GOLDEN").is_some() {
            std::fs::write(&path, &drawn).unwrap();
        }
        assert!(drawn == read(&path), "{path} has changed");
    }
}

#[test]
fn bins_hold_one_dot_a_key_at_every_moment_and_state_their_scale_past_100_000() {
    let draw = |scene: &mut Scene, frame: &Frame| bins::draw(scene, frame, scene.area(), false);
    let simulation = open(json!({"steps": [{"add": "E"}]}));
    [0.0, 0.3, 0.7, 1.0]
        .into_iter()
        .for_each(|time| assert_eq!(dots(&scene(&simulation, time, draw), false).len(), 600));
    assert_eq!(dots(&scene(&simulation, 1.0, draw), true).len(), simulation.report().moved);
    // Large enough that the dots don't run together.
    let draw = |scene: &mut Scene, frame: &Frame| bins::draw(scene, frame, Rect::new(0.0, 0.0, 4_000.0, 500.0), false);
    assert_eq!(dots(&scene(&open(json!({"keys": 100_000})), 1.0, draw), false).len(), 100_000);
    let scaled = scene(&open(json!({"keys": 1_000_000})), 1.0, draw);
    assert!(svg::still(&scaled, "").contains("1 dot = 10 keys"));
    assert_near(dots(&scaled, false).len() as f64, 100_000.0, 2.0);
}

#[test]
fn a_ring_too_small_for_its_keys_shows_a_fair_sample() {
    let simulation = open(json!({"keys": 100_000, "vnodes": 160, "steps": [{"add": "E"}]}));
    let drawn = |side: f32| {
        dots(&scene(&simulation, 1.0, |scene, frame| rules::draw(scene, frame, Rect::new(0.0, 0.0, side, side))), false)
    };
    let (all, some) = (drawn(800.0), drawn(160.0));
    assert_eq!(all.len(), 100_000);
    assert!((5_000..25_000).contains(&some.len()), "{} dots", some.len());
    // Keys that moved are drawn last. Three standard errors of a fifth, among 5,000, are 0.017.
    let moved = some.iter().filter(|dot| dot.color == some[some.len() - 1].color).count();
    assert_near(moved as f64 / some.len() as f64, simulation.report().moved as f64 / 100_000.0, 0.017);
}

#[test]
fn the_blocks_of_a_solid_bar_cover_exactly_the_dots_of_their_run() {
    let (packing, well) = (Packing { per_column: 7, across: 0.5, down: 1.25 }, Point::new(10.0, 20.0));
    for (start, end) in (0..30).flat_map(|start| (0..30).map(move |end| (start, end))) {
        let blocks: Vec<Rect> = packing.blocks(well, start..end).collect();
        for index in 0..40 {
            let covering = blocks.iter().filter(|block| block.contains(packing.dot(well, index))).count();
            assert_eq!(covering, usize::from((start..end).contains(&index)), "dot {index} of {start}..{end}");
        }
        let area: f32 = blocks.iter().map(|block| block.width * block.height).sum();
        assert_eq!(area, (start..end).len() as f32 * 0.625);
    }
}

#[test]
fn a_key_lies_on_the_ring_at_its_hashs_angle() {
    // The CRC-32 of "123456789" is 0xcbf43926.
    let simulation = open(json!({"hash": "crc32", "keys": ["123456789"]}));
    let at = dots(&scene(&simulation, 1.0, |scene, frame| rules::draw(scene, frame, scene.area())), false)[0].at;
    let turn = f64::from(at.x - 300.0).atan2(f64::from(200.0 - at.y)) / std::f64::consts::TAU + 1.0;
    assert_near(turn, f64::from(0xcbf4_3926u32) / 2f64.powi(32), 1e-4);
}

#[test]
fn a_removal_never_recolours_the_survivors() {
    let seats = |simulation: &Simulation| {
        simulation.after.members.iter().map(|it| (it.name.to_string(), it.seat)).collect::<Vec<_>>()
    };
    let (before, after) =
        (seats(&open(json!({}))), seats(&open(json!({"steps": [{"remove": "A"}, {"remove": "B"}, {"add": "B"}]}))));
    assert!(after.iter().all(|server| before.contains(server)));
}

#[test]
fn every_view_draws_at_the_extremes_with_text_that_stays_text() {
    let hostile = format!("<script>&\"'\u{0}שלום{}", "長".repeat(70));
    let extremes = [
        json!({"servers": 0}),
        json!({"keys": 0}),
        json!({"servers": 300}),
        json!({"servers": [hostile, "B"], "keys": [hostile, ""], "trace": hostile, "replicas": 1}),
    ];
    let views = ["both", "compare", "bits", "cache", "clients"].map(|view| json!({"view": view}));
    let labs = LABS.iter().map(|lab| serde_json::from_str::<Value>(lab).unwrap());
    let setups = Algorithm::ALL
        .map(|it| json!({"algorithm": it.name()}))
        .into_iter()
        .chain(views)
        .chain(labs)
        .chain([json!({"algorithm": "slots", "view": "heat"})]);
    for (mut scenario, extreme) in setups.flat_map(|setup| extremes.clone().map(|extreme| (setup.clone(), extreme))) {
        scenario
            .as_object_mut()
            .unwrap()
            .extend([("keys".into(), json!(200)), ("steps".into(), json!([{"add": "new", "attempt": true}]))]);
        scenario.as_object_mut().unwrap().extend(extreme.as_object().unwrap().clone());
        let simulation = match crate::try_open(scenario.clone()) {
            Err(error) if error.0.contains("ElastiCache's limit") => continue,
            opened => opened.unwrap(),
        };
        for (width, time) in [(320.0, 0.4), (900.0, 1.0)] {
            let scene = Subject::new(&simulation).unwrap().draw(width, &Theme::new(false), time);
            let text = svg::still(&scene, &hostile);
            assert!(!["<script", "NaN", "2147483", "\0"].iter().any(|bad| text.contains(bad)), "{scenario}");
            let mut raster = Raster::default();
            raster.begin(width as usize, scene.height as usize, 1.0);
            scene.shapes.iter().for_each(|shape| raster.draw(shape));
        }
    }
}

#[test]
fn a_rastered_dot_covers_the_area_of_its_disc() {
    let mut raster = Raster::default();
    raster.begin(40, 40, 2.0);
    raster.draw(&Shape::Dots {
        radius: 4.0,
        hollow: false,
        dots: vec![Dot { at: Point::new(10.3, 9.6), color: Color::rgb(0x102030) }],
    });
    let pixels = raster.drawn().unwrap().1.as_chunks::<4>().0;
    assert_near(pixels.iter().map(|pixel| f64::from(pixel[3]) / 255.0).sum(), std::f64::consts::PI * 64.0, 2.0);
    assert!(pixels.iter().all(|pixel| pixel[3] == 0 || pixel[..3] == [0x10, 0x20, 0x30]));
}

#[test]
fn a_dead_servers_keys_miss_the_cache() {
    let steps = json!([{"update": {"name": "A", "down": true}}]);
    let modulo = open(json!({"algorithm": "modulo", "keys": 1_000, "steps": steps})).report();
    let cache = open(json!({"view": "cache", "keys": 1_000, "steps": steps}));
    let hits = format!("{:.1}% with Modulo", 100.0 - modulo.servers[0].keys as f64 / 10.0);
    assert!(Subject::new(&cache).unwrap().headline().detail.contains(&hits));
}
