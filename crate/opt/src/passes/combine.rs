//! Combines instructions that only move components about: `construct`, `extract`, `insert` and `swizzle`.
//!
//! ```text
//! %x: float = extract %v, 0
//! %z: float = extract %v, 2           =>    %w: vec2 = swizzle %v, zx
//! %w: vec2 = construct %z, %x
//! ```
//!
//! For a vector, it traces each lane back to where it was computed, and then looks for one instruction that fetches
//! all the lanes from there. The steps in between are left for the dead code pass.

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

/// How far back to trace. Earlier instructions are already combined, so a few steps find nearly everything.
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
    let data = &module[inst];
    let is_new = |op, operands: &Values, detail: &Detail| {
        (op, operands, detail) != (data.op, &data.operands, &data.detail)
    };
    Some(better)
        .filter(|better| !matches!(better, Better::Instead(op, operands, detail) if !is_new(*op, operands, detail)))
}

fn with_indices(op: Op, operands: &[Value], indices: &[u32]) -> Option<Better> {
    Some(Better::Instead(
        op,
        operands.into(),
        Detail::Indices(indices.into()),
    ))
}

/// One step back from the part of `whole` at `path`: the same part, as a part of an earlier value.
fn step_back(module: &Module, whole: Value, path: &mut Indices) -> Option<Value> {
    let data = &module[module.producer(whole)?];
    let &first = path.first()?;
    match data.op {
        Op::Construct | Op::Swizzle if module.ty(whole).is_vector() => {
            let mut lane = data.indices().get(first as usize).copied().unwrap_or(first);
            data.operands.iter().copied().find(|&part| {
                let lanes = u32::from(module.ty(part).lanes().unwrap_or(1));
                *path = if lanes == 1 {
                    Indices::new()
                } else {
                    [lane].into_iter().collect()
                };
                lane.checked_sub(lanes).map(|later| lane = later).is_none()
            })
        }
        Op::Construct => Some(data.operands[path.remove(0) as usize]),
        Op::Insert if path.starts_with(data.indices()) => {
            path.drain(..data.indices().len());
            Some(data.operands[1])
        }
        Op::Insert if !data.indices().starts_with(path) => Some(data.operands[0]),
        _ => None,
    }
}

fn extract(module: &mut Module, mut whole: Value, mut path: Indices) -> Option<Better> {
    for _ in 0..INSERTS {
        if let Some(outer) = module
            .made_by(whole, Op::Extract)
            .filter(|_| !path.is_empty())
        {
            path.insert_from_slice(0, outer.indices());
            whole = outer.operands[0];
        }
        let Some(earlier) = step_back(module, whole, &mut path) else {
            break;
        };
        whole = earlier;
    }
    match module.types.part_at(module.ty(whole), &path)? {
        _ if path.is_empty() => same(whole),
        (part, _) if module.is_undefined(whole) => same(module.undefined(part)),
        _ => with_indices(Op::Extract, &[whole], &path),
    }
}

/// The forms in which one lane is to be had.
#[derive(Clone, Copy, Default)]
struct Lane {
    constant: Option<Bits>,
    scalar: Option<Value>,
    /// A lane of a vector.
    within: Option<(Value, u32)>,
}

/// Follows a lane back for so many steps.
fn trace(module: &Module, vector: Value, index: u32, steps: usize) -> Lane {
    let mut lane = Lane::default();
    let (mut value, mut path): (Value, Indices) = (vector, [index].into_iter().collect());
    for _ in 0..steps {
        let Some(earlier) = step_back(module, value, &mut path) else {
            break;
        };
        value = earlier;
        if path.is_empty() {
            lane.scalar = Some(value);
            if let Some(from) = module
                .made_by(value, Op::Extract)
                .filter(|from| module.ty(from.operands[0]).is_vector())
            {
                (value, path) = (from.operands[0], from.indices().into());
            }
        }
        if let [index] = path[..] {
            lane.within = Some((value, index));
        }
    }
    let component = path.first().map_or(0, |&index| index as usize);
    lane.constant = module
        .as_constant(value)
        .map(|components| components[component]);
    lane.constant = lane.constant.or(module.is_undefined(value).then_some(0));
    lane
}

