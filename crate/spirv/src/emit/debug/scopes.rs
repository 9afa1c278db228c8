//! Describes the compilation unit, the functions and blocks in it, and the calls that were inlined.

use super::{Debug, Describer, PUBLIC};
use crate::emit::{Id, Words};
use rspirv::spirv::SourceLanguage;
use shaderscope_ir::{CallSite, DebugFormat, Function, Location, Scope, Span};

impl Describer<'_, '_> {
    /// The compilation unit. Its source is the file of the first span that it is asked for with.
    pub fn unit(&mut self, span: Span) -> Id {
        if self.state.unit == 0 {
            let module = self.emitter.module;
            let language = module
                .header
                .source_language
                .map_or(SourceLanguage::GLSL, |(language, _)| language);
            let [version, dwarf_version, language] =
                [1, 4, language as u32].map(|number| self.number(number));
            let source = self.source(self.source_span(span).file);
            self.state.unit = self.declare(
                Debug::DebugCompilationUnit,
                &[version, dwarf_version, source, language],
            );
            let scoped = |&function: &Function| Some((module[function].location.scope?, function));
            self.state.definitions = module.function_order.iter().filter_map(scoped).collect();
        }
        self.state.unit
    }

    /// The id of a scope. The scopes around it that have none yet are described first, outermost
    /// first.
    pub fn scope(&mut self, scope: Scope) -> Id {
        let scopes = &self.emitter.module.scopes;
        let outward = std::iter::successors(Some(scope), |&scope| scopes[scope].parent);
        let missing: Vec<Scope> = outward
            .take_while(|&scope| self.state.scopes[scope] == 0)
            .collect();
        for scope in missing.into_iter().rev() {
            self.state.scopes[scope] = match scopes[scope].parent {
                Some(parent) => {
                    let [source, line, column] = self.place(scopes[scope].span);
                    self.declare_distinct(
                        Debug::DebugLexicalBlock,
                        &[source, line, column, self.state.scopes[parent]],
                    )
                }
                None => self.function(scope),
            };
        }
        self.state.scopes[scope]
    }

    fn function(&mut self, scope: Scope) -> Id {
        let data = self.emitter.module.scopes[scope];
        let unit = self.unit(data.span);
        let [source, line, column] = self.place(data.span);
        let name = self.text(&self.emitter.module.names[data.function]);
        let ty = self.function_type(scope);
        let mut operands = vec![
            name,
            ty,
            source,
            line,
            column,
            unit,
            name,
            self.number(PUBLIC),
            line,
        ];
        if self.is_opencl() {
            operands.push(match self.state.definitions.get(&scope) {
                Some(&function) => self.emitter.function_id(function),
                None => self.declare(Debug::DebugInfoNone, &[]),
            });
        }
        self.declare_distinct(Debug::DebugFunction, &operands)
    }

    /// The `DebugInlinedAt` of a call site, after those of the calls around it; zero if none of
    /// them is in the source.
    fn call_site(&mut self, site: CallSite) -> Id {
        let sites = &self.emitter.module.call_sites;
        let outward = std::iter::successors(Some(site), |&site| sites[site].inlined_at);
        let missing: Vec<CallSite> = outward
            .take_while(|&site| self.state.call_sites[site] == 0)
            .collect();
        for site in missing.into_iter().rev() {
            let call = sites[site];
            let outer = call
                .inlined_at
                .map(|outer| self.state.call_sites[outer])
                .filter(|&id| id != 0);
            self.state.call_sites[site] = match call.scope {
                Some(scope) => {
                    // A call with no line of its own is placed at the start of its scope.
                    let has_line = self.source_span(call.span).file.is_some();
                    let [_, line, _] = self.place(if has_line {
                        call.span
                    } else {
                        self.emitter.module.scopes[scope].span
                    });
                    let operands: Words =
                        [line, self.scope(scope)].into_iter().chain(outer).collect();
                    self.declare_distinct(Debug::DebugInlinedAt, &operands)
                }
                // The caller is not in the source, as with the wrapper that HLSL gets around its
                // entry point.
                None => outer.unwrap_or(0),
            };
        }
        self.state.call_sites[site]
    }

    /// Writes `DebugScope`, unless the same holds already.
    pub fn enter_scope(&mut self, location: Location) {
        let scope = location.scope.map(|scope| (scope, location.inlined_at));
        if self.state.format == DebugFormat::Lines || self.state.scope == scope {
            return;
        }
        self.state.scope = scope;
        let Some((scope, inlined_at)) = scope else {
            return self.in_body(Debug::DebugNoScope, &[]);
        };
        let site = inlined_at
            .map(|site| self.call_site(site))
            .filter(|&id| id != 0);
        let operands: Words = [self.scope(scope)].into_iter().chain(site).collect();
        self.in_body(Debug::DebugScope, &operands);
    }
}
