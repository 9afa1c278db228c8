//! Lookups in textures. The operands are sorted by what they are for, and each language then writes
//! a template in those names.

use crate::Language::{Glsl, Hlsl, Msl, Sksl, Wgsl};
use crate::library::{self, spelled, words};
use crate::program::{
    Expression, Kind, Program, Spelled, StatementKind, binary, convert, index, number, sequence,
    swizzle,
};
use shaderscope_ir::spirv::ExecutionModel;
use shaderscope_ir::{Op, Role, Scalar};
use shaderscope_tree::intrinsic::{ImageAccess, Use};
use shaderscope_tree::types::{Dimension, Image, Length, Opaque, Type};
use shaderscope_tree::{BinaryOperator, Direction};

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
        let value = match program.to {
            Wgsl => lookup.in_wgsl(program),
            Hlsl => lookup.in_hlsl(program),
            Glsl => lookup.in_glsl(),
            Msl => lookup.in_msl(program),
            Sksl => lookup.in_sksl(program),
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

    fn in_wgsl(&mut self, program: &mut Program) -> Option<Expression> {
        self.split_layer(program);
        let name = match self.access {
            ImageAccess::Sample if self.has("reference") => {
                // WGSL compares only at the level that the pixels choose, or at the first.
                let is_first = self
                    .take("lod")
                    .map(|lod| lod.is_always(|level| level == 0.0));
                if is_first == Some(false) || self.has("bias") || self.has("dx") {
                    return None;
                }
                if is_first.is_some() {
                    "textureSampleCompareLevel"
                } else {
                    "textureSampleCompare"
                }
                .into()
            }
            ImageAccess::Sample => format!(
                "textureSample{}",
                self.choose(&[("lod", "Level"), ("bias", "Bias"), ("dx", "Grad")])
            ),
            ImageAccess::SampleInside => "textureSampleBaseClampToEdge".into(),
            ImageAccess::Gather => {
                if !self.image.is_shadow && !self.has("component") {
                    self.operands.push(("component", number(Scalar::Int, 0.0)));
                }
                format!("textureGather{}", self.choose(&[("reference", "Compare")]))
            }
            ImageAccess::Fetch | ImageAccess::Read => {
                self.add_offset();
                self.need_level();
                "textureLoad".into()
            }
            ImageAccess::Write => "textureStore".into(),
            ImageAccess::Size => {
                let size = self.call(
                    "textureDimensions",
                    &["t", "lod"],
                    Type::vector(Scalar::Uint, self.size_lanes()),
                );
                return Some(self.with_layers(vec![size], "textureNumLayers(t)"));
            }
            ImageAccess::Layers => return Some(self.write("textureNumLayers(t)", Type::UINT)),
            ImageAccess::Query(Op::ImageLevels) => {
                return Some(self.write("textureNumLevels(t)", Type::UINT));
            }
            ImageAccess::Query(Op::ImageSamples) => {
                return Some(self.write("textureNumSamples(t)", Type::UINT));
            }
            _ => return None,
        };
        self.widen_data();
        let order = [
            "component",
            "t",
            "s",
            "at",
            "layer",
            "reference",
            "lod",
            "bias",
            "dx",
            "dy",
            "sample",
            "data",
            "offset",
        ];
        Some(self.call(&name, &order, self.texel()))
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

    fn in_hlsl(&mut self, program: &mut Program) -> Option<Expression> {
        self.append("layer");
        self.widen_data();
        let method = match self.access {
            ImageAccess::Sample if self.has("reference") => match self.take("lod") {
                None => "SampleCmp".into(),
                Some(lod) if lod.is_always(|level| level == 0.0) => "SampleCmpLevelZero".into(),
                Some(_) => return None,
            },
            ImageAccess::Sample => format!(
                "Sample{}",
                self.choose(&[("lod", "Level"), ("bias", "Bias"), ("dx", "Grad")])
            ),
            ImageAccess::Gather if self.has("reference") => "GatherCmp".into(),
            ImageAccess::Gather => format!(
                "Gather{}",
                ["Red", "Green", "Blue", "Alpha"][self.component()?]
            ),
            ImageAccess::Fetch => {
                self.need_level();
                self.convert("at", Scalar::Int);
                self.append("lod");
                "Load".into()
            }
            ImageAccess::Read => return Some(self.write("t[at]", self.texel())),
            ImageAccess::Write => return Some(self.write("t[at] = data", Type::Void)),
            ImageAccess::Size | ImageAccess::Layers | ImageAccess::Query(_) => {
                return self.measure_in_hlsl(program);
            }
            _ => return None,
        };
        let order = [
            "s",
            "at",
            "reference",
            "lod",
            "bias",
            "dx",
            "dy",
            "sample",
            "offset",
        ];
        Some(self.call(&format!("t.{method}"), &order, self.texel()))
    }

    /// `GetDimensions` has only `out` parameters, so it gets a helper.
    fn measure_in_hlsl(&mut self, program: &mut Program) -> Option<Expression> {
        // With a level, it gives the number of levels too.
        let level = self
            .take("lod")
            .filter(|lod| !lod.is_always(|level| level == 0.0));
        self.operands.extend(level.map(|level| ("lod", level)));
        if matches!(self.access, ImageAccess::Query(_)) {
            self.need_level();
        }
        self.convert("lod", Scalar::Uint);
        let lanes = self.size_lanes() + u8::from(self.image.is_arrayed);
        let count = lanes + u8::from(self.has("lod") || self.image.is_multisampled);
        let arguments: Vec<_> = self.take("t").into_iter().chain(self.take("lod")).collect();
        let (name, about, chosen) = match self.access {
            ImageAccess::Size => (
                "textureSize",
                "The size of a texture, in texels.",
                (0..lanes).collect(),
            ),
            ImageAccess::Layers => (
                "textureLayers",
                "How many layers a texture has.",
                vec![lanes - 1],
            ),
            _ => (
                "textureLevels",
                "How many levels or samples a texture has.",
                vec![count - 1],
            ),
        };
        let result = Type::vector(Scalar::Uint, chosen.len() as u8);
        let parameters = [("image", Direction::In), ("level", Direction::In)];
        Some(program.call_helper(
            (name, about),
            &parameters,
            arguments,
            result,
            |program, given| {
                let size = program.add_local("size", Type::vector(Scalar::Uint, count));
                let mut operands: Vec<_> = ["image", "level"].into_iter().zip(given).collect();
                let first = operands.len();
                operands.extend(
                    ["x", "y", "z", "w"]
                        .into_iter()
                        .zip((0..count).map(|lane| swizzle(program.name(size), &[lane]))),
                );
                let names: Vec<_> = operands[1..].iter().map(|(name, _)| *name).collect();
                let facts = Spelled {
                    written: (first..operands.len()).collect(),
                    ..Spelled::default()
                };
                let query = spelled(
                    &format!("image.GetDimensions({})", names.join(", ")),
                    operands,
                    Type::Void,
                    facts,
                );
                let value = swizzle(program.name(size), &chosen);
                vec![
                    StatementKind::Declare(size, None).made(),
                    query.run(),
                    StatementKind::Return(Some(value)).made(),
                ]
            },
        ))
    }

    fn in_glsl(&mut self) -> Option<Expression> {
        self.append("layer");
        self.widen_data();
        if !self.is_sampled() {
            self.need_level();
            for name in ["at", "lod", "sample"] {
                self.convert(name, Scalar::Int);
            }
        }
        let offset = self.choose(&[("offset", "Offset")]);
        let name = match self.access {
            ImageAccess::Sample => {
                // No lookup in an array or a cube of depths takes a level. They have one in practice.
                if self.image.is_shadow
                    && self.image
                        != (Image {
                            is_shadow: true,
                            ..Image::plain(Dimension::Flat)
                        })
                {
                    self.take("lod")
                        .is_none_or(|lod| lod.is_always(|level| level == 0.0))
                        .then_some(())?;
                }
                self.append("reference");
                format!(
                    "texture{}{offset}",
                    self.choose(&[("lod", "Lod"), ("dx", "Grad")])
                )
            }
            ImageAccess::Gather => format!("textureGather{offset}"),
            ImageAccess::Fetch => format!("texelFetch{offset}"),
            ImageAccess::Read => "imageLoad".into(),
            ImageAccess::Write => "imageStore".into(),
            ImageAccess::Size | ImageAccess::Layers => {
                let lanes = self.size_lanes() + u8::from(self.image.is_arrayed);
                let name = if self.is_storage {
                    "imageSize"
                } else {
                    "textureSize"
                };
                let size = self.call(name, &["t", "lod"], Type::vector(Scalar::Int, lanes));
                return Some(if self.access == ImageAccess::Size {
                    size
                } else {
                    swizzle(size, &[lanes - 1])
                });
            }
            _ => return None,
        };
        self.convert("component", Scalar::Int);
        let order = [
            "t",
            "at",
            "reference",
            "lod",
            "sample",
            "dx",
            "dy",
            "data",
            "offset",
            "bias",
            "component",
        ];
        Some(self.call(&name, &order, self.texel()))
    }

    fn in_msl(&mut self, program: &mut Program) -> Option<Expression> {
        self.split_layer(program);
        self.widen_data();
        if !self.is_sampled() {
            self.add_offset();
            self.convert("at", Scalar::Uint);
        }
        let compare = self.choose(&[("reference", "_compare")]);
        let gradient = match self.image.dimension {
            Dimension::Volume => "gradient3d(dx, dy)",
            Dimension::Cube => "gradientcube(dx, dy)",
            _ => "gradient2d(dx, dy)",
        };
        // The library's own `bias` has the name of an operand.
        if let Some(bias) = self.take("bias") {
            self.operands.push(("shift", bias));
        }
        Some(match self.access {
            ImageAccess::Sample => {
                let order = [
                    "s",
                    "at",
                    "layer",
                    "reference",
                    "level(lod)",
                    "bias(shift)",
                    gradient,
                    "offset",
                ];
                self.call(&format!("t.sample{compare}"), &order, self.texel())
            }
            ImageAccess::Gather => {
                let component = self.component()?;
                if !self.has("offset") && self.image.dimension == Dimension::Flat {
                    self.operands
                        .push(("offset", Expression::zero(Type::vector(Scalar::Int, 2))));
                }
                let given = ["s", "at", "layer", "reference", "offset"]
                    .into_iter()
                    .filter(|name| self.has(name));
                let mut arguments: Vec<String> = given.map(String::from).collect();
                if !self.image.is_shadow {
                    arguments.push(format!("component::{}", super::letter(component as u8)));
                }
                self.write(
                    &format!("t.gather{compare}({})", arguments.join(", ")),
                    self.texel(),
                )
            }
            ImageAccess::Fetch | ImageAccess::Read => {
                self.call("t.read", &["at", "layer", "lod", "sample"], self.texel())
            }
            ImageAccess::Write => self.call("t.write", &["data", "at", "layer"], Type::Void),
            ImageAccess::Size => {
                if let Some(lod) = self
                    .take("lod")
                    .filter(|lod| !lod.is_always(|level| level == 0.0))
                {
                    let lod = program.share("level", lod, &mut self.steps);
                    self.operands.push(("lod", lod));
                }
                let sides = ["t.get_width", "t.get_height", "t.get_depth"]
                    .into_iter()
                    .take(self.size_lanes().into());
                self.with_layers(
                    sides
                        .map(|side| self.call(side, &["lod"], Type::UINT))
                        .collect(),
                    "t.get_array_size()",
                )
            }
            ImageAccess::Layers => self.write("t.get_array_size()", Type::UINT),
            ImageAccess::Query(Op::ImageLevels) => self.write("t.get_num_mip_levels()", Type::UINT),
            ImageAccess::Query(Op::ImageSamples) => self.write("t.get_num_samples()", Type::UINT),
            _ => return None,
        })
    }

    /// A child is evaluated at a position in texels. It has no levels, and does not tell its size.
    fn in_sksl(&mut self, program: &mut Program) -> Option<Expression> {
        let vec2 = Type::vector(Scalar::Float, 2);
        let child = self.take("t").filter(|_| !self.has("offset"))?;
        let name = program.variables[child.variable()?].name.clone();
        let channel = name
            .strip_prefix("iChannel")
            .and_then(|digit| digit.parse::<u8>().ok())
            .filter(|_| program.is_shadertoy);
        let mut size = || match channel {
            Some(channel) => {
                let ty = program
                    .types
                    .array(Type::vector(Scalar::Float, 3), Length::Fixed(4));
                let sizes = program.uniform("iChannelResolution", ty);
                first_lanes(
                    index(program, sizes, number(Scalar::Int, channel.into())),
                    2,
                )
            }
            None => program.uniform(&format!("{name}Size"), vec2),
        };
        let position = match self.access {
            ImageAccess::Size => return Some(size()),
            ImageAccess::Fetch => binary(
                BinaryOperator::Add,
                convert(self.take("at")?, Scalar::Float),
                number(Scalar::Float, 0.5),
            ),
            ImageAccess::Sample if channel.is_some() => {
                let size = size();
                return Some(sample_repeating(
                    program,
                    &name,
                    child,
                    size,
                    self.take("at")?,
                ));
            }
            ImageAccess::Sample => binary(BinaryOperator::Multiply, self.take("at")?, size()),
            _ => return None,
        };
        Some(library::call("eval", vec![child, position], self.texel()))
    }
}

/// Shadertoy's textures repeat, whatever tile mode the host gives the child.
fn sample_repeating(
    program: &mut Program,
    name: &str,
    child: Expression,
    size: Expression,
    uv: Expression,
) -> Expression {
    let steps = [
        ("size", "given"),
        ("at", "uv * size - 0.5"),
        ("low", "mod(floor(at), size) + 0.5"),
        ("high", "mod(floor(at) + 1.0, size) + 0.5"),
        (
            "below",
            "mix(child.eval(low), child.eval(float2(high.x, low.y)), fract(at.x))",
        ),
        (
            "above",
            "mix(child.eval(float2(low.x, high.y)), child.eval(high), fract(at.x))",
        ),
    ];
    let (vec2, vec4) = (uv.ty, Type::vector(Scalar::Float, 4));
    let about = "Filters as a texture that repeats. With `TileMode.Repeat` on the child, one `eval` is enough.";
    let helper = (&*format!("sample_{name}"), about);
    program.call_helper(
        helper,
        &[("uv", Direction::In)],
        vec![uv],
        vec4,
        |program, mut given| {
            let mut known = vec![("child", child), ("given", size), ("uv", given.remove(0))];
            let mut body = Vec::new();
            for (name, template) in steps {
                let ty = if template.starts_with("mix") {
                    vec4
                } else {
                    vec2
                };
                let local = program.add_local(name, ty);
                body.push(
                    StatementKind::Declare(
                        local,
                        Some(spelled(template, known.clone(), ty, Spelled::default())),
                    )
                    .made(),
                );
                known.push((name, program.name(local)));
            }
            let mixed = spelled(
                "mix(below, above, fract(at.y))",
                known,
                vec4,
                Spelled::default(),
            );
            body.push(StatementKind::Return(Some(mixed)).made());
            body
        },
    )
}
