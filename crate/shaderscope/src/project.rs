//! Reads Shadertoy's JSON: the API's shape, the export's shape, or an array of either.

use crate::request::{ChannelType, PassKind, Request, Source};
use crate::{Language, Options};
use serde::{Deserialize, Serialize};

const COMMON: &str = "Common";
const CUBE: &str = "Cube A";
const BUFFERS: [&str; 4] = ["Buffer A", "Buffer B", "Buffer C", "Buffer D"];
/// Passes are known by the ids of their outputs, as the API and as the export spell them. Their names are unreliable.
const BUFFER_IDS: [[&str; 2]; 4] = [
    ["257", "4dXGR8"],
    ["258", "XsXGR8"],
    ["259", "4sXGR8"],
    ["260", "XdfGR8"],
];
const CUBE_IDS: [&str; 2] = ["41", "4dX3Rr"];
const CHANNELS: usize = 4;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ShadertoyProject {
    pub id: String,
    pub name: String,
    pub author: String,
    pub description: String,
    pub passes: Vec<ShadertoyPass>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ShadertoyPass {
    #[cfg_attr(
        test,
        ts(
            type = "'Image' | 'Common' | 'Buffer A' | 'Buffer B' | 'Buffer C' | 'Buffer D' | 'Cube A' | 'Sound'"
        )
    )]
    pub name: &'static str,
    /// Common has none.
    #[serde(skip)]
    pub kind: Option<PassKind>,
    pub code: String,
    pub inputs: Vec<ShadertoyInput>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct ShadertoyInput {
    pub channel: usize,
    /// Shadertoy's word: `buffer`, `cubemap`, `keyboard`, `texture`, `volume`, `video`, `music`, `mic` and so on.
    #[serde(rename = "type")]
    pub kind: String,
    /// The pass whose output this is.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(
        test,
        ts(
            optional,
            type = "'Buffer A' | 'Buffer B' | 'Buffer C' | 'Buffer D' | 'Cube A'"
        )
    )]
    pub pass: Option<&'static str>,
    pub id: String,
    pub path: String,
    pub filter: String,
    pub wrap: String,
    pub vflip: bool,
    pub srgb: bool,
}

/// Reads every project in `json`. The error is a sentence for the user.
pub fn read_shadertoy(json: &str) -> Result<Vec<ShadertoyProject>, String> {
    let mut json = json.trim_start_matches('\u{feff}').to_owned();
    crate::pasted::blank_fence(&mut json);
    let shaders = if json.trim_start().starts_with('[') {
        serde_json::from_str(&json)
    } else {
        serde_json::from_str(&json).map(|shader| vec![shader])
    };
    let shaders: Vec<Shader> =
        shaders.map_err(|error| format!("this is not a Shadertoy export: {error}"))?;
    if shaders.is_empty() {
        return Err("this Shadertoy export holds no shader".into());
    }
    shaders.into_iter().map(Shader::read).collect()
}

