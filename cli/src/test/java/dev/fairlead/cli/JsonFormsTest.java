package dev.fairlead.cli;

import static dev.fairlead.cli.LoopbackCluster.tree;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.MeasuredUsage;
import dev.fairlead.api.live.Measurements;
import dev.fairlead.api.live.SlurmState;
import dev.fairlead.api.live.StepRow;
import dev.fairlead.cli.LoopbackCluster.Answer;
import dev.fairlead.cli.input.Json;
import dev.fairlead.translation.live.LiveView;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Fairlead's keys with Slurm's beside them, and the ways to ask for Slurm's form alone. */
class JsonFormsTest {
    private static final String SITE = "--from=../examples/slurm-site";
    private static final long NOW = Scene.NOW.getEpochSecond();

    @RegisterExtension
    final LoopbackCluster cluster = new LoopbackCluster();

    @ParameterizedTest(name = "{0}: {1}")
    @CsvSource(delimiter = '|', textBlock = """
        squeue -j 4 --json               | /jobs/0/job_id                | 4
        squeue -j 4 --json               | /jobs/0/job_state             | ["RUNNING"]
        squeue -j 4 --json               | /jobs/0/user_name             | "alice"
        squeue -j 4 --json               | /jobs/0/nodes                 | 2
        squeue -j 4 --json               | /jobs/0/tasks                 | ''
        squeue -j 4 --json               | /errors                       | []
        squeue -j 4 --json               | /meta/slurm/version/major     | "24"
        squeue -j 4 --json=latest        | /jobs/0/nodes                 | "gpu[01-02]"
        squeue -j 4 --json=latest        | /jobs/0/id                    | ''
        squeue -j 4 --json=latest        | /now                          | ''
        sacct -j 2 --json                | /jobs/0/state                 | "FAILED"
        sacct -j 2 --json                | /jobs/0/exit_code/status      | ["ERROR"]
        sacct -j 2 --json                | /jobs/0/exit_code/return_code/number | 3
        squeue -j 18 --json=latest       | /jobs/0/priority/number       | 3532
        sshare -U --json                 | /shares/shares/0/fairshare/factor/number | 0.25
        sacct -Xj 2 --json=latest        | /jobs/0/steps                 | []
        sinfo -p cpu --json              | /sinfo/0/nodes/nodes          | ["cpu01"]
        sinfo -p cpu --json              | /nodes/0/name                 | "cpu01"
        sshare -U --json                 | /shares/shares/0/parent       | "physics"
        sshare -U --json                 | /shares/shares/0/usage        | 700000
        scontrol --json show job 4       | /0/job_id                     | 4
        scontrol --json show node gpu04  | /0/state                      | "DRAINING"
        scontrol --json show node gpu04  | /0/real_memory                | 128000
        sacctmgr --json show account     | /1/Share                      | "60"
        sacctmgr --json show account     | /1/name                       | "physics"
        sacctmgr --json show qos         | /0/MaxJobs                    | null
        """)
    void aKeyOfFairleadsKeepsItsMeaningUnlessAVersionIsNamed(String command, String pointer, String value)
            throws IOException {
        assertThat(cluster.json(command).at(pointer)).hasToString(value);
    }

    @Test
    void theTimesAreThoseOfTheJob() throws IOException {
        JsonNode queued = cluster.json("squeue -j 4 --json=latest").at("/jobs/0");
        JsonNode recorded = cluster.json("sacct -j 4 --json=latest").at("/jobs/0/time");

        assertThat(List.of("submit_time", "start_time", "end_time"))
                .map(key -> queued.at("/" + key + "/number").asLong() - NOW)
                .containsExactly(-600L, -300L, 36 * 3600L - 300);
        assertThat(List.of("submission", "start"))
                .map(key -> recorded.path(key).asLong() - NOW)
                .containsExactly(-600L, -300L);
        assertThat(recorded.path("elapsed").asLong()).isEqualTo(300);
    }

    @Test
    void aUidAndAGroupComeFromTheOwnersIdentity() throws IOException {
        JsonNode identities =
                tree("items: [{metadata: {name: alice}, spec: {uid: 2001, groups: [{name: users, gid: 100}]}}]");
        cluster.on("/identities", _ -> Answer.of(identities));

        cluster.assertJsonHas(
                "scontrol show job 4 --json", tree("[{user_id: 2001, group_id: 100, group_name: users}]"));
        assertThat(cluster.output("scontrol show job 4")).contains("UserId=alice(2001) GroupId=users(100)");
    }

