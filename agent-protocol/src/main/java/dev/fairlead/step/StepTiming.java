package dev.fairlead.step;

import static java.util.Objects.requireNonNullElse;

import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.SbatchOptions;
import dev.fairlead.request.TimeLimit;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How long srun waits for its step, and when it ends the step's tasks.
 *
 * @param forRoom how long the step may wait for others; null for as long as it takes
 * @param afterFirstExit how long the other tasks may outlive the first that ends; zero for as long as they take
 */
public record StepTiming(@Nullable Duration forRoom, TimeLimit limit, boolean killOnBadExit, Duration afterFirstExit) {

    public static StepTiming of(List<StepComponent> components) {
        TimeLimit limit = TimeLimit.UNLIMITED;
        for (StepComponent component : components) {
            limit = limit.min(requireNonNullElse(component.options().request().timeLimit(), TimeLimit.UNLIMITED));
        }
        SbatchOptions options = components.getLast().options();
        return new StepTiming(
                options.has("immediate") ? Duration.ofSeconds(number(options, "immediate", 0)) : null,
                limit,
                options.has("kill-on-bad-exit") && number(options, "kill-on-bad-exit", 1) != 0,
                Duration.ofSeconds(number(options, "wait", 0)));
    }

    private static int number(SbatchOptions options, String option, int otherwise) {
        String text = options.get(option).orElse("");
        if (text.isEmpty()) {
            return otherwise;
        } else if (!text.matches("\\d{1,9}")) {
            throw InvalidRequestException.notA("a whole number", text, "1").at(options.placeOf(option));
        }
        return Integer.parseInt(text);
    }
}
