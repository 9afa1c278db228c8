//! Runs a fragment shader over a rectangle that fills the picture, a square tile of quads at a
//! time.
//!
//! The lanes of a tile are numbered quad by quad, and the quads row by row. Where a quad hangs over
//! the edge of the picture, its lanes outside run as helpers, so that derivatives are still right.

use crate::lanes::{Mask, has_lane, lanes_in};
use crate::{Failure, Machine, Memory, Observer, Pause, Program, Slot};
use shaderscope_ir::Origin;
use shaderscope_ir::spirv::{BuiltIn, StorageClass};
use std::sync::atomic::{AtomicBool, Ordering};

/// What the shader made of one pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Fragment {
    /// Its first colour output; `None` where it was discarded.
    pub color: Option<[f32; 4]>,
    /// The instructions that it ran.
    pub steps: u64,
    /// Whether it used an index out of range, which a GPU need not clamp as we do.
    pub strayed: bool,
}

/// Shades pixels of one picture. Here a pixel's y counts from the module's [`Origin`].
pub struct Canvas<'p> {
    program: &'p Program<'p>,
    machine: Machine<'p>,
    size: [u32; 2],
    /// The side of a tile, in pixels.
    side: u32,
    /// The colour output with the lowest location.
    color: Option<&'p Slot>,
    /// The steps after which a tile is suspected of an endless loop, and one of its pixels is tried
    /// alone.
    patience: u64,
}

impl<'p> Canvas<'p> {
    pub(super) fn with_lanes(program: &'p Program<'p>, size: [u32; 2], lanes: usize) -> Self {
        let outputs = program
            .slots
            .iter()
            .filter(|slot| slot.class == StorageClass::Output && slot.built_in.is_none());
        let color = outputs.min_by_key(|slot| slot.location);
        // Trying a pixel alone pays only in a tile of several quads. It runs that pixel twice, so
        // the shader must not write to buffers or images.
        let can_try = lanes > 4 && !program.writes_shared_memory;
        let patience = if can_try {
            program.settings.step_limit / 128
        } else {
            u64::MAX
        };
        Self {
            program,
            machine: Machine::new(program, lanes),
            size,
            side: lanes.isqrt() as u32,
            color,
            patience,
        }
    }

    /// Shades the pixel in this column and this row from the top, with the rest of its quad.
    /// `observer` makes the observer for the pixel's lane; it comes back even where the shader
    /// fails.
    pub fn watch<O: Observer>(
        program: &'p Program<'p>,
        memory: &mut Memory,
        size: [u32; 2],
        [x, row]: [u32; 2],
        observer: impl FnOnce(usize) -> O,
    ) -> (O, Result<Fragment, Failure>) {
        let y = if program.module.origin == Origin::LowerLeft {
            size[1].saturating_sub(row + 1)
        } else {
            row
        };
        let mut canvas = Self::with_lanes(program, size, 4);
        let lane = (y % 2 * 2 + x % 2) as usize;
        let mut observer = observer(lane);
        let outcome = canvas
            .shade([x & !1, y & !1], memory, &mut observer)
            .map(|_| canvas.fragment(lane));
        (observer, outcome)
    }

    /// The pixel that a lane shades, in the tile that starts at `corner`.
    fn pixel_of(&self, corner: [u32; 2], lane: usize) -> [u32; 2] {
        let quad = lane as u32 / 4;
        let lane = lane as u32;
        let quads_across = self.side.div_ceil(2);
        [
            corner[0] + quad % quads_across * 2 + lane % 2,
            corner[1] + quad / quads_across * 2 + lane / 2 % 2,
        ]
    }

    /// Runs the tile at `corner`, and gives its lanes that are in the picture.
    fn shade(
        &mut self,
        corner: [u32; 2],
        memory: &mut Memory,
        observer: &mut impl Observer,
    ) -> Result<Mask, Failure> {
        let lanes = 0..(self.side * self.side) as usize;
        let mut inside: Mask = 0;
        for lane in lanes.clone() {
            let [x, y] = self.pixel_of(corner, lane);
            inside |= Mask::from(x < self.size[0] && y < self.size[1]) << lane;
        }
        // A quad runs whole if its first pixel is in the picture.
        let mut running: Mask = 0;
        for lane in lanes.clone() {
            running |= Mask::from(has_lane(inside, lane & !3)) << lane;
        }
        self.machine.start_lanes(memory, running);
        self.machine.helpers = running & !inside;
        for slot in super::inputs(self.program) {
            for lane in lanes.clone() {
                self.set_input(slot, lane, self.pixel_of(corner, lane));
            }
        }
        let mut has_tried = false;
        loop {
            match self.machine.advance(memory, observer)? {
                None if self.machine.total_effort() >= self.patience && !has_tried => {
                    has_tried = self.try_alone(corner, memory)?;
                }
                None | Some(Pause::Barrier) => {}
                Some(Pause::Finished | Pause::Observer) => return Ok(inside),
            }
        }
    }

