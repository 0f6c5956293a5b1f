package dev.fairlead.e2e.soak;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Build;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Command;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Metrics;
import dev.fairlead.e2e.harness.Pod;
import dev.fairlead.e2e.harness.Release;
import dev.fairlead.e2e.soak.UpgradeFindings.Kind;
import dev.fairlead.e2e.soak.UpgradeJobs.Stage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Installs the release on an empty cluster, and upgrades it to the checkout while jobs of each kind run and wait. */
public final class Upgrade {
    private static final String UNTIL_THE_END = "await FINISHING";

    /** One step runs before the upgrade, one through it and one after it. */
    private static final String STEPS = """
        trap 'echo signal >>$STEPS' USR1
        step before
        srun --overlap sh -c 'echo began $(hostname) >>$STEPS
          until [ -e $RECORDS/FINISHING ]; do sleep 0.5; done; echo ended $(hostname) >>$STEPS' &
        await UPGRADED
        step after
        echo squeue $(squeue -h -j $SLURM_JOB_ID -o %T) >>$STEPS
        await FINISHING; wait""";

    /** The release's commands must answer these alike before and after. Each leaves out what changes with time. */
    private static final String QUESTIONS = """
        squeue -h -j $JOBS -o '%i %j %u %a %T %r %N' | sort
        sacct -nP -j $JOBS -o JobID,JobName,User,Account,State,ExitCode,Submit,Start,End,NodeList,AllocTRES | sort
        sshare -anP -A upgrade -o Account,User,RawShares,NormShares
        sreport -nP cluster AccountUtilizationByUser start=2020-01-01 end=now format=Account,Login
        sprio -h -j $WAITING -o %i
        sinfo -hN -p upgrade -o '%N %G %T'
        scontrol show job $WAITING | grep -oE '(JobState|Reason|TimeLimit|SubmitTime)=[^ ]+'
        sacctmgr -nP show assoc account=upgrade format=Account,User,Share
        fairlead why $WAITING | grep -oE 'for the reason [A-Za-z]+|Its priority is'
        sbatch --test-only -p upgrade -A upgrade -w node1 --wrap=true 2>&1 | grep -o 'using .*'""";

    private final Cluster cluster = new Cluster();
    private final Build released;
    private final UpgradeJobs jobs;
    private final UpgradeObserver observer = new UpgradeObserver();
    private final Map<String, Job> named = new LinkedHashMap<>();
    private final Map<String, JsonNode> statusesOfRemoved = new HashMap<>();
    private final Map<String, List<String>> answersBefore = new LinkedHashMap<>();
    private List<String> metricsBefore = List.of();
    private double began;
    private double ended;

    private Upgrade(Build released, String tag, String database) {
        this.released = released;
        UpgradeChart.install(cluster, released, tag, database);
        this.jobs = new UpgradeJobs(cluster, released);
    }

    /** Takes the database, the folder of the release's build, and its images' tag. Prints one line of JSON. */
    public static void main(String[] arguments) {
        Upgrade upgrade = new Upgrade(new Build(Path.of(arguments[1])), arguments[2], arguments[0]);
        stage("Running jobs on the release", upgrade::fillTheRelease);
        stage("Asking the release", upgrade::askTheRelease);
        List<String> violations = new ArrayList<>();
        try {
            stage("Upgrading", upgrade::upgrade);
            stage("Asking again", upgrade::askAgain);
            stage("Using the release's commands and agents", upgrade::useTheReleasesCommandsAndAgents);
            stage("Letting the jobs end", upgrade::finish);
            violations.addAll(
                    UpgradeObserver.settled(() -> new UpgradeChecker(upgrade.findings()).violations(), List::isEmpty));
        } catch (AssertionError | RuntimeException failure) {
            violations.add("broke off: " + failure);
            upgrade.observer.observations().stream()
                    .filter(observation -> !observation.holds())
                    .forEach(observation -> violations.add(UpgradeChecker.describe(observation)));
        }
        violations.forEach(System.err::println);
        System.out.printf(
                "{\"jobs\": %d, \"containers\": %d, \"observations\": %d, \"upgrade_s\": %d, \"violations\": %d}%n",
                upgrade.jobs.toComplete().size(),
                upgrade.jobs.containers().size(),
                upgrade.observer.observations().size(),
                Math.round(Math.max(0, upgrade.ended - upgrade.began)),
                violations.size());
        System.exit(0);
    }

