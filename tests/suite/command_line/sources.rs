//! The command line together with the source rules.

use std::process::Command;

use super::refusal;
use crate::support::{Project, Run, repository};

const EARLY_READ: &str = "#include <sycl/sycl.hpp>
int first(sycl::queue &q, const int *device) {
  int out[1];
  q.memcpy(out, device, sizeof out);
  return out[0];
}
";

fn kernel(declarations: &str, body: &str) -> String {
    format!(
        "#include <sycl/sycl.hpp>\n{declarations}\nvoid run(sycl::queue &q) {{ q.single_task([=] {{ {body} }}).wait(); }}\n"
    )
}

#[test]
fn a_file_has_the_same_findings_alone_as_with_the_rest() {
    let helpers = "inline void helper() {\n  std::fopen(\"a\", \"r\");\n  printf(\"b\");\n}\ninline void host() { printf(\"c\"); }\n";
    let project = Project::new(&[
        ("sycl-analyzer.toml", "select = [\"host-function-in-kernel\", \"debug-output-in-kernel\", \"missing-wait\"]"),
        ("include/helpers.hpp", helpers),
        ("src/a.cpp", &kernel("#include \"helpers.hpp\"", "helper();")),
        ("src/b.cpp", EARLY_READ),
    ]);
    let all = project.found(&[]);
    assert!(all.contains(&"include/helpers.hpp:2 host-function-in-kernel".into()), "{all:?}");
    let printed: Vec<_> = all.iter().filter(|found| found.ends_with("debug-output-in-kernel")).collect();
    assert_eq!(printed, ["include/helpers.hpp:3 debug-output-in-kernel"]);
    assert_eq!(["include/helpers.hpp", "src/a.cpp", "src/b.cpp"].map(|file| project.found(&[file])).concat(), all);
}

#[test]
fn vendored_code_is_read_for_facts() {
    let launcher =
        "#include <sycl/sycl.hpp>\ntemplate <class F> void launch(sycl::queue &q, F f) { q.single_task(f).wait(); }\n";
    let user = "#include \"launch.hpp\"\nvoid f(sycl::queue &q) { launch(q, [] { std::fopen(\"a\", \"r\"); }); }\n";
    let project = Project::new(&[("vendor/launch.hpp", launcher), ("vendor/own.cpp", EARLY_READ), ("a.cpp", user)]);
    assert_eq!(project.found(&[]), ["a.cpp:2 host-function-in-kernel"]);
}

#[test]
fn the_settings_describe_functions_and_macros() {
    let source = kernel("namespace app { inline void log() {} }", "app::log(); STEP;");
    let project = Project::new(&[("a.cpp", &source)]);
    assert_eq!(project.check(&[]).len(), 0);
    for settings in ["functions.host-only = [\"app::log\"]", "defines = ['STEP=std::fopen(\"a\", \"r\")']"] {
        project.write("sycl-analyzer.toml", settings);
        assert_eq!(project.found(&[]), ["a.cpp:3 host-function-in-kernel"], "{settings}");
    }
}

#[test]
fn fix_and_diff_make_the_same_change_and_leave_nothing() {
    let before = format!("\u{feff}// Größe\r\n{}", EARLY_READ.replace('\n', "\r\n"));
    let after = before.replace("sizeof out);", "sizeof out).wait();");
    let project = Project::new(&[("my src/a.cpp", &before)]);
    let diff = project.run(&["check", "--diff"]);
    assert_eq!((diff.status, project.read("my src/a.cpp")), (1, before.clone()));

    let run = project.run(&["check", "--fix"]);
    assert_eq!((run.status, project.read("my src/a.cpp")), (0, after.clone()));
    assert!(run.stderr.starts_with("Fixed 1 finding in 1 file.\n"), "{run:#?}");
    assert_eq!(project.run(&["check", "--diff"]).status, 0);

    project.write("my src/a.cpp", &before);
    let mut git = Command::new("git");
    git.args(["-c", "core.autocrlf=false", "apply"]).current_dir(&project.root);
    assert_eq!(Run::of(&mut git, diff.stdout.as_bytes()).status, 0);
    assert_eq!(project.read("my src/a.cpp"), after);
}

#[test]
fn an_unsafe_fix_needs_its_flag() {
    let source = "#include <sycl/sycl.hpp>\nvoid f(sycl::queue &q) { int a[4]; q.memset(a, 0, sizeof a).wait(); }\n";
    let project = Project::new(&[("a.cpp", source)]);
    assert_eq!((project.run(&["check", "--fix"]).status, project.read("a.cpp").as_str()), (1, source));
    assert!(refusal(&project, &["check", "--unsafe-fixes"]).contains("--fix"));
    assert_eq!(project.run(&["check", "--fix", "--unsafe-fixes"]).status, 0);
    assert_ne!(project.read("a.cpp"), source);
}

