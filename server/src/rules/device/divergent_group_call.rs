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

/// Further calls that are shown for one condition.
const MAX_NOTES: usize = 4;

/// A call that only some work-items make.
struct GroupCall<'f, 'a> {
    site: &'f Site<'a>,
    is_sub_group: bool,
    cause: &'a Assumption<'a>,
}

/// One edit of a condition mends all the calls that hang on it, so they make one finding.
fn check(facts: &Facts, report: &mut Report) {
    let mut by_cause: Vec<Vec<GroupCall>> = Vec::new();
    for DeviceFact { site, what } in &facts.device {
        let &Device::DivergentCall { is_sub_group, cause } = what else { continue };
        let call = GroupCall { site, is_sub_group, cause };
        match by_cause.iter_mut().find(|calls| calls[0].cause.site.key() == cause.site.key()) {
            Some(calls) => calls.push(call),
            None => by_cause.push(vec![call]),
        }
    }
    for calls in &by_cause {
        let GroupCall { site, is_sub_group, cause } = calls[0];
        let group = if is_sub_group { "sub-group" } else { "work-group" };
        let name =
            site.tokens().iter().take_while(|token| !token.opens() && !token.is("<")).last().map_or("", Token::as_str);
        let finding = report
            .finding(site, format!("only some work-items of the {group} reach `{name}`, which all must call"))
            .note(cause.site.location(), format!("this condition differs within the {group}"))
            .help("let every work-item make the call, and guard only the work around it");
        let finding = if is_made_on_both_sides(calls) { finding.severity(Severity::Hint) } else { finding };
        let mut seen = FxHashSet::from_iter([site.key()]);
        let others = calls.iter().filter(|call| seen.insert(call.site.key())).take(MAX_NOTES);
        report.add(others.fold(finding, |finding, call| finding.note(call.site.location(), "this call too")), site);
    }
}

/// Whole sub-groups choose between two instances of the same code, which devices cope with.
fn is_made_on_both_sides(calls: &[GroupCall]) -> bool {
    let side = |holds: bool| -> FxHashSet<usize> {
        calls.iter().filter(|call| call.cause.test.holds == holds).map(|call| call.site.key()).collect()
    };
    calls.iter().all(|call| !call.cause.test.vary.contains(Vary::LANE)) && side(true) == side(false)
}
