package dev.fairlead.operator.pod;

import dev.fairlead.operator.cache.Pods;
import dev.fairlead.operator.server.ApiErrors;
import dev.fairlead.operator.server.ApiServer;
import dev.fairlead.translation.People;
import dev.fairlead.translation.Person;
import dev.fairlead.translation.job.Job;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/**
 * Makes and deletes {@link AccessGrant}s. RBAC knows a pod only by its name, so a grant must be gone before that name is
 * free. Hence the order: mark the pod, grant, revoke, and only then take off the pod's finalizer.
 */
record AccessApi(ApiServer server, Pods pods) {
    private static final Logger LOG = Logger.getLogger(AccessApi.class);

    /** Says why not, if it fails. It never throws for that, since the job must go on whatever becomes of a request. */
    Optional<String> grant(Job job, Pod pod, People people) {
        if (!pod.hasFinalizer(PodReconciler.FINALIZER)) {
            return Optional.of("the pod has lost Fairlead's finalizer, so a grant could outlast it");
        }
        boolean isFirst = !isMarked(pod);
        try {
            if (isFirst) {
                Map<String, ?> mark =
                        Map.of("uid", pod.getMetadata().getUid(), "annotations", Map.of(Pods.ACCESS, "granted"));
                pods.updated(server.patch(pod, PatchType.STRATEGIC_MERGE, Map.of("metadata", mark)));
            }
            AccessGrant grant = new AccessGrant(pod);
            create(grant.role(), isFirst);
            create(grant.binding(namesOfOwner(job, people)), isFirst);
            return Optional.empty();
        } catch (KubernetesClientException failure) {
            return Optional.of("the grant could not be stored: " + ApiErrors.message(failure));
        }
    }

    /** It makes no request for a pod that nobody has asked to enter. */
    void revoke(Pod pod) {
        if (!isMarked(pod)) {
            return;
        }
        for (HasMetadata object : new AccessGrant(pod).objects()) {
            try {
                server.delete(object, null);
            } catch (KubernetesClientException failure) {
                if (!ApiErrors.isRefusal(failure)) {
                    throw failure;
                }
                // Otherwise a cluster that allows the operator no Roles would keep this pod for ever.
                LOG.warnf(
                        "%s %s is left to the garbage collector: %s",
                        object.getKind(), object.getMetadata().getName(), failure.getMessage());
            }
        }
    }

    private static boolean isMarked(Pod pod) {
        return pod.getMetadata().getAnnotations().containsKey(Pods.ACCESS);
    }

    /**
     * What has the name before the first grant is someone else's, and is replaced. A grant of ours stays: an exec that
     * RBAC had let through just before its deletion would find no rule at admission to keep it to one container.
     */
    private void create(HasMetadata object, boolean isFirst) {
        try {
            server.create(object);
        } catch (KubernetesClientException failure) {
            if (!ApiErrors.isConflict(failure)) {
                throw failure;
            }
            if (isFirst) {
                server.delete(object, null);
                server.create(object);
            }
        }
    }

    /** The name in the spec, and those of its Identity that admission lets change the job and that are still its. */
    private static List<String> namesOfOwner(Job job, People people) {
        Person owner = Objects.requireNonNull(job.ownerAmong(people));
        Stream<String> others = Stream.concat(Stream.of(owner.name()), owner.kubernetesUsers().stream())
                .filter(job.resource().getStatus().ownerNames::contains);
        return Stream.concat(Stream.of(Objects.requireNonNull(job.resource().getSpec().user)), others)
                .distinct()
                .toList();
    }
}
