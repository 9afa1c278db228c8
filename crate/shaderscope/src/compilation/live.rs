//! A compile in which one number is fed from uniforms, for the moment in which the user is changing it.

use super::{Compilation, Stopped};
use crate::Language;
use crate::report::{LiveFeed, LiveUniform};
use crate::request::Request;
use shaderscope_ir::Span;
use shaderscope_tree::{Tree, live};

impl Compilation {
    /// Tells the front ends which number it is.
    pub(super) fn find_live_number(&mut self, request: &Request) {
        let Some(number) = &request.live else {
            return;
        };
        let mut files = self.sources.iter();
        let found = files.find(|(_, file)| file.name == number.file);
        let span = found.map(|(file, _)| Span::new(file, number.start..number.end));
        drop(files);
        self.sources.live_number = span;
    }

    /// Stops, with no diagnostic and no output, where the number must be constant.
    pub(super) fn feed_live_number(
        &mut self,
        tree: &mut Tree,
        request: &Request,
    ) -> Result<(), Stopped> {
        let Some(number) = &request.live else {
            return Ok(());
        };
        self.sources.live_number.ok_or(Stopped)?;
        let fed = live::feed(tree, &number.prefix).ok_or(Stopped)?;
        // SkSL refuses a loop that would run too long, and a host's preprocessor has read the number unseen.
        let mut needs_compiler =
            (fed.steers_loop && self.lang == Language::Sksl) || self.hosted_code.is_some();
        let mut uniforms = Vec::new();
        for live::Uniform { values, sign, .. } in fed.uniforms {
            needs_compiler |= sign == 0;
            uniforms.push(LiveUniform { values, sign });
        }
        self.live_feed = Some(LiveFeed {
            uniforms,
            steers_loop: fed.steers_loop,
            needs_compiler,
        });
        Ok(())
    }
}
