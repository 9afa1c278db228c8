//! Calls of built-in functions, other than those on images.

use super::{Home, Lowerer};
use crate::compute;
use crate::intrinsic::{Intrinsic, Overload, SubgroupDetail, Use};
use crate::tree::{ExpressionId, ExpressionKind};
use crate::types::Type;
use shaderscope_ir::spirv::{self, MemorySemantics, Scope};
use shaderscope_ir::{self as ir, Detail, Op, Operand, Span, Value, Values};

impl Lowerer<'_> {
    pub(super) fn built_in(
        &mut self,
        overload: &Overload,
        arguments: &[ExpressionId],
        span: Span,
    ) -> Option<Value> {
        match overload.intrinsic {
            Intrinsic::Plain(_) | Intrinsic::Spread(_) | Intrinsic::Formula(_) => {
                self.computation(overload, arguments, span)
            }
            Intrinsic::Image(access) => self.image_call(access, overload, arguments, span),
            Intrinsic::Evaluate => Some(self.evaluate_child(arguments, span)),
            Intrinsic::Atomic(op) => {
                let place = self.pointee(arguments[0]);
                let values = self.values(&arguments[1..]);
                self.at(span);
                let pointer = self.address(&place);
                let old = self.atomic(op, pointer, &values);
                let Type::Struct(_) = overload.result else {
                    return Some(old);
                };
                let was_exchanged = self.builder.op(Op::Eq, &[old, values[0]]);
                let ty = self.value_type(overload.result);
                Some(self.builder.construct(ty, &[old, was_exchanged]))
            }
            Intrinsic::UniformLoad => {
                let place = self.pointee(arguments[0]);
                self.at(span);
                let kinds = MemorySemantics::WORKGROUP_MEMORY;
                self.barrier(Some(Scope::Workgroup), Scope::Workgroup, kinds);
                let value = self.load(&place, overload.result);
                self.barrier(Some(Scope::Workgroup), Scope::Workgroup, kinds);
                Some(value)
            }
            Intrinsic::Subgroup(opcode, detail) => {
                let values = self.values(arguments);
                self.at(span);
                let ty = self.value_type(overload.result);
                Some(self.subgroup(opcode, detail, ty, &values))
            }
            Intrinsic::Elect => {
                // naga cannot read SPIR-V's own instruction. The first has none before it.
                self.at(span);
                let [zero, one] = [0, 1].map(|number| self.builder.module.uint(number));
                let scan = SubgroupDetail::Operation(spirv::GroupOperation::ExclusiveScan);
                let add = spirv::Op::GroupNonUniformIAdd;
                let earlier = self.subgroup(add, scan, ir::Type::UINT, &[one]);
                Some(self.builder.op(Op::Eq, &[earlier, zero]))
            }
            Intrinsic::Count(change) => self.count(arguments[0], change, span),
            Intrinsic::Counter(op) => {
                let pointer = *self.resources_of(arguments[0]).first()?;
                let values = self.values(&arguments[1..]);
                self.at(span);
                Some(self.atomic(op, pointer, &values))
            }
            Intrinsic::Vote(opcode) => {
                let operands = [
                    self.builder.module.uint(Scope::Subgroup as u32),
                    self.value(arguments[0]),
                ];
                self.at(span);
                Some(self.opaque(opcode, ir::Type::BOOL, &operands, vec![Operand::Next; 2]))
            }
            Intrinsic::Zero => {
                self.discard_value(arguments[0]);
                let ty = self.value_type(overload.result);
                Some(self.builder.module.zero(ty))
            }
            Intrinsic::Interpolate(op) => {
                let place = self.place(arguments[0]);
                let mut operands = self.values(&arguments[1..]);
                self.at(span);
                operands.insert(0, self.whole_address(&place));
                let whole = self.builder.op(op, &operands);
                Some(self.choose_lanes(whole, &place))
            }
            Intrinsic::Barrier(execution, memory, kinds) => {
                self.at(span);
                self.barrier(execution, memory, kinds);
                None
            }
            Intrinsic::TexelsResident => {
                let code = self.values(arguments);
                self.at(span);
                Some(self.opaque(
                    spirv::Op::ImageSparseTexelsResident,
                    ir::Type::BOOL,
                    &code,
                    vec![Operand::Next],
                ))
            }
            Intrinsic::NonUniform => Some(self.value(arguments[0])),
            Intrinsic::Assert => {
                self.assert(arguments, span);
                None
            }
            Intrinsic::Print => {
                self.print(arguments, span);
                None
            }
        }
    }

    /// Raises the tree's `failed_assertion` to one more than the colour, if the condition is false.
    /// Colours 0 to 2 are red, green and blue, and any other is yellow.
    fn assert(&mut self, arguments: &[ExpressionId], span: Span) {
        let arguments = self.values(arguments);
        self.at(span);
        let Some(Home::Pointer(failed)) = self
            .tree
            .failed_assertion
            .and_then(|variable| self.homes[variable])
        else {
            return;
        };
        let builder = &mut self.builder;
        let [none, one, yellow] = [0, 1, 3].map(|number| builder.module.uint(number));
        let color = arguments
            .get(1)
            .map_or(none, |&color| builder.bitcast(color, ir::Type::UINT));
        let color = builder.op(Op::Min, &[color, yellow]);
        let mark = builder.op(Op::Add, &[color, one]);
        let mark = builder.op(Op::Select, &[arguments[0], none, mark]);
        let so_far = builder.load(failed);
        let highest = builder.op(Op::Max, &[so_far, mark]);
        builder.store(failed, highest);
    }

    /// A call that only computes, and may store results in `out` arguments.
    fn computation(
        &mut self,
        overload: &Overload,
        arguments: &[ExpressionId],
        span: Span,
    ) -> Option<Value> {
        let mut inputs = Values::new();
        let mut outputs = Vec::new();
        for (parameter, &argument) in overload.parameters.iter().zip(arguments) {
            match parameter.usage {
                Use::Out => outputs.push((self.place(argument), self.tree[argument].ty)),
                _ => inputs.push(self.value(argument)),
            }
        }
        if self.is_in_globals() {
            self.fail(
                span,
                "Vulkan cannot call a function to compute a size from specialization constants",
            );
        }
        self.at(span);
        let ty = self.value_type(overload.result);
        let mut results =
            compute::call(&mut self.builder, overload.intrinsic, &inputs, ty).into_iter();
        if let Type::Struct(_) = overload.result {
            let members: Values = results.collect();
            return Some(self.builder.construct(ty, &members));
        }
        let result = if ty == ir::Type::VOID {
            None
        } else {
            results.next()
        };
        for ((place, ty), value) in outputs.iter().zip(results) {
            self.store_converted(place, value, *ty);
        }
        result
    }

    /// A relaxed atomic operation, which orders no other access. For a compare-exchange, `values`
    /// has what to compare with first, and the IR takes that last.
    pub(super) fn atomic(&mut self, op: Op, pointer: Value, values: &[Value]) -> Value {
        if op == Op::Sub {
            let negative = self.builder.op(Op::Neg, values);
            return self.atomic(Op::AtomicAdd, pointer, &[negative]);
        }
        let [scope, relaxed] =
            [Scope::Device as u32, 0].map(|number| self.builder.module.uint(number));
        let mut operands = Values::from([pointer, scope, relaxed]);
        if op == Op::AtomicCompareExchange {
            // It has a second ordering, for when the comparison fails.
            operands.push(relaxed);
        }
        operands.extend(values.iter().rev().copied());
        self.builder.op(op, &operands)
    }

    fn subgroup(
        &mut self,
        opcode: spirv::Op,
        detail: SubgroupDetail,
        ty: ir::Type,
        arguments: &[Value],
    ) -> Value {
        let mut values = Values::from([self.builder.module.uint(Scope::Subgroup as u32)]);
        values.extend_from_slice(arguments);
        // What follows the value is the number of an invocation, which SPIR-V wants unsigned.
        if let Some(&number) = values.get(2) {
            values[2] = match self.builder.module.as_index(number) {
                Some(constant) => self.builder.module.uint(constant),
                None => self.builder.convert(number, ir::Scalar::Uint),
            };
        }
        if let SubgroupDetail::Direction(direction) = detail {
            values.push(self.builder.module.uint(direction));
        }
        let mut operands = vec![Operand::Next; values.len()];
        if let SubgroupDetail::Operation(operation) = detail {
            operands.insert(1, Operand::Literal(operation as u32));
        }
        self.opaque(subgroup_opcode(opcode, ty), ty, &values, operands)
    }

    /// Steps an atomic counter. An increment gives the old count, and a decrement the new.
    fn count(&mut self, counter: ExpressionId, change: i32, span: Span) -> Option<Value> {
        let pointer = *self.resources_of(counter).first()?;
        let step = self.builder.module.uint(change as u32);
        self.at(span);
        let old = if change == 0 {
            self.atomic(Op::AtomicLoad, pointer, &[])
        } else {
            self.atomic(Op::AtomicAdd, pointer, &[step])
        };
        Some(if change < 0 {
            self.builder.op(Op::Add, &[old, step])
        } else {
            old
        })
    }

    fn barrier(&mut self, execution: Option<Scope>, memory: Scope, kinds: MemorySemantics) {
        let semantics = if kinds.is_empty() {
            kinds
        } else {
            kinds | MemorySemantics::ACQUIRE_RELEASE
        };
        let module = &mut *self.builder.module;
        let mut operands = Values::new();
        let mut op = Op::MemoryBarrier;
        if let Some(scope) = execution {
            op = Op::ControlBarrier;
            operands.push(module.uint(scope as u32));
        }
        operands.push(module.uint(memory as u32));
        operands.push(module.uint(semantics.bits()));
        self.builder.inst(op, &operands, Detail::None);
    }

    fn print(&mut self, arguments: &[ExpressionId], span: Span) {
        const EXTENSION: &str = "SPV_KHR_non_semantic_info";
        const DEBUG_PRINTF: u32 = 1;
        let ExpressionKind::Text(format) = self.tree[arguments[0]].kind else {
            return self.fail(span, "the format must be a string as it stands");
        };
        let values = self.values(&arguments[1..]);
        let module = &mut *self.builder.module;
        let format = module.names.intern(
            &self.tree.names[format]
                .replace("\\n", "\n")
                .replace("\\t", "\t"),
        );
        let set = Some(module.names.intern("NonSemantic.DebugPrintf"));
        if !module
            .header
            .extensions
            .iter()
            .any(|known| known == EXTENSION)
        {
            module.header.extensions.push(EXTENSION.into());
        }
        let operands = [Operand::Literal(DEBUG_PRINTF), Operand::String(format)]
            .into_iter()
            .chain(values.iter().map(|_| Operand::Next));
        self.at(span);
        let print = ir::Opaque {
            opcode: spirv::Op::ExtInst,
            set,
            operands: operands.collect(),
        };
        self.builder
            .inst(Op::Opaque, &values, Detail::Opaque(Box::new(print)));
    }
}

/// The opcode that does for `ty` what `signed` does for signed integers.
fn subgroup_opcode(signed: spirv::Op, ty: ir::Type) -> spirv::Op {
    use spirv::Op::{
        GroupNonUniformFAdd, GroupNonUniformFMax, GroupNonUniformFMin, GroupNonUniformFMul,
        GroupNonUniformIAdd, GroupNonUniformIMul, GroupNonUniformSMax, GroupNonUniformSMin,
        GroupNonUniformUMax, GroupNonUniformUMin,
    };
    let (for_unsigned, for_floats) = match signed {
        GroupNonUniformIAdd => (signed, GroupNonUniformFAdd),
        GroupNonUniformIMul => (signed, GroupNonUniformFMul),
        GroupNonUniformSMin => (GroupNonUniformUMin, GroupNonUniformFMin),
        GroupNonUniformSMax => (GroupNonUniformUMax, GroupNonUniformFMax),
        _ => return signed,
    };
    match ty.scalar() {
        Some(scalar) if scalar.is_float() => for_floats,
        Some(scalar) if !scalar.is_signed() => for_unsigned,
        _ => signed,
    }
}
