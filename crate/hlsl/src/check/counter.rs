//! The hidden counter of a structured buffer, which is a buffer of its own here.
//!
//! An array of buffers has an array of counters. A function that counts in one of its parameters
//! gets one more, which points to the counter.

use super::{Checker, Value};
use crate::types::{Kind, Ty};
use shaderscope_ir::{Op, Span};
use shaderscope_tree::attributes::Placement;
use shaderscope_tree::intrinsic::Intrinsic;
use shaderscope_tree::types::layout::Packing;
use shaderscope_tree::{
    BinaryOperator, Direction, ExpressionId, ExpressionKind, Storage, VariableId,
};

impl Checker<'_> {
    /// An increment gives the old count, and a decrement the new.
    pub(super) fn step_counter(&mut self, buffer: Value, change: i64, span: Span) -> Value {
        let counter = self.counter_of(buffer, span);
        let step = self.integer(Kind::Uint, change, span);
        let add = Intrinsic::Atomic(Op::AtomicAdd);
        let old = self.built_in("counter", add, &[counter, step], Ty::UINT, span);
        if change < 0 {
            self.binary(BinaryOperator::Add, old, step, span)
        } else {
            old
        }
    }

    pub(super) fn counter_of(&mut self, buffer: Value, span: Span) -> Value {
        if self.has_effects(buffer) {
            return self.unsupported(buffer.span, "side effects in the choice of a buffer");
        }
        let place = match self.tree[buffer.id].kind {
            ExpressionKind::Variable(parameter) => return self.passed_counter(parameter, span),
            ExpressionKind::AddressOf(place) => place,
            _ => return self.poison(span),
        };
        let Some(owner) = self.tree.root(place) else {
            return self.poison(span);
        };
        let counter = self.counter_variable(owner);
        self.units[self.unit].globals.push(counter);
        let whole = self.variable(counter, Ty::UINT, span);
        let (Some(index), Some((block, _))) = (
            self.index_in(place),
            self.tree.types.indexed(self.tree[counter].ty),
        ) else {
            return whole;
        };
        let element = self.add_lowered(ExpressionKind::Index(whole.id, index), block, span);
        self.add(ExpressionKind::Member(element, 0), Ty::UINT, span)
    }

    /// The index that picks a buffer from its array.
    fn index_in(&self, place: ExpressionId) -> Option<ExpressionId> {
        self.tree
            .path(place)
            .find_map(|part| match self.tree[part].kind {
                ExpressionKind::Index(_, index) => Some(index),
                _ => None,
            })
    }

    fn counter_variable(&mut self, owner: VariableId) -> VariableId {
        if let Some(&id) = self.globals.counters.get(&owner) {
            return id;
        }
        let name = format!("{}_counter", self.text(self.tree[owner].name));
        let word = self.made_up_word(&name, self.tree[owner].span);
        let id = self.add_variable(word, Ty::UINT, Storage::Buffer);
        self.tree.variables[id].attributes.placement = Placement {
            packing: Some(Packing::Structured),
            ..Placement::default()
        };
        let array = self.written.variables[owner].and_then(|ty| self.types.as_array(ty));
        self.shape_buffer(id, self.tree[id].ty, array.map(|(_, length)| length));
        self.bind_counter(id, owner);
        self.globals.counters.insert(owner, id);
        id
    }

    fn passed_counter(&mut self, buffer: VariableId, span: Span) -> Value {
        let known = self.body.counters.iter().find(|row| row.0 == buffer);
        let id = match known {
            Some(&(_, id)) => id,
            None => {
                let name = format!("{}_counter", self.text(self.tree[buffer].name));
                let word = self.made_up_word(&name, self.tree[buffer].span);
                let id = self.add_variable(word, Ty::UINT, Storage::Parameter(Direction::In));
                self.tree.variables[id].scope = self.tree[buffer].scope;
                self.make_pointer(id, Storage::Buffer);
                self.body.counters.push((buffer, id));
                id
            }
        };
        self.dereference(id, Ty::UINT, span)
    }
}
