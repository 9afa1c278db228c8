//! Measures a buffer: by the source's rules as it stands, or by the target's with the gaps that
//! would put each member where the source has it.

use crate::Language;
use crate::program::{Field, Program, Slot};
use rustc_hash::FxHashMap;
use shaderscope_ir::{Id, Span};
use shaderscope_tree::VariableId;
use shaderscope_tree::attributes::Placement;
use shaderscope_tree::types::layout::{Measurer, Packing, Rules};
use shaderscope_tree::types::{Member, StructId, Type, Types};

/// Where a member lies in its struct, in bytes.
#[derive(Clone, Copy)]
pub struct Place {
    pub offset: u64,
    pub size: u64,
    /// From its start to that of the next member, if there is one.
    pub room: Option<u64>,
    /// From one element to the next, in the innermost array.
    pub stride: Option<u64>,
    pub outer_stride: Option<u64>,
    pub matrix_stride: Option<u64>,
}

/// The place of each member of a buffer, and of each struct in it.
pub type Places = FxHashMap<Slot, Place>;

/// Bytes that the target must leave free.
#[derive(Clone, Copy)]
pub struct Gap {
    /// The member before it, with its offset.
    pub after: Option<(Slot, u64)>,
    pub start: u64,
    pub end: u64,
    pub packing: Packing,
}

/// Each gap, by the member that follows it. One at the end of a struct has the slot after the last.
pub type Gaps = FxHashMap<Slot, Option<Gap>>;

/// Copies the program's types into a table that the tree's measurer can read.
struct Meter<'a> {
    program: &'a Program,
    /// For the target: the source's places, and the gaps that have been settled.
    goal: Option<(&'a Places, &'a mut Gaps)>,
    types: Types,
    structs: FxHashMap<StructId, Type>,
    measurer: Measurer,
    places: Places,
}

pub fn measure<'a>(
    program: &'a Program,
    buffer: VariableId,
    packing: Packing,
    goal: Option<(&'a Places, &'a mut Gaps)>,
) -> Places {
    let mut members = program.members(buffer);
    if members.is_empty() {
        members.push(buffer);
    }
    let slots: Vec<Slot> = members.into_iter().map(Slot::Variable).collect();
    let mut meter = Meter {
        program,
        goal,
        types: Types::default(),
        structs: FxHashMap::default(),
        measurer: Measurer::default(),
        places: Places::default(),
    };
    let rules = Rules {
        packing,
        is_row_major: false,
    };
    meter.members(&slots, None, rules);
    meter.places
}

