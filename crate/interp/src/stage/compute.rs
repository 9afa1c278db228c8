//! Runs a compute shader, one workgroup after another. A workgroup's machines take turns between
//! barriers.

use crate::{Failure, Machine, Memory, Moment, Observer, Pause, Program, failure};
use shaderscope_ir::spirv::{BuiltIn, ExecutionMode, StorageClass};
use shaderscope_ir::{Bits, Inst};

/// Twice what any GPU allows.
const MOST_INVOCATIONS: u64 = 2048;

/// The position with this index in a grid, counting along x first.
fn position_in(size: [u32; 3], index: u64) -> [Bits; 3] {
    let [width, height, _] = size.map(u64::from);
    [
        index % width,
        index / width % height,
        index / width / height,
    ]
}

/// The index in its workgroup of the invocation that runs in this lane, counted through all the
/// machines. Where derivatives are taken over 2×2 invocations, every four lanes are such a quad.
fn invocation_in(program: &Program, lane: u64) -> u64 {
    let [width, height, _] = program.workgroup_size.map(u64::from);
    let mut modes = program.entry.modes.iter();
    let has_quads = modes.any(|each| each.mode == ExecutionMode::DerivativeGroupQuadsKHR);
    if !has_quads || width % 2 != 0 || height % 2 != 0 {
        return lane;
    }
    let (quad, corner) = (lane / 4, lane % 4);
    let x = quad % (width / 2) * 2 + corner % 2;
    let y = quad / (width / 2) * 2 + corner / 2;
    y * width + x
}

/// The reverse of [`invocation_in`].
fn lane_of(program: &Program, index: u64) -> u64 {
    if invocation_in(program, index) == index {
        return index;
    }
    let mut lanes = 0..volume(program.workgroup_size);
    lanes
        .find(|&lane| invocation_in(program, lane) == index)
        .unwrap_or(index)
}

/// Passes on what one lane of one machine does.
struct Watching<'a, O> {
    lane: Option<usize>,
    observer: &'a mut O,
}

impl<O: Observer> Observer for Watching<'_, O> {
    fn lane(&self) -> Option<usize> {
        self.lane
    }

    fn notice(&mut self, moment: Moment, inst: Inst, lane: usize, machine: &Machine) -> bool {
        self.observer.notice(moment, inst, lane, machine)
    }
}

/// Runs `groups` workgroups along each axis. The observer's lane counts invocations through all of
/// them, in order.
pub fn dispatch(
    program: &Program,
    memory: &mut Memory,
    groups: [u32; 3],
    observer: &mut impl Observer,
) -> Result<(), Failure> {
    dispatch_some(program, memory, groups, 0..volume(groups), observer)
}

fn volume(size: [u32; 3]) -> u64 {
    size.iter()
        .fold(1, |volume, &length| volume.saturating_mul(length.into()))
}

/// As [`dispatch`], for the `chosen` workgroups alone. The observer's lane counts from the first of
/// those.
pub fn dispatch_some(
    program: &Program,
    memory: &mut Memory,
    groups: [u32; 3],
    chosen: std::ops::Range<u64>,
    observer: &mut impl Observer,
) -> Result<(), Failure> {
    let invocations = volume(program.workgroup_size);
    let width = program.width() as u64;
    if invocations > MOST_INVOCATIONS {
        let span = program.module[program.entry.function].location.span;
        return Err(failure(
            span,
            format!("the interpreter runs at most {MOST_INVOCATIONS} invocations in a workgroup"),
        ));
    }
    // A workgroup may be wider than a machine. Each batch is a range of lanes, and their machine.
    let mut batches = Vec::new();
    for first in (0..invocations).step_by(width as usize) {
        let indices = first..invocations.min(first + width);
        batches.push((indices, Machine::new(program, width as usize)));
    }
    for group in chosen.clone() {
        clear_workgroup_memory(program, memory);
        for (indices, machine) in &mut batches {
            machine.start(memory, indices.clone().count());
            for (lane, index) in indices.clone().enumerate() {
                let index = invocation_in(program, index);
                set_built_ins(program, machine, lane, groups, group, index);
            }
        }
        // The watched invocation's lane, counted from the start of this workgroup.
        let watched = observer
            .lane()
            .and_then(|lane| (lane as u64).checked_sub((group - chosen.start) * invocations))
            .filter(|&index| index < invocations)
            .map(|index| lane_of(program, index));
        let mut is_running = true;
        while is_running {
            is_running = false;
            for (indices, machine) in &mut batches {
                let lane = match watched {
                    Some(index) if indices.contains(&index) => {
                        Some((index - indices.start) as usize)
                    }
                    _ => None,
                };
                match machine.run(memory, &mut Watching { lane, observer })? {
                    Pause::Barrier => is_running = true,
                    Pause::Observer => return Ok(()),
                    Pause::Finished => {}
                }
            }
        }
    }
    Ok(())
}

fn clear_workgroup_memory(program: &Program, memory: &mut Memory) {
    for (global, buffer) in program.globals.iter().zip(&mut memory.buffers) {
        if program.module.storage_class(global.variable) == Some(StorageClass::Workgroup) {
            buffer.clone_from(&global.initial);
        }
    }
}

/// Makes `lane` the invocation with this `index` in the workgroup with the index `group`.
pub fn set_built_ins(
    program: &Program,
    machine: &mut Machine,
    lane: usize,
    groups: [u32; 3],
    group: u64,
    index: u64,
) {
    let size = program.workgroup_size;
    let group = position_in(groups, group);
    let local = position_in(size, index);
    for slot in super::inputs(program) {
        let components = match slot.built_in {
            Some(BuiltIn::NumWorkgroups) => groups.map(Bits::from),
            Some(BuiltIn::WorkgroupSize) => size.map(Bits::from),
            Some(BuiltIn::WorkgroupId) => group,
            Some(BuiltIn::LocalInvocationId) => local,
            Some(BuiltIn::LocalInvocationIndex) => [index; 3],
            Some(BuiltIn::NumSubgroups) => [volume(size).div_ceil(program.width() as u64); 3],
            Some(BuiltIn::SubgroupId) => [lane_of(program, index) / program.width() as u64; 3],
            Some(BuiltIn::GlobalInvocationId) => {
                [0, 1, 2].map(|axis| group[axis] * Bits::from(size[axis]) + local[axis])
            }
            _ => continue,
        };
        machine.set_input(slot, lane, components);
    }
}
