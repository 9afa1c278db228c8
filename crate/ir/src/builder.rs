//! Appends instructions to a region, working out their types from the operation table.
//!
//! The builder checks nothing: operands that do not fit give a result of type void, which the
//! validator reports.

use crate::{
    Bits, Detail, Function, Inst, InstData, Location, Module, Op, Opaque, Operand, Region, Scalar,
    Type, Value, Values,
};
use spirv::StorageClass;

/// A place to append instructions. Each method that makes one gives its result.
pub struct Builder<'a> {
    pub module: &'a mut Module,
    /// Where the next instruction goes.
    pub region: Region,
    /// What the next instruction is marked with.
    pub location: Location,
}

impl<'a> Builder<'a> {
    /// A builder whose instructions have no place in the source.
    pub fn new(module: &'a mut Module, region: Region) -> Self {
        Self::at(module, region, Location::default())
    }

    /// A builder whose instructions are marked with `location`.
    #[inline]
    pub fn at(module: &'a mut Module, region: Region, location: Location) -> Self {
        Self {
            module,
            region,
            location,
        }
    }

    /// Puts an existing instruction at the end of the region.
    pub fn append(&mut self, inst: Inst) {
        self.module[self.region].insts.push(inst);
    }

    /// An instruction with no results so far.
    pub fn inst(&mut self, op: Op, operands: &[Value], detail: Detail) -> Inst {
        let data = InstData::new(op, operands, detail, self.location);
        let inst = self.module.insts.push(data);
        self.append(inst);
        inst
    }

    /// An instruction whose result type cannot be told from its operands.
    pub fn typed(&mut self, op: Op, ty: Type, operands: &[Value], detail: Detail) -> Value {
        let inst = self.inst(op, operands, detail);
        self.module.add_result(inst, ty)
    }

    /// An instruction whose result type follows from its operands and its detail.
    pub fn detailed(&mut self, op: Op, operands: &[Value], detail: Detail) -> Value {
        let inst = self.inst(op, operands, detail);
        let ty = self.module.result_type(inst).unwrap_or(Type::VOID);
        self.module.add_result(inst, ty)
    }

    /// An instruction whose result type follows from its operands.
    pub fn op(&mut self, op: Op, operands: &[Value]) -> Value {
        self.detailed(op, operands, Detail::None)
    }

    pub fn ty(&self, value: Value) -> Type {
        self.module.ty(value)
    }

    /// A vector, matrix, array or struct made of `parts`.
    pub fn construct(&mut self, ty: Type, parts: &[Value]) -> Value {
        self.typed(Op::Construct, ty, parts, Detail::None)
    }

    /// A vector with the scalar `value` in each lane; with one lane, `value` itself.
    pub fn splat(&mut self, value: Value, lanes: u8) -> Value {
        if lanes <= 1 {
            return value;
        }
        let Some(scalar) = self.ty(value).scalar() else {
            return value;
        };
        let ty = Type::vector(scalar, lanes);
        match self.module.as_constant(value) {
            Some(&[bits]) => self.module.constant(ty, &[bits; 4][..lanes.into()]),
            _ => self.construct(ty, &[value; 4][..lanes.into()]),
        }
    }

    /// The part of `composite` that the indices of `path` lead to.
    pub fn extract(&mut self, composite: Value, path: &[u32]) -> Value {
        self.detailed(Op::Extract, &[composite], Detail::Indices(path.into()))
    }

    /// A copy of `composite` with `part` at `path`.
    pub fn insert(&mut self, composite: Value, path: &[u32], part: Value) -> Value {
        self.detailed(Op::Insert, &[composite, part], Detail::Indices(path.into()))
    }

    /// The chosen lanes of a vector; a scalar where one is chosen.
    pub fn swizzle(&mut self, vector: Value, lanes: &[u32]) -> Value {
        match lanes {
            [_] => self.extract(vector, lanes),
            _ => self.detailed(Op::Swizzle, &[vector], Detail::Indices(lanes.into())),
        }
    }

    /// The same bits as another type; `value` itself if it has that type.
    pub fn bitcast(&mut self, value: Value, ty: Type) -> Value {
        if self.ty(value) == ty {
            value
        } else {
            self.typed(Op::Bitcast, ty, &[value], Detail::None)
        }
    }

    /// A scalar or vector as another kind of scalar, as GLSL's constructors do it.
    pub fn convert(&mut self, value: Value, to: Scalar) -> Value {
        let from_type = self.ty(value);
        let from = match from_type.scalar() {
            Some(from) if from != to => from,
            _ => return value,
        };
        let to_type = from_type.with_scalar(to);
        if from == Scalar::Bool {
            let choices = [
                value,
                self.module.number(to_type, 1.0),
                self.module.zero(to_type),
            ];
            self.op(Op::Select, &choices)
        } else if to == Scalar::Bool {
            let zero = self.module.zero(from_type);
            self.op(Op::Ne, &[value, zero])
        } else if from.is_float() || to.is_float() {
            self.typed(Op::Convert, to_type, &[value], Detail::None)
        } else if from.width() == to.width() {
            self.bitcast(value, to_type)
        } else {
            // `convert` keeps an integer's signedness, and `bitcast` its width.
            let resized_type = from_type.with_scalar(Scalar::integer(to.width(), from.is_signed()));
            let resized = self.typed(Op::Convert, resized_type, &[value], Detail::None);
            self.bitcast(resized, to_type)
        }
    }

