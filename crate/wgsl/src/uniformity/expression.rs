//! The graph of expressions. Every value depends on the control flow in which it is computed.

use super::graph::{Node, Reason};
use super::{Cause, Demand, Dependence, Given, Group, Walk};
use crate::builtins::{self, Needs};
use crate::syntax::Introducer;
use shaderscope_ir::spirv::GroupOperation;
use shaderscope_ir::{Op, Span};
use shaderscope_tree::intrinsic::{ImageAccess, Intrinsic, SubgroupDetail};
use shaderscope_tree::types::{Opaque, Type};
use shaderscope_tree::{
    BinaryOperator, ExpressionId, ExpressionKind, FunctionId, OverloadId, Storage,
};

/// Whether an instruction on a subgroup gives all of it the same result.
fn is_shared_by_subgroup(intrinsic: Intrinsic) -> bool {
    match intrinsic {
        Intrinsic::Subgroup(_, SubgroupDetail::Operation(operation)) => {
            operation == GroupOperation::Reduce
        }
        Intrinsic::Subgroup(op, _) => matches!(
            op,
            Op::SubgroupAll
                | Op::SubgroupAny
                | Op::SubgroupBallot
                | Op::SubgroupBroadcast
                | Op::SubgroupBroadcastFirst
        ),
        _ => false,
    }
}

/// The position of the argument that every invocation must give the same value for, if there is one.
fn uniform_argument(intrinsic: Intrinsic) -> Option<usize> {
    match intrinsic {
        Intrinsic::UniformLoad => Some(0),
        Intrinsic::Subgroup(
            Op::SubgroupShuffleUp | Op::SubgroupShuffleDown | Op::SubgroupShuffleXor,
            _,
        ) => Some(1),
        _ => None,
    }
}

