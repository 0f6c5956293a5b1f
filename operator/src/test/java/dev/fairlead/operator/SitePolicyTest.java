package dev.fairlead.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.fairlead.api.Account;
import dev.fairlead.api.Partition;
import dev.fairlead.api.Qos;
import dev.fairlead.api.SchedulingPolicy;
import dev.fairlead.api.SchedulingPolicySpec;
import dev.fairlead.api.live.Explanation;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.PriorityList;
import dev.fairlead.api.live.ShareRow;
import dev.fairlead.api.live.ShareTree;
import io.fabric8.kubernetes.client.utils.Serialization;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The parts of a policy that need what the operator stores: attempts in statuses, and usage. */
class SitePolicyTest {
    private final TestCluster cluster = new TestCluster();

    @Test
    void aLicenceIsHeldAcrossARestartAndWhyNamesItsHolder() {
        cluster.change(SchedulingPolicy.class, "default", policy -> policy.getSpec().licenses = "matlab:2");
        Long holder = cluster.submit("holder", "licenses: 'MATLAB:2', nodeList: n1, timeLimit: 5", 20);
        cluster.after(3).restartOperator();
        Long next = cluster.submit("next", "licenses: matlab, nodeList: n2, timeLimit: 5");
        cluster.after(3);

        assertThat(cluster.status("holder").attempts.getFirst().licenses).isEqualTo("matlab:2");
        assertThat(cluster.summary("next")).isEqualTo("Pending Licenses");
        Explanation why = cluster.ask(
                JobQuery.ALL.with(JobQuery.Filter.JOB, next.toString()).on(LiveApi.WHY), Explanation.class);
        assertThat(why.inTheWay()).extracting(JobRow::id).containsExactly(holder);
        assertThat(why.job().detail().options()).containsEntry("licenses", "matlab");
        assertThat(cluster.after(30).summary("next")).startsWith("Running");
    }

    @Test
    void aJobOfAnExclusivePartitionKeepsItsWholeNodeAcrossARestart() {
        cluster.create(Partition.class, "whole", "spec: {exclusive: true, image: shell}");
        cluster.submit("first", "user: ann, partition: whole, nodeList: n1");
        cluster.after(3).restartOperator();
        cluster.submit("second", "user: ann, partition: spare, nodeList: n1");
        cluster.after(3);

        assertThat(cluster.summary("first")).startsWith("Running");
        assertThat(cluster.summary("second")).isEqualTo("Pending Resources");
    }

    @Test
    void aNodeStaysItsOwnersAcrossARestart() {
        cluster.submit("first", "user: ann, exclusiveUser: true, nodeList: n1");
        cluster.after(3).restartOperator();
        cluster.submit("own", "user: ann, nodeList: n1");
        cluster.submit("other", "user: ben, nodeList: n1");
        cluster.after(3);

        assertThat(cluster.summary("own")).startsWith("Running");
        assertThat(cluster.summary("other")).isEqualTo("Pending Resources");
    }

    @Test
    void anAssociationForOnePartitionKeepsItsOwnLimitsAndUsageAcrossARestart() {
        cluster.create(
                Account.class,
                "lab",
                "spec: {users: [{name: ann}, {name: ann, partition: spare, shares: 3, limits: {maxJobs: 1}}]}");
        cluster.submit("first", "user: ann, partition: spare");
        cluster.after(90).restartOperator();
        cluster.submit("second", "user: ann, partition: spare");
        cluster.after(3);

        assertThat(cluster.summary("second")).isEqualTo("Pending AssocMaxJobsLimit");
        assertThat(cluster.ask(LiveApi.SHARES, ShareTree.class).rows())
                .filteredOn(row -> "ann".equals(row.user()))
                .extracting(
                        ShareRow::partition, ShareRow::shares, row -> row.rawUsage() > 60, row -> row.rawUsage() > 0)
                .containsExactlyInAnyOrder(tuple(null, "1", false, false), tuple("spare", "3", true, true));
    }

    @Test
    void runTimeIsSpentFromTheGrpWallOfAQosAndOfAnAccount() {
        cluster.create(Qos.class, "trial", "spec: {limits: {grpWall: 2m}}");
        cluster.create(
                Account.class, "lab", "spec: {qos: [normal, trial], limits: {grpWall: 3m}, users: [{name: ann}]}");
        cluster.submit("first", "user: ann, qos: trial, cpusPerTask: 4, timeLimit: 2", 70);
        cluster.after(100).restartOperator();
        cluster.submit("same", "user: ann, qos: trial, timeLimit: 1");
        cluster.submit("long", "user: ann, timeLimit: 2");
        cluster.submit("brief", "user: ann, timeLimit: 1");
        cluster.after(3);

        assertThat(cluster.summary("same")).isEqualTo("Pending QOSGrpWallLimit");
        assertThat(cluster.summary("long")).isEqualTo("Pending AssocGrpWallLimit");
        assertThat(cluster.summary("brief")).startsWith("Running");
    }

