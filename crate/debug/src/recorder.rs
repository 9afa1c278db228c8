//! Watches one invocation on the interpreter, and writes its [`Trace`].

use super::{NonFinite, Site, Trace, TracedType, TracedVariable};
use shaderscope_interp::{Machine, Moment, Observer, scalars_of};
use shaderscope_ir::spirv::StorageClass;
use shaderscope_ir::{
    Bits, Components, Detail, Function, Id, Inst, InstData, Location, Module, Op, Scalar,
    SideTable, SourceVariable, SourceVariableData, Sources, Type, Value, text,
};

const MOST_STOPS: usize = 1 << 20;
const MOST_NUMBERS: usize = 4 << 20;
/// A larger variable is not followed.
const MOST_COMPONENTS: usize = 1 << 14;

/// The code to trace, and the text that the user reads it in.
pub struct Subject<'a> {
    pub module: &'a Module,
    pub sources: &'a Sources,
    /// How many of the sources the user has in view.
    pub own_sources: usize,
    /// The module's own text, to step through in place of the sources.
    pub listing: Option<&'a text::Listing>,
}

#[derive(Clone, Copy, Default)]
struct Frame {
    number: u32,
    /// The source and the line of its latest stop.
    line: Option<(u32, u32)>,
}

pub(super) struct Recorder<'a> {
    subject: &'a Subject<'a>,
    pub trace: Trace,
    pub lane: usize,
    /// Set where the variables to show are the IR's values.
    value_names: Option<SideTable<Value, String>>,
    listing_lines: SideTable<Inst, Option<u32>>,
    sites: SideTable<Inst, Option<u32>>,
    /// How many stops there were when each loop last began a turn.
    stops_at_turn: SideTable<Inst, Option<usize>>,
    of_source_variable: SideTable<SourceVariable, Option<u32>>,
    of_value: SideTable<Value, Option<u32>>,
    /// The traced variable that a pointer stands for, and its address.
    pointers: SideTable<Value, Option<(u32, Bits)>>,
    /// The kind of each component of each traced variable.
    scalars: Vec<Vec<Scalar>>,
    frame: Frame,
    function: Function,
    callers: Vec<(Frame, Function)>,
    site: u32,
}

impl<'a> Recorder<'a> {
    pub fn new(subject: &'a Subject, entry: Function) -> Self {
        let module = subject.module;
        let mut listing_lines = SideTable::default();
        for (line, inst) in (1..).zip(subject.listing.iter().flat_map(|listing| &listing.lines)) {
            if let &Some(inst) = inst {
                listing_lines[inst] = Some(line);
            }
        }
        let shows_values = subject.listing.is_some() || module.source_variables.is_empty();
        let scope_parents = module
            .scopes
            .iter()
            .map(|(_, scope)| scope.parent.map(number))
            .collect();
        Self {
            subject,
            trace: Trace {
                sites: vec![Site::default()],
                scope_parents,
                ..Trace::default()
            },
            lane: 0,
            value_names: shows_values.then(|| text::value_names(module)),
            listing_lines,
            sites: SideTable::default(),
            stops_at_turn: SideTable::default(),
            of_source_variable: SideTable::default(),
            of_value: SideTable::default(),
            pointers: SideTable::default(),
            scalars: Vec::new(),
            frame: Frame::default(),
            function: entry,
            callers: Vec::new(),
            site: 0,
        }
    }

    fn site_of(&mut self, inst: Inst) -> u32 {
        if let Some(site) = self.sites[inst] {
            return site;
        }
        let Subject {
            module,
            sources,
            own_sources,
            listing,
        } = *self.subject;
        let Location { span, scope, .. } = module[inst].location;
        let source = span
            .file
            .map(number)
            .filter(|&source| (source as usize) < own_sources);
        let place = match listing {
            Some(_) => self.listing_lines[inst].map(|line| (0, line)),
            None => source.zip(sources.line(span)),
        };
        let site = place.map_or(0, |(source, line)| {
            let function = module.function_name(self.function).into();
            self.trace.sites.push(Site {
                source,
                line,
                scope: scope.map(number),
                function,
            });
            self.trace.sites.len() as u32 - 1
        });
        *self.sites[inst].insert(site)
    }

