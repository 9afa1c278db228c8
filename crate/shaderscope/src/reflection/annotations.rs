//! What SkSL says about a shader's interface that the IR has no need of.

use super::{Reflection, Section};
use shaderscope_glsl::Analysis;

#[derive(Default)]
pub struct Annotations {
    colors: Vec<String>,
    sections: Vec<Section>,
}

impl Annotations {
    pub fn of(analysis: &Analysis) -> Self {
        let sections = analysis.sections.iter().cloned();
        Self {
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
        reflection.sections = Some(self.sections).filter(|sections| !sections.is_empty());
    }
}
