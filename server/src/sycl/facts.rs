//! What the engine saw, for the rules to judge. A fact is recorded only where it is known.

use super::api::{OldSpelling, Restriction};
use super::model::*;
use super::{Dialect, Implementation};
use crate::cpp::Symbol;
use crate::cpp::ir::{CaptureMode, Lambda};
use crate::sema::{Callee, Declared, Ty};
use crate::source::Location;

pub struct Facts<'a> {
    pub numbers: &'a Numbers<'a>,
    pub dialect: &'a Dialect,
    /// The code asks whether the device can use plain host memory, or which kind a pointer is.
    pub checks_memory_kinds: bool,
    pub asks_pointer_kinds: bool,
    /// The project has opted into DPC++'s extensions for these.
    pub allows_function_pointers: bool,
    pub allows_virtual_functions: bool,
    pub hints_at_device_copies: bool,
    pub device: Vec<DeviceFact<'a>>,
    pub launches: Vec<Launch<'a>>,
    pub old_names: Vec<OldName<'a>>,
    pub second_actions: Vec<(Site<'a>, Site<'a>)>,
    pub nd_ranges: Vec<(Site<'a>, [&'a [Int<'a>]; 2])>,
    pub allocations: Vec<&'a Block<'a>>,
    pub transfers: Vec<Transfer<'a>>,
    pub host_accesses: Vec<HostAccess<'a>>,
    pub releases: Vec<Release<'a>>,
    pub stale_uses: Vec<StaleUse<'a>>,
    pub foreign_uses: Vec<(Site<'a>, &'a Block<'a>, Site<'a>)>,
    pub unordered: Vec<(Pending<'a>, Pending<'a>)>,
    pub deaths: Vec<Death<'a>>,
    pub leaks: Vec<(&'a Block<'a>, Likelihood)>,
    pub buffers: Vec<(&'a Buffer<'a>, Site<'a>)>,
    pub deadlocks: Vec<Deadlock<'a>>,
    pub profiling_queries: Vec<(Site<'a>, &'a Command<'a>)>,
    pub atomics: Vec<AtomicRef<'a>>,
    pub distances: Vec<Distance<'a>>,
}

impl<'a> Facts<'a> {
    pub fn new(numbers: &'a Numbers<'a>, dialect: &'a Dialect) -> Self {
        let (device, launches, old_names, second_actions, nd_ranges, allocations, transfers, host_accesses) =
            Default::default();
        let (releases, stale_uses, foreign_uses, unordered, deaths, leaks, buffers, deadlocks) = Default::default();
        let (
            profiling_queries,
            atomics,
            asks_pointer_kinds,
            checks_memory_kinds,
            allows_function_pointers,
            allows_virtual_functions,
            hints_at_device_copies,
        ) = Default::default();
        Self {
            numbers,
            dialect,
            distances: Vec::new(),
            checks_memory_kinds,
            device,
            launches,
            old_names,
            second_actions,
            nd_ranges,
            allocations,
            transfers,
            host_accesses,
            releases,
            stale_uses,
            foreign_uses,
            unordered,
            deaths,
            leaks,
            buffers,
            deadlocks,
            profiling_queries,
            atomics,
            asks_pointer_kinds,
            allows_function_pointers,
            allows_virtual_functions,
            hints_at_device_copies,
        }
    }

    pub fn is_adaptive_cpp(&self) -> bool {
        self.dialect.implementation == Some(Implementation::AdaptiveCpp)
    }

    /// Launches whose memory accesses were followed on a path that can happen.
    pub fn live_launches(&self) -> impl Iterator<Item = &Launch<'a>> {
        self.launches.iter().filter(|launch| launch.command.is_some() && !launch.captures_host_state())
    }
}

/// Something that device code does.
pub struct DeviceFact<'a> {
    pub site: Site<'a>,
    pub what: Device<'a>,
}

pub enum Device<'a> {
    Library {
        name: Symbol,
        restriction: Restriction,
        redeclared_external: Option<Site<'a>>,
    },
    /// A call of a function whose body is not in this unit, and is not marked for linking.
    Undefined(Declared<'a>),
    /// A call of a `SYCL_EXTERNAL` function that no file defines for the device.
    Unlinked {
        declared: Declared<'a>,
        host_only: Option<Declared<'a>>,
        may_be_elsewhere: bool,
    },
    Recursion(Symbol),
    VirtualCall {
        declared: Declared<'a>,
        is_bound_statically: bool,
    },
    /// The argument that named the function, where a lambda would do.
    IndirectCall(Option<Site<'a>>),
    VariadicCall(Declared<'a>),
    Throw,
    Try,
    TypeId,
    DynamicCast,
    New,
    Delete,
    Container(Symbol, Ty<'a>),
    WideType(Symbol, Ty<'a>),
    VariableLength(Symbol),
    /// `kernel` is the lambda that names it directly, when a capture could copy it.
    Global {
        declared: Declared<'a>,
        is_const: bool,
        kernel: Option<&'a Lambda>,
    },
    DivergentCall {
        is_sub_group: bool,
        cause: &'a Assumption<'a>,
    },
    DoubleLiteral,
    DoubleMaths(Symbol),
    WriteToReadOnly(&'a Block<'a>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LaunchKind {
    SingleTask,
    Range,
    NdRange,
    Hierarchical,
    /// A parallel algorithm, a combiner, an external function, or a launch whose range we cannot type.
    Other,
}

pub struct Launch<'a> {
    /// The name of the launching call.
    pub site: Site<'a>,
    pub kind: LaunchKind,
    pub dimensions: Option<usize>,
    pub global: Option<&'a [Int<'a>]>,
    pub local: Option<&'a [Int<'a>]>,
    /// The work-item's global and local ids, by dimension.
    pub ids: &'a [Int<'a>],
    pub local_ids: &'a [Int<'a>],
    /// Blocks that the kernel gave to code that we do not see.
    pub lost: Vec<&'a Block<'a>>,
    pub name: Option<KernelName<'a>>,
    /// The function that it is written in.
    pub function: Symbol,
    pub callable: Ty<'a>,
    /// The kernel's `operator()`, and the type of its first parameter.
    pub body: Option<(Callee<'a>, Ty<'a>)>,
    pub returned_value: Option<Site<'a>>,
    pub changes_own_state: bool,
    pub captures: Vec<Captured<'a>>,
    pub accesses: Vec<Access<'a>>,
    pub trace: Trace<'a>,
    /// The host's path at the launch.
    pub path: Path<'a>,
    pub has_group_calls: bool,
    /// It, or its lambda, is in code that may not be compiled, such as an undecided `if constexpr`.
    pub is_uncertain: bool,
    /// All of it was followed.
    pub is_complete: bool,
    /// Absent when the launch was only looked into.
    pub command: Option<&'a Command<'a>>,
}

pub struct KernelName<'a> {
    /// The template argument list, with its angle brackets.
    pub site: Site<'a>,
    pub ty: Ty<'a>,
    /// Tells instances of the enclosing templates apart, when all their arguments are known.
    pub instance: Option<u64>,
    pub unit: usize,
}

/// A variable that a kernel's lambda captures, or a field of its functor.
pub struct Captured<'a> {
    pub name: Symbol,
    /// The first use; a field's declaration; the capture itself for `*this`.
    pub site: Site<'a>,
    pub ty: Ty<'a>,
    pub value: Value<'a>,
    pub mode: CaptureMode,
    pub lambda: Option<&'a Lambda>,
    /// It is a member, reached through `this`.
    pub is_member: bool,
    /// The part that makes it not device copyable, and why.
    pub not_copyable: Option<(Ty<'a>, &'static str)>,
}

