use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new("kernel-recursion", Group::Device, Severity::Error, include_str!("kernel_recursion.md")),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    let mut seen = FxHashSet::default();
    for DeviceFact { site, what } in &facts.device {
        let Device::Recursion(name) = what else { continue };
        let mut cycle: Vec<_> =
            site.calls().map(|call| call.callee).take_while(|callee| callee != name).chain([*name]).collect();
        cycle.sort();
        if seen.insert((cycle, std::ptr::from_ref(site.code.file))) {
            let finding = report.finding(site, format!("`{name}` is recursive, and device code cannot recurse"));
            report.add(finding.help("turn the recursion into a loop, with a fixed-size stack if it needs one"), site);
        }
    }
}
