use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new("usm-size-mismatch", Group::Memory, Severity::Error, include_str!("usm_size_mismatch.md")),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    let undersized: Vec<_> = facts
        .allocations
        .iter()
        .filter(|block| sizes::was_given_count(block, facts))
        .map(|block| Same(*block))
        .collect();
    for Same(block) in &undersized {
        let (Some((count, ..)), element) = (block.size_argument, block.element.get()) else { continue };
        let finding = report
            .finding(
                &block.site,
                format!("this allocation takes bytes, but `{}` counts `{element}` elements", count.text()),
            )
            .help(format!("multiply by `sizeof({element})`, or use the typed form"))
            .fix(scale_by_size(&count, element));
        report.add(finding, &block.site);
    }
    for transfer in facts.transfers.iter().filter(|transfer| !matches!(transfer.name, "prefetch" | "mem_advise")) {
        let (Some((amount, _)), Some((mismatch, end, is_past_end))) =
            (transfer.amount, sizes::mismatch(transfer, facts))
        else {
            continue;
        };
        let (call, size, name, element) = (transfer.name, amount.text(), end.site.subject(), end.element);
        let (message, help, fix) = match mismatch {
            _ if undersized.contains(&end.pointer.block) => continue,
            Mismatch::TooLarge => {
                (format!("`{call}` runs past the end of `{name}`"), "make the size fit the block".into(), None)
            }
            Mismatch::CountForBytes => (
                format!("`{call}` takes bytes, but `{size}` is the number of elements of `{name}`"),
                format!("multiply by `sizeof({element})`"),
                scale_by_size(&amount, element),
            ),
            Mismatch::BytesForCount => (
                format!("`{call}` counts elements, but `{size}` is in bytes"),
                "pass the number of elements".into(),
                drop_sizeof(&amount),
            ),
            Mismatch::WrongSizeOf => (
                format!("the `sizeof` in `{size}` is not that of the `{element}` elements of `{name}`"),
                format!("write `sizeof({element})`"),
                sizeof_in(&amount).and_then(|sizeof| {
                    fix("use the size of the element", Safety::Unsafe, [replace(&sizeof, format!("sizeof({element})"))])
                }),
            ),
        };
        let finding = report.finding(&transfer.site, message).severity(error_if(is_past_end && transfer.is_certain));
        report.add(
            finding.note(end.pointer.block.0.site.location(), "the memory comes from here").help(help).fix(fix),
            &transfer.site,
        );
    }
}

fn scale_by_size(count: &Site, element: Ty) -> Option<Fix> {
    let text = count.editable()?;
    let factor =
        if count.tokens().iter().any(|it| it.kind == Kind::Operator && !matches!(it.as_str(), "." | "->" | "*" | "::"))
        {
            format!("({})", text.text())
        } else {
            text.text().into()
        };
    fix("give the size in bytes", Safety::Unsafe, [replace(count, format!("{factor} * sizeof({element})"))])
}
