//! Tells the typed tree what GLSL's versions and qualifiers mean, since the tree knows neither.
//!
//! The semantics come first, as constant folding needs them. Variables and the stage come last, as
//! a later line such as `invariant gl_Position;` can still change them.

use super::Checker;
use crate::ProgramKind;
use crate::builtins::{PRIMITIVE_MEMBERS, Source, vertex_members};
use crate::profile::words::Keyword;
use crate::profile::{Profile, feature, sksl_rule};
use crate::qualifiers::Layout;
use shaderscope_ir::spirv::{BuiltIn, ExecutionMode as Mode, ExecutionModel};
use shaderscope_ir::{Diagnostic, ExecutionMode, IS_COMPLETE, Names, Operand, Origin, Span};
use shaderscope_tree::types::StructId;
use shaderscope_tree::{RemainderSign, Semantics, Stage, Storage, Tree};

/// A tree with the profile's semantics and stage, and no declarations yet.
pub fn empty_tree(profile: &Profile, names: Names, end: Span) -> Tree {
    let model = match profile.kind {
        ProgramKind::Vertex => ExecutionModel::Vertex,
        ProgramKind::TessControl => ExecutionModel::TessellationControl,
        ProgramKind::TessEval => ExecutionModel::TessellationEvaluation,
        ProgramKind::Geometry => ExecutionModel::Geometry,
        ProgramKind::Compute => ExecutionModel::GLCompute,
        ProgramKind::Task => ExecutionModel::TaskEXT,
        ProgramKind::Mesh => ExecutionModel::MeshEXT,
        ProgramKind::RayGeneration => ExecutionModel::RayGenerationKHR,
        ProgramKind::Intersection => ExecutionModel::IntersectionKHR,
        ProgramKind::AnyHit => ExecutionModel::AnyHitKHR,
        ProgramKind::ClosestHit => ExecutionModel::ClosestHitKHR,
        ProgramKind::Miss => ExecutionModel::MissKHR,
        ProgramKind::Callable => ExecutionModel::CallableKHR,
        _ => ExecutionModel::Fragment,
    };
    Tree::new(semantics(profile, &names), Stage::new(model), names, end)
}

fn semantics(profile: &Profile, names: &Names) -> Semantics {
    // Where GLSL ES leaves a result open, shaders rely on what WebGL does on Direct3D and Metal,
    // where most of their authors work.
    let is_webgl = profile.is_glsl_es();
    let non_uniform = Keyword::NonUniform;
    Semantics {
        // Both WebGL and Skia promise these two.
        zeroes_variables: profile.es,
        clamps_indexes: profile.es,
        // glslang and Skia take the divisor's sign.
        remainder_sign: if is_webgl {
            RemainderSign::Dividend
        } else {
            RemainderSign::Divisor
        },
        reads_variables_late: is_webgl,
        folds_commas: profile.has(feature::CONSTANT_COMMA),
        folds_undefined_to_zero: is_webgl,
        is_bindless: profile.has(feature::BINDLESS),
        // Instead of following `nonuniformEXT` through the code, one use of it counts for all.
        has_non_uniform_indexes: profile.has(non_uniform.feature())
            && names.find(non_uniform.text()).is_some(),
        ..Semantics::default()
    }
}

