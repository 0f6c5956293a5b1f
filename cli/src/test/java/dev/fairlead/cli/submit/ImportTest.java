package dev.fairlead.cli.submit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.api.live.CardRow;
import dev.fairlead.api.live.ClusterView;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.ShareRow;
import dev.fairlead.api.live.ShareTree;
import dev.fairlead.cli.Run;
import dev.fairlead.cli.Samples;
import dev.fairlead.cli.session.ClusterSession;
import dev.fairlead.cli.shell.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImportTest {
    private static final Path SITE = Path.of("../examples/slurm-site");

    @TempDir
    Path scratch;

    @Test
    void theManifestsDescribeTheSameClusterAsSlurmsFiles() throws IOException {
        Run imported = Run.of("import", SITE.toString());
        String manifests =
                Files.writeString(scratch.resolve("site.yaml"), imported.out()).toString();

        assertThat(imported.err()).contains("SlurmctldHost");
        assertThat(Run.of("sinfo", "--from", manifests).out())
                .isEqualTo(Run.of("sinfo", "--from", SITE.toString()).out())
                .contains("gpu*         up 2-00:00:00      4   idle gpu[01-04]");
        assertThat(Run.of("sshare", "-aP", "--from", manifests).out())
                .contains("physics|alice|1|0.500000|700000|0.777778|0.250000");
    }

    @Test
    void filesAsPeopleSaveThemGiveTheSameManifests() throws IOException {
        for (String name : List.of("slurm.conf", "accounts.cfg", "usage.txt")) {
            String text = Files.readString(SITE.resolve(name)).strip();
            String messy = name.equals("slurm.conf")
                    ? text.replace(" Features", "\tFEATURES").replace("MaxTime=30", "maxtime=\"30\" # kurz, für Tests")
                    : text;
            Files.writeString(scratch.resolve("copy of " + name + ".txt"), "\uFEFF" + messy.replace("\n", "\r\n"));
        }

        assertThat(Run.of("import", scratch.toString()).out())
                .isNotEmpty()
                .isEqualTo(Run.of("import", SITE.toString()).out());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "NodeName=n[1-999999999]|100",
                "Include slurm.conf|Include",
                "Include absent.conf|absent.conf",
                "NodeName=n2 RealMemory=lots|RealMemory"
            })
    void aBadLineIsNamedWithItsCause(String line, String cause) throws IOException {
        Run run = Run.of(
                "import",
                Files.writeString(scratch.resolve("slurm.conf"), "NodeName=n1 CPUs=4\n" + line)
                        .toString());

        assertThat(run.code()).isEqualTo(1);
        assertThat(run.err()).contains("slurm.conf:2", cause);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "Prolog|/etc/slurm/prolog.d/*|as prolog in a NodeProfile or Partition (see docs/platform-teams/prolog.md)",
                "Epilog|/etc/slurm/epilog.sh|as epilog in a NodeProfile or Partition (see docs/platform-teams/prolog.md)",
                "PrologEpilogTimeout|120|prolog.timeout and epilog.timeout, with a unit",
                "PrologTimeout|120|set prolog.timeout, with a unit",
                "EpilogTimeout|120|set epilog.timeout, with a unit, such as 60s, since a bare number means minutes",
                "PrologFlags|Alloc,Contain|on all of a job's nodes",
                "EpilogSlurmctld|/bin/mail|the nearest is a prolog or epilog",
                "TaskProlog|/bin/env|in the Partition's template",
                "ResumeProgram|/bin/boot|declare them as a pool in a NodeProfile",
                "ResumeTimeout|600|set pool.timeout in a NodeProfile, with a unit",
                "ResvEpilog|/bin/true|when a reservation begins or ends",
                "HealthCheckProgram|/usr/sbin/nhc|as healthCheck in a NodeProfile or Partition",
                "healthcheckinterval|300|healthCheck.interval, with a unit",
                "HealthCheckNodeState|IDLE,CYCLE|healthCheck.idleOnly"
            })
    void aProgramOnTheNodesPointsToItsCounterpart(String key, String value, String hint) throws IOException {
        Path conf = Files.writeString(scratch.resolve("slurm.conf"), "NodeName=n1 CPUs=4\n" + key + "=" + value);

        assertThat(Run.of("import", conf.toString()).err().lines())
                .anySatisfy(line -> assertThat(line).contains("slurm.conf:2: " + key + " is left out", hint));
    }

    @Test
    void slurmsOtherFilesAreLeftOutByName() throws IOException {
        Files.writeString(scratch.resolve("slurm.conf"), "NodeName=n1 CPUs=4");
        Files.writeString(scratch.resolve("job_container.conf"), "NodeName=n1 BasePath=/tmp");
        Files.writeString(scratch.resolve("helpers.conf"), "NodeName=n1 Feature=a Helper=/bin/a");
        Files.writeString(scratch.resolve("plugstack.conf"), "include /etc/slurm/plugstack.conf.d/*.conf");

        Run run = Run.of("import", scratch.toString());

        assertThat(run.code()).as(run.err()).isZero();
        assertThat(run.err()).contains("job_container.conf", "helpers.conf", "plugstack.conf");
    }

    @Test
    void aUserKeepsAnAssociationForEachPartition() throws IOException {
        Path dump = Files.writeString(scratch.resolve("dump"), """
            Account - 'lab'
            Parent - 'lab'
            User - 'ada':Partition='cpu':Fairshare=1
            User - 'ada':Fairshare=50
            User - 'ada':Partition='gpu':Fairshare=2""");

        assertThat(Run.of("sshare", "-aP", "--from", dump.toString()).out()).contains("ada|50|", "ada|1|", "ada|2|");
        assertThat(Run.of("import", dump.toString()).out()).containsPattern("partition: \"?gpu");
    }

    @Test
    void usageIsNotTakenFromTwoFiles() throws IOException {
        Path copy = Files.copy(SITE.resolve("usage.txt"), scratch.resolve("copy.txt"));

        assertThat(Run.of("import", SITE.toString(), copy.toString()).err())
                .contains("counted twice", "usage.txt", "copy.txt");
    }

    @Test
    void aRenamedNodeAnswersToItsOldName() throws IOException {
        Path conf = Files.writeString(
                scratch.resolve("slurm.conf"),
                "NodeName=GPU_[1-2] CPUs=4 RealMemory=4000\nPartitionName=p Nodes=ALL Default=YES");

        assertThat(Run.of("sbatch", "--test-only", "--from=" + conf, "-x", "GPU_1", "--wrap=true")
                        .err())
                .contains("on nodes gpu-2");
    }

    @Test
    void aTrialHeedsBeginAndDeadline() {
        Function<String, String> trial = option -> Run.of(
                        "sbatch", "--test-only", "--from=" + SITE, "--uid=alice", "-t120", option, "--wrap=true")
                .err();

        assertThat(trial.apply("--begin=2090-01-02T03:00")).contains("to start at 2090-01-02T03:00:00");
        assertThat(trial.apply("--deadline=now+10minutes")).contains("cannot end by its deadline");
    }

    @Test
    void sinfoSortsAndKnowsItsStates() {
        assertThat(Run.of("sinfo", "--from=" + SITE, "-hr", "-S", "-R", "-o", "%R")
                        .out())
                .isEqualTo("gpu\ndebug\ncpu\n");
        assertThat(Run.of("sinfo", "--from=" + SITE, "-hdN").out()).isEmpty();
        assertThat(Run.of("sinfo", "--from=" + SITE, "-t", "bogus").err())
                .contains("Invalid node state specified: bogus");
    }

    @Test
    void anEmptyJobIdCancelsNothing() {
        assertThat(Run.of("scancel", "--me", "").err()).contains("Invalid job id");
    }

    @Test
    void hostListsNeedNoCluster() {
        assertThat(Run.of("scontrol", "show", "hostnames", "n[08-10]").out()).isEqualTo("n08\nn09\nn10\n");
        assertThat(Run.of("scontrol", "show", "hostlist", "n1,n2,n3").out()).isEqualTo("n[1-3]\n");
    }

    @TestFactory
    Stream<DynamicTest> usersClustersHaveTheirNodesAndCards() throws IOException {
        Path folder = Samples.folder("conf");
        return Samples.expected(folder)
                .path("clusters")
                .propertyStream()
                .map(sample -> DynamicTest.dynamicTest(sample.getKey(), () -> {
                    JsonNode expected = sample.getValue();
                    ClusterView cluster =
                            imported(folder.resolve(sample.getKey())).ask(LiveApi.CLUSTER, ClusterView.class);

                    assertThat(cluster.nodes()).hasSize(expected.path("nodes").asInt());
                    assertThat(cluster.nodes().stream()
                                    .filter(node -> !node.cards().isEmpty()))
                            .hasSize(expected.path("gpu_nodes").asInt());
                    List<CardRow> cards = cluster.nodes().stream()
                            .flatMap(node -> node.cards().stream())
                            .toList();
                    assertThat(cards).hasSize(expected.path("gpus_total").asInt());
                    expected.path("gpus_by_type")
                            .forEachEntry((type, count) -> assertThat(cards.stream()
                                            .filter(card -> type.equals(
                                                    expected.path("gpus_by_type")
                                                                    .has(card.type())
                                                            ? card.type()
                                                            : "untyped")))
                                    .as(type)
                                    .hasSize(count.asInt()));
                    assertThat(cards.stream().mapToInt(CardRow::mps).sum())
                            .isEqualTo(expected.at("/other_gres/mps").asInt());
                    assertThat(cards.stream().mapToInt(CardRow::shards).sum())
                            .isEqualTo(expected.at("/other_gres/shard").asInt());
                    assertThat(cluster.partitions())
                            .hasSize(expected.path("partitions").size())
                            .allSatisfy(partition -> {
                                JsonNode counts = expected.path("partitions").path(partition.name());
                                assertThat(partition.configured().getOrDefault("node", 0.0))
                                        .isEqualTo(counts.path("nodes").asDouble(-1));
                                assertThat(partition.configured().getOrDefault("gres/gpu", 0.0))
                                        .isEqualTo(counts.path("gpus").asDouble(-1));
                                assertThat(partition.isDefault())
                                        .isEqualTo(partition
                                                .name()
                                                .equals(expected.path("default_partition")
                                                        .textValue()));
                            });
                }));
    }

    @TestFactory
    Stream<DynamicTest> usersDumpsHaveTheirTrees() throws IOException {
        Path folder = Samples.folder("conf");
        return Samples.expected(folder)
                .path("sacctmgr")
                .propertyStream()
                .map(sample -> DynamicTest.dynamicTest(sample.getKey(), () -> {
                    List<ShareRow> rows = imported(folder.resolve("sacctmgr/" + sample.getKey()))
                            .ask(LiveApi.SHARES, ShareTree.class)
                            .rows();
                    ObjectNode parents = JsonNodeFactory.instance.objectNode();
                    Map<Integer, String> above = new HashMap<>();
                    rows.stream().filter(row -> row.user() == null).forEach(row -> {
                        above.put(row.depth(), row.account());
                        if (row.depth() > 0) {
                            parents.put(row.account(), above.get(row.depth() - 1));
                        }
                    });

                    assertThat(parents).isEqualTo(sample.getValue().path("account_parents"));
                    // Every dump has the user root, which the samples' counts leave out.
                    assertThat(rows.stream().map(ShareRow::user).filter(user -> user != null))
                            .containsOnlyOnce("root")
                            .hasSize(sample.getValue().path("user_associations").asInt() + 1);
                }));
    }

    private ClusterSession imported(Path files) throws IOException {
        Run run = Run.of("import", files.toString());
        assertThat(run.code()).as(run.err()).isZero();
        return new ClusterSession(
                Shell.ofProcess(),
                List.of(Files.writeString(scratch.resolve("site.yaml"), run.out())),
                null,
                null,
                null);
    }
}
