use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new("kernel-virtual-call", Group::Device, Severity::Error, include_str!("kernel_virtual_call.md")),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    for DeviceFact { site, what } in facts.device.iter().filter(|_| !facts.allows_virtual_functions) {
        let Device::VirtualCall { declared, is_bound_statically } = what else { continue };
        let name = declared.qualified_name();
        let outcome = if *is_bound_statically {
            "only works while the compiler can bind it statically"
        } else {
            "crashes at run time"
        };
        let finding = report
            .finding(site, format!("device code calls the virtual function `{name}`, which {outcome}"))
            .severity(error_if(!is_bound_statically))
            .note(declared_at(declared, declared.decl.name_loc).location(), "declared here")
            .help("choose the type at compile time with a template, or switch on a tag");
        report.add(finding, site);
    }
}
