use std::path::Path;

use super::cure::Change;
use crate::finding::{RuleInfo, Severity};

/// One thing that is wrong with one launch. Faults with the same cause become one finding.
#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub rule: &'static RuleInfo,
    /// What tells it from other causes under the same rule.
    pub subject: String,
    pub severity: Severity,
    pub message: String,
    pub notes: Vec<String>,
    /// Changes to the variables that may each cure it, the least intrusive first.
    pub changes: Vec<Change>,
    /// The cure that no variable gives.
    pub advice: Option<String>,
}

impl Fault {
    pub fn new(rule: &'static RuleInfo, subject: impl Into<String>, message: impl Into<String>) -> Self {
        Self {
            rule,
            subject: subject.into(),
            severity: Severity::Error,
            message: message.into(),
            notes: Vec::new(),
            changes: Vec::new(),
            advice: None,
        }
    }

    pub fn cause(&self) -> (&'static str, &str) {
        (self.rule.name, &self.subject)
    }

    pub fn severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    pub fn advice(self, advice: impl Into<Option<String>>) -> Self {
        Self { advice: advice.into(), ..self }
    }

    pub fn notes(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes);
        self
    }

    pub fn changes(mut self, changes: impl IntoIterator<Item = Change>) -> Self {
        self.changes.extend(changes);
        self
    }
}

/// `a, b and c`, without repeats.
pub fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    const SHOWN: usize = 8;
    let mut items = distinct(items.into_iter().map(|item| item.to_string()));
    if items.len() > SHOWN {
        let more = items.split_off(SHOWN - 1).len();
        items.push(format!("{more} more"));
    }
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

pub(super) fn distinct<Item: Clone + Eq + std::hash::Hash>(items: impl IntoIterator<Item = Item>) -> Vec<Item> {
    let mut seen = rustc_hash::FxHashSet::default();
    items.into_iter().filter(|item| seen.insert(item.clone())).collect()
}

/// One word of a shell command.
pub(super) fn quoted(word: impl AsRef<Path>) -> String {
    let word = word.as_ref().to_string_lossy().replace('\0', "");
    if word.contains(char::is_control) {
        // A terminal is never sent the character itself, so only an escape survives being copied from it.
        return format!("$'{}'", word.as_bytes().escape_ascii());
    }
    shlex::try_quote(&word).unwrap_or_default().into_owned()
}

pub(super) fn directory_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

pub(super) fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}
