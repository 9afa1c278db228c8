//! What SkSL or a host says about a shader's interface that the IR has no need of.

use super::{Binding, Reflection, Section};
use shaderscope_glsl::Analysis;

/// What a host puts in a resource, or in a member of it. docs/hosts.md lists the words for that.
pub struct Feed {
    pub resource: &'static str,
    /// `Some("*")` stands for every member.
    pub member: Option<&'static str>,
    pub word: &'static str,
}

impl Feed {
    fn mark(&self, binding: &mut Binding) {
        let Some(wanted) = self.member else {
            binding.feed = Some(self.word);
            return;
        };
        for member in binding.members.iter_mut().flatten() {
            if wanted == "*" || wanted == member.name {
                member.feed = Some(self.word);
            }
        }
    }
}

#[derive(Default)]
pub struct Annotations {
    colors: Vec<String>,
    sections: Vec<Section>,
    pub feeds: &'static [Feed],
}

impl Annotations {
    pub fn of(analysis: &Analysis) -> Self {
        let sections = analysis.sections.iter().cloned();
        Self {
            feeds: &[],
            colors: analysis.color_uniforms().map(String::from).collect(),
            sections: sections
                .map(|section| Section {
                    name: section.name,
                    argument: section.argument,
                    code: section.code,
                })
                .collect(),
        }
    }

    pub fn add_to(self, reflection: &mut Reflection) {
        for member in reflection
            .bindings
            .iter_mut()
            .flat_map(|binding| binding.members.iter_mut().flatten())
        {
            member.color = self.colors.contains(&member.name).then_some(true);
        }
        for feed in self.feeds {
            let mut bindings = reflection.bindings.iter_mut();
            if let Some(binding) = bindings.find(|binding| binding.name == feed.resource) {
                feed.mark(binding);
            }
        }
        reflection.sections = Some(self.sections).filter(|sections| !sections.is_empty());
    }
}
