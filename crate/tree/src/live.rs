//! Feeds one number of the source from a uniform, so that the page can change it without a new
//! pipeline.
//!
//! ```text
//! const float SIZE = 0.5;           uniform float live0;
//! … p / (2.0 * SIZE)          =>    float SIZE = live0;  … p / (2.0 * SIZE)
//! … p * cos(SIZE)                   uniform float live1;  … p * live1
//! ```
//!
//! The tree was checked with the number as a constant, and so was all that folded from it. This
//! undoes the folding of operators, which a GPU computes as the folder does. It would not compute
//! `cos` or a 64-bit literal so, and each such result gets a uniform of its own, with the folded value.
//!
//! The checker may also have used the number up, as an array's length or a `case` label. It then
//! left an expression that nothing in the tree refers to, and such a number cannot be fed.

use crate::attributes::Attributes;
use crate::operator::UnaryOperator;
use crate::tree::{
    Block, ExpressionId, ExpressionKind, ScopeId, Statement, StatementKind, Storage, Tree,
    Variable, VariableId,
};
use crate::types::Type;
use shaderscope_ir::{Id, Scalar, Shape, SideTable, Span};

/// More than a small uniform buffer has room for.
const MOST_UNIFORMS: usize = 64;

/// What took the number's place.
#[derive(Default)]
pub struct Fed {
    pub uniforms: Vec<Uniform>,
    /// Whether the number is in a loop's start, test or step.
    pub steers_loop: bool,
}

pub struct Uniform {
    variable: VariableId,
    pub values: Vec<f64>,
    /// 1 or -1 where it holds the number times that, and 0 where only the folder can work it out.
    pub sign: i8,
}

#[derive(Clone, Copy, Default)]
struct Fact {
    /// The number is in the expression, or in a constant that the expression names.
    has_number: bool,
    /// As [`Uniform::sign`].
    sign: i8,
    /// The expression stands where a value that is not constant could.
    may_vary: bool,
}

struct Survey<'a> {
    tree: &'a Tree,
    facts: SideTable<ExpressionId, Fact>,
    steers_loop: bool,
}

/// Replaces [`Tree::live_literals`] with uniforms named `prefix` and then their positions. Gives
/// `None` where the number must be constant, and then the tree is of no more use.
pub fn feed(tree: &mut Tree, prefix: &str) -> Option<Fed> {
    let Survey {
        facts, steers_loop, ..
    } = Survey::of(tree);
    let mut fed = Fed {
        uniforms: Vec::new(),
        steers_loop,
    };
    // The globals that now get their values as the shader starts, each after those that it names.
    let mut computed = Vec::new();
    for id in tree.expressions.ids() {
        let expression = &tree[id];
        let fact = facts[id];
        if !fact.has_number || expression.constant.is_none() {
            continue;
        }
        // Only `length()` leaves an array behind, and that does not depend on its elements.
        if !fact.may_vary && (!expression.ty.is_array() || is_wide(tree, id)) {
            return None;
        }
        if is_wide(tree, id) {
            continue;
        }
        let is_wide_part = |part: ExpressionId| facts[part].has_number && is_wide(tree, part);
        match expression.kind {
            ExpressionKind::Variable(variable)
                if tree[variable].storage == Storage::Private && !computed.contains(&variable) =>
            {
                computed.push(variable);
            }
            ExpressionKind::Literal | ExpressionKind::BuiltIn(..) => {
                fed.replace(tree, id, fact.sign, prefix)?;
            }
            ref kind if kind.operands().into_iter().any(is_wide_part) => {
                fed.replace(tree, id, fact.sign, prefix)?;
            }
            _ => {}
        }
        tree.expressions[id].constant = None;
    }
    for entry in &mut tree.entry_points {
        let others = std::mem::replace(&mut entry.globals, computed.clone());
        entry.globals.extend_from_slice(&others);
    }
    Some(fed)
}

/// Whether the expression has 64 bits, as the plain literals of WGSL and HLSL do.
fn is_wide(tree: &Tree, id: ExpressionId) -> bool {
    let contents = tree.types.contents(tree[id].ty);
    contents.has(|scalar| scalar.width() == 64)
}

impl Fed {
    /// Makes a constant expression read its value from a uniform.
    fn replace(&mut self, tree: &mut Tree, id: ExpressionId, sign: i8, prefix: &str) -> Option<()> {
        let ty = tree[id].ty;
        let is_same = |uniform: &&Uniform| {
            sign != 0 && uniform.sign == sign && tree[uniform.variable].ty == ty
        };
        let variable = match self.uniforms.iter().find(is_same) {
            Some(uniform) => uniform.variable,
            None => {
                let scalar = ty.shape()?.scalar;
                if scalar.width() != 32 || self.uniforms.len() == MOST_UNIFORMS {
                    return None;
                }
                let mut values = Vec::new();
                for &bits in tree.fixed_constant(id)? {
                    values.push(scalar.decode(bits));
                }
                let variable = add_uniform(tree, &format!("{prefix}{}", self.uniforms.len()), ty);
                self.uniforms.push(Uniform {
                    variable,
                    values,
                    sign,
                });
                variable
            }
        };
        tree.expressions[id].kind = ExpressionKind::Variable(variable);
        Some(())
    }
}

