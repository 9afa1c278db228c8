//! GLSL's side of preprocessing: `#version` and `#extension`, which choose the [`Profile`], and the
//! predefined macros.

use crate::builtins::entry_forms;
use crate::profile::{DESKTOP_VERSIONS, ES_VERSIONS, Extension, Profile, feature, sksl_rule};
use crate::{Dialect, Options, ProgramKind, lacking};
use shaderscope_ir::{Diagnostic, FileId, Names, Sources, Span};
use shaderscope_preprocess::{
    Directive, EntryCode, Input, Language, Predefined, Preprocessed, Symbol,
};
use shaderscope_tree::report::{Report, suggest};

type Outcome = Result<(), Diagnostic>;

/// Preprocesses a program of this `kind`. Also gives the profile that its directives chose.
pub fn preprocess(
    sources: &mut Sources,
    files: &[FileId],
    options: &Options,
    kind: ProgramKind,
    names: &mut Names,
    report: &mut Report,
) -> (Preprocessed, Profile) {
    let mut language = Glsl {
        profile: Profile::new(options.dialect, kind),
        defines: &options.defines,
    };
    let entry_code: Vec<EntryCode> = entry_forms(&language.profile)
        .iter()
        .map(|form| EntryCode {
            callee: form.name,
            text: form.code,
        })
        .collect();
    let input = Input {
        files,
        include: options.include,
        entry_code: &entry_code,
    };
    let source = shaderscope_preprocess::preprocess(sources, &input, &mut language, names, report);
    (source, language.profile)
}

struct Glsl<'a> {
    profile: Profile,
    /// The caller's macros, as name and replacement.
    defines: &'a [(String, String)],
}

impl Language for Glsl<'_> {
    fn directive_names(&self) -> &'static [&'static str] {
        &["version", "extension"]
    }

    fn directive(&mut self, directive: &Directive) -> Option<Outcome> {
        match directive.name {
            "version" if directive.is_active => Some(self.version(directive)),
            // It can only be in the C++ of a section.
            _ if self.profile.follows(sksl_rule::EMBEDDED_CPP) => Some(Ok(())),
            "extension" if self.profile.follows(sksl_rule::IGNORED_EXTENSIONS) => Some(Ok(())),
            _ if self.profile.follows(sksl_rule::NO_PREPROCESSOR) => {
                let error = Diagnostic::error(directive.span, "SkSL has no preprocessor");
                let help = "write a `const` variable or a function in place of a macro";
                Some(Err(error.help(help)))
            }
            "extension" if directive.is_active => Some(self.extension(directive)),
            "pragma" if directive.is_active && self.profile.has_later_extensions() => {
                let word = directive
                    .operands
                    .first()
                    .map(|token| token.spelling(directive.names));
                self.profile.wants_memory_model |=
                    word.is_some_and(|word| word == "use_vulkan_memory_model");
                None
            }
            _ => None,
        }
    }

    fn predefine(&self, macros: &mut Predefined) {
        let profile = &self.profile;
        if profile.follows(sksl_rule::NO_PREPROCESSOR) {
            return;
        }
        macros.add_position_macros();
        macros.add_built_in("__VERSION__", &profile.version.to_string());
        if profile.es {
            macros.add_built_in("GL_ES", "1");
        }
        if profile.has(feature::PRECISION) {
            macros.add_built_in("GL_FRAGMENT_PRECISION_HIGH", "1");
        }
        if !profile.es && profile.version >= 150 {
            macros.add_built_in("GL_core_profile", "1");
        }
        for &extension in Extension::ALL {
            // As in WebGL2, GLSL ES 3.00 does not announce the extensions of 1.00 that it includes.
            let is_absorbed =
                profile.version >= 300 && extension as u8 <= Extension::Texture3d as u8;
            if extension.exists_in(profile) && !is_absorbed {
                for name in extension.names() {
                    macros.add_built_in(name, "1");
                }
            }
        }
        if profile.dialect == Dialect::Shadertoy {
            macros.add("HW_PERFORMANCE", "1");
        }
        for (name, replacement) in self.defines {
            macros.add(name, replacement);
        }
    }

    fn check_macro_name(&self, name: &str, span: Span) -> Outcome {
        if name.starts_with("GL_") {
            let message = "macro names that start with `GL_` are reserved";
            return Err(Diagnostic::error(span, message));
        }
        Ok(())
    }

    fn check_pasting(&self, span: Span) -> Outcome {
        if !self.profile.has(feature::TOKEN_PASTING) {
            return Err(self.profile.lacks(feature::TOKEN_PASTING, "`##`", span));
        }
        Ok(())
    }

    fn undefined_names_are_zero(&self) -> bool {
        self.profile.has(feature::UNDEFINED_NAMES_ARE_ZERO)
    }

    fn line_directive_numbers_itself(&self) -> bool {
        !self.profile.es && self.profile.version < 330
    }
}

