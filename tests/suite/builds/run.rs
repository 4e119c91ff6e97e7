use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::support::{Project, Run};

const KEPT: &str = ".sycl-analyzer/last-run.log";

#[test]
fn input_output_and_status_pass_through() {
    let project = Project::new(&[]);
    let run =
        Run::of(&mut project.command(&["run", "--", "sh", "-c", "cat; printf 'a\\r\\033[1mb' >&2"]), b"no line end");
    assert_eq!((run.status, run.stdout.as_str(), run.stderr.as_str()), (0, "no line end", "a\r\x1b[1mb"));
    assert_eq!(project.run(&["run", "--", "./absent"]).status, 127);
}

#[test]
fn a_silent_failure_and_a_crash_are_reported() {
    let project = Project::new(&[]);
    for (script, status, quoted) in [("exit 3", 3, "exit status 3"), ("kill -SEGV $$", 139, "SIGSEGV")] {
        let run = project.run(&["run", "--", "sh", "-c", script]);
        assert!(
            run.status == status && run.stdout.contains("unrecognised-failure") && run.stdout.contains(quoted),
            "{run:#?}"
        );
    }
}

#[test]
fn the_output_is_kept_out_of_git_and_without_other_variables() {
    let project = Project::new(&[("fail.sh", "echo '/usr/bin/ld: cannot find -lgrid' >&2; exit 1")]);
    let run = Run::of(project.command(&["run", "--", "sh", "fail.sh"]).env("API_TOKEN", "hunter2"), b"");
    assert!(run.stdout.contains("missing-library"), "{run:#?}");
    assert_eq!(project.read(".sycl-analyzer/.gitignore"), "*\n");
    assert!(!project.read(KEPT).contains("hunter2"));
    assert_eq!(project.check(&["--build-log", KEPT])[0]["rule"], "missing-library");
}

#[test]
fn a_program_that_ends_well_may_print_anything() {
    let run = Project::new(&[]).run(&["run", "--", "echo", "No device of requested type available."]);
    assert_eq!((run.status, run.stdout.as_str()), (0, "No device of requested type available.\n"));
}

#[test]
fn a_signal_reaches_the_command_and_leaves_the_last_log() {
    let project = Project::new(&[(KEPT, "earlier")]);
    let script = "trap 'exit 7' TERM; echo ready; while :; do sleep 0.05; done";
    let mut child = project.command(&["run", "--", "sh", "-c", script]).stdout(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    Command::new("sh").args(["-c", &format!("kill -TERM {}", child.id())]).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(7));
    assert_eq!(project.read(KEPT), "earlier");
}
