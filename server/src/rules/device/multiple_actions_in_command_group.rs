use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new(
        "multiple-actions-in-command-group",
        Group::Device,
        Severity::Error,
        include_str!("multiple_actions_in_command_group.md"),
    ),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    for (site, first) in &facts.second_actions {
        let is_repeated = site.key() == first.key() && site.call.map(Same) == first.call.map(Same);
        let finding = match is_repeated {
            true => report
                .finding(site, format!("`{}` runs in a loop, but a command group holds one command", site.text()))
                .severity(Severity::Warning),
            false => report
                .finding(site, format!("`{}` is a second command in one command group", site.text()))
                .note(first.location(), "the first command"),
        };
        report.add(finding.help("submit each command in a command group of its own"), site);
    }
}
