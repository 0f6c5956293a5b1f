package dev.fairlead.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.api.live.Diagnostics;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.Utilization;
import dev.fairlead.cli.LoopbackCluster.Answer;
import dev.fairlead.cli.input.Json;
import dev.fairlead.cli.input.TextFile;
import dev.fairlead.translation.live.Capacity;
import dev.fairlead.translation.live.UtilizationSums;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** sacct, sreport and sdiag, in the forms that were not recorded from Slurm word for word. */
class AccountingCommandsTest {
    @RegisterExtension
    final LoopbackCluster cluster = new LoopbackCluster();

    @Test
    void anAssociationHasOneIdInEveryCommand() throws IOException {
        String[] job = cluster.output("sacct -XnP -j 1 -o AssocID,Account,User")
                .strip()
                .split("\\|", -1);
        String id = job[0];
        String entry = String.join("|", job);

        assertThat(cluster.output("sshare -anP -o ID,Account,User")
                        .replace(" ", "")
                        .lines())
                .contains(entry);
        assertThat(cluster.output("sacctmgr -nP show association format=ID,Account,User")
                        .lines())
                .contains(entry);
        assertThat(cluster.output("squeue -h -t all -j 1 -O AssocID:12").strip())
                .isEqualTo(id);
        assertThat(cluster.json("sacct --json -j 1")
                        .at("/jobs/0/association/id")
                        .asText())
                .isEqualTo(id);
        assertThat(cluster.output("sacct -aXnP -S 2029-01-01 -o AssocID,Account,User -x " + id)
                        .lines())
                .containsOnly(entry);
        assertThat(cluster.output("sacct -aXnP -S 2029-01-01 -o AssocID")
                        .lines()
                        .distinct())
                .hasSizeGreaterThan(1);
        assertThat(cluster.output("sacct -XnP -j 1 -o QOS,QOSRAW")).isEqualTo("normal|1\n");
    }

    @Test
    void aJobThatWasCancelledAfterTheWindowWasRunningInIt() {
        String during = " -S 2030-01-01T10:00 -E 2030-01-01T10:01";

        assertThat(output("sacct -XnP -u carol -o JobID,State -s R" + during)).isEqualTo("3|CANCELLED by carol\n");
        assertThat(output("sacct -XnP -u carol -o JobID,State -s CA" + during)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sacct --units G",
                "sacct -o JobID,AdminComment,SubmitLine",
                "sacct -T",
                "sreport cluster utilization",
                "sdiag"
            })
    void aDescribedClusterAnswers(String command) {
        Run run = Run.of((command + " --from " + Yesterday.FILES.resolve("site")).split(" ", -1));

        assertThat(run.code()).as(run.err()).isZero();
        assertThat(run.out()).containsPattern("JobID|fairlead( +0){3} +\\d{6} |Jobs pending: +0");
    }

