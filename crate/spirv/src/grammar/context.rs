//! What earlier instructions say about the operands of later ones: how many words a literal number
//! has, and which set an extended instruction is from.

use super::{ExtendedSet, Kind, enumerant_name, first_version_of};
use crate::words::decode_string;
use rspirv::grammar::ext_inst_table;
use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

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
    /// Eight bits of exponent, with no sign and no fraction.
    PowerOfTwo,
    /// A signed byte that counts in steps of 1/64.
    FixedPoint,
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
            Self::PowerOfTwo | Self::FixedPoint => 8,
        }
    }

    pub fn words(self) -> usize {
        self.bits().div_ceil(32) as usize
    }

    fn float(bits: u32, encoding: Option<u32>) -> Option<Self> {
        let encoding = encoding.and_then(|value| enumerant_name(Kind::FPEncoding, value));
        let exponent_bits = match (bits, encoding.as_deref()) {
            (64, _) => 11,
            (32, _) | (16, Some("BFloat16KHR")) => 8,
            (8, Some("Float8E4M3EXT")) => 4,
            (8, Some("Float8UnsignedE8M0EXT")) => return Some(Self::PowerOfTwo),
            (8, Some("MXInt8EXT")) => return Some(Self::FixedPoint),
            (6, Some("Float6E3M2EXT")) => 3,
            (6 | 4, _) => 2,
            (16 | 8, _) => 5,
            _ => return None,
        };
        Some(Self::Float {
            exponent_bits,
            fraction_bits: bits - 1 - exponent_bits,
        })
    }
}

/// What has been learnt from the instructions so far.
#[derive(Default)]
pub(crate) struct Context {
    /// The number type of each id that is a numeric type, or a value of an integer type. A switch's
    /// selector is such a value.
    numbers: FxHashMap<u32, NumberType>,
    /// The extended instruction sets that have been imported, by id.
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
            (Op::TypeFloat, [bits, encoding @ ..]) => {
                NumberType::float(*bits, encoding.first().copied())
            }
            (Op::ExtInstImport, _) => {
                let set = ext_inst_table(first_version_of(&decode_string(operands)));
                if let Some(set) = set {
                    self.sets.insert(result, set);
                }
                None
            }
            _ => result_type
                .and_then(|ty| self.number(ty))
                .filter(|ty| matches!(ty, NumberType::Integer { .. })),
        };
        if let Some(number) = number {
            self.numbers.insert(result, number);
        }
    }

    /// The type of the literals in an `OpConstant` or `OpSwitch`, given its first operand.
    pub fn number(&self, id: u32) -> Option<NumberType> {
        self.numbers.get(&id).copied()
    }

    pub fn set(&self, id: u32) -> Option<ExtendedSet> {
        self.sets.get(&id).copied()
    }
}
