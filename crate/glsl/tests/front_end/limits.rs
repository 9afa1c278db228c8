//! Just below each limit a program works, and past it comes one error that names the limit.

use crate::{Compiled, compile, dialect, shadertoy};
use shaderscope_glsl::{Dialect, Included, Options};
use shaderscope_ir::limits::{NESTING, SOURCE_BYTES};

fn with_body(globals: &str, body: &str) -> Compiled {
    shadertoy(&format!(
        "{globals}\nvoid mainImage(out vec4 c, vec2 p) {{ float x = p.x; {body} c = vec4(x); }}"
    ))
}

#[track_caller]
fn assert_limit(compiled: Compiled) {
    assert!(
        compiled.only_error().message.contains("the limit"),
        "{:?}",
        compiled.only_error()
    );
}

fn nest(open: &str, middle: &str, close: &str, depth: usize) -> String {
    open.repeat(depth) + middle + &close.repeat(depth)
}

/// A test's own thread has less stack than a program's main one.
fn on_a_large_stack(run: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new()
        .stack_size(8 << 20)
        .spawn(run)
        .unwrap()
        .join()
        .unwrap();
}

#[test]
fn nesting() {
    let shapes: [fn(usize) -> Compiled; 8] = [
        |depth| with_body("", &format!("x = {};", nest("x + (", "x", ")", depth))),
        |depth| with_body("", &format!("x = {};", nest("sin(", "x", ")", depth))),
        |depth| {
            with_body(
                "",
                &format!("x = {};", nest("x > 0.0 ? x : ", "x", "", depth)),
            )
        },
        |depth| with_body("", &format!("x = {};", nest("- ", "x", "", depth))),
        |depth| with_body("", &nest("if (x > 0.0) {", "x++;", "}", depth)),
        |depth| with_body("", &nest("for (int i = 0; i < 2; i++) ", "x++;", "", depth)),
        |depth| {
            with_body(
                "#define F(a) a",
                &format!("x = {};", nest("F(", "x", ")", depth)),
            )
        },
        |depth| with_body(&format!("#if {}\n#endif", nest("(", "1", ")", depth)), ""),
    ];
    // Without optimization the frames are several times their usual size.
    let run = move || {
        for shape in shapes {
            shape(NESTING - 1).module();
            assert_limit(shape(20 * NESTING));
        }
    };
    on_a_large_stack(run);
}

#[test]
fn selections_between_brackets_add_up() {
    let run = || {
        assert_limit(with_body(
            "",
            &format!(
                "x = {}.x;",
                nest("(", "p", &format!("){}", ".xy".repeat(100)), 100)
            ),
        ))
    };
    on_a_large_stack(run);
}

#[test]
fn flat_chains_are_not_nesting() {
    with_body("", &format!("x = x{};", " + x".repeat(20_000))).module();
    with_body(
        "",
        &format!("if (x > 0.0{}) x++;", " && sin(x) > 0.0".repeat(5_000)),
    )
    .module();
    with_body(
        "",
        &format!(
            "if (x < 0.0) x++; {}",
            "else if (x < 1.0) x--; ".repeat(5_000)
        ),
    )
    .module();
    let cases: String = (0..2_000)
        .map(|label| format!("case {label}: x++; "))
        .collect();
    with_body("", &format!("switch (int(x)) {{ {cases} }}")).module();
    let chain: String = (1..5_000)
        .map(|n| format!("float f{n}() {{ return f{}(); }}\n", n - 1))
        .collect();
    with_body(
        &format!("float f0() {{ return 1.0; }}\n{chain}"),
        "x = f4999();",
    )
    .module();
}

#[test]
fn macros_that_double() {
    for seed in ["x;", ""] {
        let macros: String = (1..40)
            .map(|n| format!("#define M{n} M{0} M{0}\n", n - 1))
            .collect();
        assert_limit(with_body(&format!("#define M0 {seed}\n{macros}"), "M39"));
    }
}

#[test]
fn values_that_double() {
    let structs: String = (1..40)
        .map(|n| format!("struct S{n} {{ S{} a, b; }};\n", n - 1))
        .collect();
    assert_limit(with_body(
        &format!("struct S0 {{ float a; }};\n{structs}"),
        "",
    ));
    assert_limit(with_body("", "vec4 huge[1 << 30];"));
}

#[test]
fn a_file_that_includes_itself() {
    const TEXT: &str = "#include \"again\"\n";
    let include = |path: &str, _: &str| {
        Ok(Included {
            name: path.into(),
            text: TEXT.into(),
        })
    };
    assert_limit(compile(
        TEXT,
        &Options {
            include: Some(&include),
            ..dialect(Dialect::Glsl)
        },
    ));
}

#[test]
fn a_source_that_is_too_large() {
    assert_limit(shadertoy(&" ".repeat(SOURCE_BYTES + 1)));
}
