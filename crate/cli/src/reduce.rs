//! `shaderscope reduce`: shrinks a shader for as long as a command still succeeds on it.

use crate::arguments::Reduce;
use crate::input::{self, Tabs};
use crate::{Failure, output, report};
use indicatif::ProgressBar;
use shaderscope::internal::ir::{Diagnostic, Sources, Span};
use shaderscope::internal::{Compilation, Goal, Request, Source, reducer_for};
use std::collections::BTreeSet;
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

pub fn reduce(arguments: &Reduce) -> Result<(), Failure> {
    let options = arguments.input.options();
    let mut request =
        input::requests(&arguments.file, &arguments.input, options, Tabs::Image)?.remove(0);
    if request.binary.is_some() {
        let advice = "only text can be reduced: make some with `compile -O0 --emit spvasm`";
        return Err(Failure::Input(advice.into()));
    }
    // The fault in question may be a crash of the front end, which is then no news.
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let original = check(request.clone(), arguments);
    let mut text: String = request
        .sources
        .iter()
        .map(|each| format!("{}\n", each.text))
        .collect();
    let mut lang = request.options.lang.unwrap_or(shaderscope::Language::Glsl);
    if let Some(original) = &original {
        output::refuse_to_overwrite(arguments.output.as_deref(), &arguments.file, original)?;
        text = original.as_one_text();
        // A smaller text may have lost the clues to its language.
        lang = original.lang();
        request.options.lang = Some(lang);
        request.options.stage = original.stage();
    } else if arguments.output.as_deref() == Some(&arguments.file) {
        return Err(Failure::Input("`-o` would overwrite the input".into()));
    }
    let allowed = original
        .as_ref()
        .map(Compilation::complaints)
        .unwrap_or_default();
    let is_valid = |candidate: &str| is_valid(candidate, &request, &allowed, arguments);

    let folder = tempfile::tempdir().map_err(|error| format!("cannot make a folder: {error}"))?;
    let mut test = Test::new(arguments, folder.path());
    test.start(&text, arguments.timeout)?;

    let first_lines = text.lines().count();
    let mut reducer = reducer_for(&text, lang);
    let progress = ProgressBar::new_spinner();
    while let Some(candidate) = reducer.candidate() {
        if is_valid(candidate) && test.passes(candidate)? {
            reducer.accept();
            if let Some(path) = arguments
                .output
                .as_deref()
                .filter(|path| *path != Path::new("-"))
            {
                output::write(Some(path), reducer.text().as_bytes())?;
            }
        }
        let (lines, activity) = (reducer.text().lines().count(), reducer.activity());
        let runs = test.runs;
        progress.set_message(format!(
            "{lines} of {first_lines} lines, {runs} runs: {activity}"
        ));
    }
    progress.finish_and_clear();
    panic::set_hook(usual_hook);

    if reducer.text().trim().is_empty() {
        let words = "the command succeeds on an empty file, so it may not be reading the shader";
        report::diagnostics(
            &[Diagnostic::warning(Span::NOWHERE, words)],
            &Sources::default(),
        );
    }
    output::write(arguments.output.as_deref(), reducer.text().as_bytes())?;
    let (lines, seconds) = (
        reducer.text().lines().count(),
        progress.elapsed().as_secs_f64(),
    );
    let summary = format!(
        "{first_lines} lines to {lines}, in {} runs and {seconds:.1} s",
        test.runs
    );
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{summary}");
    Ok(())
}

/// `None` where the front end crashes.
fn check(request: Request, arguments: &Reduce) -> Option<Compilation> {
    let compile = || input::compile(request, Goal::Checked, &arguments.input);
    panic::catch_unwind(AssertUnwindSafe(compile)).ok()
}

fn is_valid(
    candidate: &str,
    like: &Request,
    allowed: &BTreeSet<String>,
    arguments: &Reduce,
) -> bool {
    let name = like.sources.last().map_or("", |source| &source.name);
    let request = Request {
        sources: vec![Source {
            name: name.into(),
            text: candidate.into(),
        }],
        options: like.options.clone(),
        pass: like.pass,
        channels: like.channels.clone(),
        ..Request::default()
    };
    check(request, arguments).is_none_or(|checked| checked.complaints().is_subset(allowed))
}

/// The user's command.
struct Test {
    /// For `sh`, with the shader as `$1`.
    script: String,
    /// Where each candidate is saved.
    file: PathBuf,
    limit: Duration,
    runs: usize,
}

