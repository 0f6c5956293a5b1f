package dev.fairlead.select;

import dev.fairlead.request.CardMode;
import dev.fairlead.request.HostList;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;

/** Amounts as the sentences of waiting jobs give them. */
public final class Phrases {
    /** A scattered set of nodes has a host list of thousands of characters, and this goes into every job's status. */
    private static final int LONGEST_HOST_LIST = 120;

    private static final int MOST_NAMES = 4;

    private Phrases() {}

    public static String nodes(Collection<String> names) {
        List<String> sorted = HostList.sorted(names);
        String list = HostList.compress(sorted);
        return list.length() <= LONGEST_HOST_LIST || sorted.size() == 1
                ? list
                : sorted.getFirst() + " and " + count(sorted.size() - 1, "other node");
    }

    /** Such as "a, b and c", of a few names at most. */
    static String some(List<String> names) {
        int named = Math.min(names.size() - 1, MOST_NAMES);
        String last = names.size() - named == 1 ? names.getLast() : count(names.size() - named, "other");
        return named == 0 ? last : String.join(", ", names.subList(0, named)) + " and " + last;
    }

    static String capitalized(String words) {
        return Character.toUpperCase(words.charAt(0)) + words.substring(1);
    }

    static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    static String cpus(long millis) {
        String count =
                BigDecimal.valueOf(Math.max(0, millis), 3).stripTrailingZeros().toPlainString();
        return count + (millis == 1000 ? " CPU" : " CPUs");
    }

    static String memory(long mib) {
        return Math.max(0, mib) + " MiB";
    }

    static String gpus(long count, String type) {
        return count(count, type.isEmpty() ? "GPU" : type + " GPU");
    }

    static String parts(long count, CardMode mode) {
        return count(count, mode == CardMode.MPS ? "MPS share" : "shard");
    }
}
