//! Runs the pass tests in `tests/passes`. A file holds any number of cases:
//!
//! ```text
//! ; case: what this shows
//! ; run: promote, dead-code
//! ; target: webgpu                 (optional, as are the lines of `configure` below)
//! …the IR…
//! ; becomes
//! …the IR afterwards, or `; unchanged`, then a line for each remark and diagnostic…
//! ```
//!
//! With `BLESS=1` it writes what follows `; becomes`, to be read and found right before it is
//! committed.

use shaderscope_ir::{Sources, text, validate};
use shaderscope_opt::{Runner, Settings, Target, all_passes, find_pass};
use std::path::{Path, PathBuf};

const CASE: &str = "; case: ";
const BECOMES: &str = "; becomes\n";

fn files() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/passes");
    let mut files: Vec<_> = std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    files.sort();
    files
}

fn header<'a>(input: &'a str, key: &str) -> Option<&'a str> {
    input.lines().find_map(|line| {
        line.strip_prefix("; ")?
            .strip_prefix(key)?
            .strip_prefix(": ")
    })
}

fn configure(input: &str) -> Settings {
    Settings {
        target: if header(input, "target") == Some("webgpu") {
            Target::WebGpu
        } else {
            Target::Vulkan
        },
        writes_wgsl: header(input, "target") == Some("webgpu"),
        keep_large_functions: header(input, "keep large functions").is_some(),
        bind_group: header(input, "bind group").map_or(0, |group| group.parse().unwrap()),
        keep_rows: header(input, "keep rows").is_some(),
        is_for_webgl: header(input, "for webgl").is_some(),
        resolution_uniform: header(input, "shadertoy").map(|_| "iResolution"),
        remarks: true,
        ..Settings::default()
    }
}

/// Numbers the made-up names in the order they appear, so that they do not depend on how the passes
/// got there.
fn renumber(text: &str) -> String {
    let mut numbers: Vec<&str> = Vec::new();
    let mut renumbered = String::new();
    let mut rest = text;
    while let Some(at) = rest.find(['%', '\'', '@']) {
        let (before, after) = rest.split_at(at + 1);
        let (digits, after) = after.split_at(
            after
                .find(|c: char| !c.is_ascii_digit())
                .unwrap_or(after.len()),
        );
        renumbered += before;
        if !digits.is_empty() {
            if !numbers.contains(&digits) {
                numbers.push(digits);
            }
            renumbered +=
                &(numbers.iter().position(|&number| number == digits).unwrap() + 1).to_string();
        }
        rest = after;
    }
    renumbered + rest
}

fn outcome(input: &str) -> Result<String, String> {
    let mut sources = Sources::default();
    let file = sources.add("case.ir", input);
    let mut module = text::parse(&sources, file)
        .map_err(|error| format!("{:?}: {}", sources.line(error.span), error.message))?;
    validate(&module).map_err(|invalid| invalid.to_string())?;
    let variables = header(input, "track variables").is_some();
    module.tracks_variables = variables;
    let options = || text::Options {
        variables,
        locations: header(input, "locations").is_some(),
        ..Default::default()
    };
    let before = text::listing(&module, options()).text;
    let mut runner = Runner::new(configure(input));
    let mut notes = String::new();
    for name in header(input, "run")
        .ok_or("no `; run:` line")?
        .split(',')
        .map(str::trim)
    {
        let unchanged = text::listing(&module, options()).text;
        if !runner.run(
            find_pass(name).ok_or(format!("no pass `{name}`"))?,
            &mut module,
        ) && !runner.has_failed()
        {
            assert_eq!(
                unchanged,
                text::listing(&module, options()).text,
                "`{name}` denies a change that it made"
            );
        }
        notes.extend(
            runner
                .context
                .remarks
                .iter()
                .map(|remark| format!("; remark: {}\n", remark.message)),
        );
    }
    for diagnostic in &runner.context.diagnostics {
        notes += &format!(
            "; {}: {}\n",
            if diagnostic.is_error() {
                "error"
            } else {
                "warning"
            },
            diagnostic.message
        );
    }
    let after = text::listing(&module, options()).text;
    Ok(if runner.has_failed() {
        String::new()
    } else if after == before {
        "; unchanged\n".into()
    } else {
        renumber(&after)
    } + &notes)
}

#[test]
fn each_case_becomes_what_it_should() {
    let mut failures = Vec::new();
    for file in files() {
        let contents = std::fs::read_to_string(&file)
            .unwrap()
            .replace("\r\n", "\n");
        let mut blessed = Vec::new();
        for case in contents.split(CASE).skip(1) {
            let (input, expected) = case.split_once(BECOMES).unwrap_or((case, ""));
            let input = format!("{CASE}{}\n", input.trim_end());
            let title = format!(
                "{}{}",
                file.file_name().unwrap().display(),
                input.lines().next().unwrap()
            );
            let actual = outcome(&input).unwrap_or_else(|error| panic!("{title}: {error}"));
            if actual.trim() != expected.trim() {
                failures.push(format!(
                    "{title}\n--- expected\n{}\n--- got\n{actual}",
                    expected.trim()
                ));
            }
            blessed.push(format!("{input}{BECOMES}{actual}"));
        }
        assert!(!blessed.is_empty(), "{} has no case", file.display());
        if std::env::var_os("BLESS").is_some() {
            std::fs::write(&file, blessed.join("\n")).unwrap();
        }
    }
    assert!(
        failures.is_empty() || std::env::var_os("BLESS").is_some(),
        "{}",
        failures.join("\n")
    );
}

#[test]
fn each_pass_has_a_file_of_cases() {
    for pass in all_passes() {
        assert!(
            files()
                .iter()
                .any(|file| file.file_stem().unwrap() == pass.name),
            "no tests of `{}`",
            pass.name
        );
    }
}
