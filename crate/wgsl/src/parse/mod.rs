//! A recursive descent parser, which always gives a tree.
//!
//! After an error it skips to the end of the statement or of the declaration, and goes on. That is
//! *panic mode* recovery.
//!
//! It also notes the names that each global uses. Globals may come in any order, so the checker needs
//! those to choose its own.

mod declaration;
mod expression;
mod statement;

use crate::lexer::{Kind, Token};
use crate::syntax::{Expression, ExpressionKind, Node, Syntax, Word};
use crate::words::{is_keyword, is_reserved};
use rustc_hash::FxHashMap;
use shaderscope_ir::{Diagnostic, Name, Names, Span, limits};
use shaderscope_tree::report::{Report, too_deep};

/// The error has been reported, and the parser must find its place again.
struct Lost;
type Parsed<T> = Result<T, Lost>;

struct Parser<'a, 'b> {
    tokens: Vec<Token<'a>>,
    position: usize,
    names: &'b mut Names,
    report: &'b mut Report,
    syntax: Syntax,
    depth: usize,
    /// The local names in scope, innermost last, and how many times each is there.
    locals: Vec<Name>,
    local_counts: FxHashMap<Name, usize>,
    /// The names that the current global uses.
    uses: Vec<Word>,
    /// Whether each name that has been met is a keyword or a reserved word.
    is_forbidden: FxHashMap<Name, bool>,
}

pub fn parse(tokens: Vec<Token>, names: &mut Names, report: &mut Report) -> Syntax {
    let mut parser = Parser::new(tokens, Syntax::default(), names, report);
    while parser.peek().kind != Kind::End {
        parser.global();
    }
    parser.syntax
}

/// Adds an expression that is all of `tokens` to `syntax`.
pub fn lone_expression(
    tokens: Vec<Token>,
    syntax: Syntax,
    names: &mut Names,
    report: &mut Report,
) -> (Syntax, Node) {
    let mut parser = Parser::new(tokens, syntax, names, report);
    let expression = match parser.expression() {
        Ok(expression) => expression,
        Err(Lost) => parser.add(ExpressionKind::Error, parser.last_span()),
    };
    parser.accept(";");
    if parser.peek().kind != Kind::End {
        let mut error = parser.expected("an operator");
        if parser.at("=") {
            error = error.help("to compare, write `==`");
        }
        parser.report.add(error);
    }
    (parser.syntax, expression)
}

impl<'a, 'b> Parser<'a, 'b> {
    fn new(
        tokens: Vec<Token<'a>>,
        syntax: Syntax,
        names: &'b mut Names,
        report: &'b mut Report,
    ) -> Self {
        Self {
            tokens,
            position: 0,
            names,
            report,
            syntax,
            depth: 0,
            locals: Vec::new(),
            local_counts: FxHashMap::default(),
            uses: Vec::new(),
            is_forbidden: FxHashMap::default(),
        }
    }

