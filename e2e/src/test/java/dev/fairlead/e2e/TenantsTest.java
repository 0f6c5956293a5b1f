package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Component;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Kubectl;
import dev.fairlead.e2e.harness.Pod;
import dev.fairlead.e2e.harness.Workstation;
import dev.fairlead.e2e.harness.Yaml;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What someone with only the role fairlead-user cannot have, beyond what {@link AdmissionTest} shows. */
class TenantsTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Test
    void nobodyGetsAnAccountQosPartitionOrReservationThatIsNotTheirs() {
        cluster.apply("Qos", "high", "priority: 100");
        cluster.apply("Account", "rich", "users: [{name: bob}], qos: [high], defaultQos: high");
        cluster.apply("Partition", "private", "allowAccounts: [rich], image: 'busybox:1'");
        cluster.apply("Reservation", "bobs", "duration: 1h, nodes: node2, users: [bob]");
        Kubectl alice = cluster.user("alice", "fairlead-user");

        Map.of(
                        "account: rich",
                        "InvalidAccount",
                        "qos: high",
                        "InvalidQOS",
                        "partition: private",
                        "AccountNotAllowed",
                        "reservation: bobs",
                        "Reservation")
                .forEach((field, reason) -> {
                    String name = field.substring(0, 3);
                    alice.given(Job.manifest(name, "user: alice, " + field).toString())
                            .run("create", "-f", "-");
                    cluster.job(name)
                            .await(
                                    "be refused",
                                    status -> status.path("reason").asText().contains(reason));
                });
        alice.given(Job.manifest("moved", "user: alice, begin: now+1h").toString())
                .run("create", "-f", "-");
        cluster.job("moved").awaitReason("BeginTime");
        alice.run("patch", "batchjob/moved", "--type=merge", "--patch=spec: {qos: high}");
        cluster.job("moved").awaitReason("InvalidQOS");

        assertThat(cluster.pods()).isEmpty();
        cluster.submit("bobs", "user: bob, account: rich, qos: high, partition: private, reservation: bobs")
                .awaitState("Running");
    }

    @Test
    void nobodyRaisesTheirOwnPriorityOrWritesAStatus() {
        Kubectl alice = cluster.user("alice", "edit");
        alice.given(Job.manifest("mine", "user: alice, hold: true").toString()).run("create", "-f", "-");

        assertThat(alice.refused("patch", "batchjob/mine", "--type=merge", "--patch={\"spec\": {\"nice\": -100}}"))
                .contains("spec.nice");
        assertThat(alice.given(Job.manifest("eager", "user: alice, nice: -100").toString())
                        .refused("create", "-f", "-"))
                .contains("spec.nice", "from 0");
        assertThat(alice.refused(
                        "patch",
                        "batchjob/mine",
                        "--subresource=status",
                        "--type=merge",
                        "--patch={\"status\": {\"nodeList\": \"node1\"}}"))
                .contains("Forbidden");
        String[] moreShares = {
            "patch", "account/default", "--dry-run=server", "--type=merge", "--patch=spec: {shares: 100}"
        };
        assertThat(everywhere("carol", "fairlead-user").refused(moreShares)).contains("Forbidden");
        assertThat(everywhere("dave", "fairlead-admin").run(moreShares)).contains("patched");
        assertThat(cluster.user("viewer", "fairlead-viewer").refused("delete", "batchjob/mine"))
                .contains("Forbidden");
    }

    @Test
    void aTemplateChangesNeitherTheUidNorWhatPodSecurityAllows() {
        cluster.apply("Identity", "alice", "uid: 2001");
        cluster.kubectl().run("label", "namespace", cluster.namespace(), "pod-security.kubernetes.io/enforce=baseline");
        Kubectl alice = cluster.user("alice", "edit");

        alice.given(Job.manifest(
                                "as-bob",
                                "user: alice, command: [id, -u], template: {spec: {containers: [{name: main, securityContext: {runAsUser: 2002}}]}}")
                        .toString())
                .run("create", "-f", "-");
        alice.given(Job.manifest("on-host", "user: alice, template: {spec: {hostPID: true}}")
                        .toString())
                .run("create", "-f", "-");

        assertThat(cluster.job("as-bob").awaitState("Completed").log()).isEqualTo("2001\n");
        assertThat(cluster.job("on-host")
                        .await(
                                "be refused",
                                status -> status.path("message").asText().contains("PodSecurity"))
                        .pods())
                .isEmpty();
    }

    @Test
    void secretsAndPodsOfOthersCannotBeBorrowed() {
        Kubectl alice = cluster.user("alice", "fairlead-user");
        cluster.submit("bobs", "user: bob, hold: true");

        assertThat(alice.given(Job.manifest("thief", "script: env, environmentSecret: bobs-env")
                                .toString())
                        .refused("create", "-f", "-"))
                .contains("spec.environmentSecret must be");
        assertThat(alice.given(Job.manifest("child", "user: bob, parentPod: bobs-1-1-0")
                                .toString())
                        .refused("create", "-f", "-"))
                .contains("spec.parentPod must be");
        assertThat(alice.refused("annotate", "batchjob/bobs", "fairlead.dev/request=signal USR1 #pod=bobs-1-1-0 at=1"))
                .contains("belongs to bob");
        assertThat(alice.refused("create", "secret", "generic", "other", "--from-literal=a=b"))
                .contains("may create only Secrets of the type");
        assertThat(alice.refused("get", "secrets")).contains("Forbidden");
    }

    @Test
    void aJobsPodSpeaksOnlyForTheOwnerOfThatJob() {
        cluster.letJobsSubmit();
        Job bobs = cluster.submit("bobs", "user: bob, hold: true").awaitReason("JobHeldUser");
        Pod pod = cluster.submit("mine", "user: alice").startedPods().getFirst();
        Kubectl inside = cluster.kubectl().asPod(pod);

        inside.given(Job.manifest("forged", "user: bob, parentPod: " + pod.name())
                        .toString())
                .run("create", "-f", "-");
        inside.run("annotate", "batchjob/bobs", "fairlead.dev/request=cancel #pod=" + pod.name() + " at=1");

        assertThat(cluster.job("forged").awaitState("Failed").status("message")).contains("is of no job");
        bobs.await(
                "refuse the request",
                status -> status.at("/request/message").asText().contains("Not carried out"));
        assertThat(bobs.status("state")).isEqualTo("Pending");
    }

    @Test
    void anEnvironmentIsNotHadByTakingItsJobsName() {
        cluster.kubectl().run("create", "secret", "generic", "gone-env", "--from-literal=environment=KEY=hunter2");
        String spec = "user: alice, script: env, environmentSecret: gone-env, environmentSha256: " + "a".repeat(64);

        cluster.user("alice", "fairlead-user")
                .given(Job.manifest("gone", spec).toString())
                .run("create", "-f", "-");

        assertThat(cluster.job("gone").awaitState("Failed").status("message")).contains("does not match");
    }

    @Test
    void aClusterCanRequireThatJobsNameTheirUser() {
        cluster.upgrade("requireUser: true");
        Kubectl alice = cluster.user("alice", "fairlead-user");
        String[] tryOut = {"create", "--dry-run=server", "-f", "-"};
        String nobodys = Job.manifest("nobodys", "hold: true").toString();

        eventually(() -> assertThat(alice.given(nobodys).refused(tryOut)).contains("spec.user is required"));
        alice.given(Job.manifest("mine", "user: alice").toString()).run(tryOut);
        cluster.user("flux", "fairlead-admin").given(nobodys).run(tryOut);
    }

    @Test
    void theLiveApiTakesItsTokenAndShowsNoScriptOrEnvironment() {
        cluster.submit("private", "hold: true, script: 'echo hunter2', scriptArguments: [hunter2], env: {KEY: hunter2}")
                .awaitReason("JobHeldUser");

        assertThat(cluster.kubectl()
                        .attempt("get", "--raw=/api/v1/namespaces/fairlead/services/fairlead-live/proxy/v1/jobs")
                        .refusal())
                .contains("Forbidden");
        assertThat(Workstation.of(cluster, "bob").run("squeue --json && sacct -a --json && scontrol show job"))
                .contains("private")
                .doesNotContain("hunter2");
    }

    @Test
    void theOperatorAndTheSchedulerMeetTheRestrictedLevel() {
        cluster.kubectl()
                .run("label", "namespace", cluster.namespace(), "pod-security.kubernetes.io/enforce=restricted");

        for (Component component : List.of(Component.OPERATOR, Component.SCHEDULER)) {
            ObjectNode copy = Yaml.mapping("apiVersion: v1, kind: Pod, metadata: {name: copy}");
            copy.set(
                    "spec",
                    ((ObjectNode) component.pod().json().get("spec"))
                            .without(List.of("serviceAccount", "serviceAccountName")));
            cluster.kubectl().given(copy.toString()).run("create", "--dry-run=server", "-f", "-");
            assertThat(copy.findValuesAsText("readOnlyRootFilesystem"))
                    .hasSize(copy.at("/spec/containers").size())
                    .containsOnly("true");
        }
    }

    @Test
    void nobodyOutstaysTheirLimitOrErasesTheirRun() {
        Kubectl alice = cluster.user("alice", "edit");
        String deaf = "user: alice, command: [sleep, '600'], template: {spec: {terminationGracePeriodSeconds: 1}}";
        Job stuffed = cluster.submit("stuffed", deaf);
        String pod = "pod/" + stuffed.awaitState("Running").pods().getFirst().name();

        for (String object : List.of("batchjob/stuffed", pod)) {
            assertThat(alice.refused("patch", object, "--type=merge", "--patch={\"metadata\": {\"finalizers\": null}}"))
                    .contains("to remove the finalizer");
        }
        assertThat(alice.refused("delete", pod, "--grace-period=999999", "--wait=false"))
                .contains("600 s at most");
        assertThat(alice.given("""
            {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": "%s"}, "deleteOptions": {"gracePeriodSeconds": 999999}}""".formatted(pod.substring(4)))
                        .refused(
                                "create",
                                "--raw=/api/v1/namespaces/%s/pods/%s/eviction"
                                        .formatted(cluster.namespace(), pod.substring(4)),
                                "-f",
                                "-"))
                .contains("600 s at most");
        // Each of these signs is stored as six bytes, and the receipt would hold them a second time.
        alice.given("metadata: {annotations: {fairlead.dev/request: 'hold #%s'}}".formatted("<".repeat(200_000)))
                .run("patch", "batchjob/stuffed", "--type=merge", "--patch-file=/dev/stdin");
        cluster.kubectl().run("patch", "batchjob/stuffed", "--type=merge", "--patch=spec: {timeLimit: 1s}");

        stuffed.awaitState("Timeout");
    }

    private Kubectl everywhere(String user, String role) {
        cluster.kubectl().run("create", "clusterrolebinding", user, "--clusterrole=" + role, "--user=" + user);
        cluster.afterwards(() -> cluster.kubectl().run("delete", "clusterrolebinding", user));
        return cluster.kubectl().as(user);
    }
}
