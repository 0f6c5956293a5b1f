package dev.fairlead.agent;

import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.step.SrunComponent;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads srun's {@code --pty}. */
final class StepTerminal {
    private StepTerminal() {}

    /** The size of the first task's terminal, or null if it is to have none. */
    static @Nullable WindowSize of(List<SrunComponent> parts, Console console, Consumer<String> warn)
            throws InterruptedException {
        if (parts.stream().noneMatch(part -> part.options().has("pty"))) {
            return null;
        }
        for (SrunComponent part : parts) {
            if (!part.options().get("pty").orElse("").isEmpty()) {
                throw new InvalidRequestException("--pty takes no value: the terminal is srun's standard input");
            }
            for (String option : List.of("input", "output", "error", "label")) {
                if (part.options().has(option)) {
                    throw new InvalidRequestException("--" + option + " cannot go with --pty");
                }
            }
        }
        WindowSize size = console.window();
        if (size == null) {
            warn.accept("Not using a pseudo-terminal, disregarding --pty option");
        }
        return size;
    }
}
