//! Lets a watch be written in GLSL where the code has no front end, as SPIR-V and the IR have none.
//!
//! The variables in view and the uniforms that the watch names become the globals of a program, and the watch is
//! checked at the end of that:
//!
//! ```text
//!                          vec3 percent_p;  uniform float iTime;
//! length(%p) * iTime  =>   void main() {}
//!                          length(percent_p) * iTime
//! ```

use super::{Run, Subject, TracedType, TracedVariable, View};
use shaderscope_ir::spirv::{Decoration, StorageClass};
use shaderscope_ir::{Decorations, Module, Type, TypeKind};

/// These take the places of `%` and `'`, which the IR has in its names and GLSL cannot.
const PERCENT: &str = "percent_";
const PRIME: &str = "_prime";

pub struct StandIn<'a> {
    /// A fragment shader that only declares things.
    pub program: String,
    /// The watch in GLSL.
    pub watch: String,
    /// The run's variable behind each of the program's own.
    variables: Vec<(String, &'a TracedVariable)>,
    structs: usize,
}

impl<'a> StandIn<'a> {
    pub fn new(text: &str, subject: &Subject, run: &'a Run, view: &View) -> Self {
        let (watch, names) = read(text);
        let mut stand_in = Self {
            program: "#version 460\n".into(),
            watch,
            variables: Vec::new(),
            structs: 0,
        };
        let uniforms = uniforms(subject.module);
        for name in names {
            // The `%` may be left out.
            let written = Self::restore_names(&name);
            let bare = written.trim_start_matches('%');
            let is_named = |variable: &&TracedVariable| {
                variable.name == name || variable.name.strip_prefix('%') == Some(bare)
            };
            // A local variable hides a global one.
            let found = view
                .shown(run)
                .filter(is_named)
                .min_by_key(|variable| variable.is_global);
            if let Some(variable) = found {
                let ty = stand_in.type_name(&variable.ty);
                stand_in.program += &format!("{ty} {name};\n");
                stand_in.variables.push((name, variable));
            } else if let Some(&(_, ty)) = uniforms.iter().find(|(uniform, _)| *uniform == name) {
                let ty = stand_in.type_name(&TracedType::of(subject.module, ty));
                stand_in.program += &format!("uniform {ty} {name};\n");
            }
        }
        stand_in.program += "void main() {}\n";
        stand_in
    }

    pub fn variable(&self, name: &str) -> Option<&'a TracedVariable> {
        let (_, variable) = self.variables.iter().find(|(own, _)| own == name)?;
        Some(variable)
    }

    /// A message about the GLSL, with the names as the user wrote them.
    pub fn restore_names(message: &str) -> String {
        message.replace(PERCENT, "%").replace(PRIME, "'")
    }

    /// Declares the type first, if it is a struct.
    fn type_name(&mut self, ty: &TracedType) -> String {
        if let Some(element) = &ty.element {
            let length = ty.components / element.components.max(1);
            let inner = self.type_name(element);
            // The outermost length is written first.
            let (base, lengths) = inner.split_at(inner.find('[').unwrap_or(inner.len()));
            return format!("{base}[{length}]{lengths}");
        }
        if ty.members.is_empty() {
            return ty.name.clone();
        }
        let mut members = String::new();
        for (name, member) in &ty.members {
            let has_name = name.starts_with(|first: char| !first.is_ascii_digit());
            let prefix = if has_name { "" } else { "member" };
            members += &format!("{} {prefix}{name}; ", self.type_name(member));
        }
        self.structs += 1;
        let name = format!("Struct{}", self.structs);
        self.program += &format!("struct {name} {{ {members}}};\n");
        name
    }
}

/// The watch in GLSL, and the names in it that may be variables. After an operand, `%` is the remainder.
fn read(text: &str) -> (String, Vec<String>) {
    let is_word =
        |character: char| character.is_ascii_alphanumeric() || matches!(character, '_' | '\'');
    let mut glsl = String::new();
    let mut names = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let before = glsl.trim_end().chars().next_back();
        let follows_operand =
            before.is_some_and(|last| is_word(last) || matches!(last, ')' | ']' | '.'));
        let mut name = String::new();
        if first == '%' && !follows_operand && rest[1..].starts_with(is_word) {
            name += PERCENT;
            rest = &rest[1..];
        } else if !is_word(first) {
            glsl.push(first);
            rest = &rest[first.len_utf8()..];
            continue;
        }
        let (word, after) = rest.split_at(rest.find(|next| !is_word(next)).unwrap_or(rest.len()));
        name += &word.replace('\'', PRIME);
        glsl += &name;
        rest = after;
        let is_other =
            first.is_ascii_digit() || before == Some('.') || after.trim_start().starts_with('(');
        if !is_other && !name.starts_with("gl_") && !names.contains(&name) {
            names.push(name);
        }
    }
    (glsl, names)
}

/// The name and the type of each uniform. A block's members go by their own names.
fn uniforms(module: &Module) -> Vec<(String, Type)> {
    let mut found = Vec::new();
    for global in module.global_variables() {
        let Some((StorageClass::Uniform | StorageClass::PushConstant, ty)) =
            module.types.as_pointer(module.ty(global))
        else {
            continue;
        };
        let mut block = ty;
        if let Some((member, name)) = module.wrapped_buffer(global, ty) {
            found.push((name.to_string(), member.ty));
            block = member.ty;
        }
        if let TypeKind::Struct(id) = module.types.kind(block)
            && !module.types[id].decorations.has(Decoration::BufferBlock)
        {
            for (index, member) in module.types[id].members.iter().enumerate() {
                found.push((module.member_path("", member, index), member.ty));
            }
        }
    }
    found
}
