package dev.fairlead.e2e.soak;

import dev.fairlead.e2e.soak.Timeline.Request;
import java.util.List;
import java.util.Optional;

/** Cancels and holds bind from their receipts on. Until then the operator may not have heard of them. */
record RequestChecker(Findings found, Exemptions exemptions, List<String> violations) {
    void check(List<Run> runs) {
        for (String job : found.statuses().keySet()) {
            if (found.timeline().cancelOf(job).isPresent()
                    && !found.stateOf(job).equals("Cancelled")) {
                violations.add("not cancelled: " + job + " is " + found.stateOf(job));
            }
        }
        runs.stream().filter(Run::hasRecord).forEach(run -> {
            answered(run, "cancel").ifPresent(cancel -> checkCancel(run, cancel));
            if (run.work().spec().has("hold")) {
                checkHold(run, 0);
            }
            answered(run, "hold", "adminhold").ifPresent(hold -> checkHold(run, hold.attemptsAfter()));
        });
    }

    private void checkCancel(Run run, Request cancel) {
        if (run.attempt() > cancel.attemptsAfter() || exemptions.hadTimeToStop(run, cancel.answered(), run.end())) {
            violations.add("ran after its cancel: " + run);
        }
    }

    /** A hold leaves the attempts that the job had. The soak's urelease is of an administrator's hold, and lifts nothing. */
    private void checkHold(Run run, int attemptsLeftAlone) {
        boolean released = found.timeline()
                .requestsOf(run.job(), "release")
                .anyMatch(release -> release.sent() < run.start() && release.attemptsBefore() < run.attempt());
        if (run.attempt() > attemptsLeftAlone && !released) {
            violations.add("started while held: " + run);
        }
    }

    private Optional<Request> answered(Run run, String... verbs) {
        return found.timeline()
                .requestsOf(run.job(), verbs)
                .filter(request -> !request.answer().isEmpty())
                .findFirst();
    }
}
