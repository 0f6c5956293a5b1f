package dev.fairlead.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.live.HistoryState;
import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.PriorityList;
import dev.fairlead.cli.LoopbackCluster.Answer;
import dev.fairlead.cli.input.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commands of scontrol that tools use, where no recording can show them. */
class ScontrolTest {
    @RegisterExtension
    final LoopbackCluster cluster = new LoopbackCluster();

    @Test
    void pingSaysDownWhenTheOperatorOrHistoryIs() {
        cluster.on(LiveApi.HISTORY_STATE, _ -> Answer.of(new HistoryState("PostgreSQL", true, "it is full", 3)));
        assertThat(cluster.run("sacctmgr ping"))
                .isEqualTo(new Run(1, "slurmdbd(primary) at fairlead is DOWN\n", "warning: it is full\n"));

        cluster.stopOperator();
        Run run = cluster.run("scontrol ping");
        assertThat(run.out()).isEqualTo("Slurmctld(primary) at fairlead is DOWN\n");
        assertThat(run.code()).isOne();
    }

    @Test
    void someoneWhoMayNotAskIsNotToldThatItIsDown() {
        cluster.on("/secrets/", _ -> Answer.refusal(403, "no"));

        Run run = cluster.run("scontrol ping");

        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains("fairlead-observer");
    }

    @Test
    void aScriptIsWrittenToAFileOrPrinted(@TempDir Path folder) {
        String script = "#!/bin/sh\n\techo a=é";
        cluster.on("GET .*/batchjobs/train", _ -> Answer.of(Map.of("spec", Map.of("script", script))));
        cluster.on("GET .*/batchjobs/notebook", _ -> Answer.refusal(403, "no"));
        cluster.on("GET .*/batchjobs/sweep", _ -> Answer.of(Map.of("spec", Map.of("command", List.of("true")))));
        Path file = folder.resolve("a=b.sh");

        assertThat(cluster.output("scontrol write batch_script 4 " + file))
                .isEqualTo("batch script for job 4 written to " + file + "\n");
        assertThat(file).binaryContent().asString(UTF_8).isEqualTo(script);
        assertThat(cluster.output("scontrol write batch_script 4 -")).isEqualTo(script);
        assertThat(cluster.run("scontrol write batch_script 5 -").err()).contains("Access/permission denied");
        assertThat(cluster.run("scontrol write batch_script 7_1 -").err()).contains("job 7_1 has no script");
        assertThat(cluster.run("scontrol write batch_script 4 " + file.resolve("x"))
                        .err())
                .contains("cannot write");
    }

    @ParameterizedTest(name = "top {1} of {0}")
    @CsvSource(delimiter = '|', textBlock = """
        100 100 100 100 | 4   | j1=7 j2=7 j3=7
        100 100 100 100 | 4,2 | j2=7 j1=9 j3=9
        100 99 97 50    | 3   | j1=10 j2=10
        100 90          | 1   | ''
        """)
    void topRaisesTheNiceOfThoseThatMustStepBackAndKeepsTheirOrder(String priorities, String top, String nices)
            throws IOException {
        queueWith(priorities);

        cluster.output("scontrol top " + top);

        assertThat(String.join(
                        " ",
                        cluster.requests("PATCH").stream()
                                .map(patch -> patch.name() + "="
                                        + LoopbackCluster.requestIn(patch).replaceFirst(".*?nice\\D+(\\d+).*", "$1"))
                                .toList()))
                .isEqualTo(nices);
    }

