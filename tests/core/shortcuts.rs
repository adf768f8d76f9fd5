//! The quick ways of scanning, hashing and searching, each beside the plain way.

use crate::{apply, counts, open, read};
use fastrand::Rng;
use serde_json::{Value, json};
use shardscope::import;
use shardscope::pace::{Pace, finish};
use shardscope::placement::{hash, scan, slots};
use shardscope::simulation::long_lists;

#[test]
fn the_shortcuts_for_short_keys_agree_with_the_plain_crc_at_every_length() {
    use shardscope::placement::slots::slot;
    let (mut random, xmodem) = (Rng::with_seed(3), crc::Crc::<u16>::new(&crc::CRC_16_XMODEM));
    for length in 0..80 {
        let mut key: Vec<u8> = (0..length).map(|_| random.u8(b'~'..)).collect();
        assert_eq!(slot(&key), xmodem.checksum(&key) % 16_384);
        for at in 2..length {
            key[at - 2..=at].copy_from_slice(b"{a}");
            assert_eq!(slot(&key), xmodem.checksum(b"a") % 16_384, "a tag that ends at {at} of {length}");
            key[at - 2] = b'-';
        }
    }
}

#[test]
fn the_table_of_spans_agrees_with_a_plain_search_at_every_edge() {
    use shardscope::placement::{NOBODY, spans::Spans};
    let mut random = Rng::with_seed(5);
    for (hash, count) in [(&hash::XXH3, 1), (&hash::XXH3, 3_000), (&hash::CRC32, 500), (&hash::CRC32, 40_000)] {
        // Some ends are crowded together, and some are the same.
        let mut ends: Vec<u64> =
            (1..count).map(|_| (random.u64(..=hash.max()) >> (random.u8(..3) * 12)) & !1).collect();
        ends.push(hash.max());
        ends.sort_unstable();
        let owners: Vec<u16> =
            ends.iter().map(|_| if random.u8(..9) == 0 { NOBODY } else { random.u16(..NOBODY) }).collect();
        let spans = Spans::few(ends.clone(), owners.clone(), hash);
        let near = |&end: &u64| [end.saturating_sub(1), end, end.saturating_add(1).min(hash.max()), end / 3];
        let hashes: Vec<u64> = ends.iter().flat_map(near).collect();
        let expected: Vec<u16> = hashes.iter().map(|&it| owners[ends.partition_point(|&end| end < it)]).collect();
        // The first round's lookups bring the shortcut into being.
        for _ in 0..2 {
            assert_eq!(hashes.iter().map(|&it| spans.at(it)).collect::<Vec<_>>(), expected);
        }
    }
}

#[test]
fn a_hash_tag_is_found_wherever_its_braces_are() {
    let mut random = Rng::with_seed(6);
    for length in (0..40).cycle().take(20_000) {
        let key: String = (0..length).map(|_| *random.choice(b"{}abcdefghijklmn").unwrap() as char).collect();
        let tag = key.split_once('{').and_then(|(_, rest)| rest.split_once('}')).map(|(tag, _)| tag);
        assert_eq!(slots::hashed_part(key.as_bytes()), tag.filter(|it| !it.is_empty()).unwrap_or(&key).as_bytes());
    }
}

#[test]
fn keys_hash_the_same_in_a_batch_as_alone() {
    let mut random = Rng::with_seed(7);
    let keys: Vec<Vec<u8>> = (0..1_000).map(|_| (0..random.u8(..40)).map(|_| random.u8(..)).collect()).collect();
    let mut hashes = Vec::new();
    hash::XXH3.of_each(&keys.iter().map(Vec::as_slice).collect::<Vec<_>>(), &mut hashes);
    assert_eq!(hashes, keys.iter().map(|key| xxhash_rust::xxh3::xxh3_64(key)).collect::<Vec<_>>());
}

#[test]
fn lines_of_any_length_are_those_of_a_plain_split() {
    let mut random = Rng::with_seed(8);
    for longest in [0, 1, 20, 200, 10_000].repeat(8) {
        let mut line =
            |_| "x".repeat(random.usize(..=longest)) + ["\n", "\r\n"][usize::from(longest > 0) * random.usize(..2)];
        let text: String = (0..20_000 / (longest + 1) + 9).map(&mut line).chain(["end".into()]).collect();
        let (mut reader, mut lines) = (scan::Lines::new(text.as_bytes()), Vec::new());
        while let Some(batch) = reader.next_batch() {
            lines.extend_from_slice(batch);
        }
        assert!(lines.into_iter().eq(text.lines().map(str::as_bytes)), "lines of up to {longest} bytes");
    }
}

#[test]
fn when_many_servers_come_and_go_at_once_each_key_ends_with_its_highest_scorer() {
    let mut random = Rng::with_seed(9);
    for system in [json!(null), json!("go-redis"), json!("pymemcache")] {
        let mut simulation = open(json!({"algorithm": "rendezvous", "system": system, "keys": 4_999}));
        for _ in 0..5 {
            let servers: Vec<String> = (0..12).filter(|_| random.bool()).map(|index| format!("s{index}:1")).collect();
            let report = apply(&mut simulation, json!({"set": {"servers": servers}}));
            // `copies` ranks every server's score for one key.
            let ranked: Vec<String> = (0..4_999).flat_map(|key| simulation.copies(format!("user:{key}"))).collect();
            let held = |name: &String| ranked.iter().filter(|owner| *owner == name).count();
            assert_eq!(counts(&report), servers.iter().map(held).collect::<Vec<_>>(), "{system}");
        }
    }
}

#[test]
fn long_json_hands_its_keys_over_as_attachments() {
    let listed = json!([["user:1", "a\"b,]", "東💀", ""], ["cart:1", "keys"]]);
    let measured = json!([{"list": ["a", "b"], "bytes": [30, 0], "requests": [301, 2.5]}]);
    for (name, expected) in [("listed", listed), ("measured", measured)] {
        let text = read(&format!("tests/samples/scenarios/{name}.json")) + &" ".repeat(long_lists::LONG);
        let mut lists = Vec::new();
        finish(long_lists::parse(&text, name, &mut lists, &Pace::default())).unwrap();
        assert_eq!(lists.iter().map(|list| list.to_json()).collect::<Value>(), expected);
    }
}

#[test]
fn a_file_decodes_the_same_wherever_it_is_cut_into_pieces() {
    let text = "鍵:1\n💀é\n";
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cut_short = &text.as_bytes()[..text.len() - 2];
    for size in 1..6 {
        let decode = |bytes: &[u8]| {
            let pieces = bytes.chunks(size).map(<[u8]>::to_vec);
            finish(import::decode_pieces(pieces, bytes.len(), &Pace::default()))
        };
        for bytes in [text.as_bytes(), format!("\u{feff}{text}").as_bytes(), &utf16] {
            assert_eq!(decode(bytes).unwrap(), text);
        }
        assert!(decode(cut_short).unwrap_err().0.starts_with("line 2 is not valid UTF-8"));
    }
}
