//! The graph of one function. A node is a value or a point of control flow, and an edge says that
//! it is uniform only if the node that it leads to is.

use shaderscope_ir::{Arena, SideTable, Span, define_id};
use shaderscope_tree::{FunctionId, VariableId};
use std::collections::VecDeque;

define_id! { pub struct Node; }

/// What a node stands for, where that helps to explain a violation.
#[derive(Clone, Copy)]
pub enum Reason {
    /// A branch or a loop depends on this value.
    Condition,
    /// An input of the entry point.
    Input(VariableId),
    /// A read of memory that invocations can write.
    Memory(VariableId),
    /// The result of this built-in function.
    BuiltIn(&'static str),
    /// The result of a call, or what it leaves behind a pointer.
    Call(FunctionId),
    /// A local variable gets its value here.
    Assignment(VariableId),
}

struct NodeData {
    needs: Vec<Node>,
    reason: Option<(Reason, Span)>,
}

#[derive(Default)]
pub struct Graph {
    nodes: Arena<Node, NodeData>,
    /// The nodes that are not uniform, whatever their edges.
    sources: Vec<Node>,
    pub edges: usize,
}

impl Graph {
    pub fn add(&mut self, needs: &[Node]) -> Node {
        self.edges += needs.len();
        self.nodes.push(NodeData {
            needs: needs.to_vec(),
            reason: None,
        })
    }

    pub fn add_explained(&mut self, needs: &[Node], reason: Reason, span: Span) -> Node {
        let node = self.add(needs);
        self.nodes[node].reason = Some((reason, span));
        node
    }

    /// A value that may differ between invocations.
    pub fn add_source(&mut self, reason: Reason, span: Span) -> Node {
        let node = self.add_explained(&[], reason, span);
        self.sources.push(node);
        node
    }

    pub fn link(&mut self, from: Node, to: Node) {
        self.edges += 1;
        self.nodes[from].needs.push(to);
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Gives `mark` to each node that `start` leads to, unless it has one.
    pub fn mark<T: Copy>(&self, start: Node, mark: T, marks: &mut SideTable<Node, Option<T>>) {
        let mut pending = vec![start];
        while let Some(node) = pending.pop() {
            if marks[node].is_none() {
                marks[node] = Some(mark);
                pending.extend(&self.nodes[node].needs);
            }
        }
    }

    /// Finds the nodes that may differ between invocations, by a breadth-first search backwards from
    /// the sources. So each has a shortest way to one.
    pub fn taint(&self) -> Taint {
        let mut users = SideTable::<Node, Vec<Node>>::default();
        for (node, data) in self.nodes.iter() {
            for &need in &data.needs {
                users[need].push(node);
            }
        }
        let mut next = SideTable::<Node, Option<Node>>::default();
        for &source in &self.sources {
            next[source] = Some(source);
        }
        let mut pending: VecDeque<Node> = self.sources.iter().copied().collect();
        while let Some(node) = pending.pop_front() {
            for &user in &users[node] {
                if next[user].is_none() {
                    next[user] = Some(node);
                    pending.push_back(user);
                }
            }
        }
        Taint { next }
    }

    /// The reasons on the way from a node that is not uniform to its source, which is the last.
    pub fn explain(&self, mut node: Node, taint: &Taint) -> Vec<(Reason, Span)> {
        let mut reasons = Vec::new();
        loop {
            reasons.extend(self.nodes[node].reason);
            match taint.next[node] {
                Some(next) if next != node => node = next,
                _ => return reasons,
            }
        }
    }
}

pub struct Taint {
    /// For a node that is not uniform, the next on its way to a source. A source has itself.
    next: SideTable<Node, Option<Node>>,
}

impl Taint {
    pub fn differs(&self, node: Node) -> bool {
        self.next[node].is_some()
    }
}
