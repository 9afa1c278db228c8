//! Hides from WGSL each constant that it would refuse or compute with, by passing it through a
//! variable.
//!
//! WGSL evaluates an expression of constants as it compiles, and refuses the shader if the result
//! is undefined or not finite, even in a branch that never runs. GLSL runs such code, and inlining
//! makes more of it.
//!
//! ```text
//! %x: float = div 1.0, 0.0    =>    %hidden = var 0.0
//!                                   %1: float = load %hidden
//!                                   %x: float = div 1.0, %1
//! ```
//!
//! It does the same with overrides as it makes a pipeline, so those count as constants here.
//!
//! This also leaves `sin` and its kin to the GPU, whose last bits a hash function depends on.

use super::globals;
use crate::rewrite::{Action, rewrite};
use crate::{Context, Pass};
use shaderscope_ir::{
    Bits, Builder, Effect, InstData, Module, Op, Scalar, SideTable, Type, TypeKind, Value, Values,
};

pub const PASS: Pass = Pass {
    name: "hide-constants",
    help: "Passes through a variable the constants that WGSL would refuse",
    run,
};

const WORD_BITS: f64 = 32.0;

fn run(module: &mut Module, _: &mut Context) -> bool {
    let mut unwritable = Unwritable::default();
    let moved = move_initializers(module, &mut unwritable);
    let rewritten = rewrite(module, |builder, inst| {
        let mut action = Action::Keep;
        for index in 0..builder.module[inst].operands.len() {
            let module = &*builder.module;
            let data = &module[inst];
            let operand = data.operands[index];
            if !is_known_early(module, operand) || data.op == Op::Bind {
                continue;
            }
            // Where all the operands are constant, hiding the last is enough.
            let is_last = index + 1 == data.operands.len();
            let hidden = if module.is_constant(operand) && unwritable.contains(module, operand) {
                from_bits(builder, operand)
            } else if is_refused(module, data, index)
                || may_be_refused(module, data, index)
                || (is_last && is_evaluated(module, data))
            {
                hide(builder, operand)
            } else {
                continue;
            };
            builder.module[inst].operands[index] = hidden;
            action = Action::Changed;
        }
        action
    });
    moved || rewritten
}

fn hide(builder: &mut Builder, constant: Value) -> Value {
    let variable = builder.temporary(builder.ty(constant), Some(constant));
    builder.module[variable].name = Some(builder.module.names.intern("hidden"));
    builder.load(variable)
}

/// Whether WGSL knows the value before the shader runs: it is a constant, or an override.
fn is_known_early(module: &Module, value: Value) -> bool {
    module.is_constant(value) || module.made_by(value, Op::Specialization).is_some()
}

/// Whether the operand is an override for some value of which WGSL would refuse the pipeline.
fn may_be_refused(module: &Module, inst: &InstData, index: usize) -> bool {
    let is_checked = match inst.op {
        Op::Div | Op::Mod | Op::Rem => {
            index == 1
                && module
                    .ty(inst.operands[1])
                    .scalar()
                    .is_some_and(Scalar::is_integer)
        }
        Op::ShiftLeft | Op::ShiftRight | Op::Ldexp | Op::Access | Op::ExtractLane | Op::Clamp => {
            index > 0
        }
        Op::BitFieldExtract | Op::BitFieldInsert | Op::Smoothstep => true,
        _ => false,
    };
    is_checked && !module.is_constant(inst.operands[index])
}

/// Whether WGSL would compute the instruction as it compiles, or as it makes the pipeline.
fn is_evaluated(module: &Module, inst: &InstData) -> bool {
    inst.op.effect() == Effect::Pure
        && inst
            .operands
            .iter()
            .all(|&operand| is_known_early(module, operand))
}

