package dev.fairlead.operator.workload;

import dev.fairlead.api.Fairlead;
import dev.fairlead.api.GpuMode;
import dev.fairlead.api.NvidiaPlugin;
import dev.fairlead.operator.lifecycle.JobEvent;
import dev.fairlead.schedule.Reason;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a pod that does not run is told in an Event. */
sealed interface Notice {
    JobEvent event();

    /** Whether it is worth an Event to a pod that was told the other. */
    default boolean isNewsAfter(Notice told, Instant now) {
        return !equals(told);
    }

    record Waits(
            long job,
            Reason reason,
            String sentence,
            @Nullable Instant plannedStart) implements Notice {
        private static final Duration LEAST_SHIFT = Duration.ofMinutes(2);

        @Override
        public JobEvent event() {
            String start = plannedStart == null
                    ? ""
                    : " Its planned start is " + plannedStart.truncatedTo(ChronoUnit.SECONDS) + ".";
            return new JobEvent(false, "Queued", "Job " + job + " waits (" + reason.word() + "). " + sentence + start);
        }

        /** Sentences name the jobs ahead, and change too often to count. A start must move by a tenth of the wait. */
        @Override
        public boolean isNewsAfter(Notice told, Instant now) {
            if (!(told instanceof Waits before) || job != before.job || !reason.equals(before.reason)) {
                return true;
            }
            if (plannedStart == null || before.plannedStart == null) {
                return !Objects.equals(plannedStart, before.plannedStart);
            }
            Duration shift = Duration.between(plannedStart, before.plannedStart).abs();
            return shift.compareTo(LEAST_SHIFT) > 0
                    && shift.compareTo(Duration.between(now, plannedStart).dividedBy(10)) > 0;
        }
    }

    record NotQueued(NotQueuedException.Cause why, String sentence) implements Notice {
        @Override
        public JobEvent event() {
            return new JobEvent(true, why.eventReason, "Fairlead cannot queue this pod. " + sentence);
        }
    }

    /** For a pod of another scheduler, which finds no GPU. */
    record Hint() implements Notice {
        static final String REASON = "NotQueued";

        @Override
        public JobEvent event() {
            return new JobEvent(
                    true,
                    REASON,
                    "This cluster has GPUs that Fairlead's queue hands out. To join it, set schedulerName: "
                            + Fairlead.SCHEDULER_NAME + " in the pod's spec or template. Where the nodes do not offer "
                            + NvidiaPlugin.RESOURCE + ", ask for " + GpuMode.WHOLE.resource() + " instead.");
        }
    }
}
