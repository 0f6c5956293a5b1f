package dev.fairlead.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.cli.LoopbackCluster.Answer;
import dev.fairlead.cli.input.Json;
import dev.fairlead.translation.live.RowFilter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** sacct, sstat and seff on the rows of measured.yaml. Job 1 has the steps of a job that Slurm 24.11 ran. */
class UsageCommandsTest {
    @RegisterExtension
    final LoopbackCluster cluster = new LoopbackCluster();

    private List<JobRow> rows;

    @BeforeEach
    void answerFromTheFile() throws IOException {
        JsonNode file = LoopbackCluster.tree(Files.readString(Path.of("src/test/resources/measured.yaml")));
        rows = file.path("jobs")
                .valueStream()
                .map(job -> overlaid(file.path("common"), job))
                .toList();
        cluster.on(LiveApi.HISTORY + "$", request -> answer(JobQuery.parse(request.query())));
    }

    @Test
    void stepsAreLinesAsInSlurm() {
        assertThat(cluster.output("sacct -j 1")).isEqualTo("""
            JobID           JobName  Partition    Account  AllocCPUS      State ExitCode
            ------------ ---------- ---------- ---------- ---------- ---------- --------
            1                  j.sh       main    physics          4 CANCELLED+     0:15
            1.batch           batch               physics          2  CANCELLED     0:15
            1.0                burn               physics          4  COMPLETED      0:0
            1.1                  sh               physics          2     FAILED      3:0
            1.2                  sh               physics          2  CANCELLED      0:9
            1.4               sleep               physics          4  CANCELLED     0:15
            """);
    }

