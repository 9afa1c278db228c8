//! The program as a whole: its items in order, its entry point, and what can be known only at the
//! end.

use super::Checker;
use super::interface::CLIP_DISTANCES;
use crate::builtins::{EntryForm, entry_forms};
use crate::profile::words::Keyword;
use crate::profile::{feature, sksl_rule, vulkan};
use crate::qualifiers::Layout;
use crate::syntax::{Expression, ExpressionKind};
use crate::{Dialect, ProgramKind};
use shaderscope_ir::{Diagnostic, SideTable, Span};
use shaderscope_tree::attributes::FunctionAttributes;
use shaderscope_tree::types::Type;
use shaderscope_tree::{Function, FunctionId, Storage, Variable};

impl Checker<'_> {
    pub fn program(&mut self) {
        let stage = match self.profile.kind {
            ProgramKind::Geometry => feature::GEOMETRY,
            ProgramKind::TessControl | ProgramKind::TessEval => feature::TESSELLATION,
            ProgramKind::Compute => feature::COMPUTE,
            ProgramKind::Task | ProgramKind::Mesh => vulkan::MESHES,
            kind if kind.traces_rays() => vulkan::RAY_TRACING,
            _ => feature::ALWAYS,
        };
        if !self.has(stage) {
            let start = Span {
                start: 0,
                end: 0,
                ..self.tree.end
            };
            self.require(
                stage,
                &format!("a {}", self.profile.kind.description()),
                start,
            );
        }
        for item in &self.syntax.items {
            self.item(item, &mut Vec::new());
        }
        self.tree.entry = match entry_forms(&self.profile) {
            [] => self.plain_main(),
            forms => self.write_entry_point(forms),
        };
        self.size_implicit_arrays();
        self.check_calls();
        self.check_color_outputs();
        if (0..3).any(|axis| self.stage_qualifiers.has_layout(Layout::LocalSizeId(axis))) {
            let name = self.tree.names.intern("gl_WorkGroupSize");
            self.tree.stage.specialized_workgroup_size = self
                .built_in_variable(name, Span::NOWHERE)
                .and_then(|size| self.tree[size].initializer);
        }
        if self.profile.follows(sksl_rule::SIZE_LIMITS) && !self.report.has_errors() {
            self.check_effect_limits();
        }
        if !self.report.has_errors() {
            self.warn_of_unused_variables();
        }
    }

    fn plain_main(&mut self) -> Option<FunctionId> {
        let candidates: Vec<FunctionId> = self.overloads(self.tree.names.find("main")?).collect();
        for &id in &candidates {
            let Function {
                result,
                parameters,
                span,
                ..
            } = &self.tree[id];
            if !matches!(result, Type::Void | Type::Error) || !parameters.is_empty() {
                self.error(*span, "`main` must be `void main()`");
            }
        }
        candidates
            .into_iter()
            .find(|&id| self.tree[id].body.is_some())
    }

    /// Checks the code that calls the user's entry function, for the form of it that the user
    /// wrote.
    fn write_entry_point(&mut self, forms: &[EntryForm]) -> Option<FunctionId> {
        let name = self.tree.names.intern(forms[0].name);
        let candidates: Vec<FunctionId> = self.overloads(name).collect();
        let fitting = forms.iter().enumerate().find_map(|(index, form)| {
            let function = candidates
                .iter()
                .copied()
                .find(|&function| self.fits(function, form))?;
            Some((index, self.tree[function].span))
        });
        if self.profile.follows(sksl_rule::SINGLE_MAIN)
            && let Some(&second) = candidates.iter().rev().nth(1)
        {
            self.error(self.tree[second].span, "there can be only one `main`");
        } else if self.profile.kind == ProgramKind::Shader
            && let Some((1, span)) = fitting
        {
            let warning = Diagnostic::warning(
                span,
                "Android and Skia's `RuntimeEffect` want `main` to take a position",
            );
            self.report
                .add(warning.help(format!("write `{}`", forms[0].signature())));
        }
        if let Some(&position) = candidates
            .first()
            .and_then(|&main| self.tree[main].parameters.first())
            && self.profile.kind == ProgramKind::Shader
            && [Keyword::MediumP, Keyword::Const]
                .iter()
                .any(|&word| self.variable_qualifiers[position].has(word))
        {
            self.error(
                self.tree[position].span,
                "Skia wants the position to be a plain `float2`",
            );
        }
        let is_call = |(_, written): (_, &Expression)| {
            written.span.file.is_none()
                && matches!(written.kind, ExpressionKind::Name(called) if called == name)
        };
        let index = match (fitting, candidates.first()) {
            (Some(_), _)
                if self.tree.failed_assertion.is_some() && forms[0].name == "mainImage" =>
            {
                1
            }
            (Some((index, _)), _) => index,
            // The entry function is a macro, and has left nothing of its name.
            _ if !self.syntax.expressions.iter().any(is_call) => 0,
            (None, None) => return None,
            (None, Some(&function)) => {
                let error = Diagnostic::error(
                    self.tree[function].span,
                    format!("`{}` has the wrong signature", forms[0].name),
                );
                self.report
                    .add(error.help(format!("write `{}`", forms[0].signature())));
                return None;
            }
        };
        let id = self.tree.functions.push(Function {
            name: self.tree.names.intern("main"),
            span: Span::NOWHERE,
            result: Type::Void,
            attributes: FunctionAttributes::default(),
            parameters: Vec::new(),
            body: None,
            subroutine_types: Vec::new(),
            calls: Vec::new(),
        });
        self.define(id, &[], self.syntax.entry_code[index].as_ref()?);
        Some(id)
    }

    fn fits(&mut self, id: FunctionId, form: &EntryForm) -> bool {
        let wanted: Vec<Type> = form
            .parameters
            .iter()
            .filter_map(|each| each.rsplit(' ').nth(1))
            .map(|ty| self.row_type(ty))
            .collect();
        let result = self.row_type(form.result);
        let function = &self.tree[id];
        (result == Type::Void || function.result == result)
            && function
                .parameters
                .iter()
                .map(|&each| self.tree[each].ty)
                .eq(wanted)
    }

    /// An array that was declared without a size gets the least that its indexes need.
    fn size_implicit_arrays(&mut self) {
        for id in self.tree.types.struct_ids() {
            let is_buffer = self.tree.types[id]
                .block
                .as_ref()
                .is_some_and(|block| block.is_storage_buffer);
            for position in 0..self.tree.types[id].members.len() as u32 {
                let member = &self.tree.types[id].members[position as usize];
                let ty = member.ty;
                let length = member.used_length.max(1);
                if !is_buffer && self.tree.types.is_unsized(ty) {
                    self.tree.types.member_mut(id, position).ty =
                        self.tree.types.resized(ty, length);
                }
            }
        }
        for id in self.tree.variables.ids() {
            let Variable {
                ty,
                used_length,
                span,
                built_in,
                ..
            } = self.tree[id];
            if self.tree.types.is_unsized(ty) && used_length != Variable::UNBOUNDED {
                if built_in.is_some() && used_length > CLIP_DISTANCES {
                    self.error(
                        self.tree.end,
                        format!(
                            "`{}` can have at most {CLIP_DISTANCES} elements",
                            self.text(self.tree[id].name)
                        ),
                    );
                }
                let sized = self.tree.types.resized(ty, used_length.max(1));
                self.tree.variables[id].ty = self.within_size_limit(sized, span);
            }
        }
    }

    /// Finds recursion and missing bodies, by a depth-first search of the call graph. A call of a
    /// function that is still being searched closes a cycle. The search keeps its own stack, as a
    /// chain of calls can be long.
    fn check_calls(&mut self) {
        #[derive(Clone, Copy, Default, PartialEq)]
        enum State {
            #[default]
            New,
            Running,
            Done,
        }
        let mut states = SideTable::<FunctionId, State>::default();
        for root in self.tree.functions.ids() {
            if states[root] != State::New {
                continue;
            }
            // Each function that is being searched, and the position of its next call.
            let mut stack = vec![(root, 0)];
            while let Some((function, next)) = stack.pop() {
                let call = self.tree[function].calls.get(next).copied();
                states[function] = if call.is_some() {
                    State::Running
                } else {
                    State::Done
                };
                let Some((callee, span)) = call else { continue };
                stack.push((function, next + 1));
                match states[callee] {
                    State::New => stack.push((callee, 0)),
                    State::Running => {
                        let message = format!(
                            "`{}` is recursive, which a shader cannot be",
                            self.text(self.tree[callee].name)
                        );
                        self.report.add(
                            Diagnostic::error(span, message)
                                .label(self.tree[callee].span, "the call leads back here"),
                        );
                    }
                    State::Done => {}
                }
                // Desktop GLSL may find the body in another file when it links.
                if self.profile.es
                    && self.tree[callee].body.is_none()
                    && (self.tree.entry.is_some() || self.profile.follows(sksl_rule::NO_LINKING))
                {
                    self.report.add(self.tree.undefined(callee, span));
                }
            }
        }
    }

    fn check_color_outputs(&mut self) {
        if self.profile.kind != ProgramKind::Fragment || self.profile.dialect != Dialect::Glsl {
            return;
        }
        let mut own = Vec::new();
        let mut legacy = Vec::new();
        let mut unplaced = None;
        for (id, variable) in self.tree.variables.iter() {
            if variable.storage != Storage::Output || variable.built_in.is_some() {
                continue;
            }
            if variable.span.file.is_none() {
                legacy.push(variable);
                continue;
            }
            own.push(variable);
            if unplaced.is_none() && !self.variable_qualifiers[id].has_layout(Layout::Location) {
                unplaced = Some(variable);
            }
        }
        if let Some(color) = unplaced
            && own.len() > 1
            && self.profile.es
        {
            self.report.error(
                color.span,
                "with several outputs, each needs `layout(location = …)`",
            );
        }
        let mut assigned = legacy.iter().chain(&own).filter(|color| color.is_assigned);
        if let Some(first) = assigned.next()
            && first.span.file.is_none()
            && let Some(second) = assigned.next()
        {
            let names = [first, second].map(|color| &self.tree.names[color.name]);
            self.report.error(
                self.tree.end,
                format!(
                    "a shader cannot write both `{}` and `{}`",
                    names[0], names[1]
                ),
            );
        }
    }

    fn warn_of_unused_variables(&mut self) {
        for (_, variable) in self.tree.variables.iter() {
            let name = &self.tree.names[variable.name];
            // One that a macro declares may be used in the macro's other uses.
            if variable.storage == Storage::Local
                && !variable.is_used
                && !name.starts_with('_')
                && self.written(variable.span) == name
            {
                self.report.add(Diagnostic::warning(
                    variable.span,
                    format!("`{name}` is never used"),
                ));
            }
        }
    }
}
