//! What is wrong with a module is said, with its place.

use crate::cases::framed;
use crate::text::{RAYS, assembled};
use shaderscope_ir::Sources;
use shaderscope_spirv::{import_text, import_words, words_of};

/// The text that the error points to, and its message.
fn refusal(text: &str) -> (String, String) {
    let mut sources = Sources::default();
    let error = import_text(sources.add("test.spvasm", text), &mut sources).unwrap_err();
    (text[error.span.bytes()].into(), error.message)
}

fn function(body: &str) -> String {
    framed(&format!(
        "\n%shade = OpFunction %int None %int_to_int %i = OpFunctionParameter %int %entry = OpLabel\n{body} OpFunctionEnd"
    ))
}

#[test]
fn faults_in_text_are_located() {
    for (text, place, message) in [
        (
            "OpCapabilty Shader",
            "OpCapabilty",
            "`OpCapabilty` is not a SPIR-V instruction",
        ),
        (
            "OpCapability Shady",
            "Shady",
            "expected a `Capability`, found `Shady`",
        ),
        (
            "OpCapability Shader Matrix",
            "Matrix",
            "`OpCapability` takes no more operands",
        ),
        (
            "%t = OpTypeInt 32",
            "%t = OpTypeInt 32",
            "`OpTypeInt` ends where a number must come",
        ),
        ("OpTypeVoid", "OpTypeVoid", "`OpTypeVoid` has a result"),
        (
            "%t = OpTypeVector %lane 2",
            "%lane",
            "`%lane` is never defined",
        ),
        (
            "%t = OpTypeVoid %t = OpTypeBool",
            "%t",
            "`%t` is defined a second time",
        ),
        (
            "%t = OpTypeInt 8 1 %n = OpConstant %t 128",
            "128",
            "`128` is not a signed integer of 8 bits",
        ),
        (
            "%s = OpString \"open",
            "\"",
            "this string has no closing quote",
        ),
        (
            "; Version: 2.0\nOpNop",
            "; Version: 2.0",
            "the version must be from 1.0 to 1.6",
        ),
        (
            "OpCapability Shader",
            "OpCapability Shader",
            "the module has no `OpMemoryModel`",
        ),
    ] {
        assert_eq!(refusal(text), (place.into(), message.into()));
    }
}

#[test]
fn faults_in_functions_are_located() {
    for (body, place, message) in [
        (
            "%x = OpFAdd %int %i %i OpReturnValue %x",
            "%x = OpFAdd %int %i %i",
            "`OpFAdd` expects operands of another kind",
        ),
        (
            "%x = OpIAdd %int %i %int OpReturnValue %x",
            "%x = OpIAdd %int %i %int",
            "expected a value that is defined before",
        ),
        (
            "%x = OpIAdd %int %x %i OpReturnValue %x",
            "%x = OpIAdd %int %x %i",
            "expected a value that is defined before",
        ),
        (
            "OpReturnValue %true",
            "OpReturnValue %true",
            "what it gives must be `int`, not `bool`",
        ),
        (
            "%x = OpIAdd %int %i %i",
            "%entry = OpLabel",
            "this block has no terminator",
        ),
        (
            "OpBranch %main_entry",
            "OpBranch %main_entry",
            "`OpBranch` must name blocks of its own function",
        ),
        (
            "OpBranch %b %b = OpLabel %x = OpPhi %int %i %b OpReturnValue %x",
            "%x = OpPhi %int %i %b",
            "this `OpPhi` has no value",
        ),
        (
            "OpBranchConditional %true %a %b %a = OpLabel OpBranch %c %b = OpLabel OpBranch  %c %c = OpLabel OpReturnValue %i",
            "OpBranch  %c",
            "the control flow is not structured",
        ),
        (
            "OpBranch %a %a = OpLabel OpBranch  %a",
            "OpBranch  %a",
            "the control flow is not structured",
        ),
    ] {
        let (found_place, found_message) = refusal(&function(body));
        assert!(
            found_place == place && found_message.starts_with(message),
            "{found_place}: {found_message}"
        );
    }
}

#[test]
fn nesting_past_the_limit_is_refused_by_name() {
    let opening = |n| {
        format!(
            "OpSelectionMerge %m{n} None OpBranchConditional %true %t{n} %m{n} %t{n} = OpLabel\n"
        )
    };
    let closing = |n| format!("OpBranch %m{n} %m{n} = OpLabel OpNop\n");
    let body: String = (0..300)
        .map(opening)
        .chain((0..300).rev().map(closing))
        .collect();
    assert_eq!(
        refusal(&function(&(body + "OpReturnValue %i"))).1,
        "control flow nests deeper than the limit of 256"
    );

    let arrays: String = (0..300)
        .map(|n| format!("%t{} = OpTypeRuntimeArray %t{n}\n", n + 1))
        .collect();
    assert!(
        refusal(&format!("%t0 = OpTypeBool {arrays}"))
            .1
            .contains("limit of 256 levels")
    );
    let doubling: String = (0..60)
        .map(|n| format!("%t{} = OpTypeStruct %t{n} %t{n}\n", n + 1))
        .collect();
    assert!(
        refusal(&format!("%t0 = OpTypeStruct {doubling}"))
            .1
            .contains("1048576 parts")
    );
}

#[test]
fn faults_in_a_binary_give_their_word() {
    let words = assembled(RAYS);
    let message = |words: &[u32]| {
        import_words(words, &mut Sources::default())
            .unwrap_err()
            .message
    };
    let changed = |at: usize, word: u32| [&words[..at], &[word], &words[at + 1..]].concat();
    assert_eq!(
        message(&words[..6]),
        "the module is cut off in the middle of an instruction (at word 5)"
    );
    assert_eq!(
        message(&changed(7, 17)),
        "an instruction has a length of zero (at word 7)"
    );
    assert_eq!(
        message(&changed(7, 2 << 16 | 9)),
        "unknown opcode 9 (at word 7)"
    );
    assert!(message(&changed(7, 2 << 16 | 6916)).contains("newer than Shaderscope's grammar"));
    assert_eq!(
        message(&changed(1, 0x1_0700)),
        "SPIR-V 1.7 is not supported; 1.0 to 1.6 are (at word 1)"
    );
    assert!(
        message(&changed(3, 2))
            .starts_with("`OpEntryPoint` names %2, but the module's ids are from 1 to below 2")
    );
    assert_eq!(
        words_of(&[3, 2, 0x23, 7, 0]).unwrap_err().message,
        "the module is cut off in the middle of a word"
    );
    for length in 0..words.len() {
        assert!(message(&words[..length]).contains("(at word "));
    }
}
