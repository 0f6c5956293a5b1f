package dev.fairlead.operator.loop;

import dev.fairlead.operator.lifecycle.EndCause;
import dev.fairlead.operator.lifecycle.WaitStatus;
import dev.fairlead.translation.job.Attempt;
import dev.fairlead.translation.job.Job;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Where the scheduling loop leaves its decisions, by job uid, for the job reconciler to store.
 *
 * <p>A start holds its resources from the moment it is proposed. It stays here until the cache has a status
 * that either includes it or rules it out, so a write whose outcome is unknown keeps it here.
 */
public final class PendingDecisions {

    /** A start for this revision of the job. */
    public record Proposal(long revision, Attempt attempt) {}

    private final Map<String, WaitStatus> waitStatuses = new ConcurrentHashMap<>();
    private final Map<String, List<Proposal>> proposals = new ConcurrentHashMap<>();
    private final Map<String, Map<Integer, EndCause>> interruptions = new ConcurrentHashMap<>();

    private final Map<String, Instant> setAside = new ConcurrentHashMap<>();
    private final JobChanges changes;
    private volatile boolean afterFirstPass;

    public PendingDecisions(JobChanges changes) {
        this.changes = changes;
    }

    public Optional<WaitStatus> waitStatus(String job) {
        return Optional.ofNullable(waitStatuses.get(job));
    }

    public List<Proposal> proposals(String job) {
        return proposals.getOrDefault(job, List.of());
    }

    public Optional<EndCause> interruption(String job, int attempt) {
        return Optional.ofNullable(interruptions.getOrDefault(job, Map.of()).get(attempt));
    }

    public void interrupt(String job, int attempt, EndCause cause) {
        interruptions.computeIfAbsent(job, _ -> new ConcurrentHashMap<>()).putIfAbsent(attempt, cause);
    }

    /** Clears what the job's stored status has dealt with: these proposals, and attempts that have an outcome. */
    public void settle(Job stored, List<Proposal> considered) {
        proposals.computeIfPresent(stored.uid(), (_, all) -> {
            List<Proposal> rest =
                    all.stream().filter(each -> !considered.contains(each)).toList();
            return rest.isEmpty() ? null : rest;
        });
        Map<Integer, EndCause> causes = interruptions.get(stored.uid());
        if (causes != null) {
            stored.attempts().stream()
                    .filter(attempt -> attempt.ending().isPresent())
                    .forEach(attempt -> causes.remove(attempt.number()));
        }
        changes.add(new JobChange.Settled(stored.uid(), considered));
    }

    /** Takes back the starts of a job whose status cannot be stored, and keeps it from holding others up for a while. */
    public void setAside(String job, Instant until) {
        setAside.put(job, until);
        changes.add(new JobChange.SetAside(job, Objects.requireNonNullElse(proposals.remove(job), List.of()), until));
    }

    public boolean isSetAside(String job, Instant now) {
        return now.isBefore(setAside.getOrDefault(job, Instant.MIN));
    }

    /** Until the first pass the cache is incomplete, and a job's node would seem to be gone. */
    public boolean isAfterFirstPass() {
        return afterFirstPass;
    }

    /** Posts the wait status, and tells whether it would change the job's status. A planned start that moves does not. */
    boolean post(String job, WaitStatus waitStatus) {
        WaitStatus before = waitStatuses.put(job, waitStatus);
        return before == null
                || before.revision() != waitStatus.revision()
                || before.eligibility() != waitStatus.eligibility()
                || !before.reason().equals(waitStatus.reason())
                || !before.message().equals(waitStatus.message())
                || !Objects.equals(before.defaults(), waitStatus.defaults())
                || !Objects.equals(before.owner(), waitStatus.owner())
                || !before.tasks().equals(waitStatus.tasks())
                || (before.plannedStart() == null && waitStatus.plannedStart() != null);
    }

    void withdrawWaitStatus(String job) {
        waitStatuses.remove(job);
    }

    void propose(String job, Proposal proposal) {
        proposals.merge(
                job,
                List.of(proposal),
                (old, added) -> Stream.concat(old.stream(), added.stream()).toList());
    }

    void forget(String job) {
        waitStatuses.remove(job);
        proposals.remove(job);
        interruptions.remove(job);
        setAside.remove(job);
    }

    void noteFirstPass() {
        afterFirstPass = true;
    }
}
