use serde_json::{Value, json};

use super::client::Editor;
use crate::support::Project;

const CMAKE: &str = "project(demo CXX)\nadd_executable(app main.cpp)\nadd_executable(tool tool.cpp)\n";
const FAILED: &str = "\
[ 50%] Building CXX object CMakeFiles/app.dir/main.cpp.o\r
[100%] \x1b[32m\x1b[1mLinking CXX executable app\x1b[0m\r
/usr/bin/ld: CMakeFiles/app.dir/main.cpp.o: in function `main':\r
main.cpp:(.text+0x5): undefined reference to `clGetPlatformIDs'\r
collect2: error: ld returned 1 exit status\r
make[2]: *** [CMakeFiles/app.dir/build.make:97: app] Error 1\r
make[1]: *** [CMakeFiles/Makefile2:83: CMakeFiles/app.dir/all] Error 2\r
make: *** [Makefile:91: all] Error 2\r
";
const GOOD: &str = "[100%] Linking CXX executable app\n[100%] Built target app\n";
const ON_TARGET: &str = "CMakeLists.txt:2 missing-library";

fn project() -> Project {
    Project::new(&[("CMakeLists.txt", CMAKE), ("main.cpp", "int main() {}\n"), ("tool.cpp", "int main() {}\n")])
}

fn capture(editor: &mut Editor, text: &str, command: &str, exit_code: i32) -> Vec<String> {
    editor.request("sycl/buildOutput", json!({ "text": text, "command": command, "exitCode": exit_code }));
    editor.settled()
}

#[test]
fn a_failure_moves_with_edits_and_clears_only_on_a_good_build_of_its_target() {
    let project = project();
    let mut editor = Editor::start(&project);
    assert_eq!(capture(&mut editor, FAILED, "make", 2), [ON_TARGET]);
    assert_eq!(capture(&mut editor, FAILED, "make -j2", 2), [ON_TARGET]);
    for (text, command, exit_code) in [
        ("", "make", 0),
        ("CMakeLists.txt  main.cpp\n", "ls", 0),
        ("error: failed to push some refs\n", "git push", 1),
        (&GOOD.replace("app", "tool"), "make tool", 0),
        ("[100%] Linking CXX executable app\n^C", "make", 130),
    ] {
        assert_eq!(capture(&mut editor, text, command, exit_code), [ON_TARGET], "{command}");
    }

    editor.open("CMakeLists.txt", CMAKE);
    editor.replace("CMakeLists.txt", "add_executable(app", "add_library(é é.cpp)\nadd_executable(app");
    editor.replace("CMakeLists.txt", "tool.cpp)", "tool.cpp more.cpp)");
    assert_eq!(editor.after_edit("CMakeLists.txt"), ["CMakeLists.txt:3 missing-library"]);
    assert_eq!(capture(&mut editor, GOOD, "cmake --build build", 0), [""; 0]);
}

#[test]
fn a_configured_log_is_followed() {
    let project = project();
    project.write("out/build.log", FAILED);
    let options = json!({ "buildLogs": ["out/build.log"] });
    let mut editor = Editor::start_with(&project, |params| params["initializationOptions"] = options);
    editor.wait_for(&[ON_TARGET]);
    project.write("out/build.log", "");
    editor.notify(
        "workspace/didChangeWatchedFiles",
        json!({ "changes": [{ "uri": editor.uri("out/build.log"), "type": 2 }] }),
    );
    assert_eq!(editor.settled(), [ON_TARGET]);
    project.write("out/build.log", GOOD);
    editor.wait_for(&[]);
}

#[test]
#[cfg(unix)]
fn the_output_of_run_reaches_the_editor() {
    let project = project();
    project.write("failed.txt", FAILED);
    project.write("good.txt", GOOD);
    let mut editor = Editor::start(&project);
    editor.settled();
    project.run(&["run", "--", "sh", "-c", "cat failed.txt; exit 2"]);
    editor.wait_for(&[ON_TARGET]);
    project.run(&["run", "--", "cat", "good.txt"]);
    editor.wait_for(&[]);

    let has_problems = |message: &Value| message["params"]["problems"].as_array().map(|problems| !problems.is_empty());
    project.write("app.sh", "echo \"No device of requested type 'info::device_type::gpu' available\"; exit 1");
    project.run(&["run", "--", "sh", "app.sh"]);
    editor.receive(|message| has_problems(message) == Some(true));
    project.write("app.sh", "echo 42");
    project.run(&["run", "--", "sh", "app.sh"]);
    editor.receive(|message| has_problems(message) == Some(false));
}

#[test]
fn a_cause_with_no_file_is_shown_until_the_program_runs() {
    let project = project();
    let mut editor = Editor::start(&project);
    let problems = |editor: &Editor| editor.all("sycl/status").last().unwrap()["problems"].as_array().unwrap().len();
    let failure = "./app: error while loading shared libraries: libsycl.so.8: cannot open shared object file: No such file or directory\n";
    assert_eq!(capture(&mut editor, failure, "./app", 127), [""; 0]);
    assert!(
        editor.all("window/showMessage")[0]["message"].as_str().unwrap().starts_with("runtime-library-not-found: ")
    );
    assert_eq!(problems(&editor), 1);
    capture(&mut editor, "42\n", "./app", 0);
    assert_eq!(problems(&editor), 0);

    capture(&mut editor, failure, "./app", 127);
    editor.notify("sycl/clearBuildFindings", Value::Null);
    editor.settled();
    assert_eq!(problems(&editor), 0);
}

#[test]
fn what_the_build_folder_foretold_is_not_shown_twice() {
    let project = project();
    project.write("build/CMakeCache.txt", "_GLIBCXX_USE_CXX11_ABI:UNINITIALIZED=0\n");
    let mut editor = Editor::start(&project);
    let foretold = editor.settled();
    assert_eq!((foretold.len(), &foretold), (1, &project.found(&[])));
    project.write("build.log", FAILED);
    editor.request("sycl/buildOutput", json!({ "uri": editor.uri("build.log") }));
    assert_eq!(editor.settled(), project.found(&["--build-log", "build.log"]));
    assert_eq!(capture(&mut editor, GOOD, "make", 0), foretold);
}
