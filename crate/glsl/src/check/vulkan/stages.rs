//! The stages for meshes and rays: the memory that they pass on, their layouts and their modes.

use crate::ProgramKind::{
    self, AnyHit, Callable, ClosestHit, Intersection, Mesh, Miss, RayGeneration, Task,
};
use crate::check::Checker;
use crate::check::facts::{mode, named_modes};
use crate::check::layout::Takes::{Nothing, Number};
use crate::check::layout::{FLAG, Row};
use crate::profile::vulkan::{
    COMPUTE_DERIVATIVES, INTERLOCK, LONG_IMAGES, MESHES, QUAD_CONTROL, RAY_TRACING,
};
use crate::profile::words::Keyword;
use crate::profile::{Extension, only_with};
use crate::qualifiers::{Layout, LayoutEntry, Qualifiers, Words};
use crate::syntax::{Block, Qualifier};
use shaderscope_ir::spirv::{self, BuiltIn, ExecutionMode as Mode, ImageFormat};
use shaderscope_ir::{Diagnostic, ExecutionMode, Span};
use shaderscope_tree::VariableId;
use shaderscope_tree::intrinsic::Intrinsic;
use shaderscope_tree::types::layout::Packing;

#[rustfmt::skip]
pub const LAYOUTS: &[Row] = &[
    ("shaderRecordEXT", Layout::ShaderRecord, FLAG, RAY_TRACING),
    ("max_primitives", Layout::OutputPrimitives, Number(0, 1 << 16), MESHES),
    ("r64ui", Layout::Format, Nothing(ImageFormat::R64ui as u32), LONG_IMAGES),
    ("r64i", Layout::Format, Nothing(ImageFormat::R64i as u32), LONG_IMAGES),
    ("post_depth_coverage", Layout::PostDepthCoverage, Nothing(Mode::PostDepthCoverage as u32), only_with(&[Extension::PostDepthCoverage])),
    ("full_quads", Layout::FullQuads, Nothing(Mode::RequireFullQuadsKHR as u32), QUAD_CONTROL),
    ("quad_derivatives", Layout::QuadDerivatives, Nothing(Mode::QuadDerivativesKHR as u32), QUAD_CONTROL),
    ("pixel_interlock_ordered", Layout::Interlock, Nothing(Mode::PixelInterlockOrderedEXT as u32), INTERLOCK),
    ("pixel_interlock_unordered", Layout::Interlock, Nothing(Mode::PixelInterlockUnorderedEXT as u32), INTERLOCK),
    ("sample_interlock_ordered", Layout::Interlock, Nothing(Mode::SampleInterlockOrderedEXT as u32), INTERLOCK),
    ("sample_interlock_unordered", Layout::Interlock, Nothing(Mode::SampleInterlockUnorderedEXT as u32), INTERLOCK),
    ("derivative_group_quadsKHR", Layout::DerivativeGroup, Nothing(Mode::DerivativeGroupQuadsKHR as u32), COMPUTE_DERIVATIVES),
    ("derivative_group_quadsNV", Layout::DerivativeGroup, Nothing(Mode::DerivativeGroupQuadsKHR as u32), COMPUTE_DERIVATIVES),
    ("derivative_group_linearKHR", Layout::DerivativeGroup, Nothing(Mode::DerivativeGroupLinearKHR as u32), COMPUTE_DERIVATIVES),
    ("derivative_group_linearNV", Layout::DerivativeGroup, Nothing(Mode::DerivativeGroupLinearKHR as u32), COMPUTE_DERIVATIVES),
];

/// Each kind of passed memory, the stages that can change it, and those that can only read it.
const PASSED: [(Keyword, &[ProgramKind], &[ProgramKind]); 6] = [
    (Keyword::RayPayload, &[RayGeneration, ClosestHit, Miss], &[]),
    (Keyword::RayPayloadIn, &[AnyHit, ClosestHit, Miss], &[]),
    (
        Keyword::CallableData,
        &[RayGeneration, ClosestHit, Miss, Callable],
        &[],
    ),
    (Keyword::CallableDataIn, &[Callable], &[]),
    (
        Keyword::HitAttribute,
        &[Intersection],
        &[AnyHit, ClosestHit],
    ),
    (Keyword::TaskPayload, &[Task], &[Mesh]),
];

