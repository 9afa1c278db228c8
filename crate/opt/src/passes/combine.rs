//! Combines instructions that only move components about: `construct`, `extract`, `insert` and
//! `swizzle`.
//!
//! ```text
//! %x: float = extract %v.x
//! %z: float = extract %v.z            =>    %w: vec2 = swizzle %v.zx
//! %w: vec2 = construct %z, %x
//! ```
//!
//! It is a peephole pass. For a vector, it traces each lane back to where it was computed, and then
//! looks for one instruction that fetches all the lanes from there. The steps in between are left
//! for `dead-code`.

use crate::peephole::{Better, improve, instead, same};
use crate::{Context, Pass};
use shaderscope_ir::{
    Bits, Builder, Detail, Indices, Inst, Module, Op, Scalar, Type, Value, Values,
};
use smallvec::SmallVec;

pub const PASS: Pass = Pass {
    name: "combine",
    help: "Merges chains of swizzles, extracts, inserts and constructs",
    run,
};

/// How far back to trace. Earlier instructions are already combined, so a few steps find nearly
/// everything.
const STEPS: usize = 8;
/// The same for a chain of inserts into a large array.
const INSERTS: usize = 64;

fn run(module: &mut Module, _: &mut Context) -> bool {
    improve(module, combine)
}

fn combine(builder: &mut Builder, inst: Inst) -> Option<Better> {
    let module = &mut *builder.module;
    let data = &module[inst];
    let better = match data.op {
        Op::Extract => extract(module, data.operands[0], data.indices().into()),
        Op::Construct | Op::Insert | Op::Swizzle if module.ty(data.results[0]).is_vector() => {
            vector(module, data.results[0])
        }
        Op::Construct => reassembled(module, inst),
        Op::Insert => insert_into_construct(module, inst),
        Op::ExtractLane | Op::InsertLane => constant_lane(module, inst),
        _ => None,
    }?;
    // An answer that is the instruction itself would keep `improve` going for ever.
    let data = &module[inst];
    if let Better::Instead(op, operands, detail) = &better
        && *op == data.op
        && *operands == data.operands
        && *detail == data.detail
    {
        return None;
    }
    Some(better)
}

fn with_indices(op: Op, operands: &[Value], indices: &[u32]) -> Option<Better> {
    Some(Better::Instead(
        op,
        operands.into(),
        Detail::Indices(indices.into()),
    ))
}

/// Finds the part of `whole` at `path` in an operand of the instruction that made `whole`. Gives
/// that operand, and changes `path` to lead to the part in there.
fn step_back(module: &Module, whole: Value, path: &mut Indices) -> Option<Value> {
    let data = &module[module.producer(whole)?];
    let &first = path.first()?;
    match data.op {
        Op::Construct | Op::Swizzle if module.ty(whole).is_vector() => {
            // Count through the operands' lanes, as if they were laid end to end.
            let mut lane = data.indices().get(first as usize).copied().unwrap_or(first);
            for &part in &data.operands {
                let lanes = u32::from(module.ty(part).lanes().unwrap_or(1));
                if lane < lanes {
                    path.clear();
                    if lanes > 1 {
                        path.push(lane);
                    }
                    return Some(part);
                }
                lane -= lanes;
            }
            None
        }
        Op::Construct => Some(data.operands[path.remove(0) as usize]),
        // The part lies within what was inserted.
        Op::Insert if path.starts_with(data.indices()) => {
            path.drain(..data.indices().len());
            Some(data.operands[1])
        }
        // The part has nothing in common with what was inserted.
        Op::Insert if !data.indices().starts_with(path) => Some(data.operands[0]),
        _ => None,
    }
}

