use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new(
        "device-pointer-on-host",
        Group::Memory,
        Severity::Error,
        include_str!("device_pointer_on_host.md"),
    ),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    let mut seen = FxHashSet::default();
    for access in facts.host_accesses.iter().filter(|access| access.block.origin == Origin::Usm(UsmKind::Device)) {
        let (block, site) = (access.block, &access.site);
        if !access.is_off_limits
            || facts.asks_pointer_kinds
            || block.is_kind_asked.get()
            || !seen.insert((Same(block), site.call.map(|call| call.body)))
        {
            continue;
        }
        let allocator = word_in(&block.site, "malloc_device").and_then(|word| replace(&word, "malloc_shared"));
        let finding = report
            .finding(site, format!("the host {} `{}`, which is device memory", verb(access.kind), site.subject()))
            .severity(error_if(access.is_certain))
            .note(block.site.location(), "allocated here")
            .help("copy the data with `queue::memcpy`, or allocate it with `sycl::malloc_shared`")
            .fix(fix("allocate it as shared USM", Safety::Unsafe, [allocator]));
        report.add(finding, site);
    }
}
