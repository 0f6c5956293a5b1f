package dev.fairlead.api;

import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.http.StandardHttpRequest;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * Fails a request whose answer stops halfway. Fabric8's request timeout ends with the headers, so a connection that died
 * silently during a list would leave its informer waiting for ever.
 */
@NullMarked
public final class ResponseDeadline implements Interceptor {
    /** With the default request timeout this is a minute, after which the API server gives up on a request too. */
    private static final int REQUEST_TIMEOUTS = 6;

    private ResponseDeadline() {}

    public static void addTo(HttpClient.Builder client) {
        client.addOrReplaceInterceptor(ResponseDeadline.class.getName(), new ResponseDeadline());
    }

    @Override
    public void after(
            HttpRequest request, HttpResponse<?> response, AsyncBody.@Nullable Consumer<List<ByteBuffer>> consumer) {
        // A watch has no timeout.
        Duration timeout = request instanceof StandardHttpRequest standard ? standard.getTimeout() : null;
        if (timeout != null && timeout.isPositive() && response.body() instanceof AsyncBody body) {
            var _ = body.done()
                    .orTimeout(timeout.toMillis() * REQUEST_TIMEOUTS, TimeUnit.MILLISECONDS)
                    .whenComplete((_, failure) -> {
                        if (failure instanceof TimeoutException) {
                            body.cancel();
                        }
                    });
        }
    }
}
