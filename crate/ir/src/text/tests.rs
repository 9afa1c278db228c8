use super::{Options, listing, parse, print};
use crate::{Builder, Location, Module, Op, Sources, Type};

const SAMPLES: [&str; 2] = [
    include_str!("../../tests/text/control_flow.ir"),
    include_str!("../../tests/text/spirv_terms.ir"),
];

/// The module, or the error as `line: message`.
fn read(text: &str) -> Result<Module, String> {
    let mut sources = Sources::default();
    let file = sources.add("test.ir", text);
    parse(&sources, file)
        .map_err(|error| format!("{}: {}", sources.line(error.span).unwrap(), error.message))
}

#[test]
fn printed_text_reads_back_as_itself() {
    for text in SAMPLES {
        assert_eq!(print(&read(text).unwrap()), text);
    }
}

#[test]
fn a_byte_order_mark_and_other_line_ends_change_nothing() {
    let saved = format!("\u{feff}{}", SAMPLES[0].replace('\n', " ; note\r\n"));
    assert_eq!(print(&read(&saved).unwrap()), SAMPLES[0]);
}

#[test]
fn locations_and_variables_are_printed_on_request() {
    let text = include_str!("../../tests/text/debug.ir");
    let mut sources = Sources::default();
    sources.add("main.glsl", "one\ntwo()\n");
    let file = sources.add("test.ir", text);
    let module = parse(&sources, file).unwrap();
    assert_eq!(
        listing(
            &module,
            Options {
                sources: None,
                variables: true,
                locations: true
            }
        )
        .text,
        text
    );

    let plain = listing(
        &module,
        Options {
            sources: Some(&sources),
            ..Options::default()
        },
    );
    let expected = "fn main() {\n  %x: ptr<float> = var zeroed\n  block {  ; inlined from half(), line 2\n  }\n  return\n}\n";
    assert_eq!(plain.text, expected);
    let ops: Vec<_> = plain
        .lines
        .iter()
        .map(|line| line.map(|inst| module[inst].op))
        .collect();
    assert_eq!(
        ops,
        [
            None,
            Some(Op::Var),
            Some(Op::Block),
            None,
            Some(Op::Return),
            None
        ]
    );
}

#[test]
fn a_type_that_the_operands_tell_may_be_left_out() {
    let module = read("fn f(%p: vec2) {\n %d = length %p\n return }").unwrap();
    assert!(print(&module).contains("%d: float = length %p"));
}

#[test]
fn removing_a_value_renames_no_other() {
    let mut module = Module::default();
    let name = module.names.intern("x");
    let scope = module.scopes.push(crate::ScopeData {
        parent: None,
        function: name,
        span: Default::default(),
    });
    let location = Location {
        scope: Some(scope),
        ..Location::default()
    };
    let function = module.add_function(Some(name), Type::VOID, location);
    let region = module[function].body;
    let one = module.float(1.0);
    let mut builder = Builder {
        module: &mut module,
        region,
        location,
    };
    for name in [Some(name), Some(name), None] {
        let value = builder.op(Op::Neg, &[one]);
        builder.module.suggest_name(value, name);
    }
    builder.ret(None);
    let rest = "  %x_2: float = neg 1.0\n  %3: float = neg 1.0\n  return\n}\n";
    assert_eq!(
        print(&module),
        format!("fn x() {{\n  %x: float = neg 1.0\n{rest}")
    );
    module[region].insts.remove(0);
    assert_eq!(print(&module), format!("fn x() {{\n{rest}"));
}

#[test]
fn mistakes_are_named_on_their_line() {
    let deep = format!("fn f() {{\n{}", "block {".repeat(2000));
    let deep_type = format!("%g: {}float", "ptr<".repeat(2000));
    for (text, expected) in [
        ("fn f() {\n return %x\n}", "2: `%x` is never defined"),
        (
            "fn f(%x: int) {\n %x: int = neg 1\n}",
            "2: `x` is defined twice",
        ),
        (
            "fn f() {\n frob 1\n}",
            "2: expected an operation, found `frob`",
        ),
        (
            "fn f() {\n block { exit @a }\n}",
            "2: no construct around this is labelled `@a`",
        ),
        (
            "fn f() {\n return 4294967296u\n}",
            "2: expected a literal that fits `uint`, found `4294967296u`",
        ),
        (
            "fn f() {\n return vec3(1.0, 2.0)\n}",
            "2: this constant has too few parts",
        ),
        ("fn f() {\n call g\n}", "2: there is no function `g`"),
        (
            "struct S {\n inner: S\n}",
            "2: `S` must be defined before this, or be behind a pointer",
        ),
        (
            "fn f() {\n return",
            "2: expected an operation, found the end of the text",
        ),
        (&deep, "2: constructs nest at most 1024 deep"),
        (&deep_type, "1: types and constants nest at most 256 deep"),
    ] {
        assert_eq!(read(text).err().as_deref(), Some(expected));
    }
}
