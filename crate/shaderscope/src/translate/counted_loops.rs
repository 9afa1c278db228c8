//! Finds the loops that count, and gives them the shape of a `for`, which `for_statements` then writes.
//!
//! Chromium adds a 64-bit counter of its own to every loop but a `for` from one integer to a constant, and the driver
//! then cannot unroll it. naga makes a variable of each phi, so even the plainest loop comes in as on the left:
//!
//! ```text
//! i = 0; sum = 0;                                sum = 0; i = 0;
//! loop {                                         loop {
//!     if !(i < 9) { result = sum; break; }           if i < 9 {} else { break; }
//!     sum = sum + f(i); i = i + 1;                   sum = sum + f(i);
//! }                                                  continuing { i = i + 1; }
//! return result;                                 }
//!                                                return sum;
//! ```
//!
//! What makes the moves safe is that a phi's variable is read once, at its phi, and written only on the way there.

use super::instructions::Instructions;
use super::{inner_blocks, takes_derivative};
use naga::{Arena, Block, Expression, Function, Handle, LocalVariable, Range, Span, Statement, UnaryOperator};
use rustc_hash::{FxHashMap, FxHashSet};

type Value = Handle<Expression>;
type Variable = Handle<LocalVariable>;

/// For each loop of a function, in the order of the text: its counter, if it has one.
pub type Counters = Vec<Option<Variable>>;

pub fn shape(function: &mut Function, instructions: &Instructions) -> Counters {
    let Function { expressions, local_variables, named_expressions, body, .. } = function;
    let is_phi = |(variable, _)| instructions.opcode(local_variables.get_span(variable)) == Some(spirv::Op::Phi);
    let is_phi = local_variables.iter().map(is_phi).collect();
    let mut shaper =
        Shaper { expressions, is_phi, counters: Vec::new(), steps: Default::default(), shared: Default::default() };
    shaper.block(body);

    let Shaper { counters, steps, shared, .. } = shaper;
    named_expressions.retain(|value, _| !steps.contains(value));
    let mut kept = Arena::new();
    let renumbered: Vec<_> = (local_variables.drain())
        .map(|(variable, data, span)| (!shared.contains_key(&variable)).then(|| kept.append(data, span)))
        .collect();
    *local_variables = kept;
    let renumber = |variable: Variable| renumbered[shared.get(&variable).unwrap_or(&variable).index()];
    for (_, expression) in expressions.iter_mut() {
        if let Expression::LocalVariable(variable) = expression {
            *variable = renumber(*variable).unwrap_or(*variable);
        }
    }
    counters.into_iter().map(|counter| renumber(counter?)).collect()
}

struct Shaper<'a> {
    expressions: &'a mut Arena<Expression>,
    is_phi: Vec<bool>,
    counters: Counters,
    /// The expressions that the header of a `for` now spells out, and so need no `let`.
    steps: FxHashSet<Value>,
    /// A loop's result, and the variable of the loop that it is kept in.
    shared: FxHashMap<Variable, Variable>,
}

/// Where the parts of a `for` lie.
struct Counted {
    /// The counter's value in the current turn.
    count: Value,
    test: Value,
    step: Value,
    /// The index of the counter's first store, among the statements before the loop.
    start_at: usize,
    /// The indices of the test and of the step's store, in the body.
    test_at: usize,
    step_at: usize,
    /// The stores that a failed test makes before it breaks, as pointers and values.
    results: Vec<(Value, Value)>,
}

