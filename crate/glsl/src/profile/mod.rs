//! The language that a source is written in: dialect, version, extensions and program kind.
//!
//! The rest of the front end asks a [`Profile`] two things. Whether it [`has`](Profile::has) a
//! [`Feature`] is answered by the table in [`feature`], and whether it
//! [`follows`](Profile::follows) one of SkSL's rules by the table in [`sksl_rule`].

mod extension;
pub mod feature;
pub mod sksl_rule;
pub mod vulkan;
pub mod words;

pub use extension::{Extension, Extensions};

use crate::{Dialect, ProgramKind};
use shaderscope_ir::{Diagnostic, IS_COMPLETE, Span};
use sksl_rule::Rule;

/// A version later than any, for what a family of languages lacks.
pub const NEVER: u16 = u16::MAX;

pub const ES_VERSIONS: [u16; 4] = [100, 300, 310, 320];
pub const DESKTOP_VERSIONS: [u16; 13] = [
    110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460,
];

/// SkSL counts as GLSL ES: 1.00 for a runtime effect, 3.00 after `#version 300`, 3.10 for the other
/// program kinds.
#[derive(Clone, Copy, Debug)]
pub struct Profile {
    pub dialect: Dialect,
    pub kind: ProgramKind,
    pub version: u16,
    /// Whether `version` is one of GLSL ES, not of desktop GLSL.
    pub es: bool,
    pub extensions: Extensions,
    /// Whether the source says `#pragma use_vulkan_memory_model`.
    pub wants_memory_model: bool,
}

/// When something is part of the language.
#[derive(Clone, Copy, Debug)]
pub struct Feature {
    es: u16,
    desktop: u16,
    /// The versions that took it out again.
    es_until: u16,
    desktop_until: u16,
    extensions: Extensions,
    /// Where SkSL differs from GLSL ES.
    sksl: Option<(u16, u16)>,
}

/// A feature that came with these versions of GLSL ES and desktop GLSL.
pub const fn since(es: u16, desktop: u16) -> Feature {
    Feature {
        es,
        desktop,
        es_until: NEVER,
        desktop_until: NEVER,
        extensions: Extensions::of(&[]),
        sksl: None,
    }
}

/// A feature that no version has without one of these extensions.
pub const fn only_with(extensions: &[Extension]) -> Feature {
    since(NEVER, NEVER).or(extensions)
}

impl Feature {
    /// These extensions bring the feature to earlier versions.
    pub const fn or(self, extensions: &[Extension]) -> Self {
        Self {
            extensions: Extensions::of(extensions),
            ..self
        }
    }

    /// These versions, and all later ones, no longer have the feature.
    pub const fn until(self, es_until: u16, desktop_until: u16) -> Self {
        Self {
            es_until,
            desktop_until,
            ..self
        }
    }

    /// SkSL has the feature from this version on. See [`Profile`] for what its versions mean.
    pub const fn sksl(self, version: u16) -> Self {
        Self {
            sksl: Some((version, NEVER)),
            ..self
        }
    }

    /// In SkSL, runtime effects have it and the older kinds of program do not.
    pub const fn in_runtime_effects(self) -> Self {
        Self {
            sksl: Some((100, 310)),
            ..self
        }
    }
}

impl Profile {
    /// The language of a source before any `#version`.
    pub fn new(dialect: Dialect, kind: ProgramKind) -> Self {
        let version = match dialect {
            Dialect::Shadertoy => 300,
            Dialect::Sksl if !kind.is_runtime_effect() => 310,
            _ => 100,
        };
        Self {
            dialect,
            kind,
            version,
            es: true,
            extensions: Extensions::default(),
            wants_memory_model: false,
        }
    }

    fn is_sksl(&self) -> bool {
        self.dialect == Dialect::Sksl
    }

    /// Whether it is GLSL ES, as Shadertoy's code is and SkSL is not.
    pub fn is_glsl_es(&self) -> bool {
        self.es && !self.is_sksl()
    }

    /// Whether it is a version of GLSL that Vulkan takes.
    pub fn may_be_for_vulkan(&self) -> bool {
        self.dialect == Dialect::Glsl && self.has(feature::VULKAN)
    }

    /// Whether the extensions in [`vulkan`] can be enabled. The page's first wasm module is built
    /// without them, so all that only they need stands under this test or under `IS_COMPLETE`.
    #[inline(always)]
    pub fn has_later_extensions(&self) -> bool {
        IS_COMPLETE && self.may_be_for_vulkan()
    }

    pub fn follows(&self, rule: Rule) -> bool {
        match rule {
            Rule::Sksl => self.is_sksl(),
            Rule::RuntimeEffects => self.kind.is_runtime_effect(),
            Rule::ProgramsOf2019 => self.has(feature::SKSL_PROGRAMS),
            Rule::FragmentProcessors => self.kind == ProgramKind::FragmentProcessor,
        }
    }

    /// The versions of this family that added and removed `feature`.
    fn versions_of(&self, feature: Feature) -> (u16, u16) {
        match feature.sksl {
            Some(versions) if self.is_sksl() => versions,
            _ if self.es => (feature.es, feature.es_until),
            _ => (feature.desktop, feature.desktop_until),
        }
    }

    pub fn has(&self, feature: Feature) -> bool {
        let (first, until) = self.versions_of(feature);
        self.version < until
            && (self.version >= first || self.extensions.overlaps(feature.extensions))
    }

    /// How a message calls the language.
    pub fn name(&self) -> String {
        let number = format!("{}.{:02}", self.version / 100, self.version % 100);
        match self.dialect {
            Dialect::Sksl if self.kind.is_runtime_effect() => "a runtime effect".into(),
            Dialect::Sksl => format!("an SkSL {}", self.kind.description()),
            _ if self.es => format!("GLSL ES {number}"),
            _ => format!("GLSL {number}"),
        }
    }

    /// The error for a use of `what`, which needs a feature that this language lacks.
    pub fn lacks(&self, feature: Feature, what: &str, span: Span) -> Diagnostic {
        let error = Diagnostic::error(span, format!("{what} is not available in {}", self.name()));
        let (first, until) = self.versions_of(feature);
        if self.is_sksl() {
            if first != 300 || self.version >= 300 {
                return error;
            }
            let note = "Skia and Android hold runtime effects to the rules of GLSL ES 1.00, \
                so that they run on any phone";
            let help = "start the source with `#version 300` to lift these rules; \
                Android will not accept it";
            return error.note(note).help(help);
        }
        if self.version >= until {
            return error.note("it belongs to older versions of the language");
        }
        let mut ways = Vec::new();
        if first != NEVER && self.dialect == Dialect::Glsl {
            let suffix = if self.es { " es" } else { "" };
            ways.push(format!("`#version {first}{suffix}`"));
        }
        let mut extensions = feature.extensions.iter();
        if let Some(extension) = extensions.find(|extension| extension.exists_in(self)) {
            ways.push(format!("`#extension {} : enable`", extension.name()));
        }
        if ways.is_empty() {
            error
        } else {
            error.help(format!("it needs {}", ways.join(" or ")))
        }
    }
}
