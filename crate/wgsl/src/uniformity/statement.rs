//! The graph of a function's statements. Each takes the node of the control flow before it, and
//! gives that of the control flow after it.
//!
//! Invocations that part at a branch meet again at its end, unless some can leave it by a jump. A
//! local variable has a new node after each assignment, as in SSA form, and where ways meet it has
//! one that depends on each of them.

use super::Walk;
use super::graph::{Node, Reason};
use crate::behaviour::{self, GOES_ON};
use crate::syntax::Introducer;
use shaderscope_ir::Span;
use shaderscope_tree::{Block, ExpressionId, Loop, Statement, StatementKind, Switch, VariableId};

/// A place where ways meet, with a node for each variable that may differ between them.
pub type Join = Vec<(VariableId, Node)>;

impl Walk<'_> {
    /// What the variables that a stretch of source may write hold now.
    fn snapshot(&mut self, span: Span) -> Join {
        let first = self
            .writes
            .partition_point(|&(position, _)| position < span.start);
        let end = self
            .writes
            .partition_point(|&(position, _)| position < span.end);
        if !self.spend(end - first) {
            return Join::new();
        }
        let mut written: Vec<VariableId> =
            self.writes[first..end].iter().map(|&(_, id)| id).collect();
        written.sort();
        written.dedup();
        written
            .into_iter()
            .filter_map(|id| Some((id, *self.memory.get(&id)?)))
            .collect()
    }

    /// A join for the same variables, that no way has reached so far.
    fn new_join(&mut self, like: &Join) -> Join {
        like.iter()
            .map(|&(id, _)| (id, self.graph.add(&[])))
            .collect()
    }

    /// Adds the current way to those that meet at `join`.
    fn flow_into(&mut self, join: &Join) {
        if self.spend(join.len()) {
            for (id, node) in join {
                self.graph.link(*node, self.memory[id]);
            }
        }
    }

    /// Goes on from a snapshot or a join.
    fn resume(&mut self, from: &Join) {
        if self.spend(from.len()) {
            self.memory.extend(from.iter().copied());
        }
    }

    pub(super) fn leave_function(&mut self) {
        self.flow_into(&self.returns.clone());
    }

    pub(super) fn statements(&mut self, statements: &[Statement], mut control: Node) -> Node {
        for statement in statements {
            let ways_out = behaviour::of(statement);
            let after = self.statement(statement, control);
            let all_meet_again = match statement.kind {
                StatementKind::Block(_) => false,
                _ => ways_out == GOES_ON,
            };
            if !all_meet_again {
                control = after;
            }
            if !ways_out.goes_on {
                break;
            }
        }
        control
    }

    /// Gives the control flow of those invocations that did not leave by a jump.
    fn statement(&mut self, statement: &Statement, control: Node) -> Node {
        let span = statement.span;
        match statement.kind {
            StatementKind::Declare(id) => self.declare(id, control),
            StatementKind::Expression(expression) => {
                self.value(expression, control);
            }
            StatementKind::Block(ref block) => return self.statements(&block.statements, control),
            StatementKind::If {
                ref arms,
                ref otherwise,
                ..
            } => return self.branches(arms, otherwise.as_ref(), span, control),
            StatementKind::Switch(ref switch) => return self.switch(switch, span, control),
            StatementKind::Loop(ref looped) => return self.looped(looped, span, control),
            StatementKind::Break => self.flow_into(&self.exits.last().cloned().unwrap_or_default()),
            StatementKind::Continue => {
                self.flow_into(&self.turns.last().cloned().unwrap_or_default())
            }
            // The invocation runs on as a helper.
            StatementKind::Discard => {}
            StatementKind::Return(value) => {
                if let Some(value) = value {
                    let value = self.value(value, control);
                    self.graph.link(self.result, value);
                }
                self.leave_function();
            }
        }
        control
    }

    fn declare(&mut self, id: VariableId, control: Node) {
        let mut value = control;
        if let Some(initializer) = self.tree[id].initializer {
            let computed = self.value(initializer, control);
            value =
                self.graph
                    .add_explained(&[computed], Reason::Assignment(id), self.tree[id].span);
        }
        if self.variables.introducers[id] == Introducer::Var {
            self.memory.insert(id, value);
        } else {
            self.values.insert(id, value);
        }
    }

    /// The control flow on either side of a branch.
    pub(super) fn branch(&mut self, condition: ExpressionId, control: Node) -> Node {
        let value = self.value(condition, control);
        self.graph
            .add_explained(&[value], Reason::Condition, self.tree[condition].span)
    }

    /// One way through a branch. If it can reach its end, it meets the others at `end`.
    fn way(&mut self, statements: &[Statement], control: Node, end: &Join) -> Node {
        let after = self.statements(statements, control);
        if behaviour::of_all(statements).goes_on {
            self.flow_into(end);
        }
        after
    }

    fn branches(
        &mut self,
        arms: &[(ExpressionId, Block)],
        otherwise: Option<&Block>,
        span: Span,
        mut control: Node,
    ) -> Node {
        let written = self.snapshot(span);
        let end = self.new_join(&written);
        let after = self.graph.add(&[]);
        // An `else if` is an `if` inside an `else`. Those after the last that can jump meet again
        // before the chain ends, so they have no part in what follows it.
        let jumps = |block: &Block| behaviour::of_all(&block.statements) != GOES_ON;
        let last_jump = match otherwise {
            Some(block) if jumps(block) => Some(arms.len()),
            _ => arms.iter().rposition(|(_, block)| jumps(block)),
        };
        for (position, (condition, block)) in arms.iter().enumerate() {
            control = self.branch(*condition, control);
            let before = self.snapshot(self.tree.scopes[block.scope].span);
            let arm = self.way(&block.statements, control, &end);
            if Some(position) <= last_jump {
                self.graph.link(after, arm);
            }
            self.resume(&before);
        }
        let last = self.way(
            otherwise.map_or(&[], |block| &block.statements),
            control,
            &end,
        );
        if last_jump == Some(arms.len()) {
            self.graph.link(after, last);
        }
        self.resume(&end);
        after
    }

    fn switch(&mut self, switch: &Switch, span: Span, control: Node) -> Node {
        let control = self.branch(switch.selector, control);
        let before = self.snapshot(span);
        let end = self.new_join(&before);
        self.exits.push(end.clone());
        let after = self.graph.add(&[]);
        for case in &switch.cases {
            let way = self.way(&case.statements, control, &end);
            self.graph.link(after, way);
            self.resume(&before);
        }
        self.exits.pop();
        self.resume(&end);
        after
    }

    fn looped(&mut self, looped: &Loop, span: Span, outside: Node) -> Node {
        self.statements(&looped.start, outside);
        let before = self.snapshot(span);
        let [head, turn, end] = [(); 3].map(|_| self.new_join(&before));
        self.flow_into(&head);
        self.resume(&head);
        let top = self.graph.add(&[outside]);
        let mut control = top;
        if let Some(condition) = looped.condition {
            control = self.branch(condition, control);
            self.flow_into(&end);
        }
        self.exits.push(end.clone());
        self.turns.push(turn.clone());
        let body = &looped.body.statements;
        control = self.way(body, control, &turn);
        self.turns.pop();
        if behaviour::of_all(body).ends_turn() {
            self.resume(&turn);
            if let Some(step) = looped.step {
                self.value(step, control);
            }
            if let Some(continuing) = &looped.continuing {
                control = self.statements(&continuing.statements, control);
            }
            self.graph.link(top, control);
            self.flow_into(&head);
        }
        self.exits.pop();
        self.resume(&end);
        control
    }
}
