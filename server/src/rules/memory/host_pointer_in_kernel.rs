use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new(
        "host-pointer-in-kernel",
        Group::Memory,
        Severity::Error,
        include_str!("host_pointer_in_kernel.md"),
    ),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    for launch in facts.live_launches().filter(|_| !facts.checks_memory_kinds) {
        let mut seen = FxHashSet::default();
        for access in
            launch.accesses.iter().filter(|it| it.pointer.block.0.is_taken_for_usm() && seen.insert(it.pointer.block))
        {
            let (block, site) = (access.pointer.block.0, access.site.in_kernel());
            let name = if site.key() == access.site.key() { site.subject() } else { block.called(&access.site) };
            let is_cpu = launch.command.is_some_and(|command| command.queue.is_cpu);
            let finding = report
                .finding(
                    &site,
                    format!(
                        "the kernel uses `{name}`, which {} to host {} memory",
                        if access.is_certain { "points" } else { "may point" },
                        block.origin.label()
                    ),
                )
                .severity(error_if(access.is_certain && !is_cpu))
                .note(block.site.location(), "the memory comes from here")
                .help("allocate it with `sycl::malloc_shared`, or copy it to device memory first")
                .fix(to_shared(facts, launch, block).filter(|_| access.is_certain));
            report.add(finding, &access.site);
        }
    }
    facts.distances.iter().for_each(|distance| check_distance(facts, distance, report));
}

fn check_distance<'a>(facts: &Facts<'a>, distance: &Distance<'a>, report: &mut Report) {
    let Some(launch) = facts.launches.get(distance.launch).filter(|launch| launch.command.is_some()) else { return };
    let holds_it = |capture: &&Captured<'a>| capture.value.pointer().is_some_and(|it| it.block == Same(distance.block));
    let Some(capture) = launch.captures.iter().find(holds_it) else { return };
    let message = format!("the kernel mixes `{}`, a host address, with an address on the device", capture.name);
    let finding = report
        .finding(&capture.site, message)
        .severity(Severity::Warning)
        .note(distance.site.location(), "the two are subtracted here")
        .help("compute both addresses from the accessor, or from the USM pointer");
    report.add(finding, &distance.site);
}

/// One local `malloc` or `new[]`, its release and the queue, all in one function.
fn to_shared<'a>(facts: &Facts<'a>, launch: &Launch<'a>, block: &'a Block<'a>) -> Option<Fix> {
    let (command, allocation) = (launch.command?, block.site);
    let in_same_call = |site: &Site| site.call.map(Same) == allocation.call.map(Same);
    let [queue, dot, ..] = command.call.tokens() else { return None };
    let is_built_earlier =
        command.queue.construction.is_none_or(|it| !in_same_call(&it) || it.loc.first < allocation.loc.first);
    let mut releases = facts.releases.iter().filter(|release| release.pointer.block == Same(block));
    let release = releases.next().filter(|release| in_same_call(&release.site) && releases.next().is_none())?;
    (dot.is(".") && in_same_call(&command.call) && is_built_earlier && block.element.get().scalar().is_some())
        .then_some(())?;
    let tokens = allocation.tokens();
    let open = tokens.iter().position(Token::opens)?;
    let size = allocation
        .at(Loc { first: allocation.loc.first + open as u32 + 1, last: allocation.loc.last - 1 })
        .editable()?;
    let function = match tokens[tokens.len() - 1].as_str() {
        "]" => format!("sycl::malloc_shared<{}>", spell(&tokens[1..open])),
        _ => tokens[open.checked_sub(1)?].is("malloc").then(|| "sycl::malloc_shared".into())?,
    };
    let edits = [
        replace(&allocation, format!("{function}({}, {})", size.text(), queue.text)),
        replace(&release.site, format!("sycl::free({}, {})", release.argument.editable()?.text(), queue.text)),
    ];
    fix("allocate it as shared USM", Safety::Unsafe, edits)
}
