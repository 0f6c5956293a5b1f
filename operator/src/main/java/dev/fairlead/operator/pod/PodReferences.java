package dev.fairlead.operator.pod;

import dev.fairlead.cluster.Node;
import dev.fairlead.operator.server.ApiErrors;
import dev.fairlead.operator.server.ApiServer;
import dev.fairlead.translation.VolumePlacement;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapEnvSource;
import io.fabric8.kubernetes.api.model.ConfigMapKeySelector;
import io.fabric8.kubernetes.api.model.ConfigMapProjection;
import io.fabric8.kubernetes.api.model.ConfigMapVolumeSource;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvFromSource;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarSource;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretEnvSource;
import io.fabric8.kubernetes.api.model.SecretKeySelector;
import io.fabric8.kubernetes.api.model.SecretProjection;
import io.fabric8.kubernetes.api.model.SecretVolumeSource;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeProjection;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks for the claims, storage classes, ConfigMaps and Secrets without which pods cannot start. The API server does not. */
final class PodReferences {

    private enum Kind {
        CLAIM("PersistentVolumeClaim"),
        STORAGE_CLASS("StorageClass"),
        CONFIG_MAP("ConfigMap"),
        SECRET("Secret");

        final String word;

        Kind(String word) {
            this.word = word;
        }
    }

    private record Reference(Kind kind, String namespace, String name, List<String> keys) {}

    private final ApiServer server;
    private final List<Node> nodes;
    private final boolean needsProof;

    /**
     * @param nodes those that the pods would have
     * @param needsProof a Secret of which nothing can be learnt counts as missing
     */
    PodReferences(ApiServer server, List<Node> nodes, boolean needsProof) {
        this.nodes = nodes;
        this.server = server;
        this.needsProof = needsProof;
    }

    /** As a sentence. */
    Optional<String> firstMissing(List<Pod> pods) {
        for (Reference each :
                pods.stream().flatMap(pod -> new Finder(pod).all()).distinct().toList()) {
            Optional<String> fault = faultOf(each);
            if (fault.isPresent()) {
                return Optional.of(
                        "Its pods need " + each.kind.word + " " + each.name + ", which " + fault.get() + ".");
            }
        }
        return Optional.empty();
    }

    private Optional<String> faultOf(Reference reference) {
        Optional<String> missing = Optional.of("does not exist");
        return switch (reference.kind) {
            case CLAIM ->
                server.readNamed(new PersistentVolumeClaim(), reference.namespace, reference.name)
                        .map(this::faultOfClaim)
                        .orElse(missing);
            case STORAGE_CLASS ->
                server.readNamed(new StorageClass(), null, reference.name).isPresent() ? Optional.empty() : missing;
            case CONFIG_MAP ->
                server.readNamed(new ConfigMap(), reference.namespace, reference.name)
                        .map(map -> reference.keys.stream()
                                .filter(key -> !map.getData().containsKey(key)
                                        && !map.getBinaryData().containsKey(key))
                                .findFirst()
                                .map(key -> "has no key " + key))
                        .orElse(missing);
            case SECRET -> ApiServer.isName(reference.name) ? faultOfSecret(reference) : missing;
        };
    }

    private Optional<String> faultOfClaim(PersistentVolumeClaim claim) {
        if (claim.isMarkedForDeletion()) {
            return Optional.of("is being deleted");
        }
        if (claim.getStatus() == null || !"Bound".equals(claim.getStatus().getPhase())) {
            return Optional.of("is not bound").filter(_ -> !waitsForItsPod(claim));
        }
        return server.readNamed(new PersistentVolume(), null, claim.getSpec().getVolumeName())
                .flatMap(volume -> nodes.stream()
                        .filter(node -> !VolumePlacement.admits(volume, node))
                        .findFirst())
                .map(node -> "cannot be mounted on " + node.name());
    }

    private boolean waitsForItsPod(PersistentVolumeClaim claim) {
        return server.readNamed(new StorageClass(), null, claim.getSpec().getStorageClassName())
                .filter(found -> "WaitForFirstConsumer".equals(found.getVolumeBindingMode()))
                .isPresent();
    }

