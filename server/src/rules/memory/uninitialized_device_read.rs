use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new(
        "uninitialized-device-read",
        Group::Memory,
        Severity::Warning,
        include_str!("uninitialized_device_read.md"),
    ),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    let mut seen = FxHashSet::default();
    for launch in facts.live_launches().filter(|launch| launch.kind != LaunchKind::Hierarchical) {
        for access in launch
            .accesses
            .iter()
            .filter(|it| it.is_unwritten && it.kind.reads() && it.is_certain && always_happens(launch, it))
        {
            let (block, site) = (access.pointer.block.0, &access.site);
            if !seen.insert(Same(block)) {
                continue;
            }
            let discards = block.accessor.is_some_and(|accessor| accessor.discards);
            let (problem, help) = match discards {
                true => (
                    "whose accessor discards the old contents",
                    "remove `no_init`, or write each element before reading it",
                ),
                false => ("which nothing has written", "fill it first"),
            };
            let finding = report
                .finding(
                    site,
                    format!(
                        "the kernel reads `{}`, {problem}",
                        if access.kind.is_atomic() { block.called(site) } else { site.subject() }
                    ),
                )
                .note(block.site.location(), "made here");
            let is_harmless = matches!(block.origin, Origin::Usm(_)) && is_result_dropped(launch);
            report.add(finding.severity(hint_if(is_harmless)).help(help).fix(keep_contents(block)), site);
        }
    }
    for transfer in facts.transfers.iter().filter(|transfer| transfer.is_certain) {
        let read = if transfer.name == "reduction" { transfer.target } else { transfer.source };
        let Some(end) = read.filter(|end| end.is_unwritten && seen.insert(end.pointer.block)) else {
            continue;
        };
        let help = match transfer.name {
            "reduction" => "set it first, or pass `sycl::property::reduction::initialize_to_identity`",
            "copy" => "check the order of the arguments: `copy` takes the source first",
            _ => "write it first, or check the order of the arguments",
        };
        let finding = report.finding(
            &transfer.site,
            format!("`{}` reads `{}`, which nothing has written", transfer.name, end.site.subject()),
        );
        report.add(finding.note(end.pointer.block.0.site.location(), "allocated here").help(help), &transfer.site);
    }
}

/// Whether nothing reads what a kernel writes, as with one that is only timed.
fn is_result_dropped(launch: &Launch) -> bool {
    let writes = launch.accesses.iter().filter(|it| it.kind.writes()).map(|it| it.pointer.block.0);
    let mut results = writes.filter(|block| block.origin != Origin::Local).peekable();
    let is_unread = |block: &Block| {
        matches!(block.origin, Origin::Usm(_)) && !block.has_escaped.get() && block.garbage.get() != Garbage::WasRead
    };
    launch.lost.is_empty() && results.peek().is_some() && results.all(is_unread)
}

/// Whether only loop bounds and tests of the work-item's ids stand before an access.
fn always_happens<'a>(launch: &Launch<'a>, access: &Access<'a>) -> bool {
    let is_on_ids = |test: &Test| {
        test.vary.surely(Vary::ITEM)
            && test
                .subject()
                .atoms()
                .all(|it| it.vary.is_uniform() || matches!(it.kind, AtomKind::Id(..) | AtomKind::All(_)))
    };
    Assumption::since(access.path, launch.path).all(|guard| guard.is_loop_bound || is_on_ids(&guard.test))
}

fn keep_contents(block: &Block) -> Option<Fix> {
    let accessor = block.accessor?;
    let word = word_in(&block.site, "no_init").filter(|_| {
        accessor.mode == Some(AccessMode::ReadWrite) && accessor.buffer.is_some_and(|it| it.host_data.is_some())
    })?;
    let comma = (block.site.loc.first..word.loc.first).rfind(|&index| word.at(Loc::at(index)).tokens()[0].is(","))?;
    fix("remove `no_init`", Safety::Safe, [replace(&word.at(Loc { first: comma, ..word.loc }), "")])
}
