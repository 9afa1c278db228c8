//! Makes control flow pass WGSL's behaviour analysis, which goes by the syntax alone.
//!
//! SPIR-V cannot say these things, so they are added after naga has read it:
//!
//! - WGSL's `discard` does not leave the function, so a `return` follows it.
//! - A loop must have a way out, so an endless one gets `if false { break; }`.
//! - A function with a result must end in `return`, even where SPIR-V says that the end is unreachable.

use super::Refusal;
use naga::{Arena, BinaryOperator, Block, Expression, Function, Handle, Literal, Span, Statement, Type};

/// Chromium's limit. A statement and the block inside it each count, and so does a `case`.
const STATEMENT_DEPTH: usize = 127;

/// The ways in which a statement can end.
#[derive(Clone, Copy, Default)]
struct Behaviour {
    goes_on: bool,
    breaks: bool,
    returns: bool,
}

const GOES_ON: Behaviour = Behaviour { goes_on: true, breaks: false, returns: false };

impl Behaviour {
    fn or(self, other: Self) -> Self {
        Self {
            goes_on: self.goes_on || other.goes_on,
            breaks: self.breaks || other.breaks,
            returns: self.returns || other.returns,
        }
    }
}

pub fn complete(function: &mut Function) -> Result<(), Refusal> {
    let result = function.result.as_ref().map(|result| result.ty);
    let mut completer = Completer { expressions: &mut function.expressions, result, place: Span::UNDEFINED };
    if completer.block(&mut function.body, 1)?.goes_on && result.is_some() {
        function.body.push(completer.return_zero(), Span::UNDEFINED);
    }
    Ok(())
}

/// WGSL's `&&` and `||` are branches, which SPIR-V's operations are not. A few dozen of them can keep a driver
/// compiling for minutes, so they are written as `&` and `|`.
pub fn avoid_short_circuits(function: &mut Function) {
    for (_, expression) in function.expressions.iter_mut() {
        match expression {
            Expression::Binary { op: op @ BinaryOperator::LogicalAnd, .. } => *op = BinaryOperator::And,
            Expression::Binary { op: op @ BinaryOperator::LogicalOr, .. } => *op = BinaryOperator::InclusiveOr,
            _ => {}
        }
    }
}

struct Completer<'a> {
    expressions: &'a mut Arena<Expression>,
    result: Option<Handle<Type>>,
    /// The latest condition on the way in, since naga gives the constructs themselves no span.
    place: Span,
}

impl Completer<'_> {
    fn return_zero(&mut self) -> Statement {
        let value = self.result.map(|ty| self.expressions.append(Expression::ZeroValue(ty), Span::UNDEFINED));
        Statement::Return { value }
    }

    fn block(&mut self, block: &mut Block, depth: usize) -> Result<Behaviour, Refusal> {
        if depth + usize::from(!block.is_empty()) > STATEMENT_DEPTH {
            let message =
                format!("statements nest too deeply here for WebGPU, whose limit is {STATEMENT_DEPTH} levels");
            return Err(Refusal { span: self.place, message: format!("{message} (an `if` or a loop takes two)") });
        }
        if let Some(discard) = block.iter().position(|statement| matches!(statement, Statement::Kill)) {
            block.cull(discard + 1..);
            block.push(self.return_zero(), Span::UNDEFINED);
        }
        let mut behaviour = GOES_ON;
        for index in 0..block.len() {
            behaviour = Behaviour { goes_on: false, ..behaviour }.or(self.statement(&mut block[index], depth + 1)?);
            if !behaviour.goes_on {
                block.cull(index + 1..);
                break;
            }
        }
        Ok(behaviour)
    }

    fn statement(&mut self, statement: &mut Statement, depth: usize) -> Result<Behaviour, Refusal> {
        Ok(match statement {
            Statement::Block(block) => self.block(block, depth)?,
            Statement::If { condition, accept, reject } => {
                self.place = Some(self.expressions.get_span(*condition)).filter(Span::is_defined).unwrap_or(self.place);
                self.block(accept, depth + 1)?.or(self.block(reject, depth + 1)?)
            }
            Statement::Switch { cases, .. } => {
                let mut inside = Behaviour::default();
                for case in cases.iter_mut().filter(|case| !case.fall_through) {
                    inside = inside.or(self.block(&mut case.body, depth + 2)?);
                }
                Behaviour { goes_on: inside.goes_on || inside.breaks, breaks: false, ..inside }
            }
            Statement::Loop { body, continuing, break_if } => {
                let mut inside = self.block(body, depth + 1)?;
                self.block(continuing, depth + 2)?;
                if break_if.is_none() {
                    end_plainly(body, continuing);
                }
                if !inside.breaks && !inside.returns && break_if.is_none() {
                    let condition = self.expressions.append(Expression::Literal(Literal::Bool(false)), Span::UNDEFINED);
                    let accept = Block::from_vec(vec![Statement::Break]);
                    body.splice(0..0, Block::from_vec(vec![Statement::If { condition, accept, reject: Block::new() }]));
                    inside.breaks = true;
                }
                Behaviour { goes_on: inside.breaks || break_if.is_some(), breaks: false, ..inside }
            }
            Statement::Break => Behaviour { breaks: true, ..Behaviour::default() },
            Statement::Continue => Behaviour::default(),
            Statement::Return { .. } => Behaviour { returns: true, ..Behaviour::default() },
            _ => GOES_ON,
        })
    }
}

/// naga ends each loop's body in `continue`. Where that is the only one, the step can simply come last.
fn end_plainly(body: &mut Block, continuing: &mut Block) {
    if matches!(body.last(), Some(Statement::Continue)) {
        body.cull(body.len() - 1..);
        if !continues(body) {
            body.append(continuing);
        }
    }
}

fn continues(block: &Block) -> bool {
    block.iter().any(|statement| match statement {
        Statement::Continue => true,
        Statement::Block(inner) => continues(inner),
        Statement::If { accept, reject, .. } => continues(accept) || continues(reject),
        Statement::Switch { cases, .. } => cases.iter().any(|case| continues(&case.body)),
        _ => false,
    })
}
