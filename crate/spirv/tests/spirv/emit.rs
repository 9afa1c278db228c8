//! The emitter: every operation, what a module is said to need, and the shapes that keep it short.

use crate::support::{Shader, VULKAN, assert_valid, lines, listing};
use crate::text::RAYS;
use shaderscope_ir::{Op, text};
use shaderscope_spirv::{EmitOptions, emit};

/// One example of each operation that has an evaluator, with its value.
const EXAMPLES: &str = include_str!("../../../ir/tests/operations/values.txt");

fn compute_shader(declarations: &str, body: &str) -> Vec<u32> {
    let ir = format!(
        "entry GLCompute main [LocalSize(1, 1, 1)]\n{declarations}\nfn main() {{\n{body}\nreturn\n}}"
    );
    let words = Shader::from_ir(&ir).words();
    assert_valid(&words, VULKAN);
    words
}

/// The opcodes in the functions, without labels.
fn opcodes(words: &[u32]) -> String {
    let lines = lines(words);
    let names = lines
        .iter()
        .filter_map(|line| line.split(' ').find_map(|word| word.strip_prefix("Op")));
    names
        .skip_while(|&name| name != "Label")
        .filter(|&name| name != "Label")
        .take_while(|&name| name != "FunctionEnd")
        .collect::<Vec<_>>()
        .join(" ")
}

fn stated(words: &[u32], opcode: &str) -> Vec<String> {
    lines(words)
        .iter()
        .filter_map(|line| Some(line.strip_prefix(opcode)?.trim().trim_matches('"').into()))
        .collect()
}

#[test]
fn every_pure_operation_is_valid_and_comes_back_with_its_value() {
    let mut body = String::new();
    let mut expected = Vec::new();
    for (index, line) in EXAMPLES
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with(';'))
        .enumerate()
    {
        let (instruction, result) = line.split_once(['=', '~']).unwrap();
        let holder = Shader::from_ir(&format!(
            "fn f() {{ %r = select true, {result}, {result}\nreturn }}"
        ))
        .module;
        let ty = text::type_text(
            &holder,
            holder.ty(holder[holder.walk_functions().next().unwrap()].results[0]),
        );
        body += &format!("%r{index}: {ty} = {instruction}\n");
        expected.push(line);
    }
    let original = Shader::from_ir(&format!("fn f() {{\n{body}return\n}}")).module;
    let again = Shader::from_words(&compute_shader("", &body)).module;
    let value = |module: &shaderscope_ir::Module, name: &str| {
        let named = module.walk_functions().find(|&inst| {
            module[inst].result().and_then(|result| module.name(result)) == Some(name)
        });
        evaluate(module, module[named.unwrap()].results[0])
    };
    for (index, line) in expected.into_iter().enumerate() {
        assert_eq!(
            value(&again, &format!("r{index}")),
            value(&original, &format!("r{index}")),
            "{line}"
        );
    }
}

fn evaluate(module: &shaderscope_ir::Module, value: shaderscope_ir::Value) -> Vec<u64> {
    let Some(data) = module.producer(value).map(|inst| &module[inst]) else {
        return module.as_constant(value).unwrap().into();
    };
    let operands: Vec<Vec<u64>> = data
        .operands
        .iter()
        .map(|&operand| evaluate(module, operand))
        .collect();
    let inputs = data
        .operands
        .iter()
        .zip(&operands)
        .map(|(&operand, components)| shaderscope_ir::Input {
            ty: module.ty(operand),
            components,
        });
    data.op
        .evaluate(
            &module.types,
            module.ty(value),
            &inputs.collect::<Vec<_>>(),
            data.indices(),
        )
        .unwrap()
        .to_vec()
}

#[test]
fn images_and_fragment_operations_bring_their_capabilities() {
    let words = Shader::from_ir(include_str!("cases/fragment.ir")).words();
    assert_valid(&words, VULKAN);
    let mut capabilities = stated(&words, "OpCapability");
    capabilities.sort();
    assert_eq!(
        capabilities.join(" "),
        "DemoteToHelperInvocation DerivativeControl Geometry ImageGatherExtended ImageQuery InterpolationFunction MinLod \
         SampleRateShading Sampled1D SampledCubeArray Shader StorageImageExtendedFormats StorageImageWriteWithoutFormat"
    );
    assert_eq!(
        stated(&words, "OpExtension"),
        [
            "SPV_EXT_demote_to_helper_invocation",
            "SPV_KHR_terminate_invocation"
        ]
    );
    let operations = |shader: &Shader| {
        shader
            .module
            .walk_functions()
            .map(|inst| shader.module[inst].op)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        operations(&Shader::from_words(&words)),
        operations(&Shader::from_ir(include_str!("cases/fragment.ir")))
    );
}

#[test]
fn a_plain_shader_needs_only_shader_and_is_of_version_1_5() {
    let words = compute_shader("", "");
    assert_eq!(
        (
            stated(&words, "OpCapability"),
            stated(&words, "OpExtension")
        ),
        (vec!["Shader".into()], vec![])
    );
    assert_eq!(words[1], 0x0001_0500);
}

