use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new(
        "kernel-variadic-call",
        Group::Device,
        Severity::Error,
        include_str!("kernel_variadic_call.md"),
    ),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    for DeviceFact { site, what } in &facts.device {
        let Device::VariadicCall(declared) = what else { continue };
        let finding = report
            .finding(site, format!("`{}` takes a C `...`, and device code cannot call it", declared.decl.name))
            .note(declared_at(declared, declared.decl.name_loc).location(), "declared here")
            .help("use a parameter pack instead");
        report.add(finding, site);
    }
}
