//! Debug info, made from the IR's spans, scopes, call sites and source variables.
//!
//! `NonSemantic.Shader.DebugInfo.100` and `OpenCL.DebugInfo.100` have the same instructions under the same numbers,
//! but for a few operands. The first writes its numbers as constants, and the second as literals.

mod types;

use super::{Emitter, Id, Words};
use crate::grammar::{OPENCL_DEBUG_SET, SHADER_DEBUG_SET};
use rspirv::spirv::{self, NonsemanticShaderDebuginfo100Op as Debug, SourceLanguage};
use rustc_hash::{FxHashMap, FxHashSet};
use shaderscope_ir::{
    CallSite, DebugFormat, Definition, Detail, FileId, Function, InstData, LineColumn, Location,
    Op, Scope, SideTable, SourceVariable, Sources, Span, Type,
};

const PUBLIC: u32 = 3;
const LOCAL: u32 = 4;
const DEFINITION: u32 = 8;
const DEREFERENCE: u32 = 0;
/// The most text that is sure to fit in one `OpString`.
const STRING_BYTES: usize = 4 * 0xFFF0;

pub(super) struct DebugWriter<'a> {
    format: DebugFormat,
    sources: &'a Sources,
    unit: Id,
    files: FxHashMap<Option<FileId>, Id>,
    texts: FxHashMap<String, Id>,
    scopes: SideTable<Scope, Id>,
    /// The function that is still there for a scope, if inlining has left one.
    definitions: FxHashMap<Scope, Function>,
    call_sites: SideTable<CallSite, Id>,
    variables: SideTable<SourceVariable, Id>,
    declared: FxHashSet<(SourceVariable, Option<CallSite>)>,
    types: SideTable<Type, Id>,
    /// What has been stated in this block, and holds until its end.
    scope: Option<(Scope, Option<CallSite>)>,
    line: Option<Words>,
}

impl<'a> DebugWriter<'a> {
    pub fn new(format: DebugFormat, sources: &'a Sources) -> Self {
        let (files, texts, definitions, declared) = Default::default();
        let (scopes, call_sites, variables, types) = Default::default();
        let (scope, line) = (None, None);
        Self {
            format,
            sources,
            unit: 0,
            files,
            texts,
            scopes,
            definitions,
            call_sites,
            variables,
            declared,
            types,
            scope,
            line,
        }
    }
}

/// The emitter while it writes debug info.
struct Describer<'e, 'a> {
    emitter: &'e mut Emitter<'a>,
    state: &'e mut DebugWriter<'a>,
}

impl<'a> Emitter<'a> {
    #[inline]
    fn describe(&mut self, work: impl FnOnce(&mut Describer<'_, 'a>)) {
        if self.debug.is_some()
            && let Some(mut state) = self.debug.take()
        {
            work(&mut Describer {
                emitter: self,
                state: &mut state,
            });
            self.debug = Some(state);
        }
    }

    pub fn debug_new_block(&mut self) {
        if let Some(state) = &mut self.debug {
            (state.scope, state.line) = (None, None);
        }
    }

    pub fn debug_location(&mut self, location: Location) {
        self.describe(|describer| {
            describer.enter_scope(location);
            describer.enter_line(location.span);
        });
    }

    pub fn debug_function(&mut self, function: Function) {
        let (location, id) = (self.module[function].location, self.function_id(function));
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

    /// A marker holds the variable's value, or a pointer to where the variable lives.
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
        let (module, id) = (self.module, self.value(value));
        let is_place =
            module.types.pointee(module.ty(value)) == Some(module.source_variables[variable].ty);
        let is_whole = module.made_by(value, Op::Var).is_some()
            || matches!(module[value].definition, Definition::Parameter(_));
        self.describe(|describer| match is_place {
            true => describer.bind_place(variable, id, is_whole),
            false => describer.bind(Debug::DebugValue, variable, id, &[]),
        });
    }
}

impl Describer<'_, '_> {
    fn is_opencl(&self) -> bool {
        self.state.format == DebugFormat::OpenCl
    }

    /// The void type, and the operands of `OpExtInst`.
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

    /// For what must stay apart from its like: two blocks, or two calls, on one line.
    fn declare_distinct(&mut self, what: Debug, operands: &[u32]) -> Id {
        let (void, operands) = self.extended(what, operands);
        self.emitter
            .declare(spirv::Op::ExtInst, Some(void), &operands)
    }

    fn in_body(&mut self, what: Debug, operands: &[u32]) {
        let ((void, operands), id) = (self.extended(what, operands), self.emitter.fresh_id());
        self.emitter
            .body
            .code
            .push_parts(spirv::Op::ExtInst, &[void, id], &operands);
    }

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

    /// An imported module's own text is no source of it: what it says about lines is.
    fn source_span(&self, span: Span) -> Span {
        if span.file == self.emitter.module.header.assembly {
            Span::NOWHERE
        } else {
            span
        }
    }

    fn position(&self, file: Option<FileId>, offset: u32) -> LineColumn {
        file.map_or(LineColumn { line: 0, column: 0 }, |file| {
            self.state.sources[file].line_column(offset)
        })
    }

    /// The operands for the source, line and column at which a span starts.
    fn place(&mut self, span: Span) -> [u32; 3] {
        let span = self.source_span(span);
        let start = self.position(span.file, span.start);
        [
            self.source(span.file),
            self.number(start.line),
            self.number(start.column),
        ]
    }

