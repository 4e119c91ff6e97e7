use sycl_analyzer::sycl::Implementation;
use sycl_analyzer::workspace::{Flags, Workspace};

use super::{BAD, project, refusal};
use crate::support::Project;

const SELECTOR: &str = "auto d = gpu_selector_v;\nvoid f() { bad(); }\n";

/// Teams keep this file for years. Never change the fixture to make this pass: add another.
#[test]
fn the_settings_of_release_0_1_are_still_read() {
    let project = Project::new(&[("sycl-analyzer.toml", include_str!("stored/settings-0.1.toml"))]);
    project.write("lint/no-bad.scm", super::RULE);
    project.write("out/compile_commands.json", r#"[{"directory": ".", "file": "../a.cpp", "command": "icpx a.cpp"}]"#);
    let workspace = Workspace::load(&project.root, &Flags::default()).unwrap();
    let options = workspace.analyzer().options();
    assert_eq!(options.include_paths, [project.root.join("include"), project.root.join("src/common")]);
    assert_eq!(options.defines, ["USE_SYCL", "TILE=16", "CHECK(x)=(x)"]);
    assert!(options.commands.contains_key(&project.root.join("a.cpp")) && options.hint_at_device_copies);
    let dialect = &options.dialect;
    assert_eq!(dialect.implementation, Some(Implementation::AdaptiveCpp));
    assert_eq!(dialect.targets, ["spir64"]);
    let functions = [
        &dialect.host_only_functions,
        &dialect.device_allocators,
        &dialect.shared_allocators,
        &dialect.host_allocators,
        &dialect.waiting_functions,
    ];
    assert_eq!(functions.map(|names| names.concat()), ["log::write", "pool::device", "pool::shared", "pin", "drain"]);
    assert_eq!(workspace.baseline_path(), project.root.join("lint/known.json"));
    assert!(
        !workspace.reports_on(&project.root.join("old/a.cpp")) && !workspace.reports_on(&project.root.join("ext/a.h"))
    );
    let enabled: Vec<&str> = workspace.enabled_rules().collect();
    assert!(enabled.contains(&"wait-in-loop") && !enabled.contains(&"link-order"), "{enabled:?}");
}

#[test]
fn a_mistake_is_named_with_its_place_and_what_was_meant() {
    for (settings, expected) in [
        ("exlude = []", "2:1: unknown key `exlude`; did you mean `exclude`?"),
        ("include_paths = []", "2:1: unknown key `include_paths`; did you mean `include-paths`?"),
        ("[functions]\nhostonly = []", "3:1: unknown key `hostonly`; did you mean `host-only`?"),
        ("ignore = [\"no-bad\", \"link-ordr\"]", "2:21: unknown rule or group `link-ordr`; did you mean `link-order`?"),
        ("severity.no-bda = \"error\"", "2:10: unknown rule or group `no-bda`; did you mean `no-bad`?"),
        ("severity.no-bad = \"warn\"", "2:19: unknown value `warn`; did you mean `warning`?"),
        ("implementation = \"icpx\"", "2:18: unknown value `icpx`, expected `dpcpp` or `adaptivecpp`"),
        ("[[overrides]]\nignore = []", "2:1: missing field `paths`"),
        ("exclude = [\"a{b\"]", "2:12: error parsing glob"),
        ("defines = \"A\"", "2:11: invalid type"),
    ] {
        let message = refusal(&project(settings, &[]), &["check"]);
        assert!(message.contains(&format!("sycl-analyzer.toml:{expected}")), "{message}");
    }
    assert!(refusal(&project("", &[]), &["check", "--ignore", "sycl-no-bad"]).contains("did you mean `no-bad`?"));
}

#[test]
fn the_closest_selector_wins_and_flags_win_over_settings() {
    let rules = |settings: &str, args: &[&str]| {
        let found = project(settings, &[("a.cpp", SELECTOR)]).check(args);
        found.iter().map(|finding| finding["rule"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(rules("", &[]), "no-bad");
    assert_eq!(rules("", &["--select", "custom"]), "no-bad");
    assert_eq!(rules("", &["--select", "all"]), "hard-coded-device no-bad");
    assert_eq!(rules("", &["--select", "hard-coded-device"]), "hard-coded-device");
    assert_eq!(rules("", &["--select", "hard-coded-device, default"]), "hard-coded-device no-bad");
    assert_eq!(rules("", &["--extend-select", "hard-coded-device", "--ignore", "custom"]), "hard-coded-device");
    assert_eq!(rules("", &["--select", "no-bad", "--ignore", "no-bad"]), "");
    assert_eq!(rules("ignore = [\"no-bad\"]", &["--extend-select", "no-bad"]), "no-bad");
    assert_eq!(rules("extend-select = [\"hard-coded-device\"]", &["--select", "no-bad"]), "no-bad");
    assert_eq!(rules("", &["--isolated"]), "");
}

#[test]
fn select_keeps_the_rules_that_guard_against_a_false_pass() {
    let shown = |args: &[&str]| Project::new(&[]).run(&[&["check", "--show-settings"], args].concat()).stdout;
    assert!(shown(&["--select", "link-order"]).contains("unrecognised-failure"));
    assert!(!shown(&["--ignore", "unrecognised-failure"]).contains("unrecognised-failure"));
}

#[test]
fn overrides_apply_to_their_paths_in_order() {
    let settings = r#"
        [[overrides]]
        paths = ["tests"]
        ignore = ["no-bad"]
        extend-select = ["hard-coded-device"]
        [[overrides]]
        paths = ["tests/strict/*.cpp"]
        extend-select = ["no-bad"]
        severity = { custom = "hint", no-bad = "error" }
    "#;
    let project =
        project(settings, &[("a.cpp", SELECTOR), ("tests/b.cpp", SELECTOR), ("tests/strict/c.cpp", SELECTOR)]);
    let lines = project.run(&["check", "--format", "concise"]).stdout;
    let places: Vec<_> = lines.lines().map(|line| line.split(": `").next().unwrap()).collect();
    let expected = [
        "a.cpp:2:12: warning",
        "tests/b.cpp:1:10: warning",
        "tests/strict/c.cpp:1:10: hint",
        "tests/strict/c.cpp:2:12: error",
    ];
    assert_eq!(places, expected);
    assert_eq!(project.found(&["--select", "no-bad"]), ["a.cpp:2 no-bad", "tests/strict/c.cpp:2 no-bad"]);
}

#[test]
fn each_file_has_its_nearest_settings_however_it_is_reached() {
    let inner = "select = [\"hard-coded-device\"]";
    let project = project("", &[("a.cpp", SELECTOR), ("lib/sycl-analyzer.toml", inner), ("lib/src/b.cpp", SELECTOR)]);
    let expected = ["a.cpp:2 no-bad", "lib/src/b.cpp:1 hard-coded-device"];
    assert_eq!(project.found(&[]), expected);
    assert_eq!(project.found(&["lib/src/b.cpp", "a.cpp", "."]), expected);
    assert_eq!(project.found(&["--config", "sycl-analyzer.toml"]), ["a.cpp:2 no-bad", "lib/src/b.cpp:2 no-bad"]);
}

#[test]
fn settings_as_windows_saves_them_are_read() {
    let project = project("", &[("a.cpp", BAD), ("old/x/b.cpp", BAD)]);
    let text = "\u{feff}# Größe\r\ncustom-rules = ['.\\lint']\r\nexclude = ['.\\old\\x']\r\n";
    for bytes in [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        project.write("sycl-analyzer.toml", bytes);
        assert_eq!(project.found(&[]), ["a.cpp:1 no-bad"]);
    }
}

#[test]
fn the_server_is_told_which_files_are_configuration() {
    let project = project("baseline = \"known.json\"", &[]);
    let workspace = Workspace::load(&project.root, &Flags::default()).unwrap();
    let is_configuration = |name: &str| workspace.is_configuration(&project.root.join(name));
    assert!(
        ["sycl-analyzer.toml", "known.json", "lint/new.scm", "b/compile_commands.json"]
            .into_iter()
            .all(is_configuration)
    );
    assert!(!["a.cpp", "other/new.scm", "lint/README.md"].into_iter().any(is_configuration));
}

#[cfg(unix)]
#[test]
fn a_build_that_was_configured_through_a_link_still_applies() {
    let project = Project::new(&[("real/src/a.cpp", "")]);
    let [real, link] = ["real", "link"].map(|name| project.root.join(name));
    std::os::unix::fs::symlink(&real, &link).unwrap();
    let arguments = |root: &std::path::Path| {
        ["icpx".into(), format!("-I{}/inc", root.display()), format!("-I{}ed", link.display())]
    };
    let entry =
        serde_json::json!([{"directory": link.join("build"), "file": "../src/a.cpp", "arguments": arguments(&link)}]);
    project.write("real/build/compile_commands.json", entry.to_string());
    let workspace = Workspace::load(&real, &Flags::default()).unwrap();
    let flags = &workspace.analyzer().options().commands[&real.join("src/a.cpp")];
    assert_eq!((&flags.directory, flags.arguments.as_slice()), (&real.join("build"), &arguments(&real)[..]));
}

#[test]
fn a_target_without_doubles_turns_implicit_fp64_on() {
    let kernel = "#include <sycl/sycl.hpp>\n\
        void scale(sycl::queue &q, float *p) { q.single_task([=] { p[0] = p[0] * 0.1 + p[1]; }); }\n";
    let commands = |target: &str| {
        format!(r#"[{{"directory": ".", "file": "a.cpp", "command": "icpx -fsycl -fsycl-targets={target} a.cpp"}}]"#)
    };
    for (file, text, is_reported) in [
        ("sycl-analyzer.toml", "targets = ['intel_gpu_acm_g10']".into(), true),
        ("sycl-analyzer.toml", "targets = ['intel_gpu_acm_g10']\nignore = ['implicit-fp64']".into(), false),
        ("compile_commands.json", commands("intel_gpu_acm_g10"), true),
        ("compile_commands.json", commands("intel_gpu_pvc"), false),
    ] {
        let project = Project::new(&[("a.cpp", kernel), (file, &text)]);
        assert_eq!(project.run(&["check"]).stdout.contains("implicit-fp64"), is_reported, "{text}");
    }
}

#[test]
fn only_a_whole_project_can_lack_a_definition() {
    let source = "#include <sycl/sycl.hpp>\nSYCL_EXTERNAL void advance_all();\n\
        int main() { sycl::queue q; q.single_task([] { advance_all(); }).wait(); }\n";
    let project = Project::new(&[("a.cpp", source)]);
    assert!(project.run(&["check", "."]).stdout.contains("unresolved-sycl-external"));
    assert!(!project.run(&["check", "a.cpp"]).stdout.contains("unresolved-sycl-external"));
}
