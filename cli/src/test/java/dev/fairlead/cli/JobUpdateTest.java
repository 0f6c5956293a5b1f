package dev.fairlead.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.cli.LoopbackCluster.Answer;
import dev.fairlead.cli.LoopbackCluster.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** scontrol update of jobs, and the limit on submissions, against what Slurm 24.11 answers. */
class JobUpdateTest {
    private static final String WAITING =
            "timeLimit: 20, dependency: 'afterok:1', nice: 10, comment: old, jobName: old";

    @RegisterExtension
    final LoopbackCluster cluster = new LoopbackCluster();

    private final UpdatableJobs jobs = new UpdatableJobs(cluster);

    @Test
    void eachUpdateDoesWhatSlurmsDidOrIsListedAsDifferent() throws IOException {
        jobs.running(1, "jobName: wrap");
        List<String> surprises = new ArrayList<>();
        List<String> recorded = linesOf("recorded.txt");
        for (String line : recorded) {
            List<String> cells =
                    Stream.of(line.split("\\|", -1)).map(String::strip).toList();
            int id = cells.getFirst().equals("running") ? 1 : 99;
            jobs.waiting(99, WAITING);

            Run run = cluster.run("scontrol update JobId=" + id + " " + cells.get(1));

            List<String> shown = run.code() == 0 && !cells.get(3).isEmpty()
                    ? List.of(cluster.output("scontrol -o show job " + id).split("\\s+", -1))
                    : List.of();
            List<String> missing = Stream.of(cells.get(3).split(" ", -1))
                    .filter(pair -> !shown.isEmpty() && !shows(shown, pair))
                    .toList();
            boolean agrees = run.code() == Integer.parseInt(cells.get(2)) && missing.isEmpty();
            if (agrees != cells.get(4).isEmpty()
                    || (run.code() != 0 && !run.err().matches("scontrol: error: .*\n"))) {
                surprises.add(line + " gave " + run.code() + " " + run.err() + " without " + missing);
            }
        }
        assertThat(recorded).hasSizeGreaterThan(100);
        assertThat(surprises).isEmpty();
    }

    /** Either notation will do for a range with equal ends, for a dependency's state and for a GRES. */
    private static boolean shows(List<String> shown, String pair) {
        String plain = pair.replaceFirst("=(\\d+)-\\1$", "=$1")
                .replace("(unfulfilled)", "")
                .replace("gres/", "gres:");
        return shown.contains(pair)
                || shown.contains(plain)
                || (pair.endsWith("=") && shown.stream().noneMatch(other -> other.startsWith(pair)));
    }

    @Test
    void eachKeyOfTheManualIsTakenOrRefusedByName() throws IOException {
        for (String key : linesOf("manual-keys.txt")) {
            assertThat(cluster.run("scontrol update JobId=5 Comment=c " + key + "=1")
                            .err())
                    .as(key)
                    .matches("scontrol: error: (Invalid job id .*|" + key + "( cannot be changed)?: .*)\n");
        }
        assertThat(cluster.run("scontrol update JobId=5 Time=1").err())
                .contains("not supported: Time; it may be TimeLimit or TimeMin");
    }

    @Test
    void theTasksOfAnArrayChangeOneByOneOrTogether() {
        jobs.running(10, "array: 1-6%1, jobName: wrap");

        cluster.output("scontrol update JobId=10 ArrayTaskThrottle=2");
        cluster.output("scontrol update JobId=10_5 TimeLimit=10");
        cluster.output("scontrol update JobId=10_[3-4] Name=some");
        cluster.output("scontrol update job 10_1 TimeLimit=5");
        cluster.output("scontrol update JobName=some Nice");

        assertThat(cluster.run("scontrol update JobId=10 MinMemoryNode=100").code())
                .isEqualTo(1);
        assertThat(cluster.output("squeue -h -o %i|%l|%j|%y|%m").lines())
                .containsExactlyInAnyOrder(
                        "10_1|5:00|wrap|0|1G",
                        "10_[2,6%2]|2:00:00|wrap|0|100M",
                        "10_[3-4%2]|2:00:00|some|100|100M",
                        "10_5|10:00|wrap|0|100M");
    }

