//! What the preprocessor leaves to the language that uses it.

use crate::define::Predefined;
use crate::token::{Token, TokenKind};
use shaderscope_ir::{Diagnostic, Names, Span};

/// The points on which the preprocessors of C-like languages differ. The answers may change as the
/// language's own directives are read, as they do after GLSL's `#version`.
pub trait Language {
    /// The names of the language's own directives, to suggest for one that is misspelt.
    fn directive_names(&self) -> &'static [&'static str];

    /// Sees every directive first. Gives the outcome of one that it has dealt with, or `None` to
    /// leave it to the preprocessor.
    fn directive(&mut self, directive: &Directive) -> Option<Result<(), Diagnostic>>;

    /// Defines the macros that a source starts with. It is called once: at the first token, or just
    /// after [`directive`](Self::directive) has seen a directive that comes before any token.
    fn predefine(&self, macros: &mut Predefined);

    /// Refuses a name that `#define` and `#undef` may not take.
    fn check_macro_name(&self, name: &str, span: Span) -> Result<(), Diagnostic>;

    /// Refuses a use of `##`, if the language lacks it.
    fn check_pasting(&self, span: Span) -> Result<(), Diagnostic>;

    /// Whether a name in `#if` that is not a macro counts as 0. If not, it is an error.
    fn undefined_names_are_zero(&self) -> bool;

    /// Whether `#line` gives the number of its own line. In C it gives that of the next.
    fn line_directive_numbers_itself(&self) -> bool;

    /// Whether a macro can take `...`, and be defined again as something else.
    fn has_macros_of_c(&self) -> bool {
        false
    }

    /// What `#parameter` makes of an argument, if the language has that.
    fn quote(&self, _argument: &[Token], _names: &mut Names) -> Option<TokenKind> {
        None
    }
}

/// A line that starts with `#`.
pub struct Directive<'a> {
    /// The word after the `#`. It is empty if something else comes there.
    pub name: &'a str,
    /// From the `#` to the end of the name.
    pub span: Span,
    /// The rest of the line, with no macro expanded.
    pub operands: &'a [Token],
    /// The text of the operands' words and numbers.
    pub names: &'a Names,
    /// Whether no conditional leaves it out.
    pub is_active: bool,
    /// Whether only spaces and comments come before it.
    pub is_first: bool,
    /// How many tokens of the output come before it.
    pub tokens_before: usize,
}
