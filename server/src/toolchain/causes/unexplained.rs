//! Failures that no symptom accounts for. They must never read as success.

use rustc_hash::FxHashSet;

use super::loading;
use crate::finding::Finding;
use crate::toolchain::catalogue::UNRECOGNISED_FAILURE;
use crate::toolchain::evidence::Evidence;
use crate::toolchain::log::{Failure, Symptom};

const MAX_QUOTED: usize = 5;

pub fn explain(evidence: &Evidence) -> Option<Finding> {
    let log = evidence.log;
    let is_cause = |symptom: &Symptom| {
        !symptom.is_warning() && !matches!(symptom, Symptom::Failure { .. } | Symptom::CrashInPluginLoading)
    };
    let causes = log.symptoms.iter().filter(|seen| is_cause(&seen.what)).map(|seen| seen.job);
    let explained: FxHashSet<usize> =
        causes.chain(log.diagnostics.iter().filter(|seen| seen.what.is_error).map(|seen| seen.job)).collect();
    let lacks_device_code = log.symptoms.iter().any(|seen| matches!(seen.what, Symptom::DeviceSymbol { .. }));
    let mut failures = evidence.symptoms(|symptom| match symptom {
        Symptom::Failure { kind, .. } => Some(*kind),
        Symptom::CrashInPluginLoading => Some(Failure::Crash),
        _ => None,
    });
    failures.retain(|(kind, seen)| match kind {
        _ if explained.contains(&seen.job) => false,
        Failure::Echo => {
            explained.is_empty() && !lacks_device_code || explained.is_empty() && evidence.job(seen).program.is_none()
        }
        Failure::Crash | Failure::Exception => !lacks_device_code,
        Failure::Tool => true,
    });
    failures.sort_by_key(|(kind, _)| *kind);
    let (_, first) = *failures.first()?;
    if let Some(finding) = loading::two_runtimes(evidence, first) {
        return Some(finding);
    }
    let location = match &first.what {
        Symptom::Failure { place: Some(place), .. } => evidence.locate(place, evidence.job(first)),
        _ => None,
    };
    let quoted = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut finding = Finding::new(
        &UNRECOGNISED_FAILURE,
        location,
        format!("the output shows a failure that no rule explains: {}", quoted(&first.line)),
    );
    for same in super::grouped(failures, |(_, seen)| &seen.line).iter().skip(1).take(MAX_QUOTED) {
        finding = finding.note(None, quoted(&same[0].1.line));
    }
    Some(finding.help(match first.what {
        Symptom::Failure { kind: Failure::Crash | Failure::Exception, .. } => {
            "run the program in a debugger; if it fails before its own code starts, try `sycl-analyzer doctor PROGRAM`"
        }
        _ => "read the output from its first error on",
    }))
}
