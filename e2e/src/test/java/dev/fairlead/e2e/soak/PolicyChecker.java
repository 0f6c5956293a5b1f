package dev.fairlead.e2e.soak;

import java.util.List;
import java.util.function.Predicate;

/** Jobs start only as their dependencies and their account's limits allow, and are preempted only for those that may. */
record PolicyChecker(Findings found, Exemptions exemptions, List<String> violations) {
    void check(List<Run> all) {
        List<Run> runs = all.stream().filter(Run::hasRecord).toList();
        for (Work work : found.submitted()) {
            String[] term = work.field("dependency").split(":", -1);
            if (term.length == 2) {
                checkDependency(work, term[0], term[1], runs);
            }
        }
        checkLimits(runs);
        runs.stream().filter(run -> run.endedFor("Preempted")).forEach(this::checkVictim);
        checkRoom(runs);
    }

    private void checkDependency(Work work, String type, String other, List<Run> runs) {
        List<Run> before = runs.stream().filter(run -> run.job().equals(other)).toList();
        boolean succeeded = found.stateOf(other).equals("Completed");
        boolean met = type.equals("afterany") || (type.equals("afterok") == succeeded);
        // The outcome of a job that was deleted is not known.
        boolean known = found.statuses().containsKey(other);
        for (Run run : runs) {
            if (run.job().equals(work.name())
                    && ((known && !met)
                            || (type.equals("afterok") && !hadFinished(before, run.start()))
                            || before.stream()
                                    .anyMatch(
                                            each -> each.end() > run.start() && !exemptions.mayHaveRunUnseen(each)))) {
                violations.add("dependency broken: " + run + " started, though it is " + work.field("dependency"));
            }
        }
        // The soak cancels a job that says that it can never start.
        if (known && met && found.timeline().cancelOf(work.name()).isPresent()) {
            violations.add("dependency not seen as met: " + work.name() + " is " + work.field("dependency"));
        }
    }

    private static boolean hadFinished(List<Run> runs, double time) {
        return runs.stream().flatMap(run -> run.ranks().stream()).anyMatch(rank -> rank.done() && rank.end() <= time);
    }

    private void checkLimits(List<Run> runs) {
        List<ContainerRecord> limited =
                counted(runs, work -> work.field("account").equals(SoakPolicy.LIMITED));
        for (ContainerRecord container : limited) {
            List<ContainerRecord> together = limited.stream()
                    .filter(other -> other.runsAt(container.start()))
                    .toList();
            double gpus = together.stream().mapToDouble(ContainerRecord::gpus).sum();
            if (together.size() > SoakPolicy.MOST_JOBS || gpus > SoakPolicy.MOST_GPUS + 0.0001) {
                violations.add("over the account's limit: " + gpus + " GPUs for "
                        + together.stream().map(ContainerRecord::job).toList());
            }
        }
    }

    /** A job that could not start stops nobody. */
    private void checkVictim(Run victim) {
        Timeline timeline = found.timeline();
        boolean needed = found.submitted().stream()
                .anyMatch(work -> work.field("partition").equals(SoakPolicy.URGENT)
                        && work.flaw().isEmpty()
                        && victim.isOn(work.field("nodeList"))
                        && timeline.submissionOf(work.name()) < victim.end()
                        && timeline.changesOf(work.name()).stream().anyMatch(change -> change.at() > victim.start()));
        if (!victim.work().field("partition").equals(SoakPolicy.PREEMPTIBLE)
                || !(needed || exemptions.wasHitByFault(victim))) {
            violations.add("wrongly preempted: " + victim);
        }
    }

    /** A preemptor starts only once its victim has stopped. */
    private void checkRoom(List<Run> runs) {
        List<ContainerRecord> large = counted(runs, work -> work.field("memory").equals(SoakPolicy.MOST_OF_THE_MEMORY));
        for (ContainerRecord container : large) {
            List<String> together = large.stream()
                    .filter(other ->
                            other.runsAt(container.start()) && other.node().equals(container.node()))
                    .map(ContainerRecord::job)
                    .toList();
            if (together.size() > 1) {
                violations.add("node overfilled: " + together + " had " + container.node() + " at once");
            }
        }
    }

    /** A container that was given up on may run on, and no longer counts. */
    private List<ContainerRecord> counted(List<Run> runs, Predicate<Work> which) {
        return runs.stream()
                .filter(run -> which.test(run.work()) && !exemptions.mayHaveRunUnseen(run))
                .flatMap(run -> run.ranks().stream())
                .toList();
    }
}
