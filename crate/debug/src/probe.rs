//! Rewrites a fragment shader to draw one of its inner values in place of its colour.
//!
//! ```text
//! %d: float = length %p          %d: float = length %p
//!                          =>    store %probe, vec4(%d, 0, 0, 0)
//! return                         store %color, load %probe
//!                                return
//! ```

use super::subject::varyings_of;
use serde::Deserialize;
use shaderscope_ir::spirv::{Decoration as Kind, ExecutionModel, StorageClass};
use shaderscope_ir::{
    Builder, Decorations, Detail, Diagnostic, EntryPoint, FileId, Function, Id, Inst, Module, Op,
    Region, Scalar, Sources, Span, Type, Value,
};

/// In the lanes that the value does not have, and in all four where the code never came to it.
const NO_VALUE: f32 = -3e38;

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Probe {
    /// The last value of an expression: the index of its source, and its first and its last byte plus one.
    Expression(u32, u32, u32),
    /// One of the stage's inputs, by name.
    Input(String),
    /// How many instructions ran.
    Work,
}

impl Probe {
    /// Adds a private variable that follows the probed value, and stores it as the colour before each `return`.
    pub fn apply(&self, module: &mut Module, sources: &Sources) -> Result<(), Diagnostic> {
        let refuse = |message: &str| Diagnostic::error(Span::NOWHERE, message);
        let entries = fragment_entries(module);
        if entries.is_empty() {
            return Err(refuse("the shader has no `vec4` colour to replace"));
        }
        let first = if matches!(self, Probe::Work) {
            0.0
        } else {
            NO_VALUE
        };
        let first = module.number(Type::VEC4, first.into());
        let globals = module.globals;
        let detail = Detail::Variable {
            source: None,
            zeroed: false,
        };
        let probe = Builder::new(module, globals).var(
            StorageClass::Private,
            Type::VEC4,
            Some(first),
            detail,
        );

        match self {
            &Probe::Expression(source, start, end) => {
                let span = Span {
                    file: Some(FileId::from_index(source as usize)),
                    start,
                    end,
                };
                let found = find_expression(module, sources, span);
                let (place, value) = found.ok_or_else(|| {
                    refuse("select a whole expression that gives a number or a vector, and is not a constant")
                })?;
                after_each(module, |builder, inst| {
                    if inst == place {
                        let value = widen(builder, value);
                        builder.store(probe, value);
                    }
                });
            }
            Probe::Input(_) => {}
            Probe::Work => count_work(module, probe),
        }

        for (entry, color) in entries {
            let mut shown = probe;
            if let Probe::Input(name) = self {
                let is_wanted = |&global: &Value| {
                    module.name(global) == Some(name) && lanes(module, global).is_some()
                };
                shown = varyings_of(module, &entry, StorageClass::Input)
                    .find(is_wanted)
                    .unwrap_or(probe);
            }
            store_at_returns(module, entry.function, color, shown);
        }
        Ok(())
    }
}

fn store_at_returns(module: &mut Module, function: Function, color: Value, shown: Value) {
    for region in regions_under(module, module[function].body) {
        if let Some(last) = module
            .terminator(region)
            .filter(|&last| module[last].op == Op::Return)
        {
            module[region].insts.pop();
            let mut builder = Builder::new(module, region);
            let value = widen(&mut builder, shown);
            builder.store(color, value);
            builder.append(last);
        }
    }
}

/// Each fragment shader that has a colour, with that output.
fn fragment_entries(module: &Module) -> Vec<(EntryPoint, Value)> {
    let is_color = |&global: &Value| {
        module.types.pointee(module.ty(global)) == Some(Type::VEC4)
            && module.decorations(global).number(Kind::Location) == Some(0)
    };
    let mut entries = Vec::new();
    for entry in &module.entry_points {
        if entry.stage == ExecutionModel::Fragment
            && let Some(color) = varyings_of(module, entry, StorageClass::Output).find(is_color)
        {
            entries.push((entry.clone(), color));
        }
    }
    entries
}