/// Takes the part from the earliest value that has it.
fn extract(module: &mut Module, mut whole: Value, mut path: Indices) -> Option<Better> {
    for _ in 0..INSERTS {
        if !path.is_empty()
            && let Some(outer) = module.made_by(whole, Op::Extract)
        {
            path.insert_from_slice(0, outer.indices());
            whole = outer.operands[0];
        }
        let Some(earlier) = step_back(module, whole, &mut path) else {
            break;
        };
        whole = earlier;
    }
    let (part, _) = module.types.part_at(module.ty(whole), &path)?;
    if path.is_empty() {
        same(whole)
    } else if module.is_undefined(whole) {
        same(module.undefined(part))
    } else {
        with_indices(Op::Extract, &[whole], &path)
    }
}

/// The ways in which one lane of a vector can be had. Several may be open at once.
#[derive(Clone, Copy, Default)]
struct Lane {
    constant: Option<Bits>,
    /// A scalar value that is the lane.
    scalar: Option<Value>,
    /// An earlier vector that has it, and its index there.
    within: Option<(Value, u32)>,
}

/// Follows a lane back through at most `steps` instructions.
fn trace(module: &Module, vector: Value, index: u32, steps: usize) -> Lane {
    let mut lane = Lane::default();
    let mut value = vector;
    let mut path: Indices = [index].into_iter().collect();
    for _ in 0..steps {
        let Some(earlier) = step_back(module, value, &mut path) else {
            break;
        };
        value = earlier;
        if path.is_empty() {
            lane.scalar = Some(value);
            if let Some(from) = module.made_by(value, Op::Extract)
                && module.ty(from.operands[0]).is_vector()
            {
                value = from.operands[0];
                path = from.indices().into();
            }
        }
        if let [index] = path[..] {
            lane.within = Some((value, index));
        }
    }
    if let Some(components) = module.as_constant(value) {
        let component = path.first().map_or(0, |&index| index as usize);
        lane.constant = Some(components[component]);
    } else if module.is_undefined(value) {
        lane.constant = Some(0);
    }
    lane
}

/// Makes a vector in one instruction. Traced far back, its lanes may come from too many places, so
/// the second try goes back only one step.
fn vector(module: &mut Module, vector: Value) -> Option<Better> {
    let shape = module.ty(vector).shape()?;
    for steps in [STEPS, 1] {
        let lanes: SmallVec<[Lane; 4]> = (0..shape.rows.into())
            .map(|index| trace(module, vector, index, steps))
            .collect();
        let constants: Option<SmallVec<[Bits; 4]>> =
            lanes.iter().map(|lane| lane.constant).collect();
        if let Some(constants) = constants {
            return same(module.constant(shape.into(), &constants));
        }
        if let Some(better) = as_swizzle(module, &lanes, shape.scalar) {
            return Some(better);
        }
        if let Some(better) = as_construct(module, &lanes, shape.scalar) {
            return Some(better);
        }
    }
    None
}

/// A `swizzle` of the lanes, if they come from at most two vectors. All the constant lanes together
/// count as one vector.
fn as_swizzle(module: &mut Module, lanes: &[Lane], scalar: Scalar) -> Option<Better> {
    let mut sources = Values::new();
    for lane in lanes.iter().filter(|lane| lane.constant.is_none()) {
        let (source, _) = lane.within?;
        if !sources.contains(&source) {
            sources.push(source);
        }
    }
    let has_constants = lanes.iter().any(|lane| lane.constant.is_some());
    if sources.len() + usize::from(has_constants) > 2 {
        return None;
    }
    let ty = Type::vector(scalar, lanes.len() as u8);
    let first_lanes = u32::from(module.ty(sources[0]).lanes()?);
    let index_of = |(position, lane): (u32, &Lane)| match (lane.constant, lane.within) {
        (None, Some((source, index))) if source == sources[0] => index,
        (None, Some((_, index))) => first_lanes + index,
        _ => first_lanes + position,
    };
    let indices: Indices = (0..).zip(lanes).map(index_of).collect();
    let is_whole = |indices: &[u32]| indices.iter().copied().eq(0..first_lanes);
    if is_whole(&indices) {
        return same(sources[0]);
    }
    if has_constants {
        // `vec4(colour, 1.0)` reads better as it was written.
        if is_whole(&indices[..indices.len().min(first_lanes as usize)])
            && sources.len() == 1
            && let Some(better) = as_construct(module, lanes, scalar)
        {
            return Some(better);
        }
        let constants: SmallVec<[Bits; 4]> = lanes
            .iter()
            .map(|lane| lane.constant.unwrap_or(0))
            .collect();
        sources.push(module.constant(ty, &constants));
    }
    with_indices(Op::Swizzle, &sources, &indices)
}