    /// Whether the debugger can stop at this instruction. A jump that the user did not write has the
    /// span of its whole loop or branch, so a stop there would seem to go back to its first line.
    fn is_seen(&self, data: &InstData) -> bool {
        let span = data.location.span;
        let text = || {
            span.file
                .and_then(|file| self.subject.sources[file].text.get(span.bytes()))
                .unwrap_or_default()
        };
        match data.op {
            Op::Bind => false,
            _ if self.value_names.is_some() => true,
            Op::Block | Op::Loop => false,
            Op::Var => self.parameter_behind(data).is_none(),
            Op::Exit | Op::Repeat => text().starts_with("break") || text().starts_with("continue"),
            _ => true,
        }
    }

    /// The source's parameter that a `var` holds: the callee's own copy, or the caller's for an `out` argument.
    fn parameter_behind(&self, data: &InstData) -> Option<SourceVariable> {
        let Detail::Variable { source, .. } = data.detail else {
            return None;
        };
        source.filter(|&source| {
            self.subject.module.source_variables[source]
                .parameter
                .is_some()
        })
    }

    /// Records a stop, unless the latest one of this call was on the same line.
    fn arrive(&mut self) {
        let Site { source, line, .. } = self.trace.sites[self.site as usize];
        if self.site != 0 && self.frame.line.replace((source, line)) != Some((source, line)) {
            self.trace
                .stops
                .push([self.site, self.frame.number, self.trace.writes.len() as u32]);
        }
    }

    fn declare(
        &mut self,
        name: String,
        ty: Type,
        is_global: bool,
        declared: Location,
    ) -> Option<u32> {
        let module = self.subject.module;
        if !module.types.is_data(ty) || module.types.components(ty) > MOST_COMPONENTS {
            return None;
        }
        let scope = declared.scope.map(number);
        let line = self.subject.sources.line(declared.span).unwrap_or(0);
        let variable = TracedVariable {
            name,
            ty: TracedType::of(module, ty),
            is_global,
            scope,
            line,
        };
        self.trace.variables.push(variable);
        self.scalars.push(scalars_of(&module.types, ty));
        Some(self.scalars.len() as u32 - 1)
    }

    fn source_variable(&mut self, id: SourceVariable) -> Option<u32> {
        let module = self.subject.module;
        let SourceVariableData {
            name,
            ty,
            scope,
            span,
            ..
        } = module.source_variables[id];
        if self.of_source_variable[id].is_none() && span.file.is_some() {
            self.of_source_variable[id] = self.declare(
                module.names[name].into(),
                ty,
                scope.is_none(),
                Location {
                    scope,
                    ..span.into()
                },
            );
        }
        self.of_source_variable[id]
    }

    /// A pointer stands for what it points to.
    fn value_variable(&mut self, value: Value, is_global: bool) -> Option<u32> {
        let module = self.subject.module;
        if self.of_value[value].is_none() {
            let name = match &self.value_names {
                Some(names) => format!("%{}", names[value]),
                None => module.name(value)?.into(),
            };
            let ty = module
                .types
                .pointee(module.ty(value))
                .unwrap_or(module.ty(value));
            self.of_value[value] = self.declare(name, ty, is_global, Location::default());
        }
        self.of_value[value]
    }

    fn write(&mut self, variable: u32, offset: usize, components: &[Bits]) {
        let Trace {
            writes, numbers, ..
        } = &mut self.trace;
        writes.push([
            variable,
            offset as u32,
            numbers.len() as u32,
            self.site,
            self.frame.number,
        ]);
        let scalars = self.scalars[variable as usize].iter().skip(offset);
        numbers.extend(
            scalars
                .zip(components)
                .map(|(scalar, &bits)| scalar.decode(bits)),
        );
    }

