use sycl_analyzer::finding::Finding;
use sycl_analyzer::source::{Location, SourceFile};
use sycl_analyzer::toolchain::catalogue::LINK_ORDER;
use sycl_analyzer::workspace::suppression;

use super::project;

/// Each line that says `shown` has a finding, and no other has.
const COMMENTS: &str = "void f() {
bad(); // NOLINT
bad(); /* NOLINT(sycl-no-bad): it is needed here */
bad(); // NOLINT(misc-other,  sycl-no-bad )
bad(); // NOLINT(sycl-*)
bad(); // NOLINT(*)
bad(); // NOLINT(s*-no*d)
bad(); // NOLINT (misc-other)
bad(); // NOLINT(misc-other
bad(); // NOLINT(*, -sycl-no-bad)
bad(); // NOLINT(no-bad) shown
bad(); // NOLINT(sycl-no) shown
bad(); // NOLINT() shown
bad(); // NOLINTS shown
bad(); // nolint shown
bad(); // NOLINTNEXTLINE(sycl-no-bad) shown
bad();
// NOLINTNEXTLINE

bad(); // shown
// NOLINTBEGIN(sycl-no-bad)
bad();
// NOLINTBEGIN(sycl-no-bad)
// NOLINTEND(sycl-no-bad)
// NOLINTBEGIN(misc-other)
bad();
// NOLINTEND(misc-other)
// NOLINTEND( sycl-no-bad )
bad(); // shown
// NOLINTBEGIN(sycl-no-bad)
// NOLINTBEGIN(misc-other)
bad(); // shown
// NOLINTEND(sycl-no-bad)
// NOLINTEND(misc-other)
// NOLINTBEGIN(sycl-*)
bad(); // shown
// NOLINTEND(sycl-no-bad)
}
";

#[test]
fn comments_are_read_as_clang_tidy_reads_them() {
    let shown = COMMENTS.lines().zip(1..).filter(|(line, _)| line.contains("shown"));
    let expected: Vec<String> = shown.map(|(_, number)| format!("a.cpp:{number} no-bad")).collect();
    for line_end in ["\n", "\r\n"] {
        assert_eq!(project("", &[("a.cpp", &COMMENTS.replace('\n', line_end))]).found(&[]), expected);
    }
}

#[test]
fn only_our_own_unused_names_are_reported() {
    let text = "void f() {
        bad();  // NOLINT(sycl-no-bad, misc-other)
        good(); // NOLINT(misc-other, sycl-no-bad)
        good(); // NOLINT
        good(); // NOLINT(sycl-wait-in-loop, sycl-link-order)
        good(); // NOLINT(sycl-no-badd)
        // NOLINTBEGIN(sycl-no-bad)
        // NOLINTEND(misc-other)
    }";
    let project = project("", &[("a.cpp", text)]);
    assert_eq!(project.check(&[]).len(), 0);
    let run = project.run(&["check", "--extend-select", "unused-suppression", "--format", "concise"]);
    let expected = "\
a.cpp:3:39: warning: `sycl-no-bad` silences no finding here [unused-suppression]
a.cpp:6:27: warning: `sycl-no-badd` names no rule [unused-suppression]
a.cpp:7:12: warning: `NOLINTBEGIN` is not paired with a `NOLINTEND` of the same names, so it silences nothing [unused-suppression]
";
    assert_eq!(run.stdout, expected);
}

fn suppressed(name: &str, text: &str) -> String {
    let file = SourceFile::new(name, text.into());
    let start = text.find("bad").unwrap() as u32;
    let mut finding = Finding::new(&LINK_ORDER, Location::new(&file, start..start + 3), "");
    finding.rule = "no-bad".into();
    let edit = &suppression(&finding).unwrap().edits[0];
    let range = &edit.location.range;
    [&text[..range.start as usize], &edit.replacement, &text[range.end as usize..]].concat()
}

#[test]
fn the_suppressing_edit_silences_the_finding_and_breaks_nothing() {
    for (before, after) in [
        ("void f() {\r\n\tbad();\r\n}", "void f() {\r\n\t// NOLINTNEXTLINE(sycl-no-bad)\r\n\tbad();\r\n}"),
        ("int x = bad(); // NOLINT(misc-a)", "int x = bad(); // NOLINT(misc-a, sycl-no-bad)"),
        ("// NOLINTNEXTLINE(a)\nint x = bad();", "// NOLINTNEXTLINE(a, sycl-no-bad)\nint x = bad();"),
        ("int x = \\\n  bad();", "int x = \\\n  /* NOLINT(sycl-no-bad) */ bad();"),
    ] {
        assert_eq!(suppressed("a.cpp", before), after);
        assert_eq!([before, after].map(|text| project("", &[("a.cpp", text)]).check(&[]).len()), [1, 0]);
    }
    assert_eq!(suppressed("CMakeLists.txt", "  bad()\n"), "  # NOLINTNEXTLINE(sycl-no-bad)\n  bad()\n");
}
