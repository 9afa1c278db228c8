//! Gives each stage only the inputs and outputs that WGSL has: scalars and vectors, and four lanes
//! for a colour.
//!
//! A *varying* is an input or an output of a stage. One of any other type becomes a private
//! variable, which the entry point copies to or from one new varying for each location:
//!
//! ```text
//! layout(location = 2) in mat2 spin;    =>    layout(location = 2) in vec2 spin_0;
//!                                             layout(location = 3) in vec2 spin_1;
//!                                             mat2 spin;
//!                                             // main() sets spin[0] = spin_0, spin[1] = spin_1
//! ```
//!
//! WebGPU's points are one pixel wide, so `gl_PointSize` goes nowhere, and `gl_PointCoord` is the
//! pixel's centre. `gl_BaseVertex`, `gl_BaseInstance` and `gl_DrawID` are zero. Varyings that share
//! a location by `component` become the lanes of one vector.

use super::globals;
use crate::{Context, Pass};
use rustc_hash::{FxHashMap, FxHashSet};
use shaderscope_ir::spirv::{BuiltIn, Decoration as Kind, ExecutionModel, StorageClass};
use shaderscope_ir::{
    Builder, Decoration, Decorations, EntryPoint, Module, Op, Scalar, Type, TypeKind, Value,
    Values, leave_to_full_module,
};

pub const PASS: Pass = Pass {
    name: "split-varyings",
    help: "Splits inputs and outputs into scalars and vectors, and drops the point size",
    run,
};

/// More than any GPU has. A varying that needs more is left for the translation to refuse.
const MOST_COMPONENTS: usize = 1024;

fn run(module: &mut Module, _: &mut Context) -> bool {
    // These need the input itself, and `check-features` is about to refuse them.
    let interpolations = [
        Op::InterpolateAtCentroid,
        Op::InterpolateAtSample,
        Op::InterpolateAtOffset,
    ];
    if module
        .walk_functions()
        .any(|inst| interpolations.contains(&module[inst].op))
    {
        return false;
    }
    let mut split_types = Vec::new();
    let mut packed = packed_locations(module);
    for global in module.global_variables().collect::<Vec<_>>() {
        let Some(class @ (StorageClass::Input | StorageClass::Output)) =
            module.storage_class(global)
        else {
            continue;
        };
        let is_owner = |entry: &EntryPoint| {
            module.entry_points.len() == 1 || entry.interface.contains(&global)
        };
        let owners: Vec<usize> = (0..module.entry_points.len())
            .filter(|&at| is_owner(&module.entry_points[at]))
            .collect();
        let is_colour = class == StorageClass::Output
            && owners
                .iter()
                .any(|&at| module.entry_points[at].stage == ExecutionModel::Fragment);
        let location = module.decorations(global).number(Kind::Location);
        if needs_splitting(module, global, is_colour)
            || location.is_some_and(|at| packed.contains_key(&(class, at)))
        {
            leave_to_full_module();
            split(module, global, class, is_colour, &owners, &mut packed);
            split_types.push(globals::pointee(module, global));
        }
    }
    let made_flat = make_integers_flat(module);
    for &ty in &split_types {
        undecorate(module, ty);
    }
    made_flat || !split_types.is_empty()
}

/// The locations at which some varying has a `Component`. For each, the vectors that have been made
/// for it so far, each with the index of the entry point that owns it.
type Packed = FxHashMap<(StorageClass, u32), Vec<(Option<usize>, Value)>>;

fn packed_locations(module: &Module) -> Packed {
    let mut packed = Packed::default();
    for class in [StorageClass::Input, StorageClass::Output] {
        for part in globals::of_class(module, class).flat_map(|global| parts_of(module, global)) {
            if part.decorations.has(Kind::Component)
                && let Some(location) = part.decorations.number(Kind::Location)
            {
                packed.insert((class, location), Vec::new());
            }
        }
    }
    packed
}

/// The value of an input that WebGPU lacks, and that is always the same there.
fn fixed_value(built_in: BuiltIn) -> Option<f64> {
    match built_in {
        BuiltIn::PointCoord => Some(0.5),
        BuiltIn::BaseVertex | BuiltIn::BaseInstance | BuiltIn::DrawIndex => Some(0.0),
        _ => None,
    }
}

/// GLSL asks for `flat` only where an integer is read. WGSL asks for it where it is written too.
fn make_integers_flat(module: &mut Module) -> bool {
    let is_from_vertex = |output: &Value| {
        let owns =
            |entry: &EntryPoint| module.entry_points.len() == 1 || entry.interface.contains(output);
        module
            .entry_points
            .iter()
            .any(|entry| entry.stage == ExecutionModel::Vertex && owns(entry))
    };
    let lacks_flat = |&output: &Value| {
        let decorations = module.decorations(output);
        let is_integer = globals::pointee(module, output)
            .scalar()
            .is_some_and(Scalar::is_integer);
        is_integer && decorations.has(Kind::Location) && !decorations.has(Kind::Flat)
    };
    let outputs: Vec<_> = globals::of_class(module, StorageClass::Output)
        .filter(lacks_flat)
        .filter(is_from_vertex)
        .collect();
    for &output in &outputs {
        module.decorate(output, Decoration::flag(Kind::Flat));
    }
    !outputs.is_empty()
}

