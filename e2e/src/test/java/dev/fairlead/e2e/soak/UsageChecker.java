package dev.fairlead.e2e.soak;

import java.util.DoubleSummaryStatistics;
import java.util.List;

/** History has each attempt once, for as long as it ran, and fair share has counted just what history has. */
record UsageChecker(Findings found, Exemptions exemptions, List<String> violations) {
    /** A script's container has to start its agent first. */
    private static final double AGENT = 15;

    /** Rounding evens out over a run, where a charge that is always short or long would not. */
    private static final double BIAS = 1;

    void check(List<Run> runs) {
        runs.forEach(this::checkCharge);
        DoubleSummaryStatistics errors = runs.stream()
                .filter(run ->
                        run.hasRecord() && !run.work().isScript() && !run.work().isWorkload() && isExact(run))
                .mapToDouble(run -> run.charged() - run.seconds())
                .summaryStatistics();
        if (Math.abs(errors.getAverage()) > BIAS) {
            violations.add("biased charges: they are off by " + errors.getAverage() + " s on average");
        }
        double recorded = found.history().stream()
                .filter(row -> row.has("nodeList"))
                .mapToDouble(
                        row -> (row.path("end").asDouble() - row.path("start").asDouble())
                                * row.at("/detail/allocated/billing").asDouble())
                .sum();
        if (Math.abs(recorded - found.charged()) > 1) {
            violations.add(
                    "usage total: history has " + recorded + " billing-seconds, and fair share " + found.charged());
        }
    }

    private void checkCharge(Run run) {
        if (run.rows().size() > 1) {
            violations.add("mischarged: " + run + " has several rows");
        } else if (run.rows().isEmpty()) {
            if (!exemptions.mayBeHidden(run)) {
                violations.add("mischarged: " + run + " ran, and has no row");
            }
        } else if (!run.hasRecord()) {
            // A container may be stopped before its first line, but not long before.
            // An estimate counts from the binding.
            boolean fromBinding = isEstimate(run) || !Double.isNaN(run.bound());
            double most =
                    fromBinding ? Exemptions.NODE_LOSS_SECONDS + run.work().initSeconds() : AGENT;
            if (run.charged() > most) {
                violations.add("charged for nothing: " + run + " for " + run.charged() + " s");
            }
        } else if (!isExact(run) && !isEstimate(run)) {
            violations.add("mischarged: " + run + " ran for " + run.seconds() + " s, and not " + run.charged());
        }
    }

    /** A script of several nodes is charged while its first agent waits for the others. */
    private static boolean isExact(Run run) {
        double tolerance = run.work().isScript() ? AGENT : Checker.ROUNDING;
        double excess = run.charged() - run.seconds();
        return run.rows().size() == 1
                && -tolerance <= excess
                && excess <= (run.work().isMultiNodeScript() ? Exemptions.NODE_LOSS_SECONDS : tolerance);
    }

    /** Where a kubelet did not say when every container ended, the charge runs until the operator let go. */
    private boolean isEstimate(Run run) {
        return exemptions.wasHitByFault(run)
                || exemptions.mayHaveRunUnseen(run)
                || exemptions.gaveWay(run)
                || ((run.endedFor("Preempted") || run.work().isWorkload()) && !run.isWhole());
    }
}
