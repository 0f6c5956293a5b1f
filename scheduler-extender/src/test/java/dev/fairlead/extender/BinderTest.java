package dev.fairlead.extender;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.fairlead.api.PodAllocation;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The requests that reach a stand-in for the API server. */
@Timeout(60)
class BinderTest {
    private static final int CREATED = 201;
    private static final int CONFLICT = 409;

    private final Placements placements = new Placements();
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final List<String> bindings = new CopyOnWriteArrayList<>();
    private volatile ToIntFunction<String> answer = _ -> CREATED;
    private HttpServer server;
    private KubernetesClient client;
    private Binder binder;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 200);
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            String binding = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            bindings.add(binding);
            exchange.sendResponseHeaders(answer.applyAsInt(binding), -1);
            exchange.close();
        });
        server.start();
        client = new ClientProducer()
                .client(new ConfigBuilder(Config.empty())
                        .withMasterUrl("http://127.0.0.1:" + server.getAddress().getPort())
                        .build());
        binder = new Binder(client, placements);
        placements.synced();
    }

    @AfterEach
    void stop() {
        client.close();
        server.stop(0);
        threads.shutdownNow();
    }

    @Test
    void aBindingThatConflictsIsMadeAgain() throws Exception {
        placements.see(adopted("1"));
        conflictWhileItBecomes(adopted("2"));

        assertThat(binder.bind("adopted-0", "n1")).isEmpty();
        assertThat(bindings).hasSize(2);
    }

    @Test
    void aBindingThatConflictsIsGivenUpIfThePodHasLostItsAllocation() throws Exception {
        placements.see(adopted("1"));
        Pod changed = adopted("2");
        changed.getMetadata().getAnnotations().clear();
        conflictWhileItBecomes(changed);

        assertThat(binder.bind("adopted-0", "n1")).isPresent();
        assertThat(bindings).hasSize(1);
    }

    @Test
    void aPodWaitsPastTheTimeoutWhileTheRestOfItsGangIsStillBeingCreated() throws Exception {
        Future<Optional<String>> first = bind(pod("gang", 0, 7));

        for (int rank = 1; rank < 7; rank++) {
            Thread.sleep(Duration.ofSeconds(1));
            placements.see(pod("gang", rank, 7));
        }

        assertThat(first.get()).isEmpty();
        assertThat(bindings).hasSize(1);
    }

    @Test
    void aWideGangIsBoundAFewPodsAtATimeAndAnotherJobPassesIt() throws Exception {
        var arrived = new Semaphore(0);
        var wideGangsAnswer = new CompletableFuture<Integer>();
        answer = binding -> {
            arrived.release();
            return binding.contains("wide-") ? wideGangsAnswer.join() : CREATED;
        };
        List<Future<Optional<String>>> wide = IntStream.range(0, 100)
                .mapToObj(rank -> bind(pod("wide", rank, 100)))
                .toList();
        arrived.acquire(Binder.MOST_CONCURRENT_BINDINGS);

        assertThat(bind(pod("small", 0, 1)).get()).isEmpty();
        assertThat(bindings).hasSize(Binder.MOST_CONCURRENT_BINDINGS + 1);

        wideGangsAnswer.complete(CREATED);
        assertThat(wide).allSatisfy(binding -> assertThat(binding.get()).isEmpty());
    }

    private Future<Optional<String>> bind(Pod pod) {
        placements.see(pod);
        return threads.submit(() -> binder.bind(pod.getMetadata().getUid(), "n1"));
    }

    private void conflictWhileItBecomes(Pod changed) {
        answer = binding -> {
            placements.see(changed);
            return binding.contains("\"resourceVersion\":\"1\"") ? CONFLICT : CREATED;
        };
    }

    private static Pod adopted(String resourceVersion) {
        return new PodBuilder(pod("adopted", 0, 1))
                .editMetadata()
                .withResourceVersion(resourceVersion)
                .addToAnnotations(PodAllocation.ADOPTED_ANNOTATION, "2030-01-01T00:00:00Z")
                .endMetadata()
                .build();
    }

    private static Pod pod(String job, int rank, int pods) {
        var allocation = new PodAllocation(job, job, 1, 1, rank, pods, "n1", List.of());
        return new PodBuilder()
                .withNewMetadata()
                .withNamespace("lab")
                .withName(job + "-" + rank)
                .withUid(job + "-" + rank)
                .addToAnnotations(PodAllocation.ANNOTATION, allocation.toAnnotation())
                .endMetadata()
                .withNewSpec()
                .endSpec()
                .build();
    }
}
