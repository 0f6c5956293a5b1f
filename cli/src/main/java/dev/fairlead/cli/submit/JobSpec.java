package dev.fairlead.cli.submit;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.array.JobArray;
import dev.fairlead.array.TaskSet;
import dev.fairlead.cli.input.TextFile;
import dev.fairlead.cli.input.When;
import dev.fairlead.dependency.Dependency;
import dev.fairlead.request.Gres;
import dev.fairlead.request.HostList;
import dev.fairlead.request.InvalidRequestException;
import dev.fairlead.request.JobWideRequest;
import dev.fairlead.request.Licenses;
import dev.fairlead.request.Memory;
import dev.fairlead.request.Request;
import dev.fairlead.request.RequestOption;
import dev.fairlead.request.ResourceRules;
import dev.fairlead.request.SbatchOptions;
import dev.fairlead.request.TimeLimit;
import dev.fairlead.request.TopologyRequest;
import dev.fairlead.step.ImageName;
import dev.fairlead.step.Warning;
import dev.fairlead.translation.slurm.Names;
import dev.fairlead.translation.slurm.Quantities;
import java.nio.file.Path;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * sbatch's options as the fields of a BatchJob's spec. It is a JSON tree, since binding the API's classes would take
 * longer than all the rest of a submission.
 */
final class JobSpec {
    private final ObjectNode spec = JsonNodeFactory.instance.objectNode();
    private final SbatchOptions options;

    private JobSpec(SbatchOptions options) {
        this.options = options;
    }

    /** Only what the options say, with no defaults. */
    static ObjectNode of(SbatchOptions options, Path directory, ZonedDateTime now) {
        JobSpec job = new JobSpec(options);
        job.owner();
        job.resources();
        job.jobWide();
        job.timing(now);
        job.running(directory);
        return job.spec;
    }

    /** An entry of {@code spec.components}: only the resources. */
    static ObjectNode ofComponent(SbatchOptions options, int place) {
        JobSpec component = new JobSpec(options);
        try {
            component.resources();
        } catch (InvalidRequestException invalid) {
            throw invalid.at("component " + place);
        }
        return component.spec;
    }

    private void owner() {
        text("job-name", "jobName", 1024, name -> name);
        text("uid", "user", 253, name -> name);
        text("account", "account", 253, JobSpec::name);
        text(
                "partition",
                "partition",
                1024,
                _ -> options.partitions().stream().map(JobSpec::name).collect(Collectors.joining(",")));
        text("qos", "qos", 253, JobSpec::name);
        text("reservation", "reservation", 253, given -> Names.reservation(name(given)));
        if (options.nice() > 0) {
            spec.put("nice", options.nice());
        }
        text("comment", "comment", 1024, comment -> comment);
    }

    private void resources() {
        Request request = options.request();
        request.resolve(ResourceRules.DEFAULT);
        Optional.ofNullable(request.nodes()).ifPresent(nodes -> countOrText(RequestOption.NODES, nodes.toString()));
        count(RequestOption.TASKS, request.tasks());
        count(RequestOption.TASKS_PER_NODE, request.tasksPerNode());
        count(RequestOption.TASKS_PER_GPU, request.tasksPerGpu());
        count(RequestOption.CPUS_PER_TASK, request.cpusPerTask());
        count(RequestOption.CPUS_PER_GPU, request.cpusPerGpu());
        count(RequestOption.MIN_CPUS, request.minCpus());
        Optional.ofNullable(request.memory()).ifPresent(this::memory);
        Gres.onceEach(request.gres(), Math::max).stream()
                .filter(gres -> gres.count() > 0)
                .forEach(gres -> spec.withArrayProperty("gres").add(gres.toString()));
        gpus(RequestOption.GPUS, request.gpus());
        gpus(RequestOption.GPUS_PER_NODE, request.gpusPerNode());
        gpus(RequestOption.GPUS_PER_TASK, request.gpusPerTask());
        flag("exclusive", request.exclusive());
        text("constraint", "constraint", 1024, constraint -> constraint);
        text("nodelist", "nodeList", 4096, _ -> nodes(request.nodeList()));
        text("exclude", "exclude", 4096, _ -> nodes(request.exclude()));
        topology(request.topology());
    }

    private void topology(TopologyRequest request) {
        text("topology-required", "topologyRequired", 317, level -> level);
        text("topology-preferred", "topologyPreferred", 400, preference -> preference);
        if (request.preferred() != null && !spec.has("topologyPreferred")) {
            countOrText(RequestOption.SWITCHES, options.get("switches").orElseThrow());
        }
        if (request.segments() != null) {
            countOrText(RequestOption.SEGMENT, options.get("segment").orElseThrow());
        }
    }

    private void jobWide() {
        JobWideRequest request = options.jobWide();
        text("licenses", "licenses", 1024, _ -> Licenses.format(request.licenses()));
        text("prefer", "prefer", 1024, features -> features);
        flag("exclusiveUser", request.exclusiveUser());
    }

