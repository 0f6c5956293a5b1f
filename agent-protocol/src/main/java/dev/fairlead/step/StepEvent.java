package dev.fairlead.step;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One line of a pod's step log, in which its agent records what the job's steps do on that node. {@code toString}
 * gives the line without its newline: words with a space between them, and {@code -} for what was not measured.
 *
 * <p>A step that has begun and never ends was killed together with its agent.
 */
public sealed interface StepEvent {
    /** The emptyDir that holds the log. */
    String VOLUME = "fairlead-steps";

    String FILE = "log";

    /** The id and the name of the step that is the job's script. */
    String BATCH = "batch";

    int LONGEST_NAME = 64;

    /** As sacct writes it after the job's id and a dot: {@code batch}, {@code 0}, or {@code 0+1} for a component. */
    String step();

    Instant at();

    /**
     * The step's tasks have been started.
     *
     * @param tasks how many the step has on this node
     * @param pids of those that could be started, in the container's own namespace
     */
    record Began(String step, Instant at, String name, int tasks, List<Long> pids) implements StepEvent {
        public Began {
            StringBuilder printable = new StringBuilder();
            for (int index = 0, count = 0; index < name.length() && count < LONGEST_NAME; count++) {
                int letter = name.codePointAt(index);
                printable.appendCodePoint(Character.isISOControl(letter) ? '?' : letter);
                index += Character.charCount(letter);
            }
            name = printable.toString();
        }

        @Override
        public String toString() {
            String list =
                    pids.isEmpty() ? null : pids.stream().map(String::valueOf).collect(joining(","));
            return line("began", step, at.toEpochMilli(), tasks, list, name);
        }
    }

    /** The CPUs and cards that a step of srun was given on this node. It follows {@link Began}. */
    record Allocated(String step, Instant at, int cpus, int gpus) implements StepEvent {
        @Override
        public String toString() {
            return line("allocated", step, at.toEpochMilli(), cpus, gpus);
        }
    }

    /**
     * The last of the step's tasks on this node has ended.
     *
     * @param exitCode the highest of the node's tasks, and 0 if there is a signal
     * @param signal the one that killed a task, or 0
     * @param userCpu of all the node's tasks and their children. Likewise {@code systemCpu}.
     * @param maxRssBytes the peak of the largest task, with its children
     */
    record Ended(
            String step,
            Instant at,
            int exitCode,
            int signal,
            @Nullable Duration userCpu,
            @Nullable Duration systemCpu,
            @Nullable Long maxRssBytes)
            implements StepEvent {

        @Override
        public String toString() {
            return line(
                    "ended",
                    step,
                    at.toEpochMilli(),
                    exitCode,
                    signal,
                    userCpu == null ? null : userCpu.toMillis(),
                    systemCpu == null ? null : systemCpu.toMillis(),
                    maxRssBytes);
        }
    }

    /** Empty for any other line, since the job itself can write to the log, and a later agent may know more events. */
    static Optional<StepEvent> parse(String line) {
        String[] words = line.split(" ", line.startsWith("began ") ? 6 : 9);
        if (words.length < 5 || !words[1].matches("batch|\\d{1,9}(\\+\\d{1,3})?")) {
            return Optional.empty();
        }
        try {
            Instant at = Instant.ofEpochMilli(number(words[2], 1L << 44));
            if (words[0].equals("allocated")) {
                return Optional.of(
                        new Allocated(words[1], at, (int) number(words[3], 1 << 20), (int) number(words[4], 1 << 10)));
            }
            if (words[0].equals("began") && words.length == 6) {
                List<Long> pids = words[4].equals("-")
                        ? List.of()
                        : Stream.of(words[4].split(",", -1))
                                .map(pid -> number(pid, Integer.MAX_VALUE))
                                .toList();
                return Optional.of(new Began(words[1], at, words[5], (int) number(words[3], 1 << 20), pids));
            }
            if (words[0].equals("ended") && words.length >= 8) {
                return Optional.of(new Ended(
                        words[1],
                        at,
                        (int) number(words[3], 255),
                        (int) number(words[4], 64),
                        millis(words[5]),
                        millis(words[6]),
                        words[7].equals("-") ? null : number(words[7], 1L << 50)));
            }
            return Optional.empty();
        } catch (NumberFormatException notOurs) {
            return Optional.empty();
        }
    }

    private static @Nullable Duration millis(String word) {
        return word.equals("-") ? null : Duration.ofMillis(number(word, 1L << 44));
    }

    /** The bounds are far above anything real, and low enough that sums cannot overflow. */
    private static long number(String word, long largest) {
        long number = Long.parseLong(word);
        if (number < 0 || number > largest) {
            throw new NumberFormatException(word);
        }
        return number;
    }

    private static String line(String event, @Nullable Object... words) {
        StringBuilder line = new StringBuilder(event);
        for (Object word : words) {
            line.append(' ').append(word == null ? "-" : word);
        }
        return line.toString();
    }
}
