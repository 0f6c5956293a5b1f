package dev.fairlead.e2e.soak;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/**
 * What a soak did and saw, and when. Times are those of {@link Uptime}. Several threads add to it.
 *
 * @param epoch the Unix time at which that clock showed 0
 * @param submitted for each job, a moment before it was created
 * @param failedPods the last status of each pod that was collected after it had failed
 */
record Timeline(
        double epoch,
        List<Fault> faults,
        Map<String, Double> submitted,
        Map<String, List<Change>> changes,
        List<Request> requests,
        Map<String, Slot> slots,
        List<Reservation> reservations,
        Map<String, JsonNode> failedPods,
        WorkloadLog workloads) {

    /**
     * A fault as it happened.
     *
     * @param target the node or job that it hit, if it hit one
     * @param card the card that failed, or -1
     */
    record Fault(Faults.Kind kind, String target, int card, double from, double to) {}

    /** A job's status was seen to become this. */
    record Change(double at, String state, String reason, String message, int lastAttempt) {}

    /**
     * A request in a job's annotation.
     *
     * @param attemptsBefore how many attempts the job was known to have had when it was sent
     * @param answer the message of its receipt; empty if the job was deleted first
     * @param attemptsAfter how many it had in the status that brought the receipt
     */
    record Request(
            String job,
            String verb,
            double sent,
            int attemptsBefore,
            double answered,
            String answer,
            int attemptsAfter) {}

    /** By when an attempt that was starting had to have stopped, and the least limit that it could be shortened to. */
    record Slot(double endBy, double minTime) {}

    /** One node, kept for one account. It was seen to be in force at the time {@code known}. */
    record Reservation(String name, String node, String account, double known, double opens, double closes) {}

    static Timeline open(double epoch) {
        return new Timeline(
                epoch,
                new CopyOnWriteArrayList<>(),
                new ConcurrentHashMap<>(),
                new ConcurrentHashMap<>(),
                new CopyOnWriteArrayList<>(),
                new ConcurrentHashMap<>(),
                new CopyOnWriteArrayList<>(),
                new ConcurrentHashMap<>(),
                WorkloadLog.open());
    }

    /** The workload that has this name, or after which this pod is named. */
    Optional<Work> workloadOf(String name) {
        return Optional.ofNullable(workloads.submitted().get(Work.stemOf(name)));
    }

    List<Change> changesOf(String job) {
        return changes.getOrDefault(job, List.of());
    }

    double submissionOf(String job) {
        return submitted.getOrDefault(job, 0.0);
    }

    /** In the order in which they were sent. */
    Stream<Request> requestsOf(String job, String... verbs) {
        return requests.stream()
                .filter(request -> request.job().equals(job) && List.of(verbs).contains(request.verb()));
    }

    /** The request that was answered as having cancelled the job. */
    Optional<Request> cancelOf(String job) {
        return requestsOf(job, "cancel")
                .filter(request -> request.answer().startsWith("Cancelled"))
                .findFirst();
    }

    boolean wasDeleted(String job) {
        return faults.stream()
                .anyMatch(fault ->
                        fault.kind() == Faults.Kind.DELETE_JOB && fault.target().equals(job));
    }

    void addSlot(String job, int attempt, Slot slot) {
        slots.putIfAbsent(job + "/" + attempt, slot);
    }

    Optional<Slot> slotOf(String job, int attempt) {
        return Optional.ofNullable(slots.get(job + "/" + attempt));
    }
}
