//! What oneMKL, MPI and other libraries do with the memory that they are given.

use super::{Effect, last_name};

/// A oneMKL routine that runs as a command, and keeps none of its pointers.
#[derive(Clone, Copy)]
pub struct MathRoutine {
    /// It reads through every pointer but the last, and writes through that one.
    pub has_plain_arguments: bool,
    pub takes_host_memory: bool,
}

/// A using-directive may hide the root of the name, and then a queue as first argument must show what is meant.
pub fn math_routine(full: &str, takes_queue: bool) -> Option<MathRoutine> {
    let inner = ["oneapi::mkl::", "oneapi::math::", "mkl::"]
        .iter()
        .find_map(|root| full.strip_prefix(root))
        .or(takes_queue.then_some(full))?;
    let (domain, name) = (inner.split_once("::")?.0, last_name(inner));
    let is_command = match domain {
        "blas" | "vm" => true,
        "lapack" => !name.ends_with("_scratchpad_size"),
        "rng" => name == "generate",
        "dft" => name.starts_with("compute_"),
        _ => false,
    };
    // Batches and rotations also take arrays of parameters, which the host may read.
    let has_plain_arguments = !name.ends_with("_batch") && !matches!(name, "rot" | "rotm");
    is_command.then_some(MathRoutine { has_plain_arguments, takes_host_memory: domain == "vm" || !has_plain_arguments })
}

/// The effects of an MPI call that is done with its buffers when it returns, by argument.
pub fn mpi_effects(name: &str) -> &'static [Effect] {
    use Effect::*;
    match name {
        // The root of a broadcast only reads.
        "MPI_Send" | "MPI_Ssend" | "MPI_Bsend" | "MPI_Rsend" | "MPI_Bcast" => &[Read],
        "MPI_Recv" | "MPI_Sendrecv_replace" => &[Write],
        "MPI_Reduce" | "MPI_Allreduce" | "MPI_Scan" | "MPI_Exscan" => &[Read, Write],
        "MPI_Gather" | "MPI_Gatherv" | "MPI_Allgather" | "MPI_Allgatherv" | "MPI_Scatter" | "MPI_Alltoall" => {
            &[Read, None, None, Write]
        }
        "MPI_Sendrecv" => &[Read, None, None, None, None, Write],
        _ => &[],
    }
}

/// The same for a call that starts a transfer, and so keeps its buffer.
pub fn mpi_request_effects(name: &str) -> &'static [Effect] {
    match name {
        "MPI_Isend" | "MPI_Issend" => &[Effect::Read],
        "MPI_Irecv" => &[Effect::Write],
        _ => &[],
    }
}

/// Whether a function of the libraries around SYCL may take memory over or store a pointer to it, going by its name.
pub fn may_keep_pointers(name: &str) -> bool {
    ["free", "alloc", "destroy", "release", "delete", "set", "init", "attach", "bind", "create"]
        .iter()
        .any(|word| name.contains(word))
}

/// A function or member that device code calls to move data through a pointer.
pub fn moves_data(name: &str) -> bool {
    ["load", "store", "gather", "scatter", "joint_", "copy_from", "copy_to"].iter().any(|word| name.contains(word))
}

/// A C or POSIX function that may change its arguments, but runs none of the project's code.
#[rustfmt::skip]
pub fn is_plain_c(name: &str) -> bool {
    matches!(name, "gettimeofday" | "clock_gettime" | "getrusage" | "difftime" | "localtime" | "strftime" | "ctime"
        | "sprintf" | "snprintf" | "vprintf" | "vfprintf" | "vsnprintf" | "scanf" | "fscanf" | "sscanf" | "fgets"
        | "fgetc" | "getc" | "fputc" | "putc" | "fseek" | "ftell" | "rewind" | "feof" | "ferror" | "strtol" | "strtoul"
        | "strtoll" | "strtoull" | "strtod" | "strtof" | "strtok" | "strcat" | "strchr" | "strrchr" | "strstr"
        | "strcasecmp" | "strerror" | "getopt" | "getopt_long" | "srandom" | "lrand48" | "rand_r")
}
