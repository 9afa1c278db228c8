//! Calls of the built-in functions on textures and images.
//!
//! A source language has a function for each mix of options, and may pack a depth to compare or a
//! divisor into the coordinate. The IR has a few operations, whose optional operands have roles:
//! `textureLodOffset` is `SampleLevel` with a `Lod` and an `Offset`.

use super::Lowerer;
use super::place::Place;
use crate::attributes::Attributes;
use crate::compute;
use crate::intrinsic::{ImageAccess, Overload, Parameter, Use};
use crate::operator::BinaryOperator::Divide;
use crate::tree::{ExpressionId, ExpressionKind};
use crate::types::{Child, Dimension, Image, Opaque, Type};
use shaderscope_ir::spirv::{self, Decoration as Kind, ImageOperands, StorageClass};
use shaderscope_ir::{
    self as ir, Decoration, Decorations, Detail, Indices, Member, Op, Operand, Role, Scalar, Span,
    StructType, TypeKind, Value, Values, leave_to_full_module, sort_by_ranks,
};

/// The arguments other than the image, sorted by what they are for.
#[derive(Default)]
struct Lookup {
    /// The coordinate, then any data to write.
    fixed: Values,
    /// The optional operands.
    roles: Vec<(Role, Value)>,
    /// Where a sparse lookup puts its texel.
    texel: Option<(Place, Type)>,
    /// The sampler, where that is an argument of its own.
    sampler: Option<ExpressionId>,
}

impl Lookup {
    fn has(&self, role: Role) -> bool {
        self.roles.iter().any(|&(other, _)| other == role)
    }
}

/// Whether a call names no mip level, though the IR wants one to fetch from or measure its texture.
fn lacks_level(access: ImageAccess, texture: Type, lookup: &Lookup) -> bool {
    let has_levels = match texture {
        Type::Opaque(Opaque::Texture(image)) => {
            !image.is_multisampled
                && !matches!(image.dimension, Dimension::Buffer | Dimension::Rectangle)
        }
        _ => texture == Type::Opaque(Opaque::External),
    };
    let takes_level = matches!(
        access,
        ImageAccess::Fetch | ImageAccess::Size | ImageAccess::Layers
    );
    has_levels && takes_level && !lookup.has(Role::Lod)
}

