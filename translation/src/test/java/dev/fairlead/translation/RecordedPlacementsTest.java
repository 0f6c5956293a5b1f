package dev.fairlead.translation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.Account;
import dev.fairlead.cluster.Node;
import dev.fairlead.policy.Admitted;
import dev.fairlead.policy.Policy;
import dev.fairlead.policy.Submission;
import dev.fairlead.request.HostList;
import dev.fairlead.request.SbatchOptions;
import dev.fairlead.schedule.Decision;
import dev.fairlead.schedule.JobId;
import dev.fairlead.schedule.Plan;
import dev.fairlead.schedule.RunningJob;
import dev.fairlead.schedule.Scheduler;
import dev.fairlead.schedule.WaitingJob;
import dev.fairlead.translation.slurm.SlurmSite;
import dev.fairlead.translation.slurm.SourceFile;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.utils.Serialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Placements of a real Slurm 24.11, recorded by topology/record.sh, against those under the same files once imported.
 * Which of two equally good domains is taken says nothing, so what is compared is how many a job spans at each level.
 */
class RecordedPlacementsTest {
    private static final Path SITES = Path.of("src/test/resources/topology");
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
    private static final int BLOCK = 6;

    private Policy policy;
    private List<Node> nodes;

    @ParameterizedTest
    @ValueSource(strings = {"tree", "block"})
    void aJobStartsWhereSlurmStartedItAndSpansAsManyDomains(String site) throws IOException {
        importSite(SITES.resolve(site));
        List<String> lines = Files.readAllLines(SITES.resolve(site).resolve("placements.txt"));
        List<String> differences = new ArrayList<>();

        for (String line : lines) {
            String[] cells = line.split(" \\| ", -1);
            List<String> busy = cells[0].equals("-") ? List.of() : HostList.expand(cells[0]);
            String options = site.equals("block") ? asStrictAsSlurm(cells[1]) : cells[1];
            List<Long> slurms = spans(cells[2].equals("none") ? List.of() : HostList.expand(cells[2]));
            List<String> ours = place(options, busy);
            if (!spans(ours).equals(slurms)) {
                differences.add(line + " | " + slurms + " | " + spans(ours));
            }
        }

        assertThat(lines).hasSizeGreaterThan(24);
        assertThat(differences)
                .containsExactlyElementsOf(
                        Files.readAllLines(SITES.resolve(site).resolve("differences.txt")).stream()
                                .filter(line -> !line.startsWith("#"))
                                .toList());
    }

    /** Slurm keeps a job without segments within the smallest block that could hold it. */
    private static String asStrictAsSlurm(String options) {
        int count = SbatchOptions.parse(options).request().nodes().min();
        String level = count <= BLOCK ? "block" : count <= 2 * BLOCK ? "block12" : "block24";
        return options.contains("--segment") ? options : options + " --topology-required=" + level;
    }

    private void importSite(Path folder) throws IOException {
        List<SourceFile> files = new ArrayList<>();
        for (String name : List.of("slurm.conf", "topology.conf")) {
            files.add(new SourceFile(name, Files.readString(folder.resolve(name))));
        }
        List<HasMetadata> objects = new ArrayList<>(SlurmSite.of(files, (_, path) -> {
                    throw new AssertionError(path);
                })
                .objects());
        objects.add(Serialization.unmarshal("metadata: {name: all}\nspec: {default: true}", Account.class));
        policy = Rulebook.of(objects).policy();
        nodes = IdleCluster.of(objects, policy);
    }

    /** The nodes that the job gets at once. */
    private List<String> place(String options, List<String> busy) {
        List<RunningJob> running = new ArrayList<>();
        for (String node : busy) {
            running.add(start("-t 600 -w " + node, running).orElseThrow());
        }
        return start("-t 10 " + options, running)
                .map(job -> job.allocation().nodeNames())
                .orElse(List.of());
    }

    private Optional<RunningJob> start(String options, List<RunningJob> running) {
        var submission = Submission.of("alice", "default", SbatchOptions.parse("--exclusive " + options));
        if (!(policy.admit(submission) instanceof Admitted admitted)) {
            return Optional.empty();
        }
        WaitingJob job = WaitingJob.of(JobId.of(running.size() + 1), admitted.payer(), admitted.routes(), NOW);
        var snapshot = Snapshots.withoutUsage(NOW, policy, nodes, running, List.of(job));
        return new Scheduler().decide(snapshot, Plan.NONE).getFirst() instanceof Decision.Start start
                ? Optional.of(job.started(start, NOW))
                : Optional.empty();
    }

    /** For each level, coarsest first. */
    private List<Long> spans(List<String> names) {
        return IntStream.rangeClosed(1, policy.topology().levels().size())
                .mapToObj(depth -> nodes.stream()
                        .filter(node -> names.contains(node.name()))
                        .map(node -> policy.topology().pathOf(node.labels()).subList(0, depth))
                        .distinct()
                        .count())
                .toList();
    }
}
