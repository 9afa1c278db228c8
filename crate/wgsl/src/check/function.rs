//! The declaration of a function.

use super::Checker;
use super::entry_point::Head;
use super::port::{Declared, PORT_ATTRIBUTES};
use super::statement::Enclosing;
use super::usage::Summary;
use crate::syntax::{self, Attribute, Introducer, Word};
use crate::words::{ATTRIBUTES, STAGES};
use crate::{behaviour, types};
use shaderscope_ir::{Diagnostic, Span};
use shaderscope_tree::types::Type;
use shaderscope_tree::{Block, Direction, Function, FunctionId, Storage, Symbol, VariableId};

const MOST_PARAMETERS: usize = 255;

/// What is known of the function whose body is being checked.
#[derive(Default)]
pub struct Body {
    /// `None` outside functions.
    pub result: Option<Type>,
    pub summary: Summary,
    pub calls: Vec<(FunctionId, Span)>,
    /// The loops, switches and `continuing` blocks round the statement, innermost last.
    pub enclosing: Vec<Enclosing>,
    /// Where each statement or call is that may write a local variable, and that variable.
    pub writes: Vec<(u32, VariableId)>,
    /// Whether a statement was left out because it did not parse.
    pub is_incomplete: bool,
}

impl<'a> Checker<'a> {
    pub(super) fn function(
        &mut self,
        name: Word,
        written: &'a syntax::Function,
        attributes: &'a [Attribute],
    ) -> FunctionId {
        let [vertex, fragment, compute] = STAGES.map(|(name, _)| name);
        let allowed = [
            "must_use",
            "workgroup_size",
            "diagnostic",
            vertex,
            fragment,
            compute,
        ];
        let [must_use, size, _, stages @ ..] = self.attributes(attributes, "a function", allowed);
        let mut stage = None;
        for (attribute, row) in stages.into_iter().zip(STAGES) {
            if let Some(attribute) = attribute
                && stage.replace(row).is_some()
            {
                self.report
                    .error(attribute.span, "a function can be only one stage");
            }
        }
        let is_compute = stage.is_some_and(|(name, _)| name == compute);
        // An unknown attribute may be a misspelt stage, and has had its message.
        let has_unknown = attributes.iter().any(|attribute| {
            let written = self.text(attribute.name);
            ATTRIBUTES.iter().all(|&(name, ..)| name != written)
        });
        match size {
            Some(attribute) if !is_compute && !has_unknown => {
                self.report
                    .error(attribute.span, "only a compute shader has a workgroup size");
            }
            None if is_compute => {
                let error = Diagnostic::error(name.span, "a compute shader needs a workgroup size");
                self.report
                    .add(error.help("add `@workgroup_size(64)`, or another size"));
            }
            _ => {}
        }
        let workgroup_size = size.and_then(|attribute| self.workgroup_size(attribute));

        let takes_ports = stage.is_some() || has_unknown;
        let parameters = self.parameters(written, takes_ports);
        let result = self.result(written, takes_ports);
        if let (Some(attribute), None) = (must_use, &result) {
            self.report
                .error(attribute.span, "`@must_use` needs a function with a result");
        }
        let result_type = result.as_ref().map_or(Type::Void, |result| result.ty);
        let id = self.with_filters(attributes, |checker| {
            checker.define(name, &parameters, result_type, &written.body)
        });
        self.summaries[id].must_use = must_use.is_some();
        self.summaries[id].is_entry_point = stage.is_some();
        if let Some((stage, model)) = stage {
            let head = Head {
                stage,
                model,
                workgroup_size,
                parameters,
                result,
            };
            self.entry_point(id, head);
        }
        id
    }

    fn parameters(&mut self, written: &'a syntax::Function, takes_ports: bool) -> Vec<Declared> {
        if let Some(extra) = written.parameters.get(MOST_PARAMETERS) {
            let message = format!("a function can have at most {MOST_PARAMETERS} parameters");
            self.report.error(extra.name.span, message);
        }
        let mut parameters = Vec::new();
        for typed in &written.parameters {
            let mut ty = self.specifier(typed.ty);
            let span = self.span(typed.ty);
            if types::is_plain(ty) && !types::is_constructible(&self.tree.types, ty) {
                let message = format!("`{}` cannot be passed by value", self.type_name(ty));
                self.report
                    .add(Diagnostic::error(span, message).help("pass a pointer to it"));
                ty = Type::Error;
            }
            let ty = self.of_value_size(ty, span);
            parameters.push(self.signature_port(typed.name, ty, &typed.attributes, takes_ports));
        }
        parameters
    }

    fn result(&mut self, written: &'a syntax::Function, takes_ports: bool) -> Option<Declared> {
        let node = written.result?;
        let span = self.span(node);
        let mut ty = self.specifier(node);
        if !types::is_constructible(&self.tree.types, ty) {
            ty = self.no_type(
                span,
                format!("a function cannot return `{}`", self.type_name(ty)),
            );
        }
        let ty = self.of_value_size(ty, span);
        let name = self.tree.names.intern("result");
        Some(self.signature_port(
            Word { name, span },
            ty,
            &written.result_attributes,
            takes_ports,
        ))
    }

    fn signature_port(
        &mut self,
        word: Word,
        ty: Type,
        written: &'a [Attribute],
        takes_ports: bool,
    ) -> Declared {
        let attributes = self.attributes(written, "a parameter or a result", PORT_ATTRIBUTES);
        if let (Some(first), false) = (attributes.into_iter().flatten().next(), takes_ports) {
            let message = format!(
                "`@{}` applies only to an entry point",
                self.text(first.name)
            );
            let error = Diagnostic::error(first.span, message);
            self.report
                .add(error.help("mark the function with `@fragment`, `@vertex` or `@compute`"));
        }
        if let [.., Some(blend_source)] = attributes {
            self.report.error(
                blend_source.span,
                "`@blend_src` applies only to a struct's member",
            );
        }
        self.port(word, ty, attributes)
    }

    fn define(
        &mut self,
        name: Word,
        parameters: &[Declared],
        result: Type,
        body: &'a syntax::Block,
    ) -> FunctionId {
        self.body.result = Some(result);
        self.attributes(&body.attributes, "a block", ["diagnostic"]);
        let (scope, (parameters, statements)) = self.in_scope(name.span.to(body.span), |checker| {
            let mut ids = Vec::new();
            for parameter in parameters {
                let storage = Storage::Parameter(Direction::In);
                let id =
                    checker.add_variable(parameter.word, Introducer::Let, parameter.ty, storage);
                checker.declare(parameter.word, Symbol::Variable(id));
                ids.push(id);
            }
            (
                ids,
                checker.with_filters(&body.attributes, |checker| checker.statements(body)),
            )
        });
        let has_result = !matches!(result, Type::Void | Type::Error);
        if has_result && !self.body.is_incomplete && behaviour::of_all(&statements).goes_on {
            let brace = Span {
                start: body.span.end - 1,
                ..body.span
            };
            let message = format!(
                "`{}` can reach its end without returning a value",
                self.text(name)
            );
            self.report
                .add(Diagnostic::error(brace, message).label(name.span, "declared here"));
        }
        let checked = std::mem::take(&mut self.body);
        let id = self.tree.functions.push(Function {
            name: name.name,
            span: name.span,
            result,
            attributes: Default::default(),
            parameters,
            body: Some(Block { scope, statements }),
            subroutine_types: Vec::new(),
            calls: checked.calls,
        });
        self.summaries[id] = checked.summary;
        self.uniformity.writes[id] = checked.writes;
        self.uniformity.writes[id].sort_by_key(|&(position, _)| position);
        id
    }
}