/// Of a scalar or a vector, or of the one that a pointer points to.
fn lanes(module: &Module, value: Value) -> Option<u8> {
    module
        .types
        .pointee(module.ty(value))
        .unwrap_or(module.ty(value))
        .lanes()
}

/// A scalar or a vector, or the one that a pointer points to, as four floats.
fn widen(builder: &mut Builder, value: Value) -> Value {
    let lanes = lanes(builder.module, value).unwrap_or(4);
    let value = if builder.module.storage_class(value).is_some() {
        builder.load(value)
    } else {
        value
    };
    let mut parts = vec![builder.convert(value, Scalar::Float)];
    parts.extend((lanes..4).map(|_| builder.module.float(NO_VALUE)));
    if lanes == 4 {
        parts[0]
    } else {
        builder.construct(Type::VEC4, &parts)
    }
}

/// The value that a stretch of source stands for, and the instruction after which it is known.
fn find_expression(module: &Module, sources: &Sources, wanted: Span) -> Option<(Inst, Value)> {
    let text = &sources
        .iter()
        .find(|&(file, _)| Some(file) == wanted.file)?
        .1
        .text;
    // An expression is the same with or without the brackets round it and the semicolon after it.
    let bare = |span: Span| {
        let rest = text
            .get(span.bytes())
            .filter(|_| span.file == wanted.file)?
            .trim_start_matches(['(', ' ']);
        Some((
            span.end as usize - rest.len(),
            rest.trim_end_matches([')', ';', ' ']),
        ))
    };
    let (start, code) = bare(wanted)?;
    let is_wanted = |span: Span| bare(span) == Some((start, code));
    let candidate = |inst: Inst| {
        let data = &module[inst];
        let span = data.location.span;
        let value = match (data.op, &data.detail) {
            (_, &Detail::Variable { source, .. }) => {
                let name = source.map_or(span, |source| module.source_variables[source].span);
                data.result().filter(|_| is_wanted(name) || is_wanted(span))
            }
            (Op::Store, _) if is_wanted(span) => Some(data.operands[0]),
            _ if is_wanted(span) => data.result(),
            // A variable's name where only a part of it is read, or where it is assigned.
            (Op::Load | Op::Store, _) => Some(module.root_of(data.operands[0])).filter(|&root| {
                module.name(root) == Some(code) && bare(span).is_some_and(|own| own.0 == start)
            }),
            _ => None,
        };
        value
            .filter(|&value| lanes(module, value).is_some())
            .map(|value| (inst, value))
    };
    // The last is the whole expression, and others are steps on the way. Only a call has more to do afterwards.
    module
        .walk_functions()
        .filter_map(candidate)
        .max_by_key(|&(inst, _)| module[inst].op == Op::Call)
}

fn regions_under(module: &Module, body: Region) -> Vec<Region> {
    module
        .walk(body)
        .flat_map(|inst| module[inst].regions.iter().copied())
        .chain([body])
        .collect()
}

fn all_regions(module: &Module) -> Vec<Region> {
    module
        .function_order
        .iter()
        .flat_map(|&function| regions_under(module, module[function].body))
        .collect()
}

fn after_each(module: &mut Module, mut build: impl FnMut(&mut Builder, Inst)) {
    for region in all_regions(module) {
        for inst in std::mem::take(&mut module[region].insts) {
            let mut builder = Builder::new(module, region);
            builder.append(inst);
            build(&mut builder, inst);
        }
    }
}

/// Adds up the instructions that run. Only a construct can jump out of the middle of a region, so
/// the instructions up to and including each construct are counted with one addition.
fn count_work(module: &mut Module, counter: Value) {
    for region in all_regions(module) {
        let insts = std::mem::take(&mut module[region].insts);
        let runs: Vec<&[Inst]> = insts
            .split_inclusive(|&inst| module[inst].op.is_construct())
            .collect();
        for run in runs {
            let length = module.number(Type::VEC4, run.len() as f64);
            let mut builder = Builder::new(module, region);
            let so_far = builder.load(counter);
            let sum = builder.op(Op::Add, &[so_far, length]);
            builder.store(counter, sum);
            for &inst in run {
                builder.append(inst);
            }
        }
    }
}
