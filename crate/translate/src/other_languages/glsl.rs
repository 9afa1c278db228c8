//! GLSL: ES 3.00 where that has all that the shader uses, and else 4.50.

use super::{Place, Prepared, Refusal, Usage, glsl_layout};
use naga::back::glsl::{BindingMap, Error, Options, PipelineOptions, Version, Writer, WriterFlags};
use naga::{
    Binding, BuiltIn, DerivativeControl, Expression, Function, ImageClass, ImageDimension,
    MathFunction, Module, Scalar, ShaderStage, TypeInner,
};
use shaderscope_opt::FLIP_HELPER_PREFIX;

const ES_300: Version = Version::Embedded {
    version: 300,
    is_webgl: true,
};
const DESKTOP: Version = Version::Desktop(450);

pub fn write(prepared: &Prepared, stage: Option<ShaderStage>) -> Result<String, Refusal> {
    let writer = GlslWriter::new(prepared, stage)?;
    if writer.beyond_es_300().is_none() {
        match writer.write(ES_300, WriterFlags::empty()) {
            Err(Error::MissingFeatures(..)) => {}
            written => return written.map_err(|error| Refusal::our_fault(Place::Unknown, &error)),
        }
    }
    writer
        .write(DESKTOP, WriterFlags::empty())
        .map_err(|error| Refusal::our_fault(Place::Unknown, &error))
}

pub fn write_for_webgl(prepared: &Prepared, stage: Option<ShaderStage>) -> Result<String, Refusal> {
    let writer = GlslWriter::new(prepared, stage)?;
    let lacks = |feature: &str| Refusal::new(Place::Unknown, format!("WebGL2 has no {feature}"));
    if let Some(feature) = writer.beyond_es_300() {
        return Err(lacks(feature));
    }
    writer
        .write(ES_300, WriterFlags::ADJUST_COORDINATE_SPACE)
        .map_err(|error| match error {
            Error::MissingFeatures(features, _) => {
                let names: Vec<_> = features
                    .iter_names()
                    .map(|(name, _)| name.to_lowercase().replace('_', " "))
                    .collect();
                lacks(&names.join(", and no "))
            }
            _ => Refusal::our_fault(Place::Unknown, &error),
        })
}

struct GlslWriter<'a> {
    prepared: &'a Prepared,
    entry_point: usize,
    binding_map: BindingMap,
}

impl<'a> GlslWriter<'a> {
    /// Refuses what no version of GLSL can say.
    fn new(prepared: &'a Prepared, stage: Option<ShaderStage>) -> Result<Self, Refusal> {
        let module = &prepared.module;
        let entry_point = choose_entry_point(module, stage)?;
        if module
            .types
            .iter()
            .any(|(_, ty)| ty.inner.scalar() == Some(Scalar::F16))
        {
            return Err(Refusal::new(
                Place::Unknown,
                "neither GLSL ES 3.00 nor GLSL 4.50 has 16-bit floats",
            ));
        }
        if image_reads(module).any(|(read, image)| is_gather_that_naga_spoils(read, image)) {
            let message = "Shaderscope cannot write GLSL that gathers depths from an array texture or a cube map";
            return Err(Refusal::new(Place::Unknown, message));
        }
        let pairs = &prepared.info.get_entry_point(entry_point).sampling_set;
        let mut binding_map = BindingMap::default();
        for resource in prepared.resources_of(entry_point) {
            let ty = module.global_variables[resource.variable].ty;
            if pairs
                .iter()
                .filter(|pair| pair.image == resource.variable)
                .count()
                > 1
            {
                return Err(prepared.refuse(
                    resource,
                    "is read with two samplers, and in GLSL a texture has just one",
                ));
            }
            if matches!(
                module.types[ty].inner,
                TypeInner::Image {
                    class: ImageClass::Depth { .. },
                    ..
                }
            ) && image_reads(module).any(|(read, image)| reads_depths_plainly(read, image))
            {
                let problem = "is a depth texture, which Shaderscope's GLSL can only compare with, and not read";
                return Err(prepared.refuse(resource, problem));
            }
            if resource.usage.is_buffer()
                && !glsl_layout::agrees(module, ty, resource.usage == Usage::UniformBuffer)
            {
                return Err(prepared.refuse(
                    resource,
                    "is packed more tightly than GLSL's `std140` allows",
                ));
            }
            if let Some(slot) = resource.slots.glsl {
                binding_map.insert(resource.binding, prepared.as_byte(resource, slot)?);
            }
        }
        Ok(Self {
            prepared,
            entry_point,
            binding_map,
        })
    }

