//! From a type as written to a type.

use super::Checker;
use super::scope::{Entity, Found};
use super::template::Given;
use crate::syntax::{Argument, Base, Expression, Path, Segment, Specifier};
use crate::types::{Class, Form, Kind, Numeric, Object, Ty};
use crate::words;
use shaderscope_ir::{Span, limits};
use shaderscope_tree::report::too_deep;
use shaderscope_tree::types::Dimension;

impl<'a> Checker<'a> {
    pub(super) fn specifier(&mut self, specifier: &'a Specifier) -> Ty {
        self.ordered_specifier(specifier).0
    }

    /// The type, and whether its matrices are stored row by row if the source says.
    pub(super) fn ordered_specifier(&mut self, specifier: &'a Specifier) -> (Ty, Option<bool>) {
        let span = specifier.span;
        let found = self.nested(span, |checker| match &specifier.base {
            Base::Named(path) => checker.named_type(path),
            Base::Record(record) => (checker.record(record), None),
            Base::Enumeration(enumeration) => (checker.enumeration(enumeration, span), None),
        });
        let (mut ty, mut is_row_major) = found.unwrap_or((Ty::Error, None));
        if ty == Ty::Error {
            return (ty, None);
        }
        let modifiers = specifier.modifiers;
        let numeric = self.types.innermost(ty).numeric();
        if let Some(order) = modifiers.find(&["row_major", "column_major"]) {
            is_row_major = Some(order == "row_major");
            if !matches!(
                numeric,
                Some(Numeric {
                    form: Form::Matrix(..),
                    ..
                })
            ) {
                self.report
                    .error(span, format!("only a matrix can be `{order}`"));
            } else if order == "row_major" && modifiers.has("column_major") {
                self.report.error(
                    span,
                    "a matrix cannot be both `row_major` and `column_major`",
                );
            }
        }
        if modifiers.has("unsigned") {
            ty = match numeric.map(|numeric| numeric.kind) {
                Some(Kind::Int | Kind::Uint) => ty.with_kind(Kind::Uint),
                Some(Kind::Int64 | Kind::Uint64) => ty.with_kind(Kind::Uint64),
                Some(Kind::Int16 | Kind::Uint16) => ty.with_kind(Kind::Uint16),
                Some(Kind::Min16Int | Kind::Min16Uint) => ty.with_kind(Kind::Min16Uint),
                _ => self.no_type(
                    span,
                    format!("`{}` cannot be `unsigned`", self.types.name(ty)),
                ),
            };
        }
        if let Some(word) = modifiers.find(&["unorm", "snorm"])
            && !numeric.is_some_and(|numeric| numeric.kind.is_float())
        {
            self.report
                .error(span, format!("only floats can be `{word}`"));
        }
        if modifiers.has("unorm") && modifiers.has("snorm") {
            self.report
                .error(span, "a type cannot be both `unorm` and `snorm`");
        }
        if modifiers.has("globallycoherent")
            && !self
                .types
                .as_object(self.types.innermost(ty))
                .is_some_and(|object| object.is_writable)
        {
            self.report
                .error(span, "only a writable resource can be `globallycoherent`");
        }
        (
            self.with_lengths(ty, &specifier.lengths, span),
            is_row_major,
        )
    }

    pub(super) fn no_type(&mut self, span: Span, message: impl Into<String>) -> Ty {
        self.report.error(span, message);
        Ty::Error
    }

    /// `element` with the brackets that follow a name.
    pub(super) fn with_lengths(
        &mut self,
        element: Ty,
        lengths: &'a [Option<Expression>],
        span: Span,
    ) -> Ty {
        let mut ty = element;
        for written in lengths.iter().rev() {
            let mut length = None;
            if let Some(written) = written {
                length = self.count(written, "an array's length");
                match length {
                    None => return Ty::Error,
                    Some(0) => return self.no_type(written.span, "an array's length cannot be 0"),
                    _ => {}
                }
            }
            if !self.is_complete(ty, span) {
                return Ty::Error;
            }
            ty = self.types.array(ty, length);
            ty = self.within_limits(ty, span);
        }
        ty
    }

