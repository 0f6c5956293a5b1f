package dev.fairlead.request;

import java.util.EnumMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The value of {@code --tres-per-task}, which is another spelling of --cpus-per-task and --gpus-per-task. */
final class TresPerTask {
    private static final Pattern CPUS = Pattern.compile("cpu[=:](\\d+)");
    private static final Pattern GPUS = Pattern.compile("gres[/:]gpu(:[\\w.+-]+)??[=:](\\d+)");

    private TresPerTask() {}

    /** The values of those two options. */
    static Map<RequestOption, String> parse(String text) {
        Map<RequestOption, String> values = new EnumMap<>(RequestOption.class);
        for (String entry : text.split(",", -1)) {
            Matcher cpus = CPUS.matcher(entry);
            Matcher gpus = GPUS.matcher(entry);
            if (cpus.matches()) {
                values.put(RequestOption.CPUS_PER_TASK, cpus.group(1));
            } else if (gpus.matches()) {
                String type = gpus.group(1) == null ? "" : gpus.group(1).substring(1) + ":";
                values.merge(RequestOption.GPUS_PER_TASK, type + gpus.group(2), (first, next) -> first + "," + next);
            } else {
                throw InvalidRequestException.notA("a number of CPUs or whole GPUs", entry, "cpu=4 or gres/gpu=1");
            }
        }
        return values;
    }
}
