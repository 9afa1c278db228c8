//! Instructions inside blocks. Most are found by their opcode in the operation table.
//!
//! Each is first made into a [`Plan`], and then built and checked against the IR's type rules. One
//! that has no row in the table stays opaque, and so does one whose types SPIR-V allows and the IR
//! does not.

use super::signedness::{may_change_sign, with_sign};
use super::{Entity, Importer, Outcome};
use crate::binary::{Instruction, Operand};
use crate::grammar::{GLSL_SET, NumberType};
use rspirv::spirv::{self, GlslStd450Op, GroupOperation};
use rustc_hash::FxHashMap;
use shaderscope_ir::{Detail, Effect, Indices, Kinds, Op, Opaque, Opcode, Type, Value, Values};
use std::sync::OnceLock;

/// The operation that has this opcode, and the kinds of scalar that it has that opcode for.
fn row_of(opcode: Opcode) -> Option<(Op, Kinds)> {
    static ROWS: OnceLock<FxHashMap<(bool, u32), (Op, Kinds)>> = OnceLock::new();
    let key = |opcode| match opcode {
        Opcode::Core(opcode) => (false, opcode as u32),
        Opcode::Glsl(opcode) => (true, opcode as u32),
    };
    let rows = ROWS.get_or_init(|| {
        let mut rows = FxHashMap::default();
        // Backwards, so that where two rows share an opcode, the first one is kept.
        for &op in Op::ALL.iter().rev() {
            for &(kinds, opcode) in op.row().spirv {
                rows.insert(key(opcode), (op, kinds));
            }
        }
        rows
    });
    rows.get(&key(opcode)).copied()
}

/// An IR instruction that is yet to be made.
pub(super) struct Plan {
    pub op: Op,
    pub operands: Values,
    pub detail: Detail,
    /// What the first operand must be made of.
    pub kinds: Kinds,
}

impl Plan {
    pub fn new(op: Op, operands: &[Value]) -> Self {
        Self {
            op,
            operands: operands.into(),
            detail: Detail::None,
            kinds: Kinds::ANY,
        }
    }
}

