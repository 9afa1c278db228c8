//! Decodes an entry point into steps, once, for any number of machines to run.

mod allocate;
mod control;
mod layout;
mod operation;
mod slots;
pub(crate) mod step;

mod values;

pub use layout::scalars_of;
pub use slots::Slot;

use crate::lanes::{MOST_LANES, Rows};
use crate::{Failure, Moment, failure};
use allocate::{Allocator, Lifetimes};
use layout::Layout;
use rustc_hash::FxHashMap;
use shaderscope_ir::{
    Bits, Components, Decorations, EntryPoint, Function, Inst, Module, Operand, SideTable, Span,
    Value, limits, spirv,
};
use step::{Action, Address, Step};

/// The components in all of a program's variables and values. Four lanes of them take 128 MiB.
const MOST_COMPONENTS: usize = 4 * limits::COMPONENTS;

/// How a [`Program`] is to run.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The instructions that one invocation may run.
    pub step_limit: u64,
    /// The number in every undefined component. Anything but zero shows up a pass that has dropped
    /// a needed zero.
    pub undefined: f64,
    /// Whether a picture's varyings start at its top, even where its pixels count from the bottom.
    pub varyings_from_top: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            step_limit: limits::STEPS,
            undefined: 0.0,
            varyings_from_top: false,
        }
    }
}

/// One entry point of a module, decoded and ready for a [`Machine`](crate::Machine).
pub struct Program<'m> {
    pub module: &'m Module,
    pub entry: &'m EntryPoint,
    /// What the host can set and read.
    pub slots: Vec<Slot>,
    /// Of a compute shader; one invocation for other stages.
    pub workgroup_size: [u32; 3],
    pub(crate) settings: Settings,
    pub(crate) steps: Vec<Step<'m>>,
    /// The first step of each function, by its gate.
    pub(crate) starts: Vec<usize>,
    /// How many gates, and how many rows of registers, a machine needs.
    pub(crate) gates: usize,
    pub(crate) rows: usize,
    pub(crate) homes: SideTable<Value, Home>,
    /// The first row of each constant, and its components.
    pub(crate) constants: Vec<(usize, Components)>,
    pub(crate) globals: Vec<Global>,
    /// Whether one invocation can change what another reads.
    pub(crate) writes_shared_memory: bool,
}

/// Where a value is while it lives.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Home {
    /// It has not been given a place, as a constant has not before its first use.
    #[default]
    Nowhere,
    Rows(Rows),
    /// A pointer that is the same in every lane and at every time.
    Fixed(Address),
}

/// A global variable. The buffer of the same index in [`Memory`](crate::Memory) is its own.
pub(crate) struct Global {
    pub variable: Value,
    pub initial: Vec<Bits>,
    /// The first of its rows, if each lane has its own.
    pub row: Option<usize>,
}

/// The state of decoding, which fills in `program`.
struct Decoder<'m> {
    module: &'m Module,
    program: Program<'m>,
    layout: Layout<'m>,
    allocator: Allocator,
    lifetimes: Lifetimes,
    /// Equal constants share their rows.
    constant_rows: FxHashMap<Components, Rows>,
    /// Where the jumps to each construct, and the calls and returns of each function, lead.
    targets: SideTable<Inst, control::Target>,
    functions: SideTable<Function, control::Target>,
}

impl<'m> Program<'m> {
    /// `module` must be valid, and `entry` one of its entry points.
    pub fn new(
        module: &'m Module,
        entry: &'m EntryPoint,
        settings: Settings,
    ) -> Result<Self, Failure> {
        let layout = Layout::new(module, entry.stage);
        let program = Program {
            module,
            entry,
            slots: Vec::new(),
            workgroup_size: workgroup_size(module, entry, &layout),
            settings,
            steps: Vec::new(),
            starts: Vec::new(),
            gates: 0,
            rows: 0,
            homes: SideTable::default(),
            constants: Vec::new(),
            globals: Vec::new(),
            writes_shared_memory: false,
        };
        let mut decoder = Decoder {
            module,
            program,
            layout,
            allocator: Allocator::default(),
            lifetimes: Lifetimes::default(),
            constant_rows: FxHashMap::default(),
            targets: SideTable::default(),
            functions: SideTable::default(),
        };
        decoder.globals()?;
        decoder.functions();
        if decoder.allocator.rows > MOST_COMPONENTS {
            return Err(too_large(module[entry.function].location.span));
        }
        Ok(Program {
            rows: decoder.allocator.rows,
            ..decoder.program
        })
    }

    /// How many lanes to run at once: whole quads, and fewer where the registers would take too
    /// much memory.
    pub fn width(&self) -> usize {
        let fitting = (MOST_COMPONENTS / self.rows.max(1)).clamp(4, MOST_LANES);
        // Rounds down to a power of four, so that the lanes make a square tile.
        1 << (fitting.ilog2() & !1)
    }

    /// The fewest lanes that give a pixel its right value: a quad where it may look at its
    /// neighbours.
    pub(crate) fn least_width(&self) -> usize {
        let needs_quad = |step: &Step| {
            matches!(
                step.action,
                Action::Derivative { .. } | Action::Image(_) | Action::Subgroup(_)
            )
        };
        if self.steps.iter().any(needs_quad) {
            4
        } else {
            1
        }
    }

    /// The slot of this name, as reflection spells it.
    pub fn slot(&self, name: &str) -> Option<&Slot> {
        self.slots.iter().find(|slot| slot.name == name)
    }
}

fn too_large(span: Span) -> Failure {
    failure(
        span,
        format!(
            "the interpreter has room for {MOST_COMPONENTS} numbers, and this program needs more"
        ),
    )
}

/// A constant that is decorated `WorkgroupSize` overrides the entry point's execution mode.
fn workgroup_size(module: &Module, entry: &EntryPoint, layout: &Layout) -> [u32; 3] {
    use spirv::ExecutionMode::{LocalSize, LocalSizeId};
    let mut results = module[module.globals]
        .insts
        .iter()
        .filter_map(|&inst| module[inst].result());
    let built_in = results
        .find(|&value| module.decorations(value).built_in() == Some(spirv::BuiltIn::WorkgroupSize));
    let mode = entry
        .modes
        .iter()
        .find(|mode| matches!(mode.mode, LocalSize | LocalSizeId));
    let declared = |axis: usize| match *mode?.operands.get(axis)? {
        Operand::Literal(size) => Some(size.into()),
        Operand::Global(size) => layout.constant(size)?.first().copied(),
        _ => None,
    };
    let overridden = |axis: usize| layout.constant(built_in?)?.get(axis).copied();
    [0, 1, 2].map(|axis| overridden(axis).or(declared(axis)).unwrap_or(1) as u32)
}

impl<'m> Decoder<'m> {
    /// Appends a step, and gives its position.
    fn push(&mut self, action: Action<'m>, event: Option<(Moment, Inst)>) -> usize {
        self.program.steps.push(Step { action, event });
        self.program.steps.len() - 1
    }
}
