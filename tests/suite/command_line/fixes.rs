use std::fs;

use sycl_analyzer::finding::{Edit, Finding, Fix, Safety};
use sycl_analyzer::source::{Location, SourceFile};
use sycl_analyzer::toolchain::catalogue::LINK_ORDER;
use sycl_analyzer::workspace::{Changes, replace_file};

use crate::support::Project;

/// A finding whose fix replaces the first of each part of `a.cpp`.
fn fix(project: &Project, safety: Safety, edits: &[(&str, &str)]) -> Finding {
    let file = SourceFile::read(&project.root.join("a.cpp")).unwrap();
    let edits = edits.iter().map(|(part, new)| {
        let start = file.text.find(part).unwrap() as u32;
        Edit::replace(Location::new(&file, start..start + part.len() as u32), *new)
    });
    Finding::new(&LINK_ORDER, None, "m").fix(Fix::new("t", safety, edits))
}

#[test]
fn every_byte_outside_an_edit_is_kept() {
    let encodings: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| text.chars().map(|letter| letter as u8).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let project = Project::new(&[]);
    for encode in encodings {
        project.write("a.cpp", encode("// Größe\r\none(); // ä\ntwo(); // é"));
        let finding = fix(&project, Safety::Safe, &[("one", "1;\nuno"), ("two", "2")]);
        let changes = Changes::plan(&[finding], Safety::Safe, |_| Ok(()));
        assert_eq!(changes.files[0].new, encode("// Größe\r\n1;\r\nuno(); // ä\n2(); // é"));
    }
}

#[test]
fn fixes_apply_whole_and_never_overlap() {
    let project = Project::new(&[("a.cpp", "head; one two three four")]);
    let findings = [
        fix(&project, Safety::Safe, &[("head", "include"), ("one", "1")]),
        fix(&project, Safety::Safe, &[("four", "4"), ("one two", "12")]),
        fix(&project, Safety::Safe, &[("head", "include"), ("three", "3")]),
        fix(&project, Safety::Unsafe, &[("two", "2")]),
    ];
    let result = |limit| {
        let changes = Changes::plan(&findings, limit, |_| Ok(()));
        (String::from_utf8(changes.files[0].new.clone()).unwrap(), changes.fixed)
    };
    assert_eq!(result(Safety::Safe), ("include; 1 two 3 four".into(), vec![0, 2]));
    assert_eq!(result(Safety::Unsafe), ("include; 1 2 3 four".into(), vec![0, 2, 3]));
}

#[test]
fn a_file_that_changed_meanwhile_is_refused() {
    let project = Project::new(&[("a.cpp", "one")]);
    let finding = fix(&project, Safety::Safe, &[("one", "1")]);
    project.write("a.cpp", "one, edited");
    let changes = Changes::plan(&[finding], Safety::Safe, |_| Ok(()));
    assert!(changes.files.is_empty() && changes.refused[0].1.to_string().contains("changed"));
    assert!(replace_file(&project.root.join("a.cpp"), b"1", Some(b"one")).is_err());
    assert_eq!(project.read("a.cpp"), "one, edited");
    assert_eq!(fs::read_dir(&project.root).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn permissions_and_links_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Project::new(&[("real/a.cpp", "one")]);
    let [real, link, hard] = ["real/a.cpp", "a.cpp", "hard.cpp"].map(|name| project.root.join(name));
    symlink("real/a.cpp", &link).unwrap();
    fs::set_permissions(&real, PermissionsExt::from_mode(0o750)).unwrap();
    replace_file(&link, b"two", Some(b"one")).unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o750);

    fs::hard_link(&real, &hard).unwrap();
    assert!(replace_file(&real, b"three", None).unwrap_err().to_string().contains("hard links"));
    fs::remove_file(hard).unwrap();
    fs::set_permissions(&real, PermissionsExt::from_mode(0o444)).unwrap();
    assert!(replace_file(&real, b"three", None).unwrap_err().to_string().contains("read-only"));
    assert_eq!(project.read("a.cpp"), "two");
}

#[cfg(unix)]
#[test]
fn a_link_cannot_lead_a_fix_out_of_the_project() {
    use sycl_analyzer::workspace::{Flags, Workspace};
    let project = Project::new(&[("outside.cpp", ""), ("mine/own.cpp", ""), ("mine/vendor/theirs.cpp", "")]);
    let root = project.root.join("mine");
    for (link, target) in [("a.cpp", "own.cpp"), ("b.cpp", "../outside.cpp"), ("c.cpp", "vendor/theirs.cpp")] {
        std::os::unix::fs::symlink(target, root.join(link)).unwrap();
    }
    let workspace = Workspace::load(&root, &Flags::default()).unwrap();
    let may_edit =
        ["a.cpp", "b.cpp", "c.cpp"].map(|name| workspace.may_edit(&SourceFile::read(&root.join(name)).unwrap()));
    assert_eq!(may_edit, [true, false, false]);
}
