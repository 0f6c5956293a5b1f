package dev.fairlead.operator.pod;

import dev.fairlead.api.LaunchRefusal;
import dev.fairlead.operator.lifecycle.EndCause;
import dev.fairlead.operator.server.ApiErrors;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.util.regex.Pattern;

/** Tells a refusal of a pod by the API server that may pass from one that will last. */
final class PodRefusals {
    private static final Pattern PASSING =
            Pattern.compile("exceeded quota|status unknown for quota|serviceaccount .* not found|being terminated"
                    // An API server answers so for a moment after it starts, or after it is given the CRDs.
                    + "|not yet ready to handle request|cannot (create|get) resource|cannot find RESTMapping");

    private PodRefusals() {}

    /** Throws the failure if it is no refusal. */
    static EndCause causeOf(KubernetesClientException failure) {
        if (!ApiErrors.isRefusalOrInternalError(failure)) {
            throw failure;
        }
        boolean internal = failure.getCode() == HttpURLConnection.HTTP_INTERNAL_ERROR;
        String message = "The API server refused the pod: " + ApiErrors.message(failure);
        // The pod's name differs with each attempt; without it, the same cause reads the same.
        message = message.replaceFirst("(?i)pods? \"[^\"]*\" is (forbidden|invalid): ", "");
        return internal || PASSING.matcher(message).find()
                ? EndCause.passingRefusal(LaunchRefusal.Cause.ADMISSION, message, null)
                : EndCause.lastingRefusal(message);
    }
}
