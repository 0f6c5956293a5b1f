package dev.fairlead.cli.queue;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.request.TopologyRequest;
import dev.fairlead.request.TopologySyntax;
import java.time.Duration;

/**
 * A job's {@code --switches}, for the commands that show it.
 *
 * @param count 0 if it has none
 * @param waitSeconds 0 too if it states no time
 */
public record Switches(int count, long waitSeconds) {
    public static Switches of(JobFacts job) {
        TopologyRequest.Preference asked = TopologySyntax.switches(requireNonNullElse(job.option("switches"), ""));
        return asked == null
                ? new Switches(0, 0)
                : new Switches(
                        asked.domains(),
                        requireNonNullElse(asked.patience(), Duration.ZERO).toSeconds());
    }
}