    /** The operator may not read users' Secrets. A dry run of creating one tells whether the name is taken. */
    private Optional<String> faultOfSecret(Reference reference) {
        var secret = new Secret();
        secret.setMetadata(new ObjectMetaBuilder()
                .withNamespace(reference.namespace)
                .withName(reference.name)
                .build());
        try {
            var _ = server.dryRunCreate(secret);
            return Optional.of("does not exist");
        } catch (KubernetesClientException e) {
            if (ApiErrors.isConflict(e)) {
                return Optional.empty();
            }
            if (!ApiErrors.isRefusal(e)) {
                throw e;
            }
            // An admission rule, or a quota of Secrets, answered before the name was looked up.
            return Optional.of("cannot be shown to exist").filter(_ -> needsProof);
        }
    }

    /** Collects what one pod refers to, but for what it calls optional. */
    private static final class Finder {
        private final Pod pod;
        private final List<Reference> found = new ArrayList<>();

        Finder(Pod pod) {
            this.pod = pod;
        }

        Stream<Reference> all() {
            Set<String> mounted = new HashSet<>();
            for (List<Container> containers :
                    List.of(pod.getSpec().getInitContainers(), pod.getSpec().getContainers())) {
                for (Container container : containers) {
                    container.getVolumeMounts().forEach(mount -> mounted.add(mount.getName()));
                    container.getEnvFrom().forEach(this::add);
                    container.getEnv().stream()
                            .map(EnvVar::getValueFrom)
                            .filter(Objects::nonNull)
                            .forEach(this::add);
                }
            }
            for (Volume volume : pod.getSpec().getVolumes()) {
                // kube-scheduler wants every claim, whereas the kubelet passes over a volume that nothing mounts.
                if (volume.getPersistentVolumeClaim() != null) {
                    add(Kind.CLAIM, volume.getPersistentVolumeClaim().getClaimName(), false, List.of());
                } else if (volume.getEphemeral() != null) {
                    Optional.ofNullable(volume.getEphemeral().getVolumeClaimTemplate())
                            .map(template -> template.getSpec())
                            .map(claim -> claim.getStorageClassName())
                            .filter(name -> !name.isEmpty())
                            .ifPresent(name -> add(Kind.STORAGE_CLASS, name, false, List.of()));
                } else if (mounted.contains(volume.getName())) {
                    add(volume);
                }
            }
            return found.stream();
        }

        private void add(EnvFromSource source) {
            ConfigMapEnvSource map = source.getConfigMapRef();
            if (map != null) {
                add(Kind.CONFIG_MAP, map.getName(), map.getOptional(), List.of());
            }
            SecretEnvSource secret = source.getSecretRef();
            if (secret != null) {
                add(Kind.SECRET, secret.getName(), secret.getOptional(), List.of());
            }
        }

        private void add(EnvVarSource source) {
            ConfigMapKeySelector map = source.getConfigMapKeyRef();
            if (map != null) {
                add(Kind.CONFIG_MAP, map.getName(), map.getOptional(), List.of(map.getKey()));
            }
            SecretKeySelector secret = source.getSecretKeyRef();
            if (secret != null) {
                add(Kind.SECRET, secret.getName(), secret.getOptional(), List.of());
            }
        }

        private void add(Volume volume) {
            ConfigMapVolumeSource map = volume.getConfigMap();
            if (map != null) {
                add(Kind.CONFIG_MAP, map.getName(), map.getOptional(), keysOf(map.getItems()));
            }
            SecretVolumeSource secret = volume.getSecret();
            if (secret != null) {
                add(Kind.SECRET, secret.getSecretName(), secret.getOptional(), List.of());
            }
            if (volume.getProjected() != null) {
                volume.getProjected().getSources().forEach(this::add);
            }
        }

        private void add(VolumeProjection source) {
            ConfigMapProjection map = source.getConfigMap();
            if (map != null) {
                add(Kind.CONFIG_MAP, map.getName(), map.getOptional(), keysOf(map.getItems()));
            }
            SecretProjection secret = source.getSecret();
            if (secret != null) {
                add(Kind.SECRET, secret.getName(), secret.getOptional(), List.of());
            }
        }

        private void add(Kind kind, String name, @Nullable Boolean optional, List<String> keys) {
            if (!Boolean.TRUE.equals(optional)) {
                found.add(new Reference(kind, pod.getMetadata().getNamespace(), name, keys));
            }
        }

        private static List<String> keysOf(List<KeyToPath> items) {
            return items.stream().map(KeyToPath::getKey).toList();
        }
    }
}
