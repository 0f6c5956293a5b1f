package dev.fairlead.operator.pod;

import dev.fairlead.api.Fairlead;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.DownwardAPIVolumeFile;
import io.fabric8.kubernetes.api.model.DownwardAPIVolumeFileBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a pod files, each from an annotation, so that it needs no other object and no right to the API. */
final class PodFiles {
    static final String VOLUME = "fairlead-job";
    static final VolumeMount MOUNT = mount(VOLUME, "/fairlead/job");

    private final Pod pod;
    private final List<DownwardAPIVolumeFile> files = new ArrayList<>();

    PodFiles(Pod pod) {
        this.pod = pod;
    }

    /** Without text the file is empty until the pod is annotated. */
    void add(String name, @Nullable String text) {
        String annotation = Fairlead.GROUP + "/" + name;
        pod.getMetadata().getAnnotations().compute(annotation, (_, _) -> text);
        files.add(new DownwardAPIVolumeFileBuilder()
                .withPath(name)
                .withNewFieldRef("v1", "metadata.annotations['" + annotation + "']")
                .build());
    }

    void finish() {
        if (!files.isEmpty()) {
            pod.getSpec()
                    .getVolumes()
                    .add(new VolumeBuilder()
                            .withName(VOLUME)
                            .withNewDownwardAPI()
                            .withDefaultMode(0555)
                            .withItems(files)
                            .endDownwardAPI()
                            .build());
        }
    }

    /** Adds an empty volume, and returns a mount of it. */
    VolumeMount scratch(String volume, String path, boolean inMemory) {
        pod.getSpec()
                .getVolumes()
                .add(new VolumeBuilder()
                        .withName(volume)
                        .withNewEmptyDir()
                        .withMedium(inMemory ? "Memory" : null)
                        .endEmptyDir()
                        .build());
        return mount(volume, path);
    }

    static VolumeMount mount(String volume, String path) {
        return new VolumeMountBuilder().withName(volume).withMountPath(path).build();
    }

    /** Lays one file of a volume over the image's, unless the template has put something there. */
    static void mountFile(Container container, String path, String volume, String file) {
        if (container.getVolumeMounts().stream().noneMatch(mount -> path.equals(mount.getMountPath()))) {
            container
                    .getVolumeMounts()
                    .add(mount(volume, path).edit().withSubPath(file).build());
        }
    }
}
