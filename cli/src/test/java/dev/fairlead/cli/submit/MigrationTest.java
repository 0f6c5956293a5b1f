package dev.fairlead.cli.submit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.ShareRow;
import dev.fairlead.api.live.ShareTree;
import dev.fairlead.api.live.Trial;
import dev.fairlead.cli.Run;
import dev.fairlead.cli.input.Manifests;
import dev.fairlead.request.Tres;
import dev.fairlead.schedule.Sizes;
import dev.fairlead.schedule.Snapshot;
import dev.fairlead.translation.JobReading;
import dev.fairlead.translation.Rulebook;
import dev.fairlead.translation.StrictJson;
import dev.fairlead.translation.live.LiveView;
import dev.fairlead.translation.live.Moment;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Sites that were set up on a real Slurm 24.11 and collected as docs/slurm-sites/migrating.md says, by sites/record.sh. What Slurm
 * answered to each submission, the imported manifests answer too, or the import's report names the difference.
 */
class MigrationTest {
    private static final Path SITES = Path.of("src/test/resources/sites");
    private static final String ARROW = " => ";

    /** The reason that means the same as each sentence with which Slurm refuses. */
    private static final Map<String, String> REASONS = Map.ofEntries(
            Map.entry("Invalid account or account/partition combination specified", "InvalidAccount"),
            Map.entry("Invalid qos specification", "InvalidQOS"),
            Map.entry("invalid partition specified: nowhere", "PartitionConfig"),
            Map.entry("Required partition not available (inactive or drain)", "PartitionInactive"),
            Map.entry("Requested time limit is invalid (missing or exceeds some limit)", "PartitionTimeLimit"),
            Map.entry("Node count specification invalid", "PartitionNodeLimit"),
            Map.entry("Memory required by task is not available", "MaxMemPerLimit"),
            Map.entry("CPU count per node can not be satisfied", "BadConstraints"),
            Map.entry("Memory specification can not be satisfied", "BadConstraints"),
            Map.entry("Invalid feature specification", "BadConstraints"),
            Map.entry("Access denied to requested reservation", "Reservation"),
            Map.entry("Requested reservation is invalid", "ReservationDeleted"),
            Map.entry("Invalid license specification", "BadConstraints"));

    @TempDir
    Path scratch;

    private final LiveView view = new LiveView();

