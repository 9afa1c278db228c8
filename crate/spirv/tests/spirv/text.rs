//! The assembler and the disassembler, against those of SPIRV-Tools.

use crate::cases::{CONTROL_FLOW, INLINING, OPERATIONS, cases, framed};
use crate::debug_info::CHAIN;
use crate::support::{Shader, assert_valid, bytes, listing, tool};
use shaderscope_ir::Sources;
use shaderscope_spirv::{assemble, disassemble, words_of};

pub const RAYS: &str = include_str!("cases/rays.spvasm");

const LITERALS: &str = r#"; Version: 1.6
    OpCapability Kernel
    OpName %half "back\\slash, \"quotes\"
and ünïcode on a second line"
    %half = OpTypeFloat 16   %float = OpTypeFloat 32   %double = OpTypeFloat 64
    %short = OpTypeInt 16 1   %ulong = OpTypeInt 64 0
    %a = OpConstant %half -0.1   %b = OpConstant %half 0x1p-24   %c = OpConstant %float -0x1p+128
    %d = OpConstant %float 0x1.8p+128   %e = OpConstant %float 1e-30   %f = OpConstant %double 0.1
    %g = OpConstant %short -32768   %h = OpConstant %ulong 18446744073709551615   %i = OpConstant %float 0x1p-140
    %j = OpSpecConstantOp %short CompositeExtract %g 1 2
    %k = OpTypeImage %float Cube 2 0 0 0 Rgba16f ReadOnly
    %l = OpLoad %half %a Volatile|Aligned|MakePointerVisible 8 %g"#;

pub fn every_text() -> Vec<String> {
    let framed_cases = [CONTROL_FLOW, INLINING, OPERATIONS]
        .into_iter()
        .flat_map(cases)
        .map(framed);
    framed_cases
        .chain([CHAIN, RAYS, LITERALS].map(String::from))
        .collect()
}

pub fn assembled(text: &str) -> Vec<u32> {
    assemble(text, Sources::default().add("test.spvasm", text))
        .unwrap()
        .words
}

/// Without the version and the generator.
fn assembled_by_tools(text: &[u8]) -> Vec<u32> {
    words_of(&tool("spirv-as", &["-o", "-"], text).unwrap())
        .unwrap()
        .split_off(3)
}

#[test]
fn each_side_reads_what_the_other_prints() {
    for text in every_text() {
        let words = assembled(&text);
        assert_eq!(words[3..], assembled_by_tools(text.as_bytes()), "{text}");
        assert_eq!(
            words[3..],
            assembled_by_tools(listing(&words).as_bytes()),
            "{text}"
        );
        let theirs = String::from_utf8(tool("spirv-dis", &[], &bytes(&words)).unwrap()).unwrap();
        assert_eq!(assembled(&theirs), words, "{theirs}");
    }
}

#[test]
fn floats_of_a_byte_and_less_pass_through() {
    let text = include_str!("cases/small_floats.spvasm");
    let words = assembled(text);
    assert_eq!(words[3..], assembled_by_tools(text.as_bytes()));
    assert_eq!(words[3..], assembled_by_tools(listing(&words).as_bytes()));
    assert_valid(&Shader::from_words(&words).optimized().words(), &[]);
}

#[test]
fn ids_get_friendly_names_and_opcodes_line_up() {
    let text = listing(&assembled(&framed(cases(CONTROL_FLOW).next().unwrap())));
    for line in [
        "; Version: 1.4\n",
        "\n    %v4float = OpTypeVector %float 4\n",
        "\n     %int_10 = OpConstant %int 10\n",
        "\n%gl_FragCoord = OpVariable %_ptr_Input_v4float Input\n",
        "\n               OpReturn\n",
    ] {
        assert!(text.contains(line), "no {line:?} in\n{text}");
    }
}

#[test]
fn a_listing_leads_back_to_words() {
    let words = assembled(RAYS);
    let listing = disassemble(&words).unwrap();
    let (word, _) = listing
        .instructions
        .iter()
        .find(|(_, bytes)| listing.text[bytes.clone()] == *"OpTerminateRayKHR")
        .unwrap();
    assert_eq!(words[*word], 1 << 16 | 4449);
}

#[test]
fn byte_order_line_ends_and_a_byte_order_mark_change_nothing() {
    let words = assembled(RAYS);
    let big_endian: Vec<u8> = words.iter().flat_map(|word| word.to_be_bytes()).collect();
    assert_eq!(words_of(&big_endian).unwrap(), words);
    assert_eq!(
        assembled(&format!("\u{FEFF}{}", RAYS.replace('\n', "\r\n"))),
        words
    );
    assert_eq!(assembled(&RAYS.replace('\n', "\r")), words);
}

#[test]
fn names_from_before_an_extension_was_promoted_are_read() {
    assert_eq!(
        assembled("OpDemoteToHelperInvocationEXT"),
        assembled("OpDemoteToHelperInvocation")
    );
    assert_eq!(
        assembled("OpCapability ShaderNonUniformEXT"),
        assembled("OpCapability ShaderNonUniform")
    );
}
