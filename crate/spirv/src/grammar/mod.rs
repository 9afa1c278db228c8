//! SPIR-V's grammar: which operands an instruction takes. The binary reader and the assembler both
//! follow it through [`Expected`], so they cannot disagree.

mod context;
mod enumerants;
mod expected;

pub(crate) use context::{Context, NumberType};
pub(crate) use enumerants::{enumerant_name, enumerant_value, is_newer, operand_of};
pub(crate) use expected::Expected;
pub(crate) use rspirv::grammar::OperandKind as Kind;

use rspirv::grammar::{ExtInstOp, INSTRUCTION_TABLE, Instruction, InstructionTable};
use rspirv::spirv::Op;
use rustc_hash::FxHashMap;
pub(crate) use shaderscope_ir::text::opcode_name;
use std::sync::OnceLock;

pub(crate) const GLSL_SET: &str = "GLSL.std.450";
pub(crate) const SHADER_DEBUG_SET: &str = "NonSemantic.Shader.DebugInfo.100";
pub(crate) const OPENCL_DEBUG_SET: &str = "OpenCL.DebugInfo.100";

/// The later versions of the shader debug info set only add to the first, so they are read as that.
pub(crate) fn first_version_of(set: &str) -> &str {
    if set.starts_with("NonSemantic.Shader.DebugInfo.") {
        SHADER_DEBUG_SET
    } else {
        set
    }
}

pub(crate) type ExtendedSet = &'static InstructionTable<ExtInstOp>;

pub(crate) fn instruction(opcode: u32) -> Option<&'static Instruction<'static>> {
    static BY_OPCODE: OnceLock<FxHashMap<u32, &'static Instruction<'static>>> = OnceLock::new();
    let table = BY_OPCODE.get_or_init(|| {
        INSTRUCTION_TABLE
            .iter()
            .map(|entry| (entry.opcode as u32, entry))
            .collect()
    });
    table.get(&opcode).copied()
}

/// The grammar's entry for a name, which has no `Op` in front. An instruction that was promoted
/// from a vendor's extension is also found by its old name.
pub(crate) fn instruction_named(name: &str) -> Option<&'static Instruction<'static>> {
    const VENDORS: [&str; 5] = ["KHR", "EXT", "NV", "GOOGLE", "INTEL"];
    static BY_NAME: OnceLock<FxHashMap<&'static str, &'static Instruction<'static>>> =
        OnceLock::new();
    let table = BY_NAME.get_or_init(|| {
        INSTRUCTION_TABLE
            .iter()
            .map(|entry| (entry.opname, entry))
            .collect()
    });
    if let Some(&entry) = table.get(name) {
        return Some(entry);
    }
    let stem = VENDORS
        .iter()
        .find_map(|vendor| name.strip_suffix(vendor))?;
    for suffix in ["", "KHR", "EXT", "ALTERA"] {
        if let Some(&entry) = table.get(&*format!("{stem}{suffix}"))
            && entry.opcode as u32 >= FIRST_EXTENSION_OPCODE
        {
            return Some(entry);
        }
    }
    None
}

pub(crate) const FIRST_EXTENSION_OPCODE: u32 = 4096;

/// The release of the Vulkan SDK whose grammar rspirv has.
pub(crate) const SDK_VERSION: &str = "1.4.341";

/// As the disassembly writes it: `OpFAdd`, or `Sin` for an extended instruction.
pub fn spelling(opcode: shaderscope_ir::Opcode) -> String {
    match opcode {
        shaderscope_ir::Opcode::Core(opcode) => opcode_name(opcode),
        shaderscope_ir::Opcode::Glsl(opcode) => format!("{opcode:?}"),
    }
}

pub(crate) fn is_id(kind: Kind) -> bool {
    matches!(
        kind,
        Kind::IdRef | Kind::IdScope | Kind::IdMemorySemantics | Kind::IdResult | Kind::IdResultType
    )
}

/// The operations that a shader's `OpSpecConstantOp` can hold.
pub(crate) fn can_specialize(opcode: Op) -> bool {
    const OTHERS: [Op; 16] = [
        Op::IAdd,
        Op::ISub,
        Op::IMul,
        Op::UDiv,
        Op::SDiv,
        Op::UMod,
        Op::SRem,
        Op::SMod,
        Op::SNegate,
        Op::Not,
        Op::SConvert,
        Op::UConvert,
        Op::FConvert,
        Op::VectorShuffle,
        Op::CompositeExtract,
        Op::CompositeInsert,
    ];
    let logic_and_comparisons = Op::LogicalEqual as u32..=Op::SLessThanEqual as u32;
    let shifts_and_bitwise = Op::ShiftRightLogical as u32..=Op::BitwiseAnd as u32;
    logic_and_comparisons.contains(&(opcode as u32))
        || shifts_and_bitwise.contains(&(opcode as u32))
        || OTHERS.contains(&opcode)
}

/// How an error message calls an operand of this kind.
pub(crate) fn describe(kind: Kind) -> String {
    match kind {
        _ if is_id(kind) => "an id".into(),
        Kind::LiteralString => "a string".into(),
        Kind::LiteralInteger | Kind::LiteralFloat | Kind::LiteralContextDependentNumber => {
            "a number".into()
        }
        Kind::LiteralExtInstInteger => "an instruction of the extended set".into(),
        Kind::LiteralSpecConstantOpInteger => "an opcode".into(),
        Kind::Debuginfo(kind) => format!("a `{kind:?}`"),
        Kind::OpenclDebuginfo100(kind) => format!("a `{kind:?}`"),
        _ => format!("a `{kind:?}`"),
    }
}
