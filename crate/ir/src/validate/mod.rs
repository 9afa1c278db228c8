//! Checks that a module keeps the rules that every pass, the emitter and the interpreter rely on.
//!
//! Structure
//! - Each instruction stands in one region, and each region belongs to one construct or function.
//! - Each region but the globals ends in a terminator, and has no other.
//! - An instruction has the regions and the detail that its operation calls for, and no others.
//! - Only the bodies of functions and loops have parameters.
//! - No two cases of a `switch` share a value, and each case has at least one.
//!
//! Values
//! - A value is defined once, by the instruction or the region that it names as its definition.
//! - A value is used only after its definition, in the same region or in one inside it.
//! - A constant has the components that its type calls for. No value is void, or over the limit of
//!   components.
//! - What a type, a decoration or an execution mode names is a constant, a global or a function of
//!   the module.
//!
//! Types
//! - Operands and results follow their operation's rule in the table.
//! - An `exit` or a `repeat` is inside its target, and gives what the target's results or
//!   parameters take.
//! - A `return` gives its function's result; a `call` names a function of the module.
//! - Only in a module from SPIR-V is a logical pointer, an image or a sampler a construct's result
//!   or a loop's parameter.
//!
//! The module
//! - The globals are variables, specialization constants, and pure or opaque instructions.
//!   Variables of the class `Function` stand in functions, and no others do.
//! - An entry point is a function with a body, no parameters and no result. Its interface is global
//!   variables.

mod code;
mod values;

use crate::{
    Diagnostic, EntryPoint, Function, Inst, Module, Operand, Region, SideTable, Span, Type, Value,
    text,
};
use rustc_hash::FxHashSet;

/// The first broken rule.
#[derive(Clone, Debug, PartialEq)]
pub struct Invalid {
    pub message: String,
    /// `None` where the fault is in a declaration.
    pub inst: Option<Inst>,
    /// The instruction as the text form writes it, or the declaration.
    pub text: String,
    pub span: Span,
}

impl Invalid {
    pub fn diagnostic(&self) -> Diagnostic {
        Diagnostic::error(self.span, &self.message).note(format!("in `{}`", self.text))
    }
}

impl std::fmt::Display for Invalid {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}, in `{}`", self.message, self.text)
    }
}

impl std::error::Error for Invalid {}

/// Checks the rules at the top of this file, in time proportional to the module's size.
pub fn validate(module: &Module) -> Result<(), Invalid> {
    let mut validator = Validator {
        module,
        function: None,
        functions: module.function_order.iter().copied().collect(),
        globals: module[module.globals]
            .insts
            .iter()
            .flat_map(|&inst| &module[inst].results)
            .copied()
            .collect(),
        values: SideTable::default(),
        in_scope: Vec::new(),
        insts: SideTable::default(),
        seen_regions: SideTable::default(),
        seen_types: SideTable::default(),
    };
    validator.module().map_err(|fault| fault.described(module))
}

struct Validator<'a> {
    module: &'a Module,
    /// `None` among the globals.
    function: Option<Function>,
    functions: FxHashSet<Function>,
    globals: FxHashSet<Value>,
    /// Whether each value is not yet defined, visible, or out of sight again.
    values: SideTable<Value, Progress>,
    /// The visible values, innermost region last.
    in_scope: Vec<Value>,
    /// Whether the walk is before, inside or after each instruction.
    insts: SideTable<Inst, Progress>,
    seen_regions: SideTable<Region, bool>,
    seen_types: SideTable<Type, bool>,
}

/// Where the walk is, with respect to a value's scope or a construct's regions.
#[derive(Clone, Copy, Default, PartialEq)]
enum Progress {
    #[default]
    Before,
    Inside,
    After,
}

/// What a broken rule is blamed on.
#[derive(Clone, Copy)]
enum Place {
    Inst(Inst),
    Function(Function),
}

struct Fault(Place, String);

/// The outcome of a check. [`blame`] adds the place.
type Checked = Result<(), String>;

fn require(holds: bool, message: &str) -> Checked {
    if holds { Ok(()) } else { Err(message.into()) }
}

fn blame(place: Place, checked: Checked) -> Result<(), Fault> {
    checked.map_err(|message| Fault(place, message))
}

impl Fault {
    fn described(self, module: &Module) -> Invalid {
        let Fault(place, message) = self;
        let (inst, text, location) = match place {
            Place::Inst(inst) => (
                Some(inst),
                text::inst_text(module, inst),
                module[inst].location,
            ),
            Place::Function(function) => (
                None,
                format!("fn {}", module.function_name(function)),
                module[function].location,
            ),
        };
        Invalid {
            message,
            inst,
            text,
            span: location.span,
        }
    }
}

impl Validator<'_> {
    fn module(&mut self) -> Result<(), Fault> {
        let module = self.module;
        self.seen_regions[module.globals] = true;
        for &inst in &module[module.globals].insts {
            self.inst(inst)?;
        }
        for &function in &module.function_order {
            let place = Place::Function(function);
            self.function = Some(function);
            blame(place, self.decorations(&module[function].decorations))?;
            self.region(module[function].body, place)?;
        }
        let mut names = FxHashSet::default();
        for entry in &module.entry_points {
            let place = Place::Function(entry.function);
            let is_new = names.insert((entry.name, entry.stage));
            blame(
                place,
                require(is_new, "two entry points share a name and a stage"),
            )?;
            blame(place, self.entry_point(entry))?;
        }
        Ok(())
    }

    fn entry_point(&mut self, entry: &EntryPoint) -> Checked {
        let module = self.module;
        let function = entry.function;
        require(
            self.functions.contains(&function) && !module.is_imported(function),
            "an entry point needs a body",
        )?;
        let is_kernel = entry.stage == spirv::ExecutionModel::Kernel;
        let is_plain = (is_kernel || module.parameters(function).is_empty())
            && module[function].result == Type::VOID;
        require(is_plain, "an entry point has no parameters and no result")?;
        let is_variable =
            |value: &Value| self.globals.contains(value) && module.storage_class(*value).is_some();
        require(
            entry.interface.iter().all(is_variable),
            "an entry point's interface lists only global variables",
        )?;
        let mut operands = entry.modes.iter().flat_map(|mode| &mode.operands);
        let names_variable =
            operands.any(|operand| matches!(operand, Operand::Global(value) if is_variable(value)));
        require(!names_variable, "an execution mode cannot name a variable")?;
        for mode in &entry.modes {
            self.named_operands(&mode.operands)?;
        }
        Ok(())
    }
}
