//! Ports a checked source to another language, and reads the port back.
//!
//! Our own front ends know the rules of four of the five targets, such as that Skia must be able to
//! unroll every loop. What they refuse in a port is reported at the place in the source that it
//! came from, so no port is given that we know to be invalid.

use super::{Compilation, Goal, Host};
use crate::request::{Request, Source};
use crate::{HostName, Language, Options, Stage};
use shaderscope_ir::spirv::ExecutionModel;
use shaderscope_ir::{Diagnostic, FileId, Span};
use shaderscope_port::{self as port, Input, Port};
use shaderscope_shadertoy::PassKind;

/// Of what a target refuses, only so much is shown.
const MOST_REFUSALS: usize = 8;

/// What to do where Skia refuses something, by the first of these words that its message has.
#[rustfmt::skip]
const SKIA_ADVICE: [(&str, &str); 6] = [
    ("an index that", "loop over the array, and take the element where the counter equals the index"),
    ("loop", "write a `for` that counts to a constant, and leave it early with `break`"),
    ("array", "work on one element at a time, and pass arrays as `in` or `out` parameters"),
    ("uint", "compute with `int` or `float`; for a hash, choose one that uses only floats"),
    ("` is not available", "for bits, multiply and divide by powers of two, and use `mod`"),
    ("`default`", "move `default` to the end of the `switch`"),
];

#[derive(Clone, Debug)]
pub struct PortOptions {
    pub to: port::Language,
    /// Which of a WGSL module's entry points to keep. For HLSL the request has chosen.
    pub entry: Option<String>,
    pub is_offscreen: bool,
    pub function: Option<port::PlainFunction>,
}

impl PortOptions {
    /// For the whole shader.
    pub fn new(to: port::Language, request: &Request) -> Self {
        Self {
            to,
            entry: request.options.entry.clone(),
            is_offscreen: request.pass.is_some_and(|pass| pass != PassKind::Image),
            function: None,
        }
    }
}

impl Compilation {
    /// Ports a source that was compiled to [`Goal::Checked`]. Without a port, a diagnostic says why.
    pub fn port(&mut self, options: &PortOptions) -> Option<Port> {
        if self.failed() {
            return None;
        }
        let (port, mut problems) = self.port_and_read_back(options);
        self.problems.append(&mut problems);
        self.move_problems_into_view();
        port.filter(|_| !self.failed())
    }

    fn port_and_read_back(&self, given: &PortOptions) -> (Option<Port>, Vec<Diagnostic>) {
        let files = self.own_files();
        let input = match self.port_input(&files) {
            Ok(input) => input,
            Err(error) => return (None, vec![error]),
        };
        let mut options = port::Options {
            to: given.to,
            entry: given.entry.clone(),
            is_offscreen: given.is_offscreen,
            stage: match self.stage {
                Some(Stage::Vertex) => Some(ExecutionModel::Vertex),
                Some(Stage::Fragment) => Some(ExecutionModel::Fragment),
                Some(Stage::Compute) => Some(ExecutionModel::GLCompute),
                _ => None,
            },
            function: None,
            keeps_unused: true,
        };
        let attempt = |options: &port::Options| {
            let (port, mut problems) = port::port(&input, options);
            problems.extend(
                port.iter()
                    .flat_map(|port| refusals(port, options.to, input.tree.end)),
            );
            (port, problems)
        };
        let mut outcome = attempt(&options);
        // What the target cannot say may be in code that never runs.
        if let Some(cause) = outcome.1.iter().find(|each| each.is_error()).cloned() {
            options.keeps_unused = false;
            outcome = attempt(&options);
            if !outcome.1.iter().any(Diagnostic::is_error) {
                let warning = Diagnostic::warning(
                    cause.span,
                    "the port leaves out all that the entry point does not use",
                );
                outcome.1.push(warning.note(cause.message));
            }
        }
        // A plain function is no whole shader, so it is the whole one that has been read back.
        if given.function.is_some() && !outcome.1.iter().any(Diagnostic::is_error) {
            options.function = given.function.clone();
            let (function, problems) = port::port(&input, &options);
            outcome
                .1
                .retain(|each| !options.keeps_unused && !problems.contains(each));
            outcome.1.extend(problems);
            outcome.0 = function;
        }
        outcome
    }