    private static void stage(String what, Runnable steps) {
        System.err.printf("%tT %s%n", LocalTime.now(ZoneOffset.UTC), what);
        steps.run();
    }

    /** The jobs that run take all of node2's four cards. */
    private void fillTheRelease() {
        apply("finished", "gres: [gpu:h100:1]", "sleep 3");
        apply("removed", "gres: [gpu:h100:1]", "sleep 3");
        apply("whole", "gres: [gpu:a100:2]", UNTIL_THE_END);
        apply("shard", "gres: [shard:h100:2]", UNTIL_THE_END);
        apply("mps", "gres: [mps:h100:30]", UNTIL_THE_END);
        apply("ends-midway", "tasks: 1", "await UPGRADING");
        named.put("gang", jobs.apply("gang", "nodes: 2, gres: [gpu:1]", 1, 2, UNTIL_THE_END));
        String butTheFirst = "[ $SLURM_ARRAY_TASK_ID = 0 ] || " + UNTIL_THE_END;
        named.put("array", jobs.apply("array", "gres: [shard:h100:1], array: 0-4%2", 5, 1, butTheFirst));
        Stream.of("finished", "removed").forEach(name -> job(name).awaitState("Completed"));
        sbatch("steps", "-N 2 --gres=gpu:1", STEPS);
        sbatch("cancelled", "", UNTIL_THE_END);
        sbatch("held", "--hold -w node1", "step only; " + UNTIL_THE_END);
        Stream.of("whole", "shard", "mps", "ends-midway", "gang", "steps", "cancelled")
                .forEach(name -> job(name).awaitState("Running"));
        apply("waiting", "gres: [gpu:a100:3]", "sleep 1").awaitReason("Resources");
        apply("dependent", "dependency: 'afterok:%s:%s'".formatted(id("removed"), id("whole")), "sleep 1")
                .awaitReason("Dependency");
        eventually(() -> {
            assertThat(jobs.containers()).map(ContainerRecord::task).contains("1", "2");
            assertThat(jobs.containers())
                    .map(ContainerRecord::job)
                    .contains(job("cancelled").name());
            assertThat(jobs.stepsOf(job("steps"))).contains("began node1", "began node2");
            assertThat(jobs.type("squeue -h -o '%T %r'").orFail()).doesNotContain("Starting", "COMPLETING");
        });
    }

