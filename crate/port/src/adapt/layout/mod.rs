//! Keeps each member of a buffer at the bytes that it has in the source, so that the host can fill
//! the buffer as before.
//!
//! ```text
//! struct Light { float radius; vec2 at; };    =>    struct Light { float radius; float padding; float2 at; };
//! ```
//!
//! Padding moves a member up, and [`stored_forms`](super::stored_forms) can move one down. Where
//! neither is enough, a storage buffer is refused. A uniform cannot be split up, as it must keep its
//! name, so the port says at that member where it now lies.

mod measure;

pub use measure::Places;

use crate::Language;
use crate::program::{Expression, Field, Item, Kind, Program, Slot, Variable};
use measure::{Gap, Gaps, measure};
use rustc_hash::FxHashMap;
use shaderscope_ir::{Diagnostic, Scalar};
use shaderscope_tree::types::layout::Packing;
use shaderscope_tree::types::{Length, StructId, Type};
use shaderscope_tree::{Storage, VariableId};
use std::collections::BTreeMap;

/// How the source lays out each buffer.
pub type Layouts = BTreeMap<VariableId, Places>;

pub fn of_source(program: &Program) -> Layouts {
    let mut layouts = Layouts::new();
    for &item in &program.items {
        if let Item::Variable(id) | Item::Block(id) = item
            && let Some(packing) = program.variables[id].packing
            && packing_in_target(program, id).is_some()
        {
            layouts.insert(id, measure(program, id, packing, None));
        }
    }
    layouts
}

/// `None` where the target has plain uniforms in place of the buffer.
fn packing_in_target(program: &Program, buffer: VariableId) -> Option<Packing> {
    Some(match (program.to, program.variables[buffer].storage) {
        (Language::Wgsl | Language::Msl, _) => Packing::WebGpu,
        (Language::Hlsl, Storage::Uniform) => Packing::ConstantBuffer,
        (Language::Hlsl, _) => Packing::Structured,
        (Language::Glsl, Storage::Uniform) if super::bindings::keeps_blocks(program) => {
            Packing::Std140
        }
        (Language::Glsl, Storage::Buffer) => Packing::Std430,
        _ => return None,
    })
}

pub fn restore(program: &mut Program, layouts: &Layouts) {
    let mut gaps = Gaps::default();
    for (&buffer, wanted) in layouts {
        // HLSL's `packoffset` can put members in any order.
        for id in program.members(buffer) {
            program.variables[id].rank = wanted[&Slot::Variable(id)].offset;
        }
        if let Some(packing) = packing_in_target(program, buffer) {
            let reached = measure(program, buffer, packing, Some((wanted, &mut gaps)));
            report_differences(program, buffer, wanted, &reached);
        }
    }
    let mut gaps: Vec<(Slot, Gap)> = gaps
        .into_iter()
        .filter_map(|(slot, gap)| Some((slot, gap?)))
        .collect();
    gaps.sort_by_key(|(_, gap)| gap.start);
    fill(program, gaps);
}

fn report_differences(
    program: &mut Program,
    buffer: VariableId,
    wanted: &Places,
    reached: &Places,
) {
    let mut slots: Vec<Slot> = wanted.keys().copied().collect();
    slots.sort_by_key(|&slot| program.field(slot).span);
    let mut is_first = true;
    for slot in slots {
        let (old, new) = (wanted[&slot], reached[&slot]);
        let measures = [
            ("offset", Some(old.offset), Some(new.offset)),
            ("stride", old.outer_stride, new.outer_stride),
            ("matrix stride", old.matrix_stride, new.matrix_stride),
        ];
        let mut known = measures
            .into_iter()
            .filter_map(|(what, a, b)| Some((what, a?, b?)));
        let Some((what, old, new)) = known.find(|(_, old, new)| old != new) else {
            continue;
        };
        let remark = format!("Its {what} is {new} bytes here, and {old} in the source.");
        *program.remark_mut(slot) = Some(remark);
        if !std::mem::take(&mut is_first) {
            continue;
        }
        let (field, to) = (program.field(slot), program.to.name());
        let name = field.name;
        let message =
            format!("the {what} of `{name}` is {new} bytes in {to}, and {old} in the source");
        let advice = "lay the source out in vectors of four, which every language places alike";
        let storage = program.variables[buffer].storage;
        program.report(match storage {
            Storage::Uniform => Diagnostic::warning(field.span, message).help(format!(
                "fill the buffer as the port's comments say, or {advice}"
            )),
            _ => Diagnostic::error(field.span, message).help(advice),
        });
    }
}

/// The gaps of a struct come in order.
fn fill(program: &mut Program, gaps: Vec<(Slot, Gap)>) {
    // Each new member of a struct, with the position of the old one that it stands before.
    let mut added: FxHashMap<StructId, Vec<(usize, Type)>> = FxHashMap::default();
    for (slot, gap) in gaps {
        if let (Language::Wgsl, Some((previous, offset))) = (program.to, gap.after) {
            program.placement_mut(previous).size = u32::try_from(gap.end - offset).ok();
            continue;
        }
        for ty in fillers(program, gap) {
            match slot {
                Slot::Field(id, position) => added.entry(id).or_default().push((position, ty)),
                Slot::Variable(next) => {
                    program.variables.push(Variable {
                        block: program.variables[next].block,
                        rank: gap.start,
                        ..Variable::new("padding", ty, Storage::Uniform)
                    });
                }
            }
        }
    }
    for (&id, fillers) in &added {
        for &(position, ty) in fillers.iter().rev() {
            let field = Field {
                is_padding: true,
                ..Field::new("padding", ty)
            };
            program.struct_mut(id).fields.insert(position, field);
        }
    }
    let fillers_of = |ty: Type| match ty {
        Type::Struct(id) => added.get(&id).map_or(&[][..], Vec::as_slice),
        _ => &[][..],
    };
    program.rewrite(|_, part| match &mut part.kind {
        Kind::Member(member) => {
            let fillers = fillers_of(part.operands[0].ty);
            let before = fillers.partition_point(|&(position, _)| position <= *member as usize);
            *member += before as u32;
        }
        Kind::Construct => {
            for &(position, ty) in fillers_of(part.ty).iter().rev() {
                part.operands.insert(position, Expression::zero(ty));
            }
        }
        _ => {}
    });
}

/// Types that together take up a gap, and need no more alignment than it has.
fn fillers(program: &mut Program, gap: Gap) -> Vec<Type> {
    let to = program.to;
    let mut array = |element, count: u64| match count {
        1 => element,
        _ => program.types.array(element, Length::Fixed(count as u32)),
    };
    // In a buffer of uniforms, each element of an array takes a row of 16 bytes.
    let has_rows = matches!(gap.packing, Packing::Std140 | Packing::ConstantBuffer);
    let is_one_vector = to == Language::Hlsl && gap.start / 16 == (gap.end - 1) / 16;
    if !has_rows && !is_one_vector && to != Language::Wgsl {
        return vec![array(Type::FLOAT, (gap.end - gap.start) / 4)];
    }
    let floats = |bytes: u64| match bytes / 4 {
        count @ 1.. if to == Language::Hlsl => vec![Type::vector(Scalar::Float, count as u8)],
        count => vec![Type::FLOAT; count as usize],
    };
    let first_row = gap.start.next_multiple_of(16).min(gap.end);
    let mut fillers = floats(first_row - gap.start);
    if let rows @ 1.. = (gap.end - first_row) / 16 {
        fillers.push(array(Type::vector(Scalar::Float, 4), rows));
    }
    fillers.extend(floats((gap.end - first_row) % 16));
    fillers
}
