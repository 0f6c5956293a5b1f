package dev.fairlead.operator.server;

import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodTemplate;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The verbs that the operator uses. Each fails with a KubernetesClientException; if that has no status code, the write
 * may have taken effect all the same.
 */
public interface ApiServer {

    /** The object as it is now, past every cache. */
    <T extends HasMetadata> Optional<T> read(T object);

    /** Reads the object of the blank one's kind that has this name, which may be a user's text. */
    default <T extends HasMetadata> Optional<T> readNamed(T blank, @Nullable String namespace, @Nullable String name) {
        if (name == null || !isName(name)) {
            return Optional.empty();
        }
        blank.setMetadata(
                new ObjectMetaBuilder().withNamespace(namespace).withName(name).build());
        return read(blank);
    }

    /** Whether an object could have this name. The client would refuse any other, or take it for a path. */
    static boolean isName(String text) {
        return text.matches("[a-z0-9][a-z0-9.-]*");
    }

    <T extends HasMetadata> T create(T object);

    /** Answers as {@link #create} would, and stores nothing. */
    <T extends HasMetadata> T dryRunCreate(T object);

    List<ResourceQuota> quotasOf(String namespace);

    /** Those that have this label, with any value. */
    List<PodTemplate> podTemplates(String namespace, String label);

    /** Fails with a conflict unless the object is still at its resourceVersion. */
    <T extends HasMetadata> T updateStatus(T object);

    <T extends HasMetadata> T patch(T object, PatchType type, Map<String, ?> patch);

    /** Tells whether the object was there. Without a grace, its own applies. */
    boolean delete(HasMetadata object, @Nullable Long graceSeconds);

    /** Fails with a conflict unless the object is still at its resourceVersion. */
    boolean deleteUnchanged(HasMetadata object);

    /** Oldest first. */
    List<Event> warningsAbout(HasMetadata object);

    /** Runs tasks that make requests and do not depend on each other. If any fails, some may not have run. */
    default void runAll(List<Runnable> tasks) {
        tasks.forEach(Runnable::run);
    }
}
