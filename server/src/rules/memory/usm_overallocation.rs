use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new("usm-overallocation", Group::Memory, Severity::Hint, include_str!("usm_overallocation.md")),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    for block in &facts.allocations {
        let Some((argument, count, true)) = block.size_argument else { continue };
        let element = block.element.get();
        let unit = count.unit().map(|unit| unit.kind);
        if matches!(unit, Some(AtomKind::SizeOf(ty, bytes)) if ty == element && ty != Ty::Unknown && bytes != Some(1)) {
            let finding = report
                .finding(
                    &block.site,
                    format!("this allocation counts `{element}` elements, but `{}` is in bytes", argument.text()),
                )
                .help("pass the number of elements, if nothing relies on the extra room")
                .fix(drop_sizeof(&argument));
            report.add(finding, &block.site);
        }
    }
}
