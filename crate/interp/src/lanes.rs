//! Invocations side by side: the masks that choose among them, and the registers that hold their values.

use shaderscope_ir::Bits;
use std::ops::Range;

/// One bit for each lane. In a fragment shader every four lanes are a 2×2 quad, row by row.
pub type Mask = u64;

pub const MOST_LANES: usize = Mask::BITS as usize;

pub fn first_lanes(count: usize) -> Mask {
    Mask::MAX
        .checked_shr((MOST_LANES - count) as u32)
        .unwrap_or(0)
}

pub fn lanes_in(mut mask: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(lane)
    })
}

/// The registers of one value: a row for each of its components.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rows {
    pub first: usize,
    pub count: usize,
}

/// Row after row, with a cell in each for every lane: the layout that evaluators work on.
pub struct Registers {
    pub width: usize,
    pub cells: Vec<Bits>,
}

impl Registers {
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
        (rows.first..rows.first + rows.count)
            .zip(components)
            .for_each(|(row, bits)| self.set(row, lane, bits));
    }

    /// Gives every lane the same components.
    pub fn broadcast(&mut self, first: usize, components: &[Bits]) {
        let rows = self.cells[first * self.width..].chunks_mut(self.width);
        rows.zip(components).for_each(|(row, &bits)| row.fill(bits));
    }

    #[inline]
    pub fn copy(&mut self, from: Rows, to: usize) {
        let source = self.range(from);
        self.cells.copy_within(source, to * self.width);
    }

    pub fn copy_lanes(&mut self, from: Rows, to: usize, mask: Mask) {
        if mask == first_lanes(self.width) {
            return self.copy(from, to);
        }
        for row in 0..from.count {
            lanes_in(mask)
                .for_each(|lane| self.set(to + row, lane, self.get(from.first + row, lane)));
        }
    }

    /// The lanes whose cell in `row` passes the test.
    #[inline]
    pub fn mask_of(&self, row: usize, test: impl Fn(Bits) -> bool) -> Mask {
        self.row(row)
            .iter()
            .rev()
            .fold(0, |mask, &bits| mask << 1 | Mask::from(test(bits)))
    }
}
