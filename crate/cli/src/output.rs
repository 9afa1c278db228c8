//! Writes results: a file whole or not at all, and standard output for as long as someone reads it.

use shaderscope::internal::Compilation;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::{fs, io};

/// Fails where the output would replace the input, or a file that it includes, by whatever path or
/// link.
pub fn refuse_to_overwrite(
    output: Option<&Path>,
    input: &Path,
    compilation: &Compilation,
) -> Result<(), String> {
    let Some(output) = output else {
        return Ok(());
    };
    if !output.is_file() {
        return Ok(());
    }
    let failure = |error| format!("cannot write `{}`: {error}", output.display());
    let target = fs::canonicalize(output).map_err(failure)?;
    let included = compilation.included_files().map(Path::new);
    for source in std::iter::once(input).chain(included) {
        if fs::canonicalize(source).is_ok_and(|source| source == target) {
            return Err(format!(
                "`-o` would overwrite `{}`, which is an input: name another file",
                source.display()
            ));
        }
    }
    Ok(())
}

/// With no path, or with `-`, writes to standard output.
pub fn write(path: Option<&Path>, bytes: &[u8]) -> Result<(), String> {
    match path {
        Some(path) if path != Path::new("-") => write_file(path, bytes)
            .map_err(|error| format!("cannot write `{}`: {error}", path.display())),
        _ => print(bytes),
    }
}

/// A reader that has closed the pipe, as `head` does, is no error.
pub fn print(bytes: &[u8]) -> Result<(), String> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(format!("cannot write the output: {error}"))
        }
        _ => Ok(()),
    }
}

/// Indented JSON, with a newline at its end.
pub fn json(value: &impl serde::Serialize) -> Result<Vec<u8>, String> {
    let mut bytes = serde_json::to_vec_pretty(value).map_err(|error| error.to_string())?;
    bytes.push(b'\n');
    Ok(bytes)
}

/// Writes a draft beside the file and then renames it, so that nobody ever sees half a file.
fn write_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if let Some(existing) = &existing
        && !existing.is_file()
    {
        // A device or a pipe is written to, not replaced.
        return fs::write(path, bytes);
    }
    // Through a symbolic link, the file to replace is the one that it points to.
    let path = if existing.is_some() {
        fs::canonicalize(path)?
    } else {
        path.into()
    };
    let draft = path.with_file_name(format!(".shaderscope-{}.tmp", std::process::id()));
    let file = fs::File::create_new(&draft)?;
    let outcome = fill(file, bytes, existing).and_then(|()| fs::rename(&draft, &path));
    if outcome.is_err() {
        // The first error is the one to report, even if the draft cannot be removed.
        let _ = fs::remove_file(&draft);
    }
    outcome
}

/// Writes and closes a draft, which gets the permissions of the file that it is to replace.
fn fill(mut draft: fs::File, bytes: &[u8], replaced: Option<fs::Metadata>) -> io::Result<()> {
    draft.write_all(bytes)?;
    if let Some(replaced) = replaced {
        draft.set_permissions(replaced.permissions())?;
    }
    Ok(())
}
