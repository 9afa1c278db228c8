//! SPIR-V's grammar: which operands an instruction takes. The binary reader and the assembler both follow it
//! through [`Expected`], so they cannot disagree.

mod enumerants;

pub(crate) use enumerants::{enumerant_name, enumerant_value, operand_of};
pub(crate) use rspirv::grammar::OperandKind as Kind;

use rspirv::grammar::{
    ExtInstOp, INSTRUCTION_TABLE, Instruction, InstructionTable, LogicalOperand, OperandQuantifier,
};
use rspirv::spirv::{FPEncoding, Op};
use rustc_hash::FxHashMap;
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

/// `name` has no `Op` in front. An instruction that was promoted from an extension keeps its old names too.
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
    table.get(name).copied().or_else(|| {
        let stem = VENDORS
            .iter()
            .find_map(|vendor| name.strip_suffix(vendor))?;
        let mut promoted = ["", "KHR", "EXT", "ALTERA"]
            .iter()
            .filter_map(|to| table.get(&*format!("{stem}{to}")));
        promoted
            .find(|entry| entry.opcode as u32 >= FIRST_EXTENSION_OPCODE)
            .copied()
    })
}

pub(crate) const FIRST_EXTENSION_OPCODE: u32 = 4096;

pub(crate) fn opcode_name(opcode: Op) -> &'static str {
    instruction(opcode as u32).map_or("", |entry| entry.opname)
}

