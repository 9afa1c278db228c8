//! Ties source variables to what holds them: a `var` names its own, and anything else gets a `bind` marker.

use crate::binary::Instruction;
use crate::import::{Importer, Outcome};
use rspirv::spirv::NonsemanticShaderDebuginfo100Op as Debug;
use shaderscope_ir::{Detail, Op, SourceVariable, SourceVariableData, Type, Value};

const DEREFERENCE: u32 = 0;

impl Importer<'_> {
    pub fn debug_global(&mut self, instruction: &Instruction) {
        let entry = self
            .debug
            .entry(self.binary, instruction)
            .filter(|entry| entry.what == Debug::DebugGlobalVariable);
        if let Some(&global) = entry.and_then(|entry| entry.operands.get(7))
            && let (Some(id), Ok(pointer)) = (instruction.result, self.value(global))
        {
            self.claim(id, pointer);
        }
    }

    /// A `DebugDeclare` or `DebugValue` of only a part of a variable, or through an expression, has no form in the
    /// IR, and is left out.
    pub fn debug_marker(&mut self, instruction: &Instruction) -> Outcome {
        let Some(entry) = self.debug.entry(self.binary, instruction) else {
            return Ok(());
        };
        let (Debug::DebugDeclare | Debug::DebugValue, &[id, holder, expression]) =
            (entry.what, entry.operands)
        else {
            return Ok(());
        };
        let is_dereference = |id| {
            self.debug
                .entry_named(self.binary, id)
                .and_then(|operation| operation.number(0))
                == Some(DEREFERENCE)
        };
        let is_place = match self
            .debug
            .entry_named(self.binary, expression)
            .map(|expression| expression.operands)
        {
            Some([]) => entry.what == Debug::DebugDeclare,
            Some(&[operation]) if is_dereference(operation) => true,
            _ => return Ok(()),
        };
        let Ok(value) = self.value(holder) else {
            return Ok(());
        };
        let ty = self.module.ty(value);
        if !(is_place && self.claim(id, value))
            && let Some(variable) = self.source_variable(
                id,
                self.module
                    .types
                    .pointee(ty)
                    .filter(|_| is_place)
                    .unwrap_or(ty),
            )
        {
            self.builder()
                .inst(Op::Bind, &[value], Detail::Binding(variable));
        }
        Ok(())
    }

    /// Makes a `var` the home of a source variable, unless it is that of another.
    fn claim(&mut self, id: u32, pointer: Value) -> bool {
        let is_local =
            self.module.storage_class(pointer) == Some(rspirv::spirv::StorageClass::Function);
        let is_free = |&inst: &_| {
            matches!(
                self.module.insts[inst].detail,
                Detail::Variable { source: None, .. }
            )
        };
        let var = self
            .module
            .producer(pointer)
            .filter(is_free)
            .filter(|_| is_local == (self.region != self.module.globals));
        let Some((var, ty)) = var.zip(self.module.types.pointee(self.module.ty(pointer))) else {
            return false;
        };
        self.module[var].detail = Detail::Variable {
            source: self.source_variable(id, ty),
            zeroed: false,
        };
        if is_local {
            self.module[var].location = self.location;
        }
        true
    }

    fn source_variable(&mut self, id: u32, ty: Type) -> Option<SourceVariable> {
        let variable = self.debug.variables.get_mut(&id)?;
        let data = SourceVariableData {
            name: variable.name,
            ty,
            span: variable.span,
            scope: variable.scope,
            parameter: variable.parameter,
        };
        Some(
            *variable
                .made
                .get_or_insert_with(|| self.module.source_variables.push(data)),
        )
    }
}
