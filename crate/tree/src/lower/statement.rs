//! Statements, as the IR's structured control flow.

use super::{Home, Lowerer};
use crate::compute;
use crate::operator::BinaryOperator;
use crate::tree::{
    Block, Case, ExpressionId, Loop, ScopeId, Statement, StatementKind, Switch, VariableId,
};
use shaderscope_ir::spirv::StorageClass;
use shaderscope_ir::{Hint, Inst, Op, Region, ScopeData, Value};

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

    /// Fills a region, and leaves `construct` at its end with what `lower` gives.
    pub(super) fn fill(
        &mut self,
        region: Region,
        construct: Inst,
        lower: impl FnOnce(&mut Self) -> Option<Value>,
    ) {
        let outer = (
            std::mem::replace(&mut self.builder.region, region),
            self.builder.location,
        );
        let result = lower(self);
        self.builder.location = outer.1;
        if !self.builder.is_terminated() {
            self.builder.exit(construct, result.as_slice());
        }
        self.builder.region = outer.0;
    }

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
                is_static,
            } => self.branches(arms, otherwise.as_ref(), *is_static),
            StatementKind::Switch(switch) => {
                self.in_scope(switch.scope, |lowerer| lowerer.switch(switch))
            }
            StatementKind::Loop(looped) => self.in_scope(looped.scope, |lowerer| {
                lowerer.looped(looped, statement.span)
            }),
            StatementKind::Break => self
                .jumps
                .on_break
                .into_iter()
                .for_each(|target| self.builder.exit(target, &[])),
            StatementKind::Continue => self.jumps.on_continue.into_iter().for_each(|target| {
                match self.builder.module[target].op {
                    Op::Loop => self.builder.repeat(target, &[]),
                    _ => self.builder.exit(target, &[]),
                }
            }),
            StatementKind::Discard => drop(self.builder.inst(Op::Discard, &[], Default::default())),
            StatementKind::Return(value) => {
                let value = value.map(|value| self.value(value));
                self.at(statement.span);
                self.builder.ret(value);
            }
        }
    }

    fn declare_local(&mut self, id: VariableId, span: shaderscope_ir::Span) {
        if !self.is_folded(id) {
            let initializer = self.tree[id].initializer.map(|value| self.value(value));
            self.at(span);
            self.homes[id] = Some(Home::Pointer(self.variable_for(
                id,
                StorageClass::Function,
                initializer,
            )));
        }
    }

    fn branches(
        &mut self,
        arms: &[(ExpressionId, Block)],
        otherwise: Option<&Block>,
        is_static: bool,
    ) {
        let Some(((condition, body), later)) = arms.split_first() else {
            return otherwise.into_iter().for_each(|block| self.block(block));
        };
        let (construct, accept, reject) = self.branch(*condition);
        self.builder.module[construct].hint = is_static.then_some(Hint::Static);
        self.fill_with(accept, construct, |lowerer| lowerer.block(body));
        self.fill_with(reject, construct, |lowerer| {
            lowerer.branches(later, otherwise, false)
        });
    }

    pub(super) fn branch(&mut self, condition: ExpressionId) -> (Inst, Region, Region) {
        let value = self.value(condition);
        self.at(self.tree[condition].span);
        self.builder.begin_if(value)
    }

    fn guards(&mut self, arms: &[(ExpressionId, Block)], otherwise: Option<&Block>) {
        let (chain, region) = self.builder.begin_block();
        self.fill_with(region, chain, |lowerer| {
            for (condition, body) in arms {
                let (guard, accept, reject) = lowerer.branch(*condition);
                lowerer.fill_with(accept, chain, |lowerer| lowerer.block(body));
                lowerer.fill_with(reject, guard, |_| {});
            }
            otherwise.into_iter().for_each(|block| lowerer.block(block));
        });
    }

    fn looped(&mut self, looped: &Loop, span: shaderscope_ir::Span) {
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
            if (looped.tests_last || looped.step.is_some()) && continues(&looped.body.statements) {
                let (body, region) = lowerer.builder.begin_block();
                lowerer.jumps.on_continue = Some(body);
                lowerer.fill_with(region, body, |lowerer| lowerer.block(&looped.body));
            } else {
                lowerer.block(&looped.body);
            }
            if lowerer.builder.is_terminated() {
                return;
            }
            looped
                .step
                .into_iter()
                .for_each(|step| lowerer.discard_value(step));
            if looped.tests_last {
                lowerer.test(looped, construct);
            }
            lowerer.builder.repeat(construct, &[]);
        });
        self.jumps = outer_jumps;
    }

    fn test(&mut self, looped: &Loop, construct: Inst) {
        looped
            .declares
            .into_iter()
            .for_each(|variable| self.declare_local(variable, self.tree[variable].span));
        if let Some(condition) = looped
            .condition
            .filter(|&condition| self.tree.fixed_constant(condition) != Some(&[1]))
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
        let declared = switch
            .cases
            .iter()
            .rev()
            .skip(1)
            .rev()
            .flat_map(|case| &case.statements);
        for statement in declared {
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
        self.builder.module[construct].hint = switch.is_static.then_some(Hint::Static);
        let outer_break = self.jumps.on_break.replace(construct);
        let runs = labelled
            .into_iter()
            .chain([default.first().copied().unwrap_or_default()]);
        for (region, run) in self.builder.module[construct]
            .regions
            .clone()
            .into_iter()
            .zip(runs)
        {
            self.fill_with(region, construct, |lowerer| {
                lowerer.run_of_cases(selector, run, switch.cases.last())
            });
        }
        self.jumps.on_break = outer_break;
    }

    /// Each case but the last runs if control came in at its label or at an earlier one.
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
        conditions.extend(
            later
                .into_iter()
                .rev()
                .map(|comes_later| self.builder.op(Op::Not, &[comes_later])),
        );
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
        let (ty, mut so_far) = (self.builder.ty(selector), None);
        let test = |case: &Case| {
            for &bits in &case.values {
                let label = self.builder.module.constant(ty, &[bits]);
                let matches = compute::binary(
                    &mut self.builder,
                    &self.tree.semantics,
                    BinaryOperator::Equal,
                    selector,
                    label,
                );
                so_far = Some(so_far.map_or(matches, |earlier| {
                    self.builder.op(Op::Or, &[earlier, matches])
                }));
            }
            so_far
        };
        cases.filter_map(test).collect()
    }

    /// A case whose variables were declared before the `switch`.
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