    @Test
    void uidsAndGroupsAreThoseOfIdentities() throws IOException {
        JsonNode identities = LoopbackCluster.tree("""
            items:
              - {apiVersion: fairlead.dev/v1alpha1, kind: Identity, metadata: {name: bob},
                 spec: {uid: 2002, groups: [{name: users, gid: 100}]}}
            """);
        cluster.on("/identities", _ -> Answer.of(identities));

        assertThat(output("sacct -nP -j 1,2 -o JobID,UID,GID,Group").lines())
                .containsExactly("1|||", "1.batch|||", "2|2002|100|users", "2.batch|||");
        assertThat(List.of("-u 2002", "-a -g users", "-a --gid=100"))
                .allSatisfy(filter -> assertThat(output("sacct -nXP -S 2030-01-01 -o JobID " + filter))
                        .isEqualTo("2\n"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        sacct -S 12:00 -E 10:00                     | Start time (2030-01-02T12:00:00) requested is after end time
        sacct -I 4-x                                | --ncpus: "4-x" is not a number or a range
        sacct -k soon                               | soon
        sacct -F Quickly                            | Quickly
        sacct -u 2002                               | no Identity that you may read has the uid 2002
        sacct -g users                              | no Identity that you may read gives the owners
        sacct -B                                    | need jobs
        FAIRLEAD_UNMEASURED_CPU=0 sacct             | "0" is neither blank nor zero
        sreport cluster utilization bogus=1         | "bogus" is not a setting of Utilization
        sreport cluster utilization users=alice     | "users" is not a setting of Utilization
        sreport cluster utilization -T cores        | "cores" is not a TRES
        sreport cluster utilization -T node         | has no TRES node
        sreport cluster utilization -t days         | "days" is not a unit
        sreport user top start=10:00 end=08:00      | End is before Start
        sreport user top TopCount=few               | TopCount: "few" is not a whole number
        sreport job sizes grouping=8,4              | the sizes must rise
        sreport job sizes -T cpu,mem                | one TRES at a time
        """)
    void badInputIsNamed(String command, String complaint) {
        Run run = Yesterday.run(cluster, command);

        assertThat(run.err()).contains(complaint);
        assertThat(run.out()).isEmpty();
        assertThat(run.code()).isPositive();
    }

    @Test
    void sreportTakesATimeFromNowAsItIsAndKeepsItsKeysInJson() throws IOException {
        String json = output("sreport user TopUsage start=now-10minutes -T gres/gpu --json");

        assertThat(LoopbackCluster.tree(json).get(0).toString())
                .contains("\"Cluster\":\"fairlead\"", "\"Account\":\"biology\"", "\"Login\":\"carol\"")
                .contains("\"TresName\":\"gres/gpu\"", "\"Used\":80");
    }

    @Test
    void whatWaitsBeyondTheFreeCpusIsOvercommitted() {
        long hour = Instant.parse("2030-01-01T10:00:00Z").getEpochSecond();
        JobQuery query = JobQuery.ALL.between(hour, hour + 3600);
        UtilizationSums sums = new UtilizationSums(query, Scene.NOW);
        Yesterday.everyAttempt(query).forEach(sums::add);

        Utilization figures =
                sums.finish(Scene.NOW, new Capacity(Map.of("cpu", 24.0), Map.of(), Map.of("cpu", 4.0)), List.of());

        // Jobs held 640 CPU-minutes, and one waited the hour for 32 CPUs.
        assertThat(figures.resources().get("cpu"))
                .isEqualTo(new Utilization.Resource(24, 1440 * 60, 640 * 60, 0, 240 * 60, 560 * 60, 1360 * 60));
        assertThat(figures.warnings()).singleElement().asString().contains("no record of the nodes is older than");
    }

    @Test
    void sdiagHasSlurmsLinesAndKeysWithTheOperatorsFigures() throws IOException {
        long now = Scene.NOW.getEpochSecond();
        Diagnostics.Cycles passes = Diagnostics.Cycles.NONE.plus(now, 300, 4).plus(now, 100, 2);
        Diagnostics.Cycles plans = Diagnostics.Cycles.NONE.plus(now, 900, 7);
        Diagnostics.Counts jobs = new Diagnostics.Counts(13, 7, 1, 5, 3, 0);
        cluster.on(
                LiveApi.DIAGNOSTICS, _ -> Answer.of(new Diagnostics(now, now - 120, 5, 2, 6, jobs, passes, plans, 1)));
        String slurms =
                TextFile.read(Yesterday.FILES.resolve("sdiag.txt")).replaceAll("(?m)^.* count:\\d.*ave_time.*\n", "");

        String text = cluster.output("sdiag");

        assertThat(withoutFigures(text)).isEqualTo(withoutFigures(slurms));
        assertThat(text)
                .contains(
                        "Data since      Wed Jan 02 11:58:00 2030 (" + (now - 120) + ")\n", "DBD Agent queue size: 6\n")
                .contains("Jobs submitted: 13\nJobs started:   7\nJobs completed: 5\nJobs canceled:  3\n")
                .contains("Last cycle:   100\n\tMax cycle:    300\n\tTotal cycles: 2\n\tMean cycle:   200\n")
                .contains("Cycles per minute: 1\n", "Mean cycle: 900\n", "Depth Mean: 7\n", "(bf_max_time): 1\n");
        JsonNode recorded =
                Json.mapper().readTree(Yesterday.FILES.resolve("sdiag.json").toFile());
        assertThat(zeroed(cluster.json("sdiag --json").get("statistics")))
                .isEqualTo(zeroed(recorded.get("statistics")));
    }

    private static String withoutFigures(String text) {
        return text.replaceAll("\\w{3} \\w{3} \\d\\d ", "DAY ").replaceAll("\\d+", "N");
    }

    private static JsonNode zeroed(JsonNode tree) throws IOException {
        return Json.mapper().readTree(tree.toString().replaceAll(":\\d+", ":0"));
    }

    private String output(String command) {
        Run run = Yesterday.run(cluster, command);
        assertThat(run.err()).isEmpty();
        return run.out();
    }
}
