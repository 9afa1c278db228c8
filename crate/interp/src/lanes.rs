//! Invocations side by side: the masks that choose among them, and the registers that hold their
//! values.
//!
//! A *lane* is one invocation of the shader. A *row* holds one component of one value for every
//! lane, so a `vec3` takes three rows. This layout is known as a structure of arrays.

use shaderscope_ir::Bits;
use std::ops::Range;

/// One bit for each lane. In a fragment shader every four lanes are a 2×2 quad, row by row.
pub type Mask = u64;

pub const MOST_LANES: usize = Mask::BITS as usize;

/// The mask of lanes `0..count`.
pub fn first_lanes(count: usize) -> Mask {
    Mask::MAX
        .checked_shr((MOST_LANES - count) as u32)
        .unwrap_or(0)
}

/// The lanes of a mask, lowest first.
pub fn lanes_in(mut mask: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if mask == 0 {
            return None;
        }
        let lane = mask.trailing_zeros() as usize;
        // Clears the lowest set bit.
        mask &= mask - 1;
        Some(lane)
    })
}

#[inline]
pub fn has_lane(mask: Mask, lane: usize) -> bool {
    mask >> lane & 1 != 0
}

/// The registers of one value: a row for each of its components.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rows {
    pub first: usize,
    pub count: usize,
}

/// All of a machine's rows, one after another. Evaluators work on this layout directly.
pub struct Registers {
    /// The number of lanes, and so of cells in a row.
    pub width: usize,
    pub cells: Vec<Bits>,
}

impl Registers {
    /// Where the rows lie in `cells`.
    #[inline]
    pub fn range(&self, rows: Rows) -> Range<usize> {
        rows.first * self.width..(rows.first + rows.count) * self.width
    }

    #[inline]
    pub fn get(&self, row: usize, lane: usize) -> Bits {
        self.cells[row * self.width + lane]
    }

    #[inline]
    pub fn set(&mut self, row: usize, lane: usize, bits: Bits) {
        self.cells[row * self.width + lane] = bits;
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[Bits] {
        &self.cells[row * self.width..][..self.width]
    }

    /// The components that one lane has in these rows.
    pub fn lane(&self, rows: Rows, lane: usize) -> impl Iterator<Item = Bits> {
        (rows.first..rows.first + rows.count).map(move |row| self.get(row, lane))
    }

    /// Writes as many of `components` as there are rows for.
    pub fn set_lane(
        &mut self,
        rows: Rows,
        lane: usize,
        components: impl IntoIterator<Item = Bits>,
    ) {
        for (row, bits) in (rows.first..rows.first + rows.count).zip(components) {
            self.set(row, lane, bits);
        }
    }

    /// Gives every lane the same components.
    pub fn broadcast(&mut self, first: usize, components: &[Bits]) {
        let rows = self.cells[first * self.width..].chunks_mut(self.width);
        for (row, &bits) in rows.zip(components) {
            row.fill(bits);
        }
    }

    /// Copies whole rows, to those that start at `to`.
    #[inline]
    pub fn copy(&mut self, from: Rows, to: usize) {
        let source = self.range(from);
        self.cells.copy_within(source, to * self.width);
    }

    /// As [`Self::copy`], for the lanes of `mask` alone.
    pub fn copy_lanes(&mut self, from: Rows, to: usize, mask: Mask) {
        if mask == first_lanes(self.width) {
            return self.copy(from, to);
        }
        for row in 0..from.count {
            for lane in lanes_in(mask) {
                self.set(to + row, lane, self.get(from.first + row, lane));
            }
        }
    }

    /// The lanes whose cell in `row` passes the test.
    #[inline]
    pub fn mask_of(&self, row: usize, test: impl Fn(Bits) -> bool) -> Mask {
        let mut mask = 0;
        for &bits in self.row(row).iter().rev() {
            mask = mask << 1 | Mask::from(test(bits));
        }
        mask
    }
}
