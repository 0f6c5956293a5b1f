package dev.fairlead.select;

import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Running totals of the room in each domain, for a job that a {@link DomainRule} binds. They may say that it fits when
 * it does not, but never the reverse, and less room never makes them say that it does.
 */
public final class DomainTally {
    private final DomainRule rule;
    private final Domains domains;
    private final DomainRule.Size size;
    private final int[] segmentUnits;
    private final int[] spanUnits;
    private final int[] spanNodes;
    private final @Nullable Totals[] totals;

    /** The domains that might hold all of the job. */
    private final BitSet fitting = new BitSet();

    /** Those of one domain that could enclose the job. */
    private final class Totals {
        long units;
        int nodes;
        final LargestSum unitsByNode = new LargestSum();
        final LargestSum unitsBySpan = new LargestSum();
        final LargestSum nodesBySpan = new LargestSum();

        boolean mightSuffice() {
            return units >= size.units()
                    && nodes >= size.minNodes()
                    && (!limitsNodes() || unitsByNode.ofAtMost(size.maxNodes()) >= size.units())
                    && (!rule.hasSpan()
                            || (unitsBySpan.ofAtMost(rule.span()) >= size.units()
                                    && nodesBySpan.ofAtMost(rule.span()) >= size.minNodes()));
        }
    }

    DomainTally(DomainRule rule) {
        this.rule = rule;
        domains = rule.domains();
        size = rule.size();
        segmentUnits = new int[domains.count(rule.segmentLevel())];
        spanUnits = new int[domains.count(rule.spanLevel())];
        spanNodes = new int[spanUnits.length];
        totals = new Totals[domains.count(rule.within())];
    }

    private boolean limitsNodes() {
        return size.maxNodes() < size.units();
    }

    /** Says that a node's capacity has changed. */
    public void note(int host, int capacityBefore, int capacityAfter) {
        int before = rule.unitsOf(capacityBefore);
        int after = rule.unitsOf(capacityAfter);
        if (before == after || !rule.admits(host)) {
            return;
        }
        int domain = domains.of(rule.segmentLevel(), host);
        int units = -rule.inSegments(segmentUnits[domain]);
        segmentUnits[domain] += after - before;
        units += rule.inSegments(segmentUnits[domain]);
        int nodes = Integer.signum(after) - Integer.signum(before);
        int enclosing = domains.of(rule.within(), host);
        Totals here = Objects.requireNonNullElseGet(totals[enclosing], Totals::new);
        totals[enclosing] = here;
        here.units += units;
        here.nodes += nodes;
        if (limitsNodes()) {
            here.unitsByNode.replace(before, after);
        }
        if (rule.hasSpan()) {
            int spanned = domains.of(rule.spanLevel(), host);
            here.unitsBySpan.replace(spanUnits[spanned], spanUnits[spanned] + units);
            here.nodesBySpan.replace(spanNodes[spanned], spanNodes[spanned] + nodes);
            spanUnits[spanned] += units;
            spanNodes[spanned] += nodes;
        }
        fitting.set(enclosing, here.mightSuffice());
    }

    public boolean mightSuffice() {
        return !fitting.isEmpty();
    }

    /** False if too few nodes near this one have room for it to be of any use. */
    public boolean isOfUse(int host) {
        return segmentUnits[domains.of(rule.segmentLevel(), host)] >= rule.segment()
                && fitting.get(domains.of(rule.within(), host));
    }
}
