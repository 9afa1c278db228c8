//! What stands before the first declaration.

use super::Writer;
use crate::Language;
use crate::library::words;
use crate::program::{Expression, Kind, Piece, Program, Statement, StatementKind, each_statement};
use shaderscope_ir::spirv::ExecutionModel;
use shaderscope_ir::{Scalar, Span};
use shaderscope_tree::types::{Opaque, Type};
use shaderscope_tree::{BinaryOperator, Storage};
use std::collections::BTreeSet;

/// The functions that GLSL ES has only from 3.10 on.
const LATER_FUNCTIONS: &str = "bitCount bitfieldExtract bitfieldInsert bitfieldReverse findLSB findMSB \
    ldexp packSnorm4x8 packUnorm4x8 unpackSnorm4x8 unpackUnorm4x8 textureGather textureGatherOffset \
    uaddCarry usubBorrow";

/// Whether `holds` for the type of any variable, member or expression.
fn has_type(program: &Program, holds: impl Fn(Type) -> bool) -> bool {
    let mut types: Vec<Type> = program
        .global_ids()
        .into_iter()
        .map(|id| program.variables[id].ty)
        .collect();
    for id in program.function_ids() {
        let function = &program.functions[id];
        types.extend(
            function
                .parameters
                .iter()
                .map(|&id| program.variables[id].ty),
        );
        each_statement(&function.body.statements, &mut |statement| {
            if let StatementKind::Declare(id, _) = statement.kind {
                types.push(program.variables[id].ty);
            }
        });
    }
    types.extend(
        program
            .structs
            .values()
            .flat_map(|each| &each.fields)
            .map(|field| field.ty),
    );
    program.each_expression(&mut |part| types.push(part.ty));
    types
        .into_iter()
        .any(|ty| holds(ty) || holds(program.types.innermost(ty)))
}

pub fn needs_later_glsl(program: &Program) -> bool {
    if program.to != Language::Glsl {
        return false;
    }
    let mut needs = has_type(program, |ty| match ty {
        Type::Opaque(Opaque::Formatted(..)) => true,
        Type::Opaque(opaque) => opaque.image().is_some_and(|image| image.is_multisampled),
        _ => program
            .types
            .as_array(ty)
            .is_some_and(|array| array.element.is_array()),
    });
    program.each_expression(&mut |part| {
        if let Kind::Spelled(spelled) = &part.kind
            && let Some(Piece::Text(text)) = spelled.pieces.first()
        {
            needs |= LATER_FUNCTIONS
                .split_whitespace()
                .any(|later| words(text).next() == Some(later));
        }
    });
    let computes = |id| {
        program.functions[id]
            .entry
            .is_some_and(|entry| entry.model == ExecutionModel::GLCompute)
    };
    needs
        || program.entry_ids().into_iter().any(computes)
        || program
            .global_ids()
            .into_iter()
            .any(|id| program.variables[id].storage == Storage::Buffer)
}

/// Whether a derivative is taken where some pixels may have gone another way, which WGSL refuses
/// unless it is told not to.
fn derives_in_branch(program: &Program, statements: &[Statement]) -> bool {
    let derives = |expression: &Expression| program.effects(expression).derives;
    let is_skipped = |part: &Expression| {
        matches!(
            part.kind,
            Kind::Binary(BinaryOperator::LogicalAnd | BinaryOperator::LogicalOr)
        ) && derives(&part.operands[1])
    };
    let mut may_have_returned = false;
    for statement in statements {
        let statement = std::slice::from_ref(statement);
        let is_plain = statement[0].lists().is_empty()
            && !statement[0]
                .expressions()
                .iter()
                .any(|root| root.any(&is_skipped));
        if (may_have_returned || !is_plain) && program.effects_of_statements(statement).derives {
            return true;
        }
        each_statement(statement, &mut |inner| {
            may_have_returned |= matches!(inner.kind, StatementKind::Return(_))
        });
    }
    false
}

impl Writer<'_> {
    /// Gives the lines that it leaves to the caller of a plain function.
    pub(super) fn header(&mut self) -> Vec<String> {
        let directives = self.directives();
        if self.is_plain_function {
            self.page.opening_comments();
            return directives;
        }
        // WebGL wants the version on the very first line.
        let first = usize::from(self.to == Language::Glsl);
        for line in &directives[..first] {
            self.page.line(Span::NOWHERE, line);
        }
        self.page.opening_comments();
        for line in &directives[first..] {
            self.page.line(Span::NOWHERE, line);
        }
        self.page.blank();
        Vec::new()
    }

    fn directives(&self) -> Vec<String> {
        let program = self.program;
        let mut lines = Vec::new();
        match self.to {
            Language::Wgsl => {
                if has_type(program, |ty| {
                    ty.shape().is_some_and(|shape| shape.scalar == Scalar::Half)
                }) {
                    lines.push("enable f16;".into());
                }
                let mut bodies = program
                    .function_ids()
                    .into_iter()
                    .map(|id| &program.functions[id].body);
                if bodies.any(|body| derives_in_branch(program, &body.statements)) {
                    lines.push("diagnostic(off, derivative_uniformity);".into());
                }
            }
            Language::Glsl => {
                lines.push(format!(
                    "#version {} es",
                    if self.is_later_glsl { 310 } else { 300 }
                ));
                let variables = program.variables.iter().map(|(_, variable)| variable.ty);
                let images = variables
                    .filter(|ty| matches!(ty, Type::Opaque(opaque) if opaque.image().is_some()));
                let images: BTreeSet<String> = images
                    .map(|ty| program.type_name(ty))
                    .filter(|name| !name.is_empty())
                    .collect();
                let names = ["float", "int"]
                    .into_iter()
                    .chain(images.iter().map(String::as_str));
                lines.extend(names.map(|name| format!("precision highp {name};")));
            }
            Language::Msl => lines.extend([
                "#include <metal_stdlib>".into(),
                "using namespace metal;".into(),
            ]),
            Language::Hlsl | Language::Sksl => {}
        }
        lines
    }
}