impl Importer<'_> {
    pub fn values(&mut self, ids: &[u32]) -> Outcome<Values> {
        ids.iter().map(|&id| self.value(id)).collect()
    }

    /// The values of those operands that are ids.
    pub fn operand_values(&mut self, operands: &[Operand]) -> Outcome<Values> {
        operands
            .iter()
            .filter(|operand| operand.is_id())
            .map(|operand| self.value(operand.word()))
            .collect()
    }

    /// The IR switches on 32 or 64 bits, so a narrower selector is widened.
    pub fn selector(&mut self, id: u32) -> Outcome<Value> {
        let selector = self.value(id)?;
        let Some(NumberType::Integer { bits: ..32, signed }) = self.binary.context.number(id)
        else {
            return Ok(selector);
        };
        let (opcode, ty) = if signed {
            (spirv::Op::SConvert, Type::INT)
        } else {
            (spirv::Op::UConvert, Type::UINT)
        };
        let widen = Opaque {
            opcode,
            set: None,
            operands: vec![shaderscope_ir::Operand::Next],
        };
        Ok(self
            .builder()
            .typed(Op::Opaque, ty, &[selector], Detail::Opaque(Box::new(widen))))
    }

    pub fn operation(&mut self, instruction: &Instruction) -> Outcome {
        self.visit(instruction);
        match instruction.opcode {
            _ if self.debug.holds(instruction) => self.debug_marker(instruction),
            spirv::Op::Nop | spirv::Op::Undef => Ok(()),
            spirv::Op::Variable => self.variable(instruction),
            spirv::Op::FunctionCall => self.call(instruction),
            spirv::Op::CopyMemory => self.copy_memory(instruction),
            opcode if belongs_outside_blocks(opcode) => {
                Err(self.error(format!("`{}` cannot stand in a block", instruction.name())))
            }
            opcode => self.operation_as(instruction, opcode, self.binary.operands(instruction)),
        }
    }

    fn call(&mut self, instruction: &Instruction) -> Outcome {
        let callee = self.function_named(instruction.words[0])?;
        let arguments = self.values(&instruction.words[1..])?;
        if self.module[callee].result != self.result_type(instruction)? {
            return Err(self.error("this call's type is not that of the function's result"));
        }
        match self.builder().call(callee, &arguments) {
            Some(result) => self.define(instruction, result),
            None => Ok(()),
        }
    }

    /// A plain copy is a load and a store, which passes can see through. One with memory operands
    /// stays as it is.
    fn copy_memory(&mut self, instruction: &Instruction) -> Outcome {
        let pointers = self.values(&instruction.words[..2])?;
        let [to, from] =
            [0, 1].map(|index| self.module.types.pointee(self.module.ty(pointers[index])));
        let is_plain = instruction.words[2..].iter().all(|&mask| mask == 0);
        if !is_plain || to != from || !from.is_some_and(|ty| self.module.types.is_data(ty)) {
            return self.opaque(instruction);
        }
        let value = self.builder().load(pointers[1]);
        self.builder().store(pointers[0], value);
        Ok(())
    }

    /// Reads an operation. `opcode` and `operands` are the instruction's own, or those inside an
    /// `OpSpecConstantOp`.
    pub fn operation_as(
        &mut self,
        instruction: &Instruction,
        opcode: spirv::Op,
        operands: &[Operand],
    ) -> Outcome {
        let (opcode, operands) = match operands {
            [set, number, rest @ ..] if opcode == spirv::Op::ExtInst => {
                let set = self.set_name(set.word())?;
                match GlslStd450Op::from_u32(number.word()) {
                    Some(opcode) if &self.module.names[set] == GLSL_SET => {
                        (Opcode::Glsl(opcode), rest)
                    }
                    _ => return self.opaque(instruction),
                }
            }
            _ => (Opcode::Core(opcode), operands),
        };
        let result = self.result_type(instruction)?;
        let before = self.module[self.region].insts.len();
        if let Some(outcome) = self.expansion(instruction, opcode, operands)? {
            return self.alias(instruction, outcome);
        }
        let Some(plan) = self.plan(opcode, operands, result)? else {
            return self.opaque(instruction);
        };
        let is_exotic = plan
            .operands
            .iter()
            .map(|&operand| self.module.ty(operand))
            .chain([result])
            .any(|ty| self.type_facts.is_exotic(ty));
        let may_stay_opaque = is_exotic || takes_more_in_spirv(plan.op);
        match self.build(plan, result) {
            Ok(None) => Ok(()),
            Ok(Some((computed, value))) => {
                self.define(instruction, computed)?;
                self.record(instruction, Entity::Value(value));
                Ok(())
            }
            Err(_) if may_stay_opaque => {
                // Takes back what `build` has added.
                self.module[self.region].insts.truncate(before);
                self.opaque(instruction)
            }
            Err(expected) => {
                Err(self.error(format!("`{}` expects {expected}", instruction.name())))
            }
        }
    }

    /// `None` for an instruction that has no row.
    fn plan(
        &mut self,
        opcode: Opcode,
        operands: &[Operand],
        result: Type,
    ) -> Outcome<Option<Plan>> {
        let (op, kinds) = match opcode {
            Opcode::Core(opcode) if super::images::has_optional_operands(opcode) => {
                return self.image_plan(opcode, operands);
            }
            Opcode::Core(spirv::Op::ArrayLength) => (Op::ArrayLength, Kinds::ANY),
            Opcode::Core(spirv::Op::InBoundsAccessChain) => (Op::Access, Kinds::ANY),
            Opcode::Core(spirv::Op::CompositeExtract) => (Op::Extract, Kinds::ANY),
            Opcode::Core(spirv::Op::CompositeInsert) => (Op::Insert, Kinds::ANY),
            Opcode::Core(spirv::Op::VectorShuffle) => (Op::Swizzle, Kinds::ANY),
            Opcode::Core(spirv::Op::VectorInsertDynamic) => (Op::InsertLane, Kinds::ANY),
            Opcode::Core(spirv::Op::VectorTimesScalar | spirv::Op::MatrixTimesScalar) => {
                (Op::Scale, Kinds::FLOAT)
            }
            Opcode::Core(
                spirv::Op::VectorTimesMatrix
                | spirv::Op::MatrixTimesVector
                | spirv::Op::MatrixTimesMatrix,
            ) => (Op::MatrixProduct, Kinds::FLOAT),
            Opcode::Core(spirv::Op::ImageQuerySize | spirv::Op::ImageQuerySizeLod) => {
                (Op::ImageSize, Kinds::ANY)
            }
            Opcode::Core(spirv::Op::FConvert | spirv::Op::ConvertFToS | spirv::Op::ConvertFToU) => {
                (Op::Convert, Kinds::FLOAT)
            }
            Opcode::Core(spirv::Op::SConvert | spirv::Op::ConvertSToF) => {
                (Op::Convert, Kinds::SIGNED)
            }
            Opcode::Core(spirv::Op::UConvert | spirv::Op::ConvertUToF) => {
                (Op::Convert, Kinds::UNSIGNED)
            }
            Opcode::Glsl(GlslStd450Op::PackDouble2x32 | GlslStd450Op::UnpackDouble2x32) => {
                (Op::Bitcast, Kinds::ANY)
            }
            _ => match row_of(opcode) {
                Some(row) => row,
                None => return Ok(None),
            },
        };
        if op.effect() == Effect::Subgroup {
            return self.subgroup_plan(op, kinds, operands);
        }
        let fixed = match op {
            Op::Load => 1,
            Op::Store => 2,
            _ => operands.len(),
        };
        let mut plan = Plan {
            kinds,
            ..Plan::new(op, &self.operand_values(&operands[..fixed])?)
        };
        let literals = operands
            .iter()
            .filter(|operand| !operand.is_id())
            .map(|operand| operand.word());
        match op {
            Op::Load | Op::Store if operands.get(fixed).is_some_and(|mask| mask.word() != 0) => {
                plan.detail = Detail::Memory(self.fixed_operands(&operands[fixed..])?);
            }
            Op::Extract | Op::Insert | Op::ArrayLength => {
                plan.detail = Detail::Indices(literals.collect())
            }
            Op::Swizzle => plan.detail = Detail::Indices(self.lanes(&mut plan.operands, literals)),
            Op::Convert if !converts_to(opcode, result) => return Ok(None),
            _ => {}
        }
        match op {
            Op::Insert => plan.operands.swap(0, 1),
            Op::InsertLane => plan.operands.swap(1, 2),
            _ => {}
        }
        Ok(Some(plan))
    }

    /// `None` for another scope than the subgroup, and for a partition of it.
    fn subgroup_plan(
        &mut self,
        op: Op,
        kinds: Kinds,
        operands: &[Operand],
    ) -> Outcome<Option<Plan>> {
        let values = self.operand_values(operands)?;
        if self.module.as_index(values[0]) != Some(spirv::Scope::Subgroup as u32) {
            return Ok(None);
        }
        let mut plan = Plan {
            kinds,
            ..Plan::new(op, &values[1..])
        };
        if op.can_scan() {
            plan.detail = match (
                GroupOperation::from_u32(operands[1].word()),
                plan.operands.len(),
            ) {
                (Some(GroupOperation::Reduce), 1) | (Some(GroupOperation::ClusteredReduce), 2) => {
                    Detail::None
                }
                (Some(GroupOperation::InclusiveScan), _) => Detail::Scan { is_inclusive: true },
                (Some(GroupOperation::ExclusiveScan), _) => Detail::Scan {
                    is_inclusive: false,
                },
                _ => return Ok(None),
            };
        }
        Ok(Some(plan))
    }

    /// The lanes of the swizzle for an `OpVectorShuffle`, which always names two vectors. The
    /// second is dropped if no lane needs it, and an undefined lane becomes lane 0.
    fn lanes(&self, vectors: &mut Values, lanes: impl Iterator<Item = u32>) -> Indices {
        let width = u32::from(self.module.ty(vectors[0]).lanes().unwrap_or(0));
        let folded = |lane: u32| {
            if vectors[0] == vectors[1] && (width..2 * width).contains(&lane) {
                lane - width
            } else {
                lane
            }
        };
        let lanes: Indices = lanes
            .map(|lane| if lane == u32::MAX { 0 } else { folded(lane) })
            .collect();
        if lanes.iter().all(|&lane| lane < width) {
            vectors.pop();
        }
        lanes
    }

    /// Makes the planned instruction. Gives its own result, and that result as the type `wanted`;
    /// `None` if it has no result. The error says what the operation expects.
    fn build(
        &mut self,
        mut plan: Plan,
        wanted: Type,
    ) -> Result<Option<(Value, Value)>, &'static str> {
        let sign = self.fit_signedness(&mut plan, wanted);
        let first = plan.operands.first().map(|&first| self.module.ty(first));
        let scalar = first.and_then(|ty| self.module.types.pointee(ty).unwrap_or(ty).scalar());
        if plan.kinds != Kinds::ANY && !scalar.is_some_and(|scalar| plan.kinds.contains(scalar)) {
            return Err("operands of another kind of scalar");
        }
        let inst = self.builder().inst(plan.op, &plan.operands, plan.detail);
        let declared = match sign {
            Some(signed) if plan.op == Op::Convert => with_sign(wanted, signed),
            _ => wanted,
        };
        let computed = if wanted == Type::VOID {
            None
        } else {
            Some(self.module.add_result(inst, declared))
        };
        let actual = self.module.result_type(inst)?;
        let Some(computed) = computed else {
            return if actual == wanted {
                Ok(None)
            } else {
                Err("a result")
            };
        };
        self.module[computed].ty = actual;
        let value = match (actual.shape(), wanted.lanes()) {
            _ if actual == wanted => computed,
            _ if with_sign(actual, true) == with_sign(wanted, true) && may_change_sign(plan.op) => {
                self.builder().bitcast(computed, wanted)
            }
            (Some(texel), Some(lanes))
                if plan.op == Op::ImageRead && wanted.scalar() == Some(texel.scalar) =>
            {
                self.builder()
                    .swizzle(computed, &[0, 1, 2, 3][..lanes.into()])
            }
            _ => return Err("a result of another type"),
        };
        Ok(Some((computed, value)))
    }
}

