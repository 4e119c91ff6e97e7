//! Hostile and half-typed source: it ends, names the limit that it met, and leaves the rest checked.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use sycl_analyzer::analysis::{Analyzer, Options, source_files};
use sycl_analyzer::cpp::Excerpt;

use crate::support::{Project, repository};

const SYCL: &str = "#include <sycl/sycl.hpp>\n";
const MISTAKE: &str = "void mistake(sycl::queue &q) { int *p = sycl::malloc_device<int>(1, q); free(p); }\n";
const MANY: usize = 100_000;

/// The reasons that `hostile.cpp` was not checked in full. The mistake in the file beside it must be found.
fn reasons(project: &Project) -> Vec<String> {
    project.write("good.cpp", [SYCL, MISTAKE].concat());
    let findings = project.check(&[]);
    assert!(findings.iter().any(|it| it["file"] == "good.cpp" && it["rule"] == "mismatched-free"), "{findings:#?}");
    let incomplete = findings.iter().filter(|it| it["rule"] == "analysis-incomplete");
    incomplete.map(|it| it["message"].as_str().unwrap().to_owned()).collect()
}

fn with_source(text: &str) -> Project {
    Project::new(&[("hostile.cpp", &[SYCL, text].concat())])
}

fn in_kernel(statements: &str) -> String {
    format!("void run(sycl::queue &q, int a) {{ q.single_task([=] {{ {statements} }}); }}\n")
}

fn lines(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|index| line(index, index + 1) + "\n").collect()
}

fn nest(open: &str, inner: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), inner, &close.repeat(depth)].concat()
}

#[track_caller]
fn assert_refused(project: &Project, limit: &str) {
    let reasons = reasons(project);
    assert!(!reasons.is_empty() && reasons.iter().all(|reason| reason.contains(limit)), "{reasons:#?}");
}

#[track_caller]
fn assert_checked(project: &Project) {
    assert_eq!(reasons(project), [""; 0]);
}

#[test]
fn deep_nesting_is_refused() {
    for text in [
        in_kernel(&format!("int b = {};", nest("(", "a", ")", MANY))),
        in_kernel(&nest("{;", "", "}", MANY)),
        in_kernel(&nest("[=] {", "", "}();", MANY)),
        in_kernel(&format!("int b = a{};", " + a".repeat(MANY))),
        in_kernel(&format!("int b = {}a;", "!".repeat(MANY))),
        in_kernel(&("if (a) {} else ".repeat(MANY / 10) + ";")),
        in_kernel(&format!("a{};", "::a".repeat(MANY))),
        nest("struct A {", "", "};", MANY),
        nest("namespace a {", "", "}", MANY),
        format!("namespace a{} {{}}", "::a".repeat(MANY)),
    ] {
        assert_refused(&with_source(&text), "nested");
    }
}

#[test]
fn a_huge_function_is_refused() {
    assert_refused(&with_source(&in_kernel(&("if (a) {} else ".repeat(MANY) + ";"))), "a declaration has more than");
}

#[test]
fn nesting_below_the_limit_is_checked() {
    for text in [
        in_kernel(&format!("int b = {};", nest("(", "a", ")", 900))),
        in_kernel(&nest("[=] {", "", "}();", 150)),
        in_kernel(&nest("for (int i = 0; i < a; ++i) {", "", "}", 300)),
        in_kernel(&format!("{} b;", nest("V<", "int", " >", 300))) + "template <class T> struct V { T t; };",
        nest("struct A {", MISTAKE, "};", 400),
        nest("namespace a {", MISTAKE, "}", 900),
    ] {
        assert_checked(&with_source(&text));
    }
}

#[test]
fn macros_that_double_are_refused() {
    let doubling = lines(60, |this, next| format!("#define M{this} M{next} M{next}"));
    let quoting = format!("#define S(x) #x\n#define Q(x) S(x)\nauto s = {};", nest("Q(", "a", ")", 60));
    let pasting = format!("#define J(x) x##x\n#define P(x) J(x)\nint {};", nest("P(", "a", ")", 60));
    for text in [format!("{doubling}M0"), quoting, pasting] {
        assert_refused(&with_source(&text), "macros");
    }
}

#[test]
fn a_large_header_included_again_and_again_is_refused() {
    let project = with_source(&"#include \"a.h\"\n".repeat(MANY));
    project.write("a.h", lines(MANY / 10, |this, _| format!("int n{this};")));
    assert_refused(&project, "steps");
}

#[test]
fn include_cycles_are_refused() {
    let project = with_source("#include \"a.h\"\n");
    project.write("a.h", "#include \"a.h\"\n#include \"a.h\"\n");
    assert_refused(&project, "includes nest");
}

