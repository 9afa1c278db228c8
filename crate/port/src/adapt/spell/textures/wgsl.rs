//! Lookups in WGSL.

use super::Lookup;
use crate::program::{Expression, Program, number};
use shaderscope_ir::{Op, Scalar};
use shaderscope_tree::intrinsic::ImageAccess;
use shaderscope_tree::types::Type;

impl Lookup {
    pub(super) fn in_wgsl(&mut self, program: &mut Program) -> Option<Expression> {
        self.split_layer(program);
        // Depths have whole levels, and no components to choose from.
        if self.image.is_shadow {
            self.take("component");
            if self.operand("lod").is_some_and(|level| level.is_float()) && !self.has("reference") {
                self.convert("lod", Scalar::Int);
            }
        }
        let name = match self.access {
            ImageAccess::Sample if self.has("reference") => {
                // WGSL compares only at the level that the pixels choose, or at the first.
                let is_first = self
                    .take("lod")
                    .map(|lod| lod.is_always(|level| level == 0.0));
                if is_first == Some(false) || self.has("bias") || self.has("dx") {
                    return None;
                }
                if is_first.is_some() {
                    "textureSampleCompareLevel"
                } else {
                    "textureSampleCompare"
                }
                .into()
            }
            ImageAccess::Sample => format!(
                "textureSample{}",
                self.choose(&[("lod", "Level"), ("bias", "Bias"), ("dx", "Grad")])
            ),
            ImageAccess::SampleInside => "textureSampleBaseClampToEdge".into(),
            ImageAccess::Gather => {
                if !self.image.is_shadow && !self.has("component") {
                    self.operands.push(("component", number(Scalar::Int, 0.0)));
                }
                format!("textureGather{}", self.choose(&[("reference", "Compare")]))
            }
            ImageAccess::Fetch | ImageAccess::Read => {
                self.add_offset();
                self.need_level();
                "textureLoad".into()
            }
            ImageAccess::Write => "textureStore".into(),
            ImageAccess::Size => {
                let size = self.call(
                    "textureDimensions",
                    &["t", "lod"],
                    Type::vector(Scalar::Uint, self.size_lanes()),
                );
                return Some(self.with_layers(vec![size], "textureNumLayers(t)"));
            }
            ImageAccess::Layers => return Some(self.write("textureNumLayers(t)", Type::UINT)),
            ImageAccess::Query(Op::ImageLevels) => {
                return Some(self.write("textureNumLevels(t)", Type::UINT));
            }
            ImageAccess::Query(Op::ImageSamples) => {
                return Some(self.write("textureNumSamples(t)", Type::UINT));
            }
            _ => return None,
        };
        self.widen_data();
        let order = [
            "component",
            "t",
            "s",
            "at",
            "layer",
            "reference",
            "lod",
            "bias",
            "dx",
            "dy",
            "sample",
            "data",
            "offset",
        ];
        Some(self.call(&name, &order, self.texel()))
    }
}