    @Test
    void denyOnLimitFailsANewJobButNoneThatWaitsWhenTheLimitIsLowered() {
        cluster.create(Qos.class, "normal", "spec: {flags: [DenyOnLimit], limits: {maxTresPerUser: cpu=4}}");
        cluster.submit("first", "cpusPerTask: 3");
        cluster.submit("second", "cpusPerTask: 3");
        cluster.submit("large", "cpusPerTask: 5");
        cluster.after(3).change(Qos.class, "normal", qos -> qos.getSpec().limits.maxTresPerUser = "cpu=2");
        cluster.after(3);

        assertThat(cluster.summary("second")).isEqualTo("Pending QOSMaxCpuPerUserLimit");
        assertThat(cluster.summary("large")).isEqualTo("Failed BadConstraints");
        assertThat(cluster.status("large").message).contains("QOS normal allows cpu=4");
    }

    @Test
    void aUsageThresholdHoldsBackOnlyThoseWhoHaveUsedTooMuch() {
        cluster.create(Qos.class, "normal", "spec: {flags: [EnforceUsageThreshold], usageThreshold: 0.8}");
        cluster.create(
                Account.class,
                "lab",
                "spec: {users: [{name: ann, importedUsage: 9000}, {name: ben, importedUsage: 1000}]}");
        cluster.after(3).submit("heavy", "user: ann");
        cluster.submit("light", "user: ben");
        cluster.after(3);

        assertThat(cluster.summary("heavy")).isEqualTo("Pending QOSUsageThreshold");
        assertThat(cluster.summary("light")).startsWith("Running");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        limits: {maxJobsAccrue: 1} | priority: 0                | 0 | 1
        limits: {grpJobsAccrue: 1} | priority: 0                | 0 | 0
        priority: 0                | limits: {maxJobsAccrue: 1} | 0 | 1
        priority: 0                | limits: {grpJobsAccrue: 1} | 0 | 0
        priority: 0                | maxJobsAccruePerAccount: 2 | 1 | 0
        limits: {maxJobsAccrue: 1} | limits: {maxJobsAccrue: 2} | 1 | 1
        """)
    void onlySoManyJobsGainAgeAndTheOthersBeginWhenTheirTurnComes(String account, String qos, int second, int bens) {
        cluster.change(
                SchedulingPolicy.class,
                "default",
                policy -> policy.setSpec(
                        Serialization.unmarshal("priority: {age: 1000, maxAge: 1000s}", SchedulingPolicySpec.class)));
        cluster.create(Qos.class, "aged", "spec: {%s}".formatted(qos));
        cluster.create(
                Account.class,
                "lab",
                "spec: {defaultQos: aged, users: [{name: ann}, {name: ben}], %s}".formatted(account));
        cluster.submit("blocker", "user: ben, nodes: 2, exclusive: true");
        cluster.after(3).submit("first", "user: ann");
        cluster.submit("second", "user: ann");
        cluster.submit("bens", "user: ben");

        cluster.after(60);
        assertThat(minutesOfAge()).containsExactly(1L, (long) second, (long) bens);

        cluster.request("first", "cancel");
        cluster.after(60);
        assertThat(minutesOfAge()).first().isEqualTo(second + 1L);
    }

    @Test
    void noRoomIsKeptForAJobBelowThePriorityThresholdOfItsQos() {
        cluster.create(Qos.class, "low", "spec: {minPriorityThreshold: 2000000000}");
        cluster.create(Qos.class, "high", "spec: {minPriorityThreshold: 1}");
        cluster.create(Account.class, "lab", "spec: {qos: [normal, low, high], users: [{name: ann}]}");
        cluster.submit("blocker", "user: ann, nodeList: n1, timeLimit: 10");
        cluster.submit("low", "user: ann, qos: low, nodes: 2, exclusive: true, timeLimit: 10");
        cluster.after(3).submit("passes", "user: ann, nodeList: n2, timeLimit: 20");
        cluster.after(3).submit("high", "user: ann, qos: high, nodes: 2, exclusive: true, timeLimit: 10");
        cluster.after(3).submit("behind", "user: ann, nodeList: n2, timeLimit: 30");
        cluster.after(3);

        assertThat(cluster.summary("passes")).startsWith("Running");
        assertThat(cluster.summary("behind")).isEqualTo("Pending Priority");
    }

    private List<Long> minutesOfAge() {
        return cluster.ask(LiveApi.PRIORITIES, PriorityList.class).jobs().stream()
                .map(row -> Math.round(row.points().age() / 60))
                .toList();
    }
}
