package dev.fairlead.api;

import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.WebSocket;
import io.fabric8.kubernetes.client.utils.HttpClientUtils;
import io.fabric8.kubernetes.client.utils.Utils;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * Finds out when a watch's connection has died silently, as after a load balancer's failover. Fabric8 only ever
 * reads from that socket, and so would wait for up to twelve minutes. A write is answered with a reset at once.
 */
@NullMarked
public final class Heartbeats implements WebSocket.Listener {
    private static final Duration PERIOD = Duration.ofSeconds(10);

    /** For when not even a reset comes. The API server sends a bookmark each minute, and watching anew is cheap. */
    static final int MOST_SILENT_BEATS = 12;

    /** The types that lead from a factory to a socket. Fabric8 has no hook on them, so each is wrapped in a proxy. */
    private static final List<Class<?>> PATH = List.of(
            HttpClient.Factory.class,
            HttpClient.Builder.class,
            HttpClient.DerivedClientBuilder.class,
            HttpClient.class,
            WebSocket.Builder.class);

    private final WebSocket.Listener watch;
    private volatile boolean heard;
    private volatile boolean ended;
    private int silentBeats;

    Heartbeats(WebSocket.Listener watch) {
        this.watch = watch;
    }

    /** The usual HTTP clients, with a heartbeat on every WebSocket. Only for watches, which ignore what they are sent. */
    public static HttpClient.Factory httpClients() {
        return (HttpClient.Factory) proxy(HttpClientUtils.getHttpClientFactory(), HttpClient.Factory.class);
    }

    private static Object proxy(Object real, Class<?> type) {
        InvocationHandler handler = (_, method, arguments) -> {
            try {
                return proxyIfOnPath(
                        method.getName().equals("buildAsync")
                                ? method.invoke(real, new Heartbeats((WebSocket.Listener) arguments[0]))
                                : method.invoke(real, arguments));
            } catch (InvocationTargetException thrown) {
                throw thrown.getTargetException();
            }
        };
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler);
    }

    private static @Nullable Object proxyIfOnPath(@Nullable Object result) {
        for (Class<?> type : PATH) {
            if (result != null && type.isInstance(result)) {
                return proxy(result, type);
            }
        }
        return result;
    }

    /** Returns whether the watch goes on. */
    boolean beat(WebSocket socket) {
        silentBeats = heard ? 0 : silentBeats + 1;
        heard = false;
        if (!ended && (silentBeats >= MOST_SILENT_BEATS || !socket.send(ByteBuffer.allocate(1)))) {
            onError(socket, new IOException("the watch has fallen silent"));
        }
        return !ended;
    }

    private void beatLater(WebSocket socket) {
        Runnable next = () -> {
            if (beat(socket)) {
                beatLater(socket);
            }
        };
        var _ = Utils.schedule(Runnable::run, next, PERIOD.toSeconds(), TimeUnit.SECONDS);
    }

    @Override
    public void onOpen(WebSocket socket) {
        watch.onOpen(socket);
        beatLater(socket);
    }

    @Override
    public void onMessage(WebSocket socket, String text) {
        heard = true;
        watch.onMessage(socket, text);
    }

    @Override
    public void onMessage(WebSocket socket, ByteBuffer bytes) {
        heard = true;
        watch.onMessage(socket, bytes);
    }

    @Override
    public void onClose(WebSocket socket, int code, String reason) {
        ended = true;
        watch.onClose(socket, code, reason);
    }

    @Override
    public void onError(WebSocket socket, Throwable error) {
        ended = true;
        watch.onError(socket, error);
    }
}
