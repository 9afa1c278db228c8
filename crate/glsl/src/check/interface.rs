//! A stage's inputs and outputs: the qualifiers and types that each may have, and the arrays with
//! an element for each vertex.

use super::Checker;
use crate::ProgramKind::{Fragment, Geometry, Mesh, TessControl, TessEval, Vertex};
use crate::profile::words::Keyword::{
    self, Attribute, Centroid, Flat, In, Invariant, NoPerspective, NonUniform, Out, Patch,
    PerVertex, Precise, Sample, Smooth, Varying,
};
use crate::profile::{feature, sksl_rule};
use crate::qualifiers::{Layout, Qualifiers, Words};
use crate::syntax::Qualifier;
use shaderscope_ir::spirv::{BuiltIn, ExecutionMode};
use shaderscope_ir::{Diagnostic, IS_COMPLETE, Scalar, Span};
use shaderscope_tree::types::Type;
use shaderscope_tree::{Storage, Variable, VariableId};

/// `gl_MaxPatchVertices` and `gl_MaxClipDistances`.
const PATCH_VERTICES: u32 = 32;
pub const CLIP_DISTANCES: u32 = 8;

impl Checker<'_> {
    /// Whether the other end is not a shader: a vertex buffer or a render target.
    pub(super) fn is_pipeline_end(&self, storage: Storage) -> bool {
        if storage == Storage::Input {
            self.profile.kind == Vertex
        } else {
            self.profile.kind.is_fragment()
        }
    }

    pub(super) fn describe_varying(&self, storage: Storage) -> String {
        format!(
            "a {}'s {}",
            self.profile.kind.description(),
            if storage == Storage::Input {
                "input"
            } else {
                "output"
            }
        )
    }

    /// The keywords that an input or output may have.
    pub(super) fn varying_words(&self, storage: Storage) -> Words {
        let kind = self.profile.kind;
        let is_input = storage == Storage::Input;
        let direction = if is_input { In } else { Out };
        let mut words = Words::PRECISION.and(&[Keyword::Layout, Precise, NonUniform, direction]);
        if !self.is_pipeline_end(storage) {
            words = words.and(&[Flat, Smooth, NoPerspective, Centroid, Sample]);
        }
        if self.may_be_invariant(storage) {
            words = words.and(&[Invariant]);
        }
        if (is_input && kind == TessEval) || (!is_input && kind == TessControl) {
            words = words.and(&[Patch]);
        }
        if is_input && kind == Fragment {
            words = words.and(&[PerVertex]);
        }
        if (is_input && kind == Fragment) || kind == Mesh {
            words = words.and(&[Keyword::PerPrimitive]);
        }
        words
    }

    pub(super) fn varying_layouts(&self, storage: Storage) -> &'static [Layout] {
        use crate::qualifiers::Layout::{
            Component, Index, Location, Stream, XfbBuffer, XfbOffset, XfbStride,
        };
        match (storage, self.profile.kind) {
            (Storage::Input, _) | (_, Mesh) => &[Location, Component],
            (_, Geometry) => &[Location, Component, Stream, XfbBuffer, XfbOffset, XfbStride],
            (_, Vertex | TessControl | TessEval) => {
                &[Location, Component, XfbBuffer, XfbOffset, XfbStride]
            }
            _ => &[Location, Component, Index],
        }
    }

    pub(super) fn check_varying_qualifiers(
        &mut self,
        list: &[Qualifier],
        qualifiers: &Qualifiers,
        storage: Storage,
        span: Span,
    ) {
        let kind = self.profile.kind;
        let what = self.describe_varying(storage);
        if kind == Mesh && storage == Storage::Input {
            return self.error(span, "a mesh shader has no inputs of its own");
        }
        if (kind.has_workgroups() && kind != Mesh)
            || kind.traces_rays()
            || self.profile.follows(sksl_rule::NO_VARYINGS)
        {
            return self.error(
                span,
                format!(
                    "a {} has no inputs or outputs of its own",
                    kind.description()
                ),
            );
        }
        let legacy: &[Keyword] = match kind {
            Vertex => &[Attribute, Varying],
            Fragment => &[Varying],
            _ => &[],
        };
        self.allow(list, self.varying_words(storage).and(legacy), &what);
        if qualifiers.words.has_any(Words::DIRECTION) {
            self.require(feature::MODERN, "a global `in` or `out`", span);
        } else if qualifiers.words.has_any(Words::INTERPOLATION) {
            self.error(
                span,
                "an interpolation qualifier needs `in` or `out` in place of `varying`",
            );
        }
        if let Some(location) = qualifiers.entry(Layout::Location) {
            let is_end = self.is_pipeline_end(storage);
            let needed = if is_end {
                feature::ATTRIBUTE_LOCATIONS
            } else {
                feature::VARYING_LOCATIONS
            };
            self.require(needed, &format!("`location` on {what}"), location.span);
        }
    }

    /// The rest of the checks, once the variable's whole type is known.
    pub(super) fn finish_varying(&mut self, id: VariableId) {
        let Variable {
            storage,
            span,
            mut ty,
            ..
        } = self.tree[id];
        let qualifiers = self.variable_qualifiers[id].clone();
        self.allow_layout(
            &qualifiers,
            self.varying_layouts(storage),
            &self.describe_varying(storage),
        );
        if self.is_vertex_array(id) {
            let Some(array) = self.tree.types.as_array(ty) else {
                if ty != Type::Error {
                    let error = Diagnostic::error(
                        span,
                        format!("{} must be an array", self.describe_varying(storage)),
                    );
                    self.report
                        .add(error.note("it has an element for each vertex"));
                }
                return;
            };
            ty = array.element;
            self.add_vertex_array(id);
        }
        if storage == Storage::Output && !self.is_pipeline_end(storage) {
            self.variable_qualifiers[id].inherit(
                &self.output_defaults,
                &[Layout::Stream, Layout::XfbBuffer, Layout::XfbStride],
            );
        }
        if self.tree.types.as_block(ty).is_none() {
            self.check_varying_type(ty, storage, &qualifiers, span);
        }
    }

    pub(super) fn check_varying_type(
        &mut self,
        ty: Type,
        storage: Storage,
        qualifiers: &Qualifiers,
        span: Span,
    ) {
        if let Some(what) = self.unfit_for_varying(ty, storage, qualifiers) {
            return self.error(
                span,
                format!("{} cannot {what}", self.describe_varying(storage)),
            );
        }
        let is_interpolated = match storage {
            Storage::Input => self.profile.kind == Fragment,
            _ => self.profile.kind == Vertex && self.profile.es && self.profile.version == 300,
        };
        let is_discrete = self
            .tree
            .types
            .contents(ty)
            .has(|scalar| !matches!(scalar, Scalar::Float | Scalar::Half));
        if is_interpolated
            && is_discrete
            && !qualifiers.has(Flat)
            && !qualifiers.has(PerVertex)
            && !qualifiers.has(Keyword::PerPrimitive)
            && !self.profile.follows(sksl_rule::IMPLICIT_FLAT)
        {
            let error =
                Diagnostic::error(span, format!("{} cannot be interpolated", self.quoted(ty)));
            self.report.add(error.help("declare it `flat`"));
        }
        let alignment = if self
            .tree
            .types
            .contents(ty)
            .has(|scalar| scalar.width() == 64)
        {
            8
        } else {
            4
        };
        if let Some(offset) = qualifiers
            .entry(Layout::XfbOffset)
            .filter(|offset| offset.value % alignment != 0)
        {
            self.error(
                offset.span,
                format!("this offset must be a multiple of {alignment}"),
            );
        }
        if let Some(component) = qualifiers.entry(Layout::Component) {
            let shape = self
                .tree
                .types
                .innermost(ty)
                .shape()
                .filter(|shape| !shape.is_matrix());
            let words =
                shape.map(|shape| (shape.scalar.width().div_ceil(32), u32::from(shape.rows)));
            if !words.is_some_and(|(width, lanes)| {
                component.value % width == 0 && component.value + width * lanes <= 4
            }) {
                self.error(
                    component.span,
                    format!(
                        "{} does not fit in a location from this component",
                        self.quoted(ty)
                    ),
                );
            }
        }
    }

    /// What an input or an output cannot do and this type does, to end a message with.
    fn unfit_for_varying(
        &self,
        ty: Type,
        storage: Storage,
        qualifiers: &Qualifiers,
    ) -> Option<&'static str> {
        let types = &self.tree.types;
        let profile = &self.profile;
        let contents = types.contents(ty);
        let element = types.innermost(ty);
        let is_end = self.is_pipeline_end(storage);
        let is_struct = matches!(element, Type::Struct(_));
        let is_target = is_end && storage == Storage::Output;
        let is_legacy = !self.has(feature::MODERN) || (qualifiers.has(Varying) && is_struct);
        Some(if contents.has(|scalar| scalar == Scalar::Bool) {
            "hold a `bool`"
        } else if contents.has(|scalar| scalar.width() == 8) {
            "hold 8-bit numbers"
        } else if IS_COMPLETE && contents.has_reference {
            "hold a buffer reference: pass it as a `uvec2`"
        } else if is_struct && (is_end || is_legacy || (!profile.es && profile.version < 150)) {
            "be a struct"
        } else if is_legacy && contents.has(|scalar| scalar != Scalar::Float) {
            "hold an integer"
        } else if is_target
            && element
                .shape()
                .is_some_and(|shape| shape.is_matrix() || shape.scalar.width() == 64)
        {
            "be a matrix or hold 64-bit numbers"
        } else if is_end
            && !is_target
            && contents.has(|scalar| scalar == Scalar::Double)
            && !self.has(feature::DOUBLE_ATTRIBUTES)
        {
            "hold a `double` before GLSL 4.10"
        } else if is_end && !is_target && ty.is_array() && (profile.es || profile.version < 150) {
            "be an array"
        } else if profile.es && contents.depth > 1 {
            "nest arrays or structs in GLSL ES"
        } else {
            return None;
        })
    }

    pub(super) fn add_vertex_array(&mut self, id: VariableId) {
        self.vertex_arrays.push(id);
        self.size_vertex_array(id);
    }

    /// Gives the array the stage's count of vertices, or checks it against that or against the
    /// earlier arrays.
    pub(super) fn size_vertex_array(&mut self, id: VariableId) {
        let Variable {
            ty,
            storage,
            span,
            used_length,
            ..
        } = self.tree[id];
        let length_of = |id: VariableId| self.tree.types.as_array(self.tree[id].ty)?.length.known();
        let layout = self.stage_qualifiers.entry(if storage == Storage::Input {
            Layout::InputPrimitive
        } else if self.profile.kind != Mesh {
            Layout::PatchVertices
        } else if self.variable_qualifiers[id].has(Keyword::PerPrimitive)
            || self.tree[id].built_in.is_some()
        {
            Layout::OutputPrimitives
        } else {
            Layout::OutputVertices
        });
        let count = match (self.profile.kind, storage) {
            (Geometry, _) => layout.map(|primitive| primitive_vertices(primitive.value)),
            (Fragment, _) => Some(length_of(id).unwrap_or(3)),
            (_, Storage::Input) => Some(PATCH_VERTICES),
            _ => layout.map(|vertices| vertices.value.max(1)),
        };
        let earlier = || {
            self.vertex_arrays
                .iter()
                .filter(|&&other| self.tree[other].storage == storage && self.profile.kind != Mesh)
                .find_map(|&other| length_of(other))
        };
        let span = if span.file.is_some() {
            span
        } else {
            layout.map_or(self.tree.end, |layout| layout.span)
        };
        match (length_of(id), count) {
            (Some(length), _) if count.or_else(earlier).is_some_and(|count| count != length) => {
                let message = format!(
                    "this array has {length} elements, which is not the stage's count of vertices"
                );
                self.error(span, message);
            }
            (None, Some(count)) if used_length > count => {
                self.error(
                    span,
                    format!(
                        "element {} is used, but there are only {count} vertices",
                        used_length - 1
                    ),
                );
            }
            (None, Some(count)) => self.tree.variables[id].ty = self.tree.types.resized(ty, count),
            _ => {}
        }
    }

    /// Whether the variable is an input or an output with an element for each vertex.
    pub(super) fn is_vertex_array(&self, id: VariableId) -> bool {
        let variable = &self.tree[id];
        let qualifiers = &self.variable_qualifiers[id];
        let is_arrayed = match self.profile.kind {
            Geometry | TessEval => variable.storage == Storage::Input,
            TessControl | Mesh => matches!(variable.storage, Storage::Input | Storage::Output),
            _ => qualifiers.has(PerVertex),
        };
        is_arrayed && variable.built_in.is_none() && !qualifiers.has(Patch)
    }

    /// Whether `ty` is that of an array which the stage has sized, but for the size.
    fn is_same_vertex_array(&self, id: VariableId, ty: Type) -> bool {
        let element = |ty| Some(self.tree.types.as_array(ty)?.element);
        self.vertex_arrays.contains(&id)
            && self.tree.types.is_unsized(ty)
            && element(ty) == element(self.tree[id].ty)
    }

    pub(super) fn redeclare_built_in(
        &mut self,
        id: VariableId,
        ty: Type,
        storage: Storage,
        qualifiers: &Qualifiers,
        span: Span,
    ) {
        let variable = &self.tree[id];
        let name = self.text(variable.name).to_string();
        let old_type = variable.ty;
        let layouts: &[Layout] = match variable.built_in {
            Some(BuiltIn::FragCoord) => &[Layout::OriginUpperLeft, Layout::PixelCenterInteger],
            Some(BuiltIn::FragDepth) => &[Layout::Depth],
            Some(_) => &[
                Layout::Stream,
                Layout::XfbBuffer,
                Layout::XfbOffset,
                Layout::XfbStride,
            ],
            None => {
                return self.error(
                    span,
                    format!("`{name}` is built in, and cannot be declared again"),
                );
            }
        };
        let is_first = variable.span.file.is_none();
        let differs = layouts
            .iter()
            .any(|&key| self.variable_qualifiers[id].layout(key) != qualifiers.layout(key));
        if variable.is_used && is_first && !old_type.is_array() {
            self.error(
                span,
                format!("`{name}` must be declared before its first use"),
            );
        } else if !is_first && differs {
            self.report.add(
                Diagnostic::error(span, "this layout disagrees with an earlier one")
                    .label(variable.span, "declared here"),
            );
        } else if variable.storage != storage
            || (ty != old_type
                && !self.is_same_vertex_array(id, ty)
                && !(self.tree.types.is_unsized(old_type) && self.give_size(id, ty, span)))
        {
            self.error(
                span,
                format!("`{name}` is built in with another type or storage"),
            );
        } else if self
            .tree
            .types
            .as_array(ty)
            .and_then(|array| array.length.known())
            > Some(CLIP_DISTANCES)
            && !self.vertex_arrays.contains(&id)
        {
            self.error(
                span,
                format!("`{name}` can have at most {CLIP_DISTANCES} elements"),
            );
        }
        self.allow_layout(qualifiers, layouts, &format!("`{name}`"));
        self.tree.variables[id].span = span;
        self.variable_qualifiers[id] = Qualifiers {
            words: self.variable_qualifiers[id].words.union(qualifiers.words),
            ..qualifiers.clone()
        };
    }
}

fn primitive_vertices(primitive: u32) -> u32 {
    match ExecutionMode::from_u32(primitive) {
        Some(ExecutionMode::InputPoints) => 1,
        Some(ExecutionMode::InputLines) => 2,
        Some(ExecutionMode::InputLinesAdjacency) => 4,
        Some(ExecutionMode::InputTrianglesAdjacency) => 6,
        _ => 3,
    }
}
