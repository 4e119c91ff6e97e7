use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new(
        "unresolved-sycl-external",
        Group::Device,
        Severity::Error,
        include_str!("unresolved_sycl_external.md"),
    ),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    for DeviceFact { site, what } in &facts.device {
        let Device::Unlinked { declared, host_only, may_be_elsewhere } = what else { continue };
        let name = declared.qualified_name();
        let problem =
            if host_only.is_some() { "is defined only for the host" } else { "is not defined in this project" };
        let mut finding = report
            .finding(site, format!("device code calls `{name}`, which is declared `SYCL_EXTERNAL` but {problem}"))
            .severity(error_if(!may_be_elsewhere))
            .note(declared_at(declared, declared.decl.name_loc).location(), "declared here")
            .help("define it with `SYCL_EXTERNAL`, in a file that is compiled with `-fsycl` and linked in");
        if let Some(definition) = host_only {
            finding = finding
                .note(
                    declared_at(definition, definition.decl.name_loc).location(),
                    "this definition sees no `SYCL_EXTERNAL`",
                )
                .fix(mark_external(
                    &declared_at(definition, definition.decl.loc),
                    "mark the definition `SYCL_EXTERNAL`",
                ));
        }
        report.add(finding, site);
    }
}
