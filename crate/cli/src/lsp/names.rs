//! Where a name is declared and used, renaming it, and the list of a file's symbols.

use super::Server;
use super::files::{Files, name_of};
use super::unit::{Unit, is_letter};
use gen_lsp_types as lsp;
use shaderscope::internal::assist::Declaration;
use shaderscope::internal::ir::{FileId, Span};
use shaderscope::internal::{Goal, Mention};
use std::collections::{BTreeMap, BTreeSet, HashMap};

type At = lsp::TextDocumentPositionParams;

/// A file's name and an offset, which mean the same in every compile that reads the file.
type Place = (String, u32);

impl Unit {
    /// `None` in a comment, and away from any word.
    pub fn mention_at(&mut self, file: FileId, position: lsp::Position) -> Option<Mention> {
        let (word, name) = self.word_at(file, position);
        if name.is_empty() {
            return None;
        }
        let mentions = self.compilation.mentions(&name);
        mentions.into_iter().find(|mention| mention.span == word)
    }

    fn place(&self, span: Span) -> Option<Place> {
        Some((self.source(span.file?).name.clone(), span.start))
    }

    /// Where `name` stands for what is declared at `declared`.
    fn uses(&mut self, name: &str, declared: &Place) -> Vec<Span> {
        let mut mentions = self.compilation.mentions(name);
        mentions.retain(|each| {
            each.definition.and_then(|span| self.place(span)).as_ref() == Some(declared)
        });
        mentions.into_iter().map(|mention| mention.span).collect()
    }

    fn errors(&self) -> Vec<&str> {
        let problems = self.compilation.problems().iter();
        let errors = problems.filter(|problem| problem.is_error());
        errors.map(|error| &*error.message).collect()
    }
}

/// One declaration and all its uses.
struct Named {
    name: String,
    declared: Place,
    /// The shaders that read the declaration, each with how many uses it sees.
    shaders: BTreeMap<String, usize>,
    uses: BTreeMap<Place, lsp::Location>,
}

impl Server {
    pub(super) fn definition(&mut self, at: At) -> Result<Option<lsp::Location>, String> {
        let (unit, file) = self.unit_with(&name_of(&at.text_document.uri))?;
        let offset = unit.offset(file, at.position);
        for inclusion in &unit.compilation.sources().inclusions {
            if inclusion.directive.file == Some(file)
                && inclusion.directive.bytes().contains(&offset)
            {
                return Ok(inclusion
                    .file
                    .and_then(|file| unit.location(Span::new(file, 0..0))));
            }
        }
        let definition = unit
            .mention_at(file, at.position)
            .and_then(|mention| mention.definition);
        Ok(definition.and_then(|span| unit.location(span)))
    }

    /// It looks in every shader that includes the declaration, open or not.
    fn named_at(&mut self, at: &At) -> Result<Option<Named>, String> {
        let file_name = name_of(&at.text_document.uri);
        let (unit, file) = self.unit_with(&file_name)?;
        let (_, name) = unit.word_at(file, at.position);
        let definition = unit
            .mention_at(file, at.position)
            .and_then(|mention| mention.definition);
        let definition = definition.filter(|&span| unit.location(span).is_some());
        let Some(declared) = definition.and_then(|span| unit.place(span)) else {
            return Ok(None);
        };
        let mut roots = BTreeSet::from_iter(self.files.shaders_that_may_include(&declared.0));
        roots.insert(self.files.root_of(&file_name));
        let mut named = Named {
            name,
            declared,
            shaders: BTreeMap::new(),
            uses: BTreeMap::new(),
        };
        // A file that is not open may have changed on the disk.
        self.units.clear();
        for root in roots {
            let unit = self.compiled(&root)?;
            let spans = unit.uses(&named.name, &named.declared);
            for &span in &spans {
                named.uses.extend(unit.place(span).zip(unit.location(span)));
            }
            if !spans.is_empty() {
                named.shaders.insert(root, spans.len());
            }
        }
        Ok(Some(named))
    }

