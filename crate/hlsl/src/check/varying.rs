//! A stage's inputs and outputs. Each number, vector or matrix with a semantic becomes a global,
//! which is named after that semantic, so that stages link by it.

use super::interpolate::Rereader;
use super::reach::{UnitId, stage_name};
use super::{Checker, Value};
use crate::syntax::Word;
use crate::types::{Kind, Port, Ty};
use rustc_hash::{FxHashMap, FxHashSet};
use shaderscope_ir::spirv::ExecutionModel::{
    Fragment, GLCompute, Geometry, TessellationControl, TessellationEvaluation, Vertex,
};
use shaderscope_ir::spirv::{BuiltIn, ExecutionMode};
use shaderscope_ir::{Diagnostic, Op, Span};
use shaderscope_tree::attributes::{Interpolation, Varying};
use shaderscope_tree::types::layout::locations;
use shaderscope_tree::{BinaryOperator, FunctionId, Storage, VariableId};

#[derive(Default)]
pub struct Interface {
    /// By storage, by name, and by whether it has an element for each vertex.
    variables: FxHashMap<(Storage, String, bool), VariableId>,
    /// Where each semantic starts in the array of clip or cull distances that holds it.
    distances: FxHashMap<(Storage, String), u32>,
    /// The static globals whose initializers may have side effects.
    pub always_run: Vec<UnitId>,
    /// For each type of vertex, the function that appends one to a geometry shader's stream.
    pub appenders: Vec<(Ty, FunctionId)>,
    /// Set where a vertex shader has no `SV_Position`, so that `POSITION` means it as in Direct3D 9.
    pub has_old_position: bool,
    /// The threads in a group of a compute shader.
    pub group_size: [u32; 3],
    pub rereaders: Vec<Rereader>,
}

/// A part of a parameter or a result that has a semantic of its own.
pub struct Leaf {
    value: Value,
    port: Port,
    /// In upper case, without its number.
    pub semantic: String,
    index: u32,
    span: Span,
}

/// Which of a stage's variables a copy is to or from.
#[derive(Clone, Copy)]
pub struct Side {
    pub storage: Storage,
    /// The index of a vertex, and how many there are.
    pub vertex: Option<(Value, u32)>,
    pub is_per_patch: bool,
    /// How to interpolate inputs at another point of the pixel, and that point.
    pub interpolation: Option<(Op, Option<Value>)>,
}

impl Side {
    pub fn of(storage: Storage) -> Self {
        Self {
            storage,
            vertex: None,
            is_per_patch: false,
            interpolation: None,
        }
    }
}

/// What a semantic stands for.
enum Meaning {
    Location(Option<u32>),
    BuiltIn(BuiltIn, Ty),
    /// A built-in array of this scalar, with its length if that is fixed.
    Array(BuiltIn, Ty, Option<u32>),
}

