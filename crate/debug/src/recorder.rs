//! Watches one invocation on the interpreter, and writes its [`Trace`].

use super::non_finite::{Place, Tracker};
use super::subject::varyings_of;
use super::trace::Identity;
use super::{Site, Subject, Trace, TracedType, TracedVariable};
use rustc_hash::FxHashMap;
use shaderscope_interp::{Machine, Moment, Observer, scalars_of};
use shaderscope_ir::spirv::StorageClass;
use shaderscope_ir::{
    Bits, Detail, EntryPoint, Function, Id, Inst, Module, Op, Scalar, SideTable, SourceVariable,
    Span, Type, Value, text,
};

const MOST_STOPS: usize = 1 << 20;
const MOST_NUMBERS: usize = 4 << 20;
/// A larger variable is not followed.
pub const MOST_COMPONENTS: usize = 1 << 14;

pub fn is_followed(module: &Module, ty: Type) -> bool {
    module.types.is_data(ty) && module.types.components(ty) <= MOST_COMPONENTS
}

#[derive(Clone, Copy, Default)]
struct Frame {
    number: u32,
    /// The source and the line of its latest stop.
    line: Option<(u32, u32)>,
    stop: Option<u32>,
}

pub(super) struct Recorder<'a> {
    subject: &'a Subject<'a>,
    entry: &'a EntryPoint,
    stoppable: SideTable<Inst, bool>,
    pub trace: Trace,
    pub lane: usize,
    /// Set where the variables to show are the IR's values.
    value_names: Option<SideTable<Value, String>>,
    listing_lines: SideTable<Inst, Option<u32>>,
    sites: SideTable<Inst, Option<u32>>,
    /// How many stops there were when each loop last began a turn.
    stops_at_turn: SideTable<Inst, Option<usize>>,
    /// See [`Site::order`].
    orders: SideTable<Inst, u32>,
    /// The number of each variable so far, or `None` for one that is not followed.
    variables: FxHashMap<Identity, Option<u32>>,
    tracker: Tracker<'a>,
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
    pub fn new(subject: &'a Subject, entry: &'a EntryPoint) -> Self {
        let module = subject.module;
        let mut listing_lines = SideTable::default();
        for (line, inst) in (1..).zip(subject.listing.iter().flat_map(|listing| &listing.lines)) {
            if let &Some(inst) = inst {
                listing_lines[inst] = Some(line);
            }
        }
        let mut orders = SideTable::default();
        for (order, inst) in (1..).zip(module.walk_functions()) {
            orders[inst] = order;
        }
        let scope_parents = module
            .scopes
            .iter()
            .map(|(_, scope)| scope.parent.map(number))
            .collect();
        Self {
            subject,
            entry,
            stoppable: subject.stoppable(),
            trace: Trace {
                sites: vec![Site::default()],
                scope_parents,
                ..Trace::default()
            },
            lane: 0,
            value_names: subject.shows_values().then(|| text::value_names(module)),
            listing_lines,
            sites: SideTable::default(),
            stops_at_turn: SideTable::default(),
            orders,
            variables: FxHashMap::default(),
            tracker: Tracker::new(module),
            pointers: SideTable::default(),
            scalars: Vec::new(),
            frame: Frame::default(),
            function: entry.function,
            callers: Vec::new(),
            site: 0,
        }
    }

    pub fn finish(mut self) -> Trace {
        self.tracker.report(&mut self.trace);
        self.trace
    }

    fn site_of(&mut self, inst: Inst) -> u32 {
        if let Some(site) = self.sites[inst] {
            return site;
        }
        let module = self.subject.module;
        let location = module[inst].location;
        let place = match self.subject.listing {
            Some(_) => self.listing_lines[inst].map(|line| (0, line)),
            None => self.subject.source_line(location.span),
        };
        let site = place.map_or(0, |(source, line)| {
            let function = module.function_name(self.function).into();
            self.trace.sites.push(Site {
                source,
                line,
                scope: location.scope.map(number),
                function,
                order: self.orders[inst],
                inst: Some(inst),
            });
            self.trace.sites.len() as u32 - 1
        });
        *self.sites[inst].insert(site)
    }

    /// Records a stop, unless the latest one of this call was on the same line.
    fn arrive(&mut self, machine: &Machine) {
        let Site { source, line, .. } = self.trace.sites[self.site as usize];
        if self.site != 0 && self.frame.line.replace((source, line)) != Some((source, line)) {
            self.frame.stop = Some(self.trace.stops.len() as u32);
            self.trace
                .stops
                .push([self.site, self.frame.number, self.trace.writes.len() as u32]);
            self.trace.stop_times.push(machine.total_steps());
        }
    }

    /// The number of a variable, which `describe` is asked about when the run first meets it.
    fn variable(
        &mut self,
        identity: Identity,
        ty: Type,
        describe: impl FnOnce(&Self, TracedVariable) -> Option<TracedVariable>,
    ) -> Option<u32> {
        if let Some(&known) = self.variables.get(&identity) {
            return known;
        }
        let module = self.subject.module;
        let mut id = None;
        if is_followed(module, ty) {
            let blank = TracedVariable {
                name: String::new(),
                ty: TracedType::of(module, ty),
                is_global: false,
                line: 0,
                scope: None,
                order: 0,
                span: Span::NOWHERE,
                identity,
            };
            if let Some(variable) = describe(self, blank) {
                id = Some(self.trace.variables.len() as u32);
                self.trace.variables.push(variable);
                self.scalars.push(scalars_of(&module.types, ty));
            }
        }
        self.variables.insert(identity, id);
        id
    }

    /// A local variable is known by its `pointer`, as a function can be in the module several times.
    fn source_variable(&mut self, id: SourceVariable, pointer: Option<Value>) -> Option<u32> {
        let module = self.subject.module;
        let data = module.source_variables[id];
        let identity = match pointer {
            Some(pointer) if data.parameter.is_none() => Identity::Value(pointer),
            _ => Identity::Source(id),
        };
        // In GLSL ES 1.00 a body has a scope apart from that of the parameters, and the IR leaves that one out.
        let declaration = pointer.and_then(|pointer| module.producer(pointer));
        let scope = data
            .scope
            .or(declaration.and_then(|inst| module[inst].location.scope));
        self.variable(identity, data.ty, |recorder, blank| {
            Some(TracedVariable {
                name: module.names[data.name].into(),
                is_global: scope.is_none(),
                line: recorder.subject.sources.line(data.span)?,
                scope: scope.map(number),
                order: recorder.order_of(identity),
                span: data.span,
                ..blank
            })
        })
    }

    /// A pointer stands for what it points to.
    fn value_variable(&mut self, value: Value, is_global: bool) -> Option<u32> {
        let module = self.subject.module;
        let ty = module
            .types
            .pointee(module.ty(value))
            .unwrap_or(module.ty(value));
        let identity = Identity::Value(value);
        self.variable(identity, ty, |recorder, blank| {
            let name = match &recorder.value_names {
                Some(names) => format!("%{}", names[value]),
                None => module.name(value)?.into(),
            };
            Some(TracedVariable {
                name,
                is_global,
                order: recorder.order_of(identity),
                span: declaration_of(module, value),
                ..blank
            })
        })
    }

    /// See [`TracedVariable::order`]. A construct's result comes after all that is inside it.
    fn order_of(&self, identity: Identity) -> u32 {
        let module = self.subject.module;
        let Identity::Value(value) = identity else {
            return 0;
        };
        let Some(inst) = module.producer(value) else {
            return 0;
        };
        let inside = module[inst]
            .regions
            .iter()
            .flat_map(|&region| module.walk(region));
        self.orders[inside.last().unwrap_or(inst)]
    }

    fn write(&mut self, variable: u32, offset: usize, components: &[Bits], machine: &Machine) {
        self.trace.write_times.push(machine.total_steps());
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
            self.write(variable, 0, &components, machine);
        } else if let Some(pointee) = machine.pointee(value, self.lane) {
            self.pointers[value] = Some((variable, components[0]));
            self.write(variable, 0, &pointee, machine);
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
        let inputs = varyings_of(module, self.entry, StorageClass::Input);
        let outputs = varyings_of(module, self.entry, StorageClass::Output);
        let private = module
            .global_variables()
            .filter(|&global| module.storage_class(global) == Some(StorageClass::Private));
        for global in inputs.chain(outputs).chain(private) {
            let variable = self.value_variable(global, true);
            self.hold(variable, global, machine);
        }
    }

    fn store(&mut self, pointer: Value, components: &[Bits], machine: &Machine) {
        if let Some((variable, start)) = self.pointers[self.subject.module.root_of(pointer)] {
            self.write(
                variable,
                machine.value(pointer, self.lane)[0].saturating_sub(start) as usize,
                components,
                machine,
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
            ..Frame::default()
        };
        self.function = callee;
        self.site = 0;
        let module = self.subject.module;
        self.define(module.parameters(callee), machine);
        for (&argument, &parameter) in arguments.iter().zip(module.parameters(callee)) {
            let source = module
                .made_by(argument, Op::Var)
                .and_then(|copy| self.subject.parameter_behind(copy));
            if let Some(source) = source.filter(|_| self.value_names.is_none()) {
                let variable = self.source_variable(source, None);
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

    fn ran(&mut self, inst: Inst, machine: &Machine) {
        let data = &self.subject.module[inst];
        // A `return` stops again if its line has called or assigned anything, so that a run's last stop shows its end.
        let now = [self.frame.number, self.trace.writes.len() as u32];
        if data.op == Op::Return && self.trace.stops.last().is_some_and(|stop| stop[1..] != now) {
            self.frame.line = None;
        }
        if self.stoppable[inst] {
            self.arrive(machine);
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
                    self.subject.parameter_behind(data).is_some() && scope != data.location.scope;
                let variable = self
                    .source_variable(source, data.result())
                    .filter(|_| !is_for_callee);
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
}

/// The span of the name with which the source declares a variable.
pub fn declaration_of(module: &Module, pointer: Value) -> Span {
    match module.made_by(pointer, Op::Var).map(|data| &data.detail) {
        Some(&Detail::Variable {
            source: Some(source),
            ..
        }) => module.source_variables[source].span,
        _ => Span::NOWHERE,
    }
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
            Moment::Ran => self.ran(inst, machine),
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
        if moment == Moment::Ran {
            let stop = if self.trace.is_cut_short {
                None
            } else {
                self.frame.stop
            };
            self.tracker.ran(
                inst,
                Place {
                    site: self.site,
                    stop,
                },
                machine,
                lane,
            );
        }
        self.trace.instructions = machine.steps(lane) as f64;
        self.lane = watched;
        true
    }
}
