use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new(
        "buffer-size-mismatch",
        Group::Memory,
        Severity::Error,
        include_str!("buffer_size_mismatch.md"),
    ),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    for (buffer, range) in &facts.buffers {
        let Some(Extent { start, size: Some(size) }) = buffer.host_data else { continue };
        let block = start.block.0;
        if block
            .size
            .is_some_and(|whole| sizes::exceeds(size, facts.numbers.subtract(whole, start.offset), facts.numbers))
        {
            let finding = report
                .finding(
                    &buffer.site,
                    format!(
                        "the range of this buffer is larger than `{}`, which it is built on",
                        block.called(&block.site)
                    ),
                )
                .note(block.site.location(), "the memory comes from here")
                .help("a buffer's range counts elements, not bytes")
                .fix(drop_sizeof(range));
            report.add(finding, &buffer.site);
        }
    }
}
