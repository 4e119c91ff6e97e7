use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new("missing-wait", Group::Memory, Severity::Warning, include_str!("missing_wait.md")),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    for access in &facts.host_accesses {
        let Some(pending) = &access.pending else { continue };
        // A plain read seeds a compare-and-swap loop.
        if !access.kind.writes()
            && access.block.has_host_atomics.get()
            && pending.usage.kind.is_some_and(AccessKind::is_atomic)
        {
            continue;
        }
        // The fault lies with the function that submitted the command, and not with a helper that it calls.
        let handed_over = access.site.calls().find(|call| {
            call.kind == CallKind::Function
                && !call.callee.is_empty()
                && call.site.call.map(Same) == pending.command.call.call.map(Same)
        });
        let (site, name) = (&access.site, access.site.subject());
        let did = if access.kind.writes() { "written" } else { "read" };
        let finding = report.finding(site, format!("`{name}` is {did} on the host while {}", still_running(pending)));
        match handed_over {
            Some(call) => {
                let finding = Finding { location: Some(call.site.location()), ..finding }
                    .note(site.location(), format!("`{name}` is {did} here"));
                report.add(with_wait(finding, pending, Some(&access.statement)), &call.site);
            }
            None => report.add(with_wait(finding, pending, Some(&access.statement)), site),
        }
    }
    for death in &facts.deaths {
        let Some(pending) =
            death.pending.as_ref().filter(|it| it.usage.kind.is_some() && it.command.kind.get() == CommandKind::Copy)
        else {
            continue;
        };
        let name = death.block.called(&pending.usage.site);
        let finding = match death.is_scope_end {
            true => report
                .finding(&pending.command.site, format!("`{name}` is destroyed while {}", still_running(pending)))
                .note(death.site.location(), "its life ends here"),
            false => report.finding(&death.site, format!("`{name}` is released while {}", still_running(pending))),
        };
        report.add(with_wait(finding, pending, None), &death.site);
    }
}

fn with_wait(mut finding: Finding, pending: &Pending, statement: Option<&Site>) -> Finding {
    let command = pending.command;
    if finding.location != Some(command.site.location()) {
        finding = finding.note(command.site.location(), "this call returns before the work is done");
    }
    let wait = wait_on_event(command).or_else(|| wait_on_queue(command, statement?));
    finding.help("wait for the command first, with `.wait()` on its event or on the queue").fix(wait)
}
