//! Why a module cannot be translated, and where.

use super::instructions::first_with_opcode;
use shaderscope_ir::leave_to_full_module;
use std::error::Error;

pub struct Refusal {
    pub place: Place,
    pub message: String,
    pub note: Option<String>,
}

/// A place in a SPIR-V module, from which the compiler can find its way back to the source.
#[derive(Clone, Copy)]
pub enum Place {
    Unknown,
    /// The instruction that starts at this word.
    Word(usize),
    /// The resource with this group and number.
    Binding(u32, u32),
}

impl Refusal {
    pub fn new(place: Place, message: impl Into<String>) -> Self {
        leave_to_full_module();
        Self {
            place,
            message: message.into(),
            note: None,
        }
    }

    /// The legalizing passes should have rewritten or refused whatever naga does not take.
    pub fn our_fault(place: Place, error: &(impl Error + ?Sized)) -> Self {
        Self::explained(
            place,
            "Shaderscope cannot translate this, by a fault of its own and not of the shader",
            error,
        )
    }

    /// With naga's reason as its note.
    pub fn explained(place: Place, message: &str, error: &(impl Error + ?Sized)) -> Self {
        let mut refusal = Self::new(place, message);
        refusal.note = Some(format!("naga says: {}", first_cause(error)));
        refusal
    }

    /// For an error of naga's SPIR-V reader, which often names something that we carry but cannot yet translate.
    pub fn unreadable(error: &naga::front::spv::Error, words: &[u32]) -> Self {
        use naga::front::spv::Error::{
            UnsupportedExecutionMode, UnsupportedImageFormat, UnsupportedInstruction,
        };
        leave_to_full_module();
        let (place, what) = match *error {
            UnsupportedInstruction(_, opcode) => {
                (first_with_opcode(words, opcode), format!("`Op{opcode:?}`"))
            }
            UnsupportedExecutionMode(mode) => match spirv::ExecutionMode::from_u32(mode) {
                Some(mode) => (Place::Unknown, format!("the execution mode `{mode:?}`")),
                None => return Self::our_fault(Place::Unknown, error),
            },
            UnsupportedImageFormat(format) => match spirv::ImageFormat::from_u32(format) {
                Some(format) => (Place::Unknown, format!("the image format `{format:?}`")),
                None => return Self::our_fault(Place::Unknown, error),
            },
            _ => return Self::our_fault(Place::Unknown, error),
        };
        let note = Some("this shader still compiles to SPIR-V for Vulkan".into());
        Self {
            place,
            message: format!("Shaderscope cannot translate {what} for WebGPU"),
            note,
        }
    }
}

/// naga's words without its own numbers and empty names for things, which mean nothing to the user.
pub fn without_handles(message: &str) -> String {
    let mut plain = String::new();
    let mut rest = message;
    while let Some((before, after)) = rest.split_once('[') {
        match after
            .split_once(']')
            .filter(|(inside, _)| inside.parse::<u32>().is_ok())
        {
            Some((_, after)) => {
                plain += before.trim_end();
                rest = after;
            }
            None => {
                plain.extend([before, "["]);
                rest = after;
            }
        }
    }
    (plain + rest).replace(" ''", "")
}

/// The outer errors of a chain only say, by naga's own numbers, which type or function holds the fault.
fn first_cause(error: &(impl Error + ?Sized)) -> String {
    let chain = std::iter::successors(error.source(), |&error| error.source());
    without_handles(
        &chain
            .last()
            .map_or_else(|| error.to_string(), ToString::to_string),
    )
}