    pub(super) fn within_limits(&mut self, ty: Ty, span: Span) -> Ty {
        let lowered = self.lower(ty);
        if self.tree.types.contents(lowered).depth > limits::NESTING {
            self.report.add(too_deep(span, "types"));
            return Ty::Error;
        }
        if self.types.weight(ty) > limits::COMPONENTS {
            return self.no_type(
                span,
                format!(
                    "this type is too large: the limit is {} numbers",
                    limits::COMPONENTS
                ),
            );
        }
        ty
    }

    /// Whether a value can have the type. If not, it reports that.
    pub(super) fn is_complete(&mut self, ty: Ty, span: Span) -> bool {
        let problem = match ty {
            Ty::Void => "a value cannot be `void`".into(),
            Ty::Record(id) if !self.types.records[id].is_complete => {
                format!("`{}` is not defined yet", self.types.name(ty))
            }
            Ty::Record(id) if self.types.records[id].is_interface => format!(
                "`{}` is an interface, and has no values",
                self.types.name(ty)
            ),
            _ if self.types.is_unsized(ty) => "this array needs a length".into(),
            _ => return true,
        };
        self.report.error(span, problem);
        false
    }

    pub(super) fn named_type(&mut self, path: &'a Path) -> (Ty, Option<bool>) {
        let word = path.last.word;
        let ty = match self.resolve(path) {
            Found::Entity(Entity::Type(ty, is_row_major)) => return (ty, is_row_major),
            Found::Entity(_) if !words::is_type(self.text(word.name)) => self.no_type(
                word.span,
                format!("`{}` is not a type", self.text(word.name)),
            ),
            Found::Failed => Ty::Error,
            _ => self.built_in_type(&path.last, path.span),
        };
        (ty, None)
    }

    fn built_in_type(&mut self, segment: &'a Segment, span: Span) -> Ty {
        let name = self.text(segment.word.name);
        if let Some(numeric) = words::numeric(name) {
            return self.with_native_width(numeric, span);
        }
        let (is_vector, is_matrix) = (name == "vector", name == "matrix");
        let object = match name {
            "void" => return Ty::Void,
            "sampler" if self.has_old_lookups => words::object("sampler2D"),
            _ => words::object(name),
        };
        if object.is_none() && !is_vector && !is_matrix {
            return self.unknown(segment.word, "type").ty;
        }
        let written = segment.arguments.as_deref().unwrap_or_default();
        let Some(given) = self.template_arguments(written) else {
            return Ty::Error;
        };
        match object {
            Some((class, is_writable)) => {
                self.object_type(class, is_writable, &given, written, span)
            }
            None => self.numeric_template(is_matrix, &given, span),
        }
    }

    fn with_native_width(&mut self, numeric: Numeric, span: Span) -> Ty {
        let kind = match (numeric.kind, self.options.has_native_16bit) {
            (Kind::Float16 | Kind::Int16 | Kind::Uint16, false) => {
                return self.no_type(
                    span,
                    "16-bit types need `--native-16bit`, or the page's setting for them",
                );
            }
            (Kind::Min12Int | Kind::Min16Int, true) => Kind::Int16,
            (Kind::Min16Uint, true) => Kind::Uint16,
            (Kind::Half | Kind::Min10Float | Kind::Min16Float, true) => Kind::Float16,
            (kind, _) => kind,
        };
        Ty::new(kind, numeric.form)
    }

    /// `vector<T, N>` or `matrix<T, R, C>`.
    fn numeric_template(&mut self, is_matrix: bool, given: &[Given], span: Span) -> Ty {
        let kind = match given.first() {
            None => Kind::Float,
            Some(&Given::Type(Ty::Numeric(Numeric {
                kind,
                form: Form::Scalar,
            }))) => kind,
            _ => return self.no_type(span, "a vector or a matrix is made of scalars"),
        };
        let mut sides = [4, 4];
        for (position, side) in given.iter().skip(1).enumerate() {
            match *side {
                _ if position > usize::from(is_matrix) => {
                    return self.no_type(span, "there are too many template arguments");
                }
                Given::Number(number @ 1..=4) => sides[position] = number as u8,
                Given::Number(5..) if !is_matrix => {
                    return self.no_type(
                        span,
                        "Shaderscope does not support vectors of more than 4 components",
                    );
                }
                _ => return self.no_type(span, "the size of a vector or a matrix is from 1 to 4"),
            }
        }
        Ty::new(
            kind,
            if is_matrix {
                Form::Matrix(sides[0], sides[1])
            } else {
                Form::Vector(sides[0])
            },
        )
    }

