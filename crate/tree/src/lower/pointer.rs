//! Pointers, which SPIR-V can pass only if they point to a whole variable.
//!
//! A pointer is always a variable and a path into it, and all but the computed indices of that path
//! are known at compile time. So a function is lowered once for each *form* of pointer that it is
//! called with, and is passed only what the form leaves open. Tint calls this direct variable
//! access.
//!
//! ```text
//! bump(&counts.items[i]);                  call bump %i
//! fn bump(p: ptr<…>) { *p += 1; }    =>    fn bump(%p) { %q = access %counts, 1, %p; … }
//! ```

use super::place::Place;
use super::{Home, Lowerer};
use crate::tree::{ExpressionId, ExpressionKind, VariableId};
use shaderscope_ir::spirv::StorageClass;
use shaderscope_ir::{self as ir, Value, Values};

/// The variable of a pointer, and then each of its indices.
pub type Form = Vec<Link>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Link {
    /// A global or a constant, which the callee can name for itself.
    Known(Value),
    /// A local variable or a computed index, of this type.
    Passed(ir::Type),
}

impl Lowerer<'_> {
    /// The place that an expression of a pointer type points to.
    pub(super) fn pointee(&mut self, pointer: ExpressionId) -> Place {
        match self.tree[pointer].kind {
            ExpressionKind::AddressOf(place) => self.place(place),
            _ => self.place(pointer),
        }
    }

    /// Makes a variable stand for the place that it points to.
    pub(super) fn point(&mut self, variable: VariableId, place: Place) {
        self.homes[variable] = Some(Home::Place(self.pointees.len()));
        self.pointees.push(place);
    }

    /// Gives the form of a pointer argument, and adds what must be passed to `arguments`.
    pub(super) fn pass_pointer(&mut self, pointer: ExpressionId, arguments: &mut Values) -> Form {
        let place = self.pointee(pointer);
        let module = &*self.builder.module;
        let mut form = Form::new();
        for value in place.links() {
            let class = module.storage_class(value);
            let is_global = class.is_some_and(|class| class != StorageClass::Function);
            if is_global || module.is_constant(value) {
                form.push(Link::Known(value));
            } else {
                form.push(Link::Passed(module.ty(value)));
                arguments.push(value);
            }
        }
        form
    }

    /// Rebuilds a pointer in the callee, from its form and the parameters that were passed.
    pub(super) fn receive_pointer(
        &mut self,
        parameter: VariableId,
        form: &[Link],
        passed: &mut impl Iterator<Item = Value>,
    ) {
        let mut links = Values::new();
        for link in form {
            match *link {
                Link::Known(value) => links.push(value),
                Link::Passed(_) => links.extend(passed.next()),
            }
        }
        self.point(parameter, Place::from_links(&links));
    }
}
