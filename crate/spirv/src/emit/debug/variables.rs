//! Describes source variables, and ties each to the pointer or the value that holds it.

use super::{Debug, Describer};
use crate::emit::Id;
use shaderscope_ir::SourceVariable;

/// The flag `FlagIsLocal`.
const LOCAL: u32 = 4;
/// The flag `FlagIsDefinition`.
const DEFINITION: u32 = 8;
/// The operation `Deref`.
const DEREFERENCE: u32 = 0;

impl Describer<'_, '_> {
    /// The operands that local and global variables start with: name, type, source, line and
    /// column.
    fn variable_operands(&mut self, variable: SourceVariable) -> Vec<u32> {
        let data = self.emitter.module.source_variables[variable];
        let head = [
            self.text(&self.emitter.module.names[data.name]),
            self.ty(data.ty),
        ];
        [&head[..], &self.place(data.span)].concat()
    }

    pub fn global_variable(&mut self, variable: SourceVariable, id: Id) {
        let unit = self.unit(self.emitter.module.source_variables[variable].span);
        let mut operands = self.variable_operands(variable);
        operands.extend([unit, operands[0], id, self.number(DEFINITION)]);
        self.declare(Debug::DebugGlobalVariable, &operands);
    }

    /// Says that a variable lives at `pointer`. `DebugDeclare` can say so only once, and only of a
    /// whole `OpVariable` or parameter. Otherwise it is a `DebugValue` that dereferences the
    /// pointer.
    pub fn bind_place(&mut self, variable: SourceVariable, pointer: Id, is_whole: bool) {
        let call_site = self.state.scope.and_then(|(_, call_site)| call_site);
        if is_whole && self.state.declared.insert((variable, call_site)) {
            return self.bind(Debug::DebugDeclare, variable, pointer, &[]);
        }
        let operation = [self.number(DEREFERENCE)];
        let operation = self.declare(Debug::DebugOperation, &operation);
        self.bind(Debug::DebugValue, variable, pointer, &[operation]);
    }

    /// Writes a `DebugDeclare` or a `DebugValue`, after describing the variable if that is new.
    pub fn bind(&mut self, what: Debug, variable: SourceVariable, id: Id, operations: &[Id]) {
        let data = self.emitter.module.source_variables[variable];
        // A global that has become a local is described as a local of the first scope that uses it.
        let Some(scope) = data.scope.or(self.state.scope.map(|(scope, _)| scope)) else {
            return;
        };
        if self.state.variables[variable] == 0 {
            let mut operands = self.variable_operands(variable);
            operands.extend([self.scope(scope), self.number(LOCAL)]);
            if let Some(position) = data.parameter {
                operands.push(self.number(position.saturating_add(1)));
            }
            self.state.variables[variable] =
                self.declare_distinct(Debug::DebugLocalVariable, &operands);
        }
        let operands = [
            self.state.variables[variable],
            id,
            self.declare(Debug::DebugExpression, operations),
        ];
        self.in_body(what, &operands);
    }
}
