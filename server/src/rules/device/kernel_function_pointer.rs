use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new(
        "kernel-function-pointer",
        Group::Device,
        Severity::Error,
        include_str!("kernel_function_pointer.md"),
    ),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    for DeviceFact { site, what } in facts.device.iter().filter(|_| !facts.allows_function_pointers) {
        let Device::IndirectCall(argument) = what else { continue };
        let mut finding = report
            .finding(site, format!("`{}` calls through a function pointer, which device code cannot do", site.text()))
            .help("pass a lambda or a functor, or name the function as a template argument");
        if let Some(argument) = argument {
            let is_whole_argument = matches!(token_before(argument), "(" | ",");
            let lambda =
                replace(argument, format!("[](auto... arguments) {{ return {}(arguments...); }}", argument.text()));
            finding = finding.note(argument.location(), "this function name becomes a pointer").fix(fix(
                "wrap the function in a lambda",
                Safety::Unsafe,
                [lambda.filter(|_| is_whole_argument)],
            ));
        }
        report.add(finding, site);
    }
}
