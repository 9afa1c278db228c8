//! The names that a port cannot give to anything, in each language.

use super::Language::{self, Glsl, Hlsl, Msl, Sksl, Wgsl};

const WGSL: &str = "alias array atomic bitcast bool break case const const_assert continue \
    continuing default diagnostic discard else enable f16 f32 false fn for function i32 if let loop \
    override ptr read read_write requires return sampler sampler_comparison storage struct switch \
    true u32 uniform var while workgroup write \
    NULL Self abstract active alignas alignof as asm asm_fragment async attribute auto await become \
    binding_array cast catch class co_await co_return co_yield coherent column_major common compile \
    compile_fragment concept const_cast consteval constexpr constinit crate debugger decltype delete \
    demote demote_to_helper do dynamic_cast enum explicit export extends extern external fallthrough \
    filter final finally friend from fxgroup get goto groupshared highp impl implements import inline \
    instanceof interface layout lowp macro macro_rules match mediump meta mod module move mut mutable \
    namespace new nil noexcept noinline nointerpolation non_coherent noncoherent noperspective null \
    nullptr of operator package packoffset partition pass patch pixelfragment precise precision \
    premerge priv private protected pub public readonly ref regardless register reinterpret_cast \
    require resource restrict self set shared sizeof smooth snorm static static_assert static_cast \
    std subroutine super target template this thread_local throw trait try type typedef typeid \
    typename typeof union unless unorm unsafe unsized use using varying virtual volatile wgsl where \
    with writeonly yield";

/// What all four of the languages in the style of C reserve.
const C: &str = "asm break case class const continue default do else enum extern false for goto if \
    inline namespace public return sampler sizeof static struct switch template this true typedef \
    union unsigned using void volatile while";

const CPP: &str = "auto catch const_cast delete dynamic_cast explicit friend mutable new operator \
    private protected reinterpret_cast register signed static_cast throw try typename virtual";

const HLSL: &str = "AppendStructuredBuffer BlendState Buffer ByteAddressBuffer ComputeShader \
    ConstantBuffer ConsumeStructuredBuffer DepthStencilState DomainShader GeometryShader HullShader \
    InputPatch LineStream NULL OutputPatch PixelShader PointStream RasterizerState RayDesc \
    RayQuery SamplerComparisonState SamplerState StructuredBuffer Texture TriangleStream VertexShader \
    cbuffer centroid column_major compile discard export globallycoherent groupshared in indices \
    inout interface line lineadj linear matrix nointerpolation noperspective out packoffset pass \
    payload pixelshader point precise primitives row_major sample sampler_state shared snorm string \
    tbuffer technique texture triangle triangleadj uniform unorm vector vertexshader vertices This";

const MSL: &str = "access alignas alignof and and_eq array assert bitand bitor compl constant \
    constexpr decltype device export fragment kernel metal noexcept not not_eq nullptr or or_eq \
    ray_data object_data static_assert thread thread_local threadgroup typeid vec vertex xor xor_eq \
    matrix size_t NAN INFINITY MAXFLOAT NULL M_PI M_E M_PI_2 M_PI_4 M_SQRT2 FLT_MAX FLT_MIN \
    FLT_EPSILON INT_MAX INT_MIN UINT_MAX CHAR_BIT";

const GLSL: &str = "active atomic_uint attribute buffer cast centroid coherent common discard \
    external filter fixed flat highp in inout input interface invariant layout lowp mediump noinline \
    noperspective out output packed partition patch precise precision readonly resource restrict \
    sample shared smooth subroutine superp uniform varying writeonly";

const SKSL: &str = "blender colorFilter pixel_local shader workgroup";

/// The built-in functions that no row of the library spells. A function of the source cannot have
/// such a name, though a local variable can.
const OTHER_FUNCTIONS: [&str; 5] = [
    "arrayLength frexp modf select textureSample textureSampleBias textureSampleLevel \
     textureSampleGrad textureSampleCompare textureSampleCompareLevel textureLoad textureStore \
     textureGather textureGatherCompare textureDimensions textureNumLayers textureNumLevels",
    "abort and asfloat asint asuint clip dst errorf fma fmod frexp isfinite ldexp lit log10 mad \
     modf mul or printf rcp select sincos tex1D tex2D tex3D texCUBE",
    "equal notEqual lessThan lessThanEqual greaterThan greaterThanEqual not frexp fma texture \
     textureLod textureGrad textureProj textureOffset textureSize textureGather texelFetch \
     imageLoad imageStore imageSize noise1 noise2 noise3 noise4 countLeadingZeros countTrailingZeros",
    "abs bias copysign cospi divide exp10 fabs fdim fmax fmin frexp hadd isfinite isnormal level \
     log10 max3 median3 min3 modf mulhi nextafter powr precise fast rotate round select signbit \
     sincos sinpi tanpi length_squared distance_squared gradient2d gradient3d gradientcube component \
     ray filter address coord",
    "equal notEqual lessThan lessThanEqual greaterThan greaterThanEqual not eval",
];

/// The stems of `float3`, `mat2x4` and the like.
const SIZED_TYPES: [&str; 5] = [
    "vec mat",
    "bool int uint dword half float double min16float min10float min16int min12int min16uint char short long",
    "bool int uint float double half short long vec ivec uvec bvec dvec hvec fvec mat dmat",
    "bool char uchar short ushort int uint long ulong half float double packed_float packed_half",
    "bool int uint float double half short ushort long vec ivec uvec bvec dvec hvec fvec mat dmat",
];

fn has(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

impl Language {
    pub(crate) fn reserves(self, word: &str) -> bool {
        let lists: &[&str] = match self {
            Wgsl => &[WGSL],
            Hlsl => &[C, CPP, HLSL],
            Glsl => &[C, GLSL],
            Msl => &[C, CPP, MSL],
            Sksl => &[C, GLSL, SKSL],
        };
        lists.iter().any(|list| has(list, word)) || self.is_type(word)
    }

    fn is_type(self, word: &str) -> bool {
        let is_sized = |stem: &str| {
            let Some(size) = word.strip_prefix(stem) else {
                return false;
            };
            let size = match self {
                Wgsl => size.strip_suffix(['f', 'h', 'i', 'u']).unwrap_or(size),
                _ => size,
            };
            match size.as_bytes() {
                [] => !stem.ends_with("vec") && !stem.ends_with("mat"),
                [b'1'] => self == Hlsl,
                [b'2'..=b'4'] => self != Wgsl || stem == "vec",
                size => matches!(size, [b'1'..=b'4', b'x', b'1'..=b'4']),
            }
        };
        let stems = [
            "sampler",
            "image",
            "texture",
            "Texture",
            "RWTexture",
            "depth",
        ];
        let is_image = stems.iter().any(|stem| {
            let rest = word.trim_start_matches(['u']).strip_prefix(stem);
            let forms = [
                "1D", "2D", "3D", "Cube", "1d", "2d", "3d", "cube", "_2d", "_3d", "_cube",
            ];
            rest.is_some_and(|rest| forms.iter().any(|form| rest.starts_with(form)))
        });
        is_image || SIZED_TYPES[self as usize].split(' ').any(is_sized)
    }

    pub(crate) fn has_function(self, word: &str) -> bool {
        // Skia keeps the names of GLSL's functions, even of those that an effect cannot call.
        has(OTHER_FUNCTIONS[self as usize], word)
            || crate::library::spells(self, word)
            || (self == Sksl && crate::library::spells(Glsl, word))
    }
}
