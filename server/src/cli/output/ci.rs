//! The formats of GitHub Actions and GitLab CI.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use serde_json::json;

use super::{Printer, json, printable, printable_lines};
use crate::finding::{Finding, Severity};
use crate::workspace;

/// One workflow command a finding. Its text repeats the place, which the job's log would not show.
pub fn github(printer: &Printer, findings: &[Finding]) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let property = |text: &str| data(&printable(text)).replace(':', "%3A").replace(',', "%2C");
    let mut commands = String::new();
    for finding in findings {
        let level = if finding.severity == Severity::Hint { "notice" } else { finding.severity.name() };
        let _ = write!(commands, "::{level} title={}", property(&format!("sycl-analyzer ({})", finding.rule)));
        let mut text = String::new();
        if let Some(location) = &finding.location {
            let (file, start, end) = (property(&printer.path(location.path())), location.start(), location.end());
            let _ = write!(commands, ",file={file},line={},endLine={}", start.line, end.line);
            // GitHub takes columns only within one line.
            if start.line == end.line {
                let _ = write!(commands, ",col={},endColumn={}", start.column, end.column);
            }
            text = format!("{}: ", printer.place(location));
        }
        text += &printable(&finding.message);
        for note in &finding.related {
            let place = note.location.as_ref().map(|location| format!("{}: ", printer.place(location)));
            let _ = write!(text, "\nnote: {}{}", place.unwrap_or_default(), printable_lines(&note.message));
        }
        text.extend(finding.help.as_ref().map(|help| format!("\nhelp: {}", printable_lines(help))));
        let _ = writeln!(commands, "::{}", data(&text));
    }
    commands
}

/// GitLab drops an entry with no place, so a cause in the environment is put on the project's folder.
pub fn gitlab(printer: &Printer, findings: &[Finding]) -> String {
    let entries = findings.iter().zip(fingerprints(printer, findings)).map(|(finding, fingerprint)| {
        let location = finding.location.as_ref();
        json!({
            "check_name": finding.rule,
            "description": finding.message,
            "fingerprint": fingerprint,
            "severity": match finding.severity {
                Severity::Error => "critical",
                Severity::Warning => "major",
                Severity::Hint => "info",
            },
            "location": {
                "path": location.map_or_else(|| ".".into(), |location| printer.path(location.path())),
                "lines": {
                    "begin": location.map_or(1, |location| location.start().line),
                    "end": location.map_or(1, |location| location.end().line),
                },
            },
        })
    });
    json::pretty(&entries.collect::<Vec<_>>())
}

/// A different name for each finding, which stays the same when its line moves.
pub fn fingerprints(printer: &Printer, findings: &[Finding]) -> Vec<String> {
    let mut seen: FxHashMap<u64, usize> = FxHashMap::default();
    let name = |finding: &Finding| {
        let file = finding.location.as_ref().map(|location| printer.path(location.path()));
        let hash = workspace::fingerprint(finding, &file.unwrap_or_default());
        format!("{hash:016x}:{}", seen.entry(hash).and_modify(|number| *number += 1).or_insert(1))
    };
    findings.iter().map(name).collect()
}
