//! The command line's grammar, and its help.
//!
//! The doc comments on the commands and their fields are the text that `--help` prints.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, ValueEnum};
use shaderscope::internal::{PortLanguage, host_labels};
use shaderscope::{HlslVersion, HostName, Language, OptLevel, Options, Stage, Target};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The longest side of a picture, which is also WebGPU's default limit for a texture.
const LARGEST_SIDE: u32 = 8192;

/// An optimizing shader compiler: Shadertoy, GLSL, SkSL, HLSL, SPIR-V and WGSL in; SPIR-V, WGSL, GLSL, MSL and HLSL out.
#[derive(Parser)]
// With `defer`, only the grammar of the command that is given gets built.
#[command(name = "shaderscope", version, defer = true)]
pub enum Command {
    /// Compile a shader
    Compile(Compile),
    /// Report errors and warnings, and write nothing
    Check(Check),
    /// Write a shader in another language, as a person would
    Port(Port),
    /// Draw a fragment shader on the CPU
    Render(Render),
    /// Shrink a shader for as long as a command still succeeds on it
    Reduce(Reduce),
    /// Serve an editor, by the Language Server Protocol on standard input and output
    Lsp(Lsp),
    /// List the passes, each with a line of help
    Passes(Input),
    /// Print a script that completes this command in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Compile {
    /// The shader, or - for standard input
    pub file: PathBuf,
    /// What to write [default: from the extension of OUT, else wgsl]
    #[arg(long, value_name = "WHAT")]
    emit: Option<Emit>,
    /// What will run it [default: vulkan for spirv, spvasm and stats, else webgpu]
    #[arg(long, value_parser = words::<Target>(&["vulkan", "webgpu"]))]
    target: Option<Target>,
    /// Write to this file, whole or not at all [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// Put source lines, scopes and variables in SPIR-V for Vulkan
    #[arg(short = 'g')]
    debug_info: bool,
    /// Move every binding up by this many bind groups
    #[arg(long, value_name = "N", default_value_t = 0)]
    bind_group: u32,
    /// Decode the colour from sRGB, for a target that encodes it again
    #[arg(long)]
    srgb: bool,
    /// Write a fragment shader as a plain WGSL function, with its inputs as parameters
    #[arg(long)]
    plain_function: bool,
    #[command(flatten)]
    optimize: Optimize,
    #[command(flatten)]
    pub input: Input,
}

#[derive(Args)]
pub struct Check {
    /// The shaders, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// How to report: text on standard error, or one JSON array on standard output
    #[arg(long, default_value = "text")]
    pub format: Format,
    #[command(flatten)]
    pub input: Input,
}

#[derive(Args)]
pub struct Port {
    /// The shader, or - for standard input
    pub file: PathBuf,
    /// The language to write
    #[arg(long, value_name = "LANGUAGE", value_parser = port_language())]
    pub to: PortLanguage,
    /// Write to this file, whole or not at all [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub input: Input,
}

#[derive(Args)]
pub struct Render {
    /// The shader, or - for standard input
    pub file: PathBuf,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "640x360", value_parser = size)]
    pub size: (u32, u32),
    /// The time in seconds
    #[arg(long, value_name = "T", default_value_t = 0.0, allow_negative_numbers = true, value_parser = seconds)]
    pub time: f64,
    /// Give a uniform a value; a matrix goes column by column
    #[arg(long, value_name = "NAME=V,V,…", value_parser = uniform)]
    pub set: Vec<(String, Vec<f64>)>,
    /// The PNG file to write
    #[arg(short, long, value_name = "OUT.png")]
    pub output: PathBuf,
    #[command(flatten)]
    pub optimize: Optimize,
    #[command(flatten)]
    pub input: Input,
}

#[derive(Args)]
pub struct Reduce {
    /// The shader, or - for standard input. It is left as it is
    pub file: PathBuf,
    /// A shell command that succeeds while the fault shows. {} or FILE in it stands for the shader to try; without either, that is its last argument
    #[arg(long, value_name = "COMMAND")]
    pub keep: String,
    /// Write each smaller version to this file [default: the last to standard output]
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// A longer run of COMMAND counts as failed [default: ten times the first run, and 2 more]
    #[arg(long, value_name = "SECONDS", value_parser = duration)]
    pub timeout: Option<Duration>,
    #[command(flatten)]
    pub input: Input,
}

