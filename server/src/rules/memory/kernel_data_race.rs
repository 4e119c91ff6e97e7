use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new("kernel-data-race", Group::Memory, Severity::Warning, include_str!("kernel_data_race.md")),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    for launch in
        facts.launches.iter().filter(|launch| !launch.captures_host_state() && launch.kind != LaunchKind::Hierarchical)
    {
        let mut seen = FxHashSet::default();
        for race in races(launch) {
            let (access, message, other) = match race {
                Race::OneAddress(access) if !seen.insert(access.pointer.block) => continue,
                Race::OneAddress(access) => (
                    access,
                    format!("many work-items change `{}` at once, without an atomic", access.site.text()),
                    None,
                ),
                Race::Unordered { hazard, earlier, later } => {
                    let (problem, note) = match hazard {
                        Hazard::ReadAfterWrite => {
                            ("reads what another work-item writes, with no barrier after the write", "written here")
                        }
                        Hazard::WriteAfterRead => (
                            "overwrites what another work-item may still be reading, with no barrier after the read",
                            "read here",
                        ),
                        Hazard::WriteAfterWrite => (
                            "changes what another work-item writes, with no barrier between the writes",
                            "written here",
                        ),
                    };
                    (later, format!("`{}` {problem}", later.site.text()), Some((earlier, note)))
                }
            };
            let finding = report.finding(&access.site, message);
            let finding = match other {
                Some((other, note)) => finding
                    .note(other.site.location(), note)
                    .help("put a `sycl::group_barrier` between the two")
                    .fix(barrier(launch, access, other)),
                None => finding.help("use a `sycl::atomic_ref`, or a `sycl::reduction`"),
            };
            report.add(finding, &access.site);
        }
    }
}

/// A barrier before the statement, where every work-item gets to it.
fn barrier<'a>(launch: &Launch<'a>, access: &Access<'a>, other: &Access<'a>) -> Option<Fix> {
    let is_uniform = Assumption::since(access.path, launch.path)
        .all(|guard| !guard.test.vary.intersects(Vary::IN_GROUP | Vary::MASKED));
    let function = access.site.call?.body.0.function()?;
    let item = function
        .parameters
        .iter()
        .find(|it| access.site.at(it.loc).tokens().iter().any(|token| token.is("nd_item")))?;
    let is_apart =
        !std::ptr::eq(access.site.code.chunk, other.site.code.chunk) || !access.statement.contains(other.site.loc);
    let edit = insert_statement(
        &access.site.at(access.statement),
        &format!("sycl::group_barrier({}.get_group());", item.name),
    );
    fix("insert a barrier", Safety::Unsafe, [edit.filter(|_| is_uniform && is_apart && !item.name.is_empty())])
}