impl Checker<'_> {
    /// An input of the pipeline, which any function may read.
    pub(super) fn built_in_input(
        &mut self,
        built_in: BuiltIn,
        ty: Ty,
        name: &str,
        span: Span,
    ) -> Value {
        let id = self.stage_variable(Side::of(Storage::Input), Some(built_in), name, ty, span);
        self.variable(id, ty, span)
    }

    fn stage_variable(
        &mut self,
        side: Side,
        built_in: Option<BuiltIn>,
        name: &str,
        mut ty: Ty,
        span: Span,
    ) -> VariableId {
        let key = (
            side.storage,
            built_in.map_or(name.into(), |built_in| format!("{built_in:?}")),
            side.vertex.is_some(),
        );
        if let Some(&id) = self.interface.variables.get(&key) {
            self.units[self.unit].globals.push(id);
            return id;
        }
        if let Some((_, count)) = side.vertex {
            ty = self.types.array(ty, Some(count));
        }
        let word = self.made_up_word(name, span);
        let id = self.add_variable(word, ty, side.storage);
        self.tree.variables[id].built_in = built_in;
        self.interface.variables.insert(key, id);
        id
    }

    /// Splits a value by its semantics. One on a struct or an array numbers the parts in turn.
    pub(super) fn split(&mut self, value: Value, word: Word, port: Port) -> Vec<Leaf> {
        let mut leaves = Vec::new();
        self.split_into(value, word, port, &mut None, &mut leaves);
        leaves
    }

    fn split_into(
        &mut self,
        value: Value,
        word: Word,
        port: Port,
        next: &mut Option<(String, u32)>,
        leaves: &mut Vec<Leaf>,
    ) {
        let mut own = None;
        if let (None, Some(semantic)) = (&next, port.semantic) {
            let text = self.text(semantic.name).to_ascii_uppercase();
            let name = text.trim_end_matches(|last: char| last.is_ascii_digit());
            own = Some((name.to_string(), text[name.len()..].parse().unwrap_or(0)));
        }
        let next = if own.is_some() { &mut own } else { next };
        let is_targets = self.types.as_array(value.ty).is_some()
            && next.as_ref().is_some_and(|(name, _)| name == "SV_TARGET");
        if matches!(self.types.innermost(value.ty), Ty::Record(_)) || is_targets {
            for (position, part) in self.parts(value).into_iter().enumerate() {
                let (word, inner) = match value.ty {
                    Ty::Record(id) => (
                        self.types.records[id].parts[position].word,
                        self.types.records[id].parts[position].port,
                    ),
                    _ => (word, Port::default()),
                };
                let location = inner.location.or(port.location.filter(|_| position == 0));
                let port = Port {
                    modifiers: inner.modifiers.with(port.modifiers),
                    location,
                    ..inner
                };
                self.split_into(part, word, port, next, leaves);
            }
        } else if self.types.has_objects(value.ty) {
            self.report
                .error(word.span, "a resource cannot pass between stages");
        } else if let Some((semantic, index)) = next {
            leaves.push(Leaf {
                value,
                port,
                semantic: semantic.clone(),
                index: *index,
                span: word.span,
            });
            *index = index.saturating_add(locations(&self.tree.types, self.tree[value.id].ty));
        } else if value.ty != Ty::Error {
            let error = Diagnostic::error(
                word.span,
                format!("`{}` needs a semantic", self.text(word.name)),
            );
            self.report
                .add(error.help("write one after a colon, such as `: TEXCOORD0` or `: SV_Target`"));
        }
    }

    fn meaning(&mut self, leaf: &Leaf, side: Side) -> Option<Meaning> {
        let model = self.tree.stage.model;
        let is_input = side.storage == Storage::Input;
        let uint = |built_in| Meaning::BuiltIn(built_in, Ty::UINT);
        let uint3 = |built_in| Meaning::BuiltIn(built_in, Ty::lanes(Kind::Uint, 3));
        let float4 = Ty::lanes(Kind::Float, 4);
        if let Some(name) = leaf.port.built_in {
            return Some(match (self.text(name), model, is_input) {
                (
                    "PointSize",
                    Vertex | Geometry | TessellationControl | TessellationEvaluation,
                    _,
                ) => Meaning::BuiltIn(BuiltIn::PointSize, Ty::FLOAT),
                ("BaseVertex", Vertex, true) => uint(BuiltIn::BaseVertex),
                ("BaseInstance", Vertex, true) => uint(BuiltIn::BaseInstance),
                ("DrawIndex", Vertex, true) => uint(BuiltIn::DrawIndex),
                ("HelperInvocation", Fragment, true) => {
                    Meaning::BuiltIn(BuiltIn::HelperInvocation, Ty::BOOL)
                }
                _ => {
                    self.unsupported(
                        leaf.span,
                        &format!("the built-in `{}` here", self.text(name)),
                    );
                    return None;
                }
            });
        }
        let is_alone = side.vertex.is_none();
        Some(match (&*leaf.semantic, model, is_input) {
            ("SV_DISPATCHTHREADID", GLCompute, true) => uint3(BuiltIn::GlobalInvocationId),
            ("SV_GROUPID", GLCompute, true) => uint3(BuiltIn::WorkgroupId),
            ("SV_GROUPTHREADID", GLCompute, true) => uint3(BuiltIn::LocalInvocationId),
            ("SV_GROUPINDEX", GLCompute, true) => uint(BuiltIn::LocalInvocationIndex),
            (_, GLCompute, _) => return self.misplaced(leaf, side),
            ("SV_VERTEXID", Vertex, true) => uint(BuiltIn::VertexIndex),
            ("SV_INSTANCEID", Vertex, true) => uint(BuiltIn::InstanceIndex),
            ("SV_STARTVERTEXLOCATION", Vertex, true) => uint(BuiltIn::BaseVertex),
            ("SV_STARTINSTANCELOCATION", Vertex, true) => uint(BuiltIn::BaseInstance),
            ("SV_VIEWID", _, true) => uint(BuiltIn::ViewIndex),
            (
                "SV_POSITION"
                | "SV_CLIPDISTANCE"
                | "SV_CULLDISTANCE"
                | "SV_RENDERTARGETARRAYINDEX"
                | "SV_VIEWPORTARRAYINDEX",
                Vertex,
                true,
            ) => Meaning::Location(None),
            ("SV_POSITION" | "VPOS", Fragment, true) => {
                Meaning::BuiltIn(BuiltIn::FragCoord, float4)
            }
            ("SV_INNERCOVERAGE", Fragment, true) => {
                Meaning::BuiltIn(BuiltIn::FullyCoveredEXT, Ty::BOOL)
            }
            ("SV_BARYCENTRICS", Fragment, true) => {
                let built_in = if leaf.port.modifiers.has("noperspective") {
                    BuiltIn::BaryCoordNoPerspKHR
                } else {
                    BuiltIn::BaryCoordKHR
                };
                Meaning::BuiltIn(built_in, Ty::lanes(Kind::Float, 3))
            }
            ("SV_SHADINGRATE", Fragment, true) => uint(BuiltIn::ShadingRateKHR),
            ("SV_SHADINGRATE", Vertex | Geometry, false) => uint(BuiltIn::PrimitiveShadingRateKHR),
            ("SV_STENCILREF", Fragment, false) => {
                self.add_mode(ExecutionMode::StencilRefReplacingEXT, &[]);
                uint(BuiltIn::FragStencilRefEXT)
            }
            ("SV_ISFRONTFACE", Geometry, false) => Meaning::Location(None),
            ("SV_ISFRONTFACE" | "VFACE", Fragment, true) => {
                Meaning::BuiltIn(BuiltIn::FrontFacing, Ty::BOOL)
            }
            ("SV_SAMPLEINDEX", Fragment, true) => uint(BuiltIn::SampleId),
            ("SV_COVERAGE", Fragment, _) => Meaning::Array(BuiltIn::SampleMask, Ty::UINT, Some(1)),
            ("SV_TARGET" | "COLOR", Fragment, false) if leaf.index < 8 => {
                Meaning::Location(Some(leaf.index))
            }
            (
                "SV_DEPTH" | "DEPTH" | "SV_DEPTHGREATEREQUAL" | "SV_DEPTHLESSEQUAL",
                Fragment,
                false,
            ) => {
                self.add_mode(ExecutionMode::DepthReplacing, &[]);
                match &*leaf.semantic {
                    "SV_DEPTHGREATEREQUAL" => self.add_mode(ExecutionMode::DepthGreater, &[]),
                    "SV_DEPTHLESSEQUAL" => self.add_mode(ExecutionMode::DepthLess, &[]),
                    _ => {}
                }
                Meaning::BuiltIn(BuiltIn::FragDepth, Ty::FLOAT)
            }
            ("SV_CULLPRIMITIVE", ..) => {
                self.unsupported(leaf.span, &format!("the semantic `{}`", leaf.semantic));
                return None;
            }
            (_, Fragment, false) => return self.misplaced(leaf, side),
            ("SV_POSITION", ..) if !side.is_per_patch => {
                Meaning::BuiltIn(BuiltIn::Position, float4)
            }
            ("POSITION", Vertex, false) if self.interface.has_old_position && leaf.index == 0 => {
                Meaning::BuiltIn(BuiltIn::Position, float4)
            }
            ("SV_CLIPDISTANCE", ..) if !side.is_per_patch => {
                Meaning::Array(BuiltIn::ClipDistance, Ty::FLOAT, None)
            }
            ("SV_CULLDISTANCE", ..) if !side.is_per_patch => {
                Meaning::Array(BuiltIn::CullDistance, Ty::FLOAT, None)
            }
            ("SV_RENDERTARGETARRAYINDEX", ..) if is_alone && !side.is_per_patch => {
                uint(BuiltIn::Layer)
            }
            ("SV_VIEWPORTARRAYINDEX", ..) if is_alone && !side.is_per_patch => {
                uint(BuiltIn::ViewportIndex)
            }
            ("SV_PRIMITIVEID", Geometry, _)
            | ("SV_PRIMITIVEID", Fragment | TessellationControl | TessellationEvaluation, true)
                if is_alone =>
            {
                uint(BuiltIn::PrimitiveId)
            }
            ("SV_GSINSTANCEID", Geometry, true)
            | ("SV_OUTPUTCONTROLPOINTID", TessellationControl, true)
                if is_alone =>
            {
                uint(BuiltIn::InvocationId)
            }
            ("SV_DOMAINLOCATION", TessellationEvaluation, true) if is_alone => {
                Meaning::BuiltIn(BuiltIn::TessCoord, Ty::lanes(Kind::Float, 3))
            }
            ("SV_TESSFACTOR", ..) if side.is_per_patch => {
                Meaning::Array(BuiltIn::TessLevelOuter, Ty::FLOAT, Some(4))
            }
            ("SV_INSIDETESSFACTOR", ..) if side.is_per_patch => {
                Meaning::Array(BuiltIn::TessLevelInner, Ty::FLOAT, Some(2))
            }
            // These pass on as any other value does.
            (
                "SV_INSTANCEID"
                | "SV_RENDERTARGETARRAYINDEX"
                | "SV_VIEWPORTARRAYINDEX"
                | "SV_POSITION",
                ..,
            ) => Meaning::Location(None),
            (name, ..) if name.starts_with("SV_") => return self.misplaced(leaf, side),
            (_, Geometry | TessellationControl, true) if is_alone => {
                return self.misplaced(leaf, side);
            }
            _ => Meaning::Location(None),
        })
    }

    fn misplaced(&mut self, leaf: &Leaf, side: Side) -> Option<Meaning> {
        let role = if side.storage == Storage::Input {
            "input"
        } else {
            "output"
        };
        let stage = stage_name(self.tree.stage.model);
        self.report.error(
            leaf.span,
            format!(
                "the semantic `{}` is not for this {role} of a {stage} shader",
                leaf.semantic
            ),
        );
        None
    }

    /// Refuses two outputs with one semantic.
    pub(super) fn check_distinct(&mut self, leaves: &[Leaf]) {
        let mut seen = FxHashSet::default();
        for leaf in leaves {
            if !seen.insert((&leaf.semantic, leaf.index)) {
                self.report.error(
                    leaf.span,
                    format!(
                        "two outputs have the semantic `{}{}`",
                        leaf.semantic, leaf.index
                    ),
                );
            }
        }
    }

    /// The assignments that fill `leaves` from the stage's variables, or with `is_read` false the
    /// other way round.
    pub(super) fn copy(&mut self, leaves: &[Leaf], side: Side, is_read: bool) -> Vec<Value> {
        let mut steps = Vec::new();
        for leaf in leaves {
            for (own, outer) in self.pairs(leaf, side) {
                let (target, source) = if is_read { (own, outer) } else { (outer, own) };
                let converted = self.cast(source, target.ty);
                steps.push(self.store(target, converted, leaf.span));
            }
        }
        steps
    }

    /// Each part of a leaf, with the part of the stage's variable that goes with it.
    fn pairs(&mut self, leaf: &Leaf, side: Side) -> Vec<(Value, Value)> {
        let span = leaf.span;
        let Some(meaning) = self.meaning(leaf, side) else {
            return Vec::new();
        };
        let numbered = format!("{}{}", leaf.semantic, leaf.index);
        let count = self.types.components(leaf.value.ty) as u32;
        match meaning {
            Meaning::Location(location) => {
                let ty = self.passed_type(leaf.value.ty);
                let id = self.stage_variable(side, None, &numbered, ty, span);
                self.tree.variables[id].attributes.varying = self.varying(leaf, side, location);
                let mut known = self.written.variables[id].unwrap_or(Ty::Error);
                if side.vertex.is_some() {
                    known = self.types.part(known, 0);
                }
                if known != ty {
                    self.report
                        .error(span, format!("two inputs have the semantic `{numbered}`"));
                }
                let mut outer = self.vertex_part(id, side, span);
                if let Some((op, point)) = side.interpolation {
                    outer = self.interpolated(outer, op, point, span);
                }
                vec![(leaf.value, outer)]
            }
            Meaning::BuiltIn(built_in, ty) => {
                let name = leaf
                    .port
                    .semantic
                    .map_or(&*leaf.semantic, |word| self.text(word.name))
                    .to_string();
                let id = self.stage_variable(side, Some(built_in), &name, ty, span);
                self.tree.variables[id].attributes.varying.is_invariant = built_in
                    == BuiltIn::Position
                    && side.storage == Storage::Output
                    && leaf.port.modifiers.has("precise");
                let mut outer = self.vertex_part(id, side, span);
                if built_in == BuiltIn::FragCoord && count == 4 {
                    // Vulkan gives one over the `w` that Direct3D gives.
                    let one = self.number(Kind::Float, 1.0, span);
                    let inverse = self.swizzle(outer, &[3], span);
                    let parts = [
                        self.swizzle(outer, &[0, 1, 2], span),
                        self.binary(BinaryOperator::Divide, one, inverse, span),
                    ];
                    outer = self.construct(ty, &parts, span);
                }
                if matches!(
                    built_in,
                    BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR
                ) {
                    let interpolation =
                        &mut self.tree.variables[id].attributes.varying.interpolation;
                    interpolation.is_at_centroid = leaf.port.modifiers.has("centroid");
                    interpolation.is_at_sample = leaf.port.modifiers.has("sample");
                }
                if leaf.semantic == "VFACE" && leaf.value.ty != Ty::BOOL {
                    // Direct3D 9 gives a number, which is negative at the back.
                    let [front, back] =
                        [1.0, -1.0].map(|sign| self.number(Kind::Float, sign, span));
                    outer = self.conditional([outer, front, back], span);
                }
                let wanted = self.types.components(ty) as u32;
                if count > wanted || (count < wanted && side.storage == Storage::Output) {
                    self.report
                        .error(span, format!("`{name}` must be `{}`", self.types.name(ty)));
                }
                vec![(leaf.value, outer)]
            }
            Meaning::Array(built_in, scalar, length) => {
                let mut first = if length.is_some() { leaf.index } else { 0 };
                let ty = self.types.array(scalar, Some(length.unwrap_or(0)));
                let id = self.stage_variable(side, Some(built_in), &leaf.semantic, ty, span);
                self.tree.variables[id].attributes.varying.is_per_patch = side.is_per_patch;
                if length.is_none() {
                    first = self.add_distances(id, side, numbered, count);
                }
                if first.saturating_add(count) > length.unwrap_or(8) {
                    self.report.error(
                        span,
                        format!("this has too many numbers for `{}`", leaf.semantic),
                    );
                    return Vec::new();
                }
                let array = self.vertex_part(id, side, span);
                (first..)
                    .zip(self.leaves(leaf.value))
                    .map(|(position, own)| (own, self.part(array, position)))
                    .collect()
            }
        }
    }

    /// Makes room in an array of distances, if the semantic is new. Gives where it starts.
    fn add_distances(&mut self, id: VariableId, side: Side, semantic: String, count: u32) -> u32 {
        let key = (side.storage, semantic);
        if let Some(&first) = self.interface.distances.get(&key) {
            return first;
        }
        let old = self.written.variables[id].unwrap_or(Ty::Error);
        let first = self.types.part_count(if side.vertex.is_some() {
            self.types.part(old, 0)
        } else {
            old
        });
        let mut ty = self
            .types
            .array(Ty::FLOAT, Some(first.saturating_add(count)));
        if let Some((_, vertices)) = side.vertex {
            ty = self.types.array(ty, Some(vertices));
        }
        self.written.variables[id] = Some(ty);
        self.tree.variables[id].ty = self.lower(ty);
        self.interface.distances.insert(key, first);
        first
    }

    fn vertex_part(&mut self, id: VariableId, side: Side, span: Span) -> Value {
        let whole = self.variable(id, self.written.variables[id].unwrap_or(Ty::Error), span);
        match side.vertex {
            Some((vertex, _)) => self.index(whole, vertex, span),
            None => whole,
        }
    }

    /// Bools pass between stages as `uint`s, and 16-bit numbers with 32 bits.
    fn passed_type(&mut self, ty: Ty) -> Ty {
        if let Some((element, length)) = self.types.as_array(ty) {
            let element = self.passed_type(element);
            return self.types.array(element, length);
        }
        ty.numeric()
            .map_or(ty, |numeric| ty.with_kind(numeric.kind.widened()))
    }

    fn varying(&self, leaf: &Leaf, side: Side, location: Option<u32>) -> Varying {
        let modifiers = leaf.port.modifiers;
        let model = self.tree.stage.model;
        let is_interpolated = (model == Fragment) == (side.storage == Storage::Input)
            && side.vertex.is_none()
            && !side.is_per_patch;
        let is_float = self
            .types
            .innermost(leaf.value.ty)
            .numeric()
            .is_some_and(|numeric| numeric.kind.is_float());
        let interpolation = Interpolation {
            is_flat: modifiers.has("nointerpolation") || !is_float,
            is_linear: modifiers.has("noperspective"),
            is_at_centroid: modifiers.has("centroid"),
            is_at_sample: modifiers.has("sample"),
            is_explicit: false,
        };
        Varying {
            location: leaf.port.location.or(location),
            blend_source: leaf.port.blend_source,
            interpolation: if is_interpolated {
                interpolation
            } else {
                Interpolation::default()
            },
            is_per_patch: side.is_per_patch,
            is_vertex_array: side.vertex.is_some(),
            ..Varying::default()
        }
    }
}
