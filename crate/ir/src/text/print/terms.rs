//! Prints what stands within a line: types, constants, values and decorations.

use super::{Printer, list};
use crate::text::opcode_name;
use crate::text::tokens::quote;
use crate::{
    ArrayLength, Bits, Decoration, Decorations, Id, ImageType, Opaque, Operand, Scalar, Shape,
    Type, TypeKind, Value,
};
use spirv::{ImageFormat, StorageClass};

/// The shortest digits that read back as the same float, or the bits of an unusual NaN.
fn literal(scalar: Scalar, bits: Bits) -> String {
    let number = scalar.decode(bits);
    match scalar {
        Scalar::Bool => (bits != 0).to_string(),
        Scalar::Int8 => format!("{}i8", bits as i8),
        Scalar::Uint8 => format!("{bits}u8"),
        Scalar::Int16 => format!("{}s", bits as i16),
        Scalar::Uint16 => format!("{bits}us"),
        Scalar::Int => (bits as i32).to_string(),
        Scalar::Uint => format!("{bits}u"),
        Scalar::Int64 => format!("{}l", bits as i64),
        Scalar::Uint64 => format!("{bits}ul"),
        _ if bits == crate::text::parse::quiet_nan(scalar) => "nan".into(),
        _ if number.is_nan() => format!("{bits:#x}"),
        _ if number.is_infinite() => number.to_string(),
        Scalar::Float => format!("{:?}", number as f32),
        Scalar::Double => format!("{number:?}lf"),
        Scalar::Half => format!("{:?}hf", number as f32),
    }
}

fn image_arguments(image: ImageType) -> String {
    let flags = [
        ("depth", image.depth),
        ("arrayed", image.arrayed),
        ("multisampled", image.multisampled),
        ("storage", image.storage),
    ];
    let mut arguments = vec![
        format!("{:?}", image.dimension).split_off("Dim".len()),
        shape_of(image.texel),
    ];
    for (word, is_set) in flags {
        if is_set {
            arguments.push(word.into());
        }
    }
    if image.format != ImageFormat::Unknown {
        arguments.push(format!("{:?}", image.format));
    }
    list(arguments)
}

fn shape_of(scalar: Scalar) -> String {
    Shape {
        scalar,
        rows: 1,
        columns: 1,
    }
    .to_string()
}

