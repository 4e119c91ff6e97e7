use crate::rules::prelude::*;

pub(super) const RULE: Rule = Rule {
    info: RuleInfo::new(
        "host-accessor-deadlock",
        Group::Memory,
        Severity::Error,
        include_str!("host_accessor_deadlock.md"),
    ),
    check,
};

fn check(facts: &Facts, report: &mut Report) {
    let mut seen = FxHashSet::default();
    for deadlock in facts.deadlocks.iter().filter(|deadlock| seen.insert(deadlock.accessor.site.key())) {
        let Deadlock { site, accessor, command, likelihood } = deadlock;
        let finding = report
            .finding(
                site,
                format!(
                    "this blocks for ever: it waits for a command that the host accessor `{}` holds back",
                    accessor.name.get()
                ),
            )
            .severity(error_if(*likelihood == Likelihood::Always))
            .note(accessor.site.location(), "the host accessor lives from here")
            .note(command.site.location(), "this command needs the same buffer")
            .help("put the host accessor in a block that ends before the wait")
            .fix(enclose(deadlock));
        report.add(finding, site);
    }
}

/// Braces round the statements from the accessor's declaration to its last use, if they declare nothing else.
fn enclose(deadlock: &Deadlock) -> Option<Fix> {
    let (declaration, name) = (deadlock.accessor.accessor?.declaration, deadlock.accessor.name.get());
    // An accessor that a helper returns gets its name elsewhere.
    word_in(&declaration, &name)?;
    let (tokens, start) = (declaration.code.tokens(), declaration.loc.last as usize);
    let (mut depth, mut end, mut is_in_use, mut declares) = (0, start, false, false);
    for (index, token) in tokens.iter().enumerate().skip(start + 1) {
        depth += i32::from(token.opens()) - i32::from(token.closes());
        is_in_use |= token.text == name;
        declares |=
            depth == 0 && token.kind == Kind::Name && (tokens[index - 1].is_word() || tokens[index - 1].is(">"));
        if depth < 0 || is_in_use && declares {
            (depth < 0).then_some(())?;
            break;
        }
        if is_in_use
            && depth == 0
            && matches!(token.as_str(), ";" | "}")
            && tokens.get(index + 1).is_none_or(|next| !next.is("else"))
        {
            (end, is_in_use) = (index, false);
        }
    }
    let is_before_submit = std::ptr::eq(deadlock.command.site.code.chunk, declaration.code.chunk)
        && end < deadlock.command.site.loc.first as usize;
    let edits = [insert_before(&declaration, "{ "), insert_after(&declaration.at(Loc::at(end as u32)), " }")];
    fix("end the accessor's life after its last use", Safety::Unsafe, edits).filter(|_| is_before_submit)
}
