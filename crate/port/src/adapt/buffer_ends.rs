//! Warns that no other language guards the end of a buffer as Direct3D does.
//!
//! A test round each access would bury the kernel, where its author needs only one early `return`.

use crate::program::{Kind, Program};
use crate::{Language, Options};
use shaderscope_ir::Diagnostic;
use shaderscope_tree::Storage;

pub fn run(program: &mut Program, _: &Options) {
    if program.from != Language::Hlsl || program.to == Language::Hlsl {
        return;
    }
    let mut first = None;
    program.each_expression(&mut |part| {
        if let (Kind::Index, [whole, index], None) = (&part.kind, &part.operands[..], first)
            && index.value.is_none()
            && let Some(id) = whole.variable()
            && program.variables[id].storage == Storage::Buffer
        {
            first = Some(part.span);
        }
    });
    if let Some(span) = first {
        let message = format!(
            "past the end of a buffer, Direct3D reads zero and drops a write, and {} does not",
            program.to.name()
        );
        let advice = "if a dispatch has more threads than elements, let the spare ones return";
        program.report(Diagnostic::warning(span, message).help(advice));
    }
}
