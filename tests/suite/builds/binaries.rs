//! Real failures, made with the system's C++ compiler and make.

use std::process::Command;

use serde_json::{Value, json};

use super::{explained, places, words};
use crate::support::Project;

const HEADER: &str = "#include <string>\nnamespace mesh { int count(const std::string&); std::string name(); }\n";
const LIBRARY: &str = "#include \"mesh.hpp\"\nint mesh::count(const std::string&) { return 0; }\nstd::string mesh::name() { return {}; }\n";
const MAIN: &str = "#include \"mesh.hpp\"\nint main() { return mesh::count(mesh::name()); }\n";

/// Whether it succeeded, and its output.
fn shell(project: &Project, script: &str) -> (bool, Vec<u8>) {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("exec 2>&1; {script}")]).current_dir(&project.root).env("LC_ALL", "C");
    let output = command.env_remove("MAKEFLAGS").env_remove("CXX").output().unwrap();
    (output.status.success(), output.stdout)
}

fn failed_make(project: &Project) -> Vec<Value> {
    let (succeeded, log) = shell(project, "make");
    assert!(!succeeded);
    explained(project, log)
}

fn assert_that_the_fix_builds(project: &Project) {
    project.run(&["check", "--build-log", "output.log", "--fix", "--unsafe-fixes"]);
    assert_eq!(project.run(&["check", "--build-log", "output.log", "--diff", "--unsafe-fixes"]).stdout, "");
    let (succeeded, log) = shell(project, "make -B");
    assert!(succeeded, "{}", String::from_utf8_lossy(&log));
    assert_eq!(places(&explained(project, log)), [""; 0]);
}

/// A program, and a library of which only the binary is left.
fn with_prebuilt(flags: &str, source: &str) -> Project {
    let makefile = "app: main.o\n\tg++ main.o -L. -lmesh -o app\n";
    let project =
        Project::new(&[("mesh.hpp", HEADER), ("mesh.cpp", source), ("main.cpp", MAIN), ("Makefile", makefile)]);
    assert!(shell(&project, &format!("g++ {flags} -shared -fPIC mesh.cpp -o libmesh.so && rm mesh.cpp")).0);
    project
}

#[test]
fn a_twin_in_a_shared_library_proves_the_mismatch() {
    let found = failed_make(&with_prebuilt("-D_GLIBCXX_USE_CXX11_ABI=0", LIBRARY));
    assert_eq!(places(&found), ["Makefile:2 cxx11-abi-mismatch"]);
    assert!(
        words(&found).contains("`libmesh.so` defines its twin") && !words(&found).contains("likely"),
        "{}",
        words(&found)
    );
}

#[test]
fn a_library_with_no_twin_is_no_mismatch() {
    let found = failed_make(&with_prebuilt("", "#include \"mesh.hpp\"\nstd::string mesh::name() { return {}; }\n"));
    assert_eq!(places(&found), ["Makefile:2 undefined-reference"]);
    assert!(words(&found).contains("has no `mesh::count(std::string const&)` in any ABI"));
}

#[test]
fn a_twin_in_an_archive_proves_it_and_the_fix_builds() {
    let makefile = "app: main.o libmesh.a\n\tg++ $^ -o $@\nlibmesh.a: mesh.o\n\tar rcs $@ $^\nmain.o: main.cpp\n\tg++ -D_GLIBCXX_USE_CXX11_ABI=0 -c $< -o $@\n";
    let project =
        Project::new(&[("mesh.hpp", HEADER), ("mesh.cpp", LIBRARY), ("main.cpp", MAIN), ("Makefile", makefile)]);
    let found = failed_make(&project);
    assert_eq!(places(&found), ["Makefile:6 cxx11-abi-mismatch"]);
    assert!(
        words(&found).contains("`libmesh.a` defines its twin") && words(&found).contains("cxx11"),
        "{}",
        words(&found)
    );
    assert_that_the_fix_builds(&project);
}

