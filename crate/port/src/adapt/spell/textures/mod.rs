//! Lookups in textures. The operands are sorted by what they are for, and each language then writes
//! a template in those names.

mod bounds;
mod glsl;
mod hlsl;
mod msl;
mod sksl;
mod wgsl;

use crate::Language::{Glsl, Hlsl, Msl, Sksl, Wgsl};
use crate::library::{self, spelled, words};
use crate::program::{
    Expression, Kind, Program, Spelled, binary, convert, number, sequence, swizzle,
};
use shaderscope_ir::spirv::ExecutionModel;
use shaderscope_ir::{Role, Scalar, Span};
use shaderscope_tree::BinaryOperator;
use shaderscope_tree::intrinsic::{ImageAccess, Use};
use shaderscope_tree::types::{Dimension, Image, Opaque, Type};

struct Lookup {
    access: ImageAccess,
    image: Image,
    /// It is a storage image or a frame of video, and so has no levels.
    is_storage: bool,
    /// `t`, `s`, `at`, `layer`, `data`, `reference`, `component`, `bias`, `lod`, `dx`, `dy`, `offset`
    /// and `sample`. Without `layer`, that of an array is the last lane of `at`.
    operands: Vec<(&'static str, Expression)>,
    /// What must run first, as operands are taken apart or change places.
    steps: Vec<Expression>,
}

pub fn lookup(program: &mut Program, call: Expression) -> Expression {
    let (wanted, span) = (call.ty, call.span);
    let found = Lookup::sort(program, call).and_then(|mut lookup| {
        let value = match lookup.needs_bounds(program) {
            true => lookup.bounded(program),
            false => lookup.in_target(program),
        }?;
        Some(sequence(lookup.steps, fit(value, wanted)?))
    });
    found.unwrap_or_else(|| {
        program.refuse(
            span,
            "this kind of texture lookup",
            "sample the texture plainly, or fetch its texels",
        );
        Expression::zero(wanted)
    })
}

/// The result in the source's type, which may have other lanes, or another sign.
fn fit(mut value: Expression, wanted: Type) -> Option<Expression> {
    let Some(shape) = wanted.shape() else {
        return Some(value);
    };
    if value.is_vector() && value.lanes() < shape.rows {
        return None;
    } else if value.lanes() != shape.rows {
        value = swizzle(value, &[0, 1, 2, 3][..shape.rows.into()]);
    }
    Some(convert(value, shape.scalar))
}

fn first_lanes(vector: Expression, count: u8) -> Expression {
    if vector.lanes() == count {
        vector
    } else {
        swizzle(vector, &[0, 1, 2, 3][..count.into()])
    }
}

impl Lookup {
    fn sort(program: &mut Program, call: Expression) -> Option<Self> {
        let (Kind::Texture(access, uses), Type::Opaque(opaque)) = (&call.kind, call.operands[0].ty)
        else {
            return None;
        };
        let mut lookup = Self {
            access: *access,
            image: opaque.image()?,
            is_storage: matches!(
                opaque,
                Opaque::Formatted(..) | Opaque::Storage(_) | Opaque::External
            ),
            operands: Vec::new(),
            steps: Vec::new(),
        };
        let varying: Vec<_> = call
            .operands
            .iter()
            .filter(|each| each.shape().is_some() && each.value.is_none())
            .collect();
        let has_order = varying.len() > 1 && varying.iter().any(|each| program.has_effects(each));
        for (&usage, mut operand) in uses.iter().zip(call.operands) {
            if has_order && operand.shape().is_some() && operand.value.is_none() {
                operand = program.hold("operand", operand, &mut lookup.steps);
            }
            let name = match usage {
                _ if !lookup.has("t") => "t",
                Use::Value if lookup.has("at") => "data",
                Use::Value => "at",
                Use::ShadowCoordinate | Use::Projective => {
                    operand = lookup.unpack(program, operand, usage == Use::Projective);
                    "at"
                }
                Use::Sampler => "s",
                Use::Layer => "layer",
                Use::Role(Role::Reference) => "reference",
                Use::Role(Role::Component) => "component",
                Use::Role(Role::Bias) => "bias",
                Use::Role(Role::Lod) => "lod",
                Use::Role(Role::GradientX) => "dx",
                Use::Role(Role::GradientY) => "dy",
                Use::Role(Role::Offset) => "offset",
                Use::Role(Role::Sample) => "sample",
                _ => return None,
            };
            lookup.operands.push((name, operand));
        }
        if lookup.access == ImageAccess::SampleInside && program.to != Wgsl {
            lookup.keep_inside(call.span)?;
        }
        // Only a fragment shader has neighbours from which to choose a level.
        let is_fragment =
            |&id: &_| crate::adapt::entry_point::model(program, id) == ExecutionModel::Fragment;
        let has_neighbours = program.entry_ids().iter().any(is_fragment);
        if lookup.access == ImageAccess::SampleFirstLevel || (lookup.derives() && !has_neighbours) {
            lookup.access = ImageAccess::Sample;
            lookup.take("bias");
            lookup.operands.push(("lod", number(Scalar::Float, 0.0)));
        }
        if lookup.access == ImageAccess::Sample && !(program.to == Wgsl && lookup.image.is_shadow) {
            lookup.convert("lod", Scalar::Float);
        }
        Some(lookup)
    }

