package dev.fairlead.operator.cache;

import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Values in groups. Written by one thread at a time, and read by any. */
final class Index<G, V> {
    private final Map<G, Map<String, V>> groups = new ConcurrentHashMap<>();

    Collection<V> get(G group) {
        return groups.getOrDefault(group, Map.of()).values();
    }

    Set<G> groups() {
        return groups.keySet();
    }

    void set(G group, String key, @Nullable V value) {
        if (value != null) {
            groups.computeIfAbsent(group, _ -> new ConcurrentHashMap<>()).put(key, value);
        } else {
            groups.computeIfPresent(group, (_, members) -> {
                members.remove(key);
                return members.isEmpty() ? null : members;
            });
        }
    }
}
