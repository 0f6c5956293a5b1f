package dev.fairlead.cli.submit;

import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.SbatchOptions;
import dev.fairlead.step.ImageName;
import dev.fairlead.step.SrunComponent;
import dev.fairlead.step.StepContainer;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The images that a script's steps name. A job has one container on each node, so it is run in theirs. */
final class StepImages {
    private static final String OPTION = "--container-image";

    /** What may stand before the name of a command. */
    private static final Set<String> PREFIXES = Set.of(
            "!", "{", "command", "do", "elif", "else", "env", "exec", "if", "nohup", "then", "time", "until", "while");

    private StepImages() {}

    /**
     * The job's image: its own, or else the one that its steps spell out.
     *
     * @throws InvalidRequestException if they spell out another, or several
     */
    static Optional<ImageName> choose(@Nullable ImageName own, JobScript script, Consumer<String> warn) {
        if (!script.text().contains(OPTION) && !script.text().contains("--image")) {
            return Optional.ofNullable(own);
        }
        ImageName chosen = own;
        for (ShellCommands.Command command : ShellCommands.of(script.text())) {
            String place = script.place(command.line()) + ": " + OPTION;
            List<String> literal = imagesOf(command.words()).stream()
                    .filter(image -> image.chars().noneMatch(letter -> "$`~".indexOf(letter) >= 0))
                    .toList();
            for (String given : literal) {
                ImageName image = read(given, place);
                if (chosen == null) {
                    chosen = image;
                    warn.accept(place + ": the whole job runs in " + image + ", the script and its other steps too");
                } else if (!chosen.isSameAs(image)) {
                    throw new InvalidRequestException("the step asks for " + image + " and the job runs in " + chosen
                                    + ", but a job has one image; submit a job for each")
                            .at(place);
                }
            }
            if (own == null && literal.isEmpty() && mayNameOneForAStep(command.words())) {
                warn.accept(place + ": the image is not spelled out here, and a step fails unless it is the job's;"
                        + " name it in an #SBATCH line, or on sbatch's command line");
            }
        }
        return Optional.ofNullable(chosen);
    }

    /** Only those among srun's own options, which end at the first word that may be its program. */
    private static List<String> imagesOf(List<String> command) {
        List<String> words = fromItsName(command);
        if (words.isEmpty() || !words.getFirst().matches("(.*/)?srun")) {
            return List.of();
        }
        try {
            return SrunComponent.parse(words.subList(1, words.size())).stream()
                    .map(SrunComponent::options)
                    .flatMap(options -> imagesOf(options).stream())
                    .toList();
        } catch (InvalidRequestException srunWillSaySo) {
            return List.of();
        }
    }

    private static List<String> imagesOf(SbatchOptions options) {
        return StepContainer.IMAGE_OPTIONS.stream()
                .flatMap(option -> options.get(option).stream())
                .filter(image -> !image.isEmpty())
                .toList();
    }

    /** A line of srun may, and so may a variable that holds options. A line of sbatch names another job's. */
    private static boolean mayNameOneForAStep(List<String> command) {
        return command.stream().anyMatch(word -> word.contains(OPTION))
                && !fromItsName(command).stream().findFirst().equals(Optional.of("sbatch"));
    }

    private static List<String> fromItsName(List<String> command) {
        return command.stream()
                .dropWhile(word -> PREFIXES.contains(word) || word.matches("(?s)[A-Za-z_]\\w*=.*"))
                .toList();
    }

    private static ImageName read(String given, String place) {
        try {
            return ImageName.parse(given);
        } catch (InvalidRequestException file) {
            throw file.at(place);
        }
    }
}
