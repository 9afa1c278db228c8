//! Evaluators for vectors and matrices. Sums run from the first lane to the last, rounding at each
//! step.

use super::batch::{Batch, Component};
use crate::Bits;
use std::array::from_fn;
use std::ops::{Add, Div, Mul, Neg, Sub};

/// `f32` or `f64`.
pub trait Real:
    Component
    + From<f32>
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    fn sqrt(self) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
}

macro_rules! real {
    ($($rust:ty),*) => {$(
        // Written out, because the standard library lets either zero win when they differ in sign.
        impl Real for $rust {
            fn sqrt(self) -> Self {
                self.sqrt()
            }

            fn min(self, other: Self) -> Self {
                if other < self || self.is_nan() { other } else { self }
            }

            fn max(self, other: Self) -> Self {
                if other > self || self.is_nan() { other } else { self }
            }
        }
    )*};
}
real!(f32, f64);

/// The evaluator that runs a generic function at the precision of the first operand.
macro_rules! at_precision {
    ($function:ident) => {
        |batch, out| match batch.shape(0).scalar {
            $crate::Scalar::Double => $crate::op::geometry::$function::<f64>(batch, out),
            _ => $crate::op::geometry::$function::<f32>(batch, out),
        }
    };
}
pub(super) use at_precision;

fn sum_of_products<T: Real>(count: usize, factors: impl Fn(usize) -> (T, T)) -> T {
    let product = |index| {
        let (x, y) = factors(index);
        x * y
    };
    (1..count).fold(product(0), |sum, index| sum + product(index))
}

fn dot_of<T: Real>(batch: &Batch, x: [T; 4], y: [T; 4]) -> T {
    sum_of_products(batch.shape(0).components(), |lane| (x[lane], y[lane]))
}

pub fn scale<T: Real>(batch: &Batch, out: &mut [Bits]) {
    for (component, slots) in out.chunks_mut(batch.width).enumerate() {
        let operands = batch
            .component(0, component)
            .iter()
            .zip(batch.component(1, 0));
        for (slot, (&x, &factor)) in slots.iter_mut().zip(operands) {
            *slot = (T::unpack(x) * T::unpack(factor)).pack();
        }
    }
}

/// Fills `slots` with a sum of `count` products, for each invocation. For each term, `components`
/// says which component of operand 0 to multiply by which component of operand `second`.
fn accumulate<T: Real>(
    batch: &Batch,
    slots: &mut [Bits],
    second: usize,
    count: usize,
    components: impl Fn(usize) -> (usize, usize),
) {
    for term in 0..count {
        let (left, right) = components(term);
        let factors = batch
            .component(0, left)
            .iter()
            .zip(batch.component(second, right));
        for (slot, (&x, &y)) in slots.iter_mut().zip(factors) {
            let product = T::unpack(x) * T::unpack(y);
            let sum = if term == 0 {
                product
            } else {
                T::unpack(*slot) + product
            };
            *slot = sum.pack();
        }
    }
}

pub fn dot<T: Real>(batch: &Batch, out: &mut [Bits]) {
    let lanes = batch.shape(0).components();
    accumulate::<T>(batch, out, 1, lanes, |lane| (lane, lane));
}

pub fn length<T: Real>(batch: &Batch, out: &mut [Bits]) {
    let lanes = batch.shape(0).components();
    accumulate::<T>(batch, out, 0, lanes, |lane| (lane, lane));
    for slot in out {
        *slot = T::unpack(*slot).sqrt().pack();
    }
}

pub fn distance<T: Real>(batch: &Batch, out: &mut [Bits]) {
    batch.scatter(out, |invocation| {
        let x = batch.gather::<T, 4>(0, invocation);
        let y = batch.gather::<T, 4>(1, invocation);
        let difference = from_fn(|lane| x[lane] - y[lane]);
        [dot_of(batch, difference, difference).sqrt()]
    });
}

pub fn normalize<T: Real>(batch: &Batch, out: &mut [Bits]) {
    // To save an allocation, the lengths are kept in the first lane's slots, and that lane is
    // divided last.
    let (lengths, rest) = out.split_at_mut(batch.width);
    length::<T>(batch, lengths);
    for (lane, slots) in rest.chunks_mut(batch.width).enumerate() {
        let operands = batch.component(0, lane + 1).iter().zip(&*lengths);
        for (slot, (&x, &length)) in slots.iter_mut().zip(operands) {
            *slot = (T::unpack(x) / T::unpack(length)).pack();
        }
    }
    for (slot, &x) in lengths.iter_mut().zip(batch.component(0, 0)) {
        *slot = (T::unpack(x) / T::unpack(*slot)).pack();
    }
}

