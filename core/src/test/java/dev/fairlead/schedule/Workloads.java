package dev.fairlead.schedule;

import static net.jqwik.api.Arbitraries.integers;
import static net.jqwik.api.Arbitraries.just;
import static net.jqwik.api.Arbitraries.oneOf;
import static net.jqwik.api.Combinators.combine;

import dev.fairlead.cluster.Card;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.Resources;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/** Small random clusters and jobs, sized so that every kind of resource often runs out. */
final class Workloads {
    private record Hardware(int cpus, int gpus, int types, int weight, int pods, int foreignMillis) {
        Node named(String name) {
            List<Card> cards = IntStream.range(0, gpus)
                    .mapToObj(index -> Card.of(name, index, (index + 1) % types == 0 ? "a100" : "t4", 0)
                            .withShares(4, 100))
                    .toList();
            return Node.named(name)
                    .allocatable(new Resources(cpus * 1000L, 32_768, pods, Map.of()))
                    .foreign(new Resources(foreignMillis, foreignMillis, foreignMillis == 0 ? 0 : 1, Map.of()))
                    .weight(weight)
                    .cards(cards)
                    .build();
        }
    }

    private Workloads() {}

    static Arbitrary<List<Node>> nodes() {
        return combine(
                        Arbitraries.of(8, 16),
                        Arbitraries.of(0, 1, 2, 4, 4),
                        Arbitraries.of(1, 1, 2),
                        Arbitraries.of(1, 1, 2),
                        Arbitraries.of(4, 110),
                        Arbitraries.of(0, 0, 500, 4200))
                .as(Hardware::new)
                .list()
                .ofMinSize(1)
                .ofMaxSize(6)
                .map(all -> IntStream.range(0, all.size())
                        .mapToObj(i -> all.get(i).named("n" + i))
                        .toList());
    }

    /** Options for sbatch, with a time limit. */
    static Arbitrary<String> jobs() {
        Arbitrary<String> gres = oneOf(
                just(""),
                between(1, 4, "--gres=gpu:"),
                between(1, 2, "--gres=gpu:a100:"),
                between(1, 4, "--gres=shard:"),
                Arbitraries.of("--gres=mps:25", "--gres=mps:60"));
        Arbitrary<String> size = oneOf(
                gres,
                gres,
                combine(between(1, 3, "-N"), gres).as((nodes, each) -> nodes + " " + each),
                gres.map(each -> each + " --exclusive"),
                gres.map(each -> each + " -N 1-3"),
                between(2, 12, "-n "),
                between(2, 12, "-N 2 -n "),
                between(1, 7, "--gpus="));
        return combine(
                        size,
                        Arbitraries.of(1, 1, 2, 3, 7),
                        Arbitraries.of("--mem=1G", "--mem=12G", "--mem-per-cpu=2G"),
                        Arbitraries.of(5, 10, 11, 20, 30, 45, 120))
                .as((shape, cpus, memory, minutes) -> shape + " -c " + cpus + " " + memory + " -t " + minutes);
    }

    /** Workloads and heterogeneous jobs as {@link JobText} reads them, among ordinary jobs. */
    static Arbitrary<String> jobsOfAllKinds() {
        Arbitrary<String> pods = combine(
                        integers().between(1, 3),
                        Arbitraries.of("", "cpu=100m", "cpu=2500m", "cpu=4", "cpu=7"),
                        Arbitraries.of("", "mem=100", "mem=12000"),
                        Arbitraries.of("", "", "gpu:1", "gpu:2", "gpu:a100:1", "shard:1", "shard:3", "mps:40"),
                        Arbitraries.of("", "", "", "", "apart", "on=n0", "on=n[1-2]"))
                .as((count, cpu, memory, cards, where) -> count + " " + String.join(" ", cpu, memory, cards, where));
        Arbitrary<String> workload = pods.list()
                .ofMinSize(1)
                .ofMaxSize(3)
                .map(sets -> IntStream.range(0, sets.size())
                        .mapToObj(set -> "s" + set + " " + sets.get(set))
                        .collect(Collectors.joining("; ")));
        Arbitrary<String> components = Arbitraries.of(
                        "-c 1",
                        "-c 7 --mem=12G",
                        "-N2 --gres=gpu:1",
                        "--gres=gpu:a100:2",
                        "--gres=shard:2",
                        "-n 12",
                        "--gpus=5",
                        "-N 1-3 -c 2",
                        "--exclusive")
                .list()
                .ofMinSize(1)
                .ofMaxSize(3)
                .map(all -> String.join("; ", all));
        Arbitrary<String> podSets = combine(oneOf(workload, workload, components), Arbitraries.of(5, 11, 20, 45, 120))
                .as((sets, minutes) -> "{" + sets + "} -t " + minutes);
        return oneOf(jobs(), podSets);
    }

    private static Arbitrary<String> between(int least, int most, String option) {
        return integers().between(least, most).map(count -> option + count);
    }
}
