//! Statements, as the IR's structured control flow.
//!
//! The IR has `if`, `switch`, `loop` and `block`, each with regions of code. A region ends by
//! exiting one of the constructs around it, or by repeating a loop. So `break` is an exit from its
//! loop or `switch`, and `continue` is a repeat, or an exit from a block around the loop's body.

use super::{Home, Lowerer};

use crate::operator::BinaryOperator;
use crate::tree::{
    Block, Case, ExpressionId, Loop, ScopeId, Statement, StatementKind, Switch, VariableId,
};
use crate::types::Type;
use shaderscope_ir::spirv::StorageClass;
use shaderscope_ir::{Detail, Hint, Inst, Op, Region, ScopeData, Span, Value};

/// A longer `else if` chain becomes guards in one block, so that it does not nest.
pub(super) const LONGEST_NESTED_CHAIN: usize = 4;

/// Where `break` and `continue` go.
#[derive(Clone, Copy, Default)]
pub struct Jumps {
    on_break: Option<Inst>,
    /// A loop to repeat, or the block around its body to exit.
    on_continue: Option<Inst>,
}

/// Whether the statements hold a `continue` of the loop that they are directly in.
fn continues(statements: &[Statement]) -> bool {
    statements.iter().any(|statement| match &statement.kind {
        StatementKind::Continue => true,
        StatementKind::Block(block) => continues(&block.statements),
        StatementKind::If {
            arms, otherwise, ..
        } => arms
            .iter()
            .map(|arm| &arm.1)
            .chain(otherwise)
            .any(|block| continues(&block.statements)),
        StatementKind::Switch(switch) => {
            switch.cases.iter().any(|case| continues(&case.statements))
        }
        _ => false,
    })
}

/// Whether control plainly cannot get past the statements. Jumps under a condition do not count.
fn ends_in_jump(statements: &[Statement]) -> bool {
    statements.iter().any(|statement| match &statement.kind {
        StatementKind::Break
        | StatementKind::Continue
        | StatementKind::Discard
        | StatementKind::Return(_) => true,
        StatementKind::Block(block) => ends_in_jump(&block.statements),
        _ => false,
    })
}

