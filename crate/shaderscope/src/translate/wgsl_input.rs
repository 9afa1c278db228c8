//! WGSL as an input: naga makes SPIR-V of it, which is then imported like any other.

use super::causes;
use naga::back::{pipeline_constants, spv};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use shaderscope_ir::{Diagnostic, FileId, Span, limits};

/// Gives the bytes of a SPIR-V module. `file` is where `text` lies, for the error's spans.
pub fn wgsl_to_spirv(text: &str, file: FileId) -> Result<Vec<u8>, Box<Diagnostic>> {
    if text.len() > limits::SOURCE_BYTES {
        let message = format!("the source is over the limit of {} MiB", limits::SOURCE_BYTES >> 20);
        return Err(Diagnostic::error(Span::NOWHERE, message).into());
    }
    let locate = |span: naga::Span| span.to_range().map_or(Span::NOWHERE, |bytes| Span::new(file, bytes));
    let module = naga::front::wgsl::parse_str(text).map_err(|error| {
        let place = error.labels().next().map_or(Span::NOWHERE, |(span, _)| locate(span));
        let labelled = error.labels().fold(Diagnostic::error(place, error.message()), |diagnostic, (span, text)| {
            diagnostic.label(locate(span), text)
        });
        error.notes().fold(labelled, Diagnostic::note)
    })?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).map_err(|error| {
        let innermost = error.spans().last().map_or(Span::NOWHERE, |&(span, _)| locate(span));
        Diagnostic::error(innermost, causes(error.as_inner()))
    })?;

    let unlocated = |error: &dyn std::error::Error| Diagnostic::error(Span::NOWHERE, causes(error));
    let (module, info) = pipeline_constants::process_overrides(&module, &info, None, &Default::default())
        .map_err(|error| unlocated(&error))?;
    let options = spv::Options {
        lang_version: (1, 3),
        flags: spv::WriterFlags::DEBUG | spv::WriterFlags::LABEL_VARYINGS,
        force_loop_bounding: false,
        ..Default::default()
    };
    let words = spv::write_vec(&module, &info, &options, None).map_err(|error| unlocated(&error))?;
    Ok(words.iter().flat_map(|word| word.to_le_bytes()).collect())
}
