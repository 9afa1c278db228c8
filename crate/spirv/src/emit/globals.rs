//! Variables, specialization constants and what is computed from those, and the entry points that use them.

use super::annotations::names_an_id;
use super::constants::literal;
use super::{Emitter, Id, Words};
use crate::grammar::{Kind, can_specialize};
use rspirv::spirv::{self, ExecutionMode, ExecutionModel, StorageClass};
use shaderscope_ir::{
    ArrayLength, Decoration, Detail, EntryPoint, Inst, InstData, Op, Operand, Scalar, Type,
    TypeKind, Value,
};

/// The storage class of an instruction that makes a variable, be it a `var` or an opaque one.
fn variable_class(emitter: &Emitter, data: &InstData) -> Option<StorageClass> {
    match &data.detail {
        Detail::Variable { .. } => emitter.module.storage_class(data.result()?),
        Detail::Opaque(opaque) if is_variable(opaque.opcode) => match opaque.operands.first()? {
            Operand::Literal(class) => StorageClass::from_u32(*class),
            _ => None,
        },
        _ => None,
    }
}

pub(super) fn is_variable(opcode: spirv::Op) -> bool {
    matches!(opcode, spirv::Op::Variable | spirv::Op::UntypedVariableKHR)
}

impl Emitter<'_> {
    pub fn globals(&mut self) {
        let module = self.module;
        for &inst in &module[module.globals].insts {
            let data = &module[inst];
            if data.result().is_none_or(|result| self.values[result] == 0) {
                self.operation(inst);
            }
            if let (Some(result), Some(_)) = (data.result(), variable_class(self, data)) {
                self.reach.add_variable(result);
            }
        }
    }

    /// A type can name a global that comes later in the list.
    pub fn global_out_of_turn(&mut self, inst: Inst, value: Value) -> Id {
        let interrupted = self.inst;
        self.operation(inst);
        self.inst = interrupted;
        self.values[value]
    }

    /// A `var` starts afresh each time it runs, and an `OpVariable` once for each call of its function.
    pub fn variable(&mut self, data: &InstData, pointer: Value) -> Id {
        let module = self.module;
        let (class, pointee) = module
            .types
            .as_pointer(module.ty(pointer))
            .unwrap_or((StorageClass::Function, Type::VOID));
        let runs_once = !self.body.is_in_loop();
        let zeroed =
            matches!(data.detail, Detail::Variable { zeroed: true, .. }) && self.has_zero(pointee);
        let (initial, is_constant) = match data.operands.first() {
            // Shared memory can only start as zero, and only by this name.
            Some(_) if class == StorageClass::Workgroup => {
                let ty = self.type_id(pointee);
                (
                    Some(self.shared(spirv::Op::ConstantNull, Some(ty), &[])),
                    true,
                )
            }
            Some(&value) if !module.is_undefined(value) => (
                Some(self.value(value)),
                module.is_constant(value) || self.function.is_none(),
            ),
            // WGSL's variables start as zero anyway.
            None if zeroed && !(self.for_naga() && runs_once) => (Some(self.null(pointee)), true),
            _ => (None, false),
        };
        let (initializer, stored) = if is_constant && runs_once {
            (initial, None)
        } else {
            (None, initial)
        };
        let (ty, operands) = (
            self.type_id(module.ty(pointer)),
            [class as u32].into_iter().chain(initializer),
        );
        self.declare_operands_of(module.decorations(pointer));
        let id = self.compute(spirv::Op::Variable, ty, &operands.collect::<Words>());
        if let Some(stored) = stored {
            self.act(spirv::Op::Store, &[id, stored]);
        }
        self.requirements.variable(module, class, pointee);
        self.declare_aliasing(pointer, id);
        self.debug_variable(data, id);
        id
    }

    fn has_zero(&self, ty: Type) -> bool {
        match self.module.types.kind(ty) {
            TypeKind::Array {
                element,
                length: ArrayLength::Specialized(_),
                ..
            } => self.has_zero(element),
            _ => self.module.types.is_data(ty),
        }
    }

    pub fn specialization(&mut self, default: Value, ty: Id) -> Id {
        let bits = self
            .module
            .as_constant(default)
            .map_or(0, |components| components[0]);
        match self.module.ty(default).scalar().unwrap_or(Scalar::Uint) {
            Scalar::Bool if bits == 0 => self.compute(spirv::Op::SpecConstantFalse, ty, &[]),
            Scalar::Bool => self.compute(spirv::Op::SpecConstantTrue, ty, &[]),
            scalar => self.compute(spirv::Op::SpecConstant, ty, &literal(scalar, bits)),
        }
    }

    /// An operation among the globals, which the driver works out once the specialization constants are set.
    pub fn specialized(&mut self, opcode: spirv::Op, ty: Id, operands: &[u32]) -> Id {
        if !can_specialize(opcode) {
            let name = self
                .inst
                .map_or(Op::Opaque, |inst| self.module[inst].op)
                .name();
            self.fail(format!("SPIR-V cannot compute `{name}` of these specialization constants outside a function"));
        }
        let operands: Words = [opcode as u32]
            .into_iter()
            .chain(operands.iter().copied())
            .collect();
        self.compute(spirv::Op::SpecConstantOp, ty, &operands)
    }

    /// Unlike `OpCompositeConstruct`, this takes a vector's lanes one by one only.
    pub fn specialized_composite(&mut self, parts: &[Value], result: Type) -> Id {
        let mut operands = Words::new();
        for &part in parts {
            let id = self.value(part);
            match self
                .module
                .ty(part)
                .shape()
                .filter(|shape| shape.is_vector() && result.is_vector())
            {
                Some(shape) => {
                    let lane = self.type_id(shape.scalar.into());
                    let lanes = 0..u32::from(shape.rows);
                    operands.extend(lanes.map(|index| {
                        self.specialized(spirv::Op::CompositeExtract, lane, &[id, index])
                    }));
                }
                None => operands.push(id),
            }
        }
        let ty = self.type_id(result);
        self.compute(spirv::Op::SpecConstantComposite, ty, &operands)
    }

    pub fn entry_points(&mut self) {
        let module = self.module;
        let mut with_modes = rustc_hash::FxHashSet::default();
        for entry in &module.entry_points {
            let (function, interface) = (self.function_id(entry.function), self.interface(entry));
            let (name, operands) = (&module.names[entry.name], [entry.stage as u32, function]);
            self.sections.entry_points.push_with_text(
                spirv::Op::EntryPoint,
                &operands,
                name,
                &interface,
            );
            // Modes belong to the function, which several entry points may share.
            if with_modes.insert(function) {
                self.execution_modes(entry, function);
            }
        }
    }

    /// Before SPIR-V 1.4, only inputs and outputs are listed.
    fn interface(&mut self, entry: &EntryPoint) -> Words {
        let module = self.module;
        let is_listed = |variable: &Value| {
            let class = module
                .producer(*variable)
                .and_then(|inst| variable_class(self, &module[inst]));
            matches!(class, Some(StorageClass::Input | StorageClass::Output))
                || (class.is_some() && self.minor_version >= 4)
        };
        let variables: Vec<Value> = self
            .reach
            .variables_of(entry)
            .into_iter()
            .filter(is_listed)
            .collect();
        self.values(&variables)
    }

    fn execution_modes(&mut self, entry: &EntryPoint, function: Id) {
        let origins = [
            ExecutionMode::OriginUpperLeft,
            ExecutionMode::OriginLowerLeft,
        ];
        if entry.stage == ExecutionModel::Fragment
            && !entry.modes.iter().any(|mode| origins.contains(&mode.mode))
        {
            self.sections
                .execution_modes
                .push(spirv::Op::ExecutionMode, &[function, origins[0] as u32]);
        }
        for mode in &entry.modes {
            if mode.mode == ExecutionMode::LocalSizeId && self.module.header.version.is_none() {
                self.specialized_workgroup_size(function, &mode.operands);
                continue;
            }
            self.requirements
                .enumerant(Kind::ExecutionMode, mode.mode as u32);
            let opcode = if names_an_id(&mode.operands) {
                spirv::Op::ExecutionModeId
            } else {
                spirv::Op::ExecutionMode
            };
            let operands = self.tagged_operands(&mode.operands, &[]);
            self.sections.execution_modes.push_parts(
                opcode,
                &[function, mode.mode as u32],
                &operands,
            );
        }
    }

    /// Vulkan takes `LocalSizeId` only from 1.3 on, and our modules are for 1.2. There the size is a constant that is
    /// marked as the built-in, and it overrides the mode.
    fn specialized_workgroup_size(&mut self, function: Id, sides: &[Operand]) {
        let module = self.module;
        let mut mode = vec![function, ExecutionMode::LocalSize as u32];
        for side in sides {
            let default = match *side {
                Operand::Global(side) => module.as_index(module.default_of(side)),
                _ => None,
            };
            mode.push(default.unwrap_or(1));
        }
        self.sections
            .execution_modes
            .push(spirv::Op::ExecutionMode, &mode);
        let (ty, sides) = (
            self.type_id(Type::vector(Scalar::Uint, 3)),
            self.tagged_operands(sides, &[]),
        );
        let size = self.declare(spirv::Op::SpecConstantComposite, Some(ty), &sides);
        self.decorate(
            size,
            None,
            &[Decoration::built_in(spirv::BuiltIn::WorkgroupSize)],
        );
    }
}