impl ShadertoyProject {
    /// The request that compiles one pass after Common. Case and spaces in `tab` do not matter.
    pub fn request(&self, tab: &str, options: Options) -> Result<Request, String> {
        let simplify = |name: &str| name.replace([' ', '-', '_'], "").to_lowercase();
        let compiled = || self.passes.iter().filter(|pass| pass.kind.is_some());
        let Some(pass) = compiled().find(|pass| simplify(pass.name) == simplify(tab)) else {
            let names: Vec<_> = compiled().map(|pass| format!("`{}`", pass.name)).collect();
            return Err(format!(
                "this project has no pass `{tab}` to compile; it has {}",
                names.join(", ")
            ));
        };
        let common = self.passes.iter().filter(|pass| pass.name == COMMON);
        let source = |pass: &ShadertoyPass| Source {
            name: pass.name.into(),
            text: pass.code.clone(),
        };
        let channel = |index| match pass
            .inputs
            .iter()
            .find(|input| input.channel == index)
            .map(|input| &*input.kind)
        {
            Some("cubemap") => Some(ChannelType::Cube),
            Some("volume") => Some(ChannelType::Volume),
            Some(_) => Some(ChannelType::Flat),
            None => None,
        };
        Ok(Request {
            sources: common.chain([pass]).map(source).collect(),
            pass: pass.kind,
            channels: (0..CHANNELS).map(channel).collect(),
            options: Options {
                lang: Some(Language::Shadertoy),
                ..options
            },
            ..Request::default()
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Shader {
    #[serde(rename = "Shader")]
    wrapped: Option<Box<Shader>>,
    info: Info,
    renderpass: Vec<Pass>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Info {
    id: Word,
    name: Word,
    username: Word,
    description: Word,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Pass {
    #[serde(rename = "type")]
    kind: String,
    code: String,
    inputs: Vec<Input>,
    outputs: Vec<Input>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Input {
    id: Word,
    channel: usize,
    ctype: Option<String>,
    #[serde(rename = "type")]
    kind: String,
    src: Option<String>,
    filepath: String,
    sampler: Sampler,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Sampler {
    filter: Word,
    wrap: Word,
    vflip: Word,
    srgb: Word,
}

/// A value that one shape writes as a string, and another as a number or a boolean.
#[derive(Default, Deserialize)]
#[serde(from = "serde_json::Value")]
struct Word(String);

impl From<serde_json::Value> for Word {
    fn from(value: serde_json::Value) -> Self {
        Self(match value {
            serde_json::Value::String(text) => text,
            serde_json::Value::Null => String::new(),
            other => other.to_string(),
        })
    }
}

fn buffer_with_id(id: &Word) -> Option<&'static str> {
    BUFFER_IDS
        .iter()
        .position(|ids| ids.contains(&&*id.0))
        .map(|index| BUFFERS[index])
}

impl Shader {
    fn read(self) -> Result<ShadertoyProject, String> {
        let Shader {
            info, renderpass, ..
        } = match self.wrapped {
            Some(wrapped) => *wrapped,
            None => self,
        };
        if renderpass.is_empty() {
            return Err("this is not a Shadertoy export: it has no `renderpass`".into());
        }
        let declared_buffer = |pass: &Pass| {
            pass.outputs
                .first()
                .and_then(|output| buffer_with_id(&output.id))
        };
        let taken: Vec<_> = renderpass.iter().filter_map(declared_buffer).collect();
        let mut free_buffers = BUFFERS.into_iter().filter(|name| !taken.contains(name));
        let mut passes: Vec<ShadertoyPass> = Vec::new();
        for pass in renderpass {
            let (name, kind) = match &*pass.kind {
                "image" => ("Image", Some(PassKind::Image)),
                "common" => (COMMON, None),
                "cubemap" => (CUBE, Some(PassKind::Cube)),
                "sound" => ("Sound", Some(PassKind::Sound)),
                "buffer" => {
                    let name = declared_buffer(&pass).or_else(|| free_buffers.next());
                    (
                        name.ok_or("this project has more than four buffers")?,
                        Some(PassKind::Buffer),
                    )
                }
                other => {
                    return Err(format!(
                        "this project has a pass of the unknown type `{other}`"
                    ));
                }
            };
            if passes.iter().any(|earlier| earlier.name == name) {
                return Err(format!("this project has two passes for `{name}`"));
            }
            let inputs = pass
                .inputs
                .into_iter()
                .filter(|input| input.channel < CHANNELS)
                .map(Input::read)
                .collect();
            passes.push(ShadertoyPass {
                name,
                kind,
                code: pass.code,
                inputs,
            });
        }
        let Info {
            id,
            name,
            username,
            description,
        } = info;
        Ok(ShadertoyProject {
            id: id.0,
            name: name.0,
            author: username.0,
            description: description.0,
            passes,
        })
    }
}

impl Input {
    fn read(self) -> ShadertoyInput {
        let kind = self.ctype.unwrap_or(self.kind);
        let pass = match &*kind {
            "buffer" => buffer_with_id(&self.id),
            "cubemap" => CUBE_IDS.contains(&&*self.id.0).then_some(CUBE),
            _ => None,
        };
        let Sampler {
            filter,
            wrap,
            vflip,
            srgb,
        } = self.sampler;
        ShadertoyInput {
            channel: self.channel,
            kind,
            pass,
            id: self.id.0,
            path: self.src.unwrap_or(self.filepath),
            filter: filter.0,
            wrap: wrap.0,
            vflip: vflip.0 == "true",
            srgb: srgb.0 == "true",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const API: &str = r#"{"Shader": {"info": {"name": "Dusk", "username": "me"}, "renderpass": [
        {"type": "image", "code": "image", "inputs": [
            {"id": 258, "channel": 1, "ctype": "buffer", "src": "b.png", "sampler": {"vflip": "true", "wrap": "clamp"}},
            {"id": 24, "channel": 2, "ctype": "cubemap", "src": "sky.jpg"}]},
        {"type": "buffer", "name": "none", "code": "second", "outputs": [{"id": 258}]},
        {"type": "buffer", "code": "first", "outputs": []},
        {"type": "common", "code": "common"}]}}"#;

    #[test]
    fn buffers_are_named_by_their_outputs() {
        let project = read_shadertoy(API).unwrap().remove(0);
        let names: Vec<_> = project.passes.iter().map(|pass| pass.name).collect();
        assert_eq!(names, ["Image", "Buffer B", "Buffer A", "Common"]);
        let inputs = &project.passes[0].inputs;
        assert_eq!(
            (inputs[0].pass, inputs[0].vflip, inputs[1].pass),
            (Some("Buffer B"), true, None)
        );
        assert_eq!(project.author, "me");
    }

    #[test]
    fn an_array_of_exports_is_read_too() {
        let json = r#"[{"renderpass": [{"type": "image", "code": "", "inputs": [
            {"id": "4dX3Rr", "channel": 0, "type": "cubemap", "filepath": "c.png"}]}]}]"#;
        let input = &read_shadertoy(json).unwrap()[0].passes[0].inputs[0];
        assert_eq!((input.pass, &*input.path), (Some("Cube A"), "c.png"));
    }

    #[test]
    fn a_request_has_common_first_and_the_types_of_the_channels() {
        let project = read_shadertoy(API).unwrap().remove(0);
        let request = project.request("image", Options::default()).unwrap();
        assert_eq!(
            request
                .sources
                .iter()
                .map(|source| &*source.text)
                .collect::<Vec<_>>(),
            ["common", "image"]
        );
        assert_eq!(
            request.channels,
            [None, Some(ChannelType::Flat), Some(ChannelType::Cube), None]
        );
        assert!(
            project
                .request("Buffer D", Options::default())
                .unwrap_err()
                .contains("it has `Image`, `Buffer B`, `Buffer A`")
        );
    }

    #[test]
    fn other_json_is_refused() {
        assert!(
            read_shadertoy("{\"name\": 1}")
                .unwrap_err()
                .contains("no `renderpass`")
        );
        assert!(
            read_shadertoy("{\n\"renderpass\": [")
                .unwrap_err()
                .contains("line 2")
        );
    }
}
