package dev.fairlead.step;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What the operator tells the first agent of a job while it runs. Each version replaces the one before.
 *
 * @param signals the latest, each with a number that is higher than those of earlier ones
 * @param warnings sentences for the job's output, each to be written once
 */
public record Orders(
        @Nullable Duration timeLimit,
        List<Delivery> signals,
        @Nullable Preempted preempted,
        List<String> warnings) {

    /** Orders without warnings. */
    public Orders(@Nullable Duration timeLimit, List<Delivery> signals, @Nullable Preempted preempted) {
        this(timeLimit, signals, preempted, List.of());
    }

    /** Who gets a signal: the tasks of srun, the script's own process, or everything. */
    public enum Target {
        STEPS,
        BATCH,
        FULL
    }

    /** Written {@code 3 USR1 batch}. */
    public record Delivery(int number, PosixSignal signal, Target target) {
        public static Delivery parse(String text) {
            String[] words = text.split(" ", -1);
            return new Delivery(
                    Integer.parseInt(words[0]),
                    PosixSignal.parse(words[1]),
                    Target.valueOf(words[2].toUpperCase(Locale.ROOT)));
        }

        @Override
        public String toString() {
            return number + " " + signal + " " + target.name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * The job must stop.
     *
     * @param notice how long one that has a {@link Warning} may go on after that, before TERM
     * @param grace how long until KILL
     */
    public record Preempted(Duration notice, Duration grace) {}

    public static Orders parse(String text) {
        Lines lines = Lines.parse(text);
        Duration notice = duration(lines, "notice");
        Duration grace = duration(lines, "grace");
        return new Orders(
                duration(lines, "timeLimit"),
                lines.all("signal").stream().map(Delivery::parse).toList(),
                notice == null || grace == null ? null : new Preempted(notice, grace),
                lines.all("warning"));
    }

    private static @Nullable Duration duration(Lines lines, String name) {
        String text = lines.find(name);
        return text == null ? null : Duration.ofSeconds(Long.parseLong(text));
    }

    @Override
    public String toString() {
        Lines lines = new Lines().addAll("signal", signals).addAll("warning", warnings);
        if (timeLimit != null) {
            lines.add("timeLimit", timeLimit.toSeconds());
        }
        if (preempted != null) {
            lines.add("notice", preempted.notice.toSeconds()).add("grace", preempted.grace.toSeconds());
        }
        return lines.toString();
    }
}
