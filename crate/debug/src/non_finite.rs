//! Follows a NaN or an infinity in the run's result back to the operation that made it.
//!
//! This is dynamic taint analysis. Beside each number that is not finite, in a value or in memory, the tracker keeps
//! the [`Event`] that computed it, and each event names the one that it got such a number from. A cause is looked up
//! only for a number that is not finite, so those left behind by earlier values need no clearing.

use super::{NonFinite, Trace};
use rustc_hash::{FxHashMap, FxHashSet};
use shaderscope_interp::Machine;
use shaderscope_ir::spirv::StorageClass;
use shaderscope_ir::{
    Bits, Components, Input, Inst, InstData, Module, Op, Scalar, SideTable, Value, text,
};

/// From this many events on, only those that begin a path are kept, up to as many again.
const MOST_EVENTS: usize = 50_000;

/// For each component of a value, one more than the index of its event, or 0.
type Causes = Components;

/// When an instruction ran.
#[derive(Clone, Copy, Default)]
pub struct Place {
    pub site: u32,
    pub stop: Option<u32>,
}

/// An instruction gave a number that is not finite.
struct Event {
    inst: Inst,
    place: Place,
    /// Each of the instruction's operands that is a scalar, a vector or a matrix, and last what it gave.
    values: Vec<(Value, Components)>,
    is_nan: bool,
    cause: Bits,
}

pub struct Tracker<'a> {
    module: &'a Module,
    events: Vec<Event>,
    of_value: SideTable<Value, Causes>,
    /// By address, and by whether the invocations share that memory.
    in_memory: FxHashMap<(Bits, bool), Bits>,
    /// The calls in progress.
    calls: Vec<Inst>,
    /// The cause of what the run has put in an output, a buffer or an image.
    of_result: Bits,
}

/// The instruction that has just run, and the lane to read its values from.
struct Now<'a> {
    inst: Inst,
    place: Place,
    machine: &'a Machine<'a>,
    lane: usize,
}

impl Now<'_> {
    fn read(&self, value: Value) -> Components {
        self.machine.value(value, self.lane)
    }
}