    fn port_input<'a>(&'a self, files: &'a [FileId]) -> Result<Input<'a>, Diagnostic> {
        let (tree, macros, language) = if let Some(analysis) = &self.analysis {
            let language = if self.lang == Language::Sksl {
                port::Language::Sksl
            } else {
                port::Language::Glsl
            };
            (analysis.tree(), analysis.macros(), language)
        } else if let Some(analysis) = &self.hlsl_analysis {
            if analysis.tree().entry.is_none() {
                analysis.lower()?;
            }
            (analysis.tree(), analysis.macros(), port::Language::Hlsl)
        } else if let Some(analysis) = &self.wgsl_analysis {
            (analysis.tree(), &[][..], port::Language::Wgsl)
        } else {
            let error = Diagnostic::error(
                Span::NOWHERE,
                "only GLSL, SkSL, HLSL and WGSL can be ported",
            );
            return Err(error.help("compile it to the language that you want"));
        };
        Ok(Input {
            tree,
            sources: &self.sources,
            files,
            macros,
            language,
            is_shadertoy: self.lang == Language::Shadertoy,
        })
    }
}

/// The errors that the target's front end finds in a port. `elsewhere` is the place for one that
/// comes from no line of the source.
fn refusals(port: &Port, to: port::Language, elsewhere: Span) -> Vec<Diagnostic> {
    let options = Options {
        lang: Some(match to {
            port::Language::Wgsl => Language::Wgsl,
            port::Language::Hlsl => Language::Hlsl,
            port::Language::Glsl => Language::Glsl,
            port::Language::Sksl => Language::Sksl,
            port::Language::Msl => return Vec::new(),
        }),
        stage: match (to, port.stage) {
            (port::Language::Sksl, _) => Some(Stage::Shader),
            (_, Some(ExecutionModel::Vertex)) => Some(Stage::Vertex),
            (_, Some(ExecutionModel::Fragment)) => Some(Stage::Fragment),
            (_, Some(_)) => Some(Stage::Compute),
            (_, None) => None,
        },
        host: Some(HostName::Plain),
        ..Options::default()
    };
    let sources = vec![Source {
        name: "port".into(),
        text: port.text.clone(),
    }];
    let request = Request {
        sources,
        options,
        ..Request::default()
    };
    let checked = Compilation::new(request, Goal::Checked, Host::default());
    let mut refusals: Vec<Diagnostic> = Vec::new();
    for error in checked.problems.iter().filter(|each| each.is_error()) {
        let line = checked
            .sources
            .line(error.span)
            .map_or(0, |line| line as usize - 1);
        let mut origins = port.lines[..port.lines.len().min(line + 1)].iter().rev();
        let span = origins
            .find(|span| span.file.is_some())
            .copied()
            .unwrap_or(elsewhere);
        if refusals.len() == MOST_REFUSALS || refusals.iter().any(|earlier| earlier.span == span) {
            continue;
        }
        let mut refusal = Diagnostic::error(
            span,
            format!("{} refuses the port of this: {}", to.name(), error.message),
        );
        refusal.notes = error.notes.clone();
        refusal.notes.push(format!(
            "the port has `{}`",
            port.text.lines().nth(line).unwrap_or_default().trim()
        ));
        refusals.push(refusal.help(advice(to, error)));
    }
    refusals
}

/// A front end's own advice can be for the text of the port, such as to name another version.
fn advice(to: port::Language, error: &Diagnostic) -> String {
    let mut for_skia = SKIA_ADVICE.iter().filter(|_| to == port::Language::Sksl);
    match (
        for_skia.find(|(word, _)| error.message.contains(word)),
        &error.help,
    ) {
        (Some((_, advice)), _) => advice.to_string(),
        (_, Some(help)) if error.fix.is_none() && to != port::Language::Sksl => help.clone(),
        _ => format!("change the source here to something that {} has", to.name()),
    }
}
