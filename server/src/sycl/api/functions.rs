use super::names::last_name;

/// What a host library function does through one argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    None,
    Read,
    Write,
}

/// The effects of a C or C++ library function that works through pointers or iterators, by argument.
#[rustfmt::skip]
pub fn effects(name: &str, arguments: usize) -> Option<&'static [Effect]> {
    use Effect::*;
    Some(match name {
        "memcpy" | "memmove" | "strcpy" | "strncpy" => &[Write, Read],
        "memset" | "fill" | "fill_n" | "iota" | "generate" | "generate_n" | "sort" | "stable_sort" | "reverse"
        | "shuffle" | "fread" | "qsort" | "bzero" | "nth_element" => &[Write],
        "memcmp" | "strcmp" | "strncmp" => &[Read, Read],
        "fwrite" | "accumulate" | "reduce" | "count" | "count_if" | "find" | "find_if" | "all_of" | "any_of"
        | "none_of" | "max_element" | "min_element" | "minmax_element" | "is_sorted" | "strlen" => &[Read],
        "equal" | "mismatch" | "inner_product" => &[Read, None, Read],
        "copy" | "copy_n" | "partial_sum" | "inclusive_scan" | "exclusive_scan" => &[Read, None, Write],
        "transform" if arguments == 5 => &[Read, None, Read, Write],
        "transform" => &[Read, None, Write],
        _ => return Option::None,
    })
}

/// Whether the result of a group function is the same for the whole group.
#[rustfmt::skip]
pub fn group_function(name: &str) -> Option<bool> {
    match name {
        "group_barrier" | "group_broadcast" | "reduce_over_group" | "any_of_group" | "all_of_group" | "none_of_group"
        | "joint_reduce" | "joint_any_of" | "joint_all_of" | "joint_none_of" | "joint_inclusive_scan"
        | "joint_exclusive_scan" | "group_ballot" => Some(true),
        "inclusive_scan_over_group" | "exclusive_scan_over_group" | "shift_group_left" | "shift_group_right"
        | "select_from_group" | "permute_group_by_xor" => Some(false),
        _ => None,
    }
}

pub(super) fn is_policy(name: &str) -> bool {
    matches!(name, "dpcpp_default" | "make_device_policy" | "device_policy")
}

/// A function of floating-point numbers, in `sycl::`, `std::` or C.
#[rustfmt::skip]
pub fn is_pure_math(name: &str) -> bool {
    let known = |name: &str| matches!(name, "sqrt" | "rsqrt" | "cbrt" | "exp" | "exp2" | "exp10" | "expm1" | "log" | "log2"
        | "log10" | "log1p" | "pow" | "powr" | "pown" | "sin" | "cos" | "tan" | "asin" | "acos" | "atan" | "atan2" | "sinh"
        | "cosh" | "tanh" | "asinh" | "acosh" | "atanh" | "erf" | "erfc" | "tgamma" | "lgamma" | "hypot" | "fabs" | "floor"
        | "ceil" | "round" | "trunc" | "rint" | "nearbyint" | "fmin" | "fmax" | "fmod" | "fma" | "mad" | "copysign"
        | "ldexp" | "sinpi" | "cospi" | "fdim" | "remainder" | "nextafter");
    let name = last_name(name);
    known(name) || name.strip_suffix('f').is_some_and(known)
}

/// A C function that neither waits for a queue nor keeps or changes what it is given.
#[rustfmt::skip]
pub fn is_pure(name: &str) -> bool {
    is_pure_math(name) || name.starts_with("__builtin_") || matches!(name, "printf" | "fprintf" | "puts" | "putchar"
        | "fflush" | "perror" | "fopen" | "fclose" | "fputs" | "assert" | "atoi" | "atol" | "atoll" | "atof" | "rand"
        | "srand" | "drand48" | "srand48" | "random" | "abs" | "labs" | "min" | "max" | "clamp" | "isnan" | "isinf"
        | "isfinite" | "signbit" | "time" | "clock" | "getenv" | "omp_get_wtime" | "MPI_Wtime" | "to_string" | "now"
        | "duration_cast" | "stoi" | "stol" | "stof" | "stod" | "setw" | "setprecision" | "popcount" | "clz" | "ctz"
        | "mul24" | "mad24" | "mul_hi" | "select" | "dot" | "cross" | "length" | "normalize" | "distance" | "mix"
        | "sign" | "step" | "rotate" | "bit_cast" | "real" | "imag" | "conj" | "norm" | "lowest" | "epsilon" | "infinity"
        | "quiet_NaN")
}
