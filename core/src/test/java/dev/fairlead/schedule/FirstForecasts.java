package dev.fairlead.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.schedule.TestJob.State;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** The starts that jobs were told when they were submitted, which hold while every job runs to its limit. */
final class FirstForecasts {
    private final TestCluster cluster;
    private final Map<TestJob, Instant> starts = new HashMap<>();

    FirstForecasts(TestCluster cluster) {
        this.cluster = cluster;
    }

    /** Notes the forecast of a job that was just submitted, and lets a little time pass before the next. */
    void note(TestJob job) {
        if (job.state == State.WAITING && job.wait.forecast() != null) {
            starts.put(job, job.wait.forecast().start());
        }
        cluster.advance(Duration.ofSeconds(50));
    }

    void assertAllComeTrue(boolean incrementally) {
        cluster.decidingBy(incrementally ? Scheduler::decideChanges : Scheduler::decide)
                .advance(Duration.ofDays(7));
        starts.forEach((job, start) -> assertThat(job.startedAt).as("%s", job).isEqualTo(start));
    }
}
