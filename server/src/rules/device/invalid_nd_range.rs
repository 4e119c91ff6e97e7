use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new("invalid-nd-range", Group::Device, Severity::Warning, include_str!("invalid_nd_range.md")),
    check,
};

fn check<'a>(facts: &Facts<'a>, report: &mut Report) {
    for (site, [global, local]) in &facts.nd_ranges {
        let problem = |(global, local): (&Int<'a>, &Int<'a>)| {
            let local = local.value().filter(|local| *local > 0)?;
            match global.value() {
                Some(global) => (global > 0 && global % local != 0)
                    .then(|| format!("the global size {global} is not a multiple of the work-group size {local}")),
                None => is_unrounded_input(facts, *global, local).then(|| {
                    format!("the global size comes from input, and is not rounded to a multiple of the work-group size {local}")
                }),
            }
        };
        if let Some(message) = global.iter().zip(*local).find_map(problem) {
            let help = "the first range counts work-items: round it up, and guard the kernel with a bounds check";
            report.add(report.finding(site, message).help(help), site);
        }
    }
}

/// A small multiple of a parsed number, whose remainder the program never looks at.
fn is_unrounded_input<'a>(facts: &Facts<'a>, global: Int<'a>, local: i64) -> bool {
    let [term] = global.terms else { return false };
    let input = term.lone().filter(|atom| atom.kind == AtomKind::Input);
    term.coefficient % local != 0 && input.is_some_and(|input| !facts.numbers.takes_remainder_of(input))
}
