package dev.fairlead.e2e.soak;

import dev.fairlead.e2e.soak.WorkloadLog.Adoption;
import dev.fairlead.e2e.soak.WorkloadLog.Binding;
import dev.fairlead.e2e.soak.WorkloadLog.Remains;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Other controllers' pods are bound only as a stored start says, and in whole groups. They are stopped only for a cause,
 * and none is left waiting or suspended. Their cards, charges and limits are checked with those of all jobs.
 */
record WorkloadChecker(Findings found, Exemptions exemptions, List<String> violations) {
    void check(List<Run> all) {
        WorkloadLog log = found.timeline().workloads();
        log.adoptions().values().forEach(this::checkBinding);
        for (Work workload : log.submitted().values()) {
            List<Run> runs = all.stream()
                    .filter(run -> run.work().workload().equals(workload.name()))
                    .toList();
            List<String> standIns = found.submitted().stream()
                    .filter(work -> work.workload().equals(workload.name()))
                    .map(Work::name)
                    .toList();
            runs.forEach(this::checkGroup);
            checkStops(workload, runs);
            checkSuccessors(workload, standIns, runs);
            checkEnd(workload, standIns, runs);
        }
    }

    private void checkBinding(Adoption adoption) {
        Binding binding = adoption.binding();
        if (binding != null
                && (!binding.node().equals(adoption.allocation().path("node").asText())
                        || (binding.attemptsStored() < adoption.attempt()
                                && !found.timeline().wasDeleted(adoption.job())))) {
            violations.add("bound without a stored start: " + adoption);
        }
    }

    /** Whatever the faults, no pod is bound before each rank has one. The rest follow, unless the attempt is stopped. */
    private void checkGroup(Run run) {
        List<Adoption> adoptions = found.timeline().workloads().adoptionsOf(run.job(), run.attempt());
        double first = adoptions.stream()
                .flatMap(adoption -> Stream.ofNullable(adoption.binding()))
                .mapToDouble(Binding::seen)
                .min()
                .orElse(Double.NaN);
        if (Double.isNaN(first)) {
            return;
        }
        // A pod that takes over a rank is bound alone.
        int pods = adoptions.stream()
                .mapToInt(adoption -> adoption.allocation().path("pods").asInt())
                .max()
                .orElseThrow();
        // A watch that starts again tells of its pods in any order.
        long adopted = ranks(adoptions, adoption -> adoption.seen() < first + Checker.ROUNDING);
        long bound = ranks(adoptions, adoption -> adoption.binding() != null);
        if (adopted < pods
                || (bound < pods && !mayStop(run))
                || (pods < run.work().nodes() && !followsEarlierPods(run))) {
            violations.add("partial group: " + run + " had " + adopted + " pods adopted and " + bound + " bound");
        }
    }

    /** A Job makes no pod again for an index that has succeeded. */
    private boolean followsEarlierPods(Run run) {
        return run.work().kind().isJob()
                && found.timeline().workloads().adoptions().values().stream()
                        .anyMatch(other ->
                                Work.stemOf(other.pod()).equals(run.work().workload())
                                        && !other.isOf(run.job(), run.attempt())
                                        && other.binding() != null
                                        && other.binding().at() < run.bound());
    }

    private static long ranks(List<Adoption> adoptions, Predicate<Adoption> which) {
        return adoptions.stream().filter(which).map(Adoption::rank).distinct().count();
    }

    /** A container that was stopped, or whose work another did again, needs a cause. A bare pod never runs twice. */
    private void checkStops(Work workload, List<Run> runs) {
        List<ContainerRecord> containers =
                runs.stream().flatMap(run -> run.ranks().stream()).toList();
        for (Run run : runs) {
            boolean repeated = run.ranks().stream()
                    .anyMatch(rank -> containers.stream()
                            .anyMatch(later -> later.task().equals(rank.task()) && later.start() > rank.start()));
            boolean stopped = !run.ranks().stream().allMatch(ContainerRecord::done);
            if ((repeated && workload.kind().isBare()) || ((repeated || stopped) && !mayStop(run))) {
                violations.add("started twice or stopped: " + run);
            }
        }
    }

    /** An owner's new pods join the job that they had, unless that has ended. A suspended Job makes none. */
    private void checkSuccessors(Work workload, List<String> standIns, List<Run> runs) {
        for (String earlier : standIns.subList(0, Math.max(0, standIns.size() - 1))) {
            boolean harmed = runs.stream().anyMatch(run -> run.job().equals(earlier) && exemptions.wasHitByFault(run));
            boolean rightly = switch (workload.kind()) {
                case POD, POD_GROUP -> harmed;
                case JOB, INDEXED_JOB -> !wasEnded(earlier) && harmed;
                case DEPLOYMENT -> true;
            };
            if (!rightly) {
                violations.add("queued again: " + workload.name() + " got another job after " + earlier);
            }
        }
    }

    private void checkEnd(Work workload, List<String> standIns, List<Run> runs) {
        String name = workload.name();
        Remains remains = found.timeline().workloads().remains().get(name);
        boolean ended = standIns.stream().anyMatch(this::wasEnded);
        if (remains == null
                || standIns.isEmpty()
                || !remains.pods().isEmpty()
                || standIns.stream().anyMatch(this::goesOn)) {
            violations.add("left waiting: " + name + " has " + remains + " and the jobs " + standIns);
        } else if (remains.suspended() && !ended) {
            violations.add("left suspended: " + name + ", whose jobs were " + standIns);
        } else if (!ended && !hasEndedRightly(workload, remains, standIns.getLast(), runs)) {
            violations.add("lost: " + name + " did not complete, which the faults do not explain; " + standIns);
        }
    }

    private boolean hasEndedRightly(Work workload, Remains remains, String lastJob, List<Run> runs) {
        long done = runs.stream()
                .flatMap(run -> run.ranks().stream())
                .filter(ContainerRecord::done)
                .map(ContainerRecord::task)
                .distinct()
                .count();
        boolean allDone = done == workload.nodes();
        boolean completed = allDone && found.stateOf(lastJob).equals("Completed");
        boolean disturbed = runs.stream().anyMatch(this::mayStop);
        return switch (workload.kind()) {
            case POD, POD_GROUP -> completed || disturbed;
            case JOB, INDEXED_JOB -> allDone && remains.complete() && (completed || disturbed);
            case DEPLOYMENT -> found.timeline().workloads().removed().containsKey(workload.name());
        };
    }

    private boolean goesOn(String job) {
        return !found.timeline().wasDeleted(job)
                && List.of("", "Pending", "Running", "Completing").contains(found.stateOf(job));
    }

    /** By its owner's wish or at its limit, after which a Job stays suspended. */
    private boolean wasEnded(String job) {
        return found.timeline().cancelOf(job).isPresent()
                || found.timeline().wasDeleted(job)
                || found.stateOf(job).equals("Timeout");
    }

    private boolean mayStop(Run run) {
        return exemptions.mayStop(run) || wasEnded(run.job());
    }
}
