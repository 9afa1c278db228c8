//! Ties source variables to what holds them: a `var` names its own, and anything else gets a `bind`
//! marker.

use crate::binary::Instruction;
use crate::import::{Importer, Outcome};
use rspirv::spirv::NonsemanticShaderDebuginfo100Op as Debug;
use shaderscope_ir::{Detail, Op, SourceVariable, SourceVariableData, Type, Value};

const DEREFERENCE: u32 = 0;

impl Importer<'_> {
    /// Ties a `DebugGlobalVariable` to its `var`. Other instructions are passed over.
    pub fn debug_global(&mut self, instruction: &Instruction) {
        if let Some(entry) = self.debug.entry(self.binary, instruction)
            && entry.what == Debug::DebugGlobalVariable
            && let Some(&global) = entry.operands.get(7)
            && let Ok(pointer) = self.value(global)
            && let Some(id) = instruction.result
        {
            self.claim(id, pointer);
        }
    }

    /// Reads a `DebugDeclare` or a `DebugValue`. One for only a part of a variable, or with an
    /// expression other than `Deref`, has no form in the IR, and is left out.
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
        let Some(expression) = self.debug.entry_named(self.binary, expression) else {
            return Ok(());
        };
        // Whether `holder` points to the variable, rather than being its value.
        let is_place = match expression.operands {
            [] => entry.what == Debug::DebugDeclare,
            &[operation] if is_dereference(operation) => true,
            _ => return Ok(()),
        };
        let Ok(value) = self.value(holder) else {
            return Ok(());
        };
        let mut ty = self.module.ty(value);
        if is_place {
            if self.claim(id, value) {
                return Ok(());
            }
            ty = self.module.types.pointee(ty).unwrap_or(ty);
        }
        if let Some(variable) = self.source_variable(id, ty) {
            self.builder()
                .inst(Op::Bind, &[value], Detail::Binding(variable));
        }
        Ok(())
    }

    /// Makes the `var` behind `pointer` the home of the source variable `id`, and gives whether it
    /// could. It cannot if the `var` is another's home, or if a function claims a global.
    fn claim(&mut self, id: u32, pointer: Value) -> bool {
        let is_local =
            self.module.storage_class(pointer) == Some(rspirv::spirv::StorageClass::Function);
        let is_in_function = self.region != self.module.globals;
        let Some(var) = self.module.producer(pointer) else {
            return false;
        };
        let is_free = matches!(
            self.module[var].detail,
            Detail::Variable { source: None, .. }
        );
        if !is_free || is_local != is_in_function {
            return false;
        }
        let Some(ty) = self.module.types.pointee(self.module.ty(pointer)) else {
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
