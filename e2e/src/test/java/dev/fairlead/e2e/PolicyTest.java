package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static dev.fairlead.e2e.harness.Waiting.throughout;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Slow;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Accounts, QOS, partitions and priority weights, as an administrator sets them with kubectl. */
class PolicyTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Slow
    @Test
    void aLimitOfAParentAccountCountsFractionsOfCardsAndItsStatusShowsTheUsage() {
        inForce("Account", "science", "shares: 3, limits: {grpTres: gres/gpu=1}");
        inForce(
                "Account",
                "optics",
                "slurmName: Optics_Lab, parent: science, users: [{name: ann, shares: 25}, {name: ben, shares: 85}]");

        Job first = cluster.submit("first", "user: ann, gres: [mps:60]").awaitState("Running");
        Job second = cluster.submit("second", "user: ben, gres: [mps:60]").awaitReason("AssocGrpGRES");

        assertThat(first.status("account")).isEqualTo("Optics_Lab");
        assertThat(second.status("message")).contains("Account science allows gres/gpu=1", "the job needs 0.6");
        // Usage is counted in whole seconds, so this also makes sure that there is some.
        throughout(
                Duration.ofSeconds(2), () -> assertThat(second.status("state")).isEqualTo("Pending"));
        first.finish();
        second.awaitState("Running");
        eventually(() -> {
            JsonNode ann = cluster.get("account/optics")
                    .at("/status/members")
                    .valueStream()
                    .filter(member -> member.path("user").asText().equals("ann"))
                    .findFirst()
                    .orElseThrow();
            assertThat(ann.path("normShares").asText()).isEqualTo("0.227273");
            assertThat(ann.path("rawUsage").asLong()).isPositive();
            assertThat(ann.path("explanation").toString()).contains("Within Optics_Lab, user ann has 25 of 110 shares");
        });
        assertThat(cluster.kubectl().run("get", "account", "science").replaceAll(" +", " "))
                .contains("SHARES NORMSHARES RAWUSAGE", "science 3 0.750000");
    }

    @Slow
    @Test
    void aQosBindsThoseWhoMayUseItUntilItIsLoosened() {
        inForce("Qos", "brief", "limits: {maxWall: 10m, maxJobs: 1}");
        inForce("Account", "course", "qos: [brief], users: [{name: cat}]");

        Job first = cluster.submit("first", "user: cat").awaitState("Running");
        Job second = cluster.submit("second", "user: cat");
        Job tooLong = cluster.submit("long", "user: cat, timeLimit: 11m");
        Job stranger = cluster.submit("stranger", "qos: brief");

        assertThat(first.status("timeLimit")).isEqualTo("00:10:00");
        second.awaitReason("QOSMaxJobsPerUserLimit");
        tooLong.awaitReason("QOSMaxWallDurationPerJobLimit");
        stranger.awaitReason("InvalidQOS");
        cluster.patch("qos/brief", "spec: {limits: {maxJobs: 2}}");
        second.awaitState("Running");
    }

    @Test
    void aPartitionGivesItsNodesAndDefaultsAndKeepsItsRules() {
        inForce("Partition", "small", """
                nodes: node2, state: Down, maxTime: 30, maxNodes: 1, defaultCpusPerGpu: 3, defaultMemoryPerGpu: 2Gi, \
                image: "busybox:1", template: {spec: {containers: [{env: [{name: SITE, value: north}]}]}}""");
        inForce("Partition", "private", "allowAccounts: [science]");

        Job job = cluster.submit("job", "partition: small, gpus: 2").awaitReason("PartitionDown");
        cluster.submit("long", "partition: small, timeLimit: 31");
        cluster.submit("wide", "partition: small, nodes: 2");
        cluster.submit("outsider", "partition: private").awaitReason("AccountNotAllowed");
        cluster.patch("partition/small", "spec: {state: Up}");

        assertThat(job.view().environment())
                .containsEntry("SLURM_JOB_NODELIST", "node2")
                .containsEntry("SLURM_CPUS_ON_NODE", "6")
                .containsEntry("SITE", "north");
        assertThat(job.status().at("/attempts/0/nodes/0/memoryMiB").asInt()).isEqualTo(4096);
        cluster.job("long").awaitReason("PartitionTimeLimit");
        cluster.job("wide").awaitReason("PartitionNodeLimit");
        assertThat(cluster.get("partition/small").at("/status/tres").asText()).contains("gres/gpu:a100=4");
    }

    @Test
    void theWeightsDecideWhoIsNext() {
        inForce("Qos", "urgent", "priority: 10");
        inForce("Account", "desk", "qos: [normal, urgent], users: [{name: dan}]");
        Job blocker = cluster.submit("blocker", "gres: [gpu:a100:4]").awaitState("Running");
        Job large = cluster.submit("large", "user: dan, gres: [gpu:a100:4]").awaitReason("Resources");

        Job urgent = cluster.submit("urgent", "user: dan, qos: urgent, gres: [gpu:a100:1]")
                .awaitReason("Resources");
        large.awaitReason("Priority");
        cluster.patch("schedulingpolicy/default", "spec: {priority: {qos: 10, tres: gres/gpu=100000}}");
        urgent.awaitReason("Priority");
        blocker.finish();

        large.awaitState("Running");
        assertThat(urgent.status("state")).isEqualTo("Pending");
    }

    @Test
    void aCycleOfAccountsIsMarkedAndHarmsNoOther() {
        cluster.apply("Account", "hen", "parent: egg, users: [{name: eve}]");
        cluster.apply("Account", "egg", "parent: hen");

        Job stuck = cluster.submit("stuck", "user: eve");

        eventually(
                () -> assertThat(ready("account/hen").path("message").asText()).contains("hen -> egg -> hen"));
        stuck.awaitReason("InvalidAccount");
        cluster.submit("other", "command: [date]").awaitState("Completed");
        cluster.patch("account/egg", "spec: {parent: root}");
        stuck.awaitState("Running");
    }

    @Test
    void aSlipInAPolicyIsRefusedWithAGoodValue() {
        assertThat(refused("Account", "users: [{name: ann, shares: many}]"))
                .contains("spec.users[0].shares", "or the word parent");
        assertThat(refused("Qos", "limits: {grpTres: gpu=4}")).contains("spec.limits.grpTres", "gres/gpu=8");
        assertThat(refused("Qos", "usageFactor: -1")).contains("spec.usageFactor", "such as 0.5");
        assertThat(refused("Partition", "maxTime: soon")).contains("spec.maxTime", "4:00:00");
        assertThat(refused("SchedulingPolicy", "")).contains("its name is default");
    }

    private void inForce(String kind, String name, String spec) {
        cluster.apply(kind, name, spec);
        eventually(() ->
                assertThat(ready(kind + "/" + name).path("status").asText()).isEqualTo("True"));
    }

    private JsonNode ready(String object) {
        return cluster.get(object).at("/status/conditions/0");
    }

    private String refused(String kind, String spec) {
        return cluster.kubectl()
                .given("apiVersion: fairlead.dev/v1alpha1\nkind: %s\nmetadata: {name: slip}\nspec: {%s}"
                        .formatted(kind, spec))
                .refused("apply", "-f", "-");
    }
}
