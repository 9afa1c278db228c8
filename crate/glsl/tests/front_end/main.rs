//! The front end from outside: text in, diagnostics and valid IR out. What the IR computes is
//! tested by the self-checking shaders in `tests/shaders`.

mod cases;
mod interface;
mod limits;
mod messages;
mod mutation;
mod saved_files;

use shaderscope_glsl::{Dialect, Options, analyze};
use shaderscope_ir::{Diagnostic, Module, Sources, validate};

struct Compiled {
    sources: Sources,
    diagnostics: Vec<Diagnostic>,
    module: Option<Module>,
}

/// Whatever is accepted must lower to valid IR.
fn compile(text: &str, options: &Options) -> Compiled {
    let mut sources = Sources::default();
    let file = sources.add("test", text);
    let analysis = analyze(&mut sources, &[file], options);
    let mut diagnostics = analysis.diagnostics.clone();
    let mut module = None;
    if !analysis.has_errors() && analysis.has_entry_point() {
        match analysis.lower() {
            Ok(lowered) => module = Some(lowered),
            Err(error) => diagnostics.push(error),
        }
    }
    if let Some(Err(invalid)) = module.as_ref().map(validate) {
        panic!("{invalid}\n{text}");
    }
    Compiled {
        sources,
        diagnostics,
        module,
    }
}

fn dialect(dialect: Dialect) -> Options<'static> {
    Options {
        dialect,
        ..Options::default()
    }
}

fn shadertoy(text: &str) -> Compiled {
    compile(text, &dialect(Dialect::Shadertoy))
}

impl Compiled {
    #[track_caller]
    fn module(&self) -> &Module {
        self.module
            .as_ref()
            .unwrap_or_else(|| panic!("{:#?}", self.diagnostics))
    }

    #[track_caller]
    fn only_error(&self) -> &Diagnostic {
        let errors: Vec<&Diagnostic> = self
            .diagnostics
            .iter()
            .filter(|each| each.is_error())
            .collect();
        assert_eq!(errors.len(), 1, "{errors:#?}");
        errors[0]
    }
}
