package dev.fairlead.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Slow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The API server must keep these fields of policies, specs and statuses, or their jobs would not wait. */
class LicensesAndLimitsTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Test
    void aJobWaitsForALicenceUntilItsHolderEnds() {
        cluster.patch("schedulingpolicy/default", "spec: {licenses: 'matlab:2'}");
        Job holder = cluster.submit("holder", "licenses: 'matlab:2'").awaitState("Running");
        Job next = cluster.submit("next", "licenses: matlab").awaitReason("Licenses");

        assertThat(holder.status().at("/attempts/0/licenses").asText()).isEqualTo("matlab:2");
        holder.finish();
        assertThat(next.view().environment()).containsEntry("SLURM_JOB_LICENSES", "matlab");
    }

    @Slow
    @Test
    void aNodeIsKeptForOneOwnerAndAnEntryForOnePartitionHasItsOwnLimits() {
        cluster.apply("Partition", "side", "image: 'busybox:1'");
        cluster.apply("Qos", "large", "minTresPerJob: cpu=2");
        cluster.apply(
                "Account",
                "lab",
                "qos: [normal, large], users: [{name: ben}, {name: ann, partition: side, limits: {maxJobs: 1}}]");
        Job first = cluster.submit(
                        "first", "user: ann, account: lab, partition: side, nodeList: node1, exclusiveUser: true")
                .awaitState("Running");

        cluster.submit("second", "user: ann, partition: side").awaitReason("AssocMaxJobsLimit");
        cluster.submit("elsewhere", "user: ann").awaitReason("InvalidAccount");
        cluster.submit("small", "user: ben, qos: large").awaitReason("QOSMinCpuNotSatisfied");
        Job other = cluster.submit("other", "user: ben, nodeList: node1").awaitReason("Resources");
        first.finish();
        other.awaitState("Running");
    }
}
