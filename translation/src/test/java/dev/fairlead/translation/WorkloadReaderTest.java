package dev.fairlead.translation;

import static dev.fairlead.translation.Yaml.object;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.Account;
import dev.fairlead.api.BatchJob;
import dev.fairlead.api.Partition;
import dev.fairlead.api.PodSetSpec;
import dev.fairlead.api.QueueTaint;
import dev.fairlead.cluster.CardDelivery;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.PodSet;
import dev.fairlead.cluster.PodSetDemand;
import dev.fairlead.cluster.Resources;
import dev.fairlead.cluster.Taint;
import dev.fairlead.policy.Member;
import dev.fairlead.request.Gres;
import io.fabric8.kubernetes.api.model.Toleration;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkloadReaderTest {
    private static final Rulebook RULES = Rulebook.of(List.of(
            object(Account.class, "guests", "default: true"),
            object(Account.class, "rich", "users: [{name: default}]"),
            object(Partition.class, "patient", "template: {spec: {terminationGracePeriodSeconds: 3600}}"),
            object(Partition.class, "main", """
                default: true, defaultTime: 60, defaultMemoryPerCpu: 4Gi,
                template: {spec: {
                  tolerations: [{key: site, operator: Exists}],
                  nodeSelector: {pool: batch},
                  containers: [{name: job}, {name: sidecar, image: log, resources: {requests: {cpu: 1}}}]}}""")));

    private static final String HEAD = "{name: head, count: 1, requests: {cpu: 100m}, graceSeconds: 5}";
    private static final String WORKERS = """
        {name: workers, count: 4, onePerNode: true, gpuType: h100, graceSeconds: 40, nodeSelector: {zone: a},
         tolerations: [{key: own, operator: Exists}],
         requests: {cpu: 2500m, memory: 1024Mi, nvidia.com/gpu: "2", rdma/hca: "1"}}""";

    @Test
    void eachPodTakesItsOwnRequestsAndNothingOfThePartitions() {
        BatchJob job = standIn("", HEAD + ", " + WORKERS);
        JobReading.Accepted read = accepted(job);

        assertThat(read.routes().getFirst().podSets())
                .extracting(PodSetDemand::podSet)
                .containsExactly(
                        new PodSet.Pods("head", 1, false, new Resources(100, 0, 1, Map.of()), null),
                        new PodSet.Pods(
                                "workers",
                                4,
                                true,
                                new Resources(2500, 1024, 1, Map.of("rdma/hca", 1L)),
                                new Gres("gpu", "h100", 2)));
        assertThat(read.routes().getFirst().least().total().asMap())
                .containsAllEntriesOf(Map.of("node", 4.0, "cpu", 10.1, "mem", 4096.0, "gres/gpu", 8.0))
                .isEqualTo(PodSetReader.least(job.getSpec().workload).asMap());
        assertThat(read.payer().association().member()).isEqualTo(Member.namespace("default"));
        assertThat(read.timeLimit()).isEqualTo("01:00:00");
        assertThat(read.grace()).isEqualTo(Duration.ofSeconds(40));
    }

    @Test
    void aNodeMustSuitThePodsThePartitionAndTheNameOfTheResource() {
        List<PodSetDemand> sets =
                accepted(standIn("", HEAD + ", " + WORKERS)).routes().getFirst().podSets();
        Node fit = Node.named("n1")
                .labels(Map.of("pool", "batch", "zone", "a"))
                .nvidiaName(true)
                .taints(List.of(taint("site"), taint("own"), taint("nvidia.com/gpu"), taint(QueueTaint.KEY)))
                .build();

        assertThat(objection(sets.get(1), fit.toBuilder())).isEmpty();
        assertThat(objection(sets.get(1), fit.toBuilder().labels(Map.of("pool", "batch"))))
                .contains("lacks the label zone=a");
        assertThat(objection(sets.get(1), fit.toBuilder().labels(Map.of("zone", "a"))))
                .contains("lacks the label pool=batch");
        assertThat(objection(sets.get(1), fit.toBuilder().nvidiaName(false)).orElseThrow())
                .startsWith("does not offer nvidia.com/gpu");
        assertThat(objection(sets.get(0), fit.toBuilder().taints(List.of(taint("site"), taint("nvidia.com/gpu")))))
                .contains("has the taint nvidia.com/gpu:NoSchedule");
    }

    @Test
    void gpusInAnInitContainerNeedNvidiasPlugin() {
        BatchJob job = standIn("", "{name: main, count: 1, needsNvidiaPlugin: true, requests: {nvidia.com/gpu: '1'}}");
        PodSetDemand set = accepted(job).routes().getFirst().podSets().getFirst();
        Node node = Node.named("n1").labels(Map.of("pool", "batch")).build();

        assertThat(objection(set, node.toBuilder().cardDelivery(new CardDelivery.ByCount())))
                .isEmpty();
        assertThat(objection(set, node.toBuilder().nvidiaName(true)).orElseThrow())
                .startsWith("lacks NVIDIA's device plugin");
    }

    @Test
    void aPodIsGivenTheTolerationsWithWhichItWasPlannedOnce() {
        List<PodSetSpec> sets =
                standIn("", HEAD + ", " + WORKERS).getSpec().workload.podSets();

        List<Toleration> added = WorkloadReader.tolerationsToAdd(sets.get(1), "main", RULES, List.of());

        assertThat(added).map(Toleration::getKey).containsExactlyInAnyOrder("site", "nvidia.com/gpu", QueueTaint.KEY);
        assertThat(WorkloadReader.tolerationsToAdd(sets.get(1), "main", RULES, added))
                .isEmpty();
        assertThat(WorkloadReader.tolerationsToAdd(sets.get(0), "main", RULES, List.of()))
                .map(Toleration::getKey)
                .containsExactlyInAnyOrder("site", QueueTaint.KEY);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        constraint: "a&(", | count: 1                                                         | the annotation fairlead.dev/constraint:
        timeLimit: soon,   | count: 1                                                         | the annotation fairlead.dev/time:
        account: rich,     | count: 1                                                         | rich
        ''                 | count: 1, graceSeconds: 601                                      | the pods' terminationGracePeriodSeconds: partition main allows 600
        ''                 | count: 1, requests: {nvidia.com/gpu: "1", fairlead.dev/mps: "5"} | the pod: it asks for fairlead.dev/mps and nvidia.com/gpu
        ''                 | count: 2, requests: {nvidia.com/mig-1g.10gb: "1"}                | a pod of pod set main: it asks for nvidia.com/mig-1g.10gb
        ''                 | count: 1, requests: {fairlead.dev/health-check: "1"}             | it asks for fairlead.dev/health-check
        ''                 | count: 1, requests: {cpu: lots}                                  | its request for cpu: "lots" is not a quantity
        ''                 | count: 5001                                                      | the group has 5001 pods
        """)
    void aRefusalNeverLastsAndSpeaksOfThePods(String fields, String podSet, String sentence) {
        assertThat(JobReader.read(standIn(fields, "{name: main, " + podSet + "}"), RULES))
                .isInstanceOfSatisfying(JobReading.Refused.class, refused -> {
                    assertThat(refused.lasting()).isFalse();
                    assertThat(refused.sentence()).contains(sentence).doesNotContain("spec.");
                });
    }

    @Test
    void aPartitionWithoutAnImageTakesPodsAndMayAllowALongerGrace() {
        assertThat(accepted(standIn("partition: patient,", "{name: main, count: 1, graceSeconds: 3600}"))
                        .grace())
                .isEqualTo(Duration.ofHours(1));
    }

    private static Optional<String> objection(PodSetDemand set, Node.Builder node) {
        return set.filter().objectionTo(node.build());
    }

    private static Taint taint(String key) {
        return new Taint(key, "", "NoSchedule");
    }

    private static JobReading.Accepted accepted(BatchJob job) {
        return (JobReading.Accepted) JobReader.read(job, RULES);
    }

    private static BatchJob standIn(String fields, String podSets) {
        return object(
                BatchJob.class,
                "job",
                fields + " workload: {group: g, kind: Job, name: train, podSets: [" + podSets + "]}");
    }
}
