use super::{BAD, project, refusal};

const FILE: &str = "sycl-analyzer-baseline.json";
const OLD: &str = "void f() {\n  first();\n  bad(1);\n}\n\nvoid g() {\n  second();\n  bad(1);\n  bad(2);\n}\n";

/// Teams keep this file for years. Never change the fixture to make this pass: add another.
#[test]
fn a_baseline_of_version_1_is_still_read() {
    let added = format!("void e() {{\n  bad(1);\n}}\nint a;\nint b;\n{OLD}").replace("void f() {\n", "void f() {\n\n");
    let project = project("", &[("src/ä b.cpp", &added), (FILE, include_str!("stored/baseline-1.json"))]);
    assert_eq!(project.found(&[]), ["src/ä b.cpp:2 no-bad"]);
}

#[test]
fn known_findings_stay_hidden_when_their_lines_move_or_are_respaced() {
    let project = project("", &[("a.cpp", OLD)]);
    let run = project.run(&["check", "--write-baseline"]);
    assert_eq!((run.status, run.stdout.as_str()), (0, ""));
    project.write(
        "a.cpp",
        format!("// Licence\n\n{}", OLD.replace("  bad(2);", "\tbad( 2 ); // why")).replace('\n', "\r\n"),
    );
    let run = project.run(&["check"]);
    assert_eq!((run.status, run.stdout.as_str()), (0, ""));
    assert!(run.stderr.contains("3 findings in the baseline"), "{run:#?}");
    assert_eq!(project.check(&["--no-baseline"]).len(), 3);
}

#[test]
fn of_equal_lines_the_new_one_is_reported() {
    let project = project("", &[("a.cpp", OLD)]);
    project.run(&["check", "--write-baseline"]);
    project.write("a.cpp", format!("void e() {{\n  bad(1);\n}}\n{OLD}"));
    assert_eq!(project.found(&[]), ["a.cpp:2 no-bad"]);
    project.write("a.cpp", format!("{OLD}void h() {{\n  bad(1);\n}}\n"));
    assert_eq!(project.found(&[]), ["a.cpp:12 no-bad"]);
}

#[test]
fn a_partial_run_keeps_the_entries_that_it_could_not_have_found() {
    let selector = "auto d = gpu_selector_v;\n";
    let sources = [("a/1.cpp", BAD), ("a/2.cpp", selector), ("a/gone.cpp", BAD), ("b/3.cpp", BAD)];
    let project = project("extend-select = [\"hard-coded-device\"]", &sources);
    project.run(&["check", "--write-baseline"]);
    project.write("a/1.cpp", "");
    std::fs::remove_file(project.root.join("a/gone.cpp")).unwrap();
    project.run(&["check", "a", "--select", "no-bad", "--write-baseline"]);
    let stored: serde_json::Value = serde_json::from_str(&project.read(FILE)).unwrap();
    assert_eq!(stored["files"].as_object().unwrap().keys().collect::<Vec<_>>(), ["a/2.cpp", "b/3.cpp"]);
    assert_eq!(project.check(&[]).len(), 0);
}

#[test]
fn nested_projects_share_the_baseline_above_them() {
    let inner = "custom-rules = [\"../lint\"]";
    let project = project("", &[("a.cpp", BAD), ("lib/sycl-analyzer.toml", inner), ("lib/b.cpp", BAD)]);
    for _ in 0..2 {
        project.run(&["check", "--write-baseline", "--baseline", "lint/known.json"]);
        assert_eq!(project.check(&["--baseline", "lint/known.json"]).len(), 0);
    }
    assert!(project.read("lint/known.json").contains("\"../lib/b.cpp\""));
}

#[test]
fn a_baseline_that_cannot_be_read_is_an_error_and_is_never_overwritten() {
    for (text, reason) in [("{\"version\": 2, \"other\": []}", "needs a newer"), ("<<<<<<< HEAD\n", "line 1")] {
        let project = project("", &[("a.cpp", BAD), (FILE, text)]);
        assert!(refusal(&project, &["check"]).contains(reason));
        assert!(refusal(&project, &["check", "--write-baseline"]).contains(reason));
        assert_eq!(project.read(FILE), text);
    }
}