#[test]
fn a_loop_has_its_test_in_the_header_and_no_block_for_its_step() {
    let body = "loop @l (%i: int = 0) {\n%done = ge %i, 4\nif %done { exit @l }\n%next = add %i, 1\nrepeat %next\n}";
    assert_eq!(
        opcodes(&compute_shader("", body)),
        "Branch Phi SGreaterThanEqual LoopMerge BranchConditional IAdd Branch Return"
    );
}

#[test]
fn a_do_while_is_one_block() {
    let body = "loop @l (%i: int = 0) {\n%next = add %i, 1\n%done = ge %next, 4\nif %done { exit @l }\nrepeat %next\n}";
    assert_eq!(
        opcodes(&compute_shader("", body)),
        "Branch Phi IAdd SGreaterThanEqual LoopMerge BranchConditional Return"
    );
}

#[test]
fn an_empty_arm_has_no_block_and_equal_values_no_phi() {
    let body = "%a: int, %b: int = if true { %x = neg 1\nexit %x, 5 } else { exit 2, 5 }\n%sum = add %a, %b";
    assert_eq!(
        opcodes(&compute_shader("", body)),
        "SelectionMerge BranchConditional SNegate Branch Phi IAdd Return"
    );
}

#[test]
fn only_a_variable_in_a_loop_is_stored_to() {
    assert_eq!(
        opcodes(&compute_shader(
            "",
            "%x: ptr<int> = var 3\n%y: ptr<vec2> = var zeroed"
        )),
        "Variable Variable Return"
    );
    let in_loop = "loop @l {\n%x: ptr<int> = var zeroed\nif true { exit @l }\nrepeat\n}";
    assert_eq!(
        opcodes(&compute_shader("", in_loop)),
        "Variable Branch Store LoopMerge BranchConditional Return"
    );
}

#[test]
fn old_versions_select_by_lanes_and_by_branches() {
    let body = "%v = select true, vec2(1.0), vec2(2.0)\n%m = select true, mat2(), mat2()";
    assert_eq!(opcodes(&compute_shader("", body)), "Select Select Return");
    let ir = format!(
        "version 1.3\nentry GLCompute main [LocalSize(1, 1, 1)]\nfn main() {{\n{body}\nreturn\n}}"
    );
    let words = Shader::from_ir(&ir).words();
    assert_valid(&words, VULKAN);
    assert_eq!(
        opcodes(&words),
        "CompositeConstruct Select SelectionMerge BranchConditional Branch Phi Return"
    );
}

#[test]
fn what_is_computed_from_specialization_constants_stays_outside_functions() {
    let globals = "%n: int [SpecId(1)] = specialization 3\n%u: uint = bitcast %n\n%pair: ivec2 = construct %n, 1
        %triple: ivec3 = construct %pair, %n";
    let words = compute_shader(globals, "%list: ptr<array<float, %u>> = var zeroed");
    assert!(listing(&words).contains("%u = OpSpecConstantOp %uint IAdd %n %uint_0"));
    let floats = Shader::from_ir("%x: float = specialization 1.0\n%y: float = sin %x");
    let error = emit(&floats.module, EmitOptions::default()).unwrap_err();
    assert_eq!(
        floats.sources.line(error.span),
        Some(2),
        "{}",
        error.message
    );
}

#[test]
fn origins_lead_from_words_to_instructions_and_values() {
    let shader = Shader::from_ir(
        "fn f(%p: int) -> int {\n%r: int = if true { %x = neg %p\nexit %x } else { exit 2 }\nreturn %r\n}",
    );
    let module = &shader.module;
    let emitted = emit(&shader.module, EmitOptions::default()).unwrap();
    let listing = shaderscope_spirv::disassemble(&emitted.words).unwrap();
    let origin = |start: &str| {
        let (word, _) = listing
            .instructions
            .iter()
            .find(|(_, bytes)| listing.text[bytes.clone()].starts_with(start))
            .unwrap();
        let origin = emitted.origin(*word).unwrap();
        (
            origin.inst.map(|inst| module[inst].op),
            origin.value.and_then(|value| module.name(value)),
        )
    };
    assert_eq!(origin("%p = "), (None, Some("p")));
    assert_eq!(origin("%x = "), (Some(Op::Neg), Some("x")));
    assert_eq!(origin("%r = OpPhi"), (Some(Op::If), Some("r")));
    assert_eq!(origin("OpReturnValue"), (Some(Op::Return), None));
}

#[test]
fn an_imported_module_loses_nothing() {
    let words = Shader::from_assembly(RAYS).optimized().words();
    assert_valid(&words, VULKAN);
    let lines = lines(&words);
    for line in [
        "; Version: 1.5",
        "OpMemoryModel PhysicalStorageBuffer64 GLSL450",
        "OpEntryPoint AnyHitKHR %hit \"hit\" %payload",
        "OpEntryPoint GLCompute %idle \"idle\"",
        "OpExecutionMode %idle LocalSize 4 2 1",
        "OpSource HLSL 660",
        "OpMemberName %Node 1 \"is \\\"last\\\"\"",
        "OpMemberDecorate %Node 1 Offset 8",
        "OpDecorateString %payload UserSemantic \"PAYLOAD\"",
        "OpTerminateRayKHR",
    ] {
        assert!(
            lines.iter().any(|found| found == line),
            "no `{line}` in {lines:#?}"
        );
    }
    assert!(!listing(&words).contains("OpFunctionCall"));
}
