//! SARIF 2.1.0.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};

use super::{Printer, ci, json};
use crate::finding::{Finding, Fix, Severity};
use crate::source::Location;
use crate::workspace::Description;

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const BASE: &str = "%SRCROOT%";

pub fn render(printer: &Printer, findings: &[Finding]) -> String {
    let used: BTreeSet<&str> = findings.iter().map(|finding| finding.rule.as_ref()).collect();
    let built_in = Description::all(&[]);
    let described = |name: &&str| built_in.iter().chain(&printer.custom_rules).find(|rule| rule.name == *name);
    let rules: Vec<Value> = used.iter().filter_map(described).map(rule).collect();
    let results = findings.iter().zip(ci::fingerprints(printer, findings));
    let results: Vec<Value> = results.map(|(finding, fingerprint)| result(printer, finding, &fingerprint)).collect();
    let base = file_uri(&printer.folder.to_string_lossy());
    let mut run = json!({
        "tool": { "driver": { "name": "sycl-analyzer", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
        "originalUriBaseIds": { BASE: { "uri": format!("{}/", base.strip_suffix('/').unwrap_or(&base)) } },
        "columnKind": "unicodeCodePoints",
    });
    run["results"] = Value::Array(results);
    let mut log = json!({ "$schema": SCHEMA, "version": "2.1.0" });
    log["runs"] = Value::Array(vec![run]);
    json::pretty(&log)
}

fn rule(rule: &Description) -> Value {
    let page = rule.page();
    json!({
        "id": rule.name,
        "shortDescription": { "text": rule.summary() },
        "fullDescription": { "text": rule.summary() },
        "help": { "text": page, "markdown": page },
        "defaultConfiguration": { "level": level(rule.severity), "enabled": rule.on_by_default },
        "properties": { "tags": [rule.group] },
    })
}

fn result(printer: &Printer, finding: &Finding, fingerprint: &str) -> Value {
    let unplaced = finding.related.iter().filter(|note| note.location.is_none());
    let mut text = finding.message.clone();
    text.extend(unplaced.map(|note| format!("\nnote: {}", note.message)));
    text.extend(finding.help.as_ref().map(|help| format!("\nhelp: {help}")));
    let place = |location: &Location| json!({ "physicalLocation": { "artifactLocation": artifact(printer, location.path()), "region": region(location) } });
    let step = |location: &Location, text: &str| {
        let mut step = place(location);
        step["message"] = message(text);
        step
    };
    // Code scanning rejects a whole report in which one result has no place.
    let whole_project = || json!({ "physicalLocation": { "artifactLocation": { "uri": ".", "uriBaseId": BASE } } });
    let mut result = json!({
        "ruleId": finding.rule,
        "level": level(finding.severity),
        "message": message(&text),
        "locations": [finding.location.as_ref().map_or_else(whole_project, place)],
        "partialFingerprints": { "syclAnalyzer/v1": fingerprint },
    });
    let mut notes: Vec<Value> =
        finding.related.iter().filter_map(|note| Some(step(note.location.as_ref()?, &note.message))).collect();
    if !notes.is_empty() {
        let last = finding.location.as_ref().map(|location| step(location, &finding.message));
        let steps: Vec<Value> = notes.iter().chain(&last).map(|step| json!({ "location": step })).collect();
        result["codeFlows"] = json!([{ "threadFlows": [{ "locations": steps }] }]);
        notes.iter_mut().enumerate().for_each(|(index, note)| note["id"] = json!(index));
        result["relatedLocations"] = Value::Array(notes);
    }
    if let Some(found) = finding.fix.as_ref().filter(|fix| !fix.edits.is_empty()) {
        result["fixes"] = json!([fix(printer, found)]);
    }
    result
}

fn fix(printer: &Printer, fix: &Fix) -> Value {
    let mut edits: Vec<_> = fix.edits.iter().collect();
    edits.sort_by_key(|edit| &edit.location);
    let changes = edits.chunk_by(|left, right| left.location.path() == right.location.path()).map(|edits| {
        let replacements = edits.iter();
        let replacements: Vec<Value> = replacements
            .map(|edit| json!({ "deletedRegion": region(&edit.location), "insertedContent": { "text": edit.replacement } }))
            .collect();
        json!({ "artifactLocation": artifact(printer, edits[0].location.path()), "replacements": replacements })
    });
    json!({ "description": message(&fix.title), "artifactChanges": changes.collect::<Vec<_>>() })
}

/// Even in plain text, `{0}` would be a placeholder and `[text](target)` a link.
fn message(text: &str) -> Value {
    let text = if text.contains("](") { &text.replace('[', "\\[").replace(']', "\\]") } else { text };
    json!({ "text": text.replace('{', "{{").replace('}', "}}") })
}

fn level(severity: Severity) -> &'static str {
    if severity == Severity::Hint { "note" } else { severity.name() }
}

fn region(location: &Location) -> Value {
    let (start, end) = (location.start(), location.end());
    json!({ "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column })
}

fn artifact(printer: &Printer, path: &Path) -> Value {
    match path.starts_with(&printer.folder) {
        true => json!({ "uri": percent_encode(&printer.path(path)), "uriBaseId": BASE }),
        false => json!({ "uri": file_uri(&path.to_string_lossy()) }),
    }
}

fn file_uri(path: &str) -> String {
    let encoded = percent_encode(&path.replace(std::path::MAIN_SEPARATOR, "/")).replace("%3A", ":");
    format!("file:///{}", encoded.strip_prefix('/').unwrap_or(&encoded))
}

fn percent_encode(path: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte);
    path.bytes()
        .map(|byte| if is_plain(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") })
        .collect()
}
