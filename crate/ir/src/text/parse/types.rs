//! Parses types, their declarations, and what is written in SPIR-V's terms: decorations and opaque instructions.

use super::{Parsed, Parser, defined_twice, error};
use crate::limits::NESTING;
use crate::text::tokens::{Kind, Token};
use crate::*;
use rustc_hash::FxHashMap;
use spirv::StorageClass;
use std::sync::LazyLock;

/// The scalar, vector or matrix of this name.
pub fn shaped_type(name: &str) -> Option<Type> {
    static BY_NAME: LazyLock<FxHashMap<String, Type>> = LazyLock::new(|| {
        let sizes = || (1..=4).flat_map(|columns| (1..=4).map(move |rows| (columns, rows)));
        let shapes = Scalar::ALL.iter().flat_map(|&scalar| {
            sizes().map(move |(columns, rows)| Shape {
                scalar,
                columns,
                rows,
            })
        });
        let exists =
            |shape: &Shape| !shape.is_matrix() || shape.rows > 1 && shape.scalar.is_float();
        shapes
            .filter(exists)
            .map(|shape| (shape.to_string(), shape.into()))
            .collect()
    });
    BY_NAME.get(name).copied()
}

fn opcode_named(name: &str) -> Option<spirv::Op> {
    static BY_NAME: LazyLock<FxHashMap<String, spirv::Op>> = LazyLock::new(|| {
        (0..=u16::MAX.into())
            .filter_map(spirv::Op::from_u32)
            .map(|opcode| (format!("Op{opcode:?}"), opcode))
            .collect()
    });
    BY_NAME.get(name).copied()
}

/// Whether a struct may be named before its definition. Only what refers to a struct, and does not hold it, may.
#[derive(Clone, Copy, PartialEq)]
enum Structs {
    Defined,
    Any,
}

fn too_deep(span: Span) -> Box<Diagnostic> {
    error(
        span,
        format!("types and constants nest at most {NESTING} deep"),
    )
}

