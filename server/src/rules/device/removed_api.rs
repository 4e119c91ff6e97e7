use crate::rules::prelude::*;

pub(super) const RULE: Rule =
    Rule { info: RuleInfo::new("removed-api", Group::Device, Severity::Error, include_str!("removed_api.md")), check };

fn check(facts: &Facts, report: &mut Report) {
    if !facts.is_adaptive_cpp() {
        super::old_spellings::check(facts, report, Status::Removed, "was removed in SYCL 2020");
    }
}
