//! What the page is told about its listings: links, functions, definitions, graphs and phases.

use shaderscope::internal::{Compilation, Goal, Graph, Host, Listing, Phase, Request, Source};
use shaderscope::{OptLevel, Options, Target};
use std::path::Path;

const WAVES: &str = "// Waves
float wave(float x) { return sin(x); }
float wave(vec2 p) { return wave(p.x) + wave(p.y); }
void mainImage(out vec4 color, vec2 at) {
  float sum = 0.0;
  bool isLeft = at.x < 9.0;
  for (int i = 0; i < 90; i++) {
    float scaled = at.y * float(i);
    if (isLeft)
      sum += wave(vec2(scaled));
  }
  switch (iFrame) { case -7: discard; }
  color = vec4(sum);
}";

fn compile(files: &[(&str, &str)], opt: OptLevel, target: Target) -> Compilation {
    let mut options = Options::default();
    options.opt = opt;
    options.target = target;
    let source = |&(name, text): &(&str, &str)| Source {
        name: name.into(),
        text: text.into(),
    };
    let request = Request {
        sources: files.iter().map(source).collect(),
        options,
        ..Request::default()
    };
    let host = Host {
        include: None,
        clock: Some(|| 0.0),
    };
    Compilation::new(request, Goal::Wgsl, host)
}

fn waves(opt: OptLevel, target: Target) -> Compilation {
    compile(&[("Image", WAVES)], opt, target)
}

fn line_of(listing: &Listing, line: u32) -> &str {
    listing.text.lines().nth(line as usize - 1).unwrap().trim()
}

/// The lines of the listing that are made from a line of the source.
fn made_from(listing: &Listing, source_line: u32) -> Vec<&str> {
    let links = listing
        .links
        .iter()
        .filter(|link| link.origins[0].line == source_line);
    links.map(|link| line_of(listing, link.line)).collect()
}

#[test]
fn every_line_that_costs_something_links_to_its_wgsl() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut checked = 0;
    let mut unlinked = Vec::new();
    for folder in [
        "web/examples",
        "tests/shaders/es",
        "tests/shaders/desktop",
        "tests/compute",
    ] {
        for entry in std::fs::read_dir(root.join(folder)).unwrap() {
            let path = entry.unwrap().path();
            let Ok(text) = std::fs::read_to_string(&path) else {
                continue;
            };
            let name = path.file_name().unwrap().to_str().unwrap();
            for opt in [OptLevel::O0, OptLevel::O1, OptLevel::O2] {
                let compilation = compile(&[(name, &text)], opt, Target::WebGpu);
                // The folders also hold files that are no whole shader.
                if compilation.failed() {
                    continue;
                }
                checked += 1;
                let wgsl = compilation.linked_wgsl().unwrap();
                for cost in compilation.costs() {
                    let is_linked = wgsl
                        .links
                        .iter()
                        .any(|link| link.origins.contains(&cost.place));
                    if cost.own + cost.inlined > 0 && !is_linked {
                        unlinked.push(format!("{name}:{} at {opt:?}", cost.place.line));
                    }
                }
            }
        }
    }
    assert!(checked > 60, "only {checked} compiled");
    assert_eq!(unlinked, [""; 0]);
}

#[test]
fn a_line_links_to_the_statements_that_it_became() {
    let wgsl = waves(OptLevel::O2, Target::WebGpu).linked_wgsl().unwrap();
    assert_eq!(
        made_from(&wgsl, 7).last(),
        Some(&"for (var i = 0i; i < 90i; i = i + 1i) {")
    );
    assert_eq!(made_from(&wgsl, 9), ["sum = select(sum, sum_1, isLeft);"]);
    let plain = waves(OptLevel::O0, Target::WebGpu).linked_wgsl().unwrap();
    assert_eq!(made_from(&plain, 9), ["if isLeft {"]);
    assert!(made_from(&wgsl, 2).iter().all(|line| line.contains("sin(")));
    let switched = made_from(&wgsl, 12);
    assert!(switched.contains(&"discard;"), "{switched:?}");
}

