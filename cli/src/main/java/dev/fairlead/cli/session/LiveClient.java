package dev.fairlead.cli.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairlead.api.live.LiveApi;
import dev.fairlead.cli.kube.ApiPath;
import dev.fairlead.cli.kube.Kube;
import dev.fairlead.cli.kube.KubeException;
import java.util.Base64;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The operator's live API, through the API server's service proxy. */
public final class LiveClient {
    private static final ApiPath LOCATOR = ApiPath.raw(LiveApi.LOCATOR_PATH);

    /** It cannot be reached, though the API server can. */
    public static final class Unavailable extends KubeException {
        private static final long serialVersionUID = 1;

        public enum Reason {
            FORBIDDEN,
            NOT_INSTALLED,
            /** The API server answered for it, as when no operator is ready; or the operator answered with a fault. */
            FAILED,
            /** Nothing came back in time, as behind a firewall that drops packets. */
            TIMED_OUT
        }

        private final Reason reason;

        Unavailable(Reason reason, String message) {
            super(message);
            this.reason = reason;
        }

        public Reason reason() {
            return reason;
        }
    }

    private record Access(String namespace, String token) {
        ApiPath path(String route) {
            return ApiPath.raw(LiveApi.proxyPath(namespace, route));
        }
    }

    private final Kube kube;
    private final LiveTimeout timeout;
    private @Nullable Access access;

    LiveClient(Kube kube, LiveTimeout timeout) {
        this.kube = kube;
        this.timeout = timeout;
    }

    public <T> T get(String route, Class<T> type) {
        boolean located = false;
        try {
            Access known = access();
            located = true;
            return timeout.await(
                    () -> kube.get(known.path(route), Map.of(LiveApi.TOKEN_HEADER, known.token), type),
                    // Without the token the operator refuses before it does any work, which is answer enough.
                    () -> kube.get(known.path(LiveApi.HISTORY_STATE)));
        } catch (Unavailable timedOut) {
            throw timedOut;
        } catch (KubeException failure) {
            forget();
            if (failure.isForbidden()) {
                throw new Unavailable(
                        Unavailable.Reason.FORBIDDEN,
                        "you may not use Fairlead's live API, which takes the ClusterRole fairlead-observer");
            } else if (failure.isNotFound() && !located) {
                throw new Unavailable(
                        Unavailable.Reason.NOT_INSTALLED,
                        "Fairlead is not installed in this cluster, or has yet to start");
            }
            throw failure.code() >= 500
                    ? new Unavailable(
                            Unavailable.Reason.FAILED,
                            "Fairlead's operator does not answer (" + failure.getMessage() + ")")
                    : failure;
        }
    }

    void forgetTimeout() {
        timeout.reset();
    }

    /** Where Fairlead is installed. */
    public String namespace() {
        return kube.get(LOCATOR)
                .at("/metadata/annotations")
                .path(LiveApi.NAMESPACE_ANNOTATION)
                .asText();
    }

    private synchronized Access access() {
        if (access == null) {
            String namespace = namespace();
            String token = kube.get(ApiPath.raw(LiveApi.secretPath(namespace)))
                    .path("data")
                    .path(LiveApi.SECRET_KEY)
                    .asText();
            access = new Access(namespace, new String(Base64.getDecoder().decode(token), UTF_8));
        }
        return access;
    }

    /** The token may have changed. */
    private synchronized void forget() {
        access = null;
    }
}