    fn in_target(&mut self, program: &mut Program) -> Option<Expression> {
        match program.to {
            Wgsl => self.in_wgsl(program),
            Hlsl => self.in_hlsl(program),
            Glsl => self.in_glsl(),
            Msl => self.in_msl(program),
            Sksl => self.in_sksl(program),
        }
    }

    /// WGSL's `textureSampleBaseClampToEdge`, as a lookup in the first level.
    fn keep_inside(&mut self, span: Span) -> Option<()> {
        let at = self.take("at")?;
        let texture = self.operands[0].1.clone();
        let size = Kind::Texture(ImageAccess::Size, vec![Use::Value]);
        let ty = at.ty;
        let size = Expression::new(size, vec![texture], ty).at(span);
        let inside = library::call("clampToEdge", vec![at, size], ty);
        self.operands.push(("at", inside.at(span)));
        self.access = ImageAccess::SampleFirstLevel;
        Some(())
    }

    /// Takes the depth to compare with, and the divisor, out of GLSL's coordinate.
    fn unpack(
        &mut self,
        program: &mut Program,
        packed: Expression,
        is_projective: bool,
    ) -> Expression {
        let packed = program.share("coordinate", packed, &mut self.steps);
        let last = packed.lanes() - 1;
        let divided = |part| match is_projective {
            true => binary(
                BinaryOperator::Divide,
                part,
                swizzle(packed.clone(), &[last]),
            ),
            false => part,
        };
        if self.image.is_shadow {
            let lane = if is_projective { 2 } else { last };
            self.operands
                .push(("reference", divided(swizzle(packed.clone(), &[lane]))));
        }
        divided(first_lanes(packed.clone(), self.image.coordinate_lanes()))
    }

    fn has(&self, name: &str) -> bool {
        self.operands.iter().any(|(known, _)| *known == name)
    }

    fn operand(&self, name: &str) -> Option<Expression> {
        let (_, operand) = self.operands.iter().find(|(known, _)| *known == name)?;
        Some(operand.clone())
    }

    fn take(&mut self, name: &str) -> Option<Expression> {
        let position = self.operands.iter().position(|(known, _)| *known == name)?;
        Some(self.operands.remove(position).1)
    }

    fn convert(&mut self, name: &'static str, scalar: Scalar) {
        if let Some(operand) = self.take(name) {
            self.operands.push((name, convert(operand, scalar)));
        }
    }

    fn derives(&self) -> bool {
        self.access == ImageAccess::Sample && !self.has("lod") && !self.has("dx")
    }

    fn is_sampled(&self) -> bool {
        matches!(self.access, ImageAccess::Sample | ImageAccess::Gather)
    }

    /// Names the first level, where the target wants one named.
    fn need_level(&mut self) {
        if !self.has("lod") && !self.is_storage && !self.image.is_multisampled {
            self.operands.push(("lod", number(Scalar::Int, 0.0)));
        }
    }