/// Whether the result is of the kind of scalar that the opcode's name says.
fn converts_to(opcode: Opcode, result: Type) -> bool {
    let kinds = match opcode {
        Opcode::Core(spirv::Op::ConvertFToS) => Kinds::SIGNED,
        Opcode::Core(spirv::Op::ConvertFToU) => Kinds::UNSIGNED,
        Opcode::Core(spirv::Op::SConvert | spirv::Op::UConvert) => Kinds::INTEGER,
        _ => Kinds::FLOAT,
    };
    result.scalar().is_some_and(|scalar| kinds.contains(scalar))
}

/// Operations for which SPIR-V allows operands that their row does not, such as those of mixed
/// widths.
fn takes_more_in_spirv(op: Op) -> bool {
    let is_bitwise = matches!(
        op,
        Op::Bitcast
            | Op::BitCount
            | Op::BitReverse
            | Op::BitFieldExtract
            | Op::BitFieldInsert
            | Op::LowestBit
            | Op::HighestBit
    );
    let is_for_images = matches!(
        op,
        Op::Sample
            | Op::SampleLevel
            | Op::Gather
            | Op::Fetch
            | Op::ImageRead
            | Op::ImageWrite
            | Op::ImageSize
            | Op::QueryLod
            | Op::TexelPointer
    );
    let is_for_floats = matches!(
        op,
        Op::Ldexp | Op::Refract | Op::PackHalf2x16 | Op::UnpackHalf2x16
    );
    let is_for_memory = matches!(op, Op::AtomicMin | Op::AtomicMax | Op::ArrayLength);
    is_bitwise || is_for_images || is_for_floats || is_for_memory || op.effect() == Effect::Subgroup
}

fn belongs_outside_blocks(opcode: spirv::Op) -> bool {
    let is_declaration =
        opcode.is_type() || opcode.is_constant() || opcode.is_annotation() || opcode.is_debug();
    is_declaration
        || matches!(
            opcode,
            spirv::Op::Capability
                | spirv::Op::Extension
                | spirv::Op::ExtInstImport
                | spirv::Op::MemoryModel
                | spirv::Op::EntryPoint
                | spirv::Op::ExecutionMode
                | spirv::Op::ExecutionModeId
        )
        || matches!(opcode, spirv::Op::Function | spirv::Op::FunctionParameter)
}
