//! Takes one expression apart.

use super::Sequencer;
use crate::program::{
    Block, Effects, Expression, Form, Kind, StatementKind, binary, convert, swizzle,
};
use shaderscope_tree::BinaryOperator::{Comma, LogicalAnd, LogicalOr};
use shaderscope_tree::types::Type;
use shaderscope_tree::{Direction, Storage};

impl Sequencer<'_> {
    /// Adds statements for an expression whose value is not needed.
    pub(super) fn run(&mut self, mut expression: Expression) {
        let is_action = match &expression.kind {
            Kind::Spelled(spelled) => spelled.acts || !spelled.written.is_empty(),
            kind => matches!(kind, Kind::Assign(..) | Kind::Call(_)),
        };
        if is_action && self.is_sayable(&expression, true) {
            return self.push(StatementKind::Expression(expression));
        }
        match expression.kind {
            Kind::Declare(id) => self.declare(id, expression.operands.pop()),
            Kind::Assign(None, _)
                if expression.operands[1].kind == Kind::Conditional
                    && expression.operands[0].is_fixed_place()
                    && !self.is_sayable(&expression.operands[1], false) =>
            {
                let value = expression.operands[1].take();
                self.deliver(value, Some(&expression.operands[0]));
            }
            Kind::Assign(..) => drop(self.assign(expression, false)),
            _ if is_action => {
                let (call, stores) = self.operands(expression);
                self.push(StatementKind::Expression(call));
                self.run_all(stores);
            }
            Kind::Conditional | Kind::Binary(LogicalAnd | LogicalOr)
                if expression.operands[1..]
                    .iter()
                    .any(|side| self.must_run(side)) =>
            {
                let mut condition = self.root(expression.operands.remove(0));
                if expression.kind == Kind::Binary(LogicalOr) {
                    condition = condition.negated();
                }
                let mut sides = expression
                    .operands
                    .into_iter()
                    .map(|side| Block::of(self.apart(|this| this.run(side)).0));
                let (accept, reject) = (sides.next().unwrap_or_default(), sides.next());
                self.push(StatementKind::If(
                    vec![(condition, accept)],
                    reject.filter(|block| !block.statements.is_empty()),
                ));
            }
            _ => {
                expression.operands.retain(|operand| self.must_run(operand));
                self.run_all(expression.operands);
            }
        }
    }

    fn must_run(&self, expression: &Expression) -> bool {
        self.program.has_effects(expression)
    }

    fn run_all(&mut self, expressions: Vec<Expression>) {
        for expression in expressions {
            self.run(expression);
        }
    }

    /// Assigns a value to a place, or without one returns it. `?:` does so in each of its arms.
    pub(super) fn deliver(&mut self, mut value: Expression, place: Option<&Expression>) {
        if value.kind == Kind::Conditional && !self.is_sayable(&value, false) {
            let condition = self.root(value.operands[0].take());
            let [accept, mut reject] = [1, 2].map(|side| {
                self.apart(|this| this.deliver(value.operands[side].take(), place))
                    .0
            });
            let mut arms = vec![(condition, Block::of(accept))];
            let otherwise = if let [only] = &mut reject[..]
                && let StatementKind::If(later, last) = &mut only.kind
            {
                arms.append(later);
                last.take()
            } else {
                Some(Block::of(reject))
            };
            self.push(StatementKind::If(arms, otherwise));
        } else if let Some(place) = place {
            self.run(place.clone().assign(value));
        } else {
            let value = self.root(value);
            self.push(StatementKind::Return(Some(value)));
        }
    }

    fn hold(&mut self, name: &str, value: Expression) -> Expression {
        let temporary = self.program.add_local(name, value.ty);
        self.push(StatementKind::Declare(temporary, Some(value)));
        self.program.name(temporary)
    }

    /// Adds statements, and gives an expression with no assignment that has the value after them.
    pub(super) fn value(&mut self, mut expression: Expression) -> Expression {
        if self.is_sayable(&expression, false)
            && !expression.any(&|part| matches!(part.kind, Kind::Assign(..)))
        {
            return expression;
        }
        match expression.kind {
            Kind::Binary(Comma) => {
                self.run(expression.operands[0].take());
                self.value(expression.operands[1].take())
            }
            Kind::Assign(..) => self.assign(expression, true),
            Kind::Binary(LogicalAnd | LogicalOr) | Kind::Conditional => self.choice(expression),
            _ if expression.is_part() && expression.root().is_some() => {
                self.place(expression, &Effects::default())
            }
            _ => {
                let (expression, stores) = self.operands(expression);
                if stores.is_empty() {
                    return expression;
                }
                let result = self.hold("result", expression);
                self.run_all(stores);
                result
            }
        }
    }

    /// `&&`, `||` or `?:`, of which only the first operand is sure to run.
    fn choice(&mut self, mut choice: Expression) -> Expression {
        choice.operands[0] = self.value(choice.operands[0].take());
        let assigns = |part: &Expression| matches!(part.kind, Kind::Assign(..));
        if self.is_sayable(&choice, false) && !choice.any(&assigns) {
            return choice;
        }
        if choice.kind == Kind::Conditional {
            let chosen = self.program.add_local("chosen", choice.ty);
            self.push(StatementKind::Declare(chosen, None));
            let chosen = self.program.name(chosen);
            let condition = choice.operands[0].take();
            let [accept, reject] = [1, 2].map(|side| {
                Block::of(
                    self.apart(|this| this.deliver(choice.operands[side].take(), Some(&chosen)))
                        .0,
                )
            });
            self.push(StatementKind::If(vec![(condition, accept)], Some(reject)));
            return chosen;
        }
        let holds = self.hold("holds", choice.operands[0].take());
        let (rest, ()) = self.apart(|this| this.deliver(choice.operands[1].take(), Some(&holds)));
        let is_open = if choice.kind == Kind::Binary(LogicalAnd) {
            holds.clone()
        } else {
            holds.clone().negated()
        };
        self.push(StatementKind::only_if(is_open, rest));
        holds
    }

    /// A place whose indexes have no effects, and do not change by `later`.
    fn place(&mut self, mut place: Expression, later: &Effects) -> Expression {
        match &mut place.operands[..] {
            [whole, index] => {
                let mut after_whole = self.program.effects(index);
                after_whole.add(later);
                *whole = self.place(whole.take(), &after_whole);
                *index = self.value(index.take());
                let effects = self.program.effects(index);
                if effects.changes_anything() || effects.conflicts_with(later) {
                    *index = self.hold("index", index.take());
                }
            }
            [whole] => *whole = self.place(whole.take(), later),
            _ => {}
        }
        place
    }

    /// Gives the value of the assignment, if that `is_needed`.
    fn assign(&mut self, mut assignment: Expression, is_needed: bool) -> Expression {
        let mut later = self.program.effects(&assignment.operands[1]);
        if is_needed || self.is_lacking_store(&assignment.operands[0]) {
            later.writes.extend(assignment.operands[0].root());
        }
        let target = self.place(assignment.operands[0].take(), &later);
        let value = self.value(assignment.operands[1].take());
        let mut result = target.clone();
        if is_needed && matches!(assignment.kind, Kind::Assign(_, Form::Postfix)) {
            result = self.hold("old", result);
        }
        match assignment.kind {
            Kind::Assign(None, _) if self.is_lacking_store(&target) => {
                self.store_lanes(target, value)
            }
            Kind::Assign(Some(operator), _) if self.is_lacking_store(&target) => {
                self.store_lanes(target.clone(), binary(operator, target, value));
            }
            _ => {
                assignment.operands = vec![target, value];
                self.push(StatementKind::Expression(assignment));
            }
        }
        result
    }

    /// Assigns the whole vector, from the value and the lanes that stay.
    fn store_lanes(&mut self, mut target: Expression, mut value: Expression) {
        let Kind::Swizzle(lanes, is_color) = target.kind.clone() else {
            return;
        };
        let vector = target.operands[0].take();
        let choose = |vector: &Expression, lanes: &[u8]| {
            let mut chosen = swizzle(vector.clone(), lanes);
            if let Kind::Swizzle(_, own) = &mut chosen.kind {
                *own = is_color;
            }
            chosen
        };
        // Another invocation may be writing the other lanes.
        let root = vector
            .root()
            .map(|root| self.program.variables[root].storage);
        let is_shared = matches!(root, Some(Storage::Buffer | Storage::Shared));
        if is_shared
            || self
                .program
                .effects(&value)
                .conflicts_with(&self.program.effects(&vector))
        {
            value = self.hold("value", value);
        }
        if is_shared {
            for (position, &lane) in (0..).zip(&lanes) {
                self.push(StatementKind::Expression(
                    choose(&vector, &[lane]).assign(swizzle(value.clone(), &[position])),
                ));
            }
            return;
        }
        let (before, after): (Vec<u8>, Vec<u8>) = (0..vector.lanes())
            .filter(|lane| !lanes.contains(lane))
            .partition(|&lane| lane < lanes[0]);
        let order = [&before[..], &lanes, &after].concat();
        if !before.is_empty() || !after.is_empty() {
            let kept = |lanes: &[u8]| {
                if lanes.is_empty() {
                    Vec::new()
                } else {
                    vec![choose(&vector, lanes)]
                }
            };
            let is_list = value.kind == Kind::Construct && value.operands.len() > 1;
            let given = if is_list { value.operands } else { vec![value] };
            value = Expression::construct(vector.ty, [kept(&before), given, kept(&after)].concat());
        }
        if !order.is_sorted() {
            let position = |lane| order.iter().position(|&other| other == lane).unwrap_or(0) as u8;
            value = choose(
                &value,
                &(0..vector.lanes()).map(position).collect::<Vec<_>>(),
            );
        }
        self.push(StatementKind::Expression(vector.assign(value)));
    }

    /// Evaluates the operands in order. Gives the expression, and the assignments that must follow
    /// it, from the copies of arguments that it could not write itself.
    fn operands(&mut self, mut expression: Expression) -> (Expression, Vec<Expression>) {
        let is_ordered = self.is_ordered(&expression);
        let count = expression.operands.len();
        let directions: Vec<_> = (0..count)
            .map(|position| self.program.direction(&expression, position))
            .collect();
        let bindable: Vec<_> = (0..count)
            .map(|position| self.is_bindable(&expression, position))
            .collect();
        let whole = self.program.effects(&expression);
        // What the later operands do in statements, and what they do in place.
        let (mut ahead, mut in_place) = (Effects::default(), Effects::default());
        let (mut lists, mut stores) = (Vec::new(), Vec::new());
        for position in (0..count).rev() {
            let (direction, operand) = (directions[position], expression.operands[position].take());
            let (statements, operand) = self.apart(|this| {
                let operand = if direction == Direction::In {
                    this.value(operand)
                } else {
                    this.place(operand, &whole)
                };
                let own = this.operand_effects(&operand, direction);
                let is_disturbed =
                    own.conflicts_with(&ahead) || (!is_ordered && own.conflicts_with(&in_place));
                match (&expression.kind, direction) {
                    (_, Direction::In)
                        if is_disturbed && !matches!(operand.ty, Type::Opaque(_)) =>
                    {
                        this.hold("value", operand)
                    }
                    (&Kind::Call(callee), Direction::Out | Direction::InOut)
                        if is_disturbed || !bindable[position] =>
                    {
                        let parameter = this.program.functions[callee].parameters[position];
                        let parameter = this.program.variables[parameter].clone();
                        let copy = this.program.add_local(&parameter.name, parameter.ty);
                        let first = Some(as_type(operand.clone(), parameter.ty))
                            .filter(|_| direction == Direction::InOut);
                        this.push(StatementKind::Declare(copy, first));
                        let stored = as_type(this.program.name(copy), operand.ty);
                        stores.push(operand.assign(stored));
                        this.program.name(copy)
                    }
                    _ => {
                        in_place.add(&own);
                        operand
                    }
                }
            });
            ahead.add(&self.program.effects_of_statements(&statements));
            expression.operands[position] = operand;
            lists.push(statements);
        }
        self.output.extend(lists.into_iter().rev().flatten());
        stores.reverse();
        (expression, stores)
    }
}

fn as_type(value: Expression, ty: Type) -> Expression {
    match ty.shape() {
        Some(shape) => convert(value, shape.scalar),
        None => value,
    }
}