    /// A pointer to a new variable. `detail` is a [`Detail::Variable`].
    pub fn var(
        &mut self,
        class: StorageClass,
        ty: Type,
        initializer: Option<Value>,
        detail: Detail,
    ) -> Value {
        let pointer = self.module.types.pointer(class, ty);
        self.typed(Op::Var, pointer, initializer.as_slice(), detail)
    }

    /// A local variable that the source does not know of.
    pub fn temporary(&mut self, ty: Type, initializer: Option<Value>) -> Value {
        let detail = Detail::Variable {
            source: None,
            zeroed: false,
        };
        self.var(StorageClass::Function, ty, initializer, detail)
    }

    /// A pointer to a part of what `pointer` points to. An index into a struct is a constant.
    pub fn access(&mut self, pointer: Value, indices: &[Value]) -> Value {
        let mut ty = Type::VOID;
        if let Some((class, whole)) = self.module.types.as_pointer(self.ty(pointer))
            && let Some(part) = self.module.accessed_type(whole, indices)
        {
            ty = self.module.types.pointer(class, part);
        }
        let mut operands = Values::from([pointer]);
        operands.extend_from_slice(indices);
        self.typed(Op::Access, ty, &operands, Detail::None)
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        self.op(Op::Load, &[pointer])
    }

    pub fn store(&mut self, pointer: Value, value: Value) {
        self.inst(Op::Store, &[pointer, value], Detail::None);
    }

    /// A SPIR-V instruction that has no row, with each [`Operand::Next`] standing for one of
    /// `values`. Gives its result unless `ty` is void.
    pub fn opaque(
        &mut self,
        opcode: spirv::Op,
        ty: Type,
        values: &[Value],
        operands: Vec<Operand>,
    ) -> Option<Value> {
        crate::leave_to_full_module();
        let opaque = Opaque {
            opcode,
            set: None,
            operands,
        };
        let inst = self.inst(Op::Opaque, values, Detail::Opaque(Box::new(opaque)));
        if ty == Type::VOID {
            return None;
        }
        Some(self.module.add_result(inst, ty))
    }

    /// Calls the function, and gives its result unless that is void.
    pub fn call(&mut self, function: Function, arguments: &[Value]) -> Option<Value> {
        let inst = self.inst(Op::Call, arguments, Detail::Callee(function));
        let ty = self.module[function].result;
        if ty == Type::VOID {
            return None;
        }
        Some(self.module.add_result(inst, ty))
    }

    fn begin(&mut self, op: Op, operands: &[Value], detail: Detail, regions: usize) -> Inst {
        let inst = self.inst(op, operands, detail);
        self.module[inst].regions = (0..regions).map(|_| self.module.add_region()).collect();
        inst
    }

    /// An `if`, and its empty then and else regions. Like every construct, it gets its results from
    /// [`Module::add_result`], and each of its regions needs a terminator.
    pub fn begin_if(&mut self, condition: Value) -> (Inst, Region, Region) {
        let inst = self.begin(Op::If, &[condition], Detail::None, 2);
        let regions = &self.module[inst].regions;
        (inst, regions[0], regions[1])
    }

    /// A `switch` with an empty region for each case, and one more for the default.
    pub fn begin_switch(&mut self, selector: Value, cases: Vec<Vec<Bits>>) -> Inst {
        let regions = cases.len() + 1;
        self.begin(Op::Switch, &[selector], Detail::Cases(cases), regions)
    }

    /// A `loop` and its empty body, which has a parameter for each initial value.
    pub fn begin_loop(&mut self, initial: &[Value]) -> (Inst, Region) {
        let inst = self.begin(Op::Loop, initial, Detail::None, 1);
        let body = self.module[inst].regions[0];
        for &value in initial {
            self.module.add_parameter(body, self.module.ty(value));
        }
        (inst, body)
    }

    /// A `block` and its empty body.
    pub fn begin_block(&mut self) -> (Inst, Region) {
        let inst = self.begin(Op::Block, &[], Detail::None, 1);
        (inst, self.module[inst].regions[0])
    }

    /// Builds in another region, then comes back to this one.
    pub fn within<Outcome>(
        &mut self,
        region: Region,
        build: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        let outer = std::mem::replace(&mut self.region, region);
        let outcome = build(self);
        self.region = outer;
        outcome
    }

    pub fn exit(&mut self, construct: Inst, results: &[Value]) {
        self.inst(Op::Exit, results, Detail::Target(construct));
    }

    pub fn repeat(&mut self, construct: Inst, parameters: &[Value]) {
        self.inst(Op::Repeat, parameters, Detail::Target(construct));
    }

    /// A `return`.
    pub fn ret(&mut self, result: Option<Value>) {
        self.inst(Op::Return, result.as_slice(), Detail::None);
    }

    /// Ends a region whose end is never reached.
    pub fn unreachable(&mut self) {
        self.inst(Op::Unreachable, &[], Detail::None);
    }

    /// Whether the region already ends in a terminator.
    pub fn is_terminated(&self) -> bool {
        self.module.terminator(self.region).is_some()
    }
}
