use crate::rules::prelude::*;

pub(super) const RULE: Rule =
    Rule { info: RuleInfo::new("usm-leak", Group::Memory, Severity::Warning, include_str!("usm_leak.md")), check };

fn check(facts: &Facts, report: &mut Report) {
    for (block, likelihood) in &facts.leaks {
        let name = block.name.get();
        let subject = if name.is_empty() { "this USM block".into() } else { format!("the USM block `{name}`") };
        let when = if *likelihood == Likelihood::Always { "is never freed" } else { "is not freed on every path" };
        let lasts_the_run = block.is_held_by_main.get() && !block.is_in_loop;
        let finding = report.finding(&block.site, format!("{subject} {when}")).severity(if lasts_the_run {
            Severity::Hint
        } else {
            Severity::Warning
        });
        report.add(finding.help("wait for its last use, then release it with `sycl::free`"), &block.site);
    }
}
