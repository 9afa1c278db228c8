//! Reads `OpLine` and the two debug info sets into the IR's spans, scopes, call sites and source
//! variables.
//!
//! The emitter makes debug info from those tables again. It describes types from the IR's own, so
//! the module's debug types are not read.

mod entry;
mod files;
mod places;
mod reader;
mod variables;

use crate::binary::Instruction;
use rspirv::spirv::Op;
use rustc_hash::FxHashMap;
use shaderscope_ir::{
    DebugFormat, Function, Location, Module, Name, Scope, ScopeData, SourceVariable, Span,
};

/// A `DebugLocalVariable` or `DebugGlobalVariable`. It gets its type from the first value that is
/// bound to it.
#[derive(Clone, Copy)]
struct Variable {
    name: Name,
    span: Span,
    scope: Option<Scope>,
    parameter: Option<u32>,
    /// Its entry in the IR's table, once its type is known.
    made: Option<SourceVariable>,
}

/// What a module's debug info says, ready to be looked up while its code is imported.
#[derive(Default)]
pub(super) struct DebugInfo {
    /// The format of each debug info set, by the id of its import.
    sets: FxHashMap<u32, DebugFormat>,
    /// The location of each instruction, by its word offset.
    locations: FxHashMap<usize, Location>,
    /// The scope of each function, by the id of its `OpFunction`.
    function_scopes: FxHashMap<u32, Scope>,
    variables: FxHashMap<u32, Variable>,
    /// Where the module has no scopes of its own: the one that is made for the function being read.
    own_scope: Option<Scope>,
}

impl DebugInfo {
    /// Whether an instruction is debug info, and so no part of the program.
    pub fn holds(&self, instruction: &Instruction) -> bool {
        match instruction.opcode {
            Op::Line | Op::NoLine => true,
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
                self.sets.contains_key(&instruction.words[0])
            }
            _ => false,
        }
    }

    pub fn location(&self, instruction: &Instruction) -> Location {
        let location = self
            .locations
            .get(&instruction.offset)
            .copied()
            .unwrap_or_default();
        Location {
            scope: location.scope.or(self.own_scope),
            ..location
        }
    }

    /// Gives a function its scope, before its body is read.
    pub fn enter_function(&mut self, module: &mut Module, function: Function, head: &Instruction) {
        let Location { span, .. } = module[function].location;
        if self.sets.is_empty() {
            let name = module[function]
                .name
                .unwrap_or_else(|| module.names.intern("unnamed"));
            self.own_scope = Some(module.scopes.push(ScopeData {
                parent: None,
                function: name,
                span,
            }));
        }
        let scope = head
            .result
            .and_then(|id| self.function_scopes.get(&id).copied())
            .or(self.own_scope);
        module[function].location = Location {
            span,
            scope,
            inlined_at: None,
        };
    }
}
