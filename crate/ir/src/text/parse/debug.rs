//! Parses what leads back to the source: locations, scopes, inlined calls and source variables.

use super::{Parsed, Parser, error, require_new};
use crate::{Id, Location, ScopeData, SourceVariable, SourceVariableData, Span};

impl Parser<'_> {
    /// Reads an `at(…)` if one follows. Otherwise the location is `own`, a place in the IR text.
    pub(super) fn location(&mut self, own: Span) -> Parsed<Location> {
        let mut location = Location::from(own);
        if !self.eat("at") {
            return Ok(location);
        }
        location.span = Span::NOWHERE;
        self.expect("(")?;
        self.list(")", |parser| {
            if parser.eat("scope") {
                location.scope = Some(parser.earlier(parser.module.scopes.len())?);
            } else if parser.eat("call") {
                location.inlined_at = Some(parser.earlier(parser.module.call_sites.len())?);
            } else {
                location.span = parser.span()?.unwrap_or(own);
            }
            Ok(())
        })?;
        Ok(location)
    }

    /// Reads `file 0 bytes 20 30`. Gives `None` where the source that it points into is not at
    /// hand.
    fn span(&mut self) -> Parsed<Option<Span>> {
        self.expect("file")?;
        let index = self.count()? as usize;
        self.expect("bytes")?;
        let bytes = self.count()? as usize..self.count()? as usize;
        let Some((file, source)) = self.sources.iter().nth(index) else {
            return Ok(None);
        };
        if file == self.file || source.text.get(bytes.clone()).is_none() {
            return Ok(None);
        }
        Ok(Some(Span::new(file, bytes)))
    }

    /// Reads the number of a scope or a call, which must be one of the `declared` so far. That way
    /// no chain of them can be a cycle.
    fn earlier<I: Id>(&mut self, declared: usize) -> Parsed<I> {
        let token = self.peek();
        let index = self.count()? as usize;
        if index >= declared {
            return Err(error(token.span, "this is not declared above"));
        }
        Ok(I::from_index(index))
    }

    /// Reads the number of a new scope or call. They are declared in order, from 0.
    fn next_number(&mut self, declared: usize) -> Parsed<Span> {
        let token = self.peek();
        if self.count()? as usize != declared {
            return Err(error(token.span, format!("the next number is {declared}")));
        }
        Ok(token.span)
    }

    pub(super) fn scope(&mut self) -> Parsed<()> {
        let own = self.next_number(self.module.scopes.len())?;
        let (function, _) = self.name()?;
        let location = self.location(own)?;
        self.module.scopes.push(ScopeData {
            parent: location.scope,
            function,
            span: location.span,
        });
        Ok(())
    }

    pub(super) fn call_site(&mut self) -> Parsed<()> {
        let own = self.next_number(self.module.call_sites.len())?;
        let location = self.location(own)?;
        self.module.call_sites.push(location);
        Ok(())
    }

    pub(super) fn source_variable(&mut self) -> Parsed<()> {
        let (name, token) = self.name()?;
        self.expect(":")?;
        let ty = self.ty()?;
        let parameter = if self.eat("parameter") {
            Some(self.count()?)
        } else {
            None
        };
        let Location { span, scope, .. } = self.location(token.span)?;
        let variable = self.module.source_variables.push(SourceVariableData {
            name,
            ty,
            span,
            scope,
            parameter,
        });
        self.module.tracks_variables = true;
        require_new(self.names.variables.insert(name, variable), token)
    }

    pub(super) fn variable_name(&mut self) -> Parsed<SourceVariable> {
        let (name, token) = self.name()?;
        let variable = self.names.variables.get(&name).copied();
        variable.ok_or_else(|| {
            error(
                token.span,
                format!("there is no `variable {}` above", token.text),
            )
        })
    }
}
