//! What the shape of a function's body shows: code that cannot be reached, and paths that return
//! nothing.
//!
//! It works out, from the inside outwards, the ways in which control can leave each statement. Java
//! calls this "can complete normally". Of conditions, only a loop's constant `true` is understood.

use super::Checker;
use crate::profile::{Profile, sksl_rule};
use shaderscope_ir::{Diagnostic, Span};
use shaderscope_tree::types::Type;
use shaderscope_tree::{
    Block, ExpressionId, ExpressionKind, FunctionId, Loop, Statement, StatementKind, Switch, Tree,
};

/// The ways that control can leave some statements.
#[derive(Clone, Copy)]
struct Exits {
    /// Control can go on to the next statement.
    completes: bool,
    breaks: bool,
    continues: bool,
    returns: bool,
}

impl Exits {
    const NONE: Exits = Exits {
        completes: false,
        breaks: false,
        continues: false,
        returns: false,
    };
    const COMPLETES: Exits = Exits {
        completes: true,
        ..Exits::NONE
    };

    /// The ways out of this code and of `next`, which runs after it.
    fn followed_by(self, next: Exits) -> Exits {
        Exits {
            completes: next.completes,
            ..self.or(next)
        }
    }

    fn or(self, other: Exits) -> Exits {
        Exits {
            completes: self.completes || other.completes,
            breaks: self.breaks || other.breaks,
            continues: self.continues || other.continues,
            returns: self.returns || other.returns,
        }
    }
}

struct Walker<'a> {
    tree: &'a Tree,
    profile: &'a Profile,
    /// The first statement of each dead stretch, and the statement that cuts it off.
    unreachable: Vec<(Span, &'a Statement)>,
}

impl Checker<'_> {
    pub(super) fn check_flow(&mut self, id: FunctionId, body: &Block, braces: Span) {
        let mut walker = Walker {
            tree: &self.tree,
            profile: &self.profile,
            unreachable: Vec::new(),
        };
        let exits = walker.statements(&body.statements);
        for (span, cause) in walker.unreachable {
            let is_refused = self.profile.follows(sksl_rule::NO_UNREACHABLE_CODE)
                && !matches!(cause.kind, StatementKind::Loop(_));
            let make = if is_refused {
                Diagnostic::error
            } else {
                Diagnostic::warning
            };
            self.report.add(
                make(span, "this code is never reached")
                    .label(cause.span, "control does not get past this"),
            );
        }
        let function = &self.tree[id];
        if function.result == Type::Void || !exits.completes {
            return;
        }
        let name = self.text(function.name);
        let result = self.quoted(function.result);
        let end = Span {
            start: braces.end.saturating_sub(1),
            ..braces
        };
        let diagnostic = if !exits.returns {
            Diagnostic::error(
                function.span,
                format!("`{name}` never returns its {result}"),
            )
        } else {
            let make = if self.profile.follows(sksl_rule::EVERY_PATH_RETURNS) {
                Diagnostic::error
            } else {
                Diagnostic::warning
            };
            make(
                function.span,
                format!("`{name}` can end without returning its {result}"),
            )
        };
        self.report
            .add(diagnostic.label(end, "control can reach this"));
    }
}

impl<'a> Walker<'a> {
    fn statements(&mut self, statements: &'a [Statement]) -> Exits {
        let mut exits = Exits::COMPLETES;
        for (index, statement) in statements.iter().enumerate() {
            exits = exits.followed_by(self.statement(statement));
            if !exits.completes {
                let is_sure = !(self.profile.follows(sksl_rule::LOOPS_RUN_ONCE)
                    && matches!(statement.kind, StatementKind::Loop(_)));
                // A `break` after a `return` is a habit, not a mistake.
                if is_sure
                    && let Some(dead) = statements.get(index + 1)
                    && !matches!(dead.kind, StatementKind::Break)
                {
                    self.unreachable.push((dead.span, statement));
                }
                exits.returns |= statements[index..]
                    .iter()
                    .any(|dead| matches!(dead.kind, StatementKind::Return(_)));
                break;
            }
        }
        exits
    }

    fn statement(&mut self, statement: &'a Statement) -> Exits {
        match &statement.kind {
            StatementKind::Expression(expression) if self.ends_invocation(*expression) => Exits {
                returns: true,
                ..Exits::NONE
            },
            StatementKind::Declare(_) | StatementKind::Expression(_) => Exits::COMPLETES,
            StatementKind::Block(block) => self.statements(&block.statements),
            StatementKind::If {
                arms, otherwise, ..
            } => {
                let mut exits = match otherwise {
                    Some(block) => self.statements(&block.statements),
                    None => Exits::COMPLETES,
                };
                for (_, block) in arms {
                    exits = exits.or(self.statements(&block.statements));
                }
                exits
            }
            StatementKind::Switch(switch) => self.switch(switch),
            StatementKind::Loop(looped) => self.looped(looped),
            StatementKind::Break => Exits {
                breaks: true,
                ..Exits::NONE
            },
            StatementKind::Continue => Exits {
                continues: true,
                ..Exits::NONE
            },
            StatementKind::Discard | StatementKind::Return(_) => Exits {
                returns: true,
                ..Exits::NONE
            },
        }
    }

    fn ends_invocation(&self, expression: ExpressionId) -> bool {
        match self.tree[expression].kind {
            ExpressionKind::BuiltIn(overload, _) => self.tree[overload].intrinsic.ends_invocation(),
            _ => false,
        }
    }

    fn switch(&mut self, switch: &'a Switch) -> Exits {
        // Only the last case completes the `switch`; the others fall into the next.
        let mut exits = Exits::COMPLETES;
        for case in &switch.cases {
            exits = exits.followed_by(self.statements(&case.statements));
        }
        let may_miss = !switch.cases.iter().any(|case| case.is_default);
        Exits {
            completes: exits.completes || exits.breaks || may_miss,
            breaks: false,
            ..exits
        }
    }

    fn looped(&mut self, looped: &'a Loop) -> Exits {
        let body = self.statements(&looped.body.statements);
        let is_true = |condition: ExpressionId| self.tree.fixed_constant(condition) == Some(&[1]);
        // Skia takes it that a loop runs at least once.
        let is_tested = !(looped.tests_last || self.profile.follows(sksl_rule::LOOPS_RUN_ONCE))
            || body.completes
            || body.continues;
        let completes = body.breaks || (is_tested && !looped.condition.is_none_or(is_true));
        Exits {
            completes,
            returns: body.returns,
            ..Exits::NONE
        }
    }
}
