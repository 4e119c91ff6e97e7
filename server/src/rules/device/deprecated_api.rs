use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new("deprecated-api", Group::Device, Severity::Hint, include_str!("deprecated_api.md")),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    super::old_spellings::check(facts, report, Status::Deprecated, "is deprecated in SYCL 2020");
}
