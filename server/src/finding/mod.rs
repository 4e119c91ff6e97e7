//! What is reported to a user, and the description of a rule. Knows no rule.

mod fix;
mod rule;
mod wording;

pub use fix::{Edit, Fix, Safety};
pub use rule::{Group, RuleInfo};
pub use wording::{count, distinct, listed};

use crate::source::Location;

/// Ordered from the most to the least severe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    Error,
    Warning,
    Hint,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Hint => "hint",
        }
    }
}

/// Findings sort by place, then rule, then severity.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Finding {
    /// `None` for a cause in the environment.
    pub location: Option<Location>,
    pub rule: std::borrow::Cow<'static, str>,
    pub severity: Severity,
    /// One lower-case line that stands alone.
    pub message: String,
    /// The cure.
    pub help: Option<String>,
    /// The evidence, in the order that tells the story.
    pub related: Vec<Related>,
    pub fix: Option<Fix>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Related {
    pub location: Option<Location>,
    pub message: String,
}

impl Finding {
    pub fn new(rule: &RuleInfo, location: impl Into<Option<Location>>, message: impl Into<String>) -> Self {
        Self {
            location: location.into(),
            rule: rule.name.into(),
            severity: rule.severity,
            message: message.into(),
            help: None,
            related: Vec::new(),
            fix: None,
        }
    }

    pub fn severity(mut self, severity: Severity) -> Self {
        self.severity = severity;
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn note(mut self, location: impl Into<Option<Location>>, message: impl Into<String>) -> Self {
        self.related.push(Related { location: location.into(), message: message.into() });
        self
    }

    pub fn fix(mut self, fix: impl Into<Option<Fix>>) -> Self {
        self.fix = fix.into();
        self
    }
}

/// Sorts findings, and keeps the most severe where several routes led one rule to one place.
pub fn merge(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort();
    findings.dedup_by(|later, first| {
        later.rule == first.rule
            && later.location == first.location
            && (later.location.as_ref().is_some_and(|place| place.range.end > place.range.start)
                || later.message == first.message)
    });
    findings
}
