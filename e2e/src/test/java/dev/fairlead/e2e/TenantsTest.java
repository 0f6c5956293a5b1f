package dev.fairlead.e2e;

import static dev.fairlead.e2e.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairlead.e2e.harness.Api;
import dev.fairlead.e2e.harness.Cluster;
import dev.fairlead.e2e.harness.Component;
import dev.fairlead.e2e.harness.Job;
import dev.fairlead.e2e.harness.Kubectl;
import dev.fairlead.e2e.harness.Pod;
import dev.fairlead.e2e.harness.Slow;
import dev.fairlead.e2e.harness.Values;
import dev.fairlead.e2e.harness.Workstation;
import dev.fairlead.e2e.harness.Yaml;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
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
    void noLabelOrAnnotationOfAPodGetsWhatIsNotItsNamespaces() {
        cluster.apply("Qos", "high", "priority: 100");
        cluster.apply("Account", "rich", "users: [{name: bob}], qos: [high], defaultQos: high");
        cluster.apply("Partition", "private", "allowAccounts: [rich]");
        cluster.apply("Reservation", "bobs", "duration: 1h, nodes: node2, users: [bob]");
        Kubectl bob = cluster.user("bob", "edit");
        Map<String, String> reasons = Map.of(
                "account: rich", "InvalidAccount",
                "qos: high", "InvalidQOS",
                "partition: private", "AccountNotAllowed",
                "reservation: bobs", "Reservation");

        // Even bob's own pods belong to the namespace, since a controller may have made them.
        reasons.keySet().forEach(term -> queuePod(bob, term.substring(0, 3), "fairlead.dev/" + term));

        reasons.forEach((term, reason) -> {
            Job job = standInOf(term.substring(0, 3))
                    .await(
                            "be refused",
                            status -> status.path("reason").asText().contains(reason));
            assertThat(List.of(job.status("state"), job.status("user"))).containsExactly("Pending", "");
        });
        assertThat(cluster.pods()).hasSize(4).allMatch(pod -> pod.node().isEmpty());
    }

    @Test
    void onlyThoseWhoMayDeleteItsPodsChangeOrCancelAStandIn() {
        Kubectl alice = cluster.user("alice", "edit");
        Kubectl submitter = cluster.user("carol", "fairlead-user");
        queuePod(alice, "waits", "fairlead.dev/partition: absent");
        Job job = standInOf("waits").await("have a number", status -> status.has("id"));
        String object = "batchjob/" + job.name();
        String[] cancel = {"annotate", object, "fairlead.dev/request=cancel"};

        for (String[] attempt : new String[][] {
            cancel, {"patch", object, "--type=merge", "--patch=spec: {partition: default}"}, {"delete", object}
        }) {
            assertThat(submitter.refused(attempt)).contains("takes the right to delete pods");
        }
        assertThat(alice.refused("patch", object, "--type=merge", "--patch=spec: {workload: {name: other}}"))
                .contains("only Fairlead's operator may set, change or remove spec.workload");

        alice.run(cancel);
        job.awaitState("Cancelled");
    }

    @Test
    @Slow
    void anAdoptedPodNeitherOutgrowsNorOutstaysItsAllocationAndSpeaksForNobody() {
        cluster.letJobsSubmit();
        Kubectl alice = cluster.user("alice", "edit");
        cluster.kubectl().run("create", "role", "resize", "--verb=get,patch", "--resource=pods/resize");
        cluster.kubectl().run("create", "rolebinding", "resize", "--role=resize", "--user=alice");
        Job bobs = cluster.submit("bobs", "user: bob, hold: true").awaitReason("JobHeldUser");
        queuePod(alice, "mine", "");
        standInOf("mine").awaitState("Running");
        String resize = "--patch=spec: {containers: [{name: main, resources: {requests: {cpu: %s}}}]}";

        assertThat(alice.refused("patch", "pod/mine", "--subresource=resize", resize.formatted("200m")))
                .contains("cannot grow in place");
        alice.run("patch", "pod/mine", "--subresource=resize", "--dry-run=server", resize.formatted("50m"));
        assertThat(alice.refused("patch", "pod/mine", "--type=merge", "--patch=metadata: {finalizers: null}"))
                .contains("to remove the finalizer");
        assertThat(alice.refused("label", "pod/mine", "fairlead.dev/job-id-")).contains("may remove the label");
        alice.run("label", "pod/mine", "team=vision");
        assertThat(alice.refused("delete", "pod/mine", "--grace-period=999999", "--wait=false"))
                .contains("600 s at most");
        assertThat(alice.given("""
            {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": "mine"}, "deleteOptions": {"gracePeriodSeconds": 999999}}""")
                        .refused(
                                "create",
                                "--raw=/api/v1/namespaces/" + cluster.namespace() + "/pods/mine/eviction",
                                "-f",
                                "-"))
                .contains("600 s at most");

        Kubectl inside = cluster.kubectl().asPod(cluster.pods().getFirst());
        inside.given(Job.manifest("forged", "user: bob, parentPod: mine").toString())
                .run("create", "-f", "-");
        inside.run("annotate", "batchjob/bobs", "fairlead.dev/request=cancel #pod=mine at=1");

        assertThat(cluster.job("forged").awaitState("Failed").status("message")).contains("is of no job");
        bobs.await(
                "refuse the request",
                status -> status.at("/request/message").asText().contains("Not carried out"));
    }

    @Test
    void aPodOfAnotherSchedulerMayBeEvictedWithAnyGrace() {
        Kubectl alice = cluster.user("alice", "edit");
        String pod = queuedPod("other", "")
                .replace("schedulerName: fairlead", "schedulerName: absent")
                .replace("fairlead.dev/shard: 1", "");
        String eviction = """
            {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": "other"},
             "deleteOptions": {"gracePeriodSeconds": 3600}}""";
        alice.given(pod).run("create", "-f", "-");

        alice.given(eviction)
                .run("create", "--raw=/api/v1/namespaces/" + cluster.namespace() + "/pods/other/eviction", "-f", "-");

        eventually(() -> assertThat(cluster.pods()).isEmpty());
    }

    @Test
    @Slow
    @Values("requireUser: true, workloads: {enabled: true}")
    void aClusterThatRequiresUsersCanStillLetWorkloadsIn() {
        Kubectl alice = cluster.user("alice", "edit");
        eventually(() -> assertThat(
                        alice.given(Job.manifest("nobodys", "hold: true").toString())
                                .refused("create", "--dry-run=server", "-f", "-"))
                .contains("spec.user is required"));

        queuePod(alice, "mine", "");

        standInOf("mine").awaitState("Running");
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
        eventually(() -> assertThat(cluster.kubectl().given(queuedPod("p", "")).refused(tryOut))
                .contains("workloads.enabled is off"));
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

    private static void queuePod(Kubectl user, String name, String annotations) {
        user.given(queuedPod(name, annotations)).run("create", "-f", "-");
    }

    /** Its labels claim that it is bob's, and part of job 1. */
    private static String queuedPod(String name, String annotations) {
        return """
            apiVersion: v1
            kind: Pod
            metadata:
              name: %s
              annotations: {%s}
              labels: {fairlead.dev/user: bob, fairlead.dev/job: bobs, fairlead.dev/job-id: "1"}
            spec:
              schedulerName: fairlead
              restartPolicy: Never
              terminationGracePeriodSeconds: 1
              containers:
                - name: main
                  image: busybox:1
                  command: [sleep, "600"]
                  resources: {requests: {cpu: 100m}, limits: {fairlead.dev/shard: 1}}
            """.formatted(name, annotations);
    }

    private Job standInOf(String pod) {
        Supplier<List<String>> names =
                () -> Api.list(Api.FAIRLEAD + "/namespaces/" + cluster.namespace() + "/batchjobs").stream()
                        .filter(job -> job.at("/spec/workload/name").asText().equals(pod))
                        .map(job -> job.at("/metadata/name").asText())
                        .toList();
        eventually(() -> assertThat(names.get()).as("the stand-ins of " + pod).hasSize(1));
        return cluster.job(names.get().getFirst());
    }

    private Kubectl everywhere(String user, String role) {
        cluster.kubectl().run("create", "clusterrolebinding", user, "--clusterrole=" + role, "--user=" + user);
        cluster.afterwards(() -> cluster.kubectl().run("delete", "clusterrolebinding", user));
        return cluster.kubectl().as(user);
    }
}