/// Takes the locations and built-ins off a struct whose variable has become private.
fn undecorate(module: &mut Module, ty: Type) {
    match module.types.kind(ty) {
        TypeKind::Array { element, .. } => undecorate(module, element),
        TypeKind::Struct(id) => {
            let mut definition = module.types[id].clone();
            definition.decorations.clear();
            for member in &mut definition.members {
                member.decorations.clear();
            }
            module.types.define_struct(id, definition);
        }
        _ => {}
    }
}

fn needs_splitting(module: &Module, global: Value, is_colour: bool) -> bool {
    let ty = globals::pointee(module, global);
    match module.decorations(global).built_in() {
        Some(built_in) => {
            matches!(built_in, BuiltIn::PointSize | BuiltIn::SampleMask)
                || fixed_value(built_in).is_some()
        }
        None if module.types.components(ty) > MOST_COMPONENTS => false,
        None => ty.lanes().is_none_or(|lanes| is_colour && lanes < 4),
    }
}

/// A part of the old variable that gets a varying of its own.
#[derive(Clone)]
struct Part {
    path: Vec<u32>,
    ty: Type,
    name: String,
    decorations: Vec<Decoration>,
    /// Whether it has only some lanes of its varying.
    is_packed: bool,
}

impl Part {
    /// The lanes of a packed varying that are this part's.
    fn lanes(&self) -> Vec<u32> {
        let first = self.decorations.number(Kind::Component).unwrap_or(0);
        (0..u32::from(self.ty.lanes().unwrap_or(1)))
            .map(|lane| first.saturating_add(lane).min(3))
            .collect()
    }
}

fn parts_of(module: &Module, global: Value) -> Vec<Part> {
    let ty = globals::pointee(module, global);
    let mut parts = Vec::new();
    if module.types.components(ty) <= MOST_COMPONENTS {
        let whole = Part {
            path: Vec::new(),
            ty,
            name: module.name(global).unwrap_or_default().into(),
            decorations: module.decorations(global).to_vec(),
            is_packed: false,
        };
        collect(module, whole, &mut 0, &mut parts);
    }
    parts
}

/// Makes `global` private, and gives its parts their own varyings. `owners` are the indices of the
/// entry points that have it.
fn split(
    module: &mut Module,
    global: Value,
    class: StorageClass,
    is_colour: bool,
    owners: &[usize],
    packed: &mut Packed,
) {
    let mut parts = parts_of(module, global);
    let used = used_parts(module, global);
    let is_used = |part: &Part| used.contains(&None) || used.contains(&part.path.first().copied());
    // An unused part is dropped, unless the next stage may expect it.
    parts.retain(|part| match part.decorations.built_in() {
        Some(BuiltIn::PointSize) => false,
        Some(BuiltIn::Position) => true,
        None if class == StorageClass::Output && !is_colour => true,
        _ => part.path.is_empty() || is_used(part),
    });
    globals::make_private(module, &[global]);

    for mut part in parts {
        let location = part.decorations.number(Kind::Location);
        let is_fixed = part.decorations.built_in().and_then(fixed_value).is_some();
        let varying = if is_fixed && part.ty.lanes().is_some() {
            None
        } else if let Some(vectors) =
            location.and_then(|location| packed.get_mut(&(class, location)))
        {
            let owner = owners.first().copied();
            if vectors.iter().all(|&(known, _)| known != owner) {
                vectors.push((owner, add_packed_vector(module, class, &part)));
            }
            part.is_packed = true;
            vectors
                .iter()
                .find(|&&(known, _)| known == owner)
                .map(|&(_, vector)| vector)
        } else {
            let ty = match (part.decorations.built_in(), part.ty.scalar()) {
                (Some(BuiltIn::SampleMask), _) if part.ty == Type::INT => Type::UINT,
                (None, Some(scalar)) if is_colour => Type::vector(scalar, 4),
                _ => part.ty,
            };
            let decorations = part.decorations.clone();
            Some(globals::add(module, class, ty, &part.name, decorations))
        };
        if let Some(declaration) = varying.and_then(|varying| module.producer(varying)) {
            module[declaration].location = globals::declared_at(module, global).into();
        }
        for &owner in owners {
            let interface = &mut module.entry_points[owner].interface;
            if let Some(varying) = varying
                && !interface.contains(&varying)
            {
                interface.push(varying);
            }
            let function = module.entry_points[owner].function;
            match varying {
                Some(varying) if class == StorageClass::Output => {
                    globals::before_returns(module, function, |builder| {
                        copy_out(builder, global, &part, varying)
                    });
                }
                _ => globals::at_start(module, function, |builder| {
                    copy_in(builder, global, &part, varying)
                }),
            }
        }
    }
}

