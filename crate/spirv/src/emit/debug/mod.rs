//! Debug info, made from the IR's spans, scopes, call sites and source variables.
//!
//! `NonSemantic.Shader.DebugInfo.100` and `OpenCL.DebugInfo.100` have the same instructions under
//! the same numbers, but for a few operands. The first writes its numbers as constants, and the
//! second as literals.

mod locations;
mod scopes;
mod types;
mod variables;

use super::{Emitter, Id, Words};
use crate::grammar::{OPENCL_DEBUG_SET, SHADER_DEBUG_SET};
use rspirv::spirv::{self, NonsemanticShaderDebuginfo100Op as Debug};
use rustc_hash::{FxHashMap, FxHashSet};
use shaderscope_ir::{
    CallSite, DebugFormat, Definition, Detail, FileId, Function, InstData, Location, Op, Scope,
    SideTable, SourceVariable, Sources, Type,
};

/// The flags `FlagIsProtected` and `FlagIsPrivate` together.
const PUBLIC: u32 = 3;

/// The ids of all that has been described so far. Each thing is described when it is first needed,
/// and zero means that it has not been.
pub(super) struct DebugWriter<'a> {
    format: DebugFormat,
    sources: &'a Sources,
    /// The `DebugCompilationUnit`.
    unit: Id,
    files: FxHashMap<Option<FileId>, Id>,
    texts: FxHashMap<String, Id>,
    scopes: SideTable<Scope, Id>,
    /// The function that is still there for a scope, if inlining has left one.
    definitions: FxHashMap<Scope, Function>,
    call_sites: SideTable<CallSite, Id>,
    variables: SideTable<SourceVariable, Id>,
    /// The variables that have had their `DebugDeclare`. Each inlined copy gets its own.
    declared: FxHashSet<(SourceVariable, Option<CallSite>)>,
    types: SideTable<Type, Id>,
    /// The scope that was last stated in this block. It holds until the block ends.
    scope: Option<(Scope, Option<CallSite>)>,
    /// The operands of the line that was last stated in this block.
    line: Option<Words>,
}

impl<'a> DebugWriter<'a> {
    pub fn new(format: DebugFormat, sources: &'a Sources) -> Self {
        Self {
            format,
            sources,
            unit: 0,
            files: FxHashMap::default(),
            texts: FxHashMap::default(),
            scopes: SideTable::default(),
            definitions: FxHashMap::default(),
            call_sites: SideTable::default(),
            variables: SideTable::default(),
            declared: FxHashSet::default(),
            types: SideTable::default(),
            scope: None,
            line: None,
        }
    }
}

/// The emitter while it writes debug info.
struct Describer<'e, 'a> {
    emitter: &'e mut Emitter<'a>,
    state: &'e mut DebugWriter<'a>,
}

impl<'a> Emitter<'a> {
    /// Does `work` if debug info is wanted. The state is taken out of the emitter meanwhile, so
    /// that both can be borrowed.
    #[inline]
    fn describe(&mut self, work: impl FnOnce(&mut Describer<'_, 'a>)) {
        if self.debug.is_some()
            && let Some(mut state) = self.debug.take()
        {
            shaderscope_ir::leave_to_full_module();
            work(&mut Describer {
                emitter: self,
                state: &mut state,
            });
            self.debug = Some(state);
        }
    }

    pub fn debug_new_block(&mut self) {
        if let Some(state) = &mut self.debug {
            state.scope = None;
            state.line = None;
        }
    }

    /// States the scope and the line of the instruction that comes next.
    pub fn debug_location(&mut self, location: Location) {
        self.describe(|describer| {
            describer.enter_scope(location);
            describer.enter_line(location.span);
        });
    }

    pub fn debug_function(&mut self, function: Function) {
        let location = self.module[function].location;
        let id = self.function_id(function);
        self.describe(|describer| {
            if let (Some(scope), DebugFormat::Shader) = (location.scope, describer.state.format) {
                describer.enter_scope(location);
                let operands = [describer.scope(scope), id];
                describer.in_body(Debug::DebugFunctionDefinition, &operands);
            }
        });
    }

    pub fn debug_variable(&mut self, data: &InstData, id: Id) {
        let Detail::Variable {
            source: Some(variable),
            ..
        } = data.detail
        else {
            return;
        };
        self.describe(|describer| match describer.emitter.function {
            _ if describer.state.format == DebugFormat::Lines => {}
            Some(_) => describer.bind_place(variable, id, true),
            None => describer.global_variable(variable, id),
        });
    }

    /// Writes a `bind` marker, which holds a variable's value, or a pointer to where the variable
    /// lives.
    pub fn debug_binding(&mut self, data: &InstData) {
        let (&Detail::Binding(variable), &[value]) = (&data.detail, &data.operands[..]) else {
            return;
        };
        if self
            .debug
            .as_ref()
            .is_none_or(|state| state.format == DebugFormat::Lines)
        {
            return;
        }
        let module = self.module;
        let id = self.value(value);
        let is_place =
            module.types.pointee(module.ty(value)) == Some(module.source_variables[variable].ty);
        let is_whole = module.made_by(value, Op::Var).is_some()
            || matches!(module[value].definition, Definition::Parameter(_));
        self.describe(|describer| {
            if is_place {
                describer.bind_place(variable, id, is_whole);
            } else {
                describer.bind(Debug::DebugValue, variable, id, &[]);
            }
        });
    }
}

impl Describer<'_, '_> {
    fn is_opencl(&self) -> bool {
        self.state.format == DebugFormat::OpenCl
    }

    /// The result type, which is void, and the operands of the `OpExtInst` for a debug instruction.
    fn extended(&mut self, what: Debug, operands: &[u32]) -> (Id, Words) {
        let set = self.emitter.import(if self.is_opencl() {
            OPENCL_DEBUG_SET
        } else {
            SHADER_DEBUG_SET
        });
        (
            self.emitter.type_id(Type::VOID),
            [set, what as u32].iter().chain(operands).copied().collect(),
        )
    }

    fn declare(&mut self, what: Debug, operands: &[u32]) -> Id {
        let (void, operands) = self.extended(what, operands);
        self.emitter
            .shared(spirv::Op::ExtInst, Some(void), &operands)
    }

    /// As [`Self::declare`], but never shared. Two blocks or two calls on one line must stay two.
    fn declare_distinct(&mut self, what: Debug, operands: &[u32]) -> Id {
        let (void, operands) = self.extended(what, operands);
        self.emitter
            .declare(spirv::Op::ExtInst, Some(void), &operands)
    }

    /// Writes a debug instruction among the function's code.
    fn in_body(&mut self, what: Debug, operands: &[u32]) {
        let (void, operands) = self.extended(what, operands);
        let id = self.emitter.fresh_id();
        self.emitter
            .body
            .code
            .push_parts(spirv::Op::ExtInst, &[void, id], &operands);
    }

    /// A number as an operand: a literal for OpenCL's set, and a constant's id for the other.
    fn number(&mut self, number: u32) -> u32 {
        if self.is_opencl() {
            number
        } else {
            self.emitter.uint(number)
        }
    }

    fn text(&mut self, text: &str) -> Id {
        *self
            .state
            .texts
            .entry(text.into())
            .or_insert_with(|| self.emitter.new_string(text))
    }
}