    @Test
    void whatAStepUsedIsWhereSlurmHasIt() throws IOException {
        JobList list = (JobList) new LiveView()
                .answer(
                        LiveApi.JOBS,
                        JobQuery.ALL
                                .with(JobQuery.Filter.JOB, "4")
                                .with(JobQuery.Flag.DETAIL)
                                .on("")
                                .substring(1),
                        Scene.moment(Scene.objects()));
        Measurements used = new Measurements(90_500L, 500L, null, 3000L, "gpu02", 4000L, null, null);
        StepRow step =
                new StepRow("0", "train", SlurmState.FAILED, NOW - 60, NOW, null, 9, 2, 64, 8, 2, "gpu[01-02]", used);
        MeasuredUsage usage = new MeasuredUsage(false, used, List.of(), 137, List.of(step));
        cluster.on(
                LiveApi.HISTORY,
                _ -> Answer.of(new JobList(NOW, List.of(list.jobs().getFirst().withMeasured(usage)), List.of("late"))));

        JsonNode answer =
                Json.mapper().readTree(cluster.run("sacct -j 4 --json=latest").out());

        JsonNode printed = answer.at("/jobs/0/steps/1");
        assertThat(printed.at("/step/id").asText()).isEqualTo("4.0");
        assertThat(printed.at("/exit_code/signal/name").asText()).isEqualTo("KILL");
        assertThat(printed.at("/time/total")).isEqualTo(tree("{seconds: 90, microseconds: 500000}"));
        assertThat(printed.at("/time/user")).isEqualTo(tree("{seconds: 90, microseconds: 0}"));
        assertThat(printed.at("/tres/requested/max"))
                .isEqualTo(tree("[{type: mem, name: '', id: 2, count: 3000, task: 0, node: gpu02}]"));
        assertThat(printed.at("/tres/requested/average").findValuesAsText("count"))
                .containsExactly("45250", "2000");
        assertThat(answer.path("warnings")).isEqualTo(tree("[{description: late, source: ''}]"));
    }

    @Test
    void aSitesVariableChoosesSlurmsFormAndTheOptionOverridesIt() throws IOException {
        Map<String, String> site = Map.of("FAIRLEAD_JSON", "v0.0.41");

        JsonNode exact = tree(run(site, "sinfo", "--json").out());
        assertThat(exact.fieldNames()).toIterable().containsExactly("sinfo", "meta", "errors", "warnings");
        assertThat(exact.at("/meta/plugin/data_parser").asText()).isEqualTo("data_parser/v0.0.41");
        assertThat(tree(run(site, "sinfo", "--json=fairlead").out()).has("nodes"))
                .isTrue();
        assertThat(run(site, "sinfo").out()).startsWith("PARTITION");
        assertThat(run(Map.of("FAIRLEAD_JSON", "yes"), "squeue", "--json").err())
                .contains("squeue: error: FAIRLEAD_JSON: \"yes\" is not a version");
    }

    @Test
    void aSiteThatFilesDescribeAnswersToolsToo() throws IOException {
        assertThat(tree(run(Map.of(), "squeue", "--json").out()).fieldNames())
                .toIterable()
                .contains("now", "jobs", "warnings", "meta", "errors");
        assertThat(tree(run(Map.of(), "sinfo", "--json").out())
                        .at("/sinfo/0/partition/name")
                        .asText())
                .isEqualTo("gpu");
        assertThat(run(Map.of(), "scontrol", "ping").out()).isEqualTo("Slurmctld(primary) at fairlead is UP\n");
        assertThat(run(Map.of(), "sacctmgr", "-P", "show", "assoc", "format=User,GrpCPU,GrpMem,GrpSubmit")
                        .out())
                .startsWith("User|GrpCPUs|GrpMem|GrpSubmit\n|||\n");
    }

    @Test
    void yamlIsSlurmsFormToo() throws IOException {
        assertThat(tree(cluster.output("squeue --yaml"))).isEqualTo(cluster.json("squeue --json=v0.0.42"));
    }

    @Test
    void versionsAreListedWithoutAClusterAndOthersAreRefused() {
        assertThat(Run.of("sacct", "--json=list").out())
                .isEqualTo("data_parser/v0.0.42\ndata_parser/v0.0.41\ndata_parser/v0.0.40\n");
        assertThat(cluster.run("squeue --json=v0.0.42+complex").err()).contains("none takes parameters");
        assertThat(cluster.run("sstat -j 4 --json=v0.0.42").err()).contains("Slurm has no JSON or YAML of this");
    }

    @Test
    void slurmsCommandsHaveSlurmsVersionAndFairleadItsOwn() {
        assertThat(List.of(Run.of("sinfo", "--version"), Run.of("scontrol", "version"), Run.of("sacctmgr", "-V")))
                .containsOnly(new Run(0, "slurm 24.11.5\n", ""));
        assertThat(Run.of("--version").out()).startsWith("fairlead ");
    }

    private static Run run(Map<String, String> variables, String command, String... options) {
        String[] words =
                Stream.concat(Stream.of(command, SITE), Stream.of(options)).toArray(String[]::new);
        return Run.of(variables, "", Clock.systemUTC(), words);
    }
}
