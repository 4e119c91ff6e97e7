use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new(
        "buffer-host-data-access",
        Group::Memory,
        Severity::Warning,
        include_str!("buffer_host_data_access.md"),
    ),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    let mut seen = FxHashSet::default();
    for access in &facts.host_accesses {
        let Some(Owner { buffer, changed_by, is_in_step }) =
            access.owner.filter(|owner| access.kind.writes() || owner.changed_by.is_some())
        else {
            continue;
        };
        let is_harmless = is_in_step || !buffer.has_accessors.get() && !buffer.is_untracked.get();
        if !seen.insert((buffer.site.key(), is_harmless)) {
            continue;
        }
        let site = &access.site;
        let mut finding = report
            .finding(
                site,
                format!(
                    "the host {} `{}` while the buffer `{}` owns that memory",
                    verb(access.kind),
                    site.subject(),
                    buffer.name.get()
                ),
            )
            .severity(hint_if(is_harmless))
            .note(buffer.site.location(), "the buffer takes it over here")
            .help("use a `host_accessor`, or end the buffer's scope first; `queue::wait` does not copy the data back");
        if let Some(command) = changed_by {
            finding = finding.note(command.location(), "this command may change the buffer");
        }
        report.add(finding, site);
    }
    for (death, buffer) in facts.deaths.iter().filter_map(|death| Some((death, death.buffer?))) {
        let finding = report
            .finding(
                &buffer.site,
                format!(
                    "this buffer outlives `{}`, the memory that it is built on",
                    death.block.called(&death.block.site)
                ),
            )
            .severity(hint_if(buffer.was_done_with_data.get() && !buffer.is_untracked.get()))
            .note(death.site.location(), "the memory is released here")
            .help("destroy the buffer first, or build it from iterators, which copies the data");
        report.add(finding, &buffer.site);
    }
}
