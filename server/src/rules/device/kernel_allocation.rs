use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new("kernel-allocation", Group::Device, Severity::Error, include_str!("kernel_allocation.md")),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    for DeviceFact { site, what } in &facts.device {
        let subject = match what {
            Device::New => "`new`".into(),
            Device::Delete => "`delete`".into(),
            Device::Library { name, restriction: Restriction::Allocation, .. } => format!("`{name}`"),
            Device::Container(name, ty) => format!("`{name}`, a `{}`,", ty.library_name()),
            _ => continue,
        };
        let finding = report.finding(site, format!("{subject} uses the heap, which device code does not have"));
        report.add(finding.help("use a fixed-size array, a `local_accessor`, or USM that the host allocates"), site);
    }
}
