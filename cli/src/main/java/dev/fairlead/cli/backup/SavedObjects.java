package dev.fairlead.cli.backup;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.api.Fairlead;
import dev.fairlead.cli.kube.ApiPath;
import dev.fairlead.cli.kube.Kube;
import dev.fairlead.cli.kube.KubeException;
import dev.fairlead.cli.kube.Metadata;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** What is done alike to all the objects of a backup. */
final class SavedObjects {
    /** A 404 is the answer to an object whose namespace is missing. */
    private static final Set<Integer> REFUSALS = Set.of(400, 403, 404, 413, 422);

    /** What etcd will not take comes back as a fault of the server. */
    private static final Pattern TOO_LARGE = Pattern.compile("(?i)too large|larger than max");

    private SavedObjects() {}

    /** Whether the API server has turned an object down for what it is. */
    static boolean isRefusal(KubeException failure) {
        return REFUSALS.contains(failure.code())
                || TOO_LARGE.matcher(failure.getMessage()).find();
    }

    /** Such as "BatchJob vision/train". */
    static String describe(JsonNode object) {
        String namespace = Metadata.namespace(object);
        return object.path("kind").asText() + " " + (namespace.isEmpty() ? "" : namespace + "/")
                + Metadata.name(object);
    }

    /**
     * A copy without what belongs to the old cluster. Its owners are not here, so with a reference to one it would be
     * collected as garbage; nor are the controllers that would take others' finalizers off.
     */
    static ObjectNode toCreate(ObjectNode saved) {
        ObjectNode object = saved.deepCopy();
        object.remove("status");
        object.withObjectProperty("metadata").retain("name", "namespace", "labels", "annotations");
        saved.at("/metadata/finalizers")
                .valueStream()
                .filter(finalizer -> finalizer.asText().startsWith(Fairlead.GROUP + "/"))
                .forEach(finalizer -> object.withArray("/metadata/finalizers").add(finalizer));
        return object;
    }

    /** Empty if there is one of that name already. */
    static Optional<JsonNode> createIfAbsent(Kube kube, ApiPath collection, JsonNode object) {
        try {
            return Optional.of(kube.create(collection, object));
        } catch (KubeException failure) {
            if (failure.isConflict()) {
                return Optional.empty();
            }
            throw new KubeException(failure.code(), describe(object) + ": " + failure.getMessage());
        }
    }
}