    /** The lines that are expected are joined by semicolons. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiterString = "=>", textBlock = """
        sacct -nP -j 1.0 -o TotalCPU,UserCPU,SystemCPU,AveCPU                  => 00:02.634|00:00.804|00:01.830|00:00:01
        sacct -nP -j 1.0 -o MaxRSS,AveRSS,MaxRSSNode,NTasks,NNodes,NodeList    => 102652K|102648K|n2|2|2|n[1-2]
        sacct -nP -j 1.0 -o Elapsed,CPUTime,ReqCPUS,ReqMem,User,Timelimit      => 00:00:05|00:00:20|4|||
        sacct -nP -j 1.0 -o TRESUsageInTot  => cpu=00:00:02,gres/gpumem=3G,gres/gpuutil=150,mem=205296K
        sacct -nP -j 1.0 -o TRESUsageInAve  => cpu=00:00:01,gres/gpumem=1.50G,gres/gpuutil=75,mem=102648K
        sacct -nP -j 1.0 -o TRESUsageInMax  => mem=102652K
        sacct -nP -j 1.batch,1.0 -o AllocTRES => cpu=2,gres/gpu=1,mem=1G,node=1;cpu=4,gres/gpu=2,mem=2G,node=2
        sacct -nP -j 1.batch,1.0 -o MaxRSS --units=G                           => 0.01G;0.10G
        sacct -nP -j 1.batch,1.0 -o MaxRSS --units M                           => 12.65M;100.25M
        sacct -nP -j 1.batch,1.0 -o MaxRSS --noconvert                         => 13266944;105115648
        sacct -XnP -j 1 -o ReqMem,AllocTRES --units=M           => 2048M|cpu=4,gres/gpu=2,mem=2048M,node=2
        sacct -XnP -j 1.1 -o JobID,TotalCPU,MaxRSS,DerivedExitCode             => 1|00:02.685|102652K|3:0
        sacct -nP -j 1.9,2.1,2.00 -o JobID                                     => 2.0;2.1+0;2.1+1
        sacct -nP -j 1.1 -o JobID,TotalCPU,MaxRSS,AveRSS,TRESUsageInTot        => 1.1||||
        sacct -nP -j 3 -o JobID,State,TotalCPU,UserCPU,MaxRSS   => 3|TIMEOUT|||;3.batch|CANCELLED|||
        sacct -nP -j 4 -o JobID,TotalCPU,MaxRSS                                => 4|01:30:00|3G
        sacct -nP -j 5.0,5.1 -o JobName,State,ExitCode          => a?b?[2J|OUT_OF_MEMORY|0:125;lost|CANCELLED|
        sstat -nP -o JobID -j 2                                                => 2.1+0
        sstat -nP -o JobID -j 2.1                                              => 2.1+0;2.1+1
        sstat -nP -o JobID -a 2                                                => 2.batch;2.1+0;2.1+1
        sstat -nP -o JobID,AveCPU,MaxRSS,AveRSS -j 2.batch                     => 2.batch|00:00:07|20M|10M
        sstat -nP -o JobID,TRESUsageInTot 6     => 6|cpu=00:01:00,gres/gpumem=1G,gres/gpuutil=0,mem=100M
        """)
    void aCommandPrints(String command, String lines) {
        assertThat(cluster.output(command).lines()).containsExactly(lines.split(";", -1));
    }

    @Test
    void allFieldsBeginWithThoseOfTheReleaseInTheirPlaces() {
        assertThat(cluster.output("sacct -P -j 3 -o ALL")).startsWith("""
            JobID|JobIDRaw|JobName|User|Partition|Account|QOS|Cluster|State|Reason|ExitCode|DerivedExitCode|Submit|\
            Eligible|Start|End|Elapsed|ElapsedRaw|Timelimit|TimelimitRaw|CPUTime|CPUTimeRAW|NodeList|NNodes|AllocNodes|\
            AllocCPUS|NCPUS|NTasks|ReqCPUS|ReqNodes|ReqMem|ReqTRES|AllocTRES|Priority|Restarts|Comment|Constraints|\
            Reservation|WorkDir|Namespace|Message|TotalCPU|MaxRSS|MaxVMSize|AveRSS|AveCPU|UserCPU|SystemCPU|\
            MaxDiskRead|MaxDiskWrite|ConsumedEnergy|UID|GID|Group|WCKey|""");
    }

    @Test
    void aParsableLineOfSstatHasSlurmsFieldsInTheirPlaces() {
        assertThat(cluster.output("sstat -nP 2.batch").strip().split("\\|", -1))
                .hasSize(47)
                .startsWith("2.batch", "", "", "", "", "20M", "n1", "", "10M");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        sstat -j 1          | 0 | No steps running for job 1
        sstat -j 2.0        | 0 | StepId=2.0 not found running.
        sstat               | 1 | name a running job
        sstat -j 2.x        | 1 | "2.x" is not a job or a step
        sstat -j train      | 1 | "train" is not a job id
        sacct --units=X     | 2 | --units
        seff 99             | 1 | there is no job 99
        seff 1.0            | 1 | name one job
        """)
    void aCommandComplains(String command, int code, String complaint) {
        Run run = cluster.run(command);

        assertThat(run.err()).contains(complaint);
        assertThat(run.code()).isEqualTo(code);
    }

    @Test
    void seffShowsEachCardAndSuggestsWhatTheBusiestNodeNeeded() {
        assertThat(cluster.output("seff 4")).isEqualTo("""
            Job ID: 4
            Cluster: fairlead
            User/Account: alice/physics
            State: COMPLETED (exit code 0)
            Nodes: 2
            Cores: 16
            CPU Utilized: 01:30:00
            CPU Efficiency: 9.38% of 16:00:00 core-walltime
            Job Wall-clock time: 01:00:00
            Memory Utilized: 4.00 GB
            Memory Efficiency: 12.50% of 32.00 GB
            GPUs: 4
            GPU 0 on n1: utilization 90.00%, memory 60.00 GB (75.00% of 80.00 GB)
            GPU 1 on n1: utilization 0.00%, memory 0.00 MB (0.00% of 80.00 GB)
            GPU 0 on n2: utilization 85.50%, memory 60.00 GB (75.00% of 80.00 GB)
            GPU 1 on n2: utilization 0.00%, memory not measured
            Suggested request: --cpus-per-task=2 --mem=3840M --gpus-per-node=1 --time=01:15:00
            """);
    }

    @ParameterizedTest(name = "job {0}: {1}")
    @CsvSource(delimiter = '|', textBlock = """
        1  | State: CANCELLED (exit code 143)                                  | Suggested
        2  | Note: It still runs                                               | Suggested
        3  | CPU Utilized: not measured                                        | 0.00
        3  | Suggested request: --time=00:20:00                                | --mem
        5  | Suggested request: --mem=2G                                       | --time
        7  | Note: Part of the run was not measured                            | Suggested
        8  | --mem=256M --gpus-per-node=1 --time=00:05:00                      | --cpus-per-task
        8  | Note: It used less than half of its card                          | may need none
        9  | Note: It did no work on its GPUs                                  | --gpus
        10 | Suggested request: cpu: 3, memory: 640Mi, time limit: 00:05:00    | --mem
        11 | Note: It has not run                                              | CPU
        """)
    void seffSaysOnlyWhatItKnows(String job, String said, String unsaid) {
        assertThat(cluster.output("seff " + job)).contains(said).doesNotContain(unsaid);
    }

    @Test
    void anOperatorThatKnowsNoStepsIsAskedAgainWithoutThem() {
        cluster.on(LiveApi.HISTORY + "$", request -> {
            JobQuery query = JobQuery.parse(request.query());
            return query.has(JobQuery.Flag.STEPS) ? Answer.refusal(400, "there is no parameter steps") : answer(query);
        });

        assertThat(cluster.output("sacct -nP -o JobID -j 3").lines()).containsExactly("3", "3.batch");
    }

    @Test
    void theJsonHasTheFiguresBesideItsReleasedKeys() throws IOException {
        JsonNode detail = cluster.json("sacct -j 1 --json").at("/jobs/0/detail");

        assertThat(detail.at("/measured/steps/2/exitCode").asInt()).isEqualTo(3);
        assertThat(detail.at("/measured/steps/2/used").toString()).isEqualTo("{}");
        assertThat(detail.at("/shares/1/node").asText()).isEqualTo("n2");
        assertThat(cluster.json("sacct -j 3 --json").at("/jobs/0/detail").has("measured"))
                .isFalse();
    }

    private Answer answer(JobQuery query) {
        return Answer.of(new JobList(
                1000, rows.stream().flatMap(new RowFilter(query)::apply).toList(), List.of()));
    }

    private static JobRow overlaid(JsonNode common, JsonNode job) {
        ObjectNode row = common.<ObjectNode>deepCopy().setAll((ObjectNode) job);
        ObjectNode detail = common.path("detail").deepCopy();
        job.path("detail").forEachEntry(detail::set);
        return Json.mapper().convertValue(row.set("detail", detail), JobRow.class);
    }
}
