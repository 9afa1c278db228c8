//! Type rules for operations on images and samplers.

use super::{Checked, Mismatch, OTHER_COUNT, Outcome, lanes_of, require, require_index};
use crate::{ImageType, Kinds, Role, Scalar, Type, TypeKind};
use spirv::StorageClass;

const HANDLE: Type = Type::vector(Scalar::Uint, 2);

fn plain_image(checked: &Checked, ty: Type) -> Result<ImageType, Mismatch> {
    match checked.types().kind(ty) {
        TypeKind::Image(image) => Ok(image),
        _ => Err("an image without a sampler"),
    }
}

fn sampled_image(checked: &Checked, ty: Type) -> Result<ImageType, Mismatch> {
    match checked.types().kind(ty) {
        TypeKind::SampledImage(image) => Ok(image),
        _ => Err("an image with its sampler"),
    }
}

/// Checks the operands after the image. The second is a coordinate of these `kinds`. After the
/// first `fixed` operands come the optional ones, whose roles must be `allowed`.
fn addressing(
    checked: &Checked,
    image: ImageType,
    kinds: Kinds,
    fixed: usize,
    allowed: &[Role],
) -> Result<(), Mismatch> {
    let roles = checked.inst.roles();
    require(
        checked.inst.operands.len() == fixed + roles.len(),
        OTHER_COUNT,
    )?;
    let coordinate = lanes_of(checked.module.ty(checked.inst.operands[1]), kinds)?;
    let needed = image.coordinate_lanes(coordinate.scalar.is_float());
    require(
        coordinate.rows >= needed,
        "a coordinate with a lane for each axis",
    )?;
    require(
        roles.is_sorted_by(|earlier, later| earlier < later),
        "its optional operands in order",
    )?;
    require(
        roles.iter().all(|role| allowed.contains(role)),
        "only the optional operands that suit it",
    )?;
    for (role, ty) in roles.iter().zip(checked.operand_types().skip(fixed)) {
        let is = |kinds, lanes| lanes_of(ty, kinds).is_ok_and(|shape| shape.rows == lanes);
        let fits = match role {
            Role::Reference | Role::Bias | Role::MinLod => ty == Type::FLOAT,
            Role::Lod => is(kinds, 1),
            Role::Component | Role::Sample => is(Kinds::INTEGER, 1),
            Role::GradientX | Role::GradientY => is(Kinds::FLOAT32, image.axes()),
            Role::Offset => is(Kinds::INTEGER, image.axes()),
            Role::Offsets => checked.types().part_count(ty) == Some(4),
        };
        require(fits, "optional operands of the types that their roles have")?;
    }
    Ok(())
}

fn sampling(checked: &Checked, allowed: &[Role]) -> Outcome {
    let image = sampled_image(checked, checked.first()?)?;
    addressing(checked, image, Kinds::FLOAT32, 2, allowed)?;
    // A comparison of depths gives one number.
    let compares = checked.has_role(Role::Reference);
    Ok(Type::vector(image.texel, if compares { 1 } else { 4 }))
}

pub fn sample(checked: &Checked) -> Outcome {
    sampling(
        checked,
        &[Role::Reference, Role::Bias, Role::Offset, Role::MinLod],
    )
}

pub fn sample_level(checked: &Checked) -> Outcome {
    let lod = checked.has_role(Role::Lod);
    let x = checked.has_role(Role::GradientX);
    let y = checked.has_role(Role::GradientY);
    require(x == y && lod != x, "either a level or both gradients")?;
    sampling(
        checked,
        &[
            Role::Reference,
            Role::Lod,
            Role::GradientX,
            Role::GradientY,
            Role::Offset,
            Role::MinLod,
        ],
    )
}

pub fn gather(checked: &Checked) -> Outcome {
    let image = sampled_image(checked, checked.first()?)?;
    let allowed = [
        Role::Reference,
        Role::Component,
        Role::Offset,
        Role::Offsets,
    ];
    addressing(checked, image, Kinds::FLOAT32, 2, &allowed)?;
    let reference = checked.has_role(Role::Reference);
    let component = checked.has_role(Role::Component);
    require(reference != component, "either a reference or a component")?;
    Ok(Type::vector(image.texel, 4))
}

