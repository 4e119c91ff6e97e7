//! The source rules: one file and one page each. They read facts and do no I/O.

mod device;
mod edits;
mod memory;
mod prelude;
mod report;

use crate::finding::{Finding, Group, RuleInfo, Severity};
use crate::sycl::facts::Facts;
use report::Report;

struct Rule {
    info: RuleInfo,
    check: fn(&Facts, &mut Report),
}

pub const ANALYSIS_INCOMPLETE: RuleInfo =
    RuleInfo::new("analysis-incomplete", Group::Tool, Severity::Warning, include_str!("analysis_incomplete.md"));

fn rules() -> impl Iterator<Item = &'static Rule> {
    device::RULES.iter().chain(memory::RULES)
}

pub fn all() -> impl Iterator<Item = &'static RuleInfo> {
    rules().map(|rule| &rule.info).chain([&ANALYSIS_INCOMPLETE])
}

pub fn check(facts: &Facts, is_wanted: impl Fn(&RuleInfo) -> bool) -> Vec<Finding> {
    let mut findings = Vec::new();
    for rule in rules().filter(|rule| is_wanted(&rule.info)) {
        (rule.check)(facts, &mut Report { rule: &rule.info, findings: &mut findings });
    }
    findings
}
