//! The conventions of the sites and programs that shaders are written for.
//!
//! A host is one row of [`CONVENTIONS`]: how to recognise its shaders, what it declares for them,
//! how their entry points are called, and what it puts in each uniform. The command line, the
//! package and the page all read this table.

mod adapted;
mod bonzomatic;
mod code;
mod compute_toys;
mod feeds;
mod flutter;
mod ghostty;
mod gl_transitions;
pub mod hints;
mod hosting;
mod isf;
mod mpc_hc;
mod p5;
mod spliced;
mod three;
mod twigl;
mod windows_terminal;

pub use adapted::Adapted;
pub use code::{Code, Shader};
pub use hosting::{HostControl, HostDispatch, HostPass, Hosting, Term};
pub use spliced::Spliced;

use crate::detect::tokens;
use crate::{HostName, Language, Options};
use shaderscope_ir::{FileId, Sources};

/// The first that recognises a shader takes it.
pub const CONVENTIONS: [&Convention; 11] = [
    &isf::CONVENTION,
    &gl_transitions::CONVENTION,
    &flutter::CONVENTION,
    &bonzomatic::CONVENTION,
    &p5::CONVENTION,
    &three::CONVENTION,
    &twigl::CONVENTION,
    &ghostty::CONVENTION,
    &windows_terminal::CONVENTION,
    &mpc_hc::CONVENTION,
    &compute_toys::CONVENTION,
];

/// The most inputs, textures or parameters that a host reads from one shader. The work grows with their square.
const MOST_INPUTS: usize = 1024;

pub struct Convention {
    pub name: HostName,
    pub label: &'static str,
    pub lang: Language,
    /// For GLSL: pieces of text that are seldom found elsewhere. See [`Signs`].
    pub telltales: &'static [&'static str],
    pub recognises: fn(&Shader) -> bool,
    /// What the host declares, or fills where the shader declares it.
    pub names: &'static [Name],
    /// The files that `#include` finds when the user has none of that name, each with its text.
    pub includes: &'static [(&'static str, &'static str)],
    /// Those of a vertex and of a fragment shader that belong together if they have one stem.
    pub extensions: Option<[&'static str; 2]>,
    pub adapter: Adapter,
}

pub enum Adapter {
    /// Says what goes round the source, and how it runs.
    Wraps(fn(&Shader, &mut Adapted)),
    /// Carries out the host's own directives, for a language that has no preprocessor.
    Preprocesses(fn(&mut Sources, &[FileId], &Options, &mut Adapted) -> Spliced),
}

/// A name that means something to a host.
pub struct Name {
    pub name: &'static str,
    /// GLSL's name for the type of a uniform. It is empty for anything else.
    pub ty: &'static str,
    /// What a uniform gets, in the words that docs/hosts.md lists.
    pub feed: &'static str,
    pub help: &'static str,
}

const fn uniform(
    ty: &'static str,
    name: &'static str,
    feed: &'static str,
    help: &'static str,
) -> Name {
    Name {
        name,
        ty,
        feed,
        help,
    }
}

const fn explained(name: &'static str, help: &'static str) -> Name {
    uniform("", name, "", help)
}

impl Convention {
    pub fn named(name: HostName) -> Option<&'static Self> {
        CONVENTIONS.into_iter().find(|row| row.name == name)
    }

    pub fn help_for(&self, name: &str) -> Option<String> {
        let found = self.names.iter().find(|known| known.name == name)?;
        Some(format!("{}: {}", self.label, found.help))
    }
}

/// Each host, with what it is called in prose.
pub fn host_labels() -> Vec<(HostName, &'static str)> {
    CONVENTIONS.map(|row| (row.name, row.label)).into()
}

/// What a quick search of GLSL shows. A build without the hosts goes by this to ask for one with
/// them, so no host is recognised where there is no sign.
#[derive(Clone, Copy, Default)]
pub struct Signs {
    pub has_telltale: bool,
    /// It lacks what any whole shader starts with, so something else may have supplied that.
    pub is_bare: bool,
}

/// Copied out while compiling, so that a build can have these without the rest of each row.
const TELLTALES: [(Language, &[&str]); CONVENTIONS.len()] = {
    let mut all = [(Language::Glsl, [].as_slice()); CONVENTIONS.len()];
    let mut index = 0;
    while index < all.len() {
        all[index] = (CONVENTIONS[index].lang, CONVENTIONS[index].telltales);
        index += 1;
    }
    all
};

impl Signs {
    /// `partner` is the text of the other stage's shader, and may be empty.
    pub fn of(texts: &[&str], partner: &str) -> Self {
        let says = |piece: &str| texts.iter().any(|text| text.contains(piece));
        let has_word = |word: &str| {
            let mut words = texts.iter().flat_map(|text| tokens(text));
            words.any(|token| token == word)
        };
        // Words are slower to find than pieces of text, so they are looked for last.
        let is_like_shadertoy = || has_word("mainImage") && !has_word("main");
        let mut has_telltale = false;
        for (lang, telltales) in &TELLTALES {
            if telltales
                .iter()
                .any(|piece| says(piece) || partner.contains(piece))
            {
                has_telltale |= *lang != Language::Glsl || !is_like_shadertoy();
            }
        }
        let is_whole = says("void mainImage") || says("precision") || says("#version");
        Self {
            has_telltale,
            is_bare: !is_whole && !has_word("mainImage"),
        }
    }
}