#[test]
fn the_summary_and_statistics_say_what_was_seen_and_what_was_not() {
    let source = kernel("#include \"absent.hpp\"\ninline void known() {}", "known(); mystery();");
    let stderr = Project::new(&[("a.cpp", &source), ("b.cpp", "")]).run(&["check", "--statistics"]).stderr;
    for expected in [
        "unresolved calls in device code: 1 of 2 (50.0%)\n      1  mystery  (a.cpp:4:",
        "missing includes: 1\n      1  absent.hpp  (a.cpp:2:",
        "Checked 2 files (1 with SYCL), 1 kernel and 2 device functions: no findings.",
    ] {
        assert!(stderr.contains(expected), "{stderr}");
    }
}

#[cfg(unix)]
#[test]
fn an_unreadable_file_is_named_and_the_rest_is_still_checked() {
    let project = Project::new(&[("a.cpp", EARLY_READ)]);
    assert!(Command::new("mkfifo").arg(project.root.join("b.cpp")).status().unwrap().success());
    let run = project.run(&["check", "a.cpp", "b.cpp", "--format", "concise"]);
    assert!(run.status == 2 && run.stdout.contains("[missing-wait]"), "{run:#?}");
    assert!(run.stderr.contains("cannot read b.cpp: not a regular file"), "{run:#?}");
}

#[test]
fn the_shipped_queries_fire_on_their_marked_lines_only() {
    let source = "#include <sycl/sycl.hpp>
using namespace sycl;  // using-namespace-sycl
using namespace std;
void f(queue &q, int *a) {
  using namespace sycl;
  queue gpu(sycl::gpu_selector_v);  // hard-coded-device
  queue any{default_selector_v};
  printf(\"host\");
  for (int i = 0; i < 4; ++i) {
    q.fill(a, i, 1).wait();  // wait-in-loop
    q.single_task([=] { ext::oneapi::experimental::printf(\"device\"); });  // debug-output-in-kernel
    q.wait();
  }
  q.fill(a, 0, 1).wait();
}
";
    let marked = source.lines().zip(1..).filter_map(|(line, number)| Some((number, line.split_once("// ")?.1)));
    let (expected, rules): (Vec<_>, Vec<_>) = marked.map(|(line, rule)| (format!("a.cpp:{line} {rule}"), rule)).unzip();
    assert_eq!(rules.len(), std::fs::read_dir(repository("queries/rules")).unwrap().count());
    assert_eq!(Project::new(&[("a.cpp", source)]).found(&["--select", &rules.join(",")]), expected);
}

#[test]
fn the_hook_is_offered_the_files_that_are_checked() {
    let hooks = std::fs::read_to_string(repository(".pre-commit-hooks.yaml")).unwrap();
    let extensions = hooks.split_once(r"\.(").unwrap().1.split_once(')').unwrap().0.replace('\\', "");
    assert!(
        extensions
            .split('|')
            .all(|extension| sycl_analyzer::analysis::is_source_file(format!("a.{extension}").as_ref()))
    );
}

#[test]
fn a_pasted_name_gets_the_macros_of_each_includer() {
    let header = "#define PICK(name) pick_##name()\ninline int value() { return PICK(seed); }\n";
    let [fixed, random] =
        ["4", "rand()"].map(|it| kernel(&format!("#define pick_seed() {it}\n#include \"value.hpp\""), "value();"));
    for (a, b) in [(&fixed, &random), (&random, &fixed)] {
        let project = Project::new(&[("value.hpp", header), ("a.cpp", a), ("b.cpp", b)]);
        assert_eq!(project.found(&[]), ["value.hpp:2 host-function-in-kernel"]);
    }
}

#[test]
fn a_result_type_that_recurs_on_an_unknown_spends_no_budget() {
    let overloads = ["T &", "const T &", "T &&", "const T &&"]
        .map(|ty| format!("template <class T> auto operator()({ty} t) const -> decltype(Nth<N - 1>()(t.next));\n"));
    let text = format!(
        "#include <sycl/sycl.hpp>\ntemplate <int N> struct Nth {{ {} }};\ntemplate <int N, class T> void f(sycl::queue &q, T t) {{\n\
         Nth<N>()(t); int *p = sycl::malloc_device<int>(1, q); free(p); }}\n",
        overloads.concat().replace('\n', " ")
    );
    assert_eq!(Project::new(&[("a.cpp", &text)]).found(&[]), ["a.cpp:4 mismatched-free"]);
}

#[test]
fn unqualified_sycl_in_a_header_makes_its_includer_sycl() {
    let launch =
        "void run(queue &q) { q.submit([&](handler &h) { h.parallel_for(range<1>(4), [=](id<1>) { step(); }); }); }\n";
    let main =
        "#include \"absent.h\"\nvoid step() { rand(); }\n#include \"run.hpp\"\nint main() { queue q; run(q); }\n";
    let project = Project::new(&[("run.hpp", launch), ("main.cpp", main)]);
    assert_eq!(project.found(&[]), ["main.cpp:2 host-function-in-kernel"]);
}
