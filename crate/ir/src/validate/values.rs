//! The rules for defining and using values, and for what types and decorations refer to.

use super::{Checked, Progress, Validator, require};
use crate::limits::COMPONENTS;
use crate::{
    ArrayLength, Decoration, Definition, Function, Operand, Scalar, Type, TypeKind, Value,
};

impl Validator<'_> {
    /// Brings `value` into scope.
    pub(super) fn define(&mut self, value: Value, definition: Definition) -> Checked {
        let module = self.module;
        let is_own =
            self.values[value] == Progress::Before && module[value].definition == definition;
        require(is_own, "this defines a value that is defined elsewhere")?;
        require(module.ty(value) != Type::VOID, "a value cannot be void")?;
        if module.types.components(module.ty(value)) > COMPONENTS {
            return Err(format!("a value has at most {COMPONENTS} components"));
        }
        self.values[value] = Progress::Inside;
        self.in_scope.push(value);
        self.ty(module.ty(value))?;
        self.decorations(module.decorations(value))
    }

    /// Checks that the operand at `position` is visible here.
    pub(super) fn use_of(&mut self, value: Value, position: usize) -> Checked {
        let problem = match (self.values[value], self.module[value].definition) {
            (Progress::Inside, _) => return Ok(()),
            (_, Definition::Constant(_) | Definition::Undefined) => {
                // A constant is checked at its first use, and is visible from then on.
                self.values[value] = Progress::Inside;
                return self.constant(value);
            }
            (Progress::Before, _) => "is not defined before this use",
            (Progress::After, _) => "is defined in a region that has ended",
        };
        Err(format!("operand {} {problem}", position + 1))
    }

    fn constant(&mut self, value: Value) -> Checked {
        let types = &self.module.types;
        let ty = self.module.ty(value);
        require(ty != Type::VOID, "a value cannot be void")?;
        if let Some(components) = self.module.as_constant(value) {
            let spare_bits = match ty.scalar() {
                Some(Scalar::Bool) => 63,
                Some(scalar) => 64 - scalar.width(),
                None => 0,
            };
            let fits = components.len() == types.components(ty)
                && components
                    .iter()
                    .all(|bits| bits.leading_zeros() >= spare_bits);
            require(
                types.is_data(ty) && fits,
                "a constant's components do not fit its type",
            )?;
        }
        self.ty(ty)
    }

    /// Checks a type and those inside it, each once. Pointers can chain any number of structs, so
    /// this keeps a list and does not recurse.
    fn ty(&mut self, ty: Type) -> Checked {
        let types = &self.module.types;
        let mut pending = smallvec::SmallVec::<[Type; 4]>::from_elem(ty, 1);
        while let Some(ty) = pending.pop() {
            if ty.shape().is_some() || self.seen_types[ty] {
                continue;
            }
            self.seen_types[ty] = true;
            match types.kind(ty) {
                TypeKind::Pointer { pointee, .. } => pending.push(pointee),
                TypeKind::Array {
                    element, length, ..
                } => {
                    require(element != Type::VOID, "an array's elements cannot be void")?;
                    self.array_length(length)?;
                    pending.push(element);
                }
                TypeKind::Struct(id) => {
                    self.decorations(&types[id].decorations)?;
                    for member in &types[id].members {
                        require(member.ty != Type::VOID, "a struct's members cannot be void")?;
                        self.decorations(&member.decorations)?;
                        pending.push(member.ty);
                    }
                }
                TypeKind::Opaque(id) => self.named_operands(&types[id].instruction.operands)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn array_length(&self, length: ArrayLength) -> Checked {
        match length {
            ArrayLength::Fixed(length) => require(length > 0, "an array has at least one element"),
            ArrayLength::Specialized(value) => {
                let shape = self.module.ty(value).shape();
                let is_integer =
                    shape.is_some_and(|shape| shape.is_scalar() && shape.scalar.is_integer());
                require(
                    self.globals.contains(&value) && is_integer,
                    "an array's length is a number or a global integer",
                )
            }
            ArrayLength::Runtime => Ok(()),
        }
    }

    pub(super) fn decorations(&self, decorations: &[Decoration]) -> Checked {
        for decoration in decorations {
            self.named_operands(&decoration.operands)?;
        }
        Ok(())
    }

    /// Checks that the values and functions that SPIR-V operands name are in the module.
    pub(super) fn named_operands(&self, operands: &[Operand]) -> Checked {
        for operand in operands {
            match *operand {
                Operand::Global(value) => {
                    let is_global = self.globals.contains(&value)
                        || self.module.is_constant(value)
                        || self.module.is_undefined(value);
                    require(
                        is_global,
                        "`global` names something that is neither a global nor a constant",
                    )?;
                }
                Operand::Function(function) => self.function_of_module(function)?,
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn function_of_module(&self, function: Function) -> Checked {
        require(
            self.functions.contains(&function),
            "this names a function that has been removed",
        )
    }
}
