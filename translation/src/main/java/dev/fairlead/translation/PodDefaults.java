package dev.fairlead.translation;

import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.api.PartitionSpec;
import dev.fairlead.api.QueueTaint;
import dev.fairlead.api.SharedVolume;
import dev.fairlead.request.InvalidRequestException;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSecurityContext;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A partition's pod template and image, over which a job's are laid.
 *
 * <p>Objects merge field by field. The two first containers merge with each other. In other lists an entry replaces the
 * one with the same name (for a mount, the same path), and the rest are added; plain lists such as args are replaced.
 */
record PodDefaults(@Nullable ObjectNode template, @Nullable String image, List<SharedVolume> sharedVolumes) {
    static final PodDefaults NONE = new PodDefaults(null, null, List.of());

    private static final Set<String> ADDITIVE = Set.of(
            "containers",
            "initContainers",
            "volumes",
            "volumeMounts",
            "env",
            "envFrom",
            "tolerations",
            "imagePullSecrets",
            "hostAliases");

    /** A volume's name, and the kinds of volume whose files no other pod sees. */
    private static final Set<String> PRIVATE =
            Set.of("name", "emptyDir", "ephemeral", "configMap", "secret", "downwardAPI", "projected", "image");

    static PodDefaults of(PartitionSpec spec) {
        if (spec.template != null) {
            PodTemplates.read(spec.template);
        }
        return new PodDefaults(spec.template, spec.image, spec.sharedVolumes);
    }

    /** Whether its jobs mount anything that other jobs can mount too. */
    boolean sharesFiles() {
        return !sharedVolumes.isEmpty()
                || (template != null
                        && template.at("/spec/volumes")
                                .valueStream()
                                .flatMap(JsonNode::propertyStream)
                                .anyMatch(field -> !PRIVATE.contains(field.getKey())));
    }

    /** 0 if the template names none. */
    long graceSeconds() {
        return template == null
                ? 0
                : template.at("/spec/terminationGracePeriodSeconds").asLong();
    }

    /** A new template each time, whose first container has a name and an image. Both the plan and the pod come from it. */
    PodTemplateSpec under(BatchJobSpec job, boolean asksForCards) {
        ObjectNode merged = template == null ? JsonNodeFactory.instance.objectNode() : template.deepCopy();
        String ownImage = job.image;
        if (job.template != null) {
            Container own =
                    PodTemplates.read(job.template).getSpec().getContainers().getFirst();
            ownImage = ownImage == null ? own.getImage() : ownImage;
            layOver(merged, job.template);
        }
        PodTemplateSpec pod = PodTemplates.read(merged);
        Container main = pod.getSpec().getContainers().getFirst();
        main.setImage(Stream.of(ownImage, image, main.getImage())
                .filter(name -> name != null && !name.isBlank())
                .findFirst()
                .orElseThrow(() -> new InvalidRequestException("neither the job nor its Partition names an image")
                        .at("spec.image")));
        if (main.getName() == null) {
            main.setName("job");
        }
        for (int i = 0; i < sharedVolumes.size(); i++) {
            mount(sharedVolumes.get(i), "fairlead-shared-" + i, pod.getSpec());
        }
        ScratchSpace.request(main, job);
        QueueTaint.tolerate(pod.getSpec());
        if (asksForCards) {
            GpuTaint.tolerate(pod.getSpec());
        }
        return pod;
    }

    /** The security context of the partition's own template. */
    PodSecurityContext securityContext() {
        return requireNonNullElseGet(
                template == null ? null : PodTemplates.read(template).getSpec().getSecurityContext(),
                PodSecurityContext::new);
    }

    private static void mount(SharedVolume shared, String name, PodSpec pod) {
        VolumeBuilder volume = new VolumeBuilder().withName(name);
        if (shared.claimName != null) {
            volume.withNewPersistentVolumeClaim(shared.claimName, false);
        } else if (shared.nfs != null) {
            int path = shared.nfs.indexOf(":/");
            volume.withNewNfs(shared.nfs.substring(path + 1), false, shared.nfs.substring(0, Math.max(0, path)));
        } else if (shared.hostPath != null) {
            volume.withNewHostPath(shared.hostPath, "Directory");
        } else {
            return;
        }
        pod.getVolumes().add(volume.build());
        List<VolumeMount> mounts = pod.getContainers().getFirst().getVolumeMounts();
        mounts.removeIf(mount -> shared.mountPath.equals(mount.getMountPath()));
        mounts.add(new VolumeMountBuilder()
                .withName(name)
                .withMountPath(shared.mountPath)
                .build());
    }

    private static void layOver(ObjectNode base, ObjectNode top) {
        top.forEachEntry((field, value) -> {
            JsonNode below = base.get(field);
            if (below instanceof ObjectNode object && value instanceof ObjectNode over) {
                layOver(object, over);
            } else if (below instanceof ArrayNode list && value instanceof ArrayNode more && ADDITIVE.contains(field)) {
                join(field, list, more);
            } else {
                base.set(field, value.deepCopy());
            }
        });
    }

    private static void join(String field, ArrayNode list, ArrayNode more) {
        String key = field.equals("volumeMounts") ? "mountPath" : "name";
        for (int i = 0; i < more.size(); i++) {
            JsonNode entry = more.get(i).deepCopy();
            if (i == 0 && field.equals("containers") && list.get(0) instanceof ObjectNode main) {
                layOver(main, (ObjectNode) entry);
                continue;
            }
            int match = 0;
            while (match < list.size()
                    && !(entry.has(key) && entry.get(key).equals(list.get(match).get(key)))) {
                match++;
            }
            if (match < list.size()) {
                list.set(match, entry);
            } else {
                list.add(entry);
            }
        }
    }
}
