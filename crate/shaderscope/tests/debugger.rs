//! What the debugger records of an invocation, and what its probes draw.

use shaderscope::internal::*;
use shaderscope::{Language, Options};

const SUMS: &str = "float twice(float x, out float rest) {
  rest = 1.0 - x;
  return 2.0 * x;
}
void mainImage(out vec4 color, vec2 at) {
  float sum = 0.0, rest;
  for (int i = 1; i <= 2; i++) {
    sum += twice(at.x * float(i), rest);
  }
  color = vec4(sum, rest, sqrt(at.y - 2.0), 1.0);
}";

fn request(text: &str) -> Request {
    Request {
        sources: vec![Source {
            name: "Image".into(),
            text: text.into(),
        }],
        ..Request::default()
    }
}

fn compile(request: Request) -> Compilation {
    Compilation::new(
        request,
        Goal::Optimized,
        Host {
            include: None,
            clock: Some(|| 0.0),
        },
    )
}

fn trace_of(compilation: &Compilation, step: Option<usize>, at: [u32; 2]) -> Trace {
    assert!(!compilation.failed(), "{:?}", compilation.diagnostics());
    let invocation = Invocation {
        size: [16, 16, 1],
        at,
        ..Invocation::default()
    };
    compilation
        .record(step, invocation, Vec::new())
        .unwrap()
        .trace
}

/// The first number of each write.
fn history(trace: &Trace, name: &str) -> Vec<f64> {
    let own = trace
        .writes
        .iter()
        .filter(|write| trace.variables[write[0] as usize].name == name);
    own.map(|write| trace.numbers[write[2] as usize]).collect()
}

fn probed(text: &str, probe: Probe) -> Option<[f32; 4]> {
    let compilation = compile(Request {
        probe: Some(probe),
        ..request(text)
    });
    let last = compilation.summary().steps.len().checked_sub(1)?;
    trace_of(&compilation, Some(last), [1, 6]).color
}

/// `marked` is a part of the source, with `«` and `»` round the selection.
fn selection(marked: &str) -> Probe {
    let (before, rest) = marked.split_once('«').unwrap();
    let start = SUMS.find(&marked.replace(['«', '»'], "")).unwrap() + before.len();
    Probe::Expression(0, start as u32, (start + rest.find('»').unwrap()) as u32)
}

#[test]
fn a_pixel_stops_on_each_line_that_it_runs() {
    let trace = trace_of(&compile(request(SUMS)), None, [1, 6]);
    let lines: Vec<u32> = trace
        .stops
        .iter()
        .map(|stop| trace.sites[stop[0] as usize].line)
        .collect();
    assert_eq!(lines, [6, 7, 8, 2, 3, 7, 8, 2, 3, 7, 10, 11]);
    assert_eq!(history(&trace, "x"), [1.5, 3.0]);
    assert_eq!(history(&trace, "sum"), [0.0, 3.0, 9.0]);
    assert_eq!(trace.color, Some([9.0, -2.0, 4.5f32.sqrt(), 1.0]));
    assert!(trace.non_finite.is_none() && !trace.is_cut_short);
}

#[test]
fn a_function_on_one_line_stops_again_at_its_end() {
    let trace = trace_of(
        &compile(request(
            "void mainImage(out vec4 c, vec2 p) { c = p.xyxy; }",
        )),
        None,
        [1, 6],
    );
    let [first, last] = trace.stops[..] else {
        panic!("{:?}", trace.stops)
    };
    assert_eq!(last[2], first[2] + 1);
}

#[test]
fn the_ir_after_every_pass_gives_the_same_colour() {
    let compilation = compile(request(SUMS));
    for step in 0..compilation.summary().steps.len() {
        assert_eq!(
            trace_of(&compilation, Some(step), [1, 6]).color,
            Some([9.0, -2.0, 4.5f32.sqrt(), 1.0])
        );
    }
}

#[test]
fn a_nan_is_found_with_its_operands() {
    let trace = trace_of(&compile(request(SUMS)), None, [1, 0]);
    let found = trace.non_finite.unwrap();
    assert_eq!(
        (trace.sites[found.site as usize].line, &*found.operation),
        (10, "sqrt -1.5")
    );
    assert_eq!(found.result, "nan");
}