impl Checker<'_> {
    /// Gives each variable the attributes that its qualifiers stand for.
    pub(super) fn record_variables(&mut self) {
        for id in self.tree.variables.ids() {
            let mut attributes = self.variable_qualifiers[id].attributes();
            attributes.varying.is_vertex_array = self.is_vertex_array(id);
            self.tree.variables[id].attributes = attributes;
            if self.tree.is_built_in(id)
                && let Some(block) = self.tree.types.as_block(self.tree[id].ty)
            {
                self.record_vertex_members(block);
            }
        }
    }

    /// Says which built-in each member of `gl_in` or `gl_out` is.
    fn record_vertex_members(&mut self, block: StructId) {
        let rows = vertex_members(&self.profile);
        let later = if IS_COMPLETE { PRIMITIVE_MEMBERS } else { &[] };
        for position in 0..self.tree.types[block].members.len() as u32 {
            let member = self.tree.types.member_mut(block, position);
            let name = &self.tree.names[member.name];
            if let Some(row) = rows.iter().chain(later).find(|row| row.name == name)
                && let Source::Output(built_in) = row.source
            {
                member.built_in = Some(built_in);
            }
        }
    }

    /// Completes the tree's stage. Gives the error for the first layout that it needs and lacks.
    pub(super) fn record_stage(&mut self) -> Option<Diagnostic> {
        let mut modes = self.execution_modes();
        if self.any_variable_has(Layout::XfbOffset) {
            modes.push(mode(Mode::Xfb, &[]));
        }
        if self.profile.has_later_extensions() {
            modes.extend(self.later_modes());
        }
        let is_vulkan = self.is_vulkan();
        let is_upper_left = self.profile.follows(sksl_rule::UPPER_LEFT_ORIGIN)
            || is_vulkan
            || self.any_variable_has(Layout::OriginUpperLeft);
        let stage = &mut self.tree.stage;
        stage.modes = modes;
        stage.origin = if is_upper_left {
            Origin::UpperLeft
        } else {
            Origin::LowerLeft
        };
        // OpenGL numbers each kind of resource apart, so two of a number need not be one resource.
        stage.shares_bindings = is_vulkan;
        self.missing_layout()
    }

    fn any_variable_has(&self, key: Layout) -> bool {
        let mut ids = self.tree.variables.ids();
        ids.any(|id| self.variable_qualifiers[id].has_layout(key))
    }

    /// Whether the source was written for Vulkan. One that uses nothing of Vulkan's still counts
    /// if it is recent, takes some input, and says where each input is, as Vulkan demands.
    fn is_vulkan(&self) -> bool {
        if self.uses_vulkan || self.profile.kind.traces_rays() {
            return true;
        }
        if self.profile.version < 450 {
            return false;
        }
        let mut has_input = false;
        for (id, variable) in self.tree.variables.iter() {
            let place = match variable.storage {
                _ if variable.built_in.is_some() || variable.span.file.is_none() => continue,
                Storage::Input => Layout::Location,
                Storage::Uniform | Storage::Buffer => Layout::Binding,
                _ => continue,
            };
            if !self.variable_qualifiers[id].has_layout(place) {
                return false;
            }
            has_input = true;
        }
        has_input
    }

    fn missing_layout(&self) -> Option<Diagnostic> {
        const MESH: &str = "layout(triangles, max_vertices = 3, max_primitives = 1) out;";
        const TRIANGLES: &str = "layout(triangles) in;";
        const STRIP: &str = "layout(triangle_strip, max_vertices = 3) out;";
        let required: &[(Layout, &str)] = match self.profile.kind {
            ProgramKind::TessControl => &[(Layout::PatchVertices, "layout(vertices = 3) out;")],
            ProgramKind::TessEval => &[(Layout::InputPrimitive, TRIANGLES)],
            ProgramKind::Geometry => &[
                (Layout::InputPrimitive, TRIANGLES),
                (Layout::OutputPrimitive, STRIP),
                (Layout::OutputVertices, STRIP),
            ],
            ProgramKind::Mesh if IS_COMPLETE => &[
                (Layout::OutputPrimitive, MESH),
                (Layout::OutputVertices, MESH),
                (Layout::OutputPrimitives, MESH),
            ],
            _ => &[],
        };
        let (_, example) = required
            .iter()
            .find(|&&(key, _)| !self.stage_qualifiers.has_layout(key))?;
        let stage = self.profile.kind.description();
        let message = format!("a {stage} needs a declaration such as `{example}`");
        Some(Diagnostic::error(self.tree.end, message))
    }

    fn execution_modes(&self) -> Vec<ExecutionMode> {
        let layout = |key| self.stage_qualifiers.layout(key);
        // A module that lacks one of these is only checked, never run, so any value will do.
        let required = |key| layout(key).unwrap_or(0);
        match self.profile.kind {
            ProgramKind::Vertex => Vec::new(),
            ProgramKind::TessControl => vec![mode(
                Mode::OutputVertices,
                &[required(Layout::PatchVertices)],
            )],
            ProgramKind::TessEval => named_modes(&[
                Some(required(Layout::InputPrimitive)),
                layout(Layout::Spacing).or(Some(Mode::SpacingEqual as u32)),
                layout(Layout::Winding).or(Some(Mode::VertexOrderCcw as u32)),
                layout(Layout::PointMode),
            ]),
            ProgramKind::Geometry => {
                let invocations = layout(Layout::Invocations).unwrap_or(1);
                let vertices = required(Layout::OutputVertices).max(1);
                let mut modes = named_modes(&[
                    Some(required(Layout::InputPrimitive)),
                    Some(required(Layout::OutputPrimitive)),
                ]);
                modes.push(mode(Mode::Invocations, &[invocations]));
                modes.push(mode(Mode::OutputVertices, &[vertices]));
                modes
            }
            kind if kind.traces_rays() || self.tree.stage.specialized_workgroup_size.is_some() => {
                Vec::new()
            }
            kind if kind.has_workgroups() => {
                let size = [0, 1, 2].map(|axis| layout(Layout::LocalSize(axis)).unwrap_or(1));
                vec![mode(Mode::LocalSize, &size)]
            }
            _ => self.fragment_modes(),
        }
    }

    fn fragment_modes(&self) -> Vec<ExecutionMode> {
        let mut values = vec![
            Some(Mode::OriginUpperLeft as u32),
            self.stage_qualifiers.layout(Layout::EarlyFragmentTests),
        ];
        let mut variables = self.tree.variables.iter();
        let depth = variables.find(|(_, variable)| {
            variable.built_in == Some(BuiltIn::FragDepth) && variable.is_used
        });
        if let Some((id, _)) = depth {
            let replacing = Some(Mode::DepthReplacing as u32);
            values.push(replacing);
            let promise = self.variable_qualifiers[id].layout(Layout::Depth);
            if promise != replacing {
                values.push(promise);
            }
        }
        named_modes(&values)
    }
}

pub(super) fn mode(mode: Mode, numbers: &[u32]) -> ExecutionMode {
    ExecutionMode {
        mode,
        operands: numbers.iter().copied().map(Operand::Literal).collect(),
    }
}

/// The modes that these values of layouts stand for.
pub(super) fn named_modes(values: &[Option<u32>]) -> Vec<ExecutionMode> {
    let named = values.iter().filter_map(|&value| Mode::from_u32(value?));
    named.map(|named| mode(named, &[])).collect()
}