#[test]
fn a_texture_on_a_line_of_its_own_links_to_its_use() {
    let text = "@group(0) @binding(0) var picture: texture_2d<f32>;
      @group(0) @binding(1) var smoothly: sampler;
      @fragment fn main() -> @location(0) vec4f {
        return textureSample(
          picture,
          smoothly,
          vec2f(0.5));
      }";
    let wgsl = compile(&[("a.wgsl", text)], OptLevel::O2, Target::WebGpu)
        .linked_wgsl()
        .unwrap();
    assert!(made_from(&wgsl, 4)[0].contains("textureSample("));
    for line in [5, 6] {
        assert_eq!(made_from(&wgsl, line), made_from(&wgsl, 4)[..1]);
    }
}

#[test]
fn listings_know_their_functions_and_definitions() {
    let compilation = waves(OptLevel::O0, Target::WebGpu);
    let ir = compilation.ir(0);
    let spirv = compilation.disassembly().unwrap();
    let wgsl = compilation.linked_wgsl().unwrap();
    for (listing, end, count) in [(&ir, "}", 4), (&spirv, "OpFunctionEnd", 4), (&wgsl, "}", 5)] {
        assert_eq!(listing.functions.len(), count);
        for function in &listing.functions {
            let head = line_of(listing, function.first);
            let name = &function.name;
            assert!(
                head.starts_with(&format!("fn {name}("))
                    || head.starts_with(&format!("%{name} = OpFunction "))
            );
            assert_eq!(line_of(listing, function.last), end);
        }
    }
    let defining = |listing: &Listing, id: &str| {
        let found = listing.definitions.iter().find(|each| each.id == id);
        line_of(listing, found.unwrap().line).to_string()
    };
    assert!(defining(&ir, "%p").starts_with("fn wave"));
    assert!(defining(&ir, "%sum").starts_with("%sum: "));
    assert_eq!(defining(&spirv, "%float"), "%float = OpTypeFloat 32");
}

fn labels(graph: &Graph, is_structural: bool) -> Vec<&str> {
    let edges = graph
        .edges
        .iter()
        .filter(|edge| edge.is_structural == is_structural);
    edges.filter_map(|edge| edge.label.as_deref()).collect()
}

#[test]
fn the_graphs_have_each_call_and_each_branch() {
    let compilation = waves(OptLevel::O0, Target::Vulkan);
    let calls = compilation.call_graph(0);
    let position = |id: &str| calls.nodes.iter().position(|node| node.id == id).unwrap();
    let edges: Vec<_> = calls
        .edges
        .iter()
        .map(|edge| (position(&edge.from), position(&edge.to)))
        .collect();
    assert_eq!(edges, [(1, 0), (2, 1), (3, 2)]);
    assert_eq!(labels(&calls, false), ["×2"]);

    let flow = compilation.flow_graph("mainImage").unwrap();
    assert_eq!(
        labels(&flow, false),
        ["true", "false", "true", "false", "default", "-7"]
    );
    assert_eq!(labels(&flow, true), ["merge", "continue", "merge", "merge"]);
    assert!(
        flow.edges
            .iter()
            .all(|edge| flow.nodes.iter().any(|node| node.id == edge.to))
    );
    let discard = flow
        .nodes
        .iter()
        .find(|node| node.lines == ["OpKill"])
        .unwrap();
    assert_eq!(discard.origins[0][0].line, 12);
}

#[test]
fn each_step_has_its_phase() {
    let steps = waves(OptLevel::O2, Target::WebGpu).summary().steps;
    let mut phases: Vec<Phase> = steps.iter().map(|step| step.phase).collect();
    phases.dedup();
    assert_eq!(
        phases,
        [
            Phase::Read,
            Phase::Optimize,
            Phase::Settle,
            Phase::Shape,
            Phase::LeaveSsa
        ]
    );
    // A lesson's checks read the IR from before this pass.
    let first = steps.iter().find(|step| step.phase == Phase::LeaveSsa);
    assert_eq!(first.unwrap().name, "shape-loops");
}

#[test]
fn the_sampler_of_a_texture_that_is_only_fetched_from_is_unused() {
    let text = "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p) + texelFetch(iChannel1, ivec2(p), 0); }";
    let summary = compile(&[("Image", text)], OptLevel::O2, Target::WebGpu).summary();
    let unused = summary.unused_bindings.unwrap();
    let bindings = summary.reflection.unwrap().bindings;
    let named = bindings
        .iter()
        .filter(|each| unused.contains(&[each.group, each.binding]));
    let found: Vec<_> = named.map(|each| (&*each.name, each.kind)).collect();
    assert_eq!(found, [("iChannel1", shaderscope::BindingKind::Sampler)]);
}
