//! Chooses the functions of a file to start from, and judges what is left when each ends.

use std::ops::Range;

use super::functions::Receiver;
use super::has_attribute;
use super::relevance::{Relevance, rings_around};
use super::{Machine, Mode, Run};
use crate::cpp::ir::{DeclKind, ExprKind};
use crate::cpp::{Code, Parsed, Symbol, symbol};
use crate::sema::{Callee, Declared, Instance, Same, Scope, Ty, Unit};
use crate::sycl::api;
use crate::sycl::model::*;

/// Steps for one file: this many, and some more for each of its tokens.
const FILE_STEPS: u64 = 2_000_000;
const STEPS_PER_TOKEN: u64 = 100;
const MAX_FILE_STEPS: u64 = 20_000_000;
/// Steps for all of a draft.
const DRAFT_STEPS: u32 = 16_000;
/// No further function of a file is started once its values take this much.
const MAX_FILE_BYTES: usize = 384 << 20;

impl<'a> Machine<'a> {
    /// Follows all code that starts in one file of a unit.
    pub fn run_file(&mut self, unit: &'a Unit, file: &'a Parsed) {
        let mut relevance = self.open_file(unit, file);
        let budget = MAX_FILE_STEPS.min(FILE_STEPS + STEPS_PER_TOKEN * file.tokens.len() as u64);
        self.run_codes(unit, file.codes(), &mut relevance, budget);
    }

    /// Follows only the code in some bytes of a file, from its nearest users where it is device code.
    pub fn run_draft(&mut self, unit: &'a Unit, file: &'a Parsed, bytes: Range<u32>) {
        let mut relevance = self.open_file(unit, file);
        self.entry_steps = DRAFT_STEPS;
        for ring in rings_around(file, bytes) {
            self.run_codes(unit, ring.into_iter(), &mut relevance, DRAFT_STEPS.into());
            if self.coverage.steps > 0 {
                break;
            }
        }
    }

