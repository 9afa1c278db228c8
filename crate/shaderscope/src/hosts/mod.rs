//! The conventions of the sites and programs that shaders are written for.
//!
//! A host is one row of [`CONVENTIONS`]: how to recognise its shaders, what it declares for them,
//! how their entry points are called, and what it puts in each uniform. The command line, the
//! package and the page all read this table.

mod compute_toys;
mod spliced;

pub use spliced::Spliced;

use crate::reflection::Feed;
use crate::report::Hosting;
use crate::{HostName, Language, Options};
use shaderscope_ir::{Diagnostic, FileId, Sources};

const CONVENTIONS: [&Convention; 1] = [&compute_toys::CONVENTION];

pub struct Convention {
    pub name: HostName,
    /// Must hold only for text that its language would refuse without the host.
    pub recognises: fn(texts: &[&str]) -> bool,
    /// Adds the host's own files to the sources, and carries out its directives.
    pub adapt: fn(&mut Sources, files: &[FileId], &Options) -> Adapted,
    pub feeds: &'static [Feed],
}

pub struct Adapted {
    /// The source in the plain language.
    pub code: Spliced,
    pub diagnostics: Vec<Diagnostic>,
    pub hosting: Hosting,
}

/// The host that was asked for, or else the first that recognises the text.
pub fn choose(
    asked: Option<HostName>,
    lang: Language,
    texts: &[&str],
) -> Option<&'static Convention> {
    CONVENTIONS.into_iter().find(|convention| match asked {
        Some(name) => convention.name == name,
        None => convention.name.lang() == Some(lang) && (convention.recognises)(texts),
    })
}
