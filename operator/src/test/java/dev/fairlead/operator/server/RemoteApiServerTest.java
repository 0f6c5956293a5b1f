package dev.fairlead.operator.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.fairlead.api.LeanClient;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** Against a server on loopback that has one JobSet, and serves no other kind. */
class RemoteApiServerTest {
    private static final String PATH = "/apis/jobset.x-k8s.io/v1alpha2/namespaces/team/jobsets/train";
    private static final String JOB_SET = """
        {"apiVersion": "jobset.x-k8s.io/v1alpha2", "kind": "JobSet", "spec": {"suspend": true},
         "metadata": {"name": "train", "namespace": "team", "resourceVersion": "7"}}""";

    @Test
    void anOwnerTakesOneRequestToReadOrPatchAndAKindThatIsNotServedIsNotFound() throws IOException {
        List<String> requests = new CopyOnWriteArrayList<>();
        HttpServer http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        http.createContext("/", exchange -> {
            String path = exchange.getRequestURI().getPath();
            requests.add(exchange.getRequestMethod() + " " + path);
            byte[] body = (path.equals(PATH) ? JOB_SET : "404 page not found").getBytes(StandardCharsets.UTF_8);
            exchange.sendResponseHeaders(path.equals(PATH) ? 200 : 404, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        http.start();
        Config config = Config.empty();
        config.setMasterUrl("http://127.0.0.1:" + http.getAddress().getPort());
        try (var client = LeanClient.of(config)) {
            var server = new RemoteApiServer(client, () -> {});

            var found = server.read(named("jobset.x-k8s.io/v1alpha2", "JobSet")).orElseThrow();
            server.patch(found, PatchType.JSON_MERGE, Map.of("spec", Map.of("suspend", false)));

            assertThat(found.<Boolean>get("spec", "suspend")).isTrue();
            assertThat(server.read(named("ray.io/v1", "RayCluster"))).isEmpty();
            assertThat(requests)
                    .containsExactly(
                            "GET " + PATH, "PATCH " + PATH, "GET /apis/ray.io/v1/namespaces/team/rayclusters/train");
        } finally {
            http.stop(0);
        }
    }

    private static GenericKubernetesResource named(String apiVersion, String kind) {
        var owner = new GenericKubernetesResource();
        owner.setApiVersion(apiVersion);
        owner.setKind(kind);
        owner.setMetadata(
                new ObjectMetaBuilder().withNamespace("team").withName("train").build());
        return owner;
    }
}
