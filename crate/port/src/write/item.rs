//! Structs, globals and functions.

use super::Writer;
use super::page::{end_of, start_of};
use crate::Language::{Glsl, Hlsl, Msl, Sksl, Wgsl};
use crate::program::{Field, Function, Item, Slot};
use shaderscope_ir::Span;
use shaderscope_ir::spirv::ExecutionModel;
use shaderscope_tree::attributes::Placement;
use shaderscope_tree::types::layout::Packing;
use shaderscope_tree::types::{StructId, Type};
use shaderscope_tree::{Direction, Storage, VariableId};

/// An entry point whose parameters take more columns than this has each on a line of its own.
const WIDEST_HEAD: usize = 72;

impl Writer<'_> {
    pub(super) fn item(&mut self, item: Item) {
        let program = self.program;
        match item {
            Item::Struct(id) if self.is_written_as_block(id) => {}
            Item::Struct(id) => {
                let definition = &program.structs[&id];
                self.open_declaration(definition.span);
                self.page
                    .line(definition.span, &format!("struct {} {{", definition.name));
                self.page.end_line_at(start_of(definition.span));
                self.fields(
                    &definition.fields,
                    self.has_ports(id),
                    if self.to == Wgsl { "}" } else { "};" },
                );
            }
            Item::Variable(id) => self.global(id),
            Item::Block(id) => self.block(id),
            Item::Prototype(id) => {
                self.name_result(&program.functions[id]);
                self.page.line(start_of(program.functions[id].span), "");
                self.signature(&program.functions[id]);
                self.page.push(";");
            }
            Item::Function(id) => self.function(&program.functions[id]),
        }
    }

    fn declaration(&self, name: &str, ty: Type, length: Option<VariableId>) -> String {
        let (before, after) = self.program.type_around_name(ty, length);
        match self.to {
            Wgsl => format!("{name}: {before}"),
            _ => format!("{before} {name}{after}"),
        }
    }

    /// A variable's name with its type.
    pub(super) fn declarator(&self, id: VariableId) -> String {
        let variable = &self.program.variables[id];
        self.declaration(&variable.name, variable.ty, variable.length)
    }

    /// Whether an entry point takes or gives the struct.
    fn has_ports(&self, id: StructId) -> bool {
        let program = self.program;
        let mut entries = program
            .entry_ids()
            .into_iter()
            .map(|entry| &program.functions[entry]);
        let is_it = |&parameter: &VariableId| program.variables[parameter].ty == Type::Struct(id);
        entries.any(|entry| entry.result == Type::Struct(id) || entry.parameters.iter().any(is_it))
    }

    /// Whether GLSL has the struct only as the members of a block.
    fn is_written_as_block(&self, id: StructId) -> bool {
        let program = self.program;
        let is_block = program.types[id].block.is_some() && program.from == Glsl;
        self.to == Glsl
            && !self.is_plain_function
            && (is_block
                || program.structs[&id]
                    .fields
                    .iter()
                    .any(|field| program.types.is_unsized(field.ty)))
    }

    fn remark(&mut self, remark: Option<&String>) {
        if let Some(remark) = remark {
            self.page.line(Span::NOWHERE, &format!("// {remark}"));
        }
    }

    fn field(&mut self, field: &Field, has_ports: bool) {
        self.remark(field.remark.as_ref());
        let port = field.port.as_ref().filter(|_| has_ports);
        let (mut before, after) = port
            .map(|port| self.port_attributes(port, field.ty))
            .unwrap_or_default();
        let placement = field.placement;
        if self.to == Wgsl {
            before.extend(placement.alignment.map(|bytes| format!("@align({bytes}) ")));
            before.extend(placement.size.map(|bytes| format!("@size({bytes}) ")));
        }
        before += self.matrix_order(field.ty, placement.is_row_major);
        let end = if self.to == Wgsl { "," } else { ";" };
        let declaration = self.declaration(&field.name, field.ty, field.length);
        let declaration = self.packed(declaration, field.ty, placement);
        self.page
            .line(field.span, &format!("{before}{declaration}{after}{end}"));
    }

    /// The text of a type, with Metal's packed vector in it if the placement asks for that.
    fn packed(&self, text: String, ty: Type, placement: Placement) -> String {
        if self.to != Msl || placement.packing != Some(Packing::Scalar) {
            return text;
        }
        let vector = self.program.type_name(self.program.types.innermost(ty));
        text.replacen(&vector, &format!("packed_{vector}"), 1)
    }

    /// HLSL's rows are the source's columns, so a matrix that a buffer has by columns is `row_major`.
    fn matrix_order(&self, ty: Type, is_row_major: Option<bool>) -> &'static str {
        let is_matrix = self
            .program
            .types
            .innermost(ty)
            .shape()
            .is_some_and(|shape| shape.is_matrix());
        if self.to == Hlsl && is_matrix && is_row_major == Some(false) {
            "row_major "
        } else {
            ""
        }
    }

    fn fields(&mut self, fields: &[Field], has_ports: bool, end: &str) {
        self.page.depth += 1;
        for field in fields {
            self.page.arrive(field.span);
            self.field(field, has_ports);
        }
        let brace = self.closing_brace(fields.last().map_or(Span::NOWHERE, |last| last.span));
        self.page.comments_before(brace);
        self.page.depth -= 1;
        self.page.line(brace, end);
        self.close_declaration(brace);
    }

    fn block(&mut self, id: VariableId) {
        let block = &self.program.variables[id];
        let name = self.program.type_name(block.ty);
        let binding = self.binding(block);
        self.open_declaration(block.span);
        let head = match self.to {
            Hlsl => format!("cbuffer {name}{binding} {{"),
            Glsl => format!("{binding}uniform {name} {{"),
            _ => format!("struct {name} {{"),
        };
        self.page.line(start_of(block.span), &head);
        self.page.depth += 1;
        for member in self.program.members(id) {
            let member = self.program.field(Slot::Variable(member));
            self.open_declaration(member.span);
            self.field(&member, false);
            self.close_declaration(member.span);
        }
        self.page.depth -= 1;
        self.page
            .line(Span::NOWHERE, if self.to == Wgsl { "}" } else { "};" });
        if self.to == Wgsl {
            self.page.line(
                block.span,
                &format!("{binding}var<uniform> {}: {name};", block.name),
            );
        }
    }

    fn global(&mut self, id: VariableId) {
        let variable = &self.program.variables[id];
        let extent = self.extent_of_global(id);
        self.open_declaration(variable.span);
        self.remark(variable.remark.as_ref());
        self.page.line(extent, "");
        if variable.is_resource() {
            self.resource(id);
            return self.close_declaration(extent);
        }
        let attributes = variable.attributes;
        let declarator = self.declarator(id);
        let (before, _) = variable
            .port
            .as_ref()
            .map(|port| self.port_attributes(port, variable.ty))
            .unwrap_or_default();
        let keyword = match (variable.storage, self.to) {
            (Storage::Input, _) => "in ",
            (Storage::Output, _) => "out ",
            (Storage::Shared, Wgsl) => "var<workgroup> ",
            (Storage::Shared, Hlsl) => "groupshared ",
            (Storage::Shared, _) => "shared ",
            (_, Wgsl) if attributes.specialization_id.is_some() => "override ",
            (_, Hlsl) if attributes.is_constant => "static const ",
            (_, Msl) => "constant ",
            _ if attributes.is_constant => "const ",
            (_, Wgsl) => "var<private> ",
            (_, Hlsl) => "static ",
            _ => "",
        };
        let declarator = if self.to == Wgsl && keyword == "const " {
            &variable.name
        } else {
            &declarator
        };
        self.page.push(&format!("{before}{keyword}{declarator}"));
        if let Some(value) = &variable.initializer {
            self.page.push(" =");
            self.after_equals(variable.span, value);
        }
        self.page.push(";");
        self.close_declaration(extent);
    }

    fn resource(&mut self, id: VariableId) {
        let variable = &self.program.variables[id];
        let (name, binding, declarator) =
            (&variable.name, self.binding(variable), self.declarator(id));
        let is_buffer = variable.storage == Storage::Buffer;
        let is_read_only = variable.attributes.memory.is_read_only;
        let is_opaque = matches!(variable.ty, Type::Opaque(_));
        let order = self.matrix_order(variable.ty, variable.attributes.placement.is_row_major);
        let text = match self.to {
            Wgsl if is_opaque => format!("{binding}var {declarator};"),
            Wgsl if is_buffer => format!(
                "{binding}var<storage, {}> {declarator};",
                if is_read_only { "read" } else { "read_write" }
            ),
            Wgsl => format!("{binding}var<uniform> {declarator};"),
            Hlsl if is_opaque => format!("{declarator}{binding};"),
            Hlsl if is_buffer => {
                let element = self
                    .program
                    .types
                    .as_array(variable.ty)
                    .map_or(variable.ty, |array| array.element);
                let element = self.program.type_name(element);
                format!(
                    "{}StructuredBuffer<{order}{element}> {name}{binding};",
                    if is_read_only { "" } else { "RW" }
                )
            }
            Hlsl => format!("cbuffer {name}Buffer{binding} {{ {order}{declarator}; }};"),
            Glsl if is_buffer || variable.packing.is_some() => {
                let head = format!(
                    "{binding}{}{}",
                    self.access(variable),
                    if is_buffer { "buffer" } else { "uniform" }
                );
                match variable.ty {
                    Type::Struct(id) if self.is_written_as_block(id) => {
                        let is_own =
                            self.program.types[id].block.is_some() && self.program.from == Glsl;
                        let block = if is_own {
                            self.program.type_name(variable.ty)
                        } else {
                            format!("{name}Block")
                        };
                        self.page.push(&format!("{head} {block} {{"));
                        return self.fields(
                            &self.program.structs[&id].fields,
                            false,
                            &format!("}} {name};"),
                        );
                    }
                    _ => format!("{head} {name}Block {{ {declarator}; }};"),
                }
            }
            _ => format!("{binding}{}uniform {declarator};", self.access(variable)),
        };
        self.page.push(&text);
    }

    fn parameter(&self, id: VariableId, is_of_entry: bool) -> String {
        let variable = &self.program.variables[id];
        let port = variable.port.as_ref().filter(|_| is_of_entry);
        let (before, mut after) = port
            .map(|port| self.port_attributes(port, variable.ty))
            .unwrap_or_default();
        let name = &variable.name;
        let (ty, _) = self.program.type_around_name(variable.ty, variable.length);
        let ty = self.packed(ty, variable.ty, variable.attributes.placement);
        if self.to == Msl && is_of_entry && port.is_none() {
            after = if variable.is_resource() {
                self.binding(variable)
            } else {
                " [[stage_in]]".into()
            };
        }
        let declarator = match (self.to, variable.storage) {
            (_, Storage::Parameter(Direction::In) | Storage::Local) => self.declarator(id),
            (Wgsl, _) => format!("{name}: ptr<function, {ty}>"),
            (Msl, _) if matches!(variable.ty, Type::Opaque(_)) => self.declarator(id),
            (Msl, Storage::Uniform) => format!("constant {ty}& {name}"),
            (Msl, Storage::Buffer) => {
                let fixed = if variable.attributes.memory.is_read_only {
                    "const "
                } else {
                    ""
                };
                format!(
                    "{fixed}device {ty}{} {name}",
                    if self.program.types.is_unsized(variable.ty) {
                        "*"
                    } else {
                        "&"
                    }
                )
            }
            (Msl, Storage::Shared) => format!("threadgroup {ty}& {name}"),
            (Msl, _) => format!("thread {ty}& {name}"),
            (_, Storage::Parameter(Direction::Out)) => format!("out {}", self.declarator(id)),
            _ => format!("inout {}", self.declarator(id)),
        };
        format!("{before}{declarator}{after}")
    }

    fn result_name(&self, function: &Function) -> String {
        match self
            .named_arrays
            .iter()
            .position(|&named| named == function.result)
        {
            Some(position) => format!("ArrayResult{}", position + 1),
            None if self.to == Sksl && function.entry.is_some() && !self.is_plain_function => {
                "half4".into()
            }
            None => self.program.type_name(function.result),
        }
    }

    /// In HLSL a function returns an array through a `typedef`.
    fn name_result(&mut self, function: &Function) {
        if self.to == Hlsl
            && function.result.is_array()
            && !self.named_arrays.contains(&function.result)
        {
            self.named_arrays.push(function.result);
            let declaration = self.declaration(&self.result_name(function), function.result, None);
            self.page
                .line(Span::NOWHERE, &format!("typedef {declaration};"));
        }
    }

    fn signature(&mut self, function: &Function) {
        let is_entry = function.entry.is_some();
        let result = self.result_name(function);
        let port = function.result_port.as_ref().filter(|_| self.to != Msl);
        let (before, after) = port
            .map(|port| self.port_attributes(port, function.result))
            .unwrap_or_default();
        let stage = match function
            .entry
            .filter(|_| self.to == Msl)
            .map(|entry| entry.model)
        {
            Some(ExecutionModel::Vertex) => "vertex ",
            Some(ExecutionModel::Fragment) => "fragment ",
            Some(_) => "kernel ",
            None => "",
        };
        self.page.push(&match self.to {
            Wgsl => format!("fn {}(", function.name),
            _ => format!("{stage}{result} {}(", function.name),
        });
        let parameters: Vec<String> = function
            .parameters
            .iter()
            .map(|&id| self.parameter(id, is_entry))
            .collect();
        let is_wide = is_entry && parameters.len() > 1 && parameters.concat().len() > WIDEST_HEAD;
        let mut previous = start_of(function.span);
        for (position, (&id, text)) in function.parameters.iter().zip(&parameters).enumerate() {
            let variable = &self.program.variables[id];
            let span = if variable.is_global() {
                Span::NOWHERE
            } else {
                variable.span
            };
            self.page.push(if position > 0 { "," } else { "" });
            if is_wide || self.page.is_on_later_line(previous, span) {
                self.page.depth += 1;
                self.page.comments_before(span);
                self.page.line(span, "");
                self.page.depth -= 1;
            } else if position > 0 {
                self.page.push(" ");
            }
            self.page.push(text);
            previous = span;
        }
        self.page.push(&match self.to {
            Wgsl if function.result != Type::Void => format!(") -> {before}{result}"),
            _ => format!("){after}"),
        });
    }

    fn function(&mut self, function: &Function) {
        self.name_result(function);
        self.open_declaration(function.span);
        let name = self
            .text
            .tokens_from(function.span)
            .first()
            .filter(|token| token.span.start == function.span.start);
        let name = name.map_or(function.span, |token| token.span);
        self.remark(function.about.as_ref());
        if let Some(attributes) = function
            .entry
            .and_then(|entry| self.entry_attributes(entry))
        {
            self.page.line(name, &attributes);
        }
        self.page.line(name, "");
        self.signature(function);
        self.page.push(" {");
        self.assigned = self
            .program
            .effects_of_statements(&function.body.statements)
            .writes;
        self.close_block(&function.body, &[]);
        self.close_declaration(end_of(function.span));
    }
}
