//! Runs a fragment shader over a rectangle that fills the picture, a square tile of quads at a time.

use crate::lanes::{Mask, lanes_in};
use crate::{Failure, Machine, Memory, Observer, Pause, Program, Slot};
use shaderscope_ir::Origin;
use shaderscope_ir::spirv::{BuiltIn, StorageClass};
use std::sync::Mutex;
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
    /// Of a tile, in pixels.
    side: u32,
    color: Option<&'p Slot>,
    /// The steps after which a tile is suspected of an endless loop.
    patience: u64,
}

impl<'p> Canvas<'p> {
    fn with_lanes(program: &'p Program<'p>, size: [u32; 2], lanes: usize) -> Self {
        let outputs = program
            .slots
            .iter()
            .filter(|slot| slot.class == StorageClass::Output && slot.built_in.is_none());
        let color = outputs.min_by_key(|slot| slot.location);
        // A trial costs a fraction of the tile's time, and cannot be made where it would leave marks.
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

    /// Shades the pixel in this column and this row from the top, with the rest of its quad. `observer` makes the
    /// observer for the pixel's lane; it comes back even where the shader fails.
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
        let (mut canvas, lane) = (
            Self::with_lanes(program, size, 4),
            (y % 2 * 2 + x % 2) as usize,
        );
        let mut observer = observer(lane);
        let outcome = canvas
            .shade([x & !1, y & !1], memory, &mut observer)
            .map(|_| canvas.fragment(lane));
        (observer, outcome)
    }

    fn pixel_of(&self, corner: [u32; 2], lane: usize) -> [u32; 2] {
        let (quad, lane, quads_across) = (lane as u32 / 4, lane as u32, self.side.div_ceil(2));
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
        let is_inside = |lane: usize| {
            self.pixel_of(corner, lane)
                .iter()
                .zip(self.size)
                .all(|(&at, length)| at < length)
        };
        let inside = lanes
            .clone()
            .fold(0, |mask, lane| mask | Mask::from(is_inside(lane)) << lane);
        let running = lanes
            .clone()
            .fold(0, |mask, lane| mask | (inside >> (lane & !3) & 1) << lane);
        self.machine.start_lanes(memory, running);
        self.machine.helpers = running & !inside;
        for slot in super::inputs(self.program) {
            lanes
                .clone()
                .for_each(|lane| self.set_input(slot, lane, self.pixel_of(corner, lane)));
        }
        self.machine.patience = self.patience;
        loop {
            match self.machine.run(memory, observer)? {
                Pause::Barrier => {}
                Pause::Overdue => self.try_alone(corner, memory)?,
                Pause::Finished | Pause::Observer => return Ok(inside),
            }
        }
    }

    /// Runs one of the tile's busy pixels alone, which reaches the step limit many times sooner than the tile would.
    fn try_alone(&mut self, corner: [u32; 2], memory: &mut Memory) -> Result<(), Failure> {
        let Some(lane) = lanes_in(self.machine.active & !self.machine.helpers).next() else {
            self.machine.patience = 0;
            return Ok(());
        };
        let width = self.program.least_width();
        let mut alone = Self::with_lanes(self.program, self.size, width);
        alone.shade(self.pixel_of(corner, lane - lane % width), memory, &mut ())?;
        // The shader is only heavy, so the other tiles may take as long.
        self.patience = self.patience.max(2 * alone.machine.steps(lane % width));
        Ok(())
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
                [
                    x / f64::from(self.size[0]),
                    y / f64::from(self.size[1]),
                    0.0,
                    1.0,
                ]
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
            color
                .iter_mut()
                .zip(components)
                .for_each(|(channel, (scalar, bits))| *channel = scalar.decode(bits) as f32);
        }
        let strayed = self.machine.strayed >> lane & 1 != 0;
        Fragment {
            strayed,
            color: self.machine.has_output(lane).then_some(color),
            steps: self.machine.steps(lane),
        }
    }

    /// Fills a band of the picture, which is one tile high and starts at `y`.
    fn band<Pixel>(
        &mut self,
        y: u32,
        pixels: &mut [Pixel],
        memory: &mut Memory,
        job: &Job<impl Fn(Fragment) -> Pixel>,
    ) -> Result<(), Failure> {
        for x in (0..self.size[0])
            .step_by(self.side as usize)
            .take_while(|_| !job.has_failed.load(Ordering::Relaxed))
        {
            for lane in lanes_in(self.shade([x, y], memory, &mut ())?) {
                let [column, row] = self.pixel_of([x, 0], lane);
                pixels[(row * self.size[0] + column) as usize] = (job.pixel)(self.fragment(lane));
            }
        }
        Ok(())
    }
}

/// What the threads of one [`draw`] share.
struct Job<F> {
    pixel: F,
    has_failed: AtomicBool,
}

/// Draws the picture, top row first, keeping what `pixel` makes of each fragment. `progress` hears of each count of
/// rows as it is done. A shader that writes to buffers or images gets one thread, so that its writes reach `memory`.
pub fn draw<Pixel: Clone + Default + Send>(
    program: &Program,
    memory: &mut Memory,
    size: [u32; 2],
    threads: usize,
    pixel: impl Fn(Fragment) -> Pixel + Sync,
    progress: impl Fn(u32) + Sync,
) -> Result<Vec<Pixel>, Failure> {
    let [width, height] = size.map(|length| length as usize);
    let (side, job) = (
        program.width().isqrt(),
        Job {
            pixel,
            has_failed: AtomicBool::new(false),
        },
    );
    let mut pixels = vec![Pixel::default(); width * height];
    let bands = Mutex::new(
        (0..)
            .step_by(side)
            .zip(pixels.chunks_mut(width.max(1) * side)),
    );
    let work = |memory: &mut Memory| -> Result<(), Failure> {
        let mut canvas = Canvas::with_lanes(program, size, program.width());
        std::iter::from_fn(|| bands.lock().ok()?.next()).try_for_each(|(y, band)| {
            canvas
                .band(y, band, memory, &job)
                .inspect_err(|_| job.has_failed.store(true, Ordering::Relaxed))?;
            progress((band.len() / width) as u32);
            Ok(())
        })
    };
    if threads <= 1 || program.writes_shared_memory {
        work(memory)?;
    } else {
        std::thread::scope(|scope| {
            let workers: Vec<_> = (0..threads)
                .map(|_| scope.spawn(|| work(&mut memory.clone())))
                .collect();
            workers.into_iter().try_for_each(|worker| {
                worker
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })?;
    }
    if program.module.origin == Origin::LowerLeft {
        pixels.reverse();
        pixels.chunks_mut(width.max(1)).for_each(<[Pixel]>::reverse);
    }
    Ok(pixels)
}
