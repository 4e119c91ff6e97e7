use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::client::Editor;
use super::{BAD_HEADER, CALLER, CLEAN_HEADER, HAZARD, IN_HEADER};
use crate::support::Project;

#[test]
fn a_finding_appears_on_open_and_clears_with_its_fix() {
    for encoding in ["utf-8", "utf-16"] {
        let project = Project::new(&[("my café.cpp", "")]);
        let offer = json!({ "positionEncodings": ["utf-32", encoding] });
        let mut editor = Editor::start_with(&project, |params| params["capabilities"]["general"] = offer);
        assert_eq!(editor.capabilities["positionEncoding"], encoding);

        let name = "my café.cpp";
        editor.open(name, HAZARD);
        assert_eq!(editor.after_edit(name), ["my café.cpp:4 missing-wait"]);
        let found = editor.diagnostics[name][0].clone();
        assert_eq!(editor.text_in(name, &found["range"]), "out[0]");
        assert!(editor.text_in(name, &found["relatedInformation"][0]["location"]["range"]).contains("memcpy"));

        let fix = editor.actions(name, "out[0]").remove(0);
        editor.apply(name, &fix);
        assert!(editor.text(name).contains("q.memcpy(out, dev, sizeof(int)).wait();"));
        assert_eq!(editor.after_edit(name), [""; 0]);
    }
}

#[test]
fn editing_a_header_updates_open_and_closed_files() {
    let external = "SYCL_EXTERNAL int noise();\n";
    let project = Project::new(&[("a.cpp", CALLER), ("noise.hpp", CLEAN_HEADER)]);
    let mut editor = Editor::start(&project);
    editor.open("noise.hpp", CLEAN_HEADER);
    assert_eq!(editor.settled(), [""; 0]);
    editor.replace("noise.hpp", "4", "std::rand()");
    assert_eq!(editor.settled(), [IN_HEADER]);

    editor.open("a.cpp", CALLER);
    editor.replace("a.cpp", "noise()", "0");
    assert_eq!(editor.settled(), [""; 0]);
    editor.close("a.cpp");
    assert_eq!(editor.settled(), [IN_HEADER]);

    editor.replace("noise.hpp", BAD_HEADER, external);
    let shown = editor.settled();
    project.write("noise.hpp", external);
    assert_eq!(shown, project.found(&[]));
}

#[test]
fn editing_a_callee_in_another_source_file_updates_its_caller() {
    let (header, body) =
        ("SYCL_EXTERNAL int noise();\n", "#include \"noise.hpp\"\nSYCL_EXTERNAL int other() { return 4; }\n");
    let project = Project::new(&[("a.cpp", CALLER), ("noise.hpp", header), ("noise.cpp", body)]);
    let mut editor = Editor::start(&project);
    editor.open("noise.cpp", body);
    let undefined = editor.settled();
    assert_eq!((undefined.len(), &undefined), (1, &project.found(&[])));
    editor.replace("noise.cpp", "other", "noise");
    assert_eq!(editor.settled(), [""; 0]);
    editor.replace("noise.cpp", "4", "rand()");
    assert_eq!(editor.settled(), ["noise.cpp:2 host-function-in-kernel"]);
}

const TYPED_INTO: &str = "\
#include <sycl/sycl.hpp>
#include <cstdlib>
#include <iostream>
int scale(sycl::queue &q, int *out, int n) {
  int *dev = sycl::malloc_device<int>(n, q); q.fill(dev, 0, n).wait();

  q.memcpy(out, dev, n * sizeof(int));
  int first = out[0];
  std::cout << std::rand();
  q.wait();
  sycl::free(dev, q);
  return first;
}
";

const KERNEL: &str = "\
q.parallel_for(sycl::range<1>(n), [=](sycl::id<1> i) {
    if (i < n) { dev[i] = sycl::min(int(i), 4); } /* \"clamped\" */
  }).wait();";

#[test]
fn typing_a_kernel_key_by_key_neither_hides_nor_adds_a_finding() {
    let mut styles = vec![false, true];
    'typing: while let Some(&closes_brackets) = styles.last() {
        let project = Project::new(&[]);
        let mut editor = Editor::start(&project);
        editor.open("a.cpp", TYPED_INTO);
        assert_eq!(editor.settled(), ["a.cpp:8 missing-wait"]);
        let mut key_times = [Instant::now(); 2];
        for (cursor, key) in (TYPED_INTO.find("\n\n").unwrap() + 1..).zip(KERNEL.chars()) {
            let is_skipped = closes_brackets && ")}]".contains(key);
            let closer = "({[".find(key).filter(|_| closes_brackets).map_or("", |index| &")}]"[index..=index]);
            if !is_skipped {
                key_times = [key_times[1], Instant::now()];
                editor.edit("a.cpp", cursor..cursor, &format!("{key}{closer}"));
            }
            editor.after_edit("a.cpp");
            // A busy machine can put in the pause after which half-typed code is taken as it is.
            if key_times[0].elapsed() >= Duration::from_secs(1) {
                continue 'typing;
            }
            let shown = editor.diagnostics["a.cpp"].as_array().unwrap().iter();
            let shown: Vec<_> =
                shown.map(|found| (found["code"].clone(), editor.text_in("a.cpp", &found["range"]))).collect();
            assert_eq!(shown, [(json!("missing-wait"), "out[0]")], "after typing\n{}", editor.text("a.cpp"));
        }
        assert_eq!(editor.settled(), ["a.cpp:10 missing-wait"]);
        assert_eq!(editor.request("sycl/kernels", Value::Null).as_array().unwrap().len(), 1);
        styles.pop();
    }
}

