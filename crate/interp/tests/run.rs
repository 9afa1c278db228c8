//! Small programs whose results are worked out on paper, or from the formulas of the Vulkan
//! specification.

use shaderscope_interp::{
    Emitted, Filter, Fragment, Machine, Memory, Pause, Program, Sampler, Settings, Texture, Wrap,
    dispatch, draw,
};
use shaderscope_ir::{Module, Sources, text, validate};
use std::sync::Arc;

fn parse(text: &str) -> (Sources, Module) {
    let mut sources = Sources::default();
    let file = sources.add("test.ir", text);
    let module = text::parse(&sources, file).unwrap();
    validate(&module).unwrap();
    (sources, module)
}

fn program(module: &Module) -> Program<'_> {
    Program::new(
        module,
        &module.entry_points[0],
        Settings {
            step_limit: 10_000,
            undefined: 77.0,
            ..Settings::default()
        },
    )
    .unwrap()
}

/// A fragment shader whose body sees `%xy`, `%x`, `%y` and the column `%i`, and makes the float
/// `%result`.
fn shader(declarations: &str, body: &str) -> String {
    format!(
        "entry Fragment main\n{declarations}\n%coordinate: ptr<Input, vec4> [BuiltIn(FragCoord)] = var
        %color: ptr<Output, float> [Location(0)] = var
        fn main() {{
          %place = load %coordinate\n %xy = swizzle %place.xy\n %x = extract %xy.x\n %y = extract %xy.y
          %i: int = convert %x\n {body}\n store %color, %result\n return
        }}"
    )
}

const DISCARDED: f32 = -999.0;

fn picture(
    text: &str,
    size: [u32; 2],
    bind: impl Fn(&Program, &mut Memory),
) -> Result<Vec<f32>, String> {
    let (sources, module) = parse(text);
    let program = program(&module);
    let mut memory = Memory::new(&program);
    bind(&program, &mut memory);
    let red = |fragment: Fragment| fragment.color.map_or(DISCARDED, |color| color[0]);
    draw(&program, &mut memory, size, 2, red, |_| {}).map_err(|failure| {
        let line = text
            .lines()
            .nth(sources.line(failure.span).unwrap() as usize - 1)
            .unwrap();
        format!("{}: {}", line.trim(), failure.message)
    })
}

fn row(declarations: &str, body: &str, width: u32) -> Vec<f32> {
    picture(&shader(declarations, body), [width, 1], |_, _| {}).unwrap()
}

#[test]
fn lanes_leave_a_loop_at_their_own_turns_and_parameters_move_together() {
    let fibonacci = "%result: float = loop @turns (%n: int = 0, %a: float = 0.0, %b: float = 1.0) {
          %done = ge %n, %i\n if %done { exit @turns %a }
          %next = add %n, 1\n %sum = add %a, %b\n repeat %next, %b, %sum
        }";
    assert_eq!(
        row("", fibonacci, 11),
        [0.0, 1.0, 1.0, 2.0, 3.0, 5.0, 8.0, 13.0, 21.0, 34.0, 55.0]
    );
}

#[test]
fn switches_calls_and_discards_split_the_lanes() {
    let pick = "fn pick(%n: int, %out: ptr<float>) -> float {
          switch %n {\n case 0, 3 { return 10.0 }\n case 1 { discard }\n case 2 { store %out, 5.0 } }
          return 20.0
        }";
    let body =
        "%extra: ptr<float> = var zeroed\n %picked = call pick %i, %extra\n %more = load %extra
        %result = add %picked, %more";
    assert_eq!(row(pick, body, 5), [10.0, DISCARDED, 25.0, 10.0, 20.0]);
}

#[test]
fn each_lane_has_its_own_variables_and_indices_are_clamped() {
    let body = "%index = sub %i, 1\n %own: ptr<Private, float> = access %table, %index\n %old = load %own
        store %own, 100.0\n %last: ptr<Private, float> = access %table, 2\n %end = load %last\n %result = add %old, %end";
    let table = "%table: ptr<Private, array<float, 3>> = var array<float, 3>(1.0, 2.0, 4.0)";
    assert_eq!(row(table, body, 5), [5.0, 5.0, 6.0, 104.0, 104.0]);
}

