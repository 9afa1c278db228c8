//! Declares each buffer with a type that WGSL lays out as the source did, and leads its accesses there.
//!
//! ```text
//! %p = access %inputs, 3, %i    =>    %p = access %inputs, 5, %i, 0
//! ```
//!
//! [`wgsl_layout`](super::wgsl_layout) finds the type. No value moves, so reflection is read before this pass, from
//! the members that the user wrote.

use super::wgsl_layout::{Layout, Layouter, Parts, is_about_matrices};
use super::{globals, refuse};
use crate::rewrite::{Action, rewrite};
use crate::{Context, Pass};
use shaderscope_ir::spirv::{Decoration as Kind, StorageClass};
use shaderscope_ir::*;
use std::rc::Rc;

pub const PASS: Pass =
    Pass { name: "pad-buffers", help: "Pads the types of buffers, so that WGSL lays them out as the source did", run };

/// A copy takes instructions for each part. This many fill the largest uniform buffer that WebGPU promises.
const MOST_COPIED_COMPONENTS: usize = 1 << 14;

/// What a pointer of the old code points to.
#[derive(Clone)]
struct Place {
    pointer: Value,
    layout: Rc<Layout>,
    /// Indices into a matrix that is stored by rows, where no pointer can follow them.
    beyond: Values,
}

fn run(module: &mut Module, context: &mut Context) -> bool {
    let mut places = SideTable::<Value, Option<Place>>::default();
    let buffers: Vec<_> = [StorageClass::Uniform, StorageClass::StorageBuffer]
        .into_iter()
        .flat_map(|class| globals::of_class(module, class).map(move |buffer| (buffer, class)))
        .collect();
    let mut layouter = Layouter { module, is_uniform: true, known: Default::default() };
    let mut changed = false;
    for (buffer, class) in buffers {
        let ty = globals::pointee(layouter.module, buffer);
        let is_old_storage =
            layouter.module.types.as_struct(ty).is_some_and(|block| block.decorations.has(Kind::BufferBlock));
        layouter.is_uniform = class == StorageClass::Uniform && !is_old_storage;
        let Some(layout) = layouter.block(ty) else {
            let span = globals::declared_at(layouter.module, buffer);
            context.diagnostics.push(refuse::refusal(span, "buffers that are packed as tightly as this one"));
            continue;
        };
        if !matches!(layout.parts, Parts::Same) {
            layouter.module[buffer].ty = layouter.module.types.pointer(class, layout.padded);
            places[buffer] = Some(Place { pointer: buffer, layout, beyond: Values::new() });
            changed = true;
        }
    }
    for layout in layouter.known.into_values() {
        forget_matrix_layouts(module, &layout);
    }
    changed && rewrite(module, |builder, inst| redirect(builder, inst, &mut places, context))
}

/// A struct that has left the buffer may live on as the type of values, and naga refuses odd strides even there.
fn forget_matrix_layouts(module: &mut Module, layout: &Layout) {
    if let (TypeKind::Struct(id), Parts::Members(parts)) = (module.types.kind(layout.logical), &layout.parts) {
        let mut definition = module.types[id].clone();
        for (member, _) in
            definition.members.iter_mut().zip(parts).filter(|(_, (_, part))| !matches!(part.parts, Parts::Same))
        {
            member.decorations.retain(|decoration| !is_about_matrices(decoration));
        }
        module.types.define_struct(id, definition);
    }
}

