use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new("invalid-nd-range", Group::Device, Severity::Warning, include_str!("invalid_nd_range.md")),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    for (site, [global, local]) in &facts.nd_ranges {
        let mut sizes = global.iter().zip(*local).filter_map(|(global, local)| global.value().zip(local.value()));
        if let Some((global, local)) = sizes.find(|&(global, local)| local > 0 && global > 0 && global % local != 0) {
            let finding = report
                .finding(site, format!("the global size {global} is not a multiple of the work-group size {local}"));
            report.add(
                finding
                    .help("the first range counts work-items: round it up, and guard the kernel with a bounds check"),
                site,
            );
        }
    }
}
