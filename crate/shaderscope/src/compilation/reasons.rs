//! Puts the uniformity analysis's chain of reasons into words.

use crate::diagnostic::Locator;
use crate::report::Remark;
use shaderscope_ir::{Module, Op, Value};
use shaderscope_opt::{Fact, Reason};

/// `chain` goes from an effect back to its source. The remarks go the other way, as a story does,
/// and leave out the links that the source has no name or place for.
pub(super) fn in_words(
    module: &Module,
    chain: impl Iterator<Item = Reason>,
    locator: &mut Locator,
) -> Vec<Remark> {
    let chain: Vec<Reason> = chain.collect();
    let mut remarks: Vec<Remark> = Vec::new();
    let mut cause = None;
    for &reason in chain.iter().rev() {
        let message = match cause.replace(reason.fact) {
            None => Some(source_in_words(module, reason)),
            Some(cause) => link_in_words(module, reason, cause),
        };
        if let Some(message) = message
            && remarks.last().is_none_or(|last| last.message != message)
        {
            let location = locator.location(module[reason.inst].location.span);
            remarks.push(Remark { message, location });
        }
    }
    remarks
}

fn named(module: &Module, value: Value, otherwise: &str) -> String {
    let name = module.name(value).filter(|name| !name.is_empty());
    name.map_or(otherwise.into(), |name| format!("`{name}`"))
}

fn source_in_words(module: &Module, Reason { fact, inst }: Reason) -> String {
    let op = module[inst].op;
    match fact {
        Fact::Varies(input) if op == Op::Var => {
            format!(
                "each invocation has its own {}",
                named(module, input, "input")
            )
        }
        Fact::Varies(memory) if module.storage_class(memory).is_some() => {
            let name = named(module, memory, "memory");
            format!("{name} is written here, so what an invocation reads depends on when it does")
        }
        _ => format!("`{}` can give each invocation another result", op.name()),
    }
}

fn link_in_words(module: &Module, Reason { fact, inst }: Reason, cause: Fact) -> Option<String> {
    let data = &module[inst];
    let op = data.op;
    let callee = data
        .callee()
        .map_or("", |callee| module.function_name(callee));
    Some(match (fact, cause) {
        (Fact::Varies(value), _) => {
            let name = named(module, value, "a value");
            match cause {
                Fact::SomeRun | Fact::SomeCall(_) => format!("only some invocations assign {name}"),
                Fact::Splits(construct) if module[construct].op == Op::Loop => {
                    format!("{name} depends on each invocation's way through this loop")
                }
                Fact::Splits(_) => format!("{name} depends on the way that each invocation took"),
                Fact::Outcome => format!("{name} comes out of this call of `{callee}`"),
                _ if op == Op::Call => format!("it is passed to `{callee}` as {name}"),
                _ if op == Op::Store => format!("it goes into {name}"),
                _ if op == Op::Load || op == Op::Access => return None,
                _ => format!("`{}` is computed from it", module.name(value)?),
            }
        }
        (Fact::SomeRun | Fact::Splits(_), Fact::Varies(_)) => {
            format!("this `{}` branches on it", op.name())
        }
        (Fact::SomeRun | Fact::Splits(_), _) if op.is_terminator() => {
            "only some invocations take this jump".into()
        }
        (Fact::SomeCall(_), _) => format!("only some invocations make this call of `{callee}`"),
        (Fact::Reads(function), Fact::Varies(_)) => {
            format!("`{}` reads it", module.function_name(function))
        }
        (Fact::Outcome, Fact::Varies(_)) => format!("it is passed to `{callee}`"),
        _ => return None,
    })
}