impl Parser<'_> {
    pub(super) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.term_depth > NESTING {
            return Err(too_deep(self.peek().span));
        }
        self.term_depth += 1;
        let term = read(self);
        self.term_depth -= 1;
        term
    }

    pub(super) fn ty(&mut self) -> Parsed<Type> {
        self.type_naming(Structs::Defined)
    }

    fn type_naming(&mut self, structs: Structs) -> Parsed<Type> {
        let first = self.peek();
        let kind = if self.eat("void") {
            TypeKind::Void
        } else if self.eat("sampler") {
            TypeKind::Sampler
        } else if self.eat("image") {
            TypeKind::Image(self.image_type()?)
        } else if self.eat("sampled_image") {
            TypeKind::SampledImage(self.image_type()?)
        } else if self.eat("ptr") {
            self.nested(Self::pointer_type)?
        } else if self.eat("array") {
            self.nested(|parser| parser.array_type(structs))?
        } else {
            return self.named_type(structs);
        };
        let ty = self.module.types.intern(kind);
        if let TypeKind::Array { element, .. } = kind {
            self.holds(ty, element, first)?;
        }
        Ok(ty)
    }

    /// Keeps count of how deep `outer` nests.
    fn holds(&mut self, outer: Type, inner: Type, token: Token) -> Parsed<()> {
        self.type_depths[outer] = self.type_depths[outer].max(self.type_depths[inner] + 1);
        if self.type_depths[outer] > NESTING {
            Err(too_deep(token.span))
        } else {
            Ok(())
        }
    }

    fn named_type(&mut self, structs: Structs) -> Parsed<Type> {
        if let Some(ty) = shaped_type(self.peek().text).filter(|_| self.peek().kind == Kind::Word) {
            self.take();
            return Ok(ty);
        }
        let (name, token) = self.name().map_err(|_| self.expected("a type"))?;
        match self.names.types.get(&name) {
            None => Err(error(
                token.span,
                format!("there is no type `{}`", token.text),
            )),
            Some(ty) if structs == Structs::Defined && self.names.awaited_structs.contains(ty) => {
                Err(error(
                    token.span,
                    format!(
                        "`{}` must be defined before this, or be behind a pointer",
                        token.text
                    ),
                ))
            }
            Some(&ty) => Ok(ty),
        }
    }

    fn pointer_type(&mut self) -> Parsed<TypeKind> {
        self.expect("<")?;
        let mut class = StorageClass::Function;
        if self
            .tokens
            .get(self.at + 1)
            .is_some_and(|after| after.text == ",")
        {
            class = self.spelled("a storage class such as `Private`")?;
            self.take();
        }
        let pointee = self.type_naming(Structs::Any)?;
        self.expect(">")
            .map(|()| TypeKind::Pointer { pointee, class })
    }

    fn array_type(&mut self, structs: Structs) -> Parsed<TypeKind> {
        self.expect("<")?;
        let (element, mut length, mut stride) =
            (self.type_naming(structs)?, ArrayLength::Runtime, None);
        while self.eat(",") {
            match self.peek().kind {
                _ if self.eat("stride") => stride = Some(self.count()?),
                Kind::Value => length = ArrayLength::Specialized(self.value()?),
                _ => length = ArrayLength::Fixed(self.count()?),
            }
        }
        self.expect(">").map(|()| TypeKind::Array {
            element,
            length,
            stride,
        })
    }

    fn image_type(&mut self) -> Parsed<ImageType> {
        self.expect("<")?;
        let dimension = format!("Dim{}", self.peek().text).parse();
        let mut image =
            ImageType::sampled(dimension.map_err(|()| self.expected("a dimension such as `2D`"))?);
        self.take();
        while self.eat(",") {
            match shaped_type(self.peek().text)
                .filter(|ty| ty.lanes() == Some(1))
                .and_then(Type::scalar)
            {
                Some(texel) => (image.texel, _) = (texel, self.take()),
                _ if self.eat("depth") => image.depth = true,
                _ if self.eat("arrayed") => image.arrayed = true,
                _ if self.eat("multisampled") => image.multisampled = true,
                _ if self.eat("storage") => image.storage = true,
                _ => image.format = self.spelled("a scalar type, a property or a format")?,
            }
        }
        self.expect(">").map(|()| image)
    }

    pub(super) fn struct_declaration(&mut self) -> Parsed<()> {
        let (name, token) = self.name()?;
        let ty = self.names.types.get(&name).copied().unwrap_or(Type::VOID);
        let TypeKind::Struct(id) = self.module.types.kind(ty) else {
            return Err(defined_twice(token));
        };
        let mut definition = StructType {
            name: Some(name),
            members: Vec::new(),
            decorations: self.decorations()?,
        };
        self.expect("{")?;
        self.skip_line_ends();
        while !self.eat("}") {
            let member = self.member()?;
            self.holds(ty, member.ty, token)?;
            definition.members.push(member);
            if self.eat(",") {
                self.skip_line_ends()
            } else {
                self.end_line()?
            }
        }
        self.module.types.define_struct(id, definition);
        self.names
            .awaited_structs
            .remove(&ty)
            .then_some(())
            .ok_or_else(|| defined_twice(token))
    }

    fn member(&mut self) -> Parsed<Member> {
        let name = if self.eat("_") {
            None
        } else {
            Some(self.name()?.0)
        };
        self.expect(":")?;
        let ty = self.ty()?;
        let offset = if self.eat("offset") {
            Some(self.count()?)
        } else {
            None
        };
        Ok(Member {
            offset,
            decorations: self.decorations()?,
            ..Member::new(name, ty)
        })
    }

    pub(super) fn opaque_type(&mut self) -> Parsed<()> {
        let (name, token) = self.name()?;
        self.expect("=")?;
        let definition = OpaqueType {
            instruction: self.opaque(None)?,
            decorations: self.decorations()?,
        };
        let ty = self.module.types.opaque(definition.clone());
        for operand in definition.instruction.operands {
            if let Operand::Type(inner) = operand {
                self.holds(ty, inner, token)?;
            }
        }
        self.names
            .types
            .insert(name, ty)
            .map_or(Ok(()), |_| Err(defined_twice(token)))
    }

    pub(super) fn decorations(&mut self) -> Parsed<Vec<Decoration>> {
        if self.eat("[") {
            self.list("]", Self::decoration)
        } else {
            Ok(Vec::new())
        }
    }

    fn decoration(&mut self) -> Parsed<Decoration> {
        let kind = self.spelled("a decoration")?;
        let is_named = self
            .tokens
            .get(self.at + 1)
            .is_some_and(|argument| argument.kind == Kind::Word);
        if kind == spirv::Decoration::BuiltIn && is_named && self.eat("(") {
            let built_in = self.spelled("a built-in")?;
            return self.expect(")").map(|()| Decoration::built_in(built_in));
        }
        Ok(Decoration {
            kind,
            operands: self.operands(None)?.into(),
        })
    }

    pub(super) fn opaque(&mut self, values: Option<&mut Values>) -> Parsed<Opaque> {
        let opcode = opcode_named(self.peek().text)
            .ok_or_else(|| self.expected("a SPIR-V opcode such as `OpNop`"))?;
        self.take();
        let set = self
            .eat_kind(Kind::Quoted)
            .and_then(|token| self.intern(token));
        Ok(Opaque {
            opcode,
            set,
            operands: self.operands(values)?,
        })
    }

    /// A list in parentheses, if one follows. Only an instruction has `values` for ordinary operands to go to.
    pub(super) fn operands(&mut self, mut values: Option<&mut Values>) -> Parsed<Vec<Operand>> {
        if self.eat("(") {
            self.list(")", |parser| parser.operand(values.as_deref_mut()))
        } else {
            Ok(Vec::new())
        }
    }

    fn operand(&mut self, values: Option<&mut Values>) -> Parsed<Operand> {
        let token = self.peek();
        let starts_constant = self
            .tokens
            .get(self.at + 1)
            .is_some_and(|after| after.text == "(");
        Ok(match values {
            _ if self.eat("string") => Operand::String(self.name()?.0),
            _ if self.eat("type") => Operand::Type(self.type_naming(Structs::Any)?),
            _ if self.eat("fn") => Operand::Function(self.function_name()?.0),
            _ if self.eat("global") => Operand::Global(self.value()?),
            _ if token.kind == Kind::Quoted && !starts_constant => Operand::Text(self.name()?.0),
            Some(values) if token.kind != Kind::Number || token.text.parse::<u32>().is_err() => {
                values.push(self.value()?);
                Operand::Next
            }
            _ => Operand::Literal(self.count()?),
        })
    }
}
