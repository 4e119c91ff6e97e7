//! Damaged and hostile input. `FUZZ_ROUNDS=100000 cargo test --test suite hostile` searches for longer.

use std::io::Read;

use sycl_analyzer::analysis::{Analyzer, Options};
use sycl_analyzer::finding::Finding;
use sycl_analyzer::toolchain::{self, Inputs, Log};

use super::scenarios::{copy, folders};
use crate::support::Project;

const PIECES: [&str; 28] = [
    "é",
    "😀",
    "\n",
    "\r",
    "\\",
    "\"",
    "'",
    "`",
    "(",
    ")",
    "<",
    ">",
    "$",
    "${",
    "$(",
    "$<",
    "}",
    ":",
    ": ",
    "@",
    "%",
    "#",
    "\t",
    "\x1b[",
    "\0",
    "operator",
    "4294967295",
    "\n$ ",
];

fn explain(project: &Project, logs: &[Log]) -> Vec<Finding> {
    let analyzer = Analyzer::new(project.root.clone(), Options::default());
    let build_dir = toolchain::find_build_dir(&project.root);
    let inputs = Inputs { logs, root: &project.root, build_dir: build_dir.as_deref(), analyzer: &analyzer };
    toolchain::explain(&inputs, &mut Vec::new())
}

fn mutate(random: &mut fastrand::Rng, text: &[u8], other: &[u8]) -> Vec<u8> {
    let mut text = text.to_vec();
    for _ in 0..random.usize(1..12) {
        let start = random.usize(..=text.len());
        let end = (start + random.usize(..40) * random.usize(..2)).min(text.len());
        let from = random.usize(..=other.len());
        let piece = match random.u8(..4) {
            0 => &other[from..(from + random.usize(..300)).min(other.len())],
            1 => &[],
            _ => PIECES[random.usize(..PIECES.len())].as_bytes(),
        };
        text.splice(start..end, piece.iter().copied());
    }
    text
}

#[test]
fn mutated_logs_scripts_and_build_folders_never_panic() {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(300, |rounds| rounds.parse().unwrap());
    let generated = [
        (
            "build/compile_commands.json",
            r#"[{"directory":".","file":"../main.cpp","command":"icpx -fsycl @flags -o CMakeFiles/a.dir/main.cpp.o -c ../main.cpp"}]"#,
        ),
        ("build/flags", "-D_GLIBCXX_USE_CXX11_ABI=0 @flags \"-I a\""),
        (
            "build/build.ninja",
            "build a: CXX_EXECUTABLE_LINKER__a_ CMakeFiles/a.dir/main.cpp.o | x$ y.so\n  LINK_LIBRARIES = -lm\n\n",
        ),
        ("build/CMakeCache.txt", "NDEBUG:UNINITIALIZED=1\nCMAKE_CXX_COMPILER:FILEPATH=icpx\n"),
    ];
    let scenarios: Vec<_> = folders()
        .iter()
        .map(|folder| copy(folder))
        .map(|project| {
            let script = if project.root.join("Makefile").exists() { "Makefile" } else { "CMakeLists.txt" };
            (project.read("output.log"), script, project.read(script), project)
        })
        .collect();
    let pasted = include_str!("pasted.rs").replace("\\n", "\n").replace("\", \"", "\n").replace("(\"", "\n");
    let mut explained = 0;
    for round in 0..rounds {
        let mut random = fastrand::Rng::with_seed(round);
        let [(log, name, script, project), (other_log, _, other_script, _)] =
            [(); 2].map(|()| &scenarios[random.usize(..scenarios.len())]);
        project.write(name, mutate(&mut random, script.as_bytes(), other_script.as_bytes()));
        let (file, text) = generated[random.usize(..generated.len())];
        project.write(file, mutate(&mut random, text.as_bytes(), other_log.as_bytes()));
        let log = mutate(&mut random, if round % 4 == 0 { &pasted } else { log }.as_bytes(), other_log.as_bytes());
        let findings = [explain(project, &[Log::read(&log[..]).unwrap()]), explain(project, &[])].concat();
        for edit in findings.iter().filter_map(|found| found.fix.as_ref()).flat_map(|fix| &fix.edits) {
            let range = edit.location.range.start as usize..edit.location.range.end as usize;
            assert!(edit.location.file.text.get(range).is_some(), "round {round}");
        }
        explained += u64::from(!findings.is_empty());
    }
    assert!(explained > rounds / 2);
}

#[test]
fn scripts_that_never_end_still_give_the_finding() {
    let doubling: String = (0..60).map(|n| format!("V{} = $(V{n}) $(V{n})\n", n + 1)).collect();
    for (name, text) in [
        ("CMakeLists.txt", "function(f)\nf(${ARGV} ${ARGV} x)\nf()\nendfunction()\nf()\n".to_owned()),
        ("CMakeLists.txt", "add_subdirectory(.)\nadd_subdirectory(.)\ninclude(CMakeLists.txt)\n".into()),
        ("CMakeLists.txt", format!("set(A x)\n{}", "set(A ${A} ${A})\nlist(APPEND A ${A}${A})\n".repeat(60))),
        ("CMakeLists.txt", format!("set(A {})", "(".repeat(100_000))),
        ("Makefile", format!("include Makefile Makefile\nV0 = x\n{doubling}app: $(V60)\n\tg++ $^ -o $@\n")),
        ("Makefile", "A = $(A:x=y) $(A)\n%: %.x\n\tg++ $(A) -o $@\napp: b\n".into()),
    ] {
        let found = explain(
            &Project::new(&[(name, &text)]),
            &[Log::read(&b"a.o: undefined reference to `zeInit'"[..]).unwrap()],
        );
        assert_eq!(found[0].rule, "missing-library");
    }
}

#[test]
fn a_flood_of_one_symptom_hides_no_other() {
    let flood: String = (0..20_000)
        .map(|n| format!("a.cpp:{n}:1: warning: unused variable 'v{n}'\nb.o: undefined reference to `f{n}()'\n"))
        .collect();
    let log = Log::read(flood.as_bytes().chain(&b"/usr/bin/ld: cannot find -lgrid\n"[..])).unwrap();
    assert!(explain(&Project::new(&[]), &[log]).iter().any(|found| found.message.contains("-lgrid")));
}
