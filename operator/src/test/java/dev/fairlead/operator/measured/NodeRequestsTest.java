package dev.fairlead.operator.measured;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.measured.NodeUsage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NodeRequestsTest {
    private final Map<String, CompletableFuture<NodeUsage>> sent = new LinkedHashMap<>();
    private final NodeRequests requests = new NodeRequests((node, _) -> {
        if (node.startsWith("bad")) {
            throw new IllegalArgumentException("no such address");
        }
        return sent.computeIfAbsent(node, _ -> new CompletableFuture<>());
    });

    @Test
    void onlySoManyAreUnderWayAndAnUrgentOneGoesNext() {
        ask("n", NodeRequests.AT_ONCE + 5);
        var _ = requests.ask("urgent", List.of(), true);
        assertThat(sent).hasSize(NodeRequests.AT_ONCE);

        sent.get("n0").complete(new NodeUsage("n0", 0, List.of()));

        assertThat(sent).hasSize(NodeRequests.AT_ONCE + 1).containsKey("urgent");
    }

    @Test
    void aLongQueueOfRequestsThatFailAtOnceLosesNoTurn() {
        ask("n", NodeRequests.AT_ONCE);
        List<CompletableFuture<NodeUsage>> bad = ask("bad", 20_000);
        ask("last", 1);

        sent.get("n0").complete(new NodeUsage("n0", 0, List.of()));

        assertThat(bad).allMatch(CompletableFuture::isCompletedExceptionally);
        assertThat(sent).containsKey("last0");
        assertThat(requests.isFailing("bad7")).isTrue();
        assertThat(requests.isFailing("n0")).isFalse();
    }

    private List<CompletableFuture<NodeUsage>> ask(String prefix, int nodes) {
        return IntStream.range(0, nodes)
                .mapToObj(node -> requests.ask(prefix + node, List.of(), false))
                .toList();
    }
}
