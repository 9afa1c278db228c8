//! Every row of the operation table: its evaluator against known values, and its type rule against
//! a right use and against wrong ones.

use shaderscope_ir::{
    Batch, Bits, Components, Input, Inst, Module, Op, Scalar, Sources, StructType, Value, text,
    validate,
};

const VALUES: &str = concat!(
    include_str!("operations/values.txt"),
    include_str!("operations/narrow.txt")
);
const TYPES: &str = include_str!("operations/types.ir");

fn parse(text: &str) -> Module {
    let mut sources = Sources::default();
    let file = sources.add("test.ir", text);
    text::parse(&sources, file).expect(text)
}

struct Example {
    line: &'static str,
    module: Module,
    inst: Inst,
    expected: Vec<Bits>,
}

fn examples() -> impl Iterator<Item = Example> {
    VALUES
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with(';'))
        .map(|line| {
            let (instruction, result) = line.split_once(['=', '~']).unwrap();
            let holder = parse(&format!("fn f() {{ return {result} }}"));
            let result = holder[holder.walk_functions().next().unwrap()].operands[0];
            let ty = text::type_text(&holder, holder.ty(result));
            let module = parse(&format!(
                "fn f() {{ %result: {ty} = {instruction}\n return }}"
            ));
            let inst = module.walk_functions().next().unwrap();
            Example {
                line,
                module,
                inst,
                expected: holder.as_constant(result).unwrap().to_vec(),
            }
        })
}

fn all_insts(module: &Module) -> Vec<Inst> {
    module
        .walk(module.globals)
        .chain(module.walk_functions())
        .collect()
}

#[test]
fn every_operation_has_an_example() {
    let typed = parse(TYPES);
    let evaluated: Vec<Op> = examples()
        .map(|example| example.module[example.inst].op)
        .collect();
    let has_example = |op: Op| match op.row().evaluator {
        Some(_) => evaluated.contains(&op),
        None => all_insts(&typed).iter().any(|&inst| typed[inst].op == op),
    };
    assert_eq!(
        Op::ALL
            .iter()
            .copied()
            .filter(|&op| !has_example(op))
            .collect::<Vec<_>>(),
        []
    );
}

#[test]
fn evaluators_give_the_specified_values() {
    let mut wrong = Vec::new();
    for example in examples() {
        let module = &example.module;
        assert_eq!(validate(module), Ok(()));
        let actual = module.evaluate(example.inst).unwrap();
        let is_close = |(&x, &y): (&Bits, &Bits)| {
            (Scalar::Float.decode(x) / Scalar::Float.decode(y) - 1.0).abs() < 1e-6
        };
        let is_right = if example.line.contains('~') {
            actual.iter().zip(&example.expected).all(is_close)
        } else {
            actual[..] == example.expected
        };
        if !is_right {
            let ty = module.ty(module[example.inst].results[0]);
            let actual = text::constant_text(module, ty, &actual);
            wrong.push(format!("{}, not {actual}", example.line));
        }
    }
    assert_eq!(wrong, [""; 0]);
}

/// The other lanes hold awkward operands, on which no evaluator may panic.
#[test]
fn a_batch_gives_each_lane_its_own_result() {
    const AWKWARD: [f64; 7] = [
        0.0,
        -1.0,
        32.0,
        64.0,
        f64::NAN,
        f64::INFINITY,
        -2147483648.0,
    ];
    let width = 1 + AWKWARD.len().pow(2);
    for Example {
        line, module, inst, ..
    } in examples()
    {
        let data = &module[inst];
        let result = module.ty(data.results[0]);
        let widen = |(position, &operand): (usize, &Value)| -> Vec<Bits> {
            let scalar = module.ty(operand).scalar().unwrap_or(Scalar::Int);
            let others = (1..width)
                .map(|lane| scalar.encode(AWKWARD[lane / 7usize.pow(position as u32 % 2) % 7]));
            module
                .as_constant(operand)
                .unwrap()
                .iter()
                .flat_map(|&bits| others.clone().chain([bits]))
                .collect()
        };
        let widened: Vec<Vec<Bits>> = data.operands.iter().enumerate().map(widen).collect();
        let inputs = data
            .operands
            .iter()
            .zip(&widened)
            .map(|(&operand, components)| Input {
                ty: module.ty(operand),
                components,
            });
        let batch = Batch {
            types: &module.types,
            width,
            inputs: &inputs.collect::<Vec<_>>(),
            indices: data.indices(),
            result,
        };
        let mut out = vec![Bits::MAX; module.types.components(result) * width];
        let evaluator = data.op.row().evaluator.unwrap();
        if data.op.needs_widening(batch.inputs[0].ty, result) {
            shaderscope_ir::widened(evaluator, &batch, &mut out);
        } else {
            evaluator(&batch, &mut out);
        }
        let last_lane: Components = out.iter().copied().skip(width - 1).step_by(width).collect();
        assert_eq!(Some(last_lane), module.evaluate(inst), "{line}");
        if result.scalar().is_some_and(|scalar| scalar.width() < 64) {
            assert!(out.iter().all(|bits| bits >> 32 == 0), "{line}");
        }
    }
}

#[test]
fn type_rules_refuse_a_wrong_operand_and_an_extra_one() {
    for mut module in examples()
        .map(|example| example.module)
        .chain([parse(TYPES)])
    {
        assert_eq!(validate(&module), Ok(()));
        let stranger = module.types.add_struct(StructType::default());
        let stranger = module.zero(stranger);
        for inst in all_insts(&module) {
            let op = module[inst].op;
            let operands = module[inst].operands.clone();
            // `bind` takes any value.
            for position in usize::from(op == Op::Bind)..=operands.len() {
                module[inst].operands.insert(position, stranger);
                if position < operands.len() {
                    module[inst].operands.remove(position + 1);
                }
                let blamed = validate(&module).err().and_then(|invalid| invalid.inst);
                assert_eq!(blamed, Some(inst), "{}", text::inst_text(&module, inst));
                module[inst].operands = operands.clone();
            }
        }
    }
}
