//! Keeps the derivatives of a picture whose rows are counted from the other end.
//!
//! ```text
//! dFdy(x)      =>    -dpdy(x)
//! fwidth(x)    =>    fwidthAsInGl(x)
//! ```
//!
//! Most GPUs take `dFdx` along the first row of each 2×2 pixels. That is the lower row in GL, and
//! the upper one elsewhere, so a helper takes it along the lower. A value that is linear in the
//! pixel's position has the same slope in both rows, and needs none.

use crate::program::{Expression, Kind, Program, StatementKind, each_statement};
use crate::{Language, Options, library};
use rustc_hash::FxHashMap;
use shaderscope_tree::BinaryOperator::{Add, Divide, Multiply, Subtract};
use shaderscope_tree::{BinaryOperator, Direction, Storage, UnaryOperator, VariableId};

pub fn run(program: &mut Program, options: &Options) {
    let mut has_derivatives = false;
    program.each_expression(&mut |part| {
        has_derivatives |=
            matches!(part.kind, Kind::BuiltIn(row) if row.effect == library::Effect::Derivative);
    });
    if !has_derivatives || program.origin == program.to.rules().origin {
        return;
    }
    // The helpers need fine derivatives. ES 3.00 and Metal cannot ask for those, and the host of a
    // plain function may not have them.
    let can_choose_row =
        matches!(program.to, Language::Wgsl | Language::Hlsl) && options.function.is_none();
    let degrees = Degrees::find(program);
    program.rewrite(|_, part| {
        let Kind::BuiltIn(row) = part.kind else {
            return;
        };
        let helper = match row.name() {
            "dFdy" | "dFdyFine" | "dFdyCoarse" => {
                *part = part.take().unary(UnaryOperator::Negate);
                return;
            }
            "dFdx" => "dFdxAsInGl",
            "fwidth" => "fwidthAsInGl",
            "dFdxCoarse" => "dFdxCoarseAsInGl",
            "fwidthCoarse" => "fwidthCoarseAsInGl",
            _ => return,
        };
        if can_choose_row && degrees.of(&part.operands[0]) == Degree::Higher {
            let call = library::call(helper, std::mem::take(&mut part.operands), part.ty);
            part.replace(call);
        }
    });
}

/// How a value depends on the pixel's position.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Degree {
    #[default]
    Constant,
    Linear,
    Higher,
}

/// For each variable, the highest degree of all that is stored in it. Branches are not looked at:
/// one bends a value only at its edge, where no row is better than the other.
#[derive(Default)]
struct Degrees {
    variables: FxHashMap<VariableId, Degree>,
    has_risen: bool,
}

impl Degrees {
    fn find(program: &Program) -> Self {
        let mut degrees = Self::default();
        for (id, variable) in program.variables.iter() {
            if variable.storage == Storage::Input {
                degrees.raise(id, Degree::Linear);
            }
        }
        for entry in program.entry_ids() {
            for &id in &program.functions[entry].parameters {
                degrees.raise(id, Degree::Linear);
            }
        }
        let functions = program.callees_first(&program.function_ids());
        while std::mem::take(&mut degrees.has_risen) {
            for id in program.global_ids() {
                if let Some(value) = &program.variables[id].initializer {
                    degrees.raise(id, degrees.of(value));
                }
            }
            for &id in functions.iter().rev() {
                each_statement(&program.functions[id].body.statements, &mut |statement| {
                    for root in statement.expressions() {
                        root.walk(&mut |part| degrees.add_stores(program, part));
                    }
                    if let StatementKind::Declare(local, Some(value)) = &statement.kind {
                        degrees.raise(*local, degrees.of(value));
                    }
                });
            }
        }
        degrees
    }

    fn raise(&mut self, id: VariableId, degree: Degree) {
        let known = self.variables.entry(id).or_default();
        if degree > *known {
            *known = degree;
            self.has_risen = true;
        }
    }

    fn add_stores(&mut self, program: &Program, part: &Expression) {
        let stored = match (&part.kind, &part.operands[..]) {
            (Kind::Declare(id), [value]) => return self.raise(*id, self.of(value)),
            (Kind::Assign(..), _) => self.of(part),
            _ => Degree::Higher,
        };
        for id in program.written_by(part) {
            self.raise(id, stored);
        }
        if let Kind::Call(callee) = part.kind {
            let parameters = &program.functions[callee].parameters;
            for (&id, argument) in parameters.iter().zip(&part.operands) {
                if program.variables[id].direction() != Direction::Out {
                    self.raise(id, self.of(argument));
                }
            }
        }
    }

    fn of(&self, expression: &Expression) -> Degree {
        let operands = expression.operands.iter().map(|each| self.of(each));
        let operands: Vec<Degree> = operands.collect();
        let highest = operands.iter().copied().max().unwrap_or_default();
        match expression.kind {
            Kind::Variable(id) => self.variables.get(&id).copied().unwrap_or_default(),
            // It may read the position from a global.
            Kind::Call(_) => Degree::Higher,
            _ if highest == Degree::Constant => highest,
            _ if !expression.is_float() => Degree::Higher,
            Kind::Binary(operator) | Kind::Assign(Some(operator), _) => {
                combined(operator, operands[0], operands[1])
            }
            Kind::Assign(None, _)
            | Kind::Construct
            | Kind::Member(_)
            | Kind::Swizzle(..)
            | Kind::Unary(_) => highest,
            _ => Degree::Higher,
        }
    }
}

fn combined(operator: BinaryOperator, left: Degree, right: Degree) -> Degree {
    match (operator, left, right) {
        (Add | Subtract, ..) => left.max(right),
        (Multiply, Degree::Constant, _) => right,
        (Multiply | Divide, _, Degree::Constant) => left,
        _ => Degree::Higher,
    }
}
