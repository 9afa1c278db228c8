//! Resources that are chosen as the shader runs.
//!
//! Neither SPIR-V nor WGSL can hold a resource in a variable. So the checker keeps a *choice*: the
//! resources that it may be, and a number that says which. What uses it is done once for each.
//!
//! ```text
//! (near ? fine : coarse).Load(at)    =>    near ? fine.Load(at) : coarse.Load(at)
//! ```

use super::assign::Indirect;
use super::value::any_failed;
use super::{Checker, Value};
use crate::types::{Kind, Ty};
use shaderscope_ir::{Diagnostic, Span};
use shaderscope_tree::{BinaryOperator, ExpressionKind};

/// What one option counts as, against the checker's limit on work.
const OPTION_WORK: usize = 100;

#[derive(Clone, Default)]
pub struct Choice {
    /// The position of the option that holds. It has no side effects. One option needs none.
    pub selector: Option<Value>,
    pub options: Vec<Value>,
}

impl Checker<'_> {
    /// Stands for a choice among resources. Like a bundle, it never reaches the tree.
    pub(super) fn choice(&mut self, ty: Ty, choice: Choice, span: Span) -> Value {
        if choice
            .selector
            .is_some_and(|selector| self.has_effects(selector))
        {
            return self.unsupported(span, "side effects in the choice of a resource");
        }
        let token = self.literal(Kind::Bool, 0, span);
        self.choices.insert(token.id, choice);
        Value { ty, ..token }
    }

    /// The options of a value that is a choice, or a part of a chosen resource.
    pub(super) fn choice_in(&mut self, value: Value) -> Option<Choice> {
        let mut choice = match self.indirect.get(&value.id) {
            Some(Indirect::Chosen(choice)) => choice.clone(),
            _ => self.choices.get(&value.id)?.clone(),
        };
        self.note_use(value);
        for option in &mut choice.options {
            // A conversion may have changed the type of the whole, and left its expression.
            if option.ty != Ty::Error {
                (option.ty, option.span) = (value.ty, value.span);
            }
        }
        if choice.options.is_empty() {
            let error =
                Diagnostic::error(value.span, "this resource is used before it is assigned");
            choice.options.push(self.object(error));
        }
        Some(choice)
    }

    /// Runs `apply` with each position in a choice, and gives the outcome for the one that holds.
    pub(super) fn by_options(
        &mut self,
        choice: &Choice,
        span: Span,
        apply: &mut dyn FnMut(&mut Self, usize) -> Value,
    ) -> Value {
        let count = choice.options.len();
        if any_failed(&choice.options) {
            return self.poison(span);
        }
        let Some(selector) = choice.selector.filter(|_| count > 1) else {
            return apply(self, 0);
        };
        let mut options = Vec::new();
        for position in 0..count {
            let outcome = self.nested(span, |checker| apply(checker, position));
            match outcome {
                Some(outcome) if outcome.ty != Ty::Error && self.spend(OPTION_WORK, span) => {
                    options.push(outcome)
                }
                _ => return self.poison(span),
            }
        }
        let ty = options[0].ty;
        let outcomes = Choice {
            selector: Some(selector),
            options,
        };
        if self.types.has_objects(ty) {
            return self.choice(ty, outcomes, span);
        }
        let whole = self.conditionals(selector, &outcomes.options, span);
        if !matches!(whole.ty, Ty::Void | Ty::Error) {
            self.indirect.insert(whole.id, Indirect::Chosen(outcomes));
        }
        whole
    }

    /// `selector == 0 ? options[0] : selector == 1 ? options[1] : …`
    fn conditionals(&mut self, selector: Value, options: &[Value], span: Span) -> Value {
        let mut whole = None;
        for (position, &(mut option)) in options.iter().enumerate().rev() {
            if option.ty == Ty::Void {
                // Both sides of the tree's `?:` need a value.
                let nothing = self.literal(Kind::Bool, 0, span);
                option = self.sequence(&[option, nothing], span);
            }
            if let Some(Value { id: later, .. }) = whole {
                let holds = self.with_number(BinaryOperator::Equal, selector, position as i64);
                let kind = ExpressionKind::Conditional(holds.id, option.id, later);
                option = self.add(kind, option.ty, span);
            }
            whole = Some(option);
        }
        match whole {
            Some(whole) if options[0].ty == Ty::Void => self.actions(&[whole], span),
            Some(whole) => whole,
            None => self.poison(span),
        }
    }

    /// Runs `apply` on `values`, once for each way in which the resources among them can be chosen.
    pub(super) fn distribute(
        &mut self,
        values: &[Value],
        span: Span,
        apply: &mut dyn FnMut(&mut Self, &[Value]) -> Value,
    ) -> Value {
        let mut values = values.to_vec();
        let mut open = Vec::new();
        for (position, value) in values.iter_mut().enumerate() {
            while self.choices.contains_key(&value.id)
                && let Some(choice) = self.choice_in(*value)
            {
                if choice.options.len() > 1 {
                    open.push((position, choice));
                    break;
                }
                *value = choice.options[0];
            }
        }
        if any_failed(&values) {
            return self.poison(span);
        }
        let Some((_, first)) = open.first().cloned() else {
            return apply(self, &values);
        };
        // The members of one chosen struct are chosen together.
        let selector_of = |choice: &Choice| choice.selector.map(|selector| selector.id);
        open.retain(|(_, choice)| {
            selector_of(choice) == selector_of(&first)
                && choice.options.len() == first.options.len()
        });
        self.by_options(&first, span, &mut |checker, option| {
            for (position, choice) in &open {
                values[*position] = choice.options[option];
            }
            checker.distribute(&values, span, apply)
        })
    }
}
