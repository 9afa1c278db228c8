//! Reads a source that was written for a host.

use super::Compilation;
use crate::hosts;
use crate::request::Request;
use shaderscope_ir::FileId;

impl Compilation {
    /// Puts the source into its plain language, if it has a host.
    pub(super) fn adapt_to_host(&mut self, files: &[FileId], request: &Request) {
        let texts: Vec<&str> = files
            .iter()
            .map(|&file| &*self.sources[file].text)
            .collect();
        let Some(convention) = hosts::choose(request.options.host, self.lang, &texts) else {
            return;
        };
        let mut adapted = (convention.adapt)(&mut self.sources, files, &request.options);
        self.problems.append(&mut adapted.diagnostics);
        self.hosting = Some(adapted.hosting);
        self.annotations.feeds = convention.feeds;
        self.hosted_code = Some(adapted.code);
    }
}
