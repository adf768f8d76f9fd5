//! The published results.

use crate::{apply, assert_near, open};
use serde_json::json;
use shardscope::pace::{Pace, finish};
use shardscope::placement::maglev::{Claimant, Maglev};
use shardscope::placement::{Algorithm, hash, jump};
use shardscope::simulation::study;

#[test]
fn a_rings_standard_errors_match_lamping_and_veach() {
    for (points, error) in [(1, 0.997_906_0), (10, 0.315_181_0), (100, 0.099_699_6), (1_000, 0.031_572_3)] {
        let report = open(json!({"servers": 2_000, "vnodes": points, "keys": 0})).report();
        let variance =
            report.servers.iter().map(|server| (server.share.unwrap() * 2_000.0 - 1.0).powi(2)).sum::<f64>() / 2_000.0;
        // 2,000 shares estimate a deviation to within 2 or 3%.
        assert_near(variance.sqrt() / error, 1.0, 0.08);
    }
}

#[test]
fn jump_follows_the_reference_rows() {
    let row = |key: u64| (1..=19).map(|buckets| jump::bucket(key, buckets).unwrap()).collect::<Vec<_>>();
    assert_eq!(row(1), [[0; 6].as_slice(), &[6; 11], &[17; 2]].concat());
    assert_eq!(row(0xdead_beef), [[0, 1, 2, 3, 3].as_slice(), &[5; 11], &[16; 3]].concat());
}

#[test]
fn maglev_reproduces_table_1_of_its_paper() {
    let table = |backends: &[(u16, usize, usize)]| {
        let claimants =
            backends.iter().map(|&(seat, offset, skip)| Claimant { seat, offset, skip, share: 1.0 }).collect();
        finish(Maglev::fill(claimants, &hash::XXH3, 7, &Pace::default())).cells().to_vec()
    };
    assert_eq!(table(&[(1, 3, 4), (2, 0, 2), (3, 3, 1)]), [2, 1, 2, 1, 3, 3, 1]);
    assert_eq!(table(&[(1, 3, 4), (3, 3, 1)]), [1, 1, 1, 1, 3, 3, 3]);
}

#[test]
fn weighted_rendezvous_gives_each_server_its_share() {
    let weights = [1.0, 2.0, 0.5, 4.5];
    let servers: Vec<_> =
        weights.iter().map(|weight| json!({"name": format!("w{weight}"), "weight": weight})).collect();
    let report = open(json!({"algorithm": "rendezvous", "servers": servers, "keys": 200_000})).report();
    report
        .servers
        .iter()
        .zip(weights)
        .for_each(|(server, weight)| assert_near(server.keys as f64 / 200_000.0, weight / 8.0, 0.004));
}

#[test]
fn modulo_moves_one_minus_the_gcd_over_the_larger() {
    for (from, to, moved) in [(3, 4, 0.75), (4, 8, 0.5), (4, 6, 2.0 / 3.0), (10, 11, 10.0 / 11.0), (10, 12, 5.0 / 6.0)]
    {
        let report = apply(
            &mut open(json!({"algorithm": "modulo", "servers": from, "keys": 100_000})),
            json!({"set": {"servers": to}}),
        );
        assert_near(report.moved as f64 / 100_000.0, moved, 0.006);
        assert_near(report.ideal.unwrap(), f64::from(to - from) / f64::from(to), 1e-12);
        assert_near(study::modulo_moves(from as usize, to as usize), moved, 1e-12);
    }
}

#[test]
fn recutting_equal_ranges_moves_half_the_keys() {
    let report =
        apply(&mut open(json!({"algorithm": "ranges", "servers": 7, "keys": 100_000})), json!({"set": {"servers": 8}}));
    assert_near(report.moved as f64 / 100_000.0, 0.5, 0.006);
}

#[test]
fn the_charts_sweeps_land_on_their_theory_curves() {
    let results = std::cell::RefCell::default();
    finish(study::sweep(&open(json!({"servers": 6, "keys": 20_000, "tableSize": 5_003})), &results, &Pace::default()));
    let results = results.into_inner();
    assert_eq!((results.growth.len(), results.spread.len()), (7 * 12, 10));
    for growth in results.growth {
        match growth.algorithm {
            Algorithm::Modulo => assert_near(growth.moved, study::modulo_moves(6, growth.servers), 0.015),
            Algorithm::Rendezvous | Algorithm::Slots | Algorithm::Jump => {
                assert_near(growth.moved, 1.0 - 6.0 / growth.servers as f64, 0.015)
            }
            // A newcomer's share of a ring or of split ranges is uneven, and Maglev also shuffles a few cells.
            _ => assert_near(growth.moved, 1.0 - 6.0 / growth.servers as f64, 0.2),
        }
    }
    for spread in results.spread {
        let arcs = 5.0 / (6.0 * f64::from(spread.vnodes) + 1.0);
        assert_near(spread.of_arcs / arcs.sqrt(), 1.0, 0.2);
        assert_near(spread.of_keys / (arcs + 5.0 / 20_000.0).sqrt(), 1.0, 0.2);
    }
}
