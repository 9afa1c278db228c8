//! What a host puts in a shader's uniforms, for a picture on the CPU.

use super::scene::{DATE, FRAMES_PER_SECOND, Scene};
use crate::internal::Compilation;
use std::collections::BTreeMap;

impl Compilation {
    /// By the uniform's name. A control has its first value.
    pub(super) fn host_values(&self, scene: &Scene) -> BTreeMap<String, Vec<f64>> {
        let mut values = BTreeMap::new();
        let (Some(hosting), Some(reflection)) = (self.hosting(), self.reflection()) else {
            return values;
        };
        let last_pass = hosting.passes.len().saturating_sub(1);
        for binding in &reflection.bindings {
            for member in binding.members.iter().flatten() {
                let mut numbers = Vec::new();
                for word in member.feed.iter().flat_map(|feed| feed.split(", ")) {
                    numbers.extend(numbers_for(word, scene, last_pass));
                }
                if !numbers.is_empty() {
                    values.insert(member.name.clone(), numbers);
                }
            }
        }
        for control in &hosting.controls {
            values.insert(control.name.clone(), control.initial.clone());
        }
        values
    }
}

/// It is empty for what the CPU has no stand-in for, such as a cursor or a camera.
fn numbers_for(word: &str, scene: &Scene, last_pass: usize) -> Vec<f64> {
    let [width, height] = scene.size.map(f64::from);
    let frame = (scene.time * FRAMES_PER_SECOND).round();
    match word {
        "time" => vec![scene.time],
        "time-delta" => vec![1.0 / FRAMES_PER_SECOND],
        "frame" => vec![frame],
        "frame-count" => vec![frame + 1.0],
        "date" => vec![DATE[0], DATE[1] + 1.0, DATE[2], DATE[3]],
        "repeat" => vec![last_pass as f64],
        "width" => vec![width],
        "height" => vec![height],
        "picture-size" => vec![width, height],
        "texel-width" => vec![1.0 / width],
        "texel-height" => vec![1.0 / height],
        "aspect" => vec![width / height],
        // Every stand-in is square.
        "one" | "aspect of channel 0" | "aspect of channel 1" => vec![1.0],
        "zero" => vec![0.0],
        "progress" => vec![((scene.time.rem_euclid(4.0) - 0.5) / 3.0).clamp(0.0, 1.0)],
        _ => Vec::new(),
    }
}
