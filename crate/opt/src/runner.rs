//! Runs passes, and checks their work.

use crate::{Context, Pass, Settings};
use shaderscope_ir::{Diagnostic, Module, validate};

/// Runs passes one at a time over one module, which nothing else may change in between. In tests
/// and debug builds it validates the module after each.
pub struct Runner {
    pub context: Context,
    /// The passes that have found nothing to do since the module last changed.
    idle: Vec<&'static str>,
}

impl Runner {
    pub fn new(settings: Settings) -> Self {
        Self {
            context: Context {
                settings,
                ..Context::default()
            },
            idle: Vec::new(),
        }
    }

    /// Runs the pass, unless it is known to have nothing to do or an error has been reported. Gives
    /// whether the module changed.
    pub fn run(&mut self, pass: &Pass, module: &mut Module) -> bool {
        self.context.remarks.clear();
        if self.idle.contains(&pass.name) || self.has_failed() {
            return false;
        }
        let changed = (pass.run)(module, &mut self.context);
        if changed {
            self.idle.clear();
            self.check(pass, module);
        } else {
            self.idle.push(pass.name);
        }
        changed
    }

    fn check(&mut self, pass: &Pass, module: &Module) {
        if cfg!(debug_assertions)
            && !self.has_failed()
            && let Err(invalid) = validate(module)
        {
            let mut diagnostic = invalid
                .diagnostic()
                .note("this is a fault in the compiler, not in the shader");
            diagnostic.message =
                format!("the pass `{}` broke the IR: {}", pass.name, invalid.message);
            self.context.diagnostics.push(diagnostic);
        }
    }

    /// Whether a pass has reported an error.
    pub fn has_failed(&self) -> bool {
        self.context.diagnostics.iter().any(Diagnostic::is_error)
    }
}

#[cfg(test)]
mod tests {
    use super::{Context, Module, Pass, Runner, Settings};
    use shaderscope_ir::{Op, Sources, text};

    #[test]
    #[cfg(debug_assertions)]
    fn a_pass_that_breaks_the_ir_is_named_with_the_instruction() {
        let mut sources = Sources::default();
        let file = sources.add(
            "a.ir",
            "fn f(%x: float) -> float {\n  %y: float = sin %x\n  return %y\n}",
        );
        let mut module = text::parse(&sources, file).unwrap();
        let run = |module: &mut Module, _: &mut Context| {
            let first = module.walk_functions().next().unwrap();
            module[first].op = Op::Not;
            true
        };
        let mut runner = Runner::new(Settings::default());
        let vandal = Pass {
            name: "vandal",
            help: "",
            run,
        };
        runner.run(&vandal, &mut module);
        let fault = &runner.context.diagnostics[0];
        assert!(
            fault.message.starts_with("the pass `vandal` broke the IR"),
            "{fault:?}"
        );
        assert_eq!(fault.notes[0], "in `%y: float = not %x`");
    }
}
