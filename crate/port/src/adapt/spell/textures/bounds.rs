//! Gives zero for a texel outside its texture, as WebGL and Direct3D promise. WGSL may give any
//! other texel, Metal promises nothing, and Skia goes by the child's tile mode.
//!
//! ```text
//! texelFetch(noise, at, 0)    =>    texelOrZero(noise, at)
//! ```

use super::Lookup;
use crate::Language::{Hlsl, Msl, Sksl, Wgsl};
use crate::library;
use crate::program::{Expression, Kind, Program, StatementKind, binary, convert};
use shaderscope_ir::{Op, Role, Scalar};
use shaderscope_tree::BinaryOperator::{GreaterEqual, Less, LogicalAnd};
use shaderscope_tree::Direction;
use shaderscope_tree::intrinsic::{ImageAccess, Use};
use shaderscope_tree::types::Type;

const ABOUT: &str = "A texel, or zero outside the texture, as in the source.";

impl Lookup {
    pub(super) fn needs_bounds(&self, program: &Program) -> bool {
        matches!(self.access, ImageAccess::Fetch | ImageAccess::Read)
            && program.has_zero_outside_textures
            && matches!(program.to, Wgsl | Msl | Sksl)
    }

    pub(super) fn bounded(&mut self, program: &mut Program) -> Option<Expression> {
        self.split_layer(program);
        self.add_offset();
        // The first level goes without saying, and a child in SkSL has no other.
        if let Some(level) = self.take("lod")
            && !level.is_always(|level| level == 0.0)
            && program.to != Sksl
        {
            self.operands.push(("lod", level));
        }
        let mut name = String::from("texelOrZero");
        let mut names = vec!["t", "at", "layer", "lod", "sample"];
        names.retain(|name| self.has(name));
        // A child of SkSL and a storage texture are not passed, so each has a helper of its own.
        if program.to == Sksl || self.is_storage {
            let texture = &program.variables[self.operand("t")?.variable()?];
            name = format!("{name}_{}", texture.name);
            names.remove(0);
        }
        let arguments = names.iter().filter_map(|name| self.take(name)).collect();
        let parameters: Vec<_> = names.iter().map(|&name| (name, Direction::In)).collect();
        let texel = self.texel();
        let mut is_refused = false;
        let write = |program: &mut Program, values: Vec<Expression>| {
            self.operands.extend(names.iter().copied().zip(values));
            let body = self.texel_or_zero(program);
            is_refused = body.is_none();
            body.into_iter()
                .flatten()
                .map(StatementKind::made)
                .collect()
        };
        let call = program.call_helper((&name, ABOUT), &parameters, arguments, texel, write);
        (!is_refused).then_some(call)
    }

    fn texel_or_zero(&mut self, program: &mut Program) -> Option<[StatementKind; 2]> {
        let test = self.is_inside(program)?;
        let is_inside = program.add_local("isInside", Type::BOOL);
        let texel = self.in_target(program)?;
        let ty = texel.ty;
        let operands = vec![program.name(is_inside), texel, Expression::zero(ty)];
        Some([
            StatementKind::Declare(is_inside, Some(test)),
            StatementKind::Return(Some(Expression::new(Kind::Conditional, operands, ty))),
        ])
    }

    fn is_inside(&self, program: &Program) -> Option<Expression> {
        // Read as unsigned, a negative number is too large. SkSL has no such type.
        let scalar = match program.to {
            Sksl => Scalar::Float,
            _ => Scalar::Uint,
        };
        let mut at = convert(self.operand("at")?, scalar);
        if let Some(layer) = self.operand("layer") {
            let ty = Type::vector(scalar, at.lanes() + 1);
            at = Expression::construct(ty, vec![at, convert(layer, scalar)]);
        }
        let (texture, level) = (self.operand("t")?, self.operand("lod"));
        let mut uses = vec![Use::Value];
        uses.extend(level.iter().map(|_| Use::Role(Role::Lod)));
        let operands = [texture.clone()].into_iter().chain(level.clone()).collect();
        let size = Expression::new(Kind::Texture(ImageAccess::Size, uses), operands, at.ty);
        let mut test = in_all_lanes(binary(Less, at.clone(), size));
        if program.to == Sksl {
            let zero = Expression::zero(at.ty);
            test = binary(
                LogicalAnd,
                in_all_lanes(binary(GreaterEqual, at, zero)),
                test,
            );
        }
        // Past the last level Direct3D gives zero too, where WebGL reads the last.
        if let Some(level) = level.filter(|_| program.from == Hlsl) {
            let query = Kind::Texture(ImageAccess::Query(Op::ImageLevels), vec![Use::Value]);
            let count = Expression::new(query, vec![texture], Type::UINT);
            test = binary(
                LogicalAnd,
                binary(Less, convert(level, scalar), count),
                test,
            );
        }
        Some(test)
    }
}

fn in_all_lanes(test: Expression) -> Expression {
    if test.is_scalar() {
        test
    } else {
        library::call("all", vec![test], Type::BOOL)
    }
}
