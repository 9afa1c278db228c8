//! Reads a source that was written for a host.
//!
//! A host of GLSL writes one file of its own: its prelude, an `#include` of each of the user's
//! sources, and its epilogue. So every place in the user's text stays as it is.

use super::{Compilation, Goal, Host, Stopped};
use crate::hosts::{
    Adapted, Adapter, CONVENTIONS, Code, Convention, Hosting, Shader, Signs, hints,
};
use crate::request::{Request, Source};
use crate::{HostName, Language, Stage, detect};
use shaderscope_ir::{Diagnostic, FileId, Id, Module, Span};

const HAS_HOSTS: bool = cfg!(feature = "complete");
/// Starts the path by which the host's file includes one of the user's sources. Its index follows.
const OWN_SOURCE: &str = "the source ";

fn is_glsl(lang: Language) -> bool {
    matches!(lang, Language::Glsl | Language::Shadertoy)
}

fn texts_of(request: &Request) -> Vec<&str> {
    request.sources.iter().map(|source| &*source.text).collect()
}

impl Compilation {
    /// The test of the feature lets a build without it drop all the code that would use the answer.
    pub(super) fn adapted(&self) -> Option<&Adapted> {
        self.adapted.as_deref().filter(|_| HAS_HOSTS)
    }

    /// How the source's host would run it.
    pub fn hosting(&self) -> Option<&Hosting> {
        Some(&self.adapted()?.hosting)
    }

    /// Settles which host the source has, if any, and with that its language and its stage.
    pub(super) fn choose_host(
        &mut self,
        request: &mut Request,
        goal: Goal,
        host: Host,
    ) -> Result<(), Stopped> {
        if is_glsl(self.lang) {
            self.signs = Signs::of(&texts_of(request), &request.partner);
        }
        if HAS_HOSTS {
            return self.adapt_to_host(request, goal, host);
        }
        let has_host = match request.options.host {
            Some(name) => name != HostName::Plain,
            None => request.prefers_host && self.signs.has_telltale,
        };
        if has_host {
            let message = "hosts need the `complete` feature";
            return self.or_stop(Err(Diagnostic::error(Span::NOWHERE, message)));
        }
        Ok(())
    }

    fn adapt_to_host(
        &mut self,
        request: &mut Request,
        goal: Goal,
        host: Host,
    ) -> Result<(), Stopped> {
        let convention = match request.options.host {
            Some(name) => Convention::named(name),
            None => self.recognise(request, goal, host),
        };
        let Some(convention) = convention else {
            return Ok(());
        };
        let fits = |lang| lang == convention.lang || (is_glsl(lang) && is_glsl(convention.lang));
        if !request.options.lang.is_none_or(fits) {
            let message = "the chosen host does not take the chosen language";
            return self.or_stop(Err(Diagnostic::error(Span::NOWHERE, message)));
        }
        if self.lang != convention.lang {
            // The stage was guessed for another language.
            self.stage = request.options.stage;
        }
        self.lang = convention.lang;

        let main_source = FileId::from_index(request.sources.len() - 1);
        let mut adapted = Adapted::new(convention, main_source);
        if let Adapter::Wraps(wrap) = convention.adapter {
            let is_vertex = is_vertex(request);
            if self.lang == Language::Glsl && is_vertex {
                self.stage = Some(Stage::Vertex);
            }
            let beside = partner_beside(convention, request, is_vertex, host);
            let partner = beside.as_deref().unwrap_or(&request.partner);
            let shader = shader_of(request, partner);
            wrap(&shader, &mut adapted);
            adapted.note_interface(&shader.own);
        }
        for source in &mut request.sources {
            adapted.blank_replaced_lines(&mut source.text);
        }
        self.problems.append(&mut adapted.diagnostics);
        self.adapted = Some(Box::new(adapted));
        Ok(())
    }

