//! Edits that do away with a struct.

use super::{Edit, remove, replace};
use crate::Syntax;
use crate::code::{Class, Code};
use crate::structure::declared_name;

/// A struct with one member becomes that member's type: `S s = S(x); … s.a` becomes
/// `float s = (x); … s`.
pub fn with_one_member(code: &Code) -> Vec<Edit> {
    let mut edits = Vec::new();
    for keyword in code.uses_of("struct", code.all()) {
        let mut member = code.inside(keyword + 2);
        if matches!(code.before(member.end), ";" | ",") {
            member.end -= 1;
        }
        let has_more = member.clone().any(|at| code.at(at) == ";");
        if has_more || !code.is(keyword + 1, Class::Word) || code.at(keyword + 2) != "{" {
            continue;
        }
        let Some(name) = declared_name(code, member.clone()) else {
            continue;
        };
        let ty = match code.syntax {
            Syntax::Wgsl => code.written(name + 2..member.end),
            _ => code.written(member.start..name),
        };
        // A variable's name may follow the brace.
        let end = code.skip(keyword + 2);
        let mut edit = vec![match code.at(end) {
            ";" => replace(code, keyword..end + 1, ""),
            _ if code.syntax == Syntax::Wgsl => replace(code, keyword..end, ""),
            _ => replace(code, keyword..end, ty),
        }];
        for at in code.all() {
            if code.before(at) == "." {
                if code.at(at) == code.at(name) {
                    edit.push(remove(code, at - 1..at + 1));
                }
            } else if code.at(at) == code.at(keyword + 1) {
                let is_constructor = code.at(at + 1) == "(";
                edit.push(replace(
                    code,
                    at..at + 1,
                    if is_constructor { "" } else { ty },
                ));
            }
        }
        edits.push(edit);
    }
    edits
}
