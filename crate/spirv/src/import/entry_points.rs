//! Entry points and their execution modes.

use super::{Importer, Outcome};
use crate::binary::Instruction;
use rspirv::spirv::{self, ExecutionModel};
use shaderscope_ir::{self as ir, EntryPoint, ExecutionMode, Operand};

impl Importer<'_> {
    pub fn entry_point(&mut self, instruction: &Instruction) -> Outcome {
        let operands = self.binary.operands(instruction);
        let stage = self.known(
            ExecutionModel::from_u32(operands[0].word()),
            "execution model",
        )?;
        let function = self.function_named(operands[1].word())?;
        let name = self.text(operands[2].words);
        let mut interface = self.operand_values(&operands[3..])?.to_vec();
        // The emitter lists an opaque variable wherever it is used.
        interface.retain(|&variable| self.module.made_by(variable, ir::Op::Opaque).is_none());
        self.module.entry_points.push(EntryPoint {
            name,
            stage,
            function,
            modes: Vec::new(),
            interface,
        });
        Ok(())
    }

    pub fn execution_mode(&mut self, instruction: &Instruction) -> Outcome {
        let function = self.function_named(instruction.words[0])?;
        let mode = self.known(
            spirv::ExecutionMode::from_u32(instruction.words[1]),
            "execution mode",
        )?;
        let mode = ExecutionMode {
            mode,
            operands: self.fixed_operands(&self.binary.operands(instruction)[2..])?,
        };
        let mut is_entry_point = false;
        for entry in &mut self.module.entry_points {
            if entry.function == function {
                entry.modes.push(mode.clone());
                is_entry_point = true;
            }
        }
        if !is_entry_point {
            return Err(self.error("this execution mode is for a function that is no entry point"));
        }
        Ok(())
    }

    /// A constant that is decorated as the workgroup's size overrides the execution mode, so it
    /// becomes that mode.
    pub fn set_workgroup_size(&mut self, size: &[ir::Bits]) {
        use ExecutionModel::{GLCompute, Kernel, MeshEXT, MeshNV, TaskEXT, TaskNV};
        use spirv::ExecutionMode::{LocalSize, LocalSizeId};
        let operands: Vec<Operand> = size
            .iter()
            .map(|&length| Operand::Literal(length as u32))
            .collect();
        let has_workgroups = |entry: &&mut EntryPoint| {
            matches!(
                entry.stage,
                GLCompute | Kernel | TaskNV | MeshNV | TaskEXT | MeshEXT
            )
        };
        for entry in self.module.entry_points.iter_mut().filter(has_workgroups) {
            entry
                .modes
                .retain(|mode| !matches!(mode.mode, LocalSize | LocalSizeId));
            entry.modes.push(ExecutionMode {
                mode: LocalSize,
                operands: operands.clone(),
            });
        }
    }
}