    fn peek(&self) -> Token<'a> {
        self.tokens[self.position]
    }

    fn peek_ahead(&self, count: usize) -> Token<'a> {
        self.tokens[(self.position + count).min(self.tokens.len() - 1)]
    }

    fn take(&mut self) -> Token<'a> {
        let token = self.peek();
        if token.kind != Kind::End {
            self.position += 1;
        }
        token
    }

    /// Whether the next token is this word or mark. The bracket of a template list is neither.
    fn at(&self, text: &str) -> bool {
        let token = self.peek();
        token.text == text && matches!(token.kind, Kind::Word | Kind::Mark)
    }

    fn accept(&mut self, text: &str) -> bool {
        let is_there = self.at(text);
        if is_there {
            self.position += 1;
        }
        is_there
    }

    fn last_span(&self) -> Span {
        self.tokens[self.position.saturating_sub(1)].span
    }

    /// From `start` to the end of the last token that was taken.
    fn span_from(&self, start: Span) -> Span {
        start.to(self.last_span())
    }

    fn fail<T>(&mut self, error: Diagnostic) -> Parsed<T> {
        self.report.add(error);
        Err(Lost)
    }

    /// The error for finding the next token in place of `wanted`.
    fn expected(&self, wanted: &str) -> Diagnostic {
        let token = self.peek();
        let error = |message: &str| Diagnostic::error(token.span, message);
        match token.text {
            "" => error(&format!("expected {wanted}, but the source ends here")),
            "?" => error("WGSL has no `?:`").help("write `select(if_false, if_true, condition)`"),
            "#" => error("WGSL has no preprocessor").help("name a value with `const`"),
            found => error(&format!("expected {wanted}, found `{found}`")),
        }
    }

    fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.accept(text) {
            return Ok(());
        }
        self.fail(self.expected(&format!("`{text}`")))
    }

    /// A `;` that is missing before a keyword or a `}` loses nothing, so the parser goes on.
    fn semicolon(&mut self) -> Parsed<()> {
        if self.accept(";") {
            return Ok(());
        }
        // A statement that stops at a dot has had its message.
        if self.tokens[self.position.saturating_sub(1)].text == "." {
            return Ok(());
        }
        let next = self.peek();
        if !matches!(next.kind, Kind::Word | Kind::End) && !matches!(next.text, "}" | "@") {
            return self.fail(self.expected("`;`"));
        }
        let last = self.last_span();
        let end = Span {
            start: last.end,
            ..last
        };
        self.report
            .add(Diagnostic::error(last, "expected `;` after this").fix(end, ";"));
        Ok(())
    }

    fn word(&mut self) -> Word {
        let token = self.take();
        Word {
            name: self.names.intern(token.text),
            span: token.span,
        }
    }

    /// A name that is no keyword. `what` says what it would be the name of.
    fn name(&mut self, what: &str) -> Parsed<Word> {
        let token = self.peek();
        if token.kind != Kind::Word {
            return self.fail(self.expected(what));
        }
        let text = token.text;
        let name = self.names.intern(text);
        let is_forbidden = || is_keyword(text) || is_reserved(text);
        if *self.is_forbidden.entry(name).or_insert_with(is_forbidden) {
            if is_keyword(text) {
                return self.fail(self.expected(what));
            }
            let help = match text {
                "mod" => "for GLSL's `mod`, write `x - y * floor(x / y)`",
                "do" => "write a `loop` that ends in `continuing { break if …; }`",
                _ => "choose another name",
            };
            let message = format!("`{text}` is a reserved word in WGSL");
            self.report
                .add(Diagnostic::error(token.span, message).help(help));
        } else if text.starts_with("__") {
            self.report
                .error(token.span, "a name cannot start with two underscores");
        }
        Ok(self.word())
    }

    fn add(&mut self, kind: ExpressionKind, span: Span) -> Node {
        self.syntax.expressions.push(Expression { kind, span })
    }

    fn span_of(&self, node: Node) -> Span {
        self.syntax.expressions[node].span
    }

    /// Goes one level deeper. Whoever recovers from an error puts the depth back.
    fn descend(&mut self, what: &str) -> Parsed<()> {
        self.depth += 1;
        if self.depth > limits::NESTING {
            self.report.add(too_deep(self.peek().span, what));
            self.report.close();
            self.position = self.tokens.len() - 1;
            return Err(Lost);
        }
        Ok(())
    }

    /// Items with commas between them, and perhaps one after the last, up to and including `close`.
    fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while self.peek().text != close {
            items.push(item(self)?);
            if !self.accept(",") && self.peek().text != close {
                return self.fail(self.expected(&format!("`,` or `{close}`")));
            }
        }
        self.take();
        Ok(items)
    }

    fn declare_local(&mut self, word: Word) {
        self.locals.push(word.name);
        *self.local_counts.entry(word.name).or_default() += 1;
    }

    /// Ends the scope of all but the first `count` local names.
    fn forget_locals(&mut self, count: usize) {
        for name in self.locals.split_off(count) {
            *self.local_counts.entry(name).or_default() -= 1;
        }
    }

    fn note_use(&mut self, word: Word) {
        if self
            .local_counts
            .get(&word.name)
            .is_none_or(|&count| count == 0)
        {
            self.uses.push(word);
        }
    }
}