/// As the disassembly writes it: `OpFAdd`, or `Sin` for an extended instruction.
pub fn spelling(opcode: shaderscope_ir::Opcode) -> String {
    match opcode {
        shaderscope_ir::Opcode::Core(opcode) => format!("Op{}", opcode_name(opcode)),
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
    use Op::*;
    [
        IAdd, ISub, IMul, UDiv, SDiv, UMod, SRem, SMod, SNegate, Not, SConvert, UConvert, FConvert,
    ]
    .contains(&opcode)
        || [VectorShuffle, CompositeExtract, CompositeInsert].contains(&opcode)
        || (LogicalEqual as u32..=SLessThanEqual as u32).contains(&(opcode as u32))
        || (ShiftRightLogical as u32..=BitwiseAnd as u32).contains(&(opcode as u32))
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

/// The type of a literal number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum NumberType {
    Integer {
        bits: u32,
        signed: bool,
    },
    Float {
        exponent_bits: u32,
        fraction_bits: u32,
    },
}

impl NumberType {
    pub const UINT: Self = Self::Integer {
        bits: 32,
        signed: false,
    };
    pub const FLOAT: Self = Self::Float {
        exponent_bits: 8,
        fraction_bits: 23,
    };
    pub const DOUBLE: Self = Self::Float {
        exponent_bits: 11,
        fraction_bits: 52,
    };

    pub fn bits(self) -> u32 {
        match self {
            Self::Integer { bits, .. } => bits,
            Self::Float {
                exponent_bits,
                fraction_bits,
            } => 1 + exponent_bits + fraction_bits,
        }
    }

    pub fn words(self) -> usize {
        self.bits().div_ceil(32) as usize
    }

    fn float(bits: u32, encoding: Option<FPEncoding>) -> Option<Self> {
        let exponent_bits = match (bits, encoding) {
            (64, _) => 11,
            (32, _) | (16, Some(FPEncoding::BFloat16KHR)) => 8,
            (8, Some(FPEncoding::Float8E4M3EXT)) => 4,
            (16 | 8, _) => 5,
            _ => return None,
        };
        Some(Self::Float {
            exponent_bits,
            fraction_bits: bits - 1 - exponent_bits,
        })
    }
}

/// What earlier instructions say about the operands of later ones.
#[derive(Default)]
pub(crate) struct Context {
    /// Holds each numeric type, and each value of an integer type: those can be a switch's selector.
    numbers: FxHashMap<u32, NumberType>,
    sets: FxHashMap<u32, ExtendedSet>,
}

impl Context {
    /// Takes note of a whole instruction. `operands` are the words after the result id.
    pub fn record(&mut self, opcode: Op, result_type: Option<u32>, result: u32, operands: &[u32]) {
        let number = match (opcode, operands) {
            (Op::TypeInt, &[bits @ 1..=64, signed]) => Some(NumberType::Integer {
                bits,
                signed: signed != 0,
            }),
            (Op::TypeFloat, [bits, encoding @ ..]) => NumberType::float(
                *bits,
                encoding.first().copied().and_then(FPEncoding::from_u32),
            ),
            (Op::ExtInstImport, _) => {
                let set = rspirv::grammar::ext_inst_table(first_version_of(
                    &crate::words::decode_string(operands),
                ));
                self.sets.extend(set.map(|set| (result, set)));
                None
            }
            _ => result_type
                .and_then(|ty| self.number(ty))
                .filter(|ty| matches!(ty, NumberType::Integer { .. })),
        };
        self.numbers.extend(number.map(|number| (result, number)));
    }

    /// The type of the literals in an `OpConstant` or `OpSwitch`, given its first operand.
    pub fn number(&self, id: u32) -> Option<NumberType> {
        self.numbers.get(&id).copied()
    }

    pub fn set(&self, id: u32) -> Option<ExtendedSet> {
        self.sets.get(&id).copied()
    }
}

/// The operands that may still come in one instruction. An operand's value can call for more of them.
#[derive(Default)]
pub(crate) struct Expected {
    /// The next operand is last.
    stack: Vec<LogicalOperand>,
    /// The second half of a pair, which comes before anything on the stack.
    partner: Option<Kind>,
}

impl Expected {
    pub fn start(&mut self, operands: &[LogicalOperand]) {
        self.stack.clear();
        self.partner = None;
        self.insert(operands);
    }

    fn insert(&mut self, operands: &[LogicalOperand]) {
        self.stack.extend(operands.iter().rev().cloned());
    }

    /// The kind of the next operand, given that there is one.
    pub fn next(&mut self) -> Option<Kind> {
        if self.partner.is_some() {
            return self.partner.take();
        }
        let operand = self.stack.last()?.clone();
        if operand.quantifier != OperandQuantifier::ZeroOrMore {
            self.stack.pop();
        }
        let (kind, partner) = match operand.kind {
            Kind::PairLiteralIntegerIdRef => {
                (Kind::LiteralContextDependentNumber, Some(Kind::IdRef))
            }
            Kind::PairIdRefLiteralInteger => (Kind::IdRef, Some(Kind::LiteralInteger)),
            Kind::PairIdRefIdRef => (Kind::IdRef, Some(Kind::IdRef)),
            kind => (kind, None),
        };
        self.partner = partner;
        Some(kind)
    }

    /// An operand without which the instruction cannot end.
    pub fn required(&self) -> Option<Kind> {
        let required = self
            .stack
            .last()
            .filter(|operand| operand.quantifier == OperandQuantifier::One);
        self.partner.or(required.map(|operand| operand.kind))
    }

    /// Expects what a one-word operand calls for. `previous` is the word before it.
    pub fn follow(&mut self, kind: Kind, value: u32, previous: u32, context: &Context) {
        match kind {
            Kind::LiteralExtInstInteger => {
                if let Some(extended) = context
                    .set(previous)
                    .and_then(|set| set.lookup_opcode(value))
                {
                    // Later versions of a debug info set add operands, and those are all ids.
                    self.insert(extended.operands);
                }
            }
            Kind::LiteralSpecConstantOpInteger => {
                let operands = instruction(value).map_or(&[][..], |entry| entry.operands);
                self.insert(operands.get(2..).unwrap_or_default());
            }
            Kind::Decoration | Kind::ExecutionMode => match operand_of(kind, value) {
                Some(operand) => self.insert(&operand.additional_operands()),
                None => self.insert(&[LogicalOperand {
                    kind: Kind::LiteralInteger,
                    quantifier: OperandQuantifier::ZeroOrMore,
                }]),
            },
            _ if enumerants::is_mask(kind) => {
                // The lowest bit's operands come first, so they go on the stack last.
                for flag in enumerants::flags(value)
                    .rev()
                    .filter_map(|flag| operand_of(kind, flag))
                {
                    self.insert(&flag.additional_operands());
                }
            }
            _ => {}
        }
    }
}