    /// What compiles without a host keeps that meaning, unless the request prefers the host's.
    fn recognise(&self, request: &Request, goal: Goal, host: Host) -> Option<&'static Convention> {
        let Signs {
            has_telltale,
            is_bare,
        } = self.signs;
        let has_signs = match self.lang {
            Language::Glsl | Language::Shadertoy => has_telltale || is_bare,
            Language::Hlsl | Language::Wgsl => true,
            _ => false,
        };
        let draws = matches!(self.stage, None | Some(Stage::Vertex | Stage::Fragment));
        if !has_signs || !(draws || self.lang == Language::Wgsl) {
            return None;
        }
        let shader = shader_of(request, &request.partner);
        // Code with no entry point at all has been taken for Shadertoy's, unfinished.
        let is_unfinished = self.lang == Language::Shadertoy
            && request.options.lang.is_none()
            && !shader.own.has("mainImage");
        let lang = if is_unfinished {
            Language::Glsl
        } else {
            self.lang
        };
        let mut candidates = CONVENTIONS.into_iter().filter(|row| row.lang == lang);
        let convention = candidates.find(|row| (row.recognises)(&shader))?;
        if request.prefers_host && (has_telltale || !is_glsl(lang)) {
            return Some(convention);
        }
        let mut plain = request.clone();
        plain.options.host = Some(HostName::Plain);
        let untimed = Host {
            clock: None,
            ..host
        };
        let is_refused = Compilation::new(plain, goal, untimed).failed();
        is_refused.then_some(convention)
    }

    /// Carries out the directives of a host whose language has none.
    pub(super) fn preprocess_for_host(&mut self, files: &[FileId], request: &Request) {
        if let Some(adapted) = self.adapted.as_deref_mut()
            && let Adapter::Preprocesses(preprocess) = adapted.convention.adapter
        {
            let code = preprocess(&mut self.sources, files, &request.options, adapted);
            self.hosted_code = Some(code);
            self.problems.append(&mut adapted.diagnostics);
        }
    }

    /// As [`lower`](Self::lower), with the host's code round the sources and its files to include.
    pub(super) fn lower_in_host(
        &mut self,
        files: &[FileId],
        request: &Request,
        goal: Goal,
        host: Host,
    ) -> Result<Module, Stopped> {
        let Some(adapted) = self.adapted().filter(|each| !each.prelude.is_empty()) else {
            return self.lower(files, request, goal, host);
        };
        self.stop_on_error()?;
        let convention = adapted.convention;
        let mut text = adapted.prelude.clone();
        let mut names = Vec::new();
        for &file in files {
            text += &format!("#include \"{OWN_SOURCE}{}\"\n", names.len());
            names.push(self.sources[file].name.clone());
        }
        text += adapted.epilogue;
        let wrapper = self.sources.add(convention.label, text);
        self.wrapper = Some(wrapper);

        let include = |path: &str, from: &str| {
            let index = path.strip_prefix(OWN_SOURCE).map(str::parse::<usize>);
            match index.and_then(|index| names.get(index.ok()?)) {
                // The preprocessor has the text already, and finds it by its name.
                Some(name) => Ok(Source {
                    name: name.clone(),
                    text: String::new(),
                }),
                None => include_for(convention, path, from, host),
            }
        };
        let host = Host {
            include: Some(&include),
            ..host
        };
        self.lower(&[wrapper], request, goal, host)
    }

    /// The files that the front end starts from.
    pub(super) fn outermost_files(&self) -> Vec<FileId> {
        match self.wrapper {
            Some(wrapper) => vec![wrapper],
            None => self.own_files(),
        }
    }

    /// Adds the likely cause to errors that have to do with a host.
    pub(super) fn explain_host_problems(&mut self) {
        let has_signs = HAS_HOSTS && (self.signs.has_telltale || self.signs.is_bare);
        if let Some(adapted) = self.adapted() {
            hints::explain_within(adapted.convention, &mut self.problems, &self.sources);
            self.move_problems_into_view();
        } else if has_signs && self.failed() {
            let own = self.sources.iter().take(self.own_sources);
            let texts: Vec<&str> = own.map(|(_, file)| &*file.text).collect();
            let code = Code::new(&texts);
            hints::explain_without(&code, self.signs, &mut self.problems, &self.sources);
        }
    }

    /// The user can neither open nor change the host's own file. So an error there is shown at the end of
    /// the source, and a warning is of no use.
    pub(super) fn move_problems_into_view(&mut self) {
        let Some(wrapper) = self.wrapper else { return };
        let main = FileId::from_index(self.own_sources - 1);
        let end = self.sources[main].text.trim_end().len();
        let file = &self.sources[wrapper];
        self.problems
            .retain(|problem| problem.is_error() || problem.span.file != Some(wrapper));
        for problem in &mut self.problems {
            if problem.span.file != Some(wrapper) {
                continue;
            }
            let line = file.line(problem.span.start) as usize;
            let code = file.text.lines().nth(line - 1).unwrap_or_default().trim();
            let note = format!("this is in the code that {} adds: `{code}`", file.name);
            problem.notes.push(note);
            problem.span = Span::new(main, end..end);
            problem.fix = None;
        }
    }
}

fn is_vertex(request: &Request) -> bool {
    let name = request.sources.last().map_or("", |source| &source.name);
    if let Some(stage) = request.options.stage.or(detect::stage_from_name(name)) {
        return stage == Stage::Vertex;
    }
    // A host may set `gl_Position` for the shader, in a function or in an include.
    let texts = texts_of(request);
    let says = |piece: &str| texts.iter().any(|text| text.contains(piece));
    detect::glsl_stage(&texts) == Stage::Vertex
        || says("_vertShaderInit")
        || says("<project_vertex>")
}

fn shader_of<'a>(request: &'a Request, partner: &'a str) -> Shader<'a> {
    Shader {
        own: Code::new(&texts_of(request)),
        partner: Code::new(&[partner]),
        is_vertex: is_vertex(request),
    }
}

/// The other stage's file, where the host finds that by its name.
fn partner_beside(
    convention: &Convention,
    request: &Request,
    is_vertex: bool,
    host: Host,
) -> Option<String> {
    let [vertex, fragment] = convention.extensions?;
    let name = &request.sources.last()?.name;
    let (stem, _) = name.rsplit(['/', '\\']).next()?.rsplit_once('.')?;
    let extension = if is_vertex { fragment } else { vertex };
    let found = host.include?(&format!("{stem}.{extension}"), name).ok()?;
    Some(found.text).filter(|_| found.name != *name)
}

/// The user's own file of a name comes before the host's.
fn include_for(
    convention: &Convention,
    path: &str,
    from: &str,
    host: Host,
) -> Result<Source, String> {
    let users = match host.include {
        Some(find) => find(path, from),
        None => Err("there are no other files here".into()),
    };
    let hosts = convention.includes.iter().find(|(name, _)| *name == path);
    // Any folder may have a `common.glsl`, which is not meant by `<common>`.
    let is_meant = |file: &Source| file.name.ends_with(path) || file.name.contains("ShaderChunk");
    match hosts {
        Some((_, text)) if !users.as_ref().is_ok_and(is_meant) => Ok(Source {
            name: format!("{} <{path}>", convention.label),
            text: text.to_string(),
        }),
        _ => users,
    }
}
