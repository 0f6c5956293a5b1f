package dev.fairlead.cli;

import static dev.fairlead.cli.LoopbackCluster.tree;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.cli.LoopbackCluster.Answer;
import dev.fairlead.translation.live.LiveView;
import java.io.IOException;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** squeue, sacct, sprio, scontrol and why on the jobs of the scene, in the forms that were not recorded from Slurm. */
class JobCommandsTest {
    @RegisterExtension
    final LoopbackCluster cluster = new LoopbackCluster();

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        squeue -h -o %i --me                   | 18 19 4
        squeue -h -o %i -t R -u alice,bob      | 5 4
        squeue -h -o %i -t all -u bob          | 2 6 5
        squeue -h -o %i -t suspended           | ''
        squeue -h -o %i -u dave --states=PD,CF,RF,RH,RQ,SE | 17 20
        squeue -h -o %i -u bob --states=R,S,CG,RS,SI,SO,ST | 5
        squeue -h -o %i -w gpu0[2-3]           | 7_0 7_1 4
        squeue -h -o %i -p cpu                 | 6
        squeue -h -o %i -n held,notebook       | 20 5
        squeue -h -o %i -A biology -t PD -S -i | 20 17 7_[2-9%2]
        squeue -h -o %i -j 8,7_[3-4] -r        | 7_3 7_4 7_1
        squeue -h -o %i -j 1                   | ''
        sacct -nXo JobID -j 19,20              | 19 20
        sacct -nXo JobID -u dave               | 17
        sacct -nXo JobID -u dave -s PD         | 17
        sacct -naXo JobID -s F,CA              | 2 3
        sacct -nXo JobID -u bob -s F,R         | 2 5
        sacct -naXo JobID -s F,CA -S 0:00 -E now | 2 3
        sacct -naXo JobID -r cpu -A physics    | 2 6
        sacct -naXo JobID -N gpu03             | 1 7_0 7_1
        sacct -naXo JobID -S 09:30 -E 11:52    | 3 4
        sacct -naXo JobID -S now-3hours -E now -s CD,F | 2
        sacct -nXo JobID -j 7_[1-3] --array    | 7_1 7_2 7_3
        sprio -h -o %i -S -y                   | 17 6 18
        sprio -h -o %i -p gpu -u alice,bob     | 18
        """)
    void optionsChooseAndOrderTheJobs(String command, String ids) {
        assertThat(cluster.output(command)).isEqualToNormalizingWhitespace(ids);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        squeue -t asleep | squeue: error: Invalid job state specified: asleep
        squeue -j x      | squeue: error: "x" is not a job id
        sacct -o Colour  | sacct: error: Invalid field requested: "Colour"
        why 999          | fairlead: the cluster holds no job 999
        """)
    void aMistakeIsNamed(String command, String message) {
        Run run = cluster.run(command);

        assertThat(run.err()).startsWith(message);
        assertThat(run.code()).isEqualTo(1);
        assertThat(run.out()).isEmpty();
    }

    @Test
    void squeueCountsTimeFromTheStartAndNotFromTheSubmission() {
        assertThat(cluster.output("squeue -j 4,18 -o %i|%V|%S|%e|%M|%L|%b|%m|%Q"))
                .isEqualTo("""
            JOBID|SUBMIT_TIME|START_TIME|END_TIME|TIME|TIME_LEFT|TRES_PER_NODE|MIN_MEMORY|PRIORITY
            18|2030-01-02T11:59:00|2030-01-03T23:55:00|2030-01-04T00:55:00|0:00|1:00:00|gres/gpu:a100:1|1G|3532
            4|2030-01-02T11:50:00|2030-01-02T11:55:00|2030-01-03T23:55:00|5:00|1-11:55:00|gres/gpu:a100:4|100G|3623
            """);
    }

    @Test
    void sacctShowsTheTimesOfJobsThatEndedRunAndWait() {
        assertThat(cluster.output("sacct -XP -j 2,4,18 -o JobID,Start,End,Elapsed,CPUTime,Reason"))
                .isEqualTo("""
            JobID|Start|End|Elapsed|CPUTime|Reason
            2|2030-01-02T09:00:00|2030-01-02T09:01:00|00:01:00|00:01:00|NonZeroExitCode
            4|2030-01-02T11:55:00|Unknown|00:05:00|05:20:00|None
            18|Unknown|Unknown|00:00:00|00:00:00|Priority
            """);
    }

    @Test
    void theOperatorPicksJobsByNameAndAnOlderOneByTheExactName() {
        assertThat(cluster.output("squeue -h -o %i -n HELD")).isEqualTo("20\n");

        cluster.on(
                LiveApi.JOBS + "$",
                request -> request.query().contains("any_case")
                        ? Answer.refusal(400, "there is no parameter any_case")
                        : Answer.of(
                                new LiveView().answer(LiveApi.JOBS, request.query(), Scene.moment(Scene.objects()))));
        assertThat(cluster.output("squeue -h -o %i -n held")).isEqualTo("20\n");
        assertThat(cluster.requests("GET"))
                .filteredOn(request -> request.path().endsWith(LiveApi.JOBS))
                .extracting(request -> request.query())
                .containsExactly("name=HELD&any_case=true", "name=held&any_case=true", "name=held");
    }

    @Test
    void sacctAsksForYourJobsSinceMidnight() {
        cluster.output("sacct -D");

        assertThat(cluster.requests("GET"))
                .filteredOn(request -> request.path().endsWith(LiveApi.HISTORY))
                .extracting(request -> JobQuery.parse(request.query()))
                .containsExactly(JobQuery.ALL
                        .with(JobQuery.Filter.USER, "alice")
                        .with(JobQuery.Flag.DUPLICATES)
                        .with(JobQuery.Flag.STEPS)
                        .between(Instant.parse("2030-01-02T00:00:00Z").getEpochSecond(), null));
    }

    @Test
    void scontrolShowsWhereAndWhenAWaitingJobIsPlanned() {
        assertThat(cluster.output("scontrol show job 18").lines().map(String::strip))
                .containsSubsequence(
                        "JobId=18 JobName=behind",
                        "Priority=3532 Nice=0 Account=physics QOS=normal",
                        "JobState=PENDING Reason=Priority Dependency=(null)",
                        "SubmitTime=2030-01-02T11:59:00 EligibleTime=2030-01-02T11:59:00",
                        "StartTime=2030-01-03T23:55:00 EndTime=2030-01-04T00:55:00 Deadline=N/A",
                        "NodeList= SchedNodeList=gpu01",
                        "TresPerNode=gres/gpu:a100:1",
                        "TRES=cpu=1,mem=1G,node=1,billing=1,gres/gpu=1,gres/gpu:a100=1",
                        "Namespace=lab BatchJob=behind",
                        "Message=Jobs of higher priority come first.");
    }

    @Test
    void aTaskOfAnArrayHasANumberOfItsOwn() {
        assertThat(cluster.output("scontrol -o show job 7_1"))
                .startsWith("JobId=8 ArrayJobId=7 ArrayTaskId=1 ArrayTaskThrottle=2 JobName=sweep UserId=carol")
                .hasLineCount(1);
    }

    @Test
    void whyNamesWhatIsInTheWayWhoIsAheadAndHowFairShareComesAbout() {
        assertThat(cluster.output("why 18")).isEqualTo("""
            Job 18 (behind) is PENDING, for the reason Priority. Jobs of higher priority come first.
            It should start by 2030-01-03T23:55:00, in 1-11:55:00, on gpu01, unless a job of higher priority comes.

            Running where it is planned:
              4 (train-large-model, of alice in physics) on gpu[01-02], until 2030-01-03T23:55:00

            1 job is ahead of it:
              17 (waiting, of dave in biology): It has 7500 more points for fair share: within root, \
            account biology has Level FS 4.400 and account physics has Level FS 0.660.

            Its priority is 3532: fair share 2500, age 0, QOS 0, partition 1000, size 32. Its fair share comes about so:
              Within root, account physics has 60 of 100 shares (0.600000) and 900000 of 990000 usage (0.909091): \
            Level FS 0.660000, so it has used more than its share.
              Within physics, user alice has 1 of 2 shares (0.500000) and 700000 of 900000 usage (0.777778): \
            Level FS 0.642857, so it has used more than its share.
              So user alice is in place 4 of 4, which gives a fair-share factor of 0.250000.
            """);
    }

    @Test
    void whyIsBriefAboutAJobThatDoesNotCompete() {
        assertThat(cluster.output("why evaluate"))
                .isEqualTo("Job 19 (evaluate) is PENDING, for the reason Dependency. It waits for job 4.\n");
        assertThat(cluster.output("why 4")).isEqualTo("Job 4 (train-large-model) is RUNNING.\n");
        assertThat(cluster.output("why 6")).contains("No start can be foreseen: a limit holds it");
    }

    @Test
    void aJobIsTheSameJsonInSqueueSacctAndScontrol() throws IOException {
        JsonNode jobs = tree("""
            - {id: 5, rawId: 5, name: notebook, namespace: lab, object: notebook, user: bob, account: physics,
               partition: gpu, qos: normal, state: RUNNING, reason: None, priority: 6032, nodes: 1, cpus: 1,
               memoryMiB: 1024, gpus: 0.5, nodeList: gpu04, timeLimit: 28800, submit: 1893585300, start: 1893585300,
               detail: {uid: '5', attempt: 1, restarts: 0, message: '', taskCount: 1, backfilled: false,
                 requested: {billing: 1.0, cpu: 1.0, gres/shard: 2.0, mem: 1024.0, node: 1.0},
                 allocated: {billing: 1.0, cpu: 1.0, gres/gpu: 0.5, 'gres/gpu:l4': 0.5, gres/shard: 2.0,
                             'gres/shard:l4': 2.0, mem: 1024.0, node: 1.0},
                 shares: [{node: gpu04, tasks: 1, cpus: 1, memoryMiB: 1024, cards: 'shard:l4:2(IDX:0)'}],
                 options: {batch: '', gres: 'shard:2', time: 8h}}}
            """);
        JsonNode list = tree("{now: 1893585600, warnings: [], jobs: " + jobs + "}");

        cluster.assertJsonHas("squeue -j 5 --json", list);
        cluster.assertJsonHas("sacct -j 5 --json", list);
        cluster.assertJsonHas("scontrol show job 5 --json", jobs);
    }

    @Test
    void sprioAndWhyGiveTheSamePointsInJson() throws IOException {
        JsonNode sprio = cluster.json("sprio -j 18 --json");
        JsonNode why = cluster.json("why 18 --json");

        assertThat(sprio.path("weights"))
                .isEqualTo(
                        tree(
                                "{age: 1000.0, association: 0.0, fairShare: 10000.0, jobSize: 500.0, partition: 1000.0, qos: 0.0, tres: {}}"));
        assertThat(sprio.at("/jobs/0/priority").asInt()).isEqualTo(3532);
        assertThat(sprio.at("/jobs/0/points/fairShare").asInt()).isEqualTo(2500);
        assertThat(why.path("points")).isEqualTo(sprio.at("/jobs/0/points"));
        assertThat(why.at("/ahead/0/job/id").asInt()).isEqualTo(17);
        assertThat(why.at("/inTheWay/0/id").asInt()).isEqualTo(4);
    }

    @Test
    void withoutTheOperatorTheQueueComesFromTheJobsStatuses() {
        String live = cluster.output("squeue -S i");
        cluster.stopOperator();

        Run run = cluster.run("squeue -S i");

        assertThat(run.out()).isEqualTo(live);
        assertThat(run.err()).contains("operator does not answer", "this is from the statuses of the jobs");
        assertThat(cluster.run("why 18").out()).startsWith("Job 18 (behind) is PENDING, for the reason Priority.");
        assertThat(cluster.run("sprio").err()).startsWith("sprio: error: Fairlead's operator does not answer");
    }
}