#[test]
fn undefined_values_are_what_the_settings_say() {
    assert_eq!(
        row(
            "",
            "%v: ptr<float> = var\n %a = load %v\n %result = add %a, undef<float>",
            1
        ),
        [154.0]
    );
}

#[test]
fn rows_count_from_the_origin_and_derivatives_follow_them() {
    let draw = |origin, body| picture(&shader(origin, body), [1, 3], |_, _| {}).unwrap();
    assert_eq!(draw("", "%result = add %y, 0.0"), [0.5, 1.5, 2.5]);
    assert_eq!(
        draw("origin lower_left", "%result = add %y, 0.0"),
        [2.5, 1.5, 0.5]
    );
    // The last row's neighbour is a helper outside the picture: 3.5² - 2.5².
    assert_eq!(
        draw(
            "origin lower_left",
            "%square = mul %y, %y\n %result = dy %square"
        ),
        [6.0, 2.0, 2.0]
    );
    assert_eq!(
        draw("", "%area = mul %x, %y\n %result = dx_fine %area"),
        [0.5, 1.5, 2.5]
    );
    assert_eq!(
        draw("", "%area = mul %x, %y\n %result = dx_coarse %area"),
        [0.5, 0.5, 2.5]
    );
}

#[test]
fn uniforms_are_found_by_name() {
    let declarations =
        "struct Light { color: vec2, power: float }\n struct Inputs [Block] { on: uint, lights: array<Light, 2> }
        %inputs: ptr<Uniform, Inputs> = var";
    let body = "%power: ptr<Uniform, float> = access %inputs, 1, %i, 1\n %result = load %power";
    let set = |program: &Program, memory: &mut Memory| {
        memory.set(program.slot("lights[1].power").unwrap(), [3.0])
    };
    assert_eq!(
        picture(&shader(declarations, body), [2, 1], set).unwrap(),
        [0.0, 3.0]
    );
}

#[test]
fn failures_name_their_place() {
    let fail =
        |declarations, body| picture(&shader(declarations, body), [20, 20], |_, _| {}).unwrap_err();
    let endless =
        "loop @endless {\n loop @short (%n: int = 0) {\n %next = add %n, 1\n %more = lt %next, 9
        if %more { repeat %next }\n exit }\n repeat }\n %result = neg 0.0";
    assert_eq!(
        fail("", endless),
        "loop @endless {: this loop has not ended within the limit of 10000 steps"
    );
    let recursive = fail(
        "fn again() {\n call again\n return }",
        "call again\n %result = neg 0.0",
    );
    assert_eq!(
        recursive,
        "call again: this call is recursive, and a shader has no stack for that"
    );
    let opaque = "%result: float = opaque OpNop()";
    assert_eq!(
        fail("", opaque),
        format!("{opaque}: the interpreter cannot run this instruction")
    );
}

/// The red of a lookup in a texture whose red is `x + 10 y + 100 z`.
fn looked_up(image: &str, size: [u32; 3], sampler: Sampler, lookup: &str) -> f32 {
    let texel = |[x, y, z]: [u32; 3]| [((x + 10 * y + 100 * z) as f32).to_bits(); 4];
    let texture = Arc::new(Texture::new(size, texel).with_mips(2));
    let declaration = format!("%texture: ptr<UniformConstant, sampled_image<{image}>> = var");
    let body = format!("%t = load %texture\n {lookup}\n %result = extract %texel.x");
    let bind = |program: &Program, memory: &mut Memory| {
        memory.bind(program.slot("texture").unwrap(), texture.clone(), sampler)
    };
    picture(&shader(&declaration, &body), [1, 1], bind).unwrap()[0]
}

