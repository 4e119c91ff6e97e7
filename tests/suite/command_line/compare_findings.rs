use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::support::{BINARY, Project, Run, repository};

#[test]
fn the_tool_shows_what_a_new_build_adds_and_drops() {
    let source = "using namespace sycl;\nauto d = gpu_selector_v;\n";
    let project = Project::new(&[("projects/one/a.cpp", source), ("projects/two/b.cpp", "")]);
    // Two builds are stood in for by one with different options.
    for (name, options) in
        [("old", "--select hard-coded-device"), ("new", "--select using-namespace-sycl"), ("bad", "-?")]
    {
        project.write(name, format!("#!/bin/sh\nexec \"$ANALYZER\" \"$@\" {options}\n"));
        std::fs::set_permissions(project.root.join(name), PermissionsExt::from_mode(0o755)).unwrap();
    }
    let compare = |new: &str| {
        let mut command = Command::new("python3");
        command.arg(repository("tools/compare-findings")).args(["./old", new, "projects"]);
        Run::of(command.current_dir(&project.root).env("ANALYZER", BINARY), b"")
    };
    let run = compare("./new");
    let places: Vec<_> = run.stdout.lines().filter_map(|line| Some(line.split_once(": warning")?.0)).collect();
    assert_eq!(places, ["+ projects/one/a.cpp:1:1", "- projects/one/a.cpp:2:10"], "{run:#?}");
    assert_eq!([run.status, compare("./old").status, compare("./bad").status], [1, 0, 2]);
}
