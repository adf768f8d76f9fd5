//! Cluster dumps and key files, clean and as people really save them.

use crate::vectors::{cases, list, slots_of};
use crate::{assert_refused, open, read};
use serde_json::{Value, json};
use shardscope::Result;
use shardscope::import::keys::{self, Choice};
use shardscope::import::{read_cluster, table};
use shardscope::pace::{Pace, finish};
use shardscope::paint::plan;

#[track_caller]
fn fields(text: &str) -> Value {
    read_cluster(text).unwrap().fields.into()
}

fn read_keys(bytes: &[u8], column: Option<&str>) -> Result<Vec<String>> {
    let list = finish(keys::read(
        &shardscope::import::decode(bytes)?,
        &Choice { key: column.map(Into::into), ..Choice::default() },
        &Pace::default(),
    ))?
    .list;
    Ok((0..list.count()).map(|key| list.text(key).to_owned()).collect())
}

#[test]
fn every_form_of_every_dump_gives_the_same_slots() {
    for case in cases("cluster-dumps/expected") {
        for file in list(&case["files"]).iter().map(|file| file["file"].as_str().unwrap()) {
            let text = read(&format!("tests/vectors/cluster-dumps/{file}"));
            let clean = fields(&text);
            let report = open(clean.clone()).report();
            for (index, node) in list(&case["nodes"]).iter().enumerate() {
                let found = report.servers.iter().find(|server| server.name == node["address"]);
                assert_eq!(
                    found.and_then(|it| it.slots.clone()).unwrap_or_default(),
                    slots_of(&case["ranges"], index),
                    "{file}"
                );
                assert!(found.is_none() || node["role"] == "primary", "{file}");
            }
            for messy in [
                format!("127.0.0.1:7000> CLUSTER SLOTS\n{text}127.0.0.1:7000> "),
                format!("ops@db1:~$ valkey-cli -p 7000 cluster nodes\n{text}\nops@db1:~$ "),
                format!("\u{feff}\n\n{}\r\n", text.replace('\n', "\r\n\r\n")),
                text.trim().into(),
            ] {
                assert_eq!(fields(&messy), clean, "{file}");
            }
        }
    }
}

#[test]
fn failures_and_replicas_carry_over() {
    let dump = |file: &str| fields(&read(&format!("tests/vectors/cluster-dumps/{file}")));
    for file in ["failed-no-replica.nodes.txt", "failed-no-replica.shards.tty.txt"] {
        assert_eq!(
            list(&dump(file)["servers"])
                .iter()
                .filter(|it| it["down"] == true)
                .map(|it| &it["name"])
                .collect::<Vec<_>>(),
            ["127.0.0.1:21254"]
        );
    }
    for file in ["healthy-replicas.nodes.conf", "healthy-replicas.slots.raw.txt", "healthy-replicas.shards.json"] {
        assert!(list(&dump(file)["servers"]).iter().all(|it| it["replicas"] == 1));
    }
}

#[test]
fn an_address_reads_the_same_in_every_form_and_the_higher_epoch_wins() {
    let line = |id: char, address: &str, epoch: u8| {
        format!("{} {address} master - 0 0 {epoch} connected 0-16383\n", id.to_string().repeat(40))
    };
    for address in ["::1:7000", "::1:7000@17000", "::1:7000@17000,db", "::1:7000@17000,,tls-port=0"] {
        let servers = fields(&(line('a', address, 9) + &line('b', "10.0.0.2:7000", 3)))["servers"].take();
        assert_eq!(
            (&servers[0]["name"], &servers[0]["slots"], &servers[1]["slots"]),
            (&json!("::1:7000"), &json!("0-16383"), &json!(""))
        );
    }
}

