use serde_json::{Value, json};
use sycl_analyzer::cli::output::{Format, Printer};
use sycl_analyzer::finding::{Edit, Finding, Fix, Safety, Severity};
use sycl_analyzer::source::{Location, SourceFile};
use sycl_analyzer::toolchain::catalogue::LINK_ORDER;

use crate::support::repository;

fn at(name: &str, text: &str, part: &str) -> Location {
    let start = text.find(part).unwrap() as u32;
    Location::new(&SourceFile::new(repository(name), text.into()), start..start + part.len() as u32)
}

fn render(format: Format, findings: &[Finding]) -> String {
    Printer { format, folder: repository(""), ..Printer::default() }.render(findings)
}

fn parsed(format: Format, findings: &[Finding]) -> Value {
    serde_json::from_str(&render(format, findings)).unwrap()
}

fn early_read() -> Finding {
    let read = at("src/a b.cpp", "int f() {\n  copy(out);\n  /* é */ return out[0];\n}\n", "out[0]");
    let copy = Location::new(&read.file, 12..21);
    Finding::new(&LINK_ORDER, read, "`out` is read early")
        .severity(Severity::Warning)
        .note(copy.clone(), "this returns at once")
        .help("wait for it")
        .fix(Fix::new("add a wait", Safety::Safe, [Edit::after(&copy, ".wait()")]))
}

#[test]
fn full_draws_near_notes_in_the_snippet() {
    let expected = "\
warning[link-order]: `out` is read early
 --> src/a b.cpp:3:18
  |
2 |   copy(out);
  |   --------- this returns at once
3 |   /* é */ return out[0];
  |                  ^^^^^^
  |
help: wait for it
fix: add a wait (`check --fix`)

";
    assert_eq!(render(Format::Full, &[early_read()]), expected);
}

