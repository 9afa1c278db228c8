//! Entry points, with their interfaces and execution modes. They are written last, when it is known
//! which variables each function uses.

use super::annotations::names_an_id;
use super::globals::variable_class;
use super::{Emitter, Id, Words};
use crate::grammar::Kind;
use rspirv::spirv::{self, ExecutionMode, ExecutionModel, StorageClass};
use rustc_hash::FxHashSet;
use shaderscope_ir::{Decoration, EntryPoint, Operand, Scalar, Type, Value};

impl Emitter<'_> {
    pub fn entry_points(&mut self) {
        let module = self.module;
        let mut with_modes = FxHashSet::default();
        for entry in &module.entry_points {
            let function = self.function_id(entry.function);
            let interface = self.interface(entry);
            let name = &module.names[entry.name];
            let operands = [entry.stage as u32, function];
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

    /// The global variables for an `OpEntryPoint` to list. Before SPIR-V 1.4, those are only its
    /// inputs and outputs.
    fn interface(&mut self, entry: &EntryPoint) -> Words {
        let module = self.module;
        let is_listed = |variable: &Value| {
            let class = module
                .producer(*variable)
                .and_then(|inst| variable_class(self, &module[inst]));
            matches!(class, Some(StorageClass::Input | StorageClass::Output))
                || (class.is_some() && self.minor_version >= 4)
        };
        let mut variables = self.reach.variables_of(entry);
        variables.retain(is_listed);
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
            if mode.mode == ExecutionMode::LocalSizeId && self.suits_built_in(&mode.operands) {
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

    /// Whether the built-in `WorkgroupSize` can stand for these sides. It is made of `uint`s, and it
    /// holds for every entry point of the module.
    fn suits_built_in(&self, sides: &[Operand]) -> bool {
        let module = self.module;
        let is_uint = |side: &Operand| match *side {
            Operand::Global(side) => module.ty(side) == Type::UINT,
            _ => true,
        };
        module.header.version.is_none()
            && module.entry_points.len() == 1
            && sides.iter().all(is_uint)
    }

    /// Writes a workgroup size that has specialization constants in it. Vulkan takes `LocalSizeId`
    /// only from 1.3 on, and our modules are for 1.2. So the mode gets the defaults, and a constant
    /// that is decorated `WorkgroupSize` overrides it.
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
        let ty = self.type_id(Type::vector(Scalar::Uint, 3));
        let sides = self.tagged_operands(sides, &[]);
        let size = self.declare(spirv::Op::SpecConstantComposite, Some(ty), &sides);
        self.decorate(
            size,
            None,
            &[Decoration::built_in(spirv::BuiltIn::WorkgroupSize)],
        );
    }
}
