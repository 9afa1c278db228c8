//! Turns files into requests, and finds the files that they include.

use crate::arguments::Input;
use shaderscope::internal::{
    Compilation, Goal, Host, Request, Source, is_spirv_binary, limits, read_shadertoy,
};
use shaderscope::{Language, Options};
use std::io::Read;
use std::path::{Path, PathBuf};

/// The most that is read of any file. A Shadertoy project may be this large; for a shader or a
/// SPIR-V module the compiler has lower limits of its own.
const LARGEST_FILE: usize = 2 * limits::SPIRV_BYTES;

/// What to do with a project when no `--tab` is given.
#[derive(Clone, Copy, PartialEq)]
pub enum Tabs {
    /// Take its Image pass.
    Image,
    /// Take every pass that is a shader of its own.
    All,
}

/// The requests for `path`: one, unless it is a project and all of its passes are wanted.
pub fn requests(
    path: &Path,
    input: &Input,
    options: Options,
    tabs: Tabs,
) -> Result<Vec<Request>, String> {
    let name = if path == Path::new("-") {
        "<stdin>".into()
    } else {
        path.display().to_string()
    };
    let bytes = read(path).map_err(|error| format!("cannot read `{name}`: {error}"))?;
    if is_spirv_binary(&name, &bytes) {
        let sources = vec![Source {
            name,
            text: String::new(),
        }];
        return Ok(vec![Request {
            sources,
            binary: Some(bytes),
            options,
            ..Request::default()
        }]);
    }
    let text = decode(&bytes);
    let is_named_json = path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    let may_be_shadertoy = matches!(options.lang, None | Some(Language::Shadertoy));
    if is_named_json || (may_be_shadertoy && starts_like_json(&text)) {
        return project_requests(&name, &text, input, &options, tabs)
            .map_err(|message| format!("{name}: {message}"));
    }
    if input.tab.is_some() {
        return Err(format!(
            "`--tab` picks a pass of a Shadertoy project, but `{name}` is a single shader"
        ));
    }
    Ok(vec![Request {
        sources: vec![Source { name, text }],
        options,
        ..Request::default()
    }])
}

/// HLSL can start with a bracket too, but a name or another bracket follows that.
fn starts_like_json(text: &str) -> bool {
    let is_attribute = |rest: &str| {
        rest.trim_start_matches(['[', ' '])
            .starts_with(char::is_alphabetic)
    };
    let text = text.trim_start();
    text.starts_with(['{', '[']) && !text.strip_prefix('[').is_some_and(is_attribute)
}

/// The requests for the wanted passes of a Shadertoy export.
fn project_requests(
    name: &str,
    json: &str,
    input: &Input,
    options: &Options,
    tabs: Tabs,
) -> Result<Vec<Request>, String> {
    let projects = read_shadertoy(json)?;
    if tabs == Tabs::Image && projects.len() > 1 {
        return Err(format!(
            "this file holds {} projects: save the one to compile by itself",
            projects.len()
        ));
    }
    let mut requests = Vec::new();
    for project in &projects {
        let wanted = match &input.tab {
            Some(tab) => vec![tab.as_str()],
            None if tabs == Tabs::Image => vec!["Image"],
            None => project
                .passes
                .iter()
                .filter(|pass| pass.kind.is_some())
                .map(|pass| pass.name)
                .collect(),
        };
        for tab in wanted {
            let mut request = Request::for_pass(project, tab, options.clone())?;
            for source in &mut request.sources {
                source.name = format!("{name} ({})", source.name);
            }
            requests.push(request);
        }
    }
    Ok(requests)
}

/// Compiles as far as `goal`, reading included files from the disk.
pub fn compile(request: Request, goal: Goal, input: &Input) -> Compilation {
    let include = |path: &str, from: &str| {
        let file = find_include(path, from, &input.include_folders, Path::is_file)?;
        let (name, text) = (file.display().to_string(), read_text(&file)?);
        Ok(Source { name, text })
    };
    Compilation::new(
        request,
        goal,
        Host {
            include: Some(&include),
            ..Host::default()
        },
    )
}

/// Looks beside the including file, and then in each folder.
pub fn find_include(
    path: &str,
    from: &str,
    folders: &[PathBuf],
    exists: impl Fn(&Path) -> bool,
) -> Result<PathBuf, String> {
    // A source from Windows may have its separator, and every system takes this one.
    let path = path.replace('\\', "/");
    let own_folder = Path::new(from).parent();
    let folders = own_folder
        .into_iter()
        .chain(folders.iter().map(PathBuf::as_path));
    let mut files = folders.map(|folder| folder.join(&path));
    let missing = "it is neither beside this file nor in a folder given with `-I`";
    files.find(|file| exists(file)).ok_or(missing.into())
}

pub fn read_text(path: &Path) -> Result<String, String> {
    Ok(decode(&read(path).map_err(|error| error.to_string())?))
}

fn read(path: &Path) -> std::io::Result<Vec<u8>> {
    let reader: Box<dyn Read> = if path == Path::new("-") {
        Box::new(std::io::stdin())
    } else {
        Box::new(std::fs::File::open(path)?)
    };
    let mut bytes = Vec::with_capacity(1 << 16);
    reader
        .take(LARGEST_FILE as u64 + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() > LARGEST_FILE {
        return Err(std::io::Error::other(format!(
            "it is over the limit of {} MiB",
            LARGEST_FILE >> 20
        )));
    }
    Ok(bytes)
}

/// UTF-8, or what a byte-order mark names. Bytes that do not decode become U+FFFD.
fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}
