//! Types as they are written, such as `array<vec3f, 4>`.

use super::Checker;
use crate::literal;
use crate::syntax::{ExpressionKind as Written, Node, Word};
use crate::types::{self, BGRA, FORMATS, Predeclared};
use crate::words::{ACCESS_MODES, ADDRESS_SPACES, address_space_name};
use shaderscope_ir::{Diagnostic, Scalar, Shape, Span, limits};
use shaderscope_tree::report::too_deep;
use shaderscope_tree::types::layout::Rules;
use shaderscope_tree::types::{Image, Length, Opaque, Pointer, Texels, Type};
use shaderscope_tree::{Storage, Symbol};

impl Checker<'_> {
    pub(super) fn specifier(&mut self, node: Node) -> Type {
        let span = self.span(node);
        let Written::Name(word, ref template) = self.syntax.expressions[node].kind else {
            if let Written::Error = self.syntax.expressions[node].kind {
                return Type::Error;
            }
            return self.no_type(span, "expected a type");
        };
        // A type is worked out even where the code round it would never run.
        let was_evaluated = std::mem::replace(&mut self.is_evaluated, true);
        let ty = match (self.look_up(word), types::predeclared(self.text(word))) {
            (Some(Symbol::Type(ty)), _) => {
                self.generate(word, Predeclared::Complete(ty), template, span)
            }
            (None, Some(meaning)) => self.generate(word, meaning, template, span),
            _ => {
                let error = self.not_a(word, "a type");
                self.report.add(error);
                Type::Error
            }
        };
        self.is_evaluated = was_evaluated;
        if ty.shape().is_some_and(|shape| shape.scalar == Scalar::Half) {
            self.require_extension("f16", "this type", span);
        }
        ty
    }

    pub(super) fn no_type(&mut self, span: Span, message: impl Into<String>) -> Type {
        self.report.error(span, message);
        Type::Error
    }

    fn generate(
        &mut self,
        word: Word,
        meaning: Predeclared,
        template: &[Node],
        span: Span,
    ) -> Type {
        let ty = match (meaning, template) {
            (Predeclared::Complete(ty), []) | (Predeclared::Complete(ty @ Type::Error), _) => {
                Some(ty)
            }
            (Predeclared::Shaped(columns, rows), &[part]) => self.shaped(columns, rows, part),
            (Predeclared::Array, &[element]) => self.array(element, None, span),
            (Predeclared::Array, &[element, length]) => self.array(element, Some(length), span),
            (Predeclared::Atomic, &[part]) => self
                .scalar_among(part, &[Scalar::Int, Scalar::Uint])
                .map(Type::Atomic),
            (Predeclared::Pointer, &[space, pointee]) => self.pointer(space, pointee, None),
            (Predeclared::Pointer, &[space, pointee, mode]) => {
                self.pointer(space, pointee, Some(mode))
            }
            (Predeclared::Texture(image), &[texel]) => {
                let texel = self.scalar_among(texel, &[Scalar::Float, Scalar::Int, Scalar::Uint]);
                texel.map(|texel| Type::Opaque(Opaque::Texture(Image { texel, ..image })))
            }
            (Predeclared::StorageTexture(image), &[format, mode]) => {
                self.storage_texture(image, format, mode)
            }
            _ => {
                self.report
                    .add(wrong_template(self.text(word), meaning, span));
                None
            }
        };
        ty.unwrap_or(Type::Error)
    }

    fn scalar_among(&mut self, node: Node, allowed: &[Scalar]) -> Option<Scalar> {
        let ty = self.specifier(node);
        let found = allowed
            .iter()
            .copied()
            .find(|&scalar| ty == Type::vector(scalar, 1));
        if found.is_none() && ty != Type::Error {
            let names: Vec<&str> = allowed
                .iter()
                .map(|&scalar| types::scalar_name(scalar))
                .collect();
            let message = format!(
                "expected `{}`, found `{}`",
                names.join("` or `"),
                self.type_name(ty)
            );
            self.report.error(self.span(node), message);
        }
        found
    }

    fn shaped(&mut self, columns: u8, rows: u8, part: Node) -> Option<Type> {
        let all = [
            Scalar::Float,
            Scalar::Half,
            Scalar::Int,
            Scalar::Uint,
            Scalar::Bool,
        ];
        let allowed = if columns > 1 { &all[..2] } else { &all[..] };
        let scalar = self.scalar_among(part, allowed)?;
        Some(Type::Shaped(Shape {
            scalar,
            rows,
            columns,
        }))
    }

    fn array(&mut self, element: Node, length: Option<Node>, span: Span) -> Option<Type> {
        let element_type = self.specifier(element);
        let length = match length {
            Some(node) => self.array_length(node)?,
            None => Length::Unsized,
        };
        Some(self.array_of(element_type, length, span))
    }

    pub(super) fn array_of(&mut self, element: Type, length: Length, span: Span) -> Type {
        if !types::is_plain(element) || self.tree.types.contents(element).has_open_length {
            let message = format!("an array cannot hold `{}`", self.type_name(element));
            let error = Diagnostic::error(span, message);
            self.report
                .add(error.note("its elements must be data of a constant size"));
            return Type::Error;
        }
        let ty = self.tree.types.array(element, length);
        self.within_limits(ty, span)
    }

    /// The type, unless it is too deep or too large.
    pub(super) fn within_limits(&mut self, ty: Type, span: Span) -> Type {
        if self.tree.types.contents(ty).depth > limits::NESTING {
            self.report.add(too_deep(span, "types"));
            return Type::Error;
        }
        if self
            .measurer
            .extent(&self.tree.types, ty, Rules::WEBGPU)
            .size
            > u32::MAX.into()
        {
            return self.no_type(span, "this type is too large: the limit is 4 GiB");
        }
        ty
    }

    fn array_length(&mut self, node: Node) -> Option<Length> {
        let value = self.value(node);
        let ty = self.ty(value);
        let shape = ty
            .shape()
            .filter(|shape| shape.is_scalar() && shape.scalar.is_integer());
        let message = match (shape, self.tree.constant(value)) {
            _ if ty == Type::Error => return None,
            (None, _) => format!(
                "an array's length must be an integer, not `{}`",
                self.type_name(ty)
            ),
            (_, None) => "an array's length must be a constant or an override".into(),
            _ if self.tree[value].is_specialized => return Some(self.overridden_length(value)),
            (Some(shape), Some(bits)) => match literal::integer(bits[0], shape.scalar) {
                length @ 1..=0xffff_ffff => return Some(Length::Fixed(length as u32)),
                ..=0 => "an array's length must be greater than zero".into(),
                _ => "this array is too large: the limit is 4 GiB".into(),
            },
        };
        self.report.error(self.span(node), message);
        None
    }

    /// The meaning of a word in a template list. A declaration of the same name hides it.
    fn enumerant<T: Copy>(&mut self, node: Node, what: &str, choices: &[(&str, T)]) -> Option<T> {
        let error = match self.syntax.expressions[node].kind {
            Written::Name(word, ref template) if template.is_empty() => {
                if self.look_up(word).is_none() {
                    return self.choose(word, what, choices);
                }
                self.not_a(word, what)
            }
            _ => Diagnostic::error(self.span(node), format!("expected {what}")),
        };
        self.report.add(error);
        None
    }

    /// An address space, and whether the access mode, or else its default, lets it be written.
    pub(super) fn address_space(
        &mut self,
        space: Node,
        mode: Option<Node>,
    ) -> Option<(Storage, bool)> {
        let storage = self.enumerant(space, "an address space", &ADDRESS_SPACES)?;
        let Some(mode) = mode else {
            return Some((
                storage,
                !matches!(storage, Storage::Uniform | Storage::Buffer),
            ));
        };
        let (can_read, can_write) = self.enumerant(mode, "an access mode", &ACCESS_MODES)?;
        if storage != Storage::Buffer {
            self.report
                .error(self.span(mode), "only `storage` takes an access mode");
        } else if !can_read {
            let error = Diagnostic::error(self.span(mode), "a buffer cannot be only for writing");
            self.report.add(
                error
                    .help("write `read_write`")
                    .fix(self.span(mode), "read_write"),
            );
        }
        Some((storage, can_write))
    }

    fn pointer(&mut self, space: Node, pointee: Node, mode: Option<Node>) -> Option<Type> {
        let (storage, can_write) = self.address_space(space, mode)?;
        let pointer = Pointer {
            pointee: self.specifier(pointee),
            storage,
            can_write,
        };
        if pointer.pointee == Type::Error || !self.may_store(pointer, self.span(pointee)) {
            return None;
        }
        Some(self.tree.types.pointer(pointer))
    }

    /// Whether the address space can hold the type. If not, it reports why.
    pub(super) fn may_store(&mut self, place: Pointer, span: Span) -> bool {
        let Pointer {
            pointee,
            storage,
            can_write,
        } = place;
        let contents = self.tree.types.contents(pointee);
        let has_runtime_size = types::has_runtime_size(&self.tree.types, pointee);
        let is_buffer = matches!(storage, Storage::Uniform | Storage::Buffer);
        let takes_atomics = storage == Storage::Shared || (storage == Storage::Buffer && can_write);
        let reason = if !types::is_plain(pointee) {
            "it is not data"
        } else if is_buffer && contents.has(|scalar| scalar == Scalar::Bool) {
            "a `bool` has no layout that the host knows: use a `u32`"
        } else if contents.has_atomic && !takes_atomics {
            "an atomic must be in `workgroup` memory, or in `storage` that is `read_write`"
        } else if has_runtime_size && storage != Storage::Buffer {
            "only `storage` can hold an array with no length"
        } else if contents.has_open_length && !has_runtime_size && storage != Storage::Shared {
            "only `workgroup` can hold an array whose length is an override"
        } else {
            return true;
        };
        let space = address_space_name(storage);
        let message = format!("`{space}` memory cannot hold `{}`", self.type_name(pointee));
        self.report
            .add(Diagnostic::error(span, message).note(reason));
        false
    }

    fn storage_texture(&mut self, image: Image, format: Node, mode: Node) -> Option<Type> {
        let formats = FORMATS.map(|row| (row.0, row));
        let (name, format) = self.enumerant(format, "a format of storage textures", &formats)?;
        let (can_read, can_write) = self.enumerant(mode, "an access mode", &ACCESS_MODES)?;
        let texels = Texels {
            format,
            is_bgra: name == BGRA,
            can_read,
            can_write,
        };
        let texel = types::texel_of(name);
        Some(Type::Opaque(Opaque::Formatted(
            Image { texel, ..image },
            texels,
        )))
    }
}

fn wrong_template(name: &str, meaning: Predeclared, span: Span) -> Diagnostic {
    let example = match meaning {
        Predeclared::Complete(_) => {
            return Diagnostic::error(span, format!("`{name}` takes no template list"));
        }
        Predeclared::Shaped(..) => {
            let error = Diagnostic::error(span, format!("`{name}` needs the type of its numbers"));
            return error
                .help(format!("write `{name}f` or `{name}<f32>`"))
                .fix(span, format!("{name}f"));
        }
        Predeclared::Array => "f32, 4",
        Predeclared::Atomic => "u32",
        Predeclared::Pointer => "function, f32",
        Predeclared::Texture(_) => "f32",
        Predeclared::StorageTexture(_) => "rgba8unorm, write",
    };
    Diagnostic::error(
        span,
        format!("`{name}` needs a template list, as in `{name}<{example}>`"),
    )
}