    /// From here on `variable` is `value`, or what that points to.
    fn hold(&mut self, variable: Option<u32>, value: Value, machine: &Machine) {
        let Some(variable) = variable else { return };
        let components = machine.value(value, self.lane);
        if self.subject.module.storage_class(value).is_none() {
            self.write(variable, 0, &components);
        } else if let Some(pointee) = machine.pointee(value, self.lane) {
            self.pointers[value] = Some((variable, components[0]));
            self.write(variable, 0, &pointee);
        }
    }

    fn define(&mut self, values: &[Value], machine: &Machine) {
        let module = self.subject.module;
        for &value in values {
            if self.value_names.is_some() && module.made_by(value, Op::Access).is_none() {
                let variable = self.value_variable(value, false);
                self.hold(variable, value, machine);
            }
        }
    }

    /// Inputs, outputs and private globals. Uniforms never change, and the page has them already.
    fn begin(&mut self, machine: &Machine) {
        let module = self.subject.module;
        self.trace.frames.push([0; 3]);
        for global in module.global_variables() {
            use StorageClass::{Input, Output, Private};
            if matches!(module.storage_class(global), Some(Input | Output | Private)) {
                let variable = self.value_variable(global, true);
                self.hold(variable, global, machine);
            }
        }
    }

    fn store(&mut self, pointer: Value, components: &[Bits], machine: &Machine) {
        if let Some((variable, start)) = self.pointers[self.subject.module.root_of(pointer)] {
            self.write(
                variable,
                machine.value(pointer, self.lane)[0].saturating_sub(start) as usize,
                components,
            );
        }
    }

    fn call(&mut self, callee: Function, arguments: &[Value], machine: &Machine) {
        self.trace
            .frames
            .push([self.frame.number, self.site, self.trace.writes.len() as u32]);
        self.callers.push((self.frame, self.function));
        self.frame = Frame {
            number: self.trace.frames.len() as u32 - 1,
            line: None,
        };
        self.function = callee;
        self.site = 0;
        let module = self.subject.module;
        self.define(module.parameters(callee), machine);
        for (&argument, &parameter) in arguments.iter().zip(module.parameters(callee)) {
            let source = module
                .made_by(argument, Op::Var)
                .and_then(|copy| self.parameter_behind(copy));
            if let Some(source) = source.filter(|_| self.value_names.is_none()) {
                let variable = self.source_variable(source);
                self.hold(variable, parameter, machine);
            }
        }
    }

    /// The callee may have written through its pointer arguments.
    fn come_back(&mut self, arguments: &[Value], machine: &Machine) {
        if let Some((frame, function)) = self.callers.pop() {
            self.frame = frame;
            self.function = function;
        }
        for root in arguments
            .iter()
            .map(|&argument| self.subject.module.root_of(argument))
        {
            if self.subject.module.made_by(root, Op::Var).is_some() || self.is_parameter(root) {
                self.hold(
                    self.pointers[root].map(|(variable, _)| variable),
                    root,
                    machine,
                );
            }
        }
    }

    fn is_parameter(&self, value: Value) -> bool {
        self.subject
            .module
            .parameters(self.function)
            .contains(&value)
    }

    fn ran(&mut self, data: &InstData, machine: &Machine) {
        // A `return` stops again if its line has called or assigned anything, so that a run's last stop shows its end.
        let now = [self.frame.number, self.trace.writes.len() as u32];
        if data.op == Op::Return && self.trace.stops.last().is_some_and(|stop| stop[1..] != now) {
            self.frame.line = None;
        }
        if self.is_seen(data) {
            self.arrive();
        }
        match data.detail {
            Detail::Callee(callee) => self.call(callee, &data.operands, machine),
            Detail::Variable {
                source: Some(source),
                ..
            }
            | Detail::Binding(source)
                if self.value_names.is_none() =>
            {
                let scope = self.subject.module.source_variables[source].scope;
                let is_for_callee =
                    self.parameter_behind(data).is_some() && scope != data.location.scope;
                let variable = self.source_variable(source).filter(|_| !is_for_callee);
                self.hold(
                    variable,
                    data.result().unwrap_or_else(|| data.operands[0]),
                    machine,
                );
            }
            _ if data.op == Op::Store => self.store(
                data.operands[0],
                &machine.value(data.operands[1], self.lane),
                machine,
            ),
            _ if data.op.is_construct() => {}
            _ => self.define(&data.results, machine),
        }
    }

