/// An interned spelling, compared and hashed by address.
pub type Symbol = ustr::Ustr;

/// The `Symbol` of a literal, interned once.
#[macro_export]
macro_rules! symbol {
    ($text:expr) => {{
        static SYMBOL: std::sync::LazyLock<$crate::cpp::Symbol> = std::sync::LazyLock::new(|| $text.into());
        *SYMBOL
    }};
}
pub use symbol;

/// A token out of a macro's body has the position of the macro's use; one out of an argument keeps its own.
#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub text: Symbol,
    pub start: u32,
    /// Saturates, which only shortens the range of a very long literal.
    pub(super) length: u8,
    /// Which of the files spliced into one parse it was written in.
    pub(super) source: u8,
    pub kind: Kind,
    pub(super) marks: Marks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    Keyword,
    Number,
    String,
    Char,
    OpenParen,
    OpenSquare,
    OpenBrace,
    CloseParen,
    CloseSquare,
    CloseBrace,
    Comma,
    Semicolon,
    Operator,
    /// Ends a macro's replacement while it is rescanned.
    EndOfMacro,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug)]
    pub(super) struct Marks: u8 {
        const AFTER_SPACE = 1;
        const STARTS_LINE = 2;
        const FROM_MACRO_BODY = 4;
        const FROM_MACRO_ARGUMENT = 8;
        /// Met inside its own expansion, so it never expands again.
        const PAINTED = 16;
    }
}

impl Token {
    #[inline]
    pub fn as_str(&self) -> &'static str {
        self.text.as_str()
    }

    #[inline]
    pub fn is(&self, text: &str) -> bool {
        self.as_str() == text
    }

    #[inline]
    pub fn is_word(&self) -> bool {
        matches!(self.kind, Kind::Name | Kind::Keyword)
    }

    #[inline]
    pub fn opens(&self) -> bool {
        matches!(self.kind, Kind::OpenParen | Kind::OpenSquare | Kind::OpenBrace)
    }

    #[inline]
    pub fn closes(&self) -> bool {
        matches!(self.kind, Kind::CloseParen | Kind::CloseSquare | Kind::CloseBrace)
    }

    pub fn is_from_macro_body(&self) -> bool {
        self.marks.contains(Marks::FROM_MACRO_BODY)
    }

    pub fn is_from_macro(&self) -> bool {
        self.marks.intersects(Marks::FROM_MACRO_BODY | Marks::FROM_MACRO_ARGUMENT)
    }

    pub fn end(&self) -> u32 {
        self.start + u32::from(self.length)
    }

    /// Another token at the same place.
    pub(super) fn respelt(self, text: Symbol, kind: Kind) -> Self {
        Self { text, kind, ..self }
    }

    pub(super) fn is_type_keyword(&self) -> bool {
        self.kind == Kind::Keyword && is_type_keyword(self.as_str())
    }

    /// Spelt as macros are: `TORCH_API`, `__forceinline__`.
    pub fn looks_like_macro(&self) -> bool {
        let text = self.as_str();
        self.kind == Kind::Name
            && text.len() > 2
            && (!text.bytes().any(|byte| byte.is_ascii_lowercase()) || text.starts_with("__") && text.ends_with("__"))
    }
}

/// The text at an index, or nothing past either end.
#[inline]
pub(super) fn text_at(tokens: &[Token], index: usize) -> &'static str {
    tokens.get(index).map_or("", Token::as_str)
}

#[inline]
pub(super) fn kind_at(tokens: &[Token], index: usize) -> Option<Kind> {
    tokens.get(index).map(|token| token.kind)
}

/// Tokens as one line of text, spaced as they were written.
pub fn spell(tokens: &[Token]) -> String {
    let mut text = String::new();
    for (index, token) in tokens.iter().enumerate() {
        if index > 0 && (token.marks.contains(Marks::AFTER_SPACE) || token.is_word() && tokens[index - 1].is_word()) {
            text.push(' ');
        }
        text.push_str(token.as_str());
    }
    text
}

#[rustfmt::skip]
fn is_type_keyword(word: &str) -> bool {
    matches!(word, "void" | "bool" | "char" | "short" | "int" | "long" | "float" | "double" | "signed" | "unsigned"
        | "auto")
}

#[rustfmt::skip]
pub(super) fn is_keyword(word: &str) -> bool {
    is_type_keyword(word) || matches!(word, "alignof" | "and" | "asm" | "break" | "case" | "catch" | "class"
        | "co_return" | "concept" | "const" | "consteval" | "constexpr" | "constinit" | "continue" | "decltype"
        | "default" | "delete" | "do" | "else" | "enum" | "explicit" | "extern" | "for" | "friend" | "goto" | "if"
        | "inline" | "mutable" | "namespace" | "new" | "noexcept" | "not" | "operator" | "or" | "private"
        | "protected" | "public" | "register" | "requires" | "return" | "sizeof" | "static" | "static_assert"
        | "struct" | "switch" | "template" | "this" | "thread_local" | "throw" | "try" | "typedef" | "typeid"
        | "typename" | "union" | "using" | "virtual" | "volatile" | "while" | "xor" | "override" | "final")
}
