//! The formats for people.

use std::ops::Range;

use annotate_snippets::renderer::{AnsiColor, Style};
use annotate_snippets::{Annotation, AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};

use super::{Printer, printable, printable_lines};
use crate::finding::{Finding, Related, Safety, Severity};
use crate::source::Location;

/// Notes this close to the finding are drawn in its own snippet.
const NEAR_LINES: u32 = 40;
/// Longer stretches of source are named, and not drawn.
const MAX_SNIPPET_BYTES: u32 = 32 << 10;

pub fn style(severity: Severity) -> Style {
    let colour = match severity {
        Severity::Error => AnsiColor::BrightRed,
        Severity::Warning => AnsiColor::Yellow,
        Severity::Hint => AnsiColor::BrightCyan,
    };
    colour.on_default().bold()
}

pub fn concise(printer: &Printer, finding: &Finding) -> String {
    let place = finding.location.as_ref().map_or_else(|| "sycl-analyzer".into(), |location| printer.place(location));
    let (bold, colour) =
        if printer.colour { (Style::new().bold(), style(finding.severity)) } else { Default::default() };
    let (severity, message) = (finding.severity.name(), printable(&finding.message));
    format!("{bold}{place}:{bold:#} {colour}{severity}:{colour:#} {message} [{}]\n", finding.rule)
}

pub fn full(printer: &Printer, finding: &Finding) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Hint => Level::HELP.with_name("hint"),
    };
    let is_near = |note: &Related| {
        note.location.as_ref().zip(finding.location.as_ref()).is_some_and(|(note, main)| {
            std::sync::Arc::ptr_eq(&note.file, &main.file)
                && note.start().line.abs_diff(main.start().line) <= NEAR_LINES
                && note.range.start.abs_diff(main.range.start) < MAX_SNIPPET_BYTES / 4
                && is_drawable(note)
                && is_drawable(main)
        })
    };
    // Notes tell a story in order, so they are drawn together only if all of those with a place can be.
    let together = finding.related.iter().filter(|note| note.location.is_some()).all(is_near);

    let title = level.primary_title(printable(&finding.message)).id(finding.rule.as_ref());
    let drawn_notes = if together { finding.related.as_slice() } else { &[] };
    let mut groups = vec![title.elements(finding.location.iter().map(|at| excerpt(printer, at, drawn_notes)))];
    for note in finding.related.iter().filter(|note| !together || note.location.is_none()) {
        let title = Level::NOTE.secondary_title(printable_lines(&note.message));
        groups.push(title.elements(note.location.iter().map(|at| excerpt(printer, at, &[]))));
    }
    if let Some(help) = &finding.help {
        groups.push(Group::with_title(Level::HELP.secondary_title(printable_lines(help))));
    }
    if let Some(fix) = &finding.fix {
        let flags = if fix.safety == Safety::Safe { "--fix" } else { "--fix --unsafe-fixes" };
        let title = format!("{} (`check {flags}`)", printable(&fix.title));
        groups.push(Group::with_title(Level::HELP.with_name("fix").secondary_title(title)));
    }
    let renderer = if printer.colour { Renderer::styled() } else { Renderer::plain() };
    // Drawn as one, a title with no snippet would have an empty gutter under it.
    let (title, rest) = groups.split_at(usize::from(finding.location.is_none()));
    let drawn = [title, rest].into_iter().filter(|groups| !groups.is_empty());
    drawn.map(|groups| renderer.render(groups) + "\n").collect::<String>() + "\n"
}

fn is_drawable(location: &Location) -> bool {
    !location.file.text.is_empty() && line_of(location).len() < MAX_SNIPPET_BYTES as usize / 4
}

fn line_of(location: &Location) -> Range<u32> {
    location.file.line_range(location.start().line).unwrap_or_default()
}

/// Only the lines that are needed are handed to the renderer, which would scan a whole file for each finding.
fn excerpt<'a>(printer: &Printer, main: &'a Location, notes: &'a [Related]) -> Element<'a> {
    let path = printable(&printer.path(main.path())).into_owned();
    if !is_drawable(main) {
        let start = main.start();
        return Origin::path(path).line(start.line as usize).char_column(start.column as usize).into();
    }
    let notes = notes.iter().filter_map(|note| Some((note.location.as_ref()?, &note.message)));
    let places = || notes.clone().map(|(location, _)| location).chain([main]);
    let (first, last) = (places().min().unwrap_or(main), places().max().unwrap_or(main));
    let shown = Location::new(&main.file, line_of(first).start..line_of(last).end);
    // A range of several lines, such as a whole kernel, is underlined on its first.
    let span = |location: &Location| {
        let line = line_of(location);
        let offset =
            |offset: u32| shown.text().floor_char_boundary((offset.min(line.end) - shown.range.start) as usize);
        offset(location.range.start)..offset(location.range.end)
    };
    let labels = notes.clone().map(|(at, message)| AnnotationKind::Context.span(span(at)).label(printable(message)));
    let annotations: Vec<Annotation<'a>> =
        [AnnotationKind::Primary.span(span(main))].into_iter().chain(labels).collect();
    let snippet = Snippet::source(drawable_text(shown.text())).line_start(first.start().line as usize);
    snippet.path(path).annotations(annotations).into()
}

/// Mends what the renderer does not know, lone carriage returns and C1 controls, without moving any byte.
fn drawable_text(text: &str) -> String {
    let mend = |(offset, character): (usize, char)| match character {
        '\r' if !text[offset..].starts_with("\r\n") => '\n',
        '\u{80}'..='\u{9f}' => '¿',
        other => other,
    };
    text.char_indices().map(mend).chain(['\n']).collect()
}
