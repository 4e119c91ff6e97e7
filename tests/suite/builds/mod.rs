//! Build, link and run-time output.

#[cfg(target_os = "linux")]
mod binaries;
mod hostile;
mod pasted;
#[cfg(unix)]
mod run;
mod scenarios;
mod scripts;

use serde_json::Value;

use crate::support::Project;

/// The findings that a log adds, without the compiler's warnings.
fn explained(project: &Project, log: impl AsRef<[u8]>) -> Vec<Value> {
    project.write("output.log", log);
    let mut findings = project.check(&["--build-log", "output.log", "--select", "build,unrecognised-failure"]);
    findings.retain(|found| found["rule"] != "compiler-warning");
    findings
}

/// Each as `file:line rule`, or as its rule alone if it has no place.
fn places(findings: &[Value]) -> Vec<String> {
    let place = |found: &Value| found["file"].as_str().map(|file| format!("{file}:{} ", found["line"]));
    findings.iter().map(|found| place(found).unwrap_or_default() + found["rule"].as_str().unwrap()).collect()
}

/// All that the findings say.
fn words(findings: &[Value]) -> String {
    let notes = findings.iter().flat_map(|found| found["related"].as_array().unwrap());
    let texts = findings.iter().chain(notes).flat_map(|found| [&found["message"], &found["help"]]);
    texts.filter_map(Value::as_str).collect::<Vec<_>>().join("\n")
}
