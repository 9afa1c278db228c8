//! Instructions other than control flow. Most take their opcode from the operation table, and their
//! operands as they are; the rest are here.

use super::{Emitter, Id, Words};
use crate::grammar::{self, GLSL_SET, Kind};
use rspirv::spirv::{self, GlslStd450Op, MemoryAccess, StorageClass};
use shaderscope_ir::{
    Detail, Effect, IS_COMPLETE, Inst, InstData, Op, Opaque, Opcode, Scalar, Shape, Type, Value,
    leave_to_full_module,
};

impl Emitter<'_> {
    /// Writes an instruction in its turn. One that makes a sampled image waits until its result is
    /// used.
    pub fn operation(&mut self, inst: Inst) {
        self.inst = Some(inst);
        let data = &self.module[inst];
        if !super::images::makes_sampled_image(data) {
            self.operation_here(data);
        }
    }

    /// Writes an instruction at the current place, and gives its result an id.
    pub fn operation_here(&mut self, data: &InstData) {
        let id = match (data.op, &data.detail, data.result()) {
            (Op::Bind, ..) => return self.debug_binding(data),
            (Op::Var, _, Some(pointer)) => self.variable(data, pointer),
            (_, Detail::Opaque(opaque), _) => self.opaque(data, opaque),
            (Op::Construct, _, Some(result)) if self.function.is_none() => {
                self.specialized_composite(&data.operands, self.module.ty(result))
            }
            _ => self.ordinary(data),
        };
        if let Some(result) = data.result() {
            self.define_written(result, id);
        }
    }

    pub fn result_type(&self, data: &InstData) -> Type {
        data.result()
            .map_or(Type::VOID, |result| self.module.ty(result))
    }

    /// Writes an operation that has a row in the operation table, and gives its id, or zero if it
    /// has no result.
    fn ordinary(&mut self, data: &InstData) -> Id {
        let module = self.module;
        let result = self.result_type(data);
        let shape = |index: usize| {
            data.operands
                .get(index)
                .and_then(|&operand| module.ty(operand).shape())
        };
        let is_matrix = |index| shape(index).is_some_and(Shape::is_matrix);
        if data.op == Op::Specialization {
            let ty = self.type_id(result);
            return self.specialization(data.operands[0], ty);
        }
        let mut operands = self.values(&data.operands);
        // These take more operands in SPIR-V than in the IR, or take them in another order.
        match (data.op, &data.detail) {
            (Op::Swizzle, _) if operands.len() == 1 => operands.push(operands[0]),
            (Op::Insert, _) => operands.swap(0, 1),
            (Op::InsertLane, _) => operands.swap(1, 2),
            (Op::Load | Op::Store, Detail::Memory(access)) => {
                operands.extend(self.tagged_operands(access, &[]))
            }
            (Op::Load | Op::Store, _) => operands.extend(self.alignment(data.operands[0])),
            (_, Detail::Callee(callee)) => operands.insert(0, self.callee(*callee)),
            (op, _) if IS_COMPLETE && op.effect() == Effect::Subgroup => {
                self.add_subgroup_operands(data, &mut operands)
            }
            _ => {}
        }
        operands.extend_from_slice(data.indices());
        self.requirements.operation(module, data);
        let opcode = match data.op {
            Op::Call => spirv::Op::FunctionCall,
            Op::ArrayLength => spirv::Op::ArrayLength,
            Op::Extract => spirv::Op::CompositeExtract,
            Op::Insert => spirv::Op::CompositeInsert,
            Op::Swizzle => spirv::Op::VectorShuffle,
            Op::InsertLane => spirv::Op::VectorInsertDynamic,
            Op::Scale if is_matrix(0) => spirv::Op::MatrixTimesScalar,
            Op::Scale => spirv::Op::VectorTimesScalar,
            Op::MatrixProduct if !is_matrix(0) => spirv::Op::VectorTimesMatrix,
            Op::MatrixProduct if !is_matrix(1) => spirv::Op::MatrixTimesVector,
            Op::MatrixProduct => spirv::Op::MatrixTimesMatrix,
            Op::Convert => conversion(shape(0).map(|shape| shape.scalar), result.scalar()),
            Op::Bitcast
                if self.function.is_none()
                    && is_sign_change(module.ty(data.operands[0]), result) =>
            {
                // `OpSpecConstantOp` has no bitcast for shaders, but adding zero can change the
                // signedness.
                operands.push(self.null(result));
                spirv::Op::IAdd
            }
            Op::IntegerDot if IS_COMPLETE => self.integer_dot(data, &mut operands),
            Op::Select => return self.select(data, operands),
            Op::MulHigh | Op::Significand | Op::Exponent => {
                return self.half_of_pair(data, &operands);
            }
            Op::Sample
            | Op::SampleLevel
            | Op::Gather
            | Op::Fetch
            | Op::ImageRead
            | Op::ImageWrite
            | Op::ImageSize => self.image_operation(data, &mut operands),
            _ => match self.opcode_from_table(data) {
                Some(Opcode::Core(opcode)) => opcode,
                Some(Opcode::Glsl(number)) => {
                    operands.insert_from_slice(0, &[self.import(GLSL_SET), number as u32]);
                    spirv::Op::ExtInst
                }
                None => return self.inexpressible(data.op),
            },
        };
        if result == Type::VOID && data.op != Op::Call {
            self.act(opcode, &operands);
            return 0;
        }
        self.apply(opcode, result, &operands)
    }

    /// A row may have an opcode for each kind of scalar. The first operand's kind chooses.
    fn opcode_from_table(&self, data: &InstData) -> Option<Opcode> {
        let scalar = data
            .operands
            .first()
            .and_then(|&first| self.scalar_in(first));
        data.op.opcode(scalar)
    }

    /// Writes an operation as itself inside a function, and as an `OpSpecConstantOp` outside.
    fn apply(&mut self, opcode: spirv::Op, result: Type, operands: &[u32]) -> Id {
        let ty = self.type_id(result);
        if self.function.is_some() {
            self.compute(opcode, ty, operands)
        } else {
            self.specialized(opcode, ty, operands)
        }
    }

    fn inexpressible(&mut self, op: Op) -> Id {
        match op {
            Op::FromHandle | Op::ToHandle => {
                self.fail("SPIR-V for Vulkan has no bindless texture handles")
            }
            _ => self.fail(format!(
                "SPIR-V has no `{}` for operands of this type",
                op.name()
            )),
        }
        self.fresh_id()
    }

    /// The scalar that a value, or what it points to, is made of.
    fn scalar_in(&self, value: Value) -> Option<Scalar> {
        let ty = self.module.ty(value);
        ty.scalar()
            .or_else(|| self.module.types.pointee(ty)?.scalar())
    }

    /// The memory operands for a load or a store. One through a buffer address must state an
    /// alignment, and that of its scalars holds in every layout.
    fn alignment(&self, pointer: Value) -> Words {
        let types = &self.module.types;
        let Some((StorageClass::PhysicalStorageBuffer, pointee)) =
            types.as_pointer(self.module.ty(pointer))
        else {
            return Words::new();
        };
        Words::from_slice(&[
            MemoryAccess::ALIGNED.bits(),
            types.widest_scalar_bytes(pointee),
        ])
    }

    /// From SPIR-V 1.4 on, `OpSelect` takes one condition for a value of any type. Before that a
    /// vector needs a condition for each lane, and a matrix, an array or a struct needs a branch.
    fn select(&mut self, data: &InstData, mut operands: Words) -> Id {
        let result = self.result_type(data);
        let is_old = self.minor_version < 4;
        match result.lanes() {
            Some(lanes @ 2..) if is_old && self.module.ty(data.operands[0]) == Type::BOOL => {
                let ty = self.type_id(result.with_scalar(Scalar::Bool));
                let splat = if self.function.is_some() {
                    spirv::Op::CompositeConstruct
                } else {
                    spirv::Op::SpecConstantComposite
                };
                operands[0] = self.compute(splat, ty, &[operands[0]; 4][..lanes.into()]);
            }
            None if is_old
                && self.function.is_some()
                && self.module.types.part(result, 0).is_some() =>
            {
                return self.select_by_branch(result, &operands);
            }
            _ => {}
        }
        self.apply(spirv::Op::Select, result, &operands)
    }

    fn select_by_branch(&mut self, result: Type, operands: &[Id]) -> Id {
        self.leave_loop_header();
        let from = self.body.block.unwrap_or(0);
        let then = self.fresh_id();
        let merge = self.fresh_id();
        self.selection_merge(merge, None);
        self.terminate(spirv::Op::BranchConditional, &[operands[0], then, merge]);
        self.begin_block(then, false);
        self.terminate(spirv::Op::Branch, &[merge]);
        self.begin_block(merge, false);
        let ty = self.type_id(result);
        self.compute(spirv::Op::Phi, ty, &[operands[1], then, operands[2], from])
    }

    /// SPIR-V computes both halves of a wide product, or of `frexp`, at once, as a struct. This
    /// writes that instruction, and extracts the half that is wanted.
    fn half_of_pair(&mut self, data: &InstData, operands: &[Id]) -> Id {
        let ty = self.module.ty(data.operands[0]);
        let second = if data.op == Op::MulHigh {
            ty
        } else {
            ty.with_scalar(Scalar::Int)
        };
        let members = [self.type_id(ty), self.type_id(second)];
        let pair_type = self.shared(spirv::Op::TypeStruct, None, &members);
        let pair = match ty.scalar() {
            Some(Scalar::Int) => self.compute(spirv::Op::SMulExtended, pair_type, operands),
            Some(Scalar::Uint) => self.compute(spirv::Op::UMulExtended, pair_type, operands),
            _ => {
                let operands = [
                    self.import(GLSL_SET),
                    GlslStd450Op::FrexpStruct as u32,
                    operands[0],
                ];
                self.compute(spirv::Op::ExtInst, pair_type, &operands)
            }
        };
        let half = u32::from(data.op != Op::Significand);
        self.apply(
            spirv::Op::CompositeExtract,
            self.result_type(data),
            &[pair, half],
        )
    }

    /// Writes an instruction that was imported as it stood. The grammar says whether it has a type
    /// and a result.
    fn opaque(&mut self, data: &InstData, opaque: &Opaque) -> Id {
        leave_to_full_module();
        let mut operands = self.tagged_operands(&opaque.operands, &data.operands);
        if let Some(set) = opaque.set {
            operands.insert(0, self.import(&self.module.names[set]));
        }
        let layout =
            grammar::instruction(opaque.opcode as u32).map_or(&[][..], |entry| entry.operands);
        match layout.first().map(|operand| operand.kind) {
            Some(Kind::IdResultType) => {
                let ty = self.type_id(self.result_type(data));
                self.compute(opaque.opcode, ty, &operands)
            }
            Some(Kind::IdResult) => {
                let id = self.fresh_id();
                self.write(opaque.opcode, &[id], &operands);
                id
            }
            _ => {
                self.act(opaque.opcode, &operands);
                0
            }
        }
    }
}

fn is_sign_change(from: Type, to: Type) -> bool {
    from.lanes() == to.lanes()
        && [from, to]
            .iter()
            .all(|ty| ty.scalar().is_some_and(Scalar::is_integer))
}

fn conversion(from: Option<Scalar>, to: Option<Scalar>) -> spirv::Op {
    // `None` for a float; for an integer, whether it is signed.
    let kind = |scalar: Option<Scalar>| match scalar {
        Some(scalar) if scalar.is_integer() => Some(scalar.is_signed()),
        _ => None,
    };
    match (kind(from), kind(to)) {
        (None, None) => spirv::Op::FConvert,
        (None, Some(true)) => spirv::Op::ConvertFToS,
        (None, Some(false)) => spirv::Op::ConvertFToU,
        (Some(true), None) => spirv::Op::ConvertSToF,
        (Some(false), None) => spirv::Op::ConvertUToF,
        (Some(true), Some(_)) => spirv::Op::SConvert,
        (Some(false), Some(_)) => spirv::Op::UConvert,
    }
}