    private void askTheRelease() {
        String numbers = named.keySet().stream()
                .filter(name -> !name.equals("ends-midway"))
                .map(this::id)
                .collect(joining(","));
        // From here on, only history and the stored usage know of it.
        statusesOfRemoved.put("removed", job("removed").status());
        job("removed").delete();
        job("removed").awaitGone();

        for (String question : QUESTIONS.lines().toList()) {
            String line = question.replace("$JOBS", numbers).replace("$WAITING", id("waiting"));
            Command answer = jobs.type(line);
            assertThat(answer.errors()).as(line).isEmpty();
            answersBefore.put(line, answer.orFail().lines().toList());
        }
        expectServers(released, "before the upgrade");
        metricsBefore = List.copyOf(Metrics.exposed());
        try {
            Files.write(released.root().resolve("metrics.txt"), metricsBefore);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void upgrade() {
        began = Uptime.now();
        UpgradeChart.upgrade();
        jobs.reach(Stage.UPGRADING);
        apply("comes-midway", "gres: [gpu:h100:1]", "sleep 1");
        UpgradeChart.awaitReady();
        expectServers(Build.CHECKED_OUT, "after the upgrade");
        ended = Uptime.now();
        Stream.of("ends-midway", "comes-midway").forEach(name -> job(name).awaitState("Completed"));
    }

    /** Some commands do without the live API when it fails them, and say so on standard error. */
    private void askAgain() {
        answersBefore.forEach((line, before) -> observer.expect(Kind.ANSWER, line, before, () -> {
            Command answer = jobs.type(line);
            String failure = answer.exitCode() == 0 ? "" : "exit code " + answer.exitCode();
            return Stream.of(answer.output().strip(), answer.errors(), failure)
                    .flatMap(String::lines)
                    .toList();
        }));
    }

    private void useTheReleasesCommandsAndAgents() {
        jobs.reach(Stage.UPGRADED);
        jobs.type("scontrol release " + id("held")).orFail();
        sbatch("later", "-N 2", "step only; " + UNTIL_THE_END);
        jobs.cancel(job("cancelled"));
        observer.expect(
                Kind.ANSWER,
                "srun",
                List.of("node2"),
                () -> jobs.type("srun -Q " + UpgradeJobs.OPTIONS + " -w node2 hostname")
                        .orFail()
                        .lines()
                        .toList());
        job("cancelled").awaitState("Cancelled");
        eventually(() -> assertThat(jobs.stepsOf(job("steps"))).contains("squeue RUNNING"));
        jobs.type("scancel --batch --signal=USR1 " + id("steps")).orFail();
        eventually(() -> assertThat(jobs.stepsOf(job("steps"))).contains("signal"));

        observer.expectImage("job-agent", released, "of steps", job("steps")::startedPods);
        for (String name : List.of("held", "later")) {
            observer.expectImage("job-agent", Build.CHECKED_OUT, "of " + name, job(name)::startedPods);
        }
        observer.expect(
                Kind.METRICS,
                "the checkout",
                metricsBefore,
                () -> Metrics.exposed().stream().filter(metricsBefore::contains).toList());
    }

    private void finish() {
        jobs.reach(Stage.FINISHING);
        eventually(() -> assertThat(statuses().values()).allMatch(status -> status.has("endTime"), "have ended"));
        expectSteps("held", "only node1");
        expectSteps("later", "only node1, only node2");
        expectSteps(
                "steps",
                "after node1, after node2, before node1, before node2, began node1, began node2, ended node1, ended node2, "
                        + "signal, squeue RUNNING");
        // The release measured nothing and its agents keep no step log, but what starts afterwards has both.
        expectUsage("removed", "-X", "COMPLETED|");
        expectUsage("later", "", "COMPLETED|measured", "COMPLETED|measured", "COMPLETED|measured");
    }

    private void expectUsage(String job, String options, String... lines) {
        String line = "sacct -nP -o State,TotalCPU %s --name=%s".formatted(options, job);
        observer.expect(
                Kind.ANSWER,
                line,
                List.of(lines),
                () -> jobs.typeAfterTheUpgrade(line + " -a -S 2020-01-01")
                        .orFail()
                        .replaceAll("(?m)\\|[\\d:.]+$", "|measured")
                        .lines()
                        .toList());
    }

    private UpgradeFindings findings() {
        List<JsonNode> history = Api.parse(
                        jobs.type("sacct -aXD --json -S 2020-01-01").orFail())
                .path("jobs")
                .valueStream()
                .toList();
        double charged = Api.parse(jobs.type("sshare -a --json").orFail())
                .path("rows")
                .valueStream()
                .filter(row -> row.path("depth").asInt() == 1)
                .mapToDouble(row -> row.path("rawUsage").asDouble())
                .sum();
        return new UpgradeFindings(
                Findings.undisturbed(jobs.toComplete(), jobs.containers(), statuses(), history, charged),
                began,
                ended,
                Map.of(
                        "whole",
                        1,
                        "shard",
                        1,
                        "mps",
                        1,
                        "gang",
                        2,
                        "array",
                        2,
                        job("steps").name(),
                        1,
                        job("cancelled").name(),
                        1),
                Set.of("waiting", "dependent", job("held").name()),
                observer.observations());
    }

    private Map<String, JsonNode> statuses() {
        Map<String, JsonNode> statuses = new HashMap<>(statusesOfRemoved);
        Api.list(Api.FAIRLEAD + "/batchjobs")
                .forEach(job -> statuses.put(job.at("/metadata/name").asText(), job.path("status")));
        return statuses;
    }

    private void expectServers(Build build, String when) {
        for (String component : List.of("operator", "scheduler-extender", "device-plugin")) {
            observer.expectImage(component, build, when, () -> Pod.list(Release.NAMESPACE, ""));
        }
    }

    private void expectSteps(String name, String lines) {
        observer.expect(Kind.STEPS, name, List.of(lines.split(", ", -1)), () -> jobs.stepsOf(job(name)));
    }

    private Job apply(String name, String request, String work) {
        named.put(name, jobs.apply(name, request, 1, 1, work));
        return job(name);
    }

    private void sbatch(String name, String options, String work) {
        named.put(name, jobs.sbatch(name, options, work));
    }

    private Job job(String name) {
        return named.get(name);
    }

    private String id(String name) {
        return job(name).status("id");
    }
}
