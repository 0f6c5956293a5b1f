package dev.fairlead.cli.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import dev.fairlead.cli.input.Json;
import io.fabric8.kubernetes.client.Watcher;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/**
 * Follows one object, by listing and watching in turn. A job may run for days, so this outlasts broken connections and
 * restarts of the server. Fabric8's own watches would bypass the renewal of credentials in {@link Transport}.
 *
 * @param selected a collection, narrowed to that object
 */
record Watch(Kube kube, ApiPath selected) {
    private static final int MOST_FAILURES_IN_A_ROW = 120;
    private static final Duration PAUSE = Duration.ofSeconds(1);

    /** The server ends each request after this long, so that longer silence means a connection that has died. */
    private static final String TIMEOUT_SECONDS = "50";

    private record Event(Watcher.Action type, JsonNode object) {}

    Optional<JsonNode> until(Predicate<JsonNode> test) {
        for (int failures = 0; ; LockSupport.parkNanos(PAUSE.toNanos())) {
            try {
                JsonNode list = kube.get(selected);
                failures = 0;
                Optional<JsonNode> object = list.path("items").valueStream().findFirst();
                if (object.isEmpty() || test.test(object.get())) {
                    return object;
                }
                try (MappingIterator<Event> events = eventsAfter(list)) {
                    while (events.hasNextValue()) {
                        Event event = events.nextValue();
                        if (event.type == Watcher.Action.ERROR) {
                            break;
                        } else if (test.test(event.object)) {
                            return Optional.of(event.object);
                        } else if (event.type == Watcher.Action.DELETED) {
                            return Optional.empty();
                        }
                    }
                }
            } catch (KubeException failure) {
                if (!failure.isTransient() || ++failures > MOST_FAILURES_IN_A_ROW) {
                    throw failure;
                }
            } catch (IOException brokeOff) {
                // The next list shows what was missed.
            }
        }
    }

    private MappingIterator<Event> eventsAfter(JsonNode list) throws IOException {
        ApiPath changes = selected.with("watch", "true")
                .with("timeoutSeconds", TIMEOUT_SECONDS)
                .with("resourceVersion", list.at("/metadata/resourceVersion").asText());
        return Json.mapper().readerFor(Event.class).readValues(kube.events(changes));
    }
}
