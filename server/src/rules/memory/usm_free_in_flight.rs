use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new("usm-free-in-flight", Group::Memory, Severity::Warning, include_str!("usm_free_in_flight.md")),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    for release in facts.releases.iter().filter(|release| !release.pointer.block.0.origin.is_plain_host_memory()) {
        let Some(pending) = &release.pending else { continue };
        let queue = release.queue_argument.filter(|it| it.tokens().iter().all(|token| !token.opens()));
        let wait = queue.and_then(|queue| {
            fix(
                "wait for the queue first",
                Safety::Safe,
                [insert_statement(&release.statement, &format!("{}.wait();", parenthesised(&queue)))],
            )
        });
        let finding = report
            .finding(
                &release.site,
                format!("`{}` is freed while {}", release.argument.subject(), still_running(pending)),
            )
            .note(pending.command.site.location(), "submitted here")
            .help("`sycl::free` does not wait, even on an in-order queue: wait for the command first")
            .fix(wait.or_else(|| wait_on_event(pending.command)));
        report.add(finding, &release.site);
    }
}

fn parenthesised(queue: &Site) -> String {
    if queue.tokens()[0].is_word() { queue.text() } else { format!("({})", queue.text()) }
}