    fn open_file(&mut self, unit: &'a Unit, file: &'a Parsed) -> Relevance<'a> {
        // OpenMP's `use_device_ptr` makes a host pointer's name stand for the device's copy.
        self.facts.checks_memory_kinds |= file.sources[0].text.contains("use_device_");
        let unread = &unit.text.unread;
        let lacks_header = unread.iter().any(|(.., is_library)| !is_library)
            && unread.iter().all(|(_, name, _)| !api::is_sycl_header(name));
        self.assumes_sycl_is_open =
            lacks_header && api::UNQUALIFIED_USES.iter().any(|words| words.iter().all(|word| unit.uses(word)));
        self.find_old_names(unit, file);
        // A library with many back ends has its own `wait` and `parallel_for`, also where SYCL is turned off.
        let has_sycl = self.assumes_sycl_is_open
            || self.has_configured_functions()
            || unread.iter().any(|(_, name, _)| api::is_sycl_header(name))
            || api::TELLING_WORDS.iter().any(|word| unit.uses(word));
        Relevance::new(unit, has_sycl)
    }

    fn run_codes(
        &mut self,
        unit: &'a Unit,
        codes: impl Iterator<Item = Code<'a>>,
        relevance: &mut Relevance<'a>,
        mut budget: u64,
    ) {
        let (mut functions, mut device_entries) = (Vec::new(), Vec::new());
        for code in codes {
            let may_be_entry = |code: Code<'a>| {
                code.all_attributes()
                    .iter()
                    .any(|it| it.tokens.iter().any(|token| token.is("sycl_device") || token.is("sycl_property")))
            };
            let is_declared_external = |name: Symbol| unit.chunks_naming(name).any(may_be_entry);
            let starts_device_code = may_be_entry(code) || code.declared_names().any(is_declared_external);
            let is_relevant = relevance.of_code(code, 0);
            if !starts_device_code && !is_relevant {
                continue;
            }
            (self.scope, self.steps) = (Scope::of(unit, code), 0);
            self.coverage.limits.extend(code.syntax().limit.map(|limit| (self.site(Default::default()), limit)));
            let first = functions.len();
            code.declarations().iter().for_each(|decl| {
                self.collect_functions(Declared { decl, scope: Scope::of(unit, code) }, &mut functions)
            });
            device_entries.extend(functions[first..].iter().filter(|_| starts_device_code).copied());
            functions.truncate(if is_relevant { functions.len() } else { first });
        }
        // Callers usually follow their callees, and a callee is best seen with its caller's arguments.
        functions.reverse();
        functions.sort_by_key(|callee: &Callee| callee.declared.decl.name != symbol!("main"));
        for callee in functions {
            let key = Same(callee.declared.decl);
            self.steps = 0;
            if budget == 0 || self.arena.allocated_bytes() + self.store.bytes() > MAX_FILE_BYTES {
                self.coverage.cut_short.push(callee.declared);
            } else if !self.followed_on_host.contains(&key)
                && !self.coverage.device_functions.contains_key(&key)
                && !self.is_device_only(&callee)
            {
                self.run_entry(&callee, Self::run_host_entry);
                budget = budget.saturating_sub(self.steps.into());
            }
        }
        for callee in device_entries {
            self.steps = 0;
            if !self.coverage.device_functions.contains_key(&Same(callee.declared.decl))
                && self.starts_device_code(&callee, unit)
            {
                self.run_entry(&callee, Self::run_device_entry);
            }
        }
    }

    fn collect_functions(&mut self, declared: Declared<'a>, output: &mut Vec<Callee<'a>>) {
        match &declared.decl.kind {
            DeclKind::Function(function) if function.body.is_some() => {
                output.extend(self.sema().generic_definition(declared))
            }
            DeclKind::Class(class) if class.is_defined && class.enumeration.is_none() => {
                let members = self.sema().generic_instance(declared).into_iter().flat_map(Instance::members);
                members.for_each(|member| self.within_object(|it| it.collect_functions(member, output)));
            }
            DeclKind::Variable(variable)
                if let Some(ExprKind::Lambda(lambda)) = variable.value.as_ref().map(|value| &value.kind) =>
            {
                output.extend(self.sema().generic_callee(Declared { decl: &lambda.decl, ..declared }));
            }
            _ => {}
        }
    }

    fn is_device_only(&mut self, callee: &Callee<'a>) -> bool {
        callee
            .function
            .parameters
            .iter()
            .any(|it| api::Class::of(self.sema().resolve(&it.ty, &callee.scope)).is_work_item_handle())
    }

    fn starts_device_code(&mut self, callee: &Callee<'a>, unit: &'a Unit) -> bool {
        let is_template =
            !callee.arguments.is_empty() || callee.scope.class.is_some_and(|class| !class.arguments.is_empty());
        let mut declarations: Vec<Declared> =
            self.sema().redeclarations(callee, unit).iter().map(|it| it.declared).collect();
        let count = Some(callee.function.parameters.len());
        let members = callee.scope.class.into_iter().flat_map(Instance::members);
        declarations.extend(members.filter(|it| {
            it.decl.name == callee.declared.decl.name && it.decl.function().map(|it| it.parameters.len()) == count
        }));
        let is_marked = |it: &Declared| {
            ["sycl_device", "nd_range_kernel", "single_task_kernel"].iter().any(|word| has_attribute(it, word))
        };
        is_marked(&callee.declared) && (!is_template || self.is_device_only(callee))
            || !is_template && declarations.iter().any(is_marked)
    }

    fn run_entry(&mut self, callee: &Callee<'a>, run: fn(&mut Self, &Callee<'a>)) {
        let is_main = callee.declared.decl.name == symbol!("main") && callee.scope.class.is_none();
        (self.run, self.steps, self.scope) = (Run { is_main, ..Run::default() }, 0, callee.scope);
        self.store.clear();
        self.constants.clear();
        self.aside(Mode::default(), |it| run(it, callee));
        self.coverage.steps += u64::from(self.steps);
        self.run.was_cut_short |= self.is_exhausted();
        if self.run.was_cut_short {
            self.coverage.cut_short.push(callee.declared);
        }
    }

    fn run_host_entry(&mut self, callee: &Callee<'a>) {
        let (first_allocation, first_closure, loc) =
            (self.facts.allocations.len(), self.closures.len(), callee.declared.decl.name_loc);
        let result = self.enter(
            callee,
            Receiver::None,
            &[Operand::new(Ty::UnknownPack, Value::UNKNOWN, loc)],
            loc,
            CallKind::Entry,
            true,
        );
        // A lambda that was stored and never called may still hold a launch.
        let mut next = first_closure;
        while let Some(&closure) = self.closures.get(next).filter(|_| !self.is_thrifty()) {
            let mentions_work = || {
                closure.scope.code.slice(closure.lambda.decl.loc).iter().any(|token| {
                    api::starts_host_work(token.as_str()) || self.scope.unit.chunks_naming(token.text).next().is_some()
                })
            };
            // A kernel that was not followed at this launch was followed at an earlier one.
            let is_kernel = self.coverage.device_functions.contains_key(&Same(&closure.lambda.decl));
            if !closure.has_run && closure.is_from_host && !is_kernel {
                let callable = Operand::new(
                    Ty::Closure(Same(closure.lambda), next as u32),
                    Value::Closure(next as u32),
                    closure.lambda.introducer,
                );
                if mentions_work() {
                    self.in_scope(closure.scope, |it| {
                        it.aside(Mode { is_ghost: true, ..Mode::default() }, |it| {
                            it.run_with_unknown_arguments(next as u32, callable.loc)
                        })
                    });
                }
                self.escape(Value::Closure(next as u32));
            }
            next += 1;
        }
        if self.is_dead || self.run.was_cut_short {
            return;
        }
        let result = self.peek(&result);
        self.escape(result);
        for owner in std::mem::take(&mut self.run.owners).into_iter().filter(|owner| !owner.is_destroyed.get()) {
            self.escape(Value::Object(Same(owner)));
        }
        for index in first_allocation..self.facts.allocations.len() {
            let block = self.facts.allocations[index];
            let likelihood = self.likelihood_live(self.store.get(block.state));
            if likelihood != Likelihood::No && block.is_in_sight() {
                self.facts.leaks.push((block, likelihood));
            }
        }
    }
}
