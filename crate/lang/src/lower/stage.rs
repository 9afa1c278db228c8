//! The entry point: its stage, its execution modes, and the corner that it counts pixels from.

use super::Lowerer;
use crate::ProgramKind;
use crate::builtins::entry_forms;
use crate::qualifiers::Layout;
use crate::tree::{Storage, Tree, Variable};
use shaderscope_ir::spirv::{BuiltIn, ExecutionMode as Mode, ExecutionModel, StorageClass};
use shaderscope_ir::{Diagnostic, EntryPoint, ExecutionMode, Function, Operand, Origin};

pub fn no_entry_point(tree: &Tree) -> Diagnostic {
    let form = entry_forms(&tree.profile).first();
    let signature = form.map_or("void main()".into(), |form| form.signature());
    Diagnostic::error(
        tree.end,
        format!(
            "there is no `{}` to run",
            form.map_or("main", |form| form.name)
        ),
    )
    .help(format!("define `{signature}`"))
}

impl Lowerer<'_> {
    fn variables(&self) -> impl Iterator<Item = &Variable> {
        self.tree.variables.iter().map(|(_, variable)| variable)
    }

    /// Whether the source was written for Vulkan. Without anything that only Vulkan has, it still counts as that if
    /// it is recent, takes some input, and says where each of its inputs is, as Vulkan demands.
    pub(super) fn is_vulkan(&self) -> bool {
        let is_input = |variable: &&Variable| {
            matches!(
                variable.storage,
                Storage::Uniform | Storage::Buffer | Storage::Input
            ) && variable.built_in.is_none()
                && variable.span.file.is_some()
        };
        let is_placed = |variable: &Variable| {
            variable
                .qualifiers
                .has_layout(if variable.storage == Storage::Input {
                    Layout::Location
                } else {
                    Layout::Binding
                })
        };
        let mut inputs = self.variables().filter(is_input).peekable();
        self.tree.uses_vulkan
            || (self.tree.profile.version >= 450
                && inputs.peek().is_some()
                && inputs.all(is_placed))
    }

    pub(super) fn entry_point(&mut self, function: Function) {
        let profile = self.tree.profile;
        let says_upper_left = self
            .variables()
            .any(|variable| variable.qualifiers.has_layout(Layout::OriginUpperLeft));
        let is_upper_left = profile.is_sksl() || says_upper_left || self.is_vulkan();
        let (stage, mut modes) = match profile.kind {
            ProgramKind::Vertex => (ExecutionModel::Vertex, Vec::new()),
            ProgramKind::TessControl => (
                ExecutionModel::TessellationControl,
                self.tess_control_modes(),
            ),
            ProgramKind::TessEval => (
                ExecutionModel::TessellationEvaluation,
                self.tess_eval_modes(),
            ),
            ProgramKind::Geometry => (ExecutionModel::Geometry, self.geometry_modes()),
            ProgramKind::Compute => (ExecutionModel::GLCompute, vec![self.workgroup_size()]),
            _ => (ExecutionModel::Fragment, self.fragment_modes()),
        };
        if self
            .variables()
            .any(|variable| variable.qualifiers.has_layout(Layout::XfbOffset))
        {
            modes.push(flag(Mode::Xfb));
        }
        let module = &mut *self.builder.module;
        let is_varying = |&pointer: &_| {
            matches!(
                module.storage_class(pointer),
                Some(StorageClass::Input | StorageClass::Output)
            )
        };
        let interface = module.global_variables().filter(is_varying).collect();
        let name = module.names.intern("main");
        module.entry_points.push(EntryPoint {
            name,
            stage,
            function,
            modes,
            interface,
        });
        module.origin = if is_upper_left {
            Origin::UpperLeft
        } else {
            Origin::LowerLeft
        };
    }

    /// A layout that the stage cannot run without; `example` is a declaration of it.
    fn required(&mut self, key: Layout, example: &str) -> u32 {
        let layout = self.tree.stage.layout(key);
        if layout.is_none() && self.is_whole_stage {
            let stage = self.tree.profile.kind.description();
            self.fail(
                self.tree.end,
                format!("a {stage} needs a declaration such as `{example}`"),
            );
        }
        layout.unwrap_or(0)
    }

    fn tess_control_modes(&mut self) -> Vec<ExecutionMode> {
        vec![counted(
            Mode::OutputVertices,
            self.required(Layout::PatchVertices, "layout(vertices = 3) out;"),
        )]
    }

    fn tess_eval_modes(&mut self) -> Vec<ExecutionMode> {
        let stage = &self.tree.stage;
        named_modes([
            Some(self.required(Layout::InputPrimitive, "layout(triangles) in;")),
            stage
                .layout(Layout::Spacing)
                .or(Some(Mode::SpacingEqual as u32)),
            stage
                .layout(Layout::Winding)
                .or(Some(Mode::VertexOrderCcw as u32)),
            stage.layout(Layout::PointMode),
        ])
    }

    fn geometry_modes(&mut self) -> Vec<ExecutionMode> {
        const OUTPUT: &str = "layout(triangle_strip, max_vertices = 3) out;";
        let input = self.required(Layout::InputPrimitive, "layout(triangles) in;");
        let mut modes = named_modes([
            Some(input),
            Some(self.required(Layout::OutputPrimitive, OUTPUT)),
        ]);
        modes.push(counted(
            Mode::Invocations,
            self.tree.stage.layout(Layout::Invocations).unwrap_or(1),
        ));
        modes.push(counted(
            Mode::OutputVertices,
            self.required(Layout::OutputVertices, OUTPUT).max(1),
        ));
        modes
    }

    fn fragment_modes(&mut self) -> Vec<ExecutionMode> {
        let depth = self
            .variables()
            .find(|variable| variable.built_in == Some(BuiltIn::FragDepth) && variable.is_used);
        named_modes([
            Some(Mode::OriginUpperLeft as u32),
            self.tree.stage.layout(Layout::EarlyFragmentTests),
            depth.map(|_| Mode::DepthReplacing as u32),
            depth
                .and_then(|depth| depth.qualifiers.layout(Layout::Depth))
                .filter(|&mode| mode != Mode::DepthReplacing as u32),
        ])
    }

    fn workgroup_size(&mut self) -> ExecutionMode {
        let Some(size) = self.tree.workgroup_size else {
            let axes = (0..3).map(|axis| {
                Operand::Literal(self.tree.stage.layout(Layout::LocalSize(axis)).unwrap_or(1))
            });
            return ExecutionMode {
                mode: Mode::LocalSize,
                operands: axes.collect(),
            };
        };
        let axes = self.tree[size]
            .kind
            .operands()
            .into_iter()
            .map(|axis| Operand::Global(self.specialized_value(axis)));
        ExecutionMode {
            mode: Mode::LocalSizeId,
            operands: axes.collect(),
        }
    }
}

fn flag(mode: Mode) -> ExecutionMode {
    ExecutionMode {
        mode,
        operands: Vec::new(),
    }
}

fn counted(mode: Mode, count: u32) -> ExecutionMode {
    ExecutionMode {
        mode,
        operands: vec![Operand::Literal(count)],
    }
}

/// The modes that these layout values stand for.
fn named_modes(values: impl IntoIterator<Item = Option<u32>>) -> Vec<ExecutionMode> {
    values
        .into_iter()
        .flatten()
        .filter_map(Mode::from_u32)
        .map(flag)
        .collect()
}