impl Printer<'_> {
    pub(super) fn ty(&self, ty: Type) -> String {
        let types = &self.module.types;
        match types.kind(ty) {
            TypeKind::Void => "void".into(),
            TypeKind::Shaped(shape) => shape.to_string(),
            TypeKind::Array {
                element,
                length,
                stride,
            } => {
                let length = match length {
                    ArrayLength::Fixed(length) => Some(length.to_string()),
                    ArrayLength::Specialized(value) => Some(self.value(value)),
                    ArrayLength::Runtime => None,
                };
                let arguments = [
                    Some(self.ty(element)),
                    length,
                    stride.map(|stride| format!("stride {stride}")),
                ];
                format!("array<{}>", list(arguments.into_iter().flatten()))
            }
            TypeKind::Pointer {
                pointee,
                class: StorageClass::Function,
            } => format!("ptr<{}>", self.ty(pointee)),
            TypeKind::Pointer { pointee, class } => format!("ptr<{class:?}, {}>", self.ty(pointee)),
            TypeKind::Image(image) => format!("image<{}>", image_arguments(image)),
            TypeKind::SampledImage(image) => format!("sampled_image<{}>", image_arguments(image)),
            TypeKind::Sampler => "sampler".into(),
            _ if self.type_names.contains_key(&ty) => self.type_names[&ty].clone(),
            TypeKind::Struct(id) => types[id]
                .name
                .map_or("struct", |name| &self.module.names[name])
                .into(),
            TypeKind::Opaque(id) => opcode_name(types[id].instruction.opcode),
        }
    }

    pub(super) fn constant(&self, ty: Type, components: &[Bits]) -> String {
        let types = &self.module.types;
        let parts = match (ty.shape(), components) {
            _ if components.len() != types.components(ty) => "?".into(),
            (Some(shape), &[bits]) => {
                let text = literal(shape.scalar, bits);
                // A bare `inf` or `nan` reads as a `float`, and bare hexadecimal digits as an
                // `int`.
                let tells_its_type = shape.scalar.decode(bits).is_finite()
                    || (ty == Type::FLOAT && !text.starts_with('0'));
                if tells_its_type {
                    return text;
                }
                text
            }
            (Some(shape), [first, rest @ ..]) if shape.is_vector() => {
                let lanes = if rest.iter().all(|bits| bits == first) {
                    &components[..1]
                } else {
                    components
                };
                list(lanes.iter().map(|&bits| literal(shape.scalar, bits)))
            }
            _ if components.iter().all(|&bits| bits == 0) => String::new(),
            _ => {
                let mut rest = components;
                list((0..types.part_count(ty).unwrap_or(0)).filter_map(|index| {
                    let part = types.part(ty, index)?;
                    Some(self.constant(part, rest.split_off(..types.components(part))?))
                }))
            }
        };
        format!("{}({parts})", self.ty(ty))
    }

    pub(super) fn value(&self, value: Value) -> String {
        let module = self.module;
        match module.as_constant(value) {
            Some(components) => self.constant(module.ty(value), components),
            None if module.is_undefined(value) => format!("undef<{}>", self.ty(module.ty(value))),
            None if self.values[value].is_empty() => {
                format!("%{}_{}", module.name(value).unwrap_or(""), value.index())
            }
            None => format!("%{}", self.values[value]),
        }
    }

    pub(super) fn definition(&self, value: Value) -> String {
        let decorations = self.decorations(self.module.decorations(value));
        format!(
            "{}: {}{decorations}",
            self.value(value),
            self.ty(self.module.ty(value))
        )
    }

    pub(super) fn decorations(&self, decorations: &[Decoration]) -> String {
        let text = |decoration: &Decoration| match std::slice::from_ref(decoration).built_in() {
            Some(built_in) => format!("BuiltIn({built_in:?})"),
            None => self.applied(decoration.kind, &decoration.operands),
        };
        if decorations.is_empty() {
            String::new()
        } else {
            format!(" [{}]", list(decorations.iter().map(text)))
        }
    }

    /// A decoration or an execution mode.
    pub(super) fn applied(&self, kind: impl std::fmt::Debug, operands: &[Operand]) -> String {
        if operands.is_empty() {
            format!("{kind:?}")
        } else {
            format!("{kind:?}({})", self.operands(operands, &[]))
        }
    }

    pub(super) fn opaque(&self, opaque: &Opaque, values: &[Value]) -> String {
        let set = opaque
            .set
            .map(|set| format!(" {}", quote(&self.module.names[set])))
            .unwrap_or_default();
        format!(
            "{}{set}({})",
            opcode_name(opaque.opcode),
            self.operands(&opaque.operands, values)
        )
    }

    /// A bare number is a literal word here, so an `int` constant says its type.
    pub(super) fn operands(&self, operands: &[Operand], mut values: &[Value]) -> String {
        list(operands.iter().map(|operand| match *operand {
            Operand::Literal(word) => word.to_string(),
            Operand::Text(text) => quote(&self.module.names[text]),
            Operand::String(text) => format!("string {}", quote(&self.module.names[text])),
            Operand::Type(ty) => format!("type {}", self.ty(ty)),
            Operand::Function(function) => format!("fn {}", self.function_name(function)),
            Operand::Global(value) => format!("global {}", self.value(value)),
            Operand::Next => match values.split_off_first().map(|&value| self.value(value)) {
                Some(text) if text.parse::<i32>().is_ok() => format!("int({text})"),
                text => text.unwrap_or("?".into()),
            },
        }))
    }
}
