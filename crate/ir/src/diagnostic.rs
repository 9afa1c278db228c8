//! What any part of the compiler has to tell the user, tied to places in the source.

use crate::{Span, leave_to_full_module};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
}

/// An error or a warning. Make one with [`error`](Self::error) or [`warning`](Self::warning), and
/// add to it with the methods that are named after its fields.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub severity: Severity,
    /// What is wrong, in the user's terms: lower case, with no full stop, and code in backticks.
    pub message: String,
    pub span: Span,
    /// Words to show beside `span`, or beside other places that have a part in it.
    pub labels: Vec<Label>,
    /// Background, such as the candidate overloads.
    pub notes: Vec<String>,
    /// What to do about it.
    pub help: Option<String>,
    pub fix: Option<Fix>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

/// An edit that an editor may offer in one click.
#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub span: Span,
    pub replacement: String,
}

impl Diagnostic {
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        // A shader with an error has no first picture to wait for.
        leave_to_full_module();
        Self::new(Severity::Error, span, message.into())
    }

    pub fn new(severity: Severity, span: Span, message: String) -> Self {
        Self {
            severity,
            message,
            span,
            labels: Vec::new(),
            notes: Vec::new(),
            help: None,
            fix: None,
        }
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, span, message.into())
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push(Label {
            span,
            text: text.into(),
        });
        self
    }

    pub fn note(mut self, text: impl Into<String>) -> Self {
        self.notes.push(text.into());
        self
    }

    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.help = Some(text.into());
        self
    }

    pub fn fix(mut self, span: Span, replacement: impl Into<String>) -> Self {
        self.fix = Some(Fix {
            span,
            replacement: replacement.into(),
        });
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The error for a character that the language has no use for. Those that a word processor puts
    /// in get a name, and a fix where there is one.
    pub fn stray(character: char, span: Span) -> Diagnostic {
        let (name, plain) = match character {
            '\u{2212}' => ("Unicode minus sign", Some("-")),
            '\u{2010}'..='\u{2015}' => ("dash", Some("-")),
            '\u{2018}' | '\u{2019}' | '\u{201C}' | '\u{201D}' => ("curly quote", None),
            '\u{D7}' | '\u{2217}' => ("multiplication sign", Some("*")),
            '\u{FF1B}' => ("full-width semicolon", Some(";")),
            '\u{37E}' => ("Greek question mark", Some(";")),
            '\u{FF0C}' => ("full-width comma", Some(",")),
            '\u{FF08}' => ("full-width parenthesis", Some("(")),
            '\u{FF09}' => ("full-width parenthesis", Some(")")),
            '\u{FFFD}' => {
                return Diagnostic::error(span, "a byte here is not UTF-8")
                    .help("save the file as UTF-8");
            }
            _ => ("character", None),
        };
        let shown = if character.is_control() {
            String::new()
        } else {
            format!(" `{character}`")
        };
        let error = Diagnostic::error(
            span,
            format!("unexpected {name}{shown} (U+{:04X})", u32::from(character)),
        );
        match plain {
            Some(plain) => error.help(format!("write `{plain}`")).fix(span, plain),
            None => error,
        }
    }
}
