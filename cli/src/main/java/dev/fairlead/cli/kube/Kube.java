package dev.fairlead.cli.kube;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.cli.input.Json;
import dev.fairlead.cli.shell.Shell;
import io.fabric8.kubernetes.client.http.WebSocket;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The API server, as the user. Any thread may call it, and every failure is a {@link KubeException}. */
public final class Kube {
    private static final String JSON = "application/json";
    private static final Map<String, String> ACCEPT = Map.of("Accept", JSON + ", */*");

    private final Transport transport;
    private final String namespace;

    private Kube(Transport transport, String namespace) {
        this.transport = transport;
        this.namespace = namespace;
    }

    /** Null stands for kubectl's default. The first request opens the connection. */
    public static Kube connect(
            Shell shell, @Nullable String kubeconfig, @Nullable String context, @Nullable String namespace) {
        Kubeconfig chosen = Kubeconfig.choose(shell, kubeconfig, context);
        return new Kube(new Transport(chosen, shell), namespace == null ? chosen.namespace() : namespace);
    }

    /** Where the user's jobs go. */
    public String namespace() {
        return namespace;
    }

    public JsonNode get(ApiPath object) {
        return get(object, ACCEPT, JsonNode.class);
    }

    public <T> T get(ApiPath object, Map<String, String> headers, Class<T> type) {
        return parse(transport.get(object, headers), type);
    }

    public Optional<JsonNode> find(ApiPath object) {
        try {
            return Optional.of(get(object));
        } catch (KubeException failure) {
            if (failure.isNotFound()) {
                return Optional.empty();
            }
            throw failure;
        }
    }

    public List<JsonNode> list(ApiPath collection) {
        return get(collection).path("items").valueStream().toList();
    }

    /** Shows each object of a collection that may be too long for one answer. */
    public void forEach(ApiPath collection, Consumer<JsonNode> visitor) {
        String next = "";
        do {
            JsonNode page = get(collection.with("limit", "500").with("continue", next));
            page.path("items").forEach(visitor);
            next = page.at("/metadata/continue").asText();
        } while (!next.isEmpty());
    }

    public JsonNode create(ApiPath collection, JsonNode object) {
        return write("POST", collection, JSON, Json.text(object));
    }

    /** It is conditional on the object's {@code metadata.resourceVersion}. */
    public JsonNode replace(ApiPath path, JsonNode object) {
        return write("PUT", path, JSON, Json.text(object));
    }

    /** A JSON merge patch. With {@code metadata.resourceVersion} in it, it is conditional. */
    public JsonNode patch(ApiPath object, JsonNode changes) {
        return write("PATCH", object, "application/merge-patch+json", Json.text(changes));
    }

    public void delete(ApiPath object) {
        write("DELETE", object, JSON, "");
    }

    /** Whether the user may do what these resource attributes of a SelfSubjectAccessReview say. */
    public boolean allows(ObjectNode attributes) {
        ObjectNode review =
                Json.object().put("apiVersion", "authorization.k8s.io/v1").put("kind", "SelfSubjectAccessReview");
        review.putObject("spec").set("resourceAttributes", attributes);
        return create(ApiPath.of("/apis/authorization.k8s.io/v1", "selfsubjectaccessreviews"), review)
                .at("/status/allowed")
                .asBoolean();
    }

    /** Shows each version of an object to the test, and returns the first that passes; or none, if it is deleted. */
    public Optional<JsonNode> await(ApiPath collection, String name, Predicate<JsonNode> test) {
        return new Watch(this, collection.with("fieldSelector", "metadata.name=" + name)).until(test);
    }

    /** An answer that goes on, such as a pod's log. The caller closes it. */
    public InputStream stream(ApiPath path) {
        return transport.follow(path, ACCEPT);
    }

    InputStream events(ApiPath watch) {
        return transport.get(watch, ACCEPT);
    }

    /** For a pod's {@code exec}, {@code attach} and {@code portforward}. */
    public WebSocket webSocket(ApiPath path, String protocol, WebSocket.Listener listener) {
        return transport.webSocket(path, protocol, listener);
    }

    private JsonNode write(String method, ApiPath path, String type, String body) {
        return parse(transport.write(method, path, type, body), JsonNode.class);
    }

    /** Reads to the end, which frees the connection for the next request. */
    private <T> T parse(InputStream answer, Class<T> type) {
        try (answer) {
            return Json.mapper()
                    .readerFor(type)
                    .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readValue(answer);
        } catch (IOException failure) {
            throw transport.unreachable(failure);
        }
    }
}