#[derive(Args)]
pub struct Lsp {
    /// Changes nothing. Some editors always pass it
    #[arg(long)]
    stdio: bool,
    #[command(flatten)]
    pub input: Input,
}

#[derive(Args)]
#[command(next_help_heading = "Optimizing")]
pub struct Optimize {
    /// 0: only what the target needs; 1: keep the functions; 2: inline too
    #[arg(short = 'O', value_name = "LEVEL", default_value = "2", value_parser = level)]
    level: OptLevel,
    /// Run just these passes before the target's own
    #[arg(long, value_name = "A,B,C", value_delimiter = ',', conflicts_with = "level", value_parser = pass)]
    passes: Option<Vec<String>>,
    /// Allow rewrites that change how floating-point results round
    #[arg(long)]
    fast_math: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct Input {
    /// The language [default: from the extension, then from the text]
    #[arg(long, value_parser = words::<Language>(&["shadertoy", "glsl", "sksl", "spirv", "wgsl", "hlsl", "ir"]))]
    lang: Option<Language>,
    /// The kind of program [default: from the extension, then from the text]
    #[arg(long, value_name = "KIND", value_parser = words::<Stage>(STAGES))]
    stage: Option<Stage>,
    /// The site or program that the shader was written for [default: from the text]
    #[arg(long, value_name = "NAME", value_parser = host_name())]
    host: Option<HostName>,
    /// HLSL, and a port of WGSL: the entry point [default: main, else the only one]
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// HLSL: 2018 or 2021
    #[arg(long, value_name = "YEAR", default_value = "2021", value_parser = hlsl_version)]
    hlsl_version: HlslVersion,
    /// HLSL: give `half` 16 bits, and not 32
    #[arg(long)]
    native_16bit: bool,
    /// Define a macro; its value is 1 unless given
    #[arg(short = 'D', value_name = "NAME[=VALUE]", value_parser = define)]
    defines: Vec<(String, String)>,
    /// Look for #include files in this folder too
    #[arg(short = 'I', value_name = "DIR")]
    pub include_folders: Vec<PathBuf>,
    /// The pass of a Shadertoy project, such as "Buffer A" [default: Image]
    #[arg(long, value_name = "NAME")]
    pub tab: Option<String>,
}

const STAGES: &[&str] = &[
    "vertex",
    "fragment",
    "compute",
    "geometry",
    "tess-control",
    "tess-eval",
    "task",
    "mesh",
    "ray-generation",
    "closest-hit",
    "any-hit",
    "miss",
    "intersection",
    "callable",
    "shader",
    "color-filter",
    "blender",
    "fragment-processor",
    "pipeline-stage",
];

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Emit {
    Ir,
    Spirv,
    Spvasm,
    Wgsl,
    Glsl,
    Msl,
    Hlsl,
    Reflection,
    Stats,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

impl Compile {
    pub fn emit(&self) -> Emit {
        self.emit
            .or_else(|| self.output.as_deref().and_then(Emit::from_extension))
            .unwrap_or(Emit::Wgsl)
    }

    pub fn options(&self) -> Options {
        let mut options = self.optimize.options(&self.input);
        let for_vulkan = matches!(self.emit(), Emit::Spirv | Emit::Spvasm | Emit::Stats);
        options.target = self.target.unwrap_or(if for_vulkan {
            Target::Vulkan
        } else {
            Target::WebGpu
        });
        options.debug_info = self.debug_info;
        options.bind_group = self.bind_group;
        options.srgb = self.srgb;
        options.plain_function = self.plain_function;
        options
    }
}

impl Emit {
    fn from_extension(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "spv" => Some(Self::Spirv),
            "metal" => Some(Self::Msl),
            "json" => Some(Self::Reflection),
            "vert" | "frag" | "comp" => Some(Self::Glsl),
            extension => Self::from_str(extension, false).ok(),
        }
    }
}

impl Optimize {
    pub fn options(&self, input: &Input) -> Options {
        let mut options = input.options();
        options.opt = self.level;
        options.passes = self
            .passes
            .clone()
            .map(|names| names.into_iter().filter(|name| !name.is_empty()).collect());
        options.fast_math = self.fast_math;
        options
    }
}

impl Input {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.lang = self.lang;
        options.stage = self.stage;
        options.entry = self.entry.clone();
        options.hlsl_version = self.hlsl_version;
        options.native_16bit = self.native_16bit;
        options.host = self.host;
        options.defines = self.defines.iter().cloned().collect();
        options
    }
}

