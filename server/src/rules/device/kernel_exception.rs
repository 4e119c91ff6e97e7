use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new("kernel-exception", Group::Device, Severity::Error, include_str!("kernel_exception.md")),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    for DeviceFact { site, what } in &facts.device {
        let keyword = match what {
            Device::Throw => "throw",
            Device::Try => "try",
            _ => continue,
        };
        let finding = report.finding(site, format!("`{keyword}` in device code, which has no exceptions"));
        report.add(finding.help("use `assert`, or return an error code that the host checks"), site);
    }
}