/// A `construct` of the lanes, if each is a constant, a scalar that is there already, or part of a
/// whole vector.
fn as_construct(module: &mut Module, mut lanes: &[Lane], scalar: Scalar) -> Option<Better> {
    let mut parts = Values::new();
    while let Some(lane) = lanes.first() {
        let part = if let Some(bits) = lane.constant {
            module.constant(scalar.into(), &[bits])
        } else if let Some(whole) = leading_vector(module, lanes) {
            // A vector that was only put together from scalars need not be made for this.
            match lane.scalar {
                Some(scalar) if is_made_of_scalars(module, whole) => scalar,
                _ => whole,
            }
        } else {
            lane.scalar?
        };
        parts.push(part);
        lanes = &lanes[module.ty(part).lanes()?.into()..];
    }
    if let [only] = parts[..] {
        same(only)
    } else {
        instead(Op::Construct, &parts)
    }
}

/// The vector that `lanes` start with, if they start with all the lanes of one, in order.
fn leading_vector(module: &Module, lanes: &[Lane]) -> Option<Value> {
    let (source, _) = lanes.first()?.within?;
    let count = module.ty(source).lanes().map_or(0, usize::from);
    for (index, lane) in (0..).zip(lanes.get(..count)?) {
        if lane.within != Some((source, index)) {
            return None;
        }
    }
    Some(source)
}

fn is_made_of_scalars(module: &Module, vector: Value) -> bool {
    let construct = module.made_by(vector, Op::Construct);
    let parts = construct.map(|construct| construct.operands.len());
    parts == module.ty(vector).lanes().map(usize::from)
}

/// A matrix, array or struct that is put together from all the parts of another, in order, is that
/// other.
fn reassembled(module: &Module, construct: Inst) -> Option<Better> {
    let data = &module[construct];
    let first = module.made_by(*data.operands.first()?, Op::Extract)?;
    let whole = first.operands[0];
    let (_, prefix) = first.indices().split_last()?;
    let is_in_place = |(index, &part): (u32, &Value)| {
        module.made_by(part, Op::Extract).is_some_and(|from| {
            from.operands[0] == whole && from.indices().split_last() == Some((&index, prefix))
        })
    };
    let is_alike = module.types.part_at(module.ty(whole), prefix)?.0 == module.ty(data.results[0]);
    if !is_alike || !(0..).zip(&data.operands).all(is_in_place) {
        return None;
    }
    if prefix.is_empty() {
        same(whole)
    } else {
        with_indices(Op::Extract, &[whole], prefix)
    }
}

/// An `insert` into a small `construct` is that `construct` with one operand changed.
fn insert_into_construct(module: &Module, insert: Inst) -> Option<Better> {
    let data = &module[insert];
    let &[index] = data.indices() else {
        return None;
    };
    let construct = module.made_by(data.operands[0], Op::Construct)?;
    if construct.operands.len() > STEPS {
        return None;
    }
    let mut parts = construct.operands.clone();
    parts[index as usize] = data.operands[1];
    instead(Op::Construct, &parts)
}

/// An `extract_lane` or `insert_lane` whose index is a constant in range is an `extract` or an
/// `insert`.
fn constant_lane(module: &Module, inst: Inst) -> Option<Better> {
    let operands = &module[inst].operands;
    let index = module.as_index(operands[1])?;
    module.types.part(module.ty(operands[0]), index)?;
    match operands[..] {
        [vector, _, lane] => with_indices(Op::Insert, &[vector, lane], &[index]),
        _ => with_indices(Op::Extract, &operands[..1], &[index]),
    }
}
