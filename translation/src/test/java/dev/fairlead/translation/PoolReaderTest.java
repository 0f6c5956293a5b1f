package dev.fairlead.translation;

import static dev.fairlead.translation.Yaml.object;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.NodeProfile;
import dev.fairlead.cluster.Node;
import dev.fairlead.cluster.Resources;
import dev.fairlead.cluster.Taint;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PoolReaderTest {
    private static final String SMALL = "maxNodes: 2, allocatable: {cpu: 4, memory: 8Gi}";

    @Test
    void aNewNodeIsWhatAllTheProfilesWouldMakeOfIt() {
        DeclaredPool pool = onlyPool(
                profile("default", "shardsPerGpu: 8"),
                profile("zone", "nodeSelector: {zone: a}, features: [near]"),
                profile("cloud", """
                        nodeSelector: {pool: p5}, gpus: 2, gpuType: h100, weight: 7, advertiseNvidiaGpu: true,
                        pool: {maxNodes: 3, allocatable: {cpu: 7500m, memory: 60Gi, example.com/efa: 4}, gpuMemory: 80Gi,
                               labels: {zone: a}, taints: ['spot=yes:NoSchedule'], bootTime: 3m}"""));

        Node node = pool.empty().template();
        assertThat(node.allocatable()).isEqualTo(new Resources(7500, 61_440, 110, Map.of("example.com/efa", 4L)));
        assertThat(node.cards())
                .hasSize(2)
                .allMatch(card -> card.answersTo("h100") && card.shards() == 8 && card.memoryMiB() == 81_920);
        assertThat(node.features()).containsExactly("near");
        assertThat(node.weight()).isEqualTo(7);
        assertThat(node.taints()).containsExactly(new Taint("spot", "yes", "NoSchedule"));
        assertThat(node.nvidiaName()).isTrue();
        assertThat(pool.requests()).containsOnlyKeys("cpu", "memory", "example.com/efa", "nvidia.com/gpu");
        assertThat(pool.timeout()).isEqualTo(Duration.ofMinutes(18));
    }

    @Test
    void underNvidiasPluginCardsAreCountedAndHaveNoShares() {
        Node node = onlyPool(profile("cloud", """
                        nodeSelector: {pool: p5}, shardsPerGpu: 8,
                        pool: {maxNodes: 1, allocatable: {cpu: 4, memory: 8Gi, nvidia.com/gpu: 4}}""")).empty().template();

        assertThat(node.countedCards()).isTrue();
        assertThat(node.cards()).hasSize(4).allMatch(card -> card.shards() == 0);
    }

    @Test
    void aNodeBelongsToTheMostSpecificPoolAndAPoolThatCouldHaveNoneIsRefused() {
        NodeProfile hidden = profile("a", "nodeSelector: {pool: p}, pool: {" + SMALL + "}");
        Rulebook rules = Rulebook.of(List.of(
                hidden,
                profile("b", "nodeSelector: {pool: p}, pool: {" + SMALL + "}"),
                profile("a-spot", "nodeSelector: {pool: p, spot: 'true'}, pool: {" + SMALL + "}")));

        assertThat(rules.pools().of(Map.of("pool", "p", "spot", "true")))
                .map(DeclaredPool::name)
                .hasValue("a-spot");
        assertThat(rules.problem(hidden).orElseThrow()).contains("would belong to the pool b");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        allocatable: {cpu: 4, memory: 8Gi}                                    | spec.pool.maxNodes
        maxNodes: 5001, allocatable: {cpu: 4, memory: 8Gi}                    | spec.pool.maxNodes
        maxNodes: 1, allocatable: {cpu: 4}                                    | spec.pool.allocatable
        maxNodes: 1, allocatable: {cpu: 4, memory: 8}                         | spec.pool.allocatable.memory
        maxNodes: 1, allocatable: {cpu: many, memory: 8Gi}                    | spec.pool.allocatable.cpu
        maxNodes: 1, allocatable: {cpu: 0, memory: 8Gi}                       | spec.pool.allocatable.cpu
        maxNodes: 1, allocatable: {cpu: 4, memory: 8Gi, fairlead.dev/gpu: 1}  | spec.pool.allocatable.fairlead.dev/gpu
        maxNodes: 1, allocatable: {cpu: 4, memory: 8Gi, nvidia.com/gpu: 1}    | spec.pool.allocatable.nvidia.com/gpu
        SMALL, labels: {pool: other}                                          | spec.pool.labels
        SMALL, taints: [spot]                                                 | spec.pool.taints
        SMALL, bootTime: soon                                                 | spec.pool.bootTime
        SMALL, timeout: 2m                                                    | spec.pool.timeout
        """)
    void aPoolThatCannotBeReadIsLeftOutAndNamesItsField(String fields, String field) {
        NodeProfile bad =
                profile("bad", "nodeSelector: {pool: p}, gpus: 2, pool: {" + fields.replace("SMALL", SMALL) + "}");
        Rulebook rules = Rulebook.of(List.of(bad, profile("good", "nodeSelector: {pool: q}, pool: {" + SMALL + "}")));

        assertThat(rules.problem(bad).orElseThrow()).startsWith(field + ": ");
        assertThat(rules.pools().all()).map(DeclaredPool::name).containsExactly("good");
    }

    private static DeclaredPool onlyPool(NodeProfile... profiles) {
        return Rulebook.of(List.of(profiles)).pools().all().getFirst();
    }

    private static NodeProfile profile(String name, String spec) {
        return object(NodeProfile.class, name, spec);
    }
}
