//! `layout(…)`: a row for each name, and the statements that set a layout for the stage or for
//! later declarations.

use super::Checker;
use super::vulkan;
use crate::ProgramKind::{self, Fragment, Geometry, Mesh, TessControl, TessEval, Vertex};
use crate::profile::Extension::{
    self, AtomicCounters, ConservativeDepth, EnhancedLayouts, ExplicitAttribLocation,
    ExplicitUniformLocation, FragCoordConventions, GpuShader5, ScalarLayout,
};
use crate::profile::feature::{
    self, BINDINGS, BINDLESS, BUFFER_REFERENCES, COMPUTE, ENHANCED_LAYOUTS, GEOMETRY, IMAGES,
    LAYOUT, SKSL, SKSL_PROGRAMS, STORAGE_BUFFERS, TESSELLATION, UNIFORM_BLOCKS, VULKAN,
};
use crate::profile::words::Keyword;
use crate::profile::{Feature, NEVER, only_with, since, sksl_rule};
use crate::qualifiers::Layout::{
    self, Align, Binding, Color, Component, ConstantId, Depth, EarlyFragmentTests, Format, Ignored,
    Index, InputAttachment, InputPrimitive, Invocations, LocalSize, LocalSizeId, Location, Offset,
    OriginUpperLeft, OutputPrimitive, OutputVertices, PatchVertices, PixelCenterInteger, PointMode,
    PushConstant, ReferenceAlign, RowMajor, Set, Spacing, Stream, Winding, XfbBuffer, XfbOffset,
    XfbStride,
};
use crate::qualifiers::{LayoutEntry, Qualifiers, Words};
use crate::syntax::{ExpressionId, ExpressionKind, Qualifier, QualifierArgument};
use Takes::{Nothing, Number};
use shaderscope_ir::spirv::{ExecutionMode as Mode, ImageFormat};
use shaderscope_ir::{Diagnostic, IS_COMPLETE, Scalar, Span};
use shaderscope_tree::report::suggest;
use shaderscope_tree::types::layout::Packing as Rule;
use std::ops::RangeInclusive;

/// What a name takes.
#[derive(Clone, Copy)]
pub enum Takes {
    /// Nothing: it stands for this value.
    Nothing(u32),
    /// A number from this to that.
    Number(u32, u32),
}

const ANY_NUMBER: Takes = Number(0, i32::MAX as u32);
pub const FLAG: Takes = Nothing(1);
const FRAG_COORD: Feature = since(NEVER, 150).or(&[FragCoordConventions]);
const BLEND_SUPPORT: Feature = since(320, NEVER).sksl(310);
const DEPTHS: Feature = since(NEVER, 420).or(&[ConservativeDepth, Extension::EsConservativeDepth]);
const STREAMS: Feature = since(NEVER, 400).or(&[GpuShader5]);