/// The varying for a location that several parts share. It has four lanes and is named after the
/// location, so that both stages agree on it whichever parts they use.
fn add_packed_vector(module: &mut Module, class: StorageClass, part: &Part) -> Value {
    let mut decorations = part.decorations.clone();
    decorations.retain(|decoration| decoration.kind != Kind::Component);
    let name = format!(
        "location{}",
        decorations.number(Kind::Location).unwrap_or(0)
    );
    let ty = Type::vector(part.ty.scalar().unwrap_or(Scalar::Float), 4);
    globals::add(module, class, ty, &name, decorations)
}

/// Lists the parts of `whole`, which take up the locations from `location` on unless they name
/// their own.
fn collect(module: &Module, mut whole: Part, location: &mut u32, parts: &mut Vec<Part>) {
    if let Some(own) = whole.decorations.number(Kind::Location) {
        *location = own;
    }
    whole
        .decorations
        .retain(|decoration| decoration.kind != Kind::Location);
    let built_in = whole.decorations.built_in();
    if whole.ty.lanes().is_some()
        || built_in.is_some_and(|built_in| built_in != BuiltIn::SampleMask)
    {
        if built_in.is_none() {
            whole
                .decorations
                .push(Decoration::number(Kind::Location, *location));
            *location = location.saturating_add(1);
        }
        parts.push(whole);
        return;
    }
    for index in 0..module.types.part_count(whole.ty).unwrap_or(0) {
        let mut part = Part {
            ty: module.types.part(whole.ty, index).unwrap_or(Type::VOID),
            ..whole.clone()
        };
        part.path.push(index);
        let member = module
            .types
            .as_struct(whole.ty)
            .map(|definition| &definition.members[index as usize]);
        if let Some(member) = member {
            part.decorations.extend_from_slice(&member.decorations);
        }
        part.name = match member.and_then(|member| member.name) {
            Some(name) if whole.name.is_empty() || part.decorations.has(Kind::BuiltIn) => {
                module.names[name].into()
            }
            Some(name) => format!("{}.{}", whole.name, &module.names[name]),
            None => format!("{}_{index}", whole.name),
        };
        collect(module, part, location, parts);
    }
}

/// The first index of each use of `global`; `None` for a use that may touch any part.
fn used_parts(module: &Module, global: Value) -> FxHashSet<Option<u32>> {
    let mut used = FxHashSet::default();
    for inst in module.walk_functions() {
        let data = &module[inst];
        if data.operands.contains(&global) {
            used.insert(match (data.op, data.operands.get(1)) {
                (Op::Access, Some(&index)) => module.as_index(index),
                _ => None,
            });
        }
    }
    used
}

fn pointer_to(builder: &mut Builder, global: Value, part: &Part) -> Value {
    let path: Values = part
        .path
        .iter()
        .map(|&index| builder.module.uint(index))
        .collect();
    if path.is_empty() {
        global
    } else {
        builder.access(global, &path)
    }
}

/// Sets a part of the private variable from its varying, or to its fixed value if it has none.
fn copy_in(builder: &mut Builder, global: Value, part: &Part, varying: Option<Value>) {
    let value = match varying {
        Some(varying) if part.is_packed => {
            let whole = builder.load(varying);
            builder.swizzle(whole, &part.lanes())
        }
        Some(varying) => builder.load(varying),
        None => {
            let fixed = part.decorations.built_in().and_then(fixed_value);
            builder.module.number(part.ty, fixed.unwrap_or(0.0))
        }
    };
    let pointer = pointer_to(builder, global, part);
    let value = builder.bitcast(value, part.ty);
    builder.store(pointer, value);
}

fn copy_out(builder: &mut Builder, global: Value, part: &Part, varying: Value) {
    let pointer = pointer_to(builder, global, part);
    let value = builder.load(pointer);
    let ty = globals::pointee(builder.module, varying);
    if part.is_packed {
        for (own_lane, lane) in (0..).zip(part.lanes()) {
            let number = if part.ty.is_vector() {
                builder.extract(value, &[own_lane])
            } else {
                value
            };
            let lane = builder.module.uint(lane);
            let place = builder.access(varying, &[lane]);
            let number = builder.bitcast(number, globals::pointee(builder.module, place));
            builder.store(place, number);
        }
        return;
    }
    let value = match (part.ty.shape(), ty.lanes()) {
        (Some(shape), Some(4)) if shape.rows < 4 => {
            // A colour's missing lanes are 0, and its missing alpha is 1.
            let mut lanes = Values::from([value]);
            for lane in shape.rows..4 {
                let number = if lane == 3 { 1.0 } else { 0.0 };
                lanes.push(builder.module.number(shape.scalar.into(), number));
            }
            builder.construct(ty, &lanes)
        }
        _ => builder.bitcast(value, ty),
    };
    builder.store(varying, value);
}
