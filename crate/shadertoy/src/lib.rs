//! Reads Shadertoy's JSON: the API's shape, the export's shape, or an array of either.

use serde::{Deserialize, Serialize};

/// The pass whose code comes before that of every other.
pub const COMMON: &str = "Common";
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
/// `iChannel0` to `iChannel3`.
pub const CHANNELS: usize = 4;

/// What a pass of a Shadertoy project draws into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum PassKind {
    /// The screen. Only this kind is flipped for WebGPU: the others are read back as textures, as in GL.
    Image,
    Buffer,
    Cube,
    Sound,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ShadertoyProject {
    pub id: String,
    pub name: String,
    pub author: String,
    pub description: String,
    pub passes: Vec<ShadertoyPass>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ShadertoyPass {
    #[cfg_attr(
        feature = "typescript",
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
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct ShadertoyInput {
    pub channel: usize,
    /// Shadertoy's word: `buffer`, `cubemap`, `keyboard`, `texture`, `volume`, `video`, `music`, `mic` and so on.
    #[serde(rename = "type")]
    pub kind: String,
    /// The pass whose output this is.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(
        feature = "typescript",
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
pub fn read(json: &str) -> Result<Vec<ShadertoyProject>, String> {
    let shaders = if json.trim_start().starts_with('[') {
        serde_json::from_str(json)
    } else {
        serde_json::from_str(json).map(|shader| vec![shader])
    };
    let shaders: Vec<Shader> =
        shaders.map_err(|error| format!("this is not a Shadertoy export: {error}"))?;
    if shaders.is_empty() {
        return Err("this Shadertoy export holds no shader".into());
    }
    shaders.into_iter().map(Shader::read).collect()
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
        let project = read(API).unwrap().remove(0);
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
        let input = &read(json).unwrap()[0].passes[0].inputs[0];
        assert_eq!((input.pass, &*input.path), (Some("Cube A"), "c.png"));
    }

    #[test]
    fn other_json_is_refused() {
        assert!(
            read("{\"name\": 1}")
                .unwrap_err()
                .contains("no `renderpass`")
        );
        assert!(read("{\n\"renderpass\": [").unwrap_err().contains("line 2"));
    }
}
