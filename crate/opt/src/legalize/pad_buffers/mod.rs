//! Declares each buffer with a type that WGSL lays out as the source did, and leads its accesses
//! there.
//!
//! ```text
//! %p = access %inputs, 3, %i    =>    %p = access %inputs, 5, %i, 0
//! ```
//!
//! [`wgsl_layout`](super::wgsl_layout) finds the type, and where there is none the buffer is read
//! as [`words`]. No value moves in memory, so reflection is read before this pass, from the members
//! that the user wrote.

mod words;

use super::wgsl_layout::{Layout, Layouter, Parts};
use super::{globals, refuse};
use crate::rewrite::{Action, rewrite};
use crate::{Context, Pass};
use shaderscope_ir::spirv::StorageClass;
use shaderscope_ir::{
    Builder, Detail, Diagnostic, Inst, Module, Op, SideTable, Span, Value, Values,
    leave_to_full_module,
};
use std::rc::Rc;

pub const PASS: Pass = Pass {
    name: "pad-buffers",
    help: "Pads the types of buffers, so that WGSL lays them out as the source did",
    run,
};

/// The most scalars in a value that is loaded or stored whole, which takes instructions for each
/// part. This many fill the largest uniform buffer that WebGPU promises.
const MOST_COPIED_COMPONENTS: usize = 1 << 14;

/// What a pointer of the old code points to.
#[derive(Clone)]
struct Place {
    /// A pointer into the padded buffer, as near to the place as a pointer can get.
    pointer: Value,
    layout: Rc<Layout>,
    /// The rest of the way: indices into a matrix that is stored by rows, or a vector that is
    /// stored by lanes.
    beyond: Values,
}

fn run(module: &mut Module, context: &mut Context) -> bool {
    let mut places = SideTable::<Value, Option<Place>>::default();
    let buffers: Vec<_> = [StorageClass::Uniform, StorageClass::StorageBuffer]
        .into_iter()
        .flat_map(|class| globals::of_class(module, class).map(move |buffer| (buffer, class)))
        .collect();
    let mut layouter = Layouter {
        module,
        is_uniform: true,
        keeps_sizes: context.settings.keeps_interface && context.settings.writes_wgsl,
        known: Default::default(),
    };
    let mut changed = false;
    let mut as_words = Vec::new();
    for (buffer, class) in buffers {
        let ty = globals::pointee(layouter.module, buffer);
        let is_old_storage = globals::is_buffer_block(layouter.module, ty);
        // A WGSL source keeps the stricter rules of uniform buffers itself, where its browser has them.
        layouter.is_uniform =
            class == StorageClass::Uniform && !is_old_storage && !layouter.keeps_sizes;
        let Some(layout) = layouter.block(ty) else {
            leave_to_full_module();
            if words::is_made_of_words(layouter.module, ty) {
                as_words.push((buffer, layouter.is_uniform));
            } else {
                let span = globals::declared_at(layouter.module, buffer);
                context.diagnostics.push(refuse::refusal(
                    span,
                    "buffers that are packed as tightly as this one",
                ));
            }
            continue;
        };
        if !matches!(layout.parts, Parts::Same) {
            layouter.module[buffer].ty = layouter.module.types.pointer(class, layout.padded);
            places[buffer] = Some(Place {
                pointer: buffer,
                layout,
                beyond: Values::new(),
            });
            changed = true;
        }
    }
    if changed {
        rewrite(module, |builder, inst| {
            redirect(builder, inst, &mut places, context)
        });
    }
    if !as_words.is_empty() {
        leave_to_full_module();
        words::read_as_words(module, &as_words, context);
    }
    changed || !as_words.is_empty()
}

fn copy_refusal(span: Span) -> Diagnostic {
    refuse::refusal(
        span,
        &format!("way to copy more than {MOST_COPIED_COMPONENTS} padded numbers at once"),
    )
}

