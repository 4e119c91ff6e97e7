use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new(
        "undefined-device-function",
        Group::Device,
        Severity::Error,
        include_str!("undefined_device_function.md"),
    ),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    for DeviceFact { site, what } in facts.device.iter().filter(|_| !facts.is_adaptive_cpp()) {
        let Device::Undefined(declared) = what else { continue };
        let name = declared.qualified_name();
        let declaration = declared_at(declared, declared.decl.loc);

        let finding = report
            .finding(
                site,
                format!("device code calls `{name}`, which has no body in this file and is not `SYCL_EXTERNAL`"),
            )
            .note(declaration.at(declared.decl.name_loc).location(), "declared here")
            .help(
                "move the body into the header, or declare the function `SYCL_EXTERNAL` where its definition sees that",
            )
            .fix(mark_external(&declaration, format!("declare `{name}` `SYCL_EXTERNAL`")));
        report.add(finding, site);
    }
}