impl Test {
    fn new(arguments: &Reduce, folder: &Path) -> Self {
        // The name is kept, since its extension tells a compiler the language and the stage.
        let mut file = folder.join(arguments.file.file_name().unwrap_or_default());
        if arguments.file == Path::new("-") {
            file.set_file_name("shader");
        } else if file
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
        {
            file.set_extension("glsl");
        }
        Self {
            script: script_for(&arguments.keep, &arguments.file.to_string_lossy()),
            file,
            limit: Duration::MAX,
            runs: 0,
        }
    }

    /// Runs it on the whole shader, where it must succeed, and so learns how long a run takes.
    fn start(&mut self, text: &str, limit: Option<Duration>) -> Result<(), String> {
        let started = Instant::now();
        let outcome = self.command(text)?.output().map_err(cannot_run)?;
        if !outcome.status.success() {
            let said = [outcome.stdout, outcome.stderr].concat();
            let message = format!(
                "the command must succeed on the whole shader, but it ended with {}\n{}",
                outcome.status,
                String::from_utf8_lossy(&said)
            );
            return Err(message.trim_end().into());
        }
        self.limit = limit.unwrap_or(10 * started.elapsed() + Duration::from_secs(2));
        Ok(())
    }

    fn command(&mut self, text: &str) -> Result<Command, String> {
        self.runs += 1;
        std::fs::write(&self.file, text)
            .map_err(|error| format!("cannot write `{}`: {error}", self.file.display()))?;
        let mut command = Command::new("sh");
        command.args(["-c", &self.script, "sh"]).arg(&self.file);
        command.stdin(Stdio::null());
        Ok(command)
    }

    fn passes(&mut self, text: &str) -> Result<bool, String> {
        let mut command = self.command(text)?;
        command.stdout(Stdio::null()).stderr(Stdio::null());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn().map_err(cannot_run)?;
        let started = Instant::now();
        // An edit may have made a loop endless.
        while started.elapsed() < self.limit {
            if let Some(status) = child.try_wait().map_err(cannot_run)? {
                return Ok(status.success());
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        stop(&mut child).map_err(cannot_run)?;
        Ok(false)
    }
}

/// Ends the shell, and on Unix all that it has started.
fn stop(child: &mut Child) -> io::Result<()> {
    if cfg!(unix) {
        let script = format!("kill -9 -{}", child.id());
        Command::new("sh").args(["-c", &script]).output()?;
    }
    child.kill()?;
    child.wait().map(drop)
}

fn cannot_run(error: io::Error) -> String {
    let mut message = format!("cannot run the command with `sh`: {error}");
    if error.kind() == io::ErrorKind::NotFound {
        message += "\n`sh` must be on PATH. On Windows, run this in Git Bash or WSL.";
    }
    message
}

/// Puts `"$1"` in place of `{}` and of the input's path, or else at the end.
fn script_for(command: &str, input: &str) -> String {
    const SHADER: &str = "\"$1\"";
    let mut script = command.to_string();
    let is_boundary = |next: Option<char>| next.is_none_or(|next| " \t\n;|&<>()=".contains(next));
    // A lone `-` in a command is no name of the input.
    for word in [input, "{}"].into_iter().filter(|&word| word != "-") {
        for quote in ["\"", "'", ""] {
            let written = format!("{quote}{word}{quote}");
            let places: Vec<usize> = script.rmatch_indices(&written).map(|(at, _)| at).collect();
            for start in places {
                let end = start + written.len();
                if is_boundary(script[..start].chars().last())
                    && is_boundary(script[end..].chars().next())
                {
                    script.replace_range(start..end, SHADER);
                }
            }
        }
    }
    if script.contains("$1") {
        script
    } else {
        format!("{script} {SHADER}")
    }
}

#[test]
fn the_shader_goes_where_the_command_names_it() {
    for (command, script) in [
        ("./test.sh", r#"./test.sh "$1""#),
        (
            "cc {} | grep x && cc '{}'",
            r#"cc "$1" | grep x && cc "$1""#,
        ),
        ("cc a.frag -o a.frag.spv", r#"cc "$1" -o a.frag.spv"#),
        ("grep 'f() {}' \"$1\"", r#"grep 'f() {}' "$1""#),
    ] {
        assert_eq!(script_for(command, "a.frag"), script);
    }
}
