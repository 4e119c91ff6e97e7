use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new(
        "local-accessor-misuse",
        Group::Device,
        Severity::Error,
        include_str!("local_accessor_misuse.md"),
    ),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    for launch in facts
        .launches
        .iter()
        .filter(|launch| matches!(launch.kind, LaunchKind::SingleTask | LaunchKind::Range) && !launch.is_uncertain)
    {
        for capture in launch.captures.iter().filter(|capture| Class::of(capture.ty) == Class::LocalAccessor) {
            // A functor's accessor may have been left empty.
            let Some(pointer) = capture
                .value
                .pointer()
                .filter(|it| it.block.0.accessor.is_some_and(|it| !it.shape.is_empty()) || capture.lambda.is_some())
            else {
                continue;
            };
            let shape = if launch.kind == LaunchKind::SingleTask { "a `single_task`" } else { "a plain `range`" };
            let site = if capture.lambda.is_some() { &capture.site } else { &launch.site };
            let finding = report
                .finding(
                    site,
                    format!("the local accessor `{}` is used with {shape}, which has no work-groups", capture.name),
                )
                .note(pointer.block.0.site.location(), "made here")
                .help("launch with an `nd_range`, or use a private array");
            report.add(finding, &launch.site);
        }
    }
}
