//! Overload resolution: choosing among the functions of one name.
//!
//! A candidate is viable if each argument converts to its parameter, and each conversion has a
//! cost. An exact match wins at once. Otherwise the winner must be at least as cheap as every other
//! viable candidate in every argument. If there is none such, the call is ambiguous.

use super::Checker;
use super::built_in::channel_sampler;
use super::convert::Cost;
use crate::ChannelType;
use crate::profile::{feature, sksl_rule};
use crate::syntax::Identifier;
use shaderscope_ir::{Diagnostic, Scalar, Shape, Span, sort_by_ranks};
use shaderscope_tree::intrinsic::Use;
use shaderscope_tree::report::count;
use shaderscope_tree::types::Type;
use shaderscope_tree::{Direction, ExpressionId, ExpressionKind, FunctionId, OverloadId};
use smallvec::SmallVec;

/// How many overloads an error lists.
const MOST_LISTED: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Candidate {
    Function(FunctionId),
    BuiltIn(OverloadId),
}

type Costs = SmallVec<[Cost; 8]>;
/// The one candidate to call, or else all that fit.
type Choice = Result<Candidate, Vec<Candidate>>;

impl Checker<'_> {
    fn arity(&self, candidate: Candidate) -> usize {
        match candidate {
            Candidate::Function(id) => self.tree[id].parameters.len(),
            Candidate::BuiltIn(id) => self.tree[id].parameters.len(),
        }
    }

    pub(super) fn parameter_of(&self, candidate: Candidate, position: usize) -> (Type, Direction) {
        match candidate {
            Candidate::Function(id) => {
                let parameter = self.tree[id].parameters[position];
                (self.tree[parameter].ty, self.tree.direction(parameter))
            }
            Candidate::BuiltIn(id) => {
                let parameter = self.tree[id].parameters[position];
                let direction = match parameter.usage {
                    Use::Out => Direction::Out,
                    Use::Place => Direction::InOut,
                    _ => Direction::In,
                };
                (parameter.ty, direction)
            }
        }
    }

    fn argument_cost(
        &self,
        candidate: Candidate,
        position: usize,
        argument: ExpressionId,
    ) -> Option<Cost> {
        match self.parameter_of(candidate, position) {
            (Type::Error, _) => Some(0),
            (ty, Direction::In) => self.cost(argument, ty),
            (ty, Direction::Out) => self.type_cost(ty, self.ty(argument)),
            (ty, Direction::InOut) if ty == self.ty(argument) => Some(0),
            (_, Direction::InOut) => None,
        }
    }

    /// The cost of each argument, if the candidate is viable.
    fn costs(&self, candidate: Candidate, arguments: &[ExpressionId]) -> Option<Costs> {
        if self.arity(candidate) != arguments.len() {
            return None;
        }
        arguments
            .iter()
            .enumerate()
            .map(|(position, &argument)| self.argument_cost(candidate, position, argument))
            .collect()
    }

    /// The best candidate suits each argument at least as well as any other does.
    fn best(&self, candidates: &[Candidate], arguments: &[ExpressionId]) -> Choice {
        let mut viable = Vec::new();
        for &candidate in candidates {
            match self.costs(candidate, arguments) {
                Some(costs)
                    if costs.iter().all(|&cost| cost == 0)
                        && !self.may_differ_in_halves(candidate) =>
                {
                    return Ok(candidate);
                }
                Some(costs) => viable.push((candidate, costs)),
                None => {}
            }
        }
        let least: Vec<Option<Cost>> = (0..arguments.len())
            .map(|position| viable.iter().map(|each| each.1[position]).min())
            .collect();
        let is_best = |costs: &Costs| {
            costs
                .iter()
                .zip(&least)
                .all(|(&cost, &least)| Some(cost) == least)
        };
        let best: Vec<Candidate> = viable
            .iter()
            .filter(|each| is_best(&each.1))
            .map(|each| each.0)
            .collect();
        match best[..] {
            [only] if viable.len() == 1 || self.has(feature::RANKED_OVERLOADS) => Ok(only),
            // A built-in's overloads all compute the same, so the first that fits will do.
            [first @ Candidate::BuiltIn(_), ..] => Ok(first),
            [_, _, ..] if self.profile.follows(sksl_rule::HALF_TYPES) => {
                Ok(self.nearest_in_halves(&best, arguments))
            }
            _ => Err(viable.into_iter().map(|each| each.0).collect()),
        }
    }

    fn may_differ_in_halves(&self, candidate: Candidate) -> bool {
        self.profile.follows(sksl_rule::HALF_TYPES) && matches!(candidate, Candidate::Function(_))
    }

    /// Of overloads that differ only in `half` and `float`, the one that agrees with most
    /// arguments.
    fn nearest_in_halves(&self, tied: &[Candidate], arguments: &[ExpressionId]) -> Candidate {
        let mismatches = |candidate: &Candidate| match *candidate {
            Candidate::Function(id) => self
                .halves(&self.tree[id])
                .zip(arguments)
                .filter(|&(is_half, &argument)| is_half != self.is_half(argument))
                .count(),
            Candidate::BuiltIn(_) => 0,
        };
        tied.iter()
            .copied()
            .min_by_key(mismatches)
            .unwrap_or(tied[0])
    }

    /// The one candidate to call. If there is none, this reports why.
    pub(super) fn resolve(
        &mut self,
        name: Identifier,
        candidates: &[Candidate],
        arguments: &[ExpressionId],
        span: Span,
    ) -> Option<Candidate> {
        let mut choice = self.best(candidates, arguments);
        if !self.open_channels.is_empty() {
            choice = self.settle_channels(choice, candidates, arguments);
        }
        match choice {
            Ok(candidate) => return Some(candidate),
            Err(_) if !self.report.has_room() => {}
            Err(viable) if viable.is_empty() => self
                .report
                .add(self.no_match(name, candidates, arguments, span)),
            Err(viable) => {
                let error = Diagnostic::error(
                    span,
                    format!(
                        "this call of `{}` fits several overloads equally",
                        self.text(name.name)
                    ),
                );
                self.report.add(self.list(error, name, &viable));
            }
        }
        None
    }

    /// A Shadertoy channel of unknown type becomes what the first call that takes it needs.
    fn settle_channels(
        &mut self,
        mut choice: Choice,
        candidates: &[Candidate],
        arguments: &[ExpressionId],
    ) -> Choice {
        for &argument in arguments {
            let ExpressionKind::Variable(channel) = self.tree[argument].kind else {
                continue;
            };
            let Some(position) = self.open_channels.iter().position(|&open| open == channel) else {
                continue;
            };
            self.open_channels.swap_remove(position);
            for guess in
                [ChannelType::Cube, ChannelType::Volume, ChannelType::Flat].map(channel_sampler)
            {
                if choice.is_err() {
                    self.tree.variables[channel].ty = guess;
                    self.tree.expressions[argument].ty = guess;
                    choice = self.best(candidates, arguments);
                }
            }
        }
        choice
    }

    #[cold]
    fn no_match(
        &self,
        name: Identifier,
        candidates: &[Candidate],
        arguments: &[ExpressionId],
        span: Span,
    ) -> Diagnostic {
        let text = self.text(name.name).trim_start_matches('.');
        let misfits = |&candidate: &Candidate| -> Vec<usize> {
            (0..arguments.len())
                .filter(|&position| {
                    self.argument_cost(candidate, position, arguments[position])
                        .is_none()
                })
                .collect()
        };
        // The nearest candidate needs the fewest changes. Making an argument a float counts as a
        // small one.
        let distance = |candidate: &Candidate| {
            let is_near = |&position: &usize| {
                let as_float = self.ty(arguments[position]).shape().map(|shape| {
                    Type::Shaped(Shape {
                        scalar: Scalar::Float,
                        ..shape
                    })
                });
                as_float == Some(self.parameter_of(*candidate, position).0)
            };
            misfits(candidate)
                .iter()
                .map(|position| if is_near(position) { 1 } else { 3 })
                .sum::<u32>()
        };
        let mut nearest: Vec<Candidate> = candidates
            .iter()
            .copied()
            .filter(|&each| self.arity(each) == arguments.len())
            .collect();
        sort_by_ranks(&mut nearest, |candidate| [distance(candidate)]);
        let Some(&closest) = nearest.first() else {
            let message = match candidates {
                &[only] => {
                    format!(
                        "`{text}` takes {}, but is given {}",
                        count(self.arity(only), "argument"),
                        arguments.len()
                    )
                }
                _ => format!(
                    "no overload of `{text}` takes {}",
                    count(arguments.len(), "argument")
                ),
            };
            return self.list(Diagnostic::error(span, message), name, candidates);
        };
        let types: Vec<String> = arguments
            .iter()
            .map(|&argument| self.type_name(self.ty(argument)))
            .collect();
        let mut error = Diagnostic::error(
            name.span,
            format!("`{text}` cannot be called with `({})`", types.join(", ")),
        );
        for position in misfits(&closest).into_iter().take(MOST_LISTED).rev() {
            let (wanted, direction) = self.parameter_of(closest, position);
            let argument = arguments[position];
            error = error.label(
                self.span(argument),
                format!(
                    "expected {}, found `{}`",
                    self.quoted(wanted),
                    types[position]
                ),
            );
            if direction == Direction::In {
                error = self.suggest_conversion(error, argument, wanted);
            }
        }
        self.list(error, name, &nearest)
    }

    /// Adds a note for each candidate.
    fn list(
        &self,
        mut error: Diagnostic,
        name: Identifier,
        candidates: &[Candidate],
    ) -> Diagnostic {
        for &candidate in candidates.iter().take(MOST_LISTED) {
            error = error.note(format!("candidate: `{}`", self.signature(name, candidate)));
        }
        match candidates.len().saturating_sub(MOST_LISTED) {
            0 => error,
            more => error.note(format!("and {more} more")),
        }
    }

    fn signature(&self, name: Identifier, candidate: Candidate) -> String {
        let parameter = |position| {
            let (ty, direction) = self.parameter_of(candidate, position);
            let prefix = match direction {
                Direction::In => "",
                Direction::Out => "out ",
                Direction::InOut => "inout ",
            };
            format!("{prefix}{}", self.type_name(ty))
        };
        let parameters: Vec<String> = (0..self.arity(candidate)).map(parameter).collect();
        let result = match candidate {
            Candidate::Function(id) => self.tree[id].result,
            Candidate::BuiltIn(id) => self.tree[id].result,
        };
        format!(
            "{} {}({})",
            self.type_name(result),
            self.text(name.name).trim_start_matches('.'),
            parameters.join(", ")
        )
    }
}
