//! What the analysis learnt besides findings, for editors and for explaining build output.

use crate::source::Location;

#[derive(Clone, Debug, Default)]
pub struct Insight {
    pub kernels: Vec<Kernel>,
    pub device_functions: Vec<DeviceFunction>,
    /// Only for the analysed file.
    pub notes: Vec<Note>,
    /// Calls from device code to functions with no body in the translation unit, and to host-only library functions.
    pub external_calls: Vec<Named>,
    /// Where device code computes in, or declares, `double` (named `fp64`) or `half` (`fp16`).
    pub aspect_uses: Vec<Named>,
    /// Uses of `gpu_selector_v` and its like, named `gpu`, `cpu` or `accelerator`.
    pub device_selections: Vec<Named>,
}

impl Insight {
    pub fn append(&mut self, other: Self) {
        self.kernels.extend(other.kernels);
        self.device_functions.extend(other.device_functions);
        self.notes.extend(other.notes);
        self.external_calls.extend(other.external_calls);
        self.aspect_uses.extend(other.aspect_uses);
        self.device_selections.extend(other.device_selections);
    }

    /// Sorts each list, and unites the entries for one place.
    pub fn settle(&mut self) {
        fn tidy<T: Ord>(list: &mut Vec<T>) {
            list.sort();
            list.dedup();
        }
        self.kernels.sort();
        self.kernels.dedup_by(|later, first| {
            let is_same = later.body == first.body && later.launch == first.launch && later.name == first.name;
            for (all, more) in [(&mut first.reads, &mut later.reads), (&mut first.writes, &mut later.writes)]
                .into_iter()
                .filter(|_| is_same)
            {
                all.append(more);
                tidy(all);
            }
            is_same
        });
        self.device_functions.sort();
        self.device_functions.dedup_by(|later, first| {
            let is_same = later.name_location == first.name_location && later.name == first.name;
            first.kernels.extend(later.kernels.drain(..if is_same { later.kernels.len() } else { 0 }));
            is_same
        });
        self.device_functions.iter_mut().for_each(|function| tidy(&mut function.kernels));
        tidy(&mut self.notes);
        [&mut self.external_calls, &mut self.aspect_uses, &mut self.device_selections].into_iter().for_each(tidy);
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kernel {
    /// The lambda or the functor's `operator()`: all of it is device code.
    pub body: Location,
    /// The name of the launching call, such as `parallel_for`.
    pub launch: Location,
    /// The kernel name, else the functor's, else that of the function around the lambda.
    pub name: String,
    /// The function that the launch is written in.
    pub function: String,
    pub captures: Vec<String>,
    pub reads: Vec<String>,
    pub writes: Vec<String>,
    /// The `reqd_sub_group_size` attribute, and its value if that is known.
    pub sub_group_size: Option<(Location, Option<i64>)>,
    /// The device compiler never sees this launch, because of `__SYCL_DEVICE_ONLY__`.
    pub hidden_from_device_pass: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DeviceFunction {
    pub name_location: Location,
    pub name: String,
    pub body: Location,
    /// The name and body of each kernel that reaches it.
    pub kernels: Vec<Named>,
}

/// What is known about a pointer or a queue where its name is written. Callers that differ give several notes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Note {
    pub location: Location,
    pub subject: Subject,
    /// A word or two: `device`, `shared`, `host USM`, `heap`, `stack`, `in-order`, `out-of-order`.
    pub label: &'static str,
    /// The size as it was written, with its unit, such as `n elements`.
    pub size: Option<String>,
    /// The allocation, or the construction of the queue.
    pub origin: Option<Location>,
    pub is_declaration: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Pointer,
    Queue,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Named {
    pub location: Location,
    pub name: String,
}
