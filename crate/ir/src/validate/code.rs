//! The rules for regions and instructions.

use super::{Checked, Fault, Place, Progress, Validator, blame, require};
use crate::text::type_text;
use crate::{
    Definition, Detail, Effect, Inst, InstData, Op, Operand, Region, Scalar, Type, TypeKind, Value,
};
use rustc_hash::FxHashSet;
use spirv::StorageClass;

impl Validator<'_> {
    pub(super) fn region(&mut self, region: Region, owner: Place) -> Result<(), Fault> {
        let module = self.module;
        let outer_values = self.in_scope.len();
        blame(owner, self.region_start(region, owner))?;
        let insts = &module[region].insts;
        for (position, &inst) in insts.iter().enumerate() {
            self.inst(inst)?;
            let is_terminator = module[inst].op.is_terminator();
            let rule = if position + 1 == insts.len() {
                require(is_terminator, "a region must end in a terminator")
            } else {
                require(!is_terminator, "a terminator must be last in its region")
            };
            blame(Place::Inst(inst), rule)?;
        }
        for value in self.in_scope.drain(outer_values..) {
            self.values[value] = Progress::After;
        }
        Ok(())
    }

    fn region_start(&mut self, region: Region, owner: Place) -> Checked {
        let data = &self.module[region];
        require(!self.seen_regions[region], "a region stands in two places")?;
        self.seen_regions[region] = true;
        if let Place::Inst(construct) = owner {
            require(!data.insts.is_empty(), "a region must end in a terminator")?;
            require(
                data.parameters.is_empty() || self.module[construct].op == Op::Loop,
                "only a loop has parameters",
            )?;
        }
        for &parameter in &data.parameters {
            self.define(parameter, Definition::Parameter(region))?;
        }
        Ok(())
    }

    pub(super) fn inst(&mut self, inst: Inst) -> Result<(), Fault> {
        let data = &self.module[inst];
        let place = Place::Inst(inst);
        blame(place, self.head(inst))?;
        self.insts[inst] = Progress::Inside;
        for &region in &data.regions {
            self.region(region, place)?;
        }
        self.insts[inst] = Progress::After;
        for &result in &data.results {
            blame(place, self.define(result, Definition::Result(inst)))?;
        }
        Ok(())
    }

    /// Checks everything about an instruction except what its regions hold.
    fn head(&mut self, inst: Inst) -> Checked {
        let data = &self.module[inst];
        require(
            self.insts[inst] == Progress::Before,
            "an instruction stands in two places",
        )?;
        for (position, &operand) in data.operands.iter().enumerate() {
            self.use_of(operand, position)?;
        }
        self.detail(data)?;
        let regions = match data.op {
            Op::If => 2,
            Op::Switch => data.cases().len() + 1,
            Op::Loop | Op::Block => 1,
            _ => 0,
        };
        require(
            data.regions.len() == regions,
            "this has the wrong number of regions",
        )?;
        self.placement(data)?;
        self.type_rule(inst)?;
        self.control_flow(data)
    }

    fn detail(&self, data: &InstData) -> Checked {
        let suits = match (&data.detail, data.op) {
            (Detail::Callee(function), Op::Call) => return self.function_of_module(*function),
            (Detail::Memory(operands), Op::Load | Op::Store) => {
                return self.named_operands(operands);
            }
            (Detail::Opaque(opaque), Op::Opaque | Op::OpaqueExit) => {
                self.named_operands(&opaque.operands)?;
                let is_ordinary = |operand: &&Operand| **operand == Operand::Next;
                opaque.operands.iter().filter(is_ordinary).count() == data.operands.len()
            }
            (Detail::Indices(_), Op::Extract | Op::Insert | Op::Swizzle | Op::ArrayLength)
            | (Detail::Target(_), Op::Exit | Op::Repeat)
            | (Detail::Cases(_), Op::Switch)
            | (Detail::Variable { .. }, Op::Var)
            | (Detail::Binding(_), Op::Bind)
            | (Detail::Roles(_), Op::Sample | Op::SampleLevel | Op::Gather)
            | (Detail::Roles(_), Op::Fetch | Op::ImageRead | Op::ImageWrite) => true,
            (Detail::Scan { .. }, op) => op.can_scan(),
            // Any other operation that lacks a detail it needs is refused by its type rule.
            (Detail::None, Op::Exit | Op::Repeat | Op::Switch | Op::Opaque | Op::OpaqueExit) => {
                false
            }
            (Detail::None, _) => true,
            _ => false,
        };
        if suits {
            Ok(())
        } else {
            Err(format!("this detail does not suit `{}`", data.op.name()))
        }
    }

    /// Checks that the instruction may stand where it does: among the globals, or in a function.
    fn placement(&self, data: &InstData) -> Checked {
        let is_global = self.function.is_none();
        match data.op {
            Op::Var => {
                let class = data
                    .result()
                    .and_then(|result| self.module.storage_class(result));
                let is_placed =
                    class.is_none_or(|class| (class != StorageClass::Function) == is_global);
                require(
                    is_placed,
                    "a variable is in a function if, and only if, its class is `Function`",
                )
            }
            Op::Specialization => require(is_global, "a specialization constant must be a global"),
            op if is_global && op != Op::Opaque && op.effect() != Effect::Pure => {
                Err(format!("`{}` cannot stand among the globals", op.name()))
            }
            _ => Ok(()),
        }
    }

    fn type_rule(&self, inst: Inst) -> Checked {
        let module = self.module;
        let data = &module[inst];
        let result = module.result_type(inst).map_err(|expected| {
            format!(
                "`{}` expects {expected}, and has {}",
                data.op.name(),
                self.type_list(self.types_of(&data.operands))
            )
        })?;
        if data.op.is_construct() {
            return Ok(());
        }
        let has_result = result != Type::VOID && !data.op.is_terminator();
        let expected: &[Type] = if has_result { &[result] } else { &[] };
        self.agree("its result", &data.results, expected.iter().copied())
    }

    fn control_flow(&self, data: &InstData) -> Checked {
        let module = self.module;
        if let Some(target) = data.target() {
            require(
                self.insts[target] == Progress::Inside,
                "its target is not a construct around it",
            )?;
            if data.op == Op::Exit {
                return self.agree(
                    "what it gives",
                    &data.operands,
                    self.types_of(&module[target].results),
                );
            }
            require(module[target].op == Op::Loop, "only a loop can be repeated")?;
            let parameters = &module[module[target].regions[0]].parameters;
            return self.agree("what it gives", &data.operands, self.types_of(parameters));
        }
        match data.op {
            Op::Return => {
                let result = self
                    .function
                    .map(|function| module[function].result)
                    .filter(|&ty| ty != Type::VOID);
                self.agree("what it gives", &data.operands, result.into_iter())
            }
            Op::Loop => {
                let parameters = &module[data.regions[0]].parameters;
                self.agree(
                    "what it starts with",
                    &data.operands,
                    self.types_of(parameters),
                )?;
                self.can_merge(parameters)?;
                self.can_merge(&data.results)
            }
            Op::Switch => {
                self.cases(data)?;
                self.can_merge(&data.results)
            }
            Op::If | Op::Block => self.can_merge(&data.results),
            _ => Ok(()),
        }
    }

    fn cases(&self, switch: &InstData) -> Checked {
        let selector = self.module.ty(switch.operands[0]);
        let width = selector.scalar().map_or(64, Scalar::width);
        let cases = switch.cases();
        require(
            cases.iter().all(|case| !case.is_empty()),
            "a case needs a value",
        )?;
        for bits in cases.iter().flatten() {
            require(
                bits.leading_zeros() >= 64 - width,
                "a case is wider than the selector",
            )?;
        }
        let mut seen = FxHashSet::default();
        for &bits in cases.iter().flatten() {
            require(seen.insert(bits), "a value is in two cases")?;
        }
        Ok(())
    }

    /// Checks that these results or parameters of a construct have types that a phi may have.
    fn can_merge(&self, values: &[Value]) -> Checked {
        // Only a module from SPIR-V has a version. It may have variable pointers, and functions
        // that return an image.
        if self.module.header.version.is_some() {
            return Ok(());
        }
        let types = &self.module.types;
        let is_handle = |&ty: &Type| match types.kind(ty) {
            TypeKind::Pointer { class, .. } => class != StorageClass::PhysicalStorageBuffer,
            TypeKind::Image(_) | TypeKind::Sampler | TypeKind::SampledImage(_) => true,
            _ => false,
        };
        match self.types_of(values).find(is_handle) {
            Some(ty) => Err(format!(
                "a `{}` cannot pass through a construct",
                type_text(self.module, ty)
            )),
            None => Ok(()),
        }
    }

    fn types_of(&self, values: &[Value]) -> impl Iterator<Item = Type> + Clone {
        values.iter().map(|&value| self.module.ty(value))
    }

    /// Checks that `values` have the `expected` types. `what` names them in the message.
    fn agree(
        &self,
        what: &str,
        values: &[Value],
        expected: impl Iterator<Item = Type> + Clone,
    ) -> Checked {
        if self.types_of(values).eq(expected.clone()) {
            return Ok(());
        }
        Err(format!(
            "{what} must be {}, not {}",
            self.type_list(expected),
            self.type_list(self.types_of(values))
        ))
    }

    fn type_list(&self, types: impl Iterator<Item = Type>) -> String {
        let names: Vec<String> = types.map(|ty| type_text(self.module, ty)).collect();
        if names.is_empty() {
            "nothing".into()
        } else {
            format!("`{}`", names.join(", "))
        }
    }
}
