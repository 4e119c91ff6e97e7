use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new(
        "kernel-reference-capture",
        Group::Device,
        Severity::Error,
        include_str!("kernel_reference_capture.md"),
    ),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    for launch in &facts.launches {
        for capture in launch.captures.iter().filter(|it| it.mode == CaptureMode::Reference && !it.is_member) {
            let Some(lambda) = capture.lambda else { continue };
            let taken = launch
                .captures
                .iter()
                .filter(|it| it.mode == CaptureMode::Reference && it.lambda.map(Same) == Some(Same(lambda)));
            let is_assigned = taken.clone().any(|it| lambda.assigned.contains(&it.name));
            let can_copy = !is_assigned
                && taken.clone().all(|it| it.ty.instance().is_none() && !Class::of(it.ty).owns_heap_memory());
            let finding = report
                .finding(
                    &capture.site,
                    format!("the kernel captures `{}` by reference, which points into the host's stack", capture.name),
                )
                .note(launch.site.location(), "launched here")
                .help(if is_assigned {
                    "keep the variable in USM or a buffer, and capture that by value"
                } else {
                    "capture by value, with `[=]`"
                })
                .fix(by_value(&capture.site, lambda).filter(|_| can_copy));
            report.add(finding, &launch.site);
        }
    }
}

/// Every reference of the introducer at once, so that the fixes of one lambda are the same edit.
fn by_value(site: &Site, lambda: &Lambda) -> Option<Fix> {
    let is_plain = lambda.captures.iter().all(|capture| capture.value.is_none() && capture.name != "this");
    let names: Vec<&str> = lambda.captures.iter().map(|capture| capture.name.as_str()).collect();
    let introducer = if lambda.default_capture.is_some() { "[=]".into() } else { format!("[{}]", names.join(", ")) };
    fix("capture by value", Safety::Safe, [replace(&site.at(lambda.introducer), introducer).filter(|_| is_plain)])
}
