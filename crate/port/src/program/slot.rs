//! Variables and the members of structs, where a pass treats both alike.

use super::{Field, Program};
use shaderscope_tree::VariableId;
use shaderscope_tree::attributes::Placement;
use shaderscope_tree::types::{StructId, Type};

/// What has a type of its own: a variable, or a member of a struct.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Slot {
    Variable(VariableId),
    Field(StructId, usize),
}

impl Program {
    /// A variable as the member of a block.
    pub fn field(&self, slot: Slot) -> Field {
        let variable = match slot {
            Slot::Variable(id) => &self.variables[id],
            Slot::Field(id, position) => return self.structs[&id].fields[position].clone(),
        };
        Field {
            span: variable.span,
            length: variable.length,
            placement: variable.attributes.placement,
            remark: variable.remark.clone(),
            ..Field::new(&variable.name, variable.ty)
        }
    }

    pub fn type_mut(&mut self, slot: Slot) -> &mut Type {
        match slot {
            Slot::Variable(id) => &mut self.variables[id].ty,
            Slot::Field(id, position) => &mut self.struct_mut(id).fields[position].ty,
        }
    }

    pub fn placement_mut(&mut self, slot: Slot) -> &mut Placement {
        match slot {
            Slot::Variable(id) => &mut self.variables[id].attributes.placement,
            Slot::Field(id, position) => &mut self.struct_mut(id).fields[position].placement,
        }
    }

    pub fn remark_mut(&mut self, slot: Slot) -> &mut Option<String> {
        match slot {
            Slot::Variable(id) => &mut self.variables[id].remark,
            Slot::Field(id, position) => &mut self.struct_mut(id).fields[position].remark,
        }
    }
}
