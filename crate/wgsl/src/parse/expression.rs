//! Expressions. WGSL has few levels of precedence, and asks for parentheses where C's would surprise:
//! `a & b == c` and `a && b || c` are errors.

use super::{Lost, Parsed, Parser};
use crate::lexer::Kind;
use crate::literal;
use crate::syntax::{ExpressionKind, Node};
use shaderscope_ir::{Diagnostic, Scalar};
use shaderscope_tree::BinaryOperator::{
    self, Add, BitAnd, BitOr, BitXor, Divide, Equal, Greater, GreaterEqual, Less, LessEqual,
    LogicalAnd, LogicalOr, Multiply, NotEqual, Remainder, ShiftLeft, ShiftRight, Subtract,
};
use shaderscope_tree::UnaryOperator;

/// Each operator, and how tightly it binds.
const BINARY: [(BinaryOperator, u8); 18] = [
    (LogicalOr, 1),
    (LogicalAnd, 1),
    (BitOr, 1),
    (BitXor, 1),
    (BitAnd, 1),
    (Equal, 2),
    (NotEqual, 2),
    (Less, 2),
    (Greater, 2),
    (LessEqual, 2),
    (GreaterEqual, 2),
    (ShiftLeft, 3),
    (ShiftRight, 3),
    (Add, 4),
    (Subtract, 4),
    (Multiply, 5),
    (Divide, 5),
    (Remainder, 5),
];

/// The operator that is written so, with its precedence.
pub fn binary_operator(text: &str) -> Option<(BinaryOperator, u8)> {
    BINARY
        .into_iter()
        .find(|(operator, _)| operator.text() == text)
}

/// Whether an operand of `outer` may be made with `inner`, without parentheses.
fn may_hold(outer: BinaryOperator, inner: BinaryOperator) -> bool {
    let is_arithmetic = matches!(inner, Add | Subtract | Multiply | Divide | Remainder);
    match outer {
        BitOr | BitXor | BitAnd => inner == outer,
        LogicalOr | LogicalAnd => {
            inner == outer || !matches!(inner, LogicalOr | LogicalAnd | BitOr | BitXor | BitAnd)
        }
        ShiftLeft | ShiftRight => false,
        Add | Subtract | Multiply | Divide | Remainder => is_arithmetic,
        _ => is_arithmetic || matches!(inner, ShiftLeft | ShiftRight),
    }
}

impl Parser<'_, '_> {
    pub(super) fn expression(&mut self) -> Parsed<Node> {
        self.descend("expressions")?;
        let expression = self.binary(1)?;
        self.depth -= 1;
        Ok(expression)
    }

    /// Precedence climbing: takes the operators that bind at least as tightly as `least`.
    fn binary(&mut self, least: u8) -> Parsed<Node> {
        let mut left = self.unary()?;
        loop {
            let token = self.peek();
            // In `a--b`, the two signs are two operators.
            let is_double_minus = token.text == "--" && self.peek_ahead(1).text != ";";
            let text = if is_double_minus { "-" } else { token.text };
            let Some((operator, precedence)) = binary_operator(text) else {
                return Ok(left);
            };
            if token.kind != Kind::Mark || precedence < least {
                return Ok(left);
            }
            if is_double_minus {
                self.tokens[self.position].text = "-";
                self.tokens[self.position].span.start += 1;
            } else {
                self.take();
            }
            let right = self.binary(precedence + 1)?;
            let is_clear = self.is_clear(operator, left) && self.is_clear(operator, right);
            let span = self.span_of(left).to(self.span_of(right));
            let kind = if is_clear {
                ExpressionKind::Binary(operator, left, right)
            } else {
                ExpressionKind::Error
            };
            left = self.add(kind, span);
        }
    }

    /// Whether an operand needs no parentheses. If it does, that is reported.
    fn is_clear(&mut self, outer: BinaryOperator, operand: Node) -> bool {
        if let ExpressionKind::Binary(inner, ..) = self.syntax.expressions[operand].kind
            && !may_hold(outer, inner)
        {
            let message = format!(
                "mixing `{}` and `{}` needs parentheses",
                inner.text(),
                outer.text()
            );
            let error = Diagnostic::error(self.span_of(operand), message);
            self.report
                .add(error.help("put them round the part that comes first"));
            return false;
        }
        true
    }

