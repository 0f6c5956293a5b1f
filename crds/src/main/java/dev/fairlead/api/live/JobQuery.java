package dev.fairlead.api.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which rows are wanted. A row must match one value of each filter that has any.
 *
 * @param since in history: leave out what had ended before then
 * @param until in history: leave out what was submitted after then
 */
public record JobQuery(
        Map<Filter, Set<String>> filters,
        @Nullable Long since,
        @Nullable Long until,
        Set<Flag> flags) {
    public static final JobQuery ALL = new JobQuery(Map.of(), null, null, Set.of());

    public enum Filter {
        /** {@code 12}, a task's own number, {@code 12_3} or {@code 12_[3-5]}. */
        JOB,
        /** As {@link JobRow#owner} has it. */
        USER,
        NAMESPACE,
        ACCOUNT,
        PARTITION,
        QOS,
        NAME,
        /** The name of a {@link SlurmState}. Without any, {@link LiveApi#JOBS} leaves out what has ended. */
        STATE,
        /** A node's name or a host list. */
        NODE,
        RESERVATION
    }

    public enum Flag {
        /** Send each row's {@link JobDetail}. History always does. */
        DETAIL,
        /** In history: every attempt, and not only the latest of each job or task. */
        DUPLICATES,
        /** In history: with the steps of each attempt. */
        STEPS,
        /** In the queue: {@link Filter#NAME} matches in any letter case. */
        ANY_CASE
    }

    public JobQuery {
        filters = Map.copyOf(filters);
        flags = Set.copyOf(flags);
    }

    /** Values add to those that the filter has. */
    public JobQuery with(Filter filter, Collection<String> values) {
        Map<Filter, Set<String>> more = new HashMap<>(filters);
        Set<String> all = new TreeSet<>(values(filter));
        all.addAll(values);
        more.compute(filter, (_, _) -> all.isEmpty() ? null : all);
        return new JobQuery(more, since, until, flags);
    }

    public JobQuery with(Filter filter, String value) {
        return with(filter, List.of(value));
    }

    public JobQuery with(Flag flag) {
        Set<Flag> more = EnumSet.of(flag);
        more.addAll(flags);
        return new JobQuery(filters, since, until, more);
    }

    public JobQuery without(Flag flag) {
        Set<Flag> fewer = new HashSet<>(flags);
        fewer.remove(flag);
        return new JobQuery(filters, since, until, fewer);
    }

    public JobQuery between(@Nullable Long from, @Nullable Long to) {
        return new JobQuery(filters, from, to, flags);
    }

    public JobQuery inAnyState() {
        return with(
                Filter.STATE,
                Stream.of(SlurmState.values()).map(SlurmState::name).toList());
    }

    public Set<String> values(Filter filter) {
        return filters.getOrDefault(filter, Set.of());
    }

    public boolean has(Flag flag) {
        return flags.contains(flag);
    }

    /** The route with this query, such as {@code /v1/jobs?user=alice&user=bob&detail=true}. */
    public String on(String route) {
        StringJoiner text = new StringJoiner("&", route + "?", "").setEmptyValue(route);
        for (Filter filter : Filter.values()) {
            for (String value : values(filter)) {
                text.add(key(filter) + "=" + URLEncoder.encode(value, UTF_8));
            }
        }
        if (since != null) {
            text.add("since=" + since);
        }
        if (until != null) {
            text.add("until=" + until);
        }
        for (Flag flag : flags) {
            text.add(key(flag) + "=true");
        }
        return text.toString();
    }

    /**
     * Reads what follows a URL's question mark, still encoded.
     *
     * @throws IllegalArgumentException with the parameter at fault
     */
    public static JobQuery parse(String text) {
        Map<String, Set<String>> given = new TreeMap<>();
        for (String pair : text.split("&", -1)) {
            if (!pair.isEmpty()) {
                String[] parts = pair.split("=", 2);
                given.computeIfAbsent(parts[0], _ -> new TreeSet<>())
                        .add(parts.length == 1 ? "" : URLDecoder.decode(parts[1], UTF_8));
            }
        }
        JobQuery query = ALL.between(time("since", given), time("until", given));
        for (Filter filter : Filter.values()) {
            Set<String> values = given.remove(key(filter));
            query = values == null ? query : query.with(filter, values);
        }
        for (Flag flag : Flag.values()) {
            Set<String> values = given.remove(key(flag));
            query = values == null || values.contains("false") ? query : query.with(flag);
        }
        if (!given.isEmpty()) {
            throw new IllegalArgumentException("there is no parameter " + String.join(", ", given.keySet()));
        }
        return query;
    }

    private static @Nullable Long time(String key, Map<String, Set<String>> given) {
        Set<String> values = given.remove(key);
        if (values == null) {
            return null;
        }
        String value = String.join(",", values);
        if (!value.matches("-?\\d{1,11}")) {
            throw new IllegalArgumentException(key + ": \"" + value + "\" is not a time in seconds since 1970");
        }
        return Long.valueOf(value);
    }

    private static String key(Enum<?> parameter) {
        return parameter.name().toLowerCase(Locale.ROOT);
    }
}
