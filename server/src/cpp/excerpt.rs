//! Cuts a text down to the statements and declarations that spell some words, inside those that hold them.

use std::ops::Range;

use super::lexer::Lexer;
use super::token::{Kind, Marks, Token};

pub struct Excerpt {
    pub text: String,
    /// Where each cut was made in `text`, and where the original goes on.
    cuts: Vec<(usize, usize)>,
}

/// The inside of one pair of braces, or the whole file.
#[derive(Default)]
struct Level {
    start: usize,
    statement_start: Option<usize>,
    /// Of a function or a control statement, which its closing brace ends.
    is_body: bool,
    open_parentheses: i32,
    has_do: bool,
    keeps_statement: bool,
    keeps_any: bool,
}

impl Excerpt {
    pub fn new(original: &str, words: &[&str]) -> Self {
        let (mut text, mut cuts, mut from) = (String::new(), Vec::new(), 0);
        for unwanted in unwanted(original, words) {
            text.push_str(&original[from..unwanted.start]);
            cuts.push((text.len(), unwanted.end));
            from = unwanted.end;
        }
        Self { text: text + &original[from..], cuts }
    }

    pub fn whole(original: &str) -> Self {
        Self { text: original.into(), cuts: Vec::new() }
    }

    /// The bytes of the original that a range of the excerpt stands for.
    pub fn original(&self, range: Range<usize>) -> Range<usize> {
        let moved = |offset: usize| {
            let before = &self.cuts[..self.cuts.partition_point(|&(at, _)| at <= offset)];
            before.last().map_or(offset, |&(at, resumes)| resumes + offset - at)
        };
        let start = moved(range.start);
        start..if range.is_empty() { start } else { moved(range.end - 1) + 1 }
    }
}

fn unwanted(text: &str, words: &[&str]) -> Vec<Range<usize>> {
    let mut unwanted: Vec<Range<usize>> = Vec::new();
    let mut cut = |range: Range<usize>| {
        unwanted.truncate(unwanted.partition_point(|inner| inner.start < range.start));
        unwanted.push(range);
    };
    let (mut level, mut outer, mut in_directive) = (Level::default(), Vec::new(), false);
    let (mut tokens, mut previous) = (Lexer::new(text).peekable(), None::<Token>);
    while let Some(token) = tokens.next() {
        let next = tokens.peek().map_or("", Token::as_str);
        if token.marks.contains(Marks::STARTS_LINE) {
            in_directive = token.is("#");
        }
        let is_conditional = token.is("#") && ["if", "el", "endif"].iter().any(|start| next.starts_with(start));
        let is_wanted = is_conditional || token.is_word() && words.contains(&token.as_str());
        level.keeps_any |= is_wanted;
        level.keeps_statement |= is_wanted && (!in_directive || level.statement_start.is_some());
        let before = std::mem::replace(&mut previous, (!in_directive).then_some(token));
        if in_directive {
            continue;
        }
        // The comments before a statement go with it.
        level.statement_start.get_or_insert(before.map_or(token.start, |before| before.end()) as usize);
        let mut may_end = token.kind == Kind::Semicolon;
        match token.kind {
            Kind::OpenParen => level.open_parentheses += 1,
            Kind::CloseParen => level.open_parentheses -= 1,
            Kind::OpenBrace => {
                let is_body =
                    before.is_some_and(|before| matches!(before.as_str(), ")" | "const" | "noexcept" | "else"));
                let inner = Level { start: token.end() as usize, is_body, ..Level::default() };
                outer.push(std::mem::replace(&mut level, inner));
            }
            Kind::CloseBrace if let Some(around) = outer.pop() => {
                let inner = std::mem::replace(&mut level, around);
                if !inner.keeps_any {
                    cut(inner.start..token.start as usize);
                }
                level.keeps_statement |= inner.keeps_any;
                level.keeps_any |= inner.keeps_any;
                may_end = inner.is_body && !matches!(next, ";" | "," | "(");
            }
            Kind::CloseBrace => level.keeps_statement = true,
            _ => {}
        }
        if may_end
            && level.open_parentheses == 0
            && !matches!(next, "else" | "catch")
            && !(level.has_do && next == "while")
        {
            let start = level.statement_start.take().filter(|_| !level.keeps_statement);
            start.into_iter().for_each(|start| cut(start..token.end() as usize));
            (level.keeps_statement, level.has_do) = (false, false);
        }
        level.has_do |= token.is("do");
    }
    unwanted
}

#[cfg(test)]
mod tests {
    use super::Excerpt;

    #[test]
    fn statements_without_the_word_are_cut() {
        let original = "int a;void f(){b();}void g(){c();for(;;){d();e.wait();}if(a)h();else wait();i();}";
        let excerpt = Excerpt::new(original, &["wait"]);
        assert_eq!(excerpt.text, "void g(){for(;;){e.wait();}if(a)h();else wait();}");
        let at = excerpt.text.find("e.wait").unwrap();
        assert_eq!(&original[excerpt.original(at..at + 9)], "e.wait();");
    }

    #[test]
    fn conditionals_stay_paired() {
        let excerpt =
            Excerpt::new("void f() {\n#if A\na(\n#else\nb(\n#endif\n);\n}\n#if B\nint c;\n#endif\n", &["wait"]);
        assert_eq!(excerpt.text.matches("#if").count(), 2);
        assert_eq!(excerpt.text.matches("#endif").count(), 2);
    }
}
