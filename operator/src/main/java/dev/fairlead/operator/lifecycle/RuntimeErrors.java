package dev.fairlead.operator.lifecycle;

import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells a container that its node lost, or whose start it broke off, from one that failed for its own fault. */
final class RuntimeErrors {
    /** The kubelet or the runtime was restarted during the call, or it timed out. */
    private static final Pattern INTERRUPTED =
            Pattern.compile("(context canceled|context deadline exceeded|ttrpc: closed)(: unknown)?$");

    /** The kubelet's words for a device plugin that it has lost, or has not heard from since its own restart. */
    private static final Pattern PLUGIN_AWAY = Pattern.compile("endpoint not found in cache for a registered resource"
            + "|PreStartContainer rpc failed .*(has been stopped|code = (Unavailable|Canceled))");

    private static final Set<String> VANISHED = Set.of("Unknown", "ContainerStatusUnknown");

    private RuntimeErrors() {}

    /** Whether the runtime has lost track of it, as after a reboot. */
    static boolean hasVanished(ContainerStateTerminated end) {
        return VANISHED.contains(Objects.toString(end.getReason()));
    }

    /** Whether the container will be created once the device plugin has registered again. */
    static boolean awaitsDevicePlugin(ContainerStateWaiting waiting) {
        return PLUGIN_AWAY.matcher(Objects.toString(waiting.getMessage())).find();
    }

    static boolean isInterruptedStart(ContainerStateTerminated end) {
        return "StartError".equals(end.getReason())
                && INTERRUPTED
                        .matcher(Objects.toString(end.getMessage()).strip())
                        .find();
    }

    /** Whether it was interrupted before it had a process, so that nothing of it can have run. */
    static boolean wasNeverCreated(ContainerStateTerminated end) {
        return isInterruptedStart(end) && end.getMessage().startsWith("failed to create");
    }
}