impl Shaper<'_> {
    fn block(&mut self, block: &mut Block) {
        for (mut statement, span) in std::mem::take(block).span_into_iter() {
            if let Statement::Loop { body, continuing, break_if } = &mut statement {
                let counted = self.find(block, body).filter(|_| continuing.is_empty() && break_if.is_none());
                self.counters.push(counted.as_ref().and_then(|counted| self.loaded_phi(counted.count)));
                counted.into_iter().for_each(|counted| self.reshape(counted, block, body, continuing));
            }
            inner_blocks(&mut statement).into_iter().for_each(|inner| self.block(inner));
            block.push(statement, span);
        }
    }

    fn phi(&self, pointer: Value) -> Option<Variable> {
        let Expression::LocalVariable(variable) = self.expressions[pointer] else { return None };
        self.is_phi[variable.index()].then_some(variable)
    }

    fn loaded_phi(&self, value: Value) -> Option<Variable> {
        let Expression::Load { pointer } = self.expressions[value] else { return None };
        self.phi(pointer)
    }

    fn as_phi_store(&self, statement: &Statement) -> Option<(Value, Value)> {
        let &Statement::Store { pointer, value } = statement else { return None };
        self.phi(pointer).map(|_| (pointer, value))
    }

    /// Among the stores to phis that end `block`, the index and the value of the one to `variable`.
    fn last_store(&self, block: &Block, variable: Variable) -> Option<(usize, Value)> {
        let mut stores = block.iter().enumerate().rev().map_while(|(at, each)| Some((at, self.as_phi_store(each)?)));
        stores.find(|&(_, (pointer, _))| self.phi(pointer) == Some(variable)).map(|(at, (_, value))| (at, value))
    }

    fn find(&self, before: &Block, body: &Block) -> Option<Counted> {
        let Statement::Emit(header) = body.first()? else { return None };
        let first = header.first_and_last()?.0;
        let is_invariant = |value: Value| value < first || self.expressions[value].needs_pre_emit();

        let test_at = body.iter().position(|statement| !matches!(statement, Statement::Emit(_)))?;
        // What comes before the test moves after it, where a derivative could have lost its neighbours.
        let needs_neighbours = |value: Value| takes_derivative(&self.expressions[value]);
        if body[..test_at].iter().any(|each| matches!(each, Statement::Emit(all) if all.clone().any(needs_neighbours)))
        {
            return None;
        }
        let Statement::If { condition, accept, reject } = &body[test_at] else { return None };
        let Expression::Unary { op: UnaryOperator::LogicalNot, expr: test } = self.expressions[*condition] else {
            return None;
        };
        let Expression::Binary { left: count, right: bound, .. } = self.expressions[test] else { return None };
        let counter = self.loaded_phi(count).filter(|_| !is_invariant(count) && is_invariant(bound))?;

        let ((start_at, _), (step_at, step)) = (self.last_store(before, counter)?, self.last_store(body, counter)?);
        let Expression::Binary { left, right: stride, .. } = self.expressions[step] else { return None };
        let ([stores @ .., Statement::Break], []) = (&accept[..], &reject[..]) else { return None };
        let results = stores.iter().map(|store| self.as_phi_store(store)).collect::<Option<Vec<_>>>()?;
        let can_move = |(index, &(_, value)): (usize, &(Value, Value))| {
            let is_first_use = || results[..index].iter().all(|&(_, earlier)| earlier != value);
            is_invariant(value) || (self.loaded_phi(value).is_some() && is_first_use())
        };
        (left == count && is_invariant(stride) && results.iter().enumerate().all(can_move)).then_some(Counted {
            count,
            test,
            step,
            start_at,
            test_at,
            step_at,
            results,
        })
    }

    fn reshape(&mut self, counted: Counted, before: &mut Block, body: &mut Block, continuing: &mut Block) {
        let Counted { count, test, step, start_at, test_at, step_at, results } = counted;
        let Statement::Store { pointer: counter, value: start } = before[start_at] else { return };
        let Some(Statement::Emit(header)) = body.first().cloned() else { return };
        let is_carried = |value: Value| header.first_and_last().is_some_and(|(first, _)| value >= first);
        before.cull(start_at..=start_at);
        body.cull(step_at..=step_at);
        body.cull(test_at..=test_at);

        // The test of a `for` can do nothing but break, so each result must be ready before it.
        for (result, value) in results {
            if value == count {
                store(before, result, start);
                store(body, result, step);
            } else if let Some(carried) = self.loaded_phi(value).filter(|_| is_carried(value)) {
                self.shared.extend(self.phi(result).map(|result| (result, carried)));
                self.drop_stores(body, result, value);
            } else {
                store(before, result, value);
            }
        }
        store(before, counter, start);
        let mut opening = Block::new();
        let condition = self.compute_afresh(test, counter, &mut opening);
        let reject = Block::from_vec(vec![Statement::Break]);
        opening.push(Statement::If { condition, accept: Block::new(), reject }, Span::UNDEFINED);
        body.splice(0..0, opening);
        let next = self.compute_afresh(step, counter, continuing);
        store(continuing, counter, next);
        self.steps.extend([test, step]);
    }

    /// A copy of the binary expression `model` that loads the counter itself, and that nothing else uses.
    fn compute_afresh(&mut self, model: Value, counter: Value, block: &mut Block) -> Value {
        let Expression::Binary { op, right, .. } = self.expressions[model] else { return model };
        let span = self.expressions.get_span(model);
        let left = self.expressions.append(Expression::Load { pointer: counter }, span);
        let copy = self.expressions.append(Expression::Binary { op, left, right }, span);
        block.push(Statement::Emit(Range::new_from_bounds(left, copy)), span);
        copy
    }

    /// Drops the stores of `value` to `result` from the other ways out of the loop, now that it is there already.
    fn drop_stores(&self, block: &mut Block, result: Value, value: Value) {
        for index in (0..block.len()).rev() {
            let stored = self.as_phi_store(&block[index]);
            if stored.is_some_and(|(pointer, stored)| stored == value && self.phi(pointer) == self.phi(result)) {
                block.cull(index..=index);
            } else if let Statement::If { accept, reject, .. } = &mut block[index] {
                [accept, reject].into_iter().for_each(|arm| self.drop_stores(arm, result, value));
            }
        }
    }
}

fn store(block: &mut Block, pointer: Value, value: Value) {
    block.push(Statement::Store { pointer, value }, Span::UNDEFINED);
}
