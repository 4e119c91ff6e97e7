//! Damages the files of a machine at random. `FUZZ_ROUNDS` and `FUZZ_SEED` make a longer or another run.

use std::fs;

use sycl_analyzer::toolchain::doctor;
use sycl_analyzer::toolchain::elf::Elf;
use sycl_analyzer::toolchain::loader::{Environment, Sysroot};

use super::*;

fn damage(bytes: &mut Vec<u8>, random: &mut fastrand::Rng) {
    // The stubs are mostly padding, so changes go next to bytes that mean something.
    let used: Vec<usize> = (0..bytes.len()).filter(|&at| bytes[at] != 0).collect();
    for _ in 0..random.usize(1..8) {
        let at = (used[random.usize(..used.len())] + random.usize(..4)).min(bytes.len() - 1);
        let end = bytes.len().min(at + 8);
        match random.u8(..4) {
            0 => bytes[at..end].fill(0xff),
            1 => bytes[at] = *random.choice(b"\0\n:$/.*{").unwrap(),
            _ => bytes[at] = random.u8(..),
        }
    }
    if random.u8(..10) == 0 {
        bytes.truncate(random.usize(..bytes.len()));
    }
}

#[test]
fn damaged_files_give_a_diagnosis_or_a_refusal() {
    let machine = Machine::new(&format!(
        "{TOOLKIT}; intel_gpu; level_zero_loader; level_zero_driver; opencl_gpu_driver
         gcc -c stubs/stub.s -o stub.o; ar rcs root/lib.a stub.o; head -c 4000 /etc/ld.so.cache > root/etc/ld.so.cache || put /etc/ld.so.cache x"
    ));
    let root = machine.project.root.join("root");
    let files: Vec<_> = machine
        .bash("find root -type f -size +0 | sort", "")
        .stdout
        .lines()
        .map(|file| machine.project.root.join(file))
        .collect();
    let variables = SETVARS.replace("$ONEAPI", "/opt/intel/oneapi");
    let environment: Environment =
        variables.split_whitespace().filter_map(|variable| variable.split_once('=')).collect();
    let number = |name, default| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(number("FUZZ_SEED", 1));
    let mut diagnosed = 0;
    for _ in 0..number("FUZZ_ROUNDS", 150) {
        let file = &files[random.usize(..files.len())];
        let original = fs::read(file).unwrap();
        let mut bytes = original.clone();
        damage(&mut bytes, &mut random);
        fs::write(file, &bytes).unwrap();

        for member in Elf::read_all(file).unwrap_or_default() {
            assert!(member.defined().all(|symbol| symbol.name.is_empty() || member.defines(symbol.name)));
            assert!(member.section_bytes(".rodata").is_none_or(|section| section.len() <= bytes.len()));
        }
        if let Ok(examination) = doctor::examine(&Sysroot::image(&root), &environment, &[APP.into()]) {
            assert!(
                examination.findings.iter().all(|finding| finding.help.as_ref().is_some_and(|help| !help.is_empty())),
                "{:#?}",
                examination.findings
            );
            diagnosed += examination.findings.len();
        }
        fs::write(file, original).unwrap();
    }
    assert!(diagnosed > 0);
}
