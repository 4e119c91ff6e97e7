//! Builds fixes. An edit inside a macro's body is `None`, and a fix with such an edit is not offered.

use super::prelude::*;
use crate::source::Location;

pub(super) fn fix(
    title: impl Into<String>,
    safety: Safety,
    edits: impl IntoIterator<Item = Option<Edit>>,
) -> Option<Fix> {
    Some(Fix::new(title, safety, edits.into_iter().collect::<Option<Vec<Edit>>>()?))
}

pub(super) fn replace(site: &Site, text: impl Into<String>) -> Option<Edit> {
    Some(Edit::replace(site.editable()?, text))
}

pub(super) fn insert_before(site: &Site, text: impl Into<String>) -> Option<Edit> {
    Some(Edit::before(&site.at(Loc::at(site.loc.first)).editable()?, text))
}

pub(super) fn insert_after(site: &Site, text: impl Into<String>) -> Option<Edit> {
    Some(Edit::after(&site.at(Loc::at(site.loc.last)).editable()?, text))
}

/// Removes a word with the space before it.
pub(super) fn remove_word(site: &Site) -> Option<Edit> {
    let Location { file, range } = site.editable()?;
    let start = file.text[..range.start as usize].trim_end_matches(' ').len() as u32;
    Some(Edit::replace(Location::new(&file, start..range.end), ""))
}

/// Puts a statement before another, on a line of its own where that one starts a line.
pub(super) fn insert_statement(before: &Site, statement: &str) -> Option<Edit> {
    let first = before.tokens()[0];
    let location = before
        .at(Loc::at(before.loc.first))
        .editable()
        .filter(|_| !first.is_from_macro() && before.loc != Loc::default())?;
    let line = location.file.line_range(location.start().line)?;
    let indent = &location.file.text[line.start as usize..location.range.start as usize];
    Some(Edit::before(
        &location,
        if indent.trim().is_empty() { format!("{statement}\n{indent}") } else { format!("{statement} ") },
    ))
}

/// Puts `SYCL_EXTERNAL` before a declaration, and the header that defines it in a file that shows no sign of that.
pub(super) fn mark_external(declaration: &Site, title: impl Into<String>) -> Option<Fix> {
    let file = declaration.location().file;
    let has_macro = ["sycl.hpp", "SYCL_EXTERNAL"].iter().any(|sign| file.text.contains(sign));
    let after_pragma = file.text.find("#pragma once").and_then(|at| Some(at + file.text[at..].find('\n')? + 1));
    let top = after_pragma.unwrap_or(0) as u32;
    let include = (!has_macro).then(|| Edit::replace(Location::new(&file, top..top), "#include <sycl/sycl.hpp>\n"));
    fix(title, Safety::Unsafe, include.map(Some).into_iter().chain([insert_before(declaration, "SYCL_EXTERNAL ")]))
}

pub(super) fn token_before(site: &Site) -> &'static str {
    site.code.tokens().get((site.loc.first as usize).wrapping_sub(1)).map_or("", Token::as_str)
}

pub(super) fn word_in<'a>(site: &Site<'a>, word: &str) -> Option<Site<'a>> {
    site.tokens().iter().position(|token| token.is(word)).map(|index| site.at(Loc::at(site.loc.first + index as u32)))
}

/// Adds `name = name` to a lambda that does not assign to it.
pub(super) fn copy_capture(site: &Site, lambda: &Lambda, name: Symbol) -> Option<Fix> {
    let introducer = site.at(lambda.introducer);
    let is_changed = lambda.assigned.contains(&name)
        || site.at(lambda.decl.loc).tokens().windows(2).any(|it| it[0].is("&") && it[1].text == name);
    let separator = if introducer.tokens().len() > 2 { ", " } else { "" };
    let edit = insert_before(&site.at(Loc::at(lambda.introducer.last)), format!("{separator}{name} = {name}"));
    fix(format!("capture a copy of `{name}`"), Safety::Safe, [edit.filter(|_| !is_changed)])
}

