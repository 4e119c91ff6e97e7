use serde_json::{Value, json};

use super::client::Editor;
use super::{BAD_HEADER, CALLER, CLEAN_HEADER, HAZARD, IN_HEADER};
use crate::support::Project;

#[test]
fn the_workspace_is_checked_in_the_background_as_check_does() {
    let project = Project::new(&[
        ("a.cpp", CALLER),
        ("noise.hpp", BAD_HEADER),
        ("src/b.cpp", HAZARD),
        ("third_party/c.cpp", HAZARD),
        ("own/sycl-analyzer.toml", "ignore = [\"missing-wait\"]\n"),
        ("own/d.cpp", HAZARD),
    ]);
    let mut editor = Editor::start(&project);
    assert_eq!(editor.settled(), [IN_HEADER, "src/b.cpp:4 missing-wait"]);
    assert_eq!(editor.shown(), project.found(&[]));
    while editor.all("$/progress").last().is_none_or(|progress| progress["value"]["kind"] != "end") {
        editor.receive(|_| true);
    }
    assert_eq!(editor.all("$/progress")[0]["value"]["kind"], "begin");
    assert_eq!(editor.all("sycl/status").last(), Some(&json!({ "kernels": 1, "problems": [] })));
}

#[test]
fn a_kernel_in_a_file_that_is_not_shown_still_counts() {
    let project =
        Project::new(&[("vendor/a.cpp", &CALLER.replace("noise.hpp", "../noise.hpp")), ("noise.hpp", BAD_HEADER)]);
    assert_eq!(Editor::start(&project).settled(), [IN_HEADER]);
}

#[test]
fn folders_come_and_go() {
    let project = Project::new(&[("one/a.cpp", HAZARD), ("two/b.cpp", HAZARD)]);
    let folder = |name: &str| json!({ "name": name, "uri": tower_lsp::lsp_types::Url::from_file_path(project.root.join(name)).unwrap() });
    let mut editor = Editor::start_with(&project, |params| {
        (params["rootUri"], params["workspaceFolders"]) = (Value::Null, json!([folder("one"), folder("two")]));
    });
    assert_eq!(editor.settled(), ["one/a.cpp:4 missing-wait", "two/b.cpp:4 missing-wait"]);
    let method = "workspace/didChangeWorkspaceFolders";
    editor.notify(method, json!({ "event": { "added": [], "removed": [folder("one")] } }));
    assert_eq!(editor.settled(), ["two/b.cpp:4 missing-wait"]);
    editor.notify(method, json!({ "event": { "added": [folder("one")], "removed": [folder("two")] } }));
    assert_eq!(editor.settled(), ["one/a.cpp:4 missing-wait"]);
}

#[test]
fn a_lone_file_and_an_untitled_buffer_need_no_folder() {
    let project = Project::new(&[("a.cpp", CALLER), ("noise.hpp", BAD_HEADER), ("other.cpp", HAZARD)]);
    let mut editor = Editor::start_with(&project, |params| params["rootUri"] = Value::Null);
    editor.open("noise.hpp", BAD_HEADER);
    editor.open("untitled:Untitled-1", HAZARD);
    assert_eq!(editor.settled(), [IN_HEADER, "untitled:Untitled-1:4 missing-wait"]);
    assert!(editor.actions("untitled:Untitled-1", "out[0]")[0]["edit"]["changes"]["untitled:Untitled-1"].is_array());
    editor.close("noise.hpp");
    editor.close("untitled:Untitled-1");
    assert_eq!(editor.settled(), [""; 0]);
}

#[test]
fn changes_on_disk_are_found_with_no_help_from_the_client() {
    let project = Project::new(&[("a.cpp", CALLER), ("noise.hpp", CLEAN_HEADER)]);
    let mut editor = Editor::start(&project);
    assert_eq!(editor.settled(), [""; 0]);
    project.write("noise.hpp", BAD_HEADER);
    project.write("new.cpp", HAZARD);
    editor.wait_for(&["new.cpp:4 missing-wait", IN_HEADER]);
    std::fs::remove_file(project.root.join("a.cpp")).unwrap();
    editor.wait_for(&["new.cpp:4 missing-wait"]);
}

