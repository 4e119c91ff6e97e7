//! What is known of a pointer, a queue, a kernel or a device function: on hover, and as inlay hints.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use tower_lsp::lsp_types::{
    Hover, HoverContents, InlayHint, InlayHintLabel, InlayHintParams, MarkupContent, MarkupKind, Position, Url,
};

use super::diagnostics::file_and_line;
use super::{kernels, text};
use crate::lsp::session::{Session, View};
use crate::source::Location;
use crate::sycl::insight::{Kernel, Note, Subject};

const MAX_LISTED: usize = 12;

pub fn hover(session: &Session, uri: &Url, position: Position) -> Option<Hover> {
    let view = View::new(session);
    let path = view.path(uri)?;
    let writer = Writer { view: &view, path: &path, offset: view.offset(&path, position)? };
    let (place, lines) = writer.variable().or_else(|| writer.kernel()).or_else(|| writer.function())?;
    let kind = if view.abilities().markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
    let contents = HoverContents::Markup(MarkupContent { kind, value: lines.join("\n") });
    Some(Hover { contents, range: Some(view.range(&place)) })
}

pub fn inlay_hints(session: &Session, params: &InlayHintParams) -> Option<Vec<InlayHint>> {
    let view = View::new(session);
    let path = view.path(&params.text_document.uri).filter(|_| session.preferences.inlay_hints)?;
    let shown = view.offset(&path, params.range.start)?..=view.offset(&path, params.range.end)?;
    let mut labels: BTreeMap<Position, BTreeSet<&str>> = BTreeMap::new();
    for (place, note) in view.notes(&path) {
        if note.is_declaration && note.subject == Subject::Pointer && shown.contains(&place.range.end) {
            labels.entry(view.range(&place).end).or_default().insert(note.label);
        }
    }
    let hint = |(position, labels): (Position, BTreeSet<&str>)| InlayHint {
        position,
        label: InlayHintLabel::String(format!(": {}", Vec::from_iter(labels).join(" | "))),
        kind: None,
        text_edits: None,
        tooltip: None,
        padding_left: None,
        padding_right: None,
        data: None,
    };
    Some(labels.into_iter().map(hint).collect())
}

/// Each method gives the place that the cursor is on, and the lines to show.
struct Writer<'a> {
    view: &'a View<'a>,
    path: &'a Path,
    offset: u32,
}

impl Writer<'_> {
    fn variable(&self) -> Option<(Location, Vec<String>)> {
        let notes: Vec<_> = self.view.notes(self.path).filter(|(place, _)| self.is_on(place)).collect();
        let place = notes.iter().map(|(place, _)| place).min_by_key(|place| place.range.len())?.clone();
        let own = notes.iter().filter(|(other, _)| *other == place);
        let facts: BTreeSet<String> = own.map(|(_, note)| self.describe(note)).collect();
        let name = self.code(place.text());
        let lines = match facts.first() {
            Some(only) if facts.len() == 1 => vec![format!("{name} {only}")],
            _ => list(format!("Depending on the caller or the path, {name}"), facts.into_iter().collect()),
        };
        Some((place, lines))
    }

    fn describe(&self, note: &Note) -> String {
        let origin = note.origin.as_ref().and_then(|origin| self.view.moved(origin)).map(|origin| self.link(&origin));
        let (what, made) = match (note.subject, note.label) {
            (Subject::Queue, order) => (format!("is an {} queue", self.strong(order)), "made"),
            (Subject::Pointer, kind @ ("device" | "shared")) => {
                (format!("points to {}", self.strong(&format!("{kind} USM"))), "allocated")
            }
            (Subject::Pointer, kind @ ("host USM" | "USM")) => {
                (format!("points to {}", self.strong(kind)), "allocated")
            }
            (Subject::Pointer, kind @ ("heap" | "stack")) => {
                (format!("points to {} memory on the host", self.strong(kind)), "allocated")
            }
            (Subject::Pointer, kind) => (format!("points to {} memory", self.strong(kind)), "declared"),
        };
        let size = note.size.as_ref().map(|size| format!(": {}", self.code(size))).unwrap_or_default();
        format!("{what}{size}{}", origin.map(|origin| format!(", {made} at {origin}")).unwrap_or_default())
    }

    fn kernel(&self) -> Option<(Location, Vec<String>)> {
        let place_of =
            |kernel: &Kernel| [kernel.launch.clone(), head(&kernel.body)].into_iter().find(|it| self.is_on(it));
        let (place, kernel) = self.view.kernels(self.path).into_iter().find_map(|it| Some((place_of(&it)?, it)))?;
        let row = |title: &str, names: &[String]| {
            let names: Vec<String> = names.iter().map(|name| self.code(name)).collect();
            (!names.is_empty()).then(|| format!("{title} {}", names.join(", ")))
        };
        let rows = [row("captures", &kernel.captures), row("reads", &kernel.reads), row("writes", &kernel.writes)];
        let title = format!("{} {}", self.strong("Kernel"), self.code(&kernel.name));
        Some((place, list(title, rows.into_iter().flatten().collect())))
    }

    fn function(&self) -> Option<(Location, Vec<String>)> {
        let function = kernels::reached_functions(self.view, self.path).find(|it| self.is_on(&it.name_location))?;
        let count = crate::finding::count(function.kernels.len(), "kernel");
        let title = format!("{} runs on the {}, reached by {count}", self.code(&function.name), self.strong("device"));
        let kernels =
            function.kernels.iter().map(|it| format!("{} at {}", self.code(&it.name), self.link(&it.location)));
        Some((function.name_location.clone(), list(title, kernels.collect())))
    }

    fn is_on(&self, place: &Location) -> bool {
        place.range.contains(&self.offset) && place.path() == self.path
    }

    fn code(&self, text: &str) -> String {
        if self.view.abilities().markdown { text::code(text) } else { text::plain(text) }
    }

    fn strong(&self, words: &str) -> String {
        if self.view.abilities().markdown { format!("**{words}**") } else { words.into() }
    }

    fn link(&self, place: &Location) -> String {
        let line = place.start().line;
        let label = if place.path() == self.path { format!("line {line}") } else { self.code(&file_and_line(place)) };
        match self.view.uri(place.path()).filter(|_| self.view.abilities().markdown) {
            Some(uri) => format!("[{label}]({}#L{line})", uri.as_str().replace('(', "%28").replace(')', "%29")),
            None => label,
        }
    }
}

/// A lambda's captures, or a functor's `operator()`, up to the parameters.
fn head(body: &Location) -> Location {
    let length = body.text().find(['(', '{']).unwrap_or_default().max(1);
    Location::new(&body.file, body.range.start..body.range.start + length as u32)
}

fn list(title: String, mut items: Vec<String>) -> Vec<String> {
    if items.len() > MAX_LISTED {
        let rest = items.split_off(MAX_LISTED - 1);
        items.push(format!("and {} more", rest.len()));
    }
    [title].into_iter().chain(items.into_iter().map(|item| format!("- {item}"))).collect()
}