    @Test
    void topChangesNothingIfPrioritiesLeaveNoRoom() throws IOException {
        queueWith("2 2");

        assertThat(cluster.run("scontrol top 2").err()).contains("job 1 cannot step back");
        assertThat(cluster.requests("PATCH")).isEmpty();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        top 4                           | Job is no longer pending execution for job 4
        top 999                         | Invalid job id specified for job 999
        top 18,17                       | job 17 cannot go on top
        top 19                          | job 19 cannot go on top
        top 7_3                         | name the array, 7
        hold jobname=nosuch             | No jobs with name 'nosuch'
        requeuehold State=SpecialExit 4 | State= is not supported
        write batch_script 999          | Invalid job id specified
        suspend 4                       | suspend is not supported
        """)
    void whatCannotBeDoneIsRefusedAndNothingIsChanged(String words, String cause) {
        Run run = cluster.run("scontrol " + words);

        assertThat(run.err()).contains(cause);
        assertThat(run.code()).isOne();
        assertThat(cluster.requests("PATCH")).isEmpty();
    }

    @Test
    void jobsAreChosenByNameOrForStillRunning() {
        cluster.output("scontrol uhold jobname=evaluate");
        cluster.output("scontrol requeue Incomplete 1,4");

        assertThat(cluster.requests("PATCH"))
                .map(patch ->
                        patch.name() + " " + LoopbackCluster.requestIn(patch).replaceFirst(" #.*", ""))
                .containsExactly("evaluate uhold", "train requeue");
    }

    @Test
    void aHostListMayComeFromTheInputInAnyLineEnding() {
        assertThat(Run.of(Map.of(), "\uFEFFn2\r\nn1\r\n", Clock.systemUTC(), "scontrol", "show", "hostlistsorted", "-"))
                .isEqualTo(new Run(0, "n[1-2]\n", ""));
    }

    @Test
    void aNodeThatIsMissingAmongOthersIsNamed() {
        Run run = cluster.run("scontrol show node cpu01,nosuch");

        assertThat(run.out()).startsWith("NodeName=cpu01").endsWith("Node nosuch not found\n");
        assertThat(run.code()).isOne();
    }

    @Test
    void timesFollowSlurmsVariable() {
        Map<String, String> variables = Map.of("SLURM_TIME_FORMAT", "%Y");

        assertThat(Run.of(
                                variables,
                                "",
                                Clock.systemUTC(),
                                "scontrol",
                                "--from=../examples/slurm-site",
                                "show",
                                "config")
                        .out())
                .containsPattern("^Configuration data as of \\d{4}\n");
    }

    @Test
    void licencesInUseAreCountedOverTheJobsThatHoldThem() {
        cluster.on("/schedulingpolicies", _ -> Answer.of("""
                    {"items": [{"metadata": {"name": "default"}, "spec": {"licenses": "matlab:4"}}]}"""));
        String job = """
            {"id": 1, "state": "RUNNING", "detail": {"allocated": {"license/matlab": %d}}}""";
        cluster.on(
                LiveApi.JOBS,
                _ -> Answer.of("{\"warnings\": [], \"jobs\": [%s, %s]}".formatted(job.formatted(1), job.formatted(2))));

        assertThat(cluster.output("scontrol -o show licenses")).contains("Total=4 Used=3 Free=1");
    }

    /** Jobs 1, 2 and so on wait with these priorities, each with a nice of 5. */
    private void queueWith(String priorities) throws IOException {
        Map<String, JobRow> jobs = new HashMap<>();
        List<PriorityList.Row> rows = new ArrayList<>();
        for (String priority : priorities.split(" ", -1)) {
            String id = Integer.toString(rows.size() + 1);
            jobs.put(id, Json.mapper().readValue("""
                {"id": %1$s, "object": "j%1$s", "namespace": "lab", "user": "alice", "account": "physics",
                 "partition": "gpu", "qos": "normal", "state": "PENDING"}""".formatted(id), JobRow.class));
            rows.add(new PriorityList.Row(jobs.get(id), "gpu", Long.parseLong(priority), 5, null));
        }
        cluster.on(LiveApi.PRIORITIES, _ -> Answer.of(new PriorityList(null, rows)));
        cluster.on(LiveApi.JOBS, request -> {
            Set<String> ids = JobQuery.parse(request.query()).values(JobQuery.Filter.JOB);
            return Answer.of(new JobList(0, ids.stream().map(jobs::get).toList(), List.of()));
        });
        cluster.on("/batchjobs/", _ -> {
            String request = LoopbackCluster.requestIn(cluster.requests("PATCH").getLast());
            return Answer.of(Map.of("status", Map.of("request", Map.of("value", request, "accepted", true))));
        });
    }
}
