//! A program in several files: what is read, and how errors, names and the debugger cross into an included one.

use shaderscope::internal::{
    Compilation, Goal, Host, Invocation, Request, Source, View, WatchAnswer, WatchQuestion,
};

const MAIN: &str = "#define GAIN 2.0
float early;
#include \"outer\"
#include \"inner\"
#undef GAIN
#define GAIN 100.0
float late;
void mainImage(out vec4 color, vec2 at) {
  float x = outer(at.x);
#include \"chunk\"
}";
const OUTER: &str = "#pragma once
#define BIAS 0.25
#include \"inner\"
float outer(float x) { return inner(x); }";
const INNER: &str = "#pragma once
#include \"outer\"
float inner(float x) {
  return x * GAIN + BIAS;
}";
const FILES: [(&str, &str); 3] = [
    ("outer", OUTER),
    ("inner", INNER),
    ("chunk", "color = vec4(x);"),
];

fn compiled(main: &str, files: &[(&str, &str)]) -> (Request, Compilation) {
    let source = |&(name, text): &(&str, &str)| Source {
        name: name.into(),
        text: text.into(),
    };
    let request = Request {
        sources: vec![source(&("Image", main))],
        files: files.iter().map(source).collect(),
        ..Request::default()
    };
    let include = |path: &str, _: &str| {
        let found = files.iter().find(|(name, _)| *name == path);
        found.map(source).ok_or("no such file".to_string())
    };
    let host = Host {
        include: Some(&include),
        clock: Some(|| 0.0),
    };
    let compilation = Compilation::new(request.clone(), Goal::Optimized, host);
    (request, compilation)
}

#[test]
fn pragma_once_ends_a_cycle_and_listings_link_to_the_files() {
    let (request, compilation) = compiled(MAIN, &FILES);
    assert_eq!(compilation.diagnostics(), []);
    let links = compilation.ir(0).links;
    let mut origins = links.iter().flat_map(|link| &link.origins);
    assert!(origins.any(|origin| (origin.source, origin.line) == (2, 4)));
    assert!(compilation.outline(&request, false).text.contains("0.25"));
}

#[test]
fn a_cycle_without_a_guard_says_how_to_end_it() {
    let files = [("a", "#include \"b\""), ("b", "#include \"a\"")];
    let diagnostics = compiled("#include \"a\"", &files).1.diagnostics();
    assert_eq!(diagnostics.len(), 1);
    let help = diagnostics[0].help.as_ref().unwrap();
    assert!(help.contains("#pragma once"));
}

#[test]
fn the_summary_names_the_include_that_is_missing() {
    let includes = compiled(MAIN, &FILES[..1]).1.summary().includes;
    let uses: Vec<_> = includes
        .iter()
        .map(|each| (&*each.from, &*each.path, each.file.as_deref()))
        .collect();
    let expected = [("Image", "outer", Some("outer")), ("outer", "inner", None)];
    assert_eq!(uses, expected);
}

#[test]
fn errors_come_in_the_order_of_reading() {
    let main = "#include \"a\"\nvoid mainImage(out vec4 color, vec2 at) { color = second; }";
    let (_, compilation) = compiled(main, &[("a", "\n\n\nfloat f() { return first; }")]);
    let diagnostics = compilation.diagnostics().into_iter();
    let files: Vec<_> = diagnostics
        .map(|each| each.location.unwrap().file)
        .collect();
    assert_eq!(files, ["a", "Image"]);
}

#[test]
fn the_entry_point_may_be_in_an_included_file() {
    let scene = "void mainImage(out vec4 color, vec2 at) { color = vec4(iTime); }";
    let (_, compilation) = compiled("#include \"scene\"", &[("scene", scene)]);
    assert_eq!(compilation.diagnostics(), []);
}

#[test]
fn a_name_is_known_from_where_it_is_read() {
    let (_, mut compilation) = compiled(MAIN, &FILES);
    let mut home = |file: &str, offset: usize, name: &str| {
        let meaning = compilation.meanings(file, offset, Some(name)).pop()?;
        Some(meaning.definition?.file)
    };
    let call = MAIN.find("outer(").unwrap();
    assert_eq!(home("Image", call, "inner").unwrap(), "inner");
    assert_eq!(home("Image", call, "BIAS").unwrap(), "outer");
    assert_eq!(home("Image", 0, "inner"), None);
    let body = INNER.find("return").unwrap();
    assert_eq!(home("inner", body, "early").unwrap(), "Image");
    assert_eq!(home("inner", body, "late"), None);
    assert_eq!(home("inner", body, "outer"), None);
    assert_eq!(home("chunk", 0, "x").unwrap(), "Image");
}

#[test]
fn a_watch_in_an_included_file_has_the_names_and_macros_of_its_place() {
    let (request, compilation) = compiled(MAIN, &FILES);
    let invocation = Invocation {
        size: [4, 4, 1],
        at: [1, 0],
        ..Invocation::default()
    };
    let run = compilation.record(None, invocation, Vec::new()).unwrap();
    let value = |source: u32, function: &str, text: &str| {
        let trace = &run.trace;
        let is_there = |stop: &[u32; 3]| trace.sites[stop[0] as usize].source == source;
        let stop = trace.stops.iter().position(is_there).unwrap();
        let site = trace.stops[stop][0];
        assert_eq!(trace.sites[site as usize].function, function);
        let question = WatchQuestion {
            text: text.into(),
            view: View {
                site,
                variables: (0..trace.variables.len() as u32).collect(),
            },
            stops: vec![stop as u32],
        };
        match compilation.watch(&request, None, &run, &question) {
            WatchAnswer::Value { value, .. } => value.numbers,
            other => panic!("{other:?}"),
        }
    };
    // The pixel's middle is at 1.5.
    assert_eq!(value(2, "inner", "x * GAIN + BIAS"), [3.25]);
    assert_eq!(value(3, "mainImage", "x * GAIN"), [325.0]);
}