    private static String nodes(List<String> names) {
        return HostList.compress(names.stream().map(Names::node).toList());
    }

    private void memory(Memory memory) {
        switch (memory.per()) {
            case ALL -> spec.put("memory", "all");
            case NODE -> spec.put("memory", Quantities.ofMiB(memory.mib()));
            case CPU -> spec.put("memoryPerCpu", Quantities.ofMiB(memory.mib()));
            case GPU -> spec.put("memoryPerGpu", Quantities.ofMiB(memory.mib()));
        }
    }

    private void gpus(RequestOption option, List<Gres> gpus) {
        String counts = gpus.stream()
                .filter(each -> each.count() > 0)
                .map(each -> (each.type() == null ? "" : each.type() + ":") + each.count())
                .collect(Collectors.joining(","));
        if (!counts.isEmpty()) {
            countOrText(option, counts);
        }
    }

    private void timing(ZonedDateTime now) {
        text("time", "timeLimit", 32, JobSpec::limit);
        text("time-min", "timeMin", 32, JobSpec::limit);
        text("array", "array", 65_536, JobSpec::array);
        text("dependency", "dependency", 16_384, terms -> {
            Dependency.parse(terms);
            return terms;
        });
        text("kill-on-invalid-dep", "killOnInvalidDependency", 0, answer -> {
            spec.put("killOnInvalidDependency", isYes(answer));
            return "";
        });
        text("begin", "begin", 64, time -> When.parse(time, now).field());
        text("deadline", "deadline", 64, time -> When.parse(time, now).field());
        flag("hold", options.has("hold"));
        flag("noRequeue", options.has("no-requeue"));
    }

    private void running(Path directory) {
        UnaryOperator<String> absolute =
                path -> directory.resolve(TextFile.path(path)).normalize().toString();
        text("image", "image", 1024, JobSpec::image);
        text("container-image", "image", 1024, JobSpec::image);
        text("chdir", "workingDirectory", 4096, absolute);
        text("container-workdir", "workingDirectory", 4096, absolute);
        for (String stream : List.of("output", "error", "input")) {
            text(stream, stream, 4096, path -> path.equalsIgnoreCase("none") ? "/dev/null" : path);
        }
        text("tmp", "tmp", 32, size -> Memory.parseMiB(size) == 0 ? "" : Quantities.ofMiB(Memory.parseMiB(size)));
        text("open-mode", "openMode", 16, JobSpec::openMode);
        text("signal", "signal", 32, given -> {
            Warning.parse(given);
            return given;
        });
    }

    private static String name(String text) {
        if (!Names.isValid(text)) {
            throw InvalidRequestException.notA("a name of letters, digits and _.+@-", text, "vision_lab");
        }
        return text;
    }

    private static String limit(String text) {
        return Quantities.ofTime(TimeLimit.parse(text));
    }

    private static String array(String text) {
        JobArray array = JobArray.parse(text.replace("[", "").replace("]", ""));
        String tasks = array.tasks().toString();
        if (array.step() > 1 && array.tasks().size() > 1) {
            var range = array.tasks().stream().summaryStatistics();
            tasks = range.getMin() + "-" + range.getMax() + ":" + array.step();
        }
        int throttle = array.throttle().orElse(Integer.MAX_VALUE);
        return throttle > TaskSet.MAX_INDEX ? tasks : tasks + "%" + throttle;
    }

    private static String image(String text) {
        return ImageName.parse(text).text();
    }

    private static boolean isYes(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "yes" -> true;
            case "no" -> false;
            default -> throw InvalidRequestException.notA("an answer", text, "yes or no");
        };
    }

    private static String openMode(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "a", "append" -> "Append";
            case "t", "truncate" -> "Truncate";
            default -> throw InvalidRequestException.notA("a mode", text, "append or truncate");
        };
    }

    /** An option with an empty value is as good as none, which is how scripts clear one. */
    private void text(String option, String field, int longest, UnaryOperator<String> reader) {
        String given = options.get(option).orElse("");
        try {
            String value = given.isEmpty() ? "" : reader.apply(given);
            if (value.length() > longest) {
                throw new InvalidRequestException("may have at most " + longest + " characters");
            } else if (!value.isEmpty()) {
                spec.put(field, value);
            }
        } catch (IllegalArgumentException unreadable) {
            throw new InvalidRequestException(String.valueOf(unreadable.getMessage())).at(options.placeOf(option));
        }
    }

    private void countOrText(RequestOption option, String value) {
        if (value.matches("\\d+")) {
            count(option, Integer.parseInt(value));
        } else {
            spec.put(option.field(), value);
        }
    }

    private void count(RequestOption option, int count) {
        if (count > 0) {
            spec.put(option.field(), count);
        }
    }

    private void flag(String field, boolean isSet) {
        if (isSet) {
            spec.put(field, true);
        }
    }
}
