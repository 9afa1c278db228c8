//! Runs the SPIR-V in `cases/`. Each case is valid, and stays valid and gives the same values
//! whether it is only imported, inlined, or optimized, and also after it has gone out and come in
//! again.
//!
//! ```text
//! ; case: what this shows
//! ; gives: 0 1 2 3            what `%shade` returns for 0, 1, 2 and so on; -1 where it discards
//! ; calls left: 1             after inlining; none unless this says so
//! ; remark: …                 one of the inliner's remarks
//! ; keeps: …                  text that is in the listing after inlining
//! ```
//!
//! The lines of a case go into the frame in `frame.spvasm`, each to the section where it belongs.

use crate::support::{Shader, assert_valid, listing, tool};
use shaderscope_opt::{Target, find_pass};

const FRAME: &str = include_str!("cases/frame.spvasm");
pub const CONTROL_FLOW: &str = include_str!("cases/control_flow.spvasm");
pub const INLINING: &str = include_str!("cases/inlining.spvasm");
pub const OPERATIONS: &str = include_str!("cases/operations.spvasm");

pub fn cases(file: &str) -> impl Iterator<Item = &str> {
    file.split("; case: ").skip(1)
}

pub fn framed(case: &str) -> String {
    let mut sections =
        ["; preamble", "; annotations", "; the rest"].map(|marker| (marker, String::new()));
    for line in case.lines().skip(1) {
        let section = match line.split_whitespace().next() {
            Some("OpCapability" | "OpExtension") => 0,
            Some("OpName" | "OpDecorate" | "OpMemberDecorate" | "OpGroupDecorate") => 1,
            _ if line.ends_with("OpDecorationGroup") => 1,
            _ => 2,
        };
        sections[section].1 += &format!("{line}\n");
    }
    sections
        .iter()
        .fold(FRAME.into(), |text: String, (marker, lines)| {
            text.replace(marker, lines)
        })
}

fn headers<'a>(case: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    case.lines().filter_map(move |line| {
        line.strip_prefix("; ")?
            .strip_prefix(key)?
            .strip_prefix(": ")
    })
}

fn check(case: &str) {
    println!("{}", case.lines().next().unwrap());
    let assembly = framed(case);
    let original = tool(
        "spirv-as",
        &["--target-env", "spv1.4", "-o", "-"],
        assembly.as_bytes(),
    )
    .unwrap();
    tool("spirv-val", &[], &original).unwrap();

    let imported = Shader::from_assembly(&assembly);
    let mut inlined = imported.clone();
    let remarks = inlined.run(&[find_pass("inline").unwrap()], Target::Vulkan);
    for remark in headers(case, "remark") {
        assert!(remarks.iter().any(|made| made == remark), "{remarks:?}");
    }
    let text = listing(&inlined.clone().words());
    let calls_left = headers(case, "calls left")
        .next()
        .map_or(0, |count| count.parse().unwrap());
    assert_eq!(text.matches("OpFunctionCall").count(), calls_left, "{text}");
    for kept in headers(case, "keeps") {
        assert!(text.contains(kept), "no `{kept}` in\n{text}");
    }

    for shader in [imported.clone(), inlined, imported.optimized()] {
        let words = shader.clone().words();
        assert_valid(&words, &[]);
        let again = Shader::from_words(&words);
        for values in headers(case, "gives") {
            let expected: Vec<f32> = values
                .split(' ')
                .map(|value| value.parse().unwrap())
                .collect();
            assert_eq!(shader.row(expected.len()), expected);
            assert_eq!(again.row(expected.len()), expected, "{}", listing(&words));
        }
    }
}

#[test]
fn control_flow() {
    cases(CONTROL_FLOW).for_each(check);
}

#[test]
fn inlining() {
    cases(INLINING).for_each(check);
}

#[test]
fn operations() {
    cases(OPERATIONS).for_each(check);
}

#[test]
fn a_long_chain_of_else_if_does_not_nest() {
    const LENGTH: usize = 400;
    let constants = (0..LENGTH).map(|n| {
        format!(
            "%k{n} = OpConstant %int {n}\n%v{n} = OpConstant %int {}\n",
            2 * n
        )
    });
    let head = "%shade = OpFunction %int None %int_to_int %i = OpFunctionParameter %int %else0 = OpLabel\n".into();
    let tests = (0..LENGTH).map(|n| {
        let branch = format!("OpSelectionMerge %end{n} None OpBranchConditional %is{n} %then{n} %else{}", n + 1);
        format!(
            "%is{n} = OpIEqual %bool %i %k{n} {branch} %then{n} = OpLabel OpBranch %end{n} %else{} = OpLabel\n",
            n + 1
        )
    });
    let merges = (0..LENGTH).rev().map(|n| {
        let otherwise = if n + 1 == LENGTH {
            format!("%n1 %else{LENGTH}")
        } else {
            format!("%r{0} %end{0}", n + 1)
        };
        format!(
            "OpBranch %end{n} %end{n} = OpLabel %r{n} = OpPhi %int %v{n} %then{n} {otherwise}\n"
        )
    });
    let body: String = constants.chain([head]).chain(tests).chain(merges).collect();
    let assembly = framed(&format!("\n{body} OpReturnValue %r0 OpFunctionEnd"));

    let mut options = shaderscope::Options::default();
    options.opt = shaderscope::OptLevel::O0;
    options.target = shaderscope::Target::WebGpu;
    let output = shaderscope::compile(&assembly, &options);
    assert!(output.wgsl.is_some(), "{:?}", output.diagnostics);
    let expected: Vec<f32> = (0..LENGTH).map(|n| 2.0 * n as f32).chain([1.0]).collect();
    assert_eq!(
        Shader::from_words(&output.spirv.unwrap()).row(LENGTH + 1),
        expected
    );
}
