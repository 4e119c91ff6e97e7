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
