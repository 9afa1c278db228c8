//! HLSL's part in preprocessing: its pragmas, and the macros that a source starts with.

use crate::Options;
use shaderscope_ir::spirv::ExecutionModel;
use shaderscope_ir::{Diagnostic, Names, Span};
use shaderscope_preprocess::{Directive, Language, Predefined, Token, TokenKind};

/// The stages in the order in which DXC numbers them.
const STAGES: [(&str, ExecutionModel); 6] = [
    ("PIXEL", ExecutionModel::Fragment),
    ("VERTEX", ExecutionModel::Vertex),
    ("GEOMETRY", ExecutionModel::Geometry),
    ("HULL", ExecutionModel::TessellationControl),
    ("DOMAIN", ExecutionModel::TessellationEvaluation),
    ("COMPUTE", ExecutionModel::GLCompute),
];

pub struct Directives<'a> {
    options: &'a Options<'a>,
    /// For each `#pragma pack_matrix`: the number of tokens before it, and whether it says
    /// `row_major`.
    pub matrix_orders: Vec<(usize, bool)>,
}

impl<'a> Directives<'a> {
    pub fn new(options: &'a Options<'a>) -> Self {
        Self {
            options,
            matrix_orders: Vec::new(),
        }
    }
}

impl Language for Directives<'_> {
    fn directive_names(&self) -> &'static [&'static str] {
        &["warning"]
    }

    fn directive(&mut self, directive: &Directive) -> Option<Result<(), Diagnostic>> {
        if !directive.is_active {
            return None;
        }
        let word =
            |position: usize| Some(&directive.names[directive.operands.get(position)?.word()?]);
        match (directive.name, word(0)) {
            ("pragma", Some("pack_matrix")) => {
                let Some(order @ ("row_major" | "column_major")) = word(2) else {
                    let message =
                        "`pack_matrix` takes `row_major` or `column_major`, so this is ignored";
                    return Some(Err(Diagnostic::warning(directive.span, message)));
                };
                self.matrix_orders
                    .push((directive.tokens_before, order == "row_major"));
            }
            ("warning", _) => {
                let message = format!("#warning {}", spelling(directive.operands, directive.names));
                return Some(Err(Diagnostic::warning(directive.span, message)));
            }
            // Messages keep to the lines and files that the user sees.
            ("line", _) if directive.operands.len() > 1 => {}
            _ => return None,
        }
        Some(Ok(()))
    }

    fn predefine(&self, macros: &mut Predefined) {
        macros.add_position_macros();
        macros.add(
            "__HLSL_VERSION",
            if self.options.is_2018 { "2018" } else { "2021" },
        );
        macros.add("__hlsl_dx_compiler", "1");
        macros.add("__SHADER_TARGET_MAJOR", "6");
        macros.add("__SHADER_TARGET_MINOR", "6");
        if self.options.has_native_16bit {
            macros.add("__HLSL_ENABLE_16_BIT", "1");
        }
        for (number, (name, model)) in STAGES.into_iter().enumerate() {
            macros.add(&format!("__SHADER_STAGE_{name}"), &number.to_string());
            if self.options.stage == Some(model) {
                macros.add("__SHADER_TARGET_STAGE", &number.to_string());
            }
        }
        for (name, value) in &self.options.defines {
            macros.add(name, value);
        }
    }

    fn check_macro_name(&self, _: &str, _: Span) -> Result<(), Diagnostic> {
        Ok(())
    }

    fn check_pasting(&self, _: Span) -> Result<(), Diagnostic> {
        Ok(())
    }

    fn undefined_names_are_zero(&self) -> bool {
        true
    }

    fn line_directive_numbers_itself(&self) -> bool {
        false
    }

    fn has_macros_of_c(&self) -> bool {
        true
    }

    fn quote(&self, argument: &[Token], names: &mut Names) -> Option<TokenKind> {
        let text = spelling(argument, names);
        Some(TokenKind::String(names.intern(&text)))
    }
}

fn spelling(tokens: &[Token], names: &Names) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.follows_space && !text.is_empty() {
            text.push(' ');
        }
        text += &token.spelling(names);
    }
    text
}
