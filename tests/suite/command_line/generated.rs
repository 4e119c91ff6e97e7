//! Writes `docs/rules` and the settings schema from the rules, and fails when the committed files differ.
//!
//! To update them: `UPDATE_GENERATED=1 cargo test generated`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use serde_json::{Value, json};
use sycl_analyzer::workspace::{self, Description};

use super::refusal;
use crate::support::{Project, repository};

const CURE: &str = "run `UPDATE_GENERATED=1 cargo test generated`";
const NOTICE: &str = "<!-- Generated from the rule's own page by `UPDATE_GENERATED=1 cargo test generated`. -->";

fn rules() -> Vec<Description> {
    Description::all(&workspace::shipped_rules().unwrap())
}

fn is_updating() -> bool {
    std::env::var_os("UPDATE_GENERATED").is_some()
}

fn expect_file(name: &str, text: &str) {
    if is_updating() {
        fs::create_dir_all(repository(name).parent().unwrap()).unwrap();
        fs::write(repository(name), text).unwrap();
    }
    assert!(fs::read_to_string(repository(name)).is_ok_and(|stored| stored == text), "{name} is out of date: {CURE}");
}

#[test]
fn rule_pages_are_up_to_date() {
    let rules = rules();
    let mut pages: BTreeMap<String, String> =
        rules.iter().map(|rule| (format!("{}.md", rule.name), page(rule))).collect();
    pages.insert("README.md".into(), index(&rules));
    pages.iter().for_each(|(name, text)| expect_file(&format!("docs/rules/{name}"), text));
    for entry in fs::read_dir(repository("docs/rules")).unwrap().flatten() {
        if !pages.contains_key(entry.file_name().to_str().unwrap()) {
            assert!(is_updating(), "{} belongs to no rule: {CURE}", entry.path().display());
            fs::remove_file(entry.path()).unwrap();
        }
    }
}

fn page(rule: &Description) -> String {
    let page = rule.page();
    let (head, rest) = page.split_at(page.find("\n## ").unwrap_or(page.len()));
    let name = &rule.name;
    let state = if rule.on_by_default { "on".into() } else { format!("off; add it with `--extend-select {name}`") };
    let facts = format!("| {} | {} | {state} |", rule.group, rule.severity.name());
    format!("{head}\n| Group | Severity | Default |\n| --- | --- | --- |\n{facts}\n{rest}\n{NOTICE}\n")
}

fn index(rules: &[Description]) -> String {
    let mut text = String::from(
        "# Rules\n\n`sycl-analyzer rule` prints this list, and `sycl-analyzer rule NAME` one page. Each heading is a group that\n\
         [the settings](../settings.md#choosing-rules) can name. A finding that holds only on some paths or devices may be milder\n\
         than its rule's usual severity.\n",
    );
    for group in rules.chunk_by(|left, right| left.group == right.group) {
        text += &format!("\n## {}\n\n| Rule | Severity | Reports |\n| --- | --- | --- |\n", group[0].group);
        for rule in group {
            let (name, summary) = (&rule.name, rule.summary().replace('|', "\\|"));
            let opt_in = if rule.on_by_default { "" } else { ", opt-in" };
            text += &format!("| [{name}]({name}.md) | {}{opt_in} | {summary} |\n", rule.severity.name());
        }
    }
    format!("{text}\n{}\n", NOTICE.replace("rule's own page", "rules"))
}

#[test]
fn each_rule_has_its_own_name_and_a_page_under_it() {
    let mut names = BTreeSet::new();
    assert!(workspace::rules().all(|rule| names.insert(rule.name)), "two rules share a name");
    for rule in rules() {
        assert!(rule.page().starts_with(&format!("# {}\n\n", rule.name)), "{}", rule.name);
        assert!(rule.summary().ends_with('.'), "the summary of {} must be one line", rule.name);
    }
}

