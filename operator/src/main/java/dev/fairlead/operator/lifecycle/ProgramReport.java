package dev.fairlead.operator.lifecycle;

import dev.fairlead.api.LaunchRefusal;
import org.jspecify.annotations.Nullable;

/** Where the prologs, or the epilogs, of one attempt stand on one node. */
public sealed interface ProgramReport {
    /** The node has none. */
    record None() implements ProgramReport {}

    /** None has a pod yet. */
    record Due() implements ProgramReport {}

    /** One has a pod, or has had. The obstacle is what keeps it from starting, if anything does. */
    record Underway(@Nullable String obstacle) implements ProgramReport {}

    record Passed() implements ProgramReport {}

    /** One ran and failed, or an epilog could not run for too long, which drains the node. */
    record Failed(String reason) implements ProgramReport {}

    /**
     * Kubernetes did not let a prolog run to its end. A user could bring that about, so it drains nothing.
     *
     * @param reachedNode whether any prolog has started there
     */
    record Prevented(LaunchRefusal.Cause cause, String reason, boolean reachedNode) implements ProgramReport {}
}
