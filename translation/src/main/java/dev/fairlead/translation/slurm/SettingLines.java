package dev.fairlead.translation.slurm;

import dev.fairlead.api.PreemptMode;
import dev.fairlead.api.SchedulingPolicy;
import dev.fairlead.api.SchedulingPolicySpec;
import dev.fairlead.request.InvalidRequestException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** slurm.conf's cluster-wide settings as the SchedulingPolicy. Where they are silent, Slurm's defaults are spelt out. */
final class SettingLines {
    private static final long HEAVIEST = 0xFFFF_FFFFL;

    private SettingLines() {}

    static SchedulingPolicy policy(Line line, Omissions omissions) {
        SchedulingPolicySpec spec = new SchedulingPolicySpec();
        SchedulingPolicySpec.Priority priority = priority(line, omissions);
        spec.priority = priority;

        SchedulingPolicySpec.Usage usage = new SchedulingPolicySpec.Usage();
        usage.halfLife = line.take(SlurmValues::span, "PriorityDecayHalfLife").orElse("7d");
        usage.resetPeriod = line.take("PriorityUsageResetPeriod")
                .flatMap(period -> Stream.of(SchedulingPolicySpec.Usage.Reset.values())
                        .filter(each -> each.name().equalsIgnoreCase(period))
                        .findFirst())
                .orElse(null);
        spec.usage = usage;
        for (String flag : Line.words(line.take("PriorityFlags").orElse(""))) {
            switch (Line.lower(flag)) {
                case "no_normal_all" -> priority.normalize = false;
                case "max_tres" -> usage.maxTres = true;
                case "fair_tree" -> {}
                default -> omissions.unsupported(line.placeOf("PriorityFlags"), "PriorityFlags=" + flag);
            }
        }
        line.take("MpiDefault")
                .filter(type -> !type.matches("(?i)none|pmi2"))
                .ifPresent(type -> omissions.leftOut(line.placeOf("MpiDefault"), "MpiDefault", type));
        spec.licenses = line.take(SettingLines::licenses, "Licenses").orElse(null);
        spec.killOnInvalidDependency = killsOnInvalidDependency(line, omissions) ? Boolean.TRUE : null;

        if (line.take("SchedulerType")
                .filter(type -> Line.lower(type).contains("builtin"))
                .isPresent()) {
            spec.backfill = new SchedulingPolicySpec.Backfill();
            spec.backfill.mode = SchedulingPolicySpec.Backfill.Mode.STRICT;
        }

        String type = Line.lower(line.take("PreemptType").orElse(""));
        SchedulingPolicySpec.Preemption preemption = new SchedulingPolicySpec.Preemption();
        preemption.by = type.contains("qos")
                ? SchedulingPolicySpec.Preemption.By.QOS
                : type.contains("partition") ? SchedulingPolicySpec.Preemption.By.PARTITION_TIER : null;
        preemption.mode = preemptMode(line, omissions).orElse(PreemptMode.NEVER);
        preemption.exemptTime =
                line.take(SlurmValues::span, "PreemptExemptTime").orElse(null);
        spec.preemption = preemption.by == null ? null : preemption;

        SchedulingPolicy policy = new SchedulingPolicy();
        policy.getMetadata().setName("default");
        policy.setSpec(spec);
        return policy;
    }

    static Optional<PreemptMode> preemptMode(Line line, Omissions omissions) {
        String modes = Line.lower(line.take("PreemptMode").orElse(""));
        if (modes.contains("within") || modes.contains("priority")) {
            omissions.note(
                    line.place(),
                    "PreemptMode=WITHIN and PRIORITY are left out: a job's priority plays no part in preemption");
        }
        if (modes.contains("suspend") || modes.contains("gang")) {
            omissions.note(
                    line.place(),
                    "PreemptMode=SUSPEND and GANG are left out: a pod cannot give up its cards and go on later");
        }
        return modes.contains("requeue")
                ? Optional.of(PreemptMode.REQUEUE)
                : modes.contains("cancel")
                        ? Optional.of(PreemptMode.CANCEL)
                        : modes.isEmpty() || modes.equals("cluster")
                                ? Optional.empty()
                                : Optional.of(PreemptMode.NEVER);
    }

    /** Whether every job gets whole nodes. */
    static boolean isLinear(Line line) {
        return line.take("SelectType").filter("select/linear"::equalsIgnoreCase).isPresent();
    }

    /** Older sites have the word among the SchedulerParameters. */
    private static boolean killsOnInvalidDependency(Line line, Omissions omissions) {
        boolean kills = false;
        for (String key : List.of("DependencyParameters", "SchedulerParameters")) {
            List<String> others = new ArrayList<>(Line.words(line.take(key).orElse("")));
            kills |= others.removeIf("kill_invalid_depend"::equalsIgnoreCase);
            // It is read with the topology, and means nothing without one.
            others.removeIf(word -> Line.lower(word).startsWith("max_switch_wait="));
            if (!others.isEmpty()) {
                omissions.leftOut(line.placeOf(key), key, String.join(",", others));
            }
        }
        return kills;
    }

    private static @Nullable String licenses(String text) {
        List<String> licenses = Line.words(text.replace('*', ':'));
        for (String license : licenses) {
            if (!license.matches("\\w[\\w.@+-]*(:\\d{1,9})?")) {
                throw InvalidRequestException.notA("a licence", license, "matlab:10");
            }
        }
        return licenses.isEmpty() ? null : String.join(",", licenses);
    }

    private static @Nullable Long weight(String text) {
        return Line.parseNumber(text) == null ? null : Long.valueOf(Math.min(Long.parseLong(text), HEAVIEST));
    }

    private static SchedulingPolicySpec.Priority priority(Line line, Omissions omissions) {
        boolean basic = line.take("PriorityType")
                .filter(type -> Line.lower(type).contains("basic"))
                .isPresent();
        Function<String, Long> weight = factor -> line.take(SettingLines::weight, "PriorityWeight" + factor)
                .filter(_ -> !basic)
                .orElse(0L);
        SchedulingPolicySpec.Priority priority = new SchedulingPolicySpec.Priority();
        priority.age = weight.apply("Age");
        priority.association = weight.apply("Assoc");
        priority.fairShare = weight.apply("Fairshare");
        priority.jobSize = weight.apply("JobSize");
        priority.partition = weight.apply("Partition");
        priority.qos = weight.apply("QOS");
        priority.tres = line.take(text -> SlurmValues.tres(text, line.place(), omissions), "PriorityWeightTRES")
                .filter(_ -> !basic)
                .orElse(null);
        priority.maxAge = line.take(SlurmValues::span, "PriorityMaxAge").orElse(null);
        priority.favorSmall = line.isYes("PriorityFavorSmall") ? Boolean.TRUE : null;
        return priority;
    }
}
