//! Decodes an entry point into steps, once, for any number of machines to run.

mod allocate;
mod control;
mod layout;
mod operation;
mod slots;
pub(crate) mod step;

pub use layout::scalars_of;
pub use slots::Slot;

use crate::lanes::{MOST_LANES, Rows};
use crate::{Failure, Moment, failure};
use allocate::{Allocator, Lifetimes};
use layout::Layout;
use rustc_hash::FxHashMap;
use shaderscope_ir::*;
use step::{Action, Address, Space, Step};

/// The components in all of a program's variables and values. Four lanes of them take 128 MiB.
const MOST_COMPONENTS: usize = 4 * limits::COMPONENTS;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The instructions that one invocation may run.
    pub step_limit: u64,
    /// The number in every undefined component. Anything but zero shows up a pass that has dropped a needed zero.
    pub undefined: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            step_limit: limits::STEPS,
            undefined: 0.0,
        }
    }
}

pub struct Program<'m> {
    pub module: &'m Module,
    pub entry: &'m EntryPoint,
    pub slots: Vec<Slot>,
    /// Of a compute shader; one invocation for other stages.
    pub workgroup_size: [u32; 3],
    pub(crate) settings: Settings,
    pub(crate) steps: Vec<Step<'m>>,
    /// The first step of each function, by its gate.
    pub(crate) starts: Vec<usize>,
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
    #[default]
    Nowhere,
    Rows(Rows),
    /// A pointer that is the same in every lane and at every time.
    Fixed(Address),
}

pub(crate) struct Global {
    pub variable: Value,
    pub initial: Vec<Bits>,
    /// The first of its rows, if each lane has its own.
    pub row: Option<usize>,
}

struct Decoder<'m> {
    module: &'m Module,
    program: Program<'m>,
    layout: Layout<'m>,
    allocator: Allocator,
    lifetimes: Lifetimes,
    constant_rows: FxHashMap<Components, Rows>,
    /// Of the constructs and functions: the gate, and where `exit` or `return` and where `repeat` put their values.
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
        let (allocator, lifetimes, constant_rows, targets, functions) = Default::default();
        let mut decoder = Decoder {
            module,
            program,
            layout,
            allocator,
            lifetimes,
            constant_rows,
            targets,
            functions,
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

    /// How many lanes to run at once: whole quads, and fewer where the registers would take too much memory.
    pub fn width(&self) -> usize {
        let fitting = (MOST_COMPONENTS / self.rows.max(1)).clamp(4, MOST_LANES);
        1 << (fitting.ilog2() & !1)
    }

    /// The fewest lanes that give a pixel its right value: a quad where it may look at its neighbours.
    pub(crate) fn least_width(&self) -> usize {
        let needs_quad =
            |step: &Step| matches!(step.action, Action::Derivative { .. } | Action::Image(_));
        if self.steps.iter().any(needs_quad) {
            4
        } else {
            1
        }
    }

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
    fn globals(&mut self) -> Result<(), Failure> {
        let (module, mut total) = (self.module, 0usize);
        for data in module[module.globals]
            .insts
            .iter()
            .map(|&inst| &module[inst])
            .filter(|data| data.op == Op::Var)
        {
            let variable = data.results[0];
            let size = self.layout.size(self.pointee(variable));
            total = total.saturating_add(size);
            if total > MOST_COMPONENTS {
                return Err(too_large(data.location.span));
            }
            let initial = match data
                .operands
                .first()
                .and_then(|&first| self.layout.constant(first))
            {
                Some(components) => components.to_vec(),
                None if module.storage_class(variable) == Some(spirv::StorageClass::Private) => {
                    self.unset(data, size)
                }
                None => vec![0; size],
            };
            let buffer = self.program.globals.len();
            let is_private = self.layout.space(variable) == Some(Space::Private);
            let row = is_private.then(|| self.allocator.permanent(size).first);
            self.program.homes[variable] =
                Home::Fixed(row.map_or((buffer as Address) << 32, |row| row as Address));
            self.program.globals.push(Global {
                variable,
                initial,
                row,
            });
            slots::SlotFinder {
                module,
                layout: &mut self.layout,
                slots: &mut self.program.slots,
            }
            .global(variable, buffer);
        }
        Ok(())
    }

    fn pointee(&self, pointer: Value) -> Type {
        self.module
            .types
            .pointee(self.module.ty(pointer))
            .unwrap_or(Type::VOID)
    }

    /// What a `var` without an initializer starts as.
    fn unset(&self, var: &InstData, size: usize) -> Vec<Bits> {
        let is_zeroed = matches!(var.detail, Detail::Variable { zeroed: true, .. });
        let mut components = if is_zeroed {
            Vec::new()
        } else {
            self.undefined(self.pointee(var.results[0]))
        };
        components.resize(size, 0);
        components
    }

    fn undefined(&self, ty: Type) -> Vec<Bits> {
        scalars_of(&self.module.types, ty)
            .iter()
            .map(|scalar| scalar.encode(self.program.settings.undefined))
            .collect()
    }

    fn constant(&mut self, components: &[Bits]) -> Rows {
        *self
            .constant_rows
            .entry(components.into())
            .or_insert_with(|| {
                let rows = self.allocator.permanent(components.len());
                // A program that has outgrown the limit will not run, and need not fill the memory first.
                if self.allocator.rows <= MOST_COMPONENTS {
                    self.program.constants.push((rows.first, components.into()));
                }
                rows
            })
    }

    /// The registers of an operand. A constant gets its own at its first use.
    fn rows(&mut self, value: Value) -> Rows {
        match self.program.homes[value] {
            Home::Rows(rows) => rows,
            Home::Fixed(address) => self.constant(&[address]),
            Home::Nowhere => {
                let known = self.layout.constant(value).map(<[Bits]>::to_vec);
                let rows =
                    self.constant(&known.unwrap_or_else(|| self.undefined(self.module.ty(value))));
                self.program.homes[value] = Home::Rows(rows);
                rows
            }
        }
    }

    fn define(&mut self, value: Value) -> Rows {
        let rows = self
            .allocator
            .take(self.module.types.components(self.module.ty(value)));
        self.program.homes[value] = Home::Rows(rows);
        rows
    }

    /// The new step's position.
    fn push(&mut self, action: Action<'m>, event: Option<(Moment, Inst)>) -> usize {
        self.program.steps.push(Step { action, event });
        self.program.steps.len() - 1
    }
}