impl Lowerer<'_> {
    pub(super) fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            if self.builder.is_terminated() || self.is_over_budget() {
                return;
            }
            self.at(statement.span);
            self.statement(statement);
        }
    }

    /// Runs `lower` with its instructions marked as inside this scope, for the debugger.
    fn in_scope(&mut self, id: ScopeId, lower: impl FnOnce(&mut Self)) {
        let outer = self.builder.location.scope;
        if let Some(function) = outer.map(|outer| self.builder.module.scopes[outer].function) {
            let data = ScopeData {
                parent: outer,
                function,
                span: self.tree.scopes[id].span,
            };
            self.builder.location.scope =
                Some(*self.scopes[id].get_or_insert_with(|| self.builder.module.scopes.push(data)));
        }
        lower(self);
        self.builder.location.scope = outer;
    }

    fn block(&mut self, block: &Block) {
        self.in_scope(block.scope, |lowerer| lowerer.statements(&block.statements));
    }

    /// Runs `lower` inside `region`. If control reaches the end, it exits `construct` with the
    /// value that `lower` gives.
    pub(super) fn fill(
        &mut self,
        region: Region,
        construct: Inst,
        lower: impl FnOnce(&mut Self) -> Option<Value>,
    ) {
        let outer_region = std::mem::replace(&mut self.builder.region, region);
        let outer_location = self.builder.location;
        let result = lower(self);
        self.builder.location = outer_location;
        if !self.builder.is_terminated() {
            self.builder.exit(construct, result.as_slice());
        }
        self.builder.region = outer_region;
    }

    /// As [`fill`](Self::fill), for a construct with no result.
    fn fill_with(&mut self, region: Region, construct: Inst, lower: impl FnOnce(&mut Self)) {
        self.fill(region, construct, |lowerer| {
            lower(lowerer);
            None
        });
    }

    fn statement(&mut self, statement: &Statement) {
        match &statement.kind {
            StatementKind::Declare(variable) => self.declare_local(*variable, statement.span),
            StatementKind::Expression(expression) => self.discard_value(*expression),
            StatementKind::Block(block) => self.block(block),
            StatementKind::If {
                arms, otherwise, ..
            } if arms.len() > LONGEST_NESTED_CHAIN => self.guards(arms, otherwise.as_ref()),
            StatementKind::If {
                arms,
                otherwise,
                hint,
            } => self.branches(arms, otherwise.as_ref(), *hint),
            StatementKind::Switch(switch) => {
                self.in_scope(switch.scope, |lowerer| lowerer.switch(switch))
            }
            StatementKind::Loop(looped) => self.in_scope(looped.scope, |lowerer| {
                lowerer.looped(looped, statement.span)
            }),
            StatementKind::Break => {
                if let Some(target) = self.jumps.on_break {
                    self.builder.exit(target, &[]);
                }
            }
            StatementKind::Continue => match self.jumps.on_continue {
                Some(target) if self.builder.module[target].op == Op::Loop => {
                    self.builder.repeat(target, &[])
                }
                Some(target) => self.builder.exit(target, &[]),
                None => {}
            },
            StatementKind::Discard if self.tree.semantics.discard_demotes => {
                self.builder.inst(Op::Demote, &[], Detail::None);
            }
            StatementKind::Discard => {
                self.builder.inst(Op::Discard, &[], Detail::None);
            }
            StatementKind::Return(value) => {
                let value = value.map(|value| self.value(value));
                self.at(statement.span);
                self.leave(value);
            }
        }
    }

    fn declare_local(&mut self, id: VariableId, span: Span) {
        let variable = &self.tree[id];
        if let (Type::Pointer(_), Some(pointer)) = (variable.ty, variable.initializer) {
            let place = self.pointee(pointer);
            self.point(id, place);
        } else if let (false, Some(resource)) = (self.has_data(variable.ty), variable.initializer) {
            let pointers = self.resources_of(resource);
            self.resources.insert(id, pointers);
        } else if !self.is_folded(id) {
            let initializer = self.tree[id].initializer.map(|value| self.value(value));
            self.at(span);
            let pointer = self.variable_for(id, StorageClass::Function, initializer);
            self.homes[id] = Some(Home::Pointer(pointer));
        }
    }

    /// Lowers an `else if` chain with each `if` in the `else` of the one before.
    fn branches(
        &mut self,
        arms: &[(ExpressionId, Block)],
        otherwise: Option<&Block>,
        hint: Option<Hint>,
    ) {
        let Some(((condition, body), later)) = arms.split_first() else {
            if let Some(block) = otherwise {
                self.block(block);
            }
            return;
        };
        let (construct, accept, reject) = self.branch(*condition);
        self.builder.module[construct].hint = hint;
        self.fill_with(accept, construct, |lowerer| lowerer.block(body));
        self.fill_with(reject, construct, |lowerer| {
            lowerer.branches(later, otherwise, None)
        });
    }

    /// Starts an `if` on a condition. Gives it, and its regions for true and for false.
    pub(super) fn branch(&mut self, condition: ExpressionId) -> (Inst, Region, Region) {
        let value = self.value(condition);
        self.at(self.tree[condition].span);
        self.builder.begin_if(value)
    }

    /// Lowers an `else if` chain as a row of `if`s in one block. The arm that runs exits the block,
    /// which skips the rest.
    fn guards(&mut self, arms: &[(ExpressionId, Block)], otherwise: Option<&Block>) {
        let (chain, region) = self.builder.begin_block();
        self.fill_with(region, chain, |lowerer| {
            for (condition, body) in arms {
                let (guard, accept, reject) = lowerer.branch(*condition);
                lowerer.fill_with(accept, chain, |lowerer| lowerer.block(body));
                lowerer.fill_with(reject, guard, |_| {});
            }
            if let Some(block) = otherwise {
                lowerer.block(block);
            }
        });
    }

    fn looped(&mut self, looped: &Loop, span: Span) {
        self.statements(&looped.start);
        self.at(span);
        let (construct, region) = self.builder.begin_loop(&[]);
        self.builder.module[construct].hint = looped.hint;
        let outer_jumps = std::mem::replace(
            &mut self.jumps,
            Jumps {
                on_break: Some(construct),
                on_continue: Some(construct),
            },
        );
        self.fill_with(region, construct, |lowerer| {
            if !looped.tests_last {
                lowerer.test(looped, construct);
            }
            // If the step or the test comes after the body, `continue` must not skip it. The body
            // then gets a block for `continue` to exit.
            if let Some(continuing) = &looped.continuing {
                lowerer.in_scope(looped.body.scope, |lowerer| {
                    lowerer.body_and_continuing(&looped.body.statements, continuing)
                });
            } else if (looped.tests_last || looped.step.is_some())
                && continues(&looped.body.statements)
            {
                let (body, region) = lowerer.builder.begin_block();
                lowerer.jumps.on_continue = Some(body);
                lowerer.fill_with(region, body, |lowerer| lowerer.block(&looped.body));
            } else {
                lowerer.block(&looped.body);
            }
            if lowerer.builder.is_terminated() {
                return;
            }
            if let Some(step) = looped.step {
                lowerer.discard_value(step);
            }
            if looped.tests_last {
                lowerer.test(looped, construct);
            }
            lowerer.builder.repeat(construct, &[]);
        });
        self.jumps = outer_jumps;
    }

    /// Only the statements from the first `continue` on go in the block that it exits, so that
    /// `continuing` can see what the earlier ones declare.
    fn body_and_continuing(&mut self, body: &[Statement], continuing: &Block) {
        let is_straight = |statement: &Statement| !continues(std::slice::from_ref(statement));
        let straight = body.iter().take_while(|each| is_straight(each)).count();
        let (before, after) = body.split_at(straight);
        self.statements(before);
        if !after.is_empty() && !self.builder.is_terminated() {
            let (rest, region) = self.builder.begin_block();
            self.jumps.on_continue = Some(rest);
            self.fill_with(region, rest, |lowerer| lowerer.statements(after));
        }
        self.block(continuing);
    }

    /// Exits the loop `construct` if its condition is false.
    fn test(&mut self, looped: &Loop, construct: Inst) {
        if let Some(variable) = looped.declares {
            self.declare_local(variable, self.tree[variable].span);
        }
        if let Some(condition) = looped.condition
            && self.tree.fixed_constant(condition) != Some(&[1])
        {
            let (test, accept, reject) = self.branch(condition);
            self.fill_with(accept, test, |_| {});
            self.fill_with(reject, construct, |_| {});
        }
    }

    /// The IR's cases do not fall through, so each run of cases that do becomes one case.
    fn switch(&mut self, switch: &Switch) {
        let selector = self.value(switch.selector);
        // A variable that one case declares is in scope in the later ones.
        let before_last = &switch.cases[..switch.cases.len().saturating_sub(1)];
        for statement in before_last.iter().flat_map(|case| &case.statements) {
            if let StatementKind::Declare(variable) = statement.kind
                && !self.is_folded(variable)
            {
                self.declare(variable, StorageClass::Function, None);
            }
        }
        let runs = switch
            .cases
            .split_inclusive(|case| ends_in_jump(&case.statements));
        let (default, labelled): (Vec<&[Case]>, Vec<&[Case]>) =
            runs.partition(|run| run.iter().any(|case| case.is_default));
        let values = labelled.iter().map(|run| {
            run.iter()
                .flat_map(|case| case.values.iter().copied())
                .collect()
        });
        self.at(self.tree[switch.selector].span);
        let construct = self.builder.begin_switch(selector, values.collect());
        self.builder.module[construct].hint = switch.hint;
        let outer_break = self.jumps.on_break.replace(construct);
        let runs = labelled
            .into_iter()
            .chain([default.first().copied().unwrap_or_default()]);
        let regions = self.builder.module[construct].regions.clone();
        for (region, run) in regions.into_iter().zip(runs) {
            self.fill_with(region, construct, |lowerer| {
                lowerer.run_of_cases(selector, run, switch.cases.last())
            });
        }
        self.jumps.on_break = outer_break;
    }

    /// Lowers cases that fall through to each other. The last always runs. Each other one is under
    /// an `if`, which holds if control came in at its label or at an earlier one.
    ///
    /// ```text
    /// case 1: a(); case 2: b(); break;    =>    case 1, 2: if (selector == 1) a(); b();
    /// ```
    fn run_of_cases(&mut self, selector: Value, run: &[Case], final_case: Option<&Case>) {
        let Some((last, earlier)) = run.split_last() else {
            return;
        };
        let default = run
            .iter()
            .position(|case| case.is_default)
            .unwrap_or(run.len());
        let mut conditions =
            self.label_tests(selector, earlier[..default.min(earlier.len())].iter());
        // From the default on, it is easier to say that control came in at no later label.
        let later = self.label_tests(selector, run.iter().skip(default + 1).rev());
        for comes_later in later.into_iter().rev() {
            conditions.push(self.builder.op(Op::Not, &[comes_later]));
        }
        for (case, condition) in earlier.iter().zip(conditions) {
            let (construct, accept, reject) = self.builder.begin_if(condition);
            self.fill_with(accept, construct, |lowerer| lowerer.shared_case(case));
            self.fill_with(reject, construct, |_| {});
        }
        if final_case.is_some_and(|case| std::ptr::eq(case, last)) {
            self.statements(&last.statements)
        } else {
            self.shared_case(last)
        }
    }

    /// For each case, whether the selector is one of its labels or of those before it.
    fn label_tests<'c>(
        &mut self,
        selector: Value,
        cases: impl Iterator<Item = &'c Case>,
    ) -> Vec<Value> {
        let ty = self.builder.ty(selector);
        let mut tests = Vec::new();
        let mut so_far = None;
        for case in cases {
            for &bits in &case.values {
                let label = self.builder.module.constant(ty, &[bits]);
                let matches = self.binary(BinaryOperator::Equal, selector, label);
                so_far = Some(match so_far {
                    Some(earlier) => self.builder.op(Op::Or, &[earlier, matches]),
                    None => matches,
                });
            }
            tests.extend(so_far);
        }
        tests
    }

    /// Lowers a case whose variables were declared before the `switch`, so that a declaration only
    /// stores its initializer.
    fn shared_case(&mut self, case: &Case) {
        for statement in &case.statements {
            match statement.kind {
                StatementKind::Declare(id) if !self.builder.is_terminated() => {
                    if let (Some(Home::Pointer(pointer)), Some(initializer)) =
                        (self.homes[id], self.tree[id].initializer)
                    {
                        let value = self.value(initializer);
                        self.at(statement.span);
                        self.builder.store(pointer, value);
                    }
                }
                _ => self.statements(std::slice::from_ref(statement)),
            }
        }
    }
}