/// Whether WGSL refuses this constant operand, whatever the operands that are not constant turn out
/// to be.
fn is_refused(module: &Module, inst: &InstData, index: usize) -> bool {
    // The numbers of an operand, or none if it is not constant.
    let lanes = |index: usize| {
        let operand = inst.operands[index];
        let scalar = module.ty(operand).scalar();
        module
            .as_constant(operand)
            .unwrap_or_default()
            .iter()
            .filter_map(move |&bits| Some(scalar?.decode(bits)))
    };
    let is_integer = || {
        module
            .ty(inst.operands[index])
            .scalar()
            .is_some_and(Scalar::is_integer)
    };
    match (inst.op, index) {
        (Op::Div | Op::Mod | Op::Rem, 1) => is_integer() && lanes(1).any(|divisor| divisor == 0.0),
        (Op::ShiftLeft | Op::ShiftRight, 1) => {
            lanes(1).any(|count| !(0.0..WORD_BITS).contains(&count))
        }
        (Op::Smoothstep, 1) => lanes(0).zip(lanes(1)).any(|(low, high)| low == high),
        (Op::Ldexp, 1) => {
            let is_half = module.ty(inst.operands[0]).scalar() == Some(Scalar::Half);
            let largest = if is_half { 16.0 } else { 128.0 };
            lanes(1).any(|exponent| exponent > largest)
        }
        (Op::BitFieldExtract, 2) | (Op::BitFieldInsert, 3) => {
            let mut fields = lanes(index - 1).zip(lanes(index));
            fields.any(|(offset, count)| offset < 0.0 || count < 0.0 || offset + count > WORD_BITS)
        }
        (Op::Access, 1..) => {
            let base = globals::pointee(module, inst.operands[0]);
            let count = module
                .accessed_type(base, &inst.operands[1..index])
                .and_then(|ty| match module.types.kind(ty) {
                    TypeKind::Array { length, .. } => module.element_count(length),
                    _ => module.types.part_count(ty),
                });
            lanes(index)
                .any(|index| index < 0.0 || count.is_some_and(|count| index >= count.into()))
        }
        _ => false,
    }
}

/// Tells, and remembers, which constants hold a float that does not survive as a literal. Those are
/// NaN and the infinities, the largest float, which naga rounds up, and -0, whose sign Chromium
/// drops.
#[derive(Default)]
struct Unwritable(SideTable<Value, Option<bool>>);

impl Unwritable {
    fn contains(&mut self, module: &Module, constant: Value) -> bool {
        let components = module.as_constant(constant).unwrap_or_default();
        *self.0[constant]
            .get_or_insert_with(|| holds_unwritable(module, module.ty(constant), components))
    }
}

fn holds_unwritable(module: &Module, ty: Type, components: &[Bits]) -> bool {
    let is_unwritable = |number: f64| {
        !number.is_finite()
            || number.abs() == f32::MAX.into()
            || (number == 0.0 && number.is_sign_negative())
    };
    match ty.scalar() {
        Some(scalar) => {
            scalar.is_float()
                && components
                    .iter()
                    .any(|&bits| is_unwritable(scalar.decode(bits)))
        }
        None => parts(module, ty, components)
            .any(|(ty, components)| holds_unwritable(module, ty, components)),
    }
}

/// The type and the components of each part of a constant.
fn parts<'a>(
    module: &'a Module,
    ty: Type,
    mut rest: &'a [Bits],
) -> impl Iterator<Item = (Type, &'a [Bits])> {
    (0..module.types.part_count(ty).unwrap_or(0)).map_while(move |index| {
        let part = module.types.part(ty, index)?;
        Some((part, rest.split_off(..module.types.components(part))?))
    })
}

/// Builds a constant at run time, making each unwritable float from its bits.
fn from_bits(builder: &mut Builder, constant: Value) -> Value {
    let ty = builder.ty(constant);
    let components = builder.module.as_constant(constant).unwrap_or_default();
    let components = components.to_vec();
    if !holds_unwritable(builder.module, ty, &components) {
        return constant;
    }
    if ty.lanes().is_some() && ty.scalar() == Some(Scalar::Half) {
        let widen = |&bits: &Bits| Scalar::Float.encode(Scalar::Half.decode(bits));
        let wide: Vec<Bits> = components.iter().map(widen).collect();
        let wide = builder
            .module
            .constant(ty.with_scalar(Scalar::Float), &wide);
        let wide = from_bits(builder, wide);
        return builder.convert(wide, Scalar::Half);
    }
    if ty.lanes().is_some() {
        let bits = builder
            .module
            .constant(ty.with_scalar(Scalar::Uint), &components);
        let bits = hide(builder, bits);
        return builder.bitcast(bits, ty);
    }
    let parts: Vec<_> = parts(builder.module, ty, &components)
        .map(|(ty, part)| (ty, part.to_vec()))
        .collect();
    let mut remade = Values::new();
    for (part_type, components) in parts {
        let part = builder.module.constant(part_type, &components);
        remade.push(from_bits(builder, part));
    }
    builder.construct(ty, &remade)
}

/// A global whose initializer is unwritable gets its value from a store at the start of each entry
/// point instead.
fn move_initializers(module: &mut Module, unwritable: &mut Unwritable) -> bool {
    let mut changed = false;
    for inst in module[module.globals].insts.clone() {
        if let (Op::Var, &[initializer]) = (module[inst].op, &module[inst].operands[..])
            && unwritable.contains(module, initializer)
        {
            let variable = module[inst].results[0];
            module[inst].operands.clear();
            for entry in module.entry_points.clone() {
                globals::at_start(module, entry.function, |builder| {
                    builder.store(variable, initializer)
                });
            }
            changed = true;
        }
    }
    changed
}