#[test]
fn settings_and_compile_commands_are_reloaded() {
    let header =
        "#include <cstdlib>\n#if SEED == 2\ninline int noise() { return rand(); }\n#endif\n#define SEED_IS_READ\n";
    let project =
        Project::new(&[("a.cpp", &format!("#ifndef SEED\n#define SEED 1\n#endif\n{CALLER}")), ("noise.hpp", header)]);
    let mut editor = Editor::start(&project);
    assert_eq!(editor.settled(), [""; 0]);
    let commands = json!([{ "directory": project.root, "file": "a.cpp", "command": "icpx -fsycl -DSEED=2 -c a.cpp" }]);
    project.write("build/compile_commands.json", commands.to_string());
    editor.wait_for(&["noise.hpp:3 host-function-in-kernel"]);

    project.write("sycl-analyzer.toml", "ignor = []\n");
    let complaint = editor.receive(|message| message["method"] == "window/showMessage");
    assert!(complaint["params"]["message"].as_str().unwrap().contains("did you mean `ignore`"));
    assert_eq!(editor.settled(), ["noise.hpp:3 host-function-in-kernel"]);
    project.write("sycl-analyzer.toml", "ignore = [\"host-function-in-kernel\"]\n");
    editor.wait_for(&[]);
    editor.settled();
    assert_eq!(editor.all("sycl/status").last().unwrap()["problems"], json!([]));
}

#[test]
fn files_may_be_switched_and_deleted_during_analysis() {
    let project = Project::new(&[("noise.hpp", CLEAN_HEADER)]);
    let names: Vec<String> = (0..40).map(|index| format!("f{index:02}.cpp")).collect();
    let mut editor = Editor::start(&project);
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..30 {
        let mut changes = vec![json!({ "uri": editor.uri("noise.hpp"), "type": 2 })];
        project.write("noise.hpp", if random.bool() { CLEAN_HEADER } else { BAD_HEADER });
        for name in &names {
            match random.choice([Some(CALLER), Some(HAZARD), None]).unwrap() {
                Some(text) => project.write(name, text),
                None => drop(std::fs::remove_file(project.root.join(name))),
            }
            changes
                .push(json!({ "uri": editor.uri(name), "type": if project.root.join(name).exists() { 1 } else { 3 } }));
        }
        editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    assert!(editor.settled().len() > 3);
    assert_eq!(editor.shown(), project.found(&[]));
}

#[test]
fn a_client_that_pulls_is_pushed_only_closed_files_and_is_told_when_to_ask_again() {
    let project = Project::new(&[("a.cpp", CALLER), ("noise.hpp", BAD_HEADER)]);
    let mut editor = Editor::start_with(&project, |params| {
        params["capabilities"]["textDocument"]["diagnostic"] = json!({});
        params["capabilities"]["workspace"] = json!({ "diagnostics": { "refreshSupport": true } });
    });
    assert_eq!(editor.capabilities["diagnosticProvider"]["interFileDependencies"], true);
    assert_eq!(editor.settled(), [IN_HEADER]);
    editor.open("noise.hpp", BAD_HEADER);
    assert_eq!(editor.settled(), [""; 0]);
    let pulled = editor.request("textDocument/diagnostic", editor.document("noise.hpp"));
    assert_eq!(pulled["items"][0]["code"], "host-function-in-kernel");

    editor.open("a.cpp", &CALLER.replace("noise()", "0"));
    editor.receive(|message| message["method"] == "workspace/diagnostic/refresh");
    assert_eq!(editor.request("textDocument/diagnostic", editor.document("noise.hpp"))["items"], json!([]));
}

#[test]
fn a_client_that_only_pulls_can_ask_for_the_workspace() {
    let project = Project::new(&[("a.cpp", HAZARD), ("b.cpp", "")]);
    let mut editor =
        Editor::start_with(&project, |params| params["capabilities"]["textDocument"] = json!({ "diagnostic": {} }));
    assert_eq!(editor.capabilities["diagnosticProvider"]["workspaceDiagnostics"], true);
    let earlier = json!({ "previousResultIds": [{ "uri": editor.uri("b.cpp"), "value": "1" }] });
    let files = editor.request("workspace/diagnostic", earlier)["items"].take();
    assert_eq!((&files[0]["items"][0]["code"], &files[1]["items"]), (&json!("missing-wait"), &json!([])));
    assert!(editor.diagnostics.is_empty());
}