impl Launch<'_> {
    pub fn captures_by_default(&self) -> bool {
        matches!(self.callable, Ty::Closure(lambda, _) if lambda.0.default_capture.is_some())
    }

    /// Then another rule owns whatever it does with host memory.
    pub fn captures_host_state(&self) -> bool {
        self.captures.iter().any(|capture| capture.mode == CaptureMode::Reference || capture.not_copyable.is_some())
    }
}

pub struct OldName<'a> {
    pub name: String,
    pub spelling: OldSpelling,
    pub form: OldForm<'a>,
}

pub enum OldForm<'a> {
    Path(Site<'a>),
    Member {
        name: Site<'a>,
        object: Site<'a>,
        call: Site<'a>,
    },
    /// The include of the old header, if that is the one in use, and each `cl::` before `sycl`.
    Namespace {
        include: Option<Location>,
        prefixes: Vec<Site<'a>>,
    },
}

/// A `memcpy`, `copy`, `memset`, `fill`, `prefetch`, `mem_advise` or `reduction`.
pub struct Transfer<'a> {
    /// The name of the call.
    pub site: Site<'a>,
    pub name: &'static str,
    pub call: Site<'a>,
    pub target: Option<TransferEnd<'a>>,
    pub source: Option<TransferEnd<'a>>,
    pub amount: Option<(Site<'a>, Int<'a>)>,
    /// The size of what `amount` counts.
    pub unit: Int<'a>,
    pub counts_elements: bool,
    pub is_certain: bool,
    /// Nothing else uses the memory, and nothing hangs on the event.
    pub can_run_on_host: bool,
}

