//! Entry points, and what passes between them and the pipeline.
//!
//! An entry point of GLSL uses globals for that. One of WGSL has a [`Port`] on each parameter, on its
//! result, or on the members of those. HLSL's front end turns the second form into the first, by
//! writing a `main` round the author's function, and that is undone here.

use super::Reader;
use crate::language::stage_values;
use crate::program::{Entry, Expression, Item, Kind, Port, Role, StatementKind, Variable};
use crate::{Language, Options};
use shaderscope_ir::spirv::{BuiltIn, ExecutionMode, ExecutionModel};
use shaderscope_ir::{Diagnostic, Operand, Span};
use shaderscope_tree::attributes::Varying;
use shaderscope_tree::types::Type;
use shaderscope_tree::types::layout::locations;
use shaderscope_tree::{self as tree, FunctionId, Storage, VariableId};

/// A parameter or a result, by its position among the parameters, and a member of it.
type Slot = (Option<usize>, Option<u32>);

fn port(
    built_in: Option<BuiltIn>,
    varying: Varying,
    model: ExecutionModel,
    storage: Storage,
) -> Port {
    let role = match (model, storage) {
        (ExecutionModel::Vertex, Storage::Input) => Role::Attribute,
        (ExecutionModel::Fragment, Storage::Output) => Role::Color,
        _ => Role::Varying,
    };
    Port {
        built_in,
        location: varying.location.unwrap_or(0),
        role,
        interpolation: varying.interpolation,
        link: None,
    }
}