    /// Runs one of the tile's active pixels alone. In an endless loop that reaches the step limit
    /// many times sooner than the whole tile would. Gives false if no pixel is active just now.
    fn try_alone(&mut self, corner: [u32; 2], memory: &mut Memory) -> Result<bool, Failure> {
        let Some(lane) = lanes_in(self.machine.active & !self.machine.helpers).next() else {
            return Ok(false);
        };
        let width = self.program.least_width();
        let mut alone = Self::with_lanes(self.program, self.size, width);
        alone.shade(self.pixel_of(corner, lane - lane % width), memory, &mut ())?;
        // The pixel has ended, so the shader is heavy and not endless. Other tiles may take as
        // long.
        self.patience = self.patience.max(2 * alone.machine.effort(lane % width));
        Ok(true)
    }

    /// With no vertex shader, each float input is the pixel's place from 0 to 1, as `(u, v, 0, 1)`.
    fn set_input(&mut self, slot: &Slot, lane: usize, pixel: [u32; 2]) {
        let [x, y] = pixel.map(|at| f64::from(at) + 0.5);
        let numbers = match slot.built_in {
            Some(BuiltIn::FragCoord) => [x, y, 0.5, 1.0],
            Some(BuiltIn::FrontFacing | BuiltIn::SampleMask) => [1.0; 4],
            Some(BuiltIn::SamplePosition) => [0.5; 4],
            Some(BuiltIn::HelperInvocation) => [(self.machine.helpers >> lane & 1) as f64; 4],
            None | Some(BuiltIn::PointCoord)
                if slot
                    .element
                    .scalar()
                    .is_some_and(|scalar| scalar.is_float()) =>
            {
                let [u, v] = [x / f64::from(self.size[0]), y / f64::from(self.size[1])];
                let is_turned = self.program.settings.varyings_from_top
                    && self.program.module.origin == Origin::LowerLeft;
                [u, if is_turned { 1.0 - v } else { v }, 0.0, 1.0]
            }
            _ => return,
        };
        self.machine.set_input(
            slot,
            lane,
            slot.scalars
                .iter()
                .zip(numbers)
                .map(|(scalar, number)| scalar.encode(number)),
        );
    }

    fn fragment(&self, lane: usize) -> Fragment {
        let mut color = [0.0, 0.0, 0.0, 1.0];
        if let Some(slot) = self.color {
            let components = slot.scalars.iter().zip(self.machine.output(slot, lane));
            for (channel, (scalar, bits)) in color.iter_mut().zip(components) {
                *channel = scalar.decode(bits) as f32;
            }
        }
        let strayed = has_lane(self.machine.strayed, lane);
        Fragment {
            strayed,
            color: if self.machine.has_output(lane) {
                Some(color)
            } else {
                None
            },
            steps: self.machine.steps(lane),
        }
    }

    /// Fills a band of the picture, which is one tile high and starts at `y`. Stops early once
    /// another thread has failed.
    pub(super) fn band<Pixel>(
        &mut self,
        y: u32,
        pixels: &mut [Pixel],
        memory: &mut Memory,
        pixel: impl Fn(Fragment) -> Pixel,
        has_failed: &AtomicBool,
    ) -> Result<(), Failure> {
        for x in (0..self.size[0]).step_by(self.side as usize) {
            if has_failed.load(Ordering::Relaxed) {
                break;
            }
            for lane in lanes_in(self.shade([x, y], memory, &mut ())?) {
                let [column, row] = self.pixel_of([x, 0], lane);
                pixels[(row * self.size[0] + column) as usize] = pixel(self.fragment(lane));
            }
        }
        Ok(())
    }
}