fn add_uniform(tree: &mut Tree, name: &str, ty: Type) -> VariableId {
    tree.variables.push(Variable {
        name: tree.names.intern(name),
        span: Span::NOWHERE,
        ty,
        storage: Storage::Uniform,
        attributes: Attributes::default(),
        scope: ScopeId::from_index(0),
        initializer: None,
        built_in: None,
        is_used: true,
        is_assigned: false,
        used_length: 0,
    })
}

impl<'a> Survey<'a> {
    fn of(tree: &'a Tree) -> Self {
        let mut survey = Self {
            tree,
            facts: SideTable::default(),
            steers_loop: false,
        };
        for &literal in &tree.live_literals {
            survey.facts[literal].has_number = true;
            survey.facts[literal].sign = 1;
        }
        for id in tree.expressions.ids() {
            survey.expression(id);
        }
        for (id, variable) in tree.variables.iter() {
            let is_override = variable.attributes.specialization_id.is_some();
            if variable.storage == Storage::Private && !is_override {
                survey.initializer(id);
            }
        }
        for (_, function) in tree.functions.iter() {
            survey.block(function.body.as_ref());
        }
        survey
    }

    /// Its operands have been surveyed, as they come earlier in the tree.
    fn expression(&mut self, id: ExpressionId) {
        let tree = self.tree;
        let expression = &tree[id];
        let mut parts = expression.kind.operands();
        match expression.kind {
            ExpressionKind::Variable(variable) if expression.constant.is_some() => {
                if let Some(initializer) = tree[variable].initializer {
                    let Fact {
                        has_number, sign, ..
                    } = self.facts[initializer];
                    self.facts[id].has_number = has_number;
                    self.facts[id].sign = sign;
                }
            }
            ExpressionKind::With(ref variables, _) => {
                for &variable in variables {
                    self.facts[id].has_number |= self.initializer(variable);
                }
            }
            ExpressionKind::Unary(UnaryOperator::Negate, operand) => {
                self.facts[id].sign = -self.facts[operand].sign;
            }
            ExpressionKind::Construct(ref only) if only.len() == 1 => {
                let is_whole = !tree.types.contents(tree[only[0]].ty).has(Scalar::is_float);
                let keeps_value = expression.ty == Type::FLOAT
                    || (is_whole && expression.ty.shape().is_some_and(is_plain_number));
                if keeps_value {
                    self.facts[id].sign = self.facts[only[0]].sign;
                }
            }
            // The integers of a texture lookup or of a subgroup operation are often ones that must be constant.
            ExpressionKind::BuiltIn(overload, _) if !tree[overload].intrinsic.can_fold() => {
                parts.retain(|&mut part| {
                    let is_float = tree.types.contents(tree[part].ty).has(Scalar::is_float);
                    is_float || tree[part].constant.is_none()
                });
            }
            _ => {}
        }
        for part in parts {
            self.facts[id].has_number |= self.admit(part, expression.constant.is_some());
        }
    }

    /// Notes that the expression's value is used, and gives whether it has the number. No uniform has
    /// 64 bits, so a wide value may vary only inside another constant.
    fn admit(&mut self, id: ExpressionId, is_in_constant: bool) -> bool {
        let fact = &mut self.facts[id];
        fact.may_vary |= fact.has_number && (is_in_constant || !is_wide(self.tree, id));
        fact.has_number
    }

    fn value(&mut self, id: Option<ExpressionId>) -> bool {
        id.is_some_and(|id| self.admit(id, false))
    }

    fn initializer(&mut self, id: VariableId) -> bool {
        let variable = &self.tree[id];
        let is_constant = variable.attributes.is_constant;
        variable
            .initializer
            .is_some_and(|value| self.admit(value, is_constant))
    }

    fn block(&mut self, block: Option<&Block>) {
        for statement in block.map_or(&[][..], |block| &block.statements) {
            self.statement(statement);
        }
    }

    /// Gives whether it is a simple statement that has the number.
    fn statement(&mut self, statement: &Statement) -> bool {
        match &statement.kind {
            &StatementKind::Declare(variable) => return self.initializer(variable),
            &StatementKind::Expression(value) => return self.value(Some(value)),
            &StatementKind::Return(value) => return self.value(value),
            StatementKind::Block(block) => self.block(Some(block)),
            StatementKind::If {
                arms, otherwise, ..
            } => {
                for (condition, body) in arms {
                    self.value(Some(*condition));
                    self.block(Some(body));
                }
                self.block(otherwise.as_ref());
            }
            StatementKind::Switch(switch) => {
                self.value(Some(switch.selector));
                for case in &switch.cases {
                    for statement in &case.statements {
                        self.statement(statement);
                    }
                }
            }
            StatementKind::Loop(looped) => {
                let continuing = looped.continuing.iter().flat_map(|block| &block.statements);
                for statement in looped.start.iter().chain(continuing) {
                    self.steers_loop |= self.statement(statement);
                }
                self.steers_loop |= self.value(looped.condition);
                self.steers_loop |= self.value(looped.step);
                self.block(Some(&looped.body));
            }
            StatementKind::Break | StatementKind::Continue | StatementKind::Discard => {}
        }
        false
    }
}

fn is_plain_number(shape: Shape) -> bool {
    shape.is_scalar() && shape.scalar != Scalar::Bool
}
