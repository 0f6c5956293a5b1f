package dev.fairlead.operator.cache;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WaitingPodTest {
    @ParameterizedTest
    @CsvSource({"0, 2, 0, false", "1, 1, 0, true", "1, 0, 0, true", "0, 1, 1, true"})
    void gpusBeyondOneContainerNeedNvidiasPlugin(int init, int first, int second, boolean needed) {
        assertThat(withGpus(init, first, second).shape().needsNvidiaPlugin()).isEqualTo(needed);
    }

    @Test
    void suchAPodCannotTakeARankThatMayBeOnANodeOfFairleadsPlugin() {
        WaitingPod plain = withGpus(0, 2, 0);
        WaitingPod split = withGpus(0, 1, 1);

        assertThat(split.shape().requests()).isEqualTo(plain.shape().requests());
        assertThat(split.fits(split.shape())).isTrue();
        assertThat(split.fits(plain.shape())).isFalse();
    }

    private static WaitingPod withGpus(int init, int first, int second) {
        String pod = """
            metadata: {name: p, namespace: team, uid: u}
            spec:
              initContainers: [{name: init, resources: {limits: {nvidia.com/gpu: %d}}}]
              containers:
                - {name: first, resources: {limits: {nvidia.com/gpu: %d}}}
                - {name: second, resources: {limits: {nvidia.com/gpu: %d}}}
            """.formatted(init, first, second);
        return new WaitingPod(new KubernetesSerialization().unmarshal(pod, Pod.class));
    }
}
