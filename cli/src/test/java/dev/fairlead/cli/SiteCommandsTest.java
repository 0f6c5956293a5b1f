package dev.fairlead.cli;

import static dev.fairlead.cli.LoopbackCluster.tree;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** sinfo, sshare, scontrol and sacctmgr on the scene, in the forms that were not recorded from Slurm. */
class SiteCommandsTest {
    @RegisterExtension
    final LoopbackCluster cluster = new LoopbackCluster();

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        -t drain     | gpu04
        -t DRNG      | gpu04
        -t drained   | ''
        -t alloc,mix | gpu[01-04]
        -t d         | cpu02,gpu04
        -t idle      | cpu01
        -t resv      | ''
        -t maint     | ''
        -t all       | cpu[01-02],gpu[01-04]
        -d           | cpu02
        -r -p cpu    | cpu01
        """)
    void sinfoChoosesNodesByAnyOfSlurmsWordsForTheirState(String options, String nodes) {
        assertThat(cluster.output("sinfo -h -o %N " + options).strip()).isEqualTo(nodes);
    }

    @Test
    void sinfoRefusesAStateThatSlurmDoesNotHave() {
        assertThat(cluster.run("sinfo -t asleep").err())
                .startsWith("sinfo: error: Invalid node state specified: asleep");
    }

    @Test
    void aNodeIsTheSameJsonInSinfoAndScontrol() throws IOException {
        JsonNode nodes = tree("""
            - {name: gpu04, state: DRAINING, reason: 'fan-replacement [admin@2030-01-02T11:58:00]', partitions: [gpu],
               features: [intel], weight: 20, foreign: {},
               configured: {cpu: 16.0, gres/gpu: 2.0, 'gres/gpu:l4': 2.0, gres/shard: 8.0, mem: 128000.0, node: 1.0},
               allocated: {cpu: 1.0, gres/gpu: 0.5, 'gres/gpu:l4': 0.5, gres/shard: 2.0, 'gres/shard:l4': 2.0, mem: 1024.0},
               cards: [
                 {index: 0, type: l4, memoryMiB: 24576, shards: 4, mps: 0, simulated: false, mode: shard,
                  holders: [{job: '5', count: 2}]},
                 {index: 1, type: l4, memoryMiB: 24576, shards: 4, mps: 0, simulated: false, holders: []}],
               gres: [{name: vram, count: 25769803776, used: 0, consumable: false}]}
            """);

        assertThat(cluster.json("sinfo -n gpu04 --json").path("nodes")).isEqualTo(nodes);
        cluster.assertJsonHas("scontrol show node gpu04 --json", nodes);
    }

    @Test
    void soIsAPartition() throws IOException {
        JsonNode partitions = tree("""
            - {name: cpu, isDefault: false, state: UP, minNodes: 1, priorityTier: 1, priorityFactor: 1,
               nodeList: 'cpu[01-02]', configured: {billing: 32.0, cpu: 32.0, mem: 128000.0, node: 2.0}}
            """);

        assertThat(cluster.json("sinfo -p cpu --json").path("partitions")).isEqualTo(partitions);
        cluster.assertJsonHas("scontrol show partition cpu --json", partitions);
    }

    @Test
    void scontrolShowsTheSettingsUnderSlurmsNames() throws IOException {
        assertThat(cluster.output("scontrol show config"))
                .contains("PriorityWeightFairShare = 10000\n", "PriorityDecayHalfLife   = 00:00:00\n");
        assertThat(cluster.json("scontrol show config --json").path("PriorityWeightJobSize"))
                .isEqualTo(tree("500"));
    }

    @Test
    void noReservationsAreASentenceOrAnEmptyList() throws IOException {
        assertThat(cluster.output("scontrol show res")).isEqualTo("No reservations in the system\n");
        assertThat(cluster.json("scontrol show res --json")).isEqualTo(tree("[]"));
    }

    @Test
    void sshareShowsOneMember() throws IOException {
        assertThat(cluster.output("sshare -U -P")).isEqualTo("""
            Account|User|RawShares|NormShares|RawUsage|EffectvUsage|FairShare
            physics|alice|1|0.500000|700000|0.777778|0.250000
            """);
        cluster.assertJsonHas("sshare -U -u dave --json", tree("""
            now: 1893585600
            rows:
              - {account: biology, user: dave, depth: 2, shares: parent, normShares: 0.4, rawUsage: 0.0, normUsage: 0.0,
                 effectiveUsage: 0.0, fairShare: 1.0, limitMinutes: {}, usedMinutes: {}, runningMinutes: {}}
            """));
    }

    @Test
    void sacctmgrShowsUsersAssociationsAndQos() throws IOException {
        assertThat(cluster.output("sacctmgr -P show user alice,carol"))
                .isEqualTo("User|Def Acct|Admin\nalice|physics|None\ncarol|biology|None\n");
        assertThat(cluster.output("sacctmgr -nP show qos format=name,priority,usagefactor"))
                .isEqualTo("normal|0|1.000000\n");
        cluster.assertJsonHas(
                "sacctmgr show user bob withassoc format=user,account,maxjobs --json",
                tree("[{User: bob, Account: physics, MaxJobs: 1}]"));
    }

    @Test
    void sacctmgrPrintsAChangeAndDoesNotMakeIt() throws IOException {
        Run run = cluster.run("sacctmgr add user erin account=biology fairshare=2");

        assertThat(run.out()).startsWith("# Merge this into the Account biology:");
        assertThat(tree(run.out())).isEqualTo(tree("spec: {users: [{name: erin, shares: 2}]}"));
        assertThat(run.code()).isEqualTo(1);
        assertThat(cluster.requests("PATCH")).isEmpty();
    }
}