impl<'a> Tracker<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self {
            module,
            events: Vec::new(),
            of_value: SideTable::default(),
            in_memory: FxHashMap::default(),
            calls: Vec::new(),
            of_result: 0,
        }
    }

    pub fn ran(&mut self, inst: Inst, place: Place, machine: &Machine, lane: usize) {
        let now = &Now {
            inst,
            place,
            machine,
            lane,
        };
        let module = self.module;
        let data = &module[inst];
        match (data.op, data.target(), data.callee()) {
            (_, _, Some(callee)) => {
                self.calls.push(inst);
                self.pass(module.parameters(callee), now);
            }
            (Op::Return, ..) => match self.calls.pop() {
                Some(call) => self.pass(&module[call].results, now),
                None => self.read_outputs(now),
            },
            (Op::Exit, Some(construct), _) => self.pass(&module[construct].results, now),
            (Op::Loop | Op::Repeat, target, _) => {
                let body = module[target.unwrap_or(inst)].regions[0];
                self.pass(&module[body].parameters, now);
            }
            (Op::Var, ..) if !data.operands.is_empty() => {
                self.store(data.results[0], data.operands[0], now)
            }
            (Op::Store, ..) => self.store(data.operands[0], data.operands[1], now),
            (Op::ImageWrite, ..) => self.note_stored_result(data.operands[2], now),
            (op, ..) if op.is_construct() => {}
            _ => {
                if let Some(result) = data.result() {
                    self.compute(data, result, now);
                }
            }
        }
    }

    /// The position of each component that is not finite, and whether it is a NaN. Arrays and structs give none.
    fn non_finite(&self, value: Value, now: &Now) -> Vec<(usize, bool)> {
        let mut found = Vec::new();
        if let Some(scalar) = self.module.ty(value).scalar()
            && scalar.is_float()
        {
            for (position, &bits) in now.read(value).iter().enumerate() {
                let number = scalar.decode(bits);
                if !number.is_finite() {
                    found.push((position, number.is_nan()));
                }
            }
        }
        found
    }

    fn add_event(&mut self, value: Value, is_nan: bool, cause: Bits, now: &Now) -> Bits {
        let begins = cause == 0 || is_nan != self.is_nan(cause);
        let room = if begins { 2 * MOST_EVENTS } else { MOST_EVENTS };
        if self.events.len() >= room {
            return cause;
        }
        let data = &self.module[now.inst];
        // A jump may have overwritten its operands already.
        let operands = if data.op.is_terminator() {
            &[value][..]
        } else {
            &data.operands
        };
        let shaped = operands
            .iter()
            .filter(|&&operand| self.module.ty(operand).shape().is_some());
        self.events.push(Event {
            inst: now.inst,
            place: now.place,
            values: shaped
                .chain([&value])
                .map(|&each| (each, now.read(each)))
                .collect(),
            is_nan,
            cause,
        });
        self.events.len() as Bits
    }

    fn event(&self, cause: Bits) -> Option<&Event> {
        self.events.get((cause as usize).checked_sub(1)?)
    }

    fn is_nan(&self, cause: Bits) -> bool {
        self.event(cause).is_some_and(|event| event.is_nan)
    }

    /// A constant has no event of its own, so its path begins where it is used.
    fn causes(&mut self, value: Value, now: &Now) -> Causes {
        let mut causes = self.of_value[value].clone();
        if self.module.is_constant(value) {
            for (position, is_nan) in self.non_finite(value, now) {
                causes.resize(position, 0);
                causes.push(self.add_event(value, is_nan, 0, now));
            }
        }
        causes
    }

    /// Gives the operands of a call or a jump to the values that receive them.
    fn pass(&mut self, receivers: &[Value], now: &Now) {
        let operands = &self.module[now.inst].operands;
        let passed: Vec<Causes> = operands
            .iter()
            .map(|&operand| self.causes(operand, now))
            .collect();
        for (&receiver, causes) in receivers.iter().zip(passed) {
            self.of_value[receiver] = causes;
        }
    }

    fn address(&self, pointer: Value, now: &Now) -> (Bits, bool) {
        use StorageClass::{Function, Input, Output, Private};
        let is_own = matches!(
            self.module.storage_class(pointer),
            Some(Function | Private | Input | Output)
        );
        (now.read(pointer).first().copied().unwrap_or(0), !is_own)
    }

    fn store(&mut self, pointer: Value, value: Value, now: &Now) {
        let causes = self.causes(value, now);
        if causes.is_empty() {
            return;
        }
        let (start, is_shared) = self.address(pointer, now);
        for (address, cause) in (start..).zip(causes) {
            self.in_memory.insert((address, is_shared), cause);
        }
        if is_shared && self.module.storage_class(pointer) != Some(StorageClass::Workgroup) {
            self.note_stored_result(value, now);
        }
    }

    fn load(&self, pointer: Value, count: usize, now: &Now) -> Causes {
        let (start, is_shared) = self.address(pointer, now);
        let cause_at = |address| {
            self.in_memory
                .get(&(address, is_shared))
                .copied()
                .unwrap_or(0)
        };
        (start..).take(count).map(cause_at).collect()
    }

    /// The first NaN counts, or else the first infinity.
    fn note_result(&mut self, cause: Bits) {
        if self.of_result == 0 || (self.is_nan(cause) && !self.is_nan(self.of_result)) {
            self.of_result = cause;
        }
    }

    fn note_stored_result(&mut self, value: Value, now: &Now) {
        let causes = self.causes(value, now);
        for (position, _) in self.non_finite(value, now) {
            self.note_result(causes.get(position).copied().unwrap_or(0));
        }
    }

    fn read_outputs(&mut self, now: &Now) {
        let module = self.module;
        for global in module.global_variables() {
            let Some((StorageClass::Output, ty)) = module.types.as_pointer(module.ty(global))
            else {
                continue;
            };
            let components = now.machine.pointee(global, now.lane).unwrap_or_default();
            let scalars = shaderscope_interp::scalars_of(&module.types, ty);
            let causes = self.load(global, components.len(), now);
            for ((scalar, bits), cause) in scalars.iter().zip(components).zip(causes) {
                if !scalar.decode(bits).is_finite() {
                    self.note_result(cause);
                }
            }
        }
    }

    fn compute(&mut self, data: &InstData, result: Value, now: &Now) {
        let ty = self.module.ty(result);
        let non_finite = self.non_finite(result, now);
        let may_hold_one =
            ty.shape().is_none() && self.module.types.is_data(ty) && !self.events.is_empty();
        if non_finite.is_empty() && !may_hold_one {
            return;
        }
        let count = self.module.types.components(ty);
        let mut causes = match data.op {
            Op::Load => self.load(data.operands[0], count, now),
            op if only_moves(op) => self.moved(data, result, now),
            _ => Causes::from_elem(0, count),
        };
        for (position, is_nan) in non_finite {
            if causes[position] == 0 {
                let cause = self.cause_among_operands(data, position, now);
                causes[position] = self.add_event(result, is_nan, cause, now);
            }
        }
        self.of_value[result] = causes;
    }

    /// Runs an operation that only moves numbers about on their causes, which then end up beside them.
    fn moved(&self, data: &InstData, result: Value, now: &Now) -> Causes {
        let module = self.module;
        let mut operands = Vec::new();
        for &operand in &data.operands {
            let ty = module.ty(operand);
            let is_choice = ty.scalar().is_some_and(|scalar| !scalar.is_float());
            let mut components = if is_choice {
                now.read(operand)
            } else {
                self.of_value[operand].clone()
            };
            components.resize(module.types.components(ty), 0);
            operands.push((ty, components));
        }
        let inputs: Vec<Input> = operands
            .iter()
            .map(|(ty, components)| Input {
                ty: *ty,
                components,
            })
            .collect();
        let ty = module.ty(result);
        let moved = data.op.evaluate(&module.types, ty, &inputs, data.indices());
        moved.unwrap_or_else(|| Causes::from_elem(0, module.types.components(ty)))
    }

    /// The cause of the result's component at `position`: that of a NaN that went into it, or else of an infinity.
    fn cause_among_operands(&self, data: &InstData, position: usize, now: &Now) -> Bits {
        let mut of_infinity = 0;
        if only_moves(data.op) {
            return 0;
        }
        for &operand in &data.operands {
            let is_lanewise = data.op.is_lanewise() && self.module.ty(operand).is_vector();
            for (own, is_nan) in self.non_finite(operand, now) {
                if is_lanewise && own != position {
                    continue;
                }
                let cause = self.of_value[operand].get(own).copied().unwrap_or(0);
                if is_nan {
                    return cause;
                }
                of_infinity = of_infinity.max(cause);
            }
        }
        of_infinity
    }

    pub fn report(&self, trace: &mut Trace) {
        let path: Vec<&Event> =
            std::iter::successors(self.event(self.of_result), |event| self.event(event.cause))
                .collect();
        let last_nan = path.iter().rfind(|event| event.is_nan);
        let origin = last_nan.or(path.last()).copied().or(self.events.first());
        trace.non_finite = origin.map(|event| self.describe(event));

        // A loop may pass the number round many times. Each line's first NaN and first infinity say enough.
        let mut seen = FxHashSet::default();
        for event in path.iter().rev() {
            let site = &trace.sites[event.place.site as usize];
            if site.line > 0 && seen.insert((site.source, site.line, event.is_nan)) {
                trace.non_finite_path.push(self.describe(event));
            }
        }
        trace.non_finite_path.reverse();
    }

    fn describe(&self, event: &Event) -> NonFinite {
        let mut texts: Vec<String> = event
            .values
            .iter()
            .map(|(value, components)| self.text(*value, components))
            .collect();
        let result = texts.pop().unwrap_or_default();
        let operation = format!("{} {}", self.module[event.inst].op.name(), texts.join(", "));
        NonFinite {
            site: event.place.site,
            stop: event.place.stop,
            operation: operation.trim_end().into(),
            result,
            is_nan: event.is_nan,
        }
    }

    /// The IR's text tells one NaN from another by its bits, which mean nothing to the reader here.
    fn text(&self, value: Value, components: &[Bits]) -> String {
        let ty = self.module.ty(value);
        let mut components = components.to_vec();
        if ty.scalar() == Some(Scalar::Float) {
            for bits in &mut components {
                if Scalar::Float.decode(*bits).is_nan() {
                    *bits = f32::NAN.to_bits().into();
                }
            }
        }
        text::constant_text(self.module, ty, &components)
    }
}

fn only_moves(op: Op) -> bool {
    use Op::{Construct, Extract, ExtractLane, Insert, InsertLane, Select, Swizzle, Transpose};
    matches!(
        op,
        Construct | Extract | Insert | Swizzle | ExtractLane | InsertLane | Select | Transpose
    )
}
