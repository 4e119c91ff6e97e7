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
    let failing = facts.profiling_queries.iter().filter(|(_, command)| command.queue.profiles == Some(false));
    for (site, command) in failing.filter(|(site, _)| !is_meant_to_throw(site)) {
        let finding = report
            .finding(site, "`get_profiling_info` throws here, because the queue was made without `enable_profiling`")
            .note(command.queue.construction.map(|site| site.location()), "the queue is made here")
            .help("make the queue with `sycl::property::queue::enable_profiling`")
            .fix(add_queue_property(command.queue, "enable_profiling"));
        report.add(finding, site);
    }
}

/// Whether the statement is a test's assertion of an exception, such as `EXPECT_THROW(…)`.
fn is_meant_to_throw(site: &Site) -> bool {
    let before = site.code.tokens()[..site.loc.first as usize].iter().rev();
    let statement = before.take_while(|token| !matches!(token.as_str(), ";" | "{" | "}"));
    statement.filter(|token| token.looks_like_macro()).any(|token| {
        let has = |words: &[&str]| token.as_str().split('_').any(|word| words.contains(&word));
        has(&["THROW", "THROWS", "EXCEPTION"]) && !has(&["NO"])
    })
}
