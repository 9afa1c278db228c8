//! What the page is told of an ISF header, and what the user is told of a faulty one.

use crate::{feeds, first_error, request, summary};
use serde_json::{Value, json};

fn with_header(fields: &str) -> String {
    format!(
        "// A licence.\n/*{{ \"ISFVSN\": \"2\",\n{fields} }}*/\nvoid main() {{ gl_FragColor = vec4(1); }}"
    )
}

fn hosting(fields: &str) -> Value {
    let summary = summary(request(&with_header(fields)));
    assert_eq!(summary["diagnostics"], json!([]));
    summary["hosting"].clone()
}

#[test]
fn inputs_become_controls() {
    let fields = r#""DESCRIPTION": "Two
        lines", "INPUTS": [
        { "NAME": "gain", "TYPE": "float", "LABEL": "Gain, in dB", "MIN": 2., "MAX": "8", },
        { "NAME": "mode", "TYPE": "long", "VALUES": [4, 7], "LABELS": ["Four"] },
        { "NAME": "ink", "TYPE": "color", "DEFAULT": [1, 0.5, 0] },
        { "NAME": "flat", "TYPE": "bool", "DEFAULT": 1.0 },
        { "NAME": "reset", "TYPE": "event" },
    ]"#;
    let expected = json!([
        { "name": "gain", "label": "Gain, in dB", "range": [2.0, 8.0], "initial": [2.0], "choices": [] },
        { "name": "mode", "kind": "menu", "initial": [4.0], "choices": [[4.0, "Four"], [7.0, "7"]] },
        { "name": "ink", "kind": "color", "initial": [1.0, 0.5, 0.0, 1.0], "choices": [] },
        { "name": "flat_", "initial": [1.0], "choices": [] },
        { "name": "reset", "kind": "event", "initial": [0.0], "choices": [] },
    ]);
    assert_eq!(hosting(fields)["controls"], expected);
}

#[test]
fn passes_of_either_version_have_their_sizes_in_postfix_order() {
    let fields = r#""INPUTS": [{ "NAME": "n", "TYPE": "float" }],
        "PERSISTENT_BUFFERS": { "old": { "WIDTH": 3, "FLOAT": true } },
        "PASSES": [{ "TARGET": "old" }, { "TARGET": "new", "HEIGHT": "max($HEIGHT - 2*$n - 1, -2^2, 1)" }]"#;
    let height = json!([
        "$HEIGHT", 2.0, "$n", "*", "-", 1.0, "-", 0.0, 2.0, 2.0, "pow", "-", "max", 1.0, "max"
    ]);
    let expected = json!([
        { "target": "old", "isPersistent": true, "isFloat": true, "width": [3.0], "height": [] },
        { "target": "new", "isPersistent": false, "isFloat": false, "width": [], "height": height },
    ]);
    assert_eq!(hosting(fields)["passes"], expected);
}

#[test]
fn images_and_sounds_take_channels_in_the_order_of_the_header() {
    let text = r#"/*{ "INPUTS": [
            { "NAME": "bars", "TYPE": "audioFFT", "MAX": 16 }, { "NAME": "photo", "TYPE": "image" }
        ], "IMPORTED": { "mask": { "PATH": "mask.png" } } }*/
        void main() { gl_FragColor = IMG_THIS_PIXEL(mask) + IMG_PIXEL(photo, IMG_SIZE(bars)); }"#;
    let found = feeds(request(text));
    for feed in [
        "bars: channel 0 as levels 16",
        "photo: channel 1",
        "mask: channel 2",
    ] {
        assert!(found.contains(&feed.into()), "{feed} is not in {found:?}");
    }
}

#[test]
fn a_fault_in_the_header_has_its_place() {
    let deep = format!(r#""PASSES": [{{ "WIDTH": "{}" }}]"#, "(".repeat(100_000));
    let many = format!(r#""PASSES": [{}]"#, "{},".repeat(33));
    for (fields, place, words) in [
        (r#""INPUTS": [ é ]"#, "3:13:", "expected value"),
        (r#""INPUTS": 1"#, "3:1:", "must be a list"),
        (r#""INPUTS": [{ "TYPE": "float" }]"#, "3:1:", "no `NAME`"),
        (
            r#""INPUTS": [{ "NAME": "a", "TYPE": "text" }]"#,
            "3:22:",
            "none of event",
        ),
        (
            r#""INPUTS": [{ "NAME": "a; b", "TYPE": "float" }]"#,
            "3:22:",
            "cannot be a name",
        ),
        (
            r#""PASSES": [{ "WIDTH": "$nothing" }]"#,
            "3:23:",
            "which is no input",
        ),
        (
            r#""PASSES": [{ "WIDTH": "floor(1" }]"#,
            "3:23:",
            "lacks a `)`",
        ),
        (&deep, "3:23:", "nested too deeply"),
        (&many, "3:1:", "limit of 32"),
    ] {
        let error = first_error(request(&with_header(fields)));
        assert!(
            error.starts_with(place) && error.contains(words),
            "{error:.200}"
        );
    }
}
