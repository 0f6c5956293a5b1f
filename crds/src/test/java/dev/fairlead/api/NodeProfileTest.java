package dev.fairlead.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import org.junit.jupiter.api.Test;

class NodeProfileTest {
    @Test
    void aProgramMaySetAPlainStatus() {
        var profile = new NodeProfile();
        var status = new ReconciledStatus();

        profile.setStatus(status);

        assertThat(profile.getStatus()).isSameAs(status);
    }

    @Test
    void thePoolsStatusIsWrittenAndReadBack() {
        var profile = new NodeProfile();
        var status = new NodeProfileStatus();
        status.pool = new NodeProfileStatus.Pool(2, 1, 3, "1 node did not come", "2030-01-01T09:22:00Z");
        profile.setStatus(status);

        assertThat(new KubernetesSerialization().clone(profile).getStatus())
                .isInstanceOfSatisfying(
                        NodeProfileStatus.class, read -> assertThat(read.pool).isEqualTo(status.pool));
    }
}
