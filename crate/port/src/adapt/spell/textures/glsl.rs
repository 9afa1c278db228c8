//! Lookups in GLSL.

use super::Lookup;
use crate::program::{Expression, swizzle};
use shaderscope_ir::Scalar;
use shaderscope_tree::intrinsic::ImageAccess;
use shaderscope_tree::types::{Dimension, Image, Type};

impl Lookup {
    pub(super) fn in_glsl(&mut self) -> Option<Expression> {
        self.append("layer");
        self.widen_data();
        if !self.is_sampled() {
            self.need_level();
            for name in ["at", "lod", "sample"] {
                self.convert(name, Scalar::Int);
            }
        }
        let offset = self.choose(&[("offset", "Offset")]);
        let name = match self.access {
            ImageAccess::Sample => {
                // No lookup in an array or a cube of depths takes a level. They have one in practice.
                if self.image.is_shadow
                    && self.image
                        != (Image {
                            is_shadow: true,
                            ..Image::plain(Dimension::Flat)
                        })
                {
                    self.take("lod")
                        .is_none_or(|lod| lod.is_always(|level| level == 0.0))
                        .then_some(())?;
                }
                self.append("reference");
                format!(
                    "texture{}{offset}",
                    self.choose(&[("lod", "Lod"), ("dx", "Grad")])
                )
            }
            ImageAccess::Gather => format!("textureGather{offset}"),
            ImageAccess::Fetch => format!("texelFetch{offset}"),
            ImageAccess::Read => "imageLoad".into(),
            ImageAccess::Write => "imageStore".into(),
            ImageAccess::Size | ImageAccess::Layers => {
                let lanes = self.size_lanes() + u8::from(self.image.is_arrayed);
                let name = if self.is_storage {
                    "imageSize"
                } else {
                    "textureSize"
                };
                let size = self.call(name, &["t", "lod"], Type::vector(Scalar::Int, lanes));
                return Some(if self.access == ImageAccess::Size {
                    size
                } else {
                    swizzle(size, &[lanes - 1])
                });
            }
            _ => return None,
        };
        self.convert("component", Scalar::Int);
        let order = [
            "t",
            "at",
            "reference",
            "lod",
            "sample",
            "dx",
            "dy",
            "data",
            "offset",
            "bias",
            "component",
        ];
        Some(self.call(&name, &order, self.texel()))
    }
}
