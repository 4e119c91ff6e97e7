use std::process::Stdio;

use super::{BAD, project, refusal};
use crate::support::{Project, Run};

#[test]
fn exit_status_follows_the_most_severe_finding() {
    let status = |severity: &str, args: &[&str]| {
        let project = project(&format!("severity.no-bad = \"{severity}\""), &[("a.cpp", BAD)]);
        project.run(&[&["check"], args].concat()).status
    };
    assert_eq!(["error", "warning", "hint"].map(|severity| status(severity, &[])), [1, 1, 0]);
    assert_eq!(["error", "warning"].map(|severity| status(severity, &["--fail-on", "error"])), [1, 0]);
    assert_eq!(status("error", &["--exit-zero"]), 0);
}

#[test]
fn findings_go_to_standard_output_and_the_summary_does_not() {
    let run = project("", &[("a.cpp", BAD)]).run(&["check", "--format", "concise"]);
    assert_eq!(run.stdout, "a.cpp:1:12: warning: `bad` is bad [no-bad]\n");
    assert!(run.stderr.starts_with("Checked ") && run.stderr.ends_with(": 1 warning.\n"), "{run:#?}");
}

#[test]
fn what_is_missing_is_named() {
    let project = Project::new(&[]);
    assert!(refusal(&project, &["check", "srcc"]).starts_with("error: cannot read srcc: "));
    assert!(refusal(&project, &["check", "--build-log", "a.log"]).contains("cannot read the build log a.log"));
    assert!(refusal(&project, &["check", "-p", "out"]).contains("out is not a folder, or does not exist"));
    assert!(refusal(&project, &["check", "--baseline", "old.json"]).contains("old.json does not exist"));
    assert!(refusal(&project, &["check", "--config", "my.toml"]).contains("my.toml"));
    assert!(refusal(&project, &["check", "-"]).contains("--stdin-filename"));
}

#[test]
fn a_broken_compile_database_is_an_error() {
    let project = Project::new(&[("build/compile_commands.json", "[{\"directory\": ")]);
    assert!(refusal(&project, &["check"]).contains("compile_commands.json"));
}

#[test]
fn a_log_that_shows_nothing_is_pointed_out() {
    let run = Project::new(&[]).run(&["check", "--build-log", "-"]);
    assert!(run.stderr.starts_with("note: standard input shows no build and no failure"), "{run:#?}");
}

#[test]
fn files_that_are_not_source_pass() {
    let project = project("", &[("notes.md", BAD)]);
    let run = project.run(&["check", "notes.md"]);
    assert_eq!(run.status, 0);
    assert!(run.stderr.contains("1 file whose name is not that of C or C++ source"), "{run:#?}");
}

#[test]
fn standard_input_stands_in_for_the_named_file() {
    let project = project("", &[("a.cpp", "void f() {}\n"), ("b.cpp", BAD)]);
    for name in ["a.cpp", "new.cpp"] {
        let mut command = project.command(&["check", "-", "--stdin-filename", name, "--format", "concise"]);
        let run = Run::of(&mut command, format!("\u{feff}{BAD}").as_bytes());
        assert_eq!(run.stdout, format!("{name}:1:12: warning: `bad` is bad [no-bad]\n"));
    }
}

#[test]
fn colour_follows_the_flag_and_then_the_environment() {
    let project = project("", &[("a.cpp", BAD)]);
    let has_colour = |args: &[&str], variables: &[&str]| {
        let mut command = project.command(&[&["check"], args].concat());
        Run::of(command.envs(variables.iter().map(|name| (name, "1"))), b"").stdout.contains('\u{1b}')
    };
    assert!(!has_colour(&[], &[]));
    assert!(has_colour(&[], &["FORCE_COLOR"]));
    assert!(!has_colour(&[], &["FORCE_COLOR", "NO_COLOR"]));
    assert!(has_colour(&["--color", "always"], &["NO_COLOR"]));
    assert!(!has_colour(&["--color", "never"], &["FORCE_COLOR"]));
    assert!(!has_colour(&["--color", "always", "--format", "json"], &[]));
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_status() {
    let project = project("", &[("a.cpp", &BAD.repeat(2000))]);
    let mut child = project.command(&["check", "-q"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.as_slice()), (Some(1), &b""[..]));
}

#[test]
fn the_terminal_folds_hints_and_json_does_not() {
    let project = project("severity.no-bad = \"hint\"", &[("a.cpp", &BAD.repeat(10))]);
    let run = project.run(&["check", "--format", "concise"]);
    assert_eq!(run.stdout.lines().count(), 3);
    assert!(run.stderr.contains("7 more hints of `no-bad` not shown"), "{run:#?}");
    assert_eq!(project.run(&["check", "--format", "concise", "--all-hints"]).stdout.lines().count(), 10);
    assert_eq!(project.check(&[]).len(), 10);
}

#[test]
fn rule_lists_and_shows_built_in_and_own_rules() {
    let project = project("", &[]);
    let list = project.run(&["rule"]).stdout;
    for name in sycl_analyzer::workspace::rules().map(|rule| rule.name).chain(["no-bad", "wait-in-loop"]) {
        assert!(list.contains(&format!("\n  {name} ")), "{name}");
    }
    assert!(project.run(&["rule", "link-order"]).stdout.starts_with("# link-order\n"));
    assert!(project.run(&["rule", "no-bad"]).stdout.contains("(call_expression"));
    assert!(refusal(&project, &["rule", "link_ordr"]).contains("did you mean `link-order`?"));
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(Project::new(&[]).run(&["completions", shell]).stdout.contains("build-log"), "{shell}");
    }
}
