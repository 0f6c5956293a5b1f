package dev.fairlead.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.Account;
import dev.fairlead.api.BatchJob;
import dev.fairlead.api.Partition;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.cli.LoopbackCluster.Answer;
import dev.fairlead.cluster.Node;
import dev.fairlead.schedule.JobId;
import dev.fairlead.schedule.Plan;
import dev.fairlead.schedule.Scheduler;
import dev.fairlead.schedule.Snapshot;
import dev.fairlead.schedule.WaitingJob;
import dev.fairlead.translation.JobReader;
import dev.fairlead.translation.JobReading;
import dev.fairlead.translation.Rulebook;
import dev.fairlead.translation.live.LiveView;
import dev.fairlead.translation.live.Moment;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Array 10 has five tasks that each need the only node for an hour. The first three are planned. */
class WaitingArrayTest {
    private static final KubernetesSerialization YAML = new KubernetesSerialization();
    private static final String PROXY = LiveApi.proxyPath("fairlead", "");
    private static final Rulebook RULES = Rulebook.of(List.of(
            YAML.unmarshal("metadata: {name: main}\nspec: {default: true, image: any}", Partition.class),
            YAML.unmarshal(
                    "metadata: {name: physics}\nspec: {namespaces: [{name: lab, partition: main}]}", Account.class)));

    private Moment moment = momentWith("");

    @RegisterExtension
    final LoopbackCluster cluster = new LoopbackCluster();

    @BeforeEach
    void serveTheArray() {
        cluster.on(PROXY, request -> answer(request.path().substring(PROXY.length()), request.query()));
    }

    @Test
    void aTaskThatIsNamedShowsItsOwnPlannedStart() {
        assertThat(startOf(3)).isGreaterThan(startOf(2));

        assertThat(cluster.output("why 10_3")).contains("It should start by " + startOf(3));
        assertThat(cluster.output("scontrol show job 10_3")).contains("StartTime=" + startOf(3));
        assertThat(starts("-j 10_3")).containsExactly("10_3 " + startOf(3) + " n1");
        assertThat(starts("-j 13")).containsExactly("10_3 " + startOf(3) + " n1");
        assertThat(starts("-j 10_[2-4]")).containsExactly("10_[2-4] " + startOf(2) + " n1");
        assertThat(starts("-j 10")).containsExactly("10_[1-5] " + startOf(1) + " n1");
    }

    @Test
    void aTaskThatIsNotPlannedYetShowsNoStart() {
        assertThat(starts("-j 10_5")).containsExactly("10_5 N/A (null)");
        assertThat(cluster.output("why 10_5")).contains("only the next tasks are planned");
    }

    @Test
    void aLineForEachTaskHasThatTasksStart() {
        assertThat(starts("-r"))
                .containsExactly(
                        "10_1 " + startOf(1) + " n1",
                        "10_2 " + startOf(2) + " n1",
                        "10_3 " + startOf(3) + " n1",
                        "10_4 N/A (null)",
                        "10_5 N/A (null)");
    }

    @Test
    void aFirstTaskThatIsNotPlannedDoesNotShowALaterOnesStart() {
        moment = momentWith("", 3);

        assertThat(starts("-r")).contains("10_1 N/A (null)", "10_3 " + startOf(3) + " n1");
    }

    @Test
    void tasksThatAnUpdateHasSetApartShowTheirOwnStart() {
        moment = momentWith("updates: {count: 1, replaced: {comment: ''},"
                + " variants: [{tasks: 1-2}, {tasks: 3-5, fields: {comment: later}}]}");

        assertThat(starts("-u alice"))
                .containsExactly("10_[1-2] " + startOf(1) + " n1", "10_[3-5] " + startOf(3) + " n1");
    }

    @Test
    void anOlderOperatorTellsOnlyTheFirstTasksStart() {
        cluster.on(
                PROXY,
                request -> request.path().endsWith(LiveApi.OCCUPANCY)
                        ? Answer.refusal(404, "no such route")
                        : answer(request.path().substring(PROXY.length()), request.query()));

        assertThat(starts("-r")).startsWith("10_1 " + startOf(1) + " n1", "10_2 N/A (null)");
    }

    @Test
    void itsAssociationIsTheEntryThatItIsChargedBy() {
        String id = cluster.output("squeue -h -O AssocID:12").strip();

        assertThat(Long.parseLong(id)).isPositive();
        assertThat(cluster.output("sshare -anP -o ID,User,Partition").lines()).contains(id + "|ns:lab|main");
    }

    private List<String> starts(String options) {
        return cluster.output("squeue -h --start -o %i|%S|%Y " + options)
                .replace('|', ' ')
                .lines()
                .toList();
    }

    private String startOf(int task) {
        Instant start = moment.plan().forecast(JobId.of(10, task)).orElseThrow().start();
        return start.toString().replace("Z", "");
    }

    private Answer answer(String route, String query) {
        return Answer.of(new LiveView().answer(route, query, moment));
    }

    private static Moment momentWith(String moreStatus) {
        return momentWith(moreStatus, 1);
    }

    private static Moment momentWith(String moreStatus, int firstPlanned) {
        BatchJob job = YAML.unmarshal("""
            metadata: {name: sweep, namespace: lab, uid: sweep, creationTimestamp: '%1$s'}
            spec: {user: alice, command: [work], cpusPerTask: 8, timeLimit: 1h, array: 1-5}
            status: {id: 10, firstTaskId: 11, user: alice, account: physics, state: Pending, eligibleTime: '%1$s',
              array: {tasks: {Pending: 1-5}}, %2$s}
            """.formatted(Scene.NOW, moreStatus), BatchJob.class);
        var read = (JobReading.Accepted) JobReader.read(job, RULES);
        List<WaitingJob> waiting = IntStream.rangeClosed(firstPlanned, 3)
                .mapToObj(task -> WaitingJob.of(JobId.of(10, task), read.payer(), read.routes(), Scene.NOW))
                .toList();
        Moment idle = Moment.idle(
                RULES, List.of(Node.named("n1").allocatable(8, 65_536).build()), Scene.NOW);
        Snapshot empty = idle.snapshot();
        Snapshot snapshot = new Snapshot(
                Scene.NOW,
                empty.policy(),
                empty.usage(),
                empty.fairShare(),
                empty.nodes(),
                List.of(),
                List.of(),
                waiting);
        Plan plan = new Scheduler().plan(snapshot, Plan.NONE, Duration.ofMinutes(1));
        return new Moment(RULES, snapshot, plan, List.of(job), idle.reader());
    }
}
