package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Kubectl;
import dev.fairlead.e2e.harness.Slow;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The operator may suspend a workload's owner and resume it, and can change nothing else of it. */
class SuspendRightsTest {
    private static final String MARK = "'metadata': {'annotations': {'fairlead.dev/suspended': 'mine'}}";
    private static final String NOTHING_ELSE = "may change nothing of a workload but";

    /** It makes no pod. */
    private static final String JOB = """
            apiVersion: batch/v1
            kind: Job
            metadata: {name: %s, annotations: {%s}}
            spec:
              suspend: %s
              parallelism: 0
              template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'busybox:1'}]}}
            """;

    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Test
    void itMayChangeOnlyAJobsSuspendFieldAndResumeOnlyWhatItSuspended() {
        cluster.apply(String.join(
                "---\n",
                JOB.formatted("running", "example.org/note: kept", false),
                JOB.formatted("marked", "fairlead.dev/suspended: mine", true),
                JOB.formatted("paused", "", true)));
        Kubectl operator = cluster.kubectl().asOperator();
        String resume = "{'metadata': {'annotations': {'fairlead.dev/suspended': null}}, 'spec': {'suspend': false}}";

        assertThat(operator.run(patch("job/running", "{" + MARK + ", 'spec': {'suspend': true}}")))
                .contains("patched");
        assertThat(operator.run(patch("job/marked", resume))).contains("patched");
        assertThat(operator.refused(patch("job/paused", resume))).contains("someone else has suspended");
        assertThat(operator.refused(patch("job/paused", "{" + MARK + "}"))).contains("someone else has suspended");
        for (String change : List.of(
                "{'spec': {'parallelism': 1}}",
                "{'spec': {'activeDeadlineSeconds': 5}}",
                "{'metadata': {'annotations': {'example.org/note': null}}}",
                "{'metadata': {'labels': {'example.org/team': 'other'}}}")) {
            assertThat(operator.refused(patch("job/running", change)))
                    .as(change)
                    .contains(NOTHING_ELSE);
        }
    }

    @Slow
    @Test
    void ofAKubeflowJobsRunPolicyItMayChangeOnlySuspend() {
        cluster.apply("""
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata: {name: tfjobs.kubeflow.org}
                spec:
                  group: kubeflow.org
                  scope: Namespaced
                  names: {plural: tfjobs, kind: TFJob}
                  versions:
                    - name: v1
                      served: true
                      storage: true
                      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
                """);
        Kubectl given = cluster.kubectl().given("""
                apiVersion: kubeflow.org/v1
                kind: TFJob
                metadata: {name: train}
                spec: {runPolicy: {backoffLimit: 3}, tfReplicaSpecs: {Worker: {replicas: 2}}}
                """);
        eventually(() -> given.run("apply", "-f", "-"));
        Kubectl operator = cluster.kubectl().asOperator();
        String job = "tfjobs.kubeflow.org/train";

        assertThat(operator.run(patch(job, "{" + MARK + ", 'spec': {'runPolicy': {'suspend': true}}}")))
                .contains("patched");
        for (String change : List.of(
                "{'spec': {'runPolicy': {'backoffLimit': 0}}}",
                "{'spec': {'runPolicy': null}}",
                "{'spec': {'tfReplicaSpecs': {'Worker': {'replicas': 9}}}}")) {
            assertThat(operator.refused(patch(job, change))).as(change).contains(NOTHING_ELSE);
        }
    }

    private static String[] patch(String object, String change) {
        return new String[] {"patch", object, "--type=merge", "--dry-run=server", "--patch=" + change.replace('\'', '"')
        };
    }
}
