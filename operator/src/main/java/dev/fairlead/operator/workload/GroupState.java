package dev.fairlead.operator.workload;

import dev.fairlead.operator.cache.WaitingPod;
import dev.fairlead.operator.cache.WriteThroughStore;
import dev.fairlead.translation.job.Job;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What is remembered of a group from one look to the next. It saves requests, and can be lost without harm. */
final class GroupState {
    /** How long a group may take to come together before a job says that it has not. */
    static final Duration FORMING = Duration.ofSeconds(2);

    private static final Duration FIRST_BACKOFF = Duration.ofMillis(250);
    private static final Duration LONGEST_BACKOFF = Duration.ofSeconds(60);

    /** By uid, the pods that the running group has no rank for. */
    final Map<String, GroupState> surplus = new ConcurrentHashMap<>();

    /** Why it has no stand-in, for any thread. */
    volatile @Nullable NotQueuedException problem;

    /** Before this, nothing is written for a group that is incomplete. */
    Instant formingUntil;

    /** That of a stand-in which has been sent, and which the watch has yet to report. */
    @Nullable
    String sentName;

    private List<Long> seen = List.of();
    private Instant lookAgainAt = Instant.MAX;
    private Duration backoff = FIRST_BACKOFF;

    GroupState(Instant now) {
        formingUntil = now.plus(FORMING);
    }

    /** Whether these pods or their stand-in have changed since the last look, or the next look is due. */
    boolean beginLook(List<WaitingPod> pods, Optional<Job> standIn, Instant now) {
        List<Long> versions = new ArrayList<>();
        pods.forEach(pod -> versions.add(WriteThroughStore.version(pod.pod())));
        standIn.ifPresent(job -> versions.addAll(List.of((long) job.uid().hashCode(), job.generation())));
        if (!versions.equals(seen)) {
            seen = versions;
            backoff = FIRST_BACKOFF;
        } else if (now.isBefore(lookAgainAt)) {
            return false;
        }
        lookAgainAt = Instant.MAX;
        return true;
    }

    void lookAgainAt(Instant time) {
        lookAgainAt = time.isBefore(lookAgainAt) ? time : lookAgainAt;
    }

    void backOff(Instant now) {
        lookAgainAt(now.plus(backoff));
        Duration doubled = backoff.multipliedBy(2);
        backoff = doubled.compareTo(LONGEST_BACKOFF) < 0 ? doubled : LONGEST_BACKOFF;
    }

    Optional<Instant> nextLook() {
        return Optional.of(lookAgainAt).filter(Instant.MAX::isAfter);
    }
}
