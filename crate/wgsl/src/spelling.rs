//! Writes an expression of constants and overrides as WGSL that names nothing but those overrides.

use crate::types::{shape_name, type_name};
use shaderscope_ir::{Bits, Scalar, Shape, limits};
use shaderscope_tree::types::Type;
use shaderscope_tree::{ExpressionId, ExpressionKind, Tree, UnaryOperator};

/// The most scalars of a constant array to write out.
const MOST_COMPONENTS: usize = 4096;

/// `None` if it would need one of the source's structs, or is too large.
pub fn spell(tree: &Tree, id: ExpressionId) -> Option<String> {
    expression(tree, id, 0)
}

fn expression(tree: &Tree, id: ExpressionId, depth: usize) -> Option<String> {
    let ty = tree[id].ty;
    if let Some(components) = tree.fixed_constant(id) {
        return constant(tree, ty, components);
    }
    if depth > limits::NESTING {
        return None;
    }
    let part = |id| expression(tree, id, depth + 1);
    let list = |ids: &[ExpressionId]| {
        Some(
            ids.iter()
                .map(|&id| part(id))
                .collect::<Option<Vec<_>>>()?
                .join(", "),
        )
    };
    Some(match tree[id].kind {
        ExpressionKind::Variable(variable) => tree.names[tree[variable].name].into(),
        ExpressionKind::Unary(operator, inner) => {
            let sign = match operator {
                UnaryOperator::Not => '!',
                UnaryOperator::Complement => '~',
                _ => '-',
            };
            format!("({sign}{})", part(inner)?)
        }
        ExpressionKind::Binary(operator, left, right) => {
            format!("({} {} {})", part(left)?, operator.text(), part(right)?)
        }
        ExpressionKind::Construct(ref parts)
            if !matches!(tree.types.innermost(ty), Type::Struct(_)) =>
        {
            format!("{}({})", type_name(tree, ty), list(parts)?)
        }
        ExpressionKind::BuiltIn(overload, ref arguments) => match tree[overload].name {
            "bitcast" => format!("bitcast<{}>({})", type_name(tree, ty), list(arguments)?),
            name => format!("{name}({})", list(arguments)?),
        },
        ExpressionKind::Index(whole, index) => format!("{}[{}]", part(whole)?, part(index)?),
        ExpressionKind::Swizzle(vector, ref lanes) => {
            let letters: String = lanes
                .iter()
                .map(|&lane| char::from(b"xyzw"[usize::from(lane)]))
                .collect();
            format!("{}.{letters}", part(vector)?)
        }
        ExpressionKind::Member(whole, position) => match (&tree[whole].kind, tree[whole].ty) {
            (ExpressionKind::Construct(members), _) => part(*members.get(position as usize)?)?,
            (_, Type::Struct(of)) => {
                format!(
                    "{}.{}",
                    part(whole)?,
                    &tree.names[tree.types[of].members[position as usize].name]
                )
            }
            _ => return None,
        },
        _ => return None,
    })
}

fn constant(tree: &Tree, ty: Type, components: &[Bits]) -> Option<String> {
    let parts: Vec<String> = match (ty, tree.types.as_array(ty)) {
        (Type::Shaped(shape), _) if shape.is_scalar() => return Some(number(shape, components[0])),
        (Type::Shaped(shape), _) => components.iter().map(|&bits| number(shape, bits)).collect(),
        (_, Some(array)) if components.len() <= MOST_COMPONENTS => {
            let elements = components.chunks(tree.types.components(array.element));
            elements
                .map(|element| constant(tree, array.element, element))
                .collect::<Option<_>>()?
        }
        _ => return None,
    };
    let name = ty.shape().map_or_else(|| "array".into(), shape_name);
    Some(format!("{name}({})", parts.join(", ")))
}

fn number(shape: Shape, bits: Bits) -> String {
    let value = shape.scalar.decode(bits);
    match shape.scalar {
        Scalar::Bool => (bits != 0).to_string(),
        // Its magnitude is too large to be written as an `i32`.
        Scalar::Int if bits as i32 == i32::MIN => format!("i32({value})"),
        Scalar::Int => format!("{value}i"),
        Scalar::Uint => format!("{value}u"),
        Scalar::Half => format!("{value:?}h"),
        // The shortest digits of the largest float round up, past it.
        _ if value.abs() == f32::MAX.into() => format!("{value:?}f"),
        _ => format!("{:?}f", value as f32),
    }
}
