package dev.fairlead.operator.measured;

import dev.fairlead.api.measured.PodUsage;
import java.time.Instant;

/**
 * What a node last said of one pod. It stays when the node falls silent, so judge its age by {@code asked}.
 *
 * @param nodeTime when the node answered, on the clock of the times in {@code usage}
 * @param asked when the node was asked, on the operator's clock
 */
public record PodSample(String node, long nodeTime, Instant asked, PodUsage usage) {}
