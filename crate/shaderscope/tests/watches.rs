//! Watches and conditions, checked by the front end and evaluated by the interpreter.

use shaderscope::internal::{
    Compilation, Goal, Host, Invocation, Request, Run, Source, Trace, View, WatchAnswer,
    WatchQuestion,
};

const SHADER: &str = "#define SCALE 4.0
#define twice(x) (2.0 * (x))
const int STEPS = 3;
struct Light { vec3 at; float weight; };
float calls = 0.0;
float scaled(float x, inout int n) {
  calls += 1.0; n++;
  return x * SCALE;
}
#undef SCALE
#define SCALE 8.0
float endless(float x) { while (x > 0.0) x += 0.0; return x; }
void mainImage(out vec4 color, vec2 at) {
  const float HALF = 0.5;
  Light lights[2]; lights[1] = Light(vec3(3, 4, 0), 7.0);
  vec2 wide = at * at;
  int n = 0;
  for (int i = 0; i < STEPS; i++) {
    float at = scaled(at.x + float(i), n);
    color.x += at;
  }
}";

struct Debugged {
    request: Request,
    compilation: Compilation,
    step: Option<usize>,
    run: Run,
}

impl Debugged {
    fn new(name: &str, text: &str, step: Option<usize>) -> Self {
        let sources = vec![Source {
            name: name.into(),
            text: text.into(),
        }];
        let request = Request {
            sources,
            ..Request::default()
        };
        let host = Host {
            include: None,
            clock: Some(|| 0.0),
        };
        let compilation = Compilation::new(request.clone(), Goal::Optimized, host);
        assert!(!compilation.failed(), "{:?}", compilation.diagnostics());
        let invocation = Invocation {
            size: [16, 16, 1],
            at: [1, 6],
            values: [("iTime".into(), vec![2.5])].into(),
            buffers: [("Out".into(), vec![0; 4])].into(),
            ..Invocation::default()
        };
        let run = compilation.record(step, invocation, Vec::new()).unwrap();
        Self {
            request,
            compilation,
            step,
            run,
        }
    }

    fn stops_on(&self, line: u32) -> Vec<u32> {
        let Trace { stops, sites, .. } = &self.run.trace;
        (0..stops.len() as u32)
            .filter(|&stop| sites[stops[stop as usize][0] as usize].line == line)
            .collect()
    }

    /// The variables in scope at a stop, as the page finds them.
    fn view(&self, stop: u32) -> View {
        let trace = &self.run.trace;
        let site = trace.stops[stop as usize][0];
        let at = &trace.sites[site as usize];
        let scopes: Vec<u32> =
            std::iter::successors(at.scope, |&scope| trace.scope_parents[scope as usize]).collect();
        let mut variables = Vec::new();
        for (id, variable) in (0..).zip(&trace.variables) {
            if variable.order < at.order
                && variable.scope.is_none_or(|scope| scopes.contains(&scope))
            {
                variables.push(id);
            }
        }
        View { site, variables }
    }

    fn ask(&self, text: &str, stops: &[u32]) -> WatchAnswer {
        let question = WatchQuestion {
            text: text.into(),
            view: self.view(stops[0]),
            stops: stops.into(),
        };
        self.compilation
            .watch(&self.request, self.step, &self.run, &question)
    }

    #[track_caller]
    fn expect(&self, stop: u32, cases: &[(&str, &[f64])]) {
        for &(text, expected) in cases {
            match self.ask(text, &[stop]) {
                WatchAnswer::Value { value, .. } => assert_eq!(value.numbers, expected, "{text}"),
                other => panic!("{text}: {other:?}"),
            }
        }
    }

    #[track_caller]
    fn refuse(&self, stop: u32, cases: &[(&str, &str)]) {
        for &(text, words) in cases {
            let answer = self.ask(text, &[stop]);
            assert!(
                matches!(&answer, WatchAnswer::Problem { problem, .. } if problem.contains(words)),
                "{text}: {answer:?}"
            );
        }
    }

    fn last_stop(&self) -> u32 {
        self.run.trace.stops.len() as u32 - 1
    }
}

