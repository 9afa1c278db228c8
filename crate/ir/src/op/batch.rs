//! How evaluators see their operands: many invocations side by side, as a structure of arrays, so
//! that the interpreter's inner loops are tight. The constant folder's batch is one invocation
//! wide.

use crate::{Bits, Scalar, Shape, Type, Types};

/// Fills the result's components, laid out as an [`Input`]'s are. It never panics on operands of
/// the right types: what the languages leave undefined gives some value.
pub type Evaluator = fn(&Batch, &mut [Bits]);

/// One instruction's operands, for several invocations at once.
pub struct Batch<'a> {
    pub types: &'a Types,
    /// How many invocations.
    pub width: usize,
    pub inputs: &'a [Input<'a>],
    /// The instruction's [`Detail::Indices`](crate::Detail::Indices).
    pub indices: &'a [u32],
    pub result: Type,
}

/// One operand, for every invocation of a batch.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub ty: Type,
    /// Component `c` of invocation `i` is at `c * width + i`.
    pub components: &'a [Bits],
}

impl Batch<'_> {
    pub(super) fn shape(&self, operand: usize) -> Shape {
        self.inputs[operand].ty.shape().unwrap_or(Shape {
            scalar: Scalar::Bool,
            rows: 1,
            columns: 1,
        })
    }

    /// Every component of an operand, for every invocation.
    pub(super) fn all<T: Component>(&self, operand: usize) -> impl Iterator<Item = T> {
        self.inputs[operand]
            .components
            .iter()
            .map(|&bits| T::unpack(bits))
    }

    /// One component of an operand, for every invocation.
    pub(super) fn component(&self, operand: usize, component: usize) -> &[Bits] {
        &self.inputs[operand].components[component * self.width..][..self.width]
    }

    /// The first `N` components of one invocation's operand, padded with zeros.
    pub(super) fn gather<T: Component, const N: usize>(
        &self,
        operand: usize,
        invocation: usize,
    ) -> [T; N] {
        let components = self.inputs[operand].components;
        std::array::from_fn(|index| {
            let bits = components.get(index * self.width + invocation);
            T::unpack(bits.copied().unwrap_or(0))
        })
    }

    /// Fills `out` with what `compute` gives for each invocation. Components beyond those of the
    /// result are dropped.
    pub(super) fn scatter<T: Component, const N: usize>(
        &self,
        out: &mut [Bits],
        compute: impl Fn(usize) -> [T; N],
    ) {
        for invocation in 0..self.width {
            let slots = out[invocation..].iter_mut().step_by(self.width);
            for (slot, component) in slots.zip(compute(invocation)) {
                *slot = component.pack();
            }
        }
    }
}

/// A Rust type that stands for one [`Scalar`].
pub(super) trait Component: Copy {
    fn unpack(bits: Bits) -> Self;
    fn pack(self) -> Bits;
}

macro_rules! components {
    ($($rust:ty: |$bits:ident| $unpack:expr, |$value:ident| $pack:expr;)*) => {$(
        impl Component for $rust {
            #[inline]
            fn unpack($bits: Bits) -> Self {
                $unpack
            }

            #[inline]
            fn pack(self) -> Bits {
                let $value = self;
                $pack
            }
        }
    )*};
}

components! {
    bool: |bits| bits != 0, |value| value.into();
    i32: |bits| bits as i32, |value| (value as u32).into();
    u32: |bits| bits as u32, |value| value.into();
    f32: |bits| f32::from_bits(bits as u32), |value| value.to_bits().into();
    i64: |bits| bits as i64, |value| value as Bits;
    u64: |bits| bits, |value| value;
    f64: |bits| f64::from_bits(bits), |value| value.to_bits();
}

/// Applies `compute` to each component. `binary` and `ternary` do so for two and three operands.
pub(super) fn unary<T: Component, R: Component>(
    batch: &Batch,
    out: &mut [Bits],
    compute: impl Fn(T) -> R,
) {
    for (slot, x) in out.iter_mut().zip(batch.all(0)) {
        *slot = compute(x).pack();
    }
}

pub(super) fn binary<T: Component, R: Component>(
    batch: &Batch,
    out: &mut [Bits],
    compute: impl Fn(T, T) -> R,
) {
    for (slot, (x, y)) in out.iter_mut().zip(batch.all(0).zip(batch.all(1))) {
        *slot = compute(x, y).pack();
    }
}

pub(super) fn ternary<T: Component, R: Component>(
    batch: &Batch,
    out: &mut [Bits],
    compute: impl Fn(T, T, T) -> R,
) {
    let operands = batch.all(0).zip(batch.all(1)).zip(batch.all(2));
    for (slot, ((x, y), z)) in out.iter_mut().zip(operands) {
        *slot = compute(x, y, z).pack();
    }
}

/// As [`binary`], where the second operand is a count of any integer type.
pub(super) fn counted<T: Component, R: Component>(
    batch: &Batch,
    out: &mut [Bits],
    compute: impl Fn(T, i32) -> R,
) {
    for (slot, (x, count)) in out.iter_mut().zip(batch.all(0).zip(batch.all(1))) {
        *slot = compute(x, count).pack();
    }
}

/// Makes an evaluator from one closure for each group of scalar kinds:
///
/// ```text
/// each!(binary, float: |x, y| x + y, integer: T::wrapping_add)
/// ```
///
/// The first operand's kind chooses the closure. A closure is compiled once for each Rust type of
/// its group, such as `f32` and `f64` for `float`, and knows that type as `T`.
macro_rules! each {
    ($apply:ident, $($group:ident: $compute:expr),+) => {
        |batch, out| { $( each!(@$group $apply batch out $compute); )+ }
    };
    (@bool $($rest:tt)*) => { each!(@as Bool bool, $($rest)*) };
    (@float32 $($rest:tt)*) => { each!(@as Float f32, $($rest)*) };
    (@float $($rest:tt)*) => { each!(@float32 $($rest)*); each!(@as Double f64, $($rest)*) };
    (@signed $($rest:tt)*) => { each!(@as Int i32, $($rest)*); each!(@as Int64 i64, $($rest)*) };
    (@unsigned $($rest:tt)*) => { each!(@as Uint u32, $($rest)*); each!(@as Uint64 u64, $($rest)*) };
    (@integer $($rest:tt)*) => { each!(@signed $($rest)*); each!(@unsigned $($rest)*) };
    (@number $($rest:tt)*) => { each!(@float $($rest)*); each!(@integer $($rest)*) };
    (@as $scalar:ident $rust:ty, $apply:ident $batch:ident $out:ident $compute:expr) => {
        if $batch.shape(0).scalar == $crate::Scalar::$scalar {
            type T = $rust;
            $apply::<T, _>($batch, $out, $compute);
        }
    };
}
pub(super) use each;