impl<'a> Transfer<'a> {
    /// A call that hands one pointer to the device, with no size.
    pub fn of_pointer(name: &'static str, site: Site<'a>, call: Site<'a>, target: TransferEnd<'a>) -> Self {
        let (source, amount, counts_elements, can_run_on_host) = Default::default();
        Self {
            name,
            site,
            call,
            target: Some(target),
            source,
            amount,
            unit: Int::ONE,
            counts_elements,
            is_certain: true,
            can_run_on_host,
        }
    }
}

#[derive(Clone, Copy)]
pub struct TransferEnd<'a> {
    pub site: Site<'a>,
    pub pointer: Pointer<'a>,
    pub element: Ty<'a>,
    pub element_size: Int<'a>,
    pub is_unwritten: bool,
}

#[derive(Clone, Copy)]
pub struct Pending<'a> {
    pub command: &'a Command<'a>,
    pub usage: Use<'a>,
    pub likelihood: Likelihood,
}

/// An access by the host that something is the matter with.
pub struct HostAccess<'a> {
    pub site: Site<'a>,
    pub block: &'a Block<'a>,
    pub kind: AccessKind,
    pub is_certain: bool,
    /// Only a device can reach the memory.
    pub is_off_limits: bool,
    pub in_host_task: bool,
    pub pending: Option<Pending<'a>>,
    pub owner: Option<Owner<'a>>,
    pub statement: Site<'a>,
}

/// A live buffer built on the memory that the host accesses.
#[derive(Clone, Copy)]
pub struct Owner<'a> {
    pub buffer: &'a Buffer<'a>,
    pub changed_by: Option<Site<'a>>,
    /// A host accessor has brought the contents back to that memory.
    pub is_in_step: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Releaser {
    Sycl,
    Free,
    Delete,
    SmartPointer,
}

pub struct Release<'a> {
    pub site: Site<'a>,
    pub argument: Site<'a>,
    pub statement: Site<'a>,
    pub releaser: Releaser,
    pub pointer: Pointer<'a>,
    pub is_certain: bool,
    pub pending: Option<Pending<'a>>,
    /// The queue that it is given, when that is the pending command's.
    pub queue_argument: Option<Site<'a>>,
}

/// A use of a block that was freed.
pub struct StaleUse<'a> {
    pub site: Site<'a>,
    pub block: &'a Block<'a>,
    pub freed: Site<'a>,
    pub is_release: bool,
    pub likelihood: Likelihood,
}

/// Host memory goes away while a command or a buffer still needs it.
pub struct Death<'a> {
    pub site: Site<'a>,
    pub block: &'a Block<'a>,
    pub is_scope_end: bool,
    pub is_in_command_group: bool,
    pub pending: Option<Pending<'a>>,
    pub buffer: Option<&'a Buffer<'a>>,
}

/// A kernel subtracts a pointer to host memory and one to the device's.
pub struct Distance<'a> {
    pub site: Site<'a>,
    /// An index of `Facts::launches`.
    pub launch: usize,
    pub block: &'a Block<'a>,
}

pub struct Deadlock<'a> {
    pub site: Site<'a>,
    pub accessor: &'a Block<'a>,
    pub command: &'a Command<'a>,
    pub likelihood: Likelihood,
}

pub struct AtomicRef<'a> {
    pub site: Site<'a>,
    pub pointer: Pointer<'a>,
    pub scope: &'static str,
    pub space: &'static str,
    /// The widest set of work-items known to share the address.
    pub shared_by: Vary,
}
