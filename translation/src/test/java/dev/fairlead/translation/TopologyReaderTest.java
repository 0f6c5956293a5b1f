package dev.fairlead.translation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.api.NodeProfile;
import dev.fairlead.api.SchedulingPolicy;
import dev.fairlead.cluster.Topology;
import io.fabric8.kubernetes.client.utils.Serialization;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopologyReaderTest {
    private static SchedulingPolicy policy(String topology) {
        return Serialization.unmarshal(
                "metadata: {name: default}\nspec: {topology: " + topology + "}", SchedulingPolicy.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {preset: GKE}            | cloud.google.com/gce-topology-subblock | subblock
        {preset: EKS}            | topology.k8s.aws/network-node-layer-3  | leaf
        {preset: NVLink}         | nvidia.com/gpu.clique                  | clique
        {preset: Topograph}      | fabric.topograph.run/tier-0            | leaf
        {levels: [{name: rack}]} | topology.fairlead.dev/rack             | rack
        """)
    void theFinestLevelComesLast(String topology, String label, String name) {
        assertThat(Rulebook.of(List.of(policy(topology))).policy().topology().levels())
                .last()
                .isEqualTo(new Topology.Level(name, label));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {}                                                       | spec.topology: needs either preset or levels
        {preset: GKE, levels: [{name: a}]}                       | spec.topology: needs either preset or levels
        {levels: [{name: Rack}]}                                 | spec.topology.levels[0].name: "Rack" is not
        {levels: [{name: a, label: a b}]}                        | spec.topology.levels[0].label: "a b" is not
        {levels: [{name: a}, {name: a}]}                         | spec.topology.levels[1]: an earlier level has a
        {levels: [{name: a, label: x/y}, {name: b, label: x/y}]} | spec.topology.levels[1]: an earlier level has x/y
        {preset: GKE, defaultPatience: soon}                     | spec.topology.defaultPatience: "soon" is not
        """)
    void aFaultIsNamedByItsField(String topology, String problem) {
        SchedulingPolicy policy = policy(topology);

        assertThat(Rulebook.of(List.of(policy)).problem(policy).orElseThrow()).startsWith(problem);
    }

    @Test
    void aProfileThatNamesADomainInVainIsTold() {
        NodeProfile profile =
                Serialization.unmarshal("metadata: {name: p}\nspec: {topology: {leaf: a}}", NodeProfile.class);

        assertThat(Rulebook.of(List.of(profile, policy("{levels: [{name: leaf}]}")))
                        .problem(profile))
                .isEmpty();
        assertThat(Rulebook.of(List.of(profile, policy("{preset: EKS}")))
                        .problem(profile)
                        .orElseThrow())
                .startsWith("spec.topology.leaf: ");
    }
}
