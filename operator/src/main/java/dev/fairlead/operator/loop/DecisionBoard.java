package dev.fairlead.operator.loop;

import dev.fairlead.api.JobAttempt;
import dev.fairlead.operator.lifecycle.Cause;
import dev.fairlead.operator.lifecycle.Verdict;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Where the scheduling loop leaves its decisions, by job uid, for the job reconciler to store.
 *
 * <p>A start holds its resources from the moment it is proposed. It leaves the board only once the picture has a status
 * that either includes it or rules it out, so a write whose outcome is unknown keeps it here.
 */
public final class DecisionBoard {

    /** A start for the spec of this generation. */
    public record Proposal(long generation, JobAttempt attempt) {}

    private final Map<String, Verdict> verdicts = new ConcurrentHashMap<>();
    private final Map<String, List<Proposal>> proposals = new ConcurrentHashMap<>();
    private final Map<String, Map<Integer, Cause>> interruptions = new ConcurrentHashMap<>();
    private final Set<String> unreviewed = ConcurrentHashMap.newKeySet();
    private final Map<String, Instant> setAside = new ConcurrentHashMap<>();
    private volatile boolean passed;

    public Optional<Verdict> verdict(String job) {
        return Optional.ofNullable(verdicts.get(job));
    }

    public List<Proposal> proposals(String job) {
        return proposals.getOrDefault(job, List.of());
    }

    public Optional<Cause> interruption(String job, int attempt) {
        return Optional.ofNullable(interruptions.getOrDefault(job, Map.of()).get(attempt));
    }

    public void interrupt(String job, int attempt, Cause cause) {
        interruptions.computeIfAbsent(job, _ -> new ConcurrentHashMap<>()).putIfAbsent(attempt, cause);
    }

    /** Clears what the job's stored status has dealt with: these proposals, and attempts that have an outcome. */
    public void settle(String job, List<Proposal> considered, List<JobAttempt> stored) {
        proposals.computeIfPresent(job, (_, all) -> {
            List<Proposal> rest =
                    all.stream().filter(p -> !considered.contains(p)).toList();
            return rest.isEmpty() ? null : rest;
        });
        Map<Integer, Cause> causes = interruptions.get(job);
        if (causes != null) {
            stored.stream()
                    .filter(attempt -> attempt.outcome != null)
                    .forEach(attempt -> causes.remove(attempt.number));
        }
        unreviewed.remove(job);
    }

    /** Takes back the starts of a job whose status cannot be stored, and keeps it from holding others up for a while. */
    public void setAside(String job, Instant until) {
        setAside.put(job, until);
        proposals.remove(job);
        unreviewed.remove(job);
    }

    public boolean isSetAside(String job, Instant now) {
        return now.isBefore(setAside.getOrDefault(job, Instant.MIN));
    }

    /** Until the first pass the picture is incomplete, and a job's node would seem to be gone. */
    public boolean hasPassed() {
        return passed;
    }

    /** Posts the verdict, and tells whether it would change the job's status. A planned start that moves does not. */
    boolean post(String job, Verdict verdict) {
        Verdict before = verdicts.put(job, verdict);
        return before == null
                || before.generation() != verdict.generation()
                || before.standing() != verdict.standing()
                || !before.reason().equals(verdict.reason())
                || !before.message().equals(verdict.message())
                || !Objects.equals(before.defaults(), verdict.defaults())
                || !Objects.equals(before.owner(), verdict.owner())
                || (before.plannedStart() == null && verdict.plannedStart() != null);
    }

    /** Read this before the jobs: a start that leaves the board meanwhile is then found in its job's status. */
    Map<String, List<Proposal>> allProposals() {
        return Map.copyOf(proposals);
    }

    void withdrawVerdict(String job) {
        verdicts.remove(job);
    }

    void propose(String job, Proposal proposal) {
        proposals.merge(
                job,
                List.of(proposal),
                (old, added) -> Stream.concat(old.stream(), added.stream()).toList());
    }

    void forget(String job) {
        verdicts.remove(job);
        proposals.remove(job);
        interruptions.remove(job);
        setAside.remove(job);
        unreviewed.remove(job);
    }

    /** Notes a job that was running when the operator started, and may have ended unseen. */
    void needsReview(String job) {
        unreviewed.add(job);
    }

    boolean isAllReviewed() {
        return unreviewed.isEmpty();
    }

    void passed() {
        passed = true;
    }
}