fn vector(module: &mut Module, vector: Value) -> Option<Better> {
    let shape = module.ty(vector).shape()?;
    [STEPS, 1].into_iter().find_map(|steps| {
        let lanes: SmallVec<[Lane; 4]> = (0..shape.rows.into())
            .map(|index| trace(module, vector, index, steps))
            .collect();
        let constants: Option<SmallVec<[Bits; 4]>> =
            lanes.iter().map(|lane| lane.constant).collect();
        if let Some(constants) = constants {
            return same(module.constant(shape.into(), &constants));
        }
        as_swizzle(module, &lanes, shape.scalar)
            .or_else(|| as_construct(module, &lanes, shape.scalar))
    })
}

/// Lanes from one or two vectors, where all the constant lanes count as one.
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
    let is_whole = |indices: &[u32], start: u32| {
        indices.len() == first_lanes as usize && (start..).zip(indices).all(|(x, &y)| x == y)
    };
    if is_whole(&indices, 0) {
        return same(sources[0]);
    }
    if has_constants {
        // `vec4(colour, 1.0)` reads better as it was written.
        if is_whole(&indices[..indices.len().min(first_lanes as usize)], 0)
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

/// Scalars that are there already, and whole vectors.
fn as_construct(module: &mut Module, mut lanes: &[Lane], scalar: Scalar) -> Option<Better> {
    let mut parts = Values::new();
    while let Some(lane) = lanes.first() {
        let whole = lane.within.map(|(source, _)| source).filter(|&source| {
            let count = module.ty(source).lanes().map_or(0, usize::from);
            lanes.len() >= count
                && (0..)
                    .zip(&lanes[..count])
                    .all(|(index, lane)| lane.within == Some((source, index)))
        });
        let constant = lane
            .constant
            .map(|bits| module.constant(scalar.into(), &[bits]));
        // A vector that was only put together from scalars need not be made for this.
        let is_of_scalars = |&whole: &Value| {
            let parts = module
                .made_by(whole, Op::Construct)
                .map(|construct| construct.operands.len());
            lane.scalar.is_some() && parts == module.ty(whole).lanes().map(usize::from)
        };
        let part = constant
            .or(whole.filter(|whole| !is_of_scalars(whole)))
            .or(lane.scalar)?;
        parts.push(part);
        lanes = &lanes[module.ty(part).lanes()?.into()..];
    }
    if let [only] = parts[..] {
        same(only)
    } else {
        instead(Op::Construct, &parts)
    }
}

/// A matrix, array or struct that is put together from all the parts of one like it.
fn reassembled(module: &Module, construct: Inst) -> Option<Better> {
    let data = &module[construct];
    let first = module.made_by(*data.operands.first()?, Op::Extract)?;
    let (whole, (_, prefix)) = (first.operands[0], first.indices().split_last()?);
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

fn insert_into_construct(module: &Module, insert: Inst) -> Option<Better> {
    let data = &module[insert];
    let &[index] = data.indices() else {
        return None;
    };
    let construct = module
        .made_by(data.operands[0], Op::Construct)
        .filter(|construct| construct.operands.len() <= STEPS)?;
    let mut parts = construct.operands.clone();
    parts[index as usize] = data.operands[1];
    instead(Op::Construct, &parts)
}

fn constant_lane(module: &Module, inst: Inst) -> Option<Better> {
    let operands = &module[inst].operands;
    let index = module
        .as_index(operands[1])
        .filter(|&index| module.types.part(module.ty(operands[0]), index).is_some())?;
    match operands[..] {
        [vector, _, lane] => with_indices(Op::Insert, &[vector, lane], &[index]),
        _ => with_indices(Op::Extract, &operands[..1], &[index]),
    }
}