#[test]
fn a_lookup_counts_for_more_of_the_step_limit() {
    let run = |work: &str| {
        let declaration = "%texture: ptr<UniformConstant, sampled_image<2D>> = var";
        let body = format!(
            "%t = load %texture\n loop (%n: int = 0) {{\n %work = {work}\n %next = add %n, 1
            %more = lt %next, 500\n if %more {{ repeat %next }}\n exit }}\n %result = neg 1.0"
        );
        picture(&shader(declaration, &body), [1, 1], |_, _| {})
    };
    assert_eq!(run("neg %xy"), Ok(vec![-1.0]));
    assert!(run("sample %t, %xy").unwrap_err().contains("has not ended"));
}

#[test]
fn textures_filter_and_wrap() {
    let at = |filter, wrap, coordinate| {
        looked_up(
            "2D",
            [4, 4, 1],
            Sampler { filter, wrap },
            &format!("%texel = sample %t, {coordinate}"),
        )
    };
    assert_eq!(at(Filter::Nearest, Wrap::Repeat, "vec2(0.3, 0.8)"), 31.0);
    assert_eq!(at(Filter::Linear, Wrap::Repeat, "vec2(0.25, 0.5)"), 15.5);
    assert_eq!(at(Filter::Linear, Wrap::Repeat, "vec2(0.0, 0.125)"), 1.5);
    assert_eq!(at(Filter::Linear, Wrap::Clamp, "vec2(-3.0, 7.0)"), 30.0);
    assert_eq!(at(Filter::Nearest, Wrap::Mirror, "vec2(1.3, -0.3)"), 12.0);
    assert_eq!(
        at(
            Filter::Nearest,
            Wrap::Repeat,
            "vec2(0.0), offset ivec2(-1, 2)"
        ),
        23.0
    );
    assert_eq!(
        looked_up(
            "3D",
            [2, 2, 2],
            Sampler::default(),
            "%texel = sample %t, vec3(0.5)"
        ),
        55.5
    );
    assert_eq!(
        looked_up(
            "2D, arrayed",
            [1, 1, 3],
            Sampler::default(),
            "%texel = sample %t, vec3(0.5, 0.5, 1.6)"
        ),
        200.0
    );
    assert_eq!(
        looked_up(
            "2D",
            [4, 4, 1],
            Sampler::default(),
            "%texel = gather %t, vec2(0.25), component 0"
        ),
        10.0
    );
}

#[test]
fn the_mip_level_follows_the_size_of_a_pixel() {
    let red = |lookup| {
        looked_up(
            "2D",
            [4, 4, 1],
            Sampler {
                filter: Filter::Mipmap,
                wrap: Wrap::Clamp,
            },
            lookup,
        )
    };
    // Two texels to a pixel: the centre of the first texel of level 1, which is the mean of 0, 1,
    // 10 and 11.
    assert_eq!(red("%uv = scale %xy, 0.5\n %texel = sample %t, %uv"), 5.5);
    assert_eq!(
        red("%uv = scale %xy, 0.25\n %texel = sample %t, %uv, bias 2.0"),
        16.5
    );
    assert_eq!(red("%texel = sample_level %t, vec2(0.25), lod 1.5"), 11.0);
    assert_eq!(
        red("%texel = sample_level %t, vec2(0.0), gradient_x vec2(0.0), gradient_y vec2(0.0, 0.5)"),
        5.5
    );
    assert_eq!(
        red("%image: image<2D> = image_of %t\n %texel = fetch %image, ivec2(1, 0), lod 1"),
        7.5
    );
}

#[test]
fn a_cube_picks_its_face_and_blends_across_edges() {
    let toward = |direction| {
        looked_up(
            "Cube",
            [2, 2, 6],
            Sampler::default(),
            &format!("%texel = sample %t, {direction}"),
        )
    };
    assert_eq!(toward("vec3(1.0, 0.5, -0.5)"), 1.0);
    assert_eq!(toward("vec3(0.5, -1.0, 0.5)"), 301.0);
    assert_eq!(toward("vec3(0.5, -0.5, -1.0)"), 510.0);
    // Between the top right of +z and the top left of +x.
    assert_eq!(toward("vec3(1.0, 0.5, 1.0)"), 200.5);
}