    fn source(&mut self, file: Option<FileId>) -> Id {
        if let Some(&id) = self.state.files.get(&file) {
            return id;
        }
        let source = file.map(|file| &self.state.sources[file]);
        // A file that an imported module only names is known by blank lines.
        let mut rest = source
            .map(|source| &*source.text)
            .filter(|text| !text.trim().is_empty())
            .unwrap_or_default();
        let mut pieces = Vec::new();
        while !rest.is_empty() && !rest.contains('\0') {
            let end = (0..=STRING_BYTES.min(rest.len()))
                .rfind(|&end| rest.is_char_boundary(end))
                .unwrap_or(rest.len());
            pieces.push(self.emitter.new_string(&rest[..end]));
            rest = &rest[end..];
        }
        pieces.retain(|_| {
            !self.is_opencl() || source.is_some_and(|source| source.text.len() <= STRING_BYTES)
        });
        let name = self.text(source.map_or("", |source| &source.name));
        let id = self.declare(
            Debug::DebugSource,
            &[&[name], &pieces[..pieces.len().min(1)]].concat(),
        );
        for &piece in pieces.iter().skip(1) {
            self.declare_distinct(Debug::DebugSourceContinued, &[piece]);
        }
        self.state.files.insert(file, id);
        id
    }

    fn unit(&mut self, span: Span) -> Id {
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

    fn scope(&mut self, scope: Scope) -> Id {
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
        let (unit, [source, line, column]) = (self.unit(data.span), self.place(data.span));
        let (name, ty) = (
            self.text(&self.emitter.module.names[data.function]),
            self.function_type(scope),
        );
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
                // The caller is not in the source, as with the wrapper that HLSL gets around its entry point.
                None => outer.unwrap_or(0),
            };
        }
        self.state.call_sites[site]
    }

    fn enter_scope(&mut self, location: Location) {
        let scope = location.scope.map(|scope| (scope, location.inlined_at));
        if self.state.format == DebugFormat::Lines
            || std::mem::replace(&mut self.state.scope, scope) == scope
        {
            return;
        }
        let Some((scope, inlined_at)) = scope else {
            return self.in_body(Debug::DebugNoScope, &[]);
        };
        let site = inlined_at
            .map(|site| self.call_site(site))
            .filter(|&id| id != 0);
        let operands: Words = [self.scope(scope)].into_iter().chain(site).collect();
        self.in_body(Debug::DebugScope, &operands);
    }

    fn enter_line(&mut self, span: Span) {
        let (span, is_extended) = (
            self.source_span(span),
            self.state.format == DebugFormat::Shader,
        );
        let line = span.file.map(|file| {
            let (start, end) = (
                self.position(span.file, span.start),
                self.position(span.file, span.end),
            );
            if !is_extended {
                return Words::from_slice(&[
                    self.text(&self.state.sources[file].name),
                    start.line,
                    start.column,
                ]);
            }
            let numbers =
                [start.line, end.line, start.column, end.column].map(|number| self.number(number));
            [self.source(span.file)]
                .into_iter()
                .chain(numbers)
                .collect()
        });
        match (&line, is_extended) {
            _ if line == self.state.line => {}
            (Some(operands), true) => self.in_body(Debug::DebugLine, operands),
            (None, true) => self.in_body(Debug::DebugNoLine, &[]),
            (Some(operands), false) => self.emitter.body.code.push(spirv::Op::Line, operands),
            (None, false) => self.emitter.body.code.push(spirv::Op::NoLine, &[]),
        }
        self.state.line = line;
    }

    /// The operands that local and global variables start with: name, type, source, line and column.
    fn variable_operands(&mut self, variable: SourceVariable) -> Vec<u32> {
        let data = self.emitter.module.source_variables[variable];
        let head = [
            self.text(&self.emitter.module.names[data.name]),
            self.ty(data.ty),
        ];
        [&head[..], &self.place(data.span)].concat()
    }

    fn global_variable(&mut self, variable: SourceVariable, id: Id) {
        let unit = self.unit(self.emitter.module.source_variables[variable].span);
        let mut operands = self.variable_operands(variable);
        operands.extend([unit, operands[0], id, self.number(DEFINITION)]);
        self.declare(Debug::DebugGlobalVariable, &operands);
    }

    /// `DebugDeclare` gives a variable its one home, which is a whole `OpVariable` or parameter. Any other place is
    /// a value to be read through.
    fn bind_place(&mut self, variable: SourceVariable, pointer: Id, is_whole: bool) {
        if is_whole
            && self
                .state
                .declared
                .insert((variable, self.state.scope.and_then(|(_, call)| call)))
        {
            return self.bind(Debug::DebugDeclare, variable, pointer, &[]);
        }
        let operation = [self.number(DEREFERENCE)];
        let operation = self.declare(Debug::DebugOperation, &operation);
        self.bind(Debug::DebugValue, variable, pointer, &[operation]);
    }

    fn bind(&mut self, what: Debug, variable: SourceVariable, id: Id, operations: &[Id]) {
        let data = self.emitter.module.source_variables[variable];
        // A global that has become a local is described as a local of the first scope that uses it.
        let Some(scope) = data.scope.or(self.state.scope.map(|(scope, _)| scope)) else {
            return;
        };
        if self.state.variables[variable] == 0 {
            let mut operands = self.variable_operands(variable);
            operands.extend([self.scope(scope), self.number(LOCAL)]);
            operands.extend(
                data.parameter
                    .map(|position| self.number(position.saturating_add(1))),
            );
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
