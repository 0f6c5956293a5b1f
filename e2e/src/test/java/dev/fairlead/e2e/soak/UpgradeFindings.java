package dev.fairlead.e2e.soak;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * All that an {@link Upgrade} leaves for the {@link UpgradeChecker}. Times are those of {@link Uptime}.
 *
 * @param run the jobs, their containers, history and usage, as a soak would leave them
 * @param began when Helm was started
 * @param ended when the new pods were ready
 * @param running for each job that must run through the upgrade, how many of its containers do
 * @param waiting the jobs that must not start until it has ended
 */
record UpgradeFindings(
        Findings run,
        double began,
        double ended,
        Map<String, Integer> running,
        Set<String> waiting,
        List<Observation> observations) {

    enum Kind {
        /** What a command of the release prints. It must be what it printed before the upgrade. */
        ANSWER,
        /** The ids of the images that some containers run. */
        IMAGE,
        /** What the tasks of a script's steps wrote. */
        STEPS,
        /** The release's metrics and labels that are still served. */
        METRICS
    }

    /** Something that was seen, beside what it should be. */
    record Observation(Kind kind, String subject, List<String> expected, List<String> seen) {
        /** Where nothing is expected, nothing was put to the test. */
        boolean holds() {
            return !expected.isEmpty() && expected.equals(seen);
        }
    }
}
