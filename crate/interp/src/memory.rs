//! What the host shares with a program: a buffer for each global variable, and the textures that handles stand for.

use crate::program::step::Address;
use crate::{Program, Sampler, Slot, Texture};
use shaderscope_ir::Bits;
use std::sync::Arc;

/// For an input, or anything else that each lane has its own of, the buffer holds what every lane starts with.
#[derive(Clone)]
pub struct Memory {
    pub(crate) buffers: Vec<Vec<Bits>>,
    /// A handle counts these from 1: its low half names the image, and its high half the sampler.
    bound: Vec<(Arc<Texture>, Sampler)>,
}

pub(crate) fn halves(bits: Bits) -> (usize, usize) {
    ((bits >> 32) as usize, bits as u32 as usize)
}

impl Memory {
    /// Uniforms, buffers and inputs start at zero, or at their initializers, and no texture is bound.
    pub fn new(program: &Program) -> Self {
        Self {
            buffers: program
                .globals
                .iter()
                .map(|global| global.initial.clone())
                .collect(),
            bound: Vec::new(),
        }
    }

    /// Writes as many components as fit. An unsized array takes their length.
    pub fn write(&mut self, slot: &Slot, components: &[Bits]) {
        let buffer = &mut self.buffers[slot.buffer];
        if slot.components.is_none() {
            buffer.resize(slot.offset + components.len(), 0);
        }
        let cells = buffer
            .iter_mut()
            .skip(slot.offset)
            .take(slot.components.unwrap_or(usize::MAX));
        cells.zip(components).for_each(|(cell, &bits)| *cell = bits);
    }

    /// As [`write`](Self::write), with each number as the kind of scalar that its component is.
    pub fn set(&mut self, slot: &Slot, numbers: impl IntoIterator<Item = f64>) {
        let numbers = numbers
            .into_iter()
            .take(slot.components.unwrap_or(usize::MAX));
        let components: Vec<Bits> = numbers
            .zip(slot.scalars.iter().cycle())
            .map(|(number, scalar)| scalar.encode(number))
            .collect();
        self.write(slot, &components);
    }

    pub fn read(&self, slot: &Slot) -> &[Bits] {
        let rest = self.buffers[slot.buffer]
            .get(slot.offset..)
            .unwrap_or_default();
        &rest[..slot.components.unwrap_or(usize::MAX).min(rest.len())]
    }

    /// Binds an image, a sampler or the pair, whichever the slot is; to every element, if it is an array.
    pub fn bind(&mut self, slot: &Slot, texture: Arc<Texture>, sampler: Sampler) {
        self.bound.push((texture, sampler));
        let number = self.bound.len() as Bits;
        self.write(
            slot,
            &vec![number << 32 | number; slot.components.unwrap_or(1)],
        );
    }

    /// The image in a slot, with whatever the program has written to it.
    pub fn image(&self, slot: &Slot) -> Option<&Texture> {
        self.texture(*self.read(slot).first()?)
    }

    pub(crate) fn texture(&self, handle: Bits) -> Option<&Texture> {
        Some(&self.bound.get(halves(handle).1.checked_sub(1)?)?.0)
    }

    pub(crate) fn texture_mut(&mut self, handle: Bits) -> Option<&mut Texture> {
        Some(Arc::make_mut(
            &mut self.bound.get_mut(halves(handle).1.checked_sub(1)?)?.0,
        ))
    }

    pub(crate) fn sampler(&self, handle: Bits) -> Sampler {
        self.bound
            .get(halves(handle).0.wrapping_sub(1))
            .map(|bound| bound.1)
            .unwrap_or_default()
    }

    /// From `address` to the end of its buffer.
    pub(crate) fn at(&self, address: Address) -> &[Bits] {
        let (buffer, offset) = halves(address);
        self.buffers
            .get(buffer)
            .and_then(|buffer| buffer.get(offset..))
            .unwrap_or_default()
    }

    pub(crate) fn at_mut(&mut self, address: Address) -> &mut [Bits] {
        let (buffer, offset) = halves(address);
        self.buffers
            .get_mut(buffer)
            .and_then(|buffer| buffer.get_mut(offset..))
            .unwrap_or_default()
    }
}
