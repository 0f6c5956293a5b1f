package dev.fairlead.operator.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.operator.store.EndedJobs;
import dev.fairlead.operator.usage.Checkpoint;
import dev.fairlead.policy.Member;
import dev.fairlead.policy.Policy;
import dev.fairlead.translation.job.Job;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Times are seconds. The checkpoint's cut-off is at 100, by when it has 1000 CPU-seconds, and the backup is made at 160. */
class OmittedJobsTest {
    private static final Instant ZERO = Instant.parse("2030-01-01T00:00:00Z");
    private static final String WORKLOAD =
            "workload: {group: g, kind: Pod, name: p, podSets: [{name: main, count: 1}]}";

    @ParameterizedTest
    @CsvSource(textBlock = """
        # start, end, what the checkpoint knows of it, CPU-seconds afterwards
        10,  ,    running, 1120
        130, ,    nothing, 1060
        10,  120, running, 1040
        10,  90,  running, 980
        10,  120, settled, 1000
        10,  90,  nothing, 1000
        """)
    void eachSecondOfAStandInIsInTheBackupsUsageOnce(int start, Integer end, String known, double used) {
        Checkpoint stored = new Checkpoint(
                at(100).getEpochSecond(),
                known.equals("running") ? Set.of("job1/1", "other/1") : Set.of("other/1"),
                known.equals("settled") ? Map.of("job1/1", at(120).getEpochSecond()) : Map.of(),
                at(100).toEpochMilli(),
                List.of(new Checkpoint.Entry("guests", Member.Kind.NAMESPACE, "lab", Map.of("cpu", 1000.0), null)),
                Map.of(),
                Map.of());

        Checkpoint saved = omitted(ran(1, WORKLOAD, start, end), ran(2, "command: [work]", 10, null))
                .addedTo(stored);

        assertThat(saved.associations().getFirst().used().get("cpu")).isCloseTo(used, within(0.5));
        assertThat(saved.running()).containsExactly("other/1");
    }

    @Test
    void historyAndDependenciesLearnHowEachEndedAndThatARunningOneWasCutShort() {
        OmittedJobs omitted = omitted(
                ran(1, WORKLOAD, 10, 90),
                ran(2, WORKLOAD, 10, null),
                job(3, WORKLOAD, "state: Pending"),
                job(4, WORKLOAD, "state: Cancelled, endTime: '" + at(5) + "'"),
                ran(5, "command: [work]", 10, null));

        assertThat(omitted.rows())
                .extracting(JobRow::id, JobRow::state, row -> row.end() - ZERO.getEpochSecond())
                .containsExactly(
                        tuple(1L, SlurmState.COMPLETED, 90L),
                        tuple(2L, SlurmState.NODE_FAIL, 160L),
                        tuple(4L, SlurmState.CANCELLED, 5L));
        assertThat(omitted.addedTo(new EndedJobs.Entries(List.of())).jobs())
                .extracting(EndedJobs.Entry::id, EndedJobs.Entry::succeeded)
                .containsExactly(tuple(1L, "0"), tuple(2L, ""), tuple(3L, ""), tuple(4L, ""));
    }

    private static OmittedJobs omitted(Job... jobs) {
        return OmittedJobs.among(List.of(jobs), Policy.builder().build(), at(160));
    }

    /** With two CPUs. */
    private static Job ran(int id, String spec, int start, Integer end) {
        String ended = end == null ? "" : "endTime: '" + at(end) + "', ";
        return job(id, spec, """
            state: %s, %s attempts: [{%s number: 1, partition: main, account: guests, qos: normal,
              scheduledTime: '%4$s', startTime: '%4$s', nodes: [{name: n1, tasks: 1, cpus: 2}]}]""".formatted(
                        end == null ? "Running" : "Completed",
                        ended,
                        end == null ? "" : ended + "stopTime: '" + at(end) + "', outcome: Completed, reason: None,",
                        at(start)));
    }

    private static Job job(int id, String spec, String status) {
        return Job.of(new KubernetesSerialization().unmarshal("""
            metadata: {name: job%1$d, namespace: lab, uid: job%1$d, creationTimestamp: '%2$s'}
            spec: {%3$s}
            status: {id: %1$d, %4$s}
            """.formatted(id, ZERO, spec, status), BatchJob.class));
    }

    private static Instant at(int second) {
        return ZERO.plusSeconds(second);
    }
}
