use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new(
        "host-function-in-kernel",
        Group::Device,
        Severity::Error,
        include_str!("host_function_in_kernel.md"),
    ),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    let mut lines = FxHashSet::default();
    for DeviceFact { site, what } in &facts.device {
        let Device::Library { name, restriction, redeclared_external } = what else { continue };
        let Some((severity, problem, help)) = describe(*restriction) else { continue };
        // AdaptiveCpp has these, or documents nothing about them.
        if facts.is_adaptive_cpp() && (*restriction == Restriction::MissingMaths || last_name(name) == "printf") {
            continue;
        }
        let location = site.location();
        if !lines.insert((location.path().to_owned(), location.start().line, *name)) {
            continue;
        }
        let mut finding = report.finding(site, format!("`{name}` {problem}")).severity(severity).help(help);
        if let Some(declaration) = redeclared_external {
            let note = "declaring it `SYCL_EXTERNAL` silences the compiler, but defines nothing for the device";
            finding = finding.severity(Severity::Error).note(declaration.location(), note);
        }
        if last_name(name) == "printf" {
            let edit = replace(site, "sycl::ext::oneapi::experimental::printf");
            finding = finding.fix(fix("use the device `printf` (DPC++ only)", Safety::Unsafe, [edit]));
        }
        report.add(finding, site);
    }
}

fn describe(restriction: Restriction) -> Option<(Severity, &'static str, &'static str)> {
    use Severity::{Error, Warning};
    const ON_HOST: &str = "do this on the host, and pass the result to the kernel";
    Some(match restriction {
        Restriction::Random => (
            Warning,
            "in device code gives every work-item the same numbers unless each seeds itself, and older DPC++ and other implementations fail to build or JIT the call",
            "give each work-item its own generator, seeded from its id, such as `oneapi::dpl::minstd_rand`",
        ),
        Restriction::HostLibrary => (
            Warning,
            "has no device implementation, so this kernel runs on a CPU device only",
            "write the few lines that it needs as a device function",
        ),
        Restriction::MissingMaths => (
            Warning,
            "is missing from DPC++'s device maths library",
            "use the `sycl::` built-ins, such as `sycl::round` with a cast",
        ),
        Restriction::EndsProcess => {
            (Error, "cannot end the process from device code", "use `assert`, or set a flag that the host checks")
        }
        Restriction::InputOutput => (
            Error,
            "is host input or output, and cannot be used in device code",
            "print with `sycl::stream`, or copy the values back to the host",
        ),
        Restriction::OperatingSystem => {
            (Error, "needs the host's operating system, and cannot be used in device code", ON_HOST)
        }
        Restriction::Implementation => (
            Error,
            "recurses, throws or calls through a pointer inside the library, which device code cannot do",
            "use a plain loop, an unchecked access or a template parameter instead",
        ),
        Restriction::Runtime => {
            (Error, "belongs to the host's SYCL runtime, and cannot be used in device code", ON_HOST)
        }
        Restriction::Project => (Error, "is listed as host-only in the settings, but device code calls it", ON_HOST),
        Restriction::Allocation => return None,
    })
}
