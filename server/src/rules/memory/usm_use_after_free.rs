use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new("usm-use-after-free", Group::Memory, Severity::Error, include_str!("usm_use_after_free.md")),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    for StaleUse { site, block, freed, is_release, likelihood } in &facts.stale_uses {
        let what = if *is_release { "freed again" } else { "used" };
        let when =
            if *likelihood == Likelihood::Always { "after it was freed" } else { "after it may have been freed" };
        let mut finding = report
            .finding(site, format!("`{}` is {what} {when}", block.called(site)))
            .severity(error_if(*likelihood == Likelihood::Always));
        if block.origin != Origin::Unknown {
            finding = finding.note(block.site.location(), "allocated here");
        }
        let note = if freed.key() == site.key() { "freed here, on an earlier pass" } else { "freed here" };
        report.add(finding.note(freed.location(), note).help("free it once, after its last use"), site);
    }
}
