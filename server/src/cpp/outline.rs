//! Splits a file into its top-level declarations without parsing it, so that each is parsed only
//! when it is needed, and an error in one cannot spread to the next.

use std::ops::Range;

use super::brackets::Bracketed;
use super::token::{Kind, Symbol, symbol};
use super::{MAX_NAME_BYTES, recurse};

pub(super) struct Declaration {
    pub tokens: Range<usize>,
    pub namespace: Symbol,
    pub is_extern_c: bool,
    pub is_in_unnamed_namespace: bool,
    /// Every name that it may declare. `None` when only parsing can tell.
    pub names: Option<Vec<Symbol>>,
}

#[derive(Default)]
pub(super) struct Outline {
    pub declarations: Vec<Declaration>,
    pub namespaces: Vec<Symbol>,
    pub is_too_deep: bool,
}

#[derive(Clone, Copy)]
struct Context {
    namespace: Symbol,
    is_extern_c: bool,
    is_unnamed: bool,
}

pub(super) fn outline(text: Bracketed) -> Outline {
    let mut outline = Outline::default();
    let context = Context { namespace: symbol!(""), is_extern_c: false, is_unnamed: false };
    outline.scan(text, 0..text.tokens.len(), context);
    outline
}

impl Outline {
    fn scan(&mut self, text: Bracketed, range: Range<usize>, context: Context) {
        let mut at = range.start;
        while at < range.end && !self.is_too_deep {
            let is_linkage = text.text(at) == "extern" && text.kind(at + 1) == Some(Kind::String);
            let is_extern_c = context.is_extern_c || is_linkage && text.text(at + 1) == "\"C\"";
            let mut inner = Context { is_extern_c, ..context };
            let open = if is_linkage { Some(at + 2) } else { self.namespace_brace(text, at, &mut inner) };
            if let Some(open) = open.filter(|&open| text.kind(open) == Some(Kind::OpenBrace)) {
                at = text.after(open);
                let closed = usize::from(at > open + 1 && text.kind(at - 1) == Some(Kind::CloseBrace));
                recurse(|| self.scan(text, open + 1..at - closed, inner));
                continue;
            }
            let start = if is_linkage { at + 2 } else { at };
            let mut names = Some(Vec::new());
            at = declaration_end(text, start, &mut names, &mut |_| {}).clamp(at + 1, range.end);
            if at > start + 1 && !declares_nothing(text, start..at) {
                let (namespace, is_in_unnamed_namespace) = (context.namespace, context.is_unnamed);
                self.declarations.push(Declaration {
                    tokens: start..at,
                    namespace,
                    is_extern_c,
                    is_in_unnamed_namespace,
                    names,
                });
            }
        }
    }

    /// The brace of the namespace that starts here. Inline and unnamed ones fold into their parent.
    fn namespace_brace(&mut self, text: Bracketed, start: usize, inner: &mut Context) -> Option<usize> {
        let is_inline = text.text(start) == "inline";
        let first = start + usize::from(is_inline) + 1;
        if text.text(first - 1) != "namespace" {
            return None;
        }
        let open = (first..).find(|&at| !text.is_name(at) && text.text(at) != "::")?;
        inner.is_unnamed |= open == first;
        for at in (first..open).filter(|&at| text.is_name(at) && !is_inline && text.text(open) == "{") {
            self.is_too_deep |= inner.namespace.len() > MAX_NAME_BYTES;
            if self.is_too_deep {
                break;
            }
            inner.namespace = qualify(inner.namespace, text.tokens[at].text);
            self.namespaces.push(inner.namespace);
        }
        Some(open)
    }
}

pub fn qualify(namespace: Symbol, name: Symbol) -> Symbol {
    if namespace.is_empty() { name } else { format!("{namespace}::{name}").as_str().into() }
}

fn declares_nothing(text: Bracketed, range: Range<usize>) -> bool {
    let start = range.start;
    text.text(start) == "static_assert"
        || text.text(start) == "extern" && text.text(start + 1) == "template"
        || text.text(start) == "template" && text.text(start + 1) != "<"
        || text.is_name(start) && text.text(start + 1) == "(" && text.text(text.after(start + 1)) == ";"
}

/// Finds where the declaration at `start` ends. `body` is told the opening brace of each function in it.
pub(super) fn declaration_end(
    text: Bracketed,
    start: usize,
    names: &mut Option<Vec<Symbol>>,
    body: &mut dyn FnMut(usize),
) -> usize {
    let (mut is_class, mut has_parameters, mut has_value, mut in_initializers) = (false, false, false, false);
    let mut at = start;
    while let Some(token) = text.tokens.get(at) {
        let mut next = text.after(at);
        match token.kind {
            Kind::Semicolon => return next,
            Kind::CloseBrace => return at.max(start + 1),
            Kind::OpenParen => {
                has_parameters |= !matches!(text.text(at.wrapping_sub(1)), "decltype" | "requires");
                if matches!(text.text(at + 1), "*" | "&") && !has_value {
                    *names = None;
                }
            }
            Kind::OpenBrace if has_value => {}
            Kind::OpenBrace if has_parameters => {
                let initializes_member =
                    in_initializers && (text.is_name(at - 1) || text.text(at - 1).starts_with('>'));
                if !initializes_member && text.text(at - 1) != "requires" {
                    body(at);
                    while text.text(next) == "catch" {
                        next = text.after(text.after(next + 1));
                    }
                    return next;
                }
            }
            Kind::OpenBrace if is_class => {
                let mut member = at + 1;
                while member + 1 < next {
                    member = recurse(|| declaration_end(text, member, &mut None, body));
                }
            }
            Kind::Name => {
                if text.text(next) == "<" && !has_value {
                    next = text.after_angles(next).unwrap_or(next);
                }
                let may_be_declared = matches!(text.text(next), "(" | "=" | ";" | "," | "[" | "{" | ":" | "final");
                if let Some(names) = names.as_mut().filter(|_| may_be_declared && !in_initializers) {
                    names.push(token.text);
                }
            }
            Kind::Keyword | Kind::Operator => match token.as_str() {
                "template" if text.text(next) == "<" => next = text.after_angles(next).unwrap_or(next),
                "class" | "struct" | "union" => is_class = true,
                "enum" => (*names, has_value) = (None, !text.tokens[at..].iter().take(4).any(|it| it.is("("))),
                "using" | "namespace" if text.text(at + 2) != "=" || token.is("namespace") => *names = None,
                "operator" => {
                    *names = None;
                    next = text.after(next);
                }
                "=" => has_value = true,
                ":" => in_initializers = has_parameters,
                _ => {}
            },
            _ => {}
        }
        at = next;
    }
    text.tokens.len()
}
