//! The rules for regions and instructions.

use super::{Checked, Fault, Place, Progress, Validator, blame, require};
use crate::text::type_text;
use crate::*;
use rustc_hash::FxHashSet;
use spirv::StorageClass;

impl Validator<'_> {
    pub(super) fn region(&mut self, region: Region, owner: Place) -> Result<(), Fault> {
        let (module, outer_values) = (self.module, self.in_scope.len());
        blame(owner, self.region_start(region, owner))?;
        let insts = &module[region].insts;
        for (position, &inst) in insts.iter().enumerate() {
            self.inst(inst)?;
            let rule = match position + 1 == insts.len() {
                true => require(
                    module[inst].op.is_terminator(),
                    "a region must end in a terminator",
                ),
                false => require(
                    !module[inst].op.is_terminator(),
                    "a terminator must be last in its region",
                ),
            };
            blame(Place::Inst(inst), rule)?;
        }
        self.in_scope
            .drain(outer_values..)
            .for_each(|value| self.values[value] = Progress::After);
        Ok(())
    }

    fn region_start(&mut self, region: Region, owner: Place) -> Checked {
        let data = &self.module[region];
        require(
            !std::mem::replace(&mut self.seen_regions[region], true),
            "a region stands in two places",
        )?;
        if let Place::Inst(construct) = owner {
            require(!data.insts.is_empty(), "a region must end in a terminator")?;
            require(
                data.parameters.is_empty() || self.module[construct].op == Op::Loop,
                "only a loop has parameters",
            )?;
        }
        data.parameters
            .iter()
            .try_for_each(|&parameter| self.define(parameter, Definition::Parameter(region)))
    }

    pub(super) fn inst(&mut self, inst: Inst) -> Result<(), Fault> {
        let (data, place) = (&self.module[inst], Place::Inst(inst));
        blame(place, self.head(inst))?;
        self.insts[inst] = Progress::Inside;
        for &region in &data.regions {
            self.region(region, place)?;
        }
        self.insts[inst] = Progress::After;
        blame(
            place,
            data.results
                .iter()
                .try_for_each(|&result| self.define(result, Definition::Result(inst))),
        )
    }

    /// Everything about an instruction but what its regions hold.
    fn head(&mut self, inst: Inst) -> Checked {
        let data = &self.module[inst];
        require(
            self.insts[inst] == Progress::Before,
            "an instruction stands in two places",
        )?;
        data.operands
            .iter()
            .enumerate()
            .try_for_each(|(position, &operand)| self.use_of(operand, position))?;
        self.detail(data)?;
        let regions = match data.op {
            Op::If => 2,
            Op::Switch => data.cases().len() + 1,
            op => op.is_construct().into(),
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
        use Op::*;
        let suits = match (&data.detail, data.op) {
            (Detail::Callee(function), Call) => return self.function_of_module(*function),
            (Detail::Memory(operands), Load | Store) => return self.named_operands(operands),
            (Detail::Opaque(opaque), Opaque | OpaqueExit) => {
                self.named_operands(&opaque.operands)?;
                opaque
                    .operands
                    .iter()
                    .filter(|&&operand| operand == Operand::Next)
                    .count()
                    == data.operands.len()
            }
            (Detail::Indices(_), Extract | Insert | Swizzle | ArrayLength)
            | (Detail::Target(_), Exit | Repeat)
            | (Detail::Cases(_), Switch)
            | (Detail::Variable { .. }, Var)
            | (Detail::Binding(_), Bind)
            | (Detail::Roles(_), Sample | SampleLevel | Gather | Fetch | ImageRead | ImageWrite) => {
                true
            }
            // The type rules miss what else is needed.
            (Detail::None, op) => !matches!(op, Exit | Repeat | Switch | Opaque | OpaqueExit),
            _ => false,
        };
        if suits {
            Ok(())
        } else {
            Err(format!("this detail does not suit `{}`", data.op.name()))
        }
    }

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
        let (module, data) = (self.module, &self.module[inst]);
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
        let result = Some(result).filter(|&ty| ty != Type::VOID && !data.op.is_terminator());
        self.agree("its result", &data.results, result.into_iter())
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
                self.can_merge(parameters)
                    .and(self.can_merge(&data.results))
            }
            Op::Switch => self.cases(data).and(self.can_merge(&data.results)),
            Op::If | Op::Block => self.can_merge(&data.results),
            _ => Ok(()),
        }
    }

    fn cases(&self, switch: &InstData) -> Checked {
        let width = self
            .module
            .ty(switch.operands[0])
            .scalar()
            .map_or(64, Scalar::width);
        let (mut values, mut seen) = (switch.cases().iter().flatten(), FxHashSet::default());
        require(
            switch.cases().iter().all(|case| !case.is_empty()),
            "a case needs a value",
        )?;
        require(
            values
                .clone()
                .all(|bits| bits.leading_zeros() >= 64 - width),
            "a case is wider than the selector",
        )?;
        require(
            values.all(|&bits| seen.insert(bits)),
            "a value is in two cases",
        )
    }

    fn can_merge(&self, values: &[Value]) -> Checked {
        let types = &self.module.types;
        let is_handle = |&ty: &Type| match types.kind(ty) {
            TypeKind::Pointer { class, .. } => class != StorageClass::PhysicalStorageBuffer,
            kind => matches!(
                kind,
                TypeKind::Image(_) | TypeKind::Sampler | TypeKind::SampledImage(_)
            ),
        };
        // SPIR-V has variable pointers, and functions that return an image.
        match self
            .types_of(values)
            .find(is_handle)
            .filter(|_| self.module.header.version.is_none())
        {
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
