use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new(
        "non-device-copyable-capture",
        Group::Device,
        Severity::Error,
        include_str!("non_device_copyable_capture.md"),
    ),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    for launch in &facts.launches {
        for capture in &launch.captures {
            let Some((part, reason)) = capture.not_copyable else { continue };
            let name = if capture.name == "this" { "*this" } else { capture.name.as_str() };
            let cause = if part == capture.ty {
                format!("`{part}` {reason}")
            } else {
                format!("it holds a `{part}`, which {reason}")
            };
            let help = match Class::of(part) {
                Class::Buffer => "use an accessor to the buffer in the kernel",
                _ => "give the kernel only the plain values and USM pointers that it needs",
            };
            let finding = report
                .finding(&capture.site, format!("`{name}` cannot be copied to the device: {cause}"))
                .severity(error_if(!facts.is_adaptive_cpp()))
                .note(launch.site.location(), "launched here")
                .help(help);
            report.add(finding, &launch.site);
        }
    }
}
