package dev.fairlead.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairlead.api.BatchJob;
import dev.fairlead.api.live.JobList;
import dev.fairlead.api.live.JobQuery;
import dev.fairlead.api.live.JobRow;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.Utilization;
import dev.fairlead.cli.LoopbackCluster.Answer;
import dev.fairlead.cli.LoopbackCluster.Request;
import dev.fairlead.cli.input.Json;
import dev.fairlead.cli.input.TextFile;
import dev.fairlead.translation.IdleCluster;
import dev.fairlead.translation.Rulebook;
import dev.fairlead.translation.live.Capacity;
import dev.fairlead.translation.live.LiveView;
import dev.fairlead.translation.live.Moment;
import dev.fairlead.translation.live.QueueRows;
import dev.fairlead.translation.live.RowFilter;
import dev.fairlead.translation.live.UsageSums;
import dev.fairlead.translation.live.UtilizationSums;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The site and the day of jobs on which sacct and sreport were recorded, as the live API answers for them. */
final class Yesterday {
    static final Path FILES = Path.of("src/test/resources/accounting");

    private static final Moment MOMENT = moment();

    private Yesterday() {}

    /** Runs a line of shell words as alice, with any variables before the command. */
    static Run run(LoopbackCluster cluster, String line) {
        cluster.on("/proxy/v1/", Yesterday::answer);
        List<String> words = new ArrayList<>(List.of(line.replace("'", "").split(" ", -1)));
        Map<String, String> variables = new HashMap<>();
        while (words.getFirst().contains("=")) {
            String[] variable = words.removeFirst().split("=", 2);
            variables.put(variable[0], variable[1]);
        }
        return cluster.runWith(variables, words);
    }

    private static Answer answer(Request request) {
        String route = request.path().substring(request.path().lastIndexOf("/v1/"));
        JobQuery query = JobQuery.parse(request.query());
        return Answer.of(
                switch (route) {
                    case LiveApi.HISTORY -> new JobList(Scene.NOW.getEpochSecond(), everyAttempt(query), List.of());
                    case LiveApi.USAGE -> {
                        UsageSums sums = new UsageSums(query, Scene.NOW);
                        everyAttempt(query).forEach(sums::add);
                        yield sums.report(List.of());
                    }
                    case LiveApi.UTILIZATION -> utilization(query);
                    default -> new LiveView().answer(route, request.query(), MOMENT);
                });
    }

    /** The nodes came at midnight, and cpu02 went down at 18:00. */
    private static Utilization utilization(JobQuery query) {
        UtilizationSums sums = new UtilizationSums(query, Scene.NOW);
        everyAttempt(query).forEach(sums::add);
        Capacity whole = Capacity.of(MOMENT.snapshot());
        sums.add(Instant.parse("2030-01-01T00:00:00Z").getEpochSecond(), whole);
        sums.add(
                Instant.parse("2030-01-01T18:00:00Z").getEpochSecond(),
                new Capacity(whole.total(), Map.of("cpu", 16.0, "mem", 64_000.0), Map.of()));
        return sums.finish(Scene.NOW, whole, List.of());
    }

    static List<JobRow> everyAttempt(JobQuery query) {
        return new QueueRows(MOMENT)
                .since(query)
                .flatMap(job -> Stream.concat(job.current().stream(), job.startedAttempts().stream()))
                .distinct()
                .flatMap(new RowFilter(query)::apply)
                .sorted(RowFilter.IN_ORDER)
                .toList();
    }

    private static Moment moment() {
        List<HasMetadata> objects = Scene.site(FILES.resolve("site"));
        Rulebook rules = Rulebook.of(objects);
        Moment idle = Moment.idle(rules, IdleCluster.of(objects, rules.policy()), Scene.NOW);
        try {
            JsonNode jobs = LoopbackCluster.tree(TextFile.read(FILES.resolve("jobs.yaml")));
            return new Moment(
                    rules,
                    idle.snapshot(),
                    idle.plan(),
                    List.of(Json.mapper().convertValue(jobs, BatchJob[].class)),
                    idle.reader());
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }
}
