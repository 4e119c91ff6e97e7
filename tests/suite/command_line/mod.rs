//! `check` and `rule` as a team uses them.

mod baseline;
mod basics;
#[cfg(unix)]
mod compare_findings;
mod custom_rules;
mod fixes;
mod formats;
mod generated;
mod nolint;
mod scope;
mod settings;
mod sources;

use crate::support::Project;

/// A team's rule that reports each call of `bad`, so that these tests do not depend on any built-in one.
const RULE: &str =
    "; message: `{finding}` is bad\n(call_expression function: (identifier) @finding (#eq? @finding \"bad\"))\n";
const BAD: &str = "void f() { bad(); }\n";

fn project(settings: &str, files: &[(&str, &str)]) -> Project {
    let project = Project::new(files);
    project.write("lint/no-bad.scm", RULE);
    project.write("sycl-analyzer.toml", format!("custom-rules = [\"lint\"]\n{settings}"));
    project
}

/// What a run that cannot start says.
fn refusal(project: &Project, args: &[&str]) -> String {
    let run = project.run(args);
    assert_eq!((run.status, run.stdout.as_str()), (2, ""), "{run:#?}");
    run.stderr
}
