//! Built-in variables and functions, declared as data in layers. A program sees the layers of its
//! dialect and its kind, and a row is expanded only when the source names it.

mod common;
mod entry;
mod images;
pub mod shadertoy;
mod signature;
mod sksl;
mod stages;
mod vulkan;

pub use entry::{EntryForm, entry_forms};
pub use shadertoy::{CHANNELS, FAILED_ASSERTION};

pub use sksl::{CAPABILITIES, EVAL};
pub use stages::is_fixed_function;
pub use vulkan::{PRIMITIVE_MEMBERS, STATEMENTS};

use crate::profile::{Feature, Profile, sksl_rule};
use crate::{Dialect, ProgramKind};
use shaderscope_ir::Kinds;
use shaderscope_ir::spirv::BuiltIn;
use shaderscope_tree::intrinsic::{Formula, Intrinsic};

pub struct Layer {
    pub variables: &'static [VariableRow],
    pub functions: &'static [FunctionRow],
}

/// The layers that a program sees, innermost first.
pub fn layers(profile: &Profile) -> impl Iterator<Item = &'static Layer> + use<> {
    let (dialect, stage) = match profile.dialect {
        Dialect::Sksl => (&sksl::COMMON, sksl::layers(profile.kind)),
        Dialect::Shadertoy => (&shadertoy::LAYER, stages::layers(ProgramKind::Fragment)),
        Dialect::Glsl => (&EMPTY, stages::layers(profile.kind)),
    };
    let glsl = [&images::LAYER, &stages::LIMITS].map(|layer| {
        if profile.follows(sksl_rule::OWN_BUILT_INS) {
            &EMPTY
        } else {
            layer
        }
    });
    let later = if profile.has_later_extensions() {
        vulkan::layers(profile.kind)
    } else {
        [&[][..]; 2]
    };
    stage
        .into_iter()
        .chain([dialect, &common::LAYER])
        .chain(glsl)
        .chain(later.into_iter().flatten().copied())
}

/// The members of `gl_PerVertex`, or of SkSL's `sk_PerVertex`.
pub fn vertex_members(profile: &Profile) -> &'static [VariableRow] {
    if profile.follows(sksl_rule::OWN_BUILT_INS) {
        sksl::VERTEX_OUTPUTS.variables
    } else {
        stages::VERTEX_MEMBERS
    }
}

static EMPTY: Layer = Layer {
    variables: &[],
    functions: &[],
};

pub struct VariableRow {
    pub name: &'static str,
    /// A built-in type's name, perhaps with brackets.
    pub ty: &'static str,
    pub source: Source,
    pub feature: Feature,
}

/// Where a built-in variable's value comes from, or goes.
#[derive(Clone, Copy)]
pub enum Source {
    Input(BuiltIn),
    Output(BuiltIn),
    /// The colour output at location 0.
    Color,
    Uniform,
    /// A global that the entry point fills or reads.
    Private,
    /// A constant with this in each lane.
    Constant(&'static [i32]),
    /// A value that the shader cannot change and that is not a constant expression, though it is
    /// always this.
    Fixed(&'static [f32]),
    /// `gl_in` and `gl_out`.
    InputVertices,
    OutputVertices,
    /// `gl_MeshPrimitivesEXT`.
    OutputPrimitives,
    /// What a formula makes of the built-in variable of this name.
    Derived(&'static str, Formula),
    WorkgroupSize,
}

const fn variable(
    name: &'static str,
    ty: &'static str,
    source: Source,
    feature: Feature,
) -> VariableRow {
    VariableRow {
        name,
        ty,
        source,
        feature,
    }
}

/// A family of overloads: one signature (see [`signature`]) for each type that `T` stands for.
pub struct FunctionRow {
    pub name: &'static str,
    pub signature: &'static str,
    pub family: Family,
    pub intrinsic: Intrinsic,
    pub feature: Feature,
}

const fn function(
    name: &'static str,
    signature: &'static str,
    family: Family,
    intrinsic: Intrinsic,
    feature: Feature,
) -> FunctionRow {
    FunctionRow {
        name,
        signature,
        family,
        intrinsic,
        feature,
    }
}

/// What `T` stands for. Types that the language lacks are left out.
#[derive(Clone, Copy)]
pub enum Family {
    /// The signature has no `T`.
    One,
    Scalars(Kinds),
    /// Scalars and vectors.
    Lanes(Kinds),
    Vectors(Kinds),
    Matrices,
    Squares,
    /// Samplers of every texel type with these endings to their names.
    Samplers(&'static str),
    /// Vulkan's textures without a sampler.
    Textures(&'static str),
    /// Float samplers only.
    FloatSamplers(&'static str),
    /// Storage images with these endings and texels.
    Images(&'static str, Kinds),
    SubpassInputs {
        is_multisampled: bool,
    },
}
