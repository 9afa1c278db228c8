//! Each rule of the validator against IR that breaks it. A file in `invalid/` holds modules between
//! `; ---` lines, each with the expected error on the line at fault. What text cannot say is broken
//! by editing the module.

use shaderscope_ir::{Bits, Detail, Inst, Module, Region, Sources, Type, text, validate};

fn parse(text: &str) -> (Sources, Option<Module>) {
    let mut sources = Sources::default();
    let file = sources.add("test.ir", text);
    let module = text::parse(&sources, file).ok();
    (sources, module)
}

const VALID: [&str; 3] = [
    include_str!("text/control_flow.ir"),
    include_str!("text/spirv_terms.ir"),
    include_str!("text/debug.ir"),
];

#[test]
fn valid_modules_pass() {
    for text in VALID {
        assert_eq!(validate(&parse(text).1.unwrap()), Ok(()));
    }
}

#[test]
fn broken_text_is_blamed_on_its_line() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/invalid")).unwrap() {
        for text in std::fs::read_to_string(entry.unwrap().path())
            .unwrap()
            .split("; ---")
        {
            let expected = (1..)
                .zip(text.lines())
                .find_map(|(line, text)| Some((line, text.split_once("; error: ")?.1)));
            let (sources, module) = parse(text);
            let invalid = validate(&module.expect(text)).expect_err(text);
            assert_eq!(
                sources.line(invalid.span).zip(Some(&*invalid.message)),
                expected,
                "{text}"
            );
        }
    }
}

#[test]
fn broken_links_are_found() {
    const TEXT: &str = "fn f(%c: bool) {\n if %c {}\n switch 1 { case 1 {} }\n %x: int = neg 1\n call g\n return\n}\n\
                        fn g() { return }";
    type Edit = fn(&mut Module, Region, [Inst; 3]);
    let edits: [(&str, Edit); 9] = [
        (
            "an instruction stands in two places",
            |module, body, [.., neg]| module[body].insts.insert(0, neg),
        ),
        (
            "a region stands in two places",
            |module, body, [branch, ..]| module[branch].regions[1] = body,
        ),
        (
            "this has the wrong number of regions",
            |module, _, [branch, ..]| module[branch].regions.truncate(1),
        ),
        ("only a loop has parameters", |module, _, [branch, ..]| {
            module.add_parameter(module[branch].regions[0], Type::INT);
        }),
        (
            "its target is not a construct around it",
            |module, _, [branch, switch, _]| {
                let exit = module.terminator(module[switch].regions[0]).unwrap();
                module[exit].detail = Detail::Target(branch);
            },
        ),
        (
            "a case is wider than the selector",
            |module, _, [_, switch, _]| {
                module[switch].detail = Detail::Cases(vec![vec![-1i64 as Bits]]);
            },
        ),
        (
            "this defines a value that is defined elsewhere",
            |module, _, [.., neg]| module[neg].results[0] = module.int(2),
        ),
        (
            "a constant's components do not fit its type",
            |module, _, [branch, ..]| {
                module[branch].operands[0] = module.constant(Type::BOOL, &[2]);
            },
        ),
        (
            "this names a function that has been removed",
            |module, _, _| module.function_order.truncate(1),
        ),
    ];
    for (expected, edit) in edits {
        let mut module = parse(TEXT).1.unwrap();
        let body = module[module.function_order[0]].body;
        let insts = module[body].insts[..3].try_into().unwrap();
        edit(&mut module, body, insts);
        assert_eq!(validate(&module).unwrap_err().message, expected);
        assert!(text::print(&module).contains("fn f("));
    }
}

/// Drops each word of the samples, and puts other words of theirs in its place.
#[test]
fn damaged_text_is_refused_or_survives_printing() {
    let mut verdicts = [0; 3];
    for sample in VALID {
        let words: Vec<&str> = sample.split(' ').collect();
        for position in 0..words.len() {
            for other in [
                "",
                words[position * 7 % words.len()],
                words[(position * 31 + 5) % words.len()],
            ] {
                let damaged = [&words[..position], &[other], &words[position + 1..]]
                    .concat()
                    .join(" ");
                let module = parse(&damaged).1;
                let is_valid = module.as_ref().map(|module| validate(module).is_ok());
                verdicts[is_valid.map_or(0, |is_valid| 1 + usize::from(is_valid))] += 1;
                if is_valid == Some(true) {
                    let printed = text::print(&module.unwrap());
                    assert_eq!(text::print(&parse(&printed).1.expect(&printed)), printed);
                }
            }
        }
    }
    assert!(verdicts.iter().all(|&count| count > 10), "{verdicts:?}");
}
