//! What a shader is given on the CPU: the uniforms that are set by name, and what the others are fed with.

use super::stand_in;
use shaderscope_interp::{Filter, Memory, Program, Sampler, Slot, Wrap};
use shaderscope_ir::TypeKind;
use std::collections::BTreeMap;
use std::sync::Arc;

pub(super) const FRAMES_PER_SECOND: f64 = 60.0;
const SAMPLES_PER_SECOND: f64 = 44100.0;
/// The year, the month from 0, the day and the second. It is fixed, so that a picture is the same on any day.
pub(super) const DATE: [f64; 4] = [2020.0, 1.0, 2.0, 3600.0];

#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// In pixels.
    pub size: [u32; 2],
    /// In seconds.
    pub time: f64,
    /// By the names that reflection gives. A shorter list of numbers repeats, as for the elements of an array.
    pub uniforms: Vec<(String, Vec<f64>)>,
}

impl Scene {
    /// `hosted` has what the shader's host puts in its uniforms.
    pub fn memory(
        &self,
        program: &Program,
        wrap: Wrap,
        hosted: &BTreeMap<String, Vec<f64>>,
    ) -> Result<Memory, String> {
        let fed = |slot: &Slot| hosted.get(&slot.name).cloned().or_else(|| self.fed(slot));
        let mut memory = Memory::new(program);
        for slot in &program.slots {
            let image = program.module.types.as_image(slot.element);
            if image.is_some() || program.module.types.kind(slot.element) == TypeKind::Sampler {
                memory.bind(
                    slot,
                    Arc::new(stand_in::texture(image)),
                    Sampler {
                        filter: Filter::Linear,
                        wrap,
                    },
                );
            } else if let Some(numbers) = self.given(slot)?.or_else(|| fed(slot)) {
                let count = slot.components.unwrap_or(numbers.len());
                memory.set(slot, numbers.into_iter().cycle().take(count));
            }
        }
        Ok(memory)
    }

    fn given(&self, slot: &Slot) -> Result<Option<Vec<f64>>, String> {
        let Some((name, numbers)) = self
            .uniforms
            .iter()
            .rev()
            .find(|(name, _)| *name == slot.name)
        else {
            return Ok(None);
        };
        match slot
            .components
            .filter(|count| !count.is_multiple_of(numbers.len()))
        {
            Some(count) => Err(format!(
                "`{name}` is given {} numbers, and holds {count}",
                numbers.len()
            )),
            None => Ok(Some(numbers.clone())),
        }
    }

    /// Shadertoy's uniforms, and the same under the names that other playgrounds use: `iTime`, `u_time`, `time`.
    fn fed(&self, slot: &Slot) -> Option<Vec<f64>> {
        // Slang puts each array in a struct of its own, as the member `data`.
        let name = slot
            .name
            .trim_end_matches(".data")
            .rsplit('.')
            .next()?
            .to_ascii_lowercase();
        let [width, height] = self.size.map(f64::from);
        let numbers = ["", "i", "u", "u_"].into_iter().find_map(|prefix| {
            Some(match name.strip_prefix(prefix)? {
                "time" | "globaltime" | "channeltime" => vec![self.time],
                "timedelta" | "delta" | "deltatime" => vec![1.0 / FRAMES_PER_SECOND],
                "frame" => vec![(self.time * FRAMES_PER_SECOND).round()],
                "framerate" => vec![FRAMES_PER_SECOND],
                "samplerate" => vec![SAMPLES_PER_SECOND],
                "date" => DATE.into(),
                "resolution" | "targetresolution" | "size" | "screensize"
                    if slot.element.is_vector() =>
                {
                    vec![width, height, 1.0]
                }
                "channelresolution" => vec![stand_in::SIDE.into(), stand_in::SIDE.into(), 1.0],
                "surfacesize" => vec![width / height, 1.0],
                _ => return None,
            })
        });
        numbers.or_else(|| identity(slot))
    }
}

/// A matrix of zeros would flatten whatever it transforms.
fn identity(slot: &Slot) -> Option<Vec<f64>> {
    let shape = slot.element.shape().filter(|shape| shape.is_matrix())?;
    Some(
        (0..shape.columns)
            .flat_map(|column| (0..shape.rows).map(move |row| f64::from(row == column)))
            .collect(),
    )
}
