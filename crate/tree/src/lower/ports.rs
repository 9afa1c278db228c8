//! Entry points that have parameters and a result. In the IR they have neither: each input and
//! output is a global.
//!
//! ```text
//! fn main(@location(0) uv: vec2f) -> @location(0) vec4f {        %x = load %uv
//!     return vec4f(uv, 0, 1);                              =>    …
//! }                                                              store %result, %y
//!                                                                return
//! ```

use super::{Lowerer, varying};
use crate::entry_point::{EntryPoint, Port};
use crate::tree::ExpressionId;
use crate::types::Type;
use shaderscope_ir::spirv::{
    BuiltIn, Decoration as Kind, ExecutionMode as Mode, ExecutionModel, StorageClass,
};
use shaderscope_ir::{
    self as ir, Decoration, Decorations, ExecutionMode, Op, Operand, Scalar, Value, Values,
};

const GRID: Type = Type::vector(Scalar::Uint, 3);

/// The globals of the entry point that is being lowered.
#[derive(Default)]
pub struct Ports {
    inputs: Vec<Value>,
    outputs: Vec<Value>,
}

impl Lowerer<'_> {
    /// Lowers an entry point's own body, and adds it to the module.
    pub(super) fn entry_with_ports(&mut self, entry: &EntryPoint) {
        let source = &self.tree[entry.function];
        let function = self.add_function(entry.function, ir::Type::VOID);
        self.enter(function);
        let mut ports = Ports::default();
        for port in &entry.outputs {
            let pointer = self.port_variable(entry, port, StorageClass::Output);
            ports.outputs.push(pointer);
        }
        self.ports = Some(ports);

        let mut inputs = entry.inputs.iter();
        for (position, &parameter) in (0..).zip(&source.parameters) {
            let ty = self.tree[parameter].ty;
            let value = if let Type::Struct(id) = ty {
                let mut members = Values::new();
                for port in inputs.by_ref().take(self.tree.types[id].members.len()) {
                    members.push(self.read_port(entry, port));
                }
                let ty = self.value_type(ty);
                self.at(self.tree[parameter].span);
                Some(self.builder.construct(ty, &members))
            } else {
                inputs.next().map(|port| self.read_port(entry, port))
            };
            self.note_parameter(parameter, position);
            self.declare(parameter, StorageClass::Function, value);
        }
        for &id in &entry.globals {
            self.initialize_global(id);
        }
        self.run_body(entry.function, function);

        let Ports { inputs, outputs } = self.ports.take().unwrap_or_default();
        let mut interface = [inputs, outputs].concat();
        for &id in &entry.globals {
            interface.extend(self.bound_pointer(id));
        }
        let modes = self.modes(entry);
        self.builder.module.entry_points.push(ir::EntryPoint {
            name: source.name,
            stage: entry.model,
            function,
            modes,
            interface,
        });
    }

    fn modes(&mut self, entry: &EntryPoint) -> Vec<ExecutionMode> {
        let mut modes = Vec::new();
        if let Some(sides) = entry.workgroup_size {
            modes.push(self.workgroup_size(sides));
        }
        let is_depth = |port: &Port| port.built_in == Some(BuiltIn::FragDepth);
        if entry.outputs.iter().any(is_depth) {
            modes.push(ExecutionMode {
                mode: Mode::DepthReplacing,
                operands: Vec::new(),
            });
        }
        modes
    }

    fn workgroup_size(&mut self, sides: [ExpressionId; 3]) -> ExecutionMode {
        let tree = self.tree;
        if sides.iter().any(|&side| tree[side].is_specialized) {
            let operands = sides.map(|side| Operand::Global(self.specialized_value(side)));
            return ExecutionMode {
                mode: Mode::LocalSizeId,
                operands: operands.into(),
            };
        }
        let operands = sides.map(|side| Operand::Literal(tree.integer(side).unwrap_or(1) as u32));
        ExecutionMode {
            mode: Mode::LocalSize,
            operands: operands.into(),
        }
    }

    fn port_variable(&mut self, entry: &EntryPoint, port: &Port, class: StorageClass) -> Value {
        let mut ty = self.value_type(port.ty);
        if port.built_in == Some(BuiltIn::SampleMask) {
            // SPIR-V's mask is an array, with a word for every 32 samples.
            ty = self.builder.module.types.array(ty, 1);
        }
        let mut decorations = varying::decorations(&port.varying);
        if let Some(location) = port.varying.location {
            decorations.push(Decoration::number(Kind::Location, location));
        }
        if let Some(built_in) = port.built_in {
            decorations.push(Decoration::built_in(built_in));
            // Vulkan wants even a built-in integer to say that it is not interpolated.
            let is_interpolated =
                entry.model == ExecutionModel::Fragment && class == StorageClass::Input;
            if is_interpolated && port.ty == Type::UINT {
                decorations.push(Decoration::flag(Kind::Flat));
            }
        }
        self.at(port.span);
        let pointer = self.in_globals(|lowerer| lowerer.global(port.name, class, ty));
        self.builder.module.set_decorations(pointer, decorations);
        pointer
    }

    /// The place that holds a port's value, given its variable.
    fn port_place(&mut self, pointer: Value) -> Value {
        let module = &mut *self.builder.module;
        if module.decorations(pointer).built_in() != Some(BuiltIn::SampleMask) {
            return pointer;
        }
        let first = module.int(0);
        self.builder.access(pointer, &[first])
    }

    fn read_port(&mut self, entry: &EntryPoint, port: &Port) -> Value {
        if port.is_rank {
            return self.rank(entry, port);
        }
        // A rank may have asked for the same built-in, and a stage can have each only once.
        let module = &*self.builder.module;
        let is_same = |&pointer: &Value| {
            port.built_in.is_some() && module.decorations(pointer).built_in() == port.built_in
        };
        let declared = self.ports.iter().flat_map(|ports| &ports.inputs);
        let pointer = match declared.copied().find(is_same) {
            Some(pointer) => pointer,
            None => {
                let pointer = self.port_variable(entry, port, StorageClass::Input);
                self.ports.get_or_insert_default().inputs.push(pointer);
                pointer
            }
        };
        self.at(port.span);
        let place = self.port_place(pointer);
        self.builder.load(place)
    }

    /// `x + width * (y + height * z)`, for a position in the grid of workgroups or of invocations.
    fn rank(&mut self, entry: &EntryPoint, port: &Port) -> Value {
        let mut grid_port = Port {
            ty: GRID,
            is_rank: false,
            ..port.clone()
        };
        let position = self.read_port(entry, &grid_port);
        grid_port.built_in = Some(BuiltIn::NumWorkgroups);
        grid_port.name = self.builder.module.names.intern("workgroups");
        let workgroups = self.read_port(entry, &grid_port);
        let mut rank = self.builder.extract(position, &[2]);
        for axis in [1, 0] {
            let mut length = self.builder.extract(workgroups, &[axis]);
            if port.built_in == Some(BuiltIn::GlobalInvocationId)
                && let Some(sides) = entry.written_workgroup_size
            {
                let side = self.value(sides[axis as usize]);
                let side = self.builder.convert(side, Scalar::Uint);
                length = self.builder.op(Op::Mul, &[length, side]);
            }
            let earlier = self.builder.op(Op::Mul, &[rank, length]);
            let coordinate = self.builder.extract(position, &[axis]);
            rank = self.builder.op(Op::Add, &[earlier, coordinate]);
        }
        rank
    }

    /// A `return`. In an entry point with ports, the value goes to its outputs.
    pub(super) fn leave(&mut self, value: Option<Value>) {
        let (Some(ports), Some(value)) = (&self.ports, value) else {
            return self.builder.ret(value);
        };
        let is_struct = self.builder.ty(value).shape().is_none();
        for (position, pointer) in (0..).zip(ports.outputs.clone()) {
            let part = if is_struct {
                self.builder.extract(value, &[position])
            } else {
                value
            };
            let place = self.port_place(pointer);
            self.builder.store(place, part);
        }
        self.builder.ret(None);
    }
}