#[test]
fn a_dump_cut_short_anywhere_is_refused_or_flagged() {
    for file in [
        "healthy-replicas.nodes.txt",
        "healthy-replicas.slots.tty.txt",
        "healthy-replicas.shards.raw.txt",
        "fragmented.shards.json",
    ] {
        let text = read(&format!("tests/vectors/cluster-dumps/{file}"));
        let slots = |fields: &serde_json::Map<String, Value>| {
            list(&fields["servers"]).iter().map(|it| it["slots"].clone()).collect::<Vec<_>>()
        };
        let whole = slots(&read_cluster(&text).unwrap().fields);
        for dump in (45..text.len()).filter_map(|length| read_cluster(&text[..length]).ok()) {
            assert!(slots(&dump.fields) == whole || !dump.warnings.is_empty(), "{file}: {dump:?}");
        }
    }
    let nodes = read("tests/vectors/cluster-dumps/healthy-replicas.nodes.txt");
    assert_refused(read_cluster(&nodes[..nodes.find('\n').unwrap() + 60]), "line 2 is cut short");
}

#[test]
fn elasticache_groups_read_in_and_write_out() {
    let group = |id: &str, slots: &str, members: usize| json!({"NodeGroupId": id, "Slots": slots, "NodeGroupMembers": vec![json!({}); members]});
    let described = json!({"ReplicationGroups": [{"ClusterEnabled": true, "NodeGroups": [group("0002", "0-99,200-16383", 3), group("0005", "100-199", 1)]}]});
    let scenario = fields(&format!("$ aws elasticache describe-replication-groups\n{described:#}\n$"));
    let placed = open(scenario.clone()).after;
    let cluster = placed.state.layout.cluster().unwrap();
    let written = shardscope::models::elasticache::node_groups(&placed.members, &cluster.table, &|it| {
        cluster.shards[it.seat].nodes - 1
    });
    assert_eq!(
        written,
        json!([{"NodeGroupId": "0002", "Slots": "0-99,200-16383", "ReplicaCount": 2}, {"NodeGroupId": "0005", "Slots": "100-199", "ReplicaCount": 0}])
    );
    assert_eq!(fields(&written.to_string()), scenario);
}

#[test]
fn kinesis_uses_the_open_shards_own_ranges() {
    let shard = |id: &str, start: u128, end: u128, closed: Option<&str>| json!({"ShardId": id, "HashKeyRange": {"StartingHashKey": start.to_string(), "EndingHashKey": end.to_string()}, "SequenceNumberRange": {"EndingSequenceNumber": closed}});
    let shards = [
        shard("old", 0, u128::MAX, Some("9")),
        shard("high", 1 << 126, u128::MAX, None),
        shard("low", 0, (1 << 126) - 1, None),
    ];
    let report = open(fields(&json!({"Shards": shards}).to_string())).report();
    assert_eq!(
        report.servers.iter().map(|it| (&*it.name, it.share.unwrap())).collect::<Vec<_>>(),
        [("high", 0.75), ("low", 0.25)]
    );
    assert_refused(read_cluster(&json!({"Shards": shards[..2]}).to_string()), "only part of the list");
}

#[test]
fn an_nginx_upstream_gives_its_form_weights_and_down_servers() {
    let block = "http {\n upstream other { server x; }\n upstream app { # ours\n  hash \"${host}$uri\" consistent;\n  server A.example:80 weight=3 max_fails=2;\n  # server gone;\n  server 10.0.0.2 down; }\n}";
    assert_eq!(
        fields(block)["servers"],
        json!([{"name": "A.example:80", "weight": 3}, {"name": "10.0.0.2", "weight": 1, "down": true}])
    );
    assert_eq!(
        [&fields(block)["system"], &fields(&block.replace(" consistent", ""))["system"]],
        ["nginx", "nginx-plain"]
    );
    for (text, words) in [
        ("upstream a {\n hash $uri;\n server b;", "no closing brace"),
        ("upstream a { server b; }", "hash directive"),
        ("upstream a { hash $uri;\n server b weight=0; }", "line 2"),
    ] {
        assert_refused(read_cluster(text), words);
    }
}

#[test]
fn nodetool_ring_gives_tokens() {
    let ring = "$ nodetool ring\n\nDatacenter: dc1\n==========\nAddress   Rack   Status State   Load       Owns    Token\n                   900\n\
                10.0.0.1  rack1  Up     Normal  70.1 KiB   50.00%  -5\n10.0.0.2  us-east-1a-1Down Normal  ?  ?  7\n10.0.0.1  rack1  Up     Normal  70.1 KiB   50.00%  900\n";
    assert_eq!(
        fields(ring)["servers"],
        json!([{"name": "10.0.0.1", "down": false, "tokens": ["-5", "900"]}, {"name": "10.0.0.2", "down": true, "tokens": ["7"]}])
    );
    assert_refused(read_cluster(&ring[..ring.len() - 2]), "cut short");
}

