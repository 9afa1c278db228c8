//! Makes control flow pass the checks that WGSL and HLSL make by the syntax alone.
//!
//! In SPIR-V nothing can follow `OpKill`, and every block must end in a jump. So after naga has read it:
//!
//! - A `return` follows each `discard`, which in those languages does not leave the function.
//! - Statements that cannot be reached go, and so does the `continue` at the very end of a loop.

use naga::{Arena, Block, Expression, Function, Handle, Span, Statement, Type};

/// The ways in which a statement can end, as in WGSL's behaviour analysis.
#[derive(Clone, Copy, Default)]
struct Behaviour {
    goes_on: bool,
    breaks: bool,
}

const GOES_ON: Behaviour = Behaviour {
    goes_on: true,
    breaks: false,
};

impl Behaviour {
    fn or(self, other: Self) -> Self {
        Self {
            goes_on: self.goes_on || other.goes_on,
            breaks: self.breaks || other.breaks,
        }
    }
}

pub fn complete(function: &mut Function) {
    let result = function.result.as_ref().map(|result| result.ty);
    Completer {
        expressions: &mut function.expressions,
        result,
    }
    .block(&mut function.body);
}

struct Completer<'a> {
    expressions: &'a mut Arena<Expression>,
    result: Option<Handle<Type>>,
}

impl Completer<'_> {
    fn block(&mut self, block: &mut Block) -> Behaviour {
        if let Some(discard) = block
            .iter()
            .position(|statement| matches!(statement, Statement::Kill))
        {
            let value = self.result.map(|ty| {
                self.expressions
                    .append(Expression::ZeroValue(ty), Span::UNDEFINED)
            });
            block.cull(discard + 1..);
            block.push(Statement::Return { value }, Span::UNDEFINED);
        }
        let mut breaks = false;
        for index in 0..block.len() {
            let behaviour = self.statement(&mut block[index]);
            breaks |= behaviour.breaks;
            if !behaviour.goes_on {
                block.cull(index + 1..);
                return Behaviour {
                    goes_on: false,
                    breaks,
                };
            }
        }
        Behaviour {
            goes_on: true,
            breaks,
        }
    }

    fn statement(&mut self, statement: &mut Statement) -> Behaviour {
        match statement {
            Statement::Block(block) => self.block(block),
            Statement::If { accept, reject, .. } => self.block(accept).or(self.block(reject)),
            Statement::Switch { cases, .. } => {
                let mut inside = Behaviour::default();
                for case in cases.iter_mut().filter(|case| !case.fall_through) {
                    inside = inside.or(self.block(&mut case.body));
                }
                Behaviour {
                    goes_on: inside.goes_on || inside.breaks,
                    breaks: false,
                }
            }
            Statement::Loop { body, break_if, .. } => {
                let inside = self.block(body);
                if matches!(body.last(), Some(Statement::Continue)) {
                    body.cull(body.len() - 1..);
                }
                Behaviour {
                    goes_on: inside.breaks || break_if.is_some(),
                    breaks: false,
                }
            }
            Statement::Break => Behaviour {
                goes_on: false,
                breaks: true,
            },
            Statement::Continue | Statement::Return { .. } => Behaviour::default(),
            _ => GOES_ON,
        }
    }
}

/// WGSL needs no `return` after a loop that has no `break`. naga's reader, and so Firefox, wants one.
pub fn return_after_last_loop(function: &mut Function) {
    if let Some(result) = &function.result
        && ends_in_loop(&function.body)
    {
        let zero = Expression::ZeroValue(result.ty);
        let value = Some(function.expressions.append(zero, Span::UNDEFINED));
        function
            .body
            .push(Statement::Return { value }, Span::UNDEFINED);
    }
}

fn ends_in_loop(block: &Block) -> bool {
    match block.last() {
        Some(Statement::Loop { .. }) => true,
        Some(Statement::Block(inner)) => ends_in_loop(inner),
        Some(Statement::If { accept, reject, .. }) => ends_in_loop(accept) || ends_in_loop(reject),
        Some(Statement::Switch { cases, .. }) => cases.iter().any(|case| ends_in_loop(&case.body)),
        _ => false,
    }
}

/// Where a loop has no `continue`, puts its step at the end of its body. naga's GLSL, HLSL and MSL would otherwise
/// put it at the start, behind a flag for the first turn.
#[cfg(feature = "all-languages")]
pub fn put_steps_last(block: &mut Block) {
    for statement in block.iter_mut() {
        if let Statement::Loop {
            body,
            continuing,
            break_if: None,
        } = statement
            && !continues(body)
        {
            body.append(continuing);
        }
        for inner in super::inner_blocks(statement) {
            put_steps_last(inner);
        }
    }
}

#[cfg(feature = "all-languages")]
fn continues(block: &Block) -> bool {
    block.iter().any(|statement| match statement {
        Statement::Continue => true,
        Statement::Block(inner) => continues(inner),
        Statement::If { accept, reject, .. } => continues(accept) || continues(reject),
        Statement::Switch { cases, .. } => cases.iter().any(|case| continues(&case.body)),
        _ => false,
    })
}
