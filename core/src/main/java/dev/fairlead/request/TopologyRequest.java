package dev.fairlead.request;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How close together a job's nodes, or a pod set's pods, are to be. A level is given by its name, by its label, or as
 * {@link #FINEST}.
 *
 * @param required the level of which one domain must hold them all
 */
public record TopologyRequest(
        @Nullable String required,
        @Nullable Preference preferred,
        @Nullable Segments segments) {

    public static final TopologyRequest NONE = new TopologyRequest(null, null, null);

    /** The last level, whatever its name: Slurm's leaf switch or base block. */
    public static final String FINEST = "";

    /**
     * At most so many domains of a level, as {@code --switches} asks.
     *
     * @param patience how long the job may wait for that once it is eligible; null for the topology's default
     */
    public record Preference(
            String level, int domains, @Nullable Duration patience) {
        /** A job with this much patience never runs on more domains. */
        public static final Duration ENDLESS = Duration.ofDays(36_500);

        public Preference {
            if (domains < 1) {
                throw new InvalidRequestException("a job cannot run in fewer than one domain");
            }
            if (patience != null && patience.isNegative()) {
                throw new InvalidRequestException("the time to wait for a domain is negative");
            }
            patience = patience != null && patience.compareTo(ENDLESS) > 0 ? ENDLESS : patience;
        }

        public boolean isEndless() {
            return ENDLESS.equals(patience);
        }
    }

    /** Each run of so many nodes of a job, or pods of a pod set, lies in one domain, as {@code --segment} asks. */
    public record Segments(String level, int size) {
        public Segments {
            if (size < 1) {
                throw new InvalidRequestException("a segment cannot be empty");
            }
        }
    }

    public boolean isEmpty() {
        return required == null && preferred == null && segments == null;
    }

    public TopologyRequest withPreferred(@Nullable Preference preference) {
        return new TopologyRequest(required, preference, segments);
    }

    public TopologyRequest withSegments(@Nullable Segments others) {
        return new TopologyRequest(required, preferred, others);
    }

    /** The same with its preference as a requirement. */
    public TopologyRequest insisting() {
        return preferred == null
                ? this
                : withPreferred(new Preference(preferred.level, preferred.domains, Preference.ENDLESS));
    }
}
