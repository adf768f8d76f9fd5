//! Imports point one way, and the core knows of no browser, clock or file.

use crate::{files, read};

/// Each layer, and the layers that it may use.
const LAYERS: [(&str, &[&str]); 7] = [
    ("placement", &[]),
    ("models", &["placement"]),
    ("simulation", &["models", "placement"]),
    ("import", &["simulation", "models", "placement"]),
    ("scene", &["simulation", "models", "placement"]),
    ("paint", &["scene", "simulation", "models", "placement"]),
    ("web", &["paint", "scene", "import", "simulation", "models", "placement"]),
];

/// The first word of each path in a file's code that starts from the crate's root.
fn reached_from_the_root(source: &str) -> Vec<String> {
    let code: String = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let mut heads = Vec::new();
    for path in code.replace("super::super::", "crate::").split("crate::").skip(1) {
        let mut depth = 0;
        let outermost = path.chars().map_while(|letter| {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            (depth > 0).then_some(if depth == 1 { letter } else { ' ' })
        });
        let group: String = outermost.skip(1).collect();
        let items = if group.is_empty() { vec![path] } else { group.split(',').collect() };
        heads.extend(
            items
                .iter()
                .filter_map(|item| item.trim().split(|it: char| !it.is_alphanumeric()).next().map(String::from)),
        );
    }
    heads
}

#[test]
fn a_layer_uses_only_the_layers_below_it() {
    for (layer, allowed) in LAYERS {
        for path in files(&format!("src/{layer}")) {
            for word in reached_from_the_root(&read(&path)).iter().map(String::as_str) {
                let used =
                    if ["Scenario", "Simulation", "Step", "Report"].contains(&word) { "simulation" } else { word };
                let is_layer = LAYERS.iter().any(|other| other.0 == used);
                assert!(!is_layer || used == layer || allowed.contains(&used), "{path} uses {used}");
            }
        }
    }
}

#[test]
fn the_check_sees_grouped_nested_and_inline_paths() {
    let source = "use crate::{\nFULL,\nweb::{x, y},\nimport};\nlet a = crate::scene::lerp(super::super::models::A);\n// crate::paint";
    assert_eq!(reached_from_the_root(source), ["FULL", "web", "import", "scene", "models"]);
}

#[test]
fn only_the_web_layer_touches_the_world() {
    for path in files("src").iter().filter(|path| !path.starts_with("src/web")) {
        for word in
            ["web_sys", "js_sys", "wasm_bindgen", "yew", "std::time", "std::fs", "std::env", "HashMap", "HashSet"]
        {
            assert!(!read(path).contains(word), "{path} uses {word}");
        }
    }
}