impl Lowerer<'_> {
    /// The value of an expression that is a sampler or an image.
    pub(super) fn image(&mut self, id: ExpressionId) -> Value {
        let expression = &self.tree[id];
        let (value, source) = match &expression.kind {
            ExpressionKind::BuiltIn(_, arguments) if arguments.len() == 1 => {
                return self.image(arguments[0]);
            }
            ExpressionKind::Construct(parts) if parts.len() == 2 => {
                let parts = [self.image(parts[0]), self.image(parts[1])];
                let ty = self.resource_type(expression.ty, &Attributes::default());
                (
                    self.builder.typed(Op::Combine, ty, &parts, Detail::None),
                    parts.into(),
                )
            }
            _ if self.tree.semantics.is_bindless && !self.is_resource(id) => {
                let handle = self.value(id);
                let ty = self.resource_type(expression.ty, &Attributes::default());
                return self
                    .builder
                    .typed(Op::FromHandle, ty, &[handle], Detail::None);
            }
            _ => {
                let pointers = Values::from(self.resources_of(id));
                self.at(expression.span);
                (self.builder.op(Op::Load, &pointers), pointers)
            }
        };
        self.pass_on_non_uniform(&source, value)
    }

    /// Marks `result` as non-uniform if one of `operands` is, and gives it back.
    fn pass_on_non_uniform(&mut self, operands: &[Value], result: Value) -> Value {
        if operands.iter().any(|&operand| {
            self.builder
                .module
                .decorations(operand)
                .has(Kind::NonUniform)
        }) {
            self.builder
                .module
                .decorate(result, Decoration::flag(Kind::NonUniform));
        }
        result
    }

    fn without_sampler(&mut self, image: Value) -> Value {
        let TypeKind::SampledImage(ty) = self.builder.module.types.kind(self.builder.ty(image))
        else {
            return image;
        };
        let ty = self.builder.module.types.intern(TypeKind::Image(ty));
        let plain = self.builder.typed(Op::ImageOf, ty, &[image], Detail::None);
        self.pass_on_non_uniform(&[image], plain)
    }

    pub(super) fn image_call(
        &mut self,
        access: ImageAccess,
        overload: &Overload,
        arguments: &[ExpressionId],
        span: Span,
    ) -> Option<Value> {
        let image_of = |parameter: &Parameter| self.tree.types.as_opaque(parameter.ty)?.image();
        let position = overload
            .parameters
            .iter()
            .position(|each| image_of(each).is_some())?;
        let kind = image_of(&overload.parameters[position])?;
        let mut lookup = self.lookup(kind, position, overload, arguments, span);
        if let ImageAccess::Atomic(op) = access {
            return self.image_atomic(op, kind, arguments[0], &lookup.fixed, span);
        }
        // The image comes last, as SPIR-V wants no control flow between making it and using it.
        let mut image = self.image(arguments[position]);
        self.at(span);
        if let Some(sampler) = lookup.sampler {
            if access == ImageAccess::SampleInside {
                self.keep_inside(image, &mut lookup);
            }
            let parts = [image, self.image(sampler)];
            let pair = Type::Opaque(Opaque::Combined(kind));
            let ty = self.resource_type(pair, &Attributes::default());
            self.at(span);
            image = self.builder.typed(Op::Combine, ty, &parts, Detail::None);
        } else if !matches!(
            access,
            ImageAccess::Sample | ImageAccess::Gather | ImageAccess::Lod
        ) {
            image = self.without_sampler(image);
        }
        if lacks_level(access, overload.parameters[position].ty, &lookup) {
            lookup.roles.push((Role::Lod, self.builder.module.int(0)));
        }
        if kind.dimension == Dimension::Rectangle
            && matches!(overload.parameters[0].ty, Type::Opaque(Opaque::Combined(_)))
        {
            self.adapt_to_rectangle(access, image, &mut lookup);
        }
        let op = match access {
            ImageAccess::Sample => self.sampling_op(&mut lookup),
            ImageAccess::SampleFirstLevel | ImageAccess::SampleInside => {
                lookup
                    .roles
                    .push((Role::Lod, self.builder.module.float(0.0)));
                Op::SampleLevel
            }
            ImageAccess::Gather if !lookup.has(Role::Reference) && !lookup.has(Role::Component) => {
                lookup
                    .roles
                    .push((Role::Component, self.builder.module.int(0)));
                Op::Gather
            }
            ImageAccess::Gather => Op::Gather,
            ImageAccess::Fetch => Op::Fetch,
            ImageAccess::Read if kind.dimension == Dimension::Subpass => {
                lookup
                    .fixed
                    .push(self.builder.module.zero(ir::Type::vector(Scalar::Int, 2)));
                Op::ImageRead
            }
            ImageAccess::Read => Op::ImageRead,
            ImageAccess::Write => Op::ImageWrite,
            ImageAccess::Size | ImageAccess::Layers => {
                lookup
                    .fixed
                    .extend(lookup.roles.drain(..).map(|(_, level)| level));
                Op::ImageSize
            }
            ImageAccess::Query(op) | ImageAccess::Atomic(op) => op,
            ImageAccess::Lod => Op::QueryLod,
        };
        let mut result = self.image_instruction(op, kind, image, lookup)?;
        if access == ImageAccess::Layers {
            result = self.builder.extract(result, &[2]);
        }
        // The old `shadow2D` gives its one number four times.
        let wanted = overload.result.shape()?;
        Some(compute::construct(&mut self.builder, wanted, &[result]))
    }

    /// Clamps the coordinate to half a texel from each edge.
    fn keep_inside(&mut self, image: Value, lookup: &mut Lookup) {
        let size = self.texture_size(image);
        let [half, one] =
            [0.5, 1.0].map(|number| self.builder.module.number(ir::Type::VEC2, number));
        let low = self.builder.op(Op::Div, &[half, size]);
        let high = self.builder.op(Op::Sub, &[one, low]);
        lookup.fixed[0] = self.builder.op(Op::Clamp, &[lookup.fixed[0], low, high]);
    }

    /// Evaluates the arguments other than the image, which is at `position`, and makes the
    /// coordinate that the IR takes.
    fn lookup(
        &mut self,
        image: Image,
        position: usize,
        overload: &Overload,
        arguments: &[ExpressionId],
        span: Span,
    ) -> Lookup {
        let mut lookup = Lookup::default();
        for (index, (parameter, &argument)) in overload.parameters.iter().zip(arguments).enumerate()
        {
            if index == position {
                continue;
            }
            if parameter.usage == Use::Sampler {
                lookup.sampler = Some(argument);
                continue;
            }
            if parameter.usage == Use::Out {
                lookup.texel = Some((self.place(argument), self.tree[argument].ty));
                continue;
            }
            let mut value = self.value(argument);
            self.at(span);
            let last = u32::from(self.builder.ty(value).lanes().unwrap_or(1)) - 1;
            match parameter.usage {
                // A level to sample is a float, even where the source gives a whole number.
                Use::Role(Role::Lod) if lookup.sampler.is_some() => {
                    let level = self.builder.convert(value, Scalar::Float);
                    lookup.roles.push((Role::Lod, level));
                }
                Use::Layer => {
                    let within = lookup.fixed[0];
                    let scalar = self.builder.ty(within).scalar().unwrap_or(Scalar::Float);
                    let layer = self.builder.convert(value, scalar);
                    let ty = ir::Type::vector(scalar, image.coordinate_lanes());
                    lookup.fixed[0] = self.builder.construct(ty, &[within, layer]);
                }
                Use::Role(role) => lookup.roles.push((role, value)),
                Use::ShadowCoordinate | Use::Projective => {
                    let mut reference_lane = last;
                    if parameter.usage == Use::Projective {
                        let divisor = self.builder.extract(value, &[last]);
                        value = self.binary(Divide, value, divisor);
                        reference_lane = 2;
                    }
                    if image.is_shadow {
                        let reference = self.builder.extract(value, &[reference_lane]);
                        lookup.roles.push((Role::Reference, reference));
                    }
                    let lanes: Indices = (0..image.coordinate_lanes().into()).collect();
                    lookup.fixed.push(self.builder.swizzle(value, &lanes));
                }
                _ => lookup.fixed.push(value),
            }
        }
        lookup
    }

    /// Only a fragment shader has neighbours from which to choose a mip level. Other stages sample
    /// level 0 unless they name one. A language that passes its samplers apart has checked the stage.
    fn sampling_op(&mut self, lookup: &mut Lookup) -> Op {
        let is_explicit = lookup.has(Role::Lod) || lookup.has(Role::GradientX);
        if !is_explicit && (self.tree.stage.has_derivatives() || lookup.sampler.is_some()) {
            return Op::Sample;
        }
        if !is_explicit {
            lookup
                .roles
                .push((Role::Lod, self.builder.module.float(0.0)));
        }
        Op::SampleLevel
    }

    /// The size of the first level of a texture, as floats.
    fn texture_size(&mut self, sampled: Value) -> Value {
        let operands = [self.without_sampler(sampled), self.builder.module.int(0)];
        let size = self.builder.op(Op::ImageSize, &operands);
        self.builder.convert(size, Scalar::Float)
    }

    /// A rectangle texture has one level, and its coordinates count texels.
    fn adapt_to_rectangle(&mut self, access: ImageAccess, image: Value, lookup: &mut Lookup) {
        if matches!(access, ImageAccess::Fetch | ImageAccess::Size) {
            return lookup.roles.push((Role::Lod, self.builder.module.int(0)));
        }
        let size = self.texture_size(image);
        let gradients = lookup
            .roles
            .iter_mut()
            .filter(|(role, _)| matches!(role, Role::GradientX | Role::GradientY));
        for value in gradients
            .map(|(_, gradient)| gradient)
            .chain(lookup.fixed.first_mut())
        {
            *value = self.builder.op(Op::Div, &[*value, size]);
        }
    }

    fn image_instruction(
        &mut self,
        op: Op,
        kind: Image,
        image: Value,
        mut lookup: Lookup,
    ) -> Option<Value> {
        sort_by_ranks(&mut lookup.roles, |&(role, _)| [role as u32]);
        let operands: Values = [image]
            .into_iter()
            .chain(lookup.fixed.iter().copied())
            .chain(lookup.roles.iter().map(|role| role.1))
            .collect();
        if let Some((place, ty)) = &lookup.texel {
            let lanes = if lookup.has(Role::Reference) && op != Op::Gather {
                1
            } else {
                4
            };
            let outcome = self.sparse(op, ir::Type::vector(kind.texel, lanes), &operands, &lookup);
            let texel = self.builder.extract(outcome, &[1]);
            self.store_converted(place, texel, *ty);
            return Some(self.builder.extract(outcome, &[0]));
        }
        let takes_roles = matches!(
            op,
            Op::Sample | Op::SampleLevel | Op::Gather | Op::Fetch | Op::ImageRead | Op::ImageWrite
        );
        let detail = if takes_roles {
            Detail::Roles(lookup.roles.iter().map(|role| role.0).collect())
        } else {
            Detail::None
        };
        if op == Op::ImageWrite {
            self.builder.inst(op, &operands, detail);
            return None;
        }
        Some(self.builder.detailed(op, &operands, detail))
    }

    /// The sparse form of a lookup, which gives a residency code and the texel.
    fn sparse(&mut self, op: Op, texel: ir::Type, values: &[Value], lookup: &Lookup) -> Value {
        use spirv::Op::{
            ImageSparseDrefGather, ImageSparseFetch, ImageSparseGather, ImageSparseRead,
            ImageSparseSampleDrefExplicitLod, ImageSparseSampleDrefImplicitLod,
            ImageSparseSampleExplicitLod, ImageSparseSampleImplicitLod,
        };
        let opcode = match (op, lookup.has(Role::Reference)) {
            (Op::Sample, false) => ImageSparseSampleImplicitLod,
            (Op::Sample, true) => ImageSparseSampleDrefImplicitLod,
            (Op::SampleLevel, false) => ImageSparseSampleExplicitLod,
            (Op::SampleLevel, true) => ImageSparseSampleDrefExplicitLod,
            (Op::Gather, false) => ImageSparseGather,
            (Op::Gather, true) => ImageSparseDrefGather,
            (Op::Fetch, _) => ImageSparseFetch,
            _ => ImageSparseRead,
        };
        let bit = |&(role, value): &(Role, Value)| match role {
            Role::Reference | Role::Component => None,
            Role::Bias => Some(ImageOperands::BIAS),
            Role::Lod => Some(ImageOperands::LOD),
            Role::GradientX | Role::GradientY => Some(ImageOperands::GRAD),
            Role::Offset if self.builder.module.is_constant(value) => {
                Some(ImageOperands::CONST_OFFSET)
            }
            Role::Offset => Some(ImageOperands::OFFSET),
            Role::Offsets => Some(ImageOperands::CONST_OFFSETS),
            Role::Sample => Some(ImageOperands::SAMPLE),
            Role::MinLod => Some(ImageOperands::MIN_LOD),
        };
        let bits: Vec<ImageOperands> = lookup.roles.iter().filter_map(bit).collect();
        let mut operands = vec![Operand::Next; values.len()];
        if let Some(mask) = bits.iter().copied().reduce(ImageOperands::union) {
            operands.insert(values.len() - bits.len(), Operand::Literal(mask.bits()));
        }
        let module = &mut *self.builder.module;
        let mut needed = vec![spirv::Capability::SparseResidency];
        if lookup.has(Role::MinLod) {
            needed.push(spirv::Capability::MinLod);
        }
        if bits.contains(&ImageOperands::OFFSET) || bits.contains(&ImageOperands::CONST_OFFSETS) {
            needed.push(spirv::Capability::ImageGatherExtended);
        }
        for capability in needed {
            if !module.header.capabilities.contains(&capability) {
                module.header.capabilities.push(capability);
            }
        }
        let members = vec![Member::new(None, ir::Type::INT), Member::new(None, texel)];
        let ty = module.types.add_struct(StructType {
            members,
            ..StructType::default()
        });
        self.opaque(opcode, ty, values, operands)
    }

    fn image_atomic(
        &mut self,
        op: Op,
        kind: Image,
        image: ExpressionId,
        operands: &[Value],
        span: Span,
    ) -> Option<Value> {
        leave_to_full_module();
        let image = *self.resources_of(image).first()?;
        self.at(span);
        let ty = self
            .builder
            .module
            .types
            .pointer(StorageClass::Image, kind.texel.into());
        let sample = self.builder.module.int(0);
        let texel = self.builder.typed(
            Op::TexelPointer,
            ty,
            &[image, operands[0], sample],
            Detail::None,
        );
        Some(self.atomic(op, texel, &operands[1..]))
    }

    /// A child shader is a picture, addressed in pixels. The other children stand in for what the
    /// host would attach: a colour filter that changes nothing, and a blender that draws the source
    /// over the destination.
    pub(super) fn evaluate_child(&mut self, arguments: &[ExpressionId], span: Span) -> Value {
        let inputs = self.values(&arguments[1..]);
        self.at(span);
        match (self.tree[arguments[0]].ty, &inputs[..]) {
            (Type::Opaque(Opaque::Child(Child::ColorFilter)), &[color]) => color,
            (Type::Opaque(Opaque::Child(Child::Blender)), &[source, destination]) => {
                let operands = [
                    self.builder.module.float(1.0),
                    self.builder.extract(source, &[3]),
                ];
                let uncovered = self.builder.op(Op::Sub, &operands);
                let behind = self.builder.op(Op::Scale, &[destination, uncovered]);
                self.builder.op(Op::Add, &[source, behind])
            }
            _ => {
                let image = self.image(arguments[0]);
                self.at(span);
                let size = self.texture_size(image);
                let operands = [
                    image,
                    self.builder.op(Op::Div, &[inputs[0], size]),
                    self.builder.module.float(0.0),
                ];
                self.builder.detailed(
                    Op::SampleLevel,
                    &operands,
                    Detail::Roles([Role::Lod].into_iter().collect()),
                )
            }
        }
    }
}