#[cfg(unix)]
#[test]
fn link_cycles_and_endless_files_are_passed_over() {
    let project = with_source("#include \"a.h\"\n#include \"pipe.h\"\n#include \"/dev/zero\"\n#include \"loop.h\"\n");
    project.write("a.h", "#pragma once\n#include \"left/a.h\"\n#include \"right/a.h\"\n");
    for (target, link) in [(".", "left"), (".", "right"), ("loop.h", "loop.h")] {
        std::os::unix::fs::symlink(target, project.root.join(link)).unwrap();
    }
    assert!(std::process::Command::new("mkfifo").arg(project.root.join("pipe.h")).status().unwrap().success());
    project.write("hostile.cpp", project.read("hostile.cpp") + MISTAKE);
    assert_eq!(project.found(&["hostile.cpp"]), ["hostile.cpp:6 mismatched-free"]);
}

#[test]
fn call_graphs_that_fan_out_end() {
    let calls = lines(60, |this, next| format!("int f{next}(int a) {{ return f{this}(a + 1) + f{this}(a * 2); }}"));
    assert_checked(&with_source(&format!("int f0(int a) {{ return a; }}\n{calls}{}", in_kernel("f60(a);"))));
    let template = "template <int N> int f(int a) { return f<2 * N>(a) + f<2 * N + 1>(a); }\n";
    assert_checked(&with_source(&[template, &in_kernel("f<1>(a);")].concat()));
}

#[test]
fn types_that_refer_to_themselves_or_double_end() {
    let pairs = lines(60, |this, next| format!("using T{next} = P<T{this}, T{this}>;"));
    let bases = lines(60, |this, next| format!("struct T{next} : T{this}, P<T{this}, int> {{ T{this} a, b; }};"));
    for types in [
        "using T60 = T60;",
        "using A = T60 *; using T60 = A::B;",
        "struct T60 : T60 { T60 a, b; };",
        "struct A : T60 {}; struct T60 : A, A {};",
        "template <class T> struct G : G<G<T>>, G<T *> { G<T[2]> a; }; using T60 = G<int>;",
        "namespace a = b; namespace b = a; using namespace a; using T60 = a::T60;",
        "constexpr int n = n + n; using T60 = decltype(T60::a)[n];",
        &format!("using T0 = int;\n{pairs}"),
        &format!("struct T0 {{}};\n{bases}"),
    ] {
        let user = "void run(sycl::queue &q) { T60 t; q.single_task([=] { t.f(t.z, sizeof(T60)); }); }";
        assert_checked(&with_source(&format!(
            "template <class A, class B> struct P {{ A a; B b; }};\n{types}\n{user}"
        )));
    }
}

#[test]
fn checking_one_file_follows_only_the_callers_that_reach_it() {
    let defining = |body: &str| format!("#include \"api.h\"\n{body}");
    let project = Project::new(&[
        ("api.h", &[SYCL, "void inner(int *data);\nvoid middle(int *data);\nvoid apart(int *data);\n"].concat()),
        ("inner.cpp", &defining("void inner(int *data) { free(data); }")),
        (
            "middle.cpp",
            &defining(
                "static void pass(int *data) { inner(data); }\nvoid middle(int *p) { pass(p); }\nvoid apart(int *data) {}",
            ),
        ),
        ("outer.cpp", &defining("void outer(sycl::queue &q) { middle(sycl::malloc_device<int>(1, q)); }")),
        ("other.cpp", &defining("void other(int *data) { apart(data); }")),
    ]);
    let [inner, middle, outer] = ["inner.cpp", "middle.cpp", "outer.cpp"].map(|name| project.root.join(name));
    let mut contributors = Analyzer::new(project.root.clone(), Options::default()).contributors(&[inner]);
    contributors.retain(|path| !path.ends_with("api.h"));
    assert_eq!(contributors, [middle, outer]);
    assert_eq!(project.found(&["inner.cpp"]), ["inner.cpp:2 mismatched-free"]);
}

#[test]
fn a_table_is_data_up_to_the_size_limit() {
    let table = |megabytes: usize| format!("int t[] = {{{}}};\n{MISTAKE}", "1234567,".repeat(megabytes << 17));
    assert_checked(&with_source(&table(8)));
    assert_refused(&with_source(&table(50)), "32 MB");
}

#[test]
fn binary_junk_is_refused() {
    let (project, mut random) = (with_source(""), fastrand::Rng::with_seed(1));
    let junk: Vec<u8> = std::iter::repeat_with(|| random.u8(..)).take(MANY).collect();
    project.write("hostile.cpp", [SYCL.as_bytes(), &junk].concat());
    assert_refused(&project, "binary");
}

