use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new(
        "host-pointer-in-usm-call",
        Group::Memory,
        Severity::Error,
        include_str!("host_pointer_in_usm_call.md"),
    ),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    for transfer in
        facts.transfers.iter().filter(|it| !facts.checks_memory_kinds && !matches!(it.name, "memcpy" | "copy"))
    {
        let Some(target) = transfer.target.filter(|target| target.pointer.block.0.is_taken_for_usm()) else {
            continue;
        };
        let block = target.pointer.block.0;
        let finding = report
            .finding(
                &transfer.site,
                format!(
                    "`{}` takes only USM, but `{}` is host {} memory",
                    transfer.name,
                    target.site.subject(),
                    block.origin.label()
                ),
            )
            .severity(error_if(transfer.is_certain))
            .note(block.site.location(), "the memory comes from here")
            .help("allocate it with `sycl::malloc_shared` or `sycl::malloc_host`, or do this on the host")
            .fix(on_host(transfer));
        report.add(finding, &transfer.site);
    }
}

/// `q.memset(p, v, n);` or `q.fill(p, v, n).wait();` as a whole statement.
fn on_host(transfer: &Transfer) -> Option<Fix> {
    let (call, (amount, _), target) = (transfer.call, transfer.amount?, transfer.target?.site);
    let after = call.code.tokens().get(call.loc.last as usize + 1..)?;
    let waits = matches!(after, [dot, wait, _, _, end, ..] if dot.is(".") && wait.is("wait") && end.is(";"));
    let is_statement = matches!(token_before(&call), ";" | "{" | "}") && (waits || after.first()?.is(";"));
    (is_statement && transfer.can_run_on_host && transfer.is_certain && amount.loc.last + 1 == call.loc.last)
        .then_some(())?;
    let value = call.at(Loc { first: target.loc.last + 2, last: amount.loc.first.checked_sub(2)? });
    let [target, value, amount] = [target.editable()?, value.editable()?, amount.editable()?];
    let replacement = match transfer.name {
        "memset" => format!("std::memset({}, {}, {})", target.text(), value.text(), amount.text()),
        "fill" => format!("std::fill_n({}, {}, {})", target.text(), amount.text(), value.text()),
        _ => return None,
    };
    let whole = call.at(Loc { last: call.loc.last + if waits { 4 } else { 0 }, ..call.loc });
    fix("do it on the host", Safety::Unsafe, [replace(&whole, replacement)])
}
