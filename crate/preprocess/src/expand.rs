//! Macro expansion, by C's rules: arguments are expanded first, the result is scanned again, and a
//! macro is not expanded inside itself.
//!
//! An expansion goes on a stack of pending tokens, which are read before the file's. Under it lies
//! a marker, and the macro is switched off until that marker is reached. A use of it that is read
//! in that time is marked inert for good; C programmers say that it is "painted blue".

use crate::define::Macro;
use crate::lexer::Lexer;
use crate::token::{Symbol, Token, TokenKind};
use crate::{MacroUse, Preprocessor};
use shaderscope_ir::{Diagnostic, Name, Span, limits};
use shaderscope_tree::report::{count, too_deep};

/// How many tokens may be handled for each that the output may hold: macros can also expand to
/// nothing, slowly.
const WORK_PER_TOKEN: usize = 5;

/// An entry of the stack that is read before the file.
pub enum Pending {
    Token(Token),
    /// The macro's expansion has been read, so it may be expanded again.
    EndOf(Name),
}

impl Preprocessor<'_> {
    fn next_unexpanded(&mut self) -> Token {
        loop {
            match self.pending.pop() {
                None => return self.next_from_file(),
                Some(_) if self.has_stopped => return self.next_from_file(),
                Some(Pending::EndOf(name)) => self.is_expanding[name] = false,
                Some(Pending::Token(mut token)) => {
                    token.is_inert |= token.word().is_some_and(|name| self.is_expanding[name]);
                    return token;
                }
            }
        }
    }

    /// Expands up to the next [`TokenKind::End`].
    pub(crate) fn expand_to_end(&mut self, output: &mut Vec<Token>) {
        loop {
            if self.nesting == 0 {
                self.output_length = output.len();
            }
            let token = self.next_unexpanded();
            match token.kind {
                TokenKind::End => return,
                TokenKind::Word(name) if !token.is_inert && self.expand_macro(name, token) => {}
                _ => output.push(token),
            }
            self.spend(1, output.len(), token.span);
        }
    }

    /// Counts work, and stops if it or the length of a list of tokens is past its limit.
    pub(crate) fn spend(&mut self, work: usize, tokens_held: usize, span: Span) {
        self.work += work;
        if tokens_held > limits::EXPANDED_TOKENS
            || self.work > WORK_PER_TOKEN * limits::EXPANDED_TOKENS
        {
            let millions = limits::EXPANDED_TOKENS / 1_000_000;
            self.stop(Diagnostic::error(
                span,
                format!("macros expand to too much: the limit is {millions} million tokens"),
            ));
        }
    }

    /// Expands `tokens` alone, as if nothing came after them.
    pub(crate) fn expand_list(&mut self, tokens: &[Token], span: Span) -> Vec<Token> {
        let mut output = Vec::with_capacity(tokens.len());
        if self.nesting == limits::NESTING {
            self.stop(too_deep(span, "macro calls"));
            return output;
        }
        self.nesting += 1;
        self.pending
            .push(Pending::Token(Token::new(TokenKind::End, span)));
        self.pending
            .extend(tokens.iter().rev().map(|&token| Pending::Token(token)));
        self.expand_to_end(&mut output);
        self.nesting -= 1;
        output
    }

    /// Puts the expansion of the macro `name` on the stack, or returns false if `token` is no use
    /// of a macro.
    fn expand_macro(&mut self, name: Name, token: Token) -> bool {
        let Some(definition) = self.macros[name].clone() else {
            return false;
        };
        if definition.is_built_in && definition.body.is_empty() {
            let number = self.position_macro(name, token.span);
            self.pending.push(Pending::Token(Token {
                kind: TokenKind::Number(number),
                ..token
            }));
            return true;
        }
        let (arguments, span) = match &definition.parameters {
            None => (Vec::new(), token.span),
            Some(parameters) => {
                let next = self.next_unexpanded();
                if !next.is(Symbol::OpenParen) {
                    self.pending.push(Pending::Token(next));
                    return false;
                }
                self.arguments(name, token.span, parameters.len(), &definition)
            }
        };
        if definition.span.file.is_some()
            && self.macro_uses.last().is_none_or(|last| last.span != span)
        {
            self.macro_uses.push(MacroUse {
                name,
                span,
                definition: definition.span,
            });
        }
        let mut expansion = self.substitute(&definition, &arguments, span);
        if let Some(first) = expansion.first_mut() {
            first.starts_line = token.starts_line;
        }
        self.is_expanding[name] = true;
        self.pending.push(Pending::EndOf(name));
        self.pending
            .extend(expansion.into_iter().rev().map(Pending::Token));
        self.spend(0, self.pending.len(), span);
        true
    }

    /// The value of `__LINE__` or `__FILE__`.
    fn position_macro(&mut self, name: Name, span: Span) -> Name {
        let (line_shift, number) = self
            .files
            .last()
            .map_or((0, 0), |file| (file.line_shift, file.number));
        let line = span.file.map_or(0, |file| {
            self.sources[file].line(span.end.saturating_sub(1))
        });
        let value = if &self.names[name] == "__LINE__" {
            i64::from(line) + line_shift
        } else {
            number
        };
        self.names.intern(&value.max(0).to_string())
    }

    /// Reads the arguments of a macro, up to the closing parenthesis. Gives them, and the span of
    /// the whole use. Even after an error there are `expected` of them.
    fn arguments(
        &mut self,
        name: Name,
        start: Span,
        expected: usize,
        definition: &Macro,
    ) -> (Vec<Vec<Token>>, Span) {
        let mut arguments = Vec::with_capacity(expected);
        let mut current = Vec::new();
        let mut depth = 0;
        let span = loop {
            let token = self.next_unexpanded();
            match token.kind {
                TokenKind::End => {
                    self.stop(Diagnostic::error(
                        start,
                        format!("this use of `{}` has no `)`", &self.names[name]),
                    ));
                    return (vec![Vec::new(); expected], start);
                }
                _ if depth > limits::NESTING as i32 => {
                    self.stop(too_deep(token.span, "brackets and macro calls"))
                }
                TokenKind::Symbol(Symbol::CloseParen) if depth == 0 => break start.to(token.span),
                TokenKind::Symbol(Symbol::Comma)
                    if depth == 0
                        && !(definition.is_variadic && arguments.len() + 1 == expected) =>
                {
                    arguments.push(std::mem::take(&mut current))
                }
                _ => {
                    depth += i32::from(token.is(Symbol::OpenParen))
                        - i32::from(token.is(Symbol::CloseParen));
                    current.push(token);
                }
            }
            self.spend(1, current.len(), start);
        };
        if expected > 0 || !arguments.is_empty() || !current.is_empty() {
            arguments.push(current);
        }
        if definition.is_variadic && arguments.len() + 1 == expected {
            arguments.push(Vec::new());
        }
        if arguments.len() != expected {
            let name = &self.names[name];
            let takes = count(expected, "argument");
            let message = format!(
                "the macro `{name}` takes {takes}, but is given {}",
                arguments.len()
            );
            self.stop(Diagnostic::error(span, message).label(definition.span, "defined here"));
            arguments.resize(expected, Vec::new());
        }
        (arguments, span)
    }

    /// The macro's body with the arguments in place of the parameters, and with each `##` carried
    /// out. An argument is expanded first, unless it is next to a `##`.
    fn substitute(
        &mut self,
        definition: &Macro,
        arguments: &[Vec<Token>],
        span: Span,
    ) -> Vec<Token> {
        let mut expanded: Vec<Option<Vec<Token>>> = vec![None; arguments.len()];
        let mut output: Vec<Token> = Vec::with_capacity(definition.body.len());
        let is_paste = |index: usize| {
            definition
                .body
                .get(index)
                .is_some_and(|piece| piece.token.is(Symbol::HashHash))
        };
        // Where the left operand of a `##` starts in the output. An empty argument gives it nothing
        // to paste onto.
        let mut operand_start = 0;
        for (index, piece) in definition.body.iter().enumerate() {
            if is_paste(index) {
                continue;
            }
            let is_pasted = index > 0 && is_paste(index - 1);
            if let Some(position) = piece.parameter
                && index > 0
                && definition.body[index - 1].token.is(Symbol::Hash)
                && let Some(hash) = output.last_mut()
                && let Some(quoted) = self.language.quote(&arguments[position], self.names)
            {
                hash.kind = quoted;
                self.spend(hash.spelling(self.names).len(), 0, span);
                continue;
            }
            let joint = output.len();
            match piece.parameter {
                None if span.file.is_none() || self.is_live(piece.token) => {
                    output.push(piece.token)
                }
                None => output.push(Token {
                    span,
                    starts_line: false,
                    ..piece.token
                }),
                Some(position) if is_pasted || is_paste(index + 1) => {
                    output.extend(&arguments[position])
                }
                Some(position) => output.extend(
                    &*expanded[position]
                        .get_or_insert_with(|| self.expand_list(&arguments[position], span)),
                ),
            }
            self.spend(1 + (output.len() - joint) / 2, output.len(), span);
            if self.has_stopped {
                break;
            } else if !is_pasted {
                operand_start = joint;
            } else if operand_start < joint && joint < output.len() {
                let right = output.remove(joint);
                output[joint - 1] = self.paste(output[joint - 1], right, span);
            }
        }
        output
    }

    /// The live number keeps its own place through every expansion, so that the checker knows it.
    fn is_live(&self, token: Token) -> bool {
        self.sources.live_number == Some(token.span)
    }

    /// Notes that the preprocessor depends on these tokens, so none of them can be fed from a uniform.
    pub(crate) fn depend_on(&mut self, tokens: &[Token]) {
        if tokens.iter().any(|&token| self.is_live(token)) {
            self.sources.live_number = None;
        }
    }

    /// Joins two tokens into one, as `##` does.
    fn paste(&mut self, left: Token, right: Token, span: Span) -> Token {
        self.depend_on(&[left, right]);
        if let Err(error) = self.language.check_pasting(span) {
            self.report.add(error);
        }
        let text = left.spelling(self.names) + &right.spelling(self.names);
        self.spend(text.len(), 0, span);
        let mut lexer = Lexer::new(text.as_str().into(), None);
        let pasted = lexer.next(self.names);
        if pasted.kind == TokenKind::End || lexer.offset() as usize != text.len() {
            self.stop(Diagnostic::error(
                span,
                format!("`##` makes `{text}`, which is not one token"),
            ));
            return left;
        }
        Token::new(pasted.kind, span)
    }
}
