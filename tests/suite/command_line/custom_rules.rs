use sycl_analyzer::source::Location;
use sycl_analyzer::sycl::insight::{DeviceFunction, Insight};
use sycl_analyzer::workspace::{Flags, Workspace};

use super::{BAD, RULE, project, refusal};
use crate::support::Project;

#[test]
fn a_rule_fills_its_message_from_the_captures() {
    let project = project("", &[("a.cpp", "void f() {\n  old(1,\n      2);\n}\n")]);
    let rule = "\u{feff};; Use `fresh`.\r\n; message: `{name}` gets {arguments} {}\r\n; severity: error\r\n; help: rename {name}\r\n\
        (call_expression function: (_) @name arguments: (_) @arguments) @finding\r\n";
    project.write("lint/no-old.scm", rule);
    let found = &project.check(&[])[0];
    let fields = ["rule", "severity", "message", "help"].map(|key| found[key].as_str().unwrap());
    assert_eq!(fields, ["no-old", "error", "`old` gets (1,... {}", "rename old"]);
    assert_eq!(["line", "column", "end_line", "end_column"].map(|key| found[key].as_u64().unwrap()), [2, 3, 3, 9]);
}

#[test]
fn a_bad_rule_is_reported_with_its_line() {
    for (text, expected) in [
        (
            "; message: m\n\n(call_expresion) @finding",
            "3:2: the C++ grammar has no node `call_expresion`; did you mean `call_expression`?",
        ),
        (
            "; message: m\n(call_expression\n  functon: (_)) @finding",
            "3:3: the C++ grammar has no field `functon`; did you mean `function`?",
        ),
        ("; message: m\n(identifier) @finding\n(identifier))", "3:13: syntax error"),
        ("; message: m\n(identifier) @finding\n(identifier) @other", "3:1: mark the node to report"),
        ("; message: m\n((identifier) @finding\n  (#contains? @finding \"a\"))", "3:4: unknown predicate `#contains?`"),
        ("; message: m\n\n((identifier) @finding (#match? @finding \"(\"))", "3:1: bad predicate"),
        ("; message: m\n((identifier) @finding (#eq? @name \"a\"))", "2:31: the pattern has no capture `@name`"),
        ("; message: m\n; severity: fatal\n(identifier) @finding", "2:1: unknown severity `fatal`"),
        (
            "; message: m\n; severty: error\n(identifier) @finding",
            "2:1: unknown key `severty`; did you mean `severity`?",
        ),
        ("; message: m\n; in: kernel\n(identifier) @finding", "2:1: unknown place `kernel`"),
        ("(identifier) @finding", "1:1: the rule has no message"),
    ] {
        let message = refusal(&project("", &[("lint/mine.scm", text)]), &["check"]);
        assert!(message.contains(&format!("mine.scm:{expected}")), "{message}");
    }
    assert!(refusal(&project("", &[("lint/link-order.scm", RULE)]), &["check"]).contains("is taken"));
    let project = Project::new(&[("sycl-analyzer.toml", "custom-rules = [\"lnit\"]")]);
    assert!(refusal(&project, &["check"]).contains("lnit, which `custom-rules` names"));
}

#[test]
fn a_rule_can_be_limited_to_device_or_host_code() {
    let project = project("ignore = [\"no-bad\"]", &[("a.cpp", &BAD.repeat(3))]);
    project.write("lint/on-device.scm", format!("; in: device\n{RULE}"));
    project.write("lint/on-host.scm", format!("; in: host\n{RULE}"));
    let workspace = Workspace::load(&project.root, &Flags::default()).unwrap();
    assert!(workspace.analyzer().options().insight);
    let path = project.root.join("a.cpp");
    let body = Location::of_line(&workspace.analyzer().source(&path).unwrap(), 2).unwrap();
    let function = DeviceFunction { name_location: body.clone(), name: "f".into(), body, kernels: Vec::new() };
    let insight = Insight { device_functions: vec![function], ..Insight::default() };
    let findings = workspace.report(Vec::new(), &[path], &insight).findings;
    assert_eq!(findings.iter().map(|found| &found.rule).collect::<Vec<_>>(), ["on-host", "on-device", "on-host"]);
}

#[test]
fn a_team_can_replace_a_shipped_rule() {
    let project = project("ignore = [\"no-bad\"]", &[("lint/wait-in-loop.scm", RULE), ("a.cpp", BAD)]);
    assert_eq!(project.found(&[]), ["a.cpp:1 wait-in-loop"]);
}

#[test]
fn a_file_past_the_limits_is_not_passed_as_clean() {
    let project = project("", &[("a.cpp", &format!("// {}\n{BAD}", "x".repeat(5 << 20)))]);
    assert_eq!(project.found(&[]), ["a.cpp:1 analysis-incomplete"]);
}

#[test]
fn only_near_changes_no_finding() {
    let text = "// é\nint table[] = {1, 2};\nvoid a() { fine(); }\nvoid b(int n) {\n  fine(); /* é */\n#ifdef A\n  do bad(); while (n);\n\
        #endif\n  if (n) { fine(); } else bad(1,\n 2);\n  run([] { fine(); bad(); });\n}\nstruct S { int m; void c() const { bad(); } };\n";
    let project = project("", &[("a.cpp", text)]);
    let whole = project.check(&[]);
    project.write("lint/no-bad.scm", format!("; only-near: worse, bad\n{RULE}"));
    assert_eq!((whole.len(), project.check(&[])), (4, whole));
}
