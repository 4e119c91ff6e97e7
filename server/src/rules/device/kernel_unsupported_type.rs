use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new(
        "kernel-unsupported-type",
        Group::Device,
        Severity::Error,
        include_str!("kernel_unsupported_type.md"),
    ),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    for DeviceFact { site, what } in &facts.device {
        let (message, help) = match what {
            Device::WideType(name, ty) => {
                (format!("`{name}` is a `{ty}`, which devices do not support"), "use a type of at most 64 bits")
            }
            Device::VariableLength(name) => (
                format!("`{name}` is an array sized at run time, which device code does not support"),
                "give it a constant bound, or use a `local_accessor`",
            ),
            _ => continue,
        };
        report.add(report.finding(site, message).help(help), site);
    }
}