impl Walk<'_> {
    pub(super) fn value(&mut self, id: ExpressionId, control: Node) -> Node {
        let expression = &self.tree[id];
        match expression.kind {
            _ if expression.constant.is_some() => control,
            ExpressionKind::Variable(variable)
                if self.variables.introducers[variable] != Introducer::Var =>
            {
                let value = self.values.get(&variable).copied().unwrap_or(control);
                self.graph.add(&[control, value])
            }
            ExpressionKind::Variable(_) | ExpressionKind::Dereference(_) => {
                let needs = [self.address(id, control), self.contents(id, control)];
                self.graph.add(&needs)
            }
            ExpressionKind::AddressOf(place) | ExpressionKind::Length(place) => {
                self.address(place, control)
            }
            ExpressionKind::Binary(..) => self.binary_chain(id, control),
            ExpressionKind::Assign {
                operator,
                target,
                value,
                ..
            } => {
                let mut needs = vec![self.address(target, control)];
                if operator.is_some() {
                    needs.push(self.contents(target, control));
                }
                needs.push(self.value(value, control));
                self.store(target, &needs);
                control
            }
            ExpressionKind::Call(function, ref arguments) => {
                self.call(function, arguments, expression.span, control)
            }
            ExpressionKind::BuiltIn(overload, ref arguments) => {
                self.built_in(id, overload, arguments, control)
            }
            ref kind => {
                let needs = self.values_of(&kind.operands(), control);
                self.graph.add(&needs)
            }
        }
    }

    fn values_of(&mut self, expressions: &[ExpressionId], control: Node) -> Vec<Node> {
        expressions
            .iter()
            .map(|&id| self.value(id, control))
            .collect()
    }

    /// The left side of a chain can nest deeper than the stack allows, so a loop walks down it.
    fn binary_chain(&mut self, mut id: ExpressionId, control: Node) -> Node {
        let mut links = Vec::new();
        while let ExpressionKind::Binary(operator, left, right) = self.tree[id].kind {
            links.push((operator, left, right));
            id = left;
        }
        let mut value = self.value(id, control);
        while let Some((operator, left, right)) = links.pop() {
            value = if matches!(
                operator,
                BinaryOperator::LogicalAnd | BinaryOperator::LogicalOr
            ) {
                // The right side runs only where the left has not decided.
                let undecided =
                    self.graph
                        .add_explained(&[value], Reason::Condition, self.tree[left].span);
                self.value(right, undecided)
            } else {
                let right = self.value(right, control);
                self.graph.add(&[value, right])
            };
        }
        value
    }

    /// Where a place is, which depends on its indexes and not on what it holds.
    fn address(&mut self, place: ExpressionId, control: Node) -> Node {
        match self.tree[place].kind {
            ExpressionKind::Index(whole, index) => {
                let needs = [self.address(whole, control), self.value(index, control)];
                self.graph.add(&needs)
            }
            ExpressionKind::Member(whole, _) | ExpressionKind::Swizzle(whole, _) => {
                self.address(whole, control)
            }
            ExpressionKind::Dereference(pointer) => self.value(pointer, control),
            _ => control,
        }
    }

    /// What the variable holds that a place is in, or that a pointer points into.
    fn contents(&mut self, place: ExpressionId, control: Node) -> Node {
        let Some(root) = self
            .variables
            .root(self.tree, place)
            .map(|root| root.variable)
        else {
            return control;
        };
        if let Some(&contents) = self.memory.get(&root) {
            return contents;
        }
        let variable = &self.tree[root];
        let can_write = match self.tree.types.as_pointer(variable.ty) {
            Some(pointer) => pointer.can_write,
            None => {
                variable.storage != Storage::Uniform && !variable.attributes.memory.is_read_only
            }
        };
        if can_write {
            self.graph
                .add_source(Reason::Memory(root), self.tree[place].span)
        } else {
            control
        }
    }

    /// Writing a part of a variable leaves the rest, so it then depends on what it held too.
    fn store(&mut self, place: ExpressionId, needs: &[Node]) {
        let Some(root) = self.variables.root(self.tree, place) else {
            return;
        };
        let Some(&old) = self.memory.get(&root.variable) else {
            return;
        };
        let new = self.graph.add_explained(
            needs,
            Reason::Assignment(root.variable),
            self.tree[place].span,
        );
        if !root.is_whole {
            self.graph.link(new, old);
        }
        self.memory.insert(root.variable, new);
    }

    fn call(
        &mut self,
        callee: FunctionId,
        arguments: &[ExpressionId],
        span: Span,
        control: Node,
    ) -> Node {
        let values = self.values_of(arguments, control);
        let mut contents = values.clone();
        for (position, &argument) in arguments.iter().enumerate() {
            if let Type::Pointer(_) = self.tree[argument].ty {
                let held = self.contents(argument, control);
                contents[position] = self.graph.add(&[values[position], held]);
            }
        }
        let node_of = |given: Given| match given {
            Given::Control => control,
            Given::Argument(position) => values[position],
            Given::Contents(position) => contents[position],
        };
        let summary = &self.summaries[callee];
        for &(given, cause) in &summary.demands {
            let (span, is_on_value) = match given {
                Given::Control => (span, false),
                Given::Argument(position) | Given::Contents(position) => {
                    (self.tree[arguments[position]].span, true)
                }
            };
            self.demands.push(Demand {
                node: node_of(given),
                cause,
                span,
                callee: Some(callee),
                is_on_value,
            });
        }
        let needs_of = |walk: &mut Self, dependence: &Dependence| {
            let mut needs = vec![control];
            if walk.spend(dependence.given.len()) {
                needs.extend(dependence.given.iter().map(|&given| node_of(given)));
            }
            if dependence.differs {
                needs.push(walk.graph.add_source(Reason::Call(callee), span));
            }
            needs
        };
        for (position, dependence) in &summary.contents {
            let mut needs = needs_of(self, dependence);
            needs.push(values[*position]);
            self.store(arguments[*position], &needs);
        }
        let needs = needs_of(self, &summary.result);
        self.graph.add(&needs)
    }

    fn built_in(
        &mut self,
        call: ExpressionId,
        overload: OverloadId,
        arguments: &[ExpressionId],
        control: Node,
    ) -> Node {
        let overload = &self.tree[overload];
        let span = self.tree[call].span;
        let mut values = self.values_of(arguments, control);
        if let Some(&(needs, Some(severity))) = self.facts.demands.get(&call)
            && self.group.has(needs)
        {
            let cause = Cause {
                function: overload.name,
                span,
                needs,
                severity,
            };
            let mut demand = |node, span, is_on_value| {
                self.demands.push(Demand {
                    node,
                    cause,
                    span,
                    callee: None,
                    is_on_value,
                });
            };
            demand(control, span, false);
            if let Some(position) = uniform_argument(overload.intrinsic) {
                demand(values[position], self.tree[arguments[position]].span, true);
            }
        }
        let may_differ = match builtins::find(overload.name)
            .map_or(Needs::Nothing, |function| function.needs)
        {
            Needs::Workgroup => return control,
            Needs::Subgroup
                if self.group == Group::Subgroup && is_shared_by_subgroup(overload.intrinsic) =>
            {
                return control;
            }
            Needs::Neighbours | Needs::Subgroup | Needs::Memory => true,
            Needs::Nothing => match (overload.intrinsic, overload.parameters[0].ty) {
                (
                    Intrinsic::Image(ImageAccess::Read),
                    Type::Opaque(Opaque::Formatted(_, texels)),
                ) => texels.can_write,
                _ => false,
            },
        };
        if may_differ {
            values.push(self.graph.add_source(Reason::BuiltIn(overload.name), span));
        }
        values.push(control);
        self.graph.add(&values)
    }
}
