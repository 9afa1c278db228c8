//! Lookups in MSL.

use super::Lookup;
use crate::program::{Expression, Program};
use shaderscope_ir::{Op, Scalar};
use shaderscope_tree::intrinsic::ImageAccess;
use shaderscope_tree::types::{Dimension, Type};

impl Lookup {
    pub(super) fn in_msl(&mut self, program: &mut Program) -> Option<Expression> {
        self.split_layer(program);
        self.widen_data();
        if !self.is_sampled() {
            self.add_offset();
            self.convert("at", Scalar::Uint);
        }
        let compare = self.choose(&[("reference", "_compare")]);
        let gradient = match self.image.dimension {
            Dimension::Volume => "gradient3d(dx, dy)",
            Dimension::Cube => "gradientcube(dx, dy)",
            _ => "gradient2d(dx, dy)",
        };
        // The library's own `bias` has the name of an operand.
        if let Some(bias) = self.take("bias") {
            self.operands.push(("shift", bias));
        }
        Some(match self.access {
            ImageAccess::Sample => {
                let order = [
                    "s",
                    "at",
                    "layer",
                    "reference",
                    "level(lod)",
                    "bias(shift)",
                    gradient,
                    "offset",
                ];
                self.call(&format!("t.sample{compare}"), &order, self.texel())
            }
            ImageAccess::Gather => {
                let component = self.component()?;
                if !self.has("offset") && self.image.dimension == Dimension::Flat {
                    self.operands
                        .push(("offset", Expression::zero(Type::vector(Scalar::Int, 2))));
                }
                let given = ["s", "at", "layer", "reference", "offset"]
                    .into_iter()
                    .filter(|name| self.has(name));
                let mut arguments: Vec<String> = given.map(String::from).collect();
                if !self.image.is_shadow {
                    arguments.push(format!(
                        "component::{}",
                        crate::adapt::spell::letter(component as u8)
                    ));
                }
                self.write(
                    &format!("t.gather{compare}({})", arguments.join(", ")),
                    self.texel(),
                )
            }
            ImageAccess::Fetch | ImageAccess::Read => {
                self.call("t.read", &["at", "layer", "lod", "sample"], self.texel())
            }
            ImageAccess::Write => self.call("t.write", &["data", "at", "layer"], Type::Void),
            ImageAccess::Size => {
                if let Some(lod) = self
                    .take("lod")
                    .filter(|lod| !lod.is_always(|level| level == 0.0))
                {
                    let lod = program.share("level", lod, &mut self.steps);
                    self.operands.push(("lod", lod));
                }
                let sides = ["t.get_width", "t.get_height", "t.get_depth"]
                    .into_iter()
                    .take(self.size_lanes().into());
                self.with_layers(
                    sides
                        .map(|side| self.call(side, &["lod"], Type::UINT))
                        .collect(),
                    "t.get_array_size()",
                )
            }
            ImageAccess::Layers => self.write("t.get_array_size()", Type::UINT),
            ImageAccess::Query(Op::ImageLevels) => self.write("t.get_num_mip_levels()", Type::UINT),
            ImageAccess::Query(Op::ImageSamples) => self.write("t.get_num_samples()", Type::UINT),
            _ => return None,
        })
    }
}