fn redirect(
    builder: &mut Builder,
    inst: Inst,
    places: &mut SideTable<Value, Option<Place>>,
    context: &mut Context,
) -> Action {
    let Some(place) = builder.module[inst].operands.iter().find_map(|&operand| places[operand].clone()) else {
        return Action::Keep;
    };
    let data = builder.module[inst].clone();
    let is_huge = builder.module.types.components(place.layout.logical) > MOST_COPIED_COMPONENTS;
    match (data.op, &place.layout.parts) {
        (Op::Load | Op::Store, _) if is_huge => {
            let feature = format!("way to copy more than {MOST_COPIED_COMPONENTS} padded numbers at once");
            context.diagnostics.push(refuse::refusal(data.location.span, &feature));
        }
        (Op::Access, _) => {
            let part = place.part(builder, &data.operands[1..]);
            if matches!(part.layout.parts, Parts::Same) {
                return Action::Replace(part.pointer);
            }
            places[data.results[0]] = Some(part);
        }
        (Op::Load, _) => return Action::Replace(place.load(builder)),
        (Op::Store, _) => place.store(builder, data.operands[1]),
        (Op::ArrayLength, Parts::Members(members)) => {
            let member = Detail::Indices([members[data.indices()[0] as usize].0][..].into());
            return Action::Replace(builder.detailed(Op::ArrayLength, &[place.pointer], member));
        }
        (Op::Bind, _) => {}
        _ => context.diagnostics.push(refuse::refusal(data.location.span, "pointers to padded parts of a buffer")),
    }
    Action::Remove
}

impl Place {
    fn part(&self, builder: &mut Builder, indices: &[Value]) -> Place {
        let (mut layout, mut beyond, mut path) = (self.layout.clone(), self.beyond.clone(), Values::new());
        for &index in indices {
            layout = match &layout.parts {
                Parts::Same => {
                    path.push(index);
                    continue;
                }
                Parts::Transposed(_) => {
                    beyond.push(index);
                    continue;
                }
                Parts::Members(members) => {
                    let (position, member) = &members[builder.module.as_index(index).unwrap_or(0) as usize];
                    path.push(builder.module.uint(*position));
                    member.clone()
                }
                Parts::Elements { element, wrapped } => {
                    path.push(index);
                    path.extend(wrapped.then(|| builder.module.uint(0)));
                    element.clone()
                }
            };
        }
        let pointer = if path.is_empty() { self.pointer } else { builder.access(self.pointer, &path) };
        Place { pointer, layout, beyond }
    }

    fn part_at(&self, builder: &mut Builder, index: u32) -> Place {
        let index = builder.module.uint(index);
        self.part(builder, &[index])
    }

    fn rows(&self, rows: &Rc<Layout>) -> Place {
        Place { pointer: self.pointer, layout: rows.clone(), beyond: Values::new() }
    }

    /// A local copy of the matrix that is stored by rows, and a pointer to the part of it that this place is.
    fn copy_of_matrix(&self, builder: &mut Builder) -> (Value, Value) {
        let matrix = Place { beyond: Values::new(), ..self.clone() }.load(builder);
        let copy = builder.temporary(self.layout.logical, Some(matrix));
        (copy, builder.access(copy, &self.beyond))
    }

    fn load(&self, builder: &mut Builder) -> Value {
        match &self.layout.parts {
            Parts::Same => builder.load(self.pointer),
            Parts::Transposed(rows) if self.beyond.is_empty() => {
                let rows = self.rows(rows).load(builder);
                builder.op(Op::Transpose, &[rows])
            }
            Parts::Transposed(_) => {
                let (_, part) = self.copy_of_matrix(builder);
                builder.load(part)
            }
            _ => {
                let count = builder.module.types.part_count(self.layout.logical).unwrap_or(0);
                let parts: Values = (0..count).map(|index| self.part_at(builder, index).load(builder)).collect();
                builder.construct(self.layout.logical, &parts)
            }
        }
    }

    fn store(&self, builder: &mut Builder, mut value: Value) {
        match &self.layout.parts {
            Parts::Same => builder.store(self.pointer, value),
            Parts::Transposed(rows) => {
                if !self.beyond.is_empty() {
                    let (copy, part) = self.copy_of_matrix(builder);
                    builder.store(part, value);
                    value = builder.load(copy);
                }
                let transposed = builder.op(Op::Transpose, &[value]);
                self.rows(rows).store(builder, transposed);
            }
            _ => {
                for index in 0..builder.module.types.part_count(self.layout.logical).unwrap_or(0) {
                    let part = builder.extract(value, &[index]);
                    self.part_at(builder, index).store(builder, part);
                }
            }
        }
    }
}
