//! Parses what leads back to the source: locations, scopes, inlined calls and source variables.

use super::{Parsed, Parser, defined_twice, error};
use crate::*;

impl Parser<'_> {
    /// An `at(…)` if one follows, and else `own`, a place in the IR text.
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

    /// `None` where the source that it points into is not at hand.
    fn span(&mut self) -> Parsed<Option<Span>> {
        self.expect("file")?;
        let index = self.count()? as usize;
        self.expect("bytes")?;
        let bytes = self.count()? as usize..self.count()? as usize;
        let source = self
            .sources
            .iter()
            .nth(index)
            .filter(|&(file, _)| file != self.file);
        Ok(source
            .filter(|(_, source)| source.text.get(bytes.clone()).is_some())
            .map(|(file, _)| Span::new(file, bytes)))
    }

    /// The number of one of the `declared` entries so far, so that no chain of them is a cycle.
    fn earlier<I: Id>(&mut self, declared: usize) -> Parsed<I> {
        let (token, index) = (self.peek(), self.count()? as usize);
        (index < declared)
            .then(|| I::from_index(index))
            .ok_or_else(|| error(token.span, "this is not declared above"))
    }

    fn next_number(&mut self, declared: usize) -> Parsed<Span> {
        let (token, index) = (self.peek(), self.count()? as usize);
        (index == declared)
            .then_some(token.span)
            .ok_or_else(|| error(token.span, format!("the next number is {declared}")))
    }

    pub(super) fn scope(&mut self) -> Parsed<()> {
        let own = self.next_number(self.module.scopes.len())?;
        let (function, _) = self.name()?;
        let Location {
            span,
            scope: parent,
            ..
        } = self.location(own)?;
        self.module.scopes.push(ScopeData {
            parent,
            function,
            span,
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
        self.names
            .variables
            .insert(name, variable)
            .map_or(Ok(()), |_| Err(defined_twice(token)))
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
