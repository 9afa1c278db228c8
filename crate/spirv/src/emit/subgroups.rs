//! The operands that SPIR-V's instructions on subgroups take before those of the IR.

use super::{Emitter, Words};
use rspirv::spirv::{Capability, GroupOperation, Scope};
use shaderscope_ir::{Detail, InstData};

impl Emitter<'_> {
    /// Puts the scope first, and after it whether to reduce or to scan, where the opcode can do both.
    pub fn add_subgroup_operands(&mut self, data: &InstData, operands: &mut Words) {
        operands.insert(0, self.uint(Scope::Subgroup as u32));
        if !data.op.can_scan() {
            return;
        }
        let operation = match data.detail {
            Detail::Scan { is_inclusive: true } => GroupOperation::InclusiveScan,
            Detail::Scan {
                is_inclusive: false,
            } => GroupOperation::ExclusiveScan,
            _ if data.operands.len() == 2 => GroupOperation::ClusteredReduce,
            _ => GroupOperation::Reduce,
        };
        operands.insert(1, operation as u32);
        if operation == GroupOperation::ClusteredReduce {
            self.requirements.add(Capability::GroupNonUniformClustered);
        } else if data.op.joins_by().is_some() {
            self.requirements.add(Capability::GroupNonUniformArithmetic);
        }
    }
}
