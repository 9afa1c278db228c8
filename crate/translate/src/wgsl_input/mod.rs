//! WGSL as an input: naga makes SPIR-V of it, which is then imported like any other.

pub mod limits;
mod tokens;

use crate::refusal::without_handles;
use limits::Excess;
use naga::back::{pipeline_constants, spv};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{ImageClass, TypeInner};
use shaderscope_ir::{Diagnostic, FileId, SourceFile, Span};
use shaderscope_opt::Target;
use tokens::tokens;

/// naga counts lines from the top of the text for each statement, so a longer source goes without them.
const BYTES_WITH_LINES: usize = 64 << 10;

/// Gives the words of a SPIR-V module. `file` is where `source` lies, for the error's spans.
pub fn wgsl_to_spirv(
    source: &SourceFile,
    file: FileId,
    target: Target,
) -> Result<Vec<u32>, Box<Diagnostic>> {
    let text = &*source.text;
    if let Err(Excess { token, limit, what }) = limits::check(text) {
        let message = format!("this is past the limit for WGSL of {limit} {what}");
        return Err(Diagnostic::error(span_of(token, text, file), message).into());
    }
    let locate = |span: naga::Span| {
        span.to_range()
            .map_or(Span::NOWHERE, |bytes| Span::new(file, bytes))
    };
    let module = naga::front::wgsl::parse_str(text).map_err(|error| {
        let place = error
            .labels()
            .next()
            .map_or(Span::NOWHERE, |(span, _)| locate(span));
        let is_too_deep = error.notes().any(|note| note.contains("recursion limit"));
        let message = if is_too_deep {
            "this nests too deeply for WGSL"
        } else {
            error.message()
        };
        let labelled = error.labels().fold(
            Diagnostic::error(place, message),
            |diagnostic, (span, text)| diagnostic.label(locate(span), text),
        );
        error.notes().fold(labelled, Diagnostic::note)
    })?;
    // naga has no SPIR-V for an external texture.
    if module.types.iter().any(|(_, ty)| {
        matches!(
            ty.inner,
            TypeInner::Image {
                class: ImageClass::External,
                ..
            }
        )
    }) {
        let name = tokens(text)
            .find(|&token| token == "texture_external")
            .unwrap_or(&text[..0]);
        let place = span_of(name, text, file);
        return Err(
            Diagnostic::error(place, "Shaderscope cannot compile `texture_external`").into(),
        );
    }
    let info = Validator::new(ValidationFlags::all(), Capabilities::all())
        .validate(&module)
        .map_err(|error| {
            let innermost = error
                .spans()
                .last()
                .map_or(Span::NOWHERE, |&(span, _)| locate(span));
            Diagnostic::error(innermost, causes(error.as_inner()))
        })?;

    // naga writes no specialization constants, so each override is fixed at its default.
    if let Some((unset, _)) = module
        .overrides
        .iter()
        .find(|(_, constant)| constant.init.is_none())
    {
        let place = locate(module.overrides.get_span(unset));
        return Err(Diagnostic::error(
            place,
            "give this `override` a default: it is compiled with that value",
        )
        .into());
    }
    let unlocated = |error: &dyn std::error::Error| Diagnostic::error(Span::NOWHERE, causes(error));
    let (module, info) =
        pipeline_constants::process_overrides(&module, &info, None, &Default::default())
            .map_err(|error| unlocated(&error))?;
    // naga cannot read its own integer dot products back, and spells them out where it lacks the capability.
    let known = (0..u16::MAX).filter_map(|number| spv::Capability::from_u32(number.into()));
    let options = spv::Options {
        capabilities: Some(
            known
                .filter(|&capability| capability != spv::Capability::DotProduct)
                .collect(),
        ),
        zero_initialize_workgroup_memory: match target {
            Target::Vulkan => spv::ZeroInitializeWorkgroupMemoryMode::Polyfill,
            Target::WebGpu => spv::ZeroInitializeWorkgroupMemoryMode::None,
        },
        lang_version: (1, 3),
        flags: spv::WriterFlags::DEBUG | spv::WriterFlags::LABEL_VARYINGS,
        force_loop_bounding: false,
        debug_info: (text.len() <= BYTES_WITH_LINES).then_some(spv::DebugInfo {
            source_code: text,
            file_name: &source.name,
            language: spv::SourceLanguage::WGSL,
        }),
        ..Default::default()
    };
    Ok(spv::write_vec(&module, &info, &options, None).map_err(|error| unlocated(&error))?)
}

/// `token` is a slice of `text`.
fn span_of(token: &str, text: &str, file: FileId) -> Span {
    let start = token.as_ptr().addr() - text.as_ptr().addr();
    Span::new(file, start..start + token.len())
}

/// An error's message and those of its causes, on one line.
fn causes(error: &(impl std::error::Error + ?Sized)) -> String {
    let chain = std::iter::successors(error.source(), |&error| error.source());
    without_handles(&chain.fold(error.to_string(), |text, cause| format!("{text}: {cause}")))
}
