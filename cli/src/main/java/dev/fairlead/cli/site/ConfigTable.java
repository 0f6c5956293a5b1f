package dev.fairlead.cli.site;

import static java.util.stream.Collectors.joining;

import dev.fairlead.array.TaskSet;
import dev.fairlead.cli.print.ReportedCluster;
import dev.fairlead.cli.print.Spelling;
import dev.fairlead.cli.submit.NewJob;
import dev.fairlead.policy.Backfill;
import dev.fairlead.policy.Decay;
import dev.fairlead.policy.Policy;
import dev.fairlead.policy.Preemption;
import dev.fairlead.policy.Weights;
import dev.fairlead.request.Memory;
import dev.fairlead.request.Tres;
import dev.fairlead.translation.Rulebook;
import java.util.Map;
import java.util.TreeMap;

/** The settings of {@code scontrol show config}: those of Slurm's that say something true of Fairlead. */
final class ConfigTable {
    private static final String FIXED = """
        AccountingStorageEnforce associations,limits,qos,safe
        AccountingStorageType accounting_storage/slurmdbd
        FirstJobId 1
        JobAcctGatherType jobacct_gather/cgroup
        JobRequeue 1
        PriorityType priority/multifactor
        PrivateData none
        SelectType select/cons_tres
        SelectTypeParameters CR_CPU_MEMORY
        TrackWCKey no
        """;

    private ConfigTable() {}

    static Map<String, Object> of(Rulebook rules) {
        Policy policy = rules.policy();
        Map<String, Object> config = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        FIXED.lines().map(line -> line.split(" ", 2)).forEach(pair -> config.put(pair[0], pair[1]));
        config.put("TopologyPlugin", policy.topology().isFlat() ? "topology/default" : "topology/tree");
        config.put("ClusterName", ReportedCluster.NAME);
        config.put("SlurmctldHost[0]", ReportedCluster.NAME);
        config.put("SLURM_VERSION", ReportedCluster.RELEASE);
        config.put("MaxArraySize", TaskSet.MAX_INDEX + 1);
        config.put("MinJobAge", NewJob.USUAL_LIFE.toSeconds() + " sec");
        config.put("SchedulerType", policy.backfill().mode() == Backfill.Mode.OFF ? "sched/builtin" : "sched/backfill");
        config.put("DependencyParameters", rules.killsOnInvalidDependency() ? "kill_invalid_depend" : "(null)");
        config.put("Licenses", Spelling.orNull(licenses(policy.licenses())));
        policy.defaultPartition().ifPresent(partition -> {
            Memory usual = partition.resources().defaultMemory();
            config.put(usual.per() == Memory.Per.CPU ? "DefMemPerCPU" : "DefMemPerNode", usual.mib());
        });
        addPriority(config, policy.weights(), policy.decay());
        Preemption preemption = policy.preemption();
        config.put("PreemptMode", preemption.by() == Preemption.By.NOTHING ? "OFF" : preemption.mode());
        config.put(
                "PreemptType",
                switch (preemption.by()) {
                    case NOTHING -> "preempt/none";
                    case PARTITION_TIER -> "preempt/partition_prio";
                    case QOS -> "preempt/qos";
                });
        return config;
    }

    private static void addPriority(Map<String, Object> config, Weights weights, Decay decay) {
        config.put("PriorityDecayHalfLife", Spelling.span(decay.halfLife().toSeconds(), ""));
        config.put("PriorityMaxAge", Spelling.span(weights.maxAge().toSeconds(), ""));
        config.put("PriorityFavorSmall", weights.favorSmall() ? "Yes" : "No");
        config.put("PriorityUsageResetPeriod", decay.reset() == Decay.Reset.NEVER ? "NONE" : decay.reset());
        config.put("PriorityWeightAge", weights.age());
        config.put("PriorityWeightAssoc", weights.association());
        config.put("PriorityWeightFairShare", weights.fairShare());
        config.put("PriorityWeightJobSize", weights.jobSize());
        config.put("PriorityWeightPartition", weights.partition());
        config.put("PriorityWeightQOS", weights.qos());
        config.put("PriorityWeightTRES", Spelling.orNull(weights.tres().toString()));
    }

    private static String licenses(Tres licenses) {
        return licenses.asMap().entrySet().stream()
                .map(each -> each.getKey().substring(Tres.LICENSE.length()) + ":"
                        + each.getValue().longValue())
                .collect(joining(","));
    }
}
