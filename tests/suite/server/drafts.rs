//! Edits of a file that is slow to analyse.

use serde_json::json;

use super::client::Editor;
use crate::support::Project;

const EDITED: &str = "\
#include <sycl/sycl.hpp>
int noise() { return 4; }
void fill(sycl::queue &q, int *data) { q.single_task([=] { data[0] = noise(); }).wait(); }
void own(sycl::queue &q) { int *p = sycl::malloc_device<int>(1, q); free(p); }
int first(sycl::queue &q, int *data) { q.wait(); int unused; return data[0]; }
void caller(sycl::queue &q) { int *d = sycl::malloc_device<int>(1, q); first(q, d); sycl::free(d, q); }
";

fn slow_project() -> (Project, String) {
    let sums = "data[i] += data[i] * 2 + 1;".repeat(40);
    let filler = (0..200).map(|n| {
        format!(
            "void f{n}(sycl::queue &q, int *data) {{ q.parallel_for(8, [=](sycl::id<1> i) {{ {sums} }}).wait(); }}\n"
        )
    });
    let text = EDITED.to_owned() + &filler.collect::<String>();
    (Project::new(&[("a.cpp", &text)]), text)
}

#[test]
fn the_first_answer_has_the_edit_and_keeps_what_callers_showed() {
    let (project, text) = slow_project();
    let mut editor = Editor::start(&project);
    editor.open("a.cpp", &text);
    let before = editor.settled();
    let [freed, from_caller] = [0, 1].map(|index| before[index].as_str());
    assert_eq!(freed, "a.cpp:4 mismatched-free");
    for (old, new, expected) in [
        ("int unused;", "int spare;", &[freed, from_caller][..]),
        ("return 4", "return rand()", &["a.cpp:2 host-function-in-kernel", freed, from_caller]),
        ("free(p)", "free(p, q)", &["a.cpp:2 host-function-in-kernel", from_caller]),
    ] {
        editor.replace("a.cpp", old, new);
        assert_eq!(editor.after_edit("a.cpp"), expected);
        project.write("a.cpp", editor.text("a.cpp"));
        assert_eq!(editor.settled(), project.found(&[]));
    }
}

#[test]
fn a_pull_is_told_to_ask_again_for_what_only_a_caller_shows() {
    let (project, text) = slow_project();
    let mut editor = Editor::start_with(&project, |params| {
        params["capabilities"]["textDocument"]["diagnostic"] = json!({});
        params["capabilities"]["workspace"] = json!({ "diagnostics": { "refreshSupport": true } });
    });
    editor.open("a.cpp", &text);
    editor.settled();
    let refreshes = editor.all("workspace/diagnostic/refresh").len();
    editor.replace("a.cpp", "return data[0]", "return data[0] + data[0 + 0]");
    editor.settled();
    while editor.all("workspace/diagnostic/refresh").len() == refreshes {
        editor.receive(|_| true);
    }
    project.write("a.cpp", editor.text("a.cpp"));
    let pulled = editor.request("textDocument/diagnostic", editor.document("a.cpp"));
    assert_eq!(pulled["items"].as_array().unwrap().len(), project.found(&[]).len());
}
