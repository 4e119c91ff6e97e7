use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new("pageable-host-copy", Group::Memory, Severity::Hint, include_str!("pageable_host_copy.md")),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    for transfer in facts.transfers.iter().filter(|transfer| transfer.is_certain) {
        let Some((target, source)) = transfer.target.zip(transfer.source) else { continue };
        for (heap, usm) in [(target, source), (source, target)] {
            let origin = usm.pointer.block.0.origin;
            let is_hinted = origin == Origin::Usm(UsmKind::Shared)
                || origin == Origin::Usm(UsmKind::Device) && facts.hints_at_device_copies;
            if is_hinted && heap.pointer.block.0.origin == Origin::Heap {
                let (heap_name, usm_name) = (heap.site.subject(), usm.site.subject());
                let message = format!(
                    "this copy between the pageable `{heap_name}` and the {} USM `{usm_name}` is legal, but can be slow",
                    origin.label()
                );
                let finding = report
                    .finding(&transfer.site, message)
                    .note(heap.pointer.block.0.site.location(), "pageable memory from here");
                report.add(
                    finding.help(
                        "stage it in `sycl::malloc_host` memory, or for shared USM use `std::memcpy` after a wait",
                    ),
                    &transfer.site,
                );
            }
        }
    }
}
