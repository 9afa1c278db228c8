//! Chooses the entry point, and writes the `main` that calls it.
//!
//! ```text
//!                                                   void main() {
//! float4 shade(float2 uv : TEXCOORD) : SV_Target        float2 uv; uv = TEXCOORD0;
//!                                              =>       float4 result = shade(uv);
//!                                                       SV_TARGET0 = result;
//!                                                   }
//! ```

use super::function::Parameter;
use super::reach::{UnitId, stage_name};
use super::stage::primitive;
use super::statement::run;
use super::varying::{Leaf, Side};
use super::{Checker, Value, attribute};
use crate::syntax::{Annotations, Word};
use crate::types::{Class, Kind, Ty};
use rustc_hash::FxHashSet;
use shaderscope_ir::Diagnostic;
use shaderscope_ir::spirv::ExecutionModel::{
    self, Fragment, GLCompute, Geometry, TessellationControl, TessellationEvaluation, Vertex,
};
use shaderscope_tree::report::suggest;
use shaderscope_tree::{Block, Direction, FunctionId, Statement, StatementKind, Storage};

/// The attributes that only one stage has. A hull shader has a domain too, so it comes first.
const STAGE_ATTRIBUTES: [(&str, ExecutionModel); 5] = [
    ("numthreads", GLCompute),
    ("maxvertexcount", Geometry),
    ("patchconstantfunc", TessellationControl),
    ("domain", TessellationEvaluation),
    ("earlydepthstencil", Fragment),
];

