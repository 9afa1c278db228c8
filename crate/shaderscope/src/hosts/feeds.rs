//! Notes in reflection what a host puts in each resource and uniform. docs/hosts.md lists the words for that.

use crate::{Binding, BindingKind, Member};

pub enum Feed {
    /// A resource or a uniform, by its name. A uniform must have the type, unless that is empty.
    Named {
        name: String,
        ty: &'static str,
        word: String,
    },
    /// A member of a buffer. `*` stands for all of them.
    Member {
        buffer: &'static str,
        member: &'static str,
        word: &'static str,
    },
    /// HLSL's resource in a register.
    Register {
        register: &'static str,
        word: &'static str,
    },
    /// HLSL's constants in `b0`, whatever the shader calls them: a word for each four bytes.
    Constants(&'static [&'static str]),
}

impl Feed {
    pub fn mark(&self, bindings: &mut [Binding]) {
        for binding in bindings {
            if let Some(word) = self.word_for_resource(binding) {
                binding.feed = Some(word.into());
            }
            let mut members = binding.members.take();
            for member in members.iter_mut().flatten() {
                if let Some(word) = self.word_for_member(binding, member) {
                    member.feed = Some(word);
                }
            }
            binding.members = members;
        }
    }

    fn word_for_resource(&self, binding: &Binding) -> Option<&str> {
        match self {
            _ if binding.members.is_some() => None,
            Self::Named { name, word, .. } if *name == binding.name => Some(word),
            Self::Register { register, word } if is_in(binding, register) => Some(word),
            _ => None,
        }
    }

    fn word_for_member(&self, buffer: &Binding, own: &Member) -> Option<String> {
        match self {
            _ if buffer.kind != BindingKind::UniformBuffer => None,
            Self::Named { name, ty, word } => {
                let fits = *name == own.name && (ty.is_empty() || *ty == own.type_name);
                fits.then(|| word.clone())
            }
            Self::Member {
                buffer: name,
                member,
                word,
            } => {
                let fits = *name == buffer.name && (*member == "*" || *member == own.name);
                fits.then(|| word.to_string())
            }
            Self::Constants(words) if is_in(buffer, "b0") => {
                let from_here = words.get(own.offset as usize / 4..)?;
                let own_words = &from_here[..lanes(&own.type_name).min(from_here.len())];
                (!own_words.is_empty()).then(|| own_words.join(", "))
            }
            _ => None,
        }
    }
}

fn is_in(binding: &Binding, register: &str) -> bool {
    binding.register.as_deref() == Some(register) && binding.space == Some(0)
}

/// A vector's name ends in its length.
fn lanes(type_name: &str) -> usize {
    let length = type_name.rsplit_once("vec").map(|(_, length)| length);
    length.and_then(|digit| digit.parse().ok()).unwrap_or(1)
}