#[test]
fn a_watch_has_the_whole_language_and_the_names_of_its_place() {
    let debugged = Debugged::new("Image", SHADER, None);
    debugged.expect(
        debugged.stops_on(20)[1],
        &[
            ("at", &[10.0]),
            ("i == 1 ? 0xFF << n : 0", &[1020.0]),
            ("cross(lights[i].at, vec3(0, 0, 1))", &[4.0, -3.0, 0.0]),
            ("lights[1]", &[3.0, 4.0, 0.0, 7.0]),
            ("mat2(1, 2, 3, 4) * vec2(1, 0)", &[1.0, 2.0]),
            ("max(sqrt(-at), 1.0)", &[1.0]),
            ("twice(SCALE * HALF) + float(STEPS)", &[11.0]),
            ("iTime + gl_FragCoord.y", &[9.0]),
            ("wide.x * 2", &[4.5]),
            ("-7 % 3", &[-1.0]),
            ("scaled(1.0, n) + calls + float(n)", &[10.0]),
            // The call above has changed nothing.
            ("vec2(calls, n)", &[2.0, 2.0]),
            ("vec2(dFdx(wide.x), dFdy(wide.y))", &[2.0, 14.0]),
        ],
    );
    // Until its declaration has run, the inner `at` neither hides the outer nor has the last turn's value.
    debugged.expect(debugged.stops_on(19)[1], &[("at", &[1.5, 6.5])]);
    debugged.expect(
        debugged.stops_on(8)[2],
        &[
            ("SCALE", &[4.0]),
            ("scaled(x + 1.0, n) - x", &[14.5]),
            ("n", &[3.0]),
        ],
    );
}

#[test]
fn a_faulty_watch_says_why() {
    let debugged = Debugged::new("Image", SHADER, None);
    debugged.refuse(
        debugged.last_stop(),
        &[
            ("i", "no variable named `i`"),
            ("ligths", "did you mean `lights`"),
            ("at.w", "`w`"),
            ("(n", "expected `)`"),
            ("n n", "expected an operator"),
            ("twice(1.0", "has no `)`"),
            ("#define A", "expected an expression"),
            ("n = 2", "`==`"),
            ("iChannel0", "no value to show"),
            ("mainImage(color, at)", "no value to show"),
            ("endless(1.0)", "has not ended"),
        ],
    );
}

#[test]
fn a_watch_asks_for_the_inputs_that_the_shader_does_not_read() {
    let debugged = Debugged::new("Image", SHADER, None);
    let WatchAnswer::Needs { needs } = debugged.ask("texture(iChannel2, iMouse.xy)", &[0]) else {
        panic!("it has neither");
    };
    assert_eq!(needs[0].members.as_ref().unwrap()[0].name, "iMouse");
    assert_eq!(needs[1].name, "iChannel2");
}

#[test]
fn a_condition_ends_at_the_first_stop_where_it_holds() {
    let debugged = Debugged::new("Image", SHADER, None);
    let stops = debugged.stops_on(20);
    assert!(
        matches!(debugged.ask("at > 7.0", &stops), WatchAnswer::Value { stop, .. } if stop == stops[1])
    );
    assert!(
        matches!(debugged.ask("at > 70.0", &stops), WatchAnswer::Value { value, .. } if value.numbers == [0.0])
    );
}

#[test]
fn a_watch_sees_buffers_and_shared_memory_as_they_are_at_its_stop() {
    let text = "#version 450
      layout(local_size_x = 4) in;
      layout(binding = 0) buffer Out { uint sums[]; };
      shared uint tile[4]; shared uint flag;
      void main() {
        tile[gl_LocalInvocationIndex] = 10u + gl_LocalInvocationIndex;
        barrier();
        flag = 5u;
        sums[gl_LocalInvocationIndex] = tile[3];
      }";
    let debugged = Debugged::new("a.comp", text, None);
    let all = "uvec4(tile[2], flag, sums[1], gl_GlobalInvocationID.y)";
    debugged.expect(0, &[(all, &[0.0, 0.0, 0.0, 6.0])]);
    debugged.expect(debugged.stops_on(8)[0], &[(all, &[12.0, 0.0, 0.0, 6.0])]);
    debugged.expect(debugged.last_stop(), &[(all, &[12.0, 5.0, 13.0, 6.0])]);
}

#[test]
fn sksl_and_old_glsl_have_watches_too() {
    let sksl = Debugged::new(
        "a.sksl",
        "half4 main(float2 p) {\n int n = 3;\n return half4(p, n, 1);\n}",
        None,
    );
    sksl.expect(sksl.last_stop(), &[("half2(p.y, n << 1)", &[6.5, 6.0])]);
    let old = Debugged::new(
        "a.frag",
        "void main() {\n int sample = 3;\n gl_FragColor = vec4(sample);\n}",
        None,
    );
    old.expect(
        old.last_stop(),
        &[
            ("gl_FragColor.x + float(sample)", &[6.0]),
            ("7 % 4", &[3.0]),
        ],
    );
}

