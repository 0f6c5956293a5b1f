package dev.fairlead.translation.job;

import dev.fairlead.schedule.Reason;
import java.util.stream.Stream;

/** Why an attempt, or a job's wait, ended. */
public enum EndReason {
    NONE(Reason.NONE),
    NON_ZERO_EXIT_CODE(new Reason("NonZeroExitCode")),
    OUT_OF_MEMORY(Reason.OUT_OF_MEMORY),
    TIME_LIMIT(Reason.TIME_LIMIT),
    NODE_DOWN(new Reason("NodeDown")),
    EVICTED(new Reason("Evicted")),
    PREEMPTED(new Reason("Preempted")),
    /** Kubernetes would not start its pods. */
    LAUNCH_FAILURE(new Reason("JobLaunchFailure")),
    /** Someone else took a workload's pods away. */
    PODS_DELETED(new Reason("PodsDeleted")),
    IDLE_GPUS(new Reason("IdleGpus")),
    /** It took more of a card's memory than its shards stand for. */
    SHARD_MEMORY(new Reason("ShardMemory")),
    DEADLINE(Reason.DEADLINE),
    DEPENDENCY_NEVER_SATISFIED(Reason.DEPENDENCY_NEVER_SATISFIED),
    OUT_OF_RESTARTS(new Reason("JobHoldMaxRequeue")),
    BAD_CONSTRAINTS(Reason.BAD_CONSTRAINTS),
    INVALID_ACCOUNT(Reason.INVALID_ACCOUNT);

    private final String word;

    EndReason(Reason reason) {
        this.word = reason.word();
    }

    /** Reads the word that a status stores. */
    public static EndReason parse(String word) {
        return Stream.of(values())
                .filter(each -> each.word().equals(word))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("'" + word + "' is no reason for which a job ends"));
    }

    /** For a job that is refused on submission. One that a limit denies ends as BadConstraints. */
    public static EndReason ofInvalidJob(Reason refusal) {
        return Stream.of(values())
                .filter(each -> each.reason().equals(refusal))
                .findFirst()
                .orElse(BAD_CONSTRAINTS);
    }

    public Reason reason() {
        return new Reason(word);
    }

    public String word() {
        return word;
    }
}
