//! Errors, warnings and notes of GCC, Clang and MSVC.

use std::mem;

use super::lines::is_number;
use super::reader::{Hit, Kind, Reader, Section, Signature, quote};
use super::{Diagnostic, Place, Seen};
use crate::toolchain::paths;

const MAX_NOTES: usize = 32;
const MAX_TEXT_BYTES: usize = 8 << 10;

#[derive(Default)]
pub struct State {
    /// The diagnostic that notes are still added to.
    open: Option<Diagnostic>,
    /// What came before the next one, with the innermost first.
    required_from: Vec<(Place, String)>,
    included_from: Vec<Place>,
    last_includes: Vec<Place>,
}

pub const SIGNATURES: &[Signature] = &[
    (": fatal error", |reader, hit| start(reader, hit, true)),
    (": catastrophic error", |reader, hit| start(reader, hit, true)),
    (": error", |reader, hit| start(reader, hit, true)),
    (": warning", |reader, hit| start(reader, hit, false)),
    (": note: ", note),
    (": message : ", note),
    (":   required ", |reader, hit| precede(reader, hit, "required ")),
    (":   recursively required ", |reader, hit| precede(reader, hit, "required ")),
    (":   in ", |reader, hit| precede(reader, hit, "in ")),
    ("inlined from ", |reader, hit| {
        let place = place(hit.after.rsplit_once(" at ")?.1.trim_end_matches([',', ':']))?;
        keep_note(&mut reader.diagnostics.required_from, place, || "inlined from here".into());
        Some(())
    }),
];

/// A line of source under a diagnostic, which may hold any text.
pub fn is_excerpt(line: &str) -> bool {
    line.trim_start_matches(|character: char| character.is_ascii_digit()).trim_ascii_start().starts_with('|')
}

pub fn read_include(reader: &mut Reader, line: &str) -> Option<()> {
    let clang_or_first = line.strip_prefix("In file included from ");
    let site = clang_or_first.or_else(|| line.strip_prefix("from "))?;
    let site = site.strip_suffix([':', ','])?;
    let included_from = &mut reader.diagnostics.included_from;
    if !paths::is_toolchain_header(site) && included_from.len() < MAX_NOTES {
        // Clang starts at the main file, and GCC ends there.
        let index = if clang_or_first.is_some() { 0 } else { included_from.len() };
        included_from.insert(index, place(site)?);
    }
    Some(())
}

fn start(reader: &mut Reader, hit: Hit, is_error: bool) -> Option<()> {
    // `: text`, or with a code as in ` C2065: text` and ` #20: text`.
    let (code, text) = hit.after.split_once(": ")?;
    let place = place(hit.before).filter(|_| code.trim().len() < 9 && reader.section != Section::UnitTest)?;
    finish(reader);
    let text = &text[..text.floor_char_boundary(MAX_TEXT_BYTES)];
    let text = if code.trim().is_empty() { text.into() } else { format!("{text} [{}]", code.trim()) };
    let state = &mut reader.diagnostics;
    let (notes, mut included_from) = (mem::take(&mut state.required_from), mem::take(&mut state.included_from));
    // A compiler prints the chain of includes only when it changes.
    if is_error && included_from.is_empty() && paths::is_toolchain_header(&place.file) {
        included_from.clone_from(&state.last_includes);
    } else if !included_from.is_empty() {
        state.last_includes.clone_from(&included_from);
    }
    state.open = Some(Diagnostic { is_error, place, text, notes, included_from });
    reader.log.is_build = true;
    Some(())
}

fn note(reader: &mut Reader, hit: Hit) -> Option<()> {
    let state = &mut reader.diagnostics;
    state.included_from.clear();
    if let (Some(open), Some(place)) = (&mut state.open, place(hit.before)) {
        // Its kind is at the end of the note, after any template arguments.
        keep_note(&mut open.notes, place, || match hit.after.strip_suffix(" requested here") {
            Some(_) if hit.after.len() > 300 => "in the instantiation requested here".into(),
            _ => quote(hit.after),
        });
    }
    Some(())
}

fn precede(reader: &mut Reader, hit: Hit, verb: &str) -> Option<()> {
    keep_note(&mut reader.diagnostics.required_from, place(hit.before)?, || quote(&format!("{verb}{}", hit.after)));
    Some(())
}

/// A long chain through the toolchain must leave room for the project's own line at its end.
fn keep_note(notes: &mut Vec<(Place, String)>, place: Place, text: impl FnOnce() -> String) {
    if notes.len() < MAX_NOTES / 4 || notes.len() < MAX_NOTES && !paths::is_toolchain_header(&place.file) {
        notes.push((place, text()));
    }
}

pub fn finish(reader: &mut Reader) {
    let Some(diagnostic) = reader.diagnostics.open.take() else { return };
    let files = || diagnostic.notes.iter().map(|(place, _)| place).chain([&diagnostic.place]).map(|place| &place.file);
    let kind = match diagnostic.is_error {
        true => Kind::Error,
        false if files().all(|file| paths::is_toolchain_header(file)) => Kind::ToolchainWarning,
        false => Kind::Warning,
    };
    let bytes = diagnostic.text.len() + diagnostic.notes.iter().map(|(_, text)| text.len() + 200).sum::<usize>();
    let job = reader.log.jobs.len();
    // A warning in a header comes once for every file, but each error shows that its job failed.
    let identity = (diagnostic.is_error.then_some(job), &diagnostic);
    if reader.admit(kind, &identity, bytes + 200 * diagnostic.included_from.len()) {
        reader.log.diagnostics.push(Seen { what: diagnostic, line: String::new(), job });
    }
}

/// Reads `file:7:48`, `file:7`, `file(7,48)` and `file(7)`.
fn place(text: &str) -> Option<Place> {
    let text = text.trim_end();
    let (file, line, column) = match text.strip_suffix(')').and_then(|text| text.rsplit_once('(')) {
        Some((file, numbers)) => {
            let mut numbers = numbers.split(',');
            (file, numbers.next()?, numbers.next().unwrap_or("0"))
        }
        None => {
            let (rest, last) = text.rsplit_once(':')?;
            match rest.rsplit_once(':') {
                Some((file, line)) if is_number(line) => (file, line, last),
                _ => (rest, last, "0"),
            }
        }
    };
    let (line, column) = (line.parse().ok()?, column.parse().ok()?);
    // Make, linker scripts and other languages print the same shape.
    let is_cpp = paths::is_translation_unit(file)
        || crate::analysis::is_source_file(file.as_ref())
        || matches!(paths::extension(file), "tcc" | "cuh" | "def" | "cl" | "txx" | "H")
        || paths::is_toolchain_header(file);
    (is_cpp && file.len() < 4096).then(|| Place { file: file.into(), line, column })
}