#[test]
fn a_plain_list_reads_the_same_however_it_is_typed() {
    for text in [
        "a:1 2\nb:1 1.5\nc:1",
        "# tier one\r\na:1,2\r\n\r\nb:1,1.5\r\nc:1,\r\n",
        "a:1;2\nb:1;1,5\nc:1",
        "a:1 weight=2\nb:1 weight=1.5\nc:1",
        "  - a:1:2\n  - b:1:1.5\n  - c:1:1",
        "Our caches\n\nWEIGHT;Name\n2;a:1\n1,5;b:1\n;\n;c:1",
        "name weight\na:1 2\nb:1 1.5\nc:1 1",
    ] {
        assert_eq!(
            fields(text)["servers"],
            json!([{"name": "a:1", "weight": 2}, {"name": "b:1", "weight": 1.5}, {"name": "c:1", "weight": 1}]),
            "{text}"
        );
    }
    for (text, words) in [
        ("", "nothing to read"),
        ("a\nthis is prose", "line 2"),
        ("a -1", "line 1"),
        ("a\na", "two servers"),
        ("a;1,500", "could be a decimal"),
    ] {
        assert_refused(read_cluster(text), words);
    }
}

#[test]
fn keys_are_never_trimmed_retyped_or_normalised() {
    let expected = [" a ", "007", "\u{304b}\u{3099}", "x,y", "=1+1", "q\"t"];
    let lines = expected.join("\r\n\r\n") + "\r\n007";
    let utf16: Vec<u8> = "\u{feff}".encode_utf16().chain(lines.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let numbered = "127.0.0.1:6379> KEYS *\n 9) \" a \"\n10) \"007\"\n11) \"\\xe3\\x81\\x8b\\xe3\\x82\\x99\"\n12) \"x,y\"\n13) \"=1+1\"\n14) \"q\\\"t\"\n127.0.0.1:6379> ";
    let pasted = format!("```text\n{lines}\n \t\n```\n");
    for bytes in
        [lines.as_bytes(), pasted.as_bytes(), format!("\u{feff}{lines}").as_bytes(), &utf16, numbered.as_bytes()]
    {
        assert_eq!(read_keys(bytes, None).unwrap(), expected);
    }
    for separator in [",", ";", "\t"] {
        let rows = expected
            .map(|key| format!("1{separator}\"{}\"", key.replace('"', "\"\"")))
            .join(&format!("\n{separator}\n\n"));
        assert_eq!(
            read_keys(format!("Key report\n\nsize{separator} KEY \n{rows}").as_bytes(), Some("key")).unwrap(),
            expected
        );
    }
}

#[test]
fn quotes_and_headers_count_only_where_the_whole_file_agrees() {
    assert_eq!(read_keys(b"\"a\"\n\"b\\n\"\n", None).unwrap(), ["a", "b\n"]);
    assert_eq!(read_keys(b"\"a\"\nb\n", None).unwrap(), ["\"a\"", "b"]);
    assert_eq!(Choice::suggested("user:1\nuser:2\n", true).key, None);
    assert_eq!(Choice::suggested("id\nuser:2\n", true).key.as_deref(), Some("id"));
}

#[test]
fn bad_key_files_name_the_line() {
    for (bytes, column, words) in [
        (&b"a\nb\n\xff"[..], None, "line 3 is not valid UTF-8"),
        (b"1) \"a\"\n2) \"\\xff\"", None, "line 2: the key"),
        (b"1) \"a\"\n2) \"b", None, "line 2"),
        (b"1) \"a\"\n3) \"b\"", None, "missing"),
        (b"id,name\n1,a", Some("key"), "the header has \"id\" and \"name\""),
        (b"key,size\na,1\nTotal,1\n,\n", Some("key"), "line 3 looks like a row of totals"),
        (b"$ valkey-cli --scan\n\"a\n\"b\"", None, "closing quote is missing"),
        (b"key,KEY\n1,a", Some("key"), "two columns"),
        (b"n,key\r\n\r\n1,a\r\n2,b,c", Some("key"), "line 4 has 3 cells"),
        (b"n,key\n1,\"a\n2,b\n", Some("key"), "line 2 is never closed"),
    ] {
        assert_refused(read_keys(bytes, column), words);
    }
}

#[test]
fn sizes_and_requests_weigh_the_results() {
    let text = "Key;Bytes;Requests\nfoo;1.000;5\nbar;24;7\nfoo;1 000;1\n";
    let read = finish(keys::read(text, &Choice::suggested(text, false), &Pace::default())).unwrap();
    assert_eq!(
        (read.repeats, read.list.to_json()),
        (1, json!({"list": ["foo", "bar"], "bytes": [1_000, 24], "requests": [6, 7]}))
    );
    let report = open(json!({"algorithm": "slots", "servers": 3, "keys": read.list.to_json()})).report();
    assert_eq!(report.servers.iter().map(|server| server.traffic.round()).collect::<Vec<_>>(), [7.0, 0.0, 6.0]);
    assert_eq!(
        ["1,234,567", "1.234,5", "0,125", "2e3"].map(|text| table::number(text, false).unwrap()),
        [1_234_567.0, 1_234.5, 0.125, 2_000.0]
    );
}

#[test]
fn exports_keep_text_as_text() {
    let simulation = open(
        json!({"algorithm": "slots", "keys": ["=1+1", "x\"\n"], "servers": [{"name": "a;b:1", "slots": "0-16383"}, {"name": "$(x):2", "slots": ""}], "steps": [{"remove": "a;b:1"}]}),
    );
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    assert_eq!(
        text(finish(plan::moves_csv(&simulation, &Pace::default()))),
        "\u{feff}key,from,to\r\n'=1+1,a;b:1,$(x):2\r\n\"x\"\"\n\",a;b:1,$(x):2\r\n"
    );
    assert!(
        text(finish(plan::moves_json_lines(&simulation, &Pace::default())))
            .starts_with("{\"key\":\"=1+1\",\"from\":\"a;b:1\",\"to\":\"$(x):2\"}\n")
    );
    assert!(text(plan::slots_csv(&simulation)).ends_with("0,16383,a;b:1,$(x):2\r\n"));
    let script = plan::commands(&simulation).unwrap();
    assert!(script.contains("'a;b:1' '$(x):2'") && !script.replace("'$(x):2'", "").contains("$(x)"));
    assert_refused(plan::commands(&open(json!({"algorithm": "slots", "steps": [{"add": "E"}]}))), "host:port");
}

#[test]
fn nothing_that_only_looks_like_a_header_or_a_prompt_is_dropped() {
    assert_refused(read_cluster("web\ndb\nserver\ncache"), "could be a header");
    let names = |text: &str| open(fields(text)).report().servers.into_iter().map(|it| it.name).collect::<Vec<_>>();
    assert_eq!(names("name\nweb\nserver"), ["web", "server"]);
    assert_eq!(names("Our servers\nname\nweb"), ["web"]);
    assert_eq!(names("fe80::1\nfd00::2"), ["fe80::1", "fd00::2"]);
    let scan = b"$ valkey-cli --scan\ntag:<b>\njobs/nodetool\nme@x$\n$ ";
    assert_eq!(read_keys(scan, None).unwrap(), ["tag:<b>", "jobs/nodetool", "me@x$"]);
    assert_eq!(read_keys(b"key\napi|key\nx|y\nuser:1", Some("key")).unwrap(), ["api|key", "x|y", "user:1"]);
    assert_eq!(read_keys(b"Key\nExported today\nkey,size\na,1", Some("key")).unwrap(), ["a"]);
    let from_pandas = ",id,name\n0,u1,x\n1,u2,y";
    assert_eq!(Choice::suggested(from_pandas, true).key.as_deref(), Some("id"));
    assert_eq!(table::read_rows(from_pandas).unwrap(), json!([["id", "name"], ["u1", "x"], ["u2", "y"]]));
}
