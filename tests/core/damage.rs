//! The fuzzer's own checks, on damaged samples and on any input with which it once broke a parser.

#[path = "../fuzz/parsers.rs"]
mod parsers;

use crate::{files, read};

#[test]
fn damaged_samples_break_no_parser() {
    let mut random = fastrand::Rng::with_seed(7);
    let folders = [
        ("scenario", "static/labs"),
        ("long", "tests/samples/scenarios"),
        ("cluster", "tests/samples/clusters"),
        ("keys", "tests/samples/keys"),
    ];
    for (parser, folder) in folders {
        let samples = files(folder);
        assert!(!samples.is_empty());
        for path in samples.iter().cycle().take(200) {
            let mut bytes = read(path).into_bytes();
            let (at, from) = (random.usize(..bytes.len()), random.usize(..bytes.len()));
            match random.u8(..3) {
                0 => bytes.truncate(at),
                1 => bytes[at] = bytes[from],
                _ => _ = bytes.remove(at),
            }
            parsers::feed(parser, &bytes);
        }
    }
    // Each finding's name starts with its parser's.
    for finding in std::fs::read_dir("tests/fuzz/findings").into_iter().flatten().flatten() {
        let name = finding.file_name().into_string().unwrap();
        parsers::feed(name.split('-').next().unwrap(), &std::fs::read(finding.path()).unwrap());
    }
}
