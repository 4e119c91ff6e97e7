//! `--format json`. Programs depend on these keys: add, but never rename or remove.

use serde::Serialize;

use super::Printer;
use crate::finding::{Finding, Fix, Safety};
use crate::source::Location;

#[derive(Serialize)]
struct JsonFinding<'a> {
    rule: &'a str,
    severity: &'static str,
    message: &'a str,
    help: Option<&'a str>,
    #[serde(flatten)]
    place: Place,
    related: Vec<JsonRelated<'a>>,
    fix: Option<JsonFix<'a>>,
}

#[derive(Serialize)]
struct JsonRelated<'a> {
    message: &'a str,
    #[serde(flatten)]
    place: Place,
}

#[derive(Serialize)]
struct JsonFix<'a> {
    title: &'a str,
    safe: bool,
    edits: Vec<JsonEdit<'a>>,
}

#[derive(Serialize)]
struct JsonEdit<'a> {
    #[serde(flatten)]
    place: Place,
    replacement: &'a str,
}

#[derive(Serialize)]
struct Place {
    file: Option<String>,
    line: Option<u32>,
    column: Option<u32>,
    end_line: Option<u32>,
    end_column: Option<u32>,
}

pub fn render(printer: &Printer, findings: &[Finding]) -> String {
    let findings = findings.iter().map(|finding| JsonFinding {
        rule: &finding.rule,
        severity: finding.severity.name(),
        message: &finding.message,
        help: finding.help.as_deref(),
        place: place(printer, finding.location.as_ref()),
        related: (finding.related.iter())
            .map(|note| JsonRelated { message: &note.message, place: place(printer, note.location.as_ref()) })
            .collect(),
        fix: finding.fix.as_ref().map(|found| fix(printer, found)),
    });
    pretty(&findings.collect::<Vec<_>>())
}

pub fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("all keys are strings") + "\n"
}

fn fix<'a>(printer: &Printer, fix: &'a Fix) -> JsonFix<'a> {
    let edits = fix.edits.iter();
    let edits =
        edits.map(|edit| JsonEdit { place: place(printer, Some(&edit.location)), replacement: &edit.replacement });
    JsonFix { title: &fix.title, safe: fix.safety == Safety::Safe, edits: edits.collect() }
}

fn place(printer: &Printer, location: Option<&Location>) -> Place {
    let (start, end) = (location.map(Location::start), location.map(Location::end));
    Place {
        file: location.map(|location| printer.path(location.path())),
        line: start.map(|start| start.line),
        column: start.map(|start| start.column),
        end_line: end.map(|end| end.line),
        end_column: end.map(|end| end.column),
    }
}
