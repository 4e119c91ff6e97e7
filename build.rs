//! Links the Linux binary statically: `doctor` inherits the broken `LD_LIBRARY_PATH` that it has to diagnose.
//!
//! `-C target-feature=+crt-static` would do it, but a package cannot ask for that of `cargo install` or of a wheel
//! builder. So linker scripts stand in for the shared libraries that rustc names, and lead to the archives.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const STAND_INS: [(&str, &str); 7] = [
    ("c", "-l:libc.a -l:libgcc_eh.a -l:libgcc.a"),
    ("gcc_s", "-l:libgcc_eh.a -l:libgcc.a"),
    ("dl", "-l:libdl.a"),
    ("m", "-l:libm.a"),
    ("pthread", "-l:libpthread.a"),
    ("rt", "-l:librt.a"),
    ("util", "-l:libutil.a"),
];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let variable = |name| env::var(name).unwrap_or_default();
    let is_glibc = variable("CARGO_CFG_TARGET_OS") == "linux" && variable("CARGO_CFG_TARGET_ENV") == "gnu";
    let is_static = variable("CARGO_CFG_TARGET_FEATURE").contains("crt-static");
    // Sanitizers work only in a dynamically linked program.
    if !is_glibc || is_static || variable("CARGO_ENCODED_RUSTFLAGS").contains("sanitizer") {
        return Ok(());
    }
    let directory = PathBuf::from(variable("OUT_DIR"));
    if !links_statically(&directory)? {
        println!(
            "cargo::warning=no static C library (glibc-static): a broken LD_LIBRARY_PATH can keep `doctor` from starting"
        );
        return Ok(());
    }
    for (name, archives) in STAND_INS {
        fs::write(directory.join(format!("lib{name}.so")), format!("GROUP({archives})\n"))?;
    }
    println!("cargo::rustc-link-arg-bins=-L{}", directory.display());
    println!("cargo::rustc-link-arg-bins=-static-pie");
    Ok(())
}

fn links_statically(directory: &Path) -> io::Result<bool> {
    fs::write(directory.join("probe.c"), "int main(void) { return 0; }\n")?;
    let mut command = Command::new(env::var_os("RUSTC_LINKER").unwrap_or("cc".into()));
    command.current_dir(directory).args(["-fPIE", "-static-pie", "probe.c", "-o", "probe"]);
    command.args(STAND_INS.iter().flat_map(|(_, archives)| archives.split(' ')));
    Ok(command.output().is_ok_and(|output| output.status.success()))
}
