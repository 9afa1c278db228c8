//! A debugger's watch: an expression that is checked as if it stood at some place in a program.
//!
//! A front end checks the program, brings the [`Watch::bindings`] back into scope, and checks the
//! expression. [`lower`] then makes a program of it, in which each local variable that it names is
//! a global for the debugger to fill:
//!
//! ```text
//!                          vec3 p;  float result;
//! length(p) - 1.0    =>    void main() { result = length(p) - 1.0; }
//! ```

use crate::tree::{
    BindingId, Block, Expression, ExpressionId, ExpressionKind, Function, Scope, Statement,
    StatementKind, Storage, Symbol, Tree, Variable, VariableId,
};
use crate::types::Type;
use rustc_hash::FxHashMap;
use shaderscope_ir::{Diagnostic, FileId, Module, Name, Sources, Span};

/// The name of the private variable that gets the watch's value. No source can spell it.
pub const RESULT: &str = "the watch";

pub struct Watch<'a> {
    /// The file that holds the expression, and nothing else.
    pub text: FileId,
    /// The code that runs next.
    pub place: Span,
    /// Takes a local variable's name and its span, and says whether its declaration is still to
    /// run. The `x` of `float x = f();` comes before the call in the text, and after it in the run.
    pub is_pending: &'a dyn Fn(&str, Span) -> bool,
}

impl Watch<'_> {
    /// The local names that are in scope at the place, outermost first.
    pub fn bindings(&self, tree: &Tree, sources: &Sources) -> Vec<BindingId> {
        let here = sources.reading_order(self.place);
        let mut visible = Vec::new();
        for (id, binding) in tree.bindings.iter() {
            let scope = tree.scopes[binding.scope].span;
            let offset = scope
                .file
                .and_then(|file| sources.offset_in(file, self.place));
            let is_open = offset.is_some_and(|offset| (scope.start..scope.end).contains(&offset));
            let is_pending = match binding.symbol {
                Symbol::Variable(variable) => {
                    (self.is_pending)(&tree.names[binding.name], tree[variable].span)
                }
                _ => false,
            };
            if is_open && sources.reading_order(binding.span) <= here && !is_pending {
                visible.push(id);
            }
        }
        visible
    }
}

/// A program that stores `value` in [`RESULT`]. It has all the globals of the tree, and runs none
/// of their initializers. The copy of a local variable has that one's name and span.
pub fn lower(tree: &mut Tree, value: ExpressionId) -> Result<Module, Diagnostic> {
    let Expression { ty, span, .. } = tree[value];
    if matches!(ty, Type::Void | Type::Pointer(_)) || tree.types.has_resources(ty) {
        return Err(Diagnostic::error(span, "this has no value to show"));
    }
    replace_locals(tree, value)?;
    for id in tree.variables.ids() {
        let variable = &tree[id];
        let Some(first) = variable.initializer else {
            continue;
        };
        // What a specialization constant gives to a constant is needed, and is the same every time.
        let is_specialized = variable.attributes.is_constant && tree[first].constant.is_some();
        if variable.storage == Storage::Private
            && tree.fixed_constant(first).is_none()
            && !is_specialized
        {
            tree.variables[id].initializer = None;
        }
    }

    let name = tree.names.intern(RESULT);
    let result = add_global(tree, name, span, ty);
    let target = add_expression(tree, ExpressionKind::Variable(result), ty, span);
    let assign = ExpressionKind::Assign {
        operator: None,
        target,
        value,
        gives_old: false,
    };
    let kind = StatementKind::Expression(add_expression(tree, assign, ty, span));
    let body = Block {
        scope: tree[result].scope,
        statements: vec![Statement { kind, span }],
    };
    let entry = tree.functions.push(Function {
        name,
        span,
        result: Type::Void,
        attributes: Default::default(),
        parameters: Vec::new(),
        body: Some(body),
        subroutine_types: Vec::new(),
        calls: Vec::new(),
    });
    crate::lower(tree, entry, true)
}

/// Makes the expression read copies, as it may call the very function that the variables are in.
fn replace_locals(tree: &mut Tree, root: ExpressionId) -> Result<(), Diagnostic> {
    let mut copies = FxHashMap::default();
    // The variables that the expression itself declares.
    let mut held = Vec::new();
    let mut pending = vec![root];
    while let Some(id) = pending.pop() {
        let expression = &tree[id];
        if expression.constant.is_some() {
            continue;
        }
        pending.extend(expression.kind.operands());
        let local = match expression.kind {
            ExpressionKind::Assign { .. } => {
                let error = Diagnostic::error(expression.span, "a watch cannot assign");
                return Err(error.help("to compare, write `==`"));
            }
            ExpressionKind::With(ref variables, _) => {
                held.extend_from_slice(variables);
                pending.extend(variables.iter().filter_map(|&each| tree[each].initializer));
                continue;
            }
            ExpressionKind::Variable(variable) if !held.contains(&variable) => variable,
            _ => continue,
        };
        let Variable {
            name,
            span,
            ty,
            storage,
            ..
        } = tree[local];
        if !matches!(storage, Storage::Local | Storage::Parameter(_)) {
            continue;
        }
        if tree.types.has_resources(ty) {
            let message = format!(
                "the debugger does not follow which texture `{}` is",
                &tree.names[name]
            );
            return Err(Diagnostic::error(expression.span, message).help("name the texture itself"));
        }
        if let Type::Pointer(_) = ty {
            let message = format!(
                "the debugger does not follow where `{}` points",
                &tree.names[name]
            );
            let help = "name the variable itself, if need be after choosing its function in the call stack";
            return Err(Diagnostic::error(expression.span, message).help(help));
        }
        let copy = *copies
            .entry(local)
            .or_insert_with(|| add_global(tree, name, span, ty));
        tree.expressions[id].kind = ExpressionKind::Variable(copy);
    }
    Ok(())
}

/// It gets a scope of its own, since nothing looks it up by name.
fn add_global(tree: &mut Tree, name: Name, span: Span, ty: Type) -> VariableId {
    let parent = tree.scopes.ids().next();
    let scope = tree.scopes.push(Scope { parent, span });
    tree.variables.push(Variable {
        name,
        span,
        ty,
        storage: Storage::Private,
        attributes: Default::default(),
        scope,
        initializer: None,
        built_in: None,
        is_used: true,
        is_assigned: true,
        used_length: 0,
    })
}

fn add_expression(tree: &mut Tree, kind: ExpressionKind, ty: Type, span: Span) -> ExpressionId {
    let has_effects = matches!(kind, ExpressionKind::Assign { .. });
    tree.expressions.push(Expression {
        kind,
        ty,
        span,
        constant: None,
        is_specialized: false,
        has_effects,
        is_literal: false,
    })
}