    /// Adds an operand to the end of the coordinate.
    fn append(&mut self, name: &str) {
        if self.has(name)
            && let (Some(at), Some(more)) = (self.take("at"), self.take(name))
        {
            let scalar = at.scalar().unwrap_or(Scalar::Float);
            let ty = Type::vector(scalar, at.lanes() + 1);
            self.operands.push((
                "at",
                Expression::construct(ty, vec![at, convert(more, scalar)]),
            ));
        }
    }

    /// Takes an array's layer out of the coordinate.
    fn split_layer(&mut self, program: &mut Program) {
        if self.image.is_arrayed
            && !self.has("layer")
            && let Some(at) = self.take("at")
        {
            let at = program.share("coordinate", at, &mut self.steps);
            let mut layer = swizzle(at.clone(), &[self.image.axes()]);
            if layer.is_float() {
                layer = convert(
                    library::call("round", vec![layer], Type::FLOAT),
                    Scalar::Int,
                );
            }
            self.operands
                .extend([("at", first_lanes(at, self.image.axes())), ("layer", layer)]);
        }
    }

    /// The component that a gather takes, which must be a constant.
    fn component(&mut self) -> Option<usize> {
        match self.take("component") {
            Some(component) => Some(component.numbers()?[0] as usize % 4),
            None => Some(0),
        }
    }

    fn texel(&self) -> Type {
        match self.access {
            ImageAccess::Write => Type::Void,
            ImageAccess::Gather => Type::vector(self.image.texel, 4),
            _ => Type::vector(self.image.texel, if self.image.is_shadow { 1 } else { 4 }),
        }
    }

    fn size_lanes(&self) -> u8 {
        if self.image.dimension == Dimension::Cube {
            2
        } else {
            self.image.axes()
        }
    }

    /// `start`, then those of `arguments` whose operands are there, and a closing parenthesis.
    fn call(&self, start: &str, arguments: &[&str], ty: Type) -> Expression {
        let is_there = |argument: &&str| words(argument).any(|word| self.has(word));
        let arguments: Vec<&str> = arguments.iter().copied().filter(is_there).collect();
        self.write(&format!("{start}({})", arguments.join(", ")), ty)
    }

    fn write(&self, template: &str, ty: Type) -> Expression {
        let named = |word| {
            self.operands
                .iter()
                .find(|(name, _)| *name == word)
                .cloned()
        };
        let mut operands: Vec<_> = words(template).filter_map(named).collect();
        operands.dedup_by_key(|(name, _)| *name);
        let facts = Spelled {
            acts: self.access == ImageAccess::Write,
            derives: self.derives(),
            ..Spelled::default()
        };
        spelled(template, operands, ty, facts)
    }

    /// The first of `choices` whose operand is there.
    fn choose(&self, choices: &[(&str, &'static str)]) -> &'static str {
        let found = choices.iter().find(|(name, _)| self.has(name));
        found.map_or("", |(_, text)| text)
    }

    /// A size, with the number of layers after it for an array.
    fn with_layers(&self, mut parts: Vec<Expression>, layers: &str) -> Expression {
        if self.image.is_arrayed {
            parts.push(self.write(layers, Type::UINT));
        }
        let lanes = parts.iter().map(Expression::lanes).sum();
        if parts.len() == 1 {
            parts.remove(0)
        } else {
            Expression::construct(Type::vector(Scalar::Uint, lanes), parts)
        }
    }

    fn add_offset(&mut self) {
        if self.has("offset")
            && let (Some(at), Some(offset)) = (self.take("at"), self.take("offset"))
        {
            self.operands.push((
                "at",
                binary(BinaryOperator::Add, convert(at, Scalar::Int), offset),
            ));
        }
    }

    /// HLSL stores texels of fewer lanes than four.
    fn widen_data(&mut self) {
        if let Some(data) = self.take("data") {
            let rest = (data.lanes()..4).map(|_| number(self.image.texel, 0.0));
            let mut parts: Vec<_> = [data.clone()].into_iter().chain(rest).collect();
            let ty = Type::vector(self.image.texel, 4);
            self.operands.push((
                "data",
                if parts.len() == 1 {
                    parts.remove(0)
                } else {
                    Expression::construct(ty, parts)
                },
            ));
        }
    }
}
