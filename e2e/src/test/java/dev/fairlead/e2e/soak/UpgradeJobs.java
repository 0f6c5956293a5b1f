package dev.fairlead.e2e.soak;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Build;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Command;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Workstation;
import dev.fairlead.e2e.harness.Yaml;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Submits the jobs of an {@link Upgrade}, and reads what they record. They run until told, so none depends on timing. */
final class UpgradeJobs {
    static final String ACCOUNT = "upgrade";
    static final String OPTIONS = "-p upgrade -A " + ACCOUNT + " -t 30 --mem=1G";

    /** Writes a {@link ContainerRecord} around the work, which may use {@code await STAGE} and {@code step NAME}. */
    private static final String RECORD = """
        read now _ </proc/uptime; record=$RECORDS/containers/$POD-$now
        note() { read now _ </proc/uptime; echo $1 $now >>$record; }
        trap 'note stopped; exit 143' TERM
        { echo "$ALLOCATION"; echo $SLURM_ARRAY_TASK_ID; echo $(ls /dev/nvidia[0-9] 2>/dev/null); } >$record; note start
        await() { until [ -e $RECORDS/$1 ]; do sleep 0.5 & wait $!; done; }
        export STEPS=$RECORDS/$SLURM_JOB_ID.steps
        step() { srun --overlap sh -c 'echo $0 $(hostname) >>$STEPS' $1; }
        %s
        note done""";

    /** What jobs can wait for. */
    enum Stage {
        UPGRADING,
        UPGRADED,
        FINISHING
    }

    private final Cluster cluster;
    private final Build released;
    private final Workstation alice;
    private final List<Work> toComplete = new ArrayList<>();

    UpgradeJobs(Cluster cluster, Build released) {
        this.cluster = cluster;
        this.released = released;
        this.alice = Workstation.of(cluster, "alice");
        // The home outlives the cluster, and an earlier run's stages would end these jobs at once.
        alice.run("rm -rf ./* && mkdir -m 777 containers");
        cluster.letJobsSubmit();
        cluster.apply("Identity", "alice", "uid: 2001, groups: [{name: users, gid: 100}]");
        cluster.apply("Partition", "upgrade", Work.partition(alice.home()));
        cluster.apply(
                "Account", ACCOUNT, "users: [{name: alice}], namespaces: [{name: %s}]".formatted(cluster.namespace()));
    }

    /** A user's line of shell, with the release's commands. */
    Command type(String line) {
        return alice.attempt(released.withItsCommands(line));
    }

    /** Likewise, with the checkout's commands. */
    Command typeAfterTheUpgrade(String line) {
        return alice.attempt(line);
    }

    /** A job from a manifest. */
    Job apply(String name, String request, int tasks, int nodes, String work) {
        ObjectNode spec =
                Yaml.mapping("partition: upgrade, account: %s, timeLimit: 30m, %s".formatted(ACCOUNT, request));
        spec.putArray("command").add("sh").add("-c").add(RECORD.formatted(work));
        Job job = cluster.submit(name, spec.toString());
        toComplete.add(new Work(name, request, tasks, nodes, ""));
        return job;
    }

    /** A script, through the release's sbatch. It records on its first node alone. */
    Job sbatch(String name, String options, String work) {
        String line = "sbatch --parsable %s -J %s -o /dev/null %s".formatted(OPTIONS, name, options);
        String id = Command.run(alice.words(released.withItsCommands(line)), "#!/bin/sh\n" + RECORD.formatted(work))
                .orFail();
        Job job = Api.list(Api.FAIRLEAD + "/namespaces/" + cluster.namespace() + "/batchjobs").stream()
                .filter(each -> each.at("/status/id").asText().equals(id))
                .map(each -> cluster.job(each.at("/metadata/name").asText()))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no job has the number " + id + ", which sbatch gave " + name));
        // By its output the checker knows a script, whose agent takes a while to start.
        toComplete.add(new Work(job.name(), "jobName: " + name + Work.SCRIPT, 1, 1, ""));
        return job;
    }

    /** With the release's scancel. */
    void cancel(Job job) {
        toComplete.removeIf(work -> work.name().equals(job.name()));
        type("scancel " + job.status("id")).orFail();
    }

    void reach(Stage stage) {
        alice.run("touch " + stage);
    }

    List<Work> toComplete() {
        return List.copyOf(toComplete);
    }

    /** What the tasks of its steps have written, sorted. */
    List<String> stepsOf(Job job) {
        return alice.read(job.status("id") + ".steps").lines().sorted().toList();
    }

    List<ContainerRecord> containers() {
        try (Stream<Path> files = Files.list(alice.home().resolve("containers"))) {
            return files.map(file -> alice.read("containers/" + file.getFileName()))
                    .flatMap(record -> ContainerRecord.parse(record.lines().toList()).stream())
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
