//! Collects one rule's findings, and words what several rules say.

use super::prelude::*;

/// Calls that are shown for one finding.
const MAX_TRACE: usize = 12;

pub(super) struct Report<'r> {
    pub rule: &'static RuleInfo,
    pub findings: &'r mut Vec<Finding>,
}

impl Report<'_> {
    pub fn finding(&self, site: &Site, message: impl Into<String>) -> Finding {
        Finding::new(self.rule, site.location(), message)
    }

    /// Adds a finding with the calls that lead to `route`: back to the launch in device code, else to the entry point.
    pub fn add(&mut self, mut finding: Finding, route: &Site) {
        for call in route.calls().take(MAX_TRACE) {
            let message = match call.kind {
                CallKind::Entry => break,
                CallKind::Launch => "the kernel is launched here".into(),
                CallKind::DeviceEntry => format!("`{}` is compiled for the device", call.callee),
                // A command group is written where it runs.
                _ if call.callee.is_empty() && call.site.tokens()[0].is("submit") => continue,
                _ if call.callee.is_empty() => "the lambda is called here".into(),
                _ => format!("`{}` is called here", call.callee),
            };
            finding = finding.note(call.site.location(), message);
            if call.kind == CallKind::DeviceEntry || call.kind == CallKind::Launch && self.rule.group == Group::Device {
                break;
            }
        }
        self.findings.push(finding);
    }
}

pub(super) fn error_if(is_certain: bool) -> Severity {
    if is_certain { Severity::Error } else { Severity::Warning }
}

pub(super) fn hint_if(is_harmless: bool) -> Severity {
    if is_harmless { Severity::Hint } else { Severity::Warning }
}

pub(super) fn declared_at<'a>(declared: &Declared<'a>, loc: Loc) -> Site<'a> {
    Site { code: declared.scope.code, loc, call: None }
}

pub(super) fn verb(kind: AccessKind) -> &'static str {
    if kind.writes() { "writes" } else { "reads" }
}

/// "a kernel may still be writing it".
pub(super) fn still_running(pending: &Pending) -> String {
    let doing = pending.usage.kind.map_or("using", |kind| if kind.writes() { "writing" } else { "reading" });
    format!("{} may still be {doing} it", pending.command.describe())
}
