package dev.fairlead.operator.measured;

import dev.fairlead.api.measured.NodeUsage;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The way to ask a node what its jobs have used. */
public interface DevicePlugins {

    /** Returns at once. The future completes within a few seconds, if only with a failure. */
    CompletableFuture<NodeUsage> usage(String node, List<NodeUsage.AttemptKey> attempts);
}
