//! Runs a compiled shader on the interpreter.

mod hosted;
mod scene;
mod stand_in;

pub use scene::Scene;

use crate::Language;
use crate::internal::Compilation;
use shaderscope_interp::{self as interp, Failure, Fragment, Program, Settings, Wrap};
use shaderscope_ir::spirv::ExecutionModel;
use shaderscope_ir::{Diagnostic, Span};

pub struct Picture {
    /// Red, green, blue and alpha, top row first. A discarded pixel is all zero.
    pub pixels: Vec<[u8; 4]>,
    /// The names in the scene that the shader has no use for.
    pub unused: Vec<String>,
}

fn refusal(message: impl Into<String>) -> Failure {
    Box::new(Diagnostic::error(Span::NOWHERE, message))
}

fn bytes_of(fragment: Fragment) -> [u8; 4] {
    fragment
        .color
        .unwrap_or_default()
        .map(|channel| (channel * 255.0).round() as u8)
}

impl Compilation {
    /// Draws the fragment shader of a compilation whose goal was [`Optimized`](crate::internal::Goal::Optimized).
    /// `progress` hears of each count of rows as it is done.
    pub fn render(
        &self,
        scene: &Scene,
        threads: usize,
        progress: impl Fn(u32) + Sync,
    ) -> Result<Picture, Failure> {
        let module = self
            .module()
            .ok_or_else(|| refusal("the shader has not compiled"))?;
        let entry = module
            .entry_points
            .iter()
            .find(|entry| entry.stage == ExecutionModel::Fragment);
        let entry = entry.ok_or_else(|| {
            refusal("only a fragment shader draws a picture, and there is none here")
        })?;
        let settings = Settings {
            varyings_from_top: self.hosting().is_some_and(|hosting| hosting.is_y_down),
            ..Settings::default()
        };
        let program = Program::new(module, entry, settings)?;
        let mut memory = scene
            .memory(&program, self.default_wrap(), &self.host_values(scene))
            .map_err(refusal)?;
        let pixels = interp::draw(
            &program,
            &mut memory,
            scene.size,
            threads,
            bytes_of,
            progress,
        )?;
        let names = scene.uniforms.iter().map(|(name, _)| name.clone());
        Ok(Picture {
            pixels,
            unused: names.filter(|name| program.slot(name).is_none()).collect(),
        })
    }

    /// Skia's images end at their edges, and Shadertoy's repeat.
    fn default_wrap(&self) -> Wrap {
        let host_clamps = self.hosting().is_some_and(|hosting| !hosting.repeats);
        if self.lang() == Language::Sksl || host_clamps {
            Wrap::Clamp
        } else {
            Wrap::Repeat
        }
    }
}
