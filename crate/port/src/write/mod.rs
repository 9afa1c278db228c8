//! Writes a program that has been adapted. Nothing is decided here but spelling and spacing.

mod expression;
mod header;
mod interface;
mod item;
mod page;
mod statement;

pub use expression::has_operator;

use crate::program::{Item, Program};
use crate::text::Text;
use crate::{Language, Options, Port, Resource, ResourceKind};
use page::{Page, end_of};
use shaderscope_ir::Span;
use shaderscope_tree::types::{Opaque, Type};
use shaderscope_tree::{Storage, VariableId};
use std::collections::BTreeSet;

struct Writer<'a> {
    program: &'a Program,
    to: Language,
    text: &'a Text<'a>,
    page: Page<'a>,
    is_plain_function: bool,
    /// For GLSL, whether it needs ES 3.10.
    is_later_glsl: bool,
    /// Where each declaration ends in the source, in order. The comments of the next start there.
    ends: Vec<Span>,
    entries: Vec<Span>,
    /// The variables that the current function assigns.
    assigned: BTreeSet<VariableId>,
    /// The arrays that HLSL has a name for, so that a function can return them.
    named_arrays: Vec<Type>,
}

pub fn write(program: &Program, text: &Text, options: &Options) -> Port {
    let entries = program.entry_ids().into_iter();
    let mut writer = Writer {
        program,
        to: program.to,
        text,
        page: Page::new(text, program.to),
        is_plain_function: options.function.is_some(),
        is_later_glsl: header::needs_later_glsl(program),
        ends: Vec::new(),
        entries: entries.map(|id| program.functions[id].span).collect(),
        assigned: BTreeSet::new(),
        named_arrays: Vec::new(),
    };
    writer.ends = writer.declaration_ends();
    let directives = writer.header();
    for &function in &program.left_out {
        writer.page.drop_comments(function);
    }
    let is_authors = |item: &Item| text.rank(program.span_of(*item)).is_some();
    let after_authors = program
        .items
        .iter()
        .rposition(is_authors)
        .map_or(0, |last| last + 1);
    let mut previous = None;
    for (position, &item) in program.items.iter().enumerate() {
        if position == after_authors {
            writer.page.remaining_comments();
        }
        // Globals of the same kind stand together. All else has a blank line round it.
        let kind = match item {
            // The caller declares it, but its comments stay in their place.
            Item::Variable(id) if program.variables[id].is_given => {
                let span = program.variables[id].span;
                if is_authors(&item) {
                    writer.open_declaration(span);
                    writer.close_declaration(span);
                }
                continue;
            }
            Item::Variable(_) => Some((0, is_authors(&item))),
            Item::Prototype(_) => Some((1, false)),
            _ => None,
        };
        if kind.is_none() || kind != previous {
            writer.page.blank();
        }
        previous = kind;
        writer.item(item);
    }
    writer.page.remaining_comments();
    let (text, lines) = writer.page.finish();
    Port {
        text,
        lines,
        directives,
        resources: resources(program),
        stage: match program.entry_ids()[..] {
            [only] => program.functions[only].entry.map(|entry| entry.model),
            _ => None,
        },
    }
}

impl Writer<'_> {
    fn declaration_ends(&self) -> Vec<Span> {
        let program = self.program;
        let mut ends: Vec<Span> = program
            .global_ids()
            .into_iter()
            .map(|id| self.extent_of_global(id))
            .collect();
        for &item in &program.items {
            match item {
                Item::Struct(id) => ends.push(
                    self.closing_brace(
                        program.structs[&id]
                            .fields
                            .last()
                            .map_or(Span::NOWHERE, |last| last.span),
                    ),
                ),
                Item::Function(id) => ends.push(program.functions[id].span),
                Item::Block(id) => ends.push(program.variables[id].span),
                _ => {}
            }
        }
        ends = ends.into_iter().map(end_of).collect();
        ends.sort_unstable();
        ends
    }

    fn extent_of_global(&self, id: VariableId) -> Span {
        let variable = &self.program.variables[id];
        let value = variable.initializer.as_ref().map(|value| value.span);
        value
            .filter(|value| value.start >= variable.span.start && variable.span.file.is_some())
            .map_or(variable.span, |value| variable.span.to(value))
    }

    /// The `}` after the last member of a struct or a block.
    fn closing_brace(&self, last_member: Span) -> Span {
        let mut tokens = self.text.tokens_from(last_member).iter().take(32);
        let brace = tokens.find(|token| token.is(shaderscope_preprocess::Symbol::CloseBrace));
        brace.map_or(last_member, |brace| brace.span)
    }

    /// Comes to a declaration, which may have moved, and writes the comments that stand over it.
    fn open_declaration(&mut self, span: Span) {
        let before = self.ends.partition_point(|end| end.ranks() <= span.ranks());
        let previous = self.ends[..before]
            .last()
            .filter(|end| end.file == span.file);
        let floor = previous.map_or(
            Span {
                start: 0,
                end: 0,
                ..span
            },
            |&end| self.page.end_of_line(end),
        );
        // An input that was a parameter leaves the comments over its function to that.
        let around = self.entries.iter().find(|entry| {
            entry.file == span.file && entry.start < span.start && span.end < entry.end
        });
        let floor = around.map_or(floor, |&entry| floor.max(page::start_of(entry)));
        self.page.set_floor(floor.min(page::start_of(span)));
        self.page.arrive(span);
    }

    /// Writes the comments on the rest of its last line, unless another declaration follows there.
    fn close_declaration(&mut self, span: Span) {
        let end = self.page.end_of_line(end_of(span));
        let next = self
            .ends
            .get(self.ends.partition_point(|other| *other <= end_of(span)));
        if next.is_none_or(|next| *next > end) {
            self.page.comments_before(end);
        }
    }
}

fn resources(program: &Program) -> Vec<Resource> {
    let mut used = BTreeSet::new();
    program.each_expression(&mut |part| used.extend(part.variable()));
    let mut resources = Vec::new();
    for variable in used.into_iter().map(|id| &program.variables[id]) {
        let array = program.types.as_array(variable.ty);
        let ty = array.map_or(variable.ty, |array| array.element);
        let kind = match (variable.storage, ty) {
            (Storage::Uniform, Type::Opaque(Opaque::Sampler { .. })) => ResourceKind::Sampler,
            (Storage::Uniform, Type::Opaque(_)) => ResourceKind::Texture,
            (Storage::Uniform, _) => ResourceKind::Uniform,
            (Storage::Buffer, _) => ResourceKind::Buffer,
            _ => continue,
        };
        resources.push(Resource {
            source_name: variable.source_name.clone(),
            name: variable.name.clone(),
            ty: program.type_name(ty),
            glsl_type: match ty {
                Type::Shaped(shape) => Language::Glsl.shape_name(shape),
                Type::Opaque(Opaque::Sampler { .. }) => "sampler".into(),
                Type::Opaque(Opaque::Child(_)) => "sampler2D".into(),
                Type::Opaque(opaque) => Language::Glsl.opaque_name(opaque).unwrap_or_default(),
                _ => String::new(),
            },
            count: array.and_then(|array| array.length.known()),
            kind,
        });
    }
    resources
}