    fn object_type(
        &mut self,
        class: Class,
        is_writable: bool,
        given: &[Given],
        written: &'a [Argument],
        span: Span,
    ) -> Ty {
        let is_patch = matches!(class, Class::InputPatch | Class::OutputPatch);
        let float4 = Ty::lanes(Kind::Float, 4);
        let (element, count) = match (class, given) {
            (Class::Bytes, []) => (Ty::UINT, 0),
            (
                Class::Sampler | Class::ComparisonSampler | Class::Combined(_) | Class::Texture(_),
                [],
            ) if !is_writable => (float4, 0),
            (Class::Texture(image), &[Given::Type(ty), Given::Number(_)])
                if image.is_multisampled =>
            {
                (ty, 0)
            }
            (_, &[Given::Type(ty), Given::Number(count @ 1..=32)]) if is_patch => {
                (ty, count as u32)
            }
            (Class::Sampler | Class::ComparisonSampler | Class::Combined(_) | Class::Bytes, _) => {
                return self.no_type(span, "this type takes no template arguments");
            }
            (_, &[Given::Type(ty)]) if !is_patch => (ty, 0),
            _ if is_patch => {
                return self.no_type(span, "a patch takes a type, and a count from 1 to 32");
            }
            _ => {
                return self.no_type(
                    span,
                    "this type takes the type of its elements, as in `<float4>`",
                );
            }
        };
        if !self.is_complete(element, span) {
            return Ty::Error;
        }
        if self.types.has_objects(element) {
            return self.no_type(span, "an element cannot be, or hold, a resource");
        }
        match (class, element) {
            (
                Class::Texture(_),
                Ty::Numeric(Numeric {
                    kind,
                    form: form @ (Form::Scalar | Form::Vector(_)),
                }),
            ) if kind.scalar().width() == 64 => {
                if form.count() > 2 {
                    return self.no_type(span, "a texel must fit in four 32-bit numbers");
                }
                return self.unsupported(span, "texels of 64-bit numbers").ty;
            }
            (Class::Texture(image), _) if is_writable && image.is_multisampled => {
                return self.unsupported(span, "writable multisampled textures").ty;
            }
            (
                Class::Texture(_),
                Ty::Numeric(Numeric {
                    form: Form::Scalar | Form::Vector(_),
                    ..
                }),
            ) => {}
            (Class::Texture(_), _) => {
                return self.no_type(span, "a texel must be a scalar or a vector");
            }
            (Class::Constant | Class::TextureBuffer, ty) if !matches!(ty, Ty::Record(_)) => {
                return self.no_type(span, "this buffer must hold a struct");
            }
            _ => {}
        }
        let mut object = Object {
            class,
            element,
            count,
            is_writable,
            is_row_major: false,
            is_normalized: false,
        };
        if let Some(Argument::Type(specifier)) = written.first() {
            object.is_normalized = specifier.modifiers.find(&["unorm", "snorm"]).is_some();
            if matches!(
                self.types.innermost(element),
                Ty::Numeric(Numeric {
                    form: Form::Matrix(..),
                    ..
                })
            ) {
                object.is_row_major = self
                    .ordered_specifier(specifier)
                    .1
                    .unwrap_or(specifier.is_row_major_by_default);
            }
        }
        let is_typed_buffer =
            matches!(class, Class::Texture(image) if image.dimension == Dimension::Buffer);
        let is_plain = |numeric: Numeric| {
            matches!(
                numeric.kind,
                Kind::Float | Kind::Int | Kind::Uint | Kind::Bool
            )
        };
        if is_typed_buffer
            && self.options.is_for_webgpu
            && (object.is_normalized || !element.numeric().is_some_and(is_plain))
        {
            return self
                .unsupported(
                    span,
                    "typed buffers of other than 32-bit elements for WebGPU",
                )
                .ty;
        }
        Ty::Object(self.types.objects.intern(object))
    }
}
