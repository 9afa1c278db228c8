//! Writes results: a file whole or not at all, and standard output for as long as someone reads it.

use shaderscope::internal::Compilation;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::{fs, io};

/// Fails where the output would replace the input, or a file that it includes, by whatever path or link.
pub fn refuse_to_overwrite(
    output: Option<&Path>,
    input: &Path,
    compilation: &Compilation,
) -> Result<(), String> {
    let Some(output) = output.filter(|output| output.is_file()) else {
        return Ok(());
    };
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

pub fn write(path: Option<&Path>, bytes: &[u8]) -> Result<(), String> {
    match path.filter(|&path| path != Path::new("-")) {
        Some(path) => write_file(path, bytes)
            .map_err(|error| format!("cannot write `{}`: {error}", path.display())),
        None => print(bytes),
    }
}

pub fn print(bytes: &[u8]) -> Result<(), String> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(format!("cannot write the output: {error}"))
        }
        _ => Ok(()),
    }
}

fn write_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing
        .as_ref()
        .is_some_and(|existing| !existing.is_file())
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
    let mut file = fs::File::create_new(&draft)?;
    let written = file.write_all(bytes).and_then(|()| {
        existing.map_or(Ok(()), |existing| {
            file.set_permissions(existing.permissions())
        })
    });
    drop(file);
    written
        .and_then(|()| fs::rename(&draft, &path))
        .inspect_err(|_| drop(fs::remove_file(&draft)))
}
