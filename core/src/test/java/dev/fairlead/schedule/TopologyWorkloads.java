package dev.fairlead.schedule;

import static net.jqwik.api.Arbitraries.oneOf;
import static net.jqwik.api.Combinators.combine;

import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.Topology;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/** Small random clusters with uneven racks and missing labels, and jobs that ask something of them. */
final class TopologyWorkloads {
    static final Topology BLOCKS_AND_RACKS =
            new Topology(List.of(new Topology.Level("block", "block"), new Topology.Level("rack", "rack")));

    private static final Arbitrary<String> NEAR = Arbitraries.of(
            "",
            "--topology-required=rack",
            "--topology-required=block",
            "--switches=1@15",
            "--switches=1@200",
            "--topology-preferred=block@30",
            "--topology-required=block --switches=1@60");
    private static final Arbitrary<String> FEW =
            Arbitraries.of("--switches=2@40", "--switches=2@infinite", "--topology-required=block --switches=2@90");
    private static final Arbitrary<String> SEGMENTS = Arbitraries.of(
            "--segment=2", "--segment=block:2", "--segment=2 --topology-required=block", "--segment=2 --switches=1@25");
    private static final Arbitrary<String> MINUTES = Arbitraries.of("-t 5", "-t 11", "-t 20", "-t 45", "-t 120");
    private static final Arbitrary<String> PODS = Arbitraries.of("cpu=4", "cpu=7 gpu:1", "gpu:2", "cpu=1 apart");

    private TopologyWorkloads() {}

    static Arbitrary<List<Node>> nodes() {
        return Arbitraries.longs().withoutEdgeCases().map(Random::new).map(random -> {
            int weights = random.nextInt(4) == 0 ? 2 : 1;
            return IntStream.range(0, random.nextInt(5, 8))
                    .mapToObj(i -> Node.named("n" + i)
                            .allocatable(8 << random.nextInt(2), 32_768)
                            .cards(random.nextInt(5) == 0 ? 2 : 4, "a100", 0)
                            .weight(1 + random.nextInt(weights))
                            .labels(labels(random))
                            .build())
                    .toList();
        });
    }

    /** Both blocks have racks of the same names. */
    static Map<String, String> labels(Random random) {
        Map<String, String> labels = new HashMap<>(Map.of("block", "b" + random.nextInt(3) / 2));
        labels.put("rack", "r" + random.nextInt(2));
        labels.keySet().removeIf(_ -> random.nextInt(12) == 0);
        return labels;
    }

    /** Those for which the scheduler always finds a layout if there is one. */
    static Arbitrary<String> exactJobs() {
        Arbitrary<String> each = Arbitraries.of("--gres=gpu:4", "--gres=gpu:2 -c 3", "-c 7", "--exclusive");
        Arbitrary<String> pods =
                combine(Arbitraries.of(2, 4), PODS).as((count, pod) -> "{w " + count + " " + pod + "}");
        return timed(oneOf(
                each,
                words(Arbitraries.of("-N2", "-N3", "-N4", "-N 2-4"), each, oneOf(NEAR, NEAR, FEW)),
                words(Arbitraries.of("-n 20", "-N2 -n 20", "--gpus=6", "-N2 --gpus=7"), NEAR),
                words(Arbitraries.of("-N2", "-N4"), each, SEGMENTS),
                words(pods, oneOf(NEAR, FEW, SEGMENTS)),
                words(PODS.map(pod -> "{head 1 cpu=2; w 2 " + pod + "}"), NEAR)));
    }

    /** Those too whose search is bounded. */
    static Arbitrary<String> allJobs() {
        Arbitrary<String> any = oneOf(NEAR, FEW, SEGMENTS);
        return oneOf(
                exactJobs(),
                timed(oneOf(
                        words(Arbitraries.of("-N4 -n 30", "-N4 --gpus=11", "-N4 -w n1"), any),
                        combine(PODS, any, PODS, any, oneOf(NEAR, FEW)).as("{a 4 %s %s; b 2 %s %s} %s"::formatted),
                        combine(any, NEAR).as("{-N2 --gres=gpu:2 %s; -N2 -c 7 %s}"::formatted))));
    }

    private static Arbitrary<String> timed(Arbitrary<String> jobs) {
        return words(jobs, MINUTES)
                .map(job -> job.replaceAll(" +", " ").replace(" ;", ";").replace(" }", "}"));
    }

    private static Arbitrary<String> words(Arbitrary<String> first, Arbitrary<String> second) {
        return combine(first, second).as((one, other) -> one + " " + other);
    }

    private static Arbitrary<String> words(Arbitrary<String> first, Arbitrary<String> second, Arbitrary<String> third) {
        return words(words(first, second), third);
    }
}
