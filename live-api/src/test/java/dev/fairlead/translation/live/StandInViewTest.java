package dev.fairlead.translation.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.Account;
import dev.fairlead.api.BatchJob;
import dev.fairlead.api.Partition;
import dev.fairlead.api.live.Explanation;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.cluster.Allocation;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.cluster.Resources;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.schedule.JobId;
import dev.fairlead.schedule.Plan;
import dev.fairlead.schedule.RunningJob;
import dev.fairlead.schedule.Scheduler;
import dev.fairlead.schedule.Snapshot;
import dev.fairlead.schedule.WaitingJob;
import dev.fairlead.translation.JobReader;
import dev.fairlead.translation.JobReading;
import dev.fairlead.translation.Rulebook;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Half of a node's 8 CPUs are busy for an hour, and then all of them for another. A workload waits behind that. */
class StandInViewTest {
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
    private static final KubernetesSerialization YAML = new KubernetesSerialization();
    private static final Rulebook RULES = Rulebook.of(List.of(
            YAML.unmarshal("metadata: {name: main}\nspec: {default: true, image: any}", Partition.class),
            YAML.unmarshal("metadata: {name: all}\nspec: {default: true}", Account.class)));

    @Test
    void whyGivesItsPlannedStartAndAdviceThatAPodCanFollow() {
        BatchJob wide = job(2, "command: [work], cpusPerTask: 8, timeLimit: 1h");
        BatchJob standIn = job(3, """
            timeLimit: 2h,
              workload: {group: g, kind: Job, name: train, podSets: [{name: main, count: 3, requests: {cpu: 700m}}]}""");

        Explanation why = (Explanation) new LiveView().answer(LiveApi.WHY, "job=3", momentWith(wide, standIn));

        assertThat(why.job())
                .extracting(JobRow::workload, JobRow::nodes, JobRow::cpus, JobRow::plannedNodes)
                .containsExactly("Job/train", 1, 3, "n1");
        assertThat(why.job().start() - NOW.getEpochSecond()).isBetween(7200L, 7500L);
        assertThat(why.aheadCount()).isOne();
        assertThat(why.alternatives())
                .singleElement()
                .satisfies(other -> assertThat(other.options()).startsWith("the annotation fairlead.dev/time=00:5"));
    }

    private static Moment momentWith(BatchJob... jobs) {
        Moment idle = Moment.idle(
                RULES, List.of(Node.named("n1").allocatable(8, 65_536).build()), NOW);
        List<WaitingJob> waiting = Stream.of(jobs)
                .map(job -> {
                    var read = (JobReading.Accepted) JobReader.read(job, RULES);
                    return WaitingJob.of(JobId.of(job.getStatus().id), read.payer(), read.routes(), NOW);
                })
                .toList();
        RunningJob half = new RunningJob(
                JobId.of(1),
                waiting.getFirst().payer(),
                "main",
                new Allocation(List.of(new NodeShare("n1", 1, 4, 1024, List.of(), List.of(), false))),
                Resources.ONE_POD,
                NOW,
                TimeLimit.ofMinutes(60),
                Duration.ZERO,
                null);
        Snapshot empty = idle.snapshot();
        Snapshot snapshot = new Snapshot(
                NOW,
                empty.policy(),
                empty.usage(),
                empty.fairShare(),
                empty.nodes(),
                List.of(),
                List.of(half),
                waiting);
        Plan plan = new Scheduler().plan(snapshot, Plan.NONE, Duration.ofMinutes(1));
        return new Moment(RULES, snapshot, plan, List.of(jobs), idle.reader());
    }

    private static BatchJob job(int id, String spec) {
        return YAML.unmarshal("""
            metadata: {name: job%1$d, namespace: lab, uid: job%1$d, creationTimestamp: '%2$s'}
            spec: {%3$s}
            status: {id: %1$d, state: Pending, eligibleTime: '%2$s'}
            """.formatted(id, NOW, spec), BatchJob.class);
    }
}
