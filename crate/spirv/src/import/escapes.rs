//! Repairs the uses of a value outside the region that defines it.
//!
//! In SPIR-V a value can be used wherever its definition dominates, such as after the loop that
//! made it. In the IR it cannot leave its region. So such a value is demoted to memory, as LLVM's
//! `reg2mem` does: it is stored in a variable where it is defined, and loaded at each use outside.
//! `promote` later turns that back into SSA. A pointer or an image cannot live in a variable, and
//! is made again where it is used.
//!
//! ```text
//!                                %v = var
//! loop { %x = … }      =>        loop { %x = …; store %v, %x }
//! use %x                         %y = load %v; use %y
//! ```

use rspirv::spirv::{self, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};
use shaderscope_ir::{
    Builder, Definition, Detail, Function, Inst, InstData, Module, Op, Region, Value, ValueData,
    Values, limits,
};

/// One walk repairs the uses, and so finds the values that need a variable. A second adds the
/// stores.
pub(super) fn capture(module: &mut Module, function: Function) {
    let body = module[function].body;
    let variables = module.add_region();
    let mut capturer = Capturer {
        ended: FxHashSet::default(),
        variables,
        stores: FxHashMap::default(),
    };
    capturer.region(module, body);
    if !capturer.stores.is_empty() {
        capturer.add_stores(module, body);
        let variables = std::mem::take(&mut module[variables].insts);
        module[body].insts.splice(0..0, variables);
    }
}

struct Capturer {
    /// Each value whose region has ended.
    ended: FxHashSet<Value>,
    /// The new `var` instructions.
    variables: Region,
    /// The variable of each value that needs one.
    stores: FxHashMap<Value, Value>,
}

impl Capturer {
    fn region(&mut self, module: &mut Module, region: Region) {
        for inst in std::mem::take(&mut module[region].insts) {
            let location = module[inst].location;
            let mut builder = Builder {
                module,
                region,
                location,
            };
            self.repair_operands(&mut builder, inst, 0);
            module[region].insts.push(inst);
            for inner in module[inst].regions.clone() {
                self.region(module, inner);
                let results = module[inner]
                    .insts
                    .iter()
                    .flat_map(|&inst| &module[inst].results);
                self.ended.extend(results.chain(&module[inner].parameters));
            }
        }
    }

    fn repair_operands(&mut self, builder: &mut Builder, inst: Inst, depth: usize) {
        for index in 0..builder.module[inst].operands.len() {
            let value = builder.module[inst].operands[index];
            if self.ended.contains(&value) {
                builder.module[inst].operands[index] = match builder.module[inst].op {
                    // A marker is only for the debugger, and is not worth a variable.
                    Op::Bind => builder.module.undefined(builder.ty(value)),
                    _ => self.bring(builder, value, depth),
                };
            }
        }
    }

    /// A value that is equal to `value` and can be used at the builder's place. `depth` counts the
    /// instructions that are being made again for one use.
    fn bring(&mut self, builder: &mut Builder, value: Value, depth: usize) -> Value {
        let module = &mut *builder.module;
        match module.producer(value) {
            Some(inst) if depth < limits::NESTING && must_be_remade(module, &module[inst]) => {
                let copy = module.insts.push(InstData {
                    results: Values::new(),
                    ..module[inst].clone()
                });
                let result = module.values.push(ValueData {
                    definition: Definition::Result(copy),
                    ..module[value]
                });
                module[copy].results.push(result);
                self.repair_operands(builder, copy, depth + 1);
                builder.append(copy);
                result
            }
            _ => {
                let variable = *self.stores.entry(value).or_insert_with(|| {
                    let variable = builder.within(self.variables, |builder| {
                        builder.temporary(builder.ty(value), None)
                    });
                    builder
                        .module
                        .suggest_name(variable, builder.module[value].name);
                    variable
                });
                builder.load(variable)
            }
        }
    }

    /// Stores each captured value as soon as it is defined.
    fn add_stores(&self, module: &mut Module, region: Region) {
        let insts = std::mem::take(&mut module[region].insts);
        let parameters = module[region].parameters.clone();
        let builder = &mut Builder::new(module, region);
        self.store(builder, &parameters);
        for inst in insts {
            builder.append(inst);
            builder.location = builder.module[inst].location;
            self.store(builder, &builder.module[inst].results.clone());
            for inner in builder.module[inst].regions.clone() {
                self.add_stores(builder.module, inner);
            }
        }
    }

    fn store(&self, builder: &mut Builder, values: &[Value]) {
        for &value in values {
            if let Some(&variable) = self.stores.get(&value) {
                builder.store(variable, value);
            }
        }
    }
}

/// Whether an instruction makes a pointer or a resource, and gives the same one if it runs again.
fn must_be_remade(module: &Module, data: &InstData) -> bool {
    match (data.op, &data.detail) {
        (Op::Access | Op::TexelPointer | Op::Combine | Op::ImageOf, _) => true,
        (Op::Load, _) => {
            module.storage_class(data.operands[0]) == Some(StorageClass::UniformConstant)
        }
        (_, Detail::Opaque(opaque)) => {
            matches!(
                opaque.opcode,
                spirv::Op::AccessChain
                    | spirv::Op::InBoundsAccessChain
                    | spirv::Op::UntypedAccessChainKHR
                    | spirv::Op::SampledImage
                    | spirv::Op::Image
            )
        }
        _ => false,
    }
}