    pub(super) fn unary(&mut self) -> Parsed<Node> {
        let token = self.peek();
        let make: fn(Node) -> ExpressionKind = match token.text {
            "-" => |operand| ExpressionKind::Unary(UnaryOperator::Negate, operand),
            "!" => |operand| ExpressionKind::Unary(UnaryOperator::Not, operand),
            "~" => |operand| ExpressionKind::Unary(UnaryOperator::Complement, operand),
            "*" => ExpressionKind::Dereference,
            "&" => ExpressionKind::AddressOf,
            "++" | "--" => {
                let message = format!("`{}` comes after its variable in WGSL", token.text);
                return self.fail(Diagnostic::error(token.span, message));
            }
            "+" => {
                let error = Diagnostic::error(token.span, "WGSL has no `+` before a value");
                return self.fail(error.help("leave it out").fix(token.span, ""));
            }
            _ => return self.postfix(),
        };
        self.take();
        self.descend("expressions")?;
        let operand = self.unary()?;
        self.depth -= 1;
        Ok(self.add(make(operand), self.span_from(token.span)))
    }

    /// A primary expression, with the indexes and members after it.
    fn postfix(&mut self) -> Parsed<Node> {
        let start = self.peek().span;
        let depth = self.depth;
        let mut whole = self.primary()?;
        loop {
            let kind = if self.accept("[") {
                let index = self.expression()?;
                self.expect("]")?;
                ExpressionKind::Index(whole, index)
            } else if self.accept(".") {
                match self.name("a member's name") {
                    Ok(word) => ExpressionKind::Member(whole, word),
                    Err(Lost) => ExpressionKind::Unfinished(whole),
                }
            } else {
                self.depth = depth;
                return Ok(whole);
            };
            self.descend("expressions")?;
            whole = self.add(kind, self.span_from(start));
        }
    }

    fn primary(&mut self) -> Parsed<Node> {
        let token = self.peek();
        let kind = if token.kind == Kind::Number {
            self.take();
            match literal::number(token.text) {
                Ok((scalar, bits)) => ExpressionKind::Literal(scalar, bits),
                Err(message) => {
                    self.report.error(token.span, message);
                    ExpressionKind::Error
                }
            }
        } else if self.accept("true") || self.accept("false") {
            ExpressionKind::Literal(Scalar::Bool, (token.text == "true").into())
        } else if self.accept("(") {
            let inner = self.expression()?;
            self.close_parenthesis()?;
            ExpressionKind::Parenthesized(inner)
        } else {
            let name = self.elaborated_name("an expression")?;
            if !self.accept("(") {
                return Ok(name);
            }
            ExpressionKind::Call(name, self.list(")", Self::expression)?)
        };
        Ok(self.add(kind, self.span_from(token.span)))
    }

    fn close_parenthesis(&mut self) -> Parsed<()> {
        let token = self.peek();
        if matches!(token.text, "=" | "++" | "--" | "+=" | "-=") {
            let message = format!("`{}` makes a statement, and gives no value", token.text);
            return self.fail(Diagnostic::error(token.span, message));
        }
        self.expect(")")
    }

    /// A name, and its template list if it has one.
    pub(super) fn elaborated_name(&mut self, what: &str) -> Parsed<Node> {
        let word = self.name(what)?;
        self.note_use(word);
        let template = self.template_list()?;
        if self.is_forbidden.get(&word.name) == Some(&true) {
            return Ok(self.add(ExpressionKind::Error, word.span));
        }
        Ok(self.add(
            ExpressionKind::Name(word, template),
            self.span_from(word.span),
        ))
    }

    pub(super) fn template_list(&mut self) -> Parsed<Vec<Node>> {
        if self.peek().kind != Kind::TemplateStart {
            return Ok(Vec::new());
        }
        self.take();
        if self.peek().kind == Kind::TemplateEnd {
            return self.fail(self.expected("a template argument"));
        }
        self.list(">", Self::expression)
    }
}
