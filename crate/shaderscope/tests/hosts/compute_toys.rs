//! compute.toys' conventions: when they are recognised, what its directives do, and where errors point.

use serde_json::{Value, json};
use shaderscope::internal::{Compilation, Goal, Host, Request, Source};
use shaderscope::{HostName, Options, Severity, compile};

const KERNEL: &str = "
@compute @workgroup_size(8, 8)
fn paint(@builtin(global_invocation_id) id: uint3) {
    textureStore(screen, id.xy, float4(time.elapsed, custom.Gain, 0, 1));
}";

fn summary(text: &str) -> Value {
    let request = Request {
        sources: vec![Source {
            name: "toy.wgsl".into(),
            text: text.into(),
        }],
        ..Request::default()
    };
    serde_json::to_value(Compilation::new(request, Goal::Wgsl, Host::default()).summary()).unwrap()
}

/// The first error, after its line and its column.
fn error_in(text: &str, host: Option<HostName>) -> Option<String> {
    let mut options = Options::default();
    options.host = host;
    let diagnostics = compile(text, &options).diagnostics;
    let error = diagnostics
        .iter()
        .find(|each| each.severity == Severity::Error)?;
    let location = error.location.as_ref().unwrap();
    assert_eq!(location.file, "source");
    Some(format!(
        "{}:{}: {}",
        location.start.line, location.start.column, error.message
    ))
}

#[test]
fn the_host_is_recognised_only_in_text_that_needs_it() {
    assert_eq!(summary(KERNEL)["hosting"]["label"], "compute.toys");
    assert!(error_in(KERNEL, Some(HostName::Plain)).is_some());

    let plain = "@group(0) @binding(0) var screen: texture_storage_2d<rgba8unorm, write>;
        /*
        #storage nothing f32 */
        @compute @workgroup_size(1) fn paint() { textureStore(screen, vec2(0), vec4f(1)); }";
    assert!(summary(plain).get("hosting").is_none());
    assert_eq!(error_in(plain, None), None);

    let unmarked = "@compute @workgroup_size(1) fn store() { passStore(0, int2(0), float4(1)); }";
    assert!(error_in(unmarked, None).is_some());
    assert_eq!(error_in(unmarked, Some(HostName::ComputeToys)), None);
}

#[test]
fn reflection_says_what_the_host_feeds() {
    let reflection = compile(KERNEL, &Options::default()).reflection.unwrap();
    let named = |name: &str| {
        reflection
            .bindings
            .iter()
            .find(|each| each.name == name)
            .unwrap()
    };
    assert_eq!(named("screen").feed.as_deref(), Some("picture"));
    for (buffer, member, feed) in [("time", "elapsed", "time"), ("custom", "Gain", "control")] {
        let first = &named(buffer).members.as_ref().unwrap()[0];
        assert_eq!((&*first.name, first.feed.as_deref()), (member, Some(feed)));
    }
}

#[test]
fn directives_take_macros_and_arithmetic_and_obey_conditions() {
    let directives = "
        #define SIDE 4 // a comment
        #calcdefine GROUPS ceil(SCREEN_WIDTH / (SIDE * 75)) - -1
        #if GROUPS == 4 && !0
            #ifdef MISSING
                #nonsense
            #else
                #workgroup_count paint GROUPS SIDE 1
            #endif
        #else
            #dispatch_once paint
        #endif
        #dispatch_count paint SIDE*2
        diagnostic(off, derivative_uniformity);";
    let summary = summary(&format!("{directives}{KERNEL}"));
    assert_eq!(summary["diagnostics"], json!([]));
    assert_eq!(summary["hosting"]["size"], json!([800, 450]));
    assert_eq!(
        summary["hosting"]["dispatches"],
        json!([{ "entry": "paint", "workgroups": [4, 4, 1], "repeats": 8, "isOnce": false }])
    );
}

#[test]
fn errors_keep_their_places() {
    let doubling: String = (1..40)
        .map(|n| format!("#define M{n} M{0} M{0}\n", n - 1))
        .collect();
    for (text, place, words) in [
        (
            "#define LONG_NAME 1\nconst a = LONG_NAME + missing;",
            "2:23:",
            "missing",
        ),
        (
            "#define BROKEN missing\nconst a = 1 + BROKEN;",
            "2:15:",
            "missing",
        ),
        ("#storage cells array<Missing>", "1:22:", "Missing"),
        ("const time = 1;", "1:7:", "time"),
        ("  #include \"someone/else\"", "1:3:", "fetches nothing"),
        ("#include \"davidar/scan\"", "1:1:", "SCAN_"),
        (
            "#include <string>\nconst a = \"é more than twenty characters\";",
            "2:11:",
            "at most 20",
        ),
        ("#workgroup_count paint 1 2", "1:1:", "X Y Z"),
        ("#dispatch_count paint 1.5", "1:1:", "whole number"),
        ("#define TWICE(x) 2 * x", "1:1:", "parameters"),
        ("#if 1", "1:1:", "no `#endif`"),
        ("#else", "1:1:", "no `#if`"),
        ("#pragma once", "1:1:", "no directive"),
        (
            &format!("#if {}\n#endif", "(".repeat(100_000)),
            "1:1:",
            "not arithmetic",
        ),
        (&doubling, "", "over the limit"),
    ] {
        let error = error_in(&format!("{text}{KERNEL}"), None).unwrap();
        assert!(
            error.starts_with(place) && error.contains(words),
            "{error:.200}"
        );
    }
}
