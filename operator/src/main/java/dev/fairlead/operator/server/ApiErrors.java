package dev.fairlead.operator.server;

import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.util.Set;

/** Reads the failure of a request to the API server. */
public final class ApiErrors {
    private static final Set<Integer> REFUSALS = Set.of(400, 403, 413, 422);

    private ApiErrors() {}

    /** Whether a write was turned down for what it is, so that it has not taken effect and would fail again. */
    public static boolean isRefusal(KubernetesClientException failure) {
        return REFUSALS.contains(failure.getCode());
    }

    /** An admission webhook that cannot be reached shows as an internal error. */
    public static boolean isRefusalOrInternalError(KubernetesClientException failure) {
        return (isRefusal(failure) || failure.getCode() == HttpURLConnection.HTTP_INTERNAL_ERROR)
                && failure.getStatus() != null;
    }

    public static boolean isConflict(KubernetesClientException failure) {
        return failure.getCode() == HttpURLConnection.HTTP_CONFLICT;
    }

    public static boolean isNotFound(KubernetesClientException failure) {
        return failure.getCode() == HttpURLConnection.HTTP_NOT_FOUND;
    }

    /** Whether the object has changed or gone since it was read, which the watch is about to report. */
    public static boolean isOutdated(KubernetesClientException failure) {
        return isConflict(failure) || isNotFound(failure);
    }

    /** The API server's own words if it gave any, and else the client's. */
    public static String message(KubernetesClientException failure) {
        String own = failure.getStatus() == null ? null : failure.getStatus().getMessage();
        return String.valueOf(own == null ? failure.getMessage() : own);
    }
}
