package dev.fairlead.agent;

import dev.fairlead.request.InvalidRequestException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * sattach's command line.
 *
 * @param filters the task that each of {@code --input-filter} and its like names, by the option's name
 */
record AttachOptions(
        String job, int step, boolean label, boolean layout, boolean terminal, Map<String, Integer> filters) {
    static final String INPUT = "--input-filter";
    static final String OUTPUT = "--output-filter";
    static final String ERROR = "--error-filter";

    static AttachOptions parse(List<String> arguments) {
        Set<String> flags = new HashSet<>();
        Map<String, Integer> filters = new HashMap<>();
        List<String> steps = new ArrayList<>();
        for (Iterator<String> words = arguments.iterator(); words.hasNext(); ) {
            String word = words.next();
            String[] parts = word.split("=", 2);
            if (List.of(INPUT, OUTPUT, ERROR).contains(parts[0])) {
                String task = parts.length > 1 ? parts[1] : words.hasNext() ? words.next() : "";
                if (!task.matches("\\d{1,9}")) {
                    throw InvalidRequestException.notA("a task's number", task, "0")
                            .at(parts[0]);
                }
                filters.put(parts[0], Integer.valueOf(task));
            } else if (List.of("-l", "--label", "--layout", "--pty", "-Q", "--quiet")
                    .contains(word)) {
                flags.add(word);
            } else if (word.startsWith("-")) {
                throw new InvalidRequestException("unrecognized option " + word);
            } else {
                steps.add(word);
            }
        }
        if (steps.size() != 1 || !steps.getFirst().matches("\\d+(_\\d+)?\\.\\d{1,9}")) {
            throw InvalidRequestException.notA("a step of srun", String.join(" ", steps), "42.0");
        }
        boolean label = flags.contains("-l") || flags.contains("--label");
        if (flags.contains("--pty") && (label || !filters.isEmpty())) {
            throw new InvalidRequestException("--pty cannot go with --label or a filter");
        }
        String[] id = steps.getFirst().split("\\.", -1);
        return new AttachOptions(
                id[0], Integer.parseInt(id[1]), label, flags.contains("--layout"), flags.contains("--pty"), filters);
    }

    /** Whether this filter lets the task through. */
    boolean passes(String filter, int task) {
        return filters.getOrDefault(filter, task) == task;
    }

    String name() {
        return job + "." + step;
    }
}