#[test]
fn any_edits_that_end_balanced_give_the_findings_of_a_fresh_check() {
    let pieces = [
        "é😀",
        "/* ü */",
        "\r\n",
        " ",
        "{",
        "}",
        "(",
        ")",
        "\"",
        "/*",
        ";",
        ".wait()",
        "q.wait();\r\n",
        "std::rand();",
        "noise();",
        "// NOLINT\r\n",
        "sycl::free(dev, q);\r\n",
        "#if 0\r\n",
        "#endif\r\n",
        "dev[0] = 1;",
        "//",
    ];
    let main = TYPED_INTO.replace("\n\n", &format!("\n  {}\n", KERNEL.replace("4)", "noise())")));
    let main = main.replace("<iostream>", "\"noise.hpp\" // ñ");
    let files = [("a.cpp", main.as_str()), ("noise.hpp", BAD_HEADER), ("b.cpp", HAZARD)];
    let files = files.map(|(name, text)| (name, text.replace('\n', "\r\n")));
    let run = |seed: u64| {
        let mut random = fastrand::Rng::with_seed(seed);
        let project = Project::new(&[("closed.cpp", CALLER)]);
        files.iter().for_each(|(name, text)| project.write(name, text));
        let offer = json!({ "positionEncodings": [if seed.is_multiple_of(2) { "utf-8" } else { "utf-16" }] });
        let mut editor = Editor::start_with(&project, |params| params["capabilities"]["general"] = offer);
        files.iter().for_each(|(name, text)| editor.open(name, text));
        let mut compared = 0;
        for round in 0..4 {
            let mut undo = Vec::new();
            for _ in 0..random.usize(1..6) {
                let name = files[random.usize(..files.len())].0;
                let text = editor.text(name).to_owned();
                let cut =
                    |at: usize| text.floor_char_boundary(at - usize::from(text.as_bytes()[..at].ends_with(b"\r")));
                let ends: Vec<usize> = text.match_indices("\r\n").map(|(at, _)| at + 2).collect();
                let start =
                    if random.bool() { cut(random.usize(..=text.len())) } else { random.choice(ends).unwrap_or(0) };
                let end = if random.u8(..4) == 0 { cut(text.len().min(start + random.usize(..12))) } else { start };
                let piece = pieces[random.usize(..pieces.len())];
                editor.edit(name, start..end, piece);
                undo.push((name, start..start + piece.len(), text[start..end].to_owned()));
                if random.bool() {
                    editor.after_edit(name);
                }
            }
            while let Some(at) =
                undo.iter().rposition(|edit| !sycl_analyzer::analysis::is_balanced(editor.text(edit.0)))
            {
                let (name, bytes, old) = undo.remove(at);
                editor.edit(name, bytes, &old);
            }
            editor.settled();
            files.iter().for_each(|(name, _)| project.write(name, editor.text(name)));
            let expected = project.check(&[]);
            compared += expected.len();
            editor.texts.insert("closed.cpp".into(), (CALLER.into(), 0));
            assert_eq!(as_shown(&editor), as_checked(&expected), "seed {seed}, round {round}: {:#?}", editor.texts);
        }
        compared
    };
    let seeds = std::env::var("SEEDS").map_or(12, |count| count.parse().unwrap());
    for first in (0..seeds).step_by(12) {
        let compared: usize = std::thread::scope(|scope| {
            let runs: Vec<_> = (first..first + 12).map(|seed| scope.spawn(move || run(seed))).collect();
            runs.into_iter().map(|run| run.join().unwrap()).sum()
        });
        assert!(compared > 12);
    }
}

fn as_checked(findings: &[Value]) -> Vec<Value> {
    let fields = ["file", "rule", "message", "line", "column", "end_line", "end_column"];
    findings.iter().map(|finding| fields.iter().map(|field| finding[field].clone()).collect()).collect()
}

fn as_shown(editor: &Editor) -> Vec<Value> {
    let mut shown = Vec::new();
    for (name, diagnostics) in &editor.diagnostics {
        let place = |position: &Value| {
            let line = editor.text(name)[..editor.offset(name, position)].rsplit('\n').next().unwrap();
            (position["line"].as_u64().unwrap() + 1, line.chars().count() + 1)
        };
        for found in diagnostics.as_array().unwrap() {
            let (start, end) = (place(&found["range"]["start"]), place(&found["range"]["end"]));
            let message = found["message"].as_str().unwrap().lines().next();
            shown.push(json!([name, found["code"], message, start.0, start.1, end.0, end.1]));
        }
    }
    shown
}
