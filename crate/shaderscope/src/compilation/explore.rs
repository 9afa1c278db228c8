//! What the page's explorer asks of a compilation, beyond its listings.

use super::Compilation;
use crate::Language;
use crate::diagnostic::Locator;
use crate::report::{CallSite, LineCost, Listing, OperationInfo, SourceLine};
use crate::request::Request;
use shaderscope_glsl::{Outline, outline};
use shaderscope_ir::{Detail, FileId, Id, Inst, InstData, Location, Module, Op, Span};
use std::collections::BTreeMap;

impl Compilation {
    /// Each source line that became code, with what is left of it at the end.
    pub fn costs(&self) -> Vec<LineCost> {
        let (Some(first), Some(last)) = (self.module_after(0), &self.module) else {
            return Vec::new();
        };
        let free = |place| LineCost {
            place,
            own: 0,
            inlined: 0,
        };
        let mut costs = BTreeMap::new();
        for location in work_of(&first) {
            if let Some(place) = self.source_line(location.span) {
                costs.insert((place.source, place.line), free(place));
            }
        }
        for location in work_of(last) {
            // An instruction counts once for each line, however many of its calls are on that line.
            let mut counted: Vec<SourceLine> = Vec::new();
            let chain = std::iter::once(location).chain(last.inlined_through(location));
            for (depth, step) in chain.enumerate() {
                let Some(place) = self.source_line(step.span) else {
                    continue;
                };
                if counted.contains(&place) {
                    continue;
                }
                counted.push(place);
                let cost = costs
                    .entry((place.source, place.line))
                    .or_insert(free(place));
                if depth == 0 {
                    cost.own += 1;
                } else {
                    cost.inlined += 1;
                }
            }
        }
        costs.into_values().collect()
    }

    /// The calls of the source's own functions, as it was written.
    pub fn calls(&self) -> Vec<CallSite> {
        let Some(module) = self.module_after(0) else {
            return Vec::new();
        };
        let mut locator = Locator::new(&self.sources);
        let call = |inst: Inst| {
            let callee = module.function_name(module[inst].callee()?).into();
            Some(CallSite {
                callee,
                location: locator.location(module[inst].location.span)?,
            })
        };
        module.walk_functions().filter_map(call).collect()
    }

    /// The tokens after preprocessing, or the syntax tree. `request` is the one that was compiled.
    pub fn outline(&self, request: &Request, as_tree: bool) -> Listing {
        let mut listing = Listing::default();
        let files = self.own_files();
        let what = if as_tree {
            Outline::Syntax
        } else {
            Outline::Tokens
        };
        let setting = self.wgsl_setting(Default::default());
        let lines = match self.lang {
            Language::Shadertoy | Language::Glsl | Language::Sksl => outline(
                &mut self.sources.clone(),
                &files,
                &self.options(request),
                what,
            ),
            Language::Wgsl if as_tree => {
                shaderscope_wgsl::syntax_outline(&self.sources, &files, &setting)
            }
            Language::Wgsl => shaderscope_wgsl::token_outline(&self.sources, &files, &setting),
            #[cfg(feature = "complete")]
            Language::Hlsl => {
                let options = self.hlsl_options(request);
                shaderscope_hlsl::outline(&mut self.sources.clone(), &files, &options, as_tree)
            }
            _ => Vec::new(),
        };
        for (line, (text, span)) in lines.into_iter().enumerate() {
            listing.text.extend([&*text, "\n"]);
            listing.link(line, Vec::from_iter(self.source_line(span)));
        }
        listing
    }

    /// The request's sources, without the files that they include.
    pub(super) fn own_files(&self) -> Vec<FileId> {
        (0..self.own_sources).map(Id::from_index).collect()
    }

    /// `None` for what is in a file that the user does not have in view, or in none.
    pub(super) fn source_line(&self, span: Span) -> Option<SourceLine> {
        let source = span
            .file
            .map(Id::index)
            .filter(|&source| source < self.shown_sources)?;
        Some(SourceLine {
            source: source as u32,
            line: self.sources.line(span)?,
        })
    }
}

/// Where each instruction that costs something comes from.
fn work_of(module: &Module) -> Vec<Location> {
    let is_work = |data: &InstData| match data.detail {
        // A function's heading is not optimized away just because its parameters have left memory.
        Detail::Variable {
            source: Some(source),
            ..
        } => module.source_variables[source].parameter.is_none(),
        _ => !matches!(
            data.op,
            Op::Bind | Op::Exit | Op::Repeat | Op::Return | Op::Block
        ),
    };
    module
        .walk_functions()
        .filter(|&inst| is_work(&module[inst]))
        .map(|inst| module[inst].location)
        .collect()
}

/// The operation table, as far as a reader of listings needs it.
pub fn operations() -> Vec<OperationInfo> {
    let describe = |op: &Op| OperationInfo {
        name: op.name().into(),
        help: op.row().help.into(),
        opcodes: op
            .row()
            .spirv
            .iter()
            .map(|&(_, opcode)| shaderscope_spirv::spelling(opcode))
            .collect(),
    };
    Op::ALL.iter().map(describe).collect()
}
