//! Addresses, loads, stores and atomic operations. Outside any variable a load gives zero, and a
//! store does nothing.

use super::Machine;
use crate::Memory;
use crate::lanes::{Mask, Rows, has_lane, lanes_in};
use crate::memory::halves;
use crate::program::step::{Address, Atomic, Index, Pointer, Space};
use shaderscope_ir::{Bits, Input, Op};

impl Machine<'_> {
    fn address(&self, pointer: Pointer, lane: usize) -> Address {
        match pointer {
            Pointer::Fixed(address) => address,
            Pointer::Varying(row) => self.registers.get(row, lane),
        }
    }

    /// The address, if every lane has the same one.
    fn common_address(&self, pointer: Pointer) -> Option<Address> {
        let first = self.address(pointer, 0);
        if let Pointer::Varying(row) = pointer
            && self.registers.row(row).iter().any(|&other| other != first)
        {
            return None;
        }
        Some(first)
    }

    /// The rows that a private address stands for, if they are all within the registers.
    fn private_rows(&self, address: Address, count: usize) -> Option<Rows> {
        let first = usize::try_from(address).ok()?;
        if first.checked_add(count)? > self.program.rows {
            return None;
        }
        Some(Rows { first, count })
    }

    /// Computes each lane's address of a part of a variable. An index out of range is clamped.
    pub(super) fn access(&mut self, base: Pointer, offset: Bits, indices: &[Index], out: usize) {
        for lane in 0..self.registers.width {
            let mut address = self.address(base, lane).wrapping_add(offset);
            for index in indices {
                let bits = self.registers.get(index.row, lane);
                let clamped = if index.signed && (bits as i32) < 0 {
                    0
                } else {
                    bits.min(index.last)
                };
                self.strayed |= self.active & Mask::from(clamped != bits) << lane;
                address = address.wrapping_add(clamped * index.stride);
            }
            self.registers.set(out, lane, address);
        }
    }

    pub(super) fn load(&mut self, memory: &Memory, space: Space, pointer: Pointer, out: Rows) {
        // Most often all lanes load from one address, and whole rows can be filled at once.
        if let Some(address) = self.common_address(pointer) {
            if space == Space::Private
                && let Some(rows) = self.private_rows(address, out.count)
            {
                self.registers.copy(rows, out.first);
                return;
            }
            if space == Space::Shared
                && let Some(components) = memory.at(address).get(..out.count)
            {
                self.registers.broadcast(out.first, components);
                return;
            }
        }
        for lane in 0..self.registers.width {
            let address = self.address(pointer, lane);
            for component in 0..out.count {
                let bits = self.read(memory, space, address.wrapping_add(component as Bits), lane);
                self.registers
                    .set(out.first + component, lane, bits.unwrap_or(0));
            }
        }
    }

    pub(super) fn store(
        &mut self,
        memory: &mut Memory,
        space: Space,
        pointer: Pointer,
        value: Rows,
    ) {
        if space == Space::Private
            && let Some(address) = self.common_address(pointer)
            && let Some(rows) = self.private_rows(address, value.count)
        {
            self.registers.copy_lanes(value, rows.first, self.active);
            return;
        }
        for lane in lanes_in(self.active) {
            let address = self.address(pointer, lane);
            for component in 0..value.count {
                let bits = self.registers.get(value.first + component, lane);
                self.write(
                    memory,
                    space,
                    address.wrapping_add(component as Bits),
                    lane,
                    bits,
                );
            }
        }
    }

    /// One component; `None` outside any variable.
    #[inline]
    fn read(&self, memory: &Memory, space: Space, address: Address, lane: usize) -> Option<Bits> {
        let (handle, texel) = halves(address);
        match space {
            Space::Private => Some(
                self.registers
                    .get(self.private_rows(address, 1)?.first, lane),
            ),
            Space::Shared => memory.at(address).first().copied(),
            Space::Texels => Some(
                memory.texture(handle as Bits)?.levels[0]
                    .texels
                    .get(texel)?[0]
                    .into(),
            ),
        }
    }

    /// Writes one component; `None` outside any variable. A helper lane writes only to its own
    /// variables.
    #[inline]
    fn write(
        &mut self,
        memory: &mut Memory,
        space: Space,
        address: Address,
        lane: usize,
        bits: Bits,
    ) -> Option<()> {
        let (handle, texel) = halves(address);
        match space {
            Space::Private => self
                .registers
                .set(self.private_rows(address, 1)?.first, lane, bits),
            _ if has_lane(self.helpers, lane) => {}
            Space::Shared => *memory.at_mut(address).first_mut()? = bits,
            Space::Texels => {
                memory.texture_mut(handle as Bits)?.levels[0]
                    .texels
                    .get_mut(texel)?[0] = bits as u32
            }
        }
        Some(())
    }

    /// Runs the operation for one lane after another, so that each sees what the one before has
    /// written.
    pub(super) fn atomic(&mut self, memory: &mut Memory, atomic: &Atomic) {
        for lane in lanes_in(self.active) {
            let address = self.registers.get(atomic.pointer, lane);
            let old = self.read(memory, atomic.space, address, lane).unwrap_or(0);
            let value = |index: usize| self.registers.get(atomic.values[index], lane);
            let combined = |op: Op| {
                let operands = [old, value(0)];
                let inputs = [0, 1].map(|index| Input {
                    ty: atomic.ty,
                    components: &operands[index..=index],
                });
                op.evaluate(&self.program.module.types, atomic.ty, &inputs, &[])
                    .map_or(old, |result| result[0])
            };
            let new = match atomic.op {
                Op::AtomicAdd => combined(Op::Add),
                Op::AtomicMin => combined(Op::Min),
                Op::AtomicMax => combined(Op::Max),
                Op::AtomicAnd => combined(Op::And),
                Op::AtomicOr => combined(Op::Or),
                Op::AtomicXor => combined(Op::Xor),
                Op::AtomicExchange => value(0),
                Op::AtomicCompareExchange if old == value(1) => value(0),
                _ => old,
            };
            self.write(memory, atomic.space, address, lane, new);
            self.registers.set(atomic.out, lane, old);
        }
    }
}
