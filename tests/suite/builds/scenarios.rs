use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{explained, places, words};
use crate::support::{Project, Run, repository};

pub fn folders() -> Vec<PathBuf> {
    let mut folders: Vec<PathBuf> =
        fs::read_dir(repository("tests/builds")).unwrap().map(|entry| entry.unwrap().path()).collect();
    folders.retain(|folder| folder.is_dir());
    folders.sort();
    folders
}

pub fn copy(folder: &Path) -> Project {
    let project = Project::new(&[]);
    for entry in ignore::WalkBuilder::new(folder)
        .standard_filters(false)
        .build()
        .flatten()
        .filter(|entry| entry.path().is_file())
    {
        project.write(entry.path().strip_prefix(folder).unwrap().to_str().unwrap(), fs::read(entry.path()).unwrap());
    }
    project
}

#[test]
fn each_scenario_gives_its_cause_at_its_place_with_its_cure() {
    let mut wrong = Vec::new();
    for folder in folders() {
        let project = copy(&folder);
        let expected: Value = serde_json::from_str(&project.read("expected.json")).unwrap();
        let found = explained(&project, project.read("output.log"));
        let wanted = expected["findings"].as_array().unwrap();
        let is_found = |want: &Value| {
            found
                .iter()
                .any(|got| ["rule", "file", "line"].iter().all(|key| want[key].is_null() || want[key] == got[key]))
        };
        let text = words(&found);
        let unsaid: Vec<_> = expected["mentions"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|part| !text.contains(part.as_str().unwrap()))
            .collect();
        if found.len() != wanted.len() || !wanted.iter().all(is_found) || !unsaid.is_empty() {
            wrong.push(format!("{}: got {:?}, without {unsaid:?} in\n{text}", folder.display(), places(&found)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn decoration_changes_nothing() {
    for folder in folders() {
        let project = copy(&folder);
        let log = project.read("output.log");
        let each = |decorate: fn(&str) -> String| log.lines().map(decorate).collect::<String>();
        let windows = format!("\u{feff}{}", each(|line| format!("12: {line}\r\n")));
        let variants = [
            each(|line| {
                format!(
                    "2026-03-01T10:00:00.1234567Z \x1b[1m\x1b[K{}\x1b[0m\n",
                    line.replace("error", "\x1b[31merror\x1b[m")
                )
            })
            .into_bytes(),
            windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ];
        let plain = explained(&project, &log);
        for variant in variants {
            assert_eq!(explained(&project, variant), plain, "{}", folder.display());
        }
    }
}

#[test]
fn a_hazard_that_the_source_and_the_output_both_show_appears_once() {
    let all = |name: &str| {
        copy(&repository("tests/builds").join(name)).found(&[
            "--build-log",
            "output.log",
            "--ignore",
            "usm-leak,deprecated-api",
        ])
    };
    assert_eq!(all("compile-error-inside-sycl-headers"), ["main.cpp:8 non-device-copyable-capture"]);
    assert_eq!(all("jit-internal-linker-error-rand"), ["noise.cpp:10 undefined-device-symbol"]);
}

#[test]
fn the_example_shows_its_three_faults() {
    let mut command = Project::new(&[]).command(&[
        "check",
        "examples/particles",
        "--build-log",
        "examples/particles/build.log",
        "--format",
        "json",
    ]);
    let in_repository = places(&Run::of(command.current_dir(repository("")), b"").findings());
    assert_eq!(in_repository[0], "examples/particles/CMakeLists.txt:6 cxx11-abi-mismatch");
    let found = copy(&repository("examples/particles")).found(&["--build-log", "build.log"]);
    assert_eq!(
        found,
        [
            "CMakeLists.txt:6 cxx11-abi-mismatch",
            "main.cpp:8 host-function-in-kernel",
            "main.cpp:15 host-pointer-in-usm-call"
        ]
    );
}