pub fn cross<T: Real>(batch: &Batch, out: &mut [Bits]) {
    batch.scatter::<T, 3>(out, |invocation| {
        let x = batch.gather::<T, 3>(0, invocation);
        let y = batch.gather::<T, 3>(1, invocation);
        from_fn(|lane| {
            x[(lane + 1) % 3] * y[(lane + 2) % 3] - y[(lane + 1) % 3] * x[(lane + 2) % 3]
        })
    });
}

pub fn face_forward<T: Real>(batch: &Batch, out: &mut [Bits]) {
    batch.scatter(out, |invocation| {
        let normal = batch.gather::<T, 4>(0, invocation);
        let incident = batch.gather::<T, 4>(1, invocation);
        let reference = batch.gather::<T, 4>(2, invocation);
        if dot_of(batch, reference, incident) < T::from(0.0) {
            normal
        } else {
            normal.map(Neg::neg)
        }
    });
}

pub fn reflect<T: Real>(batch: &Batch, out: &mut [Bits]) {
    batch.scatter::<T, 4>(out, |invocation| {
        let incident = batch.gather::<T, 4>(0, invocation);
        let normal = batch.gather::<T, 4>(1, invocation);
        let twice_cosine = T::from(2.0) * dot_of(batch, normal, incident);
        from_fn(|lane| incident[lane] - twice_cosine * normal[lane])
    });
}

pub fn refract<T: Real>(batch: &Batch, out: &mut [Bits]) {
    let zero = T::from(0.0);
    let one = T::from(1.0);
    batch.scatter::<T, 4>(out, |invocation| {
        let incident = batch.gather::<T, 4>(0, invocation);
        let normal = batch.gather::<T, 4>(1, invocation);
        let [ratio] = batch.gather::<T, 1>(2, invocation);
        let cosine = dot_of(batch, normal, incident);
        let k = one - ratio * ratio * (one - cosine * cosine);
        from_fn(|lane| {
            if k < zero {
                zero
            } else {
                ratio * incident[lane] - (ratio * cosine + k.sqrt()) * normal[lane]
            }
        })
    });
}

/// A vector on the left counts as one row, and on the right as one column.
pub fn matrix_product<T: Real>(batch: &Batch, out: &mut [Bits]) {
    let terms = usize::from(batch.shape(1).rows);
    let rows = batch.shape(0).components() / terms;
    for (component, slots) in out.chunks_mut(batch.width).enumerate() {
        let column = component / rows;
        let row = component % rows;
        accumulate::<T>(batch, slots, 1, terms, |term| {
            (term * rows + row, column * terms + term)
        });
    }
}

pub fn outer_product<T: Real>(batch: &Batch, out: &mut [Bits]) {
    let rows = batch.shape(0).components();
    for (component, slots) in out.chunks_mut(batch.width).enumerate() {
        accumulate::<T>(batch, slots, 1, 1, |_| (component % rows, component / rows));
    }
}

pub fn transpose(batch: &Batch, out: &mut [Bits]) {
    let rows = usize::from(batch.shape(0).rows);
    let columns = usize::from(batch.shape(0).columns);
    for (component, slots) in out.chunks_mut(batch.width).enumerate() {
        slots.copy_from_slice(batch.component(0, component % columns * rows + component / columns));
    }
}

/// The determinant of a square matrix without one column and one row, with the sign that goes with
/// that place.
fn cofactor<T: Real>(matrix: &[T; 16], size: usize, column: usize, row: usize) -> T {
    let mut minor = *matrix;
    let kept = (0..size * size).filter(|index| index / size != column && index % size != row);
    for (slot, index) in minor.iter_mut().zip(kept) {
        *slot = matrix[index];
    }
    let determinant = determinant_of(&minor, size - 1);
    if (column + row).is_multiple_of(2) {
        determinant
    } else {
        -determinant
    }
}

/// Laplace expansion along the first column.
fn determinant_of<T: Real>(matrix: &[T; 16], size: usize) -> T {
    if size == 1 {
        matrix[0]
    } else {
        sum_of_products(size, |row| (matrix[row], cofactor(matrix, size, 0, row)))
    }
}

pub fn determinant<T: Real>(batch: &Batch, out: &mut [Bits]) {
    batch.scatter(out, |invocation| {
        let matrix = batch.gather::<T, 16>(0, invocation);
        [determinant_of(&matrix, batch.shape(0).rows.into())]
    });
}

/// The transposed matrix of cofactors, over the determinant.
pub fn inverse<T: Real>(batch: &Batch, out: &mut [Bits]) {
    let size = usize::from(batch.shape(0).rows);
    batch.scatter::<T, 16>(out, |invocation| {
        let matrix = batch.gather::<T, 16>(0, invocation);
        let determinant = determinant_of(&matrix, size);
        let element =
            |index: usize| cofactor(&matrix, size, index % size, index / size) / determinant;
        from_fn(|index| {
            if index < size * size {
                element(index)
            } else {
                // This component is beyond the result, and is dropped.
                determinant
            }
        })
    });
}
