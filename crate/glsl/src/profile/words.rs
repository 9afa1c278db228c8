//! Keywords and reserved words, by language. The names of types are in [`crate::type_names`].

use super::feature::{
    ALWAYS, BARYCENTRICS, COMPUTE, GPU_SHADER5, LAYOUT, LEGACY, MEMORY_QUALIFIERS, MODERN,
    NON_UNIFORM, PRECISION, SAMPLE_INTERPOLATION, SKSL, STORAGE_BUFFERS, SUBROUTINES, TESSELLATION,
};
use super::vulkan::{MEMORY_SCOPES, MESHES, RAY_TRACING};
use super::{Feature, NEVER, Profile, since, sksl_rule};

macro_rules! keywords {
    ($($variant:ident $text:literal $feature:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Keyword { $($variant),* }

        impl Keyword {
            pub const ALL: &[Keyword] = &[$(Self::$variant),*];

            /// The keyword that `text` is in some language.
            pub fn named(text: &str) -> Option<Self> {
                match text { $($text => Some(Self::$variant),)* _ => None }
            }

            pub fn text(self) -> &'static str {
                match self { $(Self::$variant => $text),* }
            }

            /// Without this it is an ordinary name, unless it is reserved.
            pub fn feature(self) -> Feature {
                match self { $(Self::$variant => const { $feature }),* }
            }
        }
    };
}

keywords! {
    If "if" ALWAYS;
    Else "else" ALWAYS;
    For "for" ALWAYS;
    While "while" ALWAYS;
    Do "do" ALWAYS;
    Switch "switch" ALWAYS;
    Case "case" MODERN.sksl(100);
    Default "default" ALWAYS;
    Break "break" ALWAYS;
    Continue "continue" ALWAYS;
    Return "return" ALWAYS;
    Discard "discard" ALWAYS;
    Struct "struct" ALWAYS;
    True "true" ALWAYS;
    False "false" ALWAYS;
    Precision "precision" PRECISION;
    // The rest are qualifiers.
    Const "const" ALWAYS;
    In "in" ALWAYS;
    Out "out" ALWAYS;
    InOut "inout" ALWAYS;
    Uniform "uniform" ALWAYS;
    Attribute "attribute" LEGACY;
    Varying "varying" LEGACY;
    Buffer "buffer" STORAGE_BUFFERS;
    Shared "shared" COMPUTE;
    Layout "layout" LAYOUT;
    Subroutine "subroutine" SUBROUTINES;
    LowP "lowp" PRECISION;
    MediumP "mediump" PRECISION;
    HighP "highp" PRECISION;
    Flat "flat" MODERN.sksl(100);
    Smooth "smooth" MODERN.sksl(NEVER);
    NoPerspective "noperspective" since(NEVER, 130).sksl(100);
    PerVertex "pervertexEXT" BARYCENTRICS;
    Centroid "centroid" since(300, 120).sksl(NEVER);
    Sample "sample" SAMPLE_INTERPOLATION;
    Patch "patch" TESSELLATION;
    Invariant "invariant" since(100, 120).sksl(NEVER);
    Precise "precise" GPU_SHADER5;
    Coherent "coherent" MEMORY_QUALIFIERS.sksl(NEVER);
    Volatile "volatile" MEMORY_QUALIFIERS.sksl(NEVER);
    Restrict "restrict" MEMORY_QUALIFIERS.sksl(NEVER);
    ReadOnly "readonly" MEMORY_QUALIFIERS;
    WriteOnly "writeonly" MEMORY_QUALIFIERS;
    NonUniform "nonuniformEXT" NON_UNIFORM;
    DeviceCoherent "devicecoherent" MEMORY_SCOPES;
    QueueFamilyCoherent "queuefamilycoherent" MEMORY_SCOPES;
    WorkgroupCoherent "workgroupcoherent" MEMORY_SCOPES;
    SubgroupCoherent "subgroupcoherent" MEMORY_SCOPES;
    ShaderCallCoherent "shadercallcoherent" RAY_TRACING;
    NonPrivate "nonprivate" MEMORY_SCOPES;
    RayPayload "rayPayloadEXT" RAY_TRACING;
    RayPayloadIn "rayPayloadInEXT" RAY_TRACING;
    CallableData "callableDataEXT" RAY_TRACING;
    CallableDataIn "callableDataInEXT" RAY_TRACING;
    HitAttribute "hitAttributeEXT" RAY_TRACING;
    TaskPayload "taskPayloadSharedEXT" MESHES;
    PerPrimitive "perprimitiveEXT" MESHES;
    Inline "inline" SKSL;
    NoInline "noinline" SKSL;
}

impl Keyword {
    pub fn is_qualifier(self) -> bool {
        self as u8 >= Self::Const as u8
    }
}

/// Whether the language keeps `word` from programs without giving it a meaning.
pub fn is_reserved(word: &str, profile: &Profile) -> bool {
    let feature = match word {
        // Skia's own programs are not held to GLSL's list.
        _ if profile.follows(sksl_rule::NO_RESERVED_WORDS) => return false,
        "asm"
        | "class"
        | "union"
        | "enum"
        | "typedef"
        | "template"
        | "this"
        | "goto"
        | "inline"
        | "noinline"
        | "volatile"
        | "public"
        | "static"
        | "extern"
        | "external"
        | "interface"
        | "long"
        | "short"
        | "double"
        | "half"
        | "fixed"
        | "unsigned"
        | "input"
        | "output"
        | "hvec2"
        | "hvec3"
        | "hvec4"
        | "dvec2"
        | "dvec3"
        | "dvec4"
        | "fvec2"
        | "fvec3"
        | "fvec4"
        | "sizeof"
        | "cast"
        | "namespace"
        | "using"
        | "attribute"
        | "varying"
        | "sampler1D"
        | "sampler3D"
        | "sampler1DShadow"
        | "sampler2DShadow"
        | "sampler2DRect"
        | "sampler3DRect"
        | "sampler2DRectShadow" => ALWAYS,
        "packed" => ALWAYS.until(300, 140).sksl(100),
        "flat" | "superp" => since(100, 130),

        "invariant" | "dmat2" | "dmat3" | "dmat4" | "workgroup" | "atomic" | "buffer" => SKSL,
        "lowp" | "mediump" | "highp" | "precision" => since(100, 120),
        "common" | "partition" | "active" | "filter" | "noperspective" => MODERN.sksl(NEVER),
        "coherent" | "restrict" | "readonly" | "writeonly" | "resource" | "atomic_uint" => {
            since(300, 420).sksl(NEVER)
        }
        "patch" | "sample" | "subroutine" => since(300, 400).sksl(NEVER),
        _ => return false,
    };
    profile.has(feature)
}