pub type Row = (&'static str, Layout, Takes, Feature);

#[rustfmt::skip]
const ROWS: &[Row] = &[
    ("location", Location, Number(0, 0xFFFF), LAYOUT.sksl(310)),
    ("component", Component, Number(0, 3), ENHANCED_LAYOUTS),
    ("index", Index, Number(0, 255), since(NEVER, 330).or(&[ExplicitAttribLocation, ExplicitUniformLocation, Extension::DualSource]).sksl(310)),
    ("set", Set, ANY_NUMBER, VULKAN),
    ("binding", Binding, ANY_NUMBER, BINDINGS),
    ("offset", Offset, ANY_NUMBER, since(310, 420).or(&[EnhancedLayouts, AtomicCounters])),
    ("align", Align, Number(1, 1 << 30), ENHANCED_LAYOUTS),
    ("std140", Layout::Packing, Nothing(Rule::Std140 as u32), UNIFORM_BLOCKS),
    ("std430", Layout::Packing, Nothing(Rule::Std430 as u32), STORAGE_BUFFERS),
    ("scalar", Layout::Packing, Nothing(Rule::Scalar as u32), only_with(&[ScalarLayout])),
    ("shared", Layout::Packing, Nothing(Rule::Unspecified as u32), LAYOUT),
    ("packed", Layout::Packing, Nothing(Rule::Unspecified as u32), LAYOUT),
    ("row_major", RowMajor, FLAG, LAYOUT),
    ("column_major", RowMajor, Nothing(0), LAYOUT),
    ("push_constant", PushConstant, FLAG, VULKAN),
    ("constant_id", ConstantId, ANY_NUMBER, VULKAN),
    ("input_attachment_index", InputAttachment, ANY_NUMBER, VULKAN),
    ("buffer_reference", Layout::BufferReference, FLAG, BUFFER_REFERENCES),
    ("buffer_reference_align", ReferenceAlign, Number(1, 1 << 30), BUFFER_REFERENCES),
    ("descriptor_heap", Layout::DescriptorHeap, FLAG, only_with(&[Extension::DescriptorHeap])),
    ("bindless_sampler", Ignored, FLAG, BINDLESS),
    ("bindless_image", Ignored, FLAG, BINDLESS),
    ("bound_sampler", Ignored, FLAG, BINDLESS),
    ("bound_image", Ignored, FLAG, BINDLESS),
    ("stream", Stream, Number(0, 3), STREAMS),
    ("xfb_buffer", XfbBuffer, Number(0, 3), ENHANCED_LAYOUTS),
    ("xfb_offset", XfbOffset, ANY_NUMBER, ENHANCED_LAYOUTS),
    ("xfb_stride", XfbStride, ANY_NUMBER, ENHANCED_LAYOUTS),
    ("color", Color, FLAG, SKSL),
    ("key", Ignored, FLAG, SKSL_PROGRAMS),
    ("when", Ignored, FLAG, SKSL_PROGRAMS),
    ("ctype", Ignored, FLAG, SKSL_PROGRAMS),
    ("tracked", Ignored, FLAG, SKSL_PROGRAMS),
    ("override_coverage", Ignored, FLAG, SKSL_PROGRAMS),

    ("points", InputPrimitive, Nothing(Mode::InputPoints as u32), GEOMETRY),
    ("lines", InputPrimitive, Nothing(Mode::InputLines as u32), GEOMETRY),
    ("lines_adjacency", InputPrimitive, Nothing(Mode::InputLinesAdjacency as u32), GEOMETRY),
    ("triangles", InputPrimitive, Nothing(Mode::Triangles as u32), LAYOUT),
    ("triangles_adjacency", InputPrimitive, Nothing(Mode::InputTrianglesAdjacency as u32), GEOMETRY),
    ("quads", InputPrimitive, Nothing(Mode::Quads as u32), TESSELLATION),
    ("isolines", InputPrimitive, Nothing(Mode::Isolines as u32), TESSELLATION),
    ("line_strip", OutputPrimitive, Nothing(Mode::OutputLineStrip as u32), GEOMETRY),
    ("triangle_strip", OutputPrimitive, Nothing(Mode::OutputTriangleStrip as u32), GEOMETRY),
    ("max_vertices", OutputVertices, Number(0, 1024), GEOMETRY),
    ("invocations", Invocations, Number(1, 32), since(310, 400).or(&[GpuShader5])),
    ("vertices", PatchVertices, Number(1, 32), TESSELLATION),
    ("equal_spacing", Spacing, Nothing(Mode::SpacingEqual as u32), TESSELLATION),
    ("fractional_even_spacing", Spacing, Nothing(Mode::SpacingFractionalEven as u32), TESSELLATION),
    ("fractional_odd_spacing", Spacing, Nothing(Mode::SpacingFractionalOdd as u32), TESSELLATION),
    ("cw", Winding, Nothing(Mode::VertexOrderCw as u32), TESSELLATION),
    ("ccw", Winding, Nothing(Mode::VertexOrderCcw as u32), TESSELLATION),
    ("point_mode", PointMode, Nothing(Mode::PointMode as u32), TESSELLATION),
    ("early_fragment_tests", EarlyFragmentTests, Nothing(Mode::EarlyFragmentTests as u32), IMAGES),
    ("origin_upper_left", OriginUpperLeft, FLAG, FRAG_COORD),
    ("pixel_center_integer", PixelCenterInteger, FLAG, FRAG_COORD),
    ("depth_any", Depth, Nothing(Mode::DepthReplacing as u32), DEPTHS),
    ("depth_greater", Depth, Nothing(Mode::DepthGreater as u32), DEPTHS),
    ("depth_less", Depth, Nothing(Mode::DepthLess as u32), DEPTHS),
    ("depth_unchanged", Depth, Nothing(Mode::DepthUnchanged as u32), DEPTHS),
    ("local_size_x", LocalSize(0), Number(1, 1024), COMPUTE),
    ("local_size_y", LocalSize(1), Number(1, 1024), COMPUTE),
    ("local_size_z", LocalSize(2), Number(1, 64), COMPUTE),
    ("local_size_x_id", LocalSizeId(0), ANY_NUMBER, COMPUTE),
    ("local_size_y_id", LocalSizeId(1), ANY_NUMBER, COMPUTE),
    ("local_size_z_id", LocalSizeId(2), ANY_NUMBER, COMPUTE),
];

/// GLSL's name for each of SPIR-V's image formats, which count from 1 in this order.
const FORMATS: &str = "rgba32f rgba16f r32f rgba8 rgba8_snorm rg32f rg16f r11f_g11f_b10f r16f rgba16 rgb10_a2 rg16 rg8 \
    r16 r8 rgba16_snorm rg16_snorm rg8_snorm r16_snorm r8_snorm rgba32i rgba16i rgba8i r32i rg32i rg16i rg8i r16i r8i \
    rgba32ui rgba16ui rgba8ui r32ui rgb10_a2ui rg32ui rg16ui rg8ui r16ui r8ui";

/// The kind of scalar in a texel of this format.
pub fn format_texel(format: u32) -> Scalar {
    match format {
        _ if format == ImageFormat::R64i as u32 => Scalar::Int64,
        _ if format == ImageFormat::R64ui as u32 => Scalar::Uint64,
        _ if format >= ImageFormat::Rgba32ui as u32 => Scalar::Uint,
        _ if format >= ImageFormat::Rgba32i as u32 => Scalar::Int,
        _ => Scalar::Float,
    }
}

/// What `layout(…) in;` or `layout(…) out;` may set in a stage.
fn stage_keys(kind: ProgramKind, is_input: bool) -> &'static [Layout] {
    match (kind, is_input) {
        (Geometry, true) => &[InputPrimitive, Invocations],
        (Geometry, false) => &[
            OutputPrimitive,
            OutputVertices,
            Stream,
            XfbBuffer,
            XfbStride,
        ],
        (TessControl, false) => &[PatchVertices],
        (TessEval, true) => &[InputPrimitive, Spacing, Winding, PointMode],
        (Vertex | TessEval, false) => &[XfbBuffer, XfbStride],
        (_, true) if kind.has_workgroups() => &[
            LocalSize(0),
            LocalSize(1),
            LocalSize(2),
            LocalSizeId(0),
            LocalSizeId(1),
            LocalSizeId(2),
            Layout::DerivativeGroup,
        ],
        (Mesh, false) => &[OutputPrimitive, OutputVertices, Layout::OutputPrimitives],
        (Fragment, true) => &[
            EarlyFragmentTests,
            Layout::PostDepthCoverage,
            Layout::FullQuads,
            Layout::QuadDerivatives,
            Layout::Interlock,
        ],
        _ => &[],
    }
}

