use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new(
        "divergent-group-call",
        Group::Device,
        Severity::Warning,
        include_str!("divergent_group_call.md"),
    ),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    for DeviceFact { site, what } in &facts.device {
        let Device::DivergentCall { is_sub_group, cause } = what else { continue };
        let group = if *is_sub_group { "sub-group" } else { "work-group" };
        let name =
            site.tokens().iter().take_while(|token| !token.opens() && !token.is("<")).last().map_or("", Token::as_str);
        let finding = report
            .finding(site, format!("only some work-items of the {group} reach `{name}`, which all must call"))
            .note(cause.location(), format!("this condition differs within the {group}"))
            .help("let every work-item make the call, and guard only the work around it");
        report.add(finding, site);
    }
}
