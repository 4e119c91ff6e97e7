use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new(
        "host-task-dangling-capture",
        Group::Memory,
        Severity::Error,
        include_str!("host_task_dangling_capture.md"),
    ),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    for death in facts.deaths.iter().filter(|death| death.is_scope_end) {
        let Some((usage, (lambda, name))) = death.pending.and_then(|it| Some((it.usage, it.usage.capture?))) else {
            continue;
        };
        let when = if death.is_in_command_group {
            "dies when the command group returns"
        } else {
            "can die before the task has run"
        };
        let finding = report
            .finding(&usage.site, format!("the host task refers to `{}`, which {when}", death.block.name.get()))
            .severity(error_if(death.is_in_command_group))
            .note(death.site.location(), "its life ends here")
            .help("capture it by value, or wait for the task while the variable lives")
            .fix(by_value(&usage.site, lambda, name).filter(|_| name == death.block.name.get() && is_only_read(death)));
        report.add(finding, &usage.site);
    }
}

fn is_only_read(death: &Death) -> bool {
    let can_copy =
        death.block.variable.is_some_and(|it| it.ty.instance().is_none() && it.ty.library_name() != "std::unique_ptr");
    let writes = |usage: &Use| {
        usage.extent.start.block.0.name.get() == death.block.name.get() && usage.kind.is_some_and(AccessKind::writes)
    };
    can_copy && death.pending.is_some_and(|pending| !pending.command.uses.get().iter().any(writes))
}

fn by_value(site: &Site, lambda: &Lambda, name: Symbol) -> Option<Fix> {
    let edit = match lambda.captures.iter().find(|capture| capture.name == name) {
        Some(capture) => replace(&site.at(capture.loc), name.as_str()),
        None => insert_before(&site.at(Loc::at(lambda.introducer.last)), format!(", {name}")),
    };
    fix(format!("capture `{name}` by value"), Safety::Unsafe, [edit])
}
