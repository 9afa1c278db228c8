//! A port as the page and the package ask for it: plain data both ways.

use super::{Compilation, Goal, Host, PortOptions};
use crate::Diagnostic;
use crate::report::{Link, Listing};
use crate::request::Request;
use serde::{Deserialize, Serialize};
use shaderscope_port::{Language, PlainFunction, Resource, ResourceKind};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PortQuestion {
    #[cfg_attr(test, ts(type = r#""wgsl" | "hlsl" | "glsl" | "msl" | "sksl""#))]
    pub to: String,
    /// Asks for a function from the pixel's position to its colour, in place of a whole shader.
    #[cfg_attr(test, ts(optional))]
    pub function: Option<PortFunction>,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PortFunction {
    pub name: String,
    /// The code to write for a resource, by its name in the source.
    pub spellings: BTreeMap<String, String>,
    /// Names that the code round the port has taken.
    pub reserved: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PortAnswer {
    /// The source's errors, or else all that the port has to say.
    pub diagnostics: Vec<Diagnostic>,
    /// Missing after an error.
    #[cfg_attr(test, ts(optional))]
    pub listing: Option<Listing>,
    /// For a plain function, the lines that the file round it must start with.
    pub directives: Vec<String>,
    pub resources: Vec<PortResource>,
}

/// A uniform, a texture, a sampler or a buffer that a port uses.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PortResource {
    pub source_name: String,
    pub name: String,
    #[cfg_attr(test, ts(type = r#""uniform" | "texture" | "sampler" | "buffer""#))]
    pub kind: &'static str,
    /// As the port writes it. Of an array, it is that of an element.
    #[serde(rename = "type")]
    pub ty: String,
    /// The same in GLSL, as reflection has it. It is empty for a struct.
    pub glsl_type: String,
    /// The length of an array.
    #[cfg_attr(test, ts(optional))]
    pub count: Option<u32>,
}

impl From<Resource> for PortResource {
    fn from(resource: Resource) -> Self {
        Self {
            source_name: resource.source_name,
            name: resource.name,
            kind: match resource.kind {
                ResourceKind::Uniform => "uniform",
                ResourceKind::Texture => "texture",
                ResourceKind::Sampler => "sampler",
                ResourceKind::Buffer => "buffer",
            },
            ty: resource.ty,
            glsl_type: resource.glsl_type,
            count: resource.count,
        }
    }
}

/// Fails only if the question names no language that we write.
pub fn answer_port(
    request: Request,
    host: Host,
    question: PortQuestion,
) -> Result<PortAnswer, String> {
    let Some(to) = Language::named(&question.to) else {
        let known = Language::ALL.map(Language::word).join(", ");
        return Err(format!(
            "`to` must be one of {known}, and it is `{}`",
            question.to
        ));
    };
    let mut options = PortOptions::new(to, &request);
    options.function = question.function.map(|function| PlainFunction {
        name: function.name,
        spellings: function.spellings,
        reserved: function.reserved,
    });
    let mut compilation = Compilation::new(request, Goal::Checked, host);
    if !compilation.failed() {
        // The source's warnings are for whoever compiles it.
        compilation.problems.clear();
    }
    let port = compilation.port(&options);
    let mut answer = PortAnswer {
        diagnostics: compilation.diagnostics(),
        ..PortAnswer::default()
    };
    if let Some(port) = port {
        let mut links = Vec::new();
        for (line, span) in (1..).zip(port.lines) {
            if let Some(origin) = compilation.source_line(span) {
                let origins = vec![origin];
                links.push(Link { line, origins });
            }
        }
        answer.listing = Some(Listing {
            text: port.text,
            links,
            ..Listing::default()
        });
        answer.directives = port.directives;
        answer.resources = port.resources.into_iter().map(Into::into).collect();
    }
    Ok(answer)
}
