use super::lexer::Lexer;
use super::token::{Kind, Marks, Token, kind_at, text_at};

/// How far a `<` is followed in search of its `>`.
const MAX_ANGLE_TOKENS: usize = 2000;

/// Tokens that know their matching brackets.
#[derive(Clone, Copy)]
pub(super) struct Bracketed<'t> {
    pub tokens: &'t [Token],
    /// For an opening bracket, how far ahead it closes. Distances survive slicing.
    pub widths: &'t [u32],
}

/// The width of each bracket, and the deepest nesting. Half-typed code loses its innermost open bracket.
pub(super) fn widths(tokens: &[Token]) -> (Vec<u32>, usize) {
    let mut widths = vec![0; tokens.len()];
    let (mut open, mut deepest) = (Vec::<usize>::new(), 0);
    for (index, token) in tokens.iter().enumerate() {
        if token.opens() {
            open.push(index);
            deepest = deepest.max(open.len());
        } else if token.closes() {
            let reach = if token.kind == Kind::CloseBrace { 8 } else { 1 };
            if let Some(back) = open.iter().rev().take(reach).position(|&at| pairs(tokens[at].kind, token.kind)) {
                let opener = open[open.len() - 1 - back];
                widths[opener] = (index - opener) as u32;
                open.truncate(open.len() - 1 - back);
            }
        }
    }
    for opener in open {
        widths[opener] = (tokens.len() - 1 - opener) as u32;
    }
    (widths, deepest)
}

fn pairs(open: Kind, close: Kind) -> bool {
    use Kind::*;
    matches!((open, close), (OpenParen, CloseParen) | (OpenSquare, CloseSquare) | (OpenBrace, CloseBrace))
}

impl Bracketed<'_> {
    #[inline]
    pub fn text(&self, at: usize) -> &'static str {
        text_at(self.tokens, at)
    }

    #[inline]
    pub fn kind(&self, at: usize) -> Option<Kind> {
        kind_at(self.tokens, at)
    }

    pub fn is_name(&self, at: usize) -> bool {
        self.kind(at) == Some(Kind::Name)
    }

    /// The index after this token, or after the whole group that it opens.
    #[inline]
    pub fn after(&self, at: usize) -> usize {
        at + 1 + self.widths.get(at).map_or(0, |&width| width as usize)
    }

    /// The index after `<…>`, if the `<` at this index can open template arguments.
    pub fn after_angles(&self, open: usize) -> Option<usize> {
        let (mut at, mut depth) = (open, 0i32);
        while at < open + MAX_ANGLE_TOKENS {
            let token = self.tokens.get(at)?;
            match token.as_str() {
                "<" if at == open || self.tokens[at - 1].is_word() => depth += 1,
                ">" => depth -= 1,
                ">>" => depth -= 2,
                ";" | ")" | "]" | "}" => return None,
                _ => {}
            }
            at = self.after(at);
            if depth <= 0 {
                return Some(at);
            }
        }
        None
    }

    /// The index after a name such as `::a::b<c>::d`.
    pub fn after_path(&self, start: usize) -> Option<usize> {
        let mut at = start + usize::from(self.text(start) == "::");
        loop {
            at += usize::from(at > start && self.text(at) == "template");
            at = match self.text(at) {
                "decltype" => self.after(at + 1),
                _ if !self.is_name(at) => return None,
                _ if self.text(at + 1) == "<" => self.after_angles(at + 1)?,
                _ => at + 1,
            };
            if self.text(at) != "::" {
                return Some(at);
            }
            at += 1;
        }
    }

    /// The index after the specifiers and the type that start a declaration.
    pub fn after_type(&self, start: usize) -> Option<usize> {
        let skip_specifiers = |mut at: usize| {
            while matches!(self.text(at), "const" | "volatile" | "static" | "constexpr" | "typename" | "struct") {
                at += 1;
            }
            at
        };
        let first = skip_specifiers(start);
        let keywords = self.tokens.get(first..)?.iter().take_while(|token| token.is_type_keyword()).count();
        Some(skip_specifiers(if keywords > 0 { first + keywords } else { self.after_path(first)? }))
    }

    /// The index after a type such as `const char *`.
    pub fn after_type_id(&self, start: usize) -> Option<usize> {
        (self.after_type(start)?..).find(|&at| !matches!(self.text(at), "*" | "&" | "&&" | "const"))
    }

    /// Whether a type and a body follow the `->` at this index.
    pub fn is_trailing_return_type(&self, arrow: usize) -> bool {
        self.after_type_id(arrow + 1).is_some_and(|end| self.text(end) == "{")
    }
}

/// Whether every bracket, comment and string is closed, as they are not in half-typed code.
pub fn is_balanced(text: &str) -> bool {
    let mut lexer = Lexer::new(text);
    let mut open = Vec::new();
    // Branches of one `#if` may each open the same bracket, so only one of them counts.
    let mut counted: Vec<bool> = Vec::new();
    let mut directive: Option<usize> = None;
    for token in lexer.by_ref() {
        if token.marks.contains(Marks::STARTS_LINE) {
            directive = token.is("#").then_some(0);
        }
        if let Some(position) = &mut directive {
            match (*position, token.as_str(), counted.last_mut()) {
                (1, "if" | "ifdef" | "ifndef", _) => counted.push(true),
                (1, "else" | "elif", Some(branch)) | (2, "0", Some(branch @ true)) => *branch = false,
                (1, "endif", _) => drop(counted.pop()),
                (1, _, _) => *position = 2,
                _ => {}
            }
            *position += 1;
        } else if counted.last() != Some(&false) {
            if token.opens() {
                open.push(token.kind);
            } else if token.closes() && !open.pop().is_some_and(|opener| pairs(opener, token.kind)) {
                return false;
            }
        }
    }
    open.is_empty() && !lexer.left_open
}

#[cfg(test)]
mod tests {
    use super::is_balanced;

    #[test]
    fn half_typed_code_is_unbalanced() {
        assert!(is_balanced("#define OPEN {\nvoid f() {\n#if A\nif (a) {\n#else\nif (b) {\n#endif\n} g(\")\"); }"));
        for text in ["void f() { g(a, ; }", "void f() {}}", "/* a", "f(\"a);"] {
            assert!(!is_balanced(text), "{text}");
        }
    }
}
