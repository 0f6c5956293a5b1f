package dev.fairlead.select;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Some of a fleet's nodes, by index and so in order of weight. */
public final class HostSet {
    private final BitSet members;
    private final int[] indexes;
    private @Nullable String description;

    HostSet(BitSet members) {
        this.members = members;
        indexes = members.stream().toArray();
    }

    public int size() {
        return indexes.length;
    }

    public int get(int place) {
        return indexes[place];
    }

    public boolean contains(int host) {
        return members.get(host);
    }

    public boolean intersects(BitSet hosts) {
        return members.intersects(hosts);
    }

    public void addTo(BitSet hosts) {
        hosts.or(members);
    }

    /** Their names, as short as a host list makes them. */
    public String describe(Fleet fleet) {
        if (description == null) {
            description = fleet.names()
                    .of(members.stream()
                            .mapToObj(host -> fleet.host(host).name())
                            .toList());
        }
        return description;
    }

    HostSet within(HostSet other) {
        BitSet both = (BitSet) members.clone();
        both.and(other.members);
        return new HostSet(both);
    }
}
