//! Entry points: their inputs and outputs, their workgroup size, and what their stage forbids.

use super::Checker;
use super::port::Declared;
use crate::interface;
use crate::syntax::Attribute;
use crate::types::common_scalar;
use crate::{literal, types};
use rustc_hash::FxHashMap;
use shaderscope_ir::spirv::{BuiltIn, ExecutionModel};
use shaderscope_ir::{Diagnostic, Span, sort_by_ranks};
use shaderscope_tree::attributes::Interpolation;
use shaderscope_tree::types::Type;
use shaderscope_tree::{EntryPoint, ExpressionId, FunctionId, Port, VariableId};

/// What the head of an entry point says.
pub struct Head {
    pub stage: &'static str,
    pub model: ExecutionModel,
    pub workgroup_size: Option<[ExpressionId; 3]>,
    pub parameters: Vec<Declared>,
    pub result: Option<Declared>,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Input,
    Output,
}

impl Checker<'_> {
    /// The three sides, of one type. Those that are left out are 1.
    pub(super) fn workgroup_size(&mut self, attribute: &Attribute) -> Option<[ExpressionId; 3]> {
        let mut sides = self.values(&attribute.arguments);
        if self.any_failed(&sides) {
            return None;
        }
        let mut common = types::ABSTRACT_INT;
        for &side in &sides {
            let shape = self
                .ty(side)
                .shape()
                .filter(|shape| shape.is_scalar() && shape.scalar.is_integer());
            let is_positive = |scalar| {
                let fixed = self.tree.fixed_constant(side);
                fixed.is_none_or(|bits| literal::integer(bits[0], scalar) > 0)
            };
            let message =
                match shape.map(|shape| (shape.scalar, common_scalar(common, shape.scalar))) {
                    _ if self.tree[side].constant.is_none() => {
                        "a workgroup's size must be a constant or an override"
                    }
                    Some((scalar, _)) if !is_positive(scalar) => {
                        "a workgroup's size must be greater than zero"
                    }
                    Some((_, Some(scalar))) => {
                        common = scalar;
                        continue;
                    }
                    _ => "the sides of a workgroup must be all `i32` or all `u32`",
                };
            self.report.error(self.tree[side].span, message);
            return None;
        }
        let ty = Type::vector(types::concrete(common), 1);
        sides.resize(3, self.tree.add_literal(ty, &[1], attribute.span));
        let sides = [0, 1, 2].map(|axis| self.expect(sides[axis], ty));
        if self.any_failed(&sides) {
            None
        } else {
            Some(sides)
        }
    }

    pub(super) fn entry_point(&mut self, function: FunctionId, head: Head) {
        let span = self.tree[function].span;
        let inputs = self.ports(&head.parameters, head.stage, Side::Input);
        let outputs = self.ports(head.result.as_slice(), head.stage, Side::Output);
        let is_position = |port: &Declared| {
            port.built_in
                .is_some_and(|value| value.built_in == BuiltIn::Position)
        };
        let is_sound = |port: &Declared| {
            port.ty != Type::Error && (port.has_location() || port.built_in.is_some())
        };
        if head.stage == "vertex"
            && !outputs.iter().any(is_position)
            && outputs.iter().all(is_sound)
        {
            let error = Diagnostic::error(span, "a vertex shader must give a position");
            self.report.add(
                error.help("return `@builtin(position) vec4f`, or a struct with such a member"),
            );
        }
        self.check_stage(function, head.stage);

        let mut globals: Vec<VariableId> =
            self.summaries[function].accesses.keys().copied().collect();
        globals.retain(|&id| self.is_global(id));
        sort_by_ranks(&mut globals, |&id| self.tree[id].span.ranks());
        self.check_bindings(function, &globals);
        self.note_uniform_parameters(function, &head);

        let either = |ports: &[Declared]| -> Vec<u32> {
            let chosen = ports.iter().filter(|port| port.is_from_either_vertex);
            chosen.filter_map(|port| port.varying.location).collect()
        };
        let resources = globals
            .iter()
            .filter(|&&id| self.tree[id].attributes.resource.binding.is_some());
        let mut described = interface::EntryPoint {
            name: self.tree.names[self.tree[function].name].into(),
            resources: resources
                .map(|&id| self.tree.names[self.tree[id].name].into())
                .collect(),
            from_either_vertex: either(if head.stage == "vertex" {
                &outputs
            } else {
                &inputs
            }),
            workgroup_size: None,
        };
        let mut workgroup_size = head.workgroup_size;
        if let Some(sides) = &mut workgroup_size
            && sides.iter().any(|&side| self.tree[side].is_specialized)
        {
            described.workgroup_size = Some(sides.map(|side| self.spell(side)));
            *sides = sides.map(|side| self.size_for_consumer(side));
        }
        self.interface.entry_points.push(described);
        self.tree.entry_points.push(EntryPoint {
            function,
            model: head.model,
            workgroup_size,
            written_workgroup_size: head.workgroup_size,
            inputs: inputs
                .iter()
                .map(|port| lowered(port, head.stage, Side::Input))
                .collect(),
            outputs: outputs
                .iter()
                .map(|port| lowered(port, head.stage, Side::Output))
                .collect(),
            globals,
        });
    }

    /// The port itself, or the members of a struct.
    fn parts(&self, port: &Declared) -> Vec<Declared> {
        match port.ty {
            Type::Struct(id) if !port.is_bound => {
                self.member_ports.get(&id).cloned().unwrap_or_default()
            }
            _ => vec![port.clone()],
        }
    }

    fn ports(&mut self, declared: &[Declared], stage: &str, side: Side) -> Vec<Declared> {
        let mut ports = Vec::new();
        for port in declared {
            let parts = self.parts(port);
            if self.spend(parts.len(), port.word.span) {
                ports.extend(parts);
            }
        }
        for port in &ports {
            if let Some(error) = self.port_error(port, stage, side) {
                self.report.add(error);
            }
        }
        self.check_distinct(ports.iter());
        ports
    }

    fn port_error(&self, port: &Declared, stage: &str, side: Side) -> Option<Diagnostic> {
        let span = port.word.span;
        let role = if side == Side::Input {
            "input"
        } else {
            "output"
        };
        let error = |message: String| Diagnostic::error(span, message);
        if let Some(value) = port.built_in {
            let stages = if side == Side::Input {
                value.inputs
            } else {
                value.outputs
            };
            if stages.contains(&stage) {
                return None;
            }
            return Some(error(format!(
                "`{}` is not an {role} of a {stage} shader",
                value.name
            )));
        }
        if port.ty == Type::Error {
            return None;
        }
        if !port.is_bound {
            let error = error(format!(
                "an entry point's {role} needs `@location` or `@builtin`"
            ));
            return Some(match port.ty {
                Type::Struct(_) => error.note("a struct of inputs or outputs cannot hold another"),
                _ => error,
            });
        }
        if stage == "compute" && port.has_location() {
            return Some(error("a compute shader has no locations".into()));
        }
        if port.varying.blend_source.is_some() && (stage, side) != ("fragment", Side::Output) {
            return Some(error(
                "only a fragment shader's output can have `@blend_src`".into(),
            ));
        }
        let is_integer = port
            .ty
            .shape()
            .is_some_and(|shape| shape.scalar.is_integer());
        if is_integer
            && port.has_location()
            && is_interpolated(stage, side)
            && !port.varying.interpolation.is_flat
        {
            let start = Span {
                end: port.attribute?.start,
                ..port.attribute?
            };
            let error = error("an integer cannot be interpolated".into());
            return Some(
                error
                    .help("add `@interpolate(flat)`")
                    .fix(start, "@interpolate(flat) "),
            );
        }
        None
    }

    fn check_stage(&mut self, function: FunctionId, stage: &str) {
        let Some((what, span)) = self.summaries[function].forbidden_in(stage) else {
            return;
        };
        let name = &self.tree.names[self.tree[function].name];
        let error = Diagnostic::error(span, format!("a {stage} shader cannot use {what}"));
        let label = format!("`{name}` is a {stage} shader, and reaches it");
        self.report
            .add(error.label(self.tree[function].span, label));
    }

    fn check_bindings(&mut self, function: FunctionId, globals: &[VariableId]) {
        let mut holders = FxHashMap::default();
        for &id in globals {
            let resource = self.tree[id].attributes.resource;
            if let Some(binding) = resource.binding
                && let Some(first) = holders.insert((resource.set, binding), id)
            {
                let entry = &self.tree.names[self.tree[function].name];
                let message = format!(
                    "`{entry}` uses two resources at `@group({}) @binding({binding})`",
                    resource.set
                );
                let error = Diagnostic::error(self.tree[id].span, message);
                self.report
                    .add(error.label(self.tree[first].span, "this is the other"));
            }
        }
    }

    /// Tells the uniformity analysis which built-ins each parameter is made of.
    fn note_uniform_parameters(&mut self, function: FunctionId, head: &Head) {
        for (position, declared) in head.parameters.iter().enumerate() {
            let parts = self.parts(declared);
            let is_all = |uniform: &[BuiltIn]| {
                let is_uniform = |port: &Declared| {
                    port.built_in
                        .is_some_and(|value| uniform.contains(&value.built_in))
                };
                parts.iter().all(is_uniform)
            };
            let in_subgroup = [
                BuiltIn::WorkgroupId,
                BuiltIn::NumWorkgroups,
                BuiltIn::NumSubgroups,
                BuiltIn::SubgroupSize,
                BuiltIn::SubgroupId,
            ];
            let in_workgroup = &in_subgroup[..if head.stage == "compute" { 4 } else { 0 }];
            let parameter = self.tree[function].parameters[position];
            self.uniformity
                .inputs
                .insert(parameter, [is_all(in_workgroup), is_all(&in_subgroup)]);
        }
    }
}

fn is_interpolated(stage: &str, side: Side) -> bool {
    matches!(
        (stage, side),
        ("vertex", Side::Output) | ("fragment", Side::Input)
    )
}

fn lowered(port: &Declared, stage: &str, side: Side) -> Port {
    let mut varying = port.varying;
    if !is_interpolated(stage, side) {
        varying.interpolation = Interpolation::default();
    }
    varying.is_invariant &= side == Side::Output;
    Port {
        name: port.word.name,
        span: port.word.span,
        ty: port.ty,
        built_in: match port.built_in.map(|value| value.built_in) {
            Some(BuiltIn::Position) if side == Side::Input => Some(BuiltIn::FragCoord),
            other => other,
        },
        is_rank: port.built_in.is_some_and(|value| value.is_rank()),
        varying,
    }
}
