//! The entry point: its stage, its execution modes, and its inputs and outputs.

use super::Lowerer;
use crate::tree::ExpressionId;
use shaderscope_ir::spirv::{ExecutionMode as Mode, StorageClass};
use shaderscope_ir::{EntryPoint, ExecutionMode, Function, Operand};

impl Lowerer<'_> {
    pub(super) fn entry_point(&mut self, function: Function) {
        let stage = &self.tree.stage;
        let mut modes = Vec::new();
        if let Some(size) = stage.specialized_workgroup_size {
            modes.push(self.specialized_workgroup_size(size));
        }
        modes.extend_from_slice(&stage.modes);

        let module = &mut *self.builder.module;
        let is_varying = |&pointer: &_| {
            matches!(
                module.storage_class(pointer),
                Some(StorageClass::Input | StorageClass::Output)
            )
        };
        let interface = module.global_variables().filter(is_varying).collect();
        let name = module.names.intern("main");
        module.entry_points.push(EntryPoint {
            name,
            stage: stage.model,
            function,
            modes,
            interface,
        });
        module.origin = stage.origin;
    }

    fn specialized_workgroup_size(&mut self, size: ExpressionId) -> ExecutionMode {
        let mut operands = Vec::new();
        for axis in self.tree[size].kind.operands() {
            operands.push(Operand::Global(self.specialized_value(axis)));
        }
        ExecutionMode {
            mode: Mode::LocalSizeId,
            operands,
        }
    }
}
