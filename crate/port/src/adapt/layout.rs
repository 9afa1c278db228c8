//! Warns where the target lays a buffer out in another way than the source does, so that the host
//! must fill it differently.

use crate::Language;
use crate::program::{Field, Item, Program};
use rustc_hash::FxHashMap;
use shaderscope_ir::{Diagnostic, Span};
use shaderscope_tree::attributes::Placement;
use shaderscope_tree::types::layout::{Measurer, Packing, Rules};
use shaderscope_tree::types::{Member, StructId, Type, Types};
use shaderscope_tree::{Storage, VariableId};

/// A member's offset, or the distance between its elements.
pub struct Measure {
    span: Span,
    what: String,
    bytes: u64,
}

pub type Layouts = Vec<(VariableId, Vec<Measure>)>;

pub fn of_source(program: &Program) -> Layouts {
    let mut layouts = Vec::new();
    for &item in &program.items {
        if let Item::Variable(id) | Item::Block(id) = item
            && let Some(packing) = program.variables[id].packing
        {
            layouts.push((id, measure(program, id, packing, false)));
        }
    }
    layouts
}

pub fn compare(program: &mut Program, layouts: &Layouts) {
    for (id, before) in layouts {
        let packing = match (program.to, program.variables[*id].storage) {
            (Language::Wgsl | Language::Msl, _) => Packing::WebGpu,
            (Language::Hlsl, Storage::Uniform) => Packing::ConstantBuffer,
            (Language::Hlsl, _) => Packing::Structured,
            (Language::Glsl, Storage::Uniform) if super::bindings::keeps_blocks(program) => {
                Packing::Std140
            }
            (Language::Glsl, Storage::Buffer) => Packing::Std430,
            _ => continue,
        };
        let after = measure(program, *id, packing, true);
        if let Some((old, new)) = before
            .iter()
            .zip(after)
            .find(|(old, new)| old.bytes != new.bytes)
        {
            let message = format!(
                "{} is {} bytes in {}, and {} in the source",
                old.what,
                new.bytes,
                program.to.name(),
                old.bytes
            );
            let warning = Diagnostic::warning(old.span, message);
            program.report(warning.help(
                "fill the buffer for the port's layout, or pad the source's members to 16 bytes",
            ));
        }
    }
}

fn measure(program: &Program, id: VariableId, packing: Packing, is_target: bool) -> Vec<Measure> {
    let mut members = program.members(id);
    if members.is_empty() {
        members.push(id);
    }
    let field = |id: VariableId| {
        let variable = &program.variables[id];
        Field {
            span: variable.span,
            placement: variable.attributes.placement,
            ..Field::new(&variable.name, variable.ty)
        }
    };
    let mut meter = Meter {
        program,
        rules: Rules {
            packing,
            is_row_major: false,
        },
        is_target,
        types: Types::default(),
        structs: FxHashMap::default(),
        measurer: Measurer::default(),
        measures: Vec::new(),
    };
    meter.members(&members.into_iter().map(field).collect::<Vec<_>>());
    meter.measures
}

/// Copies the program's types into a table that the tree's measurer can read.
struct Meter<'a> {
    program: &'a Program,
    rules: Rules,
    is_target: bool,
    types: Types,
    structs: FxHashMap<StructId, StructId>,
    measurer: Measurer,
    measures: Vec<Measure>,
}

impl Meter<'_> {
    fn ty(&mut self, ty: Type) -> Type {
        if let Some(array) = self.program.types.as_array(ty) {
            let element = self.ty(array.element);
            return self.types.array(element, array.length);
        }
        let Type::Struct(id) = ty else {
            return ty;
        };
        if !self.structs.contains_key(&id) {
            let members = self.members(self.program.fields(ty));
            let copy = self.types.add_struct(None, Span::NOWHERE, None);
            self.types.set_members(copy, members);
            self.structs.insert(id, copy);
        }
        Type::Struct(self.structs[&id])
    }

    fn placement(&self, field: &Field) -> Placement {
        let is_three = field
            .ty
            .shape()
            .is_some_and(|shape| shape.is_vector() && shape.rows == 3);
        let plain = Placement {
            is_row_major: field.placement.is_row_major,
            ..Placement::default()
        };
        match self.program.to {
            _ if !self.is_target => field.placement,
            Language::Wgsl => Placement {
                alignment: field.placement.alignment,
                size: field.placement.size,
                ..plain
            },
            Language::Msl if is_three => Placement {
                size: Some(16),
                ..plain
            },
            _ => plain,
        }
    }

    fn members(&mut self, fields: &[Field]) -> Vec<Member> {
        let mut members = Vec::new();
        for field in fields {
            let mut member = Member::new(
                shaderscope_ir::Id::from_index(members.len()),
                field.span,
                self.ty(field.ty),
            );
            member.attributes.placement = self.placement(field);
            members.push(member);
        }
        let (places, _) = self
            .measurer
            .place_members(&self.types, &members, self.rules);
        for ((field, member), (offset, _)) in fields.iter().zip(&members).zip(places) {
            let rules = self.rules.under(&member.attributes.placement);
            let mut note = |what: &str, bytes| {
                self.measures.push(Measure {
                    span: field.span,
                    what: format!("the {what} of `{}`", field.name),
                    bytes,
                })
            };
            note("offset", offset);
            if let Some(array) = self.types.as_array(member.ty) {
                note(
                    "stride",
                    self.measurer
                        .stride(&self.types, array.element, rules)
                        .into(),
                );
            } else if let Some(shape) = member.ty.shape().filter(|shape| shape.is_matrix()) {
                note(
                    "stride",
                    self.measurer
                        .matrix_stride(&self.types, shape, rules)
                        .into(),
                );
            }
        }
        members
    }
}
