package dev.fairlead.select;

import dev.fairlead.request.TopologyRequest;
import dev.fairlead.request.TopologyRequest.Preference;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** All that a job asks of the topology: for its nodes, or for each of its pod sets and for all of them together. */
public final class Compactness {
    /**
     * @param podSet its place among the job's, or {@link #ALL}
     * @param name what sentences call it; null for the job itself
     */
    record Part(int podSet, @Nullable String name, TopologyRequest asked, DomainRule rule) {
        static final int ALL = -1;

        int[] hostsIn(List<Claim> claims) {
            return claims.stream()
                    .filter(claim -> podSet == ALL || claim.podSet() == podSet)
                    .mapToInt(Claim::host)
                    .toArray();
        }
    }

    /** How far apart some nodes are, such as "across 3 racks", and how the job wants them, such as "in one". */
    public record Shortfall(String spread, String wanted) {}

    private final List<Part> parts;
    private final Function<UnaryOperator<TopologyRequest>, JobShape> reshaped;
    private boolean binds;
    private boolean prefers;
    private @Nullable JobShape insisting;
    private @Nullable JobShape waived;

    /** @param reshaped gives the same job with each of its requests changed */
    Compactness(List<Part> parts, Function<UnaryOperator<TopologyRequest>, JobShape> reshaped) {
        this.parts = parts;
        this.reshaped = reshaped;
        for (Part part : parts) {
            binds |= part.rule.binds();
            prefers |= preferenceOf(part) != null;
        }
    }

    /** Null unless some nodes would fall short of it. */
    private static @Nullable Preference preferenceOf(Part part) {
        Preference preferred = part.asked.preferred();
        return preferred == null
                        || preferred.isEndless()
                        || preferred.domains() >= part.rule.size().maxNodes()
                        || part.rule.domains().topology().isFlat()
                ? null
                : preferred;
    }

    /** False if any nodes will do, at least once its patience is over. */
    public boolean binds() {
        return binds;
    }

    public boolean prefers() {
        return prefers;
    }

    /** Whether a layout may be missed, since it is to span several domains and the roomiest are taken. */
    public boolean isSearchedGreedily() {
        return binds && parts.stream().anyMatch(part -> part.rule.hasSpan());
    }

    /** The same job with its preferences as requirements; null if it has none. */
    public @Nullable JobShape insisting() {
        if (prefers && insisting == null) {
            insisting = reshaped.apply(TopologyRequest::insisting);
        }
        return insisting;
    }

    /** The same job had it asked nothing. */
    public JobShape waived() {
        if (waived == null) {
            waived = reshaped.apply(_ -> TopologyRequest.NONE);
        }
        return waived;
    }

    /** The longest of its preferences'. */
    public Duration patience() {
        Duration longest = Duration.ZERO;
        for (Part part : parts) {
            Preference preferred = preferenceOf(part);
            if (preferred != null) {
                Duration patience = Objects.requireNonNullElse(
                        preferred.patience(), part.rule.domains().topology().defaultPatience());
                longest = patience.compareTo(longest) > 0 ? patience : longest;
            }
        }
        return longest;
    }

    /** Whether these claims, in the order of their ranks, are as the job requires. */
    public boolean isMetBy(List<Claim> claims) {
        return !binds || unmetBy(claims).isEmpty();
    }

    public Optional<Shortfall> shortfallOf(List<Claim> claims) {
        return unmetBy(claims).map(part -> {
            DomainRule rule = part.rule;
            Domains domains = rule.domains();
            int spanned = domains.spannedBy(rule.level(), IntStream.of(part.hostsIn(claims)));
            String spread = (spanned == 1 ? "in " : "across ") + domains.describe(rule.level(), spanned);
            boolean wantsOne = spanned > 1 && rule.level() == rule.within() && !rule.hasSegments();
            return new Shortfall(
                    part.name == null ? spread : "with " + part.name + " " + spread,
                    wantsOne ? "in one" : rule.describe());
        });
    }

    private Optional<Part> unmetBy(List<Claim> claims) {
        return parts.stream()
                .filter(part -> part.rule.binds() && !part.rule.isMetBy(part.hostsIn(claims)))
                .findFirst();
    }

    List<Part> parts() {
        return parts;
    }
}
