use std::io::Write;

use serde_json::{Value, json};

use super::HAZARD;
use super::client::Editor;
use crate::support::Project;

#[test]
fn the_exit_status_tells_whether_it_was_shut_down() {
    let project = Project::new(&[]);
    assert_eq!(Editor::spawn(&project).error_code("sycl/kernels", Value::Null), -32002);

    let mut editor = Editor::start(&project);
    assert_eq!(editor.request("shutdown", Value::Null), Value::Null);
    assert_eq!(editor.error_code("sycl/kernels", Value::Null), -32600);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.exit_status(), Some(0));

    let mut editor = Editor::start(&project);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.exit_status(), Some(1));
}

#[test]
fn it_ends_when_its_input_closes() {
    let project = Project::new(&[]);
    let mut editor = Editor::start(&project);
    editor.input = None;
    assert_eq!(editor.exit_status(), Some(1));
}

#[test]
#[cfg(target_os = "linux")]
fn it_ends_with_the_process_that_it_was_told_of() {
    let mut parent = std::process::Command::new("sleep").arg("100").spawn().unwrap();
    let project = Project::new(&[]);
    let mut editor = Editor::start_with(&project, |params| params["processId"] = parent.id().into());
    editor.settled();
    parent.kill().unwrap();
    parent.wait().unwrap();
    assert_eq!(editor.exit_status(), Some(1));
}

#[test]
fn malformed_messages_are_refused_one_by_one() {
    let project = Project::new(&[]);
    let mut editor = Editor::start(&project);
    let deep = "[".repeat(100_000);
    for (body, code) in
        [(&b"{\"jsonrpc\":"[..], -32700), (b"\xff\0", -32700), (deep.as_bytes(), -32700), (b"[1]", -32600)]
    {
        editor.send_bytes(body);
        assert_eq!(editor.receive(|message| message["error"].is_object())["error"]["code"], code);
    }
    editor.input.as_mut().unwrap().write_all(b"noise\r\nContent-Length: many\r\n\r\n").unwrap();
    editor.send_bytes(br#"{"jsonrpc":"2.0","id":"nobody asked","result":1}"#);
    editor.notify("textDocument/didOpen", json!({ "textDocument": 3 }));
    editor.notify("textDocument/didClose", editor.document("never-opened.cpp"));
    assert_eq!(editor.error_code("textDocument/hover", json!({ "position": -1 })), -32602);
    assert_eq!(editor.error_code("$/unknown", json!({})), -32601);
    assert_eq!(editor.error_code("sycl/buildOutput", json!({ "uri": editor.uri("") })), -32602);
    assert_eq!(editor.error_code("workspace/executeCommand", json!({ "command": "sycl-analyzer.openRule" })), -32602);

    editor.open("a.cpp", HAZARD);
    assert_eq!(editor.after_edit("a.cpp"), ["a.cpp:4 missing-wait"]);
}

#[test]
fn half_of_a_surrogate_pair_keeps_its_column() {
    let project = Project::new(&[]);
    let mut editor = Editor::start(&project);
    let text = HAZARD.replace('😀', "\u{fffd}");
    let document = json!({ "uri": editor.uri("a.cpp"), "languageId": "cpp", "version": 1, "text": text });
    let open = json!({ "jsonrpc": "2.0", "method": "textDocument/didOpen", "params": { "textDocument": document } });
    editor.send_bytes(open.to_string().replace('\u{fffd}', "\\ud83d").as_bytes());
    editor.texts.insert("a.cpp".into(), (text, 1));
    editor.after_edit("a.cpp");
    assert_eq!(editor.text_in("a.cpp", &editor.diagnostics["a.cpp"][0]["range"]), "out[0]");
}

#[test]
fn edits_out_of_range_are_clamped() {
    let project = Project::new(&[]);
    let mut editor = Editor::start(&project);
    editor.open("a.cpp", HAZARD);
    let change = |start: [u32; 2], end: [u32; 2], text: &str| {
        let [start, end] = [start, end].map(|[line, character]| json!({ "line": line, "character": character }));
        json!({ "range": { "start": start, "end": end }, "text": text })
    };
    let changes = [
        change([900, 0], [u32::MAX, u32::MAX], "// end\n"),
        change([0, 999], [0, 500], "\n"),
        change([3, 7], [3, 7], "in the emoji"),
    ];
    let document = json!({ "uri": editor.uri("a.cpp"), "version": 2 });
    editor.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }));
    assert_eq!(editor.settled(), ["a.cpp:5 missing-wait"]);
    let mut far = editor.document("a.cpp");
    far["position"] = json!({ "line": 4000, "character": 4000 });
    assert_eq!(editor.request("textDocument/hover", far), Value::Null);
}

#[test]
fn a_burst_of_changes_is_applied_in_order() {
    let project = Project::new(&[]);
    let mut editor = Editor::start(&project);
    editor.open("a.cpp", HAZARD);
    for _ in 0..5_000 {
        editor.edit("a.cpp", 0..0, "é{\n");
        editor.edit("a.cpp", 0..4, "");
    }
    editor.edit("a.cpp", 0..0, "\n");
    assert_eq!(editor.settled(), ["a.cpp:5 missing-wait"]);
}

#[test]
fn a_request_that_waits_can_be_cancelled() {
    let project = Project::new(&[("a.cpp", HAZARD)]);
    let mut editor = Editor::start(&project);
    // In one write, and before the workspace is listed.
    let request = json!({ "jsonrpc": "2.0", "id": 70, "method": "sycl/kernels" }).to_string();
    let cancel = json!({ "jsonrpc": "2.0", "method": "$/cancelRequest", "params": { "id": 70 } }).to_string();
    let frames = [request, cancel].map(|body| format!("Content-Length: {}\r\n\r\n{body}", body.len())).concat();
    editor.input.as_mut().unwrap().write_all(frames.as_bytes()).unwrap();
    assert_eq!(editor.response(70)["error"]["code"], -32800);
}