fn schema() -> Value {
    let rules = rules();
    let groups = ["all", "default"].into_iter().chain(rules.iter().map(|rule| rule.group));
    let selectors: BTreeSet<&str> = groups.chain(rules.iter().map(|rule| rule.name.as_ref())).collect();
    let text = |description: &str| json!({"description": description, "type": "string"});
    let flag = |description: &str| json!({"description": description, "type": "boolean", "default": false});
    let list = |description: &str| json!({"description": description, "type": "array", "items": {"type": "string"}});
    let chosen = |description: &str| json!({"description": description, "type": "array", "items": {"$ref": "#/definitions/rule"}});
    let table = |keys: Value| json!({"type": "object", "additionalProperties": false, "properties": keys});
    let severity = json!({
        "description": "The severity of each rule or group.",
        "type": "object",
        "propertyNames": {"$ref": "#/definitions/rule"},
        "additionalProperties": {"enum": ["error", "warning", "hint"]},
    });
    let mut entry = table(json!({
        "paths": list("The files that this applies to, as patterns in the style of .gitignore."),
        "extend-select": chosen("Rules or groups to add for these files."),
        "ignore": chosen("Rules or groups to leave out for these files."),
        "severity": severity,
    }));
    entry["required"] = json!(["paths"]);
    let mut schema = table(json!({
        "select": chosen("The rules or groups to use, in place of the default ones."),
        "extend-select": chosen("Rules or groups to add."),
        "ignore": chosen("Rules or groups to leave out."),
        "severity": severity,
        "overrides": {"description": "Rules and severities for some paths. Later entries win.", "type": "array", "items": entry},
        "exclude": list("Files that are read but not reported on, as patterns in the style of .gitignore."),
        "vendored": list("Names of folders with other people's code, in place of the built-in list."),
        "report-generated": flag("Report on files whose opening comment says that they are generated."),
        "baseline": text("The file of accepted findings."),
        "custom-rules": list("Query files (.scm), or folders of them."),
        "build-dir": text("The folder with compile_commands.json, CMakeCache.txt and binaries."),
        "include-paths": list("Folders to search for headers, for every file."),
        "defines": list("Macros for every file: NAME, NAME=VALUE or NAME(x)=BODY."),
        "implementation": {"description": "The SYCL implementation.", "enum": ["dpcpp", "adaptivecpp"]},
        "targets": list("The device targets, as given to -fsycl-targets."),
        "hint-at-device-copies": flag("Let pageable-host-copy also hint at copies between the heap and device USM."),
        "functions": table(json!({
            "host-only": list("Functions that device code must not call, by qualified name."),
            "device-allocators": list("Functions that return new device USM."),
            "shared-allocators": list("Functions that return new shared USM."),
            "host-allocators": list("Functions that return new host USM."),
            "waiting": list("Functions that block until all submitted work is done."),
        })),
    }));
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    schema["title"] = json!("sycl-analyzer.toml");
    schema["definitions"] =
        json!({"rule": {"anyOf": [{"enum": selectors}, text("The name of one of your own rules.")]}});
    schema
}

#[test]
fn the_schema_is_up_to_date() {
    expect_file("sycl-analyzer.schema.json", &format!("{:#}\n", schema()));
}

#[test]
fn the_schema_and_the_manual_have_the_keys_that_the_program_accepts() {
    let manual = fs::read_to_string(repository("docs/settings.md")).unwrap();
    let tables = [("", ""), ("[functions]", "/properties/functions"), ("[[overrides]]", "/properties/overrides/items")];
    for (header, pointer) in tables {
        let message = refusal(&Project::new(&[("sycl-analyzer.toml", &format!("{header}\nq = 1"))]), &["check"]);
        let accepted: BTreeSet<&str> = message.split('`').skip(3).step_by(2).collect();
        let schema = schema();
        let described = schema.pointer(pointer).unwrap()["properties"].as_object().unwrap();
        assert_eq!(described.keys().map(String::as_str).collect::<BTreeSet<_>>(), accepted);
        accepted.iter().for_each(|key| assert!(manual.contains(&format!("`{key}`")), "docs/settings.md lacks {key}"));
    }
}
