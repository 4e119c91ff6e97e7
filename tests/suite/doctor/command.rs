//! What the command prints, refuses and writes.

use super::*;

#[test]
fn a_healthy_machine_gets_its_tree_and_an_all_clear() {
    let run = Machine::new(&format!("{TOOLKIT}; intel_gpu; level_zero_loader; level_zero_driver")).run(SETVARS, APP);
    let tree = "\
/home/dev/app, built with 2025.3.2
├─ libsycl.so.8                      2025.3.2  /opt/intel/oneapi/compiler/2025.3/lib (LD_LIBRARY_PATH)
│  ├─ libur_loader.so.0              2025.3.2  /opt/intel/oneapi/compiler/2025.3/lib (LD_LIBRARY_PATH)
│  ├─ libur_adapter_level_zero.so.0  2025.3.2  /opt/intel/oneapi/compiler/2025.3/lib (LD_LIBRARY_PATH)
│  │  └─ libze_loader.so.1           1.21.9    /lib/x86_64-linux-gnu (the system's list)
│  │     └─ libze_intel_gpu.so.1               /lib/x86_64-linux-gnu (the system's list)
│  └─ libur_adapter_opencl.so.0      2025.3.2  /opt/intel/oneapi/compiler/2025.3/lib (LD_LIBRARY_PATH)
│     └─ libOpenCL.so.1              2025.3.2  /opt/intel/oneapi/compiler/2025.3/lib (LD_LIBRARY_PATH)
│        └─ libintelocl.so           2025.3.2  /opt/intel/oneapi/compiler/2025.3/lib (OCL_ICD_FILENAMES)
└─ libstdc++.so.6                    6.0.30    /lib/x86_64-linux-gnu (the system's list)
devices: Intel GPU (level_zero), CPU (opencl)

";
    assert_eq!((run.status, run.stdout.as_str(), run.stderr.as_str()), (0, tree, "all clear\n"));
}

#[test]
fn a_target_that_cannot_be_examined_is_refused_with_the_reason() {
    let machine = Machine::new(
        r"base_system; elf /app needs=libc.so.6; head -c 700 root/app > root/cut; put /script '#!/bin/sh'; put /a.exe MZ; mkfifo root/fifo
          cp root/app root/arm; printf '\xb7' | dd of=root/arm bs=1 seek=18 conv=notrunc status=none
          elf /long rpath=$(seq -s: 1025); gcc -c stubs/stub.s -o root/a.o; link /loop loop; link /escape ../../../../../../../../../../usr/bin/env",
    );
    for (target, reason) in [
        ("/gone", "no such file"),
        ("/loop", "no such file"),
        ("/escape", "no such file"),
        ("/cut", "truncated"),
        ("/script", "a script"),
        ("/a.exe", "Windows"),
        ("/fifo", "not a regular file"),
        ("/arm", "aarch64"),
        ("/long", "limit of 1024"),
        ("/a.o", "neither a program nor"),
    ] {
        let run = machine.run("", target);
        assert!(run.status == 2 && run.stdout.is_empty() && run.stderr.contains(reason), "{target}: {run:#?}");
    }
    assert!(machine.run("", "/app").stdout.contains("loads no SYCL runtime"));
    assert_eq!(machine.project.run(&["doctor", "--sysroot", "gone"]).status, 2);
}

#[test]
fn escape_sequences_in_names_and_variables_stay_text() {
    let machine = Machine::new(r"base_system; elf /gone/x soname=$'lib\e[2J.so'; elf $'/a\e[31m' needs=$'lib\e[2J.so'");
    let run = machine.run(r"ONEAPI_DEVICE_SELECTOR=$'\e]0;x\a'", r"$'/a\e[31m'");
    assert!(
        run.status == 1 && run.stdout.contains(r"lib\u{1b}[2J.so") && !run.stdout.contains(['\x1b', '\x07']),
        "{run:#?}"
    );
}

#[test]
fn it_starts_with_a_poisoned_library_path() {
    let names = ["libc.so.6", "libgcc_s.so.1", "libm.so.6", "libpthread.so.0", "libdl.so.2"];
    let project = Project::new(&names.map(|name| (name, "not a library")));
    let poisoned = |command: &mut Command| Run::of(command.env_clear().env("LD_LIBRARY_PATH", &project.root), b"");
    assert_ne!(poisoned(&mut Command::new("/bin/true")).status, 0);
    let run = poisoned(&mut project.command(&["doctor", "/bin/true"]));
    assert!(run.status == 1 && run.stdout.contains("shadowed-runtime") && run.stdout.contains("libc.so.6"), "{run:#?}");
}

#[test]
fn clangd_settings_are_offered_and_written_only_on_request() {
    let project = Project::new(&[
        ("kit: one/include/sycl/sycl.hpp", ""),
        ("kit: one/bin/icpx", ""),
        ("app/src/plain.cpp", "int x;"),
    ]);
    let doctor = |arguments: &[&str]| {
        let mut command = project.command(&[&["doctor", "/bin/true"], arguments].concat());
        Run::of(
            command
                .env_clear()
                .env("CONDA_PREFIX", project.root.join("kit: one"))
                .current_dir(project.root.join("app")),
            b"",
        )
    };
    assert!(!doctor(&[]).stderr.contains("clangd"));
    project.write("app/src/main.cpp", "#include <sycl/sycl.hpp>\n");
    let include = format!("- \"-isystem{}/kit: one/include\"", project.root.display());
    assert!(doctor(&[]).stderr.contains(&include));
    assert!(!project.root.join("app/.clangd").exists());

    assert_eq!(doctor(&["--write-clangd"]).status, 0);
    assert!(project.read("app/.clangd").contains(&include));
    assert!(!doctor(&[]).stderr.contains("clangd"));
    project.write("app/.clangd", "# mine\n");
    assert_eq!(doctor(&["--write-clangd"]).status, 2);
    assert_eq!(project.read("app/.clangd"), "# mine\n");
}
