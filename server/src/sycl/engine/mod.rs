//! One abstract interpreter for host and device code.
//!
//! It runs a function on unknown arguments, follows calls, takes both sides of an undecided branch and
//! joins them, and runs a kernel where it is launched. Templates are instantiated by running them, so
//! a wrapper needs no summary: its callable simply arrives at the launch. What it sees becomes `Facts`.

mod access;
mod assignments;
mod buffers;
mod calls;
mod captures;
mod closures;
mod commands;
mod configured;
mod containers;
mod conversions;
mod coverage;
mod definitions;
mod entry;
mod escape;
mod expressions;
mod flow;
mod foreign;
mod functions;
mod geometry;
mod holders;
mod kernels;
mod launch;
mod library;
mod lifetimes;
mod loops;
mod names;
mod objects;
mod old_names;
mod operators;
mod queues;
mod relevance;
mod statements;
mod store;
mod trace;
mod transfers;
mod usm;
mod variables;
mod work_items;

use bumpalo::Bump;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub use coverage::Coverage;
pub use definitions::has_attribute;

use store::{Outcome, Store};

use super::facts::{Device, DeviceFact, Facts};
use super::model::*;
use crate::cpp::ir::{Decl, Lambda, Loc};
use crate::cpp::{Code, Symbol};
use crate::sema::{Callee, Instance, Same, Scope, Sema, Ty, Types, Unit};

/// Steps for one entry point. Past a quarter of them, a function that was already followed is not entered again.
const ENTRY_STEPS: u32 = 600_000;
const MAX_CALL_DEPTH: usize = 64;

/// Each group is read when it is asked for.
pub type Groups<'a> = Box<dyn Iterator<Item = Vec<&'a Unit>> + 'a>;

/// The rest of the project, as far as the engine needs it.
pub trait Program<'a> {
    /// The other units that may define a function, in groups, the likeliest group first.
    /// A wide search goes beyond the folders of the caller and the declaration, and reads the whole project.
    fn units_defining(&'a self, name: Symbol, declared: Code<'a>, from: &'a Unit, is_wide: bool) -> Groups<'a>;
    /// Whether a macro of another unit may put the name together with `##`.
    fn may_paste(&self, name: Symbol, declared: Code<'a>, from: &'a Unit) -> bool;
    /// Whether every file that could be linked with this unit is in view.
    fn is_whole(&self) -> bool;
    /// Whether the unit is only a part of what a compiler sees: a header alone, or with an include missing.
    fn is_partial(&self, unit: &Unit) -> bool;
    /// Whether a skipped `#if` branch spells a word.
    fn skipped_code_mentions(&self, unit: &Unit, word: &str) -> bool;
    fn wants_notes(&self, code: Code) -> bool;
}

/// A declaration, the class instance that it is a member of, and its template arguments.
type ConstantKey<'a> = (Same<'a, Decl>, Option<Same<'a, Instance<'a>>>, &'a [Ty<'a>]);
type Operands<'a> = SmallVec<[Operand<'a>; 4]>;

pub struct Machine<'a> {
    arena: &'a Bump,
    types: &'a Types<'a>,
    numbers: &'a Numbers<'a>,
    program: &'a dyn Program<'a>,
    pub facts: Facts<'a>,
    pub coverage: Coverage<'a>,
    wants_notes: bool,
    /// SYCL is used unqualified, and the header with the using-directive is missing.
    assumes_sycl_is_open: bool,

    scope: Scope<'a>,
    call: Option<&'a Call<'a>>,
    frame: Frame<'a>,
    stack: Vec<Active<'a>>,
    mode: Mode,
    store: Store<'a>,
    path: Path<'a>,
    /// This path has returned, thrown or left its loop.
    is_dead: bool,
    /// How many undecided branches and loops are open.
    nesting: u32,
    steps: u32,
    entry_steps: u32,
    object_depth: u32,
    /// Evaluation met something that no constant expression may hold.
    met_runtime_value: bool,

    locals: Vec<Local<'a>>,
    /// So many locals outlive their calls, since a lambda or a local class may still name them.
    pinned_locals: usize,
    /// The locals that die with the open scopes.
    owned: Vec<u32>,
    closures: Vec<closures::Closure<'a>>,
    run: Run<'a>,
    kernel: Option<kernels::KernelRun<'a>>,
    /// What the host task that is being run touches.
    task: Option<Vec<Use<'a>>>,

    /// Functions and branches already visited, each with the instance that it was visited in.
    visited: FxHashMap<(usize, u64), u32>,
    followed_on_host: FxHashSet<Same<'a, Decl>>,
    constants: FxHashMap<ConstantKey<'a>, (Operand<'a>, bool)>,
    definitions: FxHashMap<definitions::DefinitionKey<'a>, definitions::Definition<'a>>,
}

