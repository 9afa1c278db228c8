//! Lookups in HLSL.

use super::Lookup;
use crate::library::spelled;
use crate::program::{Expression, Program, Spelled, StatementKind, swizzle};
use shaderscope_ir::Scalar;
use shaderscope_tree::Direction;
use shaderscope_tree::intrinsic::ImageAccess;
use shaderscope_tree::types::Type;

impl Lookup {
    pub(super) fn in_hlsl(&mut self, program: &mut Program) -> Option<Expression> {
        self.append("layer");
        self.widen_data();
        let method = match self.access {
            ImageAccess::Sample if self.has("reference") => match self.take("lod") {
                None => "SampleCmp".into(),
                Some(lod) if lod.is_always(|level| level == 0.0) => "SampleCmpLevelZero".into(),
                Some(_) => return None,
            },
            ImageAccess::Sample => format!(
                "Sample{}",
                self.choose(&[("lod", "Level"), ("bias", "Bias"), ("dx", "Grad")])
            ),
            ImageAccess::Gather if self.has("reference") => "GatherCmp".into(),
            ImageAccess::Gather => format!(
                "Gather{}",
                ["Red", "Green", "Blue", "Alpha"][self.component()?]
            ),
            ImageAccess::Fetch => {
                self.need_level();
                self.convert("at", Scalar::Int);
                self.append("lod");
                "Load".into()
            }
            ImageAccess::Read => return Some(self.write("t[at]", self.texel())),
            ImageAccess::Write => return Some(self.write("t[at] = data", Type::Void)),
            ImageAccess::Size | ImageAccess::Layers | ImageAccess::Query(_) => {
                return self.measure_in_hlsl(program);
            }
            _ => return None,
        };
        let order = [
            "s",
            "at",
            "reference",
            "lod",
            "bias",
            "dx",
            "dy",
            "sample",
            "offset",
        ];
        Some(self.call(&format!("t.{method}"), &order, self.texel()))
    }

    /// `GetDimensions` has only `out` parameters, so it gets a helper.
    fn measure_in_hlsl(&mut self, program: &mut Program) -> Option<Expression> {
        // With a level, it gives the number of levels too.
        let level = self
            .take("lod")
            .filter(|lod| !lod.is_always(|level| level == 0.0));
        self.operands.extend(level.map(|level| ("lod", level)));
        if matches!(self.access, ImageAccess::Query(_)) {
            self.need_level();
        }
        self.convert("lod", Scalar::Uint);
        let lanes = self.size_lanes() + u8::from(self.image.is_arrayed);
        let count = lanes + u8::from(self.has("lod") || self.image.is_multisampled);
        let arguments: Vec<_> = self.take("t").into_iter().chain(self.take("lod")).collect();
        let (name, about, chosen) = match self.access {
            ImageAccess::Size => (
                "textureSize",
                "The size of a texture, in texels.",
                (0..lanes).collect(),
            ),
            ImageAccess::Layers => (
                "textureLayers",
                "How many layers a texture has.",
                vec![lanes - 1],
            ),
            _ => (
                "textureLevels",
                "How many levels or samples a texture has.",
                vec![count - 1],
            ),
        };
        let result = Type::vector(Scalar::Uint, chosen.len() as u8);
        let parameters = [("image", Direction::In), ("level", Direction::In)];
        Some(program.call_helper(
            (name, about),
            &parameters,
            arguments,
            result,
            |program, given| {
                let size = program.add_local("size", Type::vector(Scalar::Uint, count));
                let mut operands: Vec<_> = ["image", "level"].into_iter().zip(given).collect();
                let first = operands.len();
                operands.extend(
                    ["x", "y", "z", "w"]
                        .into_iter()
                        .zip((0..count).map(|lane| swizzle(program.name(size), &[lane]))),
                );
                let names: Vec<_> = operands[1..].iter().map(|(name, _)| *name).collect();
                let facts = Spelled {
                    written: (first..operands.len()).collect(),
                    ..Spelled::default()
                };
                let query = spelled(
                    &format!("image.GetDimensions({})", names.join(", ")),
                    operands,
                    Type::Void,
                    facts,
                );
                let value = swizzle(program.name(size), &chosen);
                vec![
                    StatementKind::Declare(size, None).made(),
                    query.run(),
                    StatementKind::Return(Some(value)).made(),
                ]
            },
        ))
    }
}