const FUNCTION_ATTRIBUTES: [(&str, Mode, Extension); 2] = [
    (
        "maximally_reconverges",
        Mode::MaximallyReconvergesKHR,
        Extension::Reconvergence,
    ),
    (
        "subgroup_uniform_control_flow",
        Mode::SubgroupUniformControlFlowKHR,
        Extension::SubgroupUniformFlow,
    ),
];

/// `lines` and `triangles` are what a geometry shader takes, and what a mesh shader gives.
pub fn read_as_mesh_primitive(entry: &mut LayoutEntry) {
    let mode = match (entry.key, Mode::from_u32(entry.value)) {
        (Layout::InputPrimitive, Some(Mode::InputLines)) => Mode::OutputLinesEXT,
        (Layout::InputPrimitive, Some(Mode::Triangles)) => Mode::OutputTrianglesEXT,
        // A mesh has no strips. As inputs, they get the error for a layout that does not apply.
        (Layout::OutputPrimitive, _) => return entry.key = Layout::InputPrimitive,
        _ => return,
    };
    entry.key = Layout::OutputPrimitive;
    entry.value = mode as u32;
}

impl Checker<'_> {
    /// Checks the qualifiers of a payload or its kin, and adds `readonly` where the stage implies it.
    pub(in crate::check) fn check_passed(
        &mut self,
        list: &[Qualifier],
        qualifiers: &mut Qualifiers,
        span: Span,
    ) {
        let Some(&(keyword, writers, readers)) = PASSED.iter().find(|row| qualifiers.has(row.0))
        else {
            return;
        };
        let what = format!("a `{}` variable", keyword.text());
        let has_location = !matches!(keyword, Keyword::HitAttribute | Keyword::TaskPayload);
        self.allow(
            list,
            Words::PRECISION.and(&[keyword, Keyword::Layout, Keyword::Precise]),
            &what,
        );
        self.allow_layout(
            qualifiers,
            if has_location {
                &[Layout::Location]
            } else {
                &[]
            },
            &what,
        );
        let kind = self.profile.kind;
        if readers.contains(&kind) {
            qualifiers.words = qualifiers.words.and(&[Keyword::ReadOnly]);
        } else if !writers.contains(&kind) {
            self.error(span, format!("a {} cannot have {what}", kind.description()));
        }
        let location = qualifiers.layout(Layout::Location);
        let is_single = !matches!(keyword, Keyword::RayPayload | Keyword::CallableData);
        let clashes = |&id: &VariableId| {
            let other = &self.variable_qualifiers[id];
            other.has(keyword)
                && (is_single || (location.is_some() && other.layout(Layout::Location) == location))
        };
        if let Some(earlier) = self.tree.variables.ids().find(clashes) {
            let message = format!(
                "a shader can have only one `{}`{}",
                keyword.text(),
                if is_single { "" } else { " at each location" }
            );
            self.report.add(
                Diagnostic::error(span, message)
                    .label(self.tree[earlier].span, "the first is here"),
            );
        }
    }

    /// The block that a shader binding table holds for this shader.
    pub(in crate::check) fn check_shader_record(
        &mut self,
        block: &Block,
        qualifiers: &mut Qualifiers,
    ) {
        const WHAT: &str = "a shader record";
        let span = block.name.span;
        self.allow(
            &block.qualifiers,
            Words::MEMORY.and(&[Keyword::Buffer, Keyword::Layout]),
            WHAT,
        );
        self.allow_layout(
            qualifiers,
            &[
                Layout::ShaderRecord,
                Layout::Packing,
                Layout::RowMajor,
                Layout::Align,
            ],
            WHAT,
        );
        if !self.profile.kind.traces_rays() {
            self.error(
                span,
                format!("a {} cannot have {WHAT}", self.profile.kind.description()),
            );
        }
        if !qualifiers.has_layout(Layout::Packing) {
            qualifiers.set(Layout::Packing, Packing::Std430 as u32, span);
        }
        qualifiers.words = qualifiers.words.and(&[Keyword::ReadOnly]);
    }

    pub(in crate::check) fn finish_later_built_in(&mut self, id: VariableId, built_in: BuiltIn) {
        let kind = self.profile.kind;
        let can_change = match built_in {
            BuiltIn::PrimitivePointIndicesEXT
            | BuiltIn::PrimitiveLineIndicesEXT
            | BuiltIn::PrimitiveTriangleIndicesEXT => return self.add_vertex_array(id),
            // Each intersection that is reported shortens the ray.
            BuiltIn::RayTmaxKHR => kind == Intersection,
            // An invocation may come back from tracing a ray in another subgroup.
            BuiltIn::SubgroupSize
            | BuiltIn::SubgroupLocalInvocationId
            | BuiltIn::SubgroupEqMask
            | BuiltIn::SubgroupGeMask
            | BuiltIn::SubgroupGtMask
            | BuiltIn::SubgroupLeMask
            | BuiltIn::SubgroupLtMask => kind.traces_rays(),
            _ => false,
        };
        if can_change {
            self.variable_qualifiers[id].words = Words::of(&[Keyword::Volatile]);
        }
    }

    /// A mesh has only the array of indices that suits its primitives.
    pub(in crate::check) fn check_mesh_indices(&mut self) {
        let Some(layout) = self.stage_qualifiers.entry(Layout::OutputPrimitive) else {
            return;
        };
        for (_, variable) in self.tree.variables.iter() {
            let (mode, word) = match variable.built_in {
                Some(BuiltIn::PrimitivePointIndicesEXT) => (Mode::OutputPoints, "points"),
                Some(BuiltIn::PrimitiveLineIndicesEXT) => (Mode::OutputLinesEXT, "lines"),
                Some(BuiltIn::PrimitiveTriangleIndicesEXT) => {
                    (Mode::OutputTrianglesEXT, "triangles")
                }
                _ => continue,
            };
            if layout.value != mode as u32 {
                let name = &self.tree.names[variable.name];
                let message = format!("the shader uses `{name}`, so this must be `{word}`");
                self.report.error(layout.span, message);
            }
        }
    }

    /// The execution modes that the later extensions add.
    pub(in crate::check) fn later_modes(&self) -> Vec<ExecutionMode> {
        let layout = |key| self.stage_qualifiers.layout(key);
        let mut values = [
            Layout::PostDepthCoverage,
            Layout::FullQuads,
            Layout::QuadDerivatives,
            Layout::DerivativeGroup,
        ]
        .map(layout)
        .to_vec();
        if layout(Layout::PostDepthCoverage).is_some()
            && layout(Layout::EarlyFragmentTests).is_none()
        {
            values.push(Some(Mode::EarlyFragmentTests as u32));
        }
        let locks = self.tree.overloads.iter().any(|(_, overload)| {
            matches!(
                overload.intrinsic,
                Intrinsic::Instruction(
                    spirv::Op::BeginInvocationInterlockEXT | spirv::Op::EndInvocationInterlockEXT
                )
            )
        });
        match layout(Layout::Interlock) {
            None if locks => values.push(Some(Mode::PixelInterlockOrderedEXT as u32)),
            written => values.push(written),
        }
        if self
            .tree
            .variables
            .iter()
            .any(|(_, each)| each.built_in == Some(BuiltIn::FragStencilRefEXT) && each.is_used)
        {
            values.push(Some(Mode::StencilRefReplacingEXT as u32));
        }
        for (name, mode, extension) in FUNCTION_ATTRIBUTES {
            if self.has(only_with(&[extension]))
                && self
                    .syntax
                    .attributes
                    .iter()
                    .any(|each| self.text(each.name) == name)
            {
                values.push(Some(mode as u32));
            }
        }
        let mut modes = named_modes(&values);
        if self.profile.kind == Mesh {
            let most = |key| [layout(key).unwrap_or(0).max(1)];
            modes.extend(named_modes(&[layout(Layout::OutputPrimitive)]));
            modes.push(mode(Mode::OutputVertices, &most(Layout::OutputVertices)));
            modes.push(mode(
                Mode::OutputPrimitivesEXT,
                &most(Layout::OutputPrimitives),
            ));
        }
        modes
    }
}