/// Analyses many versions of one file. One that panics is saved for a test of its own.
struct Trial {
    analyzer: Analyzer,
    path: PathBuf,
    text: String,
}

impl Trial {
    fn of(path: &Path) -> Self {
        let options = Options { insight: true, notes: true, ..Options::default() };
        let text = String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned();
        Self { analyzer: Analyzer::new(path.parent().unwrap().into(), options), path: path.into(), text }
    }

    fn survives(&self, text: &str) -> bool {
        self.analyzer.set_text(&self.path, Some(text.into()));
        let analyze = std::panic::AssertUnwindSafe(|| {
            let excerpt = Excerpt::new(text, &["wait"]);
            assert!(text.get(excerpt.original(0..excerpt.text.len())).is_some());
            self.analyzer.draft(&self.path, text.len() as u32 / 2..text.len() as u32);
            for location in self.analyzer.analyze(&self.path).findings.iter().filter_map(|it| it.location.as_ref()) {
                let range = location.range.start as usize..location.range.end as usize;
                assert!(location.path() != self.path || text.get(range).is_some());
            }
        });
        let survives = std::panic::catch_unwind(analyze).is_ok();
        if !survives {
            let (_, saved) =
                tempfile::Builder::new().prefix("panic").suffix(".cpp").tempfile().unwrap().keep().unwrap();
            std::fs::write(&saved, text).unwrap();
            eprintln!("a version of {} is in {}", self.path.display(), saved.display());
        }
        survives
    }

    /// The text with a few runs of tokens cut, copied or replaced.
    fn mutated(&self, random: &mut fastrand::Rng) -> String {
        #[rustfmt::skip]
        const ODD: [&str; 24] = ["(", ")", "{", "}", "[", "]", "<", ">", ",", ";", "::", "...", "*", "&", "0 ", "-1 ", "é",
            "9223372036854775807 ", "template ", "operator", "auto ", "\n#if ", "\n#define ", "\""];
        let mut pieces: Vec<&str> = self.text.split_inclusive(|it: char| !it.is_alphanumeric() && it != '_').collect();
        for _ in 0..random.usize(1..6) {
            let run = |random: &mut fastrand::Rng| {
                let (start, longest) = (random.usize(..=pieces.len()), [1, 1, 4, 60][random.usize(..4)]);
                start..pieces.len().min(start + random.usize(..=longest))
            };
            let (target, source) = (run(random), run(random));
            let replacement = match random.u8(..4) {
                0 => Vec::new(),
                1 => vec![ODD[random.usize(..ODD.len())]],
                _ => pieces[source].to_vec(),
            };
            pieces.splice(target, replacement);
        }
        pieces.concat()
    }

    fn panics_in(&self, rounds: usize, random: &mut fastrand::Rng) -> usize {
        let prefix = &self.text[..self.text.floor_char_boundary(random.usize(..=self.text.len()))];
        let versions = std::iter::repeat_with(|| self.mutated(random)).take(rounds).chain([prefix.into()]);
        versions.filter(|text| !self.survives(text)).count()
    }
}

#[test]
fn no_prefix_of_a_case_panics() {
    let mut random = fastrand::Rng::with_seed(2);
    for path in random.choose_multiple(source_files(&repository("tests/cases")), 3) {
        let trial = Trial::of(&path);
        assert!(trial.text.char_indices().all(|(end, _)| trial.survives(&trial.text[..end])));
    }
}

#[test]
fn no_mutation_of_a_case_panics() {
    let mut random = fastrand::Rng::with_seed(3);
    let files = source_files(&repository("tests/cases"));
    assert_eq!(files.iter().map(|path| Trial::of(path).panics_in(3, &mut random)).sum::<usize>(), 0);
}

#[test]
#[ignore = "runs for FUZZ_SECONDS on the sources under FUZZ_FOLDER"]
fn no_mutation_of_a_project_panics() {
    let variable = |name: &str| std::env::var(name).expect(name);
    let files = source_files(&dunce::canonicalize(variable("FUZZ_FOLDER")).unwrap());
    let end = Instant::now() + Duration::from_secs(variable("FUZZ_SECONDS").parse().unwrap());
    let (mut random, mut versions, mut panics) = (fastrand::Rng::new(), 0, 0);
    while Instant::now() < end {
        let trial = Trial::of(random.choice(&files).unwrap());
        if trial.text.contains("sycl") {
            panics += trial.panics_in(9, &mut random);
            versions += 10;
        }
    }
    println!("{versions} versions, {panics} panics");
    assert_eq!(panics, 0);
}