#[test]
fn a_macro_in_a_source_also_explains_the_functions_that_only_return_strings() {
    let main = format!("#define _GLIBCXX_USE_CXX11_ABI 0\n{MAIN}");
    let makefile = "app: main.cpp mesh.cpp\n\tg++ $^ -o $@\n";
    let project =
        Project::new(&[("mesh.hpp", HEADER), ("mesh.cpp", LIBRARY), ("main.cpp", &main), ("Makefile", makefile)]);
    assert_eq!(places(&failed_make(&project)), ["main.cpp:1 cxx11-abi-mismatch"]);
}

#[test]
fn a_prebuilt_library_shows_its_abi_before_any_build() {
    for (flags, expected) in [("-D_GLIBCXX_USE_CXX11_ABI=0", vec!["CMakeLists.txt:1 cxx11-abi-mismatch"]), ("", vec![])]
    {
        let project = with_prebuilt(flags, LIBRARY);
        project.write(
            "CMakeLists.txt",
            "add_executable(app main.cpp)\ntarget_link_libraries(app ${CMAKE_SOURCE_DIR}/libmesh.so)\n",
        );
        let entry = json!([{"directory": project.root.join("build"), "file": "../main.cpp", "command": "g++ -o CMakeFiles/app.dir/main.cpp.o -c ../main.cpp"}]);
        project.write("build/compile_commands.json", entry.to_string());
        project.write("build/CMakeCache.txt", "CMAKE_CXX_COMPILER:FILEPATH=/usr/bin/g++\n");
        assert_eq!(project.found(&[]), expected);
    }
}

#[test]
fn ordinary_link_errors_are_fixed() {
    let archives =
        "LIBS = -la -lb\napp: main.o liba.a libb.a\n\tg++ main.o -L. $(LIBS) -o $@\nlib%.a: %.o\n\tar rcs $@ $<\n";
    let main = "#include \"b.h\"\nint main() { return b(); }\n";
    for (files, expected) in [
        (
            vec![
                ("Makefile", archives),
                ("b.h", "int b();\n"),
                ("a.cpp", "int a() { return 0; }\n"),
                ("b.cpp", "int a();\nint b() { return a(); }\n"),
            ],
            "Makefile:1 link-order",
        ),
        (
            vec![
                ("Makefile", "app: main.o b.o\n\tg++ $^ -o $@\n"),
                ("b.h", "int b();\n"),
                ("b.c", "#include \"b.h\"\nint b() { return 0; }\n"),
            ],
            "b.h:1 undefined-reference",
        ),
        (
            vec![
                ("Makefile", "app: main.o b.o\n\tg++ $^ -o $@\n"),
                ("b.h", "int b() { return 0; }\n"),
                ("b.cpp", "#include \"b.h\"\n"),
            ],
            "b.h:1 multiple-definition",
        ),
        (
            vec![
                ("Makefile", "SOURCES = main.cpp\napp: $(SOURCES)\n\tg++ $^ -o $@\n"),
                ("b.h", "int b();\n"),
                ("b.cpp", "int b() { return 0; }\n"),
            ],
            "Makefile:3 undefined-reference",
        ),
    ] {
        let project = Project::new(&files);
        project.write("main.cpp", main);
        assert_eq!(places(&failed_make(&project)), [expected]);
        assert_that_the_fix_builds(&project);
    }
}

#[test]
fn run_explains_a_failure_at_start_up_with_the_commands_own_variables() {
    let project = with_prebuilt("-D_GLIBCXX_USE_CXX11_ABI=0", LIBRARY);
    project.write("mesh.cpp", LIBRARY);
    assert!(shell(&project, "mkdir old && mv libmesh.so old && g++ -shared -fPIC mesh.cpp -o libmesh.so && make").0);
    let run = project.run(&["run", "--format", "json", "--", "env", "LD_LIBRARY_PATH=old", "./app"]);
    let found: Vec<Value> = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!((run.status, found[0]["rule"].as_str()), (127, Some("cxx11-abi-mismatch")));
    assert!(words(&found).contains("`old/libmesh.so` defines its twin"), "{}", words(&found));
}
