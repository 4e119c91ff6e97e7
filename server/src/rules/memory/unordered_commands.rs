use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new("unordered-commands", Group::Memory, Severity::Warning, include_str!("unordered_commands.md")),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    for (later, earlier) in &facts.unordered {
        let (command, name) = (later.command, later.usage.extent.start.block.0.called(&later.usage.site));
        let is_one_queue = std::ptr::eq(command.queue, earlier.command.queue);
        let reason = if is_one_queue { "the queue is out of order" } else { "they are on different queues" };
        let note = if earlier.command.site.key() == command.site.key() {
            "the earlier command, on the previous pass"
        } else {
            "the earlier command"
        };
        let in_order = is_one_queue.then(|| add_queue_property(command.queue, "in_order")).flatten();
        let finding = report
            .finding(
                &command.site,
                format!(
                    "this command {} `{name}` while {}, because {reason}",
                    later.usage.kind.map_or("uses", verb),
                    still_running(earlier)
                ),
            )
            .note(earlier.command.site.location(), note)
            .note(command.queue.construction.map(|site| site.location()), "the queue is made here")
            .help("pass the earlier command's event as a dependency, wait for it, or use one in-order queue")
            .fix(in_order.or_else(|| wait_on_event(earlier.command)));
        report.add(finding, &command.site);
    }
}
