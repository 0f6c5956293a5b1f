package dev.fairlead.translation;

import static dev.fairlead.request.TresText.amounts;
import static dev.fairlead.translation.Yaml.object;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.Account;
import dev.fairlead.api.BatchJob;
import dev.fairlead.api.NodeProfile;
import dev.fairlead.api.Partition;
import dev.fairlead.api.Qos;
import dev.fairlead.api.SchedulingPolicy;
import dev.fairlead.policy.Access;
import dev.fairlead.policy.Backfill;
import dev.fairlead.policy.Decay;
import dev.fairlead.policy.Limits;
import dev.fairlead.policy.Policy;
import dev.fairlead.policy.Preemption;
import dev.fairlead.policy.Weights;
import dev.fairlead.request.Memory;
import dev.fairlead.request.NodeRange;
import dev.fairlead.request.ResourceRules;
import dev.fairlead.request.TimeLimit;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RulebookTest {
    @Test
    void everySettingReachesThePolicy() {
        Policy policy = Rulebook.of(List.of(object(SchedulingPolicy.class, "default", """
                        priority: {age: 1, association: 2, fairShare: 3, jobSize: 4, partition: 5, qos: 6, tres: cpu=7,
                                   maxAge: 1-0, favorSmall: true, normalize: false},
                        usage: {halfLife: 0s, resetPeriod: Monthly},
                        backfill: {mode: WholeNodes, planningBudget: 5s},
                        preemption: {by: Qos, mode: Cancel, exemptTime: 90s}""")))
                .policy();

        assertThat(policy.weights())
                .isEqualTo(new Weights(1, 2, 3, 4, 5, 6, amounts("cpu=7"), Duration.ofDays(1), true, false));
        assertThat(policy.decay()).isEqualTo(new Decay(Duration.ZERO, Decay.Reset.MONTHLY));
        assertThat(policy.backfill()).isEqualTo(new Backfill(Backfill.Mode.WHOLE_NODES, Duration.ofSeconds(5)));
        assertThat(policy.preemption())
                .isEqualTo(new Preemption(Preemption.By.QOS, Preemption.Mode.CANCEL, Duration.ofSeconds(90)));
    }

    @Test
    void everyFieldOfAQosReachesIt() {
        var qos = Rulebook.of(List.of(object(Qos.class, "high", """
                        slurmName: High_QOS, priority: 9, usageFactor: 2, noDecay: true, preempt: [normal], preemptMode: Never,
                        graceTime: 2m, preemptExemptTime: 1h,
                        limits: {grpTres: cpu=1, grpTresMins: cpu=2, grpTresRunMins: cpu=3, maxTresPerJob: mem=1G,
                                 maxTresPerNode: "gres/gpu:A100=0.5", maxTresPerUser: cpu=6, grpJobs: 7, maxJobs: 0,
                                 maxSubmitJobs: 9, maxWall: 2d}""")))
                .policy()
                .qos()
                .get("High_QOS");

        var limits = new Limits(
                amounts("cpu=1"),
                amounts("cpu=2"),
                amounts("cpu=3"),
                amounts("mem=1024"),
                amounts("gres/gpu:a100=0.5"),
                amounts("cpu=6"),
                7,
                0,
                9,
                TimeLimit.parse("2-0"));
        assertThat(qos)
                .isEqualTo(new dev.fairlead.policy.Qos(
                        "High_QOS",
                        9,
                        2,
                        true,
                        limits,
                        Set.of("normal"),
                        Preemption.Mode.OFF,
                        Duration.ofMinutes(2),
                        Duration.ofHours(1)));
    }

    @Test
    void everyFieldOfAPartitionReachesIt() {
        var partition = Rulebook.of(List.of(object(Partition.class, "gpu", """
                        default: true, nodes: "n[1-2]", nodeSelector: {zone: a}, state: Drain, defaultTime: 10, maxTime: 1d,
                        minNodes: 2, maxNodes: 3, defaultMemoryPerNode: 1G, defaultMemoryPerGpu: 2Gi, maxMemoryPerCpu: 4Gi,
                        defaultCpusPerGpu: 5, denyAccounts: [arts], allowQos: [normal], qos: normal, priorityTier: 6,
                        priorityFactor: 7, billingWeights: mem=1G, placement: Spread, preemptMode: Cancel, graceTime: 8s""")))
                .policy()
                .defaultPartition()
                .orElseThrow();

        assertThat(partition.nodes().contains("n2", Map.of("zone", "a"))).isTrue();
        assertThat(partition.nodes().contains("n2", Map.of("zone", "b"))).isFalse();
        assertThat(partition.nodes().contains("n3", Map.of("zone", "a"))).isFalse();
        assertThat(partition.billing().of(amounts("mem=3G"))).isEqualTo(3);
        assertThat(partition)
                .isEqualTo(dev.fairlead.policy.Partition.named("gpu")
                        .isDefault(true)
                        .nodes(partition.nodes())
                        .state(dev.fairlead.policy.Partition.State.DRAIN)
                        .defaultTime(TimeLimit.ofMinutes(10))
                        .maxTime(TimeLimit.ofMinutes(1440))
                        .nodeBounds(new NodeRange(2, 3))
                        .resources(new ResourceRules(
                                new Memory(Memory.Per.NODE, 954), 2048, new Memory(Memory.Per.CPU, 4096), 5))
                        .accounts(new Access(List.of(), List.of("arts")))
                        .allowedQos(new Access(List.of("normal"), List.of()))
                        .qos("normal")
                        .priorityTier(6)
                        .priorityFactor(7)
                        .billing(partition.billing())
                        .placement(dev.fairlead.policy.Partition.Placement.SPREAD)
                        .preemptMode(Preemption.Mode.CANCEL)
                        .graceTime(Duration.ofSeconds(8))
                        .build());
    }

    @Test
    void aBadObjectHarmsOnlyItselfAndItsOwnJobs() {
        var main = object(Partition.class, "main", "default: true, image: busybox");
        var twin = object(Partition.class, "twin", "slurmName: main");
        var odd = object(Partition.class, "odd", "nodes: 'n[3-1]'");
        var guests = object(Account.class, "guests", "default: true");
        var lab = object(Account.class, "lab", "limits: {grpTres: 'cpu=1,cpu=2'}, users: [{name: ann}]");
        var arts = object(Account.class, "arts", "users: [{name: ben, defaultQos: gone}]");

        Rulebook rules = Rulebook.of(
                List.of(main, twin, odd, guests, lab, arts, Yaml.read(Qos.class, "metadata: {name: bare}")));

        assertThat(rules.problem(main)).isEmpty();
        assertThat(rules.problem(twin)).contains("the name main is taken by Partition main");
        assertThat(rules.problem(odd).orElseThrow()).startsWith("spec.nodes: \"n[3-1]\" is not a host list");
        assertThat(rules.problem(arts).orElseThrow()).contains("QOS gone");
        assertThat(JobReader.read(object(BatchJob.class, "j", ""), rules)).isInstanceOf(JobReading.Accepted.class);
        assertThat(sentence("partition: odd", rules)).startsWith("The partition odd cannot be used: spec.nodes");
        assertThat(sentence("user: ann", rules))
                .as("does not slip into the default account")
                .isEqualTo("Account lab cannot be used: spec.limits.grpTres: cpu is given twice.");
    }

    @Test
    void aProgramWhoseTimeoutIsNoTimeHarmsOnlyItsOwnObject() {
        var main = object(Partition.class, "main", "default: true, image: busybox");
        var odd = object(Partition.class, "odd", "prolog: {timeout: soon}");
        var profile = object(NodeProfile.class, "all", "epilog: {timeout: later}");
        var guests = object(Account.class, "guests", "default: true");

        Rulebook rules = Rulebook.of(List.of(main, odd, profile, guests));

        assertThat(rules.problem(main)).isEmpty();
        assertThat(sentence("partition: odd", rules))
                .startsWith("The partition odd cannot be used: spec.prolog.timeout: \"soon\" is not a time");
        assertThat(rules.problem(profile).orElseThrow()).startsWith("spec.epilog.timeout: \"later\" is not a time");
    }

    @Test
    void aSecondDefaultIsToldThatItIsNone() {
        var first = object(Partition.class, "a", "default: true");
        var second = object(Partition.class, "b", "default: true");

        Rulebook rules = Rulebook.of(List.of(second, first));

        assertThat(rules.problem(first)).isEmpty();
        assertThat(rules.problem(second))
                .contains("it serves only jobs that name it, since Partition a says default too");
        assertThat(rules.policy().partitions()).containsKey("b");
    }

    private static String sentence(String spec, Rulebook rules) {
        return ((JobReading.Refused) JobReader.read(object(BatchJob.class, "j", spec), rules)).sentence();
    }
}