/// The line and the operation of the origin, and the lines of the path.
fn nan_story(body: &str, step: Option<usize>) -> (u32, String, Vec<u32>) {
    let text = format!(
        "struct Hit {{ int id; vec2 at; }}; vec2 twice(vec2 x) {{ return x + x; }}\nvoid mainImage(out vec4 c, vec2 p) {{\n{body}\n}}"
    );
    let trace = trace_of(&compile(request(&text)), step, [1, 6]);
    let line = |event: &NonFinite| trace.sites[event.site as usize].line;
    let origin = trace.non_finite.as_ref().unwrap();
    (
        line(origin),
        origin.operation.clone(),
        trace.non_finite_path.iter().map(line).collect(),
    )
}

#[test]
fn the_nan_of_the_colour_is_followed_back_past_one_that_was_discarded() {
    let body = "float lost = log(-p.y);
      float kept = sqrt(-p.x);
      Hit hits[2]; hits[1] = Hit(1, twice(vec2(lost, kept)));
      float sum = 0.0; for (int i = 0; i < 9; i++) sum += hits[i % 2].at.y;
      c = vec4(lost > 0.0 ? lost : 0.0, sum * 2.0, 0, 1);";
    assert_eq!(
        nan_story(body, None),
        (4, "sqrt -1.5".into(), vec![7, 6, 1, 4])
    );
    let last = compile(request(SUMS)).summary().steps.len() - 1;
    assert_eq!(nan_story(body, Some(last)).1, "sqrt -1.5");
}

#[test]
fn a_nan_that_infinities_make_leads_on_to_them() {
    let body = "float far = 1.0 / (p.x - 1.5);\nc = vec4(far - far);";
    assert_eq!(
        nan_story(body, None),
        (4, "sub inf, inf".into(), vec![4, 3])
    );
}

#[test]
fn a_nan_that_misses_the_colour_has_no_path() {
    assert_eq!(
        nan_story("c = vec4(sqrt(-p.x) > 0.0);", None),
        (3, "sqrt -1.5".into(), vec![])
    );
}

#[test]
fn a_breakpoint_on_a_line_without_code_moves_down_within_its_function() {
    let text = "float unused() {\n return 1.0;\n}\nvoid mainImage(out vec4 c,\n vec2 p)\n{\n if (p.x < 0.0) {\n c.x = 1.0;\n } else {\n c.y = 1.0;\n }\n}";
    let lines = trace_of(&compile(request(text)), None, [1, 6]).breakpoint_lines;
    let found: Vec<_> = lines
        .iter()
        .map(|each| (each.line, each.stops_on, each.is_heading))
        .collect();
    let heading = [(4, 7, true), (5, 7, true), (6, 7, true)];
    let body =
        [(7, 7), (8, 8), (9, 10), (10, 10), (11, 12), (12, 12)].map(|(line, on)| (line, on, false));
    assert_eq!(found, [&heading[..], &body].concat());
}

#[test]
fn a_local_of_glsl_es_1_is_no_global() {
    let trace = trace_of(
        &compile(request(
            "void main() { int n = 3; gl_FragColor = vec4(n); }",
        )),
        None,
        [0, 0],
    );
    let local = trace.variables.iter().find(|variable| variable.name == "n");
    assert!(!local.unwrap().is_global);
}

#[test]
fn a_storage_buffer_is_read_by_its_layout() {
    let text = "#version 450
      struct Boid { vec3 at; mat2 turn; };
      layout(binding = 0) buffer Flock { uint count; Boid boids[]; } before;
      layout(binding = 1) buffer Next { uint count; Boid boids[]; } after;
      layout(local_size_x = 1) in;
      void main() {
        float n = before.boids[1].turn[1].x + before.boids[0].at.z + float(before.boids.length() + after.boids.length());
      }";
    let counting = |length: u32| (0..length).map(|word| (word as f32).to_bits()).collect();
    let invocation = Invocation {
        buffers: [
            ("before".into(), counting(20)),
            ("after".into(), counting(12)),
        ]
        .into(),
        ..Invocation::default()
    };
    let run = compile(request(text)).record(None, invocation, Vec::new());
    // A boid takes 8 words, from word 4 on. Its matrix starts at its fifth.
    assert_eq!(history(&run.unwrap().trace, "n"), [18.0 + 6.0 + 3.0]);
}

#[test]
fn a_run_too_long_to_keep_is_cut_short_and_still_has_its_colour() {
    let text = "void mainImage(out vec4 color, vec2 at) {
      float[1024] many; for (int i = 0; i < 5000; i++) { float[1024] copy = many; many[0] = copy[0] + 1.0; }
      color = vec4(many[0]); }";
    let trace = trace_of(&compile(request(text)), None, [0, 0]);
    assert!(trace.is_cut_short);
    assert_eq!(trace.color, Some([5000.0; 4]));
}