#[test]
fn code_without_a_front_end_is_watched_in_glsl() {
    let text = "struct Light { vec3 at; float weight; };
      void mainImage(out vec4 color, vec2 p) {
        Light lights[2]; lights[1] = Light(vec3(3, 4, 0), iTime);
        int i = 7;
        color = vec4(lights[i - 6].at, p.y);
      }";
    let source = Debugged::new("Image", text, Some(0));
    let ir = source.compilation.ir(0);
    let last_line = ir.functions[0].last - 1;
    for debugged in [source, Debugged::new("a.ir", &ir.text, None)] {
        let stop = debugged.stops_on(last_line)[0];
        debugged.expect(
            stop,
            &[
                ("length(%lights[1].at) * iTime", &[12.5]),
                ("%i %4 + i % %i", &[3.0]),
                ("%color.w > 6 ? 1 : 0", &[1.0]),
            ],
        );
        debugged.refuse(stop, &[("%nothing", "`%nothing`")]);
    }
}

#[test]
fn wgsl_is_watched_in_wgsl() {
    let text = "enable f16;
      const GAIN = 2;
      override bias = 0.25;
      var<private> total = bias;
      fn bump(count: ptr<function, i32>) -> i32 {
        *count += 1;
        return *count;
      }
      @fragment fn main(
          @builtin(position) at: vec4f) -> @location(0) vec4f {
        const HALF = 0.5h;
        var count = 6;
        let quotient = count / (count - 6);
        total += at.x;
        {
          let at = at.yx * f32(bump(&count));
          return vec4f(at, 0, 1);
        }
      }";
    let debugged = Debugged::new("a.wgsl", text, None);
    assert_eq!(
        debugged.stops_on(10),
        [0; 0],
        "the parameters are set up unseen"
    );
    debugged.expect(debugged.stops_on(16)[0], &[("at.xy", &[1.5, 6.5])]);
    debugged.expect(
        debugged.last_stop(),
        &[
            ("at", &[45.5, 10.5]),
            ("vec2(bump(&count), count << 0x1u)", &[8.0, 16.0]),
            ("count", &[7.0]),
            ("quotient", &[6.0]),
            ("select(0, GAIN, total > bias)", &[2.0]),
            ("total + f32(HALF * 2h)", &[2.75]),
            ("1.5 * GAIN", &[3.0]),
            ("dpdx(at.y)", &[7.0]),
        ],
    );
    debugged.refuse(
        debugged.last_stop(),
        &[
            ("cuont", "did you mean `count`"),
            ("count = 1", "`==`"),
            ("&count", "no value"),
        ],
    );
    debugged.refuse(
        debugged.stops_on(7)[0],
        &[("*count", "does not follow where `count` points")],
    );
}

#[test]
fn a_shader_for_a_host_runs_and_is_watched_with_its_macros_carried_out() {
    let text = "#define GAIN 3.0
        @compute @workgroup_size(1) fn paint(@builtin(global_invocation_id) id: uint3) {
            let shade = GAIN * float(id.y);
            textureStore(screen, id.xy, float4(shade));
        }";
    let debugged = Debugged::new("toy.wgsl", text, None);
    debugged.expect(debugged.stops_on(4)[0], &[("float(shade)", &[18.0])]);
}

#[test]
fn a_watch_in_hlsl_is_written_in_hlsl() {
    let shader = "#define SCALE 4
struct Pair { float first, second; float sum() { return first + second; } };
namespace tools { float twice(float x) { return 2 * x; } }
Texture2D picture;
float4 main(float4 at : SV_Position) : SV_Target {
  Pair pair = { 1, at.x };
  float2x2 turn = float2x2(0, 1, 2, 3);
  return turn._12 * pair.sum();
}";
    let debugged = Debugged::new("shader.hlsl", shader, None);
    let stop = debugged.stops_on(8)[0];
    debugged.expect(
        stop,
        &[
            ("lerp(at.x, 2.5, 0.5) * SCALE", &[8.0]),
            ("mul(turn, float2(1, 10))", &[10.0, 32.0]),
            ("(turn * turn)._21_22", &[4.0, 9.0]),
            ("tools::twice(pair.sum())", &[5.0]),
            ("(int2)at.x", &[1.0, 1.0]),
        ],
    );
    debugged.refuse(
        stop,
        &[
            ("mix(1, 2, 3)", "HLSL has `lerp`"),
            ("picture", "no value"),
            ("at.x = 1", "cannot assign"),
        ],
    );
}