impl Checker<'_> {
    pub(super) fn layout_entry(&mut self, argument: &QualifierArgument) -> Option<LayoutEntry> {
        let written = self.text(argument.name.name);
        let span = argument.name.span;
        // Blending is not the shader's business in Vulkan.
        if written.starts_with("blend_support_") && self.has(BLEND_SUPPORT) {
            return None;
        }
        let is_named = |name: &str| {
            if self.profile.es {
                name == written
            } else {
                name.eq_ignore_ascii_case(written)
            }
        };
        let format = || {
            (1..)
                .zip(FORMATS.split(' '))
                .find(|format| is_named(format.1))
        };
        let format = || format().map(|(number, name)| (name, Format, Nothing(number), IMAGES));
        let later = if self.profile.has_later_extensions() {
            vulkan::LAYOUTS
        } else {
            &[]
        };
        let rows = || ROWS.iter().chain(later);
        let Some((name, key, takes, feature)) =
            rows().copied().find(|row| is_named(row.0)).or_else(format)
        else {
            let error = Diagnostic::error(span, format!("there is no layout named `{written}`"));
            self.report.add(suggest(
                error,
                written,
                rows().map(|row| row.0).chain(FORMATS.split(' ')),
            ));
            return None;
        };
        if !self.has(feature) {
            self.require(feature, &format!("the layout `{name}`"), span);
        }
        self.uses_vulkan |= matches!(
            key,
            Set | PushConstant | ConstantId | LocalSizeId(_) | Layout::BufferReference
        );
        let value = match (takes, argument.value) {
            (Nothing(value), None) => Some(value),
            (Number(least, most), Some(value)) => self.layout_number(name, value, least..=most),
            (Nothing(_), Some(_)) => self.refuse_layout(span, format!("`{name}` takes no value")),
            (Number(..), None) => {
                self.refuse_layout(span, format!("`{name}` needs a value, as in `{name} = 1`"))
            }
        }?;
        if matches!(key, Align | ReferenceAlign) && !value.is_power_of_two() {
            return self.refuse_layout(span, format!("`{name}` must be a power of two"));
        }
        Some(LayoutEntry { key, value, span })
    }

    fn refuse_layout<T>(&mut self, span: Span, message: String) -> Option<T> {
        self.error(span, message);
        None
    }

    fn layout_number(
        &mut self,
        name: &str,
        value: ExpressionId,
        range: RangeInclusive<u32>,
    ) -> Option<u32> {
        let written = &self.syntax.expressions[value];
        let (expression, number) = self.constant_integer(value, "a layout's value")?;
        if self.tree[expression].is_specialized {
            return self.refuse_layout(
                written.span,
                "a layout's value cannot be a specialization constant".into(),
            );
        }
        let Some(number) = u32::try_from(number)
            .ok()
            .filter(|number| range.contains(number))
        else {
            return self.refuse_layout(
                written.span,
                format!("`{name}` must be from {} to {}", range.start(), range.end()),
            );
        };
        if !matches!(written.kind, ExpressionKind::Literal(_)) {
            self.require(
                feature::ENHANCED_LAYOUTS,
                "an expression as a layout's value",
                written.span,
            );
        }
        Some(number)
    }

    /// Reports the layouts that `what` cannot have.
    pub(super) fn allow_layout(&mut self, qualifiers: &Qualifiers, allowed: &[Layout], what: &str) {
        for entry in qualifiers
            .entries
            .iter()
            .filter(|entry| entry.key != Ignored && !allowed.contains(&entry.key))
        {
            self.error(
                entry.span,
                format!(
                    "the layout `{}` does not apply to {what}",
                    self.written(entry.span)
                ),
            );
        }
    }

    /// A declaration of nothing but qualifiers, such as `layout(std140) uniform;`.
    pub(super) fn default_qualifiers(&mut self, list: &[Qualifier]) {
        let mut qualifiers = self.qualifiers(list);
        let storage = [Keyword::In, Keyword::Out, Keyword::Uniform, Keyword::Buffer];
        let Some(keyword) = storage
            .into_iter()
            .find(|&keyword| qualifiers.has(keyword) && self.is_global())
        else {
            return self.error(list[0].span, "this declares nothing");
        };
        self.allow(
            list,
            Words::of(&[Keyword::Layout, keyword]),
            "a default layout",
        );
        let what = format!(
            "`{}` in a {}",
            keyword.text(),
            self.profile.kind.description()
        );
        if matches!(keyword, Keyword::In | Keyword::Out) {
            return self.stage_layout(&mut qualifiers, keyword == Keyword::In, &what);
        }
        self.allow_layout(&qualifiers, &[Layout::Packing, RowMajor], &what);
        let is_uniform = keyword == Keyword::Uniform;
        if is_uniform {
            self.check_uniform_packing(&qualifiers);
        }
        let defaults = if is_uniform {
            &mut self.uniform_defaults
        } else {
            &mut self.buffer_defaults
        };
        for entry in &qualifiers.entries {
            defaults.set(entry.key, entry.value, entry.span);
        }
    }

    fn stage_layout(&mut self, qualifiers: &mut Qualifiers, is_input: bool, what: &str) {
        for entry in &mut qualifiers.entries {
            if IS_COMPLETE && self.profile.kind == Mesh {
                vulkan::read_as_mesh_primitive(entry);
            }
            // `points` is the one primitive on both sides.
            if !is_input && entry.key == InputPrimitive && entry.value == Mode::InputPoints as u32 {
                entry.key = OutputPrimitive;
                entry.value = Mode::OutputPoints as u32;
            }
        }
        let keys = stage_keys(self.profile.kind, is_input);
        self.allow_layout(qualifiers, keys, what);
        for entry in keys.iter().filter_map(|&key| qualifiers.entry(key)) {
            let is_for_patches = [Mode::Quads as u32, Mode::Isolines as u32].contains(&entry.value);
            let is_foreign = entry.value != Mode::Triangles as u32
                && is_for_patches != (self.profile.kind == TessEval);
            match self.stage_qualifiers.entry(entry.key) {
                _ if matches!(entry.key, Stream | XfbBuffer | XfbStride) => {
                    self.output_defaults.set(entry.key, entry.value, entry.span)
                }
                _ if entry.key == InputPrimitive && is_foreign => {
                    self.error(
                        entry.span,
                        format!(
                            "the layout `{}` does not apply to {what}",
                            self.written(entry.span)
                        ),
                    );
                }
                Some(earlier)
                    if earlier.value != entry.value
                        && !self.profile.follows(sksl_rule::LAST_LAYOUT_WINS) =>
                {
                    let error =
                        Diagnostic::error(entry.span, "this layout disagrees with an earlier one");
                    self.report.add(error.label(earlier.span, "set here"));
                }
                Some(earlier) if earlier.value == entry.value => {}
                _ => {
                    self.stage_qualifiers
                        .set(entry.key, entry.value, entry.span);
                    for variable in self.vertex_arrays.clone() {
                        self.size_vertex_array(variable);
                    }
                }
            }
        }
    }
}
