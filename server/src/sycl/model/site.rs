use crate::cpp::ir::{Decl, Loc};
use crate::cpp::{Code, Kind, Symbol, Token, spell};
use crate::sema::Same;
use crate::source::Location;

/// A place in the code, and the calls that led there.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub code: Code<'a>,
    pub loc: Loc,
    pub call: Option<&'a Call<'a>>,
}

pub struct Call<'a> {
    pub site: Site<'a>,
    pub callee: Symbol,
    pub body: Same<'a, Decl>,
    pub kind: CallKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CallKind {
    Function,
    /// A lambda or a functor that the host made.
    Callable,
    /// Host code starts here; nothing calls it.
    Entry,
    /// Device code starts here.
    Launch,
    /// Device code starts here, at a function that needs no launch.
    DeviceEntry,
}

impl<'a> Site<'a> {
    pub fn at(self, loc: Loc) -> Self {
        Self { loc, ..self }
    }

    pub fn location(&self) -> Location {
        self.code.location(self.loc)
    }

    pub fn tokens(&self) -> &'a [Token] {
        self.code.slice(self.loc)
    }

    /// The same text, whichever calls led there.
    pub fn key(&self) -> usize {
        self.tokens().as_ptr() as usize
    }

    /// As it reads after expansion, shortened to fit in a message.
    pub fn text(&self) -> String {
        let mut text = spell(&self.tokens()[..self.tokens().len().min(40)]);
        if text.len() > 60 {
            text.truncate(text.floor_char_boundary(57));
            text.push('…');
        }
        text
    }

    /// The variable that an expression works on: `a.b` in `*(a.b + 1)` and in `a.b.data()[i]`.
    pub fn subject(&self) -> String {
        let mut tokens = self.tokens();
        while let [first, rest @ ..] = tokens {
            let cast_end = if first.as_str().ends_with("_cast") { "(" } else { ")" };
            let is_cast =
                cast_end == "(" || first.is("(") && rest.windows(2).take(4).any(|it| it[0].is("*") && it[1].is(")"));
            match rest.iter().position(|token| token.is(cast_end)).filter(|_| is_cast) {
                Some(end) => tokens = &rest[end + 1..],
                None if first.kind == Kind::Name || first.is("this") => break,
                None => tokens = rest,
            }
        }
        let mut length = 1;
        while tokens.get(length).is_some_and(|it| matches!(it.as_str(), "." | "->" | "::"))
            && tokens.get(length + 2).is_none_or(|it| !it.is("("))
        {
            length += 2;
        }
        tokens.get(..length).map_or_else(|| self.text(), spell)
    }

    /// The calls that led here, innermost first.
    pub fn calls(&self) -> impl Iterator<Item = &'a Call<'a>> + use<'a> {
        std::iter::successors(self.call, |call| call.site.call)
    }

    /// Where the kernel's own code touches this: the place itself, or the call of the helper that holds it.
    pub fn in_kernel(self) -> Self {
        self.calls().take_while(|call| call.kind == CallKind::Function).last().map_or(self, |call| call.site)
    }

    /// Two sites, each lifted to the innermost function that both were reached from.
    pub fn parted_from(self, other: Self) -> (Self, Self) {
        let route = |site: Self| std::iter::successors(Some(site), |site| site.call.map(|call| call.site));
        let beside = |own: Self| route(other).find(|it| it.call.map(Same) == own.call.map(Same)).map(|it| (own, it));
        route(self).find_map(beside).unwrap_or((self, other))
    }

    /// Its location, if an edit there changes this code and no other.
    pub fn editable(&self) -> Option<Location> {
        let tokens = self.tokens();
        (!tokens[0].is_from_macro_body() && !tokens[tokens.len() - 1].is_from_macro_body()).then(|| self.location())
    }
}