impl Reader<'_> {
    /// Reads the entry points that are asked for, and says whether that is all of them.
    pub(super) fn entry_points(&mut self, options: &Options) -> bool {
        let tree = self.tree;
        if let Some(id) = tree.entry {
            self.entry_point(id, tree.stage.model, self.workgroup_size());
            return true;
        }
        let name = |entry: &tree::EntryPoint| &tree.names[tree[entry.function].name];
        let mut chosen: Vec<_> = tree.entry_points.iter().collect();
        chosen.retain(|entry| options.stage.is_none_or(|stage| stage == entry.model));
        chosen.retain(|entry| {
            options
                .entry
                .as_ref()
                .is_none_or(|wanted| wanted == name(entry))
        });
        let wants_pixels = options.function.is_some() || options.to == Language::Sksl;
        if wants_pixels
            && chosen
                .iter()
                .any(|entry| entry.model == ExecutionModel::Fragment)
        {
            chosen.retain(|entry| entry.model == ExecutionModel::Fragment);
        }
        if chosen.is_empty() || (chosen.len() > 1 && (wants_pixels || options.to == Language::Glsl))
        {
            let names: Vec<_> = tree
                .entry_points
                .iter()
                .map(|entry| format!("`{}`", name(entry)))
                .collect();
            let error = match names.is_empty() {
                true => Diagnostic::error(tree.end, "there is no entry point to port")
                    .help("port a shader that uses this file"),
                false => Diagnostic::error(
                    tree.end,
                    format!(
                        "choose one entry point: the source has {}",
                        names.join(", ")
                    ),
                )
                .help("name it with `--entry` or `--stage`"),
            };
            self.program.report(error);
        }
        for entry in &chosen {
            let side = |id| tree.integer(id).unwrap_or(1) as u32;
            let size = entry.workgroup_size.map_or([1; 3], |sides| sides.map(side));
            let function = self.entry_point(entry.function, entry.model, size);
            self.attach_ports(function, entry);
        }
        chosen.len() == tree.entry_points.len()
    }

    fn workgroup_size(&self) -> [u32; 3] {
        let mut size = [1; 3];
        let stage = &self.tree.stage;
        for mode in stage
            .modes
            .iter()
            .filter(|each| each.mode == ExecutionMode::LocalSize)
        {
            for (side, operand) in size.iter_mut().zip(&mode.operands) {
                if let Operand::Literal(length) = *operand {
                    *side = length;
                }
            }
        }
        let specialized = stage
            .specialized_workgroup_size
            .and_then(|id| self.tree.constant(id));
        for (side, &length) in size.iter_mut().zip(specialized.unwrap_or_default()) {
            *side = length as u32;
        }
        size
    }

    fn entry_point(
        &mut self,
        id: FunctionId,
        model: ExecutionModel,
        workgroup_size: [u32; 3],
    ) -> FunctionId {
        let span = self.tree[id].span;
        if !matches!(
            model,
            ExecutionModel::Vertex | ExecutionModel::Fragment | ExecutionModel::GLCompute
        ) {
            let advice = "vertex, fragment and compute shaders can be ported";
            self.program.refuse(span, "a shader of this stage", advice);
        }
        let function = self.function(id, span);
        self.program.functions[function].entry = Some(Entry {
            model,
            workgroup_size,
            prologue: 0,
        });
        function
    }

    fn attach_ports(&mut self, function: FunctionId, entry: &tree::EntryPoint) {
        let program = &self.program;
        let slots = |parameter: Option<usize>, ty: Type| -> Vec<Slot> {
            match program.fields(ty).len() as u32 {
                0 => vec![(parameter, None)],
                count => (0..count).map(|member| (parameter, Some(member))).collect(),
            }
        };
        let own = &program.functions[function];
        let parameters = own.parameters.iter().enumerate();
        let inputs =
            parameters.flat_map(|(place, &id)| slots(Some(place), program.variables[id].ty));
        let mut pairs: Vec<_> = inputs.zip(&entry.inputs).collect();
        pairs.extend(slots(None, own.result).into_iter().zip(&entry.outputs));
        for (slot, written) in pairs {
            let storage = if slot.0.is_some() {
                Storage::Input
            } else {
                Storage::Output
            };
            let mut port = port(written.built_in, written.varying, entry.model, storage);
            if written.is_rank {
                self.program.refuse(
                    written.span,
                    "this built-in value",
                    "compute it from the invocation's id",
                );
            }
            self.check_built_in(written.built_in, written.span);
            if port.role == Role::Varying && port.built_in.is_none() {
                port.link = Some(self.name_of_varying(written));
            }
            self.attach(function, slot, port);
        }
    }

    /// WGSL links by location and GLSL ES by name, so both stages take the vertex shader's name.
    fn name_of_varying(&self, own: &tree::Port) -> String {
        let vertices = self
            .tree
            .entry_points
            .iter()
            .filter(|entry| entry.model == ExecutionModel::Vertex);
        let mut outputs = vertices.flat_map(|entry| &entry.outputs);
        let is_same = |other: &&tree::Port| {
            other.built_in.is_none() && other.varying.location == own.varying.location
        };
        self.tree.names[outputs.find(is_same).unwrap_or(own).name].into()
    }

    fn attach(&mut self, function: FunctionId, slot: Slot, port: Port) {
        let program = &mut self.program;
        let own = &mut program.functions[function];
        let (ty, whole) = match slot.0 {
            Some(place) => {
                let parameter = &mut program.variables[own.parameters[place]];
                (parameter.ty, &mut parameter.port)
            }
            None => (own.result, &mut own.result_port),
        };
        match (ty, slot.1) {
            (Type::Struct(id), Some(member)) => {
                if let Some(definition) = program.structs.get_mut(&id) {
                    definition.fields[member as usize].port = Some(port);
                }
            }
            _ => *whole = Some(port),
        }
    }

    fn check_built_in(&mut self, built_in: Option<BuiltIn>, span: Span) {
        if let Some(built_in) = built_in.filter(|&each| stage_values::find(each).is_none()) {
            let span = if span.file.is_some() {
                span
            } else {
                self.tree.end
            };
            let what = format!("the built-in value `{built_in:?}`");
            self.program.refuse(
                span,
                &what,
                "take it out, and add the target's own to the port",
            );
        }
    }

    pub(super) fn describe_port(&mut self, variable: &mut Variable, built_in: Option<BuiltIn>) {
        if !matches!(variable.storage, Storage::Input | Storage::Output) {
            return;
        }
        self.check_built_in(built_in, variable.span);
        let mut port = port(
            built_in,
            variable.attributes.varying,
            self.tree.stage.model,
            variable.storage,
        );
        if let Some(value) = built_in.and_then(stage_values::find) {
            variable.name = value.name.into();
        } else if self.program.from == Language::Hlsl {
            port.link = Some(variable.name.clone());
            variable.name = variable.name.to_lowercase();
        }
        if port.role == Role::Color
            && built_in.is_none()
            && (port.link.is_some() || variable.span.file.is_none())
        {
            variable.name = "fragColor".into();
        }
        variable.port = Some(port);
    }

    pub(super) fn settle_interface(&mut self) {
        for storage in [Storage::Input, Storage::Output] {
            self.assign_locations(storage);
        }
        if self.program.from == Language::Hlsl {
            for main in self.program.entry_ids() {
                if self.unwrap_main(main).is_none() {
                    self.forget_places(main);
                }
            }
        }
    }

    /// GLSL links by name, so its varyings are numbered in the order of their names.
    fn assign_locations(&mut self, storage: Storage) {
        let program = &mut self.program;
        let mut ids = program.global_ids();
        ids.retain(|&id| {
            program.variables[id].storage == storage && program.variables[id].built_in().is_none()
        });
        let is_varying = |id: &VariableId| {
            program.variables[*id]
                .port
                .as_ref()
                .is_some_and(|port| port.role == Role::Varying)
        };
        if program.from != Language::Hlsl && ids.iter().all(is_varying) {
            ids.sort_by_key(|&id| program.variables[id].name.clone());
        }
        let end = |variable: &Variable| {
            Some(variable.attributes.varying.location? + locations(&program.types, variable.ty))
        };
        let mut next = ids
            .iter()
            .filter_map(|&id| end(&program.variables[id]))
            .max()
            .unwrap_or(0);
        for id in ids {
            let variable = &mut program.variables[id];
            if let (Some(port), None) = (&mut variable.port, variable.attributes.varying.location) {
                port.location = next;
                next += locations(&program.types, variable.ty);
            }
        }
    }

    /// Makes the author's function the entry point, if `main` only copies its inputs and outputs.
    fn unwrap_main(&mut self, main: FunctionId) -> Option<()> {
        let program = &self.program;
        let mut locals = Vec::new();
        let mut copies = Vec::new();
        let mut call = None;
        for statement in &program.functions[main].body.statements {
            match &statement.kind {
                StatementKind::Declare(local, None) => locals.push(*local),
                StatementKind::Expression(copy) if matches!(copy.kind, Kind::Assign(..)) => {
                    copies.push(copy)
                }
                StatementKind::Declare(_, Some(value)) | StatementKind::Expression(value) => {
                    call = Some(value)
                }
                _ => return None,
            }
        }
        let Kind::Call(entry) = call?.kind else {
            return None;
        };
        let own = &program.functions[entry];
        let is_plain = |&id: &VariableId| {
            let parameter = &program.variables[id];
            parameter.direction() == tree::Direction::In
                && (parameter.ty != own.result || parameter.ty.shape().is_some())
        };
        let callers = program
            .function_ids()
            .into_iter()
            .filter(|&id| program.callees(id).contains(&entry));
        if locals.len() != own.parameters.len()
            || !own.parameters.iter().all(is_plain)
            || callers.count() > 1
        {
            return None;
        }
        let mut ports = Vec::new();
        for copy in copies {
            let [mut inner, mut outer] = [&copy.operands[0], &copy.operands[1]];
            if program.variables[inner.root()?].is_global() {
                (inner, outer) = (outer, inner);
            }
            let (whole, member) = match inner.kind {
                Kind::Member(member) => (inner.operands[0].variable()?, Some(member)),
                _ => (inner.variable()?, None),
            };
            let global = outer
                .variable()
                .or_else(|| self.position_with_clip_w(outer))?;
            ports.push((
                (locals.iter().position(|&local| local == whole), member),
                global,
            ));
        }
        for (slot, global) in ports {
            self.attach(entry, slot, self.program.variables[global].port.clone()?);
            self.program.remove(Item::Variable(global));
        }
        self.program.functions[entry].entry = self.program.functions[main].entry;
        self.program.has_clip_w = true;
        self.program.remove(Item::Function(main));
        Some(())
    }

    /// The input in `float4(position.xyz, 1.0 / position.w)`.
    fn position_with_clip_w(&self, value: &Expression) -> Option<VariableId> {
        let input = value.operands.first()?.root()?;
        let is_position = self.program.variables[input].built_in() == Some(BuiltIn::FragCoord);
        Some(input).filter(|_| is_position && value.operands.len() == 2 && value.lanes() == 4)
    }

    /// The front end's `main` has the places of the author's function, but none of its comments.
    fn forget_places(&mut self, main: FunctionId) {
        let function = &mut self.program.functions[main];
        function.span = Span::NOWHERE;
        function.body.span = Span::NOWHERE;
        for statement in &mut function.body.statements {
            statement.span = Span::NOWHERE;
            for expression in statement.expressions_mut() {
                expression.move_to(Span::NOWHERE);
            }
        }
        for id in self.program.global_ids() {
            let variable = &mut self.program.variables[id];
            if variable.port.is_some() {
                variable.span = Span::NOWHERE;
            }
        }
    }
}
