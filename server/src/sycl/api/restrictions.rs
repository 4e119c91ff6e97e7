use super::{Class, is_runtime_class};

/// Why device code must not use a library function or class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Restriction {
    /// Builds with recent DPC++, where every work-item draws the same number.
    Random,
    /// Runs on a CPU device only, which borrows the host's C library.
    HostLibrary,
    /// Missing from DPC++'s device maths library.
    MissingMaths,
    EndsProcess,
    InputOutput,
    OperatingSystem,
    /// Recurses, throws or calls through a pointer inside the library.
    Implementation,
    Runtime,
    Allocation,
    /// Named in the settings.
    Project,
}

/// `arguments` tells a C function from a project's function of the same name in a header that is not in view.
#[rustfmt::skip]
pub fn restriction(name: &str, arguments: usize) -> Option<Restriction> {
    use Restriction::*;
    if let Some(name) = name.strip_prefix("sycl::") {
        let allocates = name.starts_with("malloc") || name.starts_with("aligned_alloc") || name == "free";
        return if allocates { Some(Allocation) } else { is_runtime_class(Class::named(&format!("sycl::{name}"))).then_some(Runtime) };
    }
    let is_std = name.starts_with("std::");
    Some(match (name.strip_prefix("std::").unwrap_or(name), arguments) {
        ("rand", 0) | ("srand", 1) => Random,
        ("strlen" | "atoi" | "atol" | "atoll" | "atof" | "nanf" | "strerror" | "isalnum" | "isalpha" | "isblank" | "iscntrl"
            | "isdigit" | "isgraph" | "islower" | "isprint" | "ispunct" | "isspace" | "isupper" | "isxdigit" | "tolower"
            | "toupper", 1)
        | ("strcmp" | "strcpy" | "strcat" | "strchr" | "strrchr" | "strstr" | "strspn" | "strcspn" | "strpbrk" | "strtok"
            | "strcoll" | "strtod" | "strtof" | "fopen", 2)
        | ("strncmp" | "strncpy" | "strncat" | "strxfrm" | "memchr" | "strtol" | "strtoul", 3) => HostLibrary,
        ("lround" | "llround" | "lrint" | "llrint" | "lroundf" | "llroundf" | "lrintf" | "llrintf" | "exp10f", 1)
        | ("nexttoward", 2) | ("sincosf", 3) => MissingMaths,
        ("exit" | "_Exit" | "quick_exit", 1) | ("abort", 0) => EndsProcess,
        ("printf" | "fprintf" | "sprintf" | "snprintf" | "vprintf" | "vfprintf" | "vsnprintf" | "puts" | "fputs" | "putchar"
            | "fputc" | "putc" | "fflush" | "fclose" | "fread" | "fwrite" | "fgets" | "fgetc" | "getchar" | "scanf"
            | "fscanf" | "sscanf" | "perror" | "fseek" | "ftell", _) => InputOutput,
        ("cout" | "cerr" | "clog" | "cin" | "ofstream" | "ifstream" | "fstream", _) if is_std => InputOutput,
        ("drand48" | "lrand48" | "mrand48" | "random" | "clock" | "errno", 0)
        | ("rand_r" | "srand48" | "srandom" | "erand48" | "time" | "getenv" | "sleep" | "usleep", 1)
        | ("gettimeofday" | "clock_gettime", 2) | ("qsort", 4) => OperatingSystem,
        ("random_device" | "terminate" | "mutex::lock" | "mutex::unlock" | "lock_guard" | "unique_lock" | "scoped_lock"
            | "thread" | "this_thread::yield" | "this_thread::sleep_for" | "chrono::steady_clock::now"
            | "chrono::system_clock::now" | "chrono::high_resolution_clock::now", _) if is_std => OperatingSystem,
        ("sort" | "stable_sort" | "function" | "array::at" | "optional::value" | "cyl_bessel_j", _) if is_std => Implementation,
        ("malloc" | "free" | "strdup", 1) | ("calloc" | "realloc" | "aligned_alloc", 2) => Allocation,
        ("make_unique" | "make_shared" | "to_string", _) if is_std => Allocation,
        _ => return None,
    })
}
