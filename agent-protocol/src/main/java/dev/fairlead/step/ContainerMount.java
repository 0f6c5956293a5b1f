package dev.fairlead.step;

import dev.fairlead.request.InvalidRequestException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * One entry of Pyxis's {@code --container-mounts}. A job has the volumes of its Partition and no others, so an entry can
 * only ask that a path be where it is.
 */
public record ContainerMount(String path, boolean readOnly) {
    /** Holds the value that sbatch was given, for the job's agent to check. */
    public static final String VARIABLE = "FAIRLEAD_CONTAINER_MOUNTS";

    /** Reads {@code SOURCE[:TARGET[:FLAG+FLAG]]}, or several joined by commas. */
    public static List<ContainerMount> parseList(String text) {
        return Stream.of(text.split(",", -1))
                .filter(entry -> !entry.isEmpty())
                .map(ContainerMount::parse)
                .toList();
    }

    private static ContainerMount parse(String entry) {
        String[] parts = entry.split(":", 3);
        String source = withoutLastSlash(parts[0]);
        if (parts.length > 1 && !withoutLastSlash(parts[1]).equals(source)) {
            throw new InvalidRequestException(parts[0] + " cannot be mounted at " + parts[1] + ", since a job has the"
                    + " volumes of its Partition, at their own paths; use the path " + parts[0]);
        } else if (!source.startsWith("/")) {
            throw InvalidRequestException.notA("an absolute path", parts[0], "/data");
        }
        return new ContainerMount(
                source, parts.length > 2 && List.of(parts[2].split("\\+", -1)).contains("ro"));
    }

    /** Throws unless this container has each of the paths as it is asked for. */
    public static void requireAll(String list) {
        try {
            parseList(list).forEach(ContainerMount::require);
        } catch (InvalidRequestException missing) {
            throw missing.at("--container-mounts");
        }
    }

    private void require() {
        if (!Files.exists(Path.of(path))) {
            throw new InvalidRequestException("the job has no " + path + ", since its Partition does not share it");
        } else if (readOnly && Files.isWritable(Path.of(path))) {
            throw new InvalidRequestException("the job may write to " + path + ", and that cannot be made read-only");
        }
    }

    private static String withoutLastSlash(String path) {
        return path.replaceFirst("(?<=.)/$", "");
    }
}
