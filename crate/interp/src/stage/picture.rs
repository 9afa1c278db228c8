//! Draws a whole picture. It is cut into bands, and each thread takes the next band that is left.

use super::{Canvas, Fragment};
use crate::{Failure, Memory, Program};
use shaderscope_ir::Origin;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

/// Draws the picture, top row first, keeping what `pixel` makes of each fragment. `progress` hears
/// of each count of rows as it is done. A shader that writes to buffers or images gets one thread,
/// so that its writes reach `memory`.
pub fn draw<Pixel: Clone + Default + Send>(
    program: &Program,
    memory: &mut Memory,
    size: [u32; 2],
    threads: usize,
    pixel: impl Fn(Fragment) -> Pixel + Sync,
    progress: impl Fn(u32) + Sync,
) -> Result<Vec<Pixel>, Failure> {
    let [width, height] = size.map(|length| length as usize);
    let side = program.width().isqrt();
    let has_failed = AtomicBool::new(false);
    let mut pixels = vec![Pixel::default(); width * height];
    let tops = (0..).step_by(side);
    let bands = Mutex::new(tops.zip(pixels.chunks_mut(width.max(1) * side)));
    let work = |memory: &mut Memory| -> Result<(), Failure> {
        let mut canvas = Canvas::with_lanes(program, size, program.width());
        // The lock is held only while a band is taken, not while it is drawn.
        let next_band = || bands.lock().ok()?.next();
        while let Some((y, band)) = next_band() {
            if let Err(failure) = canvas.band(y, band, memory, &pixel, &has_failed) {
                has_failed.store(true, Ordering::Relaxed);
                return Err(failure);
            }
            progress((band.len() / width) as u32);
        }
        Ok(())
    };
    if threads <= 1 || program.writes_shared_memory {
        work(memory)?;
    } else {
        std::thread::scope(|scope| -> Result<(), Failure> {
            let workers: Vec<_> = (0..threads)
                .map(|_| scope.spawn(|| work(&mut memory.clone())))
                .collect();
            for worker in workers {
                match worker.join() {
                    Ok(outcome) => outcome?,
                    Err(panic) => std::panic::resume_unwind(panic),
                }
            }
            Ok(())
        })?;
    }
    if program.module.origin == Origin::LowerLeft {
        // Reversing everything and then each row again turns the picture upside down.
        pixels.reverse();
        for row in pixels.chunks_mut(width.max(1)) {
            row.reverse();
        }
    }
    Ok(pixels)
}
