//! What the host shares with a program: a buffer for each global variable, and the textures that
//! handles stand for.

use crate::program::step::Address;
use crate::{Program, Sampler, Slot, Texture};
use shaderscope_ir::Bits;
use std::sync::Arc;

/// The contents of a program's global variables. Where each lane has its own copy of a variable, as
/// of an input, the buffer holds the value that every lane starts with.
#[derive(Clone)]
pub struct Memory {
    pub(crate) buffers: Vec<Vec<Bits>>,
    /// A handle counts these from 1: its low half names the image, and its high half the sampler.
    bound: Vec<(Arc<Texture>, Sampler)>,
}

/// The high 32 bits, and then the low 32 bits.
pub(crate) fn halves(bits: Bits) -> (usize, usize) {
    ((bits >> 32) as usize, bits as u32 as usize)
}

impl Memory {
    /// Uniforms, buffers and inputs start at zero, or at their initializers, and no texture is
    /// bound.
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

    /// Writes as many components as fit in the slot. An unsized array grows or shrinks to hold them
    /// all.
    pub fn write(&mut self, slot: &Slot, components: &[Bits]) {
        let buffer = &mut self.buffers[slot.buffer];
        if slot.components.is_none() {
            buffer.resize(slot.offset + components.len(), 0);
        }
        let cells = buffer
            .iter_mut()
            .skip(slot.offset)
            .take(slot.components.unwrap_or(usize::MAX));
        for (cell, &bits) in cells.zip(components) {
            *cell = bits;
        }
    }

    /// As [`write`](Self::write), but converts each number to the scalar type of its component.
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

    /// The components that a slot holds.
    pub fn read(&self, slot: &Slot) -> &[Bits] {
        let rest = self.buffers[slot.buffer]
            .get(slot.offset..)
            .unwrap_or_default();
        &rest[..slot.components.unwrap_or(usize::MAX).min(rest.len())]
    }

    /// Binds an image, a sampler or the pair, whichever the slot is; to every element, if it is an
    /// array.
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
        let (_, number) = halves(handle);
        let (texture, _) = self.bound.get(number.checked_sub(1)?)?;
        Some(texture)
    }

    pub(crate) fn texture_mut(&mut self, handle: Bits) -> Option<&mut Texture> {
        let (_, number) = halves(handle);
        let (texture, _) = self.bound.get_mut(number.checked_sub(1)?)?;
        Some(Arc::make_mut(texture))
    }

    pub(crate) fn sampler(&self, handle: Bits) -> Sampler {
        let (number, _) = halves(handle);
        match self.bound.get(number.wrapping_sub(1)) {
            Some(&(_, sampler)) => sampler,
            None => Sampler::default(),
        }
    }

    /// The components from `address` to the end of its buffer; none if it is outside every buffer.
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