/// What lasts for one entry point.
#[derive(Default)]
struct Run<'a> {
    is_main: bool,
    globals: FxHashMap<Same<'a, Decl>, Operand<'a>>,
    commands: Vec<&'a Command<'a>>,
    open_groups: u32,
    default_queues: [Option<&'a Queue<'a>>; 2],
    host_accessors: Vec<&'a Block<'a>>,
    /// The transfers that are reductions into unwritten memory, and wait for their launch.
    unset_reductions: Vec<usize>,
    /// Objects whose destructor may release what they hold.
    owners: Vec<&'a Object<'a>>,
    /// Counts what makes a second pass over a loop worth its cost.
    effects: u32,
    loop_depth: u32,
    second_passes: u32,
    /// Inside a choice between pointers.
    open_cases: u32,
    /// Open branches whose conditions we failed to follow.
    open_doubts: u32,
    reported: FxHashSet<(usize, usize)>,
    was_cut_short: bool,
    /// The code adapts to how its queues were built.
    asks_queue_properties: bool,
}

#[derive(Clone, Copy, Default)]
struct Mode {
    /// An unevaluated operand or a constant: nothing is recorded.
    is_quiet: bool,
    /// Compiled, but not run on this path: only what the compiler would see is recorded.
    is_ghost: bool,
    /// Perhaps not even compiled: an undecided `if constexpr`, or one of several overloads.
    is_uncertain: bool,
    /// A callable that is handed to unknown code is not run.
    skips_callables: bool,
}

#[derive(Default)]
struct Frame<'a> {
    callee: Option<Callee<'a>>,
    lambda: Option<&'a Lambda>,
    /// Tells template instances and callable arguments apart.
    instance: u64,
    mark: usize,
    nesting: u32,
    first_owned: usize,
    returns: Vec<Outcome<'a>>,
    /// The result of a `return` outside every branch, which needs no joining.
    result: Option<Operand<'a>>,
    targets: Vec<loops::Target<'a>>,
    statement: Loc,
    discarded: Loc,
}

struct Active<'a> {
    decl: &'a Decl,
    arguments: &'a [Ty<'a>],
    owner: Ty<'a>,
    /// The call that entered it is known to mean this overload.
    is_exact: bool,
}

#[derive(Clone, Copy)]
struct Local<'a> {
    name: Symbol,
    operand: Operand<'a>,
    /// The operands of a parameter pack.
    pack: Option<&'a [Operand<'a>]>,
    /// Not usable in a constant expression.
    is_runtime: bool,
    /// A parameter whose type is deduced from its argument.
    is_deduced: bool,
}

impl<'a> Machine<'a> {
    pub fn new(
        facts: Facts<'a>,
        types: &'a Types<'a>,
        program: &'a dyn Program<'a>,
        scope: Scope<'a>,
        wants_notes: bool,
    ) -> Self {
        let (coverage, frame, stack, mode, store, locals, owned, closures, run) = Default::default();
        let (visited, followed_on_host, constants, definitions) = Default::default();
        let (call, path, kernel, task) = (None, None, None, None);
        Self {
            arena: types.arena,
            types,
            numbers: facts.numbers,
            program,
            facts,
            coverage,
            wants_notes,
            scope,
            call,
            frame,
            stack,
            mode,
            store,
            path,
            is_dead: false,
            nesting: 0,
            steps: 0,
            entry_steps: ENTRY_STEPS,
            assumes_sycl_is_open: false,
            object_depth: 0,
            met_runtime_value: false,
            locals,
            pinned_locals: 0,
            owned,
            closures,
            run,
            kernel,
            task,
            visited,
            followed_on_host,
            constants,
            definitions,
        }
    }

    pub fn sema(&mut self) -> Sema<'_, 'a> {
        Sema { types: self.types, evaluator: self }
    }

    fn resolve(&mut self, ty: &'a crate::cpp::ir::Type) -> Ty<'a> {
        let scope = self.scope;
        self.sema().resolve(ty, &scope)
    }

    fn site(&self, loc: Loc) -> Site<'a> {
        Site { code: self.scope.code, loc, call: self.call }
    }

    fn is_thrifty(&self) -> bool {
        self.steps > self.entry_steps / 4
    }

    fn is_exhausted(&self) -> bool {
        self.steps > self.entry_steps
    }

    fn on_device(&self) -> bool {
        self.kernel.is_some()
    }

    /// Whether facts about the state of a running program are recorded.
    fn is_live(&self) -> bool {
        !self.mode.is_quiet && !self.mode.is_ghost && !self.is_exhausted()
    }

    fn note_device(&mut self, loc: Loc, what: Device<'a>) {
        if self.on_device() && !self.mode.is_quiet && !self.mode.is_uncertain && !self.is_exhausted() {
            self.facts.device.push(DeviceFact { site: self.site(loc), what });
        }
    }

    fn with_mode<T>(&mut self, mode: Mode, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.mode, mode);
        let result = work(self);
        self.mode = outer;
        result
    }

    fn in_scope<T>(&mut self, scope: Scope<'a>, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = work(self);
        self.scope = outer;
        result
    }

    fn keep<T: Copy>(&self, items: &[T]) -> &'a [T] {
        self.arena.alloc_slice_copy(items)
    }

    /// True the first time that a pair of things is reported on.
    fn is_first_report(&mut self, key: usize, block: &Block) -> bool {
        self.run.reported.insert((key, std::ptr::from_ref(block) as usize))
    }
}
