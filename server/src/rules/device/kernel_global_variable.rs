use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new(
        "kernel-global-variable",
        Group::Device,
        Severity::Error,
        include_str!("kernel_global_variable.md"),
    ),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    let mut seen = FxHashSet::default();
    for DeviceFact { site, what } in &facts.device {
        let Device::Global { declared, is_const, kernel } = what else { continue };
        if !seen.insert((Same(declared.decl), site.call.map(|call| call.body))) {
            continue;
        }
        let name = declared.decl.name;
        let problem = if *is_const { "is initialised at run time" } else { "is not `const`" };
        let is_copyable =
            declared.decl.variable().is_some_and(|it| matches!(it.ty.bare(), Type::Scalar(_) | Type::Pointer(_)));
        let is_outside = |lambda: &&Lambda| {
            !std::ptr::eq(declared.scope.code.chunk, site.code.chunk) || !lambda.decl.loc.contains(declared.decl.loc)
        };
        let capture = kernel
            .filter(|_| is_copyable && site.tokens().len() == 1)
            .filter(is_outside)
            .and_then(|lambda| copy_capture(site, lambda, name));
        let finding = report
            .finding(site, format!("device code uses `{name}`, which has static storage and {problem}"))
            .note(declared_at(declared, declared.decl.name_loc).location(), "declared here")
            .help("make it `constexpr`, or copy it to a local variable that the kernel captures")
            .fix(capture);
        report.add(finding, site);
    }
}
