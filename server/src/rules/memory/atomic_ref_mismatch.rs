use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new("atomic-ref-mismatch", Group::Memory, Severity::Error, include_str!("atomic_ref_mismatch.md")),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    for atomic in &facts.atomics {
        let (block, site) = (atomic.pointer.block.0, &atomic.site);
        let (name, is_global) = (block.called(site), matches!(block.origin, Origin::Usm(_) | Origin::Accessor));
        let finding = match (atomic.space, too_narrow(atomic, is_global)) {
            ("local_space", _) if is_global => report
                .finding(site, format!("this `atomic_ref` is for `local_space`, but `{name}` is global memory"))
                .help("use `global_space`, or leave the address space out"),
            ("global_space", _) if block.origin == Origin::Local => report
                .finding(site, format!("this `atomic_ref` is for `global_space`, but `{name}` is local memory"))
                .help("use `local_space`, or leave the address space out"),
            (_, Some((sharers, needed))) => report
                .finding(site, format!("this `atomic_ref` has `{}` scope, but {sharers} share `{name}`", atomic.scope))
                .severity(Severity::Warning)
                .help(format!("use `sycl::memory_scope::{needed}`")),
            _ => continue,
        };
        report.add(finding.note(block.site.location(), "the memory comes from here"), site);
    }
}

/// Who shares the address beyond the scope, and the scope that covers them.
fn too_narrow(atomic: &AtomicRef, is_global: bool) -> Option<(&'static str, &'static str)> {
    let is_shared = is_global || atomic.pointer.block.0.origin == Origin::Local;
    match atomic.scope {
        "work_item" | "sub_group" | "work_group" if is_global && atomic.shared_by.contains(Vary::GROUP) => {
            Some(("several work-groups", "device"))
        }
        "work_item" if is_shared && atomic.shared_by.intersects(Vary::IN_GROUP) => {
            Some(("the work-items of a group", "work_group"))
        }
        "sub_group" if is_shared && atomic.shared_by.contains(Vary::SUB_GROUP) => {
            Some(("the sub-groups of a work-group", "work_group"))
        }
        _ => None,
    }
}
