package dev.fairlead.translation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.Account;
import dev.fairlead.api.NodeProfile;
import dev.fairlead.api.Partition;
import dev.fairlead.api.Qos;
import dev.fairlead.api.SchedulingPolicy;
import dev.fairlead.cluster.Node;
import dev.fairlead.policy.Admitted;
import dev.fairlead.policy.Policy;
import dev.fairlead.policy.Refusal;
import dev.fairlead.policy.Submission;
import dev.fairlead.request.HostList;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.SbatchOptions;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.request.Tres;
import dev.fairlead.request.TresText;
import dev.fairlead.schedule.Decision;
import dev.fairlead.schedule.JobId;
import dev.fairlead.schedule.Plan;
import dev.fairlead.schedule.RunningJob;
import dev.fairlead.schedule.Scheduler;
import dev.fairlead.schedule.WaitingJob;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Puts the submissions that a real Slurm answered to the same site, written as manifests. */
class RecordedLimitsTest {
    private static final Path FOLDER = Path.of("src/test/resources/slurm");
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
    private static final Map<String, Class<? extends HasMetadata>> KINDS = Map.of(
            "SchedulingPolicy", SchedulingPolicy.class,
            "NodeProfile", NodeProfile.class,
            "Partition", Partition.class,
            "Qos", Qos.class,
            "Account", Account.class);

    /** Fairlead's words for what Slurm refuses in a sentence. */
    private static final Map<String, String> REFUSALS = Map.of(
            "Invalid qos specification", "InvalidQOS",
            "Invalid account or account/partition", "InvalidAccount",
            "Multiple partition job request not supported", "InvalidAccount",
            "Invalid license specification", "BadConstraints");

    private static Policy policy;
    private static List<Node> nodes;

    private final List<RunningJob> running = new ArrayList<>();
    private final Map<JobId, WaitingJob> waiting = new TreeMap<>();
    private final Map<JobId, String> outcomes = new TreeMap<>();

    @BeforeAll
    static void readTheSite() throws IOException {
        List<HasMetadata> site = new ArrayList<>();
        for (String text : Files.readString(FOLDER.resolve("limits-site.yaml")).split("\n---\n", -1)) {
            site.add(Yaml.read(KINDS.get(text.replaceFirst("(?s).*?kind: (\\w+).*", "$1")), text));
        }
        Rulebook rules = Rulebook.of(site);
        assertThat(site).allSatisfy(each -> assertThat(rules.problem(each)).isEmpty());
        policy = rules.policy();
        nodes = IdleCluster.of(site, policy);
    }

    static Stream<Named<List<String>>> parts() throws IOException {
        return Stream.of(Files.readString(FOLDER.resolve("limits.txt")).split("\n# ", -1))
                .skip(1)
                .map(part -> part.lines().toList())
                .map(lines -> Named.of(lines.getFirst(), lines.subList(1, lines.size())));
    }

    @ParameterizedTest
    @MethodSource("parts")
    void eachJobFaresAsItDidOnSlurm(List<String> lines) {
        List<String> expected = new ArrayList<>();
        for (String line : lines) {
            String[] sides = line.strip().split(" => ", 2);
            if (sides[0].equals("differs")) {
                expected.set(expected.size() - 1, sides[1].substring(0, sides[1].indexOf('|')) + "|");
            } else {
                expected.add(slurms(sides[1]));
                submit(JobId.of(expected.size()), sides[0]);
            }
        }

        assertThat(outcomes.values())
                .zipSatisfy(expected, (ours, theirs) -> assertThat(ours).startsWith(theirs));
    }

    /** Whether a job is refused or waits is up to the command that submits it, so only the reason is compared. */
    private static String slurms(String answer) {
        String[] fields = answer.split("\\|", -1);
        if (fields[0].equals("RUNNING")) {
            return started(fields[2], TimeLimit.parse(fields[3]), TresText.amounts(fields[4]));
        } else if (fields[0].equals("PENDING")) {
            return fields[1] + "|";
        }
        String word = REFUSALS.keySet().stream()
                .filter(answer::contains)
                .map(REFUSALS::get)
                .findFirst()
                .orElse(answer.split(" ", -1)[2]);
        return word + "|";
    }

    private static String started(String nodeList, TimeLimit time, Tres held) {
        return "RUNNING|" + nodeList + "|" + time + "|"
                + Stream.of("cpu", "mem", "billing", "gres/gpu", "license/matlab")
                        .map(held::get)
                        .toList();
    }

    private void submit(JobId id, String line) {
        String[] words = line.split(" ", 2);
        try {
            switch (policy.admit(Submission.of(words[0], "default", SbatchOptions.parse(words[1])))) {
                case Refusal refusal -> outcomes.put(id, refusal.reason() + "|");
                case Admitted job -> waiting.put(id, WaitingJob.of(id, job.payer(), job.routes(), NOW));
            }
        } catch (InvalidRequestException _) {
            outcomes.put(id, "BadConstraints|");
        }
        var snapshot = Snapshots.withoutUsage(NOW, policy, nodes, running, List.copyOf(waiting.values()));
        new Scheduler().decide(snapshot, Plan.NONE).forEach(this::carryOut);
    }

    private void carryOut(Decision decision) {
        if (decision instanceof Decision.Wait wait) {
            outcomes.put(wait.job(), wait.reason().word() + "|");
        } else if (decision instanceof Decision.Start start) {
            running.add(Objects.requireNonNull(waiting.remove(start.job())).started(start, NOW));
            Tres held = policy.billingOf(start.partition())
                    .addedTo(start.allocation().footprint().total());
            outcomes.put(
                    start.job(), started(HostList.compress(start.allocation().nodeNames()), start.timeLimit(), held));
        }
    }
}
