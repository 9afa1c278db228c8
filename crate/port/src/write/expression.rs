//! Expressions, with only the parentheses that they need, and broken into lines where the source is.

use super::Writer;
use super::page::{end_of, start_of};
use crate::Language::{Glsl, Hlsl, Msl, Sksl, Wgsl};
use crate::program::{Expression, Form, Kind, Piece, Spelled};
use shaderscope_ir::{Scalar, Span};
use shaderscope_preprocess::{Symbol, Token, precedence};
use shaderscope_tree::BinaryOperator::{
    self, BitAnd, BitOr, BitXor, Equal, Greater, GreaterEqual, Less, LessEqual, LogicalAnd,
    LogicalOr, LogicalXor, NotEqual, ShiftLeft, ShiftRight,
};
use shaderscope_tree::{Direction, UnaryOperator, VariableId};

/// How tightly an expression binds. The binary operators come between `CHOICE` and `UNARY`.
pub const ANY: u8 = 0;
const CHOICE: u8 = 1;
const UNARY: u8 = 20;
const POSTFIX: u8 = 21;

/// What stands between the operands of a call or of `?:`, and after the last.
const PUNCTUATION: [Symbol; 6] = [
    Symbol::Comma,
    Symbol::Question,
    Symbol::Colon,
    Symbol::OpenParen,
    Symbol::CloseParen,
    Symbol::Semicolon,
];

fn level_of(operator: BinaryOperator) -> u8 {
    CHOICE + precedence(operator)
}

/// Whether text has a binary operator outside all brackets.
pub fn has_operator(text: &str) -> bool {
    let mut depth = 0;
    text.trim().chars().any(|character| {
        depth += i32::from("([".contains(character)) - i32::from(")]".contains(character));
        depth == 0 && " +-*/%?&|".contains(character)
    })
}

fn level_of_spelled(spelled: &Spelled) -> u8 {
    let piece = |piece: &Piece| {
        if let Piece::Text(text) = piece {
            text.clone()
        } else {
            "x".into()
        }
    };
    let text: String = spelled.pieces.iter().map(piece).collect();
    match text.starts_with('(') {
        _ if has_operator(&text) => CHOICE,
        true => UNARY,
        false => POSTFIX,
    }
}

/// Whether the two operators are hard to tell apart without parentheses. WGSL demands them.
fn is_unclear(outer: BinaryOperator, inner: BinaryOperator) -> bool {
    let compares = |operator| {
        matches!(
            operator,
            Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual
        )
    };
    match outer {
        ShiftLeft | ShiftRight => true,
        BitAnd | BitOr | BitXor => inner != outer,
        LogicalAnd | LogicalOr | LogicalXor => {
            inner != outer && precedence(inner) <= precedence(BitAnd)
        }
        _ => compares(outer) && (compares(inner) || matches!(inner, ShiftLeft | ShiftRight)),
    }
}

