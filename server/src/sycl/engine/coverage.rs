//! What was followed and what was not, and the details that editors show.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Machine;
use crate::cpp::ir::{Body, Loc};
use crate::cpp::{Limit, Symbol};
use crate::sema::{Callee, Declared, Same};
use crate::sycl::api::last_name;
use crate::sycl::model::*;

#[derive(Default)]
pub struct Coverage<'a> {
    /// Each function that device code reaches, with the numbers of the launches that do.
    pub device_functions: FxHashMap<Same<'a, crate::cpp::ir::Decl>, (Declared<'a>, Vec<usize>)>,
    /// Whether each was reached as device code.
    pub damaged: Vec<(Declared<'a>, bool)>,
    pub limits: Vec<(Site<'a>, Limit)>,
    pub cut_short: Vec<Declared<'a>>,
    pub steps: u64,
    /// Calls in device code by place, and the callee of each that no route has resolved.
    pub calls: FxHashMap<(usize, u32), (Site<'a>, Option<Site<'a>>)>,
    pub external_calls: Vec<(Site<'a>, Symbol)>,
    pub aspect_uses: Vec<(Site<'a>, &'static str)>,
    pub device_selections: Vec<(Site<'a>, &'static str)>,
    pub notes: Vec<(Site<'a>, Value<'a>, bool)>,
    /// The files whose functions were run.
    pub files: FxHashSet<Same<'a, crate::cpp::Parsed>>,
    noted: FxHashSet<(usize, usize)>,
}

impl<'a> Machine<'a> {
    pub(super) fn note_entered(&mut self, callee: &Callee<'a>, body: &Body) {
        let declared = Declared { scope: callee.scope, ..callee.declared };
        if let Some(limit) = body.limit {
            self.coverage.limits.push((self.site(declared.decl.name_loc), limit));
        }
        if self.mode.is_quiet {
            return;
        }
        self.coverage.files.insert(Same(callee.scope.code.file));
        if body.is_damaged {
            self.coverage.damaged.push((declared, self.on_device()));
        }
        match &self.kernel {
            Some(kernel) => {
                let (_, launches) =
                    self.coverage.device_functions.entry(Same(declared.decl)).or_insert((declared, Vec::new()));
                if launches.last() != Some(&kernel.number) {
                    launches.push(kernel.number);
                }
            }
            None if !self.mode.is_ghost || body.is_damaged => drop(self.followed_on_host.insert(Same(declared.decl))),
            None => {}
        }
    }

    pub(super) fn note_call(&mut self, loc: Loc) {
        if self.on_device() && !self.mode.is_quiet {
            let site = self.site(loc);
            self.coverage.calls.insert((site.key(), loc.last), (site, None));
        }
    }

    pub(super) fn note_unresolved(&mut self, name: Loc, loc: Loc) {
        if self.on_device() && !self.mode.is_quiet {
            let site = self.site(loc);
            self.coverage.calls.entry((site.key(), loc.last)).or_insert((site, Some(site.at(name))));
        }
    }

    pub(super) fn note_external_call(&mut self, name: Symbol, loc: Loc) {
        if self.on_device() && !self.mode.is_quiet {
            self.coverage.external_calls.push((self.site(loc), name));
        }
    }

    pub(super) fn note_aspect(&mut self, aspect: &'static str, loc: Loc) {
        self.coverage.aspect_uses.push((self.site(loc), aspect));
    }

    pub(super) fn note_selector(&mut self, name: &'static str, loc: Loc) {
        if let Some(kind @ ("gpu" | "cpu" | "accelerator")) =
            last_name(name).trim_end_matches("_v").strip_suffix("_selector")
        {
            self.coverage.device_selections.push((self.site(loc), kind));
        }
    }

    pub(super) fn note_name(&mut self, operand: &Operand<'a>, is_declaration: bool) {
        let Some(slot) = operand.slot().filter(|_| self.wants_notes && self.is_live()) else { return };
        let value = self.store.get(slot).on(self.path);
        let origin = match value {
            Value::Pointer(pointer) if !matches!(pointer.block.0.origin, Origin::Unknown | Origin::Private) => {
                pointer.block.0.site.key()
            }
            Value::Queue(queue) if queue.0.order.get() != Order::Unknown => {
                queue.0.construction.map_or(0, |site| site.key())
            }
            _ => return,
        };
        let site = self.site(Loc::at(operand.loc.last));
        if site.tokens()[0].is_word()
            && self.program.wants_notes(site.code)
            && self.coverage.noted.insert((site.key(), origin))
        {
            self.coverage.notes.push((site, value, is_declaration));
        }
    }
}
