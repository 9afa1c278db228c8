//! The methods of textures, and Direct3D 9's functions that sample.

use super::assign::Indirect;
use super::{Checker, Value};
use crate::types::{Class, Kind, Object, Ty};
use shaderscope_ir::spirv::ExecutionModel;
use shaderscope_ir::{Diagnostic, Op, Role, Span};
use shaderscope_tree::BinaryOperator;
use shaderscope_tree::intrinsic::{ImageAccess, Intrinsic, Use};
use shaderscope_tree::types::{Dimension, Image};

/// The operands of one operation on an image.
type Operands = Vec<(Value, Use)>;

fn has_levels(object: Object, image: Image) -> bool {
    !object.is_writable
        && !image.is_multisampled
        && !matches!(image.dimension, Dimension::Buffer | Dimension::Subpass)
}

impl Checker<'_> {
    /// The kind in which the GPU gives a texel.
    pub(super) fn texel_kind(&self, object: Object) -> Kind {
        match object.element.numeric().map(|numeric| numeric.kind) {
            Some(kind) if kind.scalar().is_signed() => Kind::Int,
            Some(kind) if !kind.is_float() => Kind::Uint,
            _ => Kind::Float,
        }
    }

    fn texture_of(&self, texture: Value) -> Option<(Object, Image)> {
        let object = self.types.as_object(texture.ty)?;
        match object.class {
            Class::Texture(image) => Some((object, image)),
            _ => None,
        }
    }

    /// A last operand that is written gets the status of a sparse resource: 1 if all was in memory,
    /// and else 0. The tree's operation then gives a code for that, and writes the texel.
    fn image_call(
        &mut self,
        access: ImageAccess,
        operands: &[(Value, Use)],
        result: Ty,
        span: Span,
    ) -> Value {
        let [rest @ .., (status, Use::Out)] = operands else {
            return self.built_in_with_uses(
                "texture",
                Intrinsic::Image(access),
                operands,
                result,
                span,
            );
        };
        if self.options.is_for_webgpu {
            let texel = self.image_call(access, rest, result, span);
            return self.always_resident(texel, *status);
        }
        self.holding(|checker| {
            let zero = checker.zero(result, span);
            let texel = checker.temporary(zero);
            let all = [rest, &[(texel, Use::Out)]].concat();
            let code = checker.built_in_with_uses(
                "texture",
                Intrinsic::Image(access),
                &all,
                Ty::INT,
                span,
            );
            let is_resident =
                checker.built_in("status", Intrinsic::TexelsResident, &[code], Ty::BOOL, span);
            let steps = [checker.store_result(*status, is_resident), texel];
            checker.sequence(&steps, span)
        })
    }

    /// Gives `value` and stores its status, for WebGPU, which has no sparse resources.
    pub(super) fn always_resident(&mut self, value: Value, status: Value) -> Value {
        self.holding(|checker| {
            let value = checker.hold(value);
            let truth = checker.literal(Kind::Bool, 1, status.span);
            let steps = [checker.store_result(status, truth), value];
            checker.sequence(&steps, value.span)
        })
    }

    /// An operation that gives four numbers, cut down to the texture's element.
    fn look_up_texel(
        &mut self,
        object: Object,
        access: ImageAccess,
        operands: &[(Value, Use)],
        span: Span,
    ) -> Value {
        let full = self.image_call(
            access,
            operands,
            Ty::lanes(self.texel_kind(object), 4),
            span,
        );
        self.cast(full, object.element)
    }

    /// `texture[position]`. `level` is a mip level, or a sample.
    pub(super) fn texel(
        &mut self,
        texture: Value,
        position: Value,
        level: Option<Value>,
        status: Option<Value>,
        span: Span,
    ) -> Value {
        let found = self.texture_of(texture).filter(|(object, image)| {
            let takes_level = has_levels(*object, *image) || image.is_multisampled;
            !matches!(image.dimension, Dimension::Cube | Dimension::Subpass)
                && (level.is_none() || takes_level)
        });
        let Some((object, image)) = found else {
            return self.fail(
                span,
                format!(
                    "`{}` cannot be indexed in this way",
                    self.types.name(texture.ty)
                ),
            );
        };
        let coordinate = self.convert(position, Ty::lanes(Kind::Int, image.coordinate_lanes()));
        let mut operands = vec![(texture, Use::Value), (coordinate, Use::Value)];
        if level.is_some() || image.is_multisampled {
            let level = level.unwrap_or_else(|| self.integer(Kind::Int, 0, span));
            operands.push((
                self.convert(level, Ty::INT),
                Use::Role(if image.is_multisampled {
                    Role::Sample
                } else {
                    Role::Lod
                }),
            ));
        }
        operands.extend(status.map(|status| (status, Use::Out)));
        let access = if object.is_writable {
            ImageAccess::Read
        } else {
            ImageAccess::Fetch
        };
        let value = self.look_up_texel(object, access, &operands, span);
        if object.is_writable {
            self.indirect.insert(
                value.id,
                Indirect::Texel {
                    image: texture,
                    coordinate,
                },
            );
        }
        value
    }

    /// `value` has been held.
    pub(super) fn write_texel(
        &mut self,
        texture: Value,
        coordinate: Value,
        value: Value,
        span: Span,
    ) -> Value {
        let Some((object, _)) = self.texture_of(texture) else {
            return self.poison(span);
        };
        let kind = self.texel_kind(object);
        let mut parts = vec![self.with_kind(value, kind)];
        for _ in self.types.components(value.ty)..4 {
            parts.push(self.number(kind, 0.0, span));
        }
        let full = self.construct(Ty::lanes(kind, 4), &parts, span);
        self.built_in(
            "texture",
            Intrinsic::Image(ImageAccess::Write),
            &[texture, coordinate, full],
            Ty::Void,
            span,
        )
    }

    /// Gives `None` if the texture has no such method for these arguments. It may hold values.
    pub(super) fn texture_method(
        &mut self,
        texture: Value,
        name: &str,
        arguments: &[Value],
        span: Span,
    ) -> Option<Value> {
        let (object, image) = self.texture_of(texture)?;
        match name {
            "SubpassLoad"
                if image.dimension == Dimension::Subpass
                    && arguments.len() == usize::from(image.is_multisampled) =>
            {
                self.require_stage(ExecutionModel::Fragment, name, span);
                let mut operands = vec![(texture, Use::Value)];
                operands.extend(
                    arguments
                        .iter()
                        .map(|&sample| (self.convert(sample, Ty::INT), Use::Role(Role::Sample))),
                );
                Some(self.look_up_texel(object, ImageAccess::Read, &operands, span))
            }
            _ if image.dimension == Dimension::Subpass => None,
            "Load" if image.dimension != Dimension::Cube => self.load(texture, arguments, span),
            "GetDimensions" => self.dimensions(texture, arguments, span),
            "GetSamplePosition" if image.is_multisampled => {
                Some(self.unsupported(span, "`GetSamplePosition`"))
            }
            _ if has_levels(object, image) => self.sample(texture, name, arguments, span),
            _ => None,
        }
    }

    fn load(&mut self, texture: Value, arguments: &[Value], span: Span) -> Option<Value> {
        let (object, image) = self.texture_of(texture)?;
        let lanes = image.coordinate_lanes();
        let (&given, mut rest) = arguments.split_first()?;
        let mut position = given;
        let mut level = None;
        if has_levels(object, image) {
            let both = self.convert(given, Ty::lanes(Kind::Int, lanes + 1));
            let both = self.hold(both);
            position = self.swizzle(both, &[0, 1, 2][..lanes.into()], span);
            level = Some(self.swizzle(both, &[lanes], span));
        } else if image.is_multisampled {
            level = Some(*rest.split_off_first()?);
        }
        if level.is_some()
            && let Some(&offset) = rest.split_off_first()
        {
            let offset = self.with_layer(offset, image);
            position = self.convert(position, offset.ty);
            position = self.binary(BinaryOperator::Add, position, offset, span);
        }
        if rest.len() > 1 {
            None
        } else {
            Some(self.texel(texture, position, level, rest.first().copied(), span))
        }
    }

    fn dimensions(&mut self, texture: Value, arguments: &[Value], span: Span) -> Option<Value> {
        let (object, image) = self.texture_of(texture)?;
        let axes = if image.dimension == Dimension::Cube {
            2
        } else {
            image.axes()
        };
        let lanes = axes + u8::from(image.is_arrayed);
        let mut operands = vec![(texture, Use::Value)];
        let mut targets = arguments;
        let mut query = if image.is_multisampled {
            Some(Op::ImageSamples)
        } else {
            None
        };
        if has_levels(object, image) && arguments.len() == usize::from(lanes) + 2 {
            operands.push((
                self.convert(*targets.split_off_first()?, Ty::INT),
                Use::Role(Role::Lod),
            ));
            query = Some(Op::ImageLevels);
        }
        if targets.len() != usize::from(lanes) + usize::from(query.is_some()) {
            return None;
        }
        let size = self.image_call(
            ImageAccess::Size,
            &operands,
            Ty::lanes(Kind::Uint, lanes),
            span,
        );
        let size = self.hold(size);
        let mut answers = self.leaves(size);
        answers.extend(
            query.map(|op| self.image_call(ImageAccess::Query(op), &operands[..1], Ty::UINT, span)),
        );
        let steps: Vec<Value> = targets
            .iter()
            .zip(answers)
            .map(|(&target, answer)| self.store_result(target, answer))
            .collect();
        Some(self.actions(&steps, span))
    }

    /// The methods that take a sampler and a coordinate first.
    fn sample(
        &mut self,
        texture: Value,
        name: &str,
        arguments: &[Value],
        span: Span,
    ) -> Option<Value> {
        use Role::{Bias, GradientX, GradientY, Lod, Reference};
        let (object, image) = self.texture_of(texture)?;
        let (access, roles): (_, &[Role]) = match name {
            "Sample" => (ImageAccess::Sample, &[]),
            "SampleBias" => (ImageAccess::Sample, &[Bias]),
            "SampleLevel" => (ImageAccess::Sample, &[Lod]),
            "SampleGrad" => (ImageAccess::Sample, &[GradientX, GradientY]),
            "SampleCmp" => (ImageAccess::Sample, &[Reference]),
            "SampleCmpBias" => (ImageAccess::Sample, &[Reference, Bias]),
            "SampleCmpLevel" => (ImageAccess::Sample, &[Reference, Lod]),
            "SampleCmpGrad" => (ImageAccess::Sample, &[Reference, GradientX, GradientY]),
            "SampleCmpLevelZero" => (ImageAccess::SampleFirstLevel, &[Reference]),
            "Gather" | "GatherRed" | "GatherGreen" | "GatherBlue" | "GatherAlpha" => {
                (ImageAccess::Gather, &[])
            }
            "GatherCmp" | "GatherCmpRed" => (ImageAccess::Gather, &[Reference]),
            "CalculateLevelOfDetail" | "CalculateLevelOfDetailUnclamped" => (ImageAccess::Lod, &[]),
            "GatherCmpGreen" | "GatherCmpBlue" | "GatherCmpAlpha" | "GatherRaw" => {
                return Some(self.unsupported(span, &format!("`{name}`")));
            }
            _ => return None,
        };
        let [sampler, position, rest @ ..] = arguments else {
            return None;
        };
        let compares = roles.contains(&Reference);
        let wanted = if compares {
            Class::ComparisonSampler
        } else {
            Class::Sampler
        };
        let class = self.types.as_object(sampler.ty)?.class;
        if matches!(class, Class::Combined(_)) {
            return Some(self.unsupported(
                sampler.span,
                "a `sampler` with a method, in a source that also calls `tex2D`",
            ));
        }
        let takes_either = access == ImageAccess::Lod
            && matches!(class, Class::Sampler | Class::ComparisonSampler);
        let lacks_gather = access == ImageAccess::Gather
            && !matches!(image.dimension, Dimension::Flat | Dimension::Cube);
        let lacks_comparison = compares && image.dimension == Dimension::Volume;
        if (class != wanted && !takes_either) || lacks_gather || lacks_comparison {
            return None;
        }
        if compares && self.options.is_for_webgpu && self.texel_kind(object) != Kind::Float {
            return Some(self.unsupported(span, "comparing with a texture of integers for WebGPU"));
        }
        let is_implicit = matches!(access, ImageAccess::Sample | ImageAccess::Lod)
            && !roles.contains(&Lod)
            && !roles.contains(&GradientX);
        if is_implicit {
            self.require_quads(name, span);
        }
        let lanes = if access == ImageAccess::Lod {
            image.axes()
        } else {
            image.coordinate_lanes()
        };
        let position = self.convert(*position, Ty::lanes(Kind::Float, lanes));
        let mut operands = vec![
            (texture, Use::Value),
            (*sampler, Use::Sampler),
            (position, Use::Value),
        ];
        let (required, mut optional) = rest.split_at_checked(roles.len())?;
        for (&role, &argument) in roles.iter().zip(required) {
            let lanes = if matches!(role, GradientX | GradientY) {
                image.axes()
            } else {
                1
            };
            operands.push((
                self.convert(argument, Ty::lanes(Kind::Float, lanes)),
                Use::Role(role),
            ));
        }
        if access == ImageAccess::Gather {
            return self.gather(name, operands, optional, span);
        } else if access == ImageAccess::Lod {
            let both = self.image_call(access, &operands, Ty::lanes(Kind::Float, 2), span);
            return Some(self.swizzle(both, &[u8::from(name.ends_with("Unclamped"))], span))
                .filter(|_| optional.is_empty());
        }
        if image.dimension != Dimension::Cube
            && let Some(&offset) = optional.split_off_first()
        {
            let offset = self.convert(offset, Ty::lanes(Kind::Int, image.axes()));
            let is_zero = |&(level, usage): &(Value, Use)| {
                usage == Use::Role(Lod) && self.tree.constant(level.id) == Some(&[0])
            };
            let is_first_level =
                access == ImageAccess::SampleFirstLevel || operands.iter().any(is_zero);
            if self.is_short_offset(offset) || offset.ty == Ty::Error {
                operands.push((offset, Use::Role(Role::Offset)));
            } else if self.is_constant(offset) {
                return Some(self.object(Diagnostic::error(
                    offset.span,
                    "a texel offset must be from -8 to 7",
                )));
            } else if is_first_level && !self.has_effects(texture) {
                operands[2].0 = self.moved_by_texels(texture, position, offset)?;
            } else {
                let error = Diagnostic::error(
                    offset.span,
                    "Shaderscope supports a texel offset that is not constant only at the mip level 0",
                );
                return Some(self.object(error.help("add `offset / size` to the coordinate")));
            }
        }
        if access == ImageAccess::Sample
            && !roles.contains(&Lod)
            && let Some(&clamp) = optional.split_off_first()
        {
            operands.push((self.convert(clamp, Ty::FLOAT), Use::Role(Role::MinLod)));
        }
        operands.extend(optional.split_off_first().map(|&status| (status, Use::Out)));
        match optional {
            [] if compares => Some(self.image_call(access, &operands, Ty::FLOAT, span)),
            [] => Some(self.look_up_texel(object, access, &operands, span)),
            _ => None,
        }
    }

    /// Whether an offset is a constant that every GPU takes.
    fn is_short_offset(&self, offset: Value) -> bool {
        let lanes = self.tree.constant(offset.id);
        lanes.is_some_and(|lanes| lanes.iter().all(|&bits| (-8..=7).contains(&(bits as i32))))
    }

    /// An offset for each axis of a texture, with a zero for its layer if it has one.
    fn with_layer(&mut self, offset: Value, image: Image) -> Value {
        let mut parts = vec![self.convert(offset, Ty::lanes(Kind::Int, image.axes()))];
        if image.is_arrayed {
            parts.push(self.integer(Kind::Int, 0, offset.span));
        }
        self.construct(
            Ty::lanes(Kind::Int, image.coordinate_lanes()),
            &parts,
            offset.span,
        )
    }

    /// A coordinate, moved by some texels of the first level. It stands in for an offset that the
    /// target would not take.
    fn moved_by_texels(&mut self, texture: Value, position: Value, offset: Value) -> Option<Value> {
        let span = offset.span;
        let (_, image) = self.texture_of(texture)?;
        let texels = self.with_layer(offset, image);
        let size = self.image_call(ImageAccess::Size, &[(texture, Use::Value)], texels.ty, span);
        let size = self.with_kind(size, Kind::Float);
        let step = self.binary(BinaryOperator::Divide, texels, size, span);
        Some(self.binary(BinaryOperator::Add, position, step, span))
    }

    fn gather(
        &mut self,
        name: &str,
        mut operands: Operands,
        offsets: &[Value],
        span: Span,
    ) -> Option<Value> {
        let (object, image) = self.texture_of(operands[0].0)?;
        if !name.contains("Cmp") {
            let component = ["Green", "Blue", "Alpha"]
                .iter()
                .position(|color| name.ends_with(color))
                .map_or(0, |position| position + 1);
            operands.push((
                self.integer(Kind::Int, component as i64, span),
                Use::Role(Role::Component),
            ));
        }
        let ty = Ty::lanes(self.texel_kind(object), 4);
        let (offsets, status) = match (offsets, image.dimension) {
            ([] | [_] | [_, _, _, _], Dimension::Flat) | ([], _) => (offsets, None),
            ([_, _] | [_, _, _, _, _], Dimension::Flat) | ([_], _) => {
                (&offsets[..offsets.len() - 1], offsets.last().copied())
            }
            _ => return None,
        };
        let gathered = match offsets {
            [_, _, ..] => self.gather_four(operands, offsets, status, ty, span),
            _ => self.gather_at(operands, offsets.first().copied(), status, ty, span),
        };
        Some(self.with_kind(gathered, object.element.numeric()?.kind))
    }

    fn gather_at(
        &mut self,
        mut operands: Operands,
        offset: Option<Value>,
        status: Option<Value>,
        ty: Ty,
        span: Span,
    ) -> Value {
        if let Some(offset) = offset {
            let offset = self.convert(offset, Ty::lanes(Kind::Int, 2));
            let (texture, position) = (operands[0].0, operands[2].0);
            if self.is_short_offset(offset)
                || !self.options.is_for_webgpu
                || self.has_effects(texture)
            {
                operands.push((offset, Use::Role(Role::Offset)));
            } else if let Some(moved) = self.moved_by_texels(texture, position, offset) {
                // A gather reads the first level.
                operands[2].0 = moved;
            }
        }
        operands.extend(status.map(|status| (status, Use::Out)));
        self.image_call(ImageAccess::Gather, &operands, ty, span)
    }

    /// Each of the four texels comes from a gather with its own offset. It may hold values.
    fn gather_four(
        &mut self,
        mut operands: Operands,
        offsets: &[Value],
        status: Option<Value>,
        ty: Ty,
        span: Span,
    ) -> Value {
        for operand in &mut operands {
            operand.0 = self.hold(operand.0);
        }
        let mut texels = Vec::new();
        let mut are_resident = self.literal(Kind::Bool, 1, span);
        for (lane, &offset) in (0..).zip(offsets) {
            let own_status = status.map(|_| {
                let first = self.literal(Kind::Bool, 0, span);
                self.temporary(first)
            });
            let four = self.gather_at(operands.clone(), Some(offset), own_status, ty, span);
            texels.push(self.swizzle(four, &[lane], span));
            if let Some(own) = own_status {
                are_resident = self.binary(BinaryOperator::BitAnd, are_resident, own, span);
            }
        }
        let gathered = self.construct(ty, &texels, span);
        let Some(status) = status else {
            return gathered;
        };
        let gathered = self.hold(gathered);
        let steps = [self.store_result(status, are_resident), gathered];
        self.sequence(&steps, span)
    }

    /// `tex2D` and its relatives. Those with a suffix keep a level or a divisor in the fourth lane.
    pub(super) fn old_lookup(
        &mut self,
        name: &str,
        arguments: &[Value],
        span: Span,
    ) -> Option<Value> {
        let (dimension, suffix) = match name.split_at(5) {
            ("tex1D", suffix) => (Dimension::Line, suffix),
            ("tex2D", suffix) => (Dimension::Flat, suffix),
            ("tex3D", suffix) => (Dimension::Volume, suffix),
            _ => (Dimension::Cube, name.strip_prefix("texCUBE")?),
        };
        let object = self
            .types
            .as_object(arguments[0].ty)
            .filter(|object| object.class == Class::Combined(dimension))?;
        let axes = Image::plain(dimension).axes();
        let ty = Ty::lanes(Kind::Float, axes);
        let mut operands = vec![(arguments[0], Use::Value)];
        if matches!(suffix, "" | "grad") && arguments.len() != 3 {
            let uses = [
                Use::Value,
                Use::Role(Role::GradientX),
                Use::Role(Role::GradientY),
            ];
            operands.extend(
                arguments[1..]
                    .iter()
                    .zip(uses)
                    .map(|(&argument, usage)| (self.convert(argument, ty), usage)),
            );
            return Some(self.look_up_texel(object, ImageAccess::Sample, &operands, span));
        }
        let whole = self.convert(arguments[1], Ty::lanes(Kind::Float, 4));
        let whole = self.hold(whole);
        let position = self.cast(whole, ty);
        let last = self.swizzle(whole, &[3], span);
        match suffix {
            "proj" => operands.push((
                self.binary(BinaryOperator::Divide, position, last, span),
                Use::Value,
            )),
            "lod" => operands.extend([(position, Use::Value), (last, Use::Role(Role::Lod))]),
            "bias" => {
                self.require_stage(ExecutionModel::Fragment, name, span);
                operands.extend([(position, Use::Value), (last, Use::Role(Role::Bias))]);
            }
            _ => return None,
        }
        Some(self.look_up_texel(object, ImageAccess::Sample, &operands, span))
    }
}