/// Rewrites an instruction that uses a pointer into a padded buffer.
fn redirect(
    builder: &mut Builder,
    inst: Inst,
    places: &mut SideTable<Value, Option<Place>>,
    context: &mut Context,
) -> Action {
    let Some(place) = builder.module[inst]
        .operands
        .iter()
        .find_map(|&operand| places[operand].clone())
    else {
        return Action::Keep;
    };
    let data = builder.module[inst].clone();
    let is_huge = builder.module.types.components(place.layout.logical) > MOST_COPIED_COMPONENTS;
    match (data.op, &place.layout.parts) {
        (Op::Load | Op::Store, _) if is_huge => {
            context.diagnostics.push(copy_refusal(data.location.span))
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
        _ => context.diagnostics.push(refuse::refusal(
            data.location.span,
            "pointers to padded parts of a buffer",
        )),
    }
    Action::Remove
}

impl Place {
    /// The place that an `access` with these indices leads to.
    fn part(&self, builder: &mut Builder, indices: &[Value]) -> Place {
        let mut layout = self.layout.clone();
        let mut beyond = self.beyond.clone();
        let mut path = Values::new();
        for &index in indices {
            layout = match &layout.parts {
                Parts::Same => {
                    path.push(index);
                    continue;
                }
                Parts::Transposed(_) | Parts::Lanes(_) => {
                    beyond.push(index);
                    continue;
                }
                Parts::Members(members) => {
                    let (position, member) =
                        &members[builder.module.as_index(index).unwrap_or(0) as usize];
                    // The pointer to a vector's lanes stays at the struct that they are members of.
                    if !matches!(member.parts, Parts::Lanes(_)) {
                        path.push(builder.module.uint(*position));
                    }
                    member.clone()
                }
                Parts::Elements { element, wrapped } => {
                    path.push(index);
                    if *wrapped {
                        path.push(builder.module.uint(0));
                    }
                    element.clone()
                }
            };
        }
        let pointer = if path.is_empty() {
            self.pointer
        } else {
            builder.access(self.pointer, &path)
        };
        Place {
            pointer,
            layout,
            beyond,
        }
    }

    fn part_at(&self, builder: &mut Builder, index: u32) -> Place {
        let index = builder.module.uint(index);
        self.part(builder, &[index])
    }

    /// This matrix as it is stored: transposed.
    fn rows(&self, rows: &Rc<Layout>) -> Place {
        Place {
            pointer: self.pointer,
            layout: rows.clone(),
            beyond: Values::new(),
        }
    }

    /// The matrix or vector that `beyond` leads into.
    fn whole(&self) -> Place {
        Place {
            beyond: Values::new(),
            ..self.clone()
        }
    }

    /// Pointers to the members that hold a vector's lanes: to all, or to the one that a constant
    /// index has chosen.
    fn lanes(&self, builder: &mut Builder, first: u32) -> Option<Values> {
        let count = u32::from(self.layout.logical.lanes()?);
        let lanes = match self.beyond.first() {
            Some(&index) => {
                let lane = builder.module.as_index(index)?;
                if lane >= count {
                    return None;
                }
                lane..lane + 1
            }
            None => 0..count,
        };
        let mut pointers = Values::new();
        for lane in lanes {
            let member = builder.module.uint(first + lane);
            pointers.push(builder.access(self.pointer, &[member]));
        }
        Some(pointers)
    }

    /// Where no pointer can lead into the buffer's matrix or vector, this copies it to a local.
    /// Gives the local, and a pointer to this place's part of it.
    fn local_copy(&self, builder: &mut Builder) -> (Value, Value) {
        let whole = self.whole().load(builder);
        let copy = builder.temporary(self.layout.logical, Some(whole));
        (copy, builder.access(copy, &self.beyond))
    }

    fn load(&self, builder: &mut Builder) -> Value {
        if let Parts::Lanes(first) = self.layout.parts
            && let Some(pointers) = self.lanes(builder, first)
        {
            let lanes: Values = pointers
                .into_iter()
                .map(|pointer| builder.load(pointer))
                .collect();
            return if let [only] = lanes[..] {
                only
            } else {
                builder.construct(self.layout.logical, &lanes)
            };
        }
        match &self.layout.parts {
            Parts::Same => builder.load(self.pointer),
            Parts::Transposed(rows) if self.beyond.is_empty() => {
                let rows = self.rows(rows).load(builder);
                builder.op(Op::Transpose, &[rows])
            }
            Parts::Transposed(_) | Parts::Lanes(_) => {
                let (_, part) = self.local_copy(builder);
                builder.load(part)
            }
            _ => {
                let count = builder
                    .module
                    .types
                    .part_count(self.layout.logical)
                    .unwrap_or(0);
                let parts: Values = (0..count)
                    .map(|index| self.part_at(builder, index).load(builder))
                    .collect();
                builder.construct(self.layout.logical, &parts)
            }
        }
    }

    fn store(&self, builder: &mut Builder, value: Value) {
        if let Parts::Lanes(first) = self.layout.parts
            && let Some(pointers) = self.lanes(builder, first)
        {
            for (lane, &pointer) in (0..).zip(&pointers) {
                let number = if pointers.len() == 1 {
                    value
                } else {
                    builder.extract(value, &[lane])
                };
                builder.store(pointer, number);
            }
            return;
        }
        match &self.layout.parts {
            Parts::Same => builder.store(self.pointer, value),
            _ if !self.beyond.is_empty() => {
                let (copy, part) = self.local_copy(builder);
                builder.store(part, value);
                let changed = builder.load(copy);
                self.whole().store(builder, changed);
            }
            Parts::Transposed(rows) => {
                let transposed = builder.op(Op::Transpose, &[value]);
                self.rows(rows).store(builder, transposed);
            }
            _ => {
                let count = builder.module.types.part_count(self.layout.logical);
                for index in 0..count.unwrap_or(0) {
                    let part = builder.extract(value, &[index]);
                    self.part_at(builder, index).store(builder, part);
                }
            }
        }
    }
}
