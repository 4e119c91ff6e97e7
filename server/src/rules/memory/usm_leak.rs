use crate::rules::prelude::*;

pub(super) const RULE: Rule =
    Rule { info: RuleInfo::new("usm-leak", Group::Memory, Severity::Warning, include_str!("usm_leak.md")), check };

fn check(facts: &Facts, report: &mut Report) {
    let mut made: FxHashMap<usize, u32> = FxHashMap::default();
    facts.allocations.iter().for_each(|block| *made.entry(block.site.key()).or_default() += 1);
    for (block, likelihood) in &facts.leaks {
        let name = block.name.get();
        let subject = if name.is_empty() { "this USM block".into() } else { format!("the USM block `{name}`") };
        let when = if *likelihood == Likelihood::Always { "is never freed" } else { "is not freed on every path" };
        // A loop that fills a table runs once if the table is made once.
        let is_made_once = match block.table.get() {
            Some(table) => table.is_from_main && !table.is_in_loop,
            None => {
                !block.is_in_loop && (block.is_held_by_main.get() || block.is_from_main && made[&block.site.key()] == 1)
            }
        };
        let finding = report.finding(&block.site, format!("{subject} {when}")).severity(hint_if(is_made_once));
        report.add(finding.help("wait for its last use, then release it with `sycl::free`"), &block.site);
    }
}
