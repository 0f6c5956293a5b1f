package dev.fairlead.translation.live;

import static java.util.stream.Collectors.joining;

import dev.fairlead.api.BatchJobSpec;
import dev.fairlead.api.JobComponent;
import dev.fairlead.api.MailType;
import dev.fairlead.translation.JobReader;
import dev.fairlead.translation.PodSetReader;
import dev.fairlead.translation.job.Job;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What a job's spec says, by sbatch's long option names. */
final class SpecOptions {
    private SpecOptions() {}

    /** The options of a request that could not be read are left out. */
    static Map<String, String> of(Job job, boolean readable) {
        BatchJobSpec spec = job.resource().getSpec();
        Map<String, String> options = new TreeMap<>();
        BiConsumer<String, @Nullable Object> put =
                (name, value) -> Optional.ofNullable(value).ifPresent(given -> options.put(name, given.toString()));
        if (readable) {
            JobReader.options(spec, null).forEach((option, value) -> options.put(option.flag(), value));
            for (int place = 0; place < spec.components.size(); place++) {
                options.put("component-" + place, optionsOf(spec.components.get(place)));
            }
        }
        if (spec.workload != null) {
            options.put(
                    "pod-sets",
                    spec.workload.podSets().stream()
                            .map(set -> set.name() + ":" + set.count())
                            .collect(joining(",")));
            if (readable) {
                PodSetReader.cardsPerNode(spec.workload).ifPresent(cards -> put.accept("gres", cards));
            }
        }
        put.accept("dependency", spec.dependency);
        put.accept("reservation", spec.reservation);
        put.accept("licenses", spec.licenses);
        put.accept("prefer", spec.prefer);
        if (Boolean.TRUE.equals(spec.exclusiveUser)) {
            options.putIfAbsent("exclusive", "user");
        }
        put.accept("comment", spec.comment);
        put.accept("tmp", spec.tmp == null ? null : spec.tmp.getValue());
        if (!spec.mailType.isEmpty()) {
            put.accept("mail-type", spec.mailType.stream().map(MailType::name).collect(joining(",")));
            put.accept("mail-user", spec.mailUser);
        }
        put.accept("chdir", spec.workingDirectory);
        put.accept("output", spec.output);
        put.accept("error", spec.error);
        put.accept("input", spec.input);
        put.accept("nice", spec.nice);
        put.accept("begin", spec.begin);
        put.accept("deadline", spec.deadline);
        put.accept("no-requeue", Boolean.TRUE.equals(spec.noRequeue) ? "" : null);
        put.accept("batch", job.isScript() ? "" : null);
        return options;
    }

    private static String optionsOf(JobComponent component) {
        return JobReader.options(component.asSpec(), null).entrySet().stream()
                .map(each -> "--" + each.getKey().flag() + (each.getValue().isEmpty() ? "" : "=" + each.getValue()))
                .collect(joining(" "));
    }
}