impl Glsl<'_> {
    fn version(&mut self, directive: &Directive) -> Outcome {
        let Directive {
            span,
            operands,
            names,
            ..
        } = *directive;
        if !directive.is_first {
            let message = "`#version` must come first, after nothing but comments";
            return Err(Diagnostic::error(span, message));
        }
        let words: Vec<String> = operands.iter().map(|token| token.spelling(names)).collect();
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let number = words
            .first()
            .and_then(|word| word.parse::<u16>().ok())
            .unwrap_or(0);
        let suffix = words.get(1..).unwrap_or_default();
        let span = operands.last().map_or(span, |last| span.to(last.span));
        let error = || Diagnostic::error(span, format!("`{}` is not a version", words.join(" ")));

        // After an error, go on in the nearest version, so that the rest of the source makes sense.
        if self.profile.follows(sksl_rule::OWN_VERSIONS) {
            self.profile.version = self.profile.version.max(number.min(300));
            if suffix.is_empty() && matches!(number, 100 | 300) {
                return Ok(());
            }
            return Err(error().help("SkSL has `#version 100` and `#version 300`"));
        }
        let (es, is_valid) = match suffix {
            [] if ES_VERSIONS.contains(&number) => (true, number == 100),
            [] => (false, DESKTOP_VERSIONS.contains(&number)),
            ["es"] => (true, ES_VERSIONS[1..].contains(&number)),
            ["core" | "compatibility"] => {
                (false, number >= 150 && DESKTOP_VERSIONS.contains(&number))
            }
            _ => (true, false),
        };
        self.profile.version = number.clamp(100, 460);
        self.profile.es = es;
        if is_valid {
            Ok(())
        } else if words.len() == 1 && es {
            let meant = format!("#version {number} es");
            Err(error().help(format!("write `{meant}`")).fix(span, meant))
        } else {
            let note =
                "the versions are 100, 300 es, 310 es, 320 es, 110 to 150, 330, and 400 to 460";
            Err(error().note(note))
        }
    }

    fn extension(&mut self, directive: &Directive) -> Outcome {
        let (name, behavior) = match directive.operands {
            [name, colon, behavior] if name.word().is_some() && colon.is(Symbol::Colon) => {
                (name, behavior)
            }
            _ => {
                let message = "expected `#extension NAME : BEHAVIOR`";
                return Err(Diagnostic::error(directive.span, message));
            }
        };
        let text = name.spelling(directive.names);
        let action = behavior.spelling(directive.names);
        if !["require", "enable", "warn", "disable"].contains(&action.as_str()) {
            let message = "expected `require`, `enable`, `warn` or `disable`";
            return Err(Diagnostic::error(behavior.span, message));
        }
        let profile = self.profile;
        if let Some(extension) = Extension::named(&text)
            && extension.exists_in(&profile)
        {
            self.profile.extensions.set(extension, action != "disable");
            return Ok(());
        }
        let available = Extension::ALL
            .iter()
            .copied()
            .filter(|extension| extension.exists_in(&profile));
        if text == "all" {
            if action != "warn" && action != "disable" {
                let message = "`all` takes `warn` or `disable`";
                return Err(Diagnostic::error(name.span, message));
            }
            for extension in available {
                self.profile.extensions.set(extension, action == "warn");
            }
            return Ok(());
        }
        let is_lacking = profile.has_later_extensions() && lacking::is_extension(&text);
        let message = if is_lacking {
            format!("Shaderscope lacks the extension `{text}`")
        } else {
            format!(
                "the extension `{text}` is not supported in {}",
                profile.name()
            )
        };
        let problem = if action == "require" {
            Diagnostic::error(name.span, message)
        } else {
            Diagnostic::warning(name.span, message)
        };
        if is_lacking {
            return Err(problem);
        }
        Err(suggest(problem, &text, available.map(Extension::name)))
    }
}
