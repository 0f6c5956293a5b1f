package dev.fairlead.translation.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairlead.api.Account;
import dev.fairlead.api.BatchJob;
import dev.fairlead.api.Partition;
import dev.fairlead.api.live.CardRow;
import dev.fairlead.api.live.LiveApi;
import dev.fairlead.api.live.NodeRow;
import dev.fairlead.api.live.Trial;
import dev.fairlead.cluster.Allocation;
import dev.fairlead.cluster.Card;
import dev.fairlead.cluster.Grant;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.NodeShare;
import dev.fairlead.cluster.Resources;
import dev.fairlead.policy.Association;
import dev.fairlead.policy.Member;
import dev.fairlead.policy.Payer;
import dev.fairlead.request.CardMode;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.schedule.JobId;
import dev.fairlead.schedule.RunningJob;
import dev.fairlead.schedule.Snapshot;
import dev.fairlead.translation.Rulebook;
import dev.fairlead.translation.StrictJson;
import java.time.Duration;
import java.time.Instant;
import java.util.AbstractCollection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LiveViewTest {
    private final LiveView view = new LiveView();
    private final Moment idle = Moment.idle(
            Rulebook.of(List.of(
                    read("{'metadata': {'name': 'main'}, 'spec': {'default': true, 'image': 'any'}}", Partition.class),
                    read("{'metadata': {'name': 'all'}, 'spec': {'default': true}}", Account.class))),
            List.of(Node.named("n1").allocatable(8, 65_536).build()),
            Instant.parse("2030-01-01T00:00:00Z"));

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aTrialNeitherWaitsForAForecastNorReadsTheQueue() {
        var reached = new CompletableFuture<Boolean>();
        var released = new CompletableFuture<Boolean>();
        var stuckJobs = new AbstractCollection<BatchJob>() {
            @Override
            public Iterator<BatchJob> iterator() {
                reached.complete(true);
                released.join();
                return Collections.emptyIterator();
            }

            @Override
            public int size() {
                return 0;
            }
        };
        Moment stuck = new Moment(idle.rules(), idle.snapshot(), idle.plan(), stuckJobs, idle.reader());
        var forecast = CompletableFuture.supplyAsync(() -> ask(LiveApi.FORECAST, "'cpusPerTask': 8", stuck));
        reached.join();

        assertThat(ask(LiveApi.TRIAL, "'cpusPerTask': 8", stuck).refused()).isFalse();
        assertThat(ask(LiveApi.TRIAL, "'cpusPerTask': 9", stuck).refused()).isTrue();

        released.complete(true);
        assertThat(forecast.join().start().nodeList()).isEqualTo("n1");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "/v1/jobs | colour=red | no parameter colour",
                "/v1/jobs | job=twelve | not a job id",
                "/v1/jobs | job=12_9-3 | must rise",
                "/v1/priorities | node=n[1 | n[1",
                "/v1/jobs | user=%zz | escape",
                "/v1/why | job=1&job=2 | name one job",
                "/v1/person | name=ann | user is missing",
                "/v1/person | user=%zz | escape",
                "/v1/trial | manifest={ | not JSON",
                "/v1/trial | manifest= | needs a spec",
                "/v1/trial | manifest=null | needs a spec",
                "/v1/trial | manifest={\"spec\":{\"colour\":1}} | spec.colour",
                "/v1/trial | manifest={\"spec\":{\"deadline\":\"soon\"}} | spec.deadline",
                "/v1/forecast | manifest={\"spec\":{\"begin\":\"now%2B99999999999999999999d\"}} | spec.begin"
            })
    void aBadQueryIsTheCallersFault(String path, String query, String message) {
        assertThatThrownBy(() -> view.answer(path, query, idle))
                .isInstanceOf(BadQueryException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aJobWithSeveralPodsOnANodeIsOneHolderOfItsCard() {
        Node node = Node.named("n1")
                .allocatable(8, 65_536)
                .cards(List.of(Card.of("n1", 0, "l4", 1024).withShares(8, 100)))
                .build();
        Grant shards = new Grant(0, node.cards().getFirst().uuid(), "l4", List.of(), CardMode.SHARD, 2, 8);
        NodeShare pod =
                new NodeShare("n1", 1, 1, 64, List.of(shards), List.of(), false, 250, "main", Resources.ONE_POD);
        Member lab = Member.namespace("lab");
        Snapshot empty = idle.snapshot();
        RunningJob job = new RunningJob(
                JobId.of(7),
                new Payer(new Association("all", lab), "normal", lab),
                "main",
                new Allocation(List.of(pod, pod)),
                Resources.ONE_POD,
                empty.now(),
                TimeLimit.UNLIMITED,
                Duration.ZERO,
                null);

        NodeRow row = ClusterRows.of(new Snapshot(
                        empty.now(),
                        empty.policy(),
                        empty.usage(),
                        empty.fairShare(),
                        List.of(node),
                        List.of(),
                        List.of(job),
                        List.of()))
                .nodes()
                .getFirst();

        assertThat(row.cards().getFirst().holders()).containsExactly(new CardRow.Holder("7", 4));
        assertThat(row.allocated()).containsEntry("cpu", 0.5);
    }

    @ParameterizedTest
    @CsvSource({"/v1/why,no job 7", "/q/metrics,no route /q/metrics"})
    void whatIsNotThereIsNamed(String path, String message) {
        assertThatThrownBy(() -> view.answer(path, "job=7", idle))
                .isInstanceOf(NotFoundException.class)
                .hasMessageContaining(message);
    }

    private Trial ask(String route, String spec, Moment moment) {
        String manifest = "{'spec': {'script': '-', %s}}".formatted(spec).replace('\'', '"');
        return (Trial) view.answer(route, LiveApi.trial("", manifest).substring(1), moment);
    }

    private static <T> T read(String json, Class<T> type) {
        return StrictJson.read(json.replace('\'', '"'), type);
    }
}