/// Changes the first of some words that an accessor's declaration spells.
pub(super) fn respell_accessor(block: &Block, title: &str, words: &[(&str, &str)]) -> Option<Fix> {
    let edit = words.iter().find_map(|(old, new)| replace(&word_in(&block.site, old)?, *new));
    fix(title, Safety::Safe, [edit])
}

/// The one `sizeof(…)` in an expression.
pub(super) fn sizeof_in<'a>(site: &Site<'a>) -> Option<Site<'a>> {
    let start = word_in(site, "sizeof")?;
    let rest = site.at(start.loc.to(site.loc)).tokens();
    let length = rest
        .iter()
        .position(|token| token.is(")"))
        .filter(|&close| rest[..close].iter().filter(|it| it.is("(")).count() == 1)?;
    Some(site.at(Loc { first: start.loc.first, last: start.loc.first + length as u32 }))
}

pub(super) fn drop_sizeof(site: &Site) -> Option<Fix> {
    let sizeof = sizeof_in(site)?;
    let Loc { first, last } = sizeof.loc;
    let is_star = |index: u32| site.loc.contains(Loc::at(index)) && site.at(Loc::at(index)).tokens()[0].is("*");
    let edit = if is_star(first.wrapping_sub(1)) {
        remove_word(&site.at(Loc { first: first - 1, last }))
    } else {
        is_star(last + 1).then(|| replace(&site.at(Loc { first, last: last + 1 }), ""))?
    };
    fix("remove the `sizeof` factor", Safety::Unsafe, [edit])
}

pub(super) fn wait_on_event(command: &Command) -> Option<Fix> {
    fix("wait for the command", Safety::Safe, [insert_after(&command.call, ".wait()").filter(|_| command.is_discarded)])
}

/// Waits for the queue before a statement of the function that submitted the command.
pub(super) fn wait_on_queue(command: &Command, statement: &Site) -> Option<Fix> {
    let [queue, access, ..] = command.call.tokens() else { return None };
    (command.site.loc.first == command.call.loc.first + 2 && command.call.call.map(Same) == statement.call.map(Same))
        .then_some(())?;
    fix(
        "wait for the queue",
        Safety::Safe,
        [insert_statement(statement, &format!("{}{}wait();", queue.text, access.text))],
    )
}

pub(super) fn add_queue_property(queue: &Queue, property: &str) -> Option<Fix> {
    let site = queue.construction?;
    let (tokens, added) = (site.tokens(), format!("sycl::property::queue::{property}{{}}"));
    let last = site.at(Loc::at(site.loc.last));
    let edit = match (tokens.iter().position(Token::opens), word_in(&site, "property_list"), word_in(&site, "property"))
    {
        (None, ..) => insert_after(&last, format!("{{{added}}}")),
        (_, Some(list), _)
            if site.at(Loc::at(list.loc.first + 1)).tokens()[0].is("{") && word_in(&site, "property").is_some() =>
        {
            insert_after(&site.at(Loc::at(list.loc.first + 1)), format!("{added}, "))
        }
        (Some(open), None, Some(existing)) => {
            // One property, as the last argument, becomes a list of two.
            let start = (site.loc.first + open as u32..existing.loc.first)
                .rfind(|&at| !matches!(site.at(Loc::at(at)).tokens()[0].as_str(), "sycl" | "cl" | "::"))?;
            let old = site.at(Loc { first: start + 1, last: site.loc.last - 1 });
            let is_listed = start > site.loc.first + open as u32 && site.at(Loc::at(start)).tokens()[0].is("{");
            if is_listed {
                insert_before(&old, format!("{added}, "))
            } else {
                replace(&old, format!("sycl::property_list{{{}, {added}}}", old.editable()?.text()))
            }
        }
        (Some(open), None, None) if !queue.has_properties => {
            insert_before(&last, if open + 2 == tokens.len() { added } else { format!(", {added}") })
        }
        _ => None,
    };
    fix(format!("make the queue with `{property}`"), Safety::Safe, [edit])
}
