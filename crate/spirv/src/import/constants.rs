//! Constants and specialization constants. One that the IR has no form for stays an opaque
//! instruction.

use super::{Importer, Outcome};
use crate::binary::Instruction;
use crate::grammar::{FIRST_EXTENSION_OPCODE, can_specialize};
use crate::words::decode_number;
use rspirv::spirv::Op;
use shaderscope_ir::{self as ir, Components, Type, Value, limits};

/// The IR stores every component of a constant, so without a limit a few words could ask for any
/// amount of memory.
const MOST_CONSTANT_COMPONENTS: usize = 16 * limits::COMPONENTS;

impl Importer<'_> {
    pub fn constant(&mut self, instruction: &Instruction) -> Outcome {
        let ty = self.result_type(instruction)?;
        let value = match instruction.opcode {
            Op::SpecConstantOp => return self.specialized_operation(instruction),
            Op::SpecConstantComposite => {
                let parts = self.values(instruction.words)?;
                if self.type_facts.is_exotic(ty) {
                    None
                } else {
                    Some(self.builder().construct(ty, &parts))
                }
            }
            Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse => self
                .constant_value(instruction, ty)?
                .map(|default| self.builder().op(ir::Op::Specialization, &[default])),
            _ => self.constant_value(instruction, ty)?,
        };
        match value {
            Some(value) => self.define(instruction, value),
            None => self.opaque(instruction),
        }
    }

    /// `None` for a constant that the IR has no form for.
    fn constant_value(&mut self, instruction: &Instruction, ty: Type) -> Outcome<Option<Value>> {
        let count = self.module.types.components(ty);
        self.constant_components = self.constant_components.saturating_add(count);
        if count > limits::COMPONENTS || self.constant_components > MOST_CONSTANT_COMPONENTS {
            let one = limits::COMPONENTS;
            let all = MOST_CONSTANT_COMPONENTS;
            return Err(self.error(format!(
                "constants are past the limit of {one} components each, or {all} in all"
            )));
        }
        if !self.module.types.is_data(ty) {
            return Ok(None);
        }
        let components = match instruction.opcode {
            Op::ConstantTrue | Op::SpecConstantTrue if ty == Type::BOOL => {
                Components::from_elem(1, 1)
            }
            Op::ConstantFalse | Op::SpecConstantFalse if ty == Type::BOOL => {
                Components::from_elem(0, 1)
            }
            Op::Constant | Op::SpecConstant => {
                Components::from_elem(decode_number(instruction.words), 1)
            }
            Op::ConstantNull => Components::from_elem(0, count),
            Op::ConstantComposite => self.composite_components(instruction, ty)?,
            opcode if opcode as u32 >= FIRST_EXTENSION_OPCODE => return Ok(None),
            _ => return Err(self.error(format!("`{}` cannot be of this type", instruction.name()))),
        };
        Ok(Some(self.module.constant(ty, &components)))
    }

    /// The components of all the parts, in order. An undefined part is zero.
    fn composite_components(&mut self, instruction: &Instruction, ty: Type) -> Outcome<Components> {
        let parts = self.values(instruction.words)?;
        let module = &self.module;
        let fits = |(index, &part): (u32, &Value)| {
            module.types.part(ty, index) == Some(module.ty(part))
                && (module.is_constant(part) || module.is_undefined(part))
        };
        if module.types.part_count(ty) != Some(parts.len() as u32) || !(0..).zip(&parts).all(fits) {
            return Err(self.error(
                "a composite constant needs one constant of the right type for each of its parts",
            ));
        }
        let mut components = Components::new();
        for part in parts {
            let end = components.len() + module.types.components(module.ty(part));
            components.extend_from_slice(module.as_constant(part).unwrap_or_default());
            components.resize(end, 0);
        }
        Ok(components)
    }

    /// Reads an `OpSpecConstantOp` as the operation inside it.
    fn specialized_operation(&mut self, instruction: &Instruction) -> Outcome {
        match Op::from_u32(instruction.words[0]) {
            Some(opcode) if can_specialize(opcode) => {
                self.operation_as(instruction, opcode, &self.binary.operands(instruction)[1..])
            }
            _ => self.opaque(instruction),
        }
    }
}
