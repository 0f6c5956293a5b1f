package dev.fairlead.e2e.soak;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Holds the manual's promises against what the containers recorded. It uses nothing of Fairlead's code. Cards, gangs,
 * repeats and outcomes are checked here, and the rest by the checkers that it calls.
 */
final class Checker {
    /** Kubernetes reports whole seconds, from the container's start and not its first line. */
    static final double ROUNDING = 5;

    private final Findings found;
    private final Exemptions exemptions;
    private final List<Run> runs;
    private final List<String> violations = new ArrayList<>();

    private Checker(Findings found) {
        this.found = found;
        this.exemptions = new Exemptions(found.timeline());
        this.runs = Run.all(found);
    }

    static List<String> violations(Findings found) {
        return new Checker(found).check();
    }

    private List<String> check() {
        Map<String, List<Run>> byJob = runs.stream().collect(groupingBy(Run::job));
        found.containers().forEach(this::checkCards);
        for (Work work : found.submitted()) {
            if (work.isWorkload()) {
                continue;
            }
            List<Run> own = byJob.getOrDefault(work.name(), List.of());
            checkRepeats(work, own.stream().filter(Run::hasRecord).toList());
            checkOutcome(work, own);
        }
        checkGangs();
        found.silent().forEach(job -> violations.add("silent: " + job + " waited without saying why"));
        new UsageChecker(found, exemptions, violations).check(runs);
        new TimeChecker(found, exemptions, violations).check(runs);
        new RequestChecker(found, exemptions, violations).check(runs);
        new PolicyChecker(found, exemptions, violations).check(runs);
        new WorkloadChecker(found, exemptions, violations).check(runs);
        return violations;
    }

    private void checkCards(ContainerRecord container) {
        JsonNode cards = container.allocation().path("cards");
        if (!cards.valueStream()
                .map(card -> card.path("index").asInt())
                .collect(toSet())
                .equals(container.devices())) {
            violations.add("wrong cards: " + container);
        }
        for (int device : container.devices()) {
            List<ContainerRecord> holders = found.containers().stream()
                    .filter(other -> other.runsAt(container.start())
                            && other.devices().contains(device)
                            && other.node().equals(container.node()))
                    .toList();
            List<JsonNode> holds = holders.stream()
                    .map(other -> other.allocation().at("/cards/0"))
                    .toList();
            if (holds.stream().map(hold -> hold.path("mode")).distinct().count() > 1
                    || holds.stream().mapToDouble(ContainerRecord::fractionOf).sum() > 1.0001) {
                violations.add("card mixed or overfilled: " + holders);
            }
        }
    }

    private void checkGangs() {
        found.containers().stream()
                .filter(container -> container.alone() > Exemptions.NODE_LOSS_SECONDS)
                .forEach(container -> violations.add("partial gang: " + container));
        Set<String> seen = new HashSet<>();
        found.scripts().stream()
                .filter(pod -> !pod.endsWith("-0") || !seen.add(pod))
                .forEach(pod -> violations.add("script repeated: it began again, or on a later node, in pod " + pod));
    }

    private void checkRepeats(Work work, List<Run> recorded) {
        for (Run run : recorded) {
            boolean repeated = recorded.stream()
                    .anyMatch(later ->
                            later.attempt() > run.attempt() && taskOf(later).equals(taskOf(run)));
            if (run.ranks().size() > work.nodes() || (repeated && !exemptions.mayStop(run))) {
                violations.add("started twice or stopped: " + run);
            } else if (repeated && work.spec().has("noRequeue") && !exemptions.mayBeHidden(run)) {
                violations.add("repeated under noRequeue: " + run);
            }
        }
    }

    private void checkOutcome(Work work, List<Run> own) {
        String job = work.name();
        String state = found.stateOf(job);
        boolean cancelled = found.timeline().cancelOf(job).isPresent();
        if (!found.statuses().containsKey(job)) {
            if (!found.timeline().wasDeleted(job)) {
                violations.add("lost: " + job + " is gone");
            }
        } else if (!work.flaw().isEmpty()) {
            String message = found.statuses().get(job).path("message").asText();
            if (own.stream().anyMatch(Run::hasRecord) || !(cancelled || message.contains(work.flaw()))) {
                violations.add("not refused by name: " + job);
            }
        } else if (!cancelled && !hasEndedRightly(work, state, own)) {
            violations.add("lost: " + job + " is " + state + ", which its containers and the faults do not explain");
        }
    }

    private boolean hasEndedRightly(Work work, String state, List<Run> own) {
        return !own.isEmpty()
                && switch (state) {
                    case "Completed" ->
                        own.stream()
                                        .flatMap(run -> run.ranks().stream())
                                        .filter(ContainerRecord::done)
                                        .map(rank -> rank.task() + "/"
                                                + rank.allocation().path("rank"))
                                        .distinct()
                                        .count()
                                == (long) work.tasks() * work.nodes();
                    case "Timeout" -> work.isEndless() && own.getLast().timedOut();
                    case "NodeFail", "Preempted" -> work.spec().has("noRequeue") && exemptions.mayStop(own.getLast());
                    // srun may find a node unreachable before Kubernetes does, and a job that fails is not retried.
                    case "Failed" -> work.isMultiNodeScript() && exemptions.wasCutOff(own.getLast());
                    default -> false;
                };
    }

    private static String taskOf(Run run) {
        return run.ranks().getFirst().task();
    }
}