    @ParameterizedTest
    @ValueSource(strings = {"campus", "centre", "institute", "lab"})
    void eachSubmissionFaresAsUnderSlurmOrTheReportSaysWhyNot(String site) throws IOException {
        Run imported = imported(site);
        Moment cluster = cluster(imported);
        List<String> differences = new ArrayList<>();
        List<String> answers = Files.readAllLines(SITES.resolve(site).resolve("answers.txt"));
        for (String line : answers) {
            String[] parts = line.split(ARROW, 2);
            String ours = answer(parts[0].strip(), cluster);
            if (!agree(parts[1], ours)) {
                differences.add(parts[0].strip() + ARROW + ours);
            }
        }

        List<String> listed = new ArrayList<>();
        for (String paragraph :
                Files.readString(SITES.resolve(site).resolve("differences.txt")).split("\n\n", -1)) {
            List<String> lines =
                    paragraph.lines().filter(line -> !line.startsWith("#")).toList();
            assertThat(imported.err()).contains(lines.getFirst());
            listed.addAll(lines.subList(1, lines.size()));
        }
        assertThat(answers).isNotEmpty();
        assertThat(String.join("\n", differences.stream().sorted().toList()))
                .isEqualTo(String.join("\n", listed.stream().sorted().toList()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"campus", "centre", "institute"})
    void everyAssociationHasSlurmsShareUsageAndRank(String site) throws IOException {
        List<ShareRow> rows = ((ShareTree) view.answer(LiveApi.SHARES, "", cluster(imported(site))))
                .rows().stream().filter(row -> row.user() != null).toList();
        List<String[]> recorded = Files.readAllLines(SITES.resolve(site).resolve("files/usage.txt")).stream()
                .skip(1)
                .map(line -> line.strip().split("\\|", -1))
                .filter(cells -> !cells[1].isEmpty())
                .toList();

        assertThat(rows).hasSameSizeAs(recorded);
        for (String[] cells : recorded) {
            assertThat(rows)
                    .filteredOn(row -> row.account().equals(cells[0])
                            && cells[1].equals(row.user())
                            && cells[2].equals(Objects.requireNonNullElse(row.partition(), "")))
                    .as(String.join("|", cells))
                    .singleElement()
                    .satisfies(row -> {
                        assertThat(row.rawUsage()).isEqualTo(Double.parseDouble(cells[5]));
                        assertThat(row.fairShare()).isCloseTo(Double.parseDouble(cells[7]), within(1e-6));
                    });
        }
    }

    @Test
    void aLimitOnJobsThatGainAgeCarriesOver() throws IOException {
        assertThat(cluster(imported("campus")).rules().policy().qos().get("double"))
                .extracting(qos -> qos.limits().maxJobsAccrue())
                .isEqualTo(5);
    }

    /** Under priority/basic Slurm counts priorities down, while here all are equal and the older job goes first. */
    private static boolean agree(String slurms, String ours) {
        String reason = REASONS.get(slurms.replaceFirst("^refused ", ""));
        return reason != null
                ? ours.equals("refused " + reason)
                : slurms.replaceFirst(" 42949\\d{5} ", " 1 ")
                        .replaceFirst("^(waits \\w+),.*", "$1")
                        .equals(ours);
    }

    /** In the form of the recording. */
    private String answer(String submission, Moment cluster) {
        Run converted = Run.of(
                Map.of(),
                "#!/bin/sh\n#SBATCH --container-image=any --uid=" + submission + "\n",
                Clock.systemUTC(),
                "convert",
                "-ojson",
                "-");
        assertThat(converted.code()).as(converted.err()).isZero();
        Trial trial =
                (Trial) view.answer(LiveApi.FORECAST, "manifest=" + URLEncoder.encode(converted.out(), UTF_8), cluster);
        Trial.Start start = trial.start();
        if (start == null || start.time() > cluster.snapshot().now().getEpochSecond()) {
            return (trial.refused() ? "refused " : "waits ") + trial.reason();
        }
        var job = (JobReading.Accepted) cluster.reader().apply(StrictJson.read(converted.out(), BatchJob.class));
        Snapshot now = cluster.snapshot();
        long priority = Sizes.of(now.nodes(), now.policy())
                .multifactor(now.policy(), now.fairShare())
                .priority(job.payer(), job.routes().getFirst(), job.nice(), Duration.ZERO);
        Tres held = now.policy().billingOf(start.partition()).addedTo(Tres.of(start.allocated()));
        return String.join(
                " ",
                "runs",
                start.partition(),
                start.account(),
                start.qos(),
                job.routes().getFirst().timeLimit().toString(),
                Long.toString(priority),
                Stream.of(Tres.CPU, Tres.MEMORY, Tres.NODE, Tres.BILLING, Tres.GPU, "gres/shard", "license/matlab")
                        .filter(name -> held.get(name) >= 1)
                        .map(name -> name + "=" + Tres.format(name, Math.floor(held.get(name))))
                        .collect(joining(",")));
    }

    private static Run imported(String site) {
        Run run = Run.of("import", SITES.resolve(site).resolve("files").toString());
        assertThat(run.code()).as(run.err()).isZero();
        return run;
    }

    private Moment cluster(Run imported) throws IOException {
        Manifests manifests = new Manifests(List.of(Files.writeString(scratch.resolve("site.yaml"), imported.out())));
        List<HasMetadata> objects = manifests.objects();
        Rulebook rules = Rulebook.of(objects);
        assertThat(manifests.problems(rules)).isEmpty();
        return Moment.described(objects, rules, Instant.parse("2030-01-01T00:00:00Z"));
    }
}