impl Writer<'_> {
    /// Whether WGSL has the variable as a pointer.
    fn is_pointer(&self, id: VariableId) -> bool {
        self.to == Wgsl && self.program.variables[id].direction() != Direction::In
    }

    fn is_step(&self, assignment: &Expression) -> bool {
        matches!(
            assignment.kind,
            Kind::Assign(_, Form::Prefix | Form::Postfix)
        ) && match self.to {
            Wgsl => assignment.ty.is_integer_scalar(),
            Glsl | Sksl => true,
            Hlsl | Msl => assignment.is_scalar(),
        }
    }

    fn level(&self, expression: &Expression) -> u8 {
        match &expression.kind {
            Kind::Number(_) if expression.is_always(f64::is_sign_negative) => UNARY,
            Kind::Variable(id) if self.is_pointer(*id) => UNARY,
            Kind::Construct if self.to == Hlsl && expression.is_splat() => UNARY,
            Kind::Unary(_) => UNARY,
            Kind::Binary(operator) => level_of(*operator),
            Kind::Assign(..) if self.is_step(expression) => UNARY,
            Kind::Assign(..) => ANY,
            Kind::Conditional => CHOICE,
            Kind::Spelled(spelled) => level_of_spelled(spelled),
            _ => POSTFIX,
        }
    }

    /// Writes an expression, in parentheses unless it binds at least as tightly as `level`.
    pub(super) fn operand(&mut self, expression: &Expression, level: u8) {
        if self.level(expression) >= level {
            return self.expression(expression);
        }
        self.page.push("(");
        self.expression(expression);
        self.page.push(")");
    }

    /// A value that is assigned or returned. HLSL spreads a scalar there by itself.
    pub(super) fn assigned_value(&mut self, value: &Expression) {
        match &value.operands[..] {
            [scalar] if self.to == Hlsl && value.is_splat() => self.expression(scalar),
            _ => self.expression(value),
        }
    }

    pub(super) fn expression(&mut self, expression: &Expression) {
        let operands = &expression.operands;
        match &expression.kind {
            Kind::Number(digits) => self.number(expression, digits.as_deref(), false),
            Kind::Variable(id) => {
                let variable = &self.program.variables[*id];
                if self.is_pointer(*id) {
                    self.page.push("*");
                } else if let Some(block) =
                    variable.block.filter(|_| self.to.rules().names_its_blocks)
                {
                    self.page
                        .push(&format!("{}.", self.program.variables[block].name));
                }
                self.page.push(&variable.name);
            }
            Kind::Construct => self.construct(expression),
            Kind::Unary(operator) => {
                self.page.push(match operator {
                    UnaryOperator::Plus => "",
                    UnaryOperator::Negate => "-",
                    UnaryOperator::Not => "!",
                    UnaryOperator::Complement => "~",
                });
                // Two signs in a row would be one token.
                self.operand(
                    &operands[0],
                    if *operator == UnaryOperator::Negate {
                        POSTFIX
                    } else {
                        UNARY
                    },
                );
            }
            Kind::Binary(operator) => {
                self.side(*operator, &operands[0], level_of(*operator));
                self.between(&operands[0], &operands[1], operator.text());
                self.side(*operator, &operands[1], level_of(*operator) + 1);
            }
            Kind::Assign(operator, form) => {
                self.assignment(expression, operator.map_or("", BinaryOperator::text), *form)
            }
            Kind::Conditional
                if operands[1].span < operands[0].span && self.has_comments(expression) =>
            {
                let mut previous = Span::NOWHERE;
                for (sign, operand) in ["", "? ", ": "].into_iter().zip(operands) {
                    if !self.break_at_comments(previous, operand.span) && !sign.is_empty() {
                        self.page.push(" ");
                    }
                    self.page.push(sign);
                    self.operand(operand, CHOICE + 1);
                    previous = operand.span;
                }
            }
            Kind::Conditional => {
                self.operand(&operands[0], CHOICE + 1);
                self.between(&operands[0], &operands[1], "?");
                self.operand(&operands[1], CHOICE + 1);
                self.between(&operands[1], &operands[2], ":");
                self.operand(&operands[2], CHOICE);
            }
            Kind::Index => {
                self.operand(&operands[0], POSTFIX);
                self.page.push("[");
                self.expression(&operands[1]);
                self.page.push("]");
            }
            Kind::Member(position) => {
                self.operand(&operands[0], POSTFIX);
                self.page.push(&format!(
                    ".{}",
                    self.program.fields(operands[0].ty)[*position as usize].name
                ));
            }
            Kind::Swizzle(lanes, is_color) => {
                self.operand(&operands[0], POSTFIX);
                let letters = if *is_color {
                    ['r', 'g', 'b', 'a']
                } else {
                    ['x', 'y', 'z', 'w']
                };
                let chosen: String = lanes
                    .iter()
                    .map(|&lane| letters[usize::from(lane)])
                    .collect();
                self.page.push(&format!(".{chosen}"));
            }
            Kind::Call(callee) => {
                self.page.push(&self.program.functions[*callee].name);
                self.list(expression, ["(", ")"], |writer, position, argument| {
                    writer.argument(expression, position, argument)
                });
            }
            Kind::Spelled(spelled) => self.spelled(spelled, expression),
            Kind::Zero | Kind::Declare(_) | Kind::Length | Kind::BuiltIn(_) | Kind::Texture(..) => {
                unreachable!("the passes spell these out")
            }
        }
    }

    fn side(&mut self, outer: BinaryOperator, side: &Expression, level: u8) {
        let is_bracketed = || {
            let before = self
                .text
                .token_before(side.span)
                .is_some_and(|token| token.is(Symbol::OpenParen));
            let after = self
                .text
                .tokens_from(end_of(side.span))
                .first()
                .is_some_and(|token| token.is(Symbol::CloseParen));
            (before && after)
                || self
                    .text
                    .tokens_from(side.span)
                    .first()
                    .is_none_or(|token| token.span.start != side.span.start)
                || side.span == side.operands[0].span
        };
        let needs_help = matches!(side.kind, Kind::Binary(inner) if is_unclear(outer, inner) && (self.to == Wgsl || is_bracketed()));
        self.operand(side, if needs_help { UNARY } else { level });
    }

    /// Starts a new line, if the source has one between two places.
    fn break_between(&mut self, earlier: Span, later: Span) -> bool {
        let rest = self.page.current_span();
        if !self.page.is_on_later_line(earlier, later)
            || (rest.file.is_some() && (rest.file != later.file || later.start < rest.start))
        {
            return false;
        }
        self.page.end_line_at(earlier);
        self.page.depth += 1;
        self.page.comments_before(later);
        self.page.line(
            later.to(if rest.file.is_some() {
                end_of(rest)
            } else {
                later
            }),
            "",
        );
        self.page.depth -= 1;
        true
    }

    fn has_comments(&self, expression: &Expression) -> bool {
        expression.span.file.is_some() && self.page.has_comments_in(expression.span)
    }

    /// Between operands that have changed places, writes the comments that follow the one in the
    /// source and those that lead to the other. After any, it starts a new line.
    fn break_at_comments(&mut self, previous: Span, next: Span) -> bool {
        let rest = self.page.current_span();
        self.page.depth += 1;
        let mut is_broken = false;
        if previous.file.is_some() {
            let end = self.end_of_trailing_comments(previous);
            is_broken |= self.page.move_comments(end_of(previous).to(end), true);
        }
        let mut before = self.text.token_before(next);
        let is_punctuation = |token: &&Token| PUNCTUATION.iter().any(|&each| token.is(each));
        while let Some(token) = before.filter(is_punctuation) {
            before = self.text.token_before(token.span);
        }
        if let Some(before) = before.filter(|_| next.file.is_some()) {
            let start = self
                .end_of_trailing_comments(before.span)
                .min(start_of(next));
            is_broken |= self.page.move_comments(start.to(start_of(next)), false);
        }
        if is_broken {
            self.page.line(rest, "");
        }
        self.page.depth -= 1;
        is_broken
    }

    /// A comment follows an operand up to the next comma, or to the end of a line with no more code.
    fn end_of_trailing_comments(&self, operand: Span) -> Span {
        let line_end = self.page.end_of_line(end_of(operand));
        let tokens = self.text.tokens_from(end_of(operand));
        let mut on_line = tokens.iter().take_while(|token| token.span < line_end);
        if on_line.all(|token| PUNCTUATION.iter().any(|&each| token.is(each))) {
            line_end
        } else {
            start_of(tokens[0].span)
        }
    }

    fn between(&mut self, left: &Expression, right: &Expression, operator: &str) {
        if !self.break_between(left.span, right.span) {
            self.page.push(" ");
        }
        self.page.push(&format!("{operator} "));
    }

    /// The operands of an expression, with commas between them.
    fn list(
        &mut self,
        whole: &Expression,
        brackets: [&str; 2],
        mut write: impl FnMut(&mut Self, usize, &Expression),
    ) {
        self.page.push(brackets[0]);
        let mut previous = start_of(whole.span);
        let mut is_open = false;
        for (position, operand) in whole.operands.iter().enumerate() {
            self.page.push(if position > 0 { "," } else { "" });
            let is_broken = self.break_between(previous, operand.span);
            self.page
                .push(if position > 0 && !is_broken { " " } else { "" });
            is_open |= is_broken && position == 0;
            self.page.depth += usize::from(is_open);
            write(self, position, operand);
            self.page.depth -= usize::from(is_open);
            previous = operand.span;
        }
        if is_open && self.page.is_on_later_line(previous, end_of(whole.span)) {
            let rest = self.page.current_span();
            self.page.end_line_at(previous);
            self.page.depth += 1;
            self.page.comments_before(end_of(whole.span));
            self.page.depth -= 1;
            self.page.line(end_of(whole.span).to(end_of(rest)), "");
        }
        self.page.push(brackets[1]);
    }

    /// WGSL would read `f(a < b, c > d)` as a template.
    fn listed(&mut self, operand: &Expression, is_last: bool) {
        let has_open_less = |operand: &Expression| {
            let mut last = operand;
            while matches!(last.kind, Kind::Binary(LogicalAnd | LogicalOr)) {
                last = &last.operands[1];
            }
            last.kind == Kind::Binary(Less)
        };
        self.operand(
            operand,
            if self.to == Wgsl && !is_last && has_open_less(operand) {
                UNARY
            } else {
                ANY
            },
        );
    }

    fn argument(&mut self, call: &Expression, position: usize, argument: &Expression) {
        match argument.variable() {
            Some(id)
                if self.to == Wgsl && self.program.direction(call, position) != Direction::In =>
            {
                let sign = if self.is_pointer(id) { "" } else { "&" };
                self.page
                    .push(&format!("{sign}{}", self.program.variables[id].name));
            }
            _ => self.listed(argument, position + 1 == call.operands.len()),
        }
    }

    fn assignment(&mut self, assignment: &Expression, operator: &str, form: Form) {
        let [target, value] = [&assignment.operands[0], &assignment.operands[1]];
        if !self.is_step(assignment) {
            self.operand(target, UNARY);
            self.page.push(&format!(" {operator}="));
            self.after_equals(target.span, value);
        } else if form == Form::Prefix && self.to != Wgsl {
            self.page.push(&operator.repeat(2));
            self.operand(target, POSTFIX);
        } else {
            self.operand(target, POSTFIX);
            self.page.push(&operator.repeat(2));
        }
    }

    pub(super) fn after_equals(&mut self, target: Span, value: &Expression) {
        if !self.break_between(target, value.span) {
            self.page.push(" ");
        }
        self.assigned_value(value);
    }

    fn construct(&mut self, construct: &Expression) {
        let name = self.program.type_name(construct.ty);
        if self.to == Hlsl && construct.is_splat() {
            self.page.push(&format!("({name})"));
            return self.operand(&construct.operands[0], POSTFIX);
        }
        let is_shaped = construct.shape().is_some();
        let (name, brackets) = match self.to {
            Wgsl if construct.ty.is_array() => ("array", ["(", ")"]),
            Hlsl if !is_shaped => ("", ["{", "}"]),
            Msl if !is_shaped => (&*name, ["{", "}"]),
            _ => (&*name, ["(", ")"]),
        };
        self.page.push(name);
        // A constructor of GLSL or HLSL converts its parts.
        let converts = is_shaped && matches!(self.to, Glsl | Hlsl | Sksl);
        self.list(construct, brackets, |writer, position, part| {
            match (&part.kind, &part.operands[..]) {
                (Kind::Number(digits), _) => {
                    writer.number(part, digits.as_deref(), is_shaped && construct.is_float())
                }
                (
                    Kind::Unary(UnaryOperator::Negate),
                    [
                        number @ Expression {
                            kind: Kind::Number(digits),
                            ..
                        },
                    ],
                ) if number.is_always(|value| value > 0.0) => {
                    writer.page.push("-");
                    writer.number(number, digits.as_deref(), construct.is_float());
                }
                (Kind::Construct, [inner])
                    if converts
                        && part.is_implicit
                        && inner.lanes() == part.lanes()
                        && !inner.is_matrix()
                        && !construct.is_scalar() =>
                {
                    writer.expression(inner)
                }
                _ => writer.listed(part, position + 1 == construct.operands.len()),
            }
        });
    }

    fn spelled(&mut self, spelled: &Spelled, whole: &Expression) {
        let text = |position: Option<usize>| match position
            .and_then(|position| spelled.pieces.get(position))
        {
            Some(Piece::Text(text)) => text.as_str(),
            _ => "",
        };
        let span_of = |piece: &Piece| match *piece {
            Piece::Operand(operand) => Some(whole.operands[operand].span),
            _ => None,
        };
        let spans = spelled.pieces.iter().filter_map(span_of);
        let moves_comments =
            !spans.filter(|span| span.file.is_some()).is_sorted() && self.has_comments(whole);
        let mut previous = if moves_comments {
            Span::NOWHERE
        } else {
            start_of(whole.span)
        };
        for (position, piece) in spelled.pieces.iter().enumerate() {
            let operand = match piece {
                Piece::Operand(operand) => &whole.operands[*operand],
                Piece::Text(text) => {
                    self.page.push(text);
                    continue;
                }
                Piece::Type(ty) => {
                    self.page.push(&self.program.type_name(*ty));
                    continue;
                }
            };
            let (before, after) = (text(position.checked_sub(1)), text(Some(position + 1)));
            if before.trim_end().ends_with(['(', ',', '[', '='])
                && (after.is_empty() || after.starts_with([')', ',', ']']))
            {
                if moves_comments {
                    self.break_at_comments(previous, operand.span);
                } else if spelled.keeps_order() {
                    self.break_between(previous, operand.span);
                }
                self.listed(operand, !after.starts_with(','));
                previous = operand.span;
            } else {
                self.operand(
                    operand,
                    if after.starts_with(['.', '[']) {
                        POSTFIX
                    } else {
                        UNARY
                    },
                );
            }
        }
    }

    /// In a constructor a float `may_be_whole`, as the author wrote it.
    fn number(&mut self, number: &Expression, digits: Option<&str>, may_be_whole: bool) {
        let value = number.numbers().unwrap_or_default()[0];
        let magnitude = value.abs();
        let sign = if value.is_sign_negative() { "-" } else { "" };
        let whole = digits.map_or(magnitude.to_string(), String::from);
        let text = match number.scalar().unwrap_or(Scalar::Float) {
            Scalar::Bool => (value != 0.0).to_string(),
            Scalar::Int if value == f64::from(i32::MIN) && self.to != Wgsl => {
                "(-2147483647 - 1)".into()
            }
            Scalar::Int => format!("{sign}{whole}"),
            Scalar::Uint => format!("{whole}u"),
            scalar => {
                // The shortest digits of the largest float stand for a little more than it.
                let is_largest = magnitude as f32 == f32::MAX;
                let suffix = if scalar == Scalar::Half { "h" } else { "" };
                // Slang takes `010.0` for octal.
                let is_octal = |digits: &str| {
                    self.to == Hlsl && matches!(digits.as_bytes(), [b'0', b'0'..=b'9', ..])
                };
                let is_decimal = |digits: &&str| !digits.starts_with("0x") && !is_octal(digits);
                let real = match digits.filter(is_decimal) {
                    _ if is_largest => format!("{magnitude:?}"),
                    Some(digits) if digits.contains(['.', 'e', 'E']) => digits.into(),
                    Some(digits)
                        if may_be_whole
                            && suffix.is_empty()
                            && magnitude < 1e9
                            && sign.is_empty() =>
                    {
                        digits.into()
                    }
                    Some(digits) => format!("{digits}.0"),
                    // A whole number keeps all its digits, as WGSL and HLSL read them in 64 bits.
                    None if magnitude.fract() == 0.0 && magnitude < 1e10 => {
                        format!("{magnitude:?}")
                    }
                    None => format!("{:?}", magnitude as f32),
                };
                format!("{sign}{real}{suffix}")
            }
        };
        self.page.push(&text);
    }
}
