//! From a Shadertoy export to the requests that compile its passes.

use crate::request::{ChannelType, Request, Source};
use crate::{Language, Options, pasted};
use shaderscope_shadertoy::{CHANNELS, COMMON, ShadertoyPass, ShadertoyProject};

/// Reads every project in `json`, which may have been pasted. The error is a sentence for the user.
pub fn read_shadertoy(json: &str) -> Result<Vec<ShadertoyProject>, String> {
    let mut json = json.trim_start_matches('\u{feff}').to_owned();
    pasted::blank_fence(&mut json);
    shaderscope_shadertoy::read(&json)
}

impl Request {
    /// The request that compiles one pass after Common. Case and spaces in `tab` do not matter.
    pub fn for_pass(
        project: &ShadertoyProject,
        tab: &str,
        options: Options,
    ) -> Result<Self, String> {
        let pass = find_pass(project, tab)?;
        let common = project.passes.iter().filter(|pass| pass.name == COMMON);
        let source = |pass: &ShadertoyPass| Source {
            name: pass.name.into(),
            text: pass.code.clone(),
        };
        Ok(Self {
            sources: common.chain([pass]).map(source).collect(),
            pass: pass.kind,
            channels: (0..CHANNELS)
                .map(|channel| channel_type(pass, channel))
                .collect(),
            options: Options {
                lang: Some(Language::Shadertoy),
                ..options
            },
            ..Self::default()
        })
    }
}

fn find_pass<'a>(project: &'a ShadertoyProject, tab: &str) -> Result<&'a ShadertoyPass, String> {
    let simplify = |name: &str| name.replace([' ', '-', '_'], "").to_lowercase();
    let mut names = Vec::new();
    for pass in project.passes.iter().filter(|pass| pass.name != COMMON) {
        if simplify(pass.name) == simplify(tab) {
            return Ok(pass);
        }
        names.push(format!("`{}`", pass.name));
    }
    Err(format!(
        "this project has no pass `{tab}` to compile; it has {}",
        names.join(", ")
    ))
}

fn channel_type(pass: &ShadertoyPass, channel: usize) -> Option<ChannelType> {
    let input = pass.inputs.iter().find(|input| input.channel == channel)?;
    Some(match &*input.kind {
        "cubemap" => ChannelType::Cube,
        "volume" => ChannelType::Volume,
        _ => ChannelType::Flat,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const EXPORT: &str = r#"{"renderpass": [
        {"type": "image", "code": "image", "inputs": [
            {"id": 257, "channel": 1, "ctype": "buffer"}, {"id": 24, "channel": 2, "ctype": "cubemap"}]},
        {"type": "buffer", "code": "first"},
        {"type": "common", "code": "common"}]}"#;

    #[test]
    fn a_request_has_common_first_and_the_types_of_the_channels() {
        let project = read_shadertoy(EXPORT).unwrap().remove(0);
        let request = Request::for_pass(&project, "image", Options::default()).unwrap();
        let texts: Vec<_> = request.sources.iter().map(|source| &*source.text).collect();
        assert_eq!(texts, ["common", "image"]);
        assert_eq!(
            request.channels,
            [None, Some(ChannelType::Flat), Some(ChannelType::Cube), None]
        );
    }

    #[test]
    fn a_missing_pass_is_refused_with_the_names_of_the_others() {
        let project = read_shadertoy(EXPORT).unwrap().remove(0);
        let error = Request::for_pass(&project, "Buffer D", Options::default()).unwrap_err();
        assert!(error.ends_with("it has `Image`, `Buffer A`"), "{error}");
    }
}