#[test]
fn full_tells_a_chain_across_files_in_order() {
    let finding = Finding::new(&LINK_ORDER, at("b.h", "int g() { return rand(); }", "rand"), "no `rand` here")
        .note(at("a.cpp", "\r\nrun([] {\r\n  g();\r\n});", "[] {\r\n  g();\r\n}"), "the kernel")
        .note(None, "a fact with no place");
    let expected = "\
error[link-order]: no `rand` here
 --> b.h:1:18
  |
1 | int g() { return rand(); }
  |                  ^^^^
  |
note: the kernel
 --> a.cpp:2:5
  |
2 | run([] {
  |     ^^^^
note: a fact with no place

";
    assert_eq!(render(Format::Full, &[finding]), expected);
}

#[test]
fn full_draws_no_gutter_for_a_cause_in_the_environment() {
    let finding = Finding::new(&LINK_ORDER, None, "no driver").note(None, "none is installed").help("install one");
    let expected = "error[link-order]: no driver\nnote: none is installed\nhelp: install one\n\n";
    assert_eq!(render(Format::Full, &[finding]), expected);
}

#[test]
fn json_has_the_documented_keys() {
    let place = |line, column, end| json!({"file": "src/a b.cpp", "line": line, "column": column, "end_line": line, "end_column": end});
    let with = |mut place: Value, more: Value| {
        place.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        place
    };
    let expected = json!({
        "rule": "link-order", "severity": "warning", "message": "`out` is read early", "help": "wait for it",
        "related": [with(place(2, 3, 12), json!({"message": "this returns at once"}))],
        "fix": {"title": "add a wait", "safe": true, "edits": [with(place(2, 12, 12), json!({"replacement": ".wait()"}))]},
    });
    assert_eq!(parsed(Format::Json, &[early_read()]), json!([with(place(3, 18, 24), expected)]));
    let unplaced = &parsed(Format::Json, &[Finding::new(&LINK_ORDER, None, "m")])[0];
    assert!(
        ["file", "line", "column", "end_line", "end_column", "fix"]
            .iter()
            .all(|key| unplaced.get(key) == Some(&Value::Null))
    );
    assert_eq!(render(Format::Json, &[]), "[]\n");
}

#[test]
fn sarif_has_the_rule_the_flow_and_the_fix() {
    let run = &parsed(Format::Sarif, &[early_read()])["runs"][0];
    assert_eq!(run["tool"]["driver"]["rules"][0]["help"]["markdown"], LINK_ORDER.page);
    let result = &run["results"][0];
    let place = &result["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"], json!({"uri": "src/a%20b.cpp", "uriBaseId": "%SRCROOT%"}));
    assert_eq!(place["region"], json!({"startLine": 3, "startColumn": 18, "endLine": 3, "endColumn": 24}));
    let steps = result["codeFlows"][0]["threadFlows"][0]["locations"].as_array().unwrap();
    let story: Vec<_> = steps.iter().map(|step| &step["location"]["message"]["text"]).collect();
    assert_eq!(story, ["this returns at once", "`out` is read early"]);
    assert_eq!(result["fixes"][0]["artifactChanges"][0]["replacements"][0]["insertedContent"]["text"], ".wait()");
}

#[test]
fn github_escapes_its_separators() {
    let finding = Finding::new(&LINK_ORDER, at("a,b.cpp", "x", "x"), "100% sure").help("one\n::error::two");
    let expected = "::error title=sycl-analyzer (link-order),file=a%2Cb.cpp,line=1,endLine=1,col=1,endColumn=2\
        ::a,b.cpp:1:1: 100%25 sure%0Ahelp: one%0A::error::two\n";
    assert_eq!(render(Format::Github, &[finding]), expected);
}

#[test]
fn gitlab_fingerprints_differ_and_survive_moved_lines() {
    let fingerprints = |text: &str| {
        let finding = Finding::new(&LINK_ORDER, at("a.cpp", text, "bad"), "m");
        let report = parsed(Format::Gitlab, &[finding.clone(), finding]);
        [0, 1].map(|index| report[index]["fingerprint"].as_str().unwrap().to_owned())
    };
    let [first, second] = fingerprints("bad();");
    assert_ne!(first, second);
    assert_eq!(fingerprints("\n\n  bad();"), [first, second]);
}

#[test]
fn control_characters_in_names_source_and_messages_stay_text() {
    let nasty = "\u{1b}[2J\u{9b}1m\u{7}\u{202e}\u{8}";
    let place = at(&format!("a{nasty}\n::b.cpp"), &format!("bad(); // {nasty}\n"), "bad");
    let finding = Finding::new(&LINK_ORDER, place.clone(), format!("m{nasty}\n::n"))
        .note(place, nasty)
        .note(None, format!("{nasty}\r"))
        .help(nasty);
    for format in [Format::Full, Format::Concise, Format::Github] {
        let text = render(format, std::slice::from_ref(&finding));
        assert!(
            !text.contains(|letter: char| letter.is_control() && letter != '\n' || letter == '\u{202e}'),
            "{text:?}"
        );
        assert!(!text.contains("\n::"), "{text:?}");
    }
}

#[test]
fn any_range_of_any_text_can_be_drawn() {
    let mut random = fastrand::Rng::with_seed(8);
    for _ in 0..2000 {
        let pieces =
            ["a", " ", "\t", "\n", "\r\n", "\r", "é", "😀", "字", "\u{301}", "\0", "\u{85}", &"long ".repeat(40)];
        let file =
            SourceFile::new("a.cpp", (0..random.usize(..12)).map(|_| *random.choice(&pieces).unwrap()).collect());
        let mut place = || {
            let ends = [(); 2].map(|()| file.text.floor_char_boundary(random.usize(..=file.text.len())) as u32);
            Location::new(&file, ends[0].min(ends[1])..ends[0].max(ends[1]))
        };
        let main = place();
        let line = main.start().line;
        let finding = Finding::new(&LINK_ORDER, main, "m").note(place(), "first").note(place(), "second");
        let text = render(Format::Full, std::slice::from_ref(&finding));
        assert!(
            text.contains(&format!("a.cpp:{line}:")) && text.contains("second"),
            "{:?} {finding:?}\n{text}",
            file.text
        );
    }
}