impl Meter<'_> {
    /// `size` is what a struct in it should take.
    fn copy(&mut self, ty: Type, size: Option<u64>, rules: Rules) -> Type {
        if let Some(array) = self.program.types.as_array(ty) {
            let element = self.copy(array.element, size, rules);
            return self.types.array(element, array.length);
        }
        let Type::Struct(id) = ty else {
            return ty;
        };
        if !self.structs.contains_key(&id) {
            let count = self.program.fields(ty).len();
            let slots: Vec<Slot> = (0..count).map(|each| Slot::Field(id, each)).collect();
            let members = self.members(&slots, Some((Slot::Field(id, count), size)), rules);
            let copy = self.types.add_struct(None, Span::NOWHERE, None);
            self.types.set_members(copy, members);
            self.structs.insert(id, Type::Struct(copy));
        }
        self.structs[&id]
    }

    /// Of what the source asks for a member, the part that holds where it is measured.
    fn placement(&self, field: &Field) -> Placement {
        let given = field.placement;
        let plain = Placement {
            is_row_major: given.is_row_major,
            packing: given.packing,
            ..Placement::default()
        };
        let shape = field.ty.shape().filter(|shape| shape.is_vector());
        match (self.program.to, shape) {
            _ if self.goal.is_none() => given,
            (Language::Wgsl, _) => Placement {
                offset: None,
                ..given
            },
            // In Metal three lanes take the room of four, unless they are packed.
            (Language::Msl, Some(shape)) if shape.rows == 3 && given.packing.is_none() => {
                Placement {
                    size: Some(shape.scalar.width() / 2),
                    ..plain
                }
            }
            _ => plain,
        }
    }

    fn wanted(&self, slot: Slot) -> Option<Place> {
        self.goal.as_ref()?.0.get(&slot).copied()
    }

    /// Where a member goes if those before it end at `end`, and where it ends itself.
    fn place(&mut self, member: &Member, end: u64, rules: Rules) -> (u64, u64) {
        let mut alone = member.clone();
        let placement = &mut alone.attributes.placement;
        placement.offset = placement.offset.or(u32::try_from(end).ok());
        let least = placement.size.unwrap_or(0);
        let (places, _) = self.measurer.place_members(&self.types, &[alone], rules);
        let (offset, extent) = places[0];
        (offset, offset.saturating_add(extent.size.max(least.into())))
    }

    /// The gap before a slot. The first buffer that has a struct settles its gaps.
    fn settle(&mut self, slot: Slot, wanted: Option<Gap>) -> Option<Gap> {
        let (_, gaps) = self.goal.as_mut()?;
        let variables = &self.program.variables;
        let is_whole = matches!(slot, Slot::Variable(id) if variables[id].block.is_none());
        let can_fill = |gap: &Gap| !is_whole && (gap.start | gap.end).is_multiple_of(4);
        *gaps.entry(slot).or_insert(wanted.filter(can_fill))
    }

    /// For a struct, `last` has the slot after its members, and the size that it should have.
    fn members(
        &mut self,
        slots: &[Slot],
        last: Option<(Slot, Option<u64>)>,
        rules: Rules,
    ) -> Vec<Member> {
        let mut members: Vec<Member> = Vec::new();
        let (mut after, mut end) = (None, 0);
        let gap = |after, start, end| Gap {
            after,
            start,
            end,
            packing: rules.packing,
        };
        for &slot in slots {
            let field = self.program.field(slot);
            let (placement, wanted) = (self.placement(&field), self.wanted(slot));
            let own_rules = rules.under(&placement);
            let ty = self.copy(field.ty, wanted.and_then(|place| place.stride), own_rules);
            let mut member = Member::new(Id::from_index(members.len()), field.span, ty);
            member.attributes.placement = placement;

            let (unpadded, _) = self.place(&member, end, rules);
            let later = wanted.filter(|place| place.offset > unpadded);
            let padding = self.settle(slot, later.map(|place| gap(after, end, place.offset)));
            let offset;
            (offset, end) = self.place(&member, padding.map_or(end, |gap| gap.end), rules);
            member.attributes.placement.offset = u32::try_from(offset).ok();

            if let Some((previous, start)) = after
                && let Some(place) = self.places.get_mut(&previous)
            {
                place.room = offset.checked_sub(start);
            }
            self.note(slot, ty, offset, own_rules);
            after = Some((slot, offset));
            members.push(member);
        }
        if let Some((slot, size)) = last {
            let (_, whole) = self.measurer.place_members(&self.types, &members, rules);
            let unpadded = whole.size.checked_next_multiple_of(whole.alignment);
            let larger = size.filter(|&size| Some(size) > unpadded);
            if let Some(padding) = self.settle(slot, larger.map(|size| gap(after, end, size)))
                && let (Some(member), Some((_, offset))) = (members.last_mut(), after)
            {
                let size = padding.end.saturating_sub(offset);
                member.attributes.placement.size = u32::try_from(size).ok();
            }
        }
        members
    }

    fn note(&mut self, slot: Slot, ty: Type, offset: u64, rules: Rules) {
        let (types, measurer) = (&self.types, &mut self.measurer);
        let element = types.innermost(ty);
        let mut place = Place {
            offset,
            size: measurer.extent(types, ty, rules).size,
            room: None,
            stride: None,
            outer_stride: None,
            matrix_stride: None,
        };
        if let Some(array) = types.as_array(ty) {
            place.outer_stride = Some(measurer.stride(types, array.element, rules).into());
            place.stride = Some(measurer.stride(types, element, rules).into());
        }
        if let Some(shape) = element.shape().filter(|shape| shape.is_matrix()) {
            place.matrix_stride = Some(measurer.matrix_stride(types, shape, rules).into());
        }
        self.places.insert(slot, place);
    }
}
