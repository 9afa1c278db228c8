//! Evaluators that pack a vector's lanes into one word, first lane lowest, and unpack them again.

use super::batch::Batch;
use super::half;
use crate::Bits;

/// `encode` is given a lane, and the width of its field in bits.
fn pack(batch: &Batch, out: &mut [Bits], encode: impl Fn(f32, u32) -> u32) {
    let lanes = u32::from(batch.shape(0).rows);
    let width = 32 / lanes;
    batch.scatter(out, |invocation| {
        let fields = batch
            .gather::<f32, 4>(0, invocation)
            .map(|lane| encode(lane, width) & ((1 << width) - 1));
        let mut word = 0u32;
        for lane in 0..lanes {
            word |= fields[lane as usize] << (lane * width);
        }
        [word]
    });
}

/// `decode` is given a field, and its width in bits.
fn unpack(batch: &Batch, out: &mut [Bits], decode: impl Fn(u32, u32) -> f32) {
    let width = 32 / u32::from(batch.result.lanes().unwrap_or(4));
    batch.scatter(out, |invocation| {
        let word = batch.component(0, 0)[invocation];
        [0, 1, 2, 3].map(|lane| decode((word >> (lane * width)) as u32 & ((1 << width) - 1), width))
    });
}

/// The largest unsigned number of so many bits.
fn largest(bits: u32) -> f32 {
    ((1 << bits) - 1) as f32
}

pub fn pack_unorm(batch: &Batch, out: &mut [Bits]) {
    pack(batch, out, |x, width| {
        (x.clamp(0.0, 1.0) * largest(width)).round() as u32
    });
}

pub fn pack_snorm(batch: &Batch, out: &mut [Bits]) {
    pack(batch, out, |x, width| {
        (x.clamp(-1.0, 1.0) * largest(width - 1)).round() as i32 as u32
    });
}

pub fn unpack_unorm(batch: &Batch, out: &mut [Bits]) {
    unpack(batch, out, |field, width| field as f32 / largest(width));
}

pub fn unpack_snorm(batch: &Batch, out: &mut [Bits]) {
    unpack(batch, out, |field, width| {
        let signed = (field << (32 - width)) as i32 >> (32 - width);
        (signed as f32 / largest(width - 1)).max(-1.0)
    });
}

pub fn pack_half(batch: &Batch, out: &mut [Bits]) {
    pack(batch, out, |x, _| half::encode(x.into()).into());
}

pub fn unpack_half(batch: &Batch, out: &mut [Bits]) {
    unpack(batch, out, |field, _| half::decode(field as u16));
}