#[test]
fn sksl_vertex_and_compute_shaders_are_traced() {
    let traced = |lang, text: &str, at| {
        let mut options = Options::default();
        options.lang = Some(lang);
        history(
            &trace_of(
                &compile(Request {
                    options,
                    ..request(text)
                }),
                None,
                at,
            ),
            "n",
        )
    };
    assert_eq!(
        traced(
            Language::Sksl,
            "half4 main(float2 p) { float n = p.y; return half4(n); }",
            [1, 6]
        ),
        [6.5]
    );
    let vertex = "#version 300 es\nvoid main() { int n = gl_VertexID * 2; gl_Position = vec4(n); }";
    assert_eq!(traced(Language::Glsl, vertex, [7, 0]), [14.0]);
    let compute = "#version 450\nlayout(local_size_x = 4, local_size_y = 4) in;
      void main() { uint n = gl_GlobalInvocationID.x * 100u + gl_GlobalInvocationID.y; }";
    assert_eq!(traced(Language::Glsl, compute, [9, 6]), [906.0]);
}

#[test]
fn a_probe_draws_the_last_value_of_what_is_selected() {
    for (marked, expected) in [
        ("«at.x * float(i)»", 3.0),
        ("«twice(at.x * float(i), rest)»", 6.0),
        ("«sum» += ", 9.0),
        ("float «sum» = 0.0", 0.0),
        ("«rest = 1.0 - x;»", -2.0),
        ("twice(float «x»", 3.0),
        ("sqrt«(at.y - 2.0)»", 4.5),
        ("«at».y", 1.5),
        ("«i <= 2»", 0.0),
    ] {
        assert_eq!(
            probed(SUMS, selection(marked)).map(|color| color[0]),
            Some(expected),
            "{marked}"
        );
    }
    assert_eq!(probed(SUMS, selection("«x * float(i)»")), None);
}

#[test]
fn the_work_that_a_probe_counts_is_what_the_interpreter_does() {
    let instructions = trace_of(&compile(request(SUMS)), None, [1, 6]).instructions;
    assert_eq!(
        f64::from(probed(SUMS, Probe::Work).unwrap()[0]),
        instructions
    );
}

#[test]
fn only_the_chosen_call_is_inlined() {
    let text = "float f(float x) { return sin(x); }\nvoid mainImage(out vec4 c, vec2 p) {\n  c = vec4(f(p.x), f(p.y), 0, 1);\n}";
    let calls_left = |pass: &str| {
        let mut options = Options::default();
        options.passes = Some(vec![pass.into()]);
        let compilation = compile(Request {
            options,
            ..request(text)
        });
        (!compilation.failed()).then(|| compilation.final_ir().matches("call f ").count())
    };
    let found = [
        "inline@3:20",
        "inline@3",
        "inline@3:12+3:20",
        "inline@9",
        "inline@x",
    ]
    .map(calls_left);
    assert_eq!(found, [Some(1), Some(0), Some(0), Some(2), None]);
}

#[test]
fn a_line_costs_what_is_left_of_it_and_of_its_calls() {
    let text = "float f(float x) {\n  return sin(cos(x));\n}\nvoid mainImage(out vec4 c, vec2 p) {\n  float unused = tan(p.y);\n  float y = f(iTime);\n  c = vec4(y);\n}";
    let costs = compile(request(text)).costs();
    let of = |line| {
        costs
            .iter()
            .find(|cost| cost.place.line == line)
            .map(|cost| (cost.own, cost.inlined))
    };
    assert_eq!([of(2), of(3), of(5)], [Some((2, 0)), None, Some((0, 0))]);
    assert_eq!(of(6).unwrap().1, 2);
}

#[test]
fn the_tokens_and_the_tree_are_those_after_preprocessing() {
    let text =
        "#define TWICE(x) (2.0 * x)\nvoid mainImage(out vec4 c, vec2 p) {\n  c.x = TWICE(p.y);\n}";
    let compilation = compile(request(text));
    let tokens = compilation.outline(&request(text), false);
    assert_eq!(
        tokens.text.lines().nth(1),
        Some("c . x = ( 2.0 * p . y ) ;")
    );
    assert_eq!(tokens.links[1].origins[0].line, 3);
    let assignment = "Assign =\n      Field x\n        Name c\n      Binary *\n        Literal 2.0\n        Field y\n";
    assert!(
        compilation
            .outline(&request(text), true)
            .text
            .contains(assignment)
    );
}
