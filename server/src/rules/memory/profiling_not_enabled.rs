use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new(
        "profiling-not-enabled",
        Group::Memory,
        Severity::Error,
        include_str!("profiling_not_enabled.md"),
    ),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    for (site, command) in facts.profiling_queries.iter().filter(|(_, command)| command.queue.profiles == Some(false)) {
        let finding = report
            .finding(site, "`get_profiling_info` throws here, because the queue was made without `enable_profiling`")
            .note(command.queue.construction.map(|site| site.location()), "the queue is made here")
            .help("make the queue with `sycl::property::queue::enable_profiling`")
            .fix(add_queue_property(command.queue, "enable_profiling"));
        report.add(finding, site);
    }
}