impl Checker<'_> {
    /// The functions that have a body and are no methods, in the order of the source.
    pub(super) fn free_functions(&self) -> impl DoubleEndedIterator<Item = FunctionId> {
        let is_free = |id: &FunctionId| {
            self.tree[*id].body.is_some()
                && self
                    .signatures
                    .get(id)
                    .is_some_and(|signature| !signature.is_member)
        };
        self.tree.functions.ids().filter(is_free)
    }

    /// The functions that nothing calls, and whose heads name a stage.
    pub(super) fn entry_candidates(&mut self) -> Vec<(FunctionId, ExecutionModel)> {
        let called: FxHashSet<FunctionId> = self
            .tree
            .functions
            .iter()
            .flat_map(|(_, function)| function.calls.iter().map(|call| call.0))
            .collect();
        let uncalled: Vec<FunctionId> = self
            .free_functions()
            .filter(|id| !called.contains(id))
            .collect();
        uncalled
            .into_iter()
            .filter_map(|id| Some((id, self.stage_of(id)?)))
            .collect()
    }

    fn stage_of(&mut self, id: FunctionId) -> Option<ExecutionModel> {
        let signature = self.signatures[&id].clone();
        let attributes = &signature.written.attributes;
        if let Some(name) = self.text_in(attributes, "shader") {
            let stages = [
                Vertex,
                Fragment,
                GLCompute,
                Geometry,
                TessellationControl,
                TessellationEvaluation,
            ];
            return stages
                .into_iter()
                .find(|&model| stage_name(model) == self.text(name));
        } else if let Some(&(_, model)) = STAGE_ATTRIBUTES
            .iter()
            .find(|row| attribute::find(attributes, row.0).is_some())
        {
            return Some(model);
        }
        let mut semantics = Vec::new();
        self.add_semantics(signature.result, signature.written.semantic, &mut semantics);
        for parameter in signature
            .parameters
            .iter()
            .filter(|parameter| parameter.direction != Direction::In)
        {
            self.add_semantics(parameter.ty, parameter.port.semantic, &mut semantics);
        }
        let has = |starts: &[&str]| {
            semantics
                .iter()
                .any(|semantic| starts.iter().any(|start| semantic.starts_with(start)))
        };
        if has(&["SV_POSITION", "POSITION"]) {
            Some(Vertex)
        } else if has(&["SV_TARGET", "SV_DEPTH", "COLOR", "DEPTH"]) {
            Some(Fragment)
        } else {
            None
        }
    }

    fn add_semantics(&mut self, ty: Ty, semantic: Option<Word>, semantics: &mut Vec<String>) {
        match (semantic, self.types.innermost(ty)) {
            (Some(word), _) => semantics.push(self.text(word.name).to_ascii_uppercase()),
            (_, Ty::Record(id))
                if self.spend(self.types.records[id].parts.len(), self.tree.end) =>
            {
                for part in self.types.records[id].parts.clone() {
                    self.add_semantics(part.ty, part.port.semantic, semantics);
                }
            }
            _ => {}
        }
    }

    pub(super) fn choose_entry(
        &mut self,
        candidates: &[(FunctionId, ExecutionModel)],
    ) -> Option<(FunctionId, ExecutionModel)> {
        let stage = self.options.stage;
        let wanted = self.options.entry.unwrap_or("main");
        let named: Vec<FunctionId> = self
            .free_functions()
            .filter(|&id| self.text(self.tree[id].name) == wanted)
            .collect();
        let global = named
            .iter()
            .rfind(|id| self.signatures[id].space == self.global_space);
        let Some(&id) = global.or(named.last()) else {
            if self.options.entry.is_some() {
                let error = Diagnostic::error(
                    self.tree.end,
                    format!("there is no function `{wanted}` to be the entry point"),
                );
                let error = suggest(
                    error,
                    wanted,
                    candidates
                        .iter()
                        .map(|candidate| self.text(self.tree[candidate.0].name)),
                );
                self.report.add(Diagnostic { fix: None, ..error });
                return None;
            }
            let mut fitting = candidates
                .iter()
                .filter(|candidate| stage.is_none_or(|stage| stage == candidate.1));
            return fitting.next().copied().filter(|_| fitting.next().is_none());
        };
        let own = self.stage_of(id);
        if own.is_none()
            && let Some(attribute) =
                attribute::find(&self.signatures[&id].written.attributes, "shader")
        {
            self.report.error(attribute.span, "Shaderscope does not support this stage: it has no ray tracing, mesh shaders or work graphs");
        }
        Some((id, stage.or(own).unwrap_or(Fragment)))
    }

    /// Gives the declaration from which all that runs is reached.
    pub(super) fn write_main(&mut self, entry: FunctionId, model: ExecutionModel) -> UnitId {
        self.tree.stage.model = model;
        let span = self.tree[entry].span;
        self.in_new_unit(|checker| {
            for unit in std::mem::take(&mut checker.interface.always_run) {
                checker.depend_on(unit);
            }
            let word = checker.made_up_word("main", span);
            let main = checker.add_empty_function(word, Ty::Void);
            let space = checker.add_scope(span);
            checker.body.result = Some(Ty::Void);
            let statements = checker.in_space(space, |checker| checker.run_stage(entry));
            checker.define_rereaders(entry);
            let function = &mut checker.tree.functions[main];
            function.body = Some(Block {
                scope: checker.spaces[space].scope,
                statements,
            });
            function.calls = std::mem::take(&mut checker.body).calls;
            checker.tree.entry = Some(main);
            checker.unit
        })
    }

    pub(super) fn add_local(
        &mut self,
        word: Word,
        ty: Ty,
        first: Option<Value>,
        statements: &mut Vec<Statement>,
    ) -> Value {
        let id = self.add_variable(word, ty, Storage::Local);
        self.tree.variables[id].initializer = first.map(|first| first.id);
        statements.push(Statement {
            kind: StatementKind::Declare(id),
            span: word.span,
        });
        self.variable(id, ty, word.span)
    }

    /// Reads a function's inputs, calls it, and writes its outputs to `outputs`.
    pub(super) fn call_with_ports(
        &mut self,
        function: FunctionId,
        outputs: Side,
    ) -> Vec<Statement> {
        let signature = self.signatures[&function].clone();
        let span = self.tree[function].span;
        let mut statements = Vec::new();
        let mut arguments = Vec::new();
        let mut written = Vec::new();
        for parameter in &signature.parameters {
            if parameter.port.modifiers.has("uniform") && !self.types.has_objects(parameter.ty) {
                let entity = self.add_loose_uniform(
                    parameter.word,
                    parameter.ty,
                    parameter.port.modifiers.has("row_major"),
                    None,
                );
                arguments.push(self.entity_value(entity, parameter.word, span));
            } else {
                // Nothing fills a stream, so it needs a first value.
                let object = self.types.as_object(parameter.ty);
                let stream = object.filter(|object| matches!(object.class, Class::Stream(_)));
                let first = stream.map(|_| self.zero(parameter.ty, span));
                arguments.push(self.add_local(
                    parameter.word,
                    parameter.ty,
                    first,
                    &mut statements,
                ));
            }
        }
        // Vertices get their locations before the constants of a patch do, in both its stages.
        for takes_vertices in [true, false] {
            for (parameter, &argument) in signature.parameters.iter().zip(&arguments) {
                if self.vertices(parameter).is_some() == takes_vertices {
                    statements.extend(
                        self.read_parameter(parameter, argument, &mut written)
                            .into_iter()
                            .map(run),
                    );
                }
            }
        }
        let call = self.call_function(function, None, &arguments, span);
        if call.ty == Ty::Void {
            statements.push(run(call));
        } else {
            let head = signature.written;
            let annotations = Annotations {
                semantic: head.semantic,
                ..Annotations::default()
            };
            let port = self.port(&head.attributes, &head.result, &annotations);
            let word = self.made_up_word("result", span);
            let result = self.add_local(word, call.ty, Some(call), &mut statements);
            written.splice(0..0, self.split(result, head.path.last.word, port));
        }
        self.check_distinct(&written);
        self.interface.has_old_position =
            self.options.is_for_webgpu && written.iter().all(|leaf| leaf.semantic != "SV_POSITION");
        statements.extend(self.copy(&written, outputs, false).into_iter().map(run));
        statements
    }

    /// How many vertices a parameter has, and whether they are the stage's inputs or its outputs.
    fn vertices(&self, parameter: &Parameter) -> Option<(u32, Storage)> {
        let model = self.tree.stage.model;
        match self.types.as_object(parameter.ty) {
            Some(object) if object.class == Class::OutputPatch && model == TessellationControl => {
                Some((object.count, Storage::Output))
            }
            Some(object)
                if matches!(object.class, Class::InputPatch | Class::OutputPatch)
                    && !matches!(model, Vertex | Fragment | GLCompute) =>
            {
                Some((object.count, Storage::Input))
            }
            None if model == Geometry && primitive(parameter).is_some() => {
                Some((self.types.as_array(parameter.ty)?.1?, Storage::Input))
            }
            _ => None,
        }
    }

    /// The assignments that fill an argument. Its outputs are added to `written`.
    fn read_parameter(
        &mut self,
        parameter: &Parameter,
        argument: Value,
        written: &mut Vec<Leaf>,
    ) -> Vec<Value> {
        let Parameter {
            word,
            port,
            direction,
            ..
        } = *parameter;
        let mut steps = Vec::new();
        if let Some((count, storage)) = self.vertices(parameter) {
            for position in 0..count.min(32) {
                let vertex = self.integer(Kind::Int, position.into(), word.span);
                let element = self.index(argument, vertex, word.span);
                let leaves = self.split(element, word, port);
                steps.append(&mut self.copy(
                    &leaves,
                    Side {
                        vertex: Some((vertex, count)),
                        ..Side::of(storage)
                    },
                    true,
                ));
            }
            return steps;
        }
        match self.types.as_object(self.types.innermost(parameter.ty)) {
            Some(object)
                if matches!(object.class, Class::Stream(_))
                    && self.tree.stage.model == Geometry => {}
            Some(_) => {
                self.unsupported(
                    word.span,
                    &format!(
                        "`{}` as a parameter of this entry point",
                        self.types.name(parameter.ty)
                    ),
                );
            }
            None if port.modifiers.has("uniform") => {}
            None => {
                let mut leaves = self.split(argument, word, port);
                if direction != Direction::Out {
                    let is_per_patch = self.tree.stage.model == TessellationEvaluation;
                    steps = self.copy(
                        &leaves,
                        Side {
                            is_per_patch,
                            ..Side::of(Storage::Input)
                        },
                        true,
                    );
                }
                if direction != Direction::In {
                    written.append(&mut leaves);
                }
            }
        }
        steps
    }
}