#[test]
fn a_workgroup_meets_at_barriers_and_shares_atomics() {
    let (_, module) = parse(
        "entry GLCompute main [LocalSizeId(global %size, global 1u, global 1u)]
        struct Data [Block] { total: uint, items: array<uint> }
        %size: uint = specialization 100u
        %data: ptr<StorageBuffer, Data> = var
        %tile: ptr<Workgroup, array<uint, %size>> = var
        %local: ptr<Input, uint> [BuiltIn(LocalInvocationIndex)] = var
        %global: ptr<Input, uvec3> [BuiltIn(GlobalInvocationId)] = var
        fn main() {
          %l = load %local\n %id = load %global\n %g = extract %id.x
          %own: ptr<Workgroup, uint> = access %tile, %l\n store %own, %g
          control_barrier 2u, 2u, 264u
          %opposite = sub 99u, %l\n %other = access %tile, %opposite\n %swapped = load %other
          %item: ptr<StorageBuffer, uint> = access %data, 1, %g\n store %item, %swapped
          %total = access %data, 0\n %length = array_length %data.items\n %old = atomic_add %total, 1u, 0u, %length
          return
        }",
    );
    let program = program(&module);
    let mut memory = Memory::new(&program);
    let items = program.slot("items").unwrap();
    memory.write(items, &[0; 150]);
    dispatch(&program, &mut memory, [2, 1, 1], &mut ()).unwrap();
    assert_eq!(
        memory.read(items),
        (0..100).rev().chain((150..200).rev()).collect::<Vec<_>>()
    );
    assert_eq!(memory.read(program.slot("total").unwrap()), [200 * 150]);
}

#[test]
fn helpers_leave_no_mark_on_a_storage_image() {
    let text = shader(
        "%counts: ptr<UniformConstant, image<2D, uint, storage, R32ui>> = var",
        "%texel: ptr<Image, uint> = texel_pointer %counts, ivec2(1, 0), 0\n %first = eq %i, 0\n if %first { demote }
        %old = atomic_add %texel, 1u, 0u, 1u\n %image = load %counts\n image_write %image, ivec2(0), uvec4(7u)
        %result = neg 0.0",
    );
    let (_, module) = parse(&text);
    let program = program(&module);
    let mut memory = Memory::new(&program);
    let counts = program.slot("counts").unwrap();
    memory.bind(
        counts,
        Arc::new(Texture::new([2, 1, 1], |_| [0; 4])),
        Sampler::default(),
    );
    let drawn = draw(
        &program,
        &mut memory,
        [3, 3],
        2,
        |fragment| fragment.color.is_some(),
        |_| {},
    )
    .unwrap();
    assert_eq!(drawn, [false, true, true].repeat(3));
    assert_eq!(
        memory.image(counts).unwrap().texels(),
        [[7; 4], [6, 0, 0, 0]]
    );
}

#[test]
fn a_geometry_shader_emits_its_outputs() {
    let (_, module) = parse(
        "entry Geometry main\n %n: ptr<Input, int> = var\n %out: ptr<Output, int> = var
        fn main() {\n %first = load %n\n store %out, %first\n emit_vertex\n store %out, 9\n emit_vertex\n end_primitive\n return }",
    );
    let program = program(&module);
    let mut memory = Memory::new(&program);
    let mut machine = Machine::new(&program, 1);
    memory.set(program.slot("n").unwrap(), [4.0]);
    machine.start(&memory, 1);
    assert_eq!(machine.run(&mut memory, &mut ()).unwrap(), Pause::Finished);
    let emitted: Vec<_> = machine
        .emitted
        .drain(..)
        .map(|(_, emitted)| emitted)
        .collect();
    assert_eq!(
        emitted,
        [
            Emitted::Vertex(vec![vec![4]]),
            Emitted::Vertex(vec![vec![9]]),
            Emitted::EndOfPrimitive
        ]
    );
    assert_eq!(machine.steps(0), 7);
}
