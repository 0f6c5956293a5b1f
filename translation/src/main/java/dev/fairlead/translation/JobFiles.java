package dev.fairlead.translation;

import dev.fairlead.api.BatchJob;
import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.api.SharedVolume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a script's output goes besides its pod's log. A file on no volume would end with the pod, so none is written.
 *
 * @param note says so, if that is the case
 */
public record JobFiles(
        @Nullable String output,
        @Nullable String error,
        @Nullable String note) {
    public static final JobFiles NONE = new JobFiles(null, null, null);

    public static JobFiles of(BatchJob job, String partition, Rulebook rules) {
        BatchJobSpec spec = job.getSpec();
        if (spec.output == null && spec.error == null) {
            return NONE;
        }
        List<SharedVolume> shared = rules.podDefaults(partition).sharedVolumes();
        List<String> mounts = Stream.concat(
                        Stream.of("/dev"),
                        Stream.concat(
                                shared.stream().map(volume -> volume.mountPath),
                                JobReader.template(job, partition, rules)
                                        .getSpec()
                                        .getContainers()
                                        .getFirst()
                                        .getVolumeMounts()
                                        .stream()
                                        .map(VolumeMount::getMountPath)))
                .toList();
        Predicate<String> lasts = file -> file.startsWith("/")
                ? isUnder(file, mounts)
                : spec.workingDirectory == null || isUnder(spec.workingDirectory, mounts);
        // Where there are shared volumes, an absolute path beside them may be a typo, which should fail the job.
        Predicate<String> tried = lasts.or(file -> file.startsWith("/") && !shared.isEmpty());
        String lost = Stream.concat(Stream.ofNullable(spec.output), Stream.ofNullable(spec.error))
                .filter(lasts.negate())
                .findFirst()
                .orElse(null);
        return new JobFiles(
                Optional.ofNullable(spec.output).filter(tried).orElse(null),
                Optional.ofNullable(spec.error).filter(tried).orElse(null),
                lost == null
                        ? null
                        : tried.test(lost)
                                ? lost
                                        + " is on no shared volume, so it ends with the pod, and fails the job if it cannot be written; the job's log has the output too"
                                : lost + " would be on no shared volume, so the output is only in the job's log");
    }

    private static boolean isUnder(String path, List<String> mounts) {
        return mounts.stream()
                .anyMatch(mount -> (path + "/").startsWith(String.valueOf(mount).replaceFirst("/*$", "/")));
    }
}
