//! The tokens that the lexer makes, the preprocessor rewrites and the parser reads.

use shaderscope_ir::{Name, Names, Span};

macro_rules! symbols {
    ($($variant:ident $text:literal)*) => {
        /// An operator or a punctuation mark.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Symbol { $($variant),* }

        impl Symbol {
            pub fn text(self) -> &'static str {
                match self { $(Self::$variant => $text),* }
            }

            /// The symbol that is written with exactly these bytes.
            pub fn spelled(bytes: &[u8]) -> Option<Self> {
                #![allow(non_upper_case_globals)]
                $(const $variant: &[u8] = $text.as_bytes();)*
                match bytes { $($variant => Some(Self::$variant),)* _ => None }
            }
        }
    };
}

symbols! {
    OpenParen "(" CloseParen ")" OpenBracket "[" CloseBracket "]" OpenBrace "{" CloseBrace "}"
    Dot "." Comma "," Colon ":" Semicolon ";" Question "?" Hash "#" HashHash "##" At "@"
    Plus "+" Minus "-" Star "*" Slash "/" Percent "%" Bang "!" Tilde "~"
    PlusPlus "++" MinusMinus "--"
    Less "<" Greater ">" LessEqual "<=" GreaterEqual ">=" EqualEqual "==" BangEqual "!="
    Amp "&" Pipe "|" Caret "^" AmpAmp "&&" PipePipe "||" CaretCaret "^^"
    LessLess "<<" GreaterGreater ">>"
    Equal "=" PlusEqual "+=" MinusEqual "-=" StarEqual "*=" SlashEqual "/=" PercentEqual "%="
    AmpEqual "&=" PipeEqual "|=" CaretEqual "^=" LessLessEqual "<<=" GreaterGreaterEqual ">>="
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// An identifier or a keyword.
    Word(Name),
    /// Anything that starts like a number. The parser finds its value, as `##` may still lengthen
    /// it.
    Number(Name),
    /// The text between double quotes.
    String(Name),
    Symbol(Symbol),
    /// A character that the language has no use for. It is an error only if it reaches the parser.
    Stray(char),
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    /// For a token from the body of a macro, the whole use of that macro.
    pub span: Span,
    pub starts_line: bool,
    pub follows_space: bool,
    /// A macro's name that was met inside its own expansion, and so stays as it is for good.
    pub is_inert: bool,
}

impl Token {
    pub fn new(kind: TokenKind, span: Span) -> Self {
        Self {
            kind,
            span,
            starts_line: false,
            follows_space: false,
            is_inert: false,
        }
    }

    pub fn is(&self, symbol: Symbol) -> bool {
        self.kind == TokenKind::Symbol(symbol)
    }

    /// The name, if it is an identifier or a keyword.
    pub fn word(&self) -> Option<Name> {
        match self.kind {
            TokenKind::Word(name) => Some(name),
            _ => None,
        }
    }

    /// How it is written.
    pub fn spelling(&self, names: &Names) -> String {
        match self.kind {
            TokenKind::Word(text) | TokenKind::Number(text) => names[text].to_string(),
            TokenKind::String(text) => format!("\"{}\"", &names[text]),
            TokenKind::Symbol(symbol) => symbol.text().to_string(),
            TokenKind::Stray(character) => character.to_string(),
            TokenKind::End => String::new(),
        }
    }
}