/// A parser that takes one of `names`, and turns it into a `T` as the library does for JSON
/// options.
fn words<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: serde::de::DeserializeOwned + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.into()))
}

fn port_language() -> impl TypedValueParser<Value = PortLanguage> {
    let names = PortLanguage::ALL.map(PortLanguage::word);
    PossibleValuesParser::new(names)
        .try_map(|word| PortLanguage::named(&word).ok_or("no such language"))
}

fn host_name() -> impl TypedValueParser<Value = HostName> {
    let mut names = vec![HostName::Plain];
    names.extend(host_labels().into_iter().map(|(name, _)| name));
    // clap wants names that last as long as the program.
    let word = |name| {
        &*serde_json::json!(name)
            .as_str()
            .unwrap_or_default()
            .to_string()
            .leak()
    };
    words(Vec::from_iter(names.into_iter().map(word)).leak())
}

fn hlsl_version(text: &str) -> Result<HlslVersion, &'static str> {
    text.parse().unwrap_or(u32::MAX).try_into()
}

fn level(text: &str) -> Result<OptLevel, &'static str> {
    text.parse().unwrap_or(u8::MAX).try_into()
}

/// Checks one name of `--passes`. An empty one is let through, so that `--passes ""` runs no pass.
fn pass(name: &str) -> Result<String, String> {
    match shaderscope::internal::passes()
        .iter()
        .find(|pass| pass.name == name)
    {
        Some(pass) if pass.required => {
            Err("this pass is not chosen by name: it runs where it is needed".into())
        }
        None if !name.is_empty() && !name.starts_with(shaderscope::internal::CHOSEN_CALLS) => {
            Err("there is no such pass; `shaderscope passes` lists them".into())
        }
        _ => Ok(name.into()),
    }
}

fn define(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=').unwrap_or((text, "1")) {
        ("", _) => Err("the macro needs a name"),
        (name, _) if name.starts_with(|first: char| first.is_ascii_digit()) => {
            Err("a name cannot start with a digit")
        }
        (name, value) => Ok((name.into(), value.into())),
    }
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    match text.parse::<f64>() {
        Ok(time) if time.is_finite() => Ok(time),
        _ => Err("write it as a number, such as 2.5"),
    }
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    Duration::try_from_secs_f64(seconds(text)?).map_err(|_| "it cannot be negative, or that long")
}

fn size(text: &str) -> Result<(u32, u32), String> {
    let sides = 1..=LARGEST_SIDE;
    if let Some((width, height)) = text.split_once(['x', 'X'])
        && let Ok(width) = width.parse()
        && let Ok(height) = height.parse()
        && sides.contains(&width)
        && sides.contains(&height)
    {
        return Ok((width, height));
    }
    Err(format!(
        "write it as 640x360, with each side from 1 to {LARGEST_SIDE}"
    ))
}

fn uniform(text: &str) -> Result<(String, Vec<f64>), String> {
    let (name, values) = text.split_once('=').ok_or("write it as NAME=V,V,…")?;
    let number = |value: &str| match value.trim() {
        "true" => Ok(1.0),
        "false" => Ok(0.0),
        value => value
            .parse()
            .map_err(|_| format!("`{value}` is not a number")),
    };
    Ok((
        name.into(),
        values.split(',').map(number).collect::<Result<_, _>>()?,
    ))
}
