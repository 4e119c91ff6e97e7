use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new(
        "read-only-accessor-write",
        Group::Device,
        Severity::Error,
        include_str!("read_only_accessor_write.md"),
    ),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    for DeviceFact { site, what } in &facts.device {
        let Device::WriteToReadOnly(block) = what else { continue };
        let finding = report
            .finding(site, format!("`{}` is a read-only accessor, but the kernel writes through it", site.subject()))
            .note(block.site.location(), "made here")
            .help("give the accessor the mode `read_write`")
            .fix(respell_accessor(
                block,
                "make the accessor `read_write`",
                &[("read_only", "read_write"), ("read", "read_write")],
            ));
        report.add(finding, site);
    }
}