    fn find_non_finite(&mut self, data: &InstData, machine: &Machine) -> Option<NonFinite> {
        let module = self.subject.module;
        let value = match data.op {
            // A constant that is not finite first shows where it is put.
            Op::Var | Op::Store | Op::Return => *data.operands.last()?,
            op if op == Op::Call || op.is_construct() => return None,
            _ => data.result()?,
        };
        let scalar = module
            .ty(value)
            .scalar()
            .filter(|scalar| scalar.is_float())?;
        machine
            .value(value, self.lane)
            .iter()
            .find(|&&bits| !scalar.decode(bits).is_finite())?;

        let shown =
            |value: &Value| value_text(module, module.ty(*value), machine.value(*value, self.lane));
        let operands = data
            .operands
            .iter()
            .filter(|&&operand| module.ty(operand).shape().is_some());
        let operation = format!(
            "{} {}",
            data.op.name(),
            operands.map(shown).collect::<Vec<_>>().join(", ")
        );
        let stop = (self.trace.stops.len() as u32)
            .checked_sub(1)
            .filter(|_| !self.trace.is_cut_short);
        Some(NonFinite {
            site: self.site,
            stop,
            operation: operation.trim_end().into(),
            result: shown(&value),
        })
    }
}

/// The IR's text tells one NaN from another by its bits, which mean nothing to the reader here.
fn value_text(module: &Module, ty: Type, mut components: Components) -> String {
    if ty.scalar() == Some(Scalar::Float) {
        for bits in components.iter_mut() {
            if Scalar::Float.decode(*bits).is_nan() {
                *bits = f32::NAN.to_bits().into();
            }
        }
    }
    text::constant_text(module, ty, &components)
}

fn number(id: impl Id) -> u32 {
    id.index() as u32
}

impl Observer for Recorder<'_> {
    fn lane(&self) -> Option<usize> {
        Some(self.lane)
    }

    fn notice(&mut self, moment: Moment, inst: Inst, lane: usize, machine: &Machine) -> bool {
        // In a workgroup, `lane()` counts through all the machines.
        let watched = std::mem::replace(&mut self.lane, lane);
        let module = self.subject.module;
        let data = &module[inst];
        if self.trace.frames.is_empty() {
            self.begin(machine);
        }
        let Trace {
            stops,
            frames,
            numbers,
            ..
        } = &self.trace;
        self.trace.is_cut_short |=
            stops.len().max(frames.len()) >= MOST_STOPS || numbers.len() >= MOST_NUMBERS;
        self.site = self.site_of(inst);

        match moment {
            _ if self.trace.is_cut_short => {}
            Moment::Ran => self.ran(data, machine),
            Moment::Turn => {
                // A loop that is all on one line still stops once a turn.
                let stops = self.trace.stops.len();
                if self.stops_at_turn[inst].replace(stops) == Some(stops) {
                    self.frame.line = None;
                    self.stops_at_turn[inst] = Some(stops + 1);
                }
                self.define(&module[data.regions[0]].parameters, machine);
            }
            Moment::Finished => {
                if data.op == Op::Call {
                    self.come_back(&data.operands, machine);
                }
                self.define(&data.results, machine);
            }
        }
        if moment == Moment::Ran && self.trace.non_finite.is_none() {
            self.trace.non_finite = self.find_non_finite(data, machine);
        }
        self.trace.instructions = machine.steps(lane) as f64;
        self.lane = watched;
        true
    }
}
