use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new("kernel-this-capture", Group::Device, Severity::Error, include_str!("kernel_this_capture.md")),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    for launch in &facts.launches {
        for capture in launch.captures.iter().filter(|capture| capture.is_member) {
            let Some(lambda) = capture.lambda else { continue };
            let name = capture.name;
            let is_explicit = lambda.captures.iter().any(|capture| capture.name == "this");
            let subject = if name == "this" { "`this`".into() } else { format!("the member `{name}` through `this`") };
            let is_copyable = capture.ty.scalar().is_some() || matches!(capture.ty, Ty::Pointer(_));
            let finding = report
                .finding(&capture.site, format!("the kernel uses {subject}, which points to an object on the host"))
                .severity(error_if(!is_explicit && !facts.is_adaptive_cpp()))
                .note(launch.site.location(), "launched here")
                .help("copy what the kernel needs into local variables, or capture `*this`")
                .fix(copy_capture(&capture.site, lambda, name).filter(|_| is_copyable));
            report.add(finding, &launch.site);
        }
    }
}
