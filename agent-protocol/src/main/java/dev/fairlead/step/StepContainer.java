package dev.fairlead.step;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.SbatchOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Pyxis's options for a step. Tasks run in the container of their job, so a step fails if it asks for another.
 *
 * @param scratch a folder that all the job's sruns on this node share
 */
public record StepContainer(SbatchOptions options, Map<String, String> environment, Path scratch) {
    /** Holds the image of the job's container. */
    public static final String IMAGE_VARIABLE = "FAIRLEAD_IMAGE";

    /** Holds the name that sbatch gave that container. */
    public static final String NAME_VARIABLE = "FAIRLEAD_CONTAINER_NAME";

    /** Pyxis's and Shifter's. */
    public static final List<String> IMAGE_OPTIONS = List.of("container-image", "image");

    /** Throws if the job's container is not what the step asks for. */
    public void require() throws IOException {
        boolean namesImage = false;
        for (String option : IMAGE_OPTIONS) {
            String given = options.get(option).orElse("");
            if (!given.isEmpty()) {
                requireImage(option, given);
                namesImage = true;
            }
        }
        ContainerMount.requireAll(options.get("container-mounts").orElse(""));
        String name = options.get("container-name").orElse("").replaceFirst(":.*", "");
        if (name.isEmpty() || name.equals(environment.get(NAME_VARIABLE))) {
            return;
        }
        Path known = scratch.resolve("container-" + Variables.sha256(name.getBytes(UTF_8)));
        if (namesImage) {
            Files.write(known, new byte[0]);
        } else if (!Files.exists(known)) {
            throw new InvalidRequestException(
                            "this job has no container called " + name + "; give --container-image too")
                    .at("--container-name");
        }
    }

    private void requireImage(String option, String given) {
        String own = environment.getOrDefault(IMAGE_VARIABLE, "");
        try {
            ImageName wanted = ImageName.parse(given);
            if (!wanted.isSameAs(new ImageName(own))) {
                throw new InvalidRequestException("the step asks for " + wanted
                        + ", but all steps run in the job's image" + (own.isEmpty() ? "" : ", " + own)
                        + "; name it in an #SBATCH line, or on sbatch's command line");
            }
        } catch (InvalidRequestException another) {
            throw another.at("--" + option);
        }
    }
}
