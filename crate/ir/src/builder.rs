//! Appends instructions to a region, working out their types from the operation table.
//!
//! The builder checks nothing: operands that do not fit give a result of type void, which the validator reports.

use crate::*;
use spirv::StorageClass;

pub struct Builder<'a> {
    pub module: &'a mut Module,
    /// Where the next instruction goes.
    pub region: Region,
    /// What the next instruction is marked with.
    pub location: Location,
}

impl<'a> Builder<'a> {
    pub fn new(module: &'a mut Module, region: Region) -> Self {
        Self {
            module,
            region,
            location: Location::default(),
        }
    }

    /// Puts an existing instruction at the end of the region.
    pub fn append(&mut self, inst: Inst) {
        self.module[self.region].insts.push(inst);
    }

    /// An instruction with no results so far.
    pub fn inst(&mut self, op: Op, operands: &[Value], detail: Detail) -> Inst {
        let inst = self
            .module
            .insts
            .push(InstData::new(op, operands, detail, self.location));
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

    pub fn construct(&mut self, ty: Type, parts: &[Value]) -> Value {
        self.typed(Op::Construct, ty, parts, Detail::None)
    }

    /// A vector with the scalar `value` in each lane; with one lane, `value` itself.
    pub fn splat(&mut self, value: Value, lanes: u8) -> Value {
        let Some(scalar) = self.ty(value).scalar().filter(|_| lanes > 1) else {
            return value;
        };
        let ty = Type::vector(scalar, lanes);
        match self.module.as_constant(value) {
            Some(&[bits]) => self.module.constant(ty, &[bits; 4][..lanes.into()]),
            _ => self.construct(ty, &[value; 4][..lanes.into()]),
        }
    }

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
        let Some(from) = from_type.scalar().filter(|&from| from != to) else {
            return value;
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
        self.var(
            StorageClass::Function,
            ty,
            initializer,
            Detail::Variable {
                source: None,
                zeroed: false,
            },
        )
    }

    /// A pointer to a part of what `pointer` points to. An index into a struct is a constant.
    pub fn access(&mut self, pointer: Value, indices: &[Value]) -> Value {
        let pointee = self.module.types.as_pointer(self.ty(pointer));
        let part =
            pointee.and_then(|(class, ty)| Some((class, self.module.accessed_type(ty, indices)?)));
        let ty = part.map_or(Type::VOID, |(class, part)| {
            self.module.types.pointer(class, part)
        });
        let operands: Values = std::iter::once(pointer)
            .chain(indices.iter().copied())
            .collect();
        self.typed(Op::Access, ty, &operands, Detail::None)
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        self.op(Op::Load, &[pointer])
    }

    pub fn store(&mut self, pointer: Value, value: Value) {
        self.inst(Op::Store, &[pointer, value], Detail::None);
    }

    /// The result, unless the function returns void.
    pub fn call(&mut self, function: Function, arguments: &[Value]) -> Option<Value> {
        let inst = self.inst(Op::Call, arguments, Detail::Callee(function));
        let ty = self.module[function].result;
        (ty != Type::VOID).then(|| self.module.add_result(inst, ty))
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
        (
            inst,
            self.module[inst].regions[0],
            self.module[inst].regions[1],
        )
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

    pub fn ret(&mut self, result: Option<Value>) {
        self.inst(Op::Return, result.as_slice(), Detail::None);
    }

    pub fn is_terminated(&self) -> bool {
        self.module.terminator(self.region).is_some()
    }
}
