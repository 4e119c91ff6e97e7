use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new(
        "usm-context-mismatch",
        Group::Memory,
        Severity::Error,
        include_str!("usm_context_mismatch.md"),
    ),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    for (site, block, queue) in &facts.foreign_uses {
        let finding = report
            .finding(site, format!("`{}` belongs to another context than the queue that uses it", block.called(site)))
            .note(block.site.location(), "allocated here")
            .note(queue.location(), "this has a different context")
            .help("build both queues on one `sycl::context`");
        report.add(finding, site);
    }
}
