use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new(
        "kernel-out-of-bounds",
        Group::Memory,
        Severity::Error,
        include_str!("kernel_out_of_bounds.md"),
    ),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    for launch in facts.live_launches() {
        let mut seen = FxHashSet::default();
        for access in launch
            .accesses
            .iter()
            .filter(|it| matches!(it.pointer.block.0.origin, Origin::Usm(_) | Origin::Accessor | Origin::Local))
        {
            let (block, site) = (access.pointer.block.0, &access.site);
            let Some(overrun) = bounds::overrun(launch, access, facts.numbers) else { continue };
            // One guard mends a rounded-up range for every block.
            let culprit = (!matches!(overrun, Overrun::RoundedUp)).then_some(Same(block));
            if sizes::was_given_count(block, facts) || !seen.insert(culprit) {
                continue;
            }
            let (severity, problem) = match overrun {
                Overrun::BeforeStart => (Severity::Error, "lies before the start of its block for the first work-item"),
                Overrun::PastEnd => (Severity::Error, "lies past the end of its block for the last work-items"),
                Overrun::RoundedUp => {
                    (Severity::Warning, "has no bounds check, but the range is rounded up past the end of its block")
                }
            };
            let finding = report
                .finding(site, format!("`{}` {problem}", site.text()))
                .severity(severity)
                .note(block.site.location(), "allocated here")
                .help("guard the access with a test of the index, or make the block as large as the range")
                .fix(guard(launch, access).filter(|_| !matches!(overrun, Overrun::BeforeStart)));
            report.add(finding, site);
        }
    }
}

/// `if (i >= n) return;`, where the index and the count are plain names and no group call follows.
fn guard(launch: &Launch, access: &Access) -> Option<Fix> {
    let (site, block) = (&access.site, access.pointer.block.0);
    let ([_, _, index, _], (count, _, true)) = (site.tokens(), block.size_argument?) else { return None };
    let is_in_scope =
        count.tokens().len() == 1 && std::ptr::eq(count.code.chunk, site.code.chunk) && launch.captures_by_default();
    (!launch.has_group_calls && is_in_scope && site.call?.kind == CallKind::Launch).then_some(())?;
    fix(
        "return early past the end",
        Safety::Unsafe,
        [insert_statement(&site.at(access.statement), &format!("if ({} >= {}) return;", index.text, count.text()))],
    )
}
