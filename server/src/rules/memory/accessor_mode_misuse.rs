use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new(
        "accessor-mode-misuse",
        Group::Memory,
        Severity::Warning,
        include_str!("accessor_mode_misuse.md"),
    ),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    for launch in facts.live_launches() {
        let mut touched = FxHashSet::default();
        for access in
            launch.accesses.iter().filter(|access| touched.insert(access.pointer.block) && access.kind.reads())
        {
            let (block, site) = (access.pointer.block.0, &access.site);
            let is_write_only = block.accessor.is_some_and(|it| it.mode == Some(AccessMode::Write) && !it.discards);
            let others = launch.command.map_or(&[][..], |command| command.accessors.get());
            let is_also_read = others.iter().any(|other| Same(*other) != Same(block) && other.conflicts_with(block));
            if is_write_only
                && !access.is_unwritten
                && !is_also_read
                && !launch.lost.iter().any(|lost| std::ptr::eq(*lost, block))
            {
                let finding = report
                    .finding(
                        site,
                        format!(
                            "the kernel reads the old contents of `{}`, which is a write-only accessor",
                            block.called(site)
                        ),
                    )
                    .note(block.site.location(), "made here")
                    .help("give the accessor the mode `read_write`, so that the runtime brings the data to the device")
                    .fix(respell_accessor(
                        block,
                        "make the accessor `read_write`",
                        &[("write_only", "read_write"), ("write", "read_write")],
                    ));
                report.add(finding, site);
            }
        }
    }
    let mut seen = FxHashSet::default();
    for access in facts.host_accesses.iter().filter(|access| {
        access.block.accessor.is_some_and(|it| it.is_for_device) && seen.insert(access.block.site.key())
    }) {
        let (block, site) = (access.block, &access.site);
        let (place, help, fix) = match access.in_host_task {
            true => {
                let tags = [
                    ("read_only", "read_only_host_task"),
                    ("write_only", "write_only_host_task"),
                    ("read_write", "read_write_host_task"),
                ];
                (
                    "in a host task",
                    "make it with a `*_host_task` tag",
                    respell_accessor(block, "make the accessor for the host task", &tags),
                )
            }
            false => {
                let fix = respell_accessor(block, "use a `host_accessor`", &[("accessor", "host_accessor")]);
                ("on the host", "use a `host_accessor`", fix.filter(|_| !block.is_in_use.get()))
            }
        };
        let finding =
            report.finding(site, format!("`{}` is an accessor for the device, but it is used {place}", site.subject()));
        report.add(
            finding
                .severity(error_if(!access.in_host_task))
                .note(block.site.location(), "made here")
                .help(help)
                .fix(fix),
            site,
        );
    }
}
