//! Declares variables: all the globals in order, and any one variable with its debug information.

use super::{Home, Lowerer};
use crate::tree::{Storage, VariableId};
use crate::types::Type;
use shaderscope_ir::spirv::{Decoration as Kind, StorageClass};
use shaderscope_ir::{self as ir, Decoration, Detail, Op, SourceVariableData, Value};

impl Lowerer<'_> {
    pub(super) fn globals(&mut self) {
        let private = self.globals_in(&[Storage::Private, Storage::Shared]);
        // These come first, as the length of an array may depend on one.
        for &id in &private {
            self.specialization_constant(id);
        }
        self.bound_variables(&self.globals_in(&[Storage::Uniform, Storage::Buffer]));
        self.varyings(&self.globals_in(&[Storage::Input]), StorageClass::Input);
        self.varyings(&self.globals_in(&[Storage::Output]), StorageClass::Output);
        for id in private {
            self.private_variable(id);
        }
    }

    /// The variables with one of these storages that the source declares or uses.
    fn globals_in(&self, storages: &[Storage]) -> Vec<VariableId> {
        let mut ids = Vec::new();
        for (id, variable) in self.tree.variables.iter() {
            let is_wanted = variable.is_used || variable.span.file.is_some();
            if is_wanted && storages.contains(&variable.storage) {
                ids.push(id);
            }
        }
        ids
    }

    fn specialization_constant(&mut self, id: VariableId) {
        let variable = &self.tree[id];
        let Some(number) = variable.attributes.specialization_id else {
            return;
        };
        let Some(default) = variable.initializer else {
            return;
        };
        let default = self.value(default);
        self.at(variable.span);
        let value = self.builder.op(Op::Specialization, &[default]);
        self.builder.module.suggest_name(value, Some(variable.name));
        self.builder
            .module
            .decorate(value, Decoration::number(Kind::SpecId, number));
        self.homes[id] = Some(Home::Value(value));
    }

    /// Whether every use of the variable has been replaced by its value.
    pub(super) fn is_folded(&self, id: VariableId) -> bool {
        let variable = &self.tree[id];
        variable.attributes.is_constant
            && variable
                .initializer
                .is_some_and(|value| self.tree.fixed_constant(value).is_some())
    }

    fn private_variable(&mut self, id: VariableId) {
        if self.is_folded(id) {
            return;
        }
        let variable = &self.tree[id];
        // Any other initializer runs in `initialize_globals`.
        let initializer = match variable.initializer {
            Some(value) if self.tree.fixed_constant(value).is_some() => Some(self.value(value)),
            _ => None,
        };
        let class = if variable.storage == Storage::Shared {
            StorageClass::Workgroup
        } else {
            StorageClass::Private
        };
        self.declare(
            id,
            variable.attributes.passed_in.unwrap_or(class),
            initializer,
        );
    }

    /// Runs the initializers of globals that are not constant. The entry point starts with this.
    pub(super) fn initialize_globals(&mut self) {
        self.shift_pixel_center();
        for id in self.tree.variables.ids() {
            self.initialize_global(id);
        }
    }

    pub(super) fn initialize_global(&mut self, id: VariableId) {
        let variable = &self.tree[id];
        if variable.storage == Storage::Private
            && let Some(Home::Pointer(pointer)) = self.homes[id]
            && let Some(initializer) = variable.initializer
            && self.tree.fixed_constant(initializer).is_none()
        {
            let value = self.value(initializer);
            self.at(variable.span);
            self.builder.store(pointer, value);
        }
    }

    /// Gives a variable a home of its own.
    pub(super) fn declare(
        &mut self,
        id: VariableId,
        class: StorageClass,
        initializer: Option<Value>,
    ) -> Value {
        self.at(self.tree[id].span);
        let pointer = self.variable_for(id, class, initializer);
        self.homes[id] = Some(Home::Pointer(pointer));
        pointer
    }

    /// A `var` that a debugger knows as the source's variable.
    pub(super) fn variable_for(
        &mut self,
        id: VariableId,
        class: StorageClass,
        initializer: Option<Value>,
    ) -> Value {
        let variable = &self.tree[id];
        let ty = self.value_type(variable.ty);
        let is_own = matches!(class, StorageClass::Function | StorageClass::Private);
        let is_color = class == StorageClass::Output
            && variable.built_in.is_none()
            && self.tree.stage.is_fragment();
        let zeroed = self.tree.semantics.zeroes_variables
            && (is_own || is_color)
            && initializer.is_none()
            && self.builder.module.types.is_data(ty);
        let zeroed = zeroed
            || (class == StorageClass::Workgroup && self.tree.semantics.zeroes_shared_memory);
        let source = Some(self.source_variable(id, ty));
        let pointer = self
            .builder
            .var(class, ty, initializer, Detail::Variable { source, zeroed });
        self.builder
            .module
            .suggest_name(pointer, Some(variable.name));
        if is_own && matches!(self.tree.types.innermost(variable.ty), Type::Reference(_)) {
            self.builder
                .module
                .decorate(pointer, Decoration::flag(Kind::AliasedPointer));
        }
        pointer
    }

    fn source_variable(&mut self, id: VariableId, ty: ir::Type) -> ir::SourceVariable {
        let variable = &self.tree[id];
        let data = SourceVariableData {
            name: variable.name,
            ty,
            span: variable.span,
            scope: self.scopes[variable.scope],
            parameter: None,
        };
        *self.source_variables[id]
            .get_or_insert_with(|| self.builder.module.source_variables.push(data))
    }

    /// Records which of its function's parameters a variable is.
    pub(super) fn note_parameter(&mut self, id: VariableId, position: u32) {
        let ty = self.value_type(self.tree[id].ty);
        let source = self.source_variable(id, ty);
        self.builder.module.source_variables[source].parameter = Some(position);
    }
}