    @ParameterizedTest
    @CsvSource({
        "Gres=gpu:0, gres= gpusPerNode=",
        "MinMemoryNode=0, memory=all",
        "NumNodes=1-2, nodes=1-2",
        "TresPerJob=gres/gpu:h100:2, gpus=h100%3A2",
        "MinTmpDiskNode=2048, tmp=2Gi",
        "StartTime=now+90minutes, begin=now%2B1h30m",
        "Licenses=matlab, licenses=matlab",
        "Prefer=fast, prefer=fast"
    })
    void aKeyBecomesAField(String word, String fields) {
        jobs.waiting(2, WAITING);

        cluster.run("scontrol update JobId=2 " + word);

        assertThat(LoopbackCluster.requestIn(cluster.requests("PATCH").getLast()))
                .startsWith("update " + fields + " #");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        nodes: 2                   | NumCPUs=4            | 4
        minCpus: 4                 | NumCPUs=2            | 2
        tasks: 2                   | NumCPUs=4 NumTasks=4 | 4
        nodes: 2                   | NumCPUs=3            | would take 4 CPUs, and not 3
        tasks: 2, cpusPerTask: 2   | NumCPUs=2            | would take 4 CPUs, and not 2
        """)
    void aNumberOfCpusIsSpreadOverTheNodesOrRefused(String spec, String words, String expected) {
        jobs.waiting(2, spec);

        Run run = cluster.run("scontrol update JobId=2 " + words);

        if (expected.length() == 1) {
            assertThat(cluster.output("squeue -h -o %C")).as(run.err()).isEqualTo(expected + "\n");
        } else {
            assertThat(run.err()).contains(expected);
        }
    }

    @Test
    void anEndTimeShortensTheTasksThatRunAndNoOthers() {
        jobs.running(10, "array: 1-2");

        assertThat(cluster.run("scontrol update JobId=10 EndTime=now+9minutes").err())
                .contains("job 10_2: it is not running");
        assertThat(cluster.output("squeue -h -o %i|%l").lines())
                .containsExactlyInAnyOrder("10_1|10:00", "10_2|2:00:00");
        assertThat(cluster.run("scontrol update JobId=10_1 EndTime=now+1hour").err())
                .contains("only an administrator may raise");
        assertThat(cluster.run("scontrol update JobId=10_1 EndTime=2020-01-01").err())
                .contains("EndTime: 2020-01-01 has passed");
    }

    @Test
    void textStaysText() {
        jobs.waiting(2, WAITING);

        cluster.output("scontrol update JobId=2 Comment=#pod=x+50%=é");

        assertThat(cluster.output("squeue -h -o %k")).isEqualTo("#pod=x+50%=é\n");
    }

    @Test
    void anAdmissionPolicysRefusalIsItsSentence() {
        jobs.waiting(2, WAITING);
        String refusal = "batchjobs.fairlead.dev \"j2\" is forbidden: ValidatingAdmissionPolicy 'fairlead-owners' with"
                + " binding 'fairlead-owners' denied request: this job belongs to bob";
        cluster.on("PATCH .*/batchjobs/", _ -> Answer.refusal(403, refusal));
        cluster.on("POST .*/batchjobs", _ -> Answer.refusal(403, refusal));

        assertThat(cluster.run("scontrol update JobId=2 TimeLimit=5").err())
                .isEqualTo("scontrol: error: job 2: this job belongs to bob\n");
        assertThat(cluster.run("sbatch -A physics --wrap=true").err())
                .isEqualTo("sbatch: error: this job belongs to bob\n");
    }

    @ParameterizedTest
    @CsvSource({"0, -a1-5, 1", "0, -a1-5%1, 1", "0, -a7-9, 0", "2, -H, 0", "2, -a1-2, 1", "3, -H, 1"})
    void sbatchRefusesPastMaxSubmitJobs(int held, String option, int code) {
        if (held > 0) {
            jobs.waiting(2, "qos: capped, hold: true, array: 1-" + held);
        }
        jobs.waiting(20, "array: 1-9");
        String options = "-A physics -q capped -t2 " + option + " --wrap=true";

        assertThat(cluster.run("sbatch --test-only " + options).code()).isEqualTo(code);
        if (code == 1) {
            Run run = cluster.run("sbatch " + options);
            assertThat(run.code()).isEqualTo(1);
            assertThat(run.err()).isEqualTo("""
                    sbatch: error: QOSMaxSubmitJobPerUserLimit
                    sbatch: error: Batch job submission failed: Job violates accounting/QOS policy (job submit limit, \
                    user's size and/or time limits)
                    sbatch: error: QOS capped allows one user 3 jobs, running or waiting (MaxSubmitJobs).
                    """);
            assertThat(cluster.requests("POST")).extracting(Request::name).doesNotContain("batchjobs");
        }
    }

    private static List<String> linesOf(String file) throws IOException {
        return Files.readAllLines(Path.of("src/test/resources/update", file)).stream()
                .filter(line -> !line.startsWith("#"))
                .toList();
    }
}
