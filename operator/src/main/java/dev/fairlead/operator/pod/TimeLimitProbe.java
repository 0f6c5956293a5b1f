package dev.fairlead.operator.pod;

import dev.fairlead.operator.lifecycle.NodeTimeLimit;
import dev.fairlead.request.TimeLimit;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ProbeBuilder;
import java.util.Objects;

/**
 * Has the kubelet stop a job that outstays its time limit, with no help from the operator or the API server. It is a
 * liveness probe that first runs once the limit has passed, and fails unless the limit has been extended. A pod's
 * activeDeadlineSeconds would not do: it can never be raised, and it counts the pulling of images.
 */
final class TimeLimitProbe {
    /** Holds a {@link NodeTimeLimit}. */
    private static final String FILE = "time-limit";

    /**
     * A failure ends the job, so anything that goes wrong, such as a missing date, counts as a pass. It leaves its verdict
     * in $0, the termination message, and takes it back if an extension arrives before the kubelet acts. It has no
     * {@code $(...)}, which the kubelet would expand from the container's environment.
     */
    private static final String SCRIPT = """
            read -r _ stop <%s/%s; verdict='%s'
            if [ "`command -p date +%%s`" -ge "$stop" ]; then echo "$verdict"; echo "$verdict" >"$0"; exit 1; fi
            read -r said <"$0"; [ "$said" != "$verdict" ] || true >"$0"; exit 0""".formatted(PodFiles.MOUNT.getMountPath(), FILE, NodeTimeLimit.VERDICT);

    private static final String DEFAULT_MESSAGE_PATH = "/dev/termination-log";

    private static final int PERIOD_SECONDS = 5;

    /** The probe shares the CPUs and memory of a job that may be using them all. */
    private static final int TIMEOUT_SECONDS = 3600;

    private TimeLimitProbe() {}

    /** A container can have only one liveness probe, so a template's own stays. */
    static void add(Container main, PodFiles files, TimeLimit limit) {
        if (limit.isUnlimited() || main.getLivenessProbe() != null) {
            return;
        }
        files.add(FILE, NodeTimeLimit.original(limit).toString());
        if (!main.getVolumeMounts().contains(PodFiles.MOUNT)) {
            main.getVolumeMounts().add(PodFiles.MOUNT);
        }
        main.setLivenessProbe(new ProbeBuilder()
                .withNewExec()
                .withCommand(
                        "/bin/sh",
                        "-c",
                        SCRIPT,
                        Objects.requireNonNullElse(main.getTerminationMessagePath(), DEFAULT_MESSAGE_PATH))
                .endExec()
                .withInitialDelaySeconds(
                        Math.clamp(limit.seconds() + NodeTimeLimit.SLACK_SECONDS, 0, Integer.MAX_VALUE))
                .withPeriodSeconds(PERIOD_SECONDS)
                .withTimeoutSeconds(TIMEOUT_SECONDS)
                .withFailureThreshold(2)
                .build());
    }
}
