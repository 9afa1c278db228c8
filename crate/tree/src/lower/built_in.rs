//! Calls of built-in functions, other than those on images.

use super::{Home, Lowerer};
use crate::compute;
use crate::intrinsic::{Intrinsic, Overload, Use};
use crate::tree::{ExpressionId, ExpressionKind};
use crate::types::Type;
use shaderscope_ir::spirv::{self, MemorySemantics, Scope};
use shaderscope_ir::{
    self as ir, Detail, IS_COMPLETE, Op, Operand, Span, Value, Values, leave_to_full_module,
};

impl Lowerer<'_> {
    pub(super) fn built_in(
        &mut self,
        overload: &Overload,
        arguments: &[ExpressionId],
        span: Span,
    ) -> Option<Value> {
        match overload.intrinsic {
            Intrinsic::Plain(_)
            | Intrinsic::Spread(_)
            | Intrinsic::Formula(_)
            | Intrinsic::Instruction(_)
            | Intrinsic::Action(_) => self.computation(overload, arguments, span),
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
            Intrinsic::Subgroup(op, detail) if IS_COMPLETE => {
                Some(self.subgroup(op, detail, overload, arguments, span))
            }
            Intrinsic::Exit(opcode) if IS_COMPLETE => {
                self.exit(opcode, overload, arguments, span);
                None
            }
            Intrinsic::Subgroup(..) | Intrinsic::Exit(_) => None,
            Intrinsic::Count(change) => self.count(arguments[0], change, span),
            Intrinsic::Counter(op) => {
                let pointer = *self.resources_of(arguments[0]).first()?;
                let values = self.values(&arguments[1..]);
                self.at(span);
                Some(self.atomic(op, pointer, &values))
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
                _ if IS_COMPLETE => inputs.push(self.operand(parameter, argument)),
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

    /// An atomic operation. For a compare-exchange, `arguments` has what to compare with first, and
    /// the IR takes that last. Unless a scope and orderings follow, it orders no other access.
    pub(super) fn atomic(&mut self, op: Op, pointer: Value, arguments: &[Value]) -> Value {
        leave_to_full_module();
        if op == Op::Sub {
            let negative = self.builder.op(Op::Neg, arguments);
            return self.atomic(Op::AtomicAdd, pointer, &[negative]);
        }
        // A compare-exchange has a second ordering, for when the comparison fails.
        let (value_count, orderings) = match op {
            Op::AtomicLoad => (0, 1),
            Op::AtomicCompareExchange => (2, 2),
            _ => (1, 1),
        };
        let (values, settings) = arguments.split_at(value_count);
        let module = &mut *self.builder.module;
        let setting = |module: &ir::Module, index: usize| module.as_index(*settings.get(index)?);
        let scope = setting(module, 0).unwrap_or(Scope::Device as u32);
        let mut operands = Values::from([pointer, module.uint(scope)]);
        for ordering in 0..orderings {
            let [kinds, semantics] =
                [1, 2].map(|index| setting(module, 2 * ordering + index).unwrap_or(0));
            operands.push(module.uint(kinds | semantics));
        }
        operands.extend(values.iter().rev().copied());
        self.builder.op(op, &operands)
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
        leave_to_full_module();
        let print = ir::Opaque {
            opcode: spirv::Op::ExtInst,
            set,
            operands: operands.collect(),
        };
        self.builder
            .inst(Op::Opaque, &values, Detail::Opaque(Box::new(print)));
    }
}
