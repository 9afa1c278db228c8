//! How each language marks an entry point, its inputs and outputs, and its resources.

use super::Writer;
use crate::Language::{Glsl, Hlsl, Msl, Sksl, Wgsl};
use crate::adapt::class;
use crate::language::stage_values;
use crate::program::{Entry, Port, Role, Variable};
use shaderscope_ir::Scalar;
use shaderscope_ir::spirv::ExecutionModel;
use shaderscope_tree::Storage;
use shaderscope_tree::types::{Opaque, Type};

/// Joins the words whose conditions hold, each with a space after it.
fn words(choices: &[(bool, &str)]) -> String {
    choices
        .iter()
        .filter(|(holds, _)| *holds)
        .flat_map(|(_, word)| [word, " "])
        .collect()
}

impl Writer<'_> {
    /// What stands on the line over an entry point.
    pub(super) fn entry_attributes(&self, entry: Entry) -> Option<String> {
        let [x, y, z] = entry.workgroup_size;
        let computes = entry.model == ExecutionModel::GLCompute;
        Some(match self.to {
            _ if self.is_plain_function => return None,
            Wgsl if computes => {
                let sides = entry
                    .workgroup_size
                    .iter()
                    .rposition(|&side| side != 1)
                    .unwrap_or(0)
                    + 1;
                let sides: Vec<String> = entry.workgroup_size[..sides]
                    .iter()
                    .map(u32::to_string)
                    .collect();
                format!("@compute @workgroup_size({})", sides.join(", "))
            }
            Wgsl if entry.model == ExecutionModel::Vertex => "@vertex".into(),
            Wgsl => "@fragment".into(),
            Hlsl if computes => format!("[numthreads({x}, {y}, {z})]"),
            Glsl if computes => {
                format!("layout(local_size_x = {x}, local_size_y = {y}, local_size_z = {z}) in;")
            }
            Msl if computes => format!("// Dispatch it in threadgroups of {x} by {y} by {z}."),
            _ => return None,
        })
    }

    /// What goes before and after the declaration of an input or an output.
    pub(super) fn port_attributes(&self, port: &Port, ty: Type) -> (String, String) {
        let built_in = port
            .built_in
            .and_then(stage_values::find)
            .and_then(|value| value.spelling(self.to));
        let location = port.location;
        let how = port.interpolation;
        let is_varying = port.role == Role::Varying && built_in.is_none();
        let is_flat = is_varying
            && (how.is_flat
                || ty
                    .shape()
                    .is_some_and(|shape| matches!(shape.scalar, Scalar::Int | Scalar::Uint)));
        let [is_linear, is_at_centroid, is_at_sample] =
            [how.is_linear, how.is_at_centroid, how.is_at_sample]
                .map(|holds| holds && is_varying && !is_flat);
        match (self.to, built_in) {
            (Wgsl, Some(name)) => (format!("@builtin({name}) "), String::new()),
            (Wgsl, None) => {
                let kind = if is_flat {
                    "flat"
                } else if is_linear {
                    "linear"
                } else {
                    "perspective"
                };
                let point = if is_at_centroid {
                    ", centroid"
                } else if is_at_sample {
                    ", sample"
                } else {
                    ""
                };
                let interpolate = format!("@interpolate({kind}{point})");
                (
                    format!(
                        "@location({location}) {}",
                        words(&[(is_flat || is_linear || !point.is_empty(), &interpolate)])
                    ),
                    String::new(),
                )
            }
            (Hlsl, _) => {
                let semantic = match (built_in, port.role, &port.link) {
                    (Some(name), ..) => name.into(),
                    (_, Role::Color, _) if location == 0 => "SV_Target".into(),
                    (_, Role::Color, _) => format!("SV_Target{location}"),
                    (_, _, Some(own)) if self.program.from == Hlsl => own.clone(),
                    _ => format!("TEXCOORD{location}"),
                };
                let modifiers = [
                    (is_flat, "nointerpolation"),
                    (is_linear, "noperspective"),
                    (is_at_centroid, "centroid"),
                    (is_at_sample, "sample"),
                ];
                (words(&modifiers), format!(" : {semantic}"))
            }
            (Msl, Some(name)) => (String::new(), format!(" [[{name}]]")),
            (Msl, None) => {
                let point = if is_at_centroid {
                    "centroid"
                } else if is_at_sample {
                    "sample"
                } else {
                    "center"
                };
                let attribute = match port.role {
                    Role::Attribute => format!("attribute({location})"),
                    Role::Color => format!("color({location})"),
                    Role::Varying if is_flat => format!("user(location{location}), flat"),
                    Role::Varying if is_linear => {
                        format!("user(location{location}), {point}_no_perspective")
                    }
                    Role::Varying if point != "center" => {
                        format!("user(location{location}), {point}_perspective")
                    }
                    Role::Varying => format!("user(location{location})"),
                };
                (String::new(), format!(" [[{attribute}]]"))
            }
            // GLSL ES has no word for the other two, so reading the port back refuses them.
            (Glsl | Sksl, _) => {
                let layout = format!("layout(location = {location})");
                let is_placed = port.role == Role::Attribute
                    || (port.role == Role::Color && (location > 0 || self.has_several_colors()));
                (
                    words(&[
                        (is_placed, &layout),
                        (is_flat, "flat"),
                        (is_linear, "noperspective"),
                        (is_at_centroid, "centroid"),
                        (is_at_sample, "sample"),
                    ]),
                    String::new(),
                )
            }
        }
    }

    fn has_several_colors(&self) -> bool {
        let ports = self
            .program
            .global_ids()
            .into_iter()
            .filter_map(|id| self.program.variables[id].port.as_ref());
        ports
            .filter(|port| port.role == Role::Color && port.built_in.is_none())
            .count()
            > 1
    }

    /// `@group(0) @binding(1) `, ` : register(t1)`, `layout(binding = 1) ` or ` [[texture(1)]]`.
    pub(super) fn binding(&self, variable: &Variable) -> String {
        let resource = variable.attributes.resource;
        let (group, number, class) = (
            resource.set,
            resource.binding.unwrap_or(0),
            class(self.to, variable),
        );
        match self.to {
            Wgsl => format!("@group({group}) @binding({number}) "),
            Hlsl if group == 0 => format!(" : register({class}{number})"),
            Hlsl => format!(" : register({class}{number}, space{group})"),
            Msl => {
                let kind = if class == 'b' {
                    "buffer"
                } else if class == 't' {
                    "texture"
                } else {
                    "sampler"
                };
                format!(" [[{kind}({number})]]")
            }
            Glsl => {
                let mut parts = Vec::new();
                match variable.ty {
                    Type::Opaque(Opaque::Formatted(_, texels)) => {
                        parts.extend(Glsl.format_name(texels.format).map(String::from))
                    }
                    Type::Opaque(_) => {}
                    _ if variable.storage == Storage::Buffer => parts.push("std430".into()),
                    _ if variable.packing.is_some() => parts.push("std140".into()),
                    _ => return String::new(),
                }
                if self.is_later_glsl {
                    parts.push(format!("binding = {number}"));
                }
                if parts.is_empty() {
                    String::new()
                } else {
                    format!("layout({}) ", parts.join(", "))
                }
            }
            Sksl if variable.attributes.is_color => "layout(color) ".into(),
            Sksl => String::new(),
        }
    }

    /// GLSL's words for how a buffer or an image is accessed.
    pub(super) fn access(&self, variable: &Variable) -> String {
        let mut memory = variable.attributes.memory;
        if let Type::Opaque(Opaque::Formatted(_, texels)) = variable.ty {
            (memory.is_read_only, memory.is_write_only) = (!texels.can_write, !texels.can_read);
        }
        words(&[
            (memory.is_coherent, "coherent"),
            (memory.is_read_only, "readonly"),
            (memory.is_write_only, "writeonly"),
        ])
    }
}
