//! `doctor` on stand-in machines, and its loader against the real one.

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

mod command;
mod devices;
mod libraries;
mod loader;
mod mutation;
mod prefixes;

use std::process::Command;

use serde_json::Value;

use crate::support::{Project, Run, repository};

const APP: &str = "/home/dev/app";
const VENV: &str = "/home/dev/venv";
const TOOLKIT: &str = "base_system; toolkit_2025_3; program_2025_3 /home/dev/app";
const LIB_2025_3: &str = "/opt/intel/oneapi/compiler/2025.3/lib";
const LIB_2025_1: &str = "/opt/intel/oneapi/compiler/2025.1/lib";
const SETVARS: &str = "LD_LIBRARY_PATH=$ONEAPI/tcm/1.4/lib:$ONEAPI/umf/1.0/lib:$ONEAPI/tbb/2022.3/lib:$ONEAPI/compiler/2025.3/lib \
                       OCL_ICD_FILENAMES=$ONEAPI/compiler/2025.3/lib/libintelocl.so";
const SETVARS_2025_1: &str = "LD_LIBRARY_PATH=$ONEAPI/tcm/1.3/lib:$ONEAPI/umf/0.10/lib:$ONEAPI/compiler/2025.1/lib";

/// A machine under `root`, made of the parts in `parts.sh`, and a shell on it.
struct Machine {
    project: Project,
}

/// What `doctor` says of some targets in one shell.
struct Diagnosis<'a> {
    machine: &'a Machine,
    shell: String,
    targets: &'a str,
    findings: Vec<Value>,
}

impl Machine {
    fn new(script: &str) -> Self {
        let machine = Self { project: Project::new(&[]) };
        machine.change(script);
        machine
    }

    fn change(&self, script: &str) -> &Self {
        let run =
            self.bash(&format!("source \"$1\"\n{script}"), repository("tests/suite/doctor/parts.sh").to_str().unwrap());
        assert_eq!(run.status, 0, "{script}: {run:#?}");
        self
    }

    fn bash(&self, script: &str, argument: &str) -> Run {
        let mut command = Command::new("bash");
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).current_dir(&self.project.root);
        Run::of(command.args(["-c", script, "bash", argument]), b"")
    }

    /// `shell` is shell code, and every variable that it sets is exported.
    fn run(&self, shell: &str, arguments: &str) -> Run {
        let script =
            format!("ONEAPI=/opt/intel/oneapi; unset PATH; set -a\n{shell}\n\"$1\" doctor --sysroot root {arguments}");
        self.bash(&script, crate::support::BINARY)
    }

    fn examine<'a>(&'a self, shell: &str, targets: &'a str) -> Diagnosis<'a> {
        let run = self.run(shell, &format!("--format json {targets}"));
        let mut findings = run.findings();
        findings.retain(|finding| finding["severity"] != "hint");
        assert_eq!(run.status, i32::from(!findings.is_empty()), "{run:#?}");
        Diagnosis { machine: self, shell: shell.into(), targets, findings }
    }

    #[track_caller]
    fn is_healthy(&self, shell: &str, targets: &str) {
        self.examine(shell, targets).finds("", &[]);
    }
}

impl Diagnosis<'_> {
    /// `expected` is `severity rule` for each finding, joined by commas. Each mention must be in one of them.
    #[track_caller]
    fn finds(self, expected: &str, mentions: &[&str]) -> Self {
        let text = format!("{:#}", Value::from(self.findings.clone()));
        let word = |value: &Value| value.as_str().unwrap().to_owned();
        let found: Vec<String> =
            self.findings.iter().map(|finding| word(&finding["severity"]) + " " + &word(&finding["rule"])).collect();
        assert_eq!(found.join(", "), expected, "in `{}`: {text}", self.shell);
        for mention in mentions {
            assert!(text.contains(mention), "no mention of {mention} in {text}");
        }
        assert!(
            self.findings.iter().all(|finding| finding["file"].is_null() && !word(&finding["help"]).is_empty()),
            "{text}"
        );
        self
    }

    /// Pastes the first command of each cure into the shell, after which nothing may be wrong.
    #[track_caller]
    fn is_cured(&self) {
        let commands = self.findings.iter().map(|finding| finding["help"].as_str().unwrap().split('`').nth(1).unwrap());
        let shell = commands.fold(self.shell.clone(), |shell, command| format!("{shell}\n{command}"));
        self.machine.is_healthy(&shell, self.targets);
    }
}

/// The toolkit's environment, and then more shell code.
fn setvars(more: &str) -> String {
    format!("{SETVARS}\n{more}")
}
