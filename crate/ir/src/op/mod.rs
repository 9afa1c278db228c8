//! Operations. Each is one row of [`table`], which every other part of the compiler reads.

mod batch;
mod evaluate;
mod geometry;
pub(crate) mod half;
mod narrow;
mod packing;
mod rules;
mod table;

pub use batch::{Batch, Evaluator, Input};
pub use narrow::widened;
pub use rules::Mismatch;
pub use table::Op;

use crate::{Components, Inst, Kinds, Module, Scalar, Type, Value};
use smallvec::SmallVec;

/// Everything there is to know about one operation.
pub struct Row {
    /// As the text form writes it.
    pub name: &'static str,
    pub help: &'static str,
    pub effect: Effect,
    /// For each kind of scalar in the first operand (or in what that points to), the SPIR-V opcode
    /// that takes the same operands in the same order. Empty where the emitter has more to do than
    /// write one opcode.
    pub spirv: &'static [(Kinds, Opcode)],
    /// Computes the result, for the constant folder and the interpreter. `None` where that takes
    /// more than the operands.
    pub evaluator: Option<Evaluator>,
    /// Whether GPUs agree with the evaluator up to ordinary rounding. They only approximate `sin`,
    /// `pow` and their kin, and hash functions magnify the difference, so the optimizer leaves
    /// those to the GPU.
    pub exact: bool,
    /// Whether the first two operands may change places.
    pub commutative: bool,
    rule: rules::Rule,
}

/// What an instruction does besides giving its result, which decides what a pass may do with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// The result depends on the operands alone.
    Pure,
    /// Looks at neighbouring pixels, so it must not move across control flow.
    Derivative,
    /// The result depends on which invocations of the subgroup run it together. It must stay where
    /// it is, and an equal one after a branch may give another result.
    Subgroup,
    /// The result depends on memory.
    Read,
    /// Makes something new each time. It can go if nothing uses it.
    Declare,
    /// May read and write any memory, or be seen from outside.
    Write,
    /// Does nothing, and keeps nothing alive.
    Marker,
    /// Does whatever its regions do.
    Construct,
    /// Ends its region.
    Terminator,
}

/// A SPIR-V instruction: a core one, or one of the `GLSL.std.450` extended set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opcode {
    Core(spirv::Op),
    Glsl(spirv::GlslStd450Op),
}

impl Op {
    pub fn name(self) -> &'static str {
        self.row().name
    }

    pub fn from_name(name: &str) -> Option<Op> {
        Op::ALL.iter().copied().find(|op| op.name() == name)
    }

    #[inline]
    pub fn effect(self) -> Effect {
        self.row().effect
    }

    pub fn is_construct(self) -> bool {
        self.effect() == Effect::Construct
    }

    pub fn is_terminator(self) -> bool {
        self.effect() == Effect::Terminator
    }

    /// Whether each lane of the result depends only on the same lane of each operand that is a
    /// vector.
    pub fn is_lanewise(self) -> bool {
        self.effect() == Effect::Pure && self.row().rule.is_lanewise()
    }

    /// The operation by which this one joins the values of a subgroup's invocations, if it does.
    pub fn joins_by(self) -> Option<Op> {
        Some(match self {
            Op::SubgroupAdd => Op::Add,
            Op::SubgroupMul => Op::Mul,
            Op::SubgroupMin => Op::Min,
            Op::SubgroupMax => Op::Max,
            Op::SubgroupAnd => Op::And,
            Op::SubgroupOr => Op::Or,
            Op::SubgroupXor => Op::Xor,
            _ => return None,
        })
    }

    /// Whether it can have a [`Detail::Scan`](crate::Detail::Scan).
    pub fn can_scan(self) -> bool {
        self == Op::BallotCount || self.joins_by().is_some()
    }

    /// The SPIR-V opcode for a first operand made of `scalar`, or of no scalar at all.
    pub fn opcode(self, scalar: Option<Scalar>) -> Option<Opcode> {
        for &(kinds, opcode) in self.row().spirv {
            let applies = match scalar {
                Some(scalar) => kinds.contains(scalar),
                None => kinds == Kinds::ANY,
            };
            if applies {
                return Some(opcode);
            }
        }
        None
    }

    /// The operation's result on constants of the types that its rule asks for; `None` if it has no
    /// evaluator.
    pub fn evaluate(
        self,
        types: &crate::Types,
        result: Type,
        inputs: &[Input],
        indices: &[u32],
    ) -> Option<Components> {
        let evaluator = self.row().evaluator?;
        let mut components = Components::from_elem(0, types.components(result));
        let batch = Batch {
            types,
            width: 1,
            inputs,
            indices,
            result,
        };
        let operand = inputs.first().map_or(result, |input| input.ty);
        if self.needs_widening(operand, result) {
            widened(evaluator, &batch, &mut components);
        } else {
            evaluator(&batch, &mut components);
        }
        Some(components)
    }
}

impl Module {
    /// The type that the instruction's result must have (void for none), or how its operands break
    /// the operation's rule. Constructs and terminators have only their operands checked; the rest
    /// is up to the validator.
    pub fn result_type(&self, inst: Inst) -> Result<Type, Mismatch> {
        self[inst].op.row().rule.apply(self, &self[inst])
    }

    /// The part of `ty` that `access` reaches by these indices.
    pub fn accessed_type(&self, mut ty: Type, indices: &[Value]) -> Option<Type> {
        for &index in indices {
            ty = match self.types.as_struct(ty) {
                Some(_) => self.types.part(ty, self.as_index(index)?)?,
                // All the parts of anything else have one type, so the index may be computed.
                None => self.types.part(ty, 0)?,
            };
        }
        Some(ty)
    }

    /// The values as an evaluator takes them, if they are all constants.
    pub fn constant_inputs(&self, values: &[Value]) -> Option<SmallVec<[Input<'_>; 4]>> {
        let mut inputs = SmallVec::new();
        for &value in values {
            let components = self.as_constant(value)?;
            inputs.push(Input {
                ty: self.ty(value),
                components,
            });
        }
        Some(inputs)
    }

    /// The instruction's result, if it has an evaluator and its operands are all constants.
    pub fn evaluate(&self, inst: Inst) -> Option<Components> {
        let data = &self[inst];
        let result = self.ty(data.result()?);
        let inputs = self.constant_inputs(&data.operands)?;
        data.op
            .evaluate(&self.types, result, &inputs, data.indices())
    }
}
