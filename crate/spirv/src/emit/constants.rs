//! Gives each value its id, and declares constants as they come up.

use super::{Emitter, Id, Words};
use rspirv::spirv::Op;
use shaderscope_ir::{Bits, Definition, Scalar, Type, Value};

impl Emitter<'_> {
    /// The id under which the current block can use `value`.
    #[inline]
    pub fn value(&mut self, value: Value) -> Id {
        self.reach.note_use(self.function, value);
        match self.values[value] {
            0 => self.first_use(value),
            id => id,
        }
    }

    pub fn values(&mut self, values: &[Value]) -> Words {
        values.iter().map(|&value| self.value(value)).collect()
    }

    /// Writes a value that has no id yet: a constant, a sampled image, a global that comes later in
    /// the list, or an undefined value.
    fn first_use(&mut self, value: Value) -> Id {
        let module = self.module;
        let ty = self.module.ty(value);
        let id = match (module.as_constant(value), module[value].definition) {
            (Some(components), _) => self.constant(ty, components),
            (_, Definition::Result(inst)) if self.function.is_some() => {
                return self.sampled_image_here(inst, value);
            }
            (_, Definition::Result(inst)) => return self.global_out_of_turn(inst, value),
            _ if self.for_naga() => self.null(ty),
            _ => {
                let ty = self.type_id(ty);
                self.shared(Op::Undef, Some(ty), &[])
            }
        };
        self.values[value] = id;
        id
    }

    pub fn uint(&mut self, number: u32) -> Id {
        self.constant(Type::UINT, &[number.into()])
    }

    /// The zero of a type.
    pub fn null(&mut self, ty: Type) -> Id {
        match ty.shape() {
            Some(shape) => self.constant(ty, &[0; 16][..shape.components()]),
            None => self.constant(ty, &[]),
        }
    }

    pub fn constant(&mut self, ty: Type, components: &[Bits]) -> Id {
        let type_id = Some(self.type_id(ty));
        match (ty.shape(), components) {
            (Some(shape), &[bits]) => match shape.scalar {
                Scalar::Bool if bits == 0 => self.shared(Op::ConstantFalse, type_id, &[]),
                Scalar::Bool => self.shared(Op::ConstantTrue, type_id, &[]),
                scalar => self.shared(Op::Constant, type_id, &literal(scalar, bits)),
            },
            (None, _) if components.iter().all(|&bits| bits == 0) => {
                self.shared(Op::ConstantNull, type_id, &[])
            }
            _ => {
                let types = &self.module.types;
                let mut rest = components;
                let part_types = (0..).map_while(|index| types.part(ty, index));
                let mut parts = Words::new();
                for part in part_types {
                    let own = rest.split_off(..types.components(part)).unwrap_or_default();
                    parts.push(self.constant(part, own));
                }
                self.shared(Op::ConstantComposite, type_id, &parts)
            }
        }
    }
}

/// The one or two words of a number. A narrow integer fills its word with its sign.
pub(super) fn literal(scalar: Scalar, mut bits: Bits) -> Words {
    if scalar.is_signed() && scalar.width() < 32 {
        bits = Scalar::Int.encode(scalar.decode(bits));
    }
    Words::from_slice(&[bits as u32, (bits >> 32) as u32][..scalar.width().div_ceil(32) as usize])
}
