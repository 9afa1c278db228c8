//! Parses types, their declarations, and what is written in SPIR-V's terms: decorations and opaque
//! instructions.

use super::{Parsed, Parser, defined_twice, error, require_new};
use crate::limits::NESTING;
use crate::text::tokens::{Kind, Token};
use crate::{
    ArrayLength, Decoration, Diagnostic, ImageType, Member, Opaque, OpaqueType, Operand, Scalar,
    Shape, Span, StructType, Type, TypeKind, Values,
};
use rustc_hash::FxHashMap;
use spirv::StorageClass;
use std::sync::LazyLock;

/// The scalar, vector or matrix of this name.
pub fn shaped_type(name: &str) -> Option<Type> {
    static BY_NAME: LazyLock<FxHashMap<String, Type>> = LazyLock::new(|| {
        let mut by_name = FxHashMap::default();
        for scalar in Scalar::ALL {
            for columns in 1..=4 {
                for rows in 1..=4 {
                    let shape = Shape {
                        scalar,
                        rows,
                        columns,
                    };
                    if !shape.is_matrix() || (rows > 1 && scalar.is_float()) {
                        by_name.insert(shape.to_string(), shape.into());
                    }
                }
            }
        }
        by_name
    });
    BY_NAME.get(name).copied()
}

fn opcode_named(name: &str) -> Option<spirv::Op> {
    static BY_NAME: LazyLock<FxHashMap<String, spirv::Op>> = LazyLock::new(|| {
        (0..=u16::MAX.into())
            .filter_map(spirv::Op::from_u32)
            .map(|opcode| (crate::text::opcode_name(opcode), opcode))
            .collect()
    });
    BY_NAME.get(name).copied()
}

/// Which structs a type may name. One that is not yet defined may be pointed to, but not held.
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
    /// Reads a type or a constant inside another, and keeps the recursion within the limit.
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

    /// Notes that `outer` holds `inner`, and fails if that makes it nest too deep.
    fn holds(&mut self, outer: Type, inner: Type, token: Token) -> Parsed<()> {
        self.type_depths[outer] = self.type_depths[outer].max(self.type_depths[inner] + 1);
        if self.type_depths[outer] > NESTING {
            Err(too_deep(token.span))
        } else {
            Ok(())
        }
    }

    fn named_type(&mut self, structs: Structs) -> Parsed<Type> {
        if self.peek().kind == Kind::Word
            && let Some(ty) = shaped_type(self.peek().text)
        {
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
        if self.peek_second().is_some_and(|after| after.text == ",") {
            class = self.spelled("a storage class such as `Private`")?;
            self.take();
        }
        let pointee = self.type_naming(Structs::Any)?;
        self.expect(">")?;
        Ok(TypeKind::Pointer { pointee, class })
    }

    fn array_type(&mut self, structs: Structs) -> Parsed<TypeKind> {
        self.expect("<")?;
        let element = self.type_naming(structs)?;
        let mut length = ArrayLength::Runtime;
        let mut stride = None;
        while self.eat(",") {
            if self.eat("stride") {
                stride = Some(self.count()?);
            } else if self.peek().kind == Kind::Value {
                length = ArrayLength::Specialized(self.value()?);
            } else {
                length = ArrayLength::Fixed(self.count()?);
            }
        }
        self.expect(">")?;
        Ok(TypeKind::Array {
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
            if let Some(shape) = shaped_type(self.peek().text).and_then(Type::shape)
                && shape.is_scalar()
            {
                image.texel = shape.scalar;
                self.take();
            } else if self.eat("depth") {
                image.depth = true;
            } else if self.eat("arrayed") {
                image.arrayed = true;
            } else if self.eat("multisampled") {
                image.multisampled = true;
            } else if self.eat("storage") {
                image.storage = true;
            } else {
                image.format = self.spelled("a scalar type, a property or a format")?;
            }
        }
        self.expect(">")?;
        Ok(image)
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
        if !self.names.awaited_structs.remove(&ty) {
            return Err(defined_twice(token));
        }
        Ok(())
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
        require_new(self.names.types.insert(name, ty), token)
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
            .peek_second()
            .is_some_and(|argument| argument.kind == Kind::Word);
        if kind == spirv::Decoration::BuiltIn && is_named && self.eat("(") {
            let built_in = self.spelled("a built-in")?;
            self.expect(")")?;
            return Ok(Decoration::built_in(built_in));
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

    /// SPIR-V operands in parentheses, if those follow. Ordinary operands are appended to `values`,
    /// and are refused without it.
    pub(super) fn operands(&mut self, mut values: Option<&mut Values>) -> Parsed<Vec<Operand>> {
        if self.eat("(") {
            self.list(")", |parser| parser.operand(values.as_deref_mut()))
        } else {
            Ok(Vec::new())
        }
    }

    fn operand(&mut self, values: Option<&mut Values>) -> Parsed<Operand> {
        let token = self.peek();
        // A quoted name with a `(` after it is a struct's, and starts a constant.
        let starts_constant = self.peek_second().is_some_and(|after| after.text == "(");
        let is_word = token.kind == Kind::Number && token.text.parse::<u32>().is_ok();
        Ok(if self.eat("string") {
            Operand::String(self.name()?.0)
        } else if self.eat("type") {
            Operand::Type(self.type_naming(Structs::Any)?)
        } else if self.eat("fn") {
            Operand::Function(self.function_name()?.0)
        } else if self.eat("global") {
            Operand::Global(self.value()?)
        } else if token.kind == Kind::Quoted && !starts_constant {
            Operand::Text(self.name()?.0)
        } else if !is_word && let Some(values) = values {
            values.push(self.value()?);
            Operand::Next
        } else {
            Operand::Literal(self.count()?)
        })
    }
}
