package dev.fairlead.operator.cache;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.informers.cache.BasicItemStore;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * An informer's store that also takes in the answers to the operator's own writes. A reader therefore never sees an
 * object older than the operator has made it, which is what keeps a job from being started twice.
 */
public class WriteThroughStore<T extends HasMetadata> extends BasicItemStore<T> {

    /** Hears of each change in order, and must be quick. An object that was replaced by a namesake is two changes. */
    public interface Listener<T> {
        void changed(@Nullable T before, @Nullable T after);
    }

    public static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

    private final Map<String, T> latest = new ConcurrentHashMap<>();
    private final List<Listener<T>> listeners = new CopyOnWriteArrayList<>();

    public WriteThroughStore() {
        super(Cache::metaNamespaceKeyFunc);
    }

    public void listen(Listener<T> listener) {
        listeners.add(listener);
    }

    public Collection<T> all() {
        return latest.values();
    }

    public @Nullable T find(@Nullable String namespace, String name) {
        return latest.get(namespace == null ? name : namespace + "/" + name);
    }

    @Override
    public synchronized T put(String key, T object) {
        trim(object);
        T known = latest.get(key);
        if (known != null && !isSame(known, object)) {
            replace(key, null);
        }
        takeIfNewer(key, object);
        // The answer to a write and its event are the same version, of which one copy is enough.
        T kept = Objects.requireNonNull(latest.get(key));
        return super.put(key, version(kept) == version(object) ? kept : object);
    }

    @Override
    public synchronized T remove(String key) {
        replace(key, null);
        return super.remove(key);
    }

    /** Takes in the answer to an update, unless the watch has already seen the object go. */
    public synchronized void updated(T object) {
        T known = latest.get(getKey(object));
        if (known != null && isSame(known, object)) {
            created(object);
        }
    }

    /** Takes in the answer to a create. The object needs a finalizer, or it might be gone already. */
    public synchronized void created(T object) {
        trim(object);
        takeIfNewer(getKey(object), object);
    }

    /** Drops an object that the API server no longer knows, if the watch never saw it. */
    public synchronized void missing(T object) {
        if (get(getKey(object)) == null) {
            replace(getKey(object), null);
        }
    }

    /** Drops what the operator never reads. */
    protected void trim(T object) {
        if (object.getMetadata().getAnnotations().containsKey(LAST_APPLIED)) {
            object.getMetadata().getAnnotations().remove(LAST_APPLIED);
        }
    }

    /** Copies into an object what only its last version could tell. */
    protected void carryOver(T known, T newer) {}

    private void takeIfNewer(String key, T object) {
        T known = latest.get(key);
        if (known == null) {
            replace(key, object);
        } else if (version(object) > version(known)) {
            carryOver(known, object);
            replace(key, object);
        }
    }

    private void replace(String key, @Nullable T object) {
        T before = object == null ? latest.remove(key) : latest.put(key, object);
        if (before != null || object != null) {
            listeners.forEach(listener -> listener.changed(before, object));
        }
    }

    /** The name of the object that a {@link Listener} hears about. */
    static String nameOf(@Nullable HasMetadata before, @Nullable HasMetadata after) {
        return Objects.requireNonNull(after == null ? before : after)
                .getMetadata()
                .getName();
    }

    private static boolean isSame(HasMetadata one, HasMetadata other) {
        return one.getMetadata().getUid().equals(other.getMetadata().getUid());
    }

    /** The resourceVersions of one kind are rising integers. */
    public static long version(HasMetadata object) {
        return Long.parseLong(object.getMetadata().getResourceVersion());
    }
}
