//! GLSL ES 1.00's Appendix A, to which Skia holds runtime effects: every loop can be unrolled, and
//! every index is known once it has been.

use crate::check::Checker;
use crate::profile::{feature, sksl_rule};
use shaderscope_ir::Span;
use shaderscope_tree::BinaryOperator::{
    self, Add, Equal, Greater, GreaterEqual, Less, LessEqual, NotEqual, Subtract,
};
use shaderscope_tree::types::Type;
use shaderscope_tree::{ExpressionId, ExpressionKind, Loop, Statement, StatementKind, VariableId};

/// Skia wants a loop to end in fewer turns than this.
const MOST_TURNS: f64 = 100_000.0;

impl Checker<'_> {
    pub(in crate::check) fn must_unroll(&self) -> bool {
        self.profile.follows(sksl_rule::UNROLLED_LOOPS) && !self.has(feature::MODERN)
    }

    fn breaks_rule(&mut self, what: &str, span: Span) {
        self.report
            .add(self.profile.lacks(feature::MODERN, what, span));
    }

    fn number(&self, expression: ExpressionId) -> Option<f64> {
        Some(
            self.ty(expression)
                .shape()?
                .scalar
                .decode(*self.tree.fixed_constant(expression)?.first()?),
        )
    }

    /// The variable that a loop's first statement declares, if it declares just one.
    pub(in crate::check) fn loop_index(start: &[Statement]) -> Option<VariableId> {
        let [only] = start else {
            return None;
        };
        match only.kind {
            StatementKind::Declare(index) => Some(index),
            _ => None,
        }
    }

    /// `index_changes` says whether the body assigns to the index.
    pub(in crate::check) fn check_unrollable(
        &mut self,
        looped: &Loop,
        is_for: bool,
        index_changes: bool,
        head: Span,
    ) {
        let parts = looped.condition.into_iter().chain(looped.step);
        if parts.into_iter().any(|part| self.ty(part) == Type::Error) {
            return;
        }
        let outcome = if is_for {
            self.count_turns(looped, head)
        } else {
            Err(("a `while` or `do` loop", head))
        };
        match outcome {
            Err((what, span)) => self.breaks_rule(what, span),
            Ok(_) if index_changes => self.breaks_rule("a loop whose body changes its index", head),
            Ok(turns) if turns >= MOST_TURNS => {
                self.breaks_rule("a loop that does not end within 100,000 turns", head)
            }
            Ok(_) => {}
        }
    }

    /// How often a `for` loop runs. The error says what keeps that from being known, and where.
    fn count_turns(&self, looped: &Loop, head: Span) -> Result<f64, (&'static str, Span)> {
        let index = Self::loop_index(&looped.start)
            .filter(|&index| matches!(self.tree[index].ty, Type::INT | Type::FLOAT));
        let index = index.ok_or((
            "a `for` loop that does not declare one `int` or `float` index",
            head,
        ))?;
        let first = self.tree[index]
            .initializer
            .and_then(|value| self.number(value));
        let first = first.ok_or((
            "a loop whose index does not start at a constant",
            self.tree[index].span,
        ))?;
        let is_index = |expression: ExpressionId| match self.tree[expression].kind {
            ExpressionKind::Variable(variable) => variable == index,
            _ => false,
        };
        let span_of = |part: Option<ExpressionId>| part.map_or(head, |part| self.span(part));
        let test = looped
            .condition
            .and_then(|condition| match self.tree[condition].kind {
                ExpressionKind::Binary(operator, left, bound) if is_index(left) => {
                    Some((operator, self.number(bound)?))
                }
                _ => None,
            });
        let (comparison, bound) = test.ok_or((
            "a loop whose test does not compare its index with a constant",
            span_of(looped.condition),
        ))?;
        let step = looped.step.and_then(|step| match self.tree[step].kind {
            ExpressionKind::Assign {
                operator: Some(Add),
                target,
                value,
                ..
            } if is_index(target) => self.number(value),
            ExpressionKind::Assign {
                operator: Some(Subtract),
                target,
                value,
                ..
            } if is_index(target) => Some(-self.number(value)?),
            _ => None,
        });
        let step = step.ok_or((
            "a loop that does not step its index by a constant",
            span_of(looped.step),
        ))?;
        Ok(turns(first, comparison, bound, step))
    }

    /// An index may be computed from constants and the indexes of loops, with no calls.
    pub(in crate::check) fn check_unrolled_index(&mut self, index: ExpressionId) {
        let mut pending = vec![index];
        while let Some(part) = pending.pop() {
            let is_known = match self.tree[part].kind {
                _ if self.tree[part].constant.is_some() => continue,
                ExpressionKind::Variable(variable) => self.loop_indexes.contains(&variable),
                ExpressionKind::Assign { .. }
                | ExpressionKind::Call(..)
                | ExpressionKind::BuiltIn(..) => false,
                ExpressionKind::Index(whole, _) => {
                    // Its own index has been checked.
                    pending.push(whole);
                    continue;
                }
                _ => true,
            };
            if !is_known {
                return self.breaks_rule(
                    "an index that depends on more than constants and loop indexes",
                    self.span(part),
                );
            }
            pending.extend(self.tree[part].kind.operands());
        }
    }
}

/// How often `for (i = first; i comparison bound; i += step)` runs.
fn turns(first: f64, comparison: BinaryOperator, bound: f64, step: f64) -> f64 {
    let steps = (bound - first) / step;
    let (enters, ends) = match comparison {
        Less => (first < bound, step > 0.0),
        LessEqual => (first <= bound, step > 0.0),
        Greater => (first > bound, step < 0.0),
        GreaterEqual => (first >= bound, step < 0.0),
        NotEqual => (first != bound, steps > 0.0 && steps.fract() == 0.0),
        _ => (first == bound, step != 0.0),
    };
    match comparison {
        _ if !enters => 0.0,
        _ if !ends || (first + step) as f32 == first as f32 => f64::INFINITY,
        LessEqual | GreaterEqual | Equal => steps.floor() + 1.0,
        _ => steps.ceil(),
    }
}
