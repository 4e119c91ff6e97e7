use serde_json::{Value, json};

use super::client::Editor;
use super::{CALLER, CLEAN_HEADER, HAZARD};
use crate::support::Project;

const PROGRAM: &str = "\
#include <sycl/sycl.hpp>
float twice(float x) { return 2 * x; }
int main() {
  sycl::queue q{sycl::property::queue::in_order{}};
  const int n = 64;
  float *in = sycl::malloc_shared<float>(n, q);
  float *out = sycl::malloc_device<float>(n, q);
  q.fill(in, 1.0f, n);
  q.parallel_for<class Double>(n, [=](sycl::id<1> i) {
    out[i] = twice(in[i]);
  }).wait();
  sycl::free(in, q);
  sycl::free(out, q);
}
";

fn hover(editor: &mut Editor, needle: &str) -> String {
    let hover = editor.request("textDocument/hover", editor.at("a.cpp", needle));
    hover["contents"]["value"].as_str().unwrap_or_default().replace(&editor.uri("a.cpp"), "a.cpp")
}

#[test]
fn hovers_describe_pointers_queues_kernels_and_functions() {
    let project = Project::new(&[]);
    let mut editor = Editor::start(&project);
    editor.open("a.cpp", PROGRAM);
    assert_eq!(
        hover(&mut editor, "out, q"),
        "`out` points to **device USM**: `n elements`, allocated at [line 7](a.cpp#L7)"
    );
    assert_eq!(hover(&mut editor, "q.fill"), "`q` is an **in-order** queue, made at [line 4](a.cpp#L4)");
    let kernel = hover(&mut editor, "[=]");
    assert!(
        kernel.starts_with("**Kernel** `Double`\n- captures `") && kernel.ends_with("- reads `in`\n- writes `out`"),
        "{kernel}"
    );
    assert_eq!(
        hover(&mut editor, "twice"),
        "`twice` runs on the **device**, reached by 1 kernel\n- `Double` at [line 9](a.cpp#L9)"
    );
    assert_eq!(hover(&mut editor, "const int"), "");

    editor.replace("a.cpp", "<class Double>", "");
    assert_eq!(hover(&mut editor, "parallel_for"), kernel.replace("Double", "main"));

    editor.replace("a.cpp", "int main() {", "int main() {\n  if (");
    assert!(hover(&mut editor, "out, q").ends_with("[line 8](a.cpp#L8)"));
}

#[test]
fn inlay_hints_are_off_until_they_are_asked_for() {
    let project = Project::new(&[]);
    let mut editor = Editor::start(&project);
    editor.open("a.cpp", PROGRAM);
    let mut params = editor.at("a.cpp", "#include");
    params["range"]["end"]["line"] = 99.into();
    assert_eq!(editor.request("textDocument/inlayHint", params.clone()), Value::Null);
    editor
        .notify("workspace/didChangeConfiguration", json!({ "settings": { "sycl-analyzer": { "inlayHints": true } } }));
    let after = |needle: &str| editor.position("a.cpp", PROGRAM.find(needle).unwrap() + needle.len());
    let expected =
        json!([{ "position": after("*in"), "label": ": shared" }, { "position": after("*out"), "label": ": device" }]);
    assert_eq!(editor.request("textDocument/inlayHint", params), expected);
}

#[test]
fn a_lens_leads_from_a_function_to_a_kernel_in_another_file() {
    let project = Project::new(&[("a.cpp", CALLER), ("noise.hpp", CLEAN_HEADER)]);
    let mut editor = Editor::start(&project);
    editor.open("noise.hpp", CLEAN_HEADER);
    let kernels = editor.request("sycl/kernels", Value::Null);
    assert_eq!(
        (&kernels[0]["name"], &kernels[0]["function"], &kernels[1]),
        (&json!("Fill"), &json!("fill"), &Value::Null)
    );
    let shaded = editor.all("sycl/deviceCode").pop().unwrap();
    assert!(editor.text_in("noise.hpp", &shaded["ranges"][0]).ends_with("{ return 4; }"));

    let lens = editor.request("textDocument/codeLens", editor.document("noise.hpp"))[0].take();
    assert_eq!(lens["command"]["title"], "reached by 1 kernel: Fill");
    editor.send_request("workspace/executeCommand", lens["command"].clone());
    let shown = editor.receive(|message| message["method"] == "window/showDocument")["params"].take();
    assert_eq!((&shown["uri"], &shown["selection"]["start"]["line"]), (&json!(editor.uri("a.cpp")), &json!(3)));
}

#[test]
fn a_finding_can_be_suppressed_and_its_page_opened() {
    let project = Project::new(&[]);
    let mut editor = Editor::start(&project);
    editor.open("a.cpp", HAZARD);
    assert_eq!(editor.actions("a.cpp", "read_back"), [""; 0]);
    let [_fix, suppress, page] = editor.actions("a.cpp", "out[0]").try_into().unwrap();

    editor.send_request("workspace/executeCommand", page["command"].clone());
    let shown = editor.receive(|message| message["method"] == "window/showDocument");
    let file =
        tower_lsp::lsp_types::Url::parse(shown["params"]["uri"].as_str().unwrap()).unwrap().to_file_path().unwrap();
    assert!(std::fs::read_to_string(&file).unwrap().starts_with("# missing-wait\n"));

    editor.apply("a.cpp", &suppress);
    assert!(editor.text("a.cpp").contains("// NOLINTNEXTLINE(sycl-missing-wait)\n"));
    assert_eq!(editor.after_edit("a.cpp"), [""; 0]);
    drop(editor);
    assert!(!file.exists());
}

#[test]
fn fix_all_does_what_check_fix_does() {
    let text = format!("{HAZARD}{}", HAZARD.replace("read_back", "again"));
    let project = Project::new(&[("a.cpp", &text)]);
    let mut editor = Editor::start(&project);
    editor.open("a.cpp", &text);
    let mut params = editor.at("a.cpp", "#include");
    params["context"]["only"] = json!(["source.fixAll"]);
    let all = editor.request("textDocument/codeAction", params)[0].take();
    editor.apply("a.cpp", &all);
    assert_eq!(editor.after_edit("a.cpp"), [""; 0]);
    project.run(&["check", "--fix"]);
    assert_eq!(editor.text("a.cpp"), project.read("a.cpp"));
}

#[test]
fn no_fix_is_offered_for_text_that_was_not_analysed() {
    let project = Project::new(&[]);
    let mut editor = Editor::start(&project);
    editor.open("a.cpp", HAZARD);
    editor.after_edit("a.cpp");
    editor.replace("a.cpp", "(int));", "(int)).wait(;");
    assert_eq!(editor.after_edit("a.cpp"), ["a.cpp:4 missing-wait"]);
    assert!(editor.actions("a.cpp", "out[0]").iter().all(|action| !action.to_string().contains(".wait()\"")));
}
