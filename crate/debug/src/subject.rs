//! The code that is being debugged, and the places in it at which a debugger can stop.

use shaderscope_ir::spirv::StorageClass;
use shaderscope_ir::{
    Detail, EntryPoint, Id, Inst, InstData, Module, Op, SideTable, SourceVariable, Sources, Span,
    Value, text,
};

/// The code to trace, and the text that the user reads it in.
pub struct Subject<'a> {
    pub module: &'a Module,
    pub sources: &'a Sources,
    /// How many of the sources the user has in view.
    pub own_sources: usize,
    /// The module's own text, to step through in place of the sources.
    pub listing: Option<&'a text::Listing>,
}

impl Subject<'_> {
    /// Whether the variables to show are the IR's values, and not those of a source.
    pub(crate) fn shows_values(&self) -> bool {
        self.listing.is_some() || self.module.source_variables.is_empty()
    }

    /// The source and the line on which `span` starts, if the user has that source in view.
    pub(crate) fn source_line(&self, span: Span) -> Option<(u32, u32)> {
        let source = span.file?.index();
        if source >= self.own_sources {
            return None;
        }
        Some((source as u32, self.sources.line(span)?))
    }

    /// Whether the debugger can stop at each instruction. It does not stop in what sets up a function's parameters.
    pub(crate) fn stoppable(&self) -> SideTable<Inst, bool> {
        let module = self.module;
        let is_own_parameter = |&inst: &Inst| {
            let parameter = self.parameter_behind(&module[inst]);
            parameter
                .is_some_and(|id| module.source_variables[id].scope == module[inst].location.scope)
        };
        let mut stoppable = SideTable::default();
        for &function in &module.function_order {
            let body = module[function].body;
            for inst in module.walk(body) {
                stoppable[inst] = self.is_seen(&module[inst]);
            }
            let insts = &module[body].insts;
            if let Some(last) = insts.iter().rposition(is_own_parameter)
                && !self.shows_values()
            {
                for &inst in &insts[..last] {
                    stoppable[inst] = false;
                }
            }
        }
        stoppable
    }

    /// Whether the user would know of this instruction. A jump that the user did not write has the
    /// span of its whole loop or branch, so a stop there would seem to go back to its first line.
    fn is_seen(&self, data: &InstData) -> bool {
        let span = data.location.span;
        let text = || {
            span.file
                .and_then(|file| self.sources[file].text.get(span.bytes()))
                .unwrap_or_default()
        };
        match data.op {
            Op::Bind => false,
            _ if self.shows_values() => true,
            Op::Block | Op::Loop => false,
            Op::Var => self.parameter_behind(data).is_none(),
            Op::Exit | Op::Repeat => text().starts_with("break") || text().starts_with("continue"),
            _ => true,
        }
    }

    /// The source's parameter that a `var` holds: the callee's own copy, or the caller's for an `out` argument.
    pub(crate) fn parameter_behind(&self, data: &InstData) -> Option<SourceVariable> {
        let Detail::Variable { source, .. } = data.detail else {
            return None;
        };
        source.filter(|&source| self.module.source_variables[source].parameter.is_some())
    }
}

/// The inputs or the outputs of one entry point.
pub fn varyings_of<'a>(
    module: &'a Module,
    entry: &'a EntryPoint,
    class: StorageClass,
) -> impl Iterator<Item = Value> {
    let is_only_entry = module.entry_points.len() == 1;
    module.global_variables().filter(move |global| {
        module.storage_class(*global) == Some(class)
            && (is_only_entry || entry.interface.contains(global))
    })
}