    pub(super) fn references(
        &mut self,
        at: lsp::ReferenceParams,
    ) -> Result<Vec<lsp::Location>, String> {
        let Some(mut named) = self.named_at(&at.text_document_position_params)? else {
            return Ok(Vec::new());
        };
        if !at.context.include_declaration {
            named.uses.remove(&named.declared);
        }
        Ok(named.uses.into_values().collect())
    }

    pub(super) fn prepare_rename(&mut self, at: At) -> Result<lsp::Range, String> {
        let (unit, file) = self.unit_with(&name_of(&at.text_document.uri))?;
        let mention = unit.mention_at(file, at.position);
        let mention = mention.filter(|mention| mention.definition.is_some());
        Ok(unit.range(mention.ok_or(NOT_YOURS)?.span))
    }

    pub(super) fn rename(&mut self, at: lsp::RenameParams) -> Result<lsp::WorkspaceEdit, String> {
        let new_name = at.new_name;
        if !new_name.chars().all(is_letter) || new_name.chars().next().is_none_or(char::is_numeric)
        {
            return Err(format!("`{new_name}` is not a name"));
        }
        let named = self
            .named_at(&at.text_document_position_params)?
            .ok_or(NOT_YOURS)?;
        self.try_out(&named, &new_name)?;
        let mut changes = HashMap::<lsp::Uri, Vec<lsp::TextEdit>>::new();
        for lsp::Location { uri, range } in named.uses.into_values() {
            let new_text = new_name.clone();
            changes
                .entry(uri)
                .or_default()
                .push(lsp::TextEdit { range, new_text });
        }
        Ok(lsp::WorkspaceEdit {
            changes: Some(changes),
            ..Default::default()
        })
    }

    /// Compiles each shader as the renaming would leave it. The new name may clash with another,
    /// or hide one, or be hidden; and a macro may put the old one together where nothing shows it.
    fn try_out(&mut self, named: &Named, new_name: &str) -> Result<(), String> {
        let mut renamed: Files = self.files.clone();
        let mut declared = named.declared.clone();
        for ((file, offset), location) in named.uses.iter().rev() {
            let mut text = renamed.text(file)?;
            let start = *offset as usize;
            text.replace_range(start..start + named.name.len(), new_name);
            renamed.set_text(file, location.uri.clone(), text);
            if *file == named.declared.0 && *offset < named.declared.1 {
                declared.1 = declared.1 + new_name.len() as u32 - named.name.len() as u32;
            }
        }
        for (root, &count) in &named.shaders {
            let mut after = Unit::new(&renamed, root, Goal::Checked)?;
            let errors_before = self.compiled(root)?.errors();
            let errors = after.errors();
            if errors.len() > errors_before.len() {
                let new = errors.iter().find(|error| !errors_before.contains(error));
                return Err(format!(
                    "that would break `{root}`: {}",
                    new.unwrap_or(&errors[0])
                ));
            }
            if after.uses(new_name, &declared).len() != count {
                return Err(format!(
                    "`{new_name}` would be confused with another name in `{root}`"
                ));
            }
        }
        Ok(())
    }

    pub(super) fn symbols(
        &mut self,
        at: lsp::DocumentSymbolParams,
    ) -> Result<Vec<lsp::DocumentSymbol>, String> {
        let (unit, file) = self.unit_with(&name_of(&at.text_document.uri))?;
        let declarations = unit.compilation.declarations(file);
        Ok(declarations
            .into_iter()
            .map(|each| symbol(unit, each))
            .collect())
    }
}

const NOT_YOURS: &str =
    "only a name that your own files declare in a shading language can be renamed";

fn symbol(unit: &Unit, declaration: Declaration) -> lsp::DocumentSymbol {
    use lsp::SymbolKind::{Constant, Field, Function, Struct, Variable};
    let members = declaration.members.into_iter();
    #[expect(deprecated, reason = "the field `deprecated` has to be given")]
    lsp::DocumentSymbol {
        name: declaration.name,
        kind: match declaration.kind {
            "function" => Function,
            "type" => Struct,
            "property" => Field,
            "constant" => Constant,
            _ => Variable,
        },
        range: unit.range(declaration.extent),
        selection_range: unit.range(declaration.span),
        children: Some(members.map(|member| symbol(unit, member)).collect()),
        detail: None,
        tags: None,
        deprecated: None,
    }
}