    fn write(&self, version: Version, writer_flags: WriterFlags) -> Result<String, Error> {
        let Prepared { module, info, .. } = self.prepared;
        let options = Options {
            version,
            binding_map: self.binding_map.clone(),
            writer_flags,
            ..Default::default()
        };
        let entry_point = &module.entry_points[self.entry_point];
        let pipeline = PipelineOptions {
            shader_stage: entry_point.stage,
            entry_point: entry_point.name.clone(),
            multiview: None,
        };
        let mut text = String::new();
        Writer::new(
            &mut text,
            module,
            info,
            &options,
            &pipeline,
            Default::default(),
        )?
        .write()?;
        Ok(with_image_sizes_mended(&with_sample_masks_as_arrays(
            without_reserved_names(&text),
        )))
    }

    /// Something that ES 3.00 lacks. naga finds more of those, but would write these anyway, or write something else.
    fn beyond_es_300(&self) -> Option<&'static str> {
        let module = &self.prepared.module;
        let entry_point = &module.entry_points[self.entry_point];
        if entry_point.stage == ShaderStage::Compute {
            return Some("compute shaders");
        }
        for (_, ty) in module.types.iter() {
            match &ty.inner {
                TypeInner::Image {
                    dim: ImageDimension::D1,
                    ..
                } => return Some("1D textures"),
                TypeInner::Image {
                    class:
                        ImageClass::Sampled { multi: true, .. } | ImageClass::Depth { multi: true },
                    ..
                } => {
                    return Some("multisampled textures");
                }
                TypeInner::Image {
                    dim: ImageDimension::Cube,
                    arrayed: true,
                    ..
                } => {
                    return Some("arrays of cube maps");
                }
                TypeInner::Image {
                    class: ImageClass::Storage { .. },
                    ..
                } => return Some("storage images"),
                _ => {}
            }
        }
        let function = &entry_point.function;
        let mut bindings: Vec<_> = function
            .arguments
            .iter()
            .map(|argument| &argument.binding)
            .collect();
        if let Some(result) = &function.result {
            bindings.push(&result.binding);
            if let TypeInner::Struct { members, .. } = &module.types[result.ty].inner {
                bindings.extend(members.iter().map(|member| &member.binding));
            }
        }
        if let Some(feature) = bindings.into_iter().flatten().find_map(newer_varying) {
            return Some(feature);
        }
        for function in functions(module) {
            for (value, expression) in function.expressions.iter() {
                let name = function.named_expressions.get(&value);
                let only_helps_flip = name.is_some_and(|name| name.starts_with(FLIP_HELPER_PREFIX));
                if let Some(feature) = newer_function(expression, only_helps_flip) {
                    return Some(feature);
                }
            }
        }
        None
    }
}

fn choose_entry_point(module: &Module, stage: Option<ShaderStage>) -> Result<usize, Refusal> {
    let entry_points = &module.entry_points;
    if entry_points.len() == 1 {
        return Ok(0);
    }
    let wanted = entry_points
        .iter()
        .position(|entry_point| Some(entry_point.stage) == stage);
    wanted.ok_or_else(|| {
        let count = entry_points.len();
        let message = format!(
            "GLSL has room for exactly one entry point, and this has {count}: name a stage"
        );
        Refusal::new(Place::Unknown, message)
    })
}

fn functions(module: &Module) -> impl Iterator<Item = &Function> {
    module.functions.iter().map(|(_, function)| function)
}

fn newer_varying(binding: &Binding) -> Option<&'static str> {
    match binding {
        Binding::BuiltIn(BuiltIn::SampleMask | BuiltIn::SampleIndex) => {
            Some("shading of single samples")
        }
        Binding::BuiltIn(BuiltIn::ClipDistances) => Some("clip distances"),
        Binding::BuiltIn(BuiltIn::PrimitiveIndex) => Some("`gl_PrimitiveID`"),
        Binding::Location {
            blend_src: Some(_), ..
        } => Some("blending from two sources"),
        _ => None,
    }
}