pub fn fetch(checked: &Checked) -> Outcome {
    let image = plain_image(checked, checked.first()?)?;
    require(!image.storage, "a texture, not a storage image")?;
    let allowed = [Role::Lod, Role::Offset, Role::Sample];
    addressing(checked, image, Kinds::INTEGER, 2, &allowed)?;
    Ok(Type::vector(image.texel, 4))
}

fn storage_access(checked: &Checked, fixed: usize) -> Result<ImageType, Mismatch> {
    let image = plain_image(checked, checked.first()?)?;
    require(image.storage, "a storage image")?;
    addressing(checked, image, Kinds::INTEGER, fixed, &[Role::Sample])?;
    Ok(image)
}

pub fn image_read(checked: &Checked) -> Outcome {
    Ok(Type::vector(storage_access(checked, 2)?.texel, 4))
}

pub fn image_write(checked: &Checked) -> Outcome {
    let image = storage_access(checked, 3)?;
    let texel = checked.module.ty(checked.inst.operands[2]);
    require(
        lanes_of(texel, Kinds::of(image.texel)).is_ok(),
        "a texel of the image's kind",
    )?;
    Ok(Type::VOID)
}

pub fn texel_pointer(checked: &Checked) -> Outcome {
    let [pointer, coordinate, sample] = checked.operands()?;
    let image = plain_image(checked, checked.pointee(pointer)?)?;
    lanes_of(coordinate, Kinds::INTEGER)?;
    require_index(sample)?;
    let texel = TypeKind::Pointer {
        pointee: image.texel.into(),
        class: StorageClass::Image,
    };
    checked
        .types()
        .find(texel)
        .ok_or("a pointer to a texel as its result")
}

/// Takes an image, and perhaps a mip level.
pub fn image_size(checked: &Checked) -> Outcome {
    let image = plain_image(checked, checked.first()?)?;
    require(checked.inst.operands.len() <= 2, OTHER_COUNT)?;
    for level in checked.operand_types().skip(1) {
        require_index(level)?;
    }
    Ok(Type::vector(Scalar::Int, image.size_lanes()))
}

pub fn image_count(checked: &Checked) -> Outcome {
    let [image] = checked.operands()?;
    plain_image(checked, image)?;
    Ok(Type::INT)
}

pub fn query_lod(checked: &Checked) -> Outcome {
    let [image, coordinate] = checked.operands()?;
    let axes = sampled_image(checked, image)?.axes();
    require(
        lanes_of(coordinate, Kinds::FLOAT32)?.rows >= axes,
        "a coordinate with a lane for each axis",
    )?;
    Ok(Type::VEC2)
}

/// The result may be a depth image where the operand is not, or the reverse: GLSL decides that only
/// when it adds the sampler.
pub fn combine(checked: &Checked) -> Outcome {
    let [image, sampler] = checked.operands()?;
    let image = plain_image(checked, image)?;
    require(
        checked.types().kind(sampler) == TypeKind::Sampler,
        "a sampler",
    )?;
    let is_alike = |other| {
        ImageType {
            depth: image.depth,
            ..other
        } == image
    };
    let combined = sampled_image(checked, checked.declared());
    require(combined.is_ok_and(is_alike), "a result like its image")?;
    Ok(checked.declared())
}

pub fn image_of(checked: &Checked) -> Outcome {
    let [combined] = checked.operands()?;
    let image = TypeKind::Image(sampled_image(checked, combined)?);
    checked
        .types()
        .find(image)
        .ok_or("that image as its result")
}

pub fn from_handle(checked: &Checked) -> Outcome {
    require(checked.operands()? == [HANDLE], "a uvec2")?;
    let image = checked.types().as_image(checked.declared());
    require(image.is_some(), "an image as its result")?;
    Ok(checked.declared())
}

pub fn to_handle(checked: &Checked) -> Outcome {
    let [image] = checked.operands()?;
    require(checked.types().as_image(image).is_some(), "an image")?;
    Ok(HANDLE)
}
