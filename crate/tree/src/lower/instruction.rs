//! Built-in functions that are one instruction on a subgroup, or one that the IR has no row for.

use super::Lowerer;
use crate::attributes::Attributes;
use crate::intrinsic::{Overload, Parameter, SubgroupDetail, Use};
use crate::tree::{ExpressionId, ExpressionKind};
use crate::types::{Opaque, Type};
use shaderscope_ir::spirv::{self, GroupOperation};
use shaderscope_ir::{self as ir, Detail, Op, Operand, Scalar, Span, Value, Values};

impl Lowerer<'_> {
    /// An argument in the form that an instruction takes it: a place as a pointer, a resource as
    /// itself, and a constant as a global if it is specialized.
    pub(super) fn operand(&mut self, parameter: &Parameter, argument: ExpressionId) -> Value {
        let expression = &self.tree[argument];
        match (parameter.ty, self.tree.constant(argument)) {
            _ if parameter.usage == Use::Place => {
                let place = self.place(argument);
                self.address(&place)
            }
            (Type::Opaque(Opaque::AccelerationStructure | Opaque::Tensor { .. }), _) => {
                self.loaded_resource(argument)
            }
            _ if parameter.is_constant && expression.is_specialized => {
                self.specialized_value(argument)
            }
            (Type::BOOL, Some(&[truth])) if parameter.is_constant => {
                self.builder.module.uint(truth as u32)
            }
            _ => self.value(argument),
        }
    }

    fn operands(&mut self, overload: &Overload, arguments: &[ExpressionId]) -> Values {
        let pairs = overload.parameters.iter().zip(arguments);
        pairs
            .map(|(parameter, &argument)| self.operand(parameter, argument))
            .collect()
    }

    fn loaded_resource(&mut self, id: ExpressionId) -> Value {
        let ty = self.resource_type(self.tree[id].ty, &Attributes::default());
        if let ExpressionKind::Construct(address) = &self.tree[id].kind {
            let address = self.values(address);
            let convert = spirv::Op::ConvertUToAccelerationStructureKHR;
            return self.opaque(convert, ty, &address, vec![Operand::Next]);
        }
        let Some(&pointer) = self.resources_of(id).first() else {
            return self.builder.module.undefined(ty);
        };
        let resource = self.builder.load(pointer);
        let module = &mut *self.builder.module;
        if module.made_by(pointer, Op::Access).is_some() {
            // A choice that is not uniform must say so on the resource too.
            module.set_decorations(resource, module.decorations(pointer).to_vec());
        }
        resource
    }

    pub(super) fn subgroup(
        &mut self,
        op: Op,
        detail: SubgroupDetail,
        overload: &Overload,
        arguments: &[ExpressionId],
        span: Span,
    ) -> Value {
        let mut operands = self.operands(overload, arguments);
        self.at(span);
        // What follows the value are numbers of invocations, which SPIR-V wants unsigned.
        for number in operands.iter_mut().skip(1) {
            *number = match self.builder.module.as_index(*number) {
                Some(constant) => self.builder.module.uint(constant),
                None => self.builder.convert(*number, Scalar::Uint),
            };
        }
        let detail = match detail {
            SubgroupDetail::None | SubgroupDetail::Operation(GroupOperation::Reduce) => {
                Detail::None
            }
            SubgroupDetail::Operation(scan) => Detail::Scan {
                is_inclusive: scan == GroupOperation::InclusiveScan,
            },
            SubgroupDetail::Direction(direction) => {
                operands.push(self.builder.module.uint(direction));
                Detail::None
            }
        };
        self.builder.detailed(op, &operands, detail)
    }

    /// Ends the invocation. It does so in a block of its own, as the rest of an expression may follow.
    pub(super) fn exit(
        &mut self,
        opcode: spirv::Op,
        overload: &Overload,
        arguments: &[ExpressionId],
        span: Span,
    ) {
        let values = self.operands(overload, arguments);
        self.at(span);
        let exit = ir::Opaque {
            opcode,
            set: None,
            operands: vec![Operand::Next; values.len()],
        };
        let (_, body) = self.builder.begin_block();
        self.builder.within(body, |builder| {
            builder.inst(Op::OpaqueExit, &values, Detail::Opaque(Box::new(exit)))
        });
    }
}