/// Each expression that samples or loads from an image, with that image's type.
fn image_reads(module: &Module) -> impl Iterator<Item = (&Expression, &TypeInner)> {
    functions(module).flat_map(move |function| {
        function.expressions.iter().filter_map(move |(_, read)| {
            let (Expression::ImageSample { image, .. } | Expression::ImageLoad { image, .. }) =
                *read
            else {
                return None;
            };
            let ty = match function.expressions[image] {
                Expression::GlobalVariable(global) => module.global_variables[global].ty,
                Expression::FunctionArgument(position) => function.arguments[position as usize].ty,
                _ => return None,
            };
            Some((read, &module.types[ty].inner))
        })
    })
}

/// naga declares every depth texture as a shadow sampler.
fn reads_depths_plainly(read: &Expression, image: &TypeInner) -> bool {
    matches!(
        image,
        TypeInner::Image {
            class: ImageClass::Depth { .. },
            ..
        }
    ) && !matches!(
        read,
        Expression::ImageSample {
            depth_ref: Some(_),
            ..
        }
    )
}

/// naga gives these the gradients that it uses in place of a level of zero, and `textureGather` takes none.
fn is_gather_that_naga_spoils(read: &Expression, image: &TypeInner) -> bool {
    let TypeInner::Image {
        class: ImageClass::Depth { .. },
        dim,
        arrayed,
    } = *image
    else {
        return false;
    };
    matches!(
        read,
        Expression::ImageSample {
            gather: Some(_),
            ..
        }
    ) && (arrayed || dim == ImageDimension::Cube)
}

/// naga tells two variables that are called `gl` apart as `gl` and `gl_1`, and does not know that
/// WebGL keeps names for itself too.
fn without_reserved_names(text: &str) -> String {
    let mut mended = String::with_capacity(text.len());
    for word in text.split_inclusive(|letter: char| !letter.is_alphanumeric() && letter != '_') {
        let is_numbered_gl = word
            .strip_prefix("gl_")
            .is_some_and(|rest| rest.starts_with(|letter: char| letter.is_ascii_digit()));
        if is_numbered_gl || word.starts_with("webgl_") || word.starts_with("_webgl_") {
            mended += "gen_";
        }
        mended += word;
    }
    mended
}

/// naga treats GLSL's sample masks, which are arrays of `int`, as one `uint` each.
fn with_sample_masks_as_arrays(text: String) -> String {
    if !text.contains("gl_SampleMask") {
        return text;
    }
    let mut mended = String::new();
    for line in text.lines() {
        match line
            .strip_suffix(';')
            .and_then(|statement| statement.split_once("gl_SampleMask = "))
        {
            Some((indent, mask)) => mended += &format!("{indent}gl_SampleMask[0] = int({mask});\n"),
            None => mended.extend([
                &line.replace("= gl_SampleMaskIn;", "= uint(gl_SampleMaskIn[0]);"),
                "\n",
            ]),
        }
    }
    mended
}

/// naga counts the layers of a storage image with `imageSize(image, 0)`, but such an image has no levels.
fn with_image_sizes_mended(text: &str) -> String {
    let mut mended = String::new();
    let mut rest = text;
    while let Some((before, arguments)) = rest.split_once("(imageSize(") {
        let name_length = arguments.find([',', ')']).unwrap_or(0);
        let (image, after) = arguments.split_at(name_length);
        mended.extend([before, "(imageSize(", image]);
        rest = after.strip_prefix(", 0").unwrap_or(after);
    }
    mended + rest
}

/// The built-in function of a later version that an expression needs. `expand-for-webgl` rewrites most of them.
fn newer_function(expression: &Expression, only_helps_flip: bool) -> Option<&'static str> {
    use MathFunction::*;
    match expression {
        Expression::Math { fun, .. } => match fun {
            CountOneBits | ReverseBits | FirstLeadingBit | FirstTrailingBit | ExtractBits
            | InsertBits => Some("functions on bit fields"),
            Pack4x8snorm | Pack4x8unorm | Unpack4x8snorm | Unpack4x8unorm => {
                Some("packing of bytes")
            }
            Ldexp | Frexp => Some("`ldexp` or `frexp`"),
            _ => None,
        },
        Expression::Derivative {
            ctrl: DerivativeControl::Fine | DerivativeControl::Coarse,
            ..
        } if !only_helps_flip => Some("choice of fine or coarse derivatives"),
        Expression::ImageSample {
            gather: Some(_), ..
        } => Some("`textureGather`"),
        _ => None,
    }
}
